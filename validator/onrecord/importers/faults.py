"""What is wrong with a file, gathered so that one attempt shows all of it."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from onrecord.errors import AtFault, setting
from onrecord.records import typed

T = TypeVar("T")
MOST_FAULTS = 50


class AbsurdDate(AtFault):
    """A date that is well written, but in a year such as 139 or 9999."""


class Faults:
    def __init__(self) -> None:
        self._messages: dict[str, None] = {}
        self._advice: dict[str, None] = {}

    def add(self, message: str, advice: str | None = None) -> None:
        """Advice that several faults share is given once, at the end."""
        self._advice |= {advice: None} if advice else {}
        if len(self._messages) == MOST_FAULTS:
            raise _TooMany(self._report(f"Nothing was written. These are the first {MOST_FAULTS} faults:"))
        self._messages[message] = None

    @contextmanager
    def noted(self) -> Iterator[None]:
        """A fault ends the block, and the work goes on after it."""
        try:
            yield
        except _TooMany:
            raise
        except AtFault as fault:
            self.add(str(fault))

    def require_none(self) -> None:
        if len(self._messages) == 1:
            raise AtFault(" ".join([*self._messages, *self._advice]))
        if self._messages:
            raise AtFault(self._report(f"Nothing was written, because of {len(self._messages)} faults:"))

    def _report(self, heading: str) -> str:
        return "\n".join(["\n  ".join([heading, *sorted(self._messages, key=_line_of)]), *self._advice])


def _line_of(message: str) -> int:
    found = re.search(r", (?:line|row) (\d{1,9})", message)
    return int(found[1]) if found else 0


class _TooMany(AtFault):
    pass


def convert_at(place: str, text: str, convert: Callable[[str], T | None]) -> T | None:
    """None for empty text."""
    if not text:
        return None
    with faults_at(place):
        return convert(text)


@contextmanager
def faults_at(place: str) -> Iterator[None]:
    """A value that will not do becomes a fault that names its place."""
    try:
        yield
    except typed.Unclear as error:
        orders = f"{setting('day_first', True)} or {setting('day_first', False)}"
        raise AtFault(f"{place}: {error}. Settle it with {orders}.") from None
    except typed.FarOff as error:
        raise AbsurdDate(f"{place}: {error}.") from None
    except ValueError as error:
        raise AtFault(f"{place}: {str(error).rstrip('.')}. Correct it, and try again.") from None
