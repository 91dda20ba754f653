"""Resolving a bet, and correcting a resolution."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from onrecord.editing import drafts
from onrecord.editing.edit import Edit
from onrecord.errors import AtFault, setting
from onrecord.operations import sources
from onrecord.operations.bets import merged_bet, require_undeprecated, review
from onrecord.operations.sources import Citation, Cite
from onrecord.records.bets import Outcome, Prediction, Resolution, Source

Holds = Literal["yes", "no", "unclear"]


@dataclass(frozen=True)
class Resolve:
    bet: str
    outcome: Outcome
    note: str
    evidence: tuple[str, ...] = ()
    """The ids of recorded sources."""
    sources: tuple[Cite | Citation, ...] = ()
    """New ones, which are recorded with the resolution."""
    criterion: int | None = None
    known_on: dt.date | None = None
    correct: bool = False


def resolve(edit: Edit, request: Resolve) -> Resolution:
    """It replaces a verdict that this branch holds, and that is not merged."""
    bet = _resolvable(edit, request)
    citations = [sources.cited(edit, _completed(each, bet, request.note)) for each in request.sources]
    # Others may have written while the pages were fetched.
    bet = drafts.take_back(edit, _resolvable(edit, request), keep=request.evidence)
    run = review(edit, bet, "resolve", "verification")
    evidence = [edit.ledger.need(Source, id).id for id in request.evidence]
    evidence += [sources.record(edit, citation, run) for citation in citations]
    resolution = Resolution(
        outcome=request.outcome,
        date=edit.ledger.today,
        run=run,
        evidence=tuple(dict.fromkeys(evidence)),
        note=request.note,
        criterion=request.criterion,
        known_on=request.known_on,
    )
    edit.put(bet, ("resolution",), resolution)
    if bet.resolution:
        edit.append(bet, ("overturned",), bet.resolution)
    return resolution


def _resolvable(edit: Edit, request: Resolve) -> Prediction:
    bet = merged_bet(edit, request.bet)
    if drafts.draft_verdict(edit, bet):
        return bet
    require_undeprecated(bet)
    correct = setting("correct", True)
    if bet.resolution and not request.correct:
        raise AtFault(f"{bet.id} is already {bet.resolution.outcome}. To overturn that, add {correct}.")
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
