"""Whom, what and when a question is about."""

from dataclasses import dataclass
from enum import StrEnum
from typing import TypeAlias

from store.months import MONTHS_IN_YEAR, Period, month_of, year_of
from store.people.legislators import Legislator


@dataclass(frozen=True)
class Since:
    first_month: int


@dataclass(frozen=True)
class MonthsOfYear:
    """Months named without a year, counted from 1. With no `last`, they run on to the newest month."""

    first: int
    last: int | None


When: TypeAlias = Period | Since | MonthsOfYear


def period_of(when: When, newest: int) -> Period:
    """The months that are meant, where the data reach the month `newest`."""
    if isinstance(when, Period):
        return when
    if isinstance(when, Since):
        return Period(when.first_month, max(when.first_month, newest))
    first = month_of(year_of(newest), when.first)
    if first > newest:
        first -= MONTHS_IN_YEAR
    if when.last is None:
        return Period(first, newest)
    return Period(first, first + (when.last - when.first) % MONTHS_IN_YEAR)


@dataclass(frozen=True)
class Filters:
    """What is left empty does not narrow the question."""

    person: Legislator | None = None
    house: str = ""
    party: str = ""
    state: str = ""  # Or a region.
    category: str = ""
    without: frozenset[str] = frozenset()  # Categories.
    cnpj: str = ""
    when: When | None = None

    @property
    def names_people(self) -> bool:
        return bool(self.person or self.house or self.party or self.state)


@dataclass(frozen=True)
class Amounts:
    """A floor and a ceiling, both included. None leaves that end open."""

    least_cents: int | None = None
    most_cents: int | None = None


ANY_SPENDING = Amounts(least_cents=1)


class Unanswerable(Exception):
    """The records hold no answer. Each module of answers lists its own reasons."""

    def __init__(self, reason: StrEnum, about: Filters | None = None) -> None:
        super().__init__(reason)
        self.reason = reason
        self.about = about or Filters()


class Lacking(StrEnum):
    DATA = "no_data"
    EXPENSES = "no_expenses"
    VENDOR = "unknown_vendor"
    VENDOR_IS_A_HOUSE = "vendor_is_a_house"
