"""resolve, from flags or step by step."""

from dataclasses import replace
from typing import Any

import click

from onrecord import environment
from onrecord.cli.asking import ask, ask_bet, ask_maybe, interactive
from onrecord.cli.options import ADDRESS, DAY, SLUG, TEXT, Typed, completing, optional_bet
from onrecord.cli.output import as_flags, notice, tell
from onrecord.cli.sources import ask_cite, source_options
from onrecord.cli.writing import conclude, writes
from onrecord.editing.desk import Desk
from onrecord.editing.edit import Edit, editing
from onrecord.engine.findings import refuse
from onrecord.errors import Stop
from onrecord.operations import resolving, sources, trials, verdicts
from onrecord.operations.resolving import Resolve
from onrecord.operations.sources import DEFAULT_KIND, SEARCH
from onrecord.records.bets import OUTCOMES, Prediction, Source
from onrecord.records.ledger import Ledger
from onrecord.reports import story
from onrecord.reports.offers import Offer, described, offers

_OUTCOME = click.Choice(OUTCOMES, case_sensitive=False)
_DESCRIBING = ("quote", "title", "kind", "published", "publisher", "archive_url")
_OF_THE_RESOLVER = ("not-independent", "too-many-resolutions")
_OF_THE_OUTCOME = ("answer", "refuted-early", "withdrawn-late")
_OF_THE_EVIDENCE = ("no-evidence", "evidence-kind", "evidence-too-old", "login-in-address", "schema")


@click.command()
@optional_bet
@click.option("--outcome", type=_OUTCOME, help="How it came out.")
@click.option("--answer", type=TEXT, help="The option, the number, the day or `later`.")
@click.option("--agree", is_flag=True, help="Take the outcome and the answer from the author's grade.")
@click.option("--note", "--reason", type=TEXT, help="Which case met which criterion, and how you checked.")
@click.option(
    "--evidence", multiple=True, shell_complete=completing(Source), help="A recorded source's id. Repeatable."
)
@click.option("--url", type=TEXT, help="The address of a new source to cite.")
@source_options
@click.option("--criterion", type=int, help="If ambiguous: the criterion that cannot be decided, from 1.")
@click.option("--known-on", type=DAY, help="The day on which the outcome became public.")
@click.option("--correct", is_flag=True, help="Overturn the present resolution; the note gives your reason.")
@writes()
def resolve(
    desk: Desk, id: str | None, outcome: Any, note: str | None, url: str | None, **flags: Any
) -> None:
    """Resolve a bet: the run, the sources and the resolution together.

    Run it again before the merge, and it replaces what it wrote.
    """
    ledger = desk.read()
    bet = ask_bet(id, ledger, OUTCOMES if flags["correct"] else ("overdue", "open"))
    given = {
        name: flags.pop(name) for name in ("evidence", "criterion", "known_on", "correct", "answer", "agree")
    }
    if not url and flags["kind"] != SEARCH and any(flags[name] for name in _DESCRIBING):
        raise click.UsageError("Missing --url. The other flags describe a source, but not its address.")
    request = Resolve(bet.id, outcome, note or "", **given)
    undecided = not (outcome or request.answer or request.agree)
    guided = undecided and interactive()
    if guided:
        bars = trials.objections(
            desk, resolving.resolve, replace(request, outcome="ambiguous"), _OF_THE_RESOLVER
        )
        refuse(bars, "You cannot resolve this bet now, whatever its outcome.")
    tell("\n".join(story.terms(ledger, bet)))
    asks_for_evidence = interactive() and not (url or flags["kind"] == SEARCH or request.evidence)
    offered = offers(ledger, bet) if asks_for_evidence else []
    if asks_for_evidence:
        _show_offers(ledger, bet, offered)
    if guided:
        request = _with_outcome(desk, bet, request)
    else:
        tell("\n".join([*story.criteria(bet), ""]))
        if undecided:
            raise click.UsageError(f"Missing {'--answer' if bet.asks else '--outcome'}. How did it come out?")
    if url or flags["kind"] == SEARCH:
        request = replace(request, sources=(ask_cite(url or "", quote_optional=True, **flags),))
    elif asks_for_evidence and request.outcome != "withdrawn":
        request = _with_evidence(desk, request, offered, flags)
    request = replace(
        request, note=ask(note, "--note", "Which case met which criterion, and how did you check?")
    )
    if interactive() and note is None:
        request = _with_known_on(desk, bet, request)
    with editing(desk) as edit:
        resolution = resolving.resolve(edit, request)
    conclude(edit, f"{'Correct' if request.correct else 'Resolve'} {bet.id} as {resolution.outcome}")
    if day := resolving.suggested_known_on(edit.ledger, bet, resolution):
        tell(
            f"\nThe evidence was published on {day}. If the outcome was public by then, run this again with "
            f"--known-on {day}, so that later forecasts do not count."
        )


