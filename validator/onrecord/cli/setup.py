"""init, refresh, acknowledge, hook and completion."""

import shlex
import sys
from datetime import datetime
from difflib import unified_diff
from pathlib import Path

import click
from click.shell_completion import get_completion_class

from onrecord.cli import main
from onrecord.cli.options import FOLDER, Now, ledger_root, now_option, open_ledger, refuse
from onrecord.cli.output import progress, say, tell
from onrecord.cli.writing import TEXT, ask, dry_run_option, edits, operator_for, operator_option
from onrecord.editing import scaffold, writer
from onrecord.editing.branch import OPERATOR_SETTING
from onrecord.editing.dumping import block, fields_of
from onrecord.editing.edit import Edit
from onrecord.engine.audit import excuses_for
from onrecord.engine.checking import check
from onrecord.errors import CannotRun
from onrecord.records.git import Repository
from onrecord.records.ledger import Ledger, find_zone
from onrecord.records.settings import FORMAT, SETTINGS_PATH, Acknowledgement, Settings
from onrecord.records.trees import Memory

REPOSITORY_SETTINGS = """
On GitHub, switch these on:
  Pages          Source: GitHub Actions.
  Pull requests  Allow squash merging or merge commits, and not rebase merging.
  Rules for main Require a pull request, the status check `judge`, an up-to-date branch and a review
                 from code owners. Block force pushes and deletion."""
UNPINNED = """
The workflows fail until they are told where to install the validator from:
  onrecord refresh --validator git+https://HOST/OWNER/REPO@COMMIT"""
validator_option = click.option(
    "--validator", metavar="SOURCE", help="The pinned git or wheel address that the workflows install."
)


@click.command()
@click.argument("folder", type=FOLDER, default=".")
@click.option("--name", type=TEXT, help="Letters, digits and hyphens. It is part of every seal, for good.")
@operator_option
@click.option("--title", type=TEXT, help="The site's heading; by default the name.")
@click.option("--timezone", default="UTC", help="The IANA zone of every date, for good; by default UTC.")
@click.option("--url", help="Where the site will be published.")
@click.option("--repository", help="The repository's address on GitHub.")
@validator_option
@dry_run_option
@now_option
def init(
    folder: Path,
    name: str | None,
    operator: str | None,
    title: str | None,
    timezone: str,
    url: str | None,
    repository: str | None,
    validator: str | None,
    dry_run: bool,
    now: Now,
) -> None:
    """Start a ledger, with its workflows and briefs."""
    root = folder.resolve()
    if (root / SETTINGS_PATH).exists():
        raise CannotRun(f"{folder} holds a ledger already. `onrecord refresh` updates its generated files.")
    if not (zone := find_zone(timezone)):
        raise click.BadParameter("Use an IANA name, such as Europe/Berlin.", param_hint="--timezone")
    name = ask(name, "--name", "What is the ledger's name? (letters, digits and hyphens)")
    login = operator_for(operator)
    epoch = now.astimezone(zone).date() if isinstance(now, datetime) else now
    settings = Settings("ledger", FORMAT, name, title or name, epoch, (login,), timezone, url, repository)
    first = {SETTINGS_PATH: block(fields_of(settings)).encode()}
    refuse(check(Ledger(Memory(first), now)), "These settings are not valid, so nothing was written.")
    plan = scaffold.refresh(root, settings)
    once = {**scaffold.starters(settings), scaffold.PIN: scaffold.pin_for(validator or scaffold.own_source())}
    contents = {
        **plan.contents,
        **{path: data for path, data in once.items() if not (root / path).exists()},
        **first,
    }
    if dry_run:
        say("\n".join(f"Would write {path}" for path in sorted(contents)))
        return
    with writer.locked(root):
        writer.write(root, contents)
    git = Repository(root)
    if (prefix := git.ask("rev-parse", "--show-prefix")) is None:
        git.ask("init", "--initial-branch=main")
    git.ask("config", OPERATOR_SETTING, login)
    tell(f"Started the ledger {name} in {folder}.")
    for path in plan.customised:
        tell(f"Kept your own {path}. `onrecord refresh` shows how it differs.")
    if prefix:
        tell("This folder is not the top of its repository, and GitHub runs workflows only from there.")
    tell(REPOSITORY_SETTINGS if scaffold.is_pinned(root) else f"{REPOSITORY_SETTINGS}\n{UNPINNED}")
    tell(
        f"\nNext:\n  cd {shlex.quote(str(folder))}\n"
        "  git add . && git commit -m 'Start the ledger'\n  onrecord new"
    )


