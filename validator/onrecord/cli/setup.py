"""init, refresh, acknowledge, hook and completion."""

import shlex
import sys
from difflib import unified_diff
from pathlib import Path
from typing import Any

import click
from click.shell_completion import get_completion_class

from onrecord.cli import main
from onrecord.cli.asking import ask
from onrecord.cli.options import FOLDER, TEXT, Now, Typed, ledger_root, now_option, open_ledger
from onrecord.cli.output import say, tell
from onrecord.cli.writing import (
    conclude,
    dry_run_option,
    operator_for,
    operator_option,
    writes,
)
from onrecord.editing import scaffold
from onrecord.editing.desk import Desk
from onrecord.editing.edit import editing
from onrecord.operations import founding, settings
from onrecord.records import typed
from onrecord.records.fields import Name
from onrecord.records.git import Repository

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
    folder: Path, name: str | None, operator: str | None, dry_run: bool, now: Now, **fields: Any
) -> None:
    """Start a ledger, with its workflows and briefs."""
    root = folder.resolve()
    founding.require_vacant(root)
    shaped = Typed("name", lambda text: typed.shaped(text, Name))
    name = ask(name, "--name", "What is the ledger's name? (letters, digits and hyphens)", shaped)
    desk = Desk(root, operator_for(operator), lambda: now, dry_run=dry_run)
    done = founding.init(desk, founding.Init(name, **fields))
    if dry_run:
        say("\n".join(f"Would write {path}" for path in done.paths))
        return
    tell(f"Started the ledger {name} in {folder}.")
    for path in done.customised:
        tell(f"Kept your own {path}. `onrecord refresh` shows how it differs.")
    if Repository(root).folder_within():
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
    done = founding.refresh(root, open_ledger(now).settings, founding.Refresh(validator, force, dry_run))
    fate = "and --force replaces it" if force else "so it stays; --force replaces it"
    for path, contents in done.customised.items():
        generated, yours = (each.decode(errors="replace").splitlines() for each in contents)
        say(f"You have changed {path}, {fate}:")
        say("\n".join(unified_diff(generated, yours, "generated", "yours", lineterm="", n=1)))
    verb = "Would write" if dry_run else "Wrote"
    say("\n".join(f"{verb} {path}" for path in done.paths) or "Nothing to write.")
    if not dry_run and not scaffold.is_pinned(root):
        tell(UNPINNED)
    if done.paths and not dry_run:
        tell("\nNext, commit these and open a pull request that changes no record.")
        if validator:
            tell("If main has no working pin yet, no check can pass, so push this one directly.")


@click.command()
@click.argument("commit")
@click.option("--reason", type=TEXT, help="Why it happened. The site shows this for good.")
@writes(agent=False)
def acknowledge(desk: Desk, commit: str, reason: str | None) -> None:
    """Own up to a past violation, so that the audit passes again."""
    request = settings.Acknowledge(commit, ask(reason, "--reason", "Why did it happen?"))
    with editing(desk) as edit:
        done = settings.acknowledge(edit, request)
    conclude(edit, f"Acknowledge {done.commit[:12]}")


@click.command()
def hook() -> None:
    """Install a pre-commit hook that runs `check --staged`."""
    command = [sys.executable, "-I", "-m", "onrecord", "check", "--staged"]
    tell(f"Wrote {founding.install_hook(ledger_root(), command)}")


@click.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
def completion(shell: str) -> None:
    """Print the script that completes commands, flags and ids.

    For bash, add this to ~/.bashrc: eval "$(onrecord completion bash)"
    """
    if completer := get_completion_class(shell):
        say(completer(main, {}, "onrecord", "_ONRECORD_COMPLETE").source())
