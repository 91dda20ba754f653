"""Starting a ledger, and keeping the files around it up to date."""

import datetime as dt
import shlex
from dataclasses import dataclass
from pathlib import Path

from onrecord.editing import pinning, scaffold, writer
from onrecord.editing.branch import OPERATOR_SETTING
from onrecord.editing.desk import Desk
from onrecord.editing.dumping import block, fields_of
from onrecord.editing.locking import Lock
from onrecord.engine.checking import check_founding
from onrecord.engine.findings import refuse
from onrecord.errors import BadRequest, CannotRun
from onrecord.records.git import Repository
from onrecord.records.ledger import Ledger, find_zone
from onrecord.records.settings import FORMAT, RULES_EDITION, SETTINGS_PATH, Policy, Settings
from onrecord.records.trees import Memory


@dataclass(frozen=True)
class Init:
    name: str
    title: str | None = None
    timezone: str = "UTC"
    url: str | None = None
    repository: str | None = None
    validator: str | None = None
    commit: bool = False


@dataclass(frozen=True)
class Scaffolded:
    paths: list[str]
    """What was written or, in a dry run, would be."""
    customised: dict[str, tuple[bytes, bytes]]
    """The generated files that the user has changed, each as it would be generated and as they have it."""


def require_vacant(root: Path) -> None:
    if (root / SETTINGS_PATH).exists():
        raise BadRequest(f"{root} holds a ledger already. `onrecord refresh` updates its generated files.")


def init(desk: Desk, request: Init) -> Scaffolded:
    root, now = desk.root, desk.clock()
    require_vacant(root)
    if not (zone := find_zone(request.timezone)):
        raise BadRequest(f"`{request.timezone}` is not a time zone. Use an IANA name, such as Europe/Berlin.")
    settings = Settings(
        id="ledger",
        format=FORMAT,
        name=request.name,
        title=request.title or request.name,
        epoch=now.astimezone(zone).date() if isinstance(now, dt.datetime) else now,
        maintainers=(desk.operator,),
        timezone=request.timezone,
        url=request.url,
        repository=request.repository,
        policy=Policy(rules=RULES_EDITION, auto_land=True),
    )
    first = {SETTINGS_PATH: block(fields_of(settings)).encode()}
    refuse(
        check_founding(Ledger(Memory(first), now)), "These settings are not valid, so nothing was written."
    )
    plan = scaffold.refresh(root, settings)
    starters = {
        path: data for path, data in scaffold.starters(settings).items() if not (root / path).exists()
    }
    contents = plan.contents | starters | pinning.pin(root, request.validator) | first
    if not desk.dry_run:
        root.mkdir(parents=True, exist_ok=True)
        with Lock(root):
            require_vacant(root)
            writer.write(root, contents)
        git = Repository(root)
        if git.folder_within() is None:
            git.ask("init", "--initial-branch=main")
        git.ask("config", OPERATOR_SETTING, desk.operator)
        if request.commit:
            git.run("add", "--", *contents)
            git.run("commit", "--message", "Start the ledger", "--", *contents)
    return Scaffolded(sorted(contents), plan.customised)


@dataclass(frozen=True)
class Refresh:
    validator: str | None = None
    force: bool = False
    dry_run: bool = False


def refresh(root: Path, settings: Settings, request: Refresh) -> Scaffolded:
    with Lock(root):
        plan = scaffold.refresh(root, settings, request.force)
        # New workflows may call commands that the pinned version lacks, so the pin moves with them.
        outdated = any(path.startswith(".github/workflows/") for path in plan.contents)
        if request.validator or outdated or not pinning.pins_an_address(root):
            plan.contents |= pinning.pin(root, request.validator)
        if not request.dry_run:
            writer.write(root, plan.contents)
    return Scaffolded(list(plan.contents), plan.customised)


def install_hook(root: Path, command: list[str]) -> Path:
    """Has git run a command in the ledger before each commit. Returns the hook's path."""
    repository = Repository(root)
    path = root / repository.run("rev-parse", "--git-path", "hooks/pre-commit")
    folder = shlex.quote(f"./{repository.folder_within()}")
    script = f"#!/bin/sh\ncd {folder} && exec {shlex.join(command)}\n".encode()
    if path.exists() and path.read_bytes() != script:
        raise CannotRun(f"{path} exists already. Add this line to it: {shlex.join(command)}")
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(script)
    path.chmod(0o755)
    return path
