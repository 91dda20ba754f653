"""Which path under data/ holds which kind of record, and the JSON Schema of each kind."""

import json
import re
from functools import cache

import msgspec

from onrecord.records.bets import Prediction, Run, Source
from onrecord.records.fields import ID_PATTERN, Data, Record
from onrecord.records.forecasts import Forecaster, Forecasts
from onrecord.records.rounds import Round
from onrecord.records.settings import Settings

KINDS: dict[str, type[Record]] = {
    "ledger": Settings,
    "run": Run,
    "source": Source,
    "prediction": Prediction,
    "round": Round,
    "forecaster": Forecaster,
    "forecasts": Forecasts,
}
CHECKPOINTS = "checkpoints"
EDITIONS = "editions"
PAGES = "pages"
PAGES = "pages"
QUEUE = "queue"

_BY_FOLDER = {kind.folder: kind for kind in KINDS.values()}
_ODD_IDS: dict[type[Record], str] = {
    Settings: "ledger",
    Source: f"(?=src-.){ID_PATTERN}",
    Forecasts: f"{ID_PATTERN}/{ID_PATTERN}",
}
_NAMES = {kind: re.compile(rf"({_ODD_IDS.get(kind, ID_PATTERN)})\.yaml") for kind in KINDS.values()}


def identify(path: str) -> tuple[type[Record], str] | None:
    """The kind and id of the record that belongs at a path, if one does."""
    folder = "/".join(path.split("/", 2)[:-1])
    kind = _BY_FOLDER.get(folder)
    if kind and (name := _NAMES[kind].fullmatch(path, len(folder) + 1)):
        return kind, name[1]
    return None


def is_filler(path: str) -> bool:
    return path.endswith(("/README.md", "/.gitkeep"))


def why_misplaced(path: str) -> str:
    folder, name = "/".join(path.split("/", 2)[:-1]), path.rpartition("/")[2]
    kind = _BY_FOLDER.get(folder)
    if kind is None or kind is Settings:
        return f"no record belongs here; besides ledger.yaml, records go in {', '.join(list(_BY_FOLDER)[1:])}"
    if path.count("/") != (3 if kind is Forecasts else 2):
        return "its place is " + kind.path_of("<prediction>/<forecaster>" if kind is Forecasts else "<id>")
    if not name.endswith(".yaml"):
        return "a record's name must end in .yaml"
    if kind is Source and not name.startswith("src-"):
        return "a source's name must start with src-"
    return "an id is at most 80 lower-case letters, digits and hyphens, and starts with no hyphen"


def _null_last(part: Data) -> Data:
    """Versions of msgspec order a union differently."""
    part.get("anyOf", []).sort(key=lambda option: option == {"type": "null"})
    return part


@cache
def schema_of(kind: type[Record]) -> Data:
    """The types are the one definition of the format; schemas/ is this function's output."""
    definitions = json.loads(json.dumps(msgspec.json.schema(kind)["$defs"]), object_hook=_null_last)
    top = definitions.pop(kind.__name__)
    del top["properties"]["id"]
    top["required"].remove("id")
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **top, "$defs": definitions}
