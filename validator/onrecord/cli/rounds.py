"""key, and round: queue, open, vote, settle and backtest."""

import datetime as dt
import os
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

import click
from msgspec import structs

from onrecord.cli import services
from onrecord.cli.options import (
    FILE,
    MOMENT,
    Now,
    Typed,
    completing,
    format_option,
    now_option,
    open_ledger,
    together,
)
from onrecord.cli.output import progress, say, say_json, tell
from onrecord.cli.transfer import calendar_for, calendar_options, encoding_option, named_content
from onrecord.cli.writing import ID, TEXT, ask, edits, operator_for, operator_option
from onrecord.editing import rounds
from onrecord.editing.edit import Edit
from onrecord.errors import AtFault, CannotRun
from onrecord.importers import polls
from onrecord.proofs import ballots
from onrecord.proofs.keys import KEY_VARIABLE, LedgerKey
from onrecord.proofs.seals import revealed_preimage
from onrecord.records import typed
from onrecord.records.ledger import Ledger
from onrecord.records.rounds import Poll, Round
from onrecord.remote import github, models, prompts
from onrecord.remote.fetching import Unreachable
from onrecord.reports import rounds as report
from onrecord.scoring.rounds import backtest as backtest_figures
from onrecord.scoring.rounds import judge

TIME_TO_MERGE = dt.timedelta(hours=1)
TIME_TO_VOTE = dt.timedelta(hours=24)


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


def _question(
    ledger: Ledger, question: str | None, option_a: str | None, option_b: str | None, dial: bool
) -> Poll:
    asked = Poll(
        ask(question, "--question", "What is the question?"),
        ask(option_a, "--option-a", "What is option A?"),
        ask(option_b, "--option-b", "What is option B?"),
        dial,
    )
    rounds.require_fit(asked, ledger)
    return asked


@click.group()
def key() -> None:
    """The ledger's key, which locks rounds and opens ballots."""


@key.command("new")
@click.option("--replace", is_flag=True, help="Replace a key that is lost or leaked.")
@edits(agent=False)
def new_key(edit: Edit, replace: bool) -> str:
    """Make the key: publish its public half, and print the secret one, once."""
    if edit.ledger.settings.public_key and not replace:
        raise CannotRun(
            "This ledger has a key. --replace makes a new one, which opens nothing that the old one locked."
        )
    made = LedgerKey.generate()
    edit.put(edit.ledger.settings, ("public_key",), made.public_text)
    # Printed first: a public half whose secret was never seen would be worse than none.
    edit.before_writing.append(lambda: say(made.secret_text))
    tell(
        f"Keep the printed key as {KEY_VARIABLE}, in your environment or a repository secret. "
        "It is stored nowhere."
    )
    return "Publish the ledger's key"


@click.group("round")
def round_group() -> None:
    """Sealed rounds: a prediction of a vote, and then the vote."""


@round_group.command()
@question_options
@click.option("--list", "listing", is_flag=True, help="Print the queue instead.")
@edits(agent=False)
def queue(edit: Edit, listing: bool, **wording: Any) -> str:
    """Add a question to the private queue."""
    ledger, key = edit.ledger, services.ledger_key(edit.ledger)
    if listing:
        waiting = ((path, rounds.read_queued(ledger, key, path)) for path in rounds.queued(ledger))
        edit.summary += [
            f"{path}  {each.question}  {each.option_a} / {each.option_b}" for path, each in waiting
        ]
    else:
        rounds.enqueue(edit, key, _question(ledger, **wording))
    return "Queue a question"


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
@services.endpoint_options
@edits()
def open_round(edit: Edit, id: str | None, **flags: Any) -> str:
    """Seal a prediction on a question from the flags, or on the next in the queue."""
    ledger, key = edit.ledger, services.ledger_key(edit.ledger)
    wording = {name: flags[name] for name in ("question", "option_a", "option_b", "dial")}
    waiting = None if any(wording.values()) else next(iter(rounds.queued(ledger)), None)
    running = any(ledger.now < each.closes for each in ledger.rounds())
    if flags["if_idle"] and (running or not (waiting or wording["question"])):
        tell("A round is running." if running else "The queue is empty.")
        return ""
    question = rounds.read_queued(ledger, key, waiting) if waiting else _question(ledger, **wording)
    opens = ledger.moment(flags["opens"] or ledger.now + TIME_TO_MERGE)
    closes = ledger.moment(flags["closes"] or opens + TIME_TO_VOTE)
    draft = structs.replace(
        question.as_round(id or rounds.next_id(ledger), opens, closes), vote_url=flags["vote_url"]
    )
    predicted, reasoning = flags["prediction"], flags["reasoning"]
    if predicted is None:
        past = prompts.past_rounds(ledger, flags["history"])
        prompt = prompts.for_round(question, ledger.season_of(draft), past)
        chosen = services.endpoints(flags["endpoint"], edit.model, flags["timeout"])
        predicted, reasoning, edit.model, edit.served_model = models.ask(chosen, prompt)
    round = rounds.seal(edit, key, draft, predicted, reasoning)
    if waiting:
        edit.contents[waiting] = None
    if flags["new_issue"]:
        edit.before_writing.append(lambda: _open_issue(edit, round))
    edit.results.append(f"{round.seal}  {round.path}")
    return f"Open round {round.id}"


