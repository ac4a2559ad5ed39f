"""The parties that a legislator has been in, and the seats that each party or state holds."""

from collections import Counter
from dataclasses import dataclass
from itertools import groupby

from bot.answers.bench import Bench, BenchQuestion, bench, in_office
from bot.answers.filters import Filters
from bot.answers.records import Records
from store.facts.parties import present_name
from store.months import Period
from store.people import legislators
from store.people.legislators import Legislator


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
    bench: Bench  # It names the house, and says how its members are known.
    is_by_state: bool
    counts: dict[str, int]  # The largest first. "" holds those with no known party or state.


def party_history(records: Records, person: Legislator) -> PartyHistory:
    known = legislators.parties_by_month(records.db, person.id)
    runs = [(party, list(months)) for party, months in groupby(known, known.__getitem__)]
    return PartyHistory(person, [Affiliation(party, Period(months[0], months[-1])) for party, months in runs])


def seats(records: Records, question: SeatsQuestion) -> Seats:
    filters = question.filters
    listed = bench(records, BenchQuestion(filters))
    members = in_office(records.people.where(party=filters.party, state=filters.state), listed.filters.house)
    spelt = {present_name(person.party): person.party for person in members}  # One name for each party.
    groups = (
        person.state if question.is_by_state else spelt[present_name(person.party)] for person in members
    )
    counts = Counter(sorted(groups))
    return Seats(listed, question.is_by_state, dict(counts.most_common()))
