// Filters the whole index, but draws only a page of it, so that the table stays quick however long it is.
import "./clock.js";
import { fold, matcher } from "./search.js";

const form = document.querySelector("#filters");
const body = document.querySelector("#bets tbody");
const more = document.querySelector("#more");
const PAGE = Number(form.dataset.page);

// If this fails, the page keeps its notice that the list is not filtered.
const bets = await (await fetch(form.dataset.index)).json();
for (const bet of bets) bet.words = fold([bet.id, bet.title, bet.statement, ...bet.tags, bet.more].join(" "));

const filters = [...new URLSearchParams(location.search)].filter(([key]) => form.elements.namedItem(key));
// What Back should bring back, beside the filters in the address.
const view = history.state ?? { limit: PAGE, scroll: 0, cameFiltered: filters.length > 0 };
const remember = (address) => history.replaceState(view, "", address);

const statusOf = (bet) => (bet.status === "open" && Date.now() >= Date.parse(bet.ends) ? "overdue" : bet.status);
const name = (bet) => bet.title ?? bet.statement;
const collator = new Intl.Collator();
const ORDERS = {
  "": () => 0,
  latest: (a, b) => (b.resolve_by ?? "").localeCompare(a.resolve_by ?? ""),
  name: (a, b) => collator.compare(name(a), name(b)),
  priority: (a, b) => (b.priority ?? -1e13) - (a.priority ?? -1e13),
};

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function row(bet) {
  const link = element("a", { href: `${form.dataset.bets}${bet.id}/`, className: "text" }, name(bet));
  const detail = bet.title ? element("span", { className: "small text" }, bet.statement) : "";
  const imported = bet.imported ? element("span", { className: "label" }, "imported") : "";
  const status = element("span", { className: `status ${statusOf(bet)}` }, statusOf(bet));
  const answer = bet.answer ? element("span", { className: "small text" }, bet.answer) : "";
  const grade = bet.grade ? element("span", { className: "label text" }, `self-graded as ${bet.grade}`) : "";
  const cells = [[link, " ", imported, detail], [element("time", {}, bet.due)], [status, " ", answer, grade]];
  return element("tr", {}, ...cells.map((children) => element("td", {}, ...children)));
}

function draw() {
  const { q, status, tag, year, sort } = Object.fromEntries(new FormData(form));
  const matches = matcher(q);
  const found = bets.filter(
    (bet) =>
      (!status || statusOf(bet) === status) &&
      (!tag || bet.tags.includes(tag)) &&
      (!year || bet.resolve_by?.startsWith(year)) &&
      matches(bet.words),
  );
  body.replaceChildren(...found.sort(ORDERS[sort ?? ""]).slice(0, view.limit).map(row));
  more.hidden = found.length <= view.limit;
  document.querySelector("#count").value = `${found.length.toLocaleString("en")} of ${bets.length.toLocaleString("en")} bets`;
}

for (const [key, value] of filters) {
  const control = form.elements.namedItem(key);
  // A filter that matches nothing must show nothing, and not fall back to "Any".
  const unlisted = control.options && key !== "sort" && ![...control.options].some((each) => each.value === value);
  if (unlisted) control.add(new Option(value, value));
  control.value = value;
}
form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("input", () => {
  const query = new URLSearchParams([...new FormData(form)].filter(([, value]) => value)).toString();
  view.limit = PAGE;
  remember(query ? `?${query}` : location.pathname);
  draw();
});
more.addEventListener("click", () => {
  view.limit += PAGE;
  remember();
  draw();
});
// The browser cannot scroll back to a row that is not drawn yet.
body.addEventListener("click", () => {
  view.scroll = scrollY;
  remember();
});
document.querySelector("#pages")?.remove();
// Someone who follows a link to a filter wants its results on the first screen.
document.querySelector("#overview").hidden = view.cameFiltered;
form.hidden = false;
draw();
if (view.scroll) scrollTo(0, view.scroll);
view.scroll = 0;
remember();
