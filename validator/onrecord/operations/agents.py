"""Having models forecast."""

import datetime as dt
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from onrecord.editing.desk import Desk
from onrecord.editing.edit import Edit
from onrecord.editing.vault import Vault
from onrecord.errors import AtFault, BadRequest, setting
from onrecord.operations.forecasts import Forecast, Made, Persona, forecast, forecaster_for
from onrecord.operations.research import Means, for_forecasting, on_bet
from onrecord.proofs.research import Passage
from onrecord.records.bets import Prediction
from onrecord.records.forecasts import Forecasts
from onrecord.records.ledger import Ledger
from onrecord.records.wording import plural
from onrecord.remote import forecasting, models
from onrecord.remote.fetching import Unreachable

FRESH_HOURS = 12
"""A model is not asked about a bet again for so long, which lets an interrupted run go on."""
MOST_FAILURES = 3
"""After so many in a row, a model is taken to be down."""
MOST_PASSAGES = 16


@dataclass(frozen=True)
class AskModels:
    models: tuple[tuple[models.Endpoint, ...], ...]
    """For each forecaster, its model and then its fallbacks."""
    bet: str | None = None
    """By default every bet that takes forecasts."""
    persona: Persona = field(default_factory=Persona)
    vault: Vault | None = None
    research: Means | None = None
    again: bool = False


class Asking:
    """Iterating asks the models, and yields each forecast as it comes. It writes nothing."""

    def __init__(self, desk: Desk, ledger: Ledger, request: AskModels) -> None:
        self._desk, self._ledger, self._request = desk, ledger, request
        self.failures: list[Unreachable] = []
        self._failures_in_a_row: Counter[str] = Counter()
        self._endpoints = {each[0].model: each for each in request.models}
        if len(self._endpoints) > 1 and (request.persona.id or request.persona.name):
            raise BadRequest("Each model has a forecaster of its own, so none can be named for several.")
        self._kept = 0
        self._waiting = self._plan()

    def _plan(self) -> list[tuple[Prediction, list[str]]]:
        """Each bet, with the models that have yet to forecast it."""
        ledger, request = self._ledger, self._request
        bets = [ledger.need(Prediction, request.bet)] if request.bet else ledger.by_deadline()
        bets = [bet for bet in bets if ledger.takes_forecasts(bet)]
        if request.bet and not bets:
            raise AtFault(f"{request.bet} takes no more forecasts, so no model was asked.")
        if request.again or (request.bet and len(self._endpoints) == 1):
            return [(bet, list(self._endpoints)) for bet in bets]
        trial = Edit(self._desk)
        ids = {model: forecaster_for(trial, self._persona(model)).id for model in self._endpoints}
        plan = [(bet, [model for model, id in ids.items() if not self._is_fresh(bet, id)]) for bet in bets]
        self._kept = sum(len(ids) - len(waiting) for _, waiting in plan)
        if self._kept:
            self._desk.notify(
                f"Keeping {plural(self._kept, 'forecast')} from the last {FRESH_HOURS} hours. "
                f"To ask anew, add {setting('again', True)}."
            )
        return [(bet, waiting) for bet, waiting in plan if waiting]

    def _persona(self, model: str) -> Persona:
        return replace(self._request.persona, model=model)

    def _is_fresh(self, bet: Prediction, forecaster: str) -> bool:
        file = self._ledger.get(Forecasts, f"{bet.id}/{forecaster}")
        latest = self._ledger.latest(file) if file else None
        since = self._ledger.now - dt.timedelta(hours=FRESH_HOURS)
        return bool(latest and latest.at and not latest.withdrawn and latest.at > since)

    def __iter__(self) -> Iterator[Forecast]:
        """It raises at the end if it has nothing but failures to show."""
        answered = self._kept > 0
        for bet, waiting in self._waiting:
            working = [model for model in waiting if self._failures_in_a_row[model] < MOST_FAILURES]
            evidence = self._evidence(bet) if working else None
            for model in working if evidence is not None else ():
                if answer := self._ask(model, bet, evidence or ()):
                    answered = True
                    yield answer
        if self.failures and not answered:
            raise Unreachable(f"No forecast was made. {self.failures[-1]}")

    def _evidence(self, bet: Prediction) -> Sequence[Passage] | None:
        """None where a search failed, since a forecast would then pass for one that had the evidence."""
        if not self._request.research:
            return ()
        try:
            found = on_bet(self._ledger, bet.id, self._request.research)
            return for_forecasting(found, MOST_PASSAGES)
        except Unreachable as error:
            self._failed(bet, error)
            return None

    def _ask(self, model: str, bet: Prediction, evidence: Sequence[Passage]) -> Forecast | None:
        vault = self._request.vault
        try:
            answer = models.ask(
                self._endpoints[model], forecasting.for_bet(bet, self._ledger, evidence, bool(vault))
            )
        except Unreachable as error:
            self._failed(bet, error)
            self._failures_in_a_row[model] += 1
            if isinstance(error, models.Declined):
                self._failures_in_a_row[model] = 0
            if self._failures_in_a_row[model] == MOST_FAILURES:
                self._desk.notify(f"{model} failed {MOST_FAILURES} times in a row, so it is asked no more.")
            return None
        self._failures_in_a_row[model] = 0
        self._desk.notify(f"{model} has forecast on {bet.id}.")
        # A fallback that does not name itself is still known not to be the forecaster's model.
        served = answer.served_model or (answer.model if answer.model != model else None)
        note = answer.value.reasoning or ""
        if self._request.research:
            note += (
                f"\n\nEvidence shown: {' '.join(dict.fromkeys(x.url for x in evidence)) or 'none was found'}"
            )
        return Forecast(bet.id, answer.value.value, note.strip(), self._persona(model), vault, served)

    def _failed(self, bet: Prediction, error: Unreachable) -> None:
        self.failures.append(error)
        self._desk.notify(f"No forecast on {bet.id}. {error}")


def record(edit: Edit, answers: Sequence[Forecast]) -> list[Made]:
    """A bet may have closed while a model was answering."""
    made = []
    for answer in answers:
        if edit.ledger.takes_forecasts(edit.ledger.need(Prediction, answer.bet)):
            made.append(forecast(edit, answer))
        else:
            edit.desk.notify(f"No forecast on {answer.bet}, which has closed meanwhile.")
    return made


def ask_models(edit: Edit, request: AskModels) -> list[Made]:
    """All in one edit."""
    asking = Asking(edit.desk, edit.ledger, request)
    with edit.waiting():
        answers = list(asking)
    return record(edit, answers)
