"""The tools. Each one's docstring is what the agent is told about it."""

import datetime as dt
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import Annotated, Any, Literal

from anyio import from_thread
from mcp.server.mcpserver import Context
from mcp.types import CallToolResult
from pydantic import Field, StrictFloat, StrictInt

from onrecord import environment
from onrecord.editing import writer
from onrecord.editing.branch import current_branch
from onrecord.editing.desk import Desk
from onrecord.editing.edit import Edit, editing
from onrecord.engine import checking, gates
from onrecord.errors import BadRequest, CannotRun, did_you_mean, sentence
from onrecord.mcp.results import result
from onrecord.operations import bets, forecasts, leads, research, resolving, sources
from onrecord.records.bets import STATUSES, Outcome, Prediction
from onrecord.records.change import submitted
from onrecord.records.fields import Data
from onrecord.records.ledger import Ledger
from onrecord.records.questions import read_asks
from onrecord.records.submission import Submission
from onrecord.records.wording import one_line, plural
from onrecord.reports import briefs
from onrecord.reports.findings import tally
from onrecord.reports.research import report
from onrecord.reports.story import story

MOST_LISTED = 100
Number = StrictInt | StrictFloat
"""Strict, or `true` would pass for 100%."""
Value = Number | str | list[Number] | list[str] | dict[str, Number]


