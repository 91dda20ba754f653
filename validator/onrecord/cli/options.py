"""The flags that many commands share, and the ledger that they work on."""

import datetime as dt
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from onrecord.cli.output import progress, tell
from onrecord.editing import writer
from onrecord.engine import gates
from onrecord.environment import clock as clock
from onrecord.errors import Stop, sentence
from onrecord.records import typed
from onrecord.records.addresses import holds_login
from onrecord.records.bets import Prediction
from onrecord.records.change import WATCHED
from onrecord.records.fields import Id, Login, Record, Slug, Url
from onrecord.records.ledger import Ledger, find_root
from onrecord.records.submission import Now as Now
from onrecord.records.working import WorkingFolder

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


class Typed(click.ParamType):  # type: ignore[type-arg]
    def __init__(self, name: str, read: Callable[[str], Any]) -> None:
        self.name, self.read = name, read

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            return self.read(value) if isinstance(value, str) else value
        except typed.Unclear as error:
            self.fail(f"{error}. Write it as YYYY-MM-DD, or with the month's name.", param, ctx)
        except ValueError as error:
            self.fail(sentence(error), param, ctx)


def _moment(text: str) -> Now:
    value = typed.moment(text)
    if isinstance(value, dt.datetime) and value.tzinfo is None:
        raise ValueError(f"`{text}` has no offset; add Z for UTC, or one such as +02:00")
    return value.astimezone(dt.UTC) if isinstance(value, dt.datetime) else value


def _address(text: str) -> str:
    address = typed.shaped(text, Url)
    if holds_login(address):
        raise ValueError("the address holds a login, which the ledger would publish")
    return address


TEXT = Typed("text", typed.text)
ID = Typed("id", lambda text: typed.shaped(text, Id))
LOGIN = Typed("login", lambda text: typed.shaped(text.strip().removeprefix("@"), Login))
SLUG = Typed("kind", lambda text: typed.shaped(text, Slug))
ADDRESS = Typed("address", _address)
DAY = Typed("date", typed.day)
DEADLINE = Typed("date", typed.deadline)
MOMENT = Typed("time", _moment)
FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
FOLDER = click.Path(file_okay=False, path_type=Path)
NOW_HELP = "The time to take as now, or a date for that day's start."
now_option = click.option("--now", type=MOMENT, default=clock, help=NOW_HELP)


def format_option(*others: str) -> Decorator:
    return click.option(
        "--format", type=click.Choice(["text", *others]), default="text", help="How to print."
    )


def out_option(default: str) -> Decorator:
    def outside_records(ctx: click.Context, param: click.Parameter, out: Path | None) -> Path:
        root = ledger_root()
        out = out or Path(os.path.relpath(root / default))
        if any(out.resolve().is_relative_to(root.resolve() / folder) for folder in WATCHED):
            raise click.BadParameter(f"{out} is among the records.")
        return out

    help = f"The folder to write; by default {default} in the ledger."
    return click.option("--out", type=FOLDER, callback=outside_records, help=help)


def together(*decorators: Decorator) -> Decorator:
    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def ledger_root() -> Path:
    root = find_root(Path.cwd())
    if writer.recover(root):
        tell("Finished writing an edit that had been interrupted.")
    return root


def open_ledger(now: Now) -> Ledger:
    return Ledger(WorkingFolder(ledger_root()), now).require_known_format()


def readable_ledger(now: Now) -> Ledger:
    return gates.readable(open_ledger(now), progress)


def sound_ledger(now: Now) -> Ledger:
    return gates.sound(open_ledger(now), progress)


def completing(kind: type[Record]) -> Callable[[click.Context, click.Parameter, str], list[str]]:
    def complete(ctx: click.Context, param: click.Parameter, start: str) -> list[str]:
        with suppress(Stop):
            return [
                id
                for id in Ledger(WorkingFolder(find_root(Path.cwd())), clock()).ids(kind)
                if id.startswith(start)
            ]
        return []

    return complete


bet_argument = click.argument("id", shell_complete=completing(Prediction))
optional_bet = click.argument("id", required=False, shell_complete=completing(Prediction))
