"""What was done to a bet after it was written, and by whom."""

from itertools import pairwise
from typing import NamedTuple

from onrecord.records.bets import Amendment, Prediction


class Revision(NamedTuple):
    amendment: Amendment
    changes: list[tuple[str, str, str]]
    """Each field that it changed, with its text before and after."""


class History(NamedTuple):
    revisions: list[Revision]
    sharpenings: list[Amendment]
    first_thesis: str | None
    """The only one that is sure to be the author's."""
    thesis_change: Amendment | None
    """The amendment that left the thesis as it is now, if that differs from the first."""
    thesis_changed_after_verdict: bool


def of(bet: Prediction) -> History:
    versions = bet.versions()
    revisions = [
        Revision(amendment, [(name, old.text_of(name), new.text_of(name)) for name in amendment.was.values])
        for amendment, (old, new) in zip(bet.amendments, pairwise(versions), strict=True)
    ]
    first_thesis = versions[0].thesis
    rewrites = [each for each in bet.amendments if "thesis" in each.was.values]
    change = rewrites[-1] if bet.thesis != first_thesis else None
    judged = [each.date for _, each in bet.resolutions() if each.date]
    return History(
        revisions=revisions,
        sharpenings=[each for each in bet.amendments if each.sharpens],
        first_thesis=first_thesis,
        thesis_change=change,
        thesis_changed_after_verdict=bool(change and judged and change.date > judged[0]),
    )
