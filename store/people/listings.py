"""Who is on each house's list of sitting members, and who has dropped off it."""

from dataclasses import dataclass
from datetime import date, timedelta

from store.database import Db, listed
from store.people.terms import Span

# A house keeps its size but for a few vacant seats. A list that is shorter still is incomplete.
VACANT_SEATS = 3
VACANT_SHARE = 0.02
FRESH_IMPORT = timedelta(days=60)


@dataclass(frozen=True)
class Entry:
    account: int
    party: str | None
    term: Span


def day_of(db: Db, house: str) -> str:
    """The ISO date of the house's newest list. Empty if it has none."""
    return db.value("SELECT day FROM rosters WHERE house = ?", [house]) or ""


def is_up_to_date(db: Db, house: str, day: date) -> bool:
    """Whether the stored list is fresh enough for a difference from it to be news."""
    sql = "SELECT 1 FROM rosters WHERE house = ? AND (is_polled OR day >= ?)"
    return bool(db.value(sql, [house, str(day - FRESH_IMPORT)]))


def replace(
    db: Db, house: str, entries: list[Entry], day: date, *, is_polled: bool, accept_removals: bool
) -> bool:
    """Take this as the list of `day`, and say whether anything changed.

    An empty list, or one older than the stored, changes nothing. An incomplete one drops nobody.
    """
    entries = [entry for entry in entries if entry.term.first <= day]  # The elected are not yet sitting.
    if not entries:
        return False
    # A portal may go on serving the old legislature's list, which then speaks only for its last day.
    day = min(day, max(entry.term.last for entry in entries))
    newest_term = max(entry.term.first for entry in entries).isoformat()
    stored = db.one("SELECT * FROM rosters WHERE house = ?", [house])
    if stored and day.isoformat() < stored["day"] and newest_term <= stored["newest_term"]:
        return False
    before = _listings(db, house)
    db.conn.executemany(
        """INSERT INTO listings VALUES (:account, :party, :term_ends, :day, NULL) ON CONFLICT DO UPDATE
        SET party = coalesce(:party, party), term_ends = max(term_ends, :term_ends), dropped_on = NULL,
            listed_on = iif(dropped_on IS NULL, listed_on, :day)""",
        [
            {"account": one.account, "party": one.party, "term_ends": str(one.term.last), "day": str(day)}
            for one in entries
            if day in one.term
        ],
    )
    size = len({entry.account for entry in entries if day in entry.term})
    usual_size = stored["size"] if stored else size
    if accept_removals or usual_size - size <= max(VACANT_SEATS, VACANT_SHARE * usual_size):
        _drop_others(db, house, entries, day, newest_term)
    else:
        size = usual_size
    row = {"house": house, "day": str(day), "newest_term": newest_term, "size": size, "is_polled": is_polled}
    db.table("rosters").insert(row, replace=True)
    return _listings(db, house) != before


def _drop_others(db: Db, house: str, entries: list[Entry], day: date, newest_term: str) -> None:
    """Someone whose term is over may have been re-elected: only a list with the new terms can tell."""
    db.execute(
        """UPDATE listings SET dropped_on = :day
        WHERE dropped_on IS NULL AND (term_ends >= :day OR term_ends < :newest_term)
            AND legislator IN (SELECT id FROM legislators WHERE house = :house)
            AND legislator NOT IN (SELECT value FROM json_each(:listed))""",
        {
            "day": day.isoformat(),
            "newest_term": newest_term,
            "house": house,
            "listed": listed(entry.account for entry in entries),
        },
    )


def _listings(db: Db, house: str) -> set[tuple[object, ...]]:
    sql = "SELECT listings.* FROM listings JOIN legislators ON id = legislator WHERE house = ?"
    return set(db.execute(sql, [house]))
