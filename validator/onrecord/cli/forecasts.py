"""forecast and reveal."""

import os
from pathlib import Path

import click

from onrecord.cli import services
from onrecord.cli.options import PROBABILITY, completing
from onrecord.cli.output import progress, tell
from onrecord.cli.writing import ID, TEXT, ask, edits
from onrecord.editing import forecasts
from onrecord.editing.edit import Edit
from onrecord.editing.forecasts import Vault
from onrecord.errors import CannotRun
from onrecord.records.bets import Prediction
from onrecord.records.forecasts import Entry, Forecaster
from onrecord.remote import models, prompts
from onrecord.remote.fetching import Unreachable

optional_bet = click.argument("id", required=False, shell_complete=completing(Prediction))


def _vault(edit: Edit) -> Vault:
    folder = os.environ.get("ONRECORD_SECRETS") or Path(click.get_app_dir("onrecord"), "seals")
    return Vault(Path(folder), services.ledger_key_if_set(edit.ledger))


@click.command()
@optional_bet
@click.argument("probability", required=False, type=PROBABILITY)
@click.option("--note", type=TEXT, help="Your reasons.")
@click.option("--sealed", is_flag=True, help="Hide it until `onrecord reveal`.")
@click.option("--forecaster", type=ID, shell_complete=completing(Forecaster), help="By default your own.")
@click.option("--name", type=TEXT, help="The name to show, for a new forecaster.")
@click.option("--bot", is_flag=True, help="A new forecaster is a program, and not a person or a model.")
@click.option("--agent", is_flag=True, help="Have a model forecast this bet, or every open bet.")
@services.endpoint_options
@edits()
def forecast(
    edit: Edit,
    id: str | None,
    probability: float | None,
    note: str | None,
    sealed: bool,
    forecaster: str | None,
    name: str | None,
    bot: bool,
    agent: bool,
    endpoint: str | None,
    timeout: float,
) -> str:
    """Give the probability that a bet is confirmed, such as 70%."""
    ledger, vault = edit.ledger, _vault(edit) if sealed else None
    if agent and probability is not None:
        raise click.UsageError("With --agent the model gives the probability.")
    if agent:
        chosen = services.endpoints(endpoint, edit.model, timeout)
        bets = (
            [ledger.need(Prediction, id)]
            if id
            else [x for x in ledger.by_deadline() if ledger.status(x) == "open"]
        )
        edit.model, made = chosen[0].model, _ask_model(edit, bets, chosen)
    else:
        bet = ledger.need(Prediction, ask(id, "ID", "Which bet?"))
        p = ask(probability, "PROBABILITY", "How likely is it to be confirmed?", PROBABILITY)
        made = [(bet, Entry(at=ledger.now, p=p, note=note or None, served_model=edit.served_model))]
    if made:
        who = forecasts.forecaster_for(
            edit, forecaster, name, "agent" if edit.model else "bot" if bot else "person", edit.model
        )
        for bet, entry in made:
            if seal := forecasts.add(edit, bet, who, entry, vault).seal:
                edit.results.append(f"{seal}  {bet.id}")
    if vault:
        tell(
            f"What opens a seal is kept in {vault.folder}, outside the ledger. Back that folder up: "
            "a seal that you cannot open is scored as certain and wrong."
        )
    return f"Forecast on {made[0][0].id if len(made) == 1 else 'the open bets'}"


def _ask_model(
    edit: Edit, bets: list[Prediction], chosen: list[models.Endpoint]
) -> list[tuple[Prediction, Entry]]:
    made: list[tuple[Prediction, Entry]] = []
    for bet in progress(bets, long=2):
        try:
            answer = models.ask(chosen, prompts.for_bet(bet, edit.ledger))
        except Unreachable as error:
            if not made:
                raise
            tell(f"No forecast on {bet.id}. {error}")
            continue
        # A fallback that does not name itself is still known not to be the forecaster's model.
        served = answer.served_model or (answer.model if answer.model != chosen[0].model else None)
        made.append(
            (
                bet,
                Entry(
                    at=edit.ledger.now,
                    p=round(answer.percent / 100, 3),
                    note=answer.reasoning,
                    served_model=served,
                ),
            )
        )
    return made


@click.command()
@optional_bet
@edits(agent=False)
def reveal(edit: Edit, id: str | None) -> str:
    """Open your sealed forecasts on every bet that is no longer open, or on this one now."""
    vault = _vault(edit)
    lost = forecasts.reveal_due(edit, vault, edit.ledger.need(Prediction, id) if id else None)
    if lost:
        message = (
            f"{vault.folder} has nothing to open {', '.join(lost)}. Until it does, each is scored as wrong."
        )
        if not edit.contents:
            raise CannotRun(message)
        tell(message)
    return "Reveal sealed forecasts"
