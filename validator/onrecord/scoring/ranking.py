"""The order of forecasters."""

from collections.abc import Mapping, Sequence

from msgspec import structs

from onrecord.scoring.figures import ForecasterScore

FEWEST_RANKED = 10


def ranked(rows: Sequence[ForecasterScore]) -> tuple[ForecasterScore, ...]:
    """By peer score. Imported history ranks apart, since nothing here witnessed it."""
    ranks = _ranks([row for row in rows if not row.imported]) | _ranks([row for row in rows if row.imported])
    return tuple(structs.replace(row, rank=ranks.get(row.id)) for row in sorted(rows, key=_by_peer))


def _by_peer(row: ForecasterScore) -> tuple[bool, bool, bool, float]:
    return row.imported, row.peer_n < FEWEST_RANKED, row.peer is None, -(row.peer or 0)


def _ranks(rows: Sequence[ForecasterScore]) -> dict[str, int]:
    return _positions(
        {row.id: row.peer for row in rows if row.peer is not None and row.peer_n >= FEWEST_RANKED}
    )


def _positions(scores: Mapping[str, float]) -> dict[str, int]:
    """The highest is 1, and equal scores share a position. Rounding only sheds float error."""
    first_with: dict[float, int] = {}
    for position, score in enumerate(sorted(scores.values(), reverse=True), start=1):
        first_with.setdefault(round(score, 9), position)
    return {id: first_with[round(score, 9)] for id, score in scores.items()}
