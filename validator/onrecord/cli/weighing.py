"""weigh."""

import click

from onrecord.cli.options import Now, bet_argument, format_option, now_option, open_ledger
from onrecord.cli.output import say, say_json
from onrecord.proofs import receipts, weighing
from onrecord.records.bets import Prediction
from onrecord.reports import evidence


@click.command()
@bet_argument
@now_option
@format_option("json")
def weigh(id: str, now: Now, format: str) -> None:
    """Sum up the evidence on a bet. It informs a resolver, and decides nothing."""
    ledger = open_ledger(now)
    bet = ledger.need(Prediction, id)
    payload = weighing.payload(ledger, bet)
    if format == "json":
        say_json(receipts.unstamped(payload.as_data()))
    else:
        say(evidence.weighing(payload))
        runs = [ledger.run(lead.run) for lead in bet.leads if lead.bears_on in bet.criteria]
        if by_models := sum(1 for run in runs if run and run.model):
            say(f"Model-labelled stances: {by_models} of {len(runs)}.")
