"""Bets and rounds as the site's JSON gives them."""

import msgspec
from msgspec import structs

from onrecord.proofs.seals import revealed_preimage
from onrecord.records.bets import Prediction
from onrecord.records.fields import Data
from onrecord.records.ledger import Ledger
from onrecord.records.rounds import LeftOut, Round
from onrecord.scoring.rounds import judge


def _whole(part: msgspec.Struct | None) -> Data | None:
    """With every key, so that what is unknown is null and not missing."""
    if part is None:
        return None
    return {name: _whole(x) if isinstance(x, LeftOut) else x for name, x in structs.asdict(part).items()}


def _terms(ledger: Ledger, bet: Prediction) -> Data | None:
    """With the defaults filled in, such as the levels."""
    return {"kind": ledger.question(bet).kind, **structs.asdict(bet.asks)} if bet.asks else None


def bet_data(ledger: Ledger, bet: Prediction) -> Data:
    return structs.asdict(bet) | {
        "status": ledger.status(bet),
        "starts": ledger.starts(bet),
        "imported": ledger.is_import(bet.run),
        "asks": _terms(ledger, bet),
        "grades": [_whole(each) for each in bet.grades],
        "resolution": _whole(bet.resolution),
        "overturned": [_whole(each) for each in bet.overturned],
        "deprecated": _whole(bet.deprecated),
    }


def round_data(ledger: Ledger, round: Round) -> Data:
    revealed = {"result": _whole(round.result), "preimage": revealed_preimage(ledger.settings.name, round)}
    return structs.asdict(round) | structs.asdict(judge(round, ledger)) | revealed
