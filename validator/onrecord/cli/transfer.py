"""import and export."""

from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

import click

from onrecord.cli.options import (
    FILE,
    TEXT,
    Now,
    Typed,
    now_option,
    out_option,
    sound_ledger,
    together,
)
from onrecord.cli.output import as_flags, say, tell
from onrecord.cli.writing import (
    conclude,
    writes,
)
from onrecord.editing import writer
from onrecord.editing.desk import Desk
from onrecord.editing.edit import editing
from onrecord.editing.locking import Lock
from onrecord.errors import did_you_mean
from onrecord.importers import spreadsheet
from onrecord.importers.sheets import Upload
from onrecord.operations import importing
from onrecord.operations.importing import Import
from onrecord.publishing.exports import Export
from onrecord.records.ledger import find_zone
from onrecord.records.wording import plural

FIELDS = ", ".join(spreadsheet.FIELDS)


def _zone(name: str) -> ZoneInfo:
    if zone := find_zone(name):
        return zone
    raise ValueError(f"`{name}` is not an IANA time zone, such as Europe/Berlin")


def _encoding(name: str) -> str:
    try:
        "".encode(name)
    except LookupError:
        raise ValueError(f"`{name}` is not an encoding, such as cp1252 or utf-16") from None
    return name


def _column(text: str) -> tuple[str, str]:
    field, _, header = (part.strip() for part in text.partition("="))
    if field.lower() not in spreadsheet.FIELDS or not header:
        raise ValueError(
            f"write FIELD=HEADER.{did_you_mean(field, spreadsheet.FIELDS)} The fields are {FIELDS}"
        )
    return field.lower(), header


ZONE = Typed("zone", _zone)
encoding_option = click.option(
    "--encoding", type=Typed("name", _encoding), default="utf-8", help="By default UTF-8."
)
calendar_options = together(
    click.option("--timezone", type=ZONE, help="The zone of times that carry none; by default the ledger's."),
    click.option("--day-first/--month-first", default=None, help="How to read a date such as 03/04/2027."),
)
private_option = click.option("--include-private", is_flag=True, help="Publish the private questions too.")
file_options = together(click.argument("file", type=FILE), calendar_options)


def _import(desk: Desk, request: Import) -> None:
    tell("A ledger is public: whatever you commit and push, anyone can read, for good.")
    with editing(desk) as edit:
        done = importing.import_file(edit, request)
    taken = [
        plural(done.questions, "question"),
        plural(done.resolutions, "resolution"),
        plural(done.forecasts, "forecast"),
        plural(done.forecasters, "forecaster"),
    ]
    left_out = [f"Left out {reason}: {count:,}" for reason, count in done.left_out.items()]
    summary = [*done.notes, f"Took {', '.join(taken)}.", *(left_out or ["Left out nothing."])]
    conclude(edit, f"Import history from {request.origin}", summary=map(as_flags, summary))


@click.group("import")
def import_group() -> None:
    """Bring history in from another tool. A second run adds only what is new."""


@import_group.command("csv")
@file_options
@click.option(
    "--column",
    "columns",
    type=Typed("field=header", _column),
    multiple=True,
    help=f"Where a field is, or a template such as '{{team1}} beat {{team2}}'. Fields: {FIELDS}.",
)
@click.option("--forecaster", type=TEXT, help="Who made the forecasts that name nobody; by default you.")
@click.option(
    "--scale", type=click.Choice(["percent", "fraction"]), help="What a probability with no % sign is."
)
@encoding_option
@writes(agent=False)
def import_csv(
    desk: Desk, columns: tuple[tuple[str, str], ...], forecaster: str | None, scale: Any, **file: Any
) -> None:
    """Import a spreadsheet with one row for each forecast."""
    _import(desk, Import("csv", Upload.of(**file), columns=dict(columns), forecaster=forecaster, scale=scale))


@import_group.command("fatebook")
@file_options
@encoding_option
@private_option
@writes(agent=False)
def import_fatebook(desk: Desk, include_private: bool, **file: Any) -> None:
    """Import Fatebook's CSV export."""
    _import(desk, Import("fatebook", Upload.of(**file), include_private))


@import_group.command("predictionbook")
@file_options
@private_option
@writes(agent=False)
def import_predictionbook(desk: Desk, include_private: bool, **file: Any) -> None:
    """Import PredictionBook's JSON export."""
    _import(desk, Import("predictionbook", Upload.of(**file), include_private))


@import_group.command("metaculus")
@file_options
@writes(agent=False)
def import_metaculus(desk: Desk, **file: Any) -> None:
    """Import Metaculus's zip export."""
    _import(desk, Import("metaculus", Upload.of(**file)))


@click.command()
@out_option("build/export")
@click.option(
    "--format",
    "formats",
    type=click.Choice(["csv", "jsonl", "sqlite"]),
    multiple=True,
    help="By default all three.",
)
@now_option
def export(out: Path, formats: tuple[str, ...], now: Now) -> None:
    """Write the whole ledger as a CSV data package, JSON Lines and SQLite."""
    files = Export(sound_ledger(now)).files(formats or ("csv", "jsonl", "sqlite"))
    out.mkdir(parents=True, exist_ok=True)
    with Lock(out):
        writer.write(out, files)
    say("\n".join(str(out / name) for name in files))
