"""The flags and prompts for a bet's kind of question, and for values of that kind."""

import re
from difflib import get_close_matches
from typing import Any

import click

from onrecord.cli.asking import ask, ask_maybe
from onrecord.cli.options import TEXT, Typed, together
from onrecord.records import typed
from onrecord.records.questions import AnyQuestion, Asks, read_asks
from onrecord.records.questions.choice import AsksChoice
from onrecord.records.questions.day import AsksDate
from onrecord.records.questions.number import AsksNumber
from onrecord.records.questions.quantiles import USUAL_LEVELS

TAKES_NEGATIVE_NUMBERS = {"ignore_unknown_options": True}
"""For a command whose arguments then pass through `no_unknown_flags`."""
_LEVELS = Typed("levels", lambda text: tuple(map(typed.probability, re.split(r"[,\s]+", text.strip()))))

asks_options = together(
    click.option(
        "--option", "options", type=TEXT, multiple=True, help="For a choice: one option. Repeat it."
    ),
    click.option(
        "--number", nargs=2, metavar="LOW HIGH", help="Ask for a number, and score it within this range."
    ),
    click.option("--unit", type=TEXT, help="The number's unit, such as % or km."),
    click.option("--log", is_flag=True, help="Score the number on a log scale."),
    click.option("--date", is_flag=True, help="Ask for the day on which it happens."),
    click.option(
        "--levels", type=_LEVELS, help="The quantiles of a number or a date; by default 10%,50%,90%."
    ),
)


def asks_from(flags: dict[str, Any]) -> Asks | None:
    """Takes the flags of `asks_options` out of a command's own."""
    options, number, unit, log, date, levels = map(
        flags.pop, ("options", "number", "unit", "log", "date", "levels")
    )
    if sum(map(bool, (options, number, date))) > 1:
        raise click.UsageError(
            "A bet asks one kind of question. Give only one of --option, --number and --date."
        )
    if (unit or log) and not number:
        raise click.UsageError("--unit and --log describe a number. Add --number LOW HIGH.")
    if levels and not (number or date):
        raise click.UsageError("--levels are for a number or a date. Add --number LOW HIGH, or --date.")
    if number:
        end = Typed("number", lambda text: typed.amount(text, unit))
        low, high = (end.convert(text, None, None) for text in number)
        return AsksNumber(low, high, unit or None, "log" if log else "linear", levels or USUAL_LEVELS)
    if date:
        return AsksDate(levels or USUAL_LEVELS)
    return AsksChoice(options) if options else None


def ask_kind() -> Any:
    question = "Is it yes or no? (Enter, or give options `Red; Green`, a range `0 to 10 %`, or `date`)"
    return ask_maybe(question, type=Typed("kind", read_asks)) or None


def value_type(question: AnyQuestion) -> Typed:
    """Checks the text, and passes it on as typed."""

    def checked(text: str) -> str:
        question.understand(text)
        return text

    return Typed("forecast", checked)


def ask_value(words: tuple[str, ...], question: AnyQuestion) -> str:
    prompt = f"{question.prompt} Write it like {question.example[:200]}:"
    return str(ask(" ".join(words) or None, "VALUE", prompt, value_type(question)))


def no_unknown_flags(*words: str | None) -> None:
    for word in filter(None, words):
        if re.match(r"-[-A-Za-z]", word):
            flags = [flag for each in click.get_current_context().command.params for flag in each.opts]
            name = word.partition("=")[0]
            raise click.NoSuchOption(name, possibilities=get_close_matches(name, flags))
