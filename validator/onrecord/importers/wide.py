"""A contest's table: a row for each entrant and a column for each question, or the other way round."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from onrecord.errors import AtFault, BadRequest, did_you_mean, setting
from onrecord.importers.batch import Batch
from onrecord.importers.rows import Fields
from onrecord.importers.sheets import NoHeader, Row, Sheet
from onrecord.importers.spreadsheet import FIELDS, OTHER_NAMES
from onrecord.importers.tables import MOST_ROWS, find_table, header_key
from onrecord.importers.uploads import Upload, plain

_NUMBER = re.compile(r"\s*\d*[.,]?\d+ ?%?\s*")
_QUESTION = ("question", *OTHER_NAMES["question"])
_OF_ENTRANTS = {
    "forecaster": ("forecaster", "name", "entrant", "participant", "player", "username"),
    "at": ("at", "timestamp", "date", "submitted"),
}
_OF_QUESTIONS = {
    **{name: name for name in ("resolve_by", "resolved_on", "closes", "tags", "given", "url")},
    "deadline": "resolve_by",
    **{
        f"{name}{ending}": "outcome"
        for name in ("outcome", "result", "resolution", "answer", "actual", "truth")
        for ending in ("", "s")
    },
}
"""The names under which something about the questions stands in an entrant's place."""
_TALLIES = ("id", "age", "rank", "place", "score", "total", "points", "brier", "brier_score")
_AVERAGES = ("average", "mean", "median")


def rows_of(upload: Upload, columns: Mapping[str, str], batch: Batch) -> list[Fields]:
    for name in columns.keys() - {"question", *_OF_ENTRANTS}:
        raise BadRequest(
            f"In a wide table, only `forecaster`, `at` and `question` have a column, not `{name}`."
        )
    if not (table := find_table(upload, _find_header)):
        upload.refuse_structured()
        raise AtFault(
            f"{upload.name} is no wide table. That has a header such as `name,The pond freezes,The fair "
            "sells out`, and then rows such as `entrant,70,20`."
        )
    sheet = Sheet(table)
    batch.notes += table.notes
    asked = _column(sheet, columns.get("question"), _QUESTION)
    cells = (
        _questions_across(sheet, columns, batch) if asked is None else _questions_down(sheet, asked, batch)
    )
    rows, questions = [], set()
    for row in cells:
        # A contest's table is mostly empty where entrants choose their questions.
        if row.cells["probability"] or row["question"] not in questions:
            rows.append(row)
            questions.add(row["question"])
        else:
            batch.left_out["rows with no probability"] += 1
        if len(rows) > MOST_ROWS:
            raise AtFault(f"{upload.name} holds more than {MOST_ROWS:,} forecasts. Split it.")
    return rows


def _find_header(rows: list[list[str]]) -> int | None:
    """The first row that is nearly as wide as any, if a forecast stands below it. A title is narrower."""
    widths = [sum(bool(cell.strip()) for cell in row[1:]) for row in rows]
    index = next((n for n, width in enumerate(widths) if width and width >= max(widths)), None)
    below = rows[index + 1 :] if index is not None else ()
    return index if any(_NUMBER.fullmatch(cell) for row in below for cell in row[1:]) else None


def _column(sheet: Sheet, given: str | None, usual: tuple[str, ...]) -> int | None:
    if given and not sheet.has(given):
        raise AtFault(f"{sheet.table.name} has no column `{given}`.{did_you_mean(given, sheet.headers)}")
    return next((sheet.column(name) for name in ([given] if given else usual) if sheet.has(name)), None)


def _forecast_columns(sheet: Sheet, rows: list[Row], others: set[int | None], batch: Batch) -> list[int]:
    """A column with no number in it, such as a form's comments or addresses, holds no forecasts."""
    kept, unused = [], []
    for index, key in enumerate(sheet.headers):
        if index in others:
            continue
        if key and key not in (*_TALLIES, *_AVERAGES) and any(_NUMBER.fullmatch(x.at(index)) for x in rows):
            sheet.column(key)  # it refuses a name that stands twice
            kept.append(index)
        elif key or any(row.at(index) for row in rows):
            unused.append(plain(sheet.table.header[index]) or f"number {index + 1}")
    if unused:
        batch.notes.append(f"Columns that hold no forecasts: {', '.join(unused)[:1000]}.")
    return kept


