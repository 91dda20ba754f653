"""Which forecasts a resolution's dates let in, and which they keep out."""

import datetime as dt

from onrecord.records.bets import Grade, Prediction, Resolution, Source, Verdict
from onrecord.records.ledger import Ledger
from onrecord.scoring.counting import count, files_on


def published_on(ledger: Ledger, bet: Prediction, resolution: Resolution) -> dt.date | None:
    """When the first of the cited sources appeared, of those from while the bet was running."""
    first, last = ledger.starts(bet) or dt.date.min, resolution.date or dt.date.max
    sources = filter(None, (ledger.get(Source, id) for id in resolution.evidence))
    return min((x.published for x in sources if x.published and first <= x.published <= last), default=None)


def made_since(ledger: Ledger, bet: Prediction, resolution: Resolution, day: dt.date) -> dict[str, int]:
    """For each forecaster, how many entries made here count, though they are from that day or later."""
    scored = count(bet, files_on(bet, ledger), ledger, resolution)
    start, found = ledger.start_of(day), {}
    for who, entries in scored.with_withdrawals.items() if scored else ():
        if late := sum(bool(each.at and not each.run and each.at >= start) for each in entries):
            found[who] = late
    return found


def cut_off(ledger: Ledger, bet: Prediction, verdict: Verdict) -> dict[str, int]:
    """For each forecaster, how many entries came too late to count. A grade bears only on its author's."""
    files = files_on(bet, ledger)
    if isinstance(verdict, Grade):
        files = [file for file in files if ledger.is_authors(bet, file.forecaster)]
    scored = count(bet, files, ledger, verdict)
    if scored is None:
        return {}
    lost = {x.forecaster: len(x.forecasts) - len(scored.with_withdrawals[x.forecaster]) for x in files}
    return {who: number for who, number in lost.items() if number}
