"""Every figure that `score` prints and the site shows, worked out afresh from the records."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import median

from msgspec import structs

from onrecord.records.bets import STATUSES, Prediction
from onrecord.records.forecasts import Forecaster, Forecasts
from onrecord.records.ledger import Ledger
from onrecord.scoring import breakdowns, crowd, forecasters, ranking, rounds
from onrecord.scoring.counting import Scored, scored_bets
from onrecord.scoring.figures import Crowd, Outcomes, QuarterOutcomes, Scoreboard, TagOutcomes, Thirds
from onrecord.scoring.forecasters import Final, Tally
from onrecord.scoring.measures import Pair, calibration, mean, pooled, wilson


def scoreboard(ledger: Ledger, seed: int = 0) -> Scoreboard:
    bets = scored_bets(ledger)
    tallies = _tallies(ledger, bets)
    rows = [forecasters.score(who, tallies[who.id], seed) for who in ledger.all(Forecaster)]
    statuses = Counter(ledger.status(bet) for bet in ledger.all(Prediction))
    verdicts = rounds.judge_all(ledger)
    top, bottom = breakdowns.top_and_bottom_thirds(bets)
    return Scoreboard(
        predictions={status: statuses[status] for status in STATUSES},
        rounds=verdicts,
        seasons=rounds.seasons(ledger, verdicts),
        crowd=_crowd(bets),
        crowd_calibration=calibration(_means(bets)),
        forecasters=ranking.ranked(rows),
        by_tag=tuple(
            TagOutcomes(tag, **structs.asdict(_outcomes(group))) for tag, group in breakdowns.by_tag(bets)
        ),
        by_quarter=tuple(
            QuarterOutcomes(quarter, **structs.asdict(_outcomes(group)))
            for quarter, group in breakdowns.by_quarter(bets)
        ),
        priority=Thirds(top=_outcomes(top), bottom=_outcomes(bottom)),
    )


def _tallies(ledger: Ledger, bets: Sequence[Scored]) -> defaultdict[str, Tally]:
    sides = {who.id: f"@{who.operator.lower()}" for who in ledger.all(Forecaster) if who.operator}
    tallies: defaultdict[str, Tally] = defaultdict(Tally)
    for scored in bets:
        peers = crowd.peers(scored, sides)
        for id, entries in scored.entries.items():
            final = Final(
                bet=scored.bet,
                pair=(scored.p_of(entries[-1]), scored.outcome),
                shut=entries[-1].known_p is None,
                peers=peers.get(id),
                time_weighted=scored.time_weighted(id, ledger),
            )
            tallies[id].finals.append(final)
        for trade in crowd.trades(scored):
            tallies[trade.forecaster].earnings.append(trade.earned)
    for file in ledger.all(Forecasts):
        served = [entry.served_model for entry in file.forecasts if entry.served_model]
        tallies[file.forecaster].served_models += served
    return tallies


def _means(bets: Sequence[Scored]) -> list[Pair]:
    pairs = []
    for scored in bets:
        p = mean(crowd.open_finals(scored).values())
        if p is not None:
            pairs.append((p, scored.outcome))
    return pairs


def _crowd(bets: Sequence[Scored]) -> Crowd:
    medians, prices = [], []
    for scored in bets:
        if finals := crowd.open_finals(scored):
            medians.append((median(finals.values()), scored.outcome))
        if trades := crowd.trades(scored):
            prices.append((trades[-1].price, scored.outcome))
    return Crowd(mean=pooled(_means(bets)), median=pooled(medians), market=pooled(prices))


def _outcomes(bets: Sequence[Scored]) -> Outcomes:
    confirmed = sum(scored.outcome for scored in bets)
    return Outcomes(
        n=len(bets),
        confirmed=confirmed,
        share=confirmed / len(bets) if bets else None,
        interval=wilson(confirmed, len(bets)),
        crowd=pooled(_means(bets)),
    )
