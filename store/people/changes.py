"""Logging what followers should hear of: someone left, returned, or changed party or house.

Only the lists of sitting members make a change, so that two sources which disagree never tell it twice.
"""

from dataclasses import dataclass
from datetime import date
from enum import StrEnum

from store.cases import events
from store.database import Db
from store.facts.parties import present_name
from store.people import careers
from store.people.careers import Career
from store.people.terms import day_at, legislature_of, legislature_on, span_of_month


class ChangeKind(StrEnum):
    LEFT = "left"
    RETURNED = "returned"
    CHANGED_PARTY = "changed_party"
    CHANGED_HOUSE = "changed_house"


@dataclass(frozen=True)
class Change:
    kind: ChangeKind
    legislator: int  # The account whose followers are told.
    before: str = ""  # Parties, where "" is none.
    after: str = ""
    successor: int | None = None  # Their account in the new house.


@dataclass(frozen=True)
class _Difference:
    """A listing that is not as it was last noted."""

    account: int
    is_listed: bool
    was_listed: bool | None  # None for someone who has never been on the list.
    party: str | None
    old_party: str | None


def pass_over(db: Db, house: str) -> None:
    """Note the house's listings as they stand, and tell nobody."""
    db.execute(
        """INSERT OR REPLACE INTO noted_listings SELECT legislator, dropped_on IS NULL, listings.party
        FROM listings JOIN legislators ON id = legislator WHERE house = ?""",
        [house],
    )


def detect(db: Db, now: float) -> None:
    """Log what has changed since the listings were last noted. Call inside a transaction."""
    rows = db.execute(
        """SELECT legislator, dropped_on IS NULL, noted.is_listed, listings.party, noted.party
        FROM listings LEFT JOIN noted_listings AS noted USING (legislator)
        WHERE (dropped_on IS NULL) IS NOT noted.is_listed OR listings.party IS NOT noted.party"""
    )
    for difference in [_Difference(*row) for row in rows]:
        if change := _change(db, difference, day_at(now)):
            _append(db, change, now)
    for house in db.column("SELECT house FROM rosters"):
        pass_over(db, house)


def _change(db: Db, difference: _Difference, today: date) -> Change | None:
    account = difference.account
    sql = "SELECT id FROM legislators WHERE person = (SELECT person FROM legislators WHERE id = ?)"
    elsewhere = careers.load(db, db.column(sql, [account]))
    career = elsewhere.pop(account)
    if not difference.is_listed:
        has_moved = any(_took_over(other, career) for other in elsewhere.values())
        return Change(ChangeKind.LEFT, account) if difference.was_listed and not has_moved else None
    if difference.was_listed:
        if difference.old_party is None or difference.party is None:
            return None
        if present_name(difference.old_party) == present_name(difference.party):
            return None  # The party changed its name, and the member stayed.
        return Change(ChangeKind.CHANGED_PARTY, account, difference.old_party, difference.party)
    last_sat = _last_sat(career, today)
    previous = max(elsewhere, key=lambda other: _last_seen(elsewhere[other], today), default=None)
    if previous is not None and _last_seen(elsewhere[previous], today) > last_sat:
        return Change(ChangeKind.CHANGED_HOUSE, previous, successor=account)
    is_newcomer = difference.was_listed is None and last_sat == date.min
    return None if is_newcomer else Change(ChangeKind.RETURNED, account)


def _took_over(new: Career, old: Career) -> bool:
    if not new.listing or not old.listing:
        return False
    return not new.listing.dropped_on and new.listing.listed_on > old.listing.listed_on


def _last_sat(career: Career, today: date) -> date:
    """When they last held this seat before the present spell, as near as is known; `date.min` for never."""
    ends = [spell.last for spell in career.time_in_office() if spell.last < today]
    for sighting in career.sightings:
        if legislature_of(sighting.month) < legislature_on(today):
            ends.append(span_of_month(sighting.month).first)
    return max(ends, default=date.min)


def _last_seen(career: Career, today: date) -> date:
    listing = career.listing
    if listing:
        return min(listing.dropped_on or today, listing.term_ends)
    return _last_sat(career, today)


def _append(db: Db, change: Change, now: float) -> None:
    """The event's `day` is that on which the change was noticed, which may be after it happened."""
    day = day_at(now).isoformat()
    house, ref = _house_and_ref(db, change.legislator)
    data = {"day": day, "before": change.before, "after": change.after}
    if change.successor is not None:
        new_house, new_ref = _house_and_ref(db, change.successor)
        data |= {"before": house, "after": new_house, "ref": new_ref}
    key = f"{change.kind}:{ref}:{day}:{data['after']}"
    events.append(db, events.Event(change.kind, key, house, change.legislator, data=data), now)


def _house_and_ref(db: Db, account: int) -> tuple[str, str]:
    house, code = db.execute("SELECT house, code FROM legislators WHERE id = ?", [account]).fetchone()
    return house, f"{house}:{code}"