@dataclass(frozen=True)
class Tools:
    """Who is at work is fixed here, so that no call can act in another's name."""

    desk: Desk
    """Its operator is empty where none was given."""
    allow_private: bool

    def _read(self) -> Ledger:
        writer.recover(self.desk.root)
        return self.desk.read()

    def _require_identity(self) -> None:
        if not (self.desk.operator and self.desk.model):
            raise CannotRun("This server can only read. To write, start it with an operator and a model.")

    def _write(self, work: Callable[[Edit], Data], data: str = "") -> CallToolResult:
        """`work` returns the ids of what it made."""
        self._require_identity()
        notices: list[str] = []
        with editing(replace(self.desk, notify=notices.append)) as edit:
            ids = work(edit)
        said = [f"{name}: {id}" for name, id in ids.items()]
        said.append(f"Changed {plural(len(edit.contents), 'file')}. Nothing is committed.")
        if edit.branch_faults:
            said.append("The earlier work on this branch would be refused if it were submitted now.")
        return result(
            "\n".join(said),
            "\n".join([data, *notices]).strip(),
            findings=[*edit.branch_faults, *edit.warnings],
            changed=list(edit.contents),
            **ids,
        )

    def list_bets(
        self, status: str | None = None, containing: str = "", skip: Annotated[int, Field(ge=0)] = 0
    ) -> CallToolResult:
        """List bets by deadline, 100 at a time. The status `open` gives those to forecast, and `overdue`
        those to resolve. `containing` is text to look for in their statements."""
        if status not in (None, *STATUSES):
            raise BadRequest(f"The statuses are {', '.join(STATUSES)}.{did_you_mean(status or '', STATUSES)}")
        ledger = gates.readable(self._read())
        found = [
            bet for bet in ledger.with_status(status) if containing.casefold() in bet.statement.casefold()
        ]
        shown = found[skip : skip + MOST_LISTED]
        lines = [
            f"{x.id} ({ledger.status(x)}, by {x.resolve_by}): {one_line(x.statement)[:300]}" for x in shown
        ]
        said = f"This shows {len(shown)} of {plural(len(found), 'matching bet')}."
        return result(said, "\n".join(lines), bets=[bet.id for bet in shown], total=len(found))

    def read_bet(self, bet: str, with_forecasts: bool = False) -> CallToolResult:
        """Read a bet with its history. Leave the forecasts out if you may resolve it."""
        ledger = self._read()
        record = ledger.need(Prediction, bet)
        text = (story if with_forecasts else briefs.story_without_forecasts)(ledger, record)
        if ledger.takes_forecasts(record):
            text += f"\n\n{briefs.how_to_forecast(ledger, record)}"
        return result(f"{record.id} is {ledger.status(record)}.", text, status=ledger.status(record))

    def get_brief(
        self, job: Literal["write", "forecast", "resolve", "correct"], bet: str | None = None
    ) -> CallToolResult:
        """Get the procedure for a job, filled in with a bet and the evidence that is recorded on it."""
        return result(briefs.brief_for(job, self._read(), bet) if bet else briefs.procedure(job))

    def check(self) -> CallToolResult:
        """Check the ledger, and judge this branch as the check on its pull request would."""
        findings, root = checking.check(self._read()), self.desk.root
        if base := current_branch(root).base:
            change = submitted(root, base, None, Submission(self.desk.operator or None, self.desk.clock()))
            findings += checking.check_change(change)
        findings = list({each.key: each for each in findings}.values())
        passes = not any(each.severity == "error" for each in findings)
        return result(
            f"The check {'passes' if passes else 'fails'}: {tally(findings)}.",
            findings=findings,
            passes=passes,
        )

    def research(
        self,
        context: Context[Any, Any],
        bet: str | None = None,
        claim: str | None = None,
        attach: bool = False,
    ) -> CallToolResult:
        """Search the web for evidence for and against each criterion of a bet, or a free claim. It resolves
        nothing. `attach` records the best passages as sources, with a record of the search that a refutation
        can cite. To cite another passage, or to give one a kind, pass it to `add_source`."""
        if bool(bet) == bool(claim) or (claim and attach):
            raise BadRequest("Give either a bet or a claim. Only research on a bet can be attached.")
        if attach:
            self._require_identity()
        steps, ledger = count(1), self._read()
        means = research.Means(
            environment.providers(),
            environment.endpoints_if_set(),
            allow_private=self.allow_private,
            notify=lambda _: from_thread.run(context.report_progress, next(steps)),
        )
        if bet:
            found = research.on_bet(ledger, bet, means, self.desk.operator)
        else:
            found = research.on_claim(claim or "", ledger.today, means)
        if not attach:
            return result(
                "Nothing was recorded.", report(found), complete=found.complete, rating=found.rating
            )
        return self._write(lambda edit: vars(leads.attach(edit, found)), report(found))

    def add_source(
        self, url: str, quote: str, kind: str = sources.DEFAULT_KIND, published: dt.date | None = None
    ) -> CallToolResult:
        """Record a page as a source, and get its id. The quote must be the page's own words, and is looked
        for there. `kind` is a slug such as `notice`, and matters if a bet names the kinds it accepts."""
        cite = sources.Cite(url, quote, kind, published=published, allow_private=self.allow_private)
        return self._write(lambda edit: {"source": sources.add(edit, cite)})

    def write_bet(
        self,
        statement: str,
        resolve_by: dt.date,
        criteria: Sequence[str] = (),
        asks: str = "yes or no",
        given: str | None = None,
        closes: dt.date | None = None,
        excludes: Sequence[str] = (),
        evidence_kinds: Sequence[str] = (),
        thesis: str | None = None,
        tags: Sequence[str] = (),
        id: str | None = None,
    ) -> CallToolResult:
        """Write a bet. `resolve_by` is its last day, and `closes` an earlier last day for forecasts. `asks`
        is `yes or no`, options such as `Red; Green; Neither`, a range such as `0 to 10 %` or `1 to 1000 km
        log`, or `date`. `given` is a condition, without which the bet is annulled."""
        try:
            terms = read_asks(asks)
        except ValueError as error:
            raise BadRequest(sentence(error)) from None
        request = bets.NewBet(
            id=id,
            statement=statement,
            criteria=tuple(criteria),
            resolve_by=resolve_by,
            asks=terms,
            given=given,
            closes=closes,
            excludes=tuple(excludes),
            evidence_kinds=tuple(evidence_kinds),
            thesis=thesis,
            tags=tuple(tags),
        )
        return self._write(lambda edit: {"bet": bets.new(edit, request).id})

    def forecast(
        self, bet: str, value: Value, note: str | None = None, sealed: bool = False
    ) -> CallToolResult:
        """Forecast on an open bet. `value` is a probability from 0 to 1, an object with each option's share,
        or a rising list of numbers or dates; `read_bet` shows which. `sealed` hides it until `reveal`."""
        vault = environment.vault(self._read()) if sealed else None
        request = forecasts.Forecast(bet, value, note, vault=vault)
        return self._write(lambda edit: {"forecaster": forecasts.forecast(edit, request).forecaster})

    def reveal(self) -> CallToolResult:
        """Open your operator's sealed forecasts on bets that take no more. A shut one scores as wrong."""
        request = forecasts.RevealSeals(environment.vault(self._read()))
        return self._write(lambda edit: vars(forecasts.reveal(edit, request)))

    def resolve(
        self,
        bet: str,
        note: str,
        outcome: Outcome | None = None,
        answer: str | Number | None = None,
        evidence: Sequence[str] = (),
        known_on: dt.date | None = None,
        criterion: int | None = None,
        correct: bool = False,
    ) -> CallToolResult:
        """Resolve a bet by an `outcome`, or by an `answer`: an option, a number, a day or `later`. `evidence`
        holds the ids of sources, `note` says how they meet each criterion, and `known_on` is the day on which
        the outcome became public. `criterion` numbers the one that makes it ambiguous, and `correct`
        overturns another's resolution. Until it is merged, calling this again replaces what it wrote."""
        request = resolving.Resolve(
            bet, outcome, note, tuple(evidence), (), criterion, known_on, correct, answer
        )

        def work(edit: Edit) -> Data:
            resolution = resolving.resolve(edit, request)
            record = edit.ledger.need(Prediction, bet)
            if day := resolving.suggested_known_on(edit.ledger, record, resolution):
                return {"outcome": resolution.outcome, "suggested_known_on": str(day)}
            return {"outcome": resolution.outcome}

        return self._write(work)
