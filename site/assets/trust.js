import { INSECURE, canonical, sha256 } from "./hash.js";

const LARGEST = 8 * 2 ** 20;
const zone = document.querySelector("#receipt");
const verdict = zone.querySelector("output");
const shown = zone.querySelector("pre");

async function check(file) {
  shown.hidden = true;
  try {
    if (file.size > LARGEST) throw new RangeError("too large");
    const { payload, sha256: claimed } = JSON.parse(await file.text());
    if (!payload.ledger || (await sha256(canonical(payload))) !== claimed) {
      verdict.textContent = "TAMPERED: the payload does not match its hash.";
      return;
    }
    verdict.textContent = "Intact: the payload below matches its hash. That proves neither its date nor its truth.";
    shown.firstElementChild.textContent = JSON.stringify(payload, null, 2);
    shown.hidden = false;
  } catch {
    verdict.textContent = INSECURE || "This file is not a receipt.";
  }
}

zone.hidden = false;
zone.addEventListener("change", (event) => check(event.target.files[0]));
zone.addEventListener("dragover", (event) => event.preventDefault());
zone.addEventListener("drop", (event) => {
  event.preventDefault();
  check(event.dataTransfer.files[0]);
});
