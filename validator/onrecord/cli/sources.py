"""source add, source attach, source check and weigh."""

from dataclasses import replace
from typing import Any

import click

from onrecord import environment
from onrecord.cli.asking import ask, ask_bet, ask_maybe, interactive
from onrecord.cli.options import (
    DAY,
    SLUG,
    TEXT,
    Now,
    completing,
    format_option,
    ledger_root,
    now_option,
    readable_ledger,
    together,
)
from onrecord.cli.output import (
    add_to_summary,
    in_actions,
    lead_summary_with,
    notice,
    progress,
    say_json,
    say_untrusted,
    tell,
)
from onrecord.cli.writing import conclude, writes
from onrecord.editing.desk import Desk
from onrecord.editing.edit import editing
from onrecord.engine.findings import placed
from onrecord.errors import AtFault
from onrecord.operations import sources
from onrecord.operations.sources import DEFAULT_KIND, SEARCH, Attach, Citation, Cite
from onrecord.records.bets import Prediction, Source
from onrecord.records.change import from_git
from onrecord.records.problems import Problem
from onrecord.remote import quotes
from onrecord.reports import rechecks, story
from onrecord.reports.findings import annotations
from onrecord.rules.evidence import QUOTE_MISSING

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


def ask_cite(
    url: str, quote: str | None, kind: str | None, quote_optional: bool = False, **flags: Any
) -> Cite | Citation:
    """Words that are typed at a prompt are looked for at once, and asked for again if they are not found."""
    if quote is None and kind is None and interactive():
        kind = ask_maybe("What kind of source is it?", DEFAULT_KIND, SLUG)
    cite = Cite(url, quote or "", kind or DEFAULT_KIND, **flags)
    if quote is not None or (quote_optional and cite.kind == SEARCH):
        return cite
    question = (
        "What did you search for, and where?"
        if kind == SEARCH
        else "Which words on the page bear on the bet?"
    )
    while True:
        cite = replace(cite, quote=ask(None, "--quote", question))
        try:
            citation = sources.look_up(cite)
        except AtFault:
            tell("Error: Those words are not on the page.")
            if not click.confirm("Record them unchecked all the same?", err=True):
                continue
            citation = sources.look_up(replace(cite, offline=True))
        notice(citation.notice)
        return citation


def _ask_lead(bet: Prediction, stance: Any, criterion: int | None) -> tuple[Any, int]:
    stance = ask(stance, "--stance", "Is it for or against?", click.Choice(["for", "against"]))
    if criterion is None and len(bet.criteria) <= 1:
        return stance, 1
    if criterion is None and interactive():
        tell("\n".join(story.criteria(bet)))
    return stance, ask(criterion, "--criterion", "Which criterion?", click.IntRange(1, len(bet.criteria)))


@click.group()
def source() -> None:
    """Record and check evidence."""


@source.command()
@click.argument("url", type=TEXT)
@source_options
@click.option("--archive", is_flag=True, help="Also record the nearest Wayback copy, if the quote is in it.")
@click.option("--bet", shell_complete=completing(Prediction), help="Attach it to this bet, for `weigh`.")
@stance_option
@criterion_option
@writes()
def add(
    desk: Desk, url: str, archive: bool, bet: str | None, stance: Any, criterion: int | None, **flags: Any
) -> None:
    """Record a source, and confirm that its quote is on the page."""
    target = ask_bet(bet, desk.read(), ("open", "overdue"), "--bet") if bet or stance or criterion else None
    cite = ask_cite(url, **flags)
    lead = (target.id, *_ask_lead(target, stance, criterion)) if target else None
    with editing(desk) as edit:
        id = sources.add(edit, cite, environment.wayback() if archive else None)
        if lead:
            sources.attach(edit, Attach(id, *lead))
    conclude(edit, f"Add {id}", results=[id])


@source.command()
@click.argument("id", shell_complete=completing(Source))
@click.argument("bet", shell_complete=completing(Prediction))
@stance_option
@criterion_option
@writes()
def attach(desk: Desk, id: str, bet: str, stance: Any, criterion: int | None) -> None:
    """Attach a recorded source to a bet's criterion, for `weigh`."""
    request = Attach(id, bet, *_ask_lead(desk.read().need(Prediction, bet), stance, criterion))
    with editing(desk) as edit:
        sources.attach(edit, request)
    conclude(edit, f"Attach {id} to {bet}")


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
        change = from_git(ledger_root(), base, head, now)
        ledger, listed = change.after, change.sources
    else:
        ledger = readable_ledger(now)
        listed = [ledger.need(Source, id) for id in ids] or ledger.all(Source)
    quoted = [each for each in listed if each.kind != SEARCH]  # a search's words are on no page
    results = [quotes.recheck(each, allow_private) for each in progress(quoted, long=2)]
    if format == "json":
        say_json(results)
    else:
        say_untrusted(rechecks.as_text(results))
    if results:
        add_to_summary(rechecks.as_summary(results))
    if missing := rechecks.missing_quotes(results):
        lead_summary_with(rechecks.alarm(missing))
        problem = Problem("the quote is marked as found, and is not on the page", ("quote",))
        found = placed([(QUOTE_MISSING, Source.path_of(x["id"]), problem) for x in missing], ledger.tree)
        for annotation in annotations(found) if in_actions() else ():
            click.echo(annotation, err=format == "json")
