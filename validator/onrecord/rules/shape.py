"""Each file is a record, and each name in it leads somewhere."""

from bisect import bisect
from collections.abc import Iterable

from onrecord.errors import did_you_mean
from onrecord.records.bets import Prediction, Run, Source
from onrecord.records.fields import KeyPath, Record
from onrecord.records.forecasts import Forecaster, Forecasts
from onrecord.records.ledger import Ledger
from onrecord.records.problems import Problem, Problems
from onrecord.records.rounds import Round
from onrecord.records.settings import SETTINGS_PATH
from onrecord.rules.registry import also, declare, rule

NEIGHBOURS = 50
"""How many ids on each side of a missing one are compared with it; comparing all would be quadratic."""

declare(
    "file",
    "All that lies under data/ is a plain file of a sane size, in a record's place and with a record's name. "
    "A file that was skipped could hide a bet from every other rule.",
    "Rename or move the file, or take it out of data/.",
    topic="shape",
)
declare(
    "yaml",
    "A record is one YAML mapping in UTF-8, with no duplicate key, alias or tag, so that it has one reading.",
    "Correct the YAML at this place.",
    topic="shape",
)
declare(
    "schema",
    "Each record holds the fields that its schema asks for, each of the right type.",
    "Correct the value; docs/format.md describes each field.",
    topic="shape",
)
declare(
    "unknown-key",
    "A misspelt key would otherwise drop its value without a word.",
    "Rename or remove the key.",
    topic="shape",
)
declare(
    "cut-text",
    "In bare text YAML takes ` #` for the start of a comment, so `see issue #4` loses its number.",
    "Put quotes around the text or, if this is a comment, a space after the `#`.",
    topic="shape",
    severity="warning",
)


@also("file")
def settings_exist(ledger: Ledger) -> Problems:
    if not ledger.exists(SETTINGS_PATH):
        yield Problem("there is no ledger here", fix="Start one with `onrecord init`.")


def _dangling(
    ledger: Ledger, kind: type[Record], references: Iterable[tuple[KeyPath, str | None]]
) -> Problems:
    for at, id in references:
        if id and not ledger.exists(path := kind.path_of(id)):
            place = bisect(known := ledger.ids(kind), id)
            hint = did_you_mean(id, known[max(0, place - NEIGHBOURS) : place + NEIGHBOURS]).strip()
            yield Problem(f"there is no {kind.__name__.lower()} `{id}`", at, fix=hint or f"Add {path}.")


@rule("reference", fix="Correct the id, or add the record that it names.")
def bet_references(bet: Prediction, ledger: Ledger) -> Problems:
    """Every run, source, bet and forecaster that a record names exists."""
    yield from _dangling(ledger, Run, [(("run",), bet.run)])
    yield from _dangling(ledger, Run, ((("reviewed", n), id) for n, id in enumerate(bet.reviewed)))
    yield from _dangling(ledger, Run, (((*at, "run"), act.run) for at, act in bet.acts()))
    for at, resolution in bet.resolutions():
        cited = (((*at, "evidence", n), id) for n, id in enumerate(resolution.evidence))
        yield from _dangling(ledger, Source, cited)
    if bet.leads:
        yield from _dangling(
            ledger, Source, ((("leads", n, "source"), x.source) for n, x in enumerate(bet.leads))
        )
    if bet.deprecated:
        yield from _dangling(
            ledger, Prediction, [(("deprecated", "superseded_by"), bet.deprecated.superseded_by)]
        )


@also("reference")
def run_reference(record: Source | Round | Forecaster, ledger: Ledger) -> Problems:
    yield from _dangling(ledger, Run, [(("run",), record.run)])


@also("reference")
def forecast_references(file: Forecasts, ledger: Ledger) -> Problems:
    yield from _dangling(ledger, Prediction, [((), file.prediction)])
    yield from _dangling(ledger, Forecaster, [((), file.forecaster)])
    yield from _dangling(
        ledger, Run, ((("forecasts", n, "run"), x.run) for n, x in enumerate(file.forecasts))
    )


@rule("missing-field", fix="Add the field.")
def missing_field(bet: Prediction, ledger: Ledger) -> Problems:
    """Only imported history may lack criteria, a deadline or the day of a resolution."""
    for name in ("criteria", "resolve_by"):
        if not getattr(bet, name) and not ledger.is_import(bet.run):
            yield Problem(f"the bet has no `{name}`", fix=f"Add `{name}`.")
    for at, resolution in ledger.judged_here(bet):
        if not resolution.date:
            yield Problem("the resolution has no `date`", at, fix="Add `date`: the day that you checked.")
