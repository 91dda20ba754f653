"""What the doors take from the machine: the clock, keys and endpoints.

Secrets come from the environment, so that none is ever a flag or a file.
"""

import datetime as dt
import os
import re
import shutil
import subprocess
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from onrecord.errors import CannotRun, setting
from onrecord.records.ledger import Ledger
from onrecord.records.submission import Now

# `check` reads the clock here, and needs neither cryptography nor the network. So those load when asked for.
if TYPE_CHECKING:
    from onrecord.editing.vault import Vault
    from onrecord.proofs.keys import LedgerKey
    from onrecord.remote.github import GitHub
    from onrecord.remote.models import Endpoint
    from onrecord.remote.searching import Provider

MODEL_SECONDS = 120
LEAGUE_VARIABLES = ("ONRECORD_LEAGUE", "ONRECORD_LEAGUE_OPTIONS")


def clock() -> dt.datetime:
    return dt.datetime.now(dt.UTC).replace(microsecond=0)


def clock_at(now: Now | None) -> Callable[[], Now]:
    """A clock that stands still at a time, or the real one."""
    return (lambda: now) if now else clock


def day_of(now: Now) -> dt.date:
    """In UTC, for work that has no ledger to give a time zone."""
    return now.astimezone(dt.UTC).date() if isinstance(now, dt.datetime) else now


def endpoints(url: str | None, model: str | None, seconds: float = MODEL_SECONDS) -> tuple["Endpoint", ...]:
    """The first, and the one to fail over to."""
    from onrecord.remote.models import Endpoint

    env = os.environ.get
    url, model = url or env("ONRECORD_MODEL_URL"), model or env("ONRECORD_MODEL")
    if not url or not model:
        raise CannotRun(
            f"No model is set. Give {setting('endpoint')} and {setting('model')}, "
            "or set ONRECORD_MODEL_URL and ONRECORD_MODEL."
        )
    first = Endpoint(url, model, env("ONRECORD_MODEL_KEY"), seconds)
    if not (fallback := env("ONRECORD_FALLBACK_URL")):
        return (first,)
    return first, Endpoint(
        fallback, env("ONRECORD_FALLBACK_MODEL") or model, env("ONRECORD_FALLBACK_KEY"), seconds
    )


def endpoints_of_each(
    url: str | None, models: Sequence[str], seconds: float = MODEL_SECONDS
) -> tuple[tuple["Endpoint", ...], ...]:
    """Several models get no fallback, whose answers would blur a comparison of them."""
    if len(models) < 2:
        return (endpoints(url, next(iter(models), None), seconds),)
    return tuple(endpoints(url, model, seconds)[:1] for model in models)


def league() -> tuple[list[str], list[str]]:
    """The models that the weekly workflow asks, and its options."""
    models, options = (os.environ.get(name, "").replace(",", " ").split() for name in LEAGUE_VARIABLES)
    if not models:
        raise CannotRun(
            'No league is set. Name its models, such as ONRECORD_LEAGUE="vendor/large, vendor/small".'
        )
    if unknown := set(options) - {"sealed", "research"}:
        raise CannotRun(f"ONRECORD_LEAGUE_OPTIONS takes `sealed` and `research`, and not `{min(unknown)}`.")
    return models, options


def endpoints_if_set(
    url: str | None = None, model: str | None = None, seconds: float = MODEL_SECONDS
) -> tuple["Endpoint", ...]:
    """For a job that can do without a model. Half of a setting is still an error."""
    return endpoints(url, model, seconds) if url or model or os.environ.get("ONRECORD_MODEL_URL") else ()


def providers() -> tuple["Provider", ...]:
    """The search services that are set up: by an address if the user hosts one, and otherwise by a key."""
    from onrecord.remote.searching import SERVICES, Provider

    found = []
    for name, service in SERVICES.items():
        url, key = (os.environ.get(f"ONRECORD_{name.upper()}_{part}", "").strip() for part in ("URL", "KEY"))
        if service.url and key:
            found.append(Provider(name, url or service.url, key))
        elif url and not service.url:
            found.append(Provider(name, url))
    return tuple(found)


def wayback() -> str:
    from onrecord.remote.archive import WAYBACK

    return os.environ.get("ONRECORD_WAYBACK_URL") or WAYBACK


def ledger_key(ledger: Ledger) -> "LedgerKey":
    from onrecord.proofs.keys import KEY_VARIABLE, LedgerKey

    return LedgerKey.load(os.environ.get(KEY_VARIABLE), ledger.settings)


def vault(ledger: Ledger) -> "Vault":
    from click import get_app_dir

    from onrecord.editing.vault import Vault
    from onrecord.proofs.keys import KEY_VARIABLE

    folder = os.environ.get("ONRECORD_SECRETS") or Path(get_app_dir("onrecord"), "seals")
    has_key = os.environ.get(KEY_VARIABLE) and ledger.settings.public_key
    return Vault(Path(folder), ledger_key(ledger) if has_key else None)


def github(ledger: Ledger) -> "GitHub":
    from onrecord.remote.github import API, GitHub

    env = os.environ.get
    return GitHub(
        (env("GITHUB_API_URL") or API).rstrip("/"),
        env("GH_TOKEN") or env("GITHUB_TOKEN"),
        env("GITHUB_REPOSITORY") or _owner_and_name(ledger.settings.repository),
        env("GITHUB_GRAPHQL_URL"),
    )


def github_as_owner(root: Path, ledger: Ledger) -> "GitHub":
    """On a person's own machine, git knows the repository and `gh` the token."""
    from onrecord.records.git import Repository

    host = github(ledger)
    repository = host.repository or _owner_and_name(Repository(root).ask("remote", "get-url", "origin"))
    if not repository:
        raise CannotRun(
            "The ledger is not on GitHub yet. Put it there: gh repo create --public --source . --push"
        )
    token = host.token
    if not token and shutil.which("gh"):
        token = subprocess.run(["gh", "auth", "token"], capture_output=True, text=True).stdout.strip()
    if not token:
        raise CannotRun("You are not logged in to GitHub. Run `gh auth login`, or set GH_TOKEN.")
    return replace(host, repository=repository, token=token)


def repository_page(ledger: Ledger) -> str | None:
    """Where the ledger's issue forms are. A workflow knows that even where the settings do not."""
    server, name = os.environ.get("GITHUB_SERVER_URL"), os.environ.get("GITHUB_REPOSITORY")
    return ledger.settings.repository or (f"{server}/{name}" if server and name else None)


def _owner_and_name(address: str | None) -> str | None:
    found = re.search(r"[/:]([\w.-]+/[\w.-]+?)(\.git)?/?$", address or "")
    return found[1] if found else None
