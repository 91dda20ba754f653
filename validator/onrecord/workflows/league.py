"""The weekly job in which the ledger's models forecast every open bet."""

import time
from collections.abc import Iterable, Iterator
from functools import partial

from onrecord import environment
from onrecord.editing.desk import Desk
from onrecord.editing.edit import editing
from onrecord.errors import CannotRun, Stop
from onrecord.operations import agents, forecasts
from onrecord.operations.agents import Asking, AskModels
from onrecord.operations.forecasts import Forecast, Made
from onrecord.operations.research import Means
from onrecord.records.bets import Prediction
from onrecord.records.forecasts import Forecaster, Forecasts
from onrecord.records.identity import same_login
from onrecord.records.ledger import Ledger
from onrecord.remote.models import Declined
from onrecord.workflows.routine import maintainer_of
from onrecord.workflows.runner import Runner

SECONDS_BETWEEN_PUSHES = 600
"""A job that is cut off loses no more than this much asking."""


def request_for(ledger: Ledger) -> AskModels:
    """From the environment. It raises where the league could not run, so set-up can try it first."""
    models, options = environment.league()
    if "sealed" in options:
        environment.ledger_key(ledger)  # a runner's disk is thrown away, so only the key can open a seal
    return AskModels(
        environment.endpoints_of_each(None, models),
        vault=environment.vault(ledger) if "sealed" in options else None,
        research=Means(environment.providers()) if "research" in options else None,
    )


def play(runner: Runner, failures: list[Stop]) -> list[Made]:
    """A seal that will not open, or a model that fails, does not hold up the others."""
    desk, made = Desk(runner.root, maintainer_of(runner), runner.clock, notify=runner.notify), []
    failures += runner.land(partial(_reveal, runner, desk))
    ledger = runner.ledger()
    asking = Asking(desk, ledger, request_for(ledger))
    try:
        for batch in _batches(asking):
            made += runner.land(partial(_record, runner, desk, batch))
    except Stop as error:
        failures.append(error)
        return made
    if lasting := [each for each in asking.failures if not isinstance(each, Declined)]:
        failures.append(
            CannotRun(f"Some forecasts are missing. Run the workflow again for them. {lasting[-1]}")
        )
    return made


def _batches(answers: Iterable[Forecast]) -> Iterator[list[Forecast]]:
    batch, began = [], time.monotonic()
    for answer in answers:
        batch.append(answer)
        if time.monotonic() - began >= SECONDS_BETWEEN_PUSHES:
            yield batch
            batch, began = [], time.monotonic()
    if batch:
        yield batch


def _record(runner: Runner, desk: Desk, answers: list[Forecast]) -> list[Made]:
    with editing(desk) as edit:
        made = agents.record(edit, answers)
    runner.commit("Record the models' forecasts")
    return made


def _reveal(runner: Runner, desk: Desk) -> list[Stop]:
    """Returns what kept seals shut. A maintainer's own seals, which a runner may not hold, are no fault."""
    failures: list[Stop] = []
    with editing(desk) as edit:
        vault = environment.vault(edit.ledger)
        for bet in _due(edit.ledger, desk.operator):
            try:
                forecasts.reveal(edit, forecasts.RevealSeals(vault, bet))
            except CannotRun as error:
                failures.append(error)
    runner.commit("Reveal the models' sealed forecasts")
    return failures


def _due(ledger: Ledger, operator: str) -> list[str]:
    """The bets that take no more forecasts, and on which one of the operator's models has a shut seal."""
    own = {who.id for who in ledger.all(Forecaster) if who.model and same_login(who.operator, operator)}
    shut = (x for x in ledger.all(Forecasts) if x.forecaster in own and any(e.is_shut for e in x.forecasts))
    bets = dict.fromkeys(file.prediction for file in shut)
    return [id for id in bets if not ledger.takes_forecasts(ledger.need(Prediction, id))]
