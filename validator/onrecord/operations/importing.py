"""Importing another tool's history: which reader takes a file, and what the user is told."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from onrecord.editing.edit import Edit
from onrecord.errors import BadRequest, setting
from onrecord.importers import fatebook, lists, metaculus, predictionbook, wide
from onrecord.importers.batch import Batch
from onrecord.importers.gathering import Reading, gather
from onrecord.importers.spreadsheet import Layout, Spreadsheet
from onrecord.importers.uploads import Upload
from onrecord.operations.joining import join

MOST_NOTES = 30
Origin = Literal["csv", "list", "fatebook", "predictionbook", "metaculus"]


@dataclass(frozen=True)
class Import:
    origin: Origin
    upload: Upload
    include_private: bool = False
    columns: Mapping[str, str] = field(default_factory=dict)
    """For a table: the header, or template, of each field."""
    forecaster: str | None = None
    scale: Literal["percent", "fraction"] | None = None
    words: Mapping[str, str] = field(default_factory=dict)
    """The outcome that each of the file's own words stands for."""
    wide: bool = False
    outcomes: Upload | None = None
    """A second table, with the outcomes of the first one's questions."""
    more_pages: tuple[Upload, ...] = ()
    whole_choices: bool = False
    """A tool's multiple-choice question becomes one bet, and not one for each option."""


@dataclass(frozen=True)
class Imported:
    """How many new records an import took, and what it left out."""

    questions: int
    resolutions: int
    forecasts: int
    forecasters: int
    left_out: dict[str, int]
    notes: list[str]
    caution: str | None = None
    """What a person should agree to before the edit is written. It is also among the notes."""


def import_file(edit: Edit, request: Import) -> Imported:
    batch = _read(edit, request)
    batch.faults.require_none()
    taken = join(edit, batch)
    batch.left_out["absurd dates"] = len(batch.absurd_dates)
    caution = batch.caution if taken.total() else None
    return Imported(
        questions=taken["question"],
        resolutions=taken["resolution"],
        forecasts=taken["forecast"],
        forecasters=taken["forecaster"],
        left_out={reason: count for reason, count in batch.left_out.items() if count},
        notes=[*shortened(batch.absurd_dates), *shortened(batch.notes), *filter(None, [caution])],
        caution=caution,
    )


def shortened(notes: list[str]) -> list[str]:
    """The first and the last, since those about the whole file come before or after those about its rows."""
    if (spare := len(notes) - MOST_NOTES) <= 1:
        return notes
    return [*notes[: MOST_NOTES - 5], f"({spare:,} more notes are not shown.)", *notes[-5:]]


def _read(edit: Edit, request: Import) -> Batch:
    upload, calendar = request.upload, request.upload.calendar(edit.ledger.zone)
    if request.more_pages and request.origin != "predictionbook":
        raise BadRequest("Only PredictionBook's export comes in several files. Import one at a time.")
    match request.origin:
        case "csv" | "list":
            return _read_own_file(edit, request)
        case "fatebook":
            return fatebook.read(upload, calendar, request.include_private, request.whole_choices)
        case "predictionbook":
            return predictionbook.read((upload, *request.more_pages), calendar, request.include_private)
        case "metaculus":
            wanted = metaculus.Wanted(edit.ledger.now, request.include_private, request.whole_choices)
            return metaculus.read(upload, calendar, wanted)
    raise BadRequest(f"There is no importer for `{request.origin}`.")


def _read_own_file(edit: Edit, request: Import) -> Batch:
    batch, upload, table = Batch(request.origin), request.upload, None
    if request.origin == "list":
        rows = lists.rows_of(upload, batch)
        lists.require_any(rows, upload, batch, "`onrecord import csv` reads a table.")
    elif request.wide:
        rows = wide.rows_of(upload, request.columns, batch)
    else:
        table = Spreadsheet(upload, Layout(request.columns), _OTHER_LAYOUTS)
        rows = table.rows(batch, edit.desk.progress)
    if request.outcomes:
        rows = wide.with_outcomes(rows, request.outcomes, batch)
    names_people = request.wide or (table is not None and "forecaster" in table.headers)
    reading = Reading(
        upload.calendar(edit.ledger.zone),
        request.forecaster or ("" if names_people else edit.desk.operator),
        request.scale,
        request.words,
        once=request.origin == "list",
        progress=edit.desk.progress,
    )
    gather(batch, rows, reading)
    if not any(bet.outcome for bet in batch.questions.values()):
        if table and "outcome" not in table.headers and "answer" not in table.headers:
            naming = f"{setting('columns', 'outcome=HEADER')} names one"
            batch.notes.append(f"No column is named `outcome`, so nothing is resolved. {naming}.")
        elif request.wide:
            naming = f"a row named `outcome`, or in a second file with {setting('outcomes')}"
            batch.notes.append(f"Nothing is resolved. Give the outcomes in {naming}.")
    batch.notes += table.unused(batch) if table else []
    return batch


_OTHER_LAYOUTS = (
    f"For a column for each question, give {setting('wide', True)}. For a list, use `onrecord import list`."
)
