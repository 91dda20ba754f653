"""score."""

import click
from msgspec import structs

from onrecord.cli.options import Now, completing, format_option, now_option, sound_ledger
from onrecord.cli.output import say, say_json
from onrecord.records.forecasts import Forecaster
from onrecord.reports import scores
from onrecord.scoring.scoreboard import scoreboard


@click.command()
@click.option("--forecaster", shell_complete=completing(Forecaster), help="Show one forecaster in full.")
@click.option("--seed", type=click.IntRange(0), default=0, help="For the bootstrap intervals.")
@now_option
@format_option("json")
def score(forecaster: str | None, seed: int, now: Now, format: str) -> None:
    """Print the scoreboard."""
    ledger = sound_ledger(now)
    board = scoreboard(ledger, seed)
    if forecaster:
        id = ledger.need(Forecaster, forecaster).id
        board = structs.replace(board, forecasters=tuple(row for row in board.forecasters if row.id == id))
    if format == "json":
        say_json(board)
    elif forecaster:
        say("\n\n".join(scores.forecaster(board.forecasters[0])))
    else:
        say("\n\n".join(scores.board(board)))
        if board.forecasters:
            say("--forecaster ID shows one in full, and --format json gives every row.")
