"""forecast and reveal."""

from dataclasses import replace
from functools import partial

import click

from onrecord import environment
from onrecord.cli.asking import ask, ask_bet
from onrecord.cli.options import ID, PROBABILITY, TEXT, completing, optional_bet
from onrecord.cli.output import progress, tell
from onrecord.cli.writing import conclude, endpoint_options, writes
from onrecord.editing.desk import Desk
from onrecord.editing.edit import editing
from onrecord.operations import agents, forecasts
from onrecord.operations.agents import AskModel
from onrecord.operations.forecasts import Forecast, Persona, RevealSeals
from onrecord.records.forecasts import Forecaster


@click.command()
@optional_bet
@click.argument("probability", required=False, type=PROBABILITY)
@click.option("--note", type=TEXT, help="Your reasons.")
@click.option("--sealed", is_flag=True, help="Hide it until `onrecord reveal`.")
@click.option("--forecaster", type=ID, shell_complete=completing(Forecaster), help="By default your own.")
@click.option("--name", type=TEXT, help="The name to show, for a new forecaster.")
@click.option("--bot", is_flag=True, help="A new forecaster is a program, and not a person or a model.")
@click.option("--agent", is_flag=True, help="Have a model forecast this bet, or every open bet.")
@endpoint_options
@writes()
def forecast(
    desk: Desk,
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
) -> None:
    """Give the probability that a bet is confirmed, such as 70%."""
    ledger, persona = desk.read(), Persona(forecaster, name, bot)
    vault = environment.vault(ledger) if sealed else None
    if agent:
        if probability is not None:
            raise click.UsageError("With --agent the model gives the probability.")
        request = AskModel(environment.endpoints(endpoint, desk.model, timeout), id, persona, vault)
        with editing(replace(desk, progress=partial(progress, long=2))) as edit:
            made = agents.ask_model(edit, request)
    else:
        bet = ask_bet(id, ledger)
        p = ask(probability, "PROBABILITY", "How likely is it to be confirmed?", PROBABILITY)
        with editing(desk) as edit:
            made = [forecasts.forecast(edit, Forecast(bet.id, p, note, persona, vault))]
    if vault:
        tell(
            f"What opens a seal is kept in {vault.folder}, outside the ledger. Back that folder up: "
            "a seal that you cannot open is scored as certain and wrong."
        )
    seals = [f"{each.entry.seal}  {each.bet}" for each in made if each.entry.seal]
    conclude(edit, f"Forecast on {made[0].bet if len(made) == 1 else 'the open bets'}", results=seals)


@click.command()
@optional_bet
@writes(agent=False)
def reveal(desk: Desk, id: str | None) -> None:
    """Open your sealed forecasts on every bet that is no longer open, or on this one now."""
    with editing(desk) as edit:
        forecasts.reveal(edit, RevealSeals(environment.vault(edit.ledger), id))
    conclude(edit, "Reveal sealed forecasts")
