"""Finds a page's copy in the Wayback Machine."""

import datetime as dt

import msgspec
from msgspec import Struct

from onrecord.records.fields import Url
from onrecord.remote.calling import call
from onrecord.remote.fetching import SECONDS, Unreachable

WAYBACK = "https://archive.org"


class _Snapshot(Struct):
    url: Url
    available: bool = True


class _Snapshots(Struct):
    closest: _Snapshot | None = None


class _Availability(Struct):
    archived_snapshots: _Snapshots


def nearest_copy(wayback: str, url: str, day: dt.date) -> str | None:
    """The address of the copy that was taken nearest to a day, if there is any."""
    query = {"url": url, "timestamp": f"{day:%Y%m%d}"}
    response = call("GET", f"{wayback.rstrip('/')}/wayback/available", seconds=SECONDS, params=query)
    try:
        closest = msgspec.json.decode(response.content, type=_Availability).archived_snapshots.closest
    except (msgspec.MsgspecError, ValueError, RecursionError):
        raise Unreachable("its reply is malformed") from None
    return closest.url if closest and closest.available else None
