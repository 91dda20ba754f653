"""The forecasts on one bet as its page shows them, worked out so that templates only lay them out."""

import datetime as dt
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from onrecord.records.bets import Prediction
from onrecord.records.forecasts import Entry, Forecasts
from onrecord.records.ledger import Ledger
from onrecord.scoring import counting, crowd
from onrecord.scoring.votes import RunningVotes, Voter, by_operator, pooled_mean, voter_of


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


class Step(NamedTuple):
    """One entry on the chart, `x` per cent of the way along. A withdrawal or a shut seal has no `p`."""

    x: float
    p: float | None
    mean: float | None
    day: dt.date


class CrowdMean(NamedTuple):
    p: float
    forecasters: int
    votes: int
    of_finals: bool


class BetForecasts(NamedTuple):
    entries: list[ListedEntry]
    chart: list[Step]
    crowd: CrowdMean | None


def on_bet(ledger: Ledger, bet: Prediction, files: list[Forecasts]) -> BetForecasts:
    voters = {file.forecaster: voter_of(ledger, file.forecaster) for file in files}
    entries = [(file.forecaster, entry) for file in files for entry in ledger.in_order(file)]
    entries.sort(key=lambda pair: ledger.time_of(pair[1]) or ledger.now)
    scored = counting.count(bet, files, ledger)
    if scored:
        in_time = {(who, entry) for who, own in scored.with_withdrawals.items() for entry in own}
        pooled = crowd.open_finals(scored)
    else:
        in_time = set(entries)
        pooled = {file.forecaster: p for file in files if (p := ledger.latest(file).known_p) is not None}
    mean = pooled_mean(pooled, voters)
    votes = len(by_operator(pooled, voters))
    return BetForecasts(
        entries=[ListedEntry(who, entry, (who, entry) in in_time) for who, entry in entries],
        chart=_chart(ledger, entries, voters),
        crowd=None if mean is None else CrowdMean(mean, len(pooled), votes, of_finals=bool(scored)),
    )


def calls_on(ledger: Ledger, bet: Prediction, files: list[Forecasts]) -> dict[str, Call]:
    """By forecaster."""
    scored = counting.count(bet, files, ledger)
    calls = {}
    for file in files:
        entries = ledger.in_order(file)
        in_time = scored.with_withdrawals[file.forecaster] if scored else entries
        last, counted = _last_forecast(entries), _last_forecast(in_time)
        if last:
            late = None if last is counted else last
            calls[file.forecaster] = Call(bet, counted, late, bool(in_time) and in_time[-1].withdrawn)
    return calls


def _last_forecast(entries: Sequence[Entry]) -> Entry | None:
    return next((entry for entry in reversed(entries) if not entry.withdrawn), None)


def _chart(ledger: Ledger, entries: Sequence[tuple[str, Entry]], voters: Mapping[str, Voter]) -> list[Step]:
    timed = [(time, who, entry.known_p) for who, entry in entries if (time := ledger.time_of(entry))]
    if all(p is None for _, _, p in timed):
        return []
    first, last = timed[0][0], timed[-1][0]
    if first == last:
        return []
    standing = RunningVotes()
    steps = []
    for time, who, p in timed:
        standing.put(voters[who].key, who, p)
        x = round((time - first) / (last - first) * 100, 2)
        steps.append(Step(x, p, standing.mean, ledger.day_of(time)))
    return steps
