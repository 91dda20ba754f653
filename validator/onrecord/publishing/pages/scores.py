"""The scoreboard, and a page for each forecaster."""

from collections import defaultdict
from typing import NamedTuple

from onrecord.publishing.pages.press import Press
from onrecord.records.bets import Prediction
from onrecord.records.forecasts import Entry, Forecaster
from onrecord.scoring.figures import QuarterAccuracy
from onrecord.scoring.ranking import FEWEST_RANKED, by_place


class _Latest(NamedTuple):
    bet: Prediction
    entry: Entry
    withdrawn: bool


def board(press: Press) -> None:
    scores = press.scores
    press.page(
        "scores/",
        "scores",
        title="Scores",
        about="Who saw it coming: points, calibration and market standings.",
        fewest_ranked=FEWEST_RANKED,
        by_place=by_place(scores.forecasters),
        trend=[
            QuarterAccuracy(each.quarter, n=each.crowd.n, brier=each.crowd.brier)
            for each in scores.by_quarter
            if each.crowd.n
        ],
        by_tag=[(each.tag, each) for each in scores.by_tag],
    )


def forecasters(press: Press) -> None:
    latest = defaultdict(list)
    for bet in press.bets:
        for file in press.forecasts[bet.id]:
            entries = press.ledger.in_order(file)
            if made := [entry for entry in entries if not entry.withdrawn]:
                latest[file.forecaster].append(_Latest(bet, made[-1], entries[-1].withdrawn))
    standings = {id: each for each in press.scores.market_standings for id in each.forecasters}
    for row in press.scores.forecasters:
        who = press.ledger.need(Forecaster, row.id)
        press.page(
            f"forecasters/{who.id}/",
            "forecaster",
            title=who.name,
            about=f"The forecasts and scores of {who.name}.",
            who=who,
            row=row,
            latest=latest[who.id],
            earned={each.id: each.points for each in row.by_bet},
            market=standings.get(who.id),
        )
