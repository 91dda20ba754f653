"""Keys and endpoints. Secrets come from the environment, so that none is ever a flag or a file."""

import os

import click

from onrecord.cli.options import together
from onrecord.errors import CannotRun
from onrecord.proofs.keys import KEY_VARIABLE, LedgerKey
from onrecord.records.ledger import Ledger
from onrecord.remote.github import API, GitHub
from onrecord.remote.models import Endpoint

endpoint_options = together(
    click.option(
        "--endpoint", metavar="URL", help="An OpenAI-compatible API; by default $ONRECORD_MODEL_URL."
    ),
    click.option(
        "--timeout", type=click.FloatRange(0.1, 3600), default=120, help="Seconds to wait for an answer."
    ),
)


def endpoints(url: str | None, model: str | None, timeout: float) -> list[Endpoint]:
    """The first, and the one to fail over to."""
    env = os.environ.get
    url, model = url or env("ONRECORD_MODEL_URL"), model or env("ONRECORD_MODEL")
    if not url or not model:
        raise CannotRun(
            "No model is set. Give --endpoint and --model, or set ONRECORD_MODEL_URL and ONRECORD_MODEL."
        )
    found = [Endpoint(url, model, env("ONRECORD_MODEL_KEY"), timeout)]
    if fallback := env("ONRECORD_FALLBACK_URL"):
        found.append(
            Endpoint(fallback, env("ONRECORD_FALLBACK_MODEL") or model, env("ONRECORD_FALLBACK_KEY"), timeout)
        )
    return found


def ledger_key(ledger: Ledger) -> LedgerKey:
    return LedgerKey.load(os.environ.get(KEY_VARIABLE), ledger.settings)


def ledger_key_if_set(ledger: Ledger) -> LedgerKey | None:
    return ledger_key(ledger) if os.environ.get(KEY_VARIABLE) and ledger.settings.public_key else None


def github() -> GitHub:
    env = os.environ.get
    return GitHub((env("GITHUB_API_URL") or API).rstrip("/"), env("GH_TOKEN") or env("GITHUB_TOKEN"))
