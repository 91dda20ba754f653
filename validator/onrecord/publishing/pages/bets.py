"""The table of bets, and a page for each."""

import datetime as dt
import math
import re
import shlex
from collections.abc import Sequence

import msgspec

from onrecord.engine.audit import Audit, Relabelling
from onrecord.proofs import weighing
from onrecord.publishing import forecasts, history, views
from onrecord.publishing.downloads import offers
from onrecord.publishing.pages.press import Press
from onrecord.publishing.rendering import day
from onrecord.records.bets import Prediction
from onrecord.records.ledger import Ledger
from onrecord.records.wording import printable
from onrecord.scoring import grades, points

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
    answer: str | None
    grade: str | None
    imported: bool
    due: str
    ends: dt.datetime | None
    more: str
    """The rest of the bet's words, which are searched but not shown."""


def _other_words(ledger: Ledger, bet: Prediction) -> list[str | None]:
    note = bet.resolution.note if bet.resolution else None
    options = ledger.question(bet).verdicts if bet.asks else ()
    return [*options, bet.given, *bet.criteria, *bet.excludes, bet.thesis, bet.horizon, note]


def _listed(ledger: Ledger, bet: Prediction) -> _Listed:
    answer = bet.resolution.answer if bet.resolution else None
    return _Listed(
        id=bet.id,
        priority=bet.priority,
        resolve_by=bet.resolve_by,
        title=printable(bet.title) if bet.title else None,
        statement=printable(bet.statement),
        tags=[printable(tag) for tag in bet.tags],
        status=ledger.status(bet),
        answer=answer and printable(ledger.question(bet).show_answer(answer)),
        grade=printable(ledger.verdict_in_words(bet, bet.grades[-1])) if bet.is_only_graded else None,
        imported=ledger.is_import(bet.run),
        due=day(bet.resolve_by) if bet.resolve_by else "no last day",
        ends=ledger.end_of(bet.resolve_by) if bet.resolve_by else None,
        more=printable(" ".join(filter(None, _other_words(ledger, bet)))),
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
    if bet.grade:
        return f"Self-graded as {bet.grade.outcome}"
    return f"Last day {day(bet.resolve_by)}" if bet.resolve_by else "Not resolved yet"


def _for_a_shell(example: str) -> str:
    """An option is anybody's text, and a reader may paste it into a terminal."""
    return (
        example
        if re.fullmatch(r"\w[\w %=.-]*", example) and " -" not in example
        else f"-- {shlex.quote(example)}"
    )


def page(press: Press, bet: Prediction, relabellings: Sequence[Relabelling] = ()) -> None:
    ledger = press.ledger
    made = forecasts.BetForecasts(ledger, bet, press.forecasts[bet.id])
    press.page(
        f"predictions/{bet.id}/",
        "bet",
        title=bet.heading,
        about=f"{_standing(ledger, bet)}: {bet.statement}",
        script="forms",
        bet=bet,
        history=history.of(bet, ledger),
        relabellings=relabellings,
        ratings=press.ratings,
        weighing=weighing.payload(ledger, bet) if bet.leads else None,
        lead_runs={(lead.source, lead.stance, lead.bears_on): ledger.run(lead.run) for lead in bet.leads},
        receipts=offers(bet, ledger),
        forecasts=made,
        earned=points.by_gain(made.scored, ledger),
        upheld=grades.is_upheld(ledger, bet),
        takes_forecasts=ledger.takes_forecasts(bet),
        example=_for_a_shell(ledger.question(bet).example),
    )


def mark_relabelled(press: Press, audit: Audit | None) -> None:
    """Only history shows that a title was changed. So that no page waits for it, these few are made again."""
    for id, relabellings in audit.relabellings.items() if audit else ():
        if bet := press.ledger.get(Prediction, id):
            page(press, bet, relabellings)
