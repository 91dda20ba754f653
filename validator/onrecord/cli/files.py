"""The flags that say how to read a file that a user hands in."""

from collections.abc import Sequence
from zoneinfo import ZoneInfo

import click

from onrecord.cli.options import TEXT, Decorator, Typed, together
from onrecord.errors import did_you_mean
from onrecord.records.ledger import find_zone


def _zone(name: str) -> ZoneInfo:
    if zone := find_zone(name):
        return zone
    raise ValueError(f"`{name}` is not an IANA time zone, such as Europe/Berlin")


def _encoding(name: str) -> str:
    try:
        "".encode(name)
    except LookupError:
        raise ValueError(f"`{name}` is not an encoding, such as cp1252 or utf-16") from None
    return name


ZONE = Typed("zone", _zone)
encoding_option = click.option(
    "--encoding", type=Typed("name", _encoding), default="utf-8", help="By default UTF-8."
)
day_first_option = click.option(
    "--day-first/--month-first", default=None, help="How to read a date such as 03/04/2027."
)
calendar_options = together(
    click.option("--timezone", type=ZONE, help="The zone of times that carry none; by default the ledger's."),
    day_first_option,
)
sheet_option = click.option("--sheet", type=TEXT, help="In a workbook: the sheet's name, or its number.")
scale_option = click.option(
    "--scale", type=click.Choice(["percent", "fraction"]), help="What a probability with no % sign is."
)


def column_option(fields: Sequence[str]) -> Decorator:
    def read(text: str) -> tuple[str, str]:
        field, _, header = (part.strip() for part in text.partition("="))
        if field.lower() not in fields or not header:
            raise ValueError(
                f"write FIELD=HEADER.{did_you_mean(field, fields)} The fields are {', '.join(fields)}"
            )
        return field.lower(), header

    return click.option(
        "--column",
        "columns",
        type=Typed("field=header", read),
        multiple=True,
        help=f"A field's header, or a template such as '{{a}} beat {{b}}'. Fields: {', '.join(fields)}.",
    )
