"""Sums up the evidence attached to a bet, by a formula that anyone can replay."""

from collections.abc import Sequence
from functools import cache
from typing import Any, Literal
from urllib.parse import urlsplit

import msgspec
from msgspec import Struct

from onrecord.proofs.seals import sha256
from onrecord.records.bets import Lead, Prediction, Source
from onrecord.records.fields import Data
from onrecord.records.ledger import Ledger

WIDEST = 0.4
LOWEST, HIGHEST = 0.01, 0.99
AUTHORS_OWN = 0.5
"""The independence of a source that the bet's own author attached. Anyone else's is 1."""


class Item(Struct, frozen=True):
    source: str
    stance: Literal["for", "against"]
    domain: str
    quote_sha256: str
    by_author: bool
    checked: bool


class Criterion(Struct, frozen=True):
    text: str
    sources: tuple[Item, ...]


def payload(ledger: Ledger, bet: Prediction) -> Data:
    criteria = [
        Criterion(text, tuple(filter(None, (_item(ledger, bet, x) for x in bet.leads if x.bears_on == text))))
        for text in bet.criteria
    ]
    return {"ledger": ledger.settings.name, "kind": "weighing", "id": bet.id, **weigh(criteria)}


def earlier_payloads(ledger: Ledger, bet: Prediction) -> list[Data]:
    """Every weighing that the bet can have had, today's last."""
    stages = (
        msgspec.structs.replace(x, leads=bet.leads[:n])
        for x in bet.versions()
        for n in range(len(bet.leads) + 1)
    )
    return [payload(ledger, stage) for stage in stages]


def replays(claimed: Data) -> bool:
    figures = weigh(msgspec.convert(claimed["criteria"], list[Criterion]))
    return all(claimed[name] == value for name, value in figures.items())


@cache
def _suffixes() -> Any:
    from publicsuffixlist import PublicSuffixList  # reads a long list as it loads

    return PublicSuffixList()


def _item(ledger: Ledger, bet: Prediction, lead: Lead) -> Item | None:
    source, author, run = ledger.get(Source, lead.source), ledger.run(bet.run), ledger.run(lead.run)
    if not source:
        return None
    try:
        host = (urlsplit(source.url).hostname or "").rstrip(".")
    except ValueError:
        host = source.url
    domain = host if host.replace(".", "").isdigit() else _suffixes().privatesuffix(host) or host
    quote = sha256("".join(filter(str.isalnum, source.quote.casefold())))
    return Item(
        source.id,
        lead.stance,
        domain,
        quote,
        bool(author and run and run.is_by(author.operator)),
        bool(source.checked),
    )


def weigh(criteria: Sequence[Criterion]) -> Data:
    rows = [_criterion(each) for each in criteria]
    known = [row for row in rows if row["base"] is not None]
    weight = sum(row["effective_sources"] for row in known)
    overall = {
        name: sum(row[name] * row["effective_sources"] for row in known) / weight
        for name in (("base", "low", "high") if known else ())
    }
    return {
        "criteria": rows,
        "overall": overall or None,
        "weakest": rows.index(min(known, key=lambda row: row["base"])) + 1 if known else None,
        "without_evidence": [number for number, row in enumerate(rows, start=1) if row["base"] is None],
    }


def _groups(items: Sequence[Item]) -> list[list[Item]]:
    """Sources that share a domain or a quote, directly or through another, are one voice."""
    leader: dict[str, str] = {}

    def top(key: str) -> str:
        while (above := leader.setdefault(key, key)) != key:
            leader[key] = key = leader[above]
        return key

    for item in items:
        leader[top(item.quote_sha256)] = top(item.domain)
    groups: dict[str, list[Item]] = {}
    for item in items:
        groups.setdefault(top(item.domain), []).append(item)
    return list(groups.values())


def _criterion(criterion: Criterion) -> Data:
    groups = _groups(criterion.sources)
    count = len(groups)
    stances = [{item.stance for item in group} for group in groups]
    support = sum(1 / len(each) for each in stances if "for" in each)
    row = {
        "text": criterion.text,
        "sources": [msgspec.to_builtins(item) for item in criterion.sources],
        "groups": [[item.source for item in group] for group in groups],
        "effective_sources": count,
        "for": support,
        "against": count - support,
    }
    if not count:
        return row | dict.fromkeys(("mean_independence", "share_checked", "base", "width", "low", "high"))
    independence = sum(AUTHORS_OWN if all(x.by_author for x in group) else 1 for group in groups) / count
    checked = sum(any(item.checked for item in group) for group in groups) / count
    base, width = support / count, WIDEST / (1 + count * independence * checked)
    low, high = (min(HIGHEST, max(LOWEST, base + side * width / 2)) for side in (-1, 1))
    figures = {"mean_independence": independence, "share_checked": checked, "base": base, "width": width}
    return row | figures | {"low": low, "high": high}
