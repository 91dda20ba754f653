"""The scoreboard, and a page for each forecaster."""

from collections import defaultdict
from collections.abc import Sequence

from onrecord.publishing import calibration, forecasts
from onrecord.publishing.pages.press import Press
from onrecord.records.forecasts import Forecaster
from onrecord.scoring import comparing, counting
from onrecord.scoring.figures import ForecasterScore, QuarterAccuracy
from onrecord.scoring.ranking import FEWEST_RANKED, by_place

MOST_LEAGUES = 10
"""Each costs up to 190 resampled intervals."""


def _by_kind(rows: Sequence[ForecasterScore]) -> dict[str, list[ForecasterScore]]:
    """Those who have been scored on each kind of bet, other than yes or no."""
    scored = defaultdict(list)
    for row in sorted(rows, key=lambda row: row.id):
        for kind, record in row.kinds.items():
            if record["n"]:
                scored[kind].append(row)
    return dict(sorted(scored.items()))


def board(press: Press) -> None:
    scores = press.scores
    press.page(
        "scores/",
        "scores",
        title="Scores",
        about="Who saw it coming: points, calibration and market standings.",
        script="scores" if scores.forecasters[1:] else "",
        passed=press.passed.get(calibration.CROWD),
        fewest_ranked=FEWEST_RANKED,
        by_place=by_place(scores.forecasters),
        kinds=_by_kind(scores.forecasters),
        trend=[
            QuarterAccuracy(each.quarter, n=each.crowd.n, brier=each.crowd.brier)
            for each in scores.by_quarter
            if each.crowd.n
        ],
        by_tag=[(each.tag, each) for each in scores.by_tag],
    )


def comparison(press: Press) -> None:
    ledger = press.ledger
    bets = counting.scored_bets(ledger)
    leagues = comparing.leagues(ledger, bets)
    # The models and the maintainers come first, so that no number of strangers can push them off the page.
    leagues.sort(key=lambda each: bool(each.operator and not ledger.settings.is_maintainer(each.operator)))
    press.page(
        "scores/compare/",
        "compare",
        title="Side by side",
        about="Forecasters compared on the bets that all of them forecast.",
        comparisons=[(each, comparing.compare(ledger, bets, each.ids)) for each in leagues[:MOST_LEAGUES]],
        left_off=len(leagues[MOST_LEAGUES:]),
        fewest_to_call=comparing.FEWEST_TO_CALL,
    )


def forecasters(press: Press) -> None:
    calls = defaultdict(list)
    for bet in press.bets:
        for id, call in forecasts.BetForecasts(press.ledger, bet, press.forecasts[bet.id]).calls().items():
            calls[id].append(call)
    standings = {id: each for each in press.scores.market_standings for id in each.forecasters}
    for row in press.scores.forecasters:
        who = press.ledger.need(Forecaster, row.id)
        press.page(
            f"forecasters/{who.id}/",
            "forecaster",
            title=f"{who.operator}'s forecaster {who.name}"
            if who.operator
            else f"Imported forecaster {who.name}",
            about="The forecasts, scores and calibration of one forecaster.",
            script="clock",
            who=who,
            row=row,
            calls=calls[who.id],
            passed=press.passed.get(who.id),
            earned={each.id: each.points for each in row.by_bet},
            market=standings.get(who.id),
        )
