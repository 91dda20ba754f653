"""Writing a live bet, with its forecast, for each item of a list or row of a table."""

import datetime as dt
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from onrecord.editing.edit import Edit
from onrecord.editing.naming import slug
from onrecord.errors import AtFault, setting
from onrecord.importers import lists
from onrecord.importers.batch import Batch, ImportedBet
from onrecord.importers.gathering import Reading, gather, key_of
from onrecord.importers.outcomes import means_open
from onrecord.importers.rows import Fields
from onrecord.importers.sheets import NoHeader
from onrecord.importers.spreadsheet import FIELDS, Layout, Spreadsheet
from onrecord.importers.uploads import Upload, plain
from onrecord.operations import bets, forecasts
from onrecord.operations.importing import shortened
from onrecord.records.bets import Prediction
from onrecord.records.forecasts import Forecaster
from onrecord.records.identity import same_login
from onrecord.records.questions.choice import AsksChoice

_OF_HISTORY = ("forecaster", "at", "resolved_on", "url", "seal")
LIVE_FIELDS = (*(name for name in FIELDS if name not in _OF_HISTORY), "criteria", "title", "thesis")
_OTHER_NAMES = {
    "question": ("statement", "prediction", "claim", "bet"),
    "probability": ("forecast", "confidence", "chance", "p"),
    "resolve_by": ("deadline", "due", "by"),
    "given": ("condition",),
    "asks": ("range",),
    "tags": ("tag", "topic", "category"),
    "criteria": ("criterion",),
}
_AUTHOR = "author"
"""The batch's one forecaster."""


@dataclass(frozen=True, kw_only=True)
class NewFrom:
    upload: Upload
    resolve_by: dt.date | None = None
    """For the items that have no deadline of their own."""
    tags: tuple[str, ...] = ()
    evidence_kinds: tuple[str, ...] = ()
    columns: Mapping[str, str] = field(default_factory=dict)
    scale: Literal["percent", "fraction"] | None = None


@dataclass(frozen=True)
class Listed:
    bets: list[str] = field(default_factory=list)
    """The ids of the new bets."""
    forecasts: list[str] = field(default_factory=list)
    """The ids of the bets, new or not, that got a forecast."""
    known: list[str] = field(default_factory=list)
    """The ids of the bets that the ledger had already."""
    shown: list[str] = field(default_factory=list)
    """How each line that added something was read, for the user to check before committing."""


def new_from(edit: Edit, request: NewFrom) -> Listed:
    batch = Batch("list", splitting="give each its own wording or deadline")
    rows, table = _rows(request, batch)
    first_rows: dict[str, Fields] = {}
    for row in rows:
        first_rows.setdefault(key_of(row, once=True), row)
    unsettled = [replace(row, cells={**row.cells, "outcome": "", "answer": ""}) for row in rows]
    calendar = request.upload.calendar(edit.ledger.zone)
    gather(
        batch, unsettled, Reading(calendar, _AUTHOR, request.scale, once=True, resolve_by=request.resolve_by)
    )
    for message in batch.absurd_dates:
        batch.faults.add(message.removesuffix(" That date was left out."))
    writer = _Writer(edit, request, batch)
    for row in rows:
        if question := batch.questions.get(key_of(row, once=True)):
            with batch.reading():
                writer.vet(question, row)
    batch.faults.require_none()
    for key in edit.desk.progress(list(batch.questions)):
        writer.write(batch.questions[key], first_rows[key])
    left_out = [f"Left out {reason}: {count:,}" for reason, count in batch.left_out.items() if count]
    for note in (*shortened(batch.notes), *(table.unused(batch) if table else ()), *left_out):
        edit.desk.notify(note)
    return writer.listed


def _rows(request: NewFrom, batch: Batch) -> tuple[list[Fields], Spreadsheet | None]:
    """A Markdown file may hold both tables and lists."""
    upload = request.upload
    try:
        table = Spreadsheet(upload, Layout(request.columns, LIVE_FIELDS, _OTHER_NAMES))
    except NoHeader as error:
        if upload.is_workbook or request.columns or upload.name.casefold().endswith((".csv", ".tsv")):
            raise
        rows = lists.rows_of(upload, batch)
        lists.require_any(rows, upload, batch, f"As a table, {error}")
        return rows, None
    rows = table.rows(batch)
    if table.sheet.table.headings:
        rows += lists.rows_of(upload, batch, tables_are_read=True)
    return rows, table


def _wording(text: str | None) -> str:
    return plain(text or "").casefold().removesuffix(".")


