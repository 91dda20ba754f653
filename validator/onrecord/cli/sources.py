"""source add, source attach, source check and weigh."""

import re
from typing import Any, Literal

import click

from onrecord.cli.options import (
    DAY,
    Now,
    bet_argument,
    completing,
    format_option,
    ledger_root,
    now_option,
    open_ledger,
    readable_ledger,
    together,
)
from onrecord.cli.output import add_to_summary, progress, say, say_json, say_untrusted, tell
from onrecord.cli.writing import TEXT, ask, ask_maybe, edits, interactive
from onrecord.editing import bets
from onrecord.editing.edit import Edit
from onrecord.errors import AtFault
from onrecord.proofs import receipts, weighing
from onrecord.records.bets import Checked, Prediction, Source
from onrecord.records.change import from_git
from onrecord.records.fields import Data
from onrecord.remote import quotes
from onrecord.reports import evidence

DEFAULT_KIND = "web-page"
allow_private_option = click.option(
    "--allow-private", is_flag=True, help="Fetch from private, loopback and link-local addresses too."
)
source_options = together(
    click.option("--quote", type=TEXT, help="The words on the page that bear on the criterion."),
    click.option("--kind", help=f"Such as patch-notes, store-page or search; by default {DEFAULT_KIND}."),
    click.option("--title", type=TEXT, help="By default the page's own."),
    click.option("--publisher", type=TEXT, help="By default the page's own."),
    click.option("--published", type=DAY, help="By default the page's own."),
    click.option("--archive-url", type=TEXT, help="The address of an archived copy."),
    click.option("--offline", is_flag=True, help="Do not fetch the page; the quote is recorded unchecked."),
    allow_private_option,
)
stance_option = click.option(
    "--stance", type=click.Choice(["for", "against"]), help="Whether it speaks for or against the criterion."
)
criterion_option = click.option("--criterion", type=int, help="The criterion that it bears on, from 1.")


def describe_source(edit: Edit, url: str, offline: bool, allow_private: bool, **fields: Any) -> Data:
    """A source's fields: the user's, and then what the page says of itself."""
    if any(re.match(r"\w+://[^/?#]*@", each or "") for each in (url, fields["archive_url"])):
        raise AtFault(
            "The address holds a login, which the ledger would publish. Give one that anyone can open."
        )
    if fields["quote"] is None and fields["kind"] is None and interactive():
        fields["kind"] = ask_maybe("What kind of source is it?", DEFAULT_KIND)
    quote = fields["quote"] = ask(fields["quote"], "--quote", "Which words on the page bear on the bet?")
    fields["kind"] = fields["kind"] or DEFAULT_KIND
    try:
        # A record of a search says what was not found, so its words are on no page.
        page = None if offline or fields["kind"] == "search" else quotes.read(url, allow_private)
    except quotes.Unreachable as error:
        page = None
        tell(f"{url} could not be read: {error}.")
    if page and not page.holds(quote):
        raise AtFault(f"The quote is not on {url}. Copy it again, or record it unchecked with --offline.")
    if page:
        fields["checked"] = Checked(edit.ledger.today, page.sha256)
        for name in ("title", "publisher", "published"):
            fields[name] = fields[name] or getattr(page, name)
    tell("The quote is on the page." if page else "The source is recorded unchecked.")
    return {**fields, "url": url, "title": fields["title"] or url.partition("://")[2] or url}


def _attach(
    edit: Edit, bet: Prediction, id: str, stance: Literal["for", "against"] | None, criterion: int | None
) -> None:
    side = ask(stance, "--stance", "Is it for or against?", click.Choice(["for", "against"]))
    only = 1 if len(bet.criteria) == 1 else None
    bets.attach(
        edit,
        bet,
        id,
        side,
        ask(only if criterion is None else criterion, "--criterion", "Which criterion?", int),
    )


@click.group()
def source() -> None:
    """Record and check evidence."""


@source.command()
@click.argument("url", type=TEXT)
@source_options
@click.option("--bet", shell_complete=completing(Prediction), help="Attach it to this bet, for `weigh`.")
@stance_option
@criterion_option
@edits()
def add(edit: Edit, url: str, bet: str | None, stance: Any, criterion: int | None, **flags: Any) -> str:
    """Record a source, and confirm that its quote is on the page."""
    target = (
        edit.ledger.need(Prediction, ask(bet, "--bet", "Which bet?")) if bet or stance or criterion else None
    )
    id = bets.add_source(edit, describe_source(edit, url, **flags))
    if target:
        _attach(edit, target, id, stance, criterion)
    edit.results.append(id)
    return f"Add {id}"


@source.command()
@click.argument("id", shell_complete=completing(Source))
@click.argument("bet", shell_complete=completing(Prediction))
@stance_option
@criterion_option
@edits()
def attach(edit: Edit, id: str, bet: str, stance: Any, criterion: int | None) -> str:
    """Attach a recorded source to a bet's criterion, for `weigh`."""
    _attach(edit, edit.ledger.need(Prediction, bet), edit.ledger.need(Source, id).id, stance, criterion)
    return f"Attach {id} to {bet}"


@source.command()
@click.argument("ids", nargs=-1, shell_complete=completing(Source))
@click.option("--base", metavar="REF", help="Only the sources that the change from this commit adds.")
@click.option("--head", metavar="REF", help="The end of that change; by default the working tree.")
@allow_private_option
@now_option
@format_option("json")
def check(
    ids: tuple[str, ...], base: str | None, head: str | None, allow_private: bool, now: Now, format: str
) -> None:
    """Try the sources again. This is advice: it rewrites nothing, and never fails for a page."""
    if base:
        sources = list(from_git(ledger_root(), base, head, now).added(Source))
    else:
        ledger = readable_ledger(now)
        sources = [ledger.need(Source, id) for id in ids] or ledger.all(Source)
    results = [quotes.recheck(each, allow_private) for each in progress(sources, long=2)]
    if format == "json":
        say_json(results)
    else:
        say_untrusted(evidence.rechecks(results))
    if results:
        add_to_summary(evidence.rechecks_summary(results))


@click.command()
@bet_argument
@now_option
@format_option("json")
def weigh(id: str, now: Now, format: str) -> None:
    """Sum up the evidence on a bet. It informs a resolver, and decides nothing."""
    ledger = open_ledger(now)
    payload = weighing.payload(ledger, ledger.need(Prediction, id))
    if format == "json":
        say_json(receipts.unstamped(payload.as_data()))
    else:
        say(evidence.weighing(payload))
