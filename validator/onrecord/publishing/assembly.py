"""A ledger as pages and files, ready for the theme."""

from collections.abc import Callable
from dataclasses import dataclass

from onrecord.publishing import api, prose, views
from onrecord.publishing.groundwork import Groundwork, Provenance
from onrecord.publishing.pages import bets, overview, rounds, scores, trust
from onrecord.publishing.pages.press import Press
from onrecord.publishing.rendering import SITE, Page
from onrecord.records.ledger import Ledger

SECTIONS = {
    "predictions/": "Bets",
    "rounds/": "Rounds",
    "scores/": "Scores",
    "trust/": "Trust",
    "data/": "Data",
}


@dataclass(frozen=True)
class Site:
    ledger: Ledger
    provenance: Provenance
    sections: dict[str, str]
    """The name of each address in the menu."""
    pages: dict[str, Page]
    files: dict[str, bytes]


def assemble(press: Press, await_groundwork: Callable[[], Groundwork]) -> Site:
    """Adds all but the page of each bet.

    The groundwork is asked for late, so that it can be made meanwhile."""
    press.files |= assets()
    bets.table(press)
    rounds.pages(press)
    scores.board(press)
    scores.comparison(press)
    scores.forecasters(press)
    ready = await_groundwork()
    provenance = ready.provenance
    press.files |= ready.downloads
    bets.mark_relabelled(press, provenance.audit)
    overview.home(press, provenance.audit)
    trust.page(press, provenance.audit, ready.declared)
    overview.data(press)
    own = owners_pages(press)
    addresses = {*press.pages, *(f"predictions/{bet.id}/" for bet in press.bets), *(x.address for x in own)}

    def site_has(path: str) -> bool:
        return path in addresses or path in press.files

    for draft in own:  # last, since they may link to any of the others
        press.pages[draft.address], attached = prose.linked(
            draft, press.ledger.tree, site_has, press.headline
        )
        press.files |= attached
    return Site(press.ledger, provenance, menu(own), press.pages, press.files)


def assets() -> dict[str, bytes]:
    return {f"assets/{path.name}": path.read_bytes() for path in (SITE / "assets").iterdir()}


def menu(own: list[prose.Draft]) -> dict[str, str]:
    return SECTIONS | {each.address: each.title for each in own}


def owners_pages(press: Press) -> list[prose.Draft]:
    ledger, settings = press.ledger, press.ledger.settings
    figures: dict[str, Callable[[], object]] = {
        "ledger": lambda: {
            "name": settings.name,
            "title": settings.title,
            "epoch": settings.epoch,
            "maintainers": settings.maintainers,
        },
        "today": lambda: ledger.today,
        "counts": lambda: {**press.scores.predictions, "total": views.total(press.scores.predictions)},
        "bets": lambda: [api.bet_data(ledger, bet) for bet in press.bets],
        "rounds": lambda: [api.round_data(ledger, round) for round in ledger.rounds()],
        "scores": lambda: press.scores,
    }
    return prose.drafts(ledger.tree, figures)
