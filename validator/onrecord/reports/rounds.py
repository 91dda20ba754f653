"""Rounds in words."""

import re
from collections.abc import Iterator

from onrecord.records.rounds import Round
from onrecord.records.settings import Settings
from onrecord.records.wording import plural
from onrecord.scoring.figures import RoundScore
from onrecord.scoring.rounds import Backtest


def issue(round: Round, settings: Settings) -> tuple[str, str]:
    """The title and body of the issue that takes a round's ballots. A title is never read as Markdown."""
    page = f"on {settings.address(f'rounds/{round.id}/')}" if settings.url else "on the round's page"
    body = (
        f"Make your secret ballot {page} or with `onrecord round vote {round.id}`, "
        f"and post it here as a comment, from {round.opens.isoformat()} "
        f"until {round.closes.isoformat()}.\n\nThe seal is `{round.seal}`."
    )
    return f"Round {round.id}: {round.question}"[:250], body


def seal_in_issue(body: str) -> str | None:
    found = re.fullmatch(r"Make your secret ballot .*The seal is `([0-9a-f]{64})`\.\s*", body, re.DOTALL)
    return found[1] if found else None


def result(round: Round, score: RoundScore) -> Iterator[str]:
    if not round.result:
        return
    actual = "" if score.actual_a is None else f", actual {score.actual_a:g}, error {score.error:g}"
    votes = plural(score.votes or 0, "vote")
    yield f"Round {round.id}: {score.verdict}. {votes}; predicted {round.result.predicted_a:g}{actual}."
    if score.crowd_guess is not None:
        yield f"The crowd guessed {score.crowd_guess:g}, an error of {score.crowd_error:g}."
    if round.result.left_out and round.result.left_out.described:
        yield f"Left out: {round.result.left_out.described}."


def backtest(figures: Backtest) -> str:
    return (
        f"{plural(figures.n, 'poll')} answered, {figures.unanswered} not.\n"
        f"Mean absolute error: {figures.mean_absolute_error:.1f} points. "
        f"Always saying 50 gives {figures.baseline_error:.1f}.\n"
        f"Picked the majority in {figures.majority.picked} of {figures.majority.n}."
    )
