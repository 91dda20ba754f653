"""Contributors' text stays text, in a terminal, in a runner's log and in Markdown."""

import json
import re
from datetime import date

from onrecord.records.wording import printable


def defused(text: str) -> str:
    """A runner obeys `::` at the start of a line and `##[` anywhere in it."""
    return re.sub(r"(?m)^(\s*):(?=:)", r"\1: ", text).replace("##[", "## [")


def as_json(value: object) -> str:
    """No line of JSON starts with `::`, and an escape hides `##[` with no loss."""
    return json.dumps(value, indent=2, allow_nan=False, default=date.isoformat).replace("##[", "#\\u0023[")


def in_markdown(text: str) -> str:
    """Character references show as typed, and start no markup."""
    lines = printable(text).split("\n")
    return "<br>".join(
        re.sub(r"[^\w ,.;'\"?-]|_", lambda found: f"&#{ord(found[0])};", line) for line in lines
    )
