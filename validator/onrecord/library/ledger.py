"""Opening, reading, checking and scoring a ledger from Python."""

import datetime as dt
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from onrecord import environment
from onrecord.editing import edit as editing
from onrecord.editing import writer
from onrecord.editing.branch import configured_operator
from onrecord.editing.desk import Desk
from onrecord.engine import audit, checking, gates
from onrecord.engine.findings import Finding
from onrecord.errors import CannotRun
from onrecord.library.edit import Edit, Place
from onrecord.operations import (
    founding,
    research,
    snapshots,
)
from onrecord.proofs.checkpoints import Chain
from onrecord.proofs.research import Limits, Research
from onrecord.records import ledger as records
from onrecord.records.bets import Prediction
from onrecord.records.change import submitted
from onrecord.records.git import Repository
from onrecord.records.submission import Now, Submission
from onrecord.records.working import WorkingFolder
from onrecord.scoring.comparing import Comparison, compare
from onrecord.scoring.counting import scored_bets
from onrecord.scoring.figures import Scoreboard
from onrecord.scoring.scoreboard import scoreboard

_LIMITS = Limits()


@dataclass(frozen=True)
class Bet:
    """A bet as it stands."""

    id: str
    status: str
    title: str | None
    statement: str
    criteria: tuple[str, ...]
    excludes: tuple[str, ...]
    starts: dt.date | None
    resolve_by: dt.date | None
    tags: tuple[str, ...]
    asks: dict[str, Any] | None
    """As its record holds it. None for yes or no."""
    given: str | None
    closes: dt.date | None
    answer: str | None
    forecasts: dict[str, Any]
    """Each forecaster's latest probability, shares, quantiles or dates; None where there is none to see."""


def open(
    folder: Place = ".",
    *,
    operator: str | None = None,
    now: Now | None = None,
    model: str | None = None,
    served_model: str | None = None,
) -> "Ledger":
    """The ledger that holds a folder. Only writing needs `operator`, a GitHub login."""
    if not Path(folder).is_dir():
        raise CannotRun(f"There is no folder {folder}.")
    return Ledger(records.find_root(Path(folder).resolve()), operator, _clock(now), model, served_model)


def init(
    folder: Place,
    *,
    name: str,
    operator: str,
    title: str | None = None,
    timezone: str = "UTC",
    url: str | None = None,
    repository: str | None = None,
    validator: str | None = None,
    now: Now | None = None,
) -> "Ledger":
    """Starts a ledger in a folder, and opens it."""
    request = founding.Init(name, title, timezone, url, repository, validator)
    founding.init(Desk(Path(folder).resolve(), operator, _clock(now)), request)
    return open(folder, operator=operator, now=now)


def research_claim(
    claim: str,
    *,
    searches: int = _LIMITS.searches,
    pages: int = _LIMITS.pages,
    seconds: float = _LIMITS.seconds,
    allow_private: bool = False,
    now: Now | None = None,
) -> Research:
    """Searches for evidence for and against a claim, and rates it. It needs no ledger."""
    means = _means(Limits(searches, pages, seconds), allow_private)
    return research.on_claim(claim, environment.day_of(_clock(now)()), means)


def _means(limits: Limits, allow_private: bool) -> research.Means:
    return research.Means(environment.providers(), environment.endpoints_if_set(), limits, allow_private)


def _clock(now: Now | None) -> Callable[[], Now]:
    if isinstance(now, dt.datetime) and now.tzinfo is None:
        raise ValueError("`now` has no time zone. Give it one, such as tzinfo=datetime.UTC.")
    return environment.clock_at(now)


@dataclass(frozen=True)
class Ledger:
    """Made by `open` or `init`. Each call reads the folder afresh, and any thread may make one."""

    root: Path
    _operator: str | None
    _clock: Callable[[], Now]
    _model: str | None
    _served_model: str | None

    def _read(self) -> records.Ledger:
        writer.recover(self.root)
        return records.Ledger(WorkingFolder(self.root), self._clock()).require_known_format()

    def _login(self) -> str | None:
        return self._operator or os.environ.get("ONRECORD_OPERATOR") or configured_operator(self.root)

    def bets(self) -> list[Bet]:
        """Every bet, by deadline."""
        ledger = gates.readable(self._read())
        return [_viewed(ledger, bet) for bet in ledger.by_deadline()]

    def bet(self, id: str) -> Bet:
        ledger = self._read()
        return _viewed(ledger, ledger.need(Prediction, id))

    def check(self, base: str | None = None) -> list[Finding]:
        """What is wrong with the ledger or, given a base, with the operator's change from that commit."""
        ledger = self._read()
        if base is None:
            return checking.check(ledger)
        return checking.check_change(
            submitted(self.root, base, None, Submission(self._login(), self._clock()))
        )

    def audit(self) -> list[Finding]:
        """What is wrong with the history and the checkpoints."""
        return audit.audit(Repository(self.root), Chain(self._read())).findings

    def score(self, seed: int = 0) -> Scoreboard:
        return scoreboard(gates.sound(self._read()), seed)

    def compare(self, *forecasters: str, seed: int = 0) -> Comparison:
        """These forecasters, or else all models, on the scored bets that all of them forecast."""
        ledger = gates.sound(self._read())
        return compare(ledger, scored_bets(ledger), forecasters, seed)

    def research(
        self,
        bet: str,
        *,
        searches: int = _LIMITS.searches,
        pages: int = _LIMITS.pages,
        seconds: float = _LIMITS.seconds,
        allow_private: bool = False,
    ) -> Research:
        """Searches for evidence for and against each criterion. It writes nothing."""
        means = _means(Limits(searches, pages, seconds), allow_private)
        return research.on_bet(self._read(), bet, means, self._login())

    @contextmanager
    def edit(self) -> Iterator["Edit"]:
        """At the end of the block the edit is judged, and written whole or not at all."""
        if not (operator := self._login()):
            raise CannotRun("Writing needs your GitHub login. Give it to `open` as `operator`.")
        with editing.editing(
            Desk(self.root, operator, self._clock, self._model, self._served_model)
        ) as begun:
            edit = Edit(begun)
            try:
                yield edit
            finally:
                edit._has_ended = True

    def checkpoint(self) -> str:
        """Has an authority stamp all that is new. Returns the latest checkpoint's hash."""
        return snapshots.checkpoint(self.root, self._read()).latest.sha256

    def edition(self) -> str:
        """Freezes a snapshot of every record. Returns its citation."""
        return snapshots.edition(self.root, self._read()).latest.citation

    def refresh(self, *, validator: str | None = None, force: bool = False) -> list[str]:
        """Brings the generated workflows, briefs and schemas up to date. Returns the paths that it wrote."""
        return founding.refresh(self.root, self._read().settings, founding.Refresh(validator, force)).paths


def _viewed(ledger: records.Ledger, bet: Prediction) -> Bet:
    return Bet(
        id=bet.id,
        status=ledger.status(bet),
        title=bet.title,
        statement=bet.statement,
        criteria=bet.criteria,
        excludes=bet.excludes,
        starts=ledger.starts(bet),
        resolve_by=bet.resolve_by,
        tags=bet.tags,
        asks=msgspec.to_builtins(bet.asks),
        given=bet.given,
        closes=bet.closes,
        answer=bet.resolution.answer if bet.resolution else None,
        forecasts={file.forecaster: ledger.latest(file).value for file in ledger.forecasts_on(bet)},
    )
