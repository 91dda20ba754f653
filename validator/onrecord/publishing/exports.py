"""A whole ledger as JSON Lines, SQLite, or CSV in a Frictionless data package."""

import csv
import io
import json
import sqlite3
from collections.abc import Collection, Iterable
from contextlib import closing
from functools import cached_property
from typing import Any, NamedTuple

import msgspec

from onrecord.publishing.importable import importable_rows
from onrecord.records.bets import Prediction, Run, Source
from onrecord.records.fields import Data, Record
from onrecord.records.forecasts import Forecaster, Forecasts
from onrecord.records.layout import KINDS
from onrecord.records.ledger import Ledger
from onrecord.records.settings import Settings
from onrecord.records.wording import NOT_TEXT_TO_A_SPREADSHEET
from onrecord.scoring import rounds

_SQL_TYPES = {"number": "REAL", "integer": "INTEGER", "boolean": "INTEGER"}


class Table(NamedTuple):
    name: str
    columns: dict[str, str]
    """Each with its Table Schema type."""
    rows: list[Data]


def _table(name: str, columns: str, rows: Iterable[Data]) -> Table:
    """Columns are `name` or `name:type`. A list or a mapping becomes JSON text."""
    types = {}
    for declared in columns.split():
        column, _, type = declared.partition(":")
        types[column] = type or "string"

    def flat(value: Any) -> Any:
        return json.dumps(value, ensure_ascii=False) if isinstance(value, list | tuple | dict) else value

    return Table(name, types, [{column: flat(row.get(column)) for column in types} for row in rows])


def data_of(value: object) -> Data:
    data: Data = msgspec.to_builtins(value)
    return data


class Export:
    def __init__(self, ledger: Ledger) -> None:
        self.ledger = ledger

    def _all(self, kind: type[Record]) -> list[Record]:
        return [self.ledger.settings] if kind is Settings else self.ledger.all(kind)

    def files(self, formats: Collection[str]) -> dict[str, bytes]:
        files = self.data_package() if "csv" in formats else {}
        if "jsonl" in formats:
            files["records.jsonl"] = self.json_lines()
        if "sqlite" in formats:
            files["ledger.sqlite"] = self.sqlite()
        return files

    def json_lines(self) -> bytes:
        lines = (
            {"record": name, **data_of(each)} for name, kind in KINDS.items() for each in self._all(kind)
        )
        # ASCII alone, so that no reader takes a character in the text for a line end.
        return "".join(json.dumps(line) + "\n" for line in lines).encode()

    @cached_property
    def tables(self) -> list[Table]:
        ledger, bets = self.ledger, self.ledger.all(Prediction)
        return [
            _table(
                "ledger",
                "format:integer name title epoch:date maintainers timezone url repository policy seasons "
                "public_key authorities acknowledged",
                [{"timezone": ledger.settings.timezone, **data_of(ledger.settings)}],
            ),
            _table(
                "runs",
                "id date:date kind operator model served_model note via",
                map(data_of, ledger.all(Run)),
            ),
            _table(
                "sources",
                "id url title kind quote accessed:date run published:date publisher archive_url checked",
                map(data_of, ledger.all(Source)),
            ),
            _table(
                "predictions",
                "id status title statement criteria excludes starts:date resolve_by:date "
                "evidence_kinds thesis priority:number horizon tags url run reviewed "
                "leads amendments deprecated closes:date asks given grades",
                ({**data_of(bet), "status": ledger.status(bet)} for bet in bets),
            ),
            _table(
                "resolutions",
                "prediction overturned:boolean outcome date:date run evidence note "
                "criterion:integer known_on:date answer",
                (
                    {**data_of(each), "prediction": bet.id, "overturned": at != ("resolution",)}
                    for bet in bets
                    for at, each in bet.resolutions()
                ),
            ),
            _table(
                "rounds",
                "id question option_a option_b dial:boolean opens closes run seal locked vote_url "
                "result season verdict votes:integer actual_a:number error:number",
                ({**data_of(x), "dial": x.dial, **data_of(rounds.judge(x, ledger))} for x in ledger.rounds()),
            ),
            _table("forecasters", "id name kind operator model run", map(data_of, ledger.all(Forecaster))),
            _table(
                "entries",
                "prediction forecaster at date:date p:number note served_model seal locked reveal run "
                "withdrawn:boolean ps quantiles dates via",
                (
                    {
                        **data_of(entry),
                        "prediction": file.prediction,
                        "forecaster": file.forecaster,
                        "withdrawn": entry.withdrawn,
                    }
                    for file in ledger.all(Forecasts)
                    for entry in file.forecasts
                ),
            ),
            _table(
                "forecasts",
                "id question forecaster probability:number outcome at resolve_by:date resolved_on tags url "
                "given starts:date closes:date option level:number value answer low:number high:number "
                "unit scale seal",
                importable_rows(ledger),
            ),
            _table(
                "grades",
                "prediction standing:boolean outcome answer date:date run evidence note known_on:date",
                (
                    {**data_of(grade), "prediction": bet.id, "standing": index == len(bet.grades) - 1}
                    for bet in bets
                    for index, grade in enumerate(bet.grades)
                ),
            ),
        ]

    def data_package(self) -> dict[str, bytes]:
        resources = [
            {
                "name": table.name,
                "path": f"{table.name}.csv",
                "profile": "tabular-data-resource",
                "format": "csv",
                "mediatype": "text/csv",
                "encoding": "utf-8",
                "dialect": {"delimiter": ",", "doubleQuote": True},
                "schema": {"fields": [{"name": name, "type": type} for name, type in table.columns.items()]},
            }
            for table in self.tables
        ]
        package = {
            "profile": "tabular-data-package",
            "name": self.ledger.settings.name.lower(),
            "title": self.ledger.settings.title,
            "resources": resources,
        }
        files = {f"{table.name}.csv": _csv(table) for table in self.tables}
        return {"datapackage.json": (json.dumps(package, indent=2) + "\n").encode(), **files}

    def sqlite(self) -> bytes:
        with closing(sqlite3.connect(":memory:")) as database:
            for name, columns, rows in self.tables:
                declared = ", ".join(
                    f'"{column}" {_SQL_TYPES.get(type, "TEXT")}' for column, type in columns.items()
                )
                database.execute(f'CREATE TABLE "{name}" ({declared})')
                slots = ", ".join(f":{column}" for column in columns)
                database.executemany(f'INSERT INTO "{name}" VALUES ({slots})', rows)
            database.commit()
            return database.serialize()


def _csv(table: Table) -> bytes:
    def cell(value: object) -> object:
        return f"'{value}" if isinstance(value, str) and NOT_TEXT_TO_A_SPREADSHEET.match(value) else value

    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(table.columns)
    writer.writerows(map(cell, row.values()) for row in table.rows)
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel misreads all that is not ASCII
