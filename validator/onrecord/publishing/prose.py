"""The owner's own pages, whose figures are filled in and whose claims are tested at each build."""

import re
import traceback
from collections.abc import Callable, Iterator
from html import unescape
from typing import NamedTuple

import msgspec
from jinja2 import StrictUndefined, TemplateSyntaxError
from jinja2.sandbox import ImmutableSandboxedEnvironment

from onrecord.errors import AtFault
from onrecord.publishing.numbers import UNKNOWN
from onrecord.publishing.rendering import FILTERS
from onrecord.records.fields import ID_PATTERN, Data
from onrecord.records.ledger import Ledger
from onrecord.records.parsing import Malformed, decode
from onrecord.records.trees import Unreadable
from onrecord.records.wording import printable

FOLDER = "pages"


class Prose(NamedTuple):
    address: str
    title: str
    markdown: str


class _Stale(Exception):
    pass


def _claim(holds: object, words: str) -> str:
    if not holds:
        raise _Stale(f'the claim "{words}" is no longer true')
    return words


def _as_text(value: object) -> str:
    """A character reference shows as its character, and is neither Markdown nor HTML."""
    text = UNKNOWN if value is None else printable(str(value))
    return re.sub(r"^[-\s]|(?<=\d)\.(?= |$)|[^\w ,./%-]|_", lambda found: f"&#{ord(found[0])};", text)


def pages(ledger: Ledger, figures: Data, site_has: Callable[[str], bool]) -> Iterator[Prose]:
    paths = sorted(each for each in ledger.tree.files(FOLDER) if each.endswith(".md"))

    def link(address: str) -> str:
        is_page = address == "" or address.endswith("/")
        file = f"{address}index.md" if is_page else address
        if f"{address[:-1]}.md" not in paths and not site_has(file):
            raise _Stale(f"the site has no `{address}`")
        return f"../../{file}"

    sandbox = ImmutableSandboxedEnvironment(undefined=StrictUndefined, finalize=_as_text)
    sandbox.filters |= FILTERS
    # Plain data alone: a record's methods would lead out of the sandbox.
    context = {**msgspec.json.decode(msgspec.json.encode(figures)), "claim": _claim, "link": link}
    for path in paths:
        if not (name := re.fullmatch(rf"{FOLDER}/({ID_PATTERN})\.md", path)):
            raise AtFault(f"{path}: a page's name is lower-case letters, digits and hyphens. Rename it.")
        try:
            markdown = sandbox.from_string(decode(ledger.tree.read(path) or b"")).render(context)
        except (Malformed, Unreadable) as error:
            raise AtFault(f"{path}: {error.cause}. {error.fix}") from None
        except Exception as error:  # a template can raise anything
            raise AtFault(f"{path}:{_line_of(error)}: {error}. Reword the page.") from None
        heading = re.search(r"(?m)^# +(.+?)\s*$", markdown)
        title = unescape(heading[1]) if heading else name[1].replace("-", " ").capitalize()
        yield Prose(f"{FOLDER}/{name[1]}/", title, markdown if heading else f"# {title}\n\n{markdown}")


def _line_of(error: Exception) -> int:
    if isinstance(error, TemplateSyntaxError):
        return error.lineno
    frames = traceback.extract_tb(error.__traceback__)
    return next((each.lineno or 1 for each in reversed(frames) if each.filename == "<template>"), 1)
