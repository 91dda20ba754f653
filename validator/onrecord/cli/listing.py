"""new --from: a whole list of bets in one command."""

from typing import Any

import click
from click.core import ParameterSource

from onrecord.cli.files import column_option, day_first_option, encoding_option, scale_option, sheet_option
from onrecord.cli.options import FILE, together
from onrecord.cli.writing import conclude
from onrecord.editing.desk import Desk
from onrecord.editing.edit import editing
from onrecord.importers.uploads import Upload
from onrecord.operations import listing
from onrecord.operations.listing import NewFrom
from onrecord.records.wording import plural

_OF_THE_FILE = ("file", "encoding", "day_first", "sheet", "columns", "scale")
_OF_EVERY_BET = ("resolve_by", "tags", "evidence_kinds")

from_options = together(
    click.option(
        "--from",
        "file",
        type=FILE,
        help="A table, or a list such as `- The pond freezes: 70%`. The next five flags are for it.",
    ),
    encoding_option,
    day_first_option,
    sheet_option,
    scale_option,
    column_option(listing.LIVE_FIELDS),
)


def request_from(flags: dict[str, Any]) -> NewFrom | None:
    """Takes the flags of `from_options` out of the command's own. None without --from."""
    has_file = flags["file"] is not None
    context = click.get_current_context()
    for parameter in context.command.params:
        name = str(parameter.name)
        if name not in flags or context.get_parameter_source(name) is ParameterSource.DEFAULT:
            continue
        flag = parameter.opts[0] if isinstance(parameter, click.Option) else "An id"
        if has_file and name not in (*_OF_THE_FILE, *_OF_EVERY_BET):
            raise click.UsageError(f"{flag} is for one bet. With --from, each item gives its own.")
        if not has_file and name in _OF_THE_FILE:
            raise click.UsageError(f"{flag} says how to read a file. Add --from FILE.")
    file, encoding, day_first, sheet, columns, scale = map(flags.pop, _OF_THE_FILE)
    if not has_file:
        return None
    upload = Upload.of(file, encoding, day_first=day_first, sheet=sheet)
    return NewFrom(upload=upload, columns=dict(columns), scale=scale, **{x: flags[x] for x in _OF_EVERY_BET})


def write_all(desk: Desk, request: NewFrom) -> None:
    with editing(desk) as edit:
        done = listing.new_from(edit, request)
    known = f" The ledger had {plural(len(done.known), 'bet')} of the file already." if done.known else ""
    summary = (
        f"Took {plural(len(done.bets), 'new bet')} and {plural(len(done.forecasts), 'forecast')}.{known}"
    )
    message = f"Add {plural(len(done.bets), 'bet')}" if done.bets else "Update forecasts"
    conclude(edit, message, summary=[*done.shown, summary])
