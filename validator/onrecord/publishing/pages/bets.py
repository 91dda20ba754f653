"""The table of bets, and a page for each."""

import datetime as dt
import math

import msgspec

from onrecord.proofs import weighing
from onrecord.publishing import forecasts, views
from onrecord.publishing.downloads import offers
from onrecord.publishing.pages.press import Press
from onrecord.publishing.rendering import day
from onrecord.records.bets import Prediction
from onrecord.records.ledger import Ledger
from onrecord.records.wording import printable
from onrecord.scoring import points

PAGE_SIZE = 200


class _Listed(msgspec.Struct, frozen=True):
    """A bet as bets.js filters and shows it."""

    id: str
    priority: float | None
    resolve_by: dt.date | None
    title: str | None
    statement: str
    tags: list[str]
    status: str
    imported: bool
    due: str


def _listed(ledger: Ledger, bet: Prediction) -> _Listed:
    return _Listed(
        id=bet.id,
        priority=bet.priority,
        resolve_by=bet.resolve_by,
        title=printable(bet.title) if bet.title else None,
        statement=printable(bet.statement),
        tags=[printable(tag) for tag in bet.tags],
        status=ledger.status(bet),
        imported=ledger.is_import(bet.run),
        due=day(bet.resolve_by) if bet.resolve_by else "no deadline",
    )


def _address(number: int) -> str:
    return "predictions/" if number == 1 else f"bets/{number}/"


def table(press: Press) -> None:
    bets = press.bets
    press.files["assets/bets.json"] = msgspec.json.encode([_listed(press.ledger, bet) for bet in bets])
    periods = views.timeline(press.ledger, bets)
    statuses = [status for status, count in press.scores.predictions.items() if count]
    tags = sorted({tag for bet in bets for tag in bet.tags})
    years = sorted({bet.resolve_by.year for bet in bets if bet.resolve_by})
    last = max(1, math.ceil(len(bets) / PAGE_SIZE))
    for number in range(1, last + 1):
        press.page(
            _address(number),
            "bets",
            title="Bets",
            about=press.headline,
            script="bets" if bets and number == 1 else "",
            number=number,
            rows=bets[(number - 1) * PAGE_SIZE : number * PAGE_SIZE],
            earlier=_address(number - 1) if number > 1 else None,
            later=_address(number + 1) if number < last else None,
            periods=periods,
            statuses=statuses,
            tags=tags,
            years=years,
            page_size=PAGE_SIZE,
        )


def page(press: Press, bet: Prediction) -> None:
    ledger = press.ledger
    theses = [version.thesis for version in bet.versions() if version.thesis]
    press.page(
        f"predictions/{bet.id}/",
        "bet",
        title=bet.heading,
        about=f"{ledger.status(bet).capitalize()}: {bet.statement}",
        script="forms" if press.repository and not bet.deprecated else "",
        bet=bet,
        first_thesis=theses[0] if theses else None,
        weighing=weighing.payload(ledger, bet) if bet.leads else None,
        receipts=offers(bet, ledger),
        forecasts=forecasts.on_bet(ledger, bet, press.forecasts[bet.id]),
        earned=points.earned_on(ledger, bet) if press.forecasts[bet.id] else {},
        takes_forecasts=ledger.status(bet) == "open" and not (bet.closes and bet.closes < ledger.today),
    )