@click.command()
@validator_option
@click.option("--force", is_flag=True, help="Also replace the files that you have changed.")
@dry_run_option
@now_option
def refresh(validator: str | None, force: bool, dry_run: bool, now: Now) -> None:
    """Bring the generated workflows, briefs and schemas up to date."""
    root = ledger_root()
    with writer.locked(root):
        plan = scaffold.refresh(root, open_ledger(now).settings, force)
        if validator or not (root / scaffold.PIN).exists():
            plan.contents[scaffold.PIN] = scaffold.pin_for(validator or scaffold.own_source())
        for path, content in plan.customised.items():
            yours = (root / path).read_text(encoding="utf-8", errors="replace").splitlines()
            say(
                f"You have changed {path}, "
                + ("and --force replaces it:" if force else "so it stays; --force replaces it:")
            )
            say(
                "\n".join(
                    unified_diff(content.decode().splitlines(), yours, "generated", "yours", lineterm="", n=1)
                )
            )
        if not dry_run:
            writer.write(root, plan.contents)
    say(
        "\n".join(f"{'Would write' if dry_run else 'Wrote'} {path}" for path in plan.contents)
        or "Nothing to write."
    )
    if not dry_run and not scaffold.is_pinned(root):
        tell(UNPINNED)
    if plan.contents and not dry_run:
        tell("\nNext, commit these and open a pull request that changes no record.")
        if validator:
            tell("If main has no working pin yet, no check can pass, so push this one directly.")


@click.command()
@click.argument("commit")
@click.option("--reason", type=TEXT, help="Why it happened. The site shows this for good.")
@edits(agent=False)
def acknowledge(edit: Edit, commit: str, reason: str | None) -> str:
    """Own up to a past violation, so that the audit passes again."""
    repository, ledger = Repository(edit.root), edit.ledger
    commit = repository.commit(commit)
    if not (excuses := excuses_for(commit, repository, ledger, progress)):
        raise CannotRun(f"`onrecord audit` finds nothing to acknowledge in {commit}.")
    reason = ask(reason, "--reason", "Why did it happen?")
    edit.append(
        ledger.settings,
        ("acknowledged",),
        Acknowledgement(commit, ledger.today, edit.operator, reason, excuses),
    )
    return f"Acknowledge {commit[:12]}"


@click.command()
def hook() -> None:
    """Install a pre-commit hook that runs `check --staged`."""
    root = ledger_root()
    repository = Repository(root)
    path = root / repository.run("rev-parse", "--git-path", "hooks/pre-commit")
    folder = shlex.quote(f"./{repository.run('rev-parse', '--show-prefix')}")
    script = f"#!/bin/sh\ncd {folder} && exec {shlex.quote(sys.executable)} -I -m onrecord check --staged\n"
    if path.exists() and path.read_bytes() != script.encode():
        raise CannotRun(f"{path} exists already. Add the line `onrecord check --staged` to it.")
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(script.encode())
    path.chmod(0o755)
    tell(f"Wrote {path}")


@click.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
def completion(shell: str) -> None:
    """Print the script that completes commands, flags and ids.

    For bash, add this to ~/.bashrc: eval "$(onrecord completion bash)"
    """
    if completer := get_completion_class(shell):
        say(completer(main, {}, "onrecord", "_ONRECORD_COMPLETE").source())
