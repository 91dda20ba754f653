"""Writing from Python: each method turns its arguments into a request."""

import datetime as dt
import os
import threading
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Any, Literal, TypeVar

import msgspec

from onrecord import environment
from onrecord.editing import edit as editing
from onrecord.engine.findings import Finding, Refused
from onrecord.errors import AtFault, BadRequest, CannotRun
from onrecord.importers.uploads import Upload
from onrecord.operations import (
    agents,
    bets,
    forecasts,
    grading,
    importing,
    leads,
    listing,
    redating,
    resolving,
    rounds,
    settings,
    sources,
)
from onrecord.operations.importing import Imported
from onrecord.operations.research import Means
from onrecord.proofs import timestamps
from onrecord.proofs.research import Research
from onrecord.records.bets import Outcome
from onrecord.records.questions import Asks
from onrecord.records.rounds import Poll
from onrecord.records.settings import Authority
from onrecord.rules.shape import BAD_REQUEST

Request = TypeVar("Request")
Result = TypeVar("Result")
Place = str | os.PathLike[str]
Value = float | str | Mapping[str, float] | Iterable[float] | Iterable[dt.date]
Answer = str | float | dt.date


def _texts(given: Iterable[str]) -> tuple[str, ...]:
    """One text on its own is one item, and not its letters."""
    return (given,) if isinstance(given, str) else tuple(given)


def _asks(given: Mapping[str, object] | None) -> Any:
    try:
        return msgspec.convert(given, Asks | None)
    except msgspec.ValidationError as error:
        raise _refusal(f"`asks` is not a kind of question: {error}.") from None


def _refusal(cause: str) -> Refused:
    return Refused(
        "This cannot be done.", [Finding(BAD_REQUEST.name, "error", "data", cause, BAD_REQUEST.fix)]
    )


