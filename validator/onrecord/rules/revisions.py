"""The honest ways to change the record: amend, correct and deprecate."""

from datetime import date
from itertools import pairwise

from onrecord.records.bets import Act, Amendment, Deprecation, Lead, Prediction
from onrecord.records.change import Change
from onrecord.records.forecasts import Forecaster
from onrecord.records.ledger import Ledger
from onrecord.records.problems import Problem, Problems
from onrecord.rules.independence import overlap
from onrecord.rules.registry import rule

AUTHOR_DAYS = 30
AUTHOR_SHARE = 10


@rule(
    "amendment-was", fix="Quote in `was` each field that you change, as it stood. `onrecord amend` does this."
)
def amendment_changes_something(bet: Prediction, ledger: Ledger) -> Problems:
    """`was` quotes exactly what stood, and only what changed, so that every earlier wording can be read."""
    for index, (old, new) in enumerate(pairwise(bet.versions())):
        quoted = bet.amendments[index].was.values
        if not quoted:
            yield Problem("the amendment quotes nothing", ("amendments", index, "was"))
        for name in quoted:
            if getattr(old, name) == getattr(new, name):
                yield Problem(f"the amendment leaves `{name}` as it was", ("amendments", index, "was", name))


@amendment_changes_something.also()
def amendment_quotes_exactly(change: Change) -> Problems:
    for old, bet in change.of(Prediction):
        if old is None and bet.amendments:
            fix = "Until a bet is merged, just edit its text."
            yield Problem(
                "a new bet has no earlier wording to quote", ("amendments",), path=bet.path, fix=fix
            )
        if old is None or len(bet.amendments) <= len(old.amendments):
            continue
        claimed = bet.versions()[len(old.amendments)]
        for index in range(len(old.amendments), len(bet.amendments)):
            for name in bet.amendments[index].was.values:
                if getattr(claimed, name) != getattr(old, name):
                    at = ("amendments", index, "was", name)
                    yield Problem(f"this is not the `{name}` that was merged", at, path=bet.path)


@rule("amended-and-resolved", fix="Send the amendment and the resolution as two pull requests.")
def amended_and_resolved(change: Change) -> Problems:
    """The change that resolves a bet leaves its wording and thesis alone, so that it is judged as written."""
    resolved = {bet.id for bet in change.resolved}
    for bet, at, act in change.acts:
        if isinstance(act, Amendment) and bet.id in resolved:
            yield Problem("the same change amends the bet and resolves it", at, ("resolution",), bet.path)


def _needs_open_bet(act: Act) -> bool:
    return isinstance(act, Deprecation) or (isinstance(act, Amendment) and act.sharpens)


@rule("not-open", fix="It is too late for this. Resolve the bet, or correct its resolution.")
def dated_while_open(bet: Prediction, ledger: Ledger) -> Problems:
    """Only an open bet can be sharpened or deprecated, by the date given and at the time of submission.
    A deprecated bet is never resolved."""
    for at, act in bet.acts():
        late = not isinstance(act, Lead) and act.date and act.date > (bet.resolve_by or date.max)
        if late and _needs_open_bet(act):
            yield Problem(
                f"this is dated after the bet ended on {bet.resolve_by}", (*at, "date"), ("resolve_by",)
            )
    if bet.deprecated and bet.resolution:
        fix = "Remove whichever came second."
        yield Problem("the bet is both resolved and deprecated", ("deprecated",), ("resolution",), fix=fix)


@dated_while_open.also()
def submitted_while_open(change: Change) -> Problems:
    for bet, at, act in change.acts:
        ended = (change.sent_on(act.run) or date.min) > (bet.resolve_by or date.max)
        if _needs_open_bet(act) and (status := change.closed_as(bet.id) or ("overdue" if ended else None)):
            yield Problem(f"the bet was already {status} when this was submitted", at, path=bet.path)


@rule("correction", fix="Use `onrecord resolve --correct`, once in a change.")
def overturned_by_something(bet: Prediction, ledger: Ledger) -> Problems:
    """`overturned` holds only resolutions that were merged and then replaced."""
    if bet.overturned and not bet.resolution:
        yield Problem("a resolution is overturned, and none takes its place", ("overturned",))


@overturned_by_something.also()
def overturned_was_merged(change: Change) -> Problems:
    for old, bet in change.of(Prediction):
        if len(bet.overturned) > (len(list(old.resolutions())) if old else 0):
            yield Problem(
                "`overturned` holds a resolution that was never merged", ("overturned",), path=bet.path
            )


def _author_too_late(bet: Prediction, ledger: Ledger, day: date) -> Problems:
    written = ledger.run(bet.run)
    if written and bet.deprecated and (shared := overlap(ledger.run(bet.deprecated.run), written)):
        life = ((bet.resolve_by or date.max) - written.date).days
        allowed = min(AUTHOR_DAYS, life // AUTHOR_SHARE)
        if (age := (day - written.date).days) > allowed:
            message = f"the run shares {shared} with the author, who had {allowed} days for this, not {age}"
            yield Problem(message, ("deprecated", "run"), path=bet.path)


def _others_forecast(bet: Prediction, ledger: Ledger, forecasts_in: Ledger) -> Problems:
    written = ledger.run(bet.run)
    if written and bet.deprecated and overlap(ledger.run(bet.deprecated.run), written):
        for file in forecasts_in.forecasts_on(bet):
            if (who := forecasts_in.get(Forecaster, file.forecaster)) and not written.is_by(who.operator):
                message = f"the author cannot deprecate it, because {who.id} has forecast on it"
                yield Problem(message, ("deprecated", "run"), path=bet.path)


def _as_dated(bet: Prediction, ledger: Ledger) -> Problems:
    if bet.deprecated:
        yield from _author_too_late(bet, ledger, bet.deprecated.date)
        yield from _others_forecast(bet, ledger, ledger)


@rule("author-deprecates", fix="Ask an independent operator to deprecate it.")
def author_deprecates(bet: Prediction, ledger: Ledger) -> Problems:
    """An author may deprecate a bet only within its first 30 days and the first tenth of its life, and while
    nobody else has forecast on it. Later, that would be a way out of a loss."""
    yield from _as_dated(bet, ledger)


@author_deprecates.also()
def author_submits_deprecation(change: Change) -> Problems:
    for bet, _, act in change.acts:
        if isinstance(act, Deprecation) and not any(_as_dated(bet, change.after)):
            yield from _others_forecast(bet, change.after, change.target)
            yield from _author_too_late(bet, change.after, change.sent_on(act.run) or act.date)


@rule("supersession-cycle", fix="Name a bet that does not lead back to this one.")
def supersession_cycle(bet: Prediction, ledger: Ledger) -> Problems:
    """`superseded_by` leads to another bet, never back to this one."""
    if bet.deprecated and any(each.id == bet.id for each in ledger.successors(bet)):
        yield Problem("following `superseded_by` leads back to this bet", ("deprecated", "superseded_by"))
