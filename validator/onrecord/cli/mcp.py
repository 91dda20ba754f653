"""mcp."""

from importlib.util import find_spec
from pathlib import Path

import click

from onrecord.cli.options import MOMENT, NOW_HELP, Now
from onrecord.cli.sources import allow_private_option
from onrecord.cli.writing import agent_options, operator_option
from onrecord.editing.branch import configured_operator
from onrecord.editing.desk import Desk
from onrecord.environment import clock_at
from onrecord.errors import CannotRun
from onrecord.records.ledger import find_root


@click.command()
@click.option(
    "--ledger",
    type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path),
    default=".",
    help="The ledger's folder; by default the current one.",
)
@operator_option
@agent_options
@allow_private_option
@click.option("--now", type=MOMENT, help=NOW_HELP)
def mcp(
    ledger: Path,
    operator: str | None,
    model: str | None,
    served_model: str | None,
    allow_private: bool,
    now: Now | None,
) -> None:
    """Serve the ledger to an agent, over MCP on standard input and output.

    Without --model, it can only read.
    """
    if not find_spec("mcp"):
        raise CannotRun("The MCP server is an extra. In onrecord's own folder, run: pip install '.[mcp]'")
    from onrecord.mcp.server import server_for
    from onrecord.mcp.tools import Tools

    root = find_root(ledger)
    desk = Desk(root, operator or configured_operator(root) or "", clock_at(now), model, served_model)
    server_for(Tools(desk, allow_private)).run()
