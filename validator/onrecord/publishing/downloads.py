"""The site's files that need no builder: receipts, preimages, checkpoints, and the files for programs."""

from collections.abc import Iterator
from typing import NamedTuple

from onrecord.proofs import checkpoints, receipts
from onrecord.proofs.checkpoints import Chain
from onrecord.proofs.seals import forecast_preimage, revealed_preimage, sealed_statement
from onrecord.proofs.statements import Statement, statements_of
from onrecord.publishing import feeds
from onrecord.records.bets import Prediction
from onrecord.records.fields import Data
from onrecord.records.forecasts import Forecasts
from onrecord.records.ledger import Ledger
from onrecord.records.rounds import Round

_FILES = {
    ("prediction", False): ("receipt.json", "the bet's wording"),
    ("resolution", False): ("resolution.json", "the resolution"),
    ("round", False): ("receipt.json", "the seal"),
    ("round", True): ("result.json", "the result"),
}
"""By the kind of statement, and whether it is a reveal."""


class Offer(NamedTuple):
    file: str
    subject: str
    statement: Statement


def offers(record: Prediction | Round, ledger: Ledger) -> list[Offer]:
    """The receipts that a record's page links to: the latest of each kind."""
    latest = {(each.payload["kind"], bool(each.sealed)): each for each in statements_of(record, ledger)}
    return [Offer(*names, latest[key]) for key, names in _FILES.items() if key in latest]


def downloads(chain: Chain, scores: Data) -> dict[str, bytes]:
    files = {path: text.encode() for path, text in (*_receipts(chain), *_preimages(chain.ledger))}
    files |= {each.path: checkpoints.encode(each) for each in chain.sound}
    if chain.sound:
        files["trust/authority.pem"] = f"{chain.sound[-1].certificates}\n".encode()
    return files | feeds.for_programs(chain.ledger, scores)


def _receipts(chain: Chain) -> Iterator[tuple[str, str]]:
    ledger = chain.ledger
    for folder, records in (("predictions", ledger.all(Prediction)), ("rounds", ledger.rounds())):
        for record in records:
            for file, _, statement in offers(record, ledger):
                yield (
                    f"{folder}/{record.id}/{file}",
                    receipts.encode(receipts.receipt(statement, chain.timestamp)),
                )


def _preimages(ledger: Ledger) -> Iterator[tuple[str, str]]:
    name = ledger.settings.name
    for round in ledger.rounds():
        if preimage := revealed_preimage(name, round):
            yield f"rounds/{round.id}/preimage.txt", preimage
    for file in ledger.all(Forecasts):
        for entry in file.forecasts:
            if entry.reveal and (bet := ledger.get(Prediction, file.prediction)):
                statement = sealed_statement(name, bet, file.forecaster, entry) or bet.statement
                yield (
                    f"seals/{entry.seal}.txt",
                    forecast_preimage(name, bet.id, statement, file.forecaster, entry.reveal),
                )
