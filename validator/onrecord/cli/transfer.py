"""import and export."""

from pathlib import Path
from zoneinfo import ZoneInfo

import click

from onrecord.cli.options import (
    FILE,
    Now,
    Typed,
    now_option,
    out_option,
    sound_ledger,
    together,
)
from onrecord.cli.output import progress, say, tell
from onrecord.cli.writing import TEXT, edits
from onrecord.editing import writer
from onrecord.editing.edit import Edit
from onrecord.errors import did_you_mean
from onrecord.importers import fatebook, metaculus, predictionbook, spreadsheet
from onrecord.importers.batch import Batch
from onrecord.importers.sheets import LARGEST_IMPORT, Calendar
from onrecord.importers.storing import Importer
from onrecord.publishing.exports import Export
from onrecord.records.ledger import Ledger, find_zone
from onrecord.records.trees import read_up_to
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
importing = together(click.argument("file", type=FILE), calendar_options)


def calendar_for(ledger: Ledger, timezone: ZoneInfo | None, day_first: bool | None) -> Calendar:
    return Calendar(ledger.zone, timezone or ledger.zone, day_first)


def named_content(file: Path) -> tuple[str, bytes]:
    return str(file), read_up_to(file, LARGEST_IMPORT)


def _store(edit: Edit, history: Batch) -> str:
    tell("A ledger is public: whatever you commit and push, anyone can read, for good.")
    importer = Importer(edit, history)
    importer.store(progress)
    taken = ", ".join(
        plural(importer.taken[noun], noun) for noun in ("question", "resolution", "forecast", "forecaster")
    )
    left_out = [f"Left out {reason}: {count:,}" for reason, count in history.left_out.items() if count]
    edit.summary = [*history.notes, f"Took {taken}.", *(left_out or ["Left out nothing."])]
    return f"Import history from {history.origin}"


@click.group("import")
def import_group() -> None:
    """Bring history in from another tool. A second run adds only what is new."""


@import_group.command("csv")
@importing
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
@edits(agent=False)
def import_csv(
    edit: Edit,
    file: Path,
    timezone: ZoneInfo | None,
    day_first: bool | None,
    columns: tuple[tuple[str, str], ...],
    forecaster: str | None,
    scale: str | None,
    encoding: str,
) -> str:
    """Import a spreadsheet with one row for each forecast."""
    calendar = calendar_for(edit.ledger, timezone, day_first)
    history = spreadsheet.read(
        *named_content(file), dict(columns), calendar, encoding, scale, forecaster, edit.operator
    )
    return _store(edit, history)


@import_group.command("fatebook")
@importing
@encoding_option
@private_option
@edits(agent=False)
def import_fatebook(
    edit: Edit,
    file: Path,
    timezone: ZoneInfo | None,
    day_first: bool | None,
    encoding: str,
    include_private: bool,
) -> str:
    """Import Fatebook's CSV export."""
    calendar = calendar_for(edit.ledger, timezone, day_first)
    return _store(edit, fatebook.read(*named_content(file), calendar, encoding, include_private))


@import_group.command("predictionbook")
@importing
@private_option
@edits(agent=False)
def import_predictionbook(
    edit: Edit, file: Path, timezone: ZoneInfo | None, day_first: bool | None, include_private: bool
) -> str:
    """Import PredictionBook's JSON export."""
    calendar = calendar_for(edit.ledger, timezone, day_first)
    return _store(edit, predictionbook.read(*named_content(file), calendar, include_private))


@import_group.command("metaculus")
@importing
@edits(agent=False)
def import_metaculus(edit: Edit, file: Path, timezone: ZoneInfo | None, day_first: bool | None) -> str:
    """Import Metaculus's zip export."""
    return _store(edit, metaculus.read(*named_content(file), calendar_for(edit.ledger, timezone, day_first)))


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
    with writer.locked(out):
        writer.write(out, files)
    say("\n".join(str(out / name) for name in files))
