"""What is merged stays as it was merged."""

from collections.abc import Iterable

from msgspec import structs

from onrecord.records.bets import AMENDABLE, FIXED_TERMS, Prediction, Run, Source
from onrecord.records.change import Change
from onrecord.records.fields import Record
from onrecord.records.forecasts import Entry, Forecaster, Forecasts
from onrecord.records.problems import Problem, Problems
from onrecord.records.rounds import Round
from onrecord.records.settings import Settings
from onrecord.rules.registry import also, rule


@rule("deleted", fix="Restore the file under its old name. To retire a bet, withdraw or deprecate it.")
def deleted(change: Change) -> Problems:
    """No record is deleted or renamed, or a loss could vanish."""
    for old, new in change.records:
        if old and not new and not change.after.exists(old.path):
            yield Problem("the record was deleted or renamed", path=old.path)


def _unchanged(old: Record, new: Record, names: Iterable[str], fix: str | None = None) -> Problems:
    for name in names:
        was, now = getattr(old, name), getattr(new, name)
        if was != now:
            # Dates are worth showing. Text is not repeated: it may have been removed for a good reason.
            shown = (
                f" from {was} to {now}" if name in ("starts", "resolve_by", "epoch") and was and now else ""
            )
            yield Problem(f"`{name}` was changed{shown}", (name,), path=new.path, fix=fix)


def _only_grows(old: Record, new: Record, names: Iterable[str]) -> Problems:
    for name in names:
        was = getattr(old, name)
        if getattr(new, name)[: len(was)] != was:
            message = f"an earlier item of `{name}` was changed, moved or dropped"
            yield Problem(message, (name,), path=new.path, fix="Put it back; new items go at the end.")


@rule("frozen", fix="Put back what was merged.")
def frozen_bet(change: Change) -> Problems:
    """Merged terms, resolutions, runs, sources, seals and forecasts never change, and lists of them only
    grow. Layout and comments are free, and so are a bet's title, tags and horizon."""
    for old, new in change.edited(Prediction):
        yield from _unchanged(old, new, (*FIXED_TERMS, "url", *(["deprecated"] if old.deprecated else [])))
        quoted = {name for each in new.amendments[len(old.amendments) :] for name in each.was.values}
        unquoted = [name for name in AMENDABLE if name not in quoted]
        yield from _unchanged(old, new, unquoted, "Put it back, and change it with `onrecord amend`.")
        yield from _only_grows(old, new, ("amendments", "leads"))
        if lost := sorted(set(old.reviewed) - set(new.reviewed)):
            yield Problem(f"`reviewed` no longer lists {', '.join(lost)}", ("reviewed",), path=new.path)
        was, now = ([each for _, each in bet.resolutions()] for bet in (old, new))
        if now[: len(was)] != was or (old.resolution and not new.resolution):
            fix = "Put it back. To overturn a resolution, use `onrecord resolve --correct`."
            yield Problem(
                "a merged resolution was changed or dropped", ("resolution",), path=new.path, fix=fix
            )


@also("frozen")
def frozen_unreadable(change: Change) -> Problems:
    fix = "A maintainer mends it by a direct push, which `audit` compares with its last readable state."
    for path in sorted(change.unreadable_before):
        yield Problem("this file is broken on the base, so no change to it can be judged", path=path, fix=fix)


@also("frozen")
def frozen_record(change: Change) -> Problems:
    for old, new in change.records:
        if isinstance(old, Run | Source | Round) and new:
            settling = isinstance(old, Round) and old.result is None
            yield from _unchanged(
                old, new, (x for x in old.__struct_fields__ if not (settling and x == "result"))
            )
        elif isinstance(old, Forecaster) and new:
            yield from _unchanged(old, new, ("operator", "kind", "model", "run"))
        elif isinstance(old, Settings) and new:
            yield from _unchanged(old, new, ("name", "epoch", "timezone"))
            yield from _only_grows(old, new, ("acknowledged", "authorities"))


def _kept(was: Entry, now: Entry) -> bool:
    return was == now or (was.reveal is None and was == structs.replace(now, reveal=None))


@also("frozen")
def frozen_forecast(change: Change) -> Problems:
    for old, new in change.edited(Forecasts):
        for index, was in enumerate(old.forecasts):
            if index >= len(new.forecasts) or not _kept(was, new.forecasts[index]):
                yield Problem(
                    f"forecast {index + 1} was changed or dropped", ("forecasts", index), path=new.path
                )
                break
