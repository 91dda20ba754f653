"""The forecasts on one bet as pages show them, worked out so that templates only lay them out."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

from onrecord.publishing import charts
from onrecord.records.bets import Prediction
from onrecord.records.forecasts import Entry, Forecasts
from onrecord.records.ledger import Ledger
from onrecord.records.questions.quantiles import Quantiles
from onrecord.scoring import counting
from onrecord.scoring.votes import crowd_forecast, voter_of


class ListedEntry(NamedTuple):
    forecaster: str
    entry: Entry
    in_time: bool


class Call(NamedTuple):
    """What one forecaster said of one bet."""

    bet: Prediction
    counted: Entry | None
    """The last forecast that came in time."""
    late: Entry | None
    """The last forecast, if that did not."""
    withdrawn: bool


class BetForecasts:
    def __init__(self, ledger: Ledger, bet: Prediction, files: list[Forecasts]) -> None:
        self._ledger, self._bet = ledger, bet
        self._made = {file.forecaster: ledger.in_order(file) for file in files}
        self._voters = {who: voter_of(ledger, who) for who in self._made}
        self.scored = counting.count(bet, files, ledger)
        self.graded = counting.count(bet, files, ledger, bet.grade) if bet.is_only_graded else None
        """The bet as its author's grade would score it."""
        self._in_time = self.scored.with_withdrawals if self.scored else self._made

    @cached_property
    def entries(self) -> list[ListedEntry]:
        """Oldest first."""
        listed = []
        for who, entries in self._made.items():
            in_time = set(self._in_time[who])
            listed += [ListedEntry(who, entry, entry in in_time) for entry in entries]
        return sorted(listed, key=lambda each: self._ledger.time_of(each.entry) or self._ledger.now)

    @cached_property
    def standing(self) -> dict[str, Any]:
        """Each forecaster's final forecast or, until the bet is scored, their latest. Seals are left out."""
        entries = self.scored.entries if self.scored else self._made
        return {who: own[-1].value for who, own in entries.items() if own[-1].value is not None}

    @cached_property
    def crowd(self) -> Any:
        return crowd_forecast(self._ledger, self._bet, self.standing)

    @property
    def votes(self) -> int:
        return len({self._voters[who].key for who in self.standing})

    @cached_property
    def timed(self) -> list[charts.Timed]:
        return [
            charts.Timed(time, who, entry.value)
            for who, entry, in_time in self.entries
            if in_time and (time := self._ledger.time_of(entry))
        ]

    def steps(self, option: int | None = None) -> list[charts.Step]:
        return charts.steps(self.timed, self._voters, option)

    def axis(self, question: Quantiles[Any]) -> charts.Axis:
        """It needs a standing forecast."""
        settled = self.scored or self.graded
        return charts.Axis(question, list(self.standing.values()), settled.truth if settled else None)

    def calls(self) -> dict[str, Call]:
        """By forecaster."""
        calls = {}
        for who, entries in self._made.items():
            in_time = self._in_time[who]
            if self.graded and self._ledger.is_authors(self._bet, who):  # as in their self-graded figures
                in_time = self.graded.with_withdrawals[who]
            last, counted = _last_forecast(entries), _last_forecast(in_time)
            if last:
                late = None if last is counted else last
                calls[who] = Call(self._bet, counted, late, bool(in_time) and in_time[-1].withdrawn)
        return calls


def _last_forecast(entries: Sequence[Entry]) -> Entry | None:
    return next((entry for entry in reversed(entries) if not entry.withdrawn), None)
