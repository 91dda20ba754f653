"""The scoreboard as tables for a terminal."""

from collections.abc import Iterator, Sequence

from tabulate import tabulate

from onrecord.records.fields import Data
from onrecord.records.wording import one_line
from onrecord.scoring.scoreboard import FEWEST_RANKED

MOST_ROWS = 20
UNKNOWN = "-"
_KEY = (
    "Brier: 0 is perfect, and always saying 50% gives 0.25. Peer: above 0 beats the others.\n"
    f"A rank takes {FEWEST_RANKED} forecasts that had peers. --forecaster ID shows one in full."
)


def _show(value: float | None, form: str = ".3f") -> str:
    return UNKNOWN if value is None else format(value, form)


def _range(interval: Sequence[float] | None, form: str = ".3f") -> str:
    return f"{interval[0]:{form}} to {interval[1]:{form}}" if interval else UNKNOWN


def _table(title: str, headers: str, rows: Sequence[Sequence[object]], left: int = 1) -> Iterator[str]:
    if rows:
        cells = [[one_line(str(cell))[:60] for cell in row] for row in rows[:MOST_ROWS]]
        align = ["left"] * left + ["right"] * (len(cells[0]) - left)
        more = f"\n... and {len(rows) - MOST_ROWS:,} more, in --format json" if rows[MOST_ROWS:] else ""
        yield f"{title}\n{tabulate(cells, headers.split(', '), disable_numparse=True, colalign=align)}{more}"


def _named(row: Data) -> str:
    labels = [row["kind"]] if row["kind"] in ("agent", "bot") else []
    labels += [f"{row['substituted']['share']:.0%} substituted"] if row["substituted"]["share"] else []
    return str(row["id"]) + (f" ({', '.join(labels)})" if labels else "")


def _ranking(title: str, rows: list[Data]) -> Iterator[str]:
    cells = [
        (
            row["rank"] or "too few",
            _named(row),
            row["n"],
            _show(row["peer"], "+.1f"),
            _range(row["intervals"]["peer"], "+.1f"),
            _show(row["brier"]),
            _show(row["log"]),
            _show(row["market"]["earned"], "+.0f"),
        )
        for row in rows
    ]
    return _table(title, "rank, forecaster, n, peer, 95% interval, Brier, log, play money", cells, left=2)


def _calibration(title: str, bins: list[Data]) -> Iterator[str]:
    rows = [
        (
            f"{x['low']:.0%} to {x['high']:.0%}",
            x["n"],
            f"{x['mean_p']:.0%}",
            f"{x['frequency']:.0%}",
            _range(x["interval"], ".0%"),
        )
        for x in bins
        if x["n"]
    ]
    return _table(title, "said, n, on average, came true, 95% interval", rows)


def _shares(title: str, name: str, groups: list[Data]) -> Iterator[str]:
    rows = [
        (x[name], x["n"], x["confirmed"], x["crowd"]["n"], _show(x["crowd"]["brier"]))
        for x in groups
        if x["n"]
    ]
    return _table(title, f"{name}, n, confirmed, crowd n, crowd Brier", rows)


def forecaster(row: Data) -> Iterator[str]:
    parts = row["decomposition"] or {}
    figures = [
        ("Brier", row["n"], _show(row["brier"]), _range(row["intervals"]["brier"])),
        *(
            (f"its {name}", row["n"], _show(parts.get(name)), "")
            for name in ("reliability", "resolution", "uncertainty")
        ),
        ("time-weighted Brier", row["time_weighted"]["n"], _show(row["time_weighted"]["brier"]), ""),
        ("log", row["n"], _show(row["log"]), ""),
        ("peer", row["peer_n"], _show(row["peer"], "+.1f"), _range(row["intervals"]["peer"], "+.1f")),
        ("skill against the base rate", row["n"], _show(row["skill"]["base_rate"]), ""),
        ("skill against the crowd", row["peer_n"], _show(row["skill"]["crowd"]), ""),
        ("play money", row["market"]["n"], _show(row["market"]["earned"], "+.0f"), ""),
    ]
    yield from _table(f"Scores of {_named(row)}", "score, n, value, 95% interval", figures)
    yield from _calibration(f"Calibration of {row['id']}", row["calibration"])
    for name in ("tag", "quarter"):
        rows = [(each[name], each["n"], _show(each["brier"])) for each in row[f"by_{name}"]]
        yield from _table(f"{row['id']} by {name}", f"{name}, n, Brier", rows)


def board(scores: Data) -> Iterator[str]:
    counts = [f"{count:,} {status}" for status, count in scores["predictions"].items() if count]
    yield f"Bets: {', '.join(counts) or 'none yet'}."
    if scores["rounds"]:
        rows = [
            (
                x["id"],
                x["season"],
                x["verdict"],
                _show(x["votes"], "d"),
                _show(x["actual_a"], ".1f"),
                _show(x["error"], ".1f"),
                _show(x["crowd_error"], ".1f"),
            )
            for x in reversed(scores["rounds"])
        ]
        yield from _table(
            "Rounds", "round, season, verdict, votes, actual A, error, crowd's error", rows, left=3
        )
        totals = [
            (x["id"], x["ai"], x["humanity"], x["forfeit"], x["void"], x["open"]) for x in scores["seasons"]
        ]
        yield from _table("Seasons", "season, model, humanity, of which forfeits, void, open", totals)
    yield from _shares("By tag", "tag", scores["by_tag"])
    yield from _shares("By quarter", "quarter", scores["by_quarter"])
    yield from _shares(
        "By priority", "third", [{"third": name, **x} for name, x in scores["priority"].items()]
    )
    pools = [(name, x["n"], _show(x["brier"]), x["correct"]) for name, x in scores["crowd"].items() if x["n"]]
    yield from _table("The crowd", "pool, n, Brier, correct", pools)
    everyone = scores["forecasters"]
    yield from _ranking("Forecasters", [row for row in everyone if not row["imported"]])
    yield from _ranking(
        "Imported history, which nothing here witnessed", [row for row in everyone if row["imported"]]
    )
    active = [row for row in everyone if row["n"]]
    if len(active) == 1:
        yield from forecaster(active[0])
    elif active:
        yield from _calibration("Calibration of the crowd's mean", scores["crowd_calibration"])
    if everyone:
        yield _KEY
