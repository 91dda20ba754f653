"""forecast and reveal."""

from dataclasses import replace

import click

from onrecord import environment
from onrecord.cli.asking import ask_bet
from onrecord.cli.options import ID, TEXT, completing, optional_bet
from onrecord.cli.output import tell
from onrecord.cli.questions import TAKES_NEGATIVE_NUMBERS, ask_value, no_unknown_flags
from onrecord.cli.sources import allow_private_option
from onrecord.cli.writing import conclude, endpoint_options, writes
from onrecord.editing.desk import Desk
from onrecord.editing.edit import editing
from onrecord.editing.vault import Vault
from onrecord.operations import agents, forecasts
from onrecord.operations.agents import FRESH_HOURS, Asking, AskModels
from onrecord.operations.forecasts import Forecast, Made, Persona, RevealSeals, Withdraw
from onrecord.operations.research import Means
from onrecord.records.forecasts import Forecaster
from onrecord.records.wording import plural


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
@click.option(
    "--model",
    "models",
    type=TEXT,
    multiple=True,
    help="The model that forecasts. With --agent, repeat it to ask several; by default $ONRECORD_MODEL.",
)
@click.option("--served-model", "served", type=TEXT, help="The model that really answered, if you know.")
@click.option(
    "--research", is_flag=True, help="With --agent: search first, and show each model the evidence."
)
@click.option(
    "--again", is_flag=True, help=f"With --agent: ask anew what was asked in the last {FRESH_HOURS} hours."
)
@allow_private_option
@endpoint_options
@writes(agent=False)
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
    models: tuple[str, ...],
    served: str | None,
    research: bool,
    again: bool,
    allow_private: bool,
    endpoint: str | None,
    timeout: float,
) -> None:
    """Forecast on a bet: `70%`, or `Red=60% Green=40%`, or rising numbers or dates such as `2 3 5`."""
    no_unknown_flags(id, *value)
    if withdraw and (value or sealed or agent):
        raise click.UsageError("--withdraw takes no value, and goes with neither --sealed nor --agent.")
    models = tuple(dict.fromkeys(filter(None, models)))
    if not agent and (models[1:] or research or again):
        raise click.UsageError("--research, --again and a second --model go only with --agent.")
    if agent and value:
        raise click.UsageError("With --agent the model gives the forecast.")
    if served and models[1:]:
        raise click.UsageError("--served-model names one model, so it cannot go with several.")
    desk = replace(desk, model=next(iter(models), None), served_model=served)
    ledger, persona = desk.read(), Persona(forecaster, name, bot)
    vault = environment.vault(ledger) if sealed else None
    if agent:
        endpoints = environment.endpoints_of_each(endpoint, models, timeout)
        means = Means(environment.providers(), allow_private=allow_private, notify=tell) if research else None
        _ask_models(desk, AskModels(endpoints, id, persona, vault, means, again))
        return
    bet = ask_bet(id, ledger)
    if withdraw:
        with editing(desk) as edit:
            forecasts.withdraw(edit, Withdraw(bet.id, note, persona))
        conclude(edit, f"Withdraw a forecast on {bet.id}")
        return
    said = ask_value(value, ledger.question(bet))
    with editing(desk) as edit:
        made = forecasts.forecast(edit, Forecast(bet.id, said, note, persona, vault))
    if bet.asks and not sealed:
        tell(f"Your forecast: {ledger.entry_in_words(bet, made.entry)}.")
    _advise_backup(vault)
    conclude(edit, f"Forecast on {bet.id}", results=_seals([made]))


def _ask_models(desk: Desk, request: AskModels) -> None:
    """Each answer is an edit of its own, so that an interruption loses none. A dry run shows them as one."""
    asking, made, last = Asking(desk, desk.read(), request), [], None
    for answers in [list(asking)] if desk.dry_run else ([answer] for answer in asking):
        with editing(desk) as edit:
            made += agents.record(edit, answers)
        last = edit if edit.contents else last
    if not last:
        tell("Nothing to write.")
        return
    _advise_backup(request.vault)
    missed = f", and {len(asking.failures):,} failed" if asking.failures else ""
    wrote = f"Wrote {plural(len(made), 'forecast')}{missed}."
    conclude(last, f"Forecast on {request.bet or 'the open bets'}", results=_seals(made), wrote=wrote)


def _seals(made: list[Made]) -> list[str]:
    return [f"{each.entry.seal}  {each.bet}" for each in made if each.entry.seal]


def _advise_backup(vault: Vault | None) -> None:
    if vault:
        tell(
            f"What opens a seal is kept in {vault.folder}, outside the ledger. Back that folder up: "
            "a seal that you cannot open is scored as certain and wrong."
        )


@click.command()
@optional_bet
@writes(agent=False)
def reveal(desk: Desk, id: str | None) -> None:
    """Open your sealed forecasts on every bet that takes no more, or on this one now."""
    with editing(desk) as edit:
        forecasts.reveal(edit, RevealSeals(environment.vault(edit.ledger), id))
    conclude(edit, "Reveal sealed forecasts")
