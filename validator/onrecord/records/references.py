"""The runs and sources that a record names, each with its place."""

from collections.abc import Iterator

from onrecord.records.bets import Prediction, Source
from onrecord.records.fields import KeyPath, Record
from onrecord.records.forecasts import Forecaster, Forecasts
from onrecord.records.rounds import Round

References = Iterator[tuple[KeyPath, str]]


def runs_named(record: Record) -> References:
    if isinstance(record, Prediction | Source | Round | Forecaster) and record.run:
        yield ("run",), record.run
    if isinstance(record, Prediction):
        for index, id in enumerate(record.reviewed):
            yield ("reviewed", index), id
        for at, act in record.acts():
            yield (*at, "run"), act.run
    elif isinstance(record, Forecasts):
        for index, entry in enumerate(record.forecasts):
            if entry.run:
                yield ("forecasts", index, "run"), entry.run


def sources_named(record: Record) -> References:
    if isinstance(record, Prediction):
        for at, verdict in record.verdicts():
            for index, id in enumerate(verdict.evidence):
                yield (*at, "evidence", index), id
        for index, lead in enumerate(record.leads):
            yield ("leads", index, "source"), lead.source
