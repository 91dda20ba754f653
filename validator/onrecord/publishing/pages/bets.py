"""The table of bets, and a page for each."""

import datetime as dt
import math

import msgspec

from onrecord.proofs import weighing
from onrecord.publishing import forecasts, history, views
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
    ends: dt.datetime | None
    more: str
    """The rest of the bet's words, which are searched but not shown."""


def _other_words(bet: Prediction) -> list[str | None]:
    note = bet.resolution.note if bet.resolution else None
    return [*bet.criteria, *bet.excludes, bet.thesis, bet.horizon, note]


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
        ends=ledger.end_of(bet.resolve_by) if bet.resolve_by else None,
        more=printable(" ".join(filter(None, _other_words(bet)))),
    )


def _address(number: int) -> str:
    return "predictions/" if number == 1 else f"bets/{number}/"


def table(press: Press) -> None:
    bets = press.bets
    press.files["assets/bets.json"] = msgspec.json.encode([_listed(press.ledger, bet) for bet in bets])
    periods = views.timeline(press.ledger, bets)
    counts = press.scores.predictions
    # An open bet may be overdue by the time that the page is read.
    statuses = [name for name in counts if counts[name] or (name == "overdue" and counts["open"])]
    tags = sorted({tag for bet in bets for tag in bet.tags})
    years = sorted({bet.resolve_by.year for bet in bets if bet.resolve_by})
    last = max(1, math.ceil(len(bets) / PAGE_SIZE))
    for number in range(1, last + 1):
        press.page(
            _address(number),
            "bets",
            title="Bets",
            about=press.headline,
            script="bets" if bets and number == 1 else "clock",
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


def _standing(ledger: Ledger, bet: Prediction) -> str:
    """For a shared link's preview, which no clock keeps up to date."""
    if bet.resolution or bet.deprecated:
        return ledger.status(bet).capitalize()
    return f"Last day {day(bet.resolve_by)}" if bet.resolve_by else "Not judged yet"


def page(press: Press, bet: Prediction) -> None:
    ledger = press.ledger
    press.page(
        f"predictions/{bet.id}/",
        "bet",
        title=bet.heading,
        about=f"{_standing(ledger, bet)}: {bet.statement}",
        script="forms",
        bet=bet,
        history=history.of(bet),
        ratings=press.ratings,
        weighing=weighing.payload(ledger, bet) if bet.leads else None,
        receipts=offers(bet, ledger),
        forecasts=forecasts.on_bet(ledger, bet, press.forecasts[bet.id]),
        earned=points.earned_on(ledger, bet) if press.forecasts[bet.id] else {},
        takes_forecasts=ledger.status(bet) == "open" and not (bet.closes and bet.closes < ledger.today),
    )
