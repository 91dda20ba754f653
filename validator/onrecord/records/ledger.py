"""A lazy, typed view of a tree, as of one moment."""

import datetime as dt
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TypeVar
from zoneinfo import ZoneInfo

from onrecord.errors import AtFault, BadRequest, CannotRun, did_you_mean
from onrecord.records import layout
from onrecord.records.bets import Prediction, Resolution, Run, Verdict
from onrecord.records.fields import KeyPath, Record
from onrecord.records.forecasts import Entry, Forecaster, Forecasts
from onrecord.records.questions import YES_OR_NO, AnyQuestion, question_for
from onrecord.records.questions.base import Window
from onrecord.records.reading import UPGRADE, Reading, read
from onrecord.records.requests import vias_in
from onrecord.records.rounds import Round
from onrecord.records.settings import SETTINGS_PATH, Season, Settings
from onrecord.records.trees import Overlay, Tree, Unreadable
from onrecord.records.wording import with_operator

R = TypeVar("R", bound=Record)


class NoSettings(AtFault):
    def __init__(self) -> None:
        super().__init__(f"{SETTINGS_PATH} is missing or broken. `onrecord check` says what is wrong.")


class NoLedger(CannotRun):
    pass


def find_root(start: Path) -> Path:
    for folder in (start, *start.parents):
        if (folder / SETTINGS_PATH).exists():
            return folder
    raise NoLedger(
        f"No {SETTINGS_PATH} in {start} or above it. Move into a ledger, or start one with `onrecord init`."
    )


def find_zone(name: str) -> ZoneInfo | None:
    try:
        return ZoneInfo(name) if name != "localtime" else None
    except (KeyError, ValueError, OSError):
        return None


