"""A comparison of forecasters, as tables for a terminal."""

from collections.abc import Iterator

from onrecord.records.wording import plural
from onrecord.reports.tables import UNKNOWN, shown, span, tabled
from onrecord.scoring.comparing import FEWEST_TO_CALL, Comparison, Contender

_KEY = (
    "Loss runs from 0, which is perfect, to 1, and is that of each one's final forecast. Left out counts\n"
    "the scored bets that it forecast and another did not. A lead is too close to call with fewer than "
    f"{FEWEST_TO_CALL} bets,\nor if its interval reaches 0."
)


def _named(row: Contender) -> str:
    labels = ["imported"] if row.imported else []
    if row.sealed:
        labels.append(f"{row.sealed} still sealed")
    if row.substituted:
        labels.append(f"{row.substituted} by another model")
    return f"{row.id} ({', '.join(labels)})" if labels else row.id


def comparison(compared: Comparison) -> Iterator[str]:
    if not compared.n:
        counts = ", ".join(f"{row.id} has {row.left_out:,}" for row in compared.forecasters)
        yield f"No scored bet was forecast by all of them, so there is nothing to compare yet ({counts})."
        return
    yield from tabled(
        f"On the {plural(compared.n, 'scored bet')} that all of them forecast",
        "forecaster, operator, loss, 95% interval, left out",
        [
            [_named(row), row.operator or UNKNOWN, shown(row.loss), span(row.interval), row.left_out]
            for row in compared.forecasters
        ],
        left=2,
    )
    yield from tabled(
        "Pair by pair",
        "ahead, behind, verdict, lead in loss, paired 95% interval, won-tied-lost",
        [
            [
                pair.a,
                pair.b,
                "too close to call" if pair.too_close else "clear",
                shown(pair.difference),
                span(pair.interval),
                f"{pair.wins}-{pair.ties}-{pair.losses}",
            ]
            for pair in compared.pairs
        ],
        left=3,
    )
    yield _KEY
