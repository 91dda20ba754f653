"""grade, for one bet or for all that are due."""

import datetime as dt
from typing import Any, get_args

import click

from onrecord.cli.asking import Keyboard, ask, interactive
from onrecord.cli.options import DAY, TEXT, Typed, completing, optional_bet
from onrecord.cli.output import tell
from onrecord.cli.writing import conclude, writes
from onrecord.editing.desk import Desk
from onrecord.editing.edit import editing
from onrecord.operations import grading, trials, verdicts
from onrecord.operations.grading import GradeBet
from onrecord.operations.verdicts import Said
from onrecord.records.bets import GradeOutcome, Prediction, Source
from onrecord.records.ledger import Ledger
from onrecord.records.wording import one_line, plural

_BACK, _QUIT = "back", "quit"
_MOVES = ("skip", _BACK, _QUIT)
_OF_THE_VERDICT = ("answer", "refuted-early", "voided-early")
MOST_KEYS = 9


@click.command()
@optional_bet
@click.option(
    "--outcome", type=click.Choice(get_args(GradeOutcome), case_sensitive=False), help="How it came out."
)
@click.option("--answer", type=TEXT, help="The option, the number, the day or `later`.")
@click.option("--note", type=TEXT, help="How you know.")
@click.option(
    "--evidence", multiple=True, shell_complete=completing(Source), help="A recorded source's id. Repeatable."
)
@click.option("--known-on", type=DAY, help="The day on which the outcome became public.")
@writes()
def grade(
    desk: Desk,
    id: str | None,
    outcome: Any,
    answer: str | None,
    note: str | None,
    evidence: tuple[str, ...],
    known_on: dt.date | None,
) -> None:
    """Say how your own bet came out. With no id, walk through all of yours that are due.

    A grade is always shown as self-graded. It is no resolution, and changes nobody's points.
    """
    ledger = desk.read()
    if id:
        bet = ledger.need(Prediction, id)
        if not outcome and not answer:
            flag = "--answer" if bet.asks else "--outcome"
            outcome, answer = ask(None, flag, f"How did {bet.id} come out?", _verdict_type(ledger, bet))
        requests = [GradeBet(bet.id, outcome, answer or None, note, evidence, known_on)]
    elif outcome or answer or note or evidence or known_on:
        raise click.UsageError("Missing ID. These flags describe the grade of one bet.")
    else:
        requests = _walk(desk, ledger)
    with editing(desk) as edit:
        for request in requests:
            grading.grade(edit, request)
    subject = requests[0].bet if len(requests) == 1 else plural(len(requests), "bet")
    conclude(edit, f"Grade {subject}")
    if requests and not desk.dry_run:
        tell("\n`onrecord score` shows your self-graded record, and `onrecord build` puts it on your page.")


def _verdict_type(ledger: Ledger, bet: Prediction, moves: tuple[str, ...] = ()) -> Typed:
    return Typed("outcome", lambda text: text if text in moves else verdicts.read(ledger, bet, text))


def _walk(desk: Desk, ledger: Ledger) -> list[GradeBet]:
    """Quitting, even with Ctrl-C, keeps the grades so far."""
    due = grading.due(ledger, desk.operator)
    if not due:
        tell(f"No bet that {desk.operator} wrote is waiting for a grade.")
    elif not interactive():
        ids = ", ".join(bet.id for bet in due[:30])
        raise click.UsageError(f"Missing ID, and there is no terminal to ask in. These are due: {ids}.")
    answers: list[Said | None] = []
    keyboard = Keyboard()
    while len(answers) < len(due):
        bet = due[len(answers)]
        tell(f"\n{len(answers) + 1} of {len(due)}, by {bet.resolve_by}: {one_line(bet.statement)}")
        try:
            said = _ask_grade(desk, ledger, bet, keyboard)
        except (KeyboardInterrupt, EOFError, click.Abort):
            break
        if said == _QUIT:
            break
        if said == _BACK:
            del answers[-1:]
        else:
            answers.append(said if isinstance(said, Said) else None)
    return [GradeBet(bet.id, *said) for bet, said in zip(due, answers, strict=False) if said]


def _ask_grade(desk: Desk, ledger: Ledger, bet: Prediction, keyboard: Keyboard) -> Said | str:
    """A verdict, or one of the moves."""
    if bet.given:
        tell(f"  Given: {one_line(bet.given)}")
    for criterion in bet.criteria if bet.criteria != (bet.statement,) else ():
        tell(f"  - {one_line(criterion)}")
    question = ledger.question(bet)
    if 0 < len(question.verdicts) <= MOST_KEYS:
        return _by_key(bet, question.verdicts, keyboard)

    def vet(said: Said | str) -> None:
        if isinstance(said, Said):
            trials.require(desk, grading.grade, GradeBet(bet.id, *said), _OF_THE_VERDICT)

    words = [word for word in verdicts.outcomes_for(ledger, bet) if word != "withdrawn"]
    tell(f"  It asks for {question.description}.")
    prompt = f"  What is the answer? (or {', '.join([*words, *_MOVES])})"
    typed: Said | str = ask(None, "", prompt, _verdict_type(ledger, bet, _MOVES), vet=vet)
    return typed


def _by_key(bet: Prediction, listed: dict[str, tuple[Any, str | None]], keyboard: Keyboard) -> Said | str:
    keys: dict[str, tuple[str, Said | str]] = {}
    for number, (label, verdict) in enumerate(listed.items(), start=1):
        keys[str(number) if bet.asks else label[0]] = label, Said(*verdict)
    if bet.given:
        keys["c"] = "the condition failed", Said("annulled")
    keys["a"] = "ambiguous", Said("ambiguous")
    keys |= {move[0]: (move, move) for move in _MOVES}
    tell("  Press a key: " + "  ".join(f"[{key}] {one_line(label)}" for key, (label, _) in keys.items()))
    key = keyboard.ask({key: label for key, (label, _) in keys.items()})
    tell(f"  {one_line(keys[key][0])}")
    return keys[key][1]
