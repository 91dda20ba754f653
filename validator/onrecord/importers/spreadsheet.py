"""Any table with one row for each forecast, or for each option or level of one."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from onrecord.engine.checking import Progress
from onrecord.errors import BadRequest, did_you_mean, setting
from onrecord.importers.batch import Batch, Identity
from onrecord.importers.rows import Fields
from onrecord.importers.sheets import Row, Sheet
from onrecord.importers.tables import header_key
from onrecord.importers.uploads import Upload, plain

_BASIC = (
    *("id", "question", "probability", "outcome", "forecaster"),
    *("at", "resolve_by", "resolved_on", "tags", "url"),
)
_OF_OTHER_KINDS = (
    "option",
    "level",
    "value",
    "answer",
    "asks",
    "levels",
    "low",
    "high",
    "unit",
    "scale",
    "seal",
)
FIELDS = (*_BASIC, "given", "starts", "closes", *_OF_OTHER_KINDS)
OTHER_NAMES = {"question": ("statement", "prediction"), "probability": ("forecast", "confidence")}
ADVICE = f"Say which is which with {setting('columns', 'FIELD=HEADER')}."
_SLOT = re.compile(r"\{([^{}]+)\}")


@dataclass(frozen=True)
class Layout:
    """Which fields a table can have, and where the user said that they are."""

    columns: Mapping[str, str]
    """The header, or template, of each field."""
    fields: Sequence[str] = FIELDS
    other_names: Mapping[str, Sequence[str]] | None = None

    def __post_init__(self) -> None:
        for name in self.columns.keys() - self.fields:
            raise BadRequest(f"A table has no field `{name}`.{did_you_mean(name, self.fields)}")

    def headers(self, keys: set[str]) -> dict[str, str]:
        """Where each field is, in a table with these columns.

        A column `option` that the user made part of the question is not the options of a choice as well.
        """
        taken = {header_key(header) for template in self.columns.values() for header in _slots(template)}
        headers = {}
        for field in self.fields:
            names = (field, *(self.other_names or OTHER_NAMES).get(field, ()))
            free = (x for x in names if x in keys and (x not in taken or x in _BASIC))
            if header := self.columns.get(field) or next(free, None):
                headers[field] = header
        return headers

    def lacking(self, keys: set[str]) -> list[str]:
        headers = self.headers(keys)
        needed = ("question", *(() if {"level", "value"} <= headers.keys() else ("probability",)))
        named = [header for template in self.columns.values() for header in _slots(template)]
        return [x for x in needed if x not in headers] + [x for x in named if header_key(x) not in keys]


def _slots(template: str) -> list[str]:
    return _SLOT.findall(template) or [template]


class Spreadsheet:
    def __init__(self, upload: Upload, layout: Layout, advice: str = "") -> None:
        self.sheet = Sheet.found(upload, layout.lacking, f"{ADVICE} {advice}".strip())
        self.headers = layout.headers(set(self.sheet.headers))

    def rows(self, batch: Batch, progress: Progress = iter) -> list[Fields]:
        rows = [self._fields(row) for row in progress(self.sheet.rows)]
        asked = [row for row in rows if row["question"]]
        batch.left_out["rows with no question"] = len(rows) - len(asked)
        batch.notes += self.sheet.table.notes
        batch.splitting = f"give them ids, such as with {setting('columns', f'id={self._id_template()}')}"
        return asked

    def _fields(self, row: Row) -> Fields:
        raw = {field: text for field, header in self.headers.items() if (text := _cell(row, header))}
        cells = {field: text if text.isprintable() else plain(text) for field, text in raw.items()}
        cells["question"] = plain(cells.get("question", ""))
        text = " ".join(raw.get("question", "").split())
        former = Identity(raw.get("id") or text, text)
        is_same = former == (cells.get("id") or cells["question"], cells["question"])
        headings = self.sheet.table.headings.get(row.line, ())
        return Fields(row.place, cells, self.headers, headings, None if is_same else former)

    def _id_template(self) -> str:
        dates = (self.headers[x] for x in ("resolve_by", "at", "resolved_on") if x in self.headers)
        other = next(dates, None) or next(iter(self.sheet.unused()), self.headers.get("outcome", "date"))
        headers = (*_slots(self.headers["question"]), *_slots(other))
        return "/".join(f"{{{header_key(header)}}}" for header in headers)

    def unused(self, batch: Batch) -> list[str]:
        """Notes on the columns that played no part."""
        unused = self.sheet.unused()
        if not any(question.asks for question in batch.questions.values()):
            unused += [self.headers[x] for x in _OF_OTHER_KINDS if x in self.headers]
        return [f"Columns not used: {', '.join(unused)}. {ADVICE}"] if unused and batch.questions else []


def _cell(row: Row, header: str) -> str:
    return _SLOT.sub(lambda slot: row.raw(slot[1]), header).strip() if "{" in header else row.raw(header)
