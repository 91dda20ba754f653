"""A seal is the SHA-256 of a preimage. Preimages are built from records, and never parsed."""

import hashlib
import secrets
from collections.abc import Iterator
from decimal import Decimal
from typing import Any, NamedTuple

import msgspec
import rfc8785

from onrecord.records.bets import Prediction
from onrecord.records.forecasts import Entry, Forecasts, Reveal
from onrecord.records.ledger import Ledger
from onrecord.records.rounds import Round


def sha256(content: str | bytes) -> str:
    return hashlib.sha256(content.encode() if isinstance(content, str) else content).hexdigest()


def canonical(value: Any) -> str:
    return rfc8785.dumps(value).decode()


def new_salt() -> str:
    return secrets.token_hex(16)


def round_preimage(ledger: str, round: Round, predicted_a: float, salt: str) -> str:
    share = abs(Decimal(repr(predicted_a)))
    a, b = (f"{each.normalize():f}" for each in (share, 100 - share))
    prediction = f"{a}% {round.option_a} / {b}% {round.option_b}"
    return f"{ledger} ROUND {round.id} | {round.question} | AI prediction: {prediction} | salt: {salt}"


def revealed_preimage(ledger: str, round: Round) -> str | None:
    return (
        round_preimage(ledger, round, round.result.predicted_a, round.result.salt) if round.result else None
    )


def forecast_preimage(ledger: str, prediction: str, statement: str, forecaster: str, reveal: Reveal) -> str:
    bound = {"ledger": ledger, "prediction": prediction, "statement": statement, "forecaster": forecaster}
    return canonical(
        {**bound, **msgspec.to_builtins(reveal.stated), "note": reveal.note or "", "salt": reveal.salt}
    )


def sealed_statement(ledger: str, bet: Prediction, forecaster: str, entry: Entry) -> str | None:
    """The wording under which a revealed entry was sealed, as the bet may have been sharpened since."""
    if entry.reveal:
        for version in bet.versions():
            if (
                sha256(forecast_preimage(ledger, bet.id, version.statement, forecaster, entry.reveal))
                == entry.seal
            ):
                return version.statement
    return None


class Seal(NamedTuple):
    seal: str
    kind: str
    id: str
    path: str


def seals_in(ledger: Ledger) -> Iterator[Seal]:
    for round in ledger.rounds():
        yield Seal(round.seal, "round", round.id, round.path)
    for file in ledger.all(Forecasts):
        yield from (
            Seal(entry.seal, "forecast", file.id, file.path) for entry in file.forecasts if entry.seal
        )
