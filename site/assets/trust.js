import { INSECURE } from "./hash.js";
import { examine } from "./receipts.js";

const zone = document.querySelector("#receipt");
const [chooser, verdict, list, shown] = ["input", "output", "ul", "pre"].map((name) => zone.querySelector(name));
let latest;

function show(words, steps = [], payload = null) {
  verdict.textContent = words;
  list.replaceChildren(
    ...steps.map(({ label, text }) => {
      const item = document.createElement("li");
      item.append(Object.assign(document.createElement("strong"), { textContent: `${label}: ` }), text);
      return item;
    }),
  );
  shown.firstElementChild.textContent = payload ? JSON.stringify(payload, null, 2) : "";
  shown.hidden = !payload;
}

async function judge(file) {
  if (INSECURE) return [INSECURE];
  if (file.size > Number(zone.dataset.largest)) return [`${file.name} is too large to be a receipt.`];
  const site = await fetch(new URL("receipts.json", import.meta.url), { cache: "no-cache" })
    .then((response) => response.json())
    .catch(() => null);
  const found = await examine(await file.text(), site);
  if (!found) return [`${file.name} is not a receipt.`];
  const { steps, payload } = found;
  if (steps.some((step) => step.label === "failed")) return [`TAMPERED: ${file.name} fails a check.`, steps];
  if (steps.some((step) => step.inDoubt)) return [`Not confirmed: this page cannot vouch for ${file.name}.`, steps];
  return [`Intact: ${file.name} passes each check that this page can make.`, steps, payload];
}

async function check(file) {
  if (!file) return;
  latest = file;
  show(`Checking ${file.name}…`);
  const result = await judge(file).catch(() => [`${file.name} could not be read.`]);
  if (file === latest) show(...result);
}

zone.hidden = false;
chooser.addEventListener("change", () => {
  const [file] = chooser.files;
  chooser.value = ""; // or choosing the same file again, after an edit, would be no change
  check(file);
});
zone.addEventListener("dragover", (event) => event.preventDefault());
zone.addEventListener("drop", (event) => {
  event.preventDefault();
  check(event.dataTransfer.files[0]);
});
