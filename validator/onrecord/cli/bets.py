"""new, resolve, amend and deprecate."""

from typing import Any

import click

from onrecord.cli.options import DAY, bet_argument, completing, refuse, together
from onrecord.cli.output import tell
from onrecord.cli.sources import describe_source, source_options
from onrecord.cli.writing import ID, TEXT, ask, ask_maybe, ask_several, edits, interactive
from onrecord.editing import bets
from onrecord.editing.edit import Edit
from onrecord.errors import Stop
from onrecord.records.bets import OUTCOMES, Prediction, Source
from onrecord.records.fields import Data
from onrecord.reports import story

wording_options = together(
    click.option("--statement", type=TEXT, help="One sentence that can turn out false."),
    click.option(
        "--criterion", "criteria", type=TEXT, multiple=True, help="What must hold. Repeat for each."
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
@click.option("--resolve-by", type=DAY, help="The last day on which it can come true.")
@click.option("--starts", type=DAY, help="Only later events count; by default today.")
@click.option("--title", type=TEXT, help="A short name.")
@click.option("--priority", type=float, help="Higher means that you rate it higher.")
@click.option("--horizon", type=TEXT, help="Your own word for how far off it is.")
@click.option("--tag", "tags", type=TEXT, multiple=True, help="A topic. Repeatable.")
@edits()
def new(edit: Edit, id: str | None, **fields: Any) -> str:
    """Write a bet."""
    guided = fields["statement"] is None
    fields["statement"] = ask(fields["statement"], "--statement", "What do you predict, in one sentence?")
    if not fields["criteria"]:
        first = ask(None, "--criterion", "What must hold, that a stranger with a browser can decide?")
        fields["criteria"] = (first, *ask_several("What else must hold?"))
    fields["resolve_by"] = ask(fields["resolve_by"], "--resolve-by", "What is its last day?", DAY)
    if guided:
        fields["excludes"] = fields["excludes"] or ask_several("What does not count?")
        fields["thesis"] = fields["thesis"] or ask_maybe("Why do you believe it? (or Enter to skip)") or None
    return f"Bet on {bets.write(edit, id, fields).id}"


@click.command()
@bet_argument
@click.option("--outcome", type=click.Choice(OUTCOMES, case_sensitive=False), help="How it came out.")
@click.option("--note", "--reason", type=TEXT, help="Which case met which criterion, and how you checked.")
@click.option(
    "--evidence", multiple=True, shell_complete=completing(Source), help="A recorded source's id. Repeatable."
)
@click.option("--url", type=TEXT, help="The address of a new source to cite.")
@source_options
@click.option("--criterion", type=int, help="If ambiguous: the criterion that cannot be decided, from 1.")
@click.option("--known-on", type=DAY, help="The day on which the outcome became public.")
@click.option("--correct", is_flag=True, help="Overturn the present resolution; the note gives your reason.")
@edits()
def resolve(
    edit: Edit, id: str, correct: bool, evidence: tuple[str, ...], url: str | None, **flags: Any
) -> str:
    """Resolve a bet: the run, the sources and the resolution together."""
    bet = edit.ledger.need(Prediction, id)
    bets.require_resolvable(bet, correct)
    fields = {name: flags.pop(name) for name in ("outcome", "note", "criterion", "known_on")}
    if not url and any(
        flags[name] for name in ("quote", "title", "kind", "published", "publisher", "archive_url")
    ):
        raise click.UsageError("Missing --url. The other flags describe a source, but not its address.")
    guided = fields["outcome"] is None and interactive()
    if guided:
        refuse(bets.bars_to_resolving(edit, bet), "You cannot resolve this bet, whatever its outcome.")
    _walk_through(edit, bet, guided)
    outcome = fields["outcome"] = ask(
        fields["outcome"], "--outcome", "How did it come out?", click.Choice(OUTCOMES)
    )
    if guided and outcome == "ambiguous" and len(bet.criteria) > 1:
        choice = click.IntRange(1, len(bet.criteria))
        fields["criterion"] = ask(
            fields["criterion"], "--criterion", "Which criterion is undecidable?", choice
        )
    cited = [edit.ledger.need(Source, each).id for each in evidence]
    if url:
        cited.append(_cite(edit, bet, url, flags))
    if interactive() and not cited and outcome != "withdrawn":
        while answer := ask_maybe("A source's address or id (or Enter to go on)"):
            try:
                cited.append(_cite(edit, bet, answer, flags))
            except Stop as error:  # a slip here should not cost the answers so far
                tell(str(error))
    fields["note"] = ask(fields["note"], "--note", "Which case met which criterion, and how did you check?")
    bets.resolve(edit, bet, {**fields, "evidence": tuple(dict.fromkeys(cited))})
    return f"{'Correct' if correct else 'Resolve'} {id} as {outcome}"


def _walk_through(edit: Edit, bet: Prediction, guided: bool) -> None:
    tell("\n".join(story.terms(edit.ledger, bet)))
    answers = click.Choice(["yes", "no", "unclear"])
    held = []
    for criterion in story.criteria(bet):
        tell(criterion)
        held += [ask(None, "", "Does it hold?", answers)] if guided else []
    if held:
        outcome = "refuted" if "no" in held else "ambiguous" if "unclear" in held else "confirmed"
        tell(f"Your answers point to: {outcome}.")
    tell("")


def _cite(edit: Edit, bet: Prediction, address: str, flags: Data) -> str:
    if address.startswith("src-"):
        return edit.ledger.need(Source, address).id
    return bets.add_source(edit, describe_source(edit, address, **flags), job=f"resolve {bet.id}")


@click.command()
@bet_argument
@wording_options
@click.option(
    "--clear", type=click.Choice(["excludes", "evidence_kinds"]), multiple=True, help="Empty this list."
)
@reason_option
@edits()
def amend(edit: Edit, id: str, clear: tuple[str, ...], reason: str | None, **fields: Any) -> str:
    """Sharpen an open bet, or rewrite a thesis. A list that you give replaces the whole list."""
    bet = edit.ledger.need(Prediction, id)
    wording = {name: value for name, value in fields.items() if value} | dict.fromkeys(clear, ())
    if not wording and interactive():
        tell("Enter keeps each text as it stands.")
        wording["statement"] = ask_maybe("Statement", bet.statement)
        kept = [ask_maybe("Criterion", text) for text in bet.criteria]
        wording["criteria"] = (*kept, *ask_several("Another criterion?"))
        wording["excludes"] = (*bet.excludes, *ask_several("Something else that does not count?"))
        wording["thesis"] = ask_maybe("Thesis", bet.thesis or "") or None
    bets.amend(edit, bet, wording, ask(reason, "--reason", "Why is this change needed?"))
    return f"Amend {id}"


@click.command()
@bet_argument
@reason_option
@click.option("--superseded-by", shell_complete=completing(Prediction), help="The bet that takes its place.")
@edits()
def deprecate(edit: Edit, id: str, reason: str | None, superseded_by: str | None) -> str:
    """Retire a defective bet. It keeps its page, and leaves every count."""
    bet = edit.ledger.need(Prediction, id)
    bets.deprecate(edit, bet, ask(reason, "--reason", "What is wrong with the bet?"), superseded_by)
    return f"Deprecate {id}"