class Ledger:
    """A record is parsed when it is first asked for, so work costs what it touches."""

    def __init__(self, tree: Tree, now: dt.datetime | dt.date) -> None:
        self.tree = tree
        self._now = now
        self._readings: dict[str, Reading] = {}
        self._ids: dict[type[Record], list[str]] = {}
        self._source_of: Callable[[str], Ledger] | None = None
        self._requests: dict[str, list[str]] = {}
        self._unsearched: set[str] | None = None
        """The paths that `_requests` does not cover yet. None stands for all."""

    def changed(self, source: "Tree | Ledger", paths: Collection[str]) -> "Ledger":
        """This ledger with some paths taken from elsewhere. No file is parsed twice."""
        over = source if isinstance(source, Ledger) else Ledger(source, self._now)
        ledger = Ledger(Overlay(self.tree, over.tree, paths), self._now)
        ledger._source_of = lambda path: over if path in paths else self
        return ledger

    def later(self, now: dt.datetime | dt.date, changed: Collection[str]) -> "Ledger":
        """The same tree at another moment, by which some of its files have changed."""
        ledger = Ledger(self.tree, now)
        ledger._readings = dict(self._readings)
        ledger.forget(changed)
        return ledger

    def forget(self, paths: Collection[str]) -> None:
        """For a replay or an edit, whose tree moves on beneath it."""
        self._ids.clear()
        if self._unsearched is not None:
            self._unsearched.update(paths)
        for path in paths:
            self._readings.pop(path, None)
        if SETTINGS_PATH in paths:
            for name in ("settings", "zone", "now", "today"):
                self.__dict__.pop(name, None)

    def remember(self, readings: Mapping[str, Reading]) -> None:
        """Takes what was read elsewhere from the same bytes."""
        self._readings.update(readings)

    def has_read(self, path: str) -> bool:
        return path in self._readings

    def reading(self, path: str) -> Reading:
        if self._source_of:
            return self._source_of(path).reading(path)
        if path not in self._readings:
            self._readings[path] = read(self.tree, path)
        return self._readings[path]

    def require_known_format(self) -> "Ledger":
        for _, problem in self.reading(SETTINGS_PATH).faults:
            if problem.fix == UPGRADE:
                raise CannotRun(f"{SETTINGS_PATH}: {problem.message}. {UPGRADE}")
        return self

    def exists(self, path: str) -> bool:
        """True of a broken file too."""
        return any(self.reading(path))

    def has_file(self, path: str) -> bool:
        """The same, but never true of a folder."""
        record, faults = self.reading(path)
        return bool(record or (faults and path in self.tree.files(path)))

    def get(self, kind: type[R], id: str) -> R | None:
        record = self.reading(kind.path_of(id)).record
        return record if isinstance(record, kind) else None

    def need(self, kind: type[R], id: str) -> R:
        """The record that a user asked for by its id."""
        path = kind.path_of(id)
        if layout.identify(path) and self.exists(path):
            if record := self.get(kind, id):
                return record
            raise AtFault(f"{path} is broken. `onrecord check` says what is wrong.")
        raise BadRequest(f"There is no {kind.noun()} `{id}`.{did_you_mean(id, self.ids(kind), 3)}")

    def ids(self, kind: type[Record]) -> list[str]:
        if kind not in self._ids:
            found = map(layout.identify, self.tree.files(kind.folder))
            self._ids[kind] = sorted(each[1] for each in found if each and each[0] is kind)
        return self._ids[kind]

    def all(self, kind: type[R], below: str = "") -> list[R]:
        """Every readable record of a kind, by id."""
        paths = self.tree.files(f"{kind.folder}/{below}".rstrip("/"))
        records = (self.reading(path).record for path in paths)
        return sorted((record for record in records if isinstance(record, kind)), key=lambda each: each.id)

    def forecasts_on(self, bet: Prediction) -> list[Forecasts]:
        return self.all(Forecasts, below=bet.id)

    def time_of(self, entry: Entry) -> dt.datetime | None:
        return entry.at or (self.start_of(entry.date) if entry.date else None)

    def in_order(self, file: Forecasts) -> list[Entry]:
        """A later export may add older entries, so dates decide. An undated entry keeps its place."""
        dated = [entry for entry in file.forecasts if entry.at or entry.date]
        by_time = iter(sorted(dated, key=lambda entry: self.time_of(entry) or self.now))
        return [next(by_time) if entry.at or entry.date else entry for entry in file.forecasts]

    def latest(self, file: Forecasts) -> Entry:
        return self.in_order(file)[-1]

    def has_forecast_made_here(self, bet: Prediction) -> bool:
        return any(not entry.run for file in self.forecasts_on(bet) for entry in file.forecasts)

    def recorded_from(self, via: str) -> list[str]:
        """The paths of the records that an issue asked for."""
        if self._unsearched is None:
            self._unsearched = {*self.tree.files(Run.folder), *self.tree.files(Forecasts.folder)}
        while self._unsearched:
            path = self._unsearched.pop()
            for _, address in vias_in(self.reading(path).record) if self._may_name_issue(path) else ():
                self._requests.setdefault(address, []).append(path)
        return sorted(set(self._requests.get(via.lower(), ())))

    def _may_name_issue(self, path: str) -> bool:
        """Spares the parsing of most files. Only an escape can spell the key another way."""
        with suppress(Unreadable):
            content = self.tree.read(path) or b""
            return b"via" in content or b"\\" in content
        return False

    def run(self, id: str | None) -> Run | None:
        return self.get(Run, id) if id else None

    def is_import(self, run_id: str | None) -> bool:
        run = self.run(run_id)
        return run is not None and run.kind == "import"

    def judged_here(self, bet: Prediction) -> list[tuple[KeyPath, Resolution]]:
        """The bet's resolutions that the date, independence and evidence rules apply to."""
        return [(at, each) for at, each in bet.resolutions() if not self.is_import(each.run)]

    @cached_property
    def settings(self) -> Settings:
        if settings := self.get(Settings, "ledger"):
            return settings
        raise NoSettings

    @cached_property
    def zone(self) -> ZoneInfo:
        if zone := find_zone(self.settings.timezone):
            return zone
        raise NoSettings

    @cached_property
    def now(self) -> dt.datetime:
        return self.moment(self._now)

    def moment(self, when: dt.datetime | dt.date) -> dt.datetime:
        """A date stands for that day's start."""
        return when if isinstance(when, dt.datetime) else self.start_of(when)

    @cached_property
    def today(self) -> dt.date:
        return self.day_of(self.now)

    def day_of(self, time: dt.datetime) -> dt.date:
        return time.astimezone(self.zone).date()

    def start_of(self, day: dt.date) -> dt.datetime:
        """In UTC, so that hours added to it are real hours across a change of the clocks."""
        return dt.datetime.combine(day, dt.time(), self.zone).astimezone(dt.UTC)

    def end_of(self, day: dt.date) -> dt.datetime:
        return self.start_of(day + dt.timedelta(days=1))

    def starts(self, bet: Prediction) -> dt.date | None:
        """The day from which events count. The day of an import says nothing about it."""
        run = self.run(bet.run)
        return bet.starts or (run.date if run and run.kind != "import" else None)

    def question(self, bet: Prediction) -> AnyQuestion:
        return question_for(bet.asks, Window(self.starts(bet), bet.resolve_by)) if bet.asks else YES_OR_NO

    def known_on(self, bet: Prediction, verdict: Verdict) -> dt.date | None:
        return verdict.known_on or self.question(bet).known_on(verdict.answer)

    def verdict_in_words(self, bet: Prediction, verdict: Verdict) -> str:
        if verdict.answer is None:
            return verdict.outcome
        return f"{verdict.outcome}: {self.question(bet).show_answer(verdict.answer)}"

    def entry_in_words(self, bet: Prediction, entry: Entry) -> str:
        question = self.question(bet)
        value = (entry.reveal or entry).stated.get(question.field)
        if value is not None:
            return question.show(value)
        return "withdrawn" if entry.withdrawn else "sealed" if entry.is_shut else "no value that fits the bet"

    def is_author(self, bet: Prediction, login: str | None) -> bool:
        run = self.run(bet.run)
        return run is not None and run.is_by(login)

    def is_authors(self, bet: Prediction, forecaster: str) -> bool:
        """Whether the bet's author operates a forecaster."""
        who = self.get(Forecaster, forecaster)
        return who is not None and self.is_author(bet, who.operator)

    def forecasters_on(self, bet: Prediction) -> list[Forecaster]:
        found = (self.get(Forecaster, file.forecaster) for file in self.forecasts_on(bet))
        return [who for who in found if who]

    def named(self, forecaster: str) -> str:
        who = self.get(Forecaster, forecaster)
        if who and who.is_imported:
            return f"{forecaster} (imported)"
        return with_operator(forecaster, who.operator if who else None)

    def takes_forecasts(self, bet: Prediction) -> bool:
        return self.status(bet) == "open" and not (bet.closes and bet.closes < self.today)

    def status(self, bet: Prediction) -> str:
        if bet.deprecated:
            return "deprecated"
        if bet.resolution:
            return bet.resolution.outcome
        return "overdue" if bet.resolve_by and bet.resolve_by < self.today else "open"

    def by_deadline(self) -> list[Prediction]:
        return sorted(self.all(Prediction), key=lambda bet: bet.resolve_by or dt.date.max)

    def with_status(self, status: str | None) -> list[Prediction]:
        """By deadline. None stands for every status but `deprecated`."""
        return [
            bet
            for bet in self.by_deadline()
            if (self.status(bet) == status if status else not bet.deprecated)
        ]

    def successors(self, bet: Prediction) -> list[Prediction]:
        """The bets that superseded this one in turn. In a cycle, the bet itself is among them."""
        chain: dict[str, Prediction] = {}
        while bet.deprecated and (id := bet.deprecated.superseded_by) and id not in chain:
            if not (successor := self.get(Prediction, id)):
                break
            chain[id] = bet = successor
        return list(chain.values())

    def season_of(self, round: Round) -> Season:
        """The season in which it opened. The first one reaches back as far as it needs to."""
        seasons, day = self.settings.all_seasons, self.day_of(round.opens)
        return next((each for each in reversed(seasons) if each.starts <= day), seasons[0])

    def forfeits_at(self, round: Round) -> dt.datetime:
        return round.closes + dt.timedelta(days=self.season_of(round).settle_days)

    def interested_resolvers(self, bet: Prediction) -> list[Forecaster]:
        """The forecasters on this bet whose operator resolved it."""
        run = self.run(bet.resolution.run) if bet.resolution else None
        if not run or run.kind == "import":
            return []
        return [who for who in self.forecasters_on(bet) if run.is_by(who.operator)]

    def rounds(self) -> list[Round]:
        return sorted(self.all(Round), key=lambda round: round.opens)
