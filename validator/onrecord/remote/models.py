"""Asks any OpenAI-compatible endpoint for one percentage. No answer is ever made up."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, NamedTuple

import msgspec
from msgspec import Meta, Struct

from onrecord.records.fields import LONGEST_LINE, Data
from onrecord.remote.calling import BadStatus, bearer, call
from onrecord.remote.fetching import Unreachable

TRIES = 3
_FORM = (
    'Answer with one JSON object and nothing else: {"reasoning": "<a few sentences>", "percent": <0 to 100>}'
)
_SCHEMA = {
    "type": "object",
    "properties": {
        "reasoning": {"type": "string", "maxLength": 600},
        "percent": {"type": "integer", "minimum": 0, "maximum": 100},
    },
    "required": ["reasoning", "percent"],
    "additionalProperties": False,
}


class Prompt(NamedTuple):
    rules: str
    question: str


class Answer(NamedTuple):
    percent: float
    reasoning: str | None
    model: str
    served_model: str | None


@dataclass(frozen=True)
class Endpoint:
    url: str
    model: str
    key: str | None
    seconds: float


class _Reply(Struct):
    percent: Annotated[float, Meta(ge=0, le=100)]
    reasoning: str = ""


def ask(endpoints: Sequence[Endpoint], prompt: Prompt) -> Answer:
    failures = []
    for endpoint in endpoints:
        try:
            return _ask(endpoint, prompt)
        except Unreachable as error:
            failures.append(f"{endpoint.model}: {error}")
    raise Unreachable(f"No model answered ({'; '.join(failures)}). Check the endpoint, and try again.")


def _ask(endpoint: Endpoint, prompt: Prompt) -> Answer:
    request: Data = {
        "model": endpoint.model,
        "messages": [
            {"role": "system", "content": f"{prompt.rules}\n\n{_FORM}"},
            {"role": "user", "content": prompt.question},
        ],
        "response_format": {"type": "json_schema", "json_schema": {"name": "answer", "schema": _SCHEMA}},
    }
    url = f"{endpoint.url.rstrip('/').removesuffix('/chat/completions')}/chat/completions"
    for _ in range(TRIES):
        try:
            response = call("POST", url, seconds=endpoint.seconds, json=request, headers=bearer(endpoint.key))
        except BadStatus as error:
            # Not every server knows structured output.
            if error.status in (400, 422) and request.pop("response_format", None):
                continue
            raise
        if answer := _answer_in(response.content, endpoint.model):
            return answer
    raise Unreachable("its answers were malformed")


def _answer_in(content: bytes, model: str) -> Answer | None:
    try:
        completion = json.loads(content)
        text = completion["choices"][0]["message"]["content"].rpartition("</think>")[2]
        reply = msgspec.json.decode(text[text.index("{") : text.rindex("}") + 1], type=_Reply, strict=False)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError, msgspec.MsgspecError):
        return None
    if 0 < reply.percent < 1:  # 0.62 may well mean 62%
        return None
    served = completion.get("model")
    served = served.strip()[:LONGEST_LINE] if isinstance(served, str) else ""
    return Answer(
        round(reply.percent, 1), reply.reasoning.strip()[:LONGEST_LINE] or None, model, served or None
    )
