"""Writing what is derived from the sources' words: seats, and each legislator's present."""

from collections.abc import Collection
from datetime import date

from store.database import Db, listed
from store.months import ALL_TIME, Period
from store.people import careers, listings, persons, present
from store.people.present import Standing
from store.people.seats import Timeline
from store.people.terms import month_of_day

RECENT_MONTHS = 6  # Without a roster, those seen this lately are taken to be in office.
STRAY_SHARE = 0.05  # So few members may have rows filed under a month to come.
_TODAY = "people as of"
_IS_STALE = "people are stale"


def today(db: Db) -> date:
    """The day up to which mandates have been followed: that of the last poll or imported roster."""
    day = db.recall(_TODAY)
    return date.fromisoformat(day) if day else date.min


def move_to(db: Db, day: date) -> None:
    """Open spells grow and mandates end with the calendar, though no source says a word."""
    before = today(db)
    if day == before:
        return
    db.remember(_TODAY, day.isoformat())
    if day < before:
        # The clock ran ahead, and what it dated would otherwise outrank all that comes until then.
        db.execute("UPDATE rosters SET day = min(day, ?)", [day.isoformat()])
        db.execute("UPDATE mandates SET stated_on = min(stated_on, ?)", [day.isoformat()])
    this_month = month_of_day(day)
    period = Period(max(ALL_TIME.first, min(month_of_day(before), this_month)), ALL_TIME.last)
    sql = """SELECT id FROM legislators WHERE house = ?
        AND id IN (SELECT legislator FROM listings UNION SELECT legislator FROM mandates)"""
    for house in _houses(db):
        refresh(db, house, db.column(sql, [house]), period)


def rebuild(db: Db) -> None:
    with db.writing():
        db.execute("DELETE FROM seats")
        for house in _houses(db):
            refresh_house(db, house)
        persons.link(db)
        db.execute("DELETE FROM notes WHERE key = ?", [_IS_STALE])


def catch_up(db: Db) -> None:
    """Derive what a migration left to be derived."""
    if db.recall(_IS_STALE):
        rebuild(db)


def refresh_house(db: Db, house: str, period: Period = ALL_TIME) -> None:
    refresh(db, house, db.column("SELECT id FROM legislators WHERE house = ?", [house]), period)


def refresh(db: Db, house: str, accounts: Collection[int], period: Period = ALL_TIME) -> None:
    """Derive again these accounts' present, and their seats in the period."""
    if not accounts:
        return
    day = today(db)
    listed_on = listings.day_of(db, house)
    roster_day = date.fromisoformat(listed_on) if listed_on else None
    members = set(db.column("SELECT id FROM legislators WHERE house = ? AND is_member", [house]))
    db.execute(
        "DELETE FROM seats WHERE legislator IN (SELECT value FROM json_each(?)) AND month BETWEEN ? AND ?",
        [listed(accounts), period.first, period.last],
    )
    for account, career in careers.load(db, accounts).items():
        seats = Timeline(career, month_of_day(day)).seats(period)
        db.conn.executemany(
            "INSERT INTO seats VALUES (?, ?, ?, ?, ?, ?)", [(account, *seat) for seat in seats]
        )
        now = present.of_career(career, day, is_member=account in members, roster_day=roster_day)
        db.execute(
            """UPDATE legislators SET name = iif(:name = '', code, :name), party = :party, state = :state,
                seen_month = :seen_month, standing = :standing WHERE id = :id""",
            vars(now) | {"id": account},
        )
    _mark_sitting(db, house)


def _mark_sitting(db: Db, house: str) -> None:
    sql = "SELECT seen_month FROM legislators WHERE house = ? AND is_member ORDER BY seen_month DESC"
    months = db.column(sql, [house]) or [0]
    newest = months[int(len(months) * STRAY_SHARE)]
    db.execute(
        """UPDATE legislators
        SET is_sitting = is_member AND (standing = ? OR standing = ? AND seen_month > ?) WHERE house = ?""",
        [Standing.SITTING, Standing.UNKNOWN, newest - RECENT_MONTHS, house],
    )


def _houses(db: Db) -> list[str]:
    return db.column("SELECT DISTINCT house FROM legislators")
