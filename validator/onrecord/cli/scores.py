"""score."""

import click
from msgspec import structs

from onrecord.cli.options import Now, completing, format_option, now_option, sound_ledger
from onrecord.cli.output import say, say_json
from onrecord.records.forecasts import Forecaster
from onrecord.reports import scores
from onrecord.reports.comparing import comparison
from onrecord.scoring import comparing
from onrecord.scoring.counting import scored_bets
from onrecord.scoring.scoreboard import scoreboard


@click.command()
@click.argument("ids", nargs=-1, metavar="[FORECASTER]...", shell_complete=completing(Forecaster))
@click.option("--forecaster", shell_complete=completing(Forecaster), help="Show one forecaster in full.")
@click.option(
    "--compare", is_flag=True, help="Compare these forecasters, or else all models, on their shared bets."
)
@click.option("--seed", type=click.IntRange(0), default=0, help="For the bootstrap intervals.")
@now_option
@format_option("json")
def score(
    ids: tuple[str, ...], forecaster: str | None, compare: bool, seed: int, now: Now, format: str
) -> None:
    """Print the scoreboard, or compare forecasters side by side."""
    if (ids and not compare) or (compare and forecaster):
        raise click.UsageError("Give either --forecaster ID, or --compare and the forecasters to compare.")
    ledger = sound_ledger(now)
    if compare:
        named = [id for each in ids for id in each.split(",") if id]
        compared = comparing.compare(ledger, scored_bets(ledger), named, seed)
        if format == "json":
            say_json(compared)
        else:
            say("\n\n".join(comparison(compared)))
        return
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
