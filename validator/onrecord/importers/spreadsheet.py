"""Any spreadsheet with one row for each forecast."""

import re
from collections.abc import Callable, Mapping
from functools import cache
from typing import TypeVar

from onrecord.errors import AtFault, setting
from onrecord.importers.batch import Batch, ImportedBet, outcome
from onrecord.importers.sheets import Calendar, Row, Sheet, Upload, convert_at
from onrecord.records import typed

T = TypeVar("T")
FIELDS = (
    "id",
    "question",
    "probability",
    "outcome",
    "forecaster",
    "at",
    "resolve_by",
    "resolved_on",
    "tags",
    "url",
)
_SLOT = re.compile(r"\{([^{}]+)\}")
_ADVICE = f"Say which is which with {setting('columns', 'FIELD=HEADER')}."


def read(
    upload: Upload,
    columns: Mapping[str, str],
    calendar: Calendar,
    scale: str | None,
    forecaster: str | None,
    operator: str,
) -> Batch:
    headers = {field: columns.get(field, field) for field in FIELDS}
    needed = dict.fromkeys(("question", "probability", *columns))
    required = [each for field in needed for each in _SLOT.findall(headers[field]) or [headers[field]]]
    sheet, batch = Sheet(upload, required, _ADVICE), Batch("csv")

    def cell(row: Row, field: str) -> str:
        header = headers[field]
        return _SLOT.sub(lambda slot: row[slot[1]], header).strip() if "{" in header else row[header]

    def value(row: Row, field: str, convert: Callable[[str], T | None]) -> T | None:
        return convert_at(f"{row.place}, column {headers[field]}", cell(row, field), convert)

    calendar = calendar.informed_by(
        cell(row, x) for row in sheet.rows for x in ("at", "resolve_by", "resolved_on")
    )
    day = cache(calendar.day)
    rows = [row for row in sheet.rows if cell(row, "question")]
    batch.left_out["rows with no question"] = len(sheet.rows) - len(rows)
    if scale is None:
        numbers = [(row, number) for row in rows if (number := value(row, "probability", typed.number))]
        unmarked = [(row, float(number)) for row, (number, marked) in numbers if not marked]
        scale = _scale(unmarked, beside_per_cent=len(unmarked) < len(numbers))
        batch.notes += ["Probabilities with no % sign were read as per cent."] if scale == "percent" else []
    named = "forecaster" in columns or sheet.column("forecaster") is not None
    if "outcome" not in columns and sheet.column("outcome") is None:
        batch.notes.append(
            "No column is named `outcome`, so nothing is resolved. "
            f"{setting('columns', 'outcome=HEADER')} names one."
        )
    for row in rows:
        text, id = " ".join(cell(row, "question").split()), cell(row, "id")
        question = ImportedBet(
            key=id or text,
            text=text,
            outcome=value(row, "outcome", outcome),
            resolve_by=value(row, "resolve_by", day),
            resolved_on=value(row, "resolved_on", day),
            tags=tuple(filter(None, map(str.strip, re.split("[;,]", cell(row, "tags"))))),
            url=cell(row, "url"),
            own_id=bool(id),
        )
        batch.ask(question, row.place)
        who = cell(row, "forecaster") or forecaster or ("" if named else operator)
        p = value(row, "probability", lambda text: typed.probability(text, scale == "percent"))
        batch.forecast(question.key, who, p, value(row, "at", calendar.moment))
    if rows and (unused := sheet.unused()):
        batch.notes.append(f"Columns not used: {', '.join(unused)}. {_ADVICE}")
    return batch


def _scale(unmarked: list[tuple[Row, float]], beside_per_cent: bool) -> str:
    """70 and 85 can only be per cent. 70 beside 0.7, 3 beside 5, or 1 beside 70% could be anything."""
    fractions = any(0 < number < 1 for _, number in unmarked)
    large = [(row, x) for row, x in unmarked if x > 1 or (x == 1 and beside_per_cent and not fractions)]
    if not large:
        return "fraction"
    if fractions or all(number <= 10 for _, number in large):
        row, number = large[0]
        raise AtFault(
            f"{row.place}: the probability {number:g} may or may not be in per cent. "
            f"Correct it, or settle it with {setting('scale', 'percent')} or {setting('scale', 'fraction')}."
        )
    return "percent"
