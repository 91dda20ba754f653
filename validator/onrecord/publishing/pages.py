"""A ledger as a folder of Markdown and static files, ready for a site builder."""

import datetime as dt
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import msgspec

from onrecord.proofs import ballots, checkpoints, receipts, timestamps, weighing
from onrecord.proofs.checkpoints import Chain
from onrecord.proofs.seals import forecast_preimage, revealed_preimage, sealed_statement
from onrecord.proofs.statements import Statement, all_statements, statements_of
from onrecord.publishing import editions, feeds, views
from onrecord.publishing.prose import prose_pages
from onrecord.publishing.rendering import SITE, day, environment, with_front_matter
from onrecord.records.bets import Prediction, Source
from onrecord.records.fields import Data
from onrecord.records.forecasts import Forecaster, Forecasts
from onrecord.records.rounds import Round
from onrecord.rules.audit import Audit
from onrecord.rules.engine import Progress
from onrecord.rules.findings import errors_in
from onrecord.rules.registry import all_rules
from onrecord.scoring.counting import files_by_bet, in_order
from onrecord.scoring.rounds import judge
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
    def __init__(self, chain: Chain, provenance: Provenance, progress: Progress = iter) -> None:
        self.chain, self.ledger, self.provenance = chain, chain.ledger, provenance
        self.files: dict[str, bytes] = {}
        self.sections = dict(SECTIONS)
        ledger = self.ledger
        self._bets, self._scores, self._forecasts = (
            ledger.by_deadline(),
            scoreboard(ledger),
            files_by_bet(ledger),
        )
        imported = sum(ledger.is_import(bet.run) for bet in self._bets if not bet.deprecated)
        self._headline = views.headline(self._scores["predictions"], imported)
        self._templates = environment()
        self._templates.globals |= {
            "ledger": ledger,
            "settings": ledger.settings,
            "scores": self._scores,
            "headline": self._headline,
            "forecasters": {row["id"]: row for row in self._scores["forecasters"]},
            "audit": provenance.audit,
            "violations": errors_in(provenance.audit.findings) if provenance.audit else [],
            "Source": Source,
        }
        self.files |= {f"assets/{path.name}": path.read_bytes() for path in (SITE / "assets").iterdir()}
        self._home()
        self._table_of_bets()
        for bet in progress(self._bets):
            self._bet(bet)
        self._rounds()
        self._scoreboard()
        self._trust()
        self._data()
        self._prose()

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

    def _home(self) -> None:
        ledger, counts = self.ledger, self._scores["predictions"]
        settled = [(bet.resolution.date or dt.date.min, bet) for bet in self._bets if bet.resolution]
        self._page(
            "",
            "home",
            ledger.settings.title,
            self._headline,
            counts=counts,
            total=sum(counts.values()) - counts["deprecated"],
            voting=[each for each in ledger.rounds() if not each.result and ledger.now < each.closes],
            due=[bet for bet in self._bets if not (bet.resolution or bet.deprecated)][:ON_HOME_PAGE],
            settled=[
                bet for _, bet in sorted(settled, key=lambda pair: pair[0], reverse=True)[:ON_HOME_PAGE]
            ],
        )

    def _table_of_bets(self) -> None:
        ledger, bets = self.ledger, self._bets
        index = [
            {
                name: getattr(bet, name)
                for name in ("id", "title", "statement", "tags", "priority", "resolve_by")
            }
            | {"status": ledger.status(bet), "imported": ledger.is_import(bet.run)}
            | {"due": day(bet.resolve_by) if bet.resolve_by else "unknown"}
            for bet in bets
        ]
        self.files["assets/bets.json"] = msgspec.json.encode(index)
        shared = {
            "periods": views.timeline(ledger, bets),
            "statuses": [status for status, count in self._scores["predictions"].items() if count],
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

    def _receipt(self, folder: str, file: str, subject: str, statement: Statement) -> Data:
        self.files[folder + file] = receipts.encode(
            receipts.receipt(statement, self.chain.timestamp)
        ).encode()
        stamped = self.chain.first_stamped.get(statement.sha256)
        return {"file": file, "subject": subject, "time": stamped[0].time if stamped else None}

    def _bet(self, bet: Prediction) -> None:
        ledger, address = self.ledger, f"predictions/{bet.id}/"
        said = {each.payload["kind"]: each for each in statements_of(bet, ledger)}
        offered = (
            ("prediction", "receipt.json", "the bet's wording"),
            ("resolution", "resolution.json", "the resolution"),
        )
        self._page(
            address,
            "bet",
            bet.title or bet.statement,
            f"{ledger.status(bet).capitalize()}: {bet.statement}",
            bet=bet,
            first_thesis=next(filter(None, (version.thesis for version in bet.versions())), None),
            weighing=weighing.payload(ledger, bet) if bet.leads else None,
            receipts=[
                self._receipt(address, file, what, said[kind]) for kind, file, what in offered if kind in said
            ],
            **views.forecasts(ledger, bet, self._forecasts[bet.id]),
        )
        for file in self._forecasts[bet.id]:
            self._preimages(bet, file)

    def _preimages(self, bet: Prediction, file: Forecasts) -> None:
        name = self.ledger.settings.name
        for entry in file.forecasts:
            if entry.reveal:
                statement = sealed_statement(name, bet, file.forecaster, entry) or bet.statement
                preimage = forecast_preimage(name, bet.id, statement, file.forecaster, entry.reveal)
                self.files[f"seals/{entry.seal}.txt"] = preimage.encode()

    def _rounds(self) -> None:
        rounds = [(each, judge(each, self.ledger)) for each in self.ledger.rounds()]
        self._page(
            "rounds/",
            "rounds",
            "Rounds",
            "A model's sealed predictions against the crowd's votes.",
            rounds=rounds,
        )
        for round, _ in rounds:
            self._round(round)

    def _round(self, round: Round) -> None:
        ledger, address = self.ledger, f"rounds/{round.id}/"
        if preimage := revealed_preimage(ledger.settings.name, round):
            self.files[f"{address}preimage.txt"] = preimage.encode()
        offered = zip(
            (("receipt.json", "the seal"), ("result.json", "the result")),
            statements_of(round, ledger),
            strict=False,
        )
        self._page(
            address,
            "round",
            round.question,
            f"Round {round.id}: {round.option_a} or {round.option_b}?",
            "round",
            round=round,
            score=judge(round, ledger),
            season=ledger.season_of(round),
            preimage=preimage,
            ballots=ballots,
            receipts=[self._receipt(address, *names, statement) for names, statement in offered],
        )

    def _scoreboard(self) -> None:
        scores = self._scores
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
                latest[file.forecaster].append((bet, in_order(file, self.ledger)[-1].known_p))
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

    def _trust(self) -> None:
        chain, audit = self.chain, self.provenance.audit
        self.files |= {each.path: checkpoints.encode(each) for each in chain.sound}
        if chain.sound:
            self.files["trust/authority.pem"] = f"{chain.sound[-1].certificates}\n".encode()
        # Where nothing is stamped, the page says so once, and no statement need be hashed.
        said = all_statements(self.ledger) if chain.sound else ()
        recipes = (SITE / "recipes.sh").read_text(encoding="utf-8").split("\n\n")
        self._page(
            "trust/",
            "trust",
            "Trust",
            "What this ledger proves, what it cannot, and how to check it yourself.",
            "trust",
            chain=chain,
            authority=timestamps.describe(chain.sound[-1].certificates) if chain.sound else None,
            unstamped=sorted({each.path for each in said if each.sha256 not in chain.first_stamped}),
            cautions=[x for x in audit.findings if x.severity == "warning" and not x.acknowledged]
            if audit
            else [],
            recipes=[each.removeprefix("# ").strip().split("\n", 1) for each in recipes],
            rules=all_rules(),
        )

    def _data(self) -> None:
        archives, counts = editions.stored(self.ledger), self._scores["predictions"]
        self.files |= feeds.for_programs(self.ledger, self._scores) | editions.files_of(archives)
        text = f"{counts['confirmed']} won, {counts['refuted']} lost, {counts['open'] + counts['overdue']} to come"
        self.files["badge.svg"] = self._templates.get_template("badge.svg").render(text=text).encode()
        self._page(
            "data/",
            "data",
            "Data",
            "Feeds, downloads and JSON.",
            downloads=feeds.DOWNLOADS,
            editions=list(archives),
        )

    def _prose(self) -> None:
        ledger, counts = self.ledger, self._scores["predictions"]
        figures = {
            "ledger": {
                name: getattr(ledger.settings, name) for name in ("name", "title", "epoch", "maintainers")
            },
            "today": ledger.today,
            "counts": {**counts, "total": sum(counts.values()) - counts["deprecated"]},
            "bets": msgspec.Raw(self.files["api/predictions.json"]),
            "rounds": msgspec.Raw(self.files["api/record.json"]),
            "scores": self._scores,
        }
        for page in list(prose_pages(ledger, figures, self.files)):
            self.sections[page.address] = page.title
            markdown = with_front_matter(page.markdown, page.title, self._headline, section=page.address)
            self.files[f"{page.address}index.md"] = markdown.encode()
