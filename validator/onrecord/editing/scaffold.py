"""The files that `init` writes around a ledger, and that `refresh` keeps up to date."""

import json
import re
from dataclasses import dataclass, field
from hashlib import sha256
from importlib import metadata
from pathlib import Path

import msgspec

from onrecord.assets import ASSETS
from onrecord.errors import CannotRun, setting
from onrecord.records.layout import KINDS
from onrecord.records.settings import Settings

MANIFEST = ".github/generated.json"
PIN = ".github/validator.txt"
COPIED = (
    ".github/workflows/pull-request.yml",
    ".github/workflows/publish.yml",
    ".github/workflows/rounds.yml",
    ".github/pull_request_template.md",
    "briefs/*.md",
    "schemas/*.json",
)
_PINNED = re.compile(r"git\+[a-z]+://\S+@[0-9a-f]{40}|https://\S+#sha256=[0-9a-f]{64}")
_PIN_HELP = (
    "# Where the workflows install the validator from: git+https://HOST/OWNER/REPO@COMMIT, or a wheel's\n"
    "# https address with #sha256=HASH. Set it with `onrecord refresh --validator SOURCE`.\n"
)


def pin_for(source: str | None) -> bytes:
    """With no source the file names none, and the workflows fail until it does."""
    if source and not _PINNED.fullmatch(source):
        raise CannotRun(
            f"`{source}` is not pinned. Give git+https://HOST/OWNER/REPO@COMMIT with the commit's full hash, "
            "or a wheel's https address with #sha256=HASH."
        )
    return (_PIN_HELP + (f"--constraint constraints.txt\n{source}\n" if source else "")).encode()


def own_source() -> str | None:
    """The public commit that this copy was installed from, if it was."""
    origin = json.loads(metadata.distribution("onrecord").read_text("direct_url.json") or "{}")
    public = re.fullmatch(r"https://(?:[^/@]*@)?(\S+)", origin.get("url", ""))
    commit = origin.get("vcs_info", {}).get("commit_id")
    return f"git+https://{public[1]}@{commit}" if public and commit else None


def is_pinned(root: Path) -> bool:
    return (root / PIN).exists() and bool(re.search(r"(?m)^[^#\s]", (root / PIN).read_text(encoding="utf-8")))


def generated(settings: Settings) -> dict[str, bytes]:
    files = {
        path.relative_to(ASSETS).as_posix(): path.read_bytes()
        for pattern in COPIED
        for path in sorted(ASSETS.glob(pattern))
    }
    files[".github/constraints.txt"] = (ASSETS / "requirements.lock").read_bytes()
    owners = " ".join(f"@{login}" for login in settings.maintainers)
    guarded = ("/.github/", "/data/ledger.yaml", "/checkpoints/", "/editions/", "/pages/")
    files[".github/CODEOWNERS"] = "".join(
        ["# A pull request brings its own workflow files, so a maintainer reviews each change to them.\n"]
        + [f"{path} {owners}\n" for path in guarded]
    ).encode()
    places = {
        f"./schemas/{name}.schema.json": kind.path_of({"ledger": "ledger", "forecasts": "*/*"}.get(name, "*"))
        for name, kind in KINDS.items()
    }
    files[".vscode/settings.json"] = _json({"yaml.schemas": places})
    return files


def starters(settings: Settings) -> dict[str, bytes]:
    """Written once, and the owner's from then on."""
    readme = (
        f"# {settings.title}\n\nA public ledger of predictions, kept with onrecord. "
        "The records are in `data/`.\n"
        "To write, resolve or correct a bet, follow the matching page in `briefs/`.\n"
    )
    return {"README.md": readme.encode(), ".gitignore": b"/build/\n"}


@dataclass
class Plan:
    contents: dict[str, bytes] = field(default_factory=dict)
    customised: dict[str, tuple[bytes, bytes]] = field(default_factory=dict)
    """The files that the user changed, each as it would be generated and as they have it."""


def refresh(root: Path, settings: Settings, force: bool = False) -> Plan:
    """The manifest holds the hash of each file as it was generated, which tells old from customised."""
    old = (root / MANIFEST).read_bytes() if (root / MANIFEST).exists() else b"{}"
    try:
        hashes = msgspec.json.decode(old, type=dict[str, str])
    except msgspec.MsgspecError:
        raise CannotRun(
            f"{MANIFEST} is damaged. Restore it, or delete it and run this with {setting('force', True)}."
        ) from None
    plan = Plan()
    for path, content in generated(settings).items():
        present = _hash((root / path).read_bytes()) if (root / path).exists() else None
        if present not in (None, hashes.get(path), _hash(content)):
            plan.customised[path] = content, (root / path).read_bytes()
            if not force:
                continue
        if present != _hash(content):
            plan.contents[path] = content
        hashes[path] = _hash(content)
    if hashes != json.loads(old):
        plan.contents[MANIFEST] = _json(hashes)
    return plan


def _hash(content: bytes) -> str:
    return sha256(content.replace(b"\r\n", b"\n")).hexdigest()


def _json(value: object) -> bytes:
    return (json.dumps(value, indent=2, sort_keys=True) + "\n").encode()
