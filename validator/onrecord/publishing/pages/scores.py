"""The scoreboard, and a page for each forecaster."""

from collections import defaultdict

from onrecord.publishing import views
from onrecord.publishing.pages.press import Press
from onrecord.records.forecasts import Forecaster
from onrecord.scoring.figures import QuarterAccuracy
from onrecord.scoring.ranking import FEWEST_RANKED


def board(press: Press) -> None:
    scores = press.scores
    press.page(
        "scores/",
        "scores",
        title="Scores",
        about="Who saw it coming: calibration, ranks and market standings.",
        fewest_ranked=FEWEST_RANKED,
        markets=views.markets(scores.forecasters),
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
            latest[file.forecaster].append((bet, press.ledger.latest(file).known_p))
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
        )
