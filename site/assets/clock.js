// A page may be read long after it was built. So what is true only for a time is shown only for that time.

function refresh() {
  for (const element of document.querySelectorAll("[data-from], [data-until]")) {
    const { from, until } = element.dataset;
    element.hidden = Date.now() < Date.parse(from) || Date.now() >= Date.parse(until);
  }
}

refresh();
addEventListener("pageshow", refresh);
setInterval(refresh, 10_000);
