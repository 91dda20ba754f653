// Checks a form as the workflow will, and opens GitHub's issue form with the answers filled in.
import "./clock.js";

// By the reader's clock, since a page may be read long after it was built. Swedish dates are YYYY-MM-DD.
const today = (form) => new Date().toLocaleDateString("sv", { timeZone: form.dataset.zone });

// Each takes what was typed, and gives what to send, or throws what is wrong with it.
const READERS = {
  chance(text) {
    const digits = text.replace(/\s*%$/, "").replace(",", ".");
    if (!/^\d*\.?\d+$/.test(digits) || Number(digits) > 100) throw "Give a number from 0 to 100.";
    if (Number(digits) > 0 && Number(digits) < 1 && !text.endsWith("%")) {
      throw `Add a % sign if you mean ${digits}%, or write ${Math.round(digits * 1000) / 10}.`;
    }
    return `${digits}%`;
  },
  past(day, form) {
    if (day > today(form)) throw "This day is still to come.";
    return day;
  },
  future(day, form) {
    if (day < today(form)) throw "This day has passed.";
    return day;
  },
};

function faultInOutcome(form) {
  const { outcome, kind } = form.elements;
  const { lastDay } = outcome.dataset;
  if (outcome.value === "refuted" && lastDay && today(form) <= lastDay) return `It can be refuted only after ${lastDay}.`;
  if (outcome.value === "withdrawn" && lastDay && today(form) >= lastDay) return "It is too late to withdraw it.";
  if (outcome.value === "confirmed" && kind?.selectedOptions[0].hasAttribute("data-cannot-confirm")) {
    return "That kind of evidence cannot confirm this bet.";
  }
  return "";
}

function showWhatApplies(form) {
  const { outcome, kind } = form.elements;
  const applies = { ambiguous: outcome.value === "ambiguous", page: kind?.value !== "search" };
  for (const label of form.querySelectorAll("[data-for]")) {
    label.hidden = label.control.disabled = !applies[label.dataset.for];
    label.control.required = outcome.value !== "withdrawn";
  }
  outcome.setCustomValidity(faultInOutcome(form));
}

function answers(form) {
  const query = new URLSearchParams();
  for (const control of form.elements) {
    const text = control.name && !control.disabled ? control.value.trim() : "";
    try {
      if (control.dataset.read || control.type.startsWith("text")) control.setCustomValidity("");
      if (control.required && control.value && !text) throw "This cannot be blank.";
      if (text) query.set(control.name, READERS[control.dataset.read]?.(text, form) ?? text);
    } catch (fault) {
      control.setCustomValidity(fault);
    }
  }
  return query;
}

function check(form) {
  if (form.elements.outcome) showWhatApplies(form);
  form.querySelector("output").value = "";
  return answers(form);
}

function send(form) {
  const query = String(check(form));
  if (!form.reportValidity()) return;
  if (query.length > Number(form.dataset.longest)) {
    form.querySelector("output").value = "This is too long for a link. Shorten it here, and add the rest on GitHub.";
    return;
  }
  location.assign(`${form.action}?${query}`);
}

for (const form of document.querySelectorAll("form.request")) {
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