def _with_outcome(desk: Desk, bet: Prediction, request: Resolve) -> Resolve:
    ledger, held = desk.read(), []
    for text in story.criteria(bet):
        tell(text)
        if not bet.asks:
            answers = click.Choice(["yes", "no", "unclear"], case_sensitive=False)
            held.append(ask(None, "", "Does it hold?", answers))
    suggested = resolving.suggested_outcome(held) if held else None
    if bet.grade:
        tell(f"Its author graded it {ledger.verdict_in_words(bet, bet.grade)} (self-graded).")
    tell(f"Your answers point to: {suggested}.\n" if held else "")

    def vet(said: verdicts.Said) -> None:
        trial = replace(request, outcome=said.outcome, answer=said.answer)
        trials.require(desk, resolving.resolve, trial, _OF_THE_OUTCOME)

    words = [*(["the answer"] if bet.asks else []), *verdicts.outcomes_for(ledger, bet)]
    verdict = Typed("outcome", lambda text: verdicts.read(ledger, bet, text))
    question = f"How did it come out? ({', '.join(words)})"
    outcome, answer = ask(None, "", question, verdict, default=suggested, vet=vet)
    criterion = request.criterion
    if outcome == "ambiguous" and len(bet.criteria) > 1:
        unclear = held.index("unclear") + 1 if "unclear" in held else None
        numbers = click.IntRange(1, len(bet.criteria))
        criterion = ask(criterion, "", "Which criterion is undecidable?", numbers, default=unclear)
    return replace(request, outcome=outcome, answer=answer, criterion=criterion)


def _with_known_on(desk: Desk, bet: Prediction, request: Resolve) -> Resolve:
    """It decides which forecasts count, so it is asked only where the bet has some, and is scored."""
    trial = Edit(replace(desk, notify=str))
    if request.known_on or not trial.ledger.forecasts_on(bet):
        return request
    resolution = resolving.resolve(trial, request)
    if resolution.known_on or resolution.outcome not in trial.ledger.question(bet).outcomes:
        return request

    def vet(day: Any) -> None:
        trials.require(desk, resolving.resolve, replace(request, known_on=day), ("date-order",))

    suggested = resolving.suggested_known_on(trial.ledger, bet, resolution)
    day_or_not = Typed("date", lambda text: "" if text.strip().lower() == "unknown" else DAY.read(text))
    question = "On which day did the outcome become public? Later forecasts will not count. (or `unknown`)"
    return replace(request, known_on=ask_maybe(question, str(suggested or ""), day_or_not, vet) or None)


def _show_offers(ledger: Ledger, bet: Prediction, offered: list[Offer]) -> None:
    if offered:
        tell("\nThis evidence is recorded on the bet. Read it yourself before you rely on it.")
    elif environment.providers():
        tell(f"No evidence is recorded on it. `onrecord research {bet.id} --attach` searches for some.")
    for number, offer in enumerate(offered, start=1):
        tell(f"{number}. {described(ledger, bet, offer)}\n")


def _with_evidence(desk: Desk, request: Resolve, offered: list[Offer], flags: dict[str, Any]) -> Resolve:
    """Asks until the sources will do. A slip costs only the answer that it was in."""
    numbered = {str(number): offer.source for number, offer in enumerate(offered, start=1)}

    def read(text: str) -> str:
        if numbered and text.strip().isdigit() and text.strip() not in numbered:
            raise ValueError(f"the evidence above is numbered from 1 to {len(numbered)}")
        return text.strip() if text.strip() in numbered or text.startswith("src-") else ADDRESS.read(text)

    question = f"A source's {'number above, ' if numbered else ''}address or id (or Enter to go on)"
    while True:
        answer = ask_maybe(question, type=Typed("source", read))
        try:
            if not answer:
                trials.require(desk, resolving.resolve, request, _OF_THE_EVIDENCE)
                return request
            if answer in numbered:
                request = _with_offer(desk.read(), request, numbered[answer], flags)
            elif answer.startswith("src-"):
                request = replace(request, evidence=(*request.evidence, desk.read().need(Source, answer).id))
            else:
                request = replace(request, sources=(*request.sources, ask_cite(answer, **flags)))
        except Stop as error:
            tell(f"Error: {as_flags(str(error))}")


def _with_offer(ledger: Ledger, request: Resolve, source: Source, flags: dict[str, Any]) -> Resolve:
    """Research cannot tell a page's kind, so a bet that names kinds needs the resolver's word."""
    accepted, kind = ledger.need(Prediction, request.bet).evidence_kinds, source.kind
    if accepted and kind == DEFAULT_KIND and kind not in accepted:
        kind = ask_maybe(f"What kind of source is it? The bet accepts {', '.join(accepted)}.", kind, SLUG)
    if kind == source.kind:
        return replace(request, evidence=(*request.evidence, source.id))
    cite = replace(
        sources.as_kind(source, kind), offline=flags["offline"], allow_private=flags["allow_private"]
    )
    citation = sources.look_up(cite)
    notice(citation.notice)
    return replace(request, sources=(*request.sources, citation))
