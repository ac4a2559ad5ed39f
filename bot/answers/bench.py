"""Who sits for a state, a party or a house."""

from dataclasses import dataclass

from bot.answers.filters import Filters
from bot.answers.pages import Page
from bot.answers.records import Records
from store.facts import HOUSES
from store.facts.towns import Town
from store.people import listings
from store.people.legislators import Legislator, Standing
from store.text import fold

PER_PAGE = 20


@dataclass(frozen=True)
class BenchQuestion:
    filters: Filters
    page: int = 1
    town: Town | None = None


@dataclass(frozen=True)
class Bench:
    filters: Filters  # With the house that is shown.
    town: Town | None
    members: list[Legislator]
    page: Page
    other_houses: list[str]
    state_unknown_in: list[str]  # Houses with members of no known state.
    listed_on: str  # The ISO date of the house's list, if it has one.
    inferred_until: int | None  # For lack of a list, it is of those with claims or ballots up to this month.
    is_of_last_term: bool  # The new legislature's roster has not come.


def bench(records: Records, question: BenchQuestion) -> Bench:
    filters = question.filters
    everyone = records.people.where(party=filters.party, state=filters.state)
    houses = [house for house in HOUSES if in_office(everyone, house) and _serves(house, question.town)]
    house = filters.house or next(iter(houses), "")
    members = sorted(in_office(everyone, house), key=lambda person: fold(person.name))
    page = Page.nearest(question.page, PER_PAGE, len(members))
    unplaced = {person.house for person in records.people.members if person.is_sitting and not person.state}
    unplaced = unplaced if filters.state else set()
    unlisted = [person.seen_month for person in members if person.standing is Standing.UNKNOWN]
    return Bench(
        filters=Filters(house=house, party=filters.party, state=filters.state),
        town=question.town,
        members=page.of(members),
        page=page,
        other_houses=[other for other in houses if other != house],
        state_unknown_in=[name for name in HOUSES if name in unplaced and filters.house in ("", name)],
        listed_on=listings.day_of(records.db, house),
        inferred_until=max(unlisted, default=None),
        is_of_last_term=any(person.standing is Standing.TERM_ENDED for person in members),
    )


def _serves(house: str, town: Town | None) -> bool:
    return not town or HOUSES[house].town in ("", town.name)


def in_office(people: list[Legislator], house: str) -> list[Legislator]:
    own = [person for person in people if person.house == house]
    sitting = [person for person in own if person.is_sitting]
    return sitting or [person for person in own if person.standing is Standing.TERM_ENDED]
