"""Which bets are scored, and which forecasts on them count."""

import datetime as dt
from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import pairwise

from onrecord.records.bets import Prediction
from onrecord.records.forecasts import Entry, Forecasts
from onrecord.records.ledger import Ledger
from onrecord.scoring.votes import Voter, voter_of

LEEWAY = dt.timedelta(hours=24)
"""An entry's time may be this much earlier than its submission, so the cutoff is that much earlier too."""


def outcome_of(bet: Prediction) -> int | None:
    if bet.deprecated or not bet.resolution:
        return None
    return {"confirmed": 1, "refuted": 0}.get(bet.resolution.outcome)


@dataclass(frozen=True)
class Scored:
    """A bet with an outcome, and what was said of it in time."""

    bet: Prediction
    outcome: int
    cutoff: dt.datetime | None
    imported_cutoff: dt.datetime | None
    entries: dict[str, list[Entry]]
    """Each forecaster's forecasts that count, oldest first. A withdrawal is no forecast, and erases none."""
    with_withdrawals: dict[str, list[Entry]]
    """The same, with each withdrawal that came in time in its place."""
    voters: dict[str, Voter]

    def p_of(self, entry: Entry) -> float:
        """A seal that stays shut is as wrong as can be, so keeping it shut never pays."""
        return 1 - self.outcome if entry.known_p is None else entry.known_p

    def loss(self, entry: Entry) -> float:
        """From 0, for a forecast that was certain and right, to 1."""
        return (self.p_of(entry) - self.outcome) ** 2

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
        return sum(span / whole * self.loss(entry) for entry, span in zip(entries, spans, strict=True))


def count(bet: Prediction, files: list[Forecasts], ledger: Ledger) -> Scored | None:
    outcome, resolution = outcome_of(bet), bet.resolution
    if outcome is None or resolution is None:
        return None
    limits = [ledger.start_of(day) - LEEWAY for day in (resolution.known_on, resolution.date) if day]
    if bet.resolve_by:
        limits.append(ledger.end_of(bet.resolve_by))
    cutoff = min(limits, default=None)
    imported_cutoff = ledger.end_of(resolution.date) if resolution.date else None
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
    return Scored(bet, outcome, cutoff, imported_cutoff, entries, with_withdrawals, voters)


def files_by_bet(ledger: Ledger) -> defaultdict[str, list[Forecasts]]:
    files = defaultdict(list)
    for file in ledger.all(Forecasts):
        files[file.prediction].append(file)
    return files


def scored_bets(ledger: Ledger) -> list[Scored]:
    files = files_by_bet(ledger)
    return [scored for bet in ledger.all(Prediction) if (scored := count(bet, files[bet.id], ledger))]
