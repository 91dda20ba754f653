"""The calendar of deadlines."""

import datetime as dt

from icalendar import Calendar, Event, Timezone, TimezoneStandard, vText

from onrecord.records.bets import Prediction
from onrecord.records.ledger import Ledger
from onrecord.records.wording import printable

_ESCAPES = str.maketrans({"\\": r"\\", ";": r"\;", ",": r"\,", "\n": r"\n"})


class _Text(vText):
    """Text as RFC 5545 escapes it. The library would turn a backslash and an N into a line break."""

    def to_ical(self) -> bytes:
        return printable(str(self)).translate(_ESCAPES).encode()


def deadlines(ledger: Ledger, bets: list[Prediction]) -> bytes:
    settings = ledger.settings
    calendar = Calendar(prodid="-//onrecord//deadlines//EN", version="2.0")
    for key in ("name", "x-wr-calname"):  # the standard's key, and the one that most programs read
        calendar[key] = _Text(f"{settings.title}: deadlines")
    for bet in bets:
        if bet.resolve_by and not (bet.resolution or bet.deprecated):
            link = f"\n{settings.address(f'predictions/{bet.id}/')}" if settings.url else ""
            event = Event(
                uid=f"{bet.id}@{settings.name}.onrecord",
                summary=_Text(bet.heading),
                description=_Text(bet.statement + link),
            )
            event.add("dtstamp", ledger.start_of(settings.epoch))
            event.add("dtstart", bet.resolve_by)
            calendar.add_component(event)
    if not calendar.subcomponents:
        calendar.add_component(_utc())
    return bytes(calendar.to_ical())


def _utc() -> Timezone:
    """A calendar must hold at least one component, and a time zone is one that shows nothing."""
    standard = TimezoneStandard()
    standard.add("dtstart", dt.datetime(1970, 1, 1))  # noqa: DTZ001 (the format wants a local time)
    standard.add("tzoffsetfrom", dt.timedelta())
    standard.add("tzoffsetto", dt.timedelta())
    zone = Timezone(tzid="UTC")
    zone.add_component(standard)
    return zone
