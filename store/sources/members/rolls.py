"""A portal's lists of members. They say whom to ask about, and give names and parties to those with claims.

Such a list may go back decades, so being on it makes nobody a legislator, unless it is of those sitting.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date

from store.database import Db
from store.facts import HOUSES
from store.people import rosters
from store.people.accounts import Identity
from store.people.careers import PartySpell
from store.people.names import key_of_name
from store.people.rosters import Kind, Member, Roster
from store.people.terms import Span, day_at, legislature_of, span_of_legislature
from store.sources.replies import Node


@dataclass(frozen=True)
class Roll:
    """Where a list is published."""

    part: str
    url: str
    days: int = 0  # The least time between two readings of it.
    is_of_sitting: bool = False
    is_needed: bool = False  # Without it, the few who are on other lists would pass for the whole house.


@dataclass(frozen=True)
class Entry:
    account: str  # "" where the list shares no id with the claims.
    name: str
    party: str = ""
    span: Span | None = None  # Their time in that party, where it is given. Each spell is an entry.


def entries_of(members: Iterable[Node]) -> list[Entry] | None:
    """From records of `id`, `nome` and `partido`, as most portals have them. None for any other records."""
    records = list(members)
    if not all("nome" in one for one in records):
        return None
    return [Entry(one["id"].identifier, one["nome"].text, one["partido"].acronym) for one in records]


def save(db: Db, house: str, entries: Sequence[Entry]) -> bool:
    """Says whether anything was new. Nobody is ever dropped, so a falsely short list loses nothing."""
    before = db.conn.total_changes
    db.conn.executemany(
        """INSERT INTO roll_entries VALUES (:house, :account, :first_day, :last_day, :name, :party)
        ON CONFLICT DO UPDATE SET last_day = :last_day, name = :name, party = :party
        WHERE (last_day, name, party) != (:last_day, :name, :party)""",
        {(row["account"], row["first_day"]): row for row in (_row(house, one) for one in entries)}.values(),
    )
    return db.conn.total_changes > before


def _row(house: str, entry: Entry) -> dict[str, str]:
    return {
        "house": house,
        "account": entry.account or key_of_name(entry.name),
        "first_day": entry.span.first.isoformat() if entry.span else "",
        "last_day": entry.span.last.isoformat() if entry.span else "",
        "name": entry.name,
        "party": entry.party,
    }


def accounts(db: Db, house: str) -> list[str]:
    """The portal's ids of all who were ever listed or had claims."""
    sql = """SELECT account FROM (
            SELECT account FROM roll_entries WHERE house = :house
            UNION SELECT code FROM legislators WHERE house = :house)
        WHERE account NOT GLOB '*[^0-9]*' ORDER BY account"""
    return db.column(sql, {"house": house})


def seat(db: Db, house: str, entries: Sequence[Entry], now: float) -> None:
    """Take these as the members who are in office today."""
    members = [Member(Identity(one.account), one.name, one.party, HOUSES[house].state) for one in entries]
    rosters.store(db, house, Roster(Kind.SITTING, members), day_at(now), is_polled=True)


def introduce(db: Db, house: str, now: float) -> None:
    """Give each member with claims what the lists say of them, whichever of the two came first."""
    last_claims: dict[str, int] = db.pairs(
        """SELECT key, seen_month FROM legislator_keys AS keys JOIN legislators ON id = legislator
        WHERE keys.house = ? AND seen_month > 0""",
        [house],
    )
    by_account = defaultdict(list)
    for row in db.query("SELECT * FROM roll_entries WHERE house = ? ORDER BY first_day", [house]):
        by_account[row["account"]].append(row)
    members = []
    for account, rows in by_account.items():
        name, party = rows[-1]["name"], rows[-1]["party"]
        key = account if account in last_claims else key_of_name(name)
        if key not in last_claims:
            continue
        spells = [
            PartySpell(Span(*map(date.fromisoformat, (row["first_day"], row["last_day"]))), row["party"])
            for row in rows
            if row["first_day"]
        ]
        # With the id, a namesake of someone who was met by name alone is told apart.
        identity = Identity(key) if key == account else Identity(account, account, name_key=key)
        term = span_of_legislature(legislature_of(last_claims[key]))
        members.append(Member(identity, name, party, HOUSES[house].state, term, parties=spells))
    if members:
        rosters.store(db, house, Roster(Kind.PARTICULARS, members), day_at(now), is_polled=False)
