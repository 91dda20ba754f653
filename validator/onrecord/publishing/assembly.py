"""A ledger as Markdown and static files, ready for a site builder."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial

from onrecord.engine.audit import Audit
from onrecord.engine.checking import Progress
from onrecord.proofs.checkpoints import Chain
from onrecord.publishing import api, prose, views
from onrecord.publishing.downloads import downloads
from onrecord.publishing.pages import bets, overview, rounds, scores
from onrecord.publishing.pages.press import Press
from onrecord.publishing.rendering import SITE, with_front_matter
from onrecord.records.ledger import Ledger

SECTIONS = {
    "predictions/": "Bets",
    "rounds/": "Rounds",
    "scores/": "Scores",
    "trust/": "Trust",
    "data/": "Data",
}


@dataclass(frozen=True)
class Provenance:
    commit: str | None
    uncommitted: bool
    audit: Audit | None


@dataclass(frozen=True)
class Site:
    ledger: Ledger
    provenance: Provenance
    sections: dict[str, str]
    """The name of each address in the menu."""
    files: dict[str, bytes]
    downloads: Callable[[], dict[str, bytes]]
    """The files that need no builder. They are made when first asked for, so that MkDocs need not wait."""

    @property
    def page_count(self) -> int:
        return sum(path.endswith(".md") for path in self.files)


def assemble(
    chain: Chain,
    await_provenance: Callable[[], Provenance],
    progress: Progress,
    repository: str | None = None,
) -> Site:
    """The pages that show the audit come late, so that it can run meanwhile."""
    press = Press(chain, repository)
    press.files |= {f"assets/{path.name}": path.read_bytes() for path in (SITE / "assets").iterdir()}
    bets.table(press)
    for bet in progress(press.bets):
        bets.page(press, bet)
    rounds.pages(press)
    scores.board(press)
    scores.forecasters(press)
    provenance = await_provenance()
    overview.home(press, provenance.audit)
    overview.trust(press, provenance.audit)
    overview.data(press)
    get_downloads = cache(partial(downloads, chain, press.scores))
    own_sections = _owners_pages(press, get_downloads)  # last, since they may link to any of the others
    return Site(chain.ledger, provenance, SECTIONS | own_sections, press.files, get_downloads)


def _owners_pages(press: Press, get_downloads: Callable[[], dict[str, bytes]]) -> dict[str, str]:
    """Returns the title at each address."""
    ledger, settings = press.ledger, press.ledger.settings
    if not ledger.tree.files(prose.FOLDER):
        return {}

    def site_has(path: str) -> bool:
        if path not in press.files and path in get_downloads():
            press.files[path] = get_downloads()[path]  # MkDocs must see what a page links to
        return path in press.files

    figures = {
        "ledger": {
            "name": settings.name,
            "title": settings.title,
            "epoch": settings.epoch,
            "maintainers": settings.maintainers,
        },
        "today": ledger.today,
        "counts": {**press.scores.predictions, "total": views.total(press.scores.predictions)},
        "bets": [api.bet_data(ledger, bet) for bet in press.bets],
        "rounds": [api.round_data(ledger, round) for round in ledger.rounds()],
        "scores": press.scores,
    }
    pages = list(prose.pages(ledger, figures, site_has))
    for page in pages:
        markdown = with_front_matter(page.markdown, page.title, press.headline, section=page.address)
        press.files[f"{page.address}index.md"] = markdown.encode()
    return {page.address: page.title for page in pages}
