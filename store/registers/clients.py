"""Who still pays a vendor. A register's new entry is news to them, and history to its past clients."""

from collections import defaultdict
from collections.abc import Collection
from math import inf

from store.database import Db, listed
from store.expenses import payments
from store.expenses.aggregates import calendar
from store.months import ALL_TIME, DAY, FILING_MONTHS, Period
from store.records import ticks

CURRENT_MONTHS = FILING_MONTHS  # Until then, the vendor's next bill may still be on its way.
NEW_BILLS_SECONDS = 7 * DAY


def new_bills_after(db: Db, now: float) -> int:
    """The tick after which bills count as having just come."""
    return ticks.last_before(db, now - NEW_BILLS_SECONDS)


def current(db: Db, house: str, codes: Collection[str]) -> dict[str, set[int]]:
    """By vendor's code, the offices that paid it lately, or whose bills from it have just been published."""
    sql = "SELECT id, code FROM vendors WHERE code IN (SELECT value FROM json_each(?))"
    code_of = db.pairs(sql, [listed(codes)])
    lately = Period(calendar(db, house).newest - CURRENT_MONTHS, ALL_TIME.last)
    just_published = db.execute(
        """SELECT legislator, vendor FROM arrivals
        WHERE snapshot > ? AND vendor IN (SELECT value FROM json_each(?))""",
        [new_bills_after(db, ticks.time_of(db, ticks.head(db), inf)), listed(code_of)],
    )
    offices = defaultdict(set)
    for legislator, vendor in [*payments.pairs(db, lately, vendors=code_of), *just_published]:
        offices[code_of[vendor]].add(legislator)
    return offices
