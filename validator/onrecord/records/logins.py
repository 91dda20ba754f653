"""Which names would pass for the login of somebody whom a ledger knows."""

from collections.abc import Collection
from contextlib import suppress
from functools import lru_cache

from onrecord.records.bets import Run
from onrecord.records.forecasts import Forecaster
from onrecord.records.ledger import Ledger
from onrecord.records.trees import Searchable, Tree, Unreadable

LONGEST_LOGIN = 44
MOST_SEARCHED = 20
"""For more names than this, reading every operator is quicker than searching for each."""


@lru_cache(maxsize=2**16)  # an audit asks again at each commit that names a forecaster
def login_key(name: str) -> str:
    """A name without its case, accents, punctuation and invisible characters."""
    from slugify import slugify  # few changes name a forecaster, so few checks pay for loading it

    return slugify("".join(filter(str.isprintable, name)))


def claimed_logins(ledger: Ledger, names: Collection[str]) -> dict[str, str]:
    """For each name that reads as a maintainer's or an operator's login, that login."""
    keys = {name: key for name in names if 0 < len(key := login_key(name)) <= LONGEST_LOGIN}
    logins = set(ledger.settings.maintainers)
    # A login may be written with either of two joiners, so only a part of it can be searched for.
    words = {max(key.split("-"), key=len) for key in keys.values()}
    for kind in (Run, Forecaster) if keys else ():
        for path in _may_name(ledger, kind.folder, words):
            record = ledger.reading(path).record
            if isinstance(record, Run | Forecaster) and record.operator:
                logins.add(record.operator)
    known = {login_key(login): login for login in logins}
    return {name: known[key] for name, key in keys.items() if key in known}


def _may_name(ledger: Ledger, folder: str, words: Collection[str]) -> list[str]:
    """The files that are worth parsing."""
    tree = ledger.tree
    if len(words) > MOST_SEARCHED:
        return tree.files(folder)
    if isinstance(tree, Searchable):
        return tree.search(folder, words)
    return [path for path in tree.files(folder) if ledger.has_read(path) or _holds(tree, path, words)]


def _holds(tree: Tree, path: str, words: Collection[str]) -> bool:
    with suppress(Unreadable):
        content = (tree.read(path) or b"").lower()
        return any(word.encode() in content for word in words)
    return False
