import { INSECURE, sha256 } from "./hash.js";

const bytes = (text) => new TextEncoder().encode(text);

function offerSealCheck(form) {
  form.querySelector("button").hidden = Boolean(INSECURE);
  form.elements.verdict.value = INSECURE;
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const hash = await sha256(form.elements.preimage.value);
    form.elements.verdict.value =
      hash === form.dataset.seal ? "It matches the seal." : `It does not match the seal: it hashes to ${hash}.`;
  });
}

async function encrypt({ key, label, mark }, voter, vote) {
  const der = Uint8Array.from(atob(key), (char) => char.charCodeAt(0));
  const publicKey = await crypto.subtle.importKey("spki", der, { name: "RSA-OAEP", hash: "SHA-256" }, false, ["encrypt"]);
  const bound = { name: "RSA-OAEP", label: bytes(label + voter) };
  const ciphertext = await crypto.subtle.encrypt(bound, publicKey, bytes(JSON.stringify(vote)));
  return mark + btoa(String.fromCharCode(...new Uint8Array(ciphertext)));
}

function offerBallot(form) {
  const { login, choice, dial, guess, ballot, notice } = form.elements;
  // Either side may come first on screen. What is stored always counts towards option A.
  const swapped = Math.random() < 0.5;
  const sides = form.querySelector(".sides");
  if (swapped) sides.append(sides.firstElementChild);
  const first = sides.firstElementChild.textContent.trim();
  form.querySelector("#guessed").textContent = first;
  form.hidden = false;

  const result = form.querySelector("#made");
  form.addEventListener("input", () => (result.hidden = true));
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const forA = (forFirst) => (swapped ? 100 - forFirst : forFirst);
    const vote = {
      choice: dial ? forA(100 - dial.valueAsNumber) : choice.value,
      guess: guess.value === "" ? null : forA(guess.valueAsNumber),
      consent: Number(form.dataset.consent),
    };
    try {
      ballot.value = await encrypt(form.dataset, login.value.trim().replace(/^@/, "").toLowerCase(), vote);
    } catch {
      notice.value = INSECURE || "This browser could not encrypt the ballot.";
      return;
    }
    const inWindow = Date.parse(form.dataset.opens) <= Date.now() && Date.now() < Date.parse(form.dataset.closes);
    notice.value = inWindow ? "" : "By your clock the vote is not open, so a ballot posted now will not count.";
    result.hidden = false;
    ballot.select();
  });
  form.querySelector("#copy").addEventListener("click", () => navigator.clipboard.writeText(ballot.value));
}

document.querySelectorAll("#seal").forEach(offerSealCheck);
document.querySelectorAll("#ballot").forEach(offerBallot);
