"""One item of a list, such as `The pond freezes (by March 2027): 70% - yes`, taken apart into fields."""

import re
from collections.abc import Iterator

from onrecord.importers.outcomes import TICKS_AND_CROSSES, is_known
from onrecord.importers.spelling import dates_in, is_deadline, numbers_in, range_in, shares_in

Cells = dict[str, str]
_MOST_TRIED = 10
"""Of the places near an item's start, and near its end, at which its forecast may begin."""

# `3) [x] `: a bullet or a number that Markdown has not taken off, and a box.
_MARKER = re.compile(r"(?:[•◦▪‣·–—] ?|[-*+] |\(?\d{1,3}[.)] )?(?:\[(?P<box>[ xX]?)\] )?")
_TICK = re.compile(rf"([{''.join(TICKS_AND_CROSSES)}])\ufe0f? ?")
_BRACKETS = re.compile(r" ?(?:\(([^()]{3,400})\)|\[([^\[\]]{3,400})\])")
_AMOUNT = r"[-−]?[$€£¥]?\d[\d.,]*(?:[kKMB]\b|bn\b| (?:thousand|[mb]illion|trillion))?"
# What may stand in brackets. Each group is named after its field.
_TERMS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"(?:resolves? by|resolves?(?: on)?|due(?: by)?|deadline|by|until):? (?P<resolve_by>.*\d.*)",
        r"closes(?: on)?:? (?P<closes>.*\d.*)",
        r"(?:given(?: that)?|if(?= \S+ )):? (?P<given>.+)",
        r"levels:? (?P<levels>[\d.%, ]+)",
    )
]
# `70%`, `~70 percent likely` or `0.7`. A whole number alone is as likely to be part of the statement.
_CHANCE = r"[~≈]?(?P<p>\d*[.,]?\d+ ?(?:%|per ?cent\b)|0?[.,]\d+\b|1\.0+\b)(?: (?:chance|likely|confiden\w+))?"
# `70%: The pond freezes`, but not `70% of voters turn out`.
_CHANCE_FIRST = re.compile(rf"[\[(]?{_CHANCE}(?:[\])]:? |(?: that|:| [-–—]) | (?=[A-Z]))(?P<rest>.+)")
_CHANCE_THEN = re.compile(rf"{_CHANCE}[\])]?(?P<rest>(?:[^\w%].*)?)")
# `2 - 3%` is a span, and `1,5%` one number, so neither is a statement and its forecast.
_SEPARATOR = re.compile(
    r": |(?<!\d):|(?<=\?) |(?<!\b\d)(?<!\b\d\d)(?: [-–]{1,2} | ?— ?)|[,;.] | [|@=] ?| [(\[]"
)
# Where a row of numbers or dates ends, as in `2 3 5 -> 4`.
_BEFORE_VERDICT = re.compile(
    r" ?(?:->|=>|→|—) ?| [-–] (?!\d+ [-–])| [(\[]|,? (?=by |(?:answer|actual|result)\b)"
)
_LABEL = re.compile(r"(?:outcome|result|answer|actual|verdict|resolved)\b:? ?", re.IGNORECASE)
_CONDITION = re.compile(r"(?:if|given(?: that)?) (.+)", re.IGNORECASE)
# `It thaws by May 2028`, but not `Red wins by 3000`.
_STATED_DEADLINE = re.compile(r".*\bby (?!(?!20)\d{4}\W*$)(.{3,40}\d)\W*")


def read_item(text: str) -> Cells:
    """It has no `probability` where no forecast was found."""
    # A range in brackets is a number's, if a number is forecast. Otherwise it is part of the statement.
    bare, cells = _without_marks(text, with_range=True)
    if asks := range_in(cells.get("asks", "")):
        found = _with_forecast(bare, cells, asks.unit or "")
        if numbers_in(found.get("probability", ""), asks.unit or ""):
            return found
    return _with_forecast(*_without_marks(text, with_range=False), unit="")


def _with_forecast(text: str, cells: Cells, unit: str) -> Cells:
    for statement, forecast, rest in _divisions(text, unit):
        deadline, verdict = _after_forecast(rest)
        is_chance = bool(re.fullmatch(_CHANCE, forecast))
        if re.search(r": \d", verdict) or (is_chance and "%" in verdict):
            continue  # the statement goes on, as in `Turnout: 60% or more: 70%`
        if is_chance and not deadline and re.search(r"\d{4}", verdict) and is_deadline(verdict):
            deadline, verdict = verdict, ""
        found = {
            "probability": re.sub(r" ?per ?cent", "%", forecast),
            "resolve_by": deadline,
            "outcome" if is_chance else "answer": verdict,
        }
        return _with_statement(statement, cells | {name: value for name, value in found.items() if value})
    return _with_statement(text.removesuffix(":"), cells)


