"""Contributors' text stays text, in a terminal, in a runner's log and in Markdown."""

import json
import re

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Control characters could move the cursor or reorder a line, so they are spelt out."""
    return _CONTROLS.sub(lambda found: ascii(found[0])[1:-1], text)


def one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def defused(text: str) -> str:
    """A runner obeys `::` at the start of a line and `##[` anywhere in it."""
    return re.sub(r"(?m)^(\s*):(?=:)", r"\1: ", text).replace("##[", "## [")


def as_json(value: object) -> str:
    """No line of JSON starts with `::`, and an escape hides `##[` with no loss."""
    return json.dumps(value, indent=2, allow_nan=False).replace("##[", "#\\u0023[")


def in_markdown(text: str) -> str:
    """Character references show as typed, and start no markup."""
    lines = printable(text).split("\n")
    return "<br>".join(
        re.sub(r"[^\w ,.;'\"?-]|_", lambda found: f"&#{ord(found[0])};", line) for line in lines
    )


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
