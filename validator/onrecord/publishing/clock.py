"""Parts of a page that are true only for a time. clock.js shows and hides them by the reader's clock."""

import datetime as dt

from markupsafe import Markup


def during(now: dt.datetime, start: dt.datetime | None, end: dt.datetime | None) -> Markup:
    """The attributes of an element that shows from `start` until `end`. None leaves that side open.

    What had happened by `now` stays so, even for a reader whose clock is slow."""
    if end and end <= now:
        return Markup(" hidden")
    attributes = ""
    if start and now < start:
        attributes += f' hidden data-from="{start.isoformat()}"'
    if end:
        attributes += f' data-until="{end.isoformat()}"'
    return Markup(attributes)
