"""Taking back what chats were told, from its copies in `chats.db`, after `records.db` is lost or restored.

The case then goes on from the last thing said about it: nothing is repeated, and what changed in the
meantime is corrected.
"""

import json
import sqlite3
from dataclasses import dataclass, replace

import msgspec

from analysis.lifecycle import Bill, Level, Revision
from bot.app.home import Home
from bot.pipeline.revisions import decode, encode
from store.cases import cases, evidence, revisions
from store.cases.cases import Status, StoredCase
from store.cases.evidence import PublishedRow
from store.cases.revisions import StoredRevision
from store.chats import told
from store.chats.told import Telling
from store.database import Db
from store.errors import Refusal
from store.expenses import vendors
from store.people import legislators

LEAST_LIKENESS = 2  # Of amount, vendor and number, since any one may have been edited.


@dataclass(frozen=True)
class Copy:
    """Our ids mean nothing in another database, so the legislator and vendor go by their codes."""

    case: StoredCase
    legislator: str
    vendor: str
    revision: str


@dataclass(frozen=True)
class Lost:
    """A revision that was told, and that this database lacks."""

    telling: Telling
    copy: Copy
    legislator: int


def telling(db: Db, case: StoredCase, legislator_ref: str) -> Telling:
    """The case as it now stands, for the record of what a chat is told."""
    latest = revisions.latest(db, case.id)
    vendor = vendors.by_id(db, case.vendor)
    if latest is None:
        raise LookupError(f"case {case.id} has no revision")
    copy = Copy(case, legislator_ref, vendor.code if vendor else "", latest.content)
    return Telling(case.id, latest.tick, case.house, json.dumps(copy, default=vars))


def recoverable(home: Home, house: str, now: float) -> list[Lost]:
    """The oldest first. One waits until its bills' files are read again, lest they seem to have gone."""
    db = home.records
    try:
        copies = told.copies(home.chats, house)
    except (Refusal, sqlite3.DatabaseError):
        return []  # Damaged chats are reported elsewhere, and must not stop the scoring.
    held = revisions.held_among(db, {copy.case_id for copy in copies})
    missing = [copy for copy in copies if (copy.case_id, copy.revision) not in held]
    if not missing:
        return []
    people = {ref: person.id for person in legislators.everyone(db) for ref in person.refs}
    loaded = evidence.loaded_years(db, house)
    found = []
    for said in missing:
        fields = json.loads(said.content)
        copy = Copy(**fields | {"case": StoredCase(**fields["case"])})
        years = {bill.year for bill in decode(copy.revision).bills}
        is_read = years <= loaded and evidence.is_read_since(
            db, house, max(years, default=0), said.revision, now
        )
        if is_read and copy.legislator in people:
            found.append(Lost(said, copy, people[copy.legislator]))
    return found


def take_back(db: Db, found: Lost) -> None:
    lost, copy, legislator = found.telling, found.copy, found.legislator
    revision = decode(copy.revision)
    bills = _relocated(db, revision, legislator)
    rows = [bills[row].row for row in revision.rows if row in bills]
    revision = replace(revision, rows=tuple(rows), partners=(), bills=tuple(bills.values()))
    revisions.add(db, [StoredRevision(lost.case_id, lost.revision, encode(revision))])
    known = {bill.row: bill.cents for bill in bills.values() if bill.row in rows}
    for level in (Level.LEAD, Level.ALERT):
        if level <= revision.announced:
            revisions.mark_known(db, lost.house, level, known)
    if cases.get(db, lost.case_id):
        return
    # A private payee's code may differ in this database, and is then read from the bills.
    renamed = {old.vendor: bills[old.row].vendor for old in decode(copy.revision).bills if old.row in bills}
    vendor = db.value("SELECT id FROM vendors WHERE code = ?", [renamed.get(copy.vendor, copy.vendor)])
    signals = copy.case.signals
    for signal in signals:
        signal["rows"] = [bills[row].row for row in signal["rows"] if row in bills and bills[row].row > 0]
        signal["partners"] = []
    case = replace(copy.case, legislator=legislator, vendor=vendor or 0, signals=signals)
    cases.save(db, [replace(case, rows=[row for row in rows if row > 0], status=Status(case.status))])


def _relocated(db: Db, revision: Revision, legislator: int) -> dict[int, Bill]:
    """The office's bills under this database's ids, by their old ones. A missing one's is negative."""
    bills: dict[int, Bill] = {}
    taken: set[int] = set()
    for bill in sorted(revision.bills, key=lambda bill: not bill.is_present):
        if not bill.is_own:
            continue
        free = [row for row in evidence.rows_of_month(db, legislator, bill.month) if row.id not in taken]
        twin = max(free, key=lambda row: _likeness(bill, row), default=None)
        if twin and _likeness(bill, twin) >= LEAST_LIKENESS:
            taken.add(twin.id)
            bills[bill.row] = msgspec.structs.replace(
                bill, row=twin.id, vendor=twin.vendor if twin.is_private else bill.vendor
            )
        else:
            bills[bill.row] = msgspec.structs.replace(bill, row=-abs(bill.row))
    return bills


def _likeness(bill: Bill, row: PublishedRow) -> int:
    """How many of its amount, vendor and number a row shares with a bill."""
    shared = [
        row.cents == bill.cents,
        row.vendor == bill.vendor,
        bool(row.number) and row.number == bill.number,
    ]
    return shared.count(True)
