"""Templates to HTML, escaped so that record text stays text even where a builder reads it as Markdown."""

import datetime as dt
import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import lru_cache
from html import escape
from typing import NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from onrecord.assets import ASSETS
from onrecord.publishing.numbers import figure, percent, span
from onrecord.records.wording import plural, printable

SITE = ASSETS / "site"
LONGEST_COMPARED = 2_000
# A line end could start a Markdown block, and a tab would be expanded. Brackets are links to some builders.
_SPECIAL = re.compile(r"[\n\t{\[`\\]")
_WORD = re.compile(r"\s*\S+|\s+")


class Page(NamedTuple):
    """What the theme is put around."""

    address: str
    title: str
    description: str
    section: str
    """The address in the menu that it lies under."""
    html: str


def as_html(value: object) -> object:
    if not isinstance(value, str) or isinstance(value, Markup):
        return value
    return _escaped(value)


@lru_cache(maxsize=1024)  # a page shows most of its texts more than once, and pages share their labels
def _escaped(value: str) -> Markup:
    return Markup(_SPECIAL.sub(lambda found: f"&#{ord(found[0])};", escape(printable(value))))


def day(value: dt.date | str) -> str:
    if isinstance(value, str):  # an owner's page gets its dates as JSON has them
        value = dt.datetime.fromisoformat(value) if "T" in value else dt.date.fromisoformat(value)
    if isinstance(value, dt.datetime):
        value = value.astimezone(dt.UTC)
        return f"{value.day} {value:%b %Y, %H:%M} UTC"
    return f"{value.day} {value:%b %Y}"


FILTERS = {"day": day, "figure": figure, "percent": percent, "span": span, "count": plural}


def word_changes(old: str, new: str) -> Iterator[tuple[str, str, str]]:
    """Runs of text that were kept, removed and added."""
    before, after = _WORD.findall(old), _WORD.findall(new)
    if max(len(before), len(after)) > LONGEST_COMPARED:
        yield "", old, new
        return
    for change, i, j, k, m in SequenceMatcher(None, before, after).get_opcodes():
        was, now = "".join(before[i:j]), "".join(after[k:m])
        yield (was, "", "") if change == "equal" else ("", was, now)


def environment() -> Environment:
    templates = Environment(
        loader=FileSystemLoader(SITE / "templates"),
        autoescape=True,
        finalize=as_html,
        undefined=StrictUndefined,
        trim_blocks=True,
        auto_reload=False,
    )
    templates.filters |= FILTERS
    templates.globals["word_changes"] = word_changes
    return templates
