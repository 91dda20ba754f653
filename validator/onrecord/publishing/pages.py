"""A ledger as a folder of Markdown and static files, ready for a site builder."""

import datetime as dt
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import msgspec

from onrecord.engine.audit import Audit
from onrecord.engine.checking import Progress
from onrecord.engine.findings import errors_in
from onrecord.proofs import ballots, timestamps, weighing
from onrecord.proofs.checkpoints import Chain
from onrecord.proofs.declarations import all_declarations
from onrecord.proofs.seals import revealed_preimage
from onrecord.publishing import api, editions, prose, views
from onrecord.publishing.downloads import DOWNLOADS, downloads, offers
from onrecord.publishing.rendering import SITE, day, environment, with_front_matter
from onrecord.records.bets import Prediction, Source
from onrecord.records.fields import Data
from onrecord.records.forecasts import Forecaster
from onrecord.records.rounds import Round
from onrecord.records.wording import printable
from onrecord.rules.catalogue import all_rules
from onrecord.scoring.counting import files_by_bet
from onrecord.scoring.rounds import RoundScore, judge
from onrecord.scoring.scoreboard import FEWEST_RANKED, scoreboard

PAGE_SIZE = 200
ON_HOME_PAGE = 5
SECTIONS = {
    "predictions/": "Bets",
    "rounds/": "Rounds",
    "scores/": "Scores",
    "trust/": "Trust",
    "data/": "Data",
}


@dataclass(frozen=True)
class Provenance:
    commit: str | None
    uncommitted: bool
    audit: Audit | None


