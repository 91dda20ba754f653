"""A spreadsheet as people save it."""

import csv
import datetime as dt
import io
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TypeVar

from onrecord.errors import AtFault, setting
from onrecord.records import typed
from onrecord.records.trees import read_up_to
from onrecord.records.wording import NOT_TEXT_TO_A_SPREADSHEET

T = TypeVar("T")
LARGEST_IMPORT = 64 * 2**20
LARGEST_CELL = 2**20
MOST_ROWS = 500_000
HEADER_WITHIN = 50


@dataclass(frozen=True)
class Upload:
    """A file that a user handed in, with what they said about how to read it."""

    name: str
    content: bytes
    encoding: str = "utf-8"
    timezone: dt.tzinfo | None = None
    """The zone of times that carry none; by default the ledger's."""
    day_first: bool | None = None

    @classmethod
    def of(
        cls,
        file: Path,
        encoding: str = "utf-8",
        timezone: dt.tzinfo | None = None,
        day_first: bool | None = None,
    ) -> "Upload":
        return cls(str(file), read_up_to(file, LARGEST_IMPORT), encoding, timezone, day_first)

    def calendar(self, ledger_zone: dt.tzinfo) -> "Calendar":
        return Calendar(ledger_zone, self.timezone or ledger_zone, self.day_first)


def header_key(header: str) -> str:
    return "_".join(re.split(r"[\s_-]+", header.strip().casefold()))


@dataclass(frozen=True, slots=True)
class Row:
    sheet: "Sheet"
    line: int
    cells: list[str]

    def __getitem__(self, header: str) -> str:
        """Empty where the sheet or the row lacks the column."""
        index = self.sheet.column(header)
        text = self.cells[index].strip() if index is not None and index < len(self.cells) else ""
        # The apostrophe that keeps a spreadsheet from running or converting a cell is no part of its text.
        return text[1:] if text.startswith("'") and NOT_TEXT_TO_A_SPREADSHEET.match(text) else text

    @property
    def place(self) -> str:
        return f"{self.sheet.name}, line {self.line}"

    def read(self, header: str, convert: Callable[[str], T | None]) -> T | None:
        return convert_at(f"{self.place}, column {header}", self[header], convert)


def convert_at(place: str, text: str, convert: Callable[[str], T | None]) -> T | None:
    try:
        return convert(text) if text else None
    except typed.Unclear as error:
        orders = f"{setting('day_first', True)} or {setting('day_first', False)}"
        raise AtFault(f"{place}: {error}. Settle it with {orders}.") from None
    except ValueError as error:
        raise AtFault(f"{place}: {error}. Correct it, and try again.") from None


class Sheet:
    """The header is the first row that, under some delimiter, names every required column."""

    def __init__(self, upload: Upload, required: Collection[str], advice: str = "") -> None:
        self.name = name = upload.name
        try:
            self._text = upload.content.decode(upload.encoding).removeprefix("\ufeff")
        except UnicodeError:
            raise AtFault(
                f"{name} is not {upload.encoding}. Save it as CSV UTF-8, "
                f"or give {setting('encoding')}, such as cp1252 or utf-16."
            ) from None
        csv.field_size_limit(LARGEST_CELL)
        self._columns: dict[str, int | None] = {}
        delimiter, header_line, header = self._find_header(required, advice)
        self.headers = [header_key(cell) for cell in header]
        body = (Row(self, line, cells) for line, cells in self._lines(delimiter, True) if line > header_line)
        self.rows = [row for row in islice(body, MOST_ROWS + 1) if row.cells != header]
        if len(self.rows) > MOST_ROWS:
            raise AtFault(f"{name} has more than {MOST_ROWS:,} rows. Split it.")
        for row in self.rows:
            if any(cell.strip() for cell in row.cells[len(header) :]):
                raise AtFault(
                    f"{row.place} has more cells than the header. "
                    f"Put quotes around a cell that holds {delimiter!r}."
                )

    def _lines(self, delimiter: str, strict: bool) -> Iterator[tuple[int, list[str]]]:
        reader = csv.reader(
            io.StringIO(self._text, newline=""), delimiter=delimiter, strict=strict, skipinitialspace=True
        )
        try:
            yield from ((reader.line_num, cells) for cells in reader if any(map(str.strip, cells)))
        except csv.Error as error:
            raise AtFault(
                f"{self.name}, line {reader.line_num}: {error}. Check its quotes and its length."
            ) from None

    def _find_header(self, required: Collection[str], advice: str) -> tuple[str, int, list[str]]:
        wanted = {header_key(each) for each in required}
        nearest: list[str] = []
        for delimiter in ",;\t|":
            for line, cells in islice(self._lines(delimiter, False), HEADER_WITHIN):
                if wanted <= set(map(header_key, cells)):
                    return delimiter, line, cells
                nearest = max(
                    nearest, cells, key=lambda row: (len(wanted & set(map(header_key, row))), len(row))
                )
        missing = ", ".join(
            f"`{each}`" for each in required if header_key(each) not in map(header_key, nearest)
        )
        raise AtFault(
            f"{self.name} has no column {missing}. It has: {', '.join(nearest)[:300] or 'nothing'}. {advice}"
        )

    def unused(self) -> list[str]:
        """The columns that nobody has asked for."""
        used = set(self._columns.values())
        return [header for index, header in enumerate(self.headers) if header and index not in used]

    def column(self, header: str) -> int | None:
        if header not in self._columns:
            found = [index for index, key in enumerate(self.headers) if key == header_key(header)]
            if found[1:]:
                raise AtFault(f"{self.name} has two columns named `{header}`. Rename one.")
            self._columns[header] = found[0] if found else None
        return self._columns[header]


@dataclass(frozen=True)
class Calendar:
    """How a file's dates are read."""

    ledger_zone: dt.tzinfo
    file_zone: dt.tzinfo
    """For times that carry none."""
    day_first: bool | None = None

    def informed_by(self, texts: Iterable[str]) -> "Calendar":
        """One date such as 31/12/2027 settles the order for the whole file."""
        shown = {order: text for text in texts if (order := typed.shows_day_first(text)) is not None}
        if len(shown) > 1:
            raise AtFault(
                f"`{shown[True]}` has its day first, and `{shown[False]}` its month. Write all dates one way."
            )
        if self.day_first is not None and (odd := shown.get(not self.day_first)):
            raise AtFault(f"`{odd}` does not fit {setting('day_first', self.day_first)}. Check which it is.")
        return Calendar(self.ledger_zone, self.file_zone, next(iter(shown), self.day_first))

    def moment(self, text: str) -> dt.datetime | dt.date:
        value = typed.moment(text, self.day_first)
        if isinstance(value, dt.datetime):
            return value.replace(tzinfo=value.tzinfo or self.file_zone).astimezone(dt.UTC)
        return value

    def day(self, text: str) -> dt.date:
        value = self.moment(text)
        return value.astimezone(self.ledger_zone).date() if isinstance(value, dt.datetime) else value
