"""research."""

from pathlib import Path

import click

from onrecord import environment
from onrecord.cli.asking import ask, ask_bet, interactive
from onrecord.cli.options import (
    MOMENT,
    NOW_HELP,
    TEXT,
    Now,
    format_option,
    ledger_root,
    open_ledger,
    optional_bet,
)
from onrecord.cli.output import notice, say_json, say_untrusted, tell
from onrecord.cli.sources import allow_private_option
from onrecord.cli.writing import conclude, dry_run_option, endpoint_options, operator_for, operator_option
from onrecord.editing.branch import configured_operator
from onrecord.editing.desk import Desk
from onrecord.editing.edit import editing
from onrecord.operations import leads
from onrecord.operations.bets import require_undeprecated
from onrecord.operations.research import Means, on_bet, on_claim
from onrecord.proofs.research import Limits, Research, Stance, labelled_by_user
from onrecord.reports.research import quoted, report

_STANCES: dict[str, Stance | None] = {"f": "for", "a": "against", "n": None}


@click.command()
@optional_bet
@click.option("--claim", type=TEXT, help="Research this claim in place of a bet. It needs no ledger.")
@click.option("--attach", is_flag=True, help="Record the sources, their stances and the search on the bet.")
@click.option("--model", type=TEXT, help="The model that gives the stances; by default $ONRECORD_MODEL.")
@click.option("--no-model", is_flag=True, help="Ask no model, although one is set up.")
@endpoint_options
@click.option("--searches", type=click.IntRange(2, 200), default=Limits().searches, help="The most to make.")
@click.option("--pages", type=click.IntRange(1, 200), default=Limits().pages, help="The most to read.")
@click.option(
    "--seconds", type=click.FloatRange(0.1, 86_400), default=Limits().seconds, help="The most to spend."
)
@allow_private_option
@operator_option
@dry_run_option
@click.option("--now", type=MOMENT, help=NOW_HELP)
@format_option("json")
def research(
    id: str | None,
    claim: str | None,
    attach: bool,
    model: str | None,
    no_model: bool,
    endpoint: str | None,
    timeout: float,
    searches: int,
    pages: int,
    seconds: float,
    allow_private: bool,
    operator: str | None,
    dry_run: bool,
    now: Now | None,
    format: str,
) -> None:
    """Search for evidence for and against a bet or a claim. It resolves nothing."""
    if claim is not None and (id or attach):
        raise click.UsageError("A claim is on no ledger. Give --claim with no bet, and without --attach.")
    endpoints = () if no_model else environment.endpoints_if_set(endpoint, model, timeout)
    means = Means(environment.providers(), endpoints, Limits(searches, pages, seconds), allow_private, tell)
    clock, desk = environment.clock_at(now), None
    if claim is not None:
        if not endpoints:
            tell("No model is set up to split the claim, so it is taken whole.")
        found = on_claim(claim, environment.day_of(clock()), means)
    else:
        ledger = open_ledger(clock())
        bet = ask_bet(id, ledger, ("overdue", "open"), "ID or --claim")
        if attach:
            require_undeprecated(bet)
            operator = operator_for(operator)
            desk = Desk(ledger_root(), operator, clock, dry_run=dry_run, notify=notice)
        found = on_bet(ledger, bet.id, means, operator or configured_operator(Path.cwd()))
    if not endpoints and interactive():
        found = _with_users_stances(found)
    if format == "json":
        say_json(found.receipt())
    else:
        say_untrusted(report(found))
    if desk:
        _attach(desk, found, shows_diff=format == "text")


def _with_users_stances(found: Research) -> Research:
    stances: dict[int, Stance | None] = {}
    keys = click.Choice([*_STANCES, "q"], case_sensitive=False)
    for index, passage in enumerate(found.passages):
        heading = f"\nPassage {index + 1} of {len(found.passages)}, on: {found.parts[passage.part - 1]}"
        tell("\n".join([heading, *quoted(passage)]))
        key = ask(None, "", "Is it [f]or, [a]gainst or [n]either? Or [q]uit labelling.", keys, default="n")
        if key == "q":
            break
        stances[index] = _STANCES[key]
    return labelled_by_user(found, stances)


def _attach(desk: Desk, found: Research, shows_diff: bool) -> None:
    with editing(desk) as edit:
        attached = leads.attach(edit, found)
    if desk.dry_run and not shows_diff:  # standard output holds the receipt alone
        tell("The rules accept this edit. Nothing was written, as this is a dry run.")
        return
    conclude(edit, f"Attach evidence to {found.id}")
    if not desk.dry_run:
        tell(f"\n`onrecord resolve {found.id}` offers these sources. The search is {attached.search}.")
