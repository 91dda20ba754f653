"""How a file's dates are read."""

import datetime as dt
from collections.abc import Iterable
from dataclasses import dataclass

from onrecord.errors import AtFault, setting
from onrecord.records import typed

When = dt.datetime | dt.date


@dataclass(frozen=True)
class Calendar:
    ledger_zone: dt.tzinfo
    file_zone: dt.tzinfo
    """For times that carry none."""
    day_first: bool | None = None

    def informed_by(self, texts: Iterable[str]) -> "Calendar":
        """One date such as 31/12/2027 settles the order for the whole file."""
        shown = {order: text for text in texts if text and (order := typed.shows_day_first(text)) is not None}
        if len(shown) > 1:
            raise AtFault(
                f"`{shown[True]}` has its day first, and `{shown[False]}` its month. Write all dates one way."
            )
        if self.day_first is not None and (odd := shown.get(not self.day_first)):
            raise AtFault(f"`{odd}` does not fit {setting('day_first', self.day_first)}. Check which it is.")
        return Calendar(self.ledger_zone, self.file_zone, next(iter(shown), self.day_first))

    def moment(self, text: str) -> When:
        value = typed.moment(text, self.day_first)
        if isinstance(value, dt.datetime):
            return value.replace(tzinfo=value.tzinfo or self.file_zone).astimezone(dt.UTC)
        return value

    def day(self, text: str) -> dt.date:
        value = self.moment(text)
        return value.astimezone(self.ledger_zone).date() if isinstance(value, dt.datetime) else value

    def deadline(self, text: str) -> dt.date:
        """A day, or the last day of a period."""
        return typed.period_end(text) or self.day(text)

    def time(self, text: str) -> dt.datetime | None:
        """None for a day. Many programs write a day as its midnight, so that is no time either."""
        value = self.moment(text)
        if isinstance(value, dt.datetime) and value.astimezone(self.file_zone).time() != dt.time():
            return value
        return None
