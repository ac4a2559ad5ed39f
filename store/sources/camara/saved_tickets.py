"""Importing saved pages of the API. They only add rows, since one may be a part of a longer answer."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

from store.database import Db
from store.errors import BadFile
from store.expenses import derive, snapshots, visits
from store.expenses.diff import Identity
from store.fetch.feeds import FeedState, Outcome, Part
from store.fetch.files import File
from store.fetch.importing import Import
from store.months import year_of
from store.records.loads import Provenance
from store.sources.camara.expense_pages import (
    HOUSE,
    SUPPLEMENT,
    Item,
    Page,
    is_ticket,
    month_of_item,
    read_page,
    read_tickets,
)
from store.sources.sheets import Sheet

# A saved reply may be one page of several, so an import takes a row as an edit only if its amount agrees.
_SAVED_IDENTITY = Identity(
    "document", ["legislator", "month", "size"], ["legislator", "month", "day", "size"]
)


def load(job: Import, paths: Sequence[Path]) -> Iterator[Outcome]:
    answers: dict[_Asked, dict[int, Page]] = defaultdict(dict)
    for path in paths:
        with job.reading(path) as file:
            page = read_page(file.text)
            asked = _Asked.of(page, file)
            if any(map(is_ticket, recent := _recent(page))):
                _tickets(asked.account, recent)  # Here a refusal names the file, and nothing is stored yet.
            answers[asked][_page_number(page.links.get("self", ""))] = page
    for asked, pages in answers.items():
        items = [item for page in pages.values() for item in _recent(page)]
        is_whole = pages[max(pages)].is_last and len(pages) == max(pages) if pages[max(pages)].links else True
        years = sorted({year_of(month_of_item(item)) for item in items if is_ticket(item)})
        for year in years:
            of_year = [item for item in items if year_of(month_of_item(item)) == year]
            store = partial(_store_saved, job.db, asked.account, year, of_year, is_whole)
            yield job.store(SUPPLEMENT.source, Part(str(year), year=year), "", store)
        if not years:
            yield Outcome(
                SUPPLEMENT.source, f"deputy {asked.account}", FeedState.OK, "no tickets since August 2025"
            )


def _recent(page: Page) -> list[Item]:
    return [item for item in page.items if month_of_item(item) >= SUPPLEMENT.since]


def _tickets(account: str, items: Sequence[Item]) -> Sheet:
    return read_tickets([{**item, "account": account} for item in items if is_ticket(item)])


def _store_saved(
    db: Db, account: str, year: int, items: list[Item], is_whole: bool, provenance: Provenance
) -> str:
    rows = snapshots.identified(db, HOUSE, SUPPLEMENT.source, year, _tickets(account, items).rows)
    months = sorted(set(map(month_of_item, items)))
    within = [(int(rows["legislator"].iloc[0]), month) for month in months]
    snapshot = snapshots.Snapshot(
        HOUSE, SUPPLEMENT.source, year, rows, _SAVED_IDENTITY, within=within, only_adds=True
    )
    tally = snapshots.apply(db, snapshot, provenance)
    if is_whole:
        visits.note_import(db, SUPPLEMENT.source, [(account, month) for month in months])
        derive.refresh_house(db, HOUSE)
    return str(tally)


@dataclass(frozen=True)
class _Asked:
    """The question that a saved page answers."""

    account: str
    query: str

    @classmethod
    def of(cls, page: Page, file: File) -> "_Asked":
        """The items do not say whose they are: the reply's own link does, or else the file's name."""
        link = urlsplit(page.links.get("self", ""))
        if in_link := re.search(r"/deputados/(\d+)/", link.path):
            query = {name: given for name, given in parse_qs(link.query).items() if name != "pagina"}
            return cls(in_link[1], str(sorted(query.items())))
        in_name = set(re.findall(r"(?<!\d)\d{5,7}(?!\d)", file.origin))
        if len(in_name) != 1:
            raise BadFile(
                "the reply does not say whose it is; put the deputy's id, and no other, in the file's name"
            )
        return cls(in_name.pop(), file.digest)


def _page_number(link: str) -> int:
    found = re.search(r"[?&]pagina=(\d{1,6})", link)
    return int(found[1]) if found else 1
