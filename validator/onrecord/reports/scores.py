"""The scoreboard as tables for a terminal."""

from collections.abc import Iterator, Mapping, Sequence

from onrecord.records.wording import plural, with_operator
from onrecord.reports.tables import MOST_ROWS, UNKNOWN, shown, span, tabled
from onrecord.scoring.figures import (
    Bin,
    Crowd,
    ForecasterScore,
    Kinds,
    MarketStanding,
    Outcomes,
    Scoreboard,
    SelfGraded,
)
from onrecord.scoring.ranking import FEWEST_RANKED, by_place

MOST_SELF_GRADED = 3
_OTHER_KINDS = "Choices, numbers and dates"
TOO_CLOSE = "~"
_KEY = (
    "Points: for being nearer the truth than the other operators, over the time that a forecast stood.\n"
    "Brier: 0 is perfect, and always saying 50% gives 0.25. Peer: above 0 beats the others' last forecasts."
)


def _named(row: ForecasterScore) -> str:
    labels = []
    if row.kind in ("agent", "bot"):
        labels.append(row.kind)
    if row.substituted.share:
        labels.append(f"{row.substituted.share:.0%} substituted")
    return f"{row.id} ({', '.join(labels)})" if labels else row.id


def _operated(row: ForecasterScore) -> str:
    return f"{_named(row)}, operated by {row.operator}" if row.operator else _named(row)


def _place(row: ForecasterScore) -> str:
    if not row.place:
        return UNKNOWN
    return f"{row.place} {TOO_CLOSE}" if row.too_close else str(row.place)


def _points(rows: Sequence[ForecasterScore]) -> Iterator[str]:
    cells = [
        (
            _place(row),
            _named(row),
            row.operator or UNKNOWN,
            shown(row.points, "+z.1f"),
            row.points_n,
            shown(row.brier),
            shown(row.peer, "+z.1f"),
            row.n,
        )
        for row in rows
    ]
    notes = []
    if any(row.too_close for row in rows[:MOST_ROWS]):
        notes.append(f"{TOO_CLOSE} Too close to call: luck could explain the lead over the next.")
    if any(row.points is not None and not row.place for row in rows[:MOST_ROWS]):
        notes.append("Only an operator's first forecaster has a place.")
    if not any(row.points_n for row in rows):
        notes.append("Nobody has points yet. They take a settled bet that two operators forecast here.")
    headers = "place, forecaster, operator, points, bets, Brier, peer, n"
    for table in tabled("Forecasters, by points", headers, cells, left=3):
        yield "\n".join([table, *notes])


def _imported(rows: Sequence[ForecasterScore]) -> Iterator[str]:
    cells = [
        (
            row.rank or "too few",
            _named(row),
            row.operator or UNKNOWN,
            row.n,
            shown(row.peer, "+z.1f"),
            span(row.intervals.peer, "+z.1f"),
            shown(row.brier),
            shown(row.log),
        )
        for row in rows
    ]
    headers = "rank, forecaster, operator, n, peer, 95% interval, Brier, log"
    for table in tabled("Imported history, which nothing here witnessed", headers, cells, left=3):
        yield f"{table}\nIt earns no points. A rank takes {FEWEST_RANKED} forecasts that had peers."


def _market(title: str, standings: Sequence[MarketStanding]) -> Iterator[str]:
    rows = [
        (each.operator or UNKNOWN, ", ".join(each.forecasters), each.n, shown(each.earned, "+z,.0f"))
        for each in standings
    ]
    return tabled(title, "operator, forecasters, trades, play money", rows, left=2)


def _calibration(title: str, bins: Sequence[Bin]) -> Iterator[str]:
    rows = [
        (
            f"{each.low:.0%} to {each.high:.0%}",
            each.n,
            shown(each.mean_p, ".0%"),
            shown(each.frequency, ".0%"),
            span(each.interval, ".0%"),
        )
        for each in bins
        if each.n
    ]
    return tabled(title, "said, n, on average, came true, 95% interval", rows)


def _outcomes(title: str, heading: str, groups: Mapping[str, Outcomes]) -> Iterator[str]:
    rows = [
        (name, group.n, group.confirmed, group.crowd.n, shown(group.crowd.brier))
        for name, group in groups.items()
        if group.n
    ]
    return tabled(title, f"{heading}, n, confirmed, crowd n, crowd Brier", rows)


def _rounds(scores: Scoreboard) -> Iterator[str]:
    if not scores.rounds:
        return
    rows = [
        (
            each.id,
            each.season,
            each.verdict,
            shown(each.votes, "d"),
            shown(each.actual_a, ".1f"),
            shown(each.error, ".1f"),
            shown(each.crowd_error, ".1f"),
        )
        for each in reversed(scores.rounds)
    ]
    yield from tabled("Rounds", "round, season, verdict, votes, actual A, error, crowd's error", rows, left=3)
    totals = [
        (each.id, each.ai, each.humanity, each.forfeit, each.void, each.open) for each in scores.seasons
    ]
    yield from tabled("Seasons", "season, model, humanity, of which forfeits, void, open", totals)


def _crowd(crowd: Crowd) -> Iterator[str]:
    pools = {"mean": crowd.mean, "median": crowd.median, "market": crowd.market}
    rows = [(name, pool.n, shown(pool.brier), pool.correct) for name, pool in pools.items() if pool.n]
    return tabled("The crowd", "pool, n, Brier, correct", rows)


