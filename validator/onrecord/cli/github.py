"""intake, and github: setup, and the jobs that the workflows run."""

import os
from dataclasses import replace
from pathlib import Path

import click

from onrecord import environment
from onrecord.cli.options import FILE, MOMENT, NOW_HELP, ledger_root, now_option, open_ledger
from onrecord.cli.output import add_to_summary, in_actions, notice, say, say_untrusted, tell, warn
from onrecord.cli.writing import dry_run_option, files_written
from onrecord.editing.edit import editing
from onrecord.errors import CannotRun, Stop
from onrecord.intake import events, requests
from onrecord.proofs.keys import KEY_VARIABLE
from onrecord.proofs.seals import revealed_preimage
from onrecord.records.submission import Now
from onrecord.records.trees import read_up_to
from onrecord.remote.fetching import Unreachable
from onrecord.reports import findings as report
from onrecord.reports.submissions import how_judged
from onrecord.reports.summary import summary
from onrecord.workflows import answering, judging, routine
from onrecord.workflows import league as weekly
from onrecord.workflows.runner import PUBLISH, PushRefused, Runner

ROUNDS_SECRETS = (
    KEY_VARIABLE,
    "ONRECORD_MODEL_URL",
    "ONRECORD_MODEL",
    "ONRECORD_MODEL_KEY",
    "ONRECORD_FALLBACK_URL",
    "ONRECORD_FALLBACK_MODEL",
    "ONRECORD_FALLBACK_KEY",
)
LEAGUE_SECRETS = (*environment.LEAGUE_VARIABLES, "ONRECORD_MODEL_URL", "ONRECORD_MODEL_KEY")
SEARCH_SECRETS = ("ONRECORD_SEARXNG_URL", "ONRECORD_TAVILY_KEY", "ONRECORD_BRAVE_KEY", "ONRECORD_SERPER_KEY")
ticking_option = click.option("--now", type=MOMENT, help=NOW_HELP)


@click.command()
@click.argument("event", type=FILE)
@click.option("--offline", is_flag=True, help="Do not fetch the evidence; its quote is recorded unchecked.")
@dry_run_option
@click.option("--now", type=MOMENT, expose_value=False, help="Has no effect, since the issue gives the time.")
def intake(event: Path, offline: bool, dry_run: bool) -> None:
    """Apply the request in a GitHub `issues` event, as the issue's author and at its time."""
    root = ledger_root()
    if not (request := events.request_of(str(event), read_up_to(event, events.LARGEST_EVENT))):
        tell("This issue came from none of the forms, so there is nothing to do.")
        return
    with editing(replace(request.desk(root), dry_run=dry_run, notify=notice)) as edit:
        if paths := edit.ledger.recorded_from(request.via):
            tell(f"{request.via} is already recorded, in {paths[0]}.")
            return
        done = requests.carry_out(edit, request, offline)
    for warning in edit.warnings:
        tell(report.as_text(warning) + "\n")
    if dry_run:
        say_untrusted("\n".join(edit.diff()))
    else:
        tell(files_written(edit))
        say(done.subject)


@click.group()
def github() -> None:
    """Set a ledger up on GitHub. The other commands here are for its workflows."""


@github.command()
@click.option(
    "--rounds", is_flag=True, help="Also store the key and the model's settings from your environment."
)
@click.option("--league", is_flag=True, help="Also store the weekly league's settings from your environment.")
@click.option("--dry-run", is_flag=True, help="List what differs, and change nothing.")
@now_option
def setup(rounds: bool, league: bool, dry_run: bool, now: Now) -> None:
    """Apply the settings that the ledger needs, as the account that `gh` is logged in to."""
    from onrecord.workflows import setup  # only this command needs its cryptography

    ledger = open_ledger(now)
    host = environment.github_as_owner(ledger_root(), ledger)
    names: list[str] = []
    if rounds:
        environment.ledger_key(ledger)  # a wrong key would forfeit each round
        names += ROUNDS_SECRETS
    if league:
        request = weekly.request_for(ledger)
        names += LEAGUE_SECRETS
        names += [KEY_VARIABLE] if request.vault else []
        names += SEARCH_SECRETS if request.research else []
    secrets = {name: os.environ[name] for name in names if os.environ.get(name)}
    steps = setup.steps(host, secrets)
    for step in steps:
        if not dry_run:
            step.take()
        say(f"{'To do' if dry_run else 'Done'}: {step.description}.")
    tell(f"{host.name} differs as listed." if steps and dry_run else f"{host.name} is set up.")
    for name in setup.foreign_rules(host):
        tell(f'Your ruleset "{name}" keeps the workflows from pushing to main. Let deploy keys bypass it.')
    if not ledger.settings.policy.auto_land:
        tell("Forecasts will wait for a reviewer until you set `policy.auto_land: true` in data/ledger.yaml.")


def _runner(now: Now | None) -> Runner:
    if not in_actions():
        raise CannotRun("This is for the workflows alone, since it discards whatever the checkout holds.")
    clock = environment.clock_at(now)
    return Runner(ledger_root(), environment.github(open_ledger(clock())), clock, notice)


def _end(failures: list[Unreachable] | list[Stop]) -> None:
    for failure in failures[1:]:
        notice(f"error: {failure}")
    if failures:
        raise failures[0]


@github.command()
@ticking_option
def attend(now: Now | None) -> None:
    """Answer each request, judge each open pull request, and land what needs no reviewer."""
    runner = _runner(now)
    failures: list[Unreachable] = []
    try:
        answering.answer_all(runner, failures)
    except Unreachable as error:  # pull requests must still be judged against the new main
        failures.append(error)
    for verdict in judging.judge_all(runner, failures):
        heading = f"#{verdict.pull.number}: {verdict.description}"
        lines = [heading, *map(report.as_text, verdict.findings)]
        if known := verdict.established:
            lines.append(how_judged(known.submission, known.reason, verdict.pull.number, verdict.base))
        say_untrusted("\n\n".join(lines))
        add_to_summary(summary(heading, verdict.findings, verdict.change))
    routine.wake_schedules(runner)
    _end(failures)


@github.command()
@ticking_option
def stamp(now: Now | None) -> None:
    """Make a checkpoint, and push it to main. It fails if main will not take it."""
    try:
        latest = routine.stamp(_runner(now)).latest
    except PushRefused:
        raise
    except Unreachable as error:
        warn(f"Nothing was stamped, and the next run will catch up. {error}")
    else:
        say(f"{latest.sha256}  {latest.path}")


@github.command()
@ticking_option
def play(now: Now | None) -> None:
    """Settle the rounds that have closed, open the next one, and push both to main."""
    runner = _runner(now)
    failures: list[Stop] = []
    for round in routine.play_rounds(runner, failures):
        say(revealed_preimage(runner.ledger().settings.name, round) or f"{round.seal}  {round.path}")
    _end(failures)


@github.command()
@ticking_option
def league(now: Now | None) -> None:
    """Reveal the models' seals that are due, have them forecast every open bet, and push both to main."""
    failures: list[Stop] = []
    for made in weekly.play(_runner(now), failures):
        say(f"{made.entry.seal or ''}  {made.bet}/{made.forecaster}".strip())
    _end(failures)


@github.command()
@ticking_option
def wake(now: Now | None) -> None:
    """Start the Requests and Publish workflows, which hold no schedule of their own."""
    runner = _runner(now)
    for workflow in ("requests.yml", PUBLISH):
        runner.dispatch(workflow)
