"""A reveal is what was sealed."""

from onrecord.proofs.seals import revealed_preimage, sealed_statement, sha256
from onrecord.records.bets import Prediction
from onrecord.records.forecasts import Forecasts
from onrecord.records.ledger import Ledger
from onrecord.records.problems import Problem, Problems
from onrecord.records.rounds import Round
from onrecord.rules.registry import rule


@rule("broken-seal", fix="Reveal exactly what was sealed.")
def broken_seal(round: Round, ledger: Ledger) -> Problems:
    """What is revealed hashes to its seal. A forecast's seal is bound to its ledger, bet and forecaster, so
    a copied one cannot be opened."""
    preimage = revealed_preimage(ledger.settings.name, round)
    if preimage and sha256(preimage) != round.seal:
        yield Problem(
            f"the revealed prediction hashes to {sha256(preimage)}", ("seal",), ("result", "predicted_a")
        )


@broken_seal.also()
def broken_forecast_seal(file: Forecasts, ledger: Ledger) -> Problems:
    for index, entry in enumerate(file.forecasts):
        bet = ledger.get(Prediction, file.prediction) if entry.reveal and entry.seal else None
        if bet and not sealed_statement(ledger.settings.name, bet, file.forecaster, entry):
            message = "the reveal does not hash to the seal, for this forecaster and this bet"
            yield Problem(message, ("forecasts", index, "reveal"), ("forecasts", index, "seal"))
