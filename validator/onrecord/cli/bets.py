"""new, amend, deprecate and redate."""

from typing import Any

import click

from onrecord.cli import listing
from onrecord.cli.asking import ask, ask_bet, ask_maybe, ask_several, interactive
from onrecord.cli.options import DAY, DEADLINE, ID, TEXT, completing, optional_bet, together
from onrecord.cli.output import tell
from onrecord.cli.questions import ask_kind, asks_from, asks_options, value_type
from onrecord.cli.writing import conclude, writes
from onrecord.editing.desk import Desk
from onrecord.editing.edit import editing
from onrecord.operations import bets, redating, trials
from onrecord.operations.bets import Amend, Deprecate, NewBet, Wording
from onrecord.records.bets import Prediction
from onrecord.records.questions import question_for
from onrecord.records.questions.base import Window

wording_options = together(
    click.option("--statement", type=TEXT, help="One sentence that can turn out false."),
    click.option(
        "--criterion",
        "criteria",
        type=TEXT,
        multiple=True,
        help="What must hold; by default the statement. Repeatable.",
    ),
    click.option("--exclude", "excludes", type=TEXT, multiple=True, help="What does not count. Repeatable."),
    click.option(
        "--evidence-kind",
        "evidence_kinds",
        multiple=True,
        help="A kind of source that can confirm it. Repeatable.",
    ),
    click.option("--thesis", type=TEXT, help="The argument that the bet puts at risk."),
)
reason_option = click.option("--reason", type=TEXT, help="Why. It stays on the record.")


@click.command()
@click.argument("id", required=False, type=ID)
@wording_options
@click.option("--resolve-by", type=DEADLINE, help="Its last day, or a period such as `end of 2027`.")
@click.option("--forecast", type=TEXT, metavar="VALUE", help="Your own forecast, such as 70%.")
@asks_options
@click.option("--given", type=TEXT, help="A condition. If it fails, the bet is annulled.")
@click.option("--closes", type=DEADLINE, help="The last day for forecasts; by default the bet's own.")
@click.option("--starts", type=DAY, help="Only later events count; by default today.")
@click.option("--title", type=TEXT, help="A short name.")
@click.option("--priority", type=float, help="Higher means that you rate it higher.")
@click.option("--horizon", type=TEXT, help="Your own word for how far off it is.")
@click.option("--tag", "tags", type=TEXT, multiple=True, help="A topic. Repeatable.")
@listing.from_options
@writes()
def new(desk: Desk, **fields: Any) -> None:
    """Write a bet, or with --from a whole list of them."""
    if many := listing.request_from(fields):
        listing.write_all(desk, many)
        return
    request = _asked_for(desk, fields)
    with editing(desk) as edit:
        bet = bets.new(edit, request)
    conclude(edit, f"Bet on {bet.id}")


def _asked_for(desk: Desk, fields: dict[str, Any]) -> NewBet:
    guided = fields["statement"] is None
    fields["asks"] = asks_from(fields)
    fields["statement"] = ask(fields["statement"], "--statement", "What do you predict, in one sentence?")
    if guided:
        fields["criteria"] = fields["criteria"] or ask_several("What must hold, that a stranger can check?")

    def vet(day: Any) -> None:
        trials.require(
            desk, bets.new, NewBet(statement=fields["statement"], resolve_by=day), ("backdated-bet",)
        )

    last_day = ask(fields["resolve_by"], "--resolve-by", "What is its last day?", DEADLINE, vet=vet)
    fields |= {
        "resolve_by": last_day,
        "given": fields["given"] or None,
        "forecast": fields["forecast"] or None,
    }
    if guided:
        fields["excludes"] = fields["excludes"] or ask_several("What does not count?")
        fields["thesis"] = fields["thesis"] or ask_maybe("Why do you believe it? (or Enter to skip)") or None
        fields["asks"] = fields["asks"] or ask_kind()
        fields["given"] = (
            fields["given"] or ask_maybe("Does it rest on a condition? (or Enter to skip)") or None
        )
        question = question_for(fields["asks"], Window(fields["starts"] or desk.read().today, last_day))
        prompt = f"{question.prompt} (such as {question.example[:200]}, or Enter to skip)"
        fields["forecast"] = fields["forecast"] or ask_maybe(prompt, type=value_type(question)) or None
    return NewBet(**fields)


@click.command()
@optional_bet
@wording_options
@click.option(
    "--clear", type=click.Choice(["excludes", "evidence_kinds"]), multiple=True, help="Empty this list."
)
@reason_option
@writes()
def amend(desk: Desk, id: str | None, clear: tuple[str, ...], reason: str | None, **fields: Any) -> None:
    """Sharpen an open bet, or rewrite a thesis. A list that you give replaces the whole list."""
    bet = ask_bet(id, desk.read())
    given = {name: value for name, value in fields.items() if value}
    given.update(dict.fromkeys(clear, ()))
    wording = Wording(**given)
    if wording == Wording() and interactive():
        wording = _reworded(bet)
    request = Amend(bet.id, wording, ask(reason, "--reason", "Why is this change needed?"))
    with editing(desk) as edit:
        bets.amend(edit, request)
    conclude(edit, f"Amend {bet.id}")


def _reworded(bet: Prediction) -> Wording:
    tell("Enter keeps each text as it stands.")
    statement = ask_maybe("Statement", bet.statement)
    kept = [ask_maybe("Criterion", text) for text in bet.criteria]
    return Wording(
        statement=statement,
        criteria=(*kept, *ask_several("Another criterion?")),
        excludes=(*bet.excludes, *ask_several("Something else that does not count?")),
        thesis=ask_maybe("Thesis", bet.thesis or "") or None,
    )


@click.command()
@optional_bet
@reason_option
@click.option("--superseded-by", shell_complete=completing(Prediction), help="The bet that takes its place.")
@writes()
def deprecate(desk: Desk, id: str | None, reason: str | None, superseded_by: str | None) -> None:
    """Retire a defective bet. It keeps its page, and leaves every count."""
    bet = ask_bet(id, desk.read())
    request = Deprecate(bet.id, ask(reason, "--reason", "What is wrong with the bet?"), superseded_by)
    with editing(desk) as edit:
        bets.deprecate(edit, request)
    conclude(edit, f"Deprecate {bet.id}")


@click.command()
@writes(agent=False)
def redate(desk: Desk) -> None:
    """Date the branch's unmerged work to now, when it has waited too long to be sent."""
    with editing(desk) as edit:
        redating.redate(edit, redating.Redate())
    conclude(edit, "Bring the dates up to now")
