"""What every writing command shares: its flags, and the end that it comes to."""

import os
import shlex
from collections.abc import Callable, Iterable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from onrecord.cli.asking import ask
from onrecord.cli.options import LOGIN, MOMENT, NOW_HELP, TEXT, Decorator, ledger_root, together
from onrecord.cli.output import notice, progress, say, tell
from onrecord.editing.branch import OPERATOR_SETTING, configured_operator
from onrecord.editing.desk import Desk
from onrecord.editing.edit import Edit
from onrecord.editing.naming import slug
from onrecord.engine.findings import Finding
from onrecord.environment import MODEL_SECONDS, clock_at
from onrecord.records.bets import Run
from onrecord.records.forecasts import Forecaster
from onrecord.records.git import Repository
from onrecord.records.identity import same_login
from onrecord.records.submission import Now
from onrecord.reports.findings import as_text

MOST_LISTED = 12
_OF_AGE = {"backdated-bet", "forecast-late", "stale-run"}

operator_option = click.option(
    "--operator",
    type=LOGIN,
    envvar="ONRECORD_OPERATOR",
    help=f"Your GitHub login; by default `git config {OPERATOR_SETTING}`.",
)
dry_run_option = click.option(
    "--dry-run", is_flag=True, help="Judge the edit and show it, but write nothing."
)
agent_options = together(
    click.option("--model", type=TEXT, help="If you are an agent: the model that you are set to use."),
    click.option("--served-model", type=TEXT, help="The model that really answered, if you know."),
)
endpoint_options = together(
    click.option(
        "--endpoint", metavar="URL", help="An OpenAI-compatible API; by default $ONRECORD_MODEL_URL."
    ),
    click.option(
        "--timeout",
        type=click.FloatRange(0.1, 3600),
        default=MODEL_SECONDS,
        help="Seconds to wait for an answer.",
    ),
)


def operator_for(given: str | None) -> str:
    question = f"What is your GitHub login? (`git config {OPERATOR_SETTING} LOGIN` keeps it.)"
    login = ask(given or configured_operator(Path.cwd()), "--operator", question, LOGIN)
    return str(LOGIN.convert(login, None, None))


def writes(*, agent: bool = True) -> Decorator:
    """Adds the flags that say who is at work and when, and hands the command a Desk in their place."""

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        @operator_option
        @(agent_options if agent else together())
        @dry_run_option
        @click.option("--now", type=MOMENT, help=NOW_HELP)
        @wraps(command)
        def run(operator: str | None, dry_run: bool, now: Now | None, **flags: Any) -> None:
            desk = Desk(
                ledger_root(),
                operator_for(operator),
                clock_at(now),
                model=flags.pop("model", None),
                served_model=flags.pop("served_model", None),
                dry_run=dry_run,
                notify=notice,
                progress=progress,
            )
            command(desk, **flags)

        return run

    return decorate


def conclude(
    edit: Edit,
    message: str,
    *,
    summary: Iterable[str] = (),
    results: Iterable[str] = (),
    wrote: str | None = None,
) -> None:
    """Reports an accepted edit. A dry run prints the summary, but not the results. For the last of
    several edits, `wrote` says what all of them wrote."""
    for warning in edit.warnings[:MOST_LISTED]:
        tell(as_text(warning) + "\n")
    if edit.branch_faults:
        tell(_branch_warning(edit.branch_faults))
    for line in summary:
        say(line)
    if not edit.contents:
        tell("Nothing to write.")
    elif edit.desk.dry_run:
        few = len(edit.contents) <= MOST_LISTED
        say("\n".join(edit.diff()) if few else f"Would write {len(edit.contents):,} files.")
        tell("The rules accept this edit. Nothing was written, as this is a dry run.")
    else:
        tell(wrote or files_written(edit))
        tell(_next_steps(edit, message))
    for result in () if edit.desk.dry_run else results:
        say(result)


def _branch_warning(faults: list[Finding]) -> str:
    rules = dict.fromkeys(each.rule for each in faults)
    remedy = (
        "`onrecord redate` brings its dates up to now"
        if rules.keys() & _OF_AGE
        else "`onrecord check --base` has more"
    )
    first = f"{faults[0].path}: {faults[0].message}"
    heading = f"warning: if this branch were submitted now, it would be refused ({', '.join(rules)})."
    return f"{heading}\n  {first}\n  {remedy}.\n"


def files_written(edit: Edit) -> str:
    if len(edit.contents) > MOST_LISTED:
        return f"Wrote {len(edit.contents):,} files."
    return "\n".join(
        f"{'Removed' if data is None else 'Wrote'} {path}" for path, data in edit.contents.items()
    )


def _next_steps(edit: Edit, message: str) -> str:
    folders = sorted({os.path.relpath(edit.desk.root / path.partition("/")[0]) for path in edit.contents})
    steps = [f"git add {shlex.join(folders)}", f"git commit -m {shlex.quote(message)}"]
    if edit.branch.base is None:
        if not Repository(edit.desk.root).find("HEAD"):  # so the files that `init` wrote are waiting too
            steps[0] = f"git add {shlex.quote(os.path.relpath(edit.desk.root))}"
        return "\n  ".join(["\nNext, commit it:", *steps])
    if edit.branch.is_trunk and _works_alone(edit):
        if not Repository(edit.desk.root).ask("remote"):
            return "\n  ".join(["\nNext, commit it, and build the site:", *steps, "onrecord build"])
        return "\n  ".join(
            ["\nNext, push it. The ledger is yours alone, so nobody reviews it:", *steps, "git push"]
        )
    if edit.branch.is_trunk:
        steps.insert(0, f"git switch -c {slug(message)}")
    if not edit.ledger.settings.is_maintainer(edit.desk.operator):
        steps.append("gh repo fork --remote   # once, if you may not push to the ledger itself")
    steps += ["git push -u origin HEAD", "gh pr create --fill"]
    return "\n  ".join([f"\nNext, open a pull request as {edit.desk.operator}:", *steps])


def _works_alone(edit: Edit) -> bool:
    ledger, operator = edit.ledger, edit.desk.operator
    if not all(same_login(login, operator) for login in ledger.settings.maintainers):
        return False
    records = (ledger.get(kind, id) for kind in (Forecaster, Run) for id in ledger.ids(kind))
    others = (x.operator for x in records if isinstance(x, Forecaster | Run) and x.operator)
    return all(same_login(login, operator) for login in others)
