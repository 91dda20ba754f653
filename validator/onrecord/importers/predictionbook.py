"""PredictionBook's JSON export."""

from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from onrecord.errors import AtFault
from onrecord.importers.batch import PRIVATE, Batch, ImportedBet
from onrecord.importers.sheets import Calendar, Upload, convert_at
from onrecord.records import typed
from onrecord.records.bets import Outcome


class Response(Struct):
    confidence: Annotated[float, Meta(ge=0, le=100)] | None = None
    created_at: str | None = None
    user_label: str | None = None


class Entry(Struct):
    description: Annotated[str, Meta(pattern=r"\S")]
    deadline: str | None = None
    created_at: str | None = None
    outcome: bool | None = None
    withdrawn: bool | None = None
    private: bool | None = None
    visibility: str | None = None
    responses: tuple[Response, ...] = ()


class Export(Struct):
    predictions: list[Entry]


def read(upload: Upload, calendar: Calendar, include_private: bool) -> Batch:
    try:
        export = msgspec.json.decode(upload.content.decode("utf-8-sig"), type=Export)
    except (msgspec.MsgspecError, ValueError, RecursionError) as error:
        raise AtFault(f"{upload.name} is not PredictionBook's JSON export, in UTF-8: {error}.") from None
    batch = Batch("predictionbook")
    for number, entry in enumerate(export.predictions, start=1):
        if not include_private and (entry.private or entry.visibility not in (None, "visible_to_everyone")):
            batch.left_out[PRIVATE] += 1
            continue
        place, text = f"{upload.name}, prediction {number}", " ".join(entry.description.split())
        judged: dict[bool | None, Outcome] = {True: "confirmed", False: "refuted"}
        question = ImportedBet(
            key=f"predictionbook {entry.created_at} {text}",
            text=text,
            outcome="withdrawn" if entry.withdrawn else judged.get(entry.outcome),
            starts=convert_at(place, entry.created_at or "", calendar.day),
            resolve_by=convert_at(place, entry.deadline or "", calendar.day),
        )
        batch.ask(question, place)
        for each in entry.responses:
            p = None if each.confidence is None else typed.probability(f"{each.confidence}%")
            batch.forecast(
                question.key,
                each.user_label or "",
                p,
                convert_at(place, each.created_at or "", calendar.moment),
            )
    return batch
