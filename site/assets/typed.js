// Reads what people type into a form. Each function gives what to send, or throws what is wrong with it.

const POWERS = { "": 0, k: 3, thousand: 3, m: 6, million: 6, b: 9, bn: 9, billion: 9, trillion: 12 };
const LARGEST = 1e15;
const ROUNDING = 2; // shares that miss 100% by no more than this are scaled when they arrive

// By the reader's clock, since a page may be read long after it was built. Swedish dates are YYYY-MM-DD.
export const today = (form) => new Date().toLocaleDateString("sv", { timeZone: form.dataset.zone });

const READERS = {
  chance(text) {
    const digits = text.replace(/\s*%$/, "").replace(",", ".");
    if (!/^\d*\.?\d+$/.test(digits) || Number(digits) > 100) throw "Give a number from 0 to 100.";
    if (Number(digits) > 0 && Number(digits) < 1 && !text.endsWith("%")) {
      throw `Add a % sign if you mean ${digits}%, or write ${Math.round(digits * 1000) / 10}.`;
    }
    return `${digits}%`;
  },
  number(text, control) {
    const unit = control.dataset.unit.toLowerCase();
    let bare = text.toLowerCase().replace("−", "-");
    if (unit && bare.startsWith(unit)) bare = bare.slice(unit.length);
    if (unit && bare.endsWith(unit)) bare = bare.slice(0, -unit.length);
    const [, digits, power] = bare.trim().match(/^([-+]?\d*\.?\d+) ?([a-z]*)$/) ?? [];
    if (!Object.hasOwn(POWERS, power)) throw "Give a number with no commas, such as 3, -0.5 or 1.2k.";
    const number = Number(`${digits}e${POWERS[power]}`);
    if (Math.abs(number) > LARGEST) throw "This number is too large.";
    return String(number);
  },
  future(day, control) {
    if (day < today(control.form)) throw "This day has passed.";
    return day;
  },
};

export function read(control) {
  const text = control.value.trim();
  if (control.required && control.value && !text) throw "This cannot be blank.";
  if ("past" in control.dataset && text > today(control.form)) throw "This day is still to come.";
  return text && (READERS[control.dataset.read]?.(text, control) ?? text);
}

// Each makes one forecast of the values of a group's fields.
export const JOINERS = {
  shares(values, group) {
    const total = Number(values.reduce((sum, share) => sum + (parseFloat(share) || 0), 0).toFixed(6));
    group.querySelector("output").value = `These add up to ${total}%.`;
    if (Math.abs(total - 100) > ROUNDING) throw `The shares add up to ${total}%. Make them add up to 100%.`;
    return values.map((share, index) => `${group.elements[index].dataset.option}=${share}`).join(" ");
  },
  quantiles(values, group) {
    const points = values.map(group.elements[0].type === "date" ? Date.parse : Number);
    if (points.some((point, index) => point < points[index - 1])) throw "None of these may be below the one before it.";
    return values.join("; ");
  },
};
