"""An author's own verdict on their bet."""

import datetime as dt
from dataclasses import dataclass

from msgspec import structs

from onrecord.editing.edit import Edit
from onrecord.errors import AtFault, BadRequest
from onrecord.operations import verdicts
from onrecord.operations.bets import require_undeprecated, review
from onrecord.records.bets import Grade, Outcome, Prediction, Source
from onrecord.records.ledger import Ledger
from onrecord.scoring.grades import awaits_grade


@dataclass(frozen=True)
class GradeBet:
    bet: str
    outcome: Outcome | None = None
    answer: object = None
    note: str | None = None
    evidence: tuple[str, ...] = ()
    """The ids of recorded sources."""
    known_on: dt.date | None = None


def grade(edit: Edit, request: GradeBet) -> Grade:
    ledger = edit.ledger
    bet = ledger.need(Prediction, request.bet)
    require_undeprecated(bet)
    outcome, answer = verdicts.settled(ledger, bet, request.outcome, request.answer)
    if outcome == "withdrawn":
        raise AtFault("A grade cannot withdraw a bet. Only somebody else's resolution can.")
    made = Grade(
        outcome=outcome,
        answer=answer,
        date=ledger.today,
        run=review(edit, bet, "grade", "verification", "authoring"),
        evidence=tuple(ledger.need(Source, id).id for id in request.evidence),
        note=request.note or None,
        known_on=request.known_on or ledger.question(bet).known_on(answer),
    )
    last = bet.grade if ledger.is_author(bet, edit.desk.operator) else None
    if last and structs.replace(made, date=last.date, run=last.run) == last:
        raise BadRequest(f"{bet.id} has had that very grade since {last.date}.")
    edit.append(bet, ("grades",), made)
    return made


def due(ledger: Ledger, operator: str) -> list[Prediction]:
    """An operator's bets that have ended, with neither a resolution nor a grade."""
    return [x for x in ledger.by_deadline() if awaits_grade(ledger, x) and ledger.is_author(x, operator)]
