"""Which house and which days a question about votes means, and where its answer comes from."""

from dataclasses import dataclass, replace
from datetime import date
from enum import StrEnum

from bot.answers.filters import Filters, Unanswerable, When, period_of
from bot.answers.records import Records
from store.facts import HOUSES, Ability, houses_with
from store.months import Period
from store.people.terms import month_of_day, span_of_month
from store.sources import SOURCES
from store.sources.base import Kind
from store.votes import roll_calls
from store.votes.roll_calls import Extent, Window

SOURCE_OF = {source.house: name for name, source in SOURCES.items() if source.kind is Kind.VOTES}


class NoVotes(StrEnum):
    AT_ALL = "no_votes_at_all"
    LOADED = "no_votes"
    IN_PERIOD = "no_votes_in_period"
    SURPRISING = "no_surprises"


class NoSuchVotes(Unanswerable):
    """Having no votes means little without knowing how few are loaded."""

    def __init__(self, reason: StrEnum, about: Filters, loaded: Extent) -> None:
        super().__init__(reason, about)
        self.loaded = loaded


@dataclass(frozen=True)
class Origin:
    """A house's roll calls, as far as they are loaded."""

    house: str
    source: str
    last_day: str
    ballots_end: str  # Empty unless later roll calls lack their ballots.
    loaded: Extent

    @property
    def last_month(self) -> int:
        return month_of_day(date.fromisoformat(self.last_day))

    def period(self, when: When) -> Period:
        return period_of(when, self.last_month)

    def naming(self, filters: Filters) -> Filters:
        """An answer is about one house, so the filters must say which, unless they name a member."""
        return filters if filters.person else replace(filters, house=self.house)

    def refusal(self, reason: StrEnum, filters: Filters) -> Unanswerable:
        """It names the house, and the months that were looked in."""
        period = self.period(filters.when) if filters.when else None
        return NoSuchVotes(reason, replace(self.naming(filters), when=period), self.loaded)

    def window(self, when: When | None) -> Window:
        if when is None:
            return Window()
        period = self.period(when)
        first = span_of_month(period.first).first
        last = span_of_month(period.last).last
        return Window(first.isoformat(), last.isoformat())


def _loaded(records: Records, house: str) -> Origin | None:
    def read() -> Origin | None:
        last_day = roll_calls.newest_day(records.db, house)
        ballots_end = roll_calls.end_of_ballots(records.db, house)
        loaded = roll_calls.extent(records.db, house)
        return Origin(house, SOURCE_OF[house], last_day, ballots_end, loaded) if last_day else None

    return records.home.cached(f"votes of {house}", read)


def origins(records: Records, filters: Filters) -> list[Origin]:
    """The houses with votes that the filters can mean, the likeliest first."""
    named = filters.person.house if filters.person else filters.house
    found = [
        origin
        for house in houses_with(Ability.VOTES)
        if named in ("", house)
        and (not filters.state or HOUSES[house].is_brazilian)
        and (origin := _loaded(records, house))
    ]
    if not found and named:
        raise NoSuchVotes(NoVotes.LOADED, filters, roll_calls.extent(records.db, named))
    if not found:
        raise Unanswerable(NoVotes.LOADED if filters.names_people else NoVotes.AT_ALL, filters)
    if filters.party:
        found.sort(key=lambda origin: not records.people.where(origin.house, filters.party))
    return found


def origin_of(records: Records, filters: Filters) -> Origin:
    return origins(records, filters)[0]


def origin_of_house(records: Records, house: str) -> Origin:
    return origin_of(records, Filters(house=house))
