"""key, and round: queue, open, vote, settle and backtest."""

from pathlib import Path
from typing import Any

import click

from onrecord import environment
from onrecord.cli.asking import ask
from onrecord.cli.files import calendar_options, encoding_option
from onrecord.cli.options import (
    FILE,
    ID,
    MOMENT,
    TEXT,
    Now,
    Typed,
    completing,
    format_option,
    now_option,
    open_ledger,
    together,
)
from onrecord.cli.output import progress, say, say_json, tell
from onrecord.cli.writing import conclude, endpoint_options, operator_for, operator_option, writes
from onrecord.editing.desk import Desk
from onrecord.editing.edit import editing
from onrecord.importers import polls
from onrecord.importers.uploads import Upload
from onrecord.operations import rounds, settings
from onrecord.proofs import ballots
from onrecord.proofs.keys import KEY_VARIABLE
from onrecord.proofs.seals import revealed_preimage
from onrecord.records import typed
from onrecord.records.rounds import Poll, Round
from onrecord.remote import prompts
from onrecord.reports import rounds as report
from onrecord.scoring.rounds import backtest as backtest_figures
from onrecord.scoring.rounds import judge


def _share(text: str) -> float:
    number, marked = typed.number(text)
    if 0 < number < 1 and not marked:
        raise ValueError(f"`{text}` could be {number}% or {100 * number:g}%; add the % sign")
    if number > 100 or number != round(number, 1):
        raise ValueError(f"`{text}` is not from 0 to 100, with at most one decimal")
    return float(number)


question_options = together(
    click.option("--question", type=TEXT, help="What the crowd is asked."),
    click.option("--option-a", type=TEXT, help="The option whose share is predicted; 100 on a dial."),
    click.option("--option-b", type=TEXT, help="The other option."),
    click.option("--dial", is_flag=True, help="Voters place a dial between the two."),
)


def _poll(question: str | None, option_a: str | None, option_b: str | None, dial: bool) -> Poll:
    return Poll(
        ask(question, "--question", "What is the question?"),
        ask(option_a, "--option-a", "What is option A?"),
        ask(option_b, "--option-b", "What is option B?"),
        dial,
    )


@click.group()
def key() -> None:
    """The ledger's key, which locks rounds and opens ballots."""


@key.command("new")
@click.option("--replace", is_flag=True, help="Replace a key that is lost or leaked.")
@writes(agent=False)
def new_key(desk: Desk, replace: bool) -> None:
    """Make the key: publish its public half, and print the secret one, once."""
    with editing(desk) as edit:
        made = settings.new_key(edit, settings.NewKey(replace))
        # Printed first: a public half whose secret was never seen would be worse than none.
        edit.before_writing.append(lambda: say(made.secret_text))
    tell(
        f"Keep the printed key as {KEY_VARIABLE}, in your environment or a repository secret. "
        "It is stored nowhere."
    )
    conclude(edit, "Publish the ledger's key")


@click.group("round")
def round_group() -> None:
    """Sealed rounds: a prediction of a vote, and then the vote."""


@round_group.command()
@question_options
@click.option("--list", "listing", is_flag=True, help="Print the queue instead.")
@writes(agent=False)
def queue(desk: Desk, listing: bool, **wording: Any) -> None:
    """Add a question to the private queue."""
    ledger = desk.read()
    key = environment.ledger_key(ledger)
    if listing:
        for path in rounds.queued(ledger):
            poll = rounds.read_queued(ledger, key, path)
            say(f"{path}  {poll.question}  {poll.option_a} / {poll.option_b}")
        return
    request = rounds.Enqueue(key, _poll(**wording))
    with editing(desk) as edit:
        rounds.enqueue(edit, request)
    conclude(edit, "Queue a question")


