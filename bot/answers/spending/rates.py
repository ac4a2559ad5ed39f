"""Spending per month: per month in office where that is known, and otherwise per month with claims."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np
import pandas as pd

from analysis.arrays import Array
from bot.answers.spending.question import Grouping
from bot.answers.spending.selection import Selection, Table
from bot.answers.spending.tallies import keys_of_seats
from bot.answers.spending.totals import house_gaps
from store.expenses import seating
from store.expenses.cells import Mask
from store.expenses.coverage import Lack
from store.facts import HOUSES
from store.months import Period

FEWEST_MONTHS = 3
MONTH_DIGITS = 3  # Shares of months are added up as floats.


class Basis(StrEnum):
    IN_OFFICE = "in_office"
    WITH_CLAIMS = "with_claims"
    MIXED = "mixed"  # Time in office is known only in part.


@dataclass(frozen=True)
class Rate:
    cents: int  # Per legislator and month.
    months: float  # Of one legislator; of several, their mean.
    period: Period
    basis: Basis
    house: str
    median_cents: int


class Rates:
    """Monthly spending over the complete months of a selection, for members with enough of them."""

    def __init__(self, selection: Selection, weights: Array | None = None, house: str = "") -> None:
        """`house` narrows a selection of several."""
        self.selection, self.house = selection, house
        people = selection.records.people
        self.counted = _sound_months(selection) & selection.chosen & people.are_members
        if house:
            self.counted &= people.in_house[house]
        self.presence: Table = np.where(self.counted, selection.presence, 0.0)
        scaled = selection.cents if weights is None else selection.cents * weights[:, np.newaxis]
        self.cents: Table = np.where(self.counted, scaled, 0.0)

    def of_members(self) -> pd.DataFrame:
        """`cents` a month and `months`, by legislator."""
        months = self.presence.sum(axis=0).round(MONTH_DIGITS)
        ranked = np.flatnonzero(months >= FEWEST_MONTHS)
        cents = self.cents.sum(axis=0)[ranked] / months[ranked]
        return pd.DataFrame({"cents": cents, "months": months[ranked]}, ranked)

    def of_groups(self, grouping: Grouping) -> pd.DataFrame:
        """The mean `cents` a month of a group's `members`, each over their months in that group."""
        is_counted = (self.presence > 0) | (self.cents != 0)
        accounts = self.selection.accounts
        groups = keys_of_seats(self.selection, grouping)[is_counted].astype(int)
        _, members = np.nonzero(is_counted)
        pairs = groups * accounts + members  # One number for each, which `bincount` can sum by.
        months = np.bincount(pairs, self.presence[is_counted]).round(MONTH_DIGITS)
        ranked = np.flatnonzero(months >= FEWEST_MONTHS)
        if grouping is not Grouping.HOUSE:
            ranked = ranked[ranked // accounts != seating.NONE]
        cents_a_month = np.bincount(pairs, self.cents[is_counted])[ranked] / months[ranked]
        by_group = pd.Series(cents_a_month).groupby(ranked // accounts)
        return pd.DataFrame({"cents": by_group.mean(), "members": by_group.size()})

    def period(self) -> Period:
        rows = np.flatnonzero(self.presence.any(axis=1))
        return Period(self.selection.months[rows[0]], self.selection.months[rows[-1]])

    def basis(self) -> Basis:
        is_unknown = np.isnan(self.selection.seating.in_office[self.presence > 0])
        if is_unknown.all():
            return Basis.WITH_CLAIMS
        return Basis.MIXED if is_unknown.any() else Basis.IN_OFFICE

    def mean(self) -> Rate | None:
        members = self.of_members()
        if members.empty:
            return None
        cents = round(members["cents"].mean())
        months = float(members["months"].mean())
        return Rate(cents, months, self.period(), self.basis(), self.house, round(members["cents"].median()))


def _sound_months(selection: Selection) -> Mask:
    """The complete ones. In a question about one category, a month that lacks it would count as a zero."""
    records, category = selection.records, selection.filters.category
    is_sound = np.zeros((len(selection.months), selection.accounts), bool)
    for house in selection.houses:
        if not HOUSES[house].publishes_apart(category):
            continue
        gaps = house_gaps(records, house)
        lacking = {gap.month for gap in gaps if gap.category == category and gap.reason is not Lack.DOUBTFUL}
        months = set(records.calendar(house).complete).intersection(selection.months) - lacking
        is_sound[[selection.row_of[month] for month in months]] |= records.people.in_house[house]
    return is_sound & ~selection.has_doubts if category else is_sound
