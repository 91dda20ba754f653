"""The lines and tables of a Markdown or text file, each with the headings that it stands under."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise
from typing import TYPE_CHECKING

from onrecord.errors import AtFault

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

LARGEST_DOCUMENT = 2 * 2**20
LABEL = 7
"""The level of a heading that is only a line of text, which is below all six of Markdown's."""
_ALL_BOLD = re.compile(r"\*\*[^*\n]{1,60}\*\*:?")
_COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)
_FRONT_MATTER = re.compile(r"---\r?\n\w+:.*?\n---\r?\n", re.DOTALL)


@dataclass(frozen=True)
class Line:
    number: int
    text: str
    """Without its markup."""
    struck: bool = False


@dataclass(frozen=True)
class Block:
    """A heading, a paragraph, or the text of a list's item."""

    lines: list[Line]
    level: int = 0
    """Of a heading, from 1."""
    depth: int = 0
    """How many lists it stands in."""
    bulleted: bool = False


@dataclass(frozen=True)
class Grid:
    rows: list[tuple[int, list[str]]] = field(default_factory=list)
    """Each with the number of its line. The first is the header."""


class Outline:
    """Follows a document's headings. Its title stands over everything, and so tells nothing apart."""

    def __init__(self, parts: Sequence[Block | Grid]) -> None:
        headings = [part for part in parts if isinstance(part, Block) and part.level]
        has_title = headings[1:] and headings[0].level < min(each.level for each in headings[1:])
        self._title = headings[0] if has_title else None
        self._open: dict[int, str] = {}

    def enter(self, level: int, text: str) -> None:
        self.leave(level)
        if text and not (self._title and level == self._title.level):
            self._open[level] = text.removesuffix(":")

    def leave(self, level: int) -> None:
        self._open = {above: text for above, text in self._open.items() if above < level}

    @property
    def headings(self) -> tuple[str, ...]:
        return tuple(self._open.values())


def parts_of(name: str, text: str) -> list[Block | Grid]:
    if len(text) > LARGEST_DOCUMENT:
        raise AtFault(
            f"{name} is over {LARGEST_DOCUMENT // 2**20} MiB, which is too long for a list or for Markdown. "
            "Split it, or save it as CSV."
        )
    front = found[0] if (found := _FRONT_MATTER.match(text)) else ""
    # Markdown would turn a NUL into a character that looks like text.
    return list(_parts(_uncommented(text.removeprefix(front).replace("\0", "")), 1 + front.count("\n")))


def _uncommented(text: str) -> str:
    """What the author hid from readers is not published. The lines keep their numbers."""
    body, end, rest = text.rpartition("-->")
    return _COMMENT.sub(lambda found: "\n" * found[0].count("\n"), body + end) + rest


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt  # slow to load, and a CSV file does without it

    # In a text file, an indented line is no code, `<50` opens no tag, and `[secret]: 50%` defines no link.
    parser = MarkdownIt("commonmark", {"html": False})
    return parser.enable(["table", "strikethrough"]).disable(["code", "reference"])


def _parts(text: str, first_line: int, fenced: bool = False) -> Iterator[Block | Grid]:
    tokens, depth, bulleted, grid = _parser().parse(text), 0, False, Grid()
    for token, following in pairwise([*tokens, *tokens[-1:]]):
        number = first_line + (token.map[0] if token.map else 0)
        match token.type:
            case "list_item_open" | "list_item_close":
                depth, bulleted = depth + token.nesting, token.nesting > 0
            case "heading_open":
                yield Block(_lines(following, number), level=int(token.tag[1]))
            case "paragraph_open" if not depth and _ALL_BOLD.fullmatch(following.content):
                yield Block(_lines(following, number), level=LABEL)
            case "paragraph_open":
                yield Block(_lines(following, number), depth=depth, bulleted=bulleted)
                bulleted = False
            case "fence" if not fenced:
                yield from _parts(token.content, number + 1, fenced=True)
            case "fence":
                yield Block([Line(number + 1 + n, line) for n, line in enumerate(token.content.splitlines())])
            case "tr_open":
                grid.rows.append((number, []))
            case "th_open" | "td_open":
                grid.rows[-1][1].append(_lines(following, number)[0].text)
            case "table_close":
                yield grid
                grid = Grid()


def _lines(inline: "Token", first_line: int) -> list[Line]:
    pieces: list[list[str]] = [[]]
    struck = set()
    for child in inline.children or ():
        if child.type in ("softbreak", "hardbreak"):
            pieces.append([])
        elif child.type == "s_open":
            struck.add(len(pieces) - 1)
        else:
            pieces[-1].append(child.content)
    return [Line(first_line + n, "".join(each).strip(), n in struck) for n, each in enumerate(pieces)]
