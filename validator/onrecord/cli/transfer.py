"""import and export."""

from pathlib import Path
from typing import Any

import click

from onrecord.cli.asking import interactive
from onrecord.cli.files import (
    ZONE,
    calendar_options,
    column_option,
    day_first_option,
    encoding_option,
    scale_option,
    sheet_option,
)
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
from onrecord.importers import spreadsheet
from onrecord.importers.outcomes import MEANINGS
from onrecord.importers.uploads import Upload
from onrecord.operations import importing
from onrecord.operations.importing import Import
from onrecord.publishing.exports import Export
from onrecord.records.wording import plural

Pairs = tuple[tuple[str, str], ...]


def _word(text: str) -> tuple[str, str]:
    word, _, meaning = (part.strip() for part in text.rpartition("="))
    if not word or not meaning:
        raise ValueError(f"write WORD=OUTCOME. The outcomes are {', '.join(MEANINGS)}")
    return word, meaning


private_option = click.option("--include-private", is_flag=True, help="Publish the private questions too.")
whole_option = click.option(
    "--whole-choices",
    is_flag=True,
    help="Make one bet of a multiple-choice question, and not one for each option.",
)
file_options = together(click.argument("file", type=FILE), calendar_options)
own_file_options = together(
    click.option("--forecaster", type=TEXT, help="Who made the forecasts that name nobody; by default you."),
    click.option(
        "--word",
        "words",
        type=Typed("word=outcome", _word),
        multiple=True,
        help=f"What one of the file's words means: {', '.join(MEANINGS)}. Repeatable.",
    ),
    encoding_option,
)


def _import(desk: Desk, request: Import, agreed: bool = False) -> None:
    tell("A ledger is public: whatever you commit and push, anyone can read, for good.")
    with editing(desk) as edit:
        done = importing.import_file(edit, request)
        if done.caution and interactive() and not (agreed or desk.dry_run):
            with edit.waiting():
                tell(done.caution)
                click.confirm("Publish them?", abort=True, err=True)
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
    """Bring history in from a file or another tool. A second run adds only what is new."""


@import_group.command("csv")
@file_options
@column_option(spreadsheet.FIELDS)
@own_file_options
@scale_option
@sheet_option
@click.option(
    "--wide", is_flag=True, help="The table has a row for each forecaster, and a column for each question."
)
@click.option("--outcomes", type=FILE, help="A second table, with the outcome of each question.")
@writes(agent=False)
def import_csv(
    desk: Desk,
    columns: Pairs,
    words: Pairs,
    forecaster: str | None,
    scale: Any,
    wide: bool,
    outcomes: Path | None,
    **file: Any,
) -> None:
    """Import a table: CSV, Markdown, or an .xlsx, .xls or .ods workbook."""
    request = Import(
        "csv",
        Upload.of(**file),
        columns=dict(columns),
        forecaster=forecaster,
        scale=scale,
        words=dict(words),
        wide=wide,
        outcomes=Upload.of(outcomes, file["encoding"]) if outcomes else None,
    )
    _import(desk, request)


@import_group.command("list")
@click.argument("file", type=FILE)
@day_first_option
@own_file_options
@writes(agent=False)
def import_list(desk: Desk, words: Pairs, forecaster: str | None, **file: Any) -> None:
    """Import a Markdown or text list, with items such as `- The pond freezes: 70% - yes`."""
    _import(desk, Import("list", Upload.of(**file), forecaster=forecaster, words=dict(words)))


@import_group.command("fatebook")
@click.argument("file", type=FILE)
@click.option("--timezone", type=ZONE, help="The zone of the export's times; by default UTC.")
@day_first_option
@encoding_option
@sheet_option
@private_option
@whole_option
@click.option("--yes", is_flag=True, help="Do not ask before publishing what was shared by link.")
@writes(agent=False)
def import_fatebook(desk: Desk, include_private: bool, whole_choices: bool, yes: bool, **file: Any) -> None:
    """Import Fatebook's CSV export."""
    request = Import("fatebook", Upload.of(**file), include_private, whole_choices=whole_choices)
    _import(desk, request, agreed=yes)


@import_group.command("predictionbook")
@click.argument("files", metavar="FILE...", type=FILE, nargs=-1, required=True)
@calendar_options
@encoding_option
@sheet_option
@private_option
@writes(agent=False)
def import_predictionbook(desk: Desk, files: tuple[Path, ...], include_private: bool, **reading: Any) -> None:
    """Import PredictionBook's CSV export, or the pages of its JSON."""
    first, *more = (Upload.of(file, **reading) for file in files)
    _import(desk, Import("predictionbook", first, include_private, more_pages=tuple(more)))


@import_group.command("metaculus")
@file_options
@private_option
@whole_option
@writes(agent=False)
def import_metaculus(desk: Desk, include_private: bool, whole_choices: bool, **file: Any) -> None:
    """Import Metaculus's zip export."""
    _import(desk, Import("metaculus", Upload.of(**file), include_private, whole_choices=whole_choices))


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
