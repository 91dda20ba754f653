"""What a model is asked, to forecast a bet of any kind."""

from collections.abc import Sequence
from typing import NamedTuple

import msgspec
from msgspec import Struct

from onrecord.proofs.research import Passage
from onrecord.records.bets import Prediction
from onrecord.records.fields import LONGEST_LINE
from onrecord.records.ledger import Ledger
from onrecord.remote.models import Prompt, Unfit
from onrecord.remote.prompts import REASONING, data_line, for_percentage, rules_with


class Said(NamedTuple):
    value: object
    reasoning: str | None


class _Reply(Struct):
    forecast: object
    reasoning: str = ""


def for_bet(bet: Prediction, ledger: Ledger, evidence: Sequence[Passage], sealed: bool) -> Prompt[Said]:
    """It is shown no other forecast, and not the author's argument."""
    task = (
        f"You are a forecaster, and today is {ledger.today}. The scoring rule rewards your honest forecast."
    )
    terms = {name: getattr(bet, name) for name in ("statement", "criteria", "excludes", "resolve_by")}
    terms["starts"] = ledger.starts(bet)
    if bet.given:
        task += " Assume that `given` holds, since the bet is annulled otherwise."
        terms["given"] = bet.given
    if evidence:
        task += (
            " Each `evidence` line quotes a page that was found today, and may be wrong or beside the point."
        )
    lines = [data_line(evidence=x.quote, site=x.domain, published=x.published) for x in evidence]
    if not bet.asks:
        return _for_probability(task, "\n".join([*lines, data_line(**terms)]))
    question = ledger.question(bet)

    def read(text: str) -> Said:
        reply = msgspec.json.decode(text, type=_Reply)
        try:
            value = question.understand(reply.forecast)
        except ValueError as error:
            raise Unfit("was no forecast on this bet" + ("" if sealed else f" ({error})")) from None
        return Said(value, reply.reasoning.strip()[:LONGEST_LINE] or None)

    task += f" Only events from `starts` through `resolve_by` count. {question.prompt}"
    task += " Shares must add up to 1, and the values in a list must never fall."
    lines.append(data_line(**terms, asks_for=question.description, schema=question.value_schema))
    example = '{"reasoning": "<a few sentences>", "forecast": <a value that fits `schema`>}'
    schema = {"reasoning": REASONING, "forecast": question.value_schema}
    return Prompt(rules_with(task, example), "\n".join(lines), schema, read)


def _for_probability(task: str, question: str) -> Prompt[Said]:
    """A probability is asked for in per cent, as in a round, so that one endpoint serves both."""
    asked = for_percentage(
        f"{task} Give the chance, in per cent, that this bet is confirmed: that all of its criteria hold, "
        "by events from `starts` through `resolve_by`.",
        question,
    )

    def read(text: str) -> Said:
        percent, reasoning = asked.read(text)
        return Said(round(percent / 100, 3), reasoning)

    return Prompt(asked.rules, asked.question, asked.schema, read)
