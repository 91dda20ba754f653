"""Opening and settling a round, and the private queue of questions."""

from collections.abc import Iterable

import msgspec
from msgspec import structs

from onrecord.editing.edit import Edit
from onrecord.errors import AtFault
from onrecord.proofs import ballots
from onrecord.proofs.keys import LedgerKey
from onrecord.proofs.seals import new_salt, round_preimage, sha256
from onrecord.records.layout import QUEUE
from onrecord.records.ledger import Ledger
from onrecord.records.parsing import decode
from onrecord.records.rounds import Poll, Result, Round
from onrecord.rules.rounds import faults_in_wording


def require_fit(question: Poll, ledger: Ledger) -> None:
    """Before a question is hidden in the queue, or a model is paid to think about it."""
    if problem := next(faults_in_wording(question), None):
        raise AtFault(f"The question cannot be sealed: {problem.message}. Reword it.")


def queued(ledger: Ledger) -> list[str]:
    return sorted(path for path in ledger.tree.files(QUEUE) if path.endswith(".locked"))


def read_queued(ledger: Ledger, key: LedgerKey, path: str) -> Poll:
    return msgspec.convert(key.unlock(path, decode(ledger.tree.read(path) or b"")), Poll)


def enqueue(edit: Edit, key: LedgerKey, question: Poll) -> None:
    numbers = (path.removeprefix(f"{QUEUE}/").removesuffix(".locked") for path in queued(edit.ledger))
    path = f"{QUEUE}/{_after(numbers):06}.locked"
    edit.contents[path] = f"{key.lock(path, structs.asdict(question))}\n".encode()


def _after(names: Iterable[str]) -> int:
    return max((int(name) for name in names if name.isdecimal()), default=0) + 1


def next_id(ledger: Ledger) -> str:
    return str(_after(ledger.ids(Round)))


def seal(edit: Edit, key: LedgerKey, draft: Round, predicted_a: float, reasoning: str | None) -> Round:
    hidden = {"predicted_a": predicted_a, "salt": (salt := new_salt()), "reasoning": reasoning}
    round = structs.replace(
        draft,
        run=edit.run("authoring", f"round {draft.id}"),
        seal=sha256(round_preimage(edit.ledger.settings.name, draft, predicted_a, salt)),
        locked=key.lock(draft.path, hidden),
    )
    edit.create(round)
    return round


def settle(edit: Edit, key: LedgerKey, round: Round, postings: list[ballots.Posting]) -> Round:
    if not round.locked:
        raise AtFault(f"{round.path} has no `locked`, so only whoever sealed it can write its result.")
    counts = ballots.tally(postings, edit.ledger.settings, round, key)
    result = Result(**key.unlock(round.path, round.locked), **counts)
    edit.put(round, ("result",), result)
    return structs.replace(round, result=result)
