"""Asks any OpenAI-compatible endpoint for an answer of a set form. No answer is ever made up."""

import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from time import sleep
from typing import Generic, NamedTuple, TypeVar

import msgspec
from msgspec import Struct

from onrecord.records.fields import LONGEST_LINE, Data
from onrecord.records.wording import one_line
from onrecord.remote.calling import PASSING_FAULTS, BadStatus, bearer, call
from onrecord.remote.fetching import Unreachable

T = TypeVar("T")
TRIES = 3
FIRST_PAUSE = 1.0
LONGEST_CAUSE = 300
_OF_THE_QUESTION = (400, 403, 413, 422)
"""A moderator's refusal, or a question that is too long. Another question may fare better."""
_MEANINGS = {
    401: "it does not accept the key",
    402: "the account is out of credit",
    404: "it knows no such model or address",
    429: "the rate limit is reached",
}


class Declined(Unreachable):
    """The endpoint works, but has no answer to this question."""


class Unfit(Exception):
    """An answer that will not do. The message completes "the answer ...", and never quotes a secret."""


@dataclass(frozen=True)
class Prompt(Generic[T]):
    rules: str
    question: str
    schema: Data
    """The JSON Schema of each field of the answer."""
    read: Callable[[str], T]
    """Takes the answer's JSON. It raises Unfit, or one of msgspec's errors."""


class Answer(NamedTuple, Generic[T]):
    value: T
    model: str
    served_model: str | None


@dataclass(frozen=True)
class Endpoint:
    url: str
    model: str
    key: str | None = field(repr=False)
    seconds: float


class _Fault(Struct):
    message: str | None = None
    code: int | str | None = None


class _Message(Struct):
    content: str | None = None
    refusal: str | None = None


class _Choice(Struct):
    message: _Message | None = None
    finish_reason: str | None = None
    error: _Fault | str | None = None


class _Completion(Struct):
    model: object = None
    choices: list[_Choice] | None = None
    error: _Fault | str | None = None


class _PassingFault(Unreachable):
    """An error inside a 200, which may clear in a moment."""


def object_of(fields: Data) -> Data:
    """The JSON Schema of an object, as strict structured output wants it."""
    return {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}


def ask(endpoints: Sequence[Endpoint], prompt: Prompt[T]) -> Answer[T]:
    """Each endpoint is asked only if those before it fail."""
    causes, declined = [], False
    for endpoint in endpoints:
        try:
            return _ask(endpoint, prompt)
        except Unreachable as error:
            causes.append(f"{endpoint.model}: {error}")
            declined |= isinstance(error, Declined)
    raise (Declined if declined else Unreachable)(f"No model answered ({'; '.join(causes)}).")


def _ask(endpoint: Endpoint, prompt: Prompt[T]) -> Answer[T]:
    form = {"name": "answer", "strict": True, "schema": object_of(prompt.schema)}
    request: Data = {
        "model": endpoint.model,
        "messages": [
            {"role": "system", "content": prompt.rules},
            {"role": "user", "content": prompt.question},
        ],
        "response_format": {"type": "json_schema", "json_schema": form},
    }
    failure, pause = Unreachable(), 0.0
    for attempt in range(TRIES):
        sleep(pause)
        try:
            return _answer_in(_complete(endpoint, request), endpoint, prompt)
        except _PassingFault as error:
            failure, pause = error, FIRST_PAUSE * 2**attempt
        except Unfit as error:
            failure, pause = Declined(f"after {TRIES} tries its answer {error}"), 0
            # Asked the very same thing, a model tends to make the very same mistake.
            hint = json.dumps({"your_last_answer": str(error)}, ensure_ascii=False)
            request["messages"][-1]["content"] = f"{prompt.question}\n{hint}"
    raise failure


def _complete(endpoint: Endpoint, request: Data) -> _Completion:
    url = f"{endpoint.url.rstrip('/').removesuffix('/chat/completions')}/chat/completions"
    try:
        response = call("POST", url, seconds=endpoint.seconds, json=request, headers=bearer(endpoint.key))
    except BadStatus as error:
        # Not every server knows structured output.
        if error.status in (400, 422) and request.pop("response_format", None):
            return _complete(endpoint, request)
        # A server's own fault may quote what the model wrote, and a round's prediction is a secret.
        said = _decoded(error.body) if error.status < 500 else None
        raise _failure(str(error), error.status, said.error if said else None, endpoint) from None
    if not (completion := _decoded(response.content)):
        raise Unreachable("its reply is not a chat completion, so the address may be wrong")
    return completion


def _decoded(content: bytes) -> _Completion | None:
    with suppress(msgspec.MsgspecError, ValueError, RecursionError):
        return msgspec.json.decode(content, type=_Completion)
    return None


def _failure(what: str, status: int | None, fault: _Fault | str | None, endpoint: Endpoint) -> Unreachable:
    said = (fault.message if isinstance(fault, _Fault) else fault) or ""
    if status in _MEANINGS:
        what += f", so {_MEANINGS[status]}"
    if said and status != 401:  # some servers quote a part of the key that they refuse
        hidden = said.replace(endpoint.key.strip(), "***") if endpoint.key else said
        what += f': "{one_line(hidden)[:LONGEST_CAUSE]}"'
    return (Declined if status in _OF_THE_QUESTION else Unreachable)(what)


def _require_no_fault(fault: _Fault | str | None, endpoint: Endpoint) -> None:
    if not fault:
        return
    code = str(fault.code) if isinstance(fault, _Fault) else ""
    status = int(code) if code.isdecimal() and len(code) == 3 else None
    failure = _failure(
        f"the server reported {f'error {status}' if status else 'an error'}", status, fault, endpoint
    )
    raise _PassingFault(str(failure)) if status in (None, 408, *PASSING_FAULTS) else failure


def _answer_in(completion: _Completion, endpoint: Endpoint, prompt: Prompt[T]) -> Answer[T]:
    choice = (completion.choices or [_Choice()])[0]
    message = choice.message or _Message()
    _require_no_fault(completion.error or choice.error, endpoint)
    if choice.finish_reason == "error":
        raise _PassingFault("the server reported an error, and gave no cause")
    if message.refusal or choice.finish_reason in ("content_filter", "refusal"):
        raise Declined("it refused to answer")
    text = (message.content or "").rpartition("</think>")[2]
    start, end = text.find("{"), text.rfind("}")
    try:
        value = prompt.read(text[start : end + 1] if 0 <= start < end else "")
    except msgspec.ValidationError as error:
        raise Unfit(f"was malformed ({one_line(str(error))[:LONGEST_CAUSE]})") from None
    except (msgspec.MsgspecError, ValueError, RecursionError):
        if choice.finish_reason == "length":
            raise Unfit("was cut off at the server's limit on tokens") from None
        raise Unfit("was malformed (it holds no JSON object)" if text.strip() else "was empty") from None
    served = completion.model.strip()[:LONGEST_LINE] if isinstance(completion.model, str) else ""
    return Answer(value, endpoint.model, served or None)