class Pages:
    def __init__(self, chain: Chain) -> None:
        self.chain, self.ledger = chain, chain.ledger
        self.files: dict[str, bytes] = {}
        self.sections = dict(SECTIONS)
        ledger = self.ledger
        self._bets, self.scores, self._forecasts = (
            ledger.by_deadline(),
            scoreboard(ledger),
            files_by_bet(ledger),
        )
        imported = sum(ledger.is_import(bet.run) for bet in self._bets if not bet.deprecated)
        self._headline = views.headline(self.scores["predictions"], imported)
        self._templates = environment()
        self._templates.globals |= {
            "ledger": ledger,
            "settings": ledger.settings,
            "chain": chain,
            "scores": self.scores,
            "headline": self._headline,
            "forecasters": {row["id"]: row for row in self.scores["forecasters"]},
            "Source": Source,
        }

    def render(self, provenance: Callable[[], Provenance], progress: Progress) -> None:
        """The pages that show the audit come late, so that it can run meanwhile."""
        self.files |= {f"assets/{path.name}": path.read_bytes() for path in (SITE / "assets").iterdir()}
        self._table_of_bets()
        for bet in progress(self._bets):
            self._bet(bet)
        self._rounds()
        self._scoreboard()
        self.provenance = provenance()
        audit = self.provenance.audit
        audited = {"audit": audit, "violations": errors_in(audit.findings) if audit else []}
        self._home(audited)
        self._trust(audited)
        self._data()
        self._prose()  # last, since it may link to any of the others

    @cached_property
    def downloads(self) -> dict[str, bytes]:
        return downloads(self.chain, self.scores)

    def _page(
        self, address: str, template: str, title: str, about: str, script: str = "", **context: Any
    ) -> None:
        html = self._templates.get_template(f"{template}.html").render(
            root="../" * address.count("/"), **context
        )
        top = address.partition("/")[0] + "/"
        section = {"forecasters/": "scores/", "bets/": "predictions/"}.get(top, top)
        page = with_front_matter(
            f"<div>\n{html}\n</div>", title, about, section=section, script=script and f"assets/{script}.js"
        )
        self.files[f"{address}index.md"] = page.encode()

    def _home(self, audited: Data) -> None:
        ledger, counts = self.ledger, self.scores["predictions"]
        settled = [(bet.resolution.date or dt.date.min, bet) for bet in self._bets if bet.resolution]
        self._page(
            "",
            "home",
            ledger.settings.title,
            self._headline,
            **audited,
            counts=counts,
            total=views.total(counts),
            voting=[each for each in ledger.rounds() if not each.result and ledger.now < each.closes],
            due=[bet for bet in self._bets if not (bet.resolution or bet.deprecated)][:ON_HOME_PAGE],
            settled=[
                bet for _, bet in sorted(settled, key=lambda pair: pair[0], reverse=True)[:ON_HOME_PAGE]
            ],
        )

    def _table_of_bets(self) -> None:
        ledger, bets = self.ledger, self._bets
        index = [
            {"id": bet.id, "priority": bet.priority, "resolve_by": bet.resolve_by}
            | {"title": bet.title and printable(bet.title), "statement": printable(bet.statement)}
            | {"tags": [printable(tag) for tag in bet.tags]}
            | {"status": ledger.status(bet), "imported": ledger.is_import(bet.run)}
            | {"due": day(bet.resolve_by) if bet.resolve_by else "no deadline"}
            for bet in bets
        ]
        self.files["assets/bets.json"] = msgspec.json.encode(index)
        shared = {
            "periods": views.timeline(ledger, bets),
            "statuses": [status for status, count in self.scores["predictions"].items() if count],
            "tags": sorted({tag for bet in bets for tag in bet.tags}),
            "years": sorted({bet.resolve_by.year for bet in bets if bet.resolve_by}),
            "page_size": PAGE_SIZE,
        }
        addresses = [
            "",
            "predictions/",
            *(f"bets/{n}/" for n in range(2, (len(bets) - 1) // PAGE_SIZE + 2)),
            "",
        ]
        for number in range(1, len(addresses) - 1):
            self._page(
                addresses[number],
                "bets",
                "Bets",
                self._headline,
                "bets" if bets and number == 1 else "",
                number=number,
                rows=bets[(number - 1) * PAGE_SIZE : number * PAGE_SIZE],
                earlier=addresses[number - 1],
                later=addresses[number + 1],
                **shared,
            )

    def _bet(self, bet: Prediction) -> None:
        ledger, address = self.ledger, f"predictions/{bet.id}/"
        self._page(
            address,
            "bet",
            bet.heading,
            f"{ledger.status(bet).capitalize()}: {bet.statement}",
            bet=bet,
            first_thesis=next(filter(None, (version.thesis for version in bet.versions())), None),
            weighing=weighing.payload(ledger, bet) if bet.leads else None,
            receipts=offers(bet, ledger),
            **views.forecasts(ledger, bet, self._forecasts[bet.id]),
        )

    def _rounds(self) -> None:
        rounds = [(each, judge(each, self.ledger)) for each in self.ledger.rounds()]
        self._page(
            "rounds/",
            "rounds",
            "Rounds",
            "A model's sealed predictions against the crowd's votes.",
            rounds=rounds,
        )
        for round, score in rounds:
            self._round(round, score)

    def _round(self, round: Round, score: RoundScore) -> None:
        ledger, address = self.ledger, f"rounds/{round.id}/"
        self._page(
            address,
            "round",
            round.question,
            f"Round {round.id}: {round.option_a} or {round.option_b}?",
            "round",
            round=round,
            score=score,
            season=ledger.season_of(round),
            preimage=revealed_preimage(ledger.settings.name, round),
            ballots=ballots,
            receipts=offers(round, ledger),
        )

    def _scoreboard(self) -> None:
        scores = self.scores
        self._page(
            "scores/",
            "scores",
            "Scores",
            "Who saw it coming: calibration, ranks and market standings.",
            fewest_ranked=FEWEST_RANKED,
            markets=views.markets(scores["forecasters"]),
            trend=[
                {"quarter": each["quarter"], **each["crowd"]}
                for each in scores["by_quarter"]
                if each["crowd"]["n"]
            ],
            by_tag=[(each["tag"], each) for each in scores["by_tag"]],
        )
        latest = defaultdict(list)
        for bet in self._bets:
            for file in self._forecasts[bet.id]:
                latest[file.forecaster].append((bet, self.ledger.latest(file).known_p))
        for row in scores["forecasters"]:
            who = self.ledger.need(Forecaster, row["id"])
            about = f"The forecasts and scores of {who.name}."
            self._page(
                f"forecasters/{who.id}/",
                "forecaster",
                who.name,
                about,
                who=who,
                row=row,
                latest=latest[who.id],
            )

    def _trust(self, audited: Data) -> None:
        chain, audit = self.chain, self.provenance.audit
        # Where nothing is stamped, the page says so once, and no declaration need be hashed.
        said = all_declarations(self.ledger) if chain.sound else ()
        recipes = (SITE / "recipes.sh").read_text(encoding="utf-8").split("\n\n")
        self._page(
            "trust/",
            "trust",
            "Trust",
            "What this ledger proves, what it cannot, and how to check it yourself.",
            "trust",
            authority=timestamps.describe(chain.sound[-1].certificates) if chain.sound else None,
            unstamped=sorted({each.path for each in said if each.sha256 not in chain.first_stamped}),
            cautions=[x for x in audit.findings if x.severity == "warning" and not x.acknowledged]
            if audit
            else [],
            recipes=[each.removeprefix("# ").strip().split("\n", 1) for each in recipes],
            rules=all_rules(),
            **audited,
        )

    def _data(self) -> None:
        archives, counts = editions.stored(self.ledger), self.scores["predictions"]
        self.files |= editions.files_of(archives)
        waiting = counts["open"] + counts["overdue"]
        text = f"{counts['confirmed']} won, {counts['refuted']} lost, {waiting} to come"
        self.files["badge.svg"] = self._templates.get_template("badge.svg").render(text=text).encode()
        self._page(
            "data/",
            "data",
            "Data",
            "Feeds, downloads and JSON.",
            downloads=DOWNLOADS,
            editions=list(archives),
        )

    def _has(self, path: str) -> bool:
        if path not in self.files and path in self.downloads:
            self.files[path] = self.downloads[path]  # MkDocs must see what a page links to
        return path in self.files

    def _prose(self) -> None:
        if not self.ledger.tree.files(prose.FOLDER):
            return
        ledger, counts = self.ledger, self.scores["predictions"]
        figures = {
            "ledger": {
                name: getattr(ledger.settings, name) for name in ("name", "title", "epoch", "maintainers")
            },
            "today": ledger.today,
            "counts": {**counts, "total": views.total(counts)},
            "bets": [api.bet_data(ledger, bet) for bet in self._bets],
            "rounds": [api.round_data(ledger, each) for each in ledger.rounds()],
            "scores": self.scores,
        }
        for page in list(prose.pages(ledger, figures, self._has)):
            self.sections[page.address] = page.title
            markdown = with_front_matter(page.markdown, page.title, self._headline, section=page.address)
            self.files[f"{page.address}index.md"] = markdown.encode()