class Edit:
    """Made by `Ledger.edit`. Each call sees what the earlier ones wrote."""

    def __init__(self, edit: editing.Edit) -> None:
        self._edit, self._has_ended = edit, False
        self._turn = threading.RLock()
        """Threads may share an edit, and then take turns."""

    @property
    def warnings(self) -> list[Finding]:
        """What the rules warned of, once the block has ended."""
        return self._edit.warnings

    def _do(self, operation: Callable[[editing.Edit, Request], Result], request: Request) -> Result:
        try:
            with self._turn, self._edit.all_or_nothing():
                if self._has_ended:
                    raise CannotRun("This edit has ended, so it can take nothing more. Begin another.")
                result = operation(self._edit, request)
                self._edit.require_readable()
        except Refused:
            raise
        except (AtFault, BadRequest) as error:
            raise _refusal(str(error)) from None
        return result

    def new(
        self,
        id: str | None = None,
        *,
        statement: str,
        criteria: Iterable[str] = (),
        resolve_by: dt.date,
        asks: Mapping[str, object] | None = None,
        given: str | None = None,
        closes: dt.date | None = None,
        forecast: Value | None = None,
        starts: dt.date | None = None,
        excludes: Iterable[str] = (),
        evidence_kinds: Iterable[str] = (),
        thesis: str | None = None,
        title: str | None = None,
        priority: float | None = None,
        horizon: str | None = None,
        tags: Iterable[str] = (),
    ) -> str:
        """Writes a bet. `asks` is as a record holds it, and is absent for yes or no. Returns its id."""
        request = bets.NewBet(
            id=id,
            statement=statement,
            criteria=_texts(criteria),
            resolve_by=resolve_by,
            asks=_asks(asks),
            given=given,
            closes=closes,
            forecast=forecast,
            starts=starts,
            excludes=_texts(excludes),
            evidence_kinds=_texts(evidence_kinds),
            thesis=thesis,
            title=title,
            priority=priority,
            horizon=horizon,
            tags=_texts(tags),
        )
        return self._do(bets.new, request).id

    def new_from(
        self,
        file: Place,
        *,
        resolve_by: dt.date | None = None,
        tags: Iterable[str] = (),
        evidence_kinds: Iterable[str] = (),
        columns: Mapping[str, str] | None = None,
        scale: Literal["percent", "fraction"] | None = None,
        encoding: str = "utf-8",
        day_first: bool | None = None,
        sheet: str | None = None,
    ) -> list[str]:
        """Writes a bet, with its forecast, for each new item of a list or a table. Returns their ids."""
        request = listing.NewFrom(
            upload=Upload.of(Path(file), encoding, day_first=day_first, sheet=sheet),
            resolve_by=resolve_by,
            tags=_texts(tags),
            evidence_kinds=_texts(evidence_kinds),
            columns=columns or {},
            scale=scale,
        )
        return self._do(listing.new_from, request).bets

    def forecast(
        self,
        bet: str,
        value: Value,
        *,
        note: str | None = None,
        sealed: bool = False,
        forecaster: str | None = None,
        name: str | None = None,
        bot: bool = False,
    ) -> str:
        """Gives a probability, the options' shares, quantiles or dates. Returns the forecaster's id."""
        vault = environment.vault(self._edit.ledger) if sealed else None
        request = forecasts.Forecast(bet, value, note, forecasts.Persona(forecaster, name, bot), vault)
        return self._do(forecasts.forecast, request).forecaster

    def withdraw(self, bet: str, *, note: str | None = None, forecaster: str | None = None) -> None:
        """Withdraws your standing forecast, which then earns and loses no more points."""
        self._do(forecasts.withdraw, forecasts.Withdraw(bet, note, forecasts.Persona(forecaster)))

    def ask_model(
        self,
        bet: str | None = None,
        *,
        endpoint: str | None = None,
        sealed: bool = False,
        models: Iterable[str] = (),
        research: bool = False,
        again: bool = True,
    ) -> list[str]:
        """Has a model, or each of `models`, forecast a bet or every open one. Returns the ids of the bets
        that were answered. With `again=False`, it keeps the forecasts of the last 12 hours."""
        names = _texts(models) or _texts(self._edit.desk.model or ())
        request = agents.AskModels(
            environment.endpoints_of_each(endpoint, names),
            bet,
            vault=environment.vault(self._edit.ledger) if sealed else None,
            research=Means(environment.providers()) if research else None,
            again=again,
        )
        return list(dict.fromkeys(made.bet for made in self._do(agents.ask_models, request)))

    def reveal(self, bet: str | None = None) -> list[str]:
        """Opens your seals on a bet, or on all that take no more forecasts. Returns those left shut."""
        return self._do(
            forecasts.reveal, forecasts.RevealSeals(environment.vault(self._edit.ledger), bet)
        ).lost

    def add_source(
        self,
        url: str,
        *,
        quote: str,
        kind: str = sources.DEFAULT_KIND,
        title: str | None = None,
        publisher: str | None = None,
        published: dt.date | None = None,
        archive_url: str | None = None,
        offline: bool = False,
        allow_private: bool = False,
        archive: bool = False,
    ) -> str:
        """Records a source, after looking for the quote on its page. Returns its id."""
        cite = sources.Cite(
            url, quote, kind, title, publisher, published, archive_url, offline, allow_private
        )
        return self._do(partial(sources.add, wayback=environment.wayback() if archive else None), cite)

    def attach(self, source: str, bet: str, *, stance: Literal["for", "against"], criterion: int = 1) -> None:
        """Attaches a recorded source to one of a bet's criteria."""
        self._do(sources.attach, sources.Attach(source, bet, stance, criterion))

    def attach_research(self, research: Research) -> str:
        """Records what `Ledger.research` found. Returns the id of the record of the search."""
        return self._do(leads.attach, research).search

    def resolve(
        self,
        bet: str,
        outcome: Outcome | None = None,
        *,
        note: str,
        answer: Answer | None = None,
        agree: bool = False,
        evidence: Iterable[str] = (),
        criterion: int | None = None,
        known_on: dt.date | None = None,
        correct: bool = False,
    ) -> None:
        """Resolves a bet by an outcome, an answer, or the author's grade. `evidence` holds sources' ids."""
        request = resolving.Resolve(
            bet, outcome, note, _texts(evidence), (), criterion, known_on, correct, answer, agree
        )
        self._do(resolving.resolve, request)

    def grade(
        self,
        bet: str,
        outcome: Outcome | None = None,
        *,
        answer: Answer | None = None,
        note: str | None = None,
        evidence: Iterable[str] = (),
        known_on: dt.date | None = None,
    ) -> None:
        """Gives your own verdict on a bet that you wrote."""
        self._do(grading.grade, grading.GradeBet(bet, outcome, answer, note, _texts(evidence), known_on))

    def amend(
        self,
        bet: str,
        *,
        reason: str,
        statement: str | None = None,
        criteria: Iterable[str] | None = None,
        excludes: Iterable[str] | None = None,
        evidence_kinds: Iterable[str] | None = None,
        thesis: str | None = None,
    ) -> None:
        """Sharpens a bet, or rewrites its thesis. A list replaces the whole list."""
        lists = {"criteria": criteria, "excludes": excludes, "evidence_kinds": evidence_kinds}
        given: dict[str, Any] = {name: _texts(each) for name, each in lists.items() if each is not None}
        self._do(
            bets.amend, bets.Amend(bet, bets.Wording(statement=statement, thesis=thesis, **given), reason)
        )

    def deprecate(self, bet: str, *, reason: str, superseded_by: str | None = None) -> None:
        """Retires a defective bet."""
        self._do(bets.deprecate, bets.Deprecate(bet, reason, superseded_by))

    def redate(self) -> list[str]:
        """Dates the branch's unmerged work to now. Returns the paths of the records that it changed."""
        return self._do(redating.redate, redating.Redate())

    def import_file(
        self,
        origin: importing.Origin,
        file: Place,
        *more_pages: Place,
        columns: Mapping[str, str] | None = None,
        forecaster: str | None = None,
        scale: Literal["percent", "fraction"] | None = None,
        encoding: str = "utf-8",
        timezone: dt.tzinfo | None = None,
        day_first: bool | None = None,
        include_private: bool = False,
        sheet: str | None = None,
        words: Mapping[str, str] | None = None,
        wide: bool = False,
        outcomes: Place | None = None,
        whole_choices: bool = False,
    ) -> Imported:
        """Brings in history from a table, a list or another tool."""
        first, *more = (Upload.of(Path(x), encoding, timezone, day_first, sheet) for x in (file, *more_pages))
        request = importing.Import(
            origin,
            first,
            include_private,
            columns or {},
            forecaster,
            scale,
            words or {},
            wide,
            Upload.of(Path(outcomes), encoding) if outcomes else None,
            tuple(more),
            whole_choices,
        )
        return self._do(importing.import_file, request)

    def new_key(self, *, replace: bool = False) -> str:
        """Makes the ledger's key. Returns its secret half, which is stored nowhere."""
        return self._do(settings.new_key, settings.NewKey(replace)).secret_text

    def queue_round(self, question: str, option_a: str, option_b: str, *, dial: bool = False) -> None:
        """Adds a question to the private queue."""
        key = environment.ledger_key(self._edit.ledger)
        self._do(rounds.enqueue, rounds.Enqueue(key, Poll(question, option_a, option_b, dial)))

    def open_round(
        self,
        question: str | None = None,
        option_a: str = "",
        option_b: str = "",
        *,
        dial: bool = False,
        prediction: float | None = None,
        reasoning: str | None = None,
        opens: dt.datetime | None = None,
        closes: dt.datetime | None = None,
        vote_url: str | None = None,
        endpoint: str | None = None,
    ) -> str:
        """Seals a prediction, by default a model's, on a question or the next queued. Returns its id."""
        guess: rounds.OwnGuess | rounds.ModelsGuess
        if prediction is None:
            guess = rounds.ModelsGuess(environment.endpoints(endpoint, self._edit.desk.model))
        else:
            guess = rounds.OwnGuess(prediction, reasoning)
        request = rounds.OpenRound(
            key=environment.ledger_key(self._edit.ledger),
            guess=guess,
            poll=Poll(question, option_a, option_b, dial) if question else None,
            opens=opens,
            closes=closes,
            vote_url=vote_url,
        )
        return self._do(rounds.open_round, request).id

    def settle_round(
        self, id: str | None = None, *, comments: Place | None = None, csv: Place | None = None
    ) -> list[str]:
        """Counts the ballots of a round, or of all that have closed. Returns their ids."""
        ledger = self._edit.ledger
        request = rounds.Settle(
            key=environment.ledger_key(ledger),
            host=environment.github(ledger),
            id=id,
            comments=Upload.of(Path(comments)) if comments else None,
            csv=Upload.of(Path(csv)) if csv else None,
        )
        return [round.id for round in self._do(rounds.settle, request)]

    def pin_authority(self, url: str, certificates: Place) -> None:
        """Stamps with another RFC 3161 authority from now on. `certificates` is a PEM file."""
        self._do(settings.pin_authority, Authority(url, timestamps.read_certificates(Path(certificates))))

    def acknowledge(self, commit: str, *, reason: str) -> None:
        """Owns up to a past violation."""
        self._do(settings.acknowledge, settings.Acknowledge(commit, reason))
