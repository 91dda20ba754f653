"""Tables of figures for a terminal."""

from collections.abc import Iterator, Sequence

from tabulate import tabulate

from onrecord.records.wording import one_line
from onrecord.scoring.figures import Interval

MOST_ROWS = 20
WIDEST_CELL = 60
UNKNOWN = "-"


def shown(value: float | None, form: str = ".3f") -> str:
    return UNKNOWN if value is None else format(value, form)


def span(interval: Interval | None, form: str = ".3f") -> str:
    return f"{interval[0]:{form}} to {interval[1]:{form}}" if interval else UNKNOWN


def tabled(
    title: str, headers: str, rows: Sequence[Sequence[object]], left: int = 1, most: int = MOST_ROWS
) -> Iterator[str]:
    """Nothing, where there are no rows. The first `left` columns hold words, and the others numbers."""
    if not rows:
        return
    cells = [[one_line(str(cell))[:WIDEST_CELL] for cell in row] for row in rows[:most]]
    align = ["left"] * left + ["right"] * (len(cells[0]) - left)
    lines = [title, tabulate(cells, headers.split(", "), disable_numparse=True, colalign=align)]
    if len(rows) > most:
        lines.append(f"... and {len(rows) - most:,} more, in the JSON")
    yield "\n".join(lines)
