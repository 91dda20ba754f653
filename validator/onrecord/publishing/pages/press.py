"""What every page is made from, and the pages made so far."""

from functools import cached_property, partial

from onrecord.assets import INSTALL
from onrecord.proofs.checkpoints import Chain
from onrecord.publishing import calibration, clock, views
from onrecord.publishing.rendering import Page, environment
from onrecord.records import forms
from onrecord.records.bets import Source
from onrecord.records.forecasts import Forecaster
from onrecord.records.identity import same_model
from onrecord.scoring.counting import files_by_bet
from onrecord.scoring.scoreboard import scoreboard

_FILED_UNDER = {"forecasters/": "scores/", "bets/": "predictions/"}


class Press:
    def __init__(self, chain: Chain, repository: str | None) -> None:
        """`repository` is the address of the one whose issue forms take requests, if that is known."""
        ledger = chain.ledger
        self.chain = chain
        self.repository = repository
        self.ledger = ledger
        self.bets = ledger.by_deadline()
        self.forecasts = files_by_bet(ledger)
        self.scores = scoreboard(ledger)
        imported = sum(ledger.is_import(bet.run) for bet in self.bets if not bet.deprecated)
        self.headline = views.headline(self.scores.predictions, imported)
        self.pages: dict[str, Page] = {}
        self.files: dict[str, bytes] = {}
        self.templates = environment()
        self.templates.globals |= {
            "ledger": ledger,
            "settings": ledger.settings,
            "chain": chain,
            "repository": repository,
            "during": partial(clock.during, ledger.now),
            "end_of": lambda day: day and ledger.end_of(day),
            "forms": forms,
            "install": INSTALL,
            "scores": self.scores,
            "headline": self.headline,
            "forecasters": {row.id: row for row in self.scores.forecasters},
            "Forecaster": Forecaster,
            "Source": Source,
            "same_model": same_model,
        }

    @cached_property
    def ratings(self) -> tuple[float, float] | None:
        """The lowest and the highest that any author gave."""
        given = [bet.priority for bet in self.bets if bet.priority is not None]
        return (min(given), max(given)) if given else None

    @cached_property
    def passed(self) -> dict[str, calibration.Passed]:
        return calibration.without_early_bets(self.ledger, self.bets)

    def page(
        self, address: str, template: str, *, title: str, about: str, script: str = "", **context: object
    ) -> None:
        root = "../" * address.count("/")
        html = self.templates.get_template(f"{template}.html").render(root=root, **context)
        if script:
            html += f'\n<script type="module" src="{root}assets/{script}.js"></script>'
        top = address.partition("/")[0] + "/"
        self.pages[address] = Page(address, title, about, _FILED_UNDER.get(top, top), html)
