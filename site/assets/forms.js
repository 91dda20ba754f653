// Checks a form as the workflow will, and opens GitHub's issue form with the answers filled in.
import "./clock.js";
import { JOINERS, read, today } from "./typed.js";

function faultInOutcome(outcome, form) {
  const { lastDay } = outcome.dataset;
  const chosen = outcome.selectedOptions[0].dataset;
  if ("waits" in chosen && lastDay && today(form) <= lastDay) return `This can be said only after ${lastDay}.`;
  if (outcome.value === "withdrawn" && lastDay && today(form) >= lastDay) return "It is too late to withdraw it.";
  if ("happened" in chosen && form.elements.kind?.selectedOptions[0].hasAttribute("data-cannot-confirm")) {
    return "That kind of evidence cannot confirm or answer this bet.";
  }
  return "";
}

function showWhatApplies(form, outcome) {
  const { kind, asks } = form.elements;
  const applies = {
    ambiguous: outcome?.value === "ambiguous",
    typed: outcome?.selectedOptions[0].hasAttribute("data-typed"),
    page: kind?.value !== "search",
    "yes-or-no": !asks?.value.trim(),
  };
  for (const label of form.querySelectorAll("[data-for]")) {
    label.hidden = label.control.disabled = !applies[label.dataset.for];
    label.control.required = !("optional" in label.dataset) && outcome.value !== "withdrawn";
  }
}

// Gives what `get` gives. If that throws, the browser shows the fault beside the control.
function blaming(control, get) {
  try {
    return get();
  } catch (fault) {
    if (!control.validity.customError) control.setCustomValidity(fault);
    return "";
  }
}

function answers(form) {
  const query = new URLSearchParams();
  const values = new Map();
  for (const control of form.querySelectorAll(":is(input, select, textarea):enabled")) {
    control.setCustomValidity("");
    values.set(control, blaming(control, () => read(control)));
    // A typed answer takes the place of the outcome that asked for it.
    if (control.name && values.get(control)) query.set(control.name.replace("-typed", ""), values.get(control));
  }
  for (const group of form.querySelectorAll("[data-join]")) {
    const fields = [...group.querySelectorAll("input")];
    const join = () => JOINERS[group.dataset.join](fields.map((field) => values.get(field)), group);
    query.set(group.name, blaming(fields.at(-1), join));
  }
  return query;
}

function check(form) {
  const outcome = form.querySelector("[data-last-day]");
  showWhatApplies(form, outcome);
  form.elements.notice.value = "";
  const query = answers(form);
  outcome?.setCustomValidity(faultInOutcome(outcome, form));
  return query;
}

function send(form) {
  const query = String(check(form));
  if (!form.reportValidity()) return;
  if (query.length > Number(form.dataset.longest)) {
    form.elements.notice.value = "This is too long for a link. Shorten it here, and add the rest on GitHub.";
    return;
  }
  location.assign(`${form.action}?${query}`);
}

for (const form of document.querySelectorAll("form.request")) {
  form.noValidate = true; // `send` checks afresh, since the day may have changed
  form.addEventListener("input", () => check(form));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    send(form);
  });
  // After Back, the browser puts the answers in again with no event.
  addEventListener("pageshow", () => setTimeout(() => check(form)));
  form.nextElementSibling.hidden = true;
  form.hidden = false;
  check(form);
}
