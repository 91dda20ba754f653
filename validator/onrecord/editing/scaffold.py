"""The files that `init` writes around a ledger, and that `refresh` keeps up to date."""

import json
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path

import msgspec

from onrecord.assets import ASSETS, INSTALL
from onrecord.editing.dumping import block
from onrecord.errors import CannotRun, setting
from onrecord.records.fields import Data
from onrecord.records.forms import FORMS, Form
from onrecord.records.layout import KINDS
from onrecord.records.settings import Settings

MANIFEST = ".github/generated.json"
WORKFLOWS = ("pull-request.yml", "requests.yml", "publish.yml", "rounds.yml", "league.yml", "schedule.yml")
COPIED = (
    *(f".github/workflows/{name}" for name in WORKFLOWS),
    ".github/check.txt",
    ".github/pull_request_template.md",
    "briefs/*.md",
    "schemas/*.json",
)


def issue_forms() -> dict[str, bytes]:
    return {f".github/ISSUE_TEMPLATE/{form.file}": block(_as_template(form)).encode() for form in FORMS}


def _as_template(form: Form) -> Data:
    """Every field takes text, since an address can fill in no other kind."""
    notice = "What you send here goes on a public record, in your name. An issue that is edited is refused."
    body: list[Data] = [{"type": "markdown", "attributes": {"value": notice}}]
    for each in form.fields:
        attributes = {"label": each.label, "description": each.help}
        body.append(
            {
                "type": "textarea" if each is form.fields[-1] else "input",
                "id": each.id,
                "attributes": attributes | ({"placeholder": each.example} if each.example else {}),
                "validations": {"required": each.required},
            }
        )
    return {"name": form.name, "description": form.about, "title": form.name, "body": body}


def generated(settings: Settings) -> dict[str, bytes]:
    files = {
        path.relative_to(ASSETS).as_posix(): path.read_bytes()
        for pattern in COPIED
        for path in sorted(ASSETS.glob(pattern))
    }
    files |= issue_forms()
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
        "The records are in `data/`.\n\n"
        "To forecast, resolve or bet, use the form on the ledger's site, or choose one under Issues.\n"
        "To work in a terminal, install the command in a clone, and follow a page in `briefs/`:\n\n"
        f"```sh\n{INSTALL}\n```\n"
    )
    return {"README.md": readme.encode(), ".gitignore": b"/build/\n/.venv/\n"}


@dataclass
class Plan:
    contents: dict[str, bytes | None] = field(default_factory=dict)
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
