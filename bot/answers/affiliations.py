"""The parties that a legislator has been in, and the seats that each party or state holds."""

from collections import Counter
from dataclasses import dataclass, replace
from itertools import groupby

from bot.answers.bench import in_office
from bot.answers.filters import Filters
from bot.answers.records import Records
from store.facts import HOUSES
from store.months import Period
from store.people import legislators
from store.people.legislators import Legislator, Standing


@dataclass(frozen=True)
class Affiliation:
    party: str  # Empty for none.
    period: Period  # From the first month in which the records show it to the last.


@dataclass(frozen=True)
class PartyHistory:
    person: Legislator
    affiliations: list[Affiliation]


@dataclass(frozen=True)
class SeatsQuestion:
    filters: Filters
    is_by_state: bool = False


@dataclass(frozen=True)
class Seats:
    question: SeatsQuestion  # With the house that is shown.
    counts: dict[str, int]  # The largest first. "" holds those with no known party or state.
    is_inferred: bool  # From recent claims and ballots, for lack of a roster.
    is_of_last_term: bool


def party_history(records: Records, person: Legislator) -> PartyHistory:
    known = legislators.parties_by_month(records.db, person.id)
    runs = [(party, list(months)) for party, months in groupby(known, known.__getitem__)]
    return PartyHistory(person, [Affiliation(party, Period(months[0], months[-1])) for party, months in runs])


def seats(records: Records, question: SeatsQuestion) -> Seats:
    filters = question.filters
    everyone = records.people.where(party=filters.party, state=filters.state)
    house = filters.house or next((house for house in HOUSES if in_office(everyone, house)), "")
    members = in_office(everyone, house)
    counts = Counter(sorted(person.state if question.is_by_state else person.party for person in members))
    return Seats(
        replace(question, filters=replace(filters, house=house)),
        dict(counts.most_common()),
        is_inferred=any(person.standing is Standing.UNKNOWN for person in members),
        is_of_last_term=any(person.standing is Standing.TERM_ENDED for person in members),
    )
