"""forecast and reveal."""

from dataclasses import replace
from functools import partial

import click

from onrecord import environment
from onrecord.cli.asking import ask_bet
from onrecord.cli.options import ID, TEXT, completing, optional_bet
from onrecord.cli.output import progress, tell
from onrecord.cli.questions import TAKES_NEGATIVE_NUMBERS, ask_value, no_unknown_flags
from onrecord.cli.writing import conclude, endpoint_options, writes
from onrecord.editing.desk import Desk
from onrecord.editing.edit import editing
from onrecord.operations import agents, forecasts
from onrecord.operations.agents import AskModel
from onrecord.operations.forecasts import Forecast, Persona, RevealSeals, Withdraw
from onrecord.records.forecasts import Forecaster


@click.command(context_settings=TAKES_NEGATIVE_NUMBERS)
@optional_bet
@click.argument("value", nargs=-1, type=TEXT)
@click.option("--note", type=TEXT, help="Your reasons.")
@click.option("--sealed", is_flag=True, help="Hide it until `onrecord reveal`.")
@click.option("--withdraw", is_flag=True, help="Withdraw your standing forecast.")
@click.option("--forecaster", type=ID, shell_complete=completing(Forecaster), help="By default your own.")
@click.option("--name", type=TEXT, help="The name to show, for a new forecaster.")
@click.option("--bot", is_flag=True, help="A new forecaster is a program, and not a person or a model.")
@click.option("--agent", is_flag=True, help="Have a model forecast this bet, or every open bet.")
@endpoint_options
@writes()
def forecast(
    desk: Desk,
    id: str | None,
    value: tuple[str, ...],
    note: str | None,
    sealed: bool,
    withdraw: bool,
    forecaster: str | None,
    name: str | None,
    bot: bool,
    agent: bool,
    endpoint: str | None,
    timeout: float,
) -> None:
    """Forecast on a bet: `70%`, or `Red=60% Green=40%`, or rising numbers or dates such as `2 3 5`."""
    no_unknown_flags(id, *value)
    if withdraw and (value or sealed or agent):
        raise click.UsageError("--withdraw takes no value, and goes with neither --sealed nor --agent.")
    ledger, persona = desk.read(), Persona(forecaster, name, bot)
    vault = environment.vault(ledger) if sealed else None
    if agent:
        if value:
            raise click.UsageError("With --agent the model gives the forecast.")
        request = AskModel(environment.endpoints(endpoint, desk.model, timeout), id, persona, vault)
        with editing(replace(desk, progress=partial(progress, long=2))) as edit:
            made = agents.ask_model(edit, request)
    elif withdraw:
        bet = ask_bet(id, ledger)
        with editing(desk) as edit:
            forecasts.withdraw(edit, Withdraw(bet.id, note, persona))
        conclude(edit, f"Withdraw a forecast on {bet.id}")
        return
    else:
        bet = ask_bet(id, ledger)
        said = ask_value(value, ledger.question(bet))
        with editing(desk) as edit:
            made = [forecasts.forecast(edit, Forecast(bet.id, said, note, persona, vault))]
        if bet.asks and not sealed:
            tell(f"Your forecast: {ledger.entry_in_words(bet, made[0].entry)}.")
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
    """Open your sealed forecasts on every bet that takes no more, or on this one now."""
    with editing(desk) as edit:
        forecasts.reveal(edit, RevealSeals(environment.vault(edit.ledger), id))
    conclude(edit, "Reveal sealed forecasts")
