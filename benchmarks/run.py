"""Prints each speed ratio against its target. Name groups, such as `check` or `build`, to run only those."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import ledgers

BIN = Path(sys.executable).parent
SCHEMAS = Path(__file__).parents[1] / "schemas"
BARE_PARSE = """
import glob, sys, yaml
for path in glob.iglob(sys.argv[1] + "/**/*.yaml", recursive=True):
    with open(path, "rb") as file:
        yaml.load(file.read(), yaml.CSafeLoader)
"""


def once(folder, command):
    """Wall seconds and peak bytes of a new process."""
    start = time.perf_counter()
    process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command[:3]} failed in {folder}")
    return time.perf_counter() - start, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def seconds(folder, *command, tries=3):
    return min(once(folder, command)[0] for _ in range(tries))


def onrecord(*words):
    return BIN / "onrecord", *words, "--now", ledgers.NOW


def report(work, against, ours, theirs, most=None, least=None):
    ratio = ours / theirs if most else theirs / ours
    target, met = (
        (f"at most {most}", ratio <= most) if most else (f"at least {least} times as fast", ratio >= least)
    )
    print(
        f"| {work} | {against} | {ours:.2f} s, {theirs:.2f} s | {ratio:.2f} "
        f"| {target}{'' if met else ': MISSED'} |",
        flush=True,
    )


def check(scratch):
    small = ledgers.write(scratch / "small", ledgers.mixed(10_000))
    ours = seconds(small, *onrecord("check"))
    report(
        "`check`, 10,000 records",
        "a bare libyaml parse",
        ours,
        seconds(small, sys.executable, "-c", BARE_PARSE, "data"),
        1.5,
    )
    shape = sum(
        seconds(
            small / "data" / f"{kind}s",
            BIN / "check-jsonschema",
            "--schemafile",
            SCHEMAS / f"{kind}.schema.json",
            *(path.name for path in (small / "data" / f"{kind}s").iterdir()),
            tries=1,
        )
        for kind in ("prediction", "run", "source")
    )
    report("the same", "check-jsonschema", ours, shape, least=12)
    large = ledgers.write(scratch / "large", ledgers.mixed(100_000))
    taken, peak = min(once(large, onrecord("check")) for _ in range(3))
    report(
        f"`check`, 100,000 records, in {peak / 2**20:.0f} MiB{'' if peak < 2**30 else ': MISSED'}",
        "10,000 records",
        taken,
        ours,
        12,
    )


def change(scratch):
    def among(count):
        records = ledgers.mixed(count)
        root = ledgers.commit(scratch / str(count), [records, ledgers.resolving(records, (1, 2, 4), "new")])
        return seconds(
            root, *onrecord("check", "--base", "main^", "--head", "main", "--author", "checker"), tries=5
        )

    report(
        "`check --base --head`, 3 resolutions among 100,000 records",
        "among 1,000",
        among(100_000),
        among(1_000),
        2,
    )


def score(scratch):
    root = ledgers.write(scratch, ledgers.forecasts(100_000))
    bare = seconds(root, sys.executable, "-c", BARE_PARSE, "data/forecasts")
    report(
        "`score`, 100,000 forecasts",
        "a bare parse of their files",
        seconds(root, *onrecord("score")),
        bare,
        3,
    )


def audit(scratch):
    long, short = (
        seconds(ledgers.commit(scratch / str(n), ledgers.history(n)), *onrecord("audit"))
        for n in (2_000, 200)
    )
    report("`audit`, 2,000 commits", "200 commits", long, short, 12)


def build(scratch):
    large, small = (ledgers.commit(scratch / str(count), [ledgers.bets(count)]) for count in (5_000, 500))
    ours = seconds(large, *onrecord("build"), tries=2)
    once(large, onrecord("build", "--sources", "--out", "sources"))
    report(
        "`build`, 5,000 bets",
        "MkDocs alone on the same pages",
        ours,
        seconds(large / "sources", BIN / "mkdocs", "build", tries=2),
        1.5,
    )
    report("the same", "500 bets", ours, seconds(small, *onrecord("build"), tries=2), 12)


if __name__ == "__main__":
    print("| work | against | times | ratio | target |\n|---|---|---|---|---|")
    for group in (check, change, score, audit, build):
        if group.__name__ in sys.argv[1:] or not sys.argv[1:]:
            with tempfile.TemporaryDirectory() as folder:
                group(Path(folder))