def _questions_across(sheet: Sheet, columns: Mapping[str, str], batch: Batch) -> Iterator[Fields]:
    when = _column(sheet, columns.get("at"), _OF_ENTRANTS["at"])
    who = _column(sheet, columns.get("forecaster"), _OF_ENTRANTS["forecaster"])
    who = int(when == 0) if who is None else who
    entrants = []
    about: dict[str, Row] = {}
    for row in sheet.rows:
        label = header_key(row.at(who) or row.at(0)).removesuffix(":")
        if label in _AVERAGES:
            batch.left_out["rows of averages"] += 1
        elif label not in _OF_QUESTIONS:
            entrants.append(row)
        elif about.setdefault(_OF_QUESTIONS[label], row) is not row:
            batch.faults.add(f"{row.place} is a second row of `{_OF_QUESTIONS[label]}`. Keep one.")
    for index in _forecast_columns(sheet, entrants, {who, when}, batch):
        question = plain(sheet.table.header[index])
        shared = {"question": question, **{name: plain(row.at(index)) for name, row in about.items()}}
        for row in entrants:
            own = {"forecaster": row.at(who), "at": row.at(when), "probability": row.at(index)}
            cells = shared | {name: plain(text) for name, text in own.items()}
            yield Fields(f"{row.place}, column {question[:60]}", cells)


def _questions_down(sheet: Sheet, asked: int, batch: Batch) -> Iterator[Fields]:
    names = {**{name: name for name in FIELDS}, **_OF_QUESTIONS}
    about = {index: names[key] for index, key in enumerate(sheet.headers) if key in names}
    rows = [row for row in sheet.rows if row.at(asked)]
    batch.left_out["rows with no question"] = len(sheet.rows) - len(rows)
    entrants = _forecast_columns(sheet, rows, {asked, *about}, batch)
    for row in rows:
        shared = {name: plain(row.at(index)) for index, name in {**about, asked: "question"}.items()}
        for index in entrants:
            who = plain(sheet.table.header[index])
            cells = shared | {"forecaster": who, "probability": plain(row.at(index))}
            yield Fields(f"{row.place}, column {who[:60]}", cells)


def with_outcomes(rows: list[Fields], upload: Upload, batch: Batch) -> list[Fields]:
    """The rows, with the outcomes that a second file gives for their questions."""
    known = {name.casefold(): name for row in rows for name in (row["question"], row["id"]) if name}
    given: dict[str, dict[str, str]] = {}
    for place, question, cells in _outcomes_in(upload, set(known)):
        if question.casefold() not in known:
            hint = did_you_mean(question, list(known.values())[:2000])
            batch.notes.append(f"{place}: no forecast is on `{question[:200]}`.{hint}")
        elif given.setdefault(question.casefold(), cells) != cells:
            batch.faults.add(f"{place}: `{question[:200]}` is given a second outcome. Keep one.")

    def settled(row: Fields) -> Fields:
        cells = given.get(row["id"].casefold()) or given.get(row["question"].casefold(), {})
        if row["outcome"] and cells.get("outcome"):
            raise AtFault(
                f"{row.place} has an outcome already. Leave out {setting('outcomes')}, or that one."
            )
        return replace(row, cells={**row.cells, **cells})

    return [settled(row) for row in rows]


def _outcomes_in(upload: Upload, questions: set[str]) -> Iterator[tuple[str, str, dict[str, str]]]:
    """The file has a row for each question or, like the wide table, a column."""

    def lacking(keys: set[str]) -> list[str]:
        has_outcome = any(_OF_QUESTIONS.get(key) == "outcome" for key in keys)
        return ["question"] * keys.isdisjoint((*_QUESTION, "id")) + ["outcome"] * (not has_outcome)

    def names_questions(rows: list[list[str]]) -> int | None:
        found = (n for n, row in enumerate(rows) if any(plain(x).casefold() in questions for x in row))
        return next(found, None)

    try:
        sheet = Sheet.found(upload, lacking, "Rename the columns.")
    except NoHeader:
        if not (table := find_table(upload, names_questions)) or len(table.rows) != 1:
            raise
        [row] = Sheet(table).rows
        for index, header in enumerate(map(plain, table.header)):
            if index or header.casefold() in questions:
                yield row.place, header, {"outcome": plain(row.at(index))}
        return
    asked = _column(sheet, None, (*_QUESTION, "id"))
    for row in sheet.rows:
        cells = {_OF_QUESTIONS[key]: row[key] for key in sheet.headers if key in _OF_QUESTIONS and row[key]}
        yield row.place, plain(row.at(asked)), cells
