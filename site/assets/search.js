// Finds words whatever their case, accents and style of quotation mark.

export const fold = (text) =>
  text
    .replace(/[‘’ʼ´`]/g, "'")
    .replace(/[“”„«»]/g, '"')
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .replace(/[\s\p{Pd}]+/gu, " ")
    .toLowerCase();

// Gives a test of folded text. Every word must be in it, and words in double quotes must stand together.
export function matcher(query) {
  const terms = [...fold(query).matchAll(/"([^"]*)"?|[^ "]+/g)].map(([word, phrase]) => phrase ?? word);
  return (text) => terms.every((term) => text.includes(term));
}
