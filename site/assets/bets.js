// Filters the whole index, but draws only a page of it, so that the table stays quick however long it is.
const form = document.querySelector("#filters");
const body = document.querySelector("#bets tbody");
const more = document.querySelector("#more");
const PAGE = Number(form.dataset.page);

const bets = await (await fetch(form.dataset.index)).json();
for (const bet of bets) bet.words = [bet.id, bet.title, bet.statement, ...bet.tags].join(" ").toLowerCase();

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
  const status = element("span", { className: `status ${bet.status}` }, bet.status);
  const cells = [[link, " ", imported, detail], [element("time", {}, bet.due)], [status]];
  return element("tr", {}, ...cells.map((children) => element("td", {}, ...children)));
}

function draw(limit) {
  const { q, status, tag, year, sort } = Object.fromEntries(new FormData(form));
  const words = q.toLowerCase().split(/\s+/);
  const found = bets.filter(
    (bet) =>
      (!status || bet.status === status) &&
      (!tag || bet.tags.includes(tag)) &&
      (!year || bet.resolve_by?.startsWith(year)) &&
      words.every((word) => bet.words.includes(word)),
  );
  body.replaceChildren(...found.sort(ORDERS[sort ?? ""]).slice(0, limit).map(row));
  more.hidden = found.length <= limit;
  document.querySelector("#count").value = `${found.length.toLocaleString("en")} of ${bets.length.toLocaleString("en")} bets`;
}

for (const [key, value] of new URLSearchParams(location.search)) {
  const control = form.elements.namedItem(key);
  if (!control) continue;
  // A filter that matches nothing must show nothing, and not fall back to "Any".
  const unlisted = control.options && key !== "sort" && ![...control.options].some((each) => each.value === value);
  if (unlisted) control.add(new Option(value, value));
  control.value = value;
}
form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("input", () => {
  const query = new URLSearchParams([...new FormData(form)].filter(([, value]) => value)).toString();
  history.replaceState(null, "", query ? `?${query}` : location.pathname);
  draw(PAGE);
});
more.addEventListener("click", () => draw(body.rows.length + PAGE));
document.querySelector("#pages")?.remove();
form.hidden = false;
draw(PAGE);
