"""Judges each checkpoint's stamps: nothing that was stamped is gone, and each was stamped in time.

The rules on dates are applied when a change is submitted, and a replay cannot know when that was. A stamp
can: it shows that a declaration existed by then. So each is held to every date rule that applied to it.
"""

import datetime as dt
from collections.abc import Iterator

from onrecord.engine.checking import Progress
from onrecord.engine.findings import Found
from onrecord.proofs.checkpoints import Chain
from onrecord.proofs.declarations import Declaration, all_declarations, declarations_of
from onrecord.records.bets import Act, Amendment, Deprecation, Prediction, Resolution
from onrecord.records.forecasts import Forecasts
from onrecord.records.git import Commit
from onrecord.records.ledger import Ledger, find_zone
from onrecord.records.moves import Home
from onrecord.records.problems import Problem
from onrecord.records.rounds import Round
from onrecord.records.settings import SETTINGS_PATH, Policy, Settings
from onrecord.rules.checkpoints import BAD_CHECKPOINT, STAMPED_GONE, STAMPED_LATE
from onrecord.rules.independence import DAYS_TO_DEPRECATE, DAYS_TO_REWORD, authors_last_day, overlap
from onrecord.rules.revisions import needs_open_bet

Limits = Iterator[tuple[dt.datetime, str]]
"""Each is the last moment at which a rule let something be submitted, and what that moment is."""

LONGEST_RUN_AGE = 36_500


def check_stamps(chain: Chain, lineage: list[Home], progress: Progress) -> Iterator[Found]:
    yield from ((BAD_CHECKPOINT, path, Problem(fault)) for path, fault in chain.faults.items())
    if not chain.sound:
        return
    ledger = chain.ledger
    said = {each.sha256: each for each in progress(list(all_declarations(ledger)))}
    earlier = _earlier_policies(ledger, lineage)
    for hash, (checkpoint, index) in chain.first_stamped.items():
        if not (declaration := said.get(hash)):
            message = f"checkpoint {checkpoint.number} stamped a part of this record that is gone or altered"
            yield STAMPED_GONE, checkpoint.leaves[index][65:], Problem(message)
            continue
        due, what = min(
            _limits(declaration, ledger, earlier.get(hash, ledger.settings.policy)), default=(None, "")
        )
        if due and checkpoint.time > due:
            stamped, limit = (f"{x.astimezone(dt.UTC):%Y-%m-%d %H:%M}" for x in (checkpoint.time, due))
            kind = declaration.payload["kind"]
            message = f"this {kind} was first stamped at {stamped} UTC, and was due by {limit}, {what}"
            yield STAMPED_LATE, declaration.path, Problem(message)


def _earlier_policies(ledger: Ledger, lineage: list[Home]) -> dict[str, Policy]:
    """The policy under which each declaration was merged, for those from before the present one."""
    versions: list[tuple[Home, str, Ledger]] = []
    for home in lineage:
        span = [home.until, *([f"^{home.after}"] if home.after else [])]
        changes = home.repository.run("rev-list", "--first-parent", "--reverse", *span, "--", SETTINGS_PATH)
        for commit in filter(None, [*(home.repository.find(f"{x}^1") for x in changes.split()), home.until]):
            past = Ledger(Commit(home.repository, commit), ledger.now)
            if (settings := past.get(Settings, "ledger")) and find_zone(settings.timezone):
                versions.append((home, commit, past))
    policies: dict[str, Policy] = {}
    last_read: tuple[Home, str] | None = None
    following = [*(past for _, _, past in versions[1:]), ledger]
    for (home, commit, past), next_one in zip(versions, following, strict=False):
        if _timing(past.settings.policy) == _timing(next_one.settings.policy):
            continue
        same_home = last_read and last_read[0] is home
        paths = (
            home.repository.diff(last_read[1], commit) if last_read and same_home else past.tree.files("data")
        )
        for record in filter(None, (past.reading(path).record for path in paths if path.startswith("data/"))):
            for each in declarations_of(record, past):
                policies.setdefault(each.sha256, past.settings.policy)
        last_read = home, commit
    return policies


def _timing(policy: Policy) -> object:
    return policy.rules, policy.run_age_days, policy.grace_hours


def _limits(declaration: Declaration, ledger: Ledger, policy: Policy) -> Limits:
    payload, record = declaration.payload, ledger.reading(declaration.path).record
    run = ledger.run(payload.get("by", {}).get("id"))
    if declaration.sealed or (run and run.kind == "import"):
        return
    if run:
        age = dt.timedelta(days=min(policy.run_age_days, LONGEST_RUN_AGE))
        yield ledger.end_of(run.date) + age, "when its run grew stale"
    kind, index = payload["kind"], payload["number"] - 1
    match record:
        case Round():
            yield record.opens, "when the round opened"
        case Forecasts():
            yield from _of_forecast(record, index, ledger, policy)
        case Settings() if kind == "season" and index > 0:
            yield ledger.start_of(record.seasons[index].starts), "when the season started"
        case Prediction() if kind == "prediction" and index == 0:
            yield from _of_new_bet(record, ledger, policy)
        case Prediction() if kind == "amendment":
            yield from _of_act(record, record.amendments[index], ledger)
        case Prediction() if kind == "resolution":
            yield from _of_act(record, list(record.resolutions())[index][1], ledger)
        case Prediction(deprecated=Deprecation() as deprecation) if kind == "deprecation":
            yield from _of_act(record, deprecation, ledger)


def _of_forecast(file: Forecasts, index: int, ledger: Ledger, policy: Policy) -> Limits:
    entry, bet = file.forecasts[index], ledger.get(Prediction, file.prediction)
    if entry.at:
        yield entry.at + dt.timedelta(hours=policy.grace_hours), "when its hours of grace ran out"
    if bet and (last_day := bet.closes or bet.resolve_by):
        yield ledger.end_of(last_day), "when the bet stopped taking forecasts"


def _of_new_bet(bet: Prediction, ledger: Ledger, policy: Policy) -> Limits:
    if bet.resolve_by:
        yield ledger.end_of(bet.resolve_by), "when the bet ended"
    if policy.rules >= 2 and (starts := ledger.starts(bet)):
        yield ledger.end_of(starts + dt.timedelta(days=1)), "the day after the bet started"


def _of_act(bet: Prediction, act: Act, ledger: Ledger) -> Limits:
    if isinstance(act, Resolution) and act.outcome == "withdrawn" and bet.resolve_by:
        yield ledger.start_of(bet.resolve_by), "when the bet's last day began"
    if not needs_open_bet(bet, act, ledger):
        return
    if bet.resolve_by:
        yield ledger.end_of(bet.resolve_by), "when the bet ended"
    written = ledger.run(bet.run)
    if written and overlap(ledger.run(act.run), written):
        days = DAYS_TO_REWORD if isinstance(act, Amendment) else DAYS_TO_DEPRECATE
        yield ledger.end_of(authors_last_day(bet, written, days)), "when the author's time for it ran out"
