"""Having a model forecast."""

from dataclasses import dataclass, field, replace

from onrecord.editing.edit import Edit
from onrecord.editing.vault import Vault
from onrecord.operations.forecasts import Forecast, Made, Persona, forecast
from onrecord.records.bets import Prediction
from onrecord.remote import models, prompts
from onrecord.remote.fetching import Unreachable


@dataclass(frozen=True)
class AskModel:
    endpoints: tuple[models.Endpoint, ...]
    """The forecaster's model, and then its fallbacks."""
    bet: str | None = None
    """By default every open bet."""
    persona: Persona = field(default_factory=Persona)
    vault: Vault | None = None


def ask_model(edit: Edit, request: AskModel) -> list[Made]:
    ledger, model = edit.ledger, request.endpoints[0].model
    if request.bet:
        bets = [ledger.need(Prediction, request.bet)]
    else:
        bets = [bet for bet in ledger.by_deadline() if ledger.status(bet) == "open"]
    answers: dict[str, models.Answer[prompts.Percentage]] = {}
    with edit.waiting():
        for bet in edit.desk.progress(bets):
            try:
                answers[bet.id] = models.ask(request.endpoints, prompts.for_bet(bet, ledger))
            except Unreachable as error:
                if not answers:
                    raise
                edit.desk.notify(f"No forecast on {bet.id}. {error}")
    persona, made = replace(request.persona, model=model), []
    for id, answer in answers.items():
        # A fallback that does not name itself is still known not to be the forecaster's model.
        served = answer.served_model or (answer.model if answer.model != model else None)
        p = round(answer.value.percent / 100, 3)
        made.append(forecast(edit, Forecast(id, p, answer.value.reasoning, persona, request.vault, served)))
    return made