def _without_marks(text: str, with_range: bool) -> tuple[str, Cells]:
    """Takes out a bullet, a tick, and the terms that stand in brackets."""
    marker = _MARKER.match(text)
    cells = {"outcome": "[x]"} if marker and (marker["box"] or "").strip() else {}
    text = text[marker.end() :] if marker else text
    if tick := _TICK.match(text):
        cells["outcome"], text = tick[1], text[tick.end() :]

    def take(brackets: re.Match[str]) -> str:
        terms = [_term(part.strip(), with_range) for part in (brackets[1] or brackets[2]).split(";")]
        if not all(terms):
            return brackets[0]
        for term in terms:
            cells.update(term)
        return ""

    return _BRACKETS.sub(take, text).strip(), cells


def _term(text: str, with_range: bool) -> Cells:
    if re.fullmatch(r"\d{4}-\d\d-\d\d", text):
        return {"resolve_by": text}
    if with_range and range_in(asks := re.sub(r"(?i)^range:? ", "", text)):
        return {"asks": asks}
    found = next(filter(None, (term.fullmatch(text) for term in _TERMS)), None)
    cells = found.groupdict() if found else {}
    # `(by 5 points)` is part of the statement.
    return {} if not re.search(r"\d{4}|\d[/.]\d+[/.]\d", cells.get("resolve_by", "2000")) else cells


def _with_statement(statement: str, cells: Cells) -> Cells:
    """A statement keeps all its words, even those that give its deadline or its condition."""
    cells = {**cells, "question": statement.strip()}
    if (stated := _STATED_DEADLINE.fullmatch(cells["question"])) and is_deadline(stated[1]):
        cells.setdefault("resolve_by", stated[1])
    if "given" not in cells and (condition := _CONDITION.fullmatch(cells["question"])):
        parts = re.split(r",? then ", condition[1], maxsplit=1)
        parts = parts if parts[1:] else condition[1].split(", ")
        if len(parts) != 2:
            raise ValueError("it is not clear where the condition ends; write `If this, then that`")
        cells["given"] = parts[0][:1].upper() + parts[0][1:]
    return cells


def _divisions(text: str, unit: str) -> Iterator[tuple[str, str, str]]:
    """Each way to read the text as a statement, a forecast and what follows, the likeliest first."""
    separators = list(_SEPARATOR.finditer(text))
    del separators[_MOST_TRIED:-_MOST_TRIED]
    for separator in separators:
        statement, tail = text[: separator.start()], text[separator.end() :]
        if not statement or re.fullmatch(_CHANCE, statement):
            continue
        # A comma or a bracket is too common to announce more than a single probability.
        if not separator[0].strip().startswith((",", ";", ".", "(", "[", "=")):
            head, *rest = _BEFORE_VERDICT.split(tail, maxsplit=1)
            pairs, after = shares_in(tail)
            if _are_points(head.removesuffix("."), unit):
                yield statement, head.removesuffix("."), "".join(rest)
            elif pairs:
                yield statement, " ".join(f"{option}={share}" for option, share in pairs), after
        if found := _CHANCE_THEN.fullmatch(tail):
            yield statement, found["p"], found["rest"]
    if found := _CHANCE_FIRST.fullmatch(text):
        statement, *rest = re.split(r" (?:->|=>|→|[-–—]) |: | (?=\W+$)", found["rest"], maxsplit=1)
        if rest and is_known(rest[0]):
            yield statement, found["p"], rest[0]
        yield found["rest"], found["p"], ""


def _are_points(text: str, unit: str) -> bool:
    numbers = numbers_in(text, unit)
    return bool(dates_in(text)) or (
        bool(numbers) and all(re.fullmatch(rf" ?{_AMOUNT}m?%? ?", x) for x in numbers)
    )


def _after_forecast(text: str) -> tuple[str, str]:
    """The deadline and the verdict, either of which may be empty."""
    deadline, text = "", _trimmed(text)
    if text.casefold().startswith("by "):
        words = text.split()[1:]
        starts = (" ".join(words[:count]).rstrip(",;:.") for count in range(min(len(words), 6), 0, -1))
        deadline = next((x for x in starts if x[-1:].isdigit() and is_deadline(x)), " ".join(words))
        text = _trimmed(text[len("by ") + len(deadline) :])
    text = _LABEL.sub("", text, count=1) if _LABEL.match(text) else text
    first = re.split(r"[,;:.] | [-–—(]|(?<=[^\w\s.,/-]) ", text, maxsplit=1)[0]
    return deadline, first if is_known(first) and not first[:1].isdigit() else text


def _trimmed(text: str) -> str:
    text = re.sub(r"^(?:[\s,;:|=>→–—(\[]|[.-](?!\d))+", "", text).rstrip(" .")
    return text[:-1] if text.endswith((")", "]")) and not re.search(r"[(\[]", text) else text
