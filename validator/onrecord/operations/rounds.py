"""Queueing, opening, voting in and settling a round."""

import datetime as dt
from collections.abc import Iterable
from dataclasses import dataclass

import msgspec
from msgspec import structs

from onrecord.editing.edit import Edit
from onrecord.editing.naming import run_for
from onrecord.engine.checking import Progress
from onrecord.errors import AtFault, BadRequest, CannotRun, setting
from onrecord.importers import polls
from onrecord.importers.uploads import Upload
from onrecord.proofs import ballots
from onrecord.proofs.keys import LedgerKey
from onrecord.proofs.seals import new_salt, round_preimage, sha256
from onrecord.records.layout import QUEUE
from onrecord.records.ledger import Ledger
from onrecord.records.parsing import decode
from onrecord.records.postings import Posting
from onrecord.records.rounds import Poll, Result, Round
from onrecord.records.submission import Now
from onrecord.remote import github, issues, models, prompts
from onrecord.remote.fetching import Unreachable
from onrecord.reports import rounds as wording
from onrecord.rules.rounds import faults_in_wording

TIME_TO_MERGE = dt.timedelta(hours=1)
TIME_TO_VOTE = dt.timedelta(hours=24)


def _require_fit(poll: Poll) -> None:
    """Before a question is hidden in the queue, or a model is paid to think about it."""
    if not all(map(str.strip, (poll.question, poll.option_a, poll.option_b))):
        raise BadRequest("A round needs a question and two options, and none may be blank.")
    if problem := next(faults_in_wording(poll), None):
        raise AtFault(f"The question cannot be sealed: {problem.message}. Reword it.")


def _next_number(names: Iterable[str]) -> int:
    return max((int(name) for name in names if name.isdecimal()), default=0) + 1


def queued(ledger: Ledger) -> list[str]:
    """The paths of the waiting questions, in turn."""
    return sorted(path for path in ledger.tree.files(QUEUE) if path.endswith(".locked"))


def read_queued(ledger: Ledger, key: LedgerKey, path: str) -> Poll:
    return msgspec.convert(key.unlock(path, decode(ledger.tree.read(path) or b"")), Poll)


@dataclass(frozen=True)
class Enqueue:
    key: LedgerKey
    poll: Poll


def enqueue(edit: Edit, request: Enqueue) -> str:
    """Returns the question's path."""
    _require_fit(request.poll)
    numbers = (path.removeprefix(f"{QUEUE}/").removesuffix(".locked") for path in queued(edit.ledger))
    path = f"{QUEUE}/{_next_number(numbers):06}.locked"
    edit.store(path, f"{request.key.lock(path, structs.asdict(request.poll))}\n".encode())
    return path


@dataclass(frozen=True)
class OwnGuess:
    predicted_a: float
    reasoning: str | None = None


@dataclass(frozen=True)
class ModelsGuess:
    endpoints: tuple[models.Endpoint, ...]
    history: int = prompts.HISTORY_CHARACTERS


@dataclass(frozen=True)
class OpenRound:
    key: LedgerKey
    guess: OwnGuess | ModelsGuess
    poll: Poll | None = None
    """By default the next in the queue."""
    id: str | None = None
    opens: Now | None = None
    closes: Now | None = None
    vote_url: str | None = None
    new_issue: github.GitHub | None = None
    """Where to open an issue for the ballots."""


def why_not_idle(ledger: Ledger, poll: Poll | None = None) -> str | None:
    """What keeps a schedule from opening a round now, if anything does."""
    if any(ledger.now < each.closes for each in ledger.rounds()):
        return "A round is running."
    return None if poll or queued(ledger) else "The queue is empty."


def open_round(edit: Edit, request: OpenRound) -> Round:
    ledger = edit.ledger
    waiting = None if request.poll else next(iter(queued(ledger)), None)
    poll = read_queued(ledger, request.key, waiting) if waiting else request.poll
    if not poll:
        raise BadRequest(f"The queue is empty. Give {setting('question')} and its two options.")
    _require_fit(poll)
    opens = ledger.moment(request.opens or ledger.now + TIME_TO_MERGE)
    closes = ledger.moment(request.closes or opens + TIME_TO_VOTE)
    draft = poll.as_round(request.id or str(_next_number(ledger.ids(Round))), opens, closes)
    guess, named_models = _guess(edit, request.guess, poll, draft)
    salt = new_salt()
    hidden = {"predicted_a": guess.predicted_a, "salt": salt, "reasoning": guess.reasoning}
    round = structs.replace(
        draft,
        run=run_for(edit, f"round {draft.id}", "authoring", models=named_models),
        seal=sha256(round_preimage(ledger.settings.name, draft, guess.predicted_a, salt)),
        locked=request.key.lock(draft.path, hidden),
        vote_url=request.vote_url,
    )
    edit.create(round)
    if waiting:
        edit.store(waiting, None)
    if request.new_issue and not edit.desk.dry_run:
        edit.require_accepted()  # a refused round must leave no issue behind
        with edit.waiting():
            url = issues.create(request.new_issue, *wording.issue(round, ledger.settings))
        edit.put(round, ("vote_url",), url)
    return edit.ledger.get(Round, round.id) or round


