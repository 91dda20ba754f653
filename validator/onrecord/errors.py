"""The two ways in which a command stops, each with the exit code that the contract gives it."""

from collections.abc import Iterable
from difflib import get_close_matches


class Stop(Exception):
    """A problem that the user can act on: the message names the place, the cause and the fix."""

    exit_code: int


class AtFault(Stop):
    """The ledger, the change or the input is wrong."""

    exit_code = 1


class CannotRun(Stop):
    """Nothing was judged, because something that the command needs is missing."""

    exit_code = 2


def did_you_mean(word: str, known: Iterable[str], most: int = 1) -> str:
    """A sentence that offers the nearest known words, or nothing where none is near."""
    nearest = get_close_matches(word[:100].lower(), list(known), n=most, cutoff=0.55)
    return f" Did you mean {' or '.join(f'`{name}`' for name in nearest)}?" if nearest else ""