def _open_issue(edit: Edit, round: Round) -> None:
    settings = edit.ledger.settings
    if not (repository := os.environ.get("GITHUB_REPOSITORY") or settings.repository):
        raise CannotRun("--new-issue needs `repository` in data/ledger.yaml. Nothing was written.")
    edit.put(round, ("vote_url",), services.github().open_issue(repository, *report.issue(round, settings)))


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
    if not round.opens <= ledger.now < round.closes:
        raise AtFault(
            f"Round {id} takes votes from {round.opens.isoformat()} until {round.closes.isoformat()}."
        )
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
@edits(agent=False)
def settle(
    edit: Edit,
    id: str | None,
    comments: Path | None,
    csv: Path | None,
    timezone: ZoneInfo | None,
    day_first: bool | None,
    encoding: str,
) -> str:
    """Count the ballots and reveal the prediction, for one round or all that have closed."""
    ledger, key = edit.ledger, services.ledger_key(edit.ledger)
    unsettled = [each for each in ([ledger.need(Round, id)] if id else ledger.rounds()) if not each.result]
    due = [
        each for each in unsettled if each.closes <= ledger.now and (id or comments or csv or each.vote_url)
    ]
    if id and unsettled and not due:
        raise AtFault(f"Round {id} is open until {unsettled[0].closes.isoformat()}. Settle it then.")
    if due[1:] and (comments or csv):
        raise click.UsageError("Several rounds have closed. Name the one that these votes are for.")
    for round in due:
        if not (comments or csv or round.vote_url):
            raise CannotRun(f"Round {round.id} has no `vote_url`. Give its votes with --comments or --csv.")
        postings: list[ballots.Posting] = []
        if csv:
            postings += polls.postings(
                *named_content(csv), round, calendar_for(ledger, timezone, day_first), encoding
            )
        if comments:
            postings += github.postings_in(*named_content(comments))
        elif round.vote_url and (not csv or github.is_issue(round.vote_url)):
            postings += services.github().postings(round.vote_url)
        settled = rounds.settle(edit, key, round, postings)
        edit.summary += [
            *report.result(settled, judge(settled, ledger)),
            revealed_preimage(ledger.settings.name, settled) or "",
        ]
    return f"Settle round {', '.join(each.id for each in due)}"


@round_group.command()
@click.argument("file", type=FILE)
@click.option("--model", help="By default $ONRECORD_MODEL.")
@services.endpoint_options
@encoding_option
@now_option
@format_option("json")
def backtest(
    file: Path, model: str | None, endpoint: str | None, timeout: float, encoding: str, now: Now, format: str
) -> None:
    """Try the model on past polls: a CSV of question, option_a, option_b and actual_a."""
    past = list(polls.past_polls(*named_content(file), encoding))
    chosen, season = services.endpoints(endpoint, model, timeout), open_ledger(now).settings.all_seasons[-1]
    pairs = []
    for question, actual in progress(past, long=2):
        try:
            pairs.append((models.ask(chosen, prompts.for_round(question, season, [])).percent, actual))
        except Unreachable as error:
            tell(f"{question.question} {error}")
    if not pairs:
        raise CannotRun(f"None of the {len(past)} polls in {file} was answered.")
    figures = backtest_figures(pairs, unanswered=len(past) - len(pairs))
    if format == "json":
        say_json(figures)
    else:
        say(report.backtest(figures))