class _Writer:
    def __init__(self, edit: Edit, request: NewFrom, batch: Batch) -> None:
        self.edit, self.ledger, self.request, self.batch = edit, edit.ledger, request, batch
        self.listed = Listed()
        self._stored: defaultdict[tuple[str, str], list[Prediction]] = defaultdict(list)
        for bet in self.ledger.all(Prediction):
            if not self.ledger.is_import(bet.run):
                for statement in {_wording(version.statement) for version in bet.versions()}:
                    self._stored[statement, _wording(bet.given)].append(bet)

    def _namesakes(self, question: ImportedBet) -> list[Prediction]:
        return self._stored.get((_wording(question.text), _wording(question.given)), [])

    def _known(self, question: ImportedBet) -> Prediction | None:
        """Next year's list may repeat a statement, and is told apart by its deadline."""
        same = [bet for bet in self._namesakes(question) if question.resolve_by in (None, bet.resolve_by)]
        return max(same, key=lambda bet: (not bet.deprecated, str(bet.resolve_by)), default=None)

    def vet(self, question: ImportedBet, row: Fields) -> None:
        """What the rules would say of a file that is not written yet, said of the line instead."""
        said, today = f"{question.place}: `{question.text[:80]}`", self.ledger.today
        if bet := self._known(question):
            if not _asks_the_same(bet, question):
                asked = self.ledger.question(bet).description[:200]
                raise AtFault(
                    f"{said} is the bet {bet.id}, which asks for {asked}. Match that, or reword it."
                )
            return
        if not means_open(remark := row.cells.get("outcome") or row.cells.get("answer", "")):
            raise AtFault(
                f"{said} has `{remark[:80]}` after its forecast, and a new bet has no outcome yet. "
                "Remove that or, if these are past predictions, use `onrecord import`."
            )
        if next(question.question.faults(imported=False), None):
            raise AtFault(f"{said} has no range. Give one, as in `Ferries in service (0 to 10): 2 3 5`.")
        if not question.resolve_by:
            advice = f"Give {setting('resolve_by', 'DAY')} for all, or add one, as in `(by March 2030)`."
            self.batch.faults.add(f"{said} has no deadline.", advice)
        elif question.resolve_by < today:
            raise AtFault(
                f"{said} ends on {question.resolve_by}, which has passed. Give it a later deadline."
            )
        elif question.closes and question.closes < today:
            raise AtFault(f"{said} closes on {question.closes}, which has passed. Give it a later day.")

    def write(self, question: ImportedBet, row: Fields) -> None:
        entries = self.batch.forecasts.get((question.key, _AUTHOR))
        value = entries[0].value if entries else None
        if isinstance(question.asks, AsksChoice) and value:
            value = dict(zip(question.asks.options, value, strict=True))
        if bet := self._known(question):
            self.listed.known.append(bet.id)
        else:
            bet = self._create(question, row)
        if value is None or self._has_said(bet, value):
            self._show(bet, None)
            return
        if not self.ledger.takes_forecasts(bet):
            self.batch.notes.append(
                f"{question.place}: {bet.id} takes no more forecasts, so this one is left out."
            )
            return
        made = forecasts.forecast(self.edit, forecasts.Forecast(bet.id, value))
        self.listed.forecasts.append(bet.id)
        self._show(bet, self.ledger.entry_in_words(bet, made.entry))

    def _show(self, bet: Prediction, forecast: str | None) -> None:
        if forecast or self.listed.bets[-1:] == [bet.id]:
            condition = f", given: {bet.given}" if bet.given else ""
            self.listed.shown.append(
                f"{bet.id} (by {bet.resolve_by}{condition}): {forecast or 'no forecast'}"
            )

    def _create(self, question: ImportedBet, row: Fields) -> Prediction:
        for other in self._namesakes(question):
            if self.ledger.status(other) == "open":
                self.batch.notes.append(
                    f"{question.place}: {other.id} says the same, but ends on {other.resolve_by}."
                )
        assert question.resolve_by, "it was vetted"
        request = bets.NewBet(
            id=self.edit.free_id(Prediction, slug(row["id"])) if slug(row["id"]) else None,
            statement=question.text,
            criteria=(row["criteria"],) if row["criteria"] else (),
            resolve_by=question.resolve_by,
            asks=question.asks,
            given=question.given or None,
            closes=question.closes,
            starts=question.starts,
            evidence_kinds=self.request.evidence_kinds,
            thesis=row["thesis"] or None,
            title=row["title"] or None,
            tags=self.batch.fitting_tags((*question.tags, *self.request.tags)),
        )
        bet = bets.new(self.edit, request)
        self.edit.require_readable()
        self.listed.bets.append(bet.id)
        self._stored[_wording(bet.statement), _wording(bet.given)].append(bet)
        return bet

    def _has_said(self, bet: Prediction, value: object) -> bool:
        """At any time: a list that was not kept up to date must not undo a later forecast."""
        understood, desk = self.ledger.question(bet).understand(value), self.edit.desk
        for file in self.ledger.forecasts_on(bet):
            who = self.ledger.get(Forecaster, file.forecaster)
            is_own = who and same_login(who.operator, desk.operator) and who.model == desk.model
            if is_own and any(entry.value == understood for entry in file.forecasts):
                return True
        return False


def _asks_the_same(bet: Prediction, question: ImportedBet) -> bool:
    if isinstance(bet.asks, AsksChoice) and isinstance(question.asks, AsksChoice):
        return set(map(_wording, bet.asks.options)) == set(map(_wording, question.asks.options))
    return bet.asks == question.asks
