"""The command line: each command turns flags into a request, and shows the result."""

import gc
import os
import sys
from importlib import import_module
from typing import Any

import click

from onrecord.cli.output import notice, tell
from onrecord.engine.findings import Refused
from onrecord.errors import CannotRun, Stop, did_you_mean
from onrecord.reports.findings import refusal

# Each job's commands, with the module that holds each. A module loads only when its command runs, so
# `check` pays nothing for the site or the network.
JOBS = {
    "Every day": {
        "new": "bets",
        "forecast": "forecasts",
        "resolve": "resolving",
        "grade": "grading",
        "list": "showing",
        "show": "showing",
        "score": "scores",
        "check": "checking",
    },
    "Starting out": {"demo": "demo", "init": "setup", "serve": "site", "build": "site", "github": "github"},
    "Evidence": {"research": "research", "source": "sources", "weigh": "weighing"},
    "Looking after bets": {"reveal": "forecasts", "amend": "bets", "deprecate": "bets", "redate": "bets"},
    "Guides and agents": {"brief": "showing", "explain": "checking", "mcp": "mcp"},
    "Rounds": {"round": "rounds", "key": "rounds"},
    "Moving data": {"import": "transfer", "export": "transfer"},
    "Proofs": {
        "receipt": "proofs",
        "verify": "proofs",
        "seals": "showing",
        "audit": "checking",
        "checkpoint": "proofs",
        "edition": "proofs",
    },
    "Maintaining a ledger": {
        "refresh": "setup",
        "acknowledge": "setup",
        "authority": "proofs",
        "intake": "github",
        "hook": "setup",
        "completion": "setup",
    },
}
_HOMES = {name: module for commands in JOBS.values() for name, module in commands.items()}


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_HOMES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _HOMES:
            if ctx.resilient_parsing:
                return None
            ctx.fail(f"There is no command `{cmd_name}`.{did_you_mean(cmd_name, _HOMES)}")
        members = vars(import_module(f"{__name__}.{_HOMES[cmd_name]}")).values()
        return next(each for each in members if isinstance(each, click.Command) and each.name == cmd_name)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        widest = max(map(len, _HOMES))
        for job, names in JOBS.items():
            commands = {name: command for name in names if (command := self.get_command(ctx, name))}
            with formatter.section(job):
                formatter.write_dl(
                    [(name.ljust(widest), each.get_short_help_str(200)) for name, each in commands.items()]
                )

    def invoke(self, ctx: click.Context) -> Any:
        # Click would end these with exit 1, which here means that the ledger is at fault.
        try:
            return super().invoke(ctx)
        except Refused as error:
            tell(refusal(error.findings))
            tell(f"error: {error.consequence}")
            ctx.exit(error.exit_code)
        except Stop as error:
            notice(f"error: {error}")
            ctx.exit(error.exit_code)
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        except OSError as error:
            tell(f"error: {error.strerror or error}" + (f": {error.filename}" if error.filename else ""))
        except (KeyboardInterrupt, click.Abort):
            tell("\nStopped.")
        return ctx.exit(CannotRun.exit_code)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="onrecord")
def main() -> None:
    """A public ledger of predictions that nobody can quietly change.

    Commands work on the ledger that holds the current folder. Exit 0 is success, 1 means that the ledger
    or the change is at fault, and 2 that the command could not run.
    """
    gc.set_threshold(50_000)  # records hold no cycles, and frequent sweeps over them dominate a large run