def _guess(
    edit: Edit, guess: OwnGuess | ModelsGuess, poll: Poll, draft: Round
) -> tuple[OwnGuess, tuple[str, str | None] | None]:
    """With the model that was asked, and the one that answered."""
    if isinstance(guess, OwnGuess):
        # The rules cannot see inside a seal, and a round that hid a bad share could never be settled.
        if not 0 <= guess.predicted_a <= 100 or guess.predicted_a != round(guess.predicted_a, 1):
            raise BadRequest("The prediction must be from 0 to 100, with at most one decimal.")
        return guess, None
    past = prompts.past_rounds(edit.ledger, guess.history)
    prompt = prompts.for_round(poll, edit.ledger.season_of(draft), past)
    with edit.waiting():
        answer = models.ask(guess.endpoints, prompt)
    return OwnGuess(answer.value.percent, answer.value.reasoning), (answer.model, answer.served_model)


def require_taking_votes(ledger: Ledger, round: Round) -> None:
    if not round.opens <= ledger.now < round.closes:
        window = f"from {round.opens.isoformat()} until {round.closes.isoformat()}"
        raise AtFault(f"Round {round.id} takes votes {window}.")


@dataclass(frozen=True)
class Settle:
    key: LedgerKey
    host: github.GitHub
    id: str | None = None
    """By default every round that has closed."""
    comments: Upload | None = None
    """The issue's comments as JSON, in place of asking the host."""
    csv: Upload | None = None


def settle(edit: Edit, request: Settle) -> list[Round]:
    gathered = {round.id: _postings(edit, request, round) for round in _due(edit.ledger, request)}
    for id, postings in gathered.items():
        round = edit.ledger.need(Round, id)
        if not round.locked:
            raise AtFault(f"{round.path} has no `locked`, so only whoever sealed it can write its result.")
        counts = ballots.tally(postings, edit.ledger.settings, round, request.key)
        edit.put(round, ("result",), Result(**request.key.unlock(round.path, round.locked), **counts))
    return [edit.ledger.need(Round, id) for id in gathered]


def _due(ledger: Ledger, request: Settle) -> list[Round]:
    if request.id:
        round = ledger.need(Round, request.id)
        if not round.result and ledger.now < round.closes:
            raise AtFault(f"Round {round.id} is open until {round.closes.isoformat()}. Settle it then.")
        return [] if round.result else [round]
    closed = [round for round in ledger.rounds() if not round.result and round.closes <= ledger.now]
    if not (request.comments or request.csv):
        return [round for round in closed if round.vote_url]
    if len(closed) > 1:
        raise BadRequest("Several rounds have closed. Name the one that these votes are for.")
    return closed


def _postings(edit: Edit, request: Settle, round: Round) -> list[Posting]:
    postings = list(polls.postings(request.csv, round, edit.ledger.zone)) if request.csv else []
    if request.comments:
        return postings + issues.postings_in(request.comments.name, request.comments.content)
    if round.vote_url and issues.is_issue(round.vote_url):
        with edit.waiting():
            return postings + issues.postings(request.host, round.vote_url)
    if not request.csv:
        cause = f"{round.vote_url} is not a GitHub issue" if round.vote_url else "it has no `vote_url`"
        raise CannotRun(
            f"The votes of round {round.id} cannot be fetched, as {cause}. "
            f"Give them with {setting('comments')} or {setting('csv')}."
        )
    return postings


@dataclass(frozen=True)
class Backtest:
    polls: Upload
    endpoints: tuple[models.Endpoint, ...]


@dataclass(frozen=True)
class Backtested:
    shares: list[tuple[float, float]]
    """Predicted, and actual."""
    unanswered: list[str]
    """Each question, with the cause."""


def backtest(ledger: Ledger, request: Backtest, progress: Progress = iter) -> Backtested:
    past, result = list(polls.past_polls(request.polls)), Backtested([], [])
    for poll, actual in progress(past):
        try:
            answer = models.ask(
                request.endpoints, prompts.for_round(poll, ledger.settings.all_seasons[-1], [])
            )
            result.shares.append((answer.value.percent, actual))
        except Unreachable as error:
            result.unanswered.append(f"{poll.question} {error}")
    if not result.shares:
        cause = "".join(f" {each}" for each in result.unanswered[:1])
        raise CannotRun(f"None of the {len(past)} polls in {request.polls.name} was answered.{cause}")
    return result