@round_group.command("open")
@click.argument("id", required=False, type=ID)
@question_options
@click.option(
    "--prediction", type=Typed("percent", _share), help="The share for option A; by default a model's."
)
@click.option("--reasoning", type=TEXT, help="Goes with --prediction, and is hidden with it.")
@click.option("--opens", type=MOMENT, help="By default in an hour, which leaves time to merge it.")
@click.option("--closes", type=MOMENT, help="By default 24 hours after it opens.")
@click.option("--vote-url", help="Where ballots are posted.")
@click.option("--new-issue", is_flag=True, help="Open a GitHub issue for the ballots.")
@click.option("--if-idle", is_flag=True, help="Do nothing while a round is running, or the queue is empty.")
@click.option(
    "--history", type=click.IntRange(0), default=prompts.HISTORY_CHARACTERS, help="Characters of past rounds."
)
@endpoint_options
@writes()
def open_round(desk: Desk, id: str | None, if_idle: bool, new_issue: bool, **flags: Any) -> None:
    """Seal a prediction on a question from the flags, or on the next in the queue."""
    ledger = desk.read()
    key = environment.ledger_key(ledger)
    wording = {name: flags[name] for name in ("question", "option_a", "option_b", "dial")}
    from_queue = not any(wording.values()) and (if_idle or rounds.queued(ledger))
    poll = None if from_queue else _poll(**wording)
    if if_idle and (reason := rounds.why_not_idle(ledger, poll)):
        tell(reason)
        return
    guess: rounds.OwnGuess | rounds.ModelsGuess
    if flags["prediction"] is None:
        endpoints = environment.endpoints(flags["endpoint"], desk.model, flags["timeout"])
        guess = rounds.ModelsGuess(endpoints, flags["history"])
    else:
        guess = rounds.OwnGuess(flags["prediction"], flags["reasoning"])
    host = environment.github(ledger) if new_issue else None
    request = rounds.OpenRound(key, guess, poll, id, flags["opens"], flags["closes"], flags["vote_url"], host)
    with editing(desk) as edit:
        round = rounds.open_round(edit, request)
    conclude(edit, f"Open round {round.id}", results=[f"{round.seal}  {round.path}"])


@round_group.command()
@click.argument("id", shell_complete=completing(Round))
@click.argument("choice", required=False)
@click.option(
    "--guess", type=Typed("percent", polls.position), help="Your guess at the room's share for option A."
)
@operator_option
@now_option
def vote(id: str, choice: str | None, guess: int | None, operator: str | None, now: Now) -> None:
    """Print a secret ballot. CHOICE is a, b or an option; on a dial, 0 to 100 where 100 is option A."""
    ledger = open_ledger(now)
    round = ledger.need(Round, id)
    rounds.require_taking_votes(ledger, round)
    tell(f"{round.question}\n  a: {round.option_a}\n  b: {round.option_b}\n{ballots.CONSENT}")
    read = Typed("choice", lambda text: polls.vote(round, text, guess, ballots.CONSENT_VERSION))
    cast = read.convert(ask(choice, "CHOICE", "What is your choice?", read), None, None)
    voter = operator_for(operator)
    say(ballots.cast(ledger.settings, round, voter, cast))
    tell(f"Post that line as {voter}, in a comment on {round.vote_url or 'the issue of the round'}.")


@round_group.command()
@click.argument("id", required=False, shell_complete=completing(Round))
@click.option("--comments", type=FILE, help="The issue's comments as JSON, in place of GitHub's API.")
@click.option("--csv", type=FILE, help="More votes: the columns voter and choice, and perhaps guess and at.")
@calendar_options
@encoding_option
@writes(agent=False)
def settle(desk: Desk, id: str | None, comments: Path | None, csv: Path | None, **reading: Any) -> None:
    """Count the ballots and reveal the prediction, for one round or all that have closed."""
    ledger = desk.read()
    request = rounds.Settle(
        key=environment.ledger_key(ledger),
        host=environment.github(ledger),
        id=id,
        comments=Upload.of(comments) if comments else None,
        csv=Upload.of(csv, **reading) if csv else None,
    )
    with editing(desk) as edit:
        settled = rounds.settle(edit, request)
    summary: list[str] = []
    for round in settled:
        summary += report.result(round, judge(round, ledger))
        summary.append(revealed_preimage(ledger.settings.name, round) or "")
    conclude(edit, f"Settle round {', '.join(each.id for each in settled)}", summary=summary)


@round_group.command()
@click.argument("file", type=FILE)
@click.option("--model", help="By default $ONRECORD_MODEL.")
@endpoint_options
@encoding_option
@now_option
@format_option("json")
def backtest(
    file: Path, model: str | None, endpoint: str | None, timeout: float, encoding: str, now: Now, format: str
) -> None:
    """Try the model on past polls: a CSV of question, option_a, option_b and actual_a."""
    request = rounds.Backtest(Upload.of(file, encoding), environment.endpoints(endpoint, model, timeout))
    tried = rounds.backtest(open_ledger(now), request, lambda past: progress(past, long=2))
    for failure in tried.unanswered:
        tell(failure)
    figures = backtest_figures(tried.shares, len(tried.unanswered))
    if format == "json":
        say_json(figures)
    else:
        say(report.backtest(figures))
