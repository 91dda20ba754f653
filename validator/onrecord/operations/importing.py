"""How another tool's history joins a ledger."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import sha256
from typing import Literal

from msgspec import structs

from onrecord.editing.edit import Edit
from onrecord.editing.naming import run_for, slug
from onrecord.errors import BadRequest, did_you_mean
from onrecord.importers import fatebook, metaculus, predictionbook, spreadsheet
from onrecord.importers.batch import Batch, ImportedBet
from onrecord.importers.sheets import Upload
from onrecord.records.bets import Prediction, Resolution
from onrecord.records.fields import ID_PATTERN, LONGEST_LINE, URL_PATTERN
from onrecord.records.forecasts import Entry, Forecaster, Forecasts

_EMAIL = re.compile(r"[\w.+'-]{1,64}(?:@|%40)[\w-]{1,63}(?:\.[\w-]{1,63})*\.[^\W\d_]{2,}")


Origin = Literal["csv", "fatebook", "predictionbook", "metaculus"]


@dataclass(frozen=True)
class Import:
    origin: Origin
    upload: Upload
    include_private: bool = False
    columns: Mapping[str, str] = field(default_factory=dict)
    """For a spreadsheet, as are the next two: the header, or template, of each field."""
    forecaster: str | None = None
    scale: Literal["percent", "fraction"] | None = None


@dataclass(frozen=True)
class Imported:
    """How many new records an import took, and what it left out."""

    questions: int
    resolutions: int
    forecasts: int
    forecasters: int
    left_out: dict[str, int]
    notes: list[str]


def import_file(edit: Edit, request: Import) -> Imported:
    batch = _read(edit, request)
    taken = _Importer(edit, batch).store()
    left_out = {reason: count for reason, count in batch.left_out.items() if count}
    return Imported(
        taken["question"], taken["resolution"], taken["forecast"], taken["forecaster"], left_out, batch.notes
    )


def _read(edit: Edit, request: Import) -> Batch:
    upload, calendar = request.upload, request.upload.calendar(edit.ledger.zone)
    for name in request.columns.keys() - spreadsheet.FIELDS:
        raise BadRequest(f"A spreadsheet has no field `{name}`.{did_you_mean(name, spreadsheet.FIELDS)}")
    match request.origin:
        case "csv":
            return spreadsheet.read(
                upload, request.columns, calendar, request.scale, request.forecaster, edit.desk.operator
            )
        case "fatebook":
            return fatebook.read(upload, calendar, request.include_private)
        case "predictionbook":
            return predictionbook.read(upload, calendar, request.include_private)
        case "metaculus":
            return metaculus.read(upload, calendar)
    raise BadRequest(f"There is no importer for `{request.origin}`.")


def _digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:8]


def _public(text: str) -> str:
    return _EMAIL.sub("[address removed]", text) if "@" in text or "%40" in text else text


class _Importer:
    """Adds only what the ledger lacks, so a second run changes nothing."""

    def __init__(self, edit: Edit, batch: Batch) -> None:
        self.edit, self.ledger, self.batch = edit, edit.ledger, batch
        self.taken: Counter[str] = Counter()
        self._forecasters = {who.name.casefold(): who.id for who in self.ledger.all(Forecaster) if who.run}

    @cached_property
    def _run(self) -> str:
        return run_for(self.edit, f"import {self.batch.origin}", "import", models=(None, None))

    def store(self) -> Counter[str]:
        ids = {key: self._bet(question) for key, question in self.batch.questions.items()}
        for (key, name), entries in self.edit.desk.progress(list(self.batch.forecasts.items())):
            self._forecasts(f"{ids[key]}/{self._forecaster(name)}", entries)
        return self.taken

    def _bet(self, question: ImportedBet) -> str:
        text = _public(question.text)
        stem = slug(_public(question.key) if question.own_id else text, 50) or "question"
        id = f"{stem}-{_digest(question.key)}"
        if question.own_id and re.fullmatch(ID_PATTERN, question.key) and self._may_be(question.key, text):
            id = question.key
        elif question.own_id or not self._may_be(id, None):
            # Two spreadsheets may each number their questions from 1.
            id = f"{id}-{_digest(text)}"
        resolution = (
            Resolution(outcome=question.outcome, date=question.resolved_on, run="")
            if question.outcome
            else None
        )
        tags = tuple(dict.fromkeys(_public(tag)[:LONGEST_LINE] for tag in question.tags))
        if bet := self.ledger.get(Prediction, id):
            self._settle(bet, resolution)
            redated = bet.resolution and question.resolved_on not in (None, bet.resolution.date)
            if redated or question.resolve_by not in (None, bet.resolve_by) or not set(tags) <= set(bet.tags):
                self.batch.left_out["new dates or tags of questions that the ledger has already"] += 1
            return id
        fit = re.fullmatch(URL_PATTERN, question.url) and _public(question.url) == question.url
        if question.url and not fit:
            self.batch.left_out["addresses that are not plain http or https"] += 1
        self.edit.create(
            Prediction(
                id=id,
                statement=text,
                starts=question.starts,
                resolve_by=question.resolve_by,
                tags=tags,
                url=question.url if fit else None,
                run=self._run,
                resolution=structs.replace(resolution, run=self._run) if resolution else None,
            )
        )
        self.taken.update(question=1, resolution=bool(resolution))
        return id

    def _may_be(self, id: str, statement: str | None) -> bool:
        """Whether an id is free, or is this same question's from an earlier import."""
        if not (bet := self.ledger.get(Prediction, id)):
            return not self.ledger.exists(Prediction.path_of(id))
        return self.ledger.is_import(bet.run) and statement in (None, bet.versions()[0].statement)

    def _settle(self, bet: Prediction, resolution: Resolution | None) -> None:
        if not resolution or (bet.resolution and bet.resolution.outcome == resolution.outcome):
            return
        if bet.resolution or bet.deprecated:
            self.batch.left_out[
                "outcomes that differ from the ledger's (correct those by resolving them)"
            ] += 1
        elif self.ledger.has_forecast_made_here(bet):
            self.batch.left_out["outcomes of bets with a forecast made here (see `resolve`)"] += 1
        else:
            self.edit.put(bet, ("resolution",), structs.replace(resolution, run=self._run))
            if self._run not in (bet.run, *bet.reviewed):
                self.edit.append(bet, ("reviewed",), self._run)
            self.taken["resolution"] += 1

    def _forecaster(self, given: str) -> str:
        name = (given if _public(given) == given else f"forecaster-{_digest(given.lower())}")[:LONGEST_LINE]
        if (key := name.casefold()) not in self._forecasters:
            id = self._forecasters[key] = self.edit.free_id(
                Forecaster, slug(name) or f"forecaster-{_digest(name)}"
            )
            self.edit.create(Forecaster(id, name, self.batch.kinds.get(given), run=self._run))
            self.taken["forecaster"] += 1
        return self._forecasters[key]

    def _forecasts(self, id: str, entries: list[Entry]) -> None:
        file = self.ledger.get(Forecasts, id)
        known = Counter(structs.replace(entry, run=None) for entry in (file.forecasts if file else ()))
        new = []
        for entry in entries:
            if known[entry]:
                known[entry] -= 1
                self.batch.left_out["forecasts that the ledger has already"] += 1
            else:
                new.append(structs.replace(entry, run=self._run))
        self.taken["forecast"] += len(new)
        if file and new:
            self.edit.append(file, ("forecasts",), *new)
        elif new:
            self.edit.create(Forecasts(id, tuple(self.ledger.in_order(Forecasts(id, tuple(new))))))
