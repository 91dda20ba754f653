"""list, show, seals and brief."""

import datetime as dt

import click

from onrecord.cli.options import (
    DAY,
    Now,
    bet_argument,
    completing,
    format_option,
    ledger_root,
    now_option,
    open_ledger,
    readable_ledger,
)
from onrecord.cli.output import say, say_json, tell
from onrecord.proofs.seals import seals_in
from onrecord.records.bets import STATUSES, Prediction
from onrecord.records.change import from_git
from onrecord.records.wording import one_line
from onrecord.reports.briefs import JOBS, brief_for, procedure
from onrecord.reports.story import story


@click.command("list")
@click.option("--due-by", type=DAY, help="Only bets whose last day is this one or earlier.")
@click.option("--status", type=click.Choice(STATUSES), help="Deprecated bets show only when asked for.")
@now_option
@format_option("json")
def list_bets(due_by: dt.date | None, status: str | None, now: Now, format: str) -> None:
    """List the bets, by deadline."""
    ledger = readable_ledger(now)
    bets = [
        bet
        for bet in ledger.with_status(status)
        if not due_by or (bet.resolve_by and bet.resolve_by <= due_by)
    ]
    if format == "json":
        say_json(
            [
                {"id": x.id, "statement": x.statement, "status": ledger.status(x), "resolve_by": x.resolve_by}
                for x in bets
            ]
        )
    elif bets:
        width = max(len(bet.id) for bet in bets)
        for bet in bets:
            deadline = str(bet.resolve_by or "undated")
            say(f"{deadline:<10}  {ledger.status(bet):<10}  {bet.id:<{width}}  {one_line(bet.statement)}")
    else:
        tell("No bet matches." if ledger.ids(Prediction) else "No bets yet. Write one with `onrecord new`.")


@click.command()
@bet_argument
@now_option
def show(id: str, now: Now) -> None:
    """Print a bet with its history."""
    ledger = open_ledger(now)
    say(story(ledger, ledger.need(Prediction, id)))


@click.command()
@click.option("--base", metavar="REF", help="Only the seals added since the merge base with this commit.")
@now_option
@format_option("json")
def seals(base: str | None, now: Now, format: str) -> None:
    """Print each seal with its record, one a line."""
    known = set(seals_in(from_git(ledger_root(), base, None, now).before)) if base is not None else set()
    found = [seal for seal in seals_in(readable_ledger(now)) if seal not in known]
    if format == "json":
        say_json([seal._asdict() for seal in found])
    elif found:
        say("\n".join(f"{seal.seal}  {seal.path}" for seal in found))
    else:
        tell("No new seals." if base else "No seals yet.")


@click.command()
@click.argument("job", type=click.Choice(JOBS))
@click.argument("id", required=False, shell_complete=completing(Prediction))
@now_option
def brief(job: str, id: str | None, now: Now) -> None:
    """Print the procedure for a job, filled in with a bet."""
    say(brief_for(job, open_ledger(now), id) if id else procedure(job))