def _standing(row: ForecasterScore) -> str:
    if row.imported:
        rank = f"Its rank among imported history is {row.rank}." if row.rank else "It has no rank."
        return f"Imported history earns no points. {rank}"
    if row.points is None:
        return "No points yet. They take a settled bet that another operator forecast too."
    earned = f"{row.points:+z.1f} points from {plural(row.points_n, 'bet')}"
    if not row.place:
        return f"{earned}. Only an operator's first forecaster has a place."
    if row.too_close:
        return f"Place {row.place}, with {earned}. The lead over the next is too close to call."
    return f"Place {row.place}, with {earned}."


def _kinds(title: str, records: Mapping[str, Kinds]) -> Iterator[str]:
    rows = [
        (
            id,
            kind,
            own["n"],
            shown(own["loss"]),
            shown(own.get("wis"), ".4g"),
            shown(own.get("coverage"), ".0%"),
        )
        for id, kinds in records.items()
        for kind, own in kinds.items()
        if own["n"]
    ]
    return tabled(title, "forecaster, kind, n, loss, interval score, inside the interval", rows, left=2)


def _self_graded(name: str, own: SelfGraded) -> Iterator[str]:
    accuracy = f"Brier {shown(own.brier)} on {plural(own.n, 'yes-or-no bet')}"
    yield (
        f"Self-graded record of {name}, in which its operator's own grades stand in for resolutions:\n"
        f"{accuracy}. Bets: {own.graded} only graded, of them {own.voided} voided; "
        f"{own.ungraded} overdue with no grade.\n"
        f"Others have since confirmed {plural(own.upheld, 'grade')}, and contradicted {own.contradicted}."
    )
    yield from _calibration(f"Self-graded calibration of {name}", own.calibration)
    yield from _kinds("Self-graded choices, numbers and dates", {name: own.kinds})


def forecaster(row: ForecasterScore) -> Iterator[str]:
    yield f"{_operated(row)}\n{_standing(row)}"
    best_first = sorted(row.by_bet, key=lambda each: -each.points)
    earned = [(each.id, shown(each.points, "+z.2f")) for each in best_first]
    yield from tabled("What each bet earned", "bet, points", earned, most=len(earned))
    parts = row.decomposition
    figures = [
        ("Brier", row.n, shown(row.brier), span(row.intervals.brier)),
        ("its reliability", row.n, shown(parts.reliability if parts else None), ""),
        ("its resolution", row.n, shown(parts.resolution if parts else None), ""),
        ("its uncertainty", row.n, shown(parts.uncertainty if parts else None), ""),
        ("time-weighted Brier", row.time_weighted.n, shown(row.time_weighted.brier), ""),
        ("log", row.n, shown(row.log), ""),
        ("peer", row.peer_n, shown(row.peer, "+.1f"), span(row.intervals.peer, "+.1f")),
        ("skill against the base rate", row.n, shown(row.skill.base_rate), ""),
        ("skill against the crowd", row.peer_n, shown(row.skill.crowd), ""),
        ("play money", row.market.n, shown(row.market.earned, "+.0f"), ""),
    ]
    yield from tabled(f"Scores of {row.id}", "score, n, value, 95% interval", figures)
    yield from _calibration(f"Calibration of {row.id}", row.calibration)
    tags = [(each.tag, each.n, shown(each.brier)) for each in row.by_tag]
    yield from tabled(f"{row.id} by tag", "tag, n, Brier", tags)
    quarters = [(each.quarter, each.n, shown(each.brier)) for each in row.by_quarter]
    yield from tabled(f"{row.id} by quarter", "quarter, n, Brier", quarters)
    yield from _kinds(_OTHER_KINDS, {with_operator(row.id, row.operator): row.kinds})
    if row.self_graded:
        yield from _self_graded(with_operator(row.id, row.operator), row.self_graded)


def board(scores: Scoreboard) -> Iterator[str]:
    counts = [f"{count:,} {status}" for status, count in scores.predictions.items() if count]
    yield f"Bets: {', '.join(counts) or 'none yet'}."
    if graded := [f"{count:,} {outcome}" for outcome, count in scores.self_graded.items()]:
        yield f"Self-graded, and not resolved: {', '.join(graded)}."
    everyone = scores.forecasters
    yield from _points(by_place(everyone))
    yield from _imported([row for row in everyone if row.imported])
    markets = scores.market_standings
    yield from _market("Market standings", [each for each in markets if not each.imported])
    yield from _market("Market standings of imported history", [each for each in markets if each.imported])
    yield from _rounds(scores)
    yield from _outcomes("By tag", "tag", {each.tag: each for each in scores.by_tag})
    yield from _outcomes("By quarter", "quarter", {each.quarter: each for each in scores.by_quarter})
    yield from _outcomes(
        "By priority", "third", {"top": scores.priority.top, "bottom": scores.priority.bottom}
    )
    yield from _crowd(scores.crowd)
    active = [row for row in everyone if row.n]
    if len(active) == 1:
        yield from forecaster(active[0])
    elif active:
        yield from _calibration("Calibration of the crowd's mean", scores.crowd_calibration)
    others = [row for row in everyone if [row] != active]
    yield from _kinds(_OTHER_KINDS, {with_operator(row.id, row.operator): row.kinds for row in others})
    for id, own in [
        (with_operator(row.id, row.operator), row.self_graded) for row in others if row.self_graded
    ][:MOST_SELF_GRADED]:
        yield from _self_graded(id, own)
    if everyone:
        yield _KEY
