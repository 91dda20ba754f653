"""A list of predictions as people write one, in Markdown or in plain text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from onrecord.errors import AtFault
from onrecord.importers import markdown
from onrecord.importers.batch import Batch
from onrecord.importers.faults import convert_at
from onrecord.importers.items import Cells, read_item
from onrecord.importers.markdown import Block, Line
from onrecord.importers.rows import Fields
from onrecord.importers.uploads import Upload, plain
from onrecord.records import typed
from onrecord.records.fields import LONGEST_LINE
from onrecord.records.questions.choice import ROUNDING

MOST_NAMED = 20
MOST_WRAPPED = 20
_EXAMPLES = (
    "`The pond freezes: 70%`, `Who wins? Red=50% Green=50%`, `Ferries in service (0 to 10): 2 3 5` "
    "or `The bridge opens: March 2027, June 2027, May 2028`"
)


@dataclass
class _Item:
    line: int
    text: str
    cells: Cells
    children: list["_Item"] = field(default_factory=list)

    @property
    def has_forecast(self) -> bool:
        return "probability" in self.cells


def rows_of(upload: Upload, batch: Batch, tables_are_read: bool = False) -> list[Fields]:
    """The faults of lines that cannot be read are left in the batch."""
    if upload.is_workbook:
        raise AtFault(f"{upload.name} is a workbook, not a list. `onrecord import csv` reads it.")
    upload.refuse_structured()
    reader = _Reader(upload.name, batch)
    parts = markdown.parts_of(upload.name, upload.text())
    rows = list(reader.rows([part for part in parts if isinstance(part, Block)]))
    for grid in (part for part in parts if isinstance(part, markdown.Grid) and not tables_are_read):
        batch.notes.append(f"The table at line {grid.rows[0][0]} was not read.")
    if reader.prose:
        more = " and more" if reader.prose[MOST_NAMED:] else ""
        lines = ", ".join(map(str, reader.prose[:MOST_NAMED]))
        batch.notes.append(f"Lines with no forecast, which were taken for prose: {lines}{more}.")
    return rows


def require_any(rows: list[Fields], upload: Upload, batch: Batch, on_tables: str) -> None:
    if not rows:
        batch.faults.require_none()
        raise AtFault(f"{upload.name} holds no list of predictions, such as {_EXAMPLES}. {on_tables}")


class _Reader:
    def __init__(self, name: str, batch: Batch) -> None:
        self.name, self.batch = name, batch
        self.prose: list[int] = []

    def rows(self, parts: list[Block]) -> Iterator[Fields]:
        self._outline = markdown.Outline(parts)
        roots: list[_Item] = []
        path: list[_Item] = []  # the items that the next one may stand under
        for part in parts:
            if part.depth and not part.level:
                items = self._items(part)
                if part.bulleted and items:
                    del path[part.depth - 1 :]
                (path[-1].children if path else roots).extend(items)
                path += items[-1:] if part.bulleted else []
                continue
            yield from self._branches(roots)
            roots, path = [], []
            yield from self._unlisted(part)
        yield from self._branches(roots)

    def _read(self, line: Line) -> _Item | None:
        """None for a line with a fault."""
        with self.batch.reading():
            place, text = self._place(line.number), plain(line.text.replace("\t", ": "))
            if len(text) > LONGEST_LINE:
                return _Item(line.number, text, {"question": text})
            cells = convert_at(place, text, read_item) or {"question": ""}
            return _Item(line.number, text, ({"outcome": "struck"} if line.struck else {}) | cells)
        return None

    def _items(self, block: Block) -> list[_Item]:
        """An item may be wrapped over several lines. It ends with the line that holds its forecast."""
        items: list[_Item] = []
        for line in block.lines:
            item = self._read(line)
            if item and items and not items[-1].has_forecast and line.number - items[-1].line < MOST_WRAPPED:
                start = items.pop()
                struck = line.struck or start.cells.get("outcome") == "struck"
                item = self._read(Line(start.line, f"{start.text} {line.text}", struck))
            items += [item] if item else []
        return items

    def _unlisted(self, block: Block) -> Iterator[Fields]:
        """Lines with no bullets. Among predictions, the first may be a heading, and none is prose."""
        items = [item for line in block.lines if (item := self._read(line))]
        is_list = any(item.has_forecast for item in items)
        if block.level and not is_list:
            self._outline.enter(block.level, " ".join(item.text for item in items))
            return
        for index, item in enumerate(items):
            if item.has_forecast:
                yield self._row(item)
            elif _is_label(item.text, leads=index == 0 and is_list):
                self._outline.enter(markdown.LABEL, item.text)
            elif is_list or re.search(r"[:?] ?[<>~]?\d+ ?%?$", item.text):
                self._unreadable(item)
            else:
                self.prose.append(item.line)

    def _branches(self, items: list[_Item], above: tuple[str, ...] = ()) -> Iterator[Fields]:
        for item in items:
            shares = [child for child in item.children if child.has_forecast]
            if item.has_forecast:
                yield self._row(item, above)
                self.prose += [child.line for child in item.children if not _holds_forecast(child)]
                yield from self._branches([x for x in item.children if _holds_forecast(x)], above)
            elif item.cells["question"].endswith("?") and shares[1:] and shares == item.children:
                for child in shares:
                    own = {x: child.cells.get(x, "") for x in ("probability", "outcome")}
                    cells = item.cells | own | {"option": child.cells["question"]}
                    yield self._row(_Item(child.line, child.text, cells), above)
            elif shares[1:] and shares == item.children and _add_up(shares):
                self.batch.faults.add(
                    f"{self._place(item.line)}: the items in `{item.text[:80]}` add up to 100%. If they are "
                    "the options of one choice, end it with `?`. If they are not, make it a heading with `#`."
                )
            elif _holds_forecast(item):
                yield from self._branches(item.children, (*above, item.cells["question"]))
            elif _is_label(item.text, leads=False):
                self._outline.enter(markdown.LABEL, item.text)
            elif item.text:
                self._unreadable(item)

    def _row(self, item: _Item, above: tuple[str, ...] = ()) -> Fields:
        return Fields(self._place(item.line), item.cells, headings=(*self._outline.headings, *above))

    def _place(self, line: int) -> str:
        return f"{self.name}, line {line}"

    def _unreadable(self, item: _Item) -> None:
        cause = f"is over {LONGEST_LINE:,} characters long" if item.text[LONGEST_LINE:] else "has no forecast"
        self.batch.faults.add(
            f"{self._place(item.line)}: `{item.text[:80]}` {cause}.", f"Write, say, {_EXAMPLES}."
        )


def _add_up(items: list[_Item]) -> bool:
    try:
        return abs(sum(typed.probability(item.cells["probability"]) for item in items) - 1) <= ROUNDING
    except ValueError:
        return False


def _holds_forecast(item: _Item) -> bool:
    return item.has_forecast or any(map(_holds_forecast, item.children))


def _is_label(text: str, leads: bool) -> bool:
    """A few words that head what follows, such as `Weather:` or `WEATHER`."""
    is_short = len(text.split()) <= 2 or (text.isupper() and len(text) <= 60)
    return "%" not in text and (text.isupper() or leads or text.endswith(":")) and is_short
