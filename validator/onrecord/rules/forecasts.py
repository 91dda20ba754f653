"""A forecast is made while the outcome is unknown."""

from datetime import date, timedelta

from onrecord.records.bets import Prediction
from onrecord.records.change import Change
from onrecord.records.fields import KeyPath
from onrecord.records.forecasts import Entry
from onrecord.records.problems import Problem, Problems
from onrecord.rules.registry import rule

PROMPT = timedelta(hours=1)


@rule("forecast-late", fix="Forecast only on an open bet, and submit it at once.")
def forecast_late(change: Change) -> Problems:
    """An entry is submitted while its bet is open, by the end of `closes` if the bet has that, and when it
    is at most `policy.grace_hours` old."""
    hours = change.target.settings.policy.grace_hours
    for file, at, entry in change.new_entries:
        bet = change.after.get(Prediction, file.prediction)
        if change.closed_as(file.prediction):
            yield _too_late(change, change.target.need(Prediction, file.prediction), at, file.path)
        elif bet and (
            bet.resolution or bet.deprecated or (change.submission and change.after.status(bet) != "open")
        ):
            yield Problem(f"this change leaves the bet {change.after.status(bet)}", at, path=file.path)
        elif bet and bet.closes and _latest_day(change, entry) > bet.closes:
            yield Problem(f"the last day for forecasts on this bet was {bet.closes}", at, path=file.path)
        elif change.submission and entry.at and change.after.now - entry.at > timedelta(hours=hours):
            message = f"the entry was more than {hours:g} hours old when it was submitted"
            yield Problem(message, (*at, "at"), path=file.path, fix="Date it to now with `onrecord redate`.")


def _latest_day(change: Change, entry: Entry) -> date:
    """A replay knows only that an entry was submitted no earlier than it says."""
    stated = change.after.day_of(entry.at) if entry.at else date.min
    return max(stated, change.after.today) if change.submission else stated


def _too_late(change: Change, bet: Prediction, at: KeyPath, path: str) -> Problem:
    """A verdict has a day and no time, so the message says only as much as that shows."""
    status, verdict = change.target.status(bet), bet.deprecated or bet.resolution
    if verdict is None:
        return Problem(f"the bet had ended, on {bet.resolve_by}, when this was submitted", at, path=path)
    message = f"the bet was {status} on {verdict.date}" if verdict.date else f"the bet is {status}"
    at_the_start = change.before.get(Prediction, bet.id)
    was_open = at_the_start and not (at_the_start.resolution or at_the_start.deprecated)
    if was_open or (change.submission and verdict.date and verdict.date > change.after.today):
        fix = "Nothing was wrong with it, but a settled bet takes no more forecasts. Remove the entry."
        return Problem(f"{message}, while this forecast waited to be merged", at, path=path, fix=fix)
    return Problem(f"{message}, before this forecast reached the ledger", at, path=path)


@rule("forecast-delayed", fix="Run `onrecord redate`, or wait for a reviewer.", severity="warning")
def forecast_delayed(change: Change) -> Problems:
    """An entry that is over an hour old when it is submitted may have been held back until it looked good. So
    it never lands by itself."""
    for file, at, entry in change.new_entries if change.submission else ():
        if entry.at and change.after.now - entry.at > PROMPT:
            yield Problem("the entry was over an hour old when it was submitted", (*at, "at"), path=file.path)
