"""New ids, and the run that an edit's work goes under."""

import secrets
from typing import Literal

from slugify import slugify

from onrecord.editing.edit import Edit
from onrecord.records.bets import Run
from onrecord.records.fields import Record
from onrecord.records.requests import number_of

RunKind = Literal["authoring", "verification", "import"]
Models = tuple[str | None, str | None]
"""The model that was set to do a piece of work, and the one that was served."""
LONGEST_NEW_ID = 60


def slug(text: str, longest: int = LONGEST_NEW_ID) -> str:
    return slugify(text[:500], max_length=longest, word_boundary=True, save_order=True)


def unique_id(edit: Edit, kind: type[Record], stem: str) -> str:
    """Other branches cannot be seen from here, so the issue's number, or else chance, keeps ids apart."""
    mark = f"issue-{number_of(edit.desk.via)}" if edit.desk.via else secrets.token_hex(3)
    return edit.free_id(kind, f"{stem[: 74 - len(mark)].strip('-')}-{mark}")


def run_for(edit: Edit, job: str, *kinds: RunKind, models: Models | None = None) -> str:
    """The id of this operator's run on this branch. If none is of the kinds, one of the first is added."""
    desk, today = edit.desk, edit.ledger.today
    models = models or (desk.model, desk.served_model)
    for run in edit.own_runs():
        if run.kind in kinds and (run.model, run.served_model) == models and run.via == desk.via:
            return run.id
    id = unique_id(edit, Run, f"{today}-{slug(job, 36)}-{slug(desk.operator, 20)}")
    edit.create(Run(id, today, kinds[0], desk.operator, *models, via=desk.via))
    return id
