"""Metaculus's zip of question_data.csv and forecast_data.csv."""

import ast
import io
import warnings
import zipfile
from dataclasses import replace
from typing import Any

from onrecord.errors import AtFault
from onrecord.importers.batch import Batch, ImportedBet, outcome
from onrecord.importers.sheets import LARGEST_IMPORT, Calendar, Row, Sheet, Upload
from onrecord.records import typed

LONGEST_LIST = 20_000
_ADVICE = "Is it Metaculus's export?"


def read(upload: Upload, calendar: Calendar) -> Batch:
    batch = Batch("metaculus")
    questions = _sheet(upload, "question_data.csv", ("Question ID", "Question Title", "Question Type"))
    keys: dict[str, list[str]] = {}
    for row in questions.rows:
        if asked := _questions(row, calendar):
            keys[row["Question ID"]] = [question.key for question in asked]
        else:
            batch.left_out["numeric and other questions with no yes-or-no answer"] += 1
        for question in asked:
            batch.ask(question, row.place)
    for row in _sheet(upload, "forecast_data.csv", ("Question ID", "Forecaster ID")).rows:
        if row["Question ID"] not in keys:
            batch.left_out["forecasts on questions that were left out"] += 1
        elif not row["Forecaster ID"]:
            batch.left_out["community aggregates"] += 1
        else:
            _forecast(batch, row, keys[row["Question ID"]], calendar)
    return batch


def _sheet(upload: Upload, member: str, required: tuple[str, ...]) -> Sheet:
    try:
        with zipfile.ZipFile(io.BytesIO(upload.content)) as archive:
            path = next((each for each in archive.namelist() if each.rpartition("/")[2] == member), member)
            with archive.open(path) as file:
                text = file.read(LARGEST_IMPORT + 1)
    except Exception:  # each way of packing has errors of its own
        raise AtFault(f"{upload.name} is not a zip with a readable {member}. {_ADVICE}") from None
    if len(text) > LARGEST_IMPORT:
        raise AtFault(f"{member} unpacks to more than {LARGEST_IMPORT // 2**20} MiB. Export fewer questions.")
    return Sheet(Upload(member, text), required, _ADVICE)


def _list(text: str) -> list[Any]:
    """Lists are written as Python writes them."""
    try:
        with warnings.catch_warnings(action="ignore"):
            value = ast.literal_eval(text) if len(text) <= LONGEST_LIST else None
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        value = None
    if not isinstance(value, list):
        raise ValueError(f"`{text[:80]}` is not a list")
    return value


def _questions(row: Row, calendar: Calendar) -> list[ImportedBet]:
    # An unresolved question's row can be a column short, which shifts what follows into `Resolution`.
    resolution = row["Resolution"] if len(row.cells) >= len(row.sheet.headers) else ""
    kind = row["Question Type"].casefold()
    if kind not in ("binary", "multiple_choice"):
        return []
    question = ImportedBet(
        key=f"metaculus {row['Question ID']}",
        text=" ".join(row["Question Title"].split()),
        starts=row.read("Open Time", calendar.day),
        resolve_by=row.read("Scheduled Close Time", calendar.day),
        resolved_on=row.read("Resolution Known Time", calendar.day) if resolution else None,
        tags=tuple(filter(str.strip, map(str, row.read("Categories", _list) or ()))),
        url=row["Question URL"],
    )
    if kind == "binary":
        return [replace(question, outcome=row.read("Resolution", outcome) if resolution else None)]
    options = list(
        map(str, row.read("MC Options (All)", _list) or row.read("MC Options (Current)", _list) or ())
    )
    if resolution and resolution not in (*options, "ambiguous", "annulled"):
        raise AtFault(f"{row.place}: the resolution `{resolution}` is none of the options. {_ADVICE}")
    return [
        replace(
            question,
            key=f"{question.key} {option}",
            text=f"{question.text}: {option}",
            outcome=outcome(str(option == resolution) if resolution in options else resolution or "open"),
        )
        for option in options
    ]


def _forecast(batch: Batch, row: Row, keys: list[str], calendar: Calendar) -> None:
    def per_option(text: str) -> list[float | None]:
        return [None if each is None else typed.probability(str(each)) for each in _list(text)]

    who = row["Forecaster Username"] or f"metaculus-{row['Forecaster ID']}"
    if row["Is Bot"]:
        batch.kinds[who] = "bot" if row["Is Bot"].casefold() == "true" else "person"
    ps = [row.read("Probability Yes", typed.probability)]
    if keys[1:]:
        ps = row.read("Probability Yes Per Category", per_option) or []
    if len(ps) != len(keys):
        batch.left_out["forecasts whose options are not the question's"] += 1
        return
    for key, p in zip(keys, ps, strict=True):
        batch.forecast(key, who, p, row.read("Start Time", calendar.moment))
