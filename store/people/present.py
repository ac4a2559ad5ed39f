"""What an account is today: its name, party and state, and whether its holder is in office."""

from dataclasses import dataclass
from datetime import date
from enum import StrEnum

from store.people.careers import Career
from store.people.names import in_ordinary_capitals
from store.people.sightings import Evidence, Sighting
from store.people.terms import ONE_DAY, legislature_of, legislature_on, month_of_day
from store.text import printable

# Within one month, the later in this list is the fresher word.
_FRESHNESS: list[str] = [
    Evidence.LEGISLATURE_LIST,
    Evidence.EXPENSES,
    Evidence.BALLOTS,
    Evidence.SITTING_LIST,
]
_ACTIVITY = (Evidence.EXPENSES, Evidence.BALLOTS)


class Standing(StrEnum):
    SITTING = "sitting"
    OUT = "out"
    TERM_ENDED = "term ended"  # No roster has yet said whether they have a new one.
    UNKNOWN = "unknown"  # There is no roster to tell by.


@dataclass(frozen=True)
class Present:
    name: str
    party: str
    state: str
    seen_month: int
    standing: Standing


def of_career(career: Career, today: date, *, is_member: bool, roster_day: date | None) -> Present:
    """`roster_day` is that of the house's newest list of sitting members, if it has one."""
    seen = sorted(career.sightings, key=lambda one: (one.month, _FRESHNESS.index(one.evidence)), reverse=True)
    names = [sighting.name for sighting in seen if sighting.name]
    name = next((name for name in names if not name.isupper()), names[0] if names else "")
    activity = (one.month for one in seen if one.evidence in _ACTIVITY)
    states = [one.state for one in seen] + [mandate.state for mandate in reversed(career.mandates)]
    standing = _standing(career, today, roster_day) if is_member else Standing.UNKNOWN
    parties = ((one.month, one.latest_party) for one in seen if one.latest_party is not None)
    party_month, party = next(parties, (0, ""))
    if standing == Standing.SITTING and career.listing and career.listing.party is not None:
        party = career.listing.party
    elif career.parties and party_month <= month_of_day(career.parties[-1].span.last):
        party = career.parties[-1].party
    return Present(
        name=in_ordinary_capitals(printable(name)) if is_member else name,
        party=party,
        state=next(filter(None, states), ""),
        seen_month=next(activity, 0),
        standing=standing,
    )


def _standing(career: Career, today: date, roster_day: date | None) -> Standing:
    """The house's list decides, unless a spell has begun or ended since it was made."""
    spells = career.time_in_office()
    is_in_a_spell = any(today in spell for spell in spells)
    since = roster_day or date.min
    running = [mandate.term for mandate in career.mandates if today in mandate.term]
    turns = [day for spell in spells for day in (spell.first, spell.last + ONE_DAY) if since < day <= today]
    if any(day in term for day in turns for term in running):
        return Standing.SITTING if is_in_a_spell else Standing.OUT
    listing = career.listing
    if listing and not listing.dropped_on:
        if today <= listing.term_ends or is_in_a_spell or _is_at_work_since(career, listing.term_ends):
            return Standing.SITTING
        return Standing.TERM_ENDED
    # A list speaks only for its own legislature, and a newcomer may be seen before the next one comes.
    newest_month = max((one.month for one in career.sightings if not _is_yet_to_come(one, today)), default=0)
    if roster_day is None or legislature_on(roster_day) < legislature_of(newest_month):
        return Standing.UNKNOWN
    return Standing.OUT


def _is_yet_to_come(sighting: Sighting, today: date) -> bool:
    """A house may name the elected before their legislature opens."""
    return sighting.evidence == Evidence.LEGISLATURE_LIST and sighting.month > month_of_day(today)


def _is_at_work_since(career: Career, day: date) -> bool:
    month = month_of_day(day)
    return any(one.evidence in _ACTIVITY and one.month > month for one in career.sightings)
