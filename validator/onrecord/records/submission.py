"""Who asks for a change, when, and by which way."""

import datetime as dt
from dataclasses import dataclass
from typing import Literal

Way = Literal["command", "pull request", "issue"]
Now = dt.datetime | dt.date
"""A date stands for the start of that day in the ledger's time zone."""


@dataclass(frozen=True)
class Submission:
    operator: str | None
    """None only for a check on somebody's own machine that names nobody."""
    time: Now
    way: Way = "command"
    via: str | None = None
    """The issue that is known to have asked for exactly this change."""
    unconfirmed: str | None = None
    """Why an issue that the change names is not known to have."""
