"""Fatebook's CSV export. It has no ids, and two questions may share a title."""

from onrecord.importers.batch import PRIVATE, Batch, ImportedBet, outcome
from onrecord.importers.sheets import Calendar, Sheet, Upload
from onrecord.records import typed

_TITLE, _P, _PUBLIC = "Question title", "Forecast (scale = 0-1)", "Question shared publicly"
_CREATED, _DEADLINE, _RESOLVED, _AT = (
    "Question created at",
    "Question resolve by",
    "Resolved at",
    "Forecast created at",
)


def read(upload: Upload, calendar: Calendar, include_private: bool) -> Batch:
    sheet = Sheet(upload, (_TITLE, _P, _CREATED), "Is it Fatebook's export?")
    calendar = calendar.informed_by(
        row[x] for row in sheet.rows for x in (_CREATED, _DEADLINE, _RESOLVED, _AT)
    )
    batch, private = Batch("fatebook"), set()
    for row in sheet.rows:
        title, option = " ".join(row[_TITLE].split()), row["Multiple choice option"]
        created = row.read(_CREATED, lambda text: typed.moment(text, calendar.day_first))
        key = f"fatebook {str(created)[:16]} {title} | {option}"  # a spreadsheet may drop the seconds
        if not title:
            batch.left_out["rows with no question"] += 1
        elif not include_private and row[_PUBLIC].casefold() not in ("yes", "true", "1"):
            private.add(key)
        else:
            question = ImportedBet(
                key=key,
                text=f"{title}: {option}" if option else title,
                outcome=row.read("Resolution", outcome),
                starts=row.read(_CREATED, calendar.day),
                resolve_by=row.read(_DEADLINE, calendar.day),
                resolved_on=row.read(_RESOLVED, calendar.day),
                tags=tuple(filter(None, map(str.strip, row["Question tags"].split(";")))),
            )
            batch.ask(question, row.place)
            p, at = row.read(_P, typed.probability), row.read(_AT, calendar.moment)
            batch.forecast(key, row["Forecast created by"], p, at)
    batch.left_out[PRIVATE] = len(private)
    return batch
