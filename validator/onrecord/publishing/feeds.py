"""The Atom feed, and the calendar of deadlines."""

import datetime as dt
from collections.abc import Iterator
from heapq import nlargest
from typing import NamedTuple
from xml.etree import ElementTree

from icalendar import Calendar, Event

from onrecord.records.bets import Prediction
from onrecord.records.ledger import Ledger
from onrecord.records.wording import printable
from onrecord.scoring.rounds import judge

MOST_ENTRIES = 100


class _News(NamedTuple):
    time: dt.datetime
    key: str
    page: str
    title: str
    summary: str


def _news(ledger: Ledger, bets: list[Prediction]) -> Iterator[_News]:
    for bet in bets:
        page, name = f"predictions/{bet.id}/", bet.heading
        if (run := ledger.run(bet.run)) and run.kind != "import":
            yield _News(ledger.start_of(run.date), f"bet:{bet.id}", page, f"New bet: {name}", bet.statement)
        for number, (_, each) in enumerate(ledger.judged_here(bet), start=1):
            title = f"{each.outcome.capitalize()}{', on correction' if number > 1 else ''}: {name}"
            if each.date:
                yield _News(
                    ledger.start_of(each.date), f"resolution:{bet.id}:{number}", page, title, each.note or ""
                )
    for round in ledger.rounds():
        page, title = f"rounds/{round.id}/", f"Round {round.id}: {round.question}"
        yield _News(round.opens, f"round:{round.id}", page, title, f"{round.option_a} or {round.option_b}")
        if round.result:
            yield _News(
                round.closes, f"result:{round.id}", page, title, f"Verdict: {judge(round, ledger).verdict}"
            )


def feed(ledger: Ledger, bets: list[Prediction]) -> bytes:
    settings, news = ledger.settings, nlargest(MOST_ENTRIES, _news(ledger, bets))

    def fill(parent: ElementTree.Element, key: str, title: str, time: dt.datetime, page: str) -> None:
        texts = {
            "id": f"urn:onrecord:{settings.name}:{key}",
            "title": printable(title),
            "updated": time.isoformat(),
        }
        for tag, text in texts.items():
            ElementTree.SubElement(parent, tag).text = text
        ElementTree.SubElement(parent, "link", href=printable(ledger.settings.address(page)) or "./")

    top = ElementTree.Element("feed", xmlns="http://www.w3.org/2005/Atom")
    fill(top, "feed", settings.title, news[0].time if news else ledger.start_of(settings.epoch), "")
    ElementTree.SubElement(ElementTree.SubElement(top, "author"), "name").text = settings.name
    for item in news:
        entry = ElementTree.SubElement(top, "entry")
        fill(entry, item.key, item.title, item.time, item.page)
        ElementTree.SubElement(entry, "summary", type="text").text = printable(item.summary)
    return bytes(ElementTree.tostring(top, "utf-8", xml_declaration=True))


def calendar(ledger: Ledger, bets: list[Prediction]) -> bytes:
    events = Calendar(prodid="-//onrecord//deadlines//EN", version="2.0")
    stamp = ledger.start_of(ledger.settings.epoch)
    for bet in bets:
        if bet.resolve_by and not (bet.resolution or bet.deprecated):
            event = Event(uid=f"{bet.id}@{ledger.settings.name}.onrecord", summary=printable(bet.heading))
            event.add("dtstamp", stamp)
            event.add("dtstart", bet.resolve_by)
            link = f"\n{ledger.settings.address(f'predictions/{bet.id}/')}" if ledger.settings.url else ""
            event.add("description", printable(bet.statement + link))
            events.add_component(event)
    return bytes(events.to_ical())
