"""The list of rounds, and a page for each."""

from onrecord.proofs import ballots
from onrecord.proofs.seals import revealed_preimage
from onrecord.publishing.downloads import offers
from onrecord.publishing.pages.press import Press
from onrecord.scoring.rounds import judge


def pages(press: Press) -> None:
    ledger = press.ledger
    rounds = [(round, judge(round, ledger)) for round in ledger.rounds()]
    about = "A model's sealed predictions against the crowd's votes."
    press.page("rounds/", "rounds", title="Rounds", about=about, script="clock", rounds=rounds)
    for round, score in rounds:
        receipts = offers(round, ledger)
        stamp = press.chain.first_stamped.get(receipts[0].declaration.sha256)  # the first is the seal's
        press.page(
            f"rounds/{round.id}/",
            "round",
            title=round.question,
            about=f"Round {round.id}: {round.option_a} or {round.option_b}?",
            script="round",
            round=round,
            score=score,
            season=ledger.season_of(round),
            preimage=revealed_preimage(ledger.settings.name, round),
            ballots=ballots,
            receipts=receipts,
            stamped=stamp[0].time if stamp else None,
        )
