"""The issues in which operators asked for records, as each record's `via` names them."""

from collections.abc import Iterator

from onrecord.records.bets import Run
from onrecord.records.fields import KeyPath, Record
from onrecord.records.forecasts import Forecasts


def vias_in(record: Record | None) -> Iterator[tuple[KeyPath, str]]:
    """In lower case, since GitHub takes an address in any."""
    if isinstance(record, Run) and record.via:
        yield ("via",), record.via.lower()
    elif isinstance(record, Forecasts):
        for index, entry in enumerate(record.forecasts):
            if entry.via:
                yield ("forecasts", index, "via"), entry.via.lower()


def repository_of(via: str) -> str:
    return via.lower().rpartition("/issues/")[0]


def number_of(via: str) -> int:
    return int(via.rpartition("/")[2])


def same_repository(one: str, other: str) -> bool:
    """By their owner and name, since one address may be a clone's and the other a page's."""
    first, second = (each.lower().rstrip("/").removesuffix(".git").split("/")[-2:] for each in (one, other))
    return first == second
