// Narrows the standings to the forecasters whose name, id or operator has the words typed.
import { fold, matcher } from "./search.js";

const form = document.querySelector("#find");
const tables = [...document.querySelectorAll(".standings")];
const shownWhole = history.state ?? []; // so that Back shows as much as before
const rows = [...document.querySelectorAll("tr[data-names]")].map((row) => [row, fold(row.dataset.names)]);

function narrow() {
  const query = form.elements.q.value.trim();
  const matches = matcher(query);
  for (const [row, names] of rows) row.hidden = !matches(names);
  for (const table of tables) {
    table.classList.toggle("short", !query);
    table.hidden = !table.querySelector("tbody tr:not([hidden])");
  }
  const everyone = [...new Set(rows.map(([, names]) => names))];
  form.elements.count.value = query ? `${everyone.filter(matches).length} of ${everyone.length} forecasters` : "";
}

for (const [index, table] of tables.entries()) {
  table.classList.toggle("whole", Boolean(shownWhole[index]));
  table.querySelector("button")?.addEventListener("click", () => {
    table.classList.add("whole");
    shownWhole[index] = true;
    history.replaceState(shownWhole, "");
  });
}
form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("input", () => {
  const query = form.elements.q.value;
  history.replaceState(shownWhole, "", query ? `?${new URLSearchParams({ q: query })}` : location.pathname);
  narrow();
});
form.elements.q.value = new URLSearchParams(location.search).get("q") ?? "";
form.hidden = false;
narrow();
