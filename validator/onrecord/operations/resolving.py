"""Resolving a bet, and correcting a resolution."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from onrecord.editing import drafts
from onrecord.editing.edit import Edit
from onrecord.errors import AtFault, BadRequest, setting
from onrecord.operations import sources, verdicts
from onrecord.operations.bets import merged_bet, require_undeprecated, review
from onrecord.operations.sources import Citation, Cite
from onrecord.records.bets import Outcome, Prediction, Resolution, Source
from onrecord.records.ledger import Ledger
from onrecord.scoring.hindsight import made_since, published_on

Holds = Literal["yes", "no", "unclear"]
NO_HISTORY = (
    "If that resolution is your own draft, undo it by hand: with no full history of a branch named main, "
    "all that is stored here counts as merged."
)


@dataclass(frozen=True)
class Resolve:
    bet: str
    outcome: Outcome | None
    """None where `answer` or `agree` gives it."""
    note: str
    evidence: tuple[str, ...] = ()
    """The ids of recorded sources."""
    sources: tuple[Cite | Citation, ...] = ()
    """New ones, which are recorded with the resolution."""
    criterion: int | None = None
    known_on: dt.date | None = None
    correct: bool = False
    answer: object = None
    agree: bool = False
    """Takes the outcome and the answer from the author's grade."""


def resolve(edit: Edit, request: Resolve) -> Resolution:
    """It replaces a verdict that this branch holds, and that is not merged."""
    bet = _resolvable(edit, request)
    outcome, answer = _said(edit, bet, request)
    citations = [sources.cited(edit, _completed(each, bet, request.note)) for each in request.sources]
    # Others may have written while the pages were fetched.
    bet = drafts.take_back(edit, _resolvable(edit, request), keep=request.evidence)
    run = review(edit, bet, "resolve", "verification")
    evidence = [edit.ledger.need(Source, id).id for id in request.evidence]
    evidence += [sources.record(edit, citation, run) for citation in citations]
    resolution = Resolution(
        outcome=outcome,
        answer=answer,
        date=edit.ledger.today,
        run=run,
        evidence=tuple(dict.fromkeys(evidence)),
        note=request.note,
        criterion=request.criterion,
        known_on=request.known_on or edit.ledger.question(bet).known_on(answer),
    )
    edit.put(bet, ("resolution",), resolution)
    if bet.resolution:
        edit.append(bet, ("overturned",), bet.resolution)
    return resolution


def _said(edit: Edit, bet: Prediction, request: Resolve) -> verdicts.Said:
    if not request.agree:
        return verdicts.settled(edit.ledger, bet, request.outcome, request.answer)
    agree = setting("agree", True)
    if request.outcome or request.answer is not None:
        raise BadRequest(f"With {agree}, the author's grade gives the outcome and the answer. Give neither.")
    if not bet.grade:
        raise AtFault(f"{bet.id} has no grade to agree with. Leave out {agree}, and say how it came out.")
    return verdicts.Said(bet.grade.outcome, bet.grade.answer)


def _resolvable(edit: Edit, request: Resolve) -> Prediction:
    bet = merged_bet(edit, request.bet)
    if drafts.draft_verdict(edit, bet):
        return bet
    require_undeprecated(bet)
    correct = setting("correct", True)
    if bet.resolution and not request.correct:
        message = f"{bet.id} is already {bet.resolution.outcome}. To overturn that, add {correct}."
        raise AtFault(message if edit.so_far or edit.desk.against else f"{message} {NO_HISTORY}")
    if request.correct and not bet.resolution:
        raise AtFault(f"{bet.id} has no resolution to correct. Leave out {correct}.")
    return bet


def _completed(cite: Cite | Citation, bet: Prediction, note: str) -> Cite | Citation:
    """A record of a search needs no words of its own, since the note says what was looked for."""
    if isinstance(cite, Cite) and cite.kind == sources.SEARCH:
        return sources.search_for(bet, replace(cite, quote=cite.quote or note))
    return cite


def suggested_outcome(criteria: Sequence[Holds]) -> Outcome:
    """From whether each criterion holds."""
    if "no" in criteria:
        return "refuted"
    return "ambiguous" if "unclear" in criteria else "confirmed"


def suggested_known_on(ledger: Ledger, bet: Prediction, resolution: Resolution) -> dt.date | None:
    """For a resolution with none: the day of the earliest evidence, if that would cut off any forecast."""
    day = None if ledger.known_on(bet, resolution) else published_on(ledger, bet, resolution)
    return day if day and made_since(ledger, bet, resolution, day) else None
