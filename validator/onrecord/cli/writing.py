"""What every writing command shares: its flags, its prompts, and the end that it comes to."""

import os
import shlex
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from importlib import import_module
from pathlib import Path
from typing import Any

import click
import msgspec

from onrecord.cli.options import Decorator, Now, Typed, ledger_root, now_option, open_ledger, refuse, together
from onrecord.cli.output import say, tell
from onrecord.editing import writer
from onrecord.editing.branch import OPERATOR_SETTING, configured_operator
from onrecord.editing.edit import Edit, slug
from onrecord.records.fields import Id, Login
from onrecord.records.wording import printable
from onrecord.reports.findings import as_text

MOST_LISTED = 12


def _shaped(name: str, shape: Any) -> Typed:
    def read(text: str) -> str:
        try:
            return str(msgspec.convert(text.strip().removeprefix("@"), shape))
        except msgspec.ValidationError:
            raise ValueError(f"`{text}` is not {shape.__metadata__[0].description}") from None

    return Typed(name, read)


def _text(typed: str) -> str:
    text = typed.replace("\r\n", "\n").strip()
    if printable(text) != text:
        raise ValueError(f"`{printable(text)[:80]}` holds a control character, or bytes that are not text")
    return text


LOGIN, ID = _shaped("login", Login), _shaped("id", Id)
TEXT = Typed("text", _text)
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


def interactive() -> bool:
    return bool(sys.stdin) and sys.stdin.isatty()


def _prompt(question: str, **options: Any) -> Any:
    with suppress(ImportError):
        import_module("readline")  # loading it is what makes the arrow keys work
    return click.prompt(printable(question), err=not sys.stdout.isatty(), **options)


def ask(given: Any, flag: str, question: str, type: Any = TEXT) -> Any:
    """A value that the command cannot do without."""
    if given is not None:
        return given
    if not interactive():
        raise click.UsageError(f"Missing {flag}. {question}")
    return _prompt(question, type=type, prompt_suffix=" ")


def ask_maybe(question: str, default: str = "") -> str:
    return str(_prompt(question, type=TEXT, default=default, show_default=bool(default)))


def ask_several(question: str) -> tuple[str, ...]:
    return tuple(iter(lambda: ask_maybe(f"{question} (or Enter to go on)"), ""))


def operator_for(given: str | None) -> str:
    question = f"What is your GitHub login? (`git config {OPERATOR_SETTING} LOGIN` keeps it.)"
    login = ask(given or configured_operator(Path.cwd()), "--operator", question, LOGIN)
    return str(LOGIN.convert(login, None, None))


def edits(*, agent: bool = True) -> Decorator:
    """For a command that fills an Edit and returns its commit message. The rest happens here."""

    def decorate(command: Callable[..., str]) -> Callable[..., None]:
        @operator_option
        @(agent_options if agent else together())
        @dry_run_option
        @now_option
        @wraps(command)
        def run(operator: str | None, dry_run: bool, now: Now, **flags: Any) -> None:
            root = ledger_root()
            with writer.locked(root, tell):
                edit = Edit(root, open_ledger(now), operator_for(operator))
                if agent:
                    edit.model, edit.served_model = flags.pop("model"), flags.pop("served_model")
                _finish(edit, command(edit, **flags), dry_run)

        return run

    return decorate


def _finish(edit: Edit, message: str, dry_run: bool) -> None:
    findings = edit.judge() if edit.contents else []
    refuse(findings, "The rules refuse this edit, so nothing was written.")
    for warning in findings[:MOST_LISTED]:
        tell(as_text(warning) + "\n")
    for line in edit.summary:
        say(line)
    if not edit.contents:
        tell("Nothing to write.")
        return
    few = len(edit.contents) <= MOST_LISTED
    if dry_run:
        say("\n".join(edit.diff()) if few else f"Would write {len(edit.contents):,} files.")
        tell("The rules accept this edit. Nothing was written, as this is a dry run.")
        return
    for step in edit.before_writing:
        step()
    writer.write(edit.root, edit.contents)
    listed = (f"{'Removed' if data is None else 'Wrote'} {path}" for path, data in edit.contents.items())
    tell("\n".join(listed) if few else f"Wrote {len(edit.contents):,} files.")
    for result in edit.results:
        say(result)
    tell(_next_steps(edit, message))


def _next_steps(edit: Edit, message: str) -> str:
    folders = sorted({os.path.relpath(edit.root / path.partition("/")[0]) for path in edit.contents})
    steps = [f"git add {shlex.join(folders)}", f"git commit -m {shlex.quote(message)}"]
    if edit.branch.base is None:
        return "\n  ".join(["\nNext, commit it:", *steps])
    if edit.branch.is_trunk:
        steps.insert(0, f"git switch -c {slug(message)}")
    steps += ["git push -u origin HEAD", "gh pr create --fill"]
    return "\n  ".join([f"\nNext, open a pull request as {edit.operator}:", *steps])
