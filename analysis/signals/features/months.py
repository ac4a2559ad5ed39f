"""Each office's months in each category, and which of them can be compared."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from analysis.arrays import Array
from analysis.signals.features.grouping import Grouping, or_nan
from analysis.signals.features.ties import ties_of
from analysis.signals.ledger import Ledger, derived
from analysis.spending.correspondence.factors import reconstitute

MIN_COLLEAGUES_MONTHS = 50
MIN_REFERENCE = 3  # Months.
FILLED = 0.6
SETTING_UP_MONTHS = 6  # A new office takes on its vendors one by one, so its first months are no norm.


class Cells(NamedTuple):
    """Places along the three axes of `Months`, which together index its arrays."""

    office: Array
    category: Array
    month: Array


@dataclass(frozen=True)
class Months:
    """Arrays by office, category and month, in the order of the bills' own groups."""

    months: Array
    categories: list[str]
    cents: Array  # Net of credits.
    caps: Array  # By category and month, or NaN.
    is_gap: Array  # By category and month.
    is_whole: Array  # By office and month: it has claims, and was in office throughout.
    is_setting_up: Array  # By office and month.
    is_complete: Array  # By month.
    is_filled: Array  # By month: the house as a whole has most of its usual claims in it.
    of_bills: Cells

    @cached_property
    def comparable(self) -> Array:
        """The `cents`, and NaN for a month that cannot stand for the office's habits."""
        return or_nan(self.is_whole[:, None, :] & ~self.is_gap, self.cents)

    @cached_property
    def cells(self) -> Grouping:
        """The bills, by office, category and month."""
        return Grouping.of(np.ravel_multi_index(self.of_bills, self.cents.shape))

    @cached_property
    def counts(self) -> Array:
        cells = np.ravel_multi_index(self.of_bills, self.cents.shape)
        return np.bincount(cells, minlength=self.cents.size).reshape(self.cents.shape)

    @cached_property
    def of_colleagues(self) -> Array:
        """By category, all the settled offices' months with any spending."""
        spent = or_nan((self.cents > 0) & ~self.is_gap & ~self.is_setting_up[:, None, :], self.cents)
        return spent.transpose(1, 0, 2).reshape(len(self.categories), -1)

    def among_colleagues(self, share: float) -> Array:
        return quantile(self.of_colleagues, share)

    @cached_property
    def has_colleagues(self) -> Array:
        """By category, whether those months are enough to say what is usual."""
        return known(self.of_colleagues) >= MIN_COLLEAGUES_MONTHS

    @cached_property
    def colleagues_typical(self) -> Array:
        return self.among_colleagues(0.5)

    @cached_property
    def claimed(self) -> Array:
        """The `cents` of every month in which the office has any claim, and the category no gap."""
        return or_nan((self.cents != 0).any(axis=1)[:, None, :] & ~self.is_gap, self.cents)

    @cached_property
    def others(self) -> tuple[Array, Array, Array]:
        """For each cell: the peak, the mean and the count of the office's other months in the category."""
        spent = np.nan_to_num(self.claimed)
        ordered = np.sort(spent, axis=-1)
        highest = ordered[..., -1:]
        second = ordered[..., -2:-1] if len(self.months) > 1 else highest
        count = known(self.claimed)[..., None] - np.where(np.isnan(self.claimed), 0, 1)
        mean = (spent.sum(axis=-1, keepdims=True) - spent) / np.maximum(count, 1)
        return np.where(spent >= highest, second, highest), mean, count

    @cached_property
    def has_habits(self) -> Array:
        """For each cell, whether the office has enough whole, complete months to be judged by."""
        counts = [known(self.comparable[..., self._reference(place)]) for place in range(len(self.months))]
        has_habits: Array = np.stack(counts, axis=-1) >= MIN_REFERENCE
        return has_habits

    def _reference(self, place: int) -> Array:
        """The complete months before this one; where those are too few, the first ones after it too."""
        others = np.flatnonzero(self.is_complete & (np.arange(len(self.months)) != place))
        before = others[others < place]
        return before if len(before) >= MIN_REFERENCE else others[: MIN_REFERENCE + 1]


def quantile(values: Array, share: float) -> Array:
    """Along the last axis, passing over NaN. NumPy's own does that one row at a time."""
    ordered = np.sort(values, axis=-1)
    place = share * np.maximum(known(values) - 1, 0)[..., None]
    low, high = (np.take_along_axis(ordered, end(place).astype(int), -1) for end in (np.floor, np.ceil))
    found: Array = (low + (high - low) * (place % 1))[..., 0]
    return found


def known(values: Array) -> Array:
    count: Array = np.count_nonzero(~np.isnan(values), axis=-1)
    return count


@derived
def months_of(ledger: Ledger) -> Months:
    bills = ties_of(ledger).bills
    offices = pd.Index(bills.frame["legislator"].iloc[bills.office.heads])
    categories = pd.Index(bills.frame["category"].iloc[bills.category.heads].astype(str))
    months = pd.Index(np.sort(pd.unique(bills.month)))

    monthly = ledger.monthly
    cells = np.array(
        [
            offices.get_indexer(pd.Index(monthly["legislator"])),
            categories.get_indexer(pd.Index(monthly["category"])),
            months.get_indexer(pd.Index(monthly["month"])),
        ]
    )
    is_billed = np.flatnonzero((cells >= 0).all(axis=0))
    cents = np.zeros((len(offices), len(categories), len(months)))
    cents[tuple(cells[:, is_billed])] = monthly["cents"].to_numpy()[is_billed]

    by_month = cents.sum(axis=(0, 1))
    caps = ledger.caps.set_index(["category", "month"])["cap"]
    grid = pd.MultiIndex.from_product([categories, months])
    office_months = _grid("legislator", offices, months)
    by_office = (len(offices), len(months))
    is_present = ledger.in_whole_month(office_months).to_numpy().reshape(by_office)
    month_places = np.searchsorted(months, bills.month).astype(np.int16)
    return Months(
        months=months.to_numpy(),
        categories=list(categories),
        cents=cents,
        caps=caps.reindex(grid).to_numpy(float).reshape(cents.shape[1:]),
        is_filled=by_month >= FILLED * np.median(by_month),
        is_gap=ledger.in_gap(_grid("category", categories, months)).to_numpy().reshape(cents.shape[1:]),
        is_whole=is_present & (cents != 0).any(axis=1),
        is_setting_up=ledger.is_newcomer(office_months, SETTING_UP_MONTHS).to_numpy().reshape(by_office),
        is_complete=months.isin(ledger.complete),
        of_bills=Cells(bills.office.codes, bills.category.codes, month_places),
    )


def _grid(name: str, values: pd.Index, months: pd.Index) -> pd.DataFrame:
    return pd.MultiIndex.from_product([values, months], names=[name, "month"]).to_frame(index=False)


def likelihoods(ledger: Ledger, groups: Grouping) -> Array:
    """By the CA model, how likely each group of one office's bills is for the rest of its money.

    The house as a whole would give 1.
    """
    if ledger.factors is None:
        return np.full(groups.count, np.nan)
    bills = ties_of(ledger).bills
    real = ledger.bills["real"].to_numpy()
    own = ledger.factors.sums_of(ledger.bills, groups.codes, groups.count)
    money = groups.sum(real)
    office = Grouping.of(groups.first(bills.office.codes))
    whole = np.column_stack([office.sum(factor) for factor in own.T])
    other_money = office[office.sum(money)] - money
    profiles = (office[whole] - own) / or_nan(other_money >= 1, other_money)[:, None]
    return reconstitute(own / money[:, None], profiles)
