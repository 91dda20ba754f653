"""Which bets are scored, and which forecasts on them count."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

from onrecord.records.bets import Prediction, Verdict
from onrecord.records.forecasts import Entry, Forecasts
from onrecord.records.ledger import Ledger
from onrecord.records.questions import AnyQuestion
from onrecord.scoring.votes import Voter, voter_of

LEEWAY = dt.timedelta(hours=24)
"""An entry's time may be this much earlier than its submission, so the cutoff is that much earlier too."""


@dataclass(frozen=True)
class Scored:
    """A bet with an outcome, and what was said of it in time."""

    bet: Prediction
    question: AnyQuestion
    truth: Any
    """What a forecast is scored against, in the question's own terms."""
    cutoff: dt.datetime | None
    imported_cutoff: dt.datetime | None
    entries: dict[str, list[Entry]]
    """Each forecaster's forecasts that count, oldest first. A withdrawal is no forecast, and erases none."""
    with_withdrawals: dict[str, list[Entry]]
    """The same, with each withdrawal that came in time in its place."""
    voters: dict[str, Voter]

    @property
    def outcome(self) -> int:
        """Of a yes-or-no bet: 1 or 0."""
        return int(self.truth)

    def p_of(self, entry: Entry) -> float:
        """On a yes-or-no bet. A shut seal is as wrong as can be, so keeping it shut never pays."""
        return 1 - self.outcome if entry.known_p is None else entry.known_p

    def loss(self, entry: Entry) -> float | None:
        """From 0, for a forecast that was certain and right, to 1. An imported bet may have no scale."""
        return self.question.loss(entry.value, self.truth)

    def by_origin(self) -> list["Scored"]:
        """The bet once with only the forecasters made here, and once with only the imported ones."""
        parts: defaultdict[bool, dict[str, list[Entry]]] = defaultdict(dict)
        for who, entries in self.entries.items():
            parts[self.voters[who].imported][who] = entries
        return [
            replace(self, entries=part, with_withdrawals={who: self.with_withdrawals[who] for who in part})
            for part in parts.values()
        ]

    def time_weighted(self, forecaster: str, ledger: Ledger) -> float | None:
        """The Brier score of each entry, weighted by how long it stood before the cutoff."""
        entries = self.entries[forecaster]
        end = self.imported_cutoff if entries[0].run else self.cutoff
        times = [time for entry in entries if (time := ledger.time_of(entry))]
        if not end or len(times) < len(entries):
            return None
        spans = [later - earlier for earlier, later in pairwise([*times, end])]
        whole = end - times[0]
        losses = [(self.p_of(entry) - self.outcome) ** 2 for entry in entries]
        return sum(span / whole * loss for loss, span in zip(losses, spans, strict=True))


def count(
    bet: Prediction, files: list[Forecasts], ledger: Ledger, verdict: Verdict | None = None
) -> Scored | None:
    """By the bet's resolution, or by a verdict that stands in for one. None where that settles nothing."""
    question, verdict = ledger.question(bet), verdict or bet.resolution
    if bet.deprecated or verdict is None or verdict.outcome not in question.outcomes:
        return None
    if bet.asks and (any(question.faults(True)) or question.fault_in_answer(verdict.answer or "", None)):
        return None  # the rules report it
    limits = [ledger.start_of(day) - LEEWAY for day in (ledger.known_on(bet, verdict), verdict.date) if day]
    if bet.resolve_by:
        limits.append(ledger.end_of(bet.resolve_by))
    cutoff = min(limits, default=None)
    imported_cutoff = ledger.end_of(verdict.date) if verdict.date else None
    closed = ledger.end_of(bet.closes) if bet.closes else None

    def counts(entry: Entry) -> bool:
        time = ledger.time_of(entry)
        if time and closed and time >= closed:
            return False
        limit = imported_cutoff if entry.run else cutoff
        return time is None or limit is None or time < limit

    entries, with_withdrawals = {}, {}
    for file in files:
        in_time = [entry for entry in ledger.in_order(file) if counts(entry)]
        with_withdrawals[file.forecaster] = in_time
        if forecasts := [entry for entry in in_time if not entry.withdrawn]:
            entries[file.forecaster] = forecasts
    voters = {file.forecaster: voter_of(ledger, file.forecaster) for file in files}
    truth = question.truth(verdict.outcome, verdict.answer)
    return Scored(bet, question, truth, cutoff, imported_cutoff, entries, with_withdrawals, voters)


def fits(file: Forecasts, bet: Prediction, ledger: Ledger) -> bool:
    """Whether each value suits the bet. One that does not has no score, and a rule reports it."""
    if not bet.asks:
        return all(entry.p is not None or not isinstance(entry.value, tuple) for entry in file.forecasts)
    question = ledger.question(bet)
    stated = ((entry.reveal or entry).stated for entry in file.forecasts)
    return not any(question.fault_in_stated(each) for each in stated if each)


def files_on(bet: Prediction, ledger: Ledger) -> list[Forecasts]:
    return [file for file in ledger.forecasts_on(bet) if fits(file, bet, ledger)]


def files_by_bet(ledger: Ledger) -> defaultdict[str, list[Forecasts]]:
    files = defaultdict(list)
    for file in ledger.all(Forecasts):
        if (bet := ledger.get(Prediction, file.prediction)) and fits(file, bet, ledger):
            files[bet.id].append(file)
    return files


def scored_bets(ledger: Ledger) -> list[Scored]:
    files = files_by_bet(ledger)
    return [scored for bet in ledger.all(Prediction) if (scored := count(bet, files[bet.id], ledger))]


def yes_or_no(bets: Iterable[Scored]) -> list[Scored]:
    """Brier scores, calibration, peers, pools and the market cover these alone."""
    return [scored for scored in bets if not scored.bet.asks]
