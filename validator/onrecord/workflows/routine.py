"""The workflows' regular jobs: stamping main, playing the rounds, and keeping the schedules alive."""

import os
from dataclasses import replace
from functools import partial

from msgspec import Struct

from onrecord import environment
from onrecord.editing.desk import Desk
from onrecord.editing.edit import editing
from onrecord.errors import Stop
from onrecord.operations import rounds, snapshots
from onrecord.records.rounds import Round
from onrecord.remote import issues
from onrecord.remote.github import BOT
from onrecord.reports.rounds import seal_in_issue
from onrecord.workflows.runner import OWNERS_TOKEN, Runner

SCHEDULED = ("schedule.yml", "rounds.yml", "league.yml")


class _Workflow(Struct):
    id: int
    path: str
    state: str


class _Workflows(Struct):
    workflows: list[_Workflow]


def stamp(runner: Runner) -> snapshots.Stamped:
    def work() -> snapshots.Stamped:
        stamped = snapshots.checkpoint(runner.root, runner.ledger())
        runner.commit("Add a checkpoint")
        return stamped

    return runner.land(work)


def wake_schedules(runner: Runner) -> None:
    """GitHub switches a schedule off after 60 quiet days. One that the owner switched off stays so."""
    for page in runner.github.pages("/actions/workflows", _Workflows):
        for each in page.workflows:
            if each.state == "disabled_inactivity" and each.path.rpartition("/")[2] in SCHEDULED:
                runner.github.send("PUT", f"/actions/workflows/{each.id}/enable")


def play_rounds(runner: Runner, failures: list[Stop]) -> list[Round]:
    """Returns the rounds that it settled or opened. A failure of one job does not hold up the other."""
    desk = Desk(runner.root, maintainer_of(runner), runner.clock, notify=runner.notify)
    played = []
    for job in (_settle, _open):
        try:
            played += runner.land(partial(job, runner, desk))
        except Stop as error:
            failures.append(error)
    _close_unused_issues(runner)
    return played


def maintainer_of(runner: Runner) -> str:
    """In whose name the schedule plays."""
    if token := os.environ.get(OWNERS_TOKEN):
        return replace(runner.github, token=token).get("user", issues.User).login
    return runner.ledger().settings.maintainers[0]


def _settle(runner: Runner, desk: Desk) -> list[Round]:
    with editing(desk) as edit:
        settled = rounds.settle(edit, rounds.Settle(environment.ledger_key(edit.ledger), runner.github))
    runner.commit(f"Settle round {', '.join(round.id for round in settled)}")
    return settled


def _open(runner: Runner, desk: Desk) -> list[Round]:
    ledger = desk.read()
    if reason := rounds.why_not_idle(ledger):
        runner.notify(reason)
        return []
    guess = rounds.ModelsGuess(environment.endpoints(None, None))
    request = rounds.OpenRound(environment.ledger_key(ledger), guess, new_issue=runner.github)
    with editing(desk) as edit:
        round = rounds.open_round(edit, request)
    runner.commit(f"Open round {round.id}")
    return [round]


def _close_unused_issues(runner: Runner) -> None:
    """Those whose round never reached main, and was replaced or given up."""
    runner.catch_up()
    ledger = runner.ledger()
    for issue in issues.open_issues(runner.github):
        seal = seal_in_issue(issue.body) if issue.login == BOT else None
        if seal and not any(
            seal.encode() in (ledger.tree.read(x) or b"") for x in ledger.tree.files(Round.folder)
        ):
            issues.comment(
                runner.github, issue.number, "This round never went on record, so no ballot here counts."
            )
            issues.close(runner.github, issue.number, done=False)
