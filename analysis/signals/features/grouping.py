"""Sums, medians and counts by group, on plain arrays."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import ArrayLike

from analysis.arrays import Array

HALF = 0.5
_MOST_COMBINATIONS = 2**62
_WIDEST_RANGE = 2**31


@dataclass(frozen=True)
class Grouping:
    """Groups are numbered as they first appear, so that no result depends on our ids. NaN is passed over.

    The methods give one value for each group, and `grouping[values]` spreads those back over the members.
    So `office[office.sum(cents)]` is, for each bill, the total of its office.
    """

    codes: Array  # Each member's group.
    count: int

    @classmethod
    def of(cls, first: Array, *others: Array) -> "Grouping":
        joint, count = _numbered(first)
        for key in others:
            places, values = _numbered(key)
            if count * values > _MOST_COMBINATIONS:
                joint, groups = pd.factorize(joint)
                count = len(groups)
            joint *= values
            joint += places
            count = count * values
        # With room for as many groups as there can be, since growing the table takes as long as filling it.
        codes, groups = pd.factorize(joint, size_hint=min(count, len(joint)))
        return cls(codes.astype(np.int32), len(groups))

    def by(self, *keys: Array) -> "Grouping":
        """Each group split further."""
        return Grouping.of(self.codes, *keys)

    def __getitem__(self, values: Array) -> Array:
        """A value for each group, given to each of its members."""
        spread: Array = values.take(self.codes, axis=0)
        return spread

    @cached_property
    def sizes(self) -> Array:
        return np.bincount(self.codes, minlength=self.count)

    @cached_property
    def heads(self) -> Array:
        """The first member of each group."""
        heads = np.full(self.count, len(self.codes), np.int32)
        np.minimum.at(heads, self.codes, np.arange(len(self.codes), dtype=np.int32))
        return heads

    def first(self, values: Array) -> Array:
        firsts: Array = values.take(self.heads, axis=0)
        return firsts

    def split(self, places: Array) -> list[Array]:
        """These members, by group."""
        places = places[np.argsort(self.codes[places], kind="stable")]
        return np.split(places, np.flatnonzero(np.diff(self.codes[places])) + 1) if len(places) else []

    def sum(self, values: Array) -> Array:
        return np.bincount(self.codes, values, self.count)

    def mean(self, values: Array) -> Array:
        is_known = ~np.isnan(values)
        return divided(self.sum(np.where(is_known, values, 0)), self.sum(is_known))

    def max(self, values: Array) -> Array:
        largest = np.full(self.count, np.nan)
        np.fmax.at(largest, self.codes, np.asarray(values, float))
        return largest

    def min(self, values: Array) -> Array:
        return -self.max(-values)

    def argmax(self, values: Array) -> Array:
        """The first member of each group that has its largest value."""
        known = np.nan_to_num(values.astype(float), nan=-np.inf, neginf=-np.inf)
        best = np.flatnonzero(known >= self[self.max(known)])
        places = np.full(self.count, len(values))
        np.minimum.at(places, self.codes[best], best)
        return places

    def median(self, values: Array) -> Array:
        return self._grouped(values).median().to_numpy()

    def quantile(self, values: Array, share: float) -> Array:
        return self.median(values) if share == HALF else self._grouped(values).quantile(share).to_numpy()

    def distinct(self, values: Array) -> Array:
        return np.bincount(self.by(values).first(self.codes), minlength=self.count)

    def median_of_others(self, values: Array) -> Array:
        """For each member, the median of the rest of its group."""
        order = ordered_by(self.codes, values)
        starts = self[self.sizes.cumsum() - self.sizes]
        sizes = self[self.sizes]
        rank = np.empty_like(order)
        rank[order] = np.arange(len(order))
        # The middle two of the others. Each lies one place further on if the member itself comes before it.
        middles = [starts + (sizes - 2) // 2, starts + (sizes - 1) // 2]
        low, high = (
            values[order].take(np.where(place >= rank, place + 1, place), mode="clip") for place in middles
        )
        return or_nan(sizes > 1, (low + high) / 2)

    def _grouped(self, values: Array) -> "pd.api.typing.SeriesGroupBy[float, Any]":
        groups = pd.Categorical.from_codes(self.codes, pd.RangeIndex(self.count), validate=False)
        return pd.Series(values, dtype=float, copy=False).groupby(pd.CategoricalIndex(groups), observed=False)


def _numbered(key: Array) -> tuple[Array, int]:
    """A number from 0 for each distinct value, and how many there may be. Whole numbers need no search."""
    if key.dtype.kind in "iub" and len(key):
        places = key.astype(np.int64)
        places -= int(key.min())
        if (highest := int(places.max())) < _WIDEST_RANGE:
            return places, highest + 1
    places, values = pd.factorize(key, use_na_sentinel=False)
    return places, len(values)


def ordered_by(groups: Array, values: Array) -> Array:
    """As `np.lexsort((values, groups))`, with NaN last and ties in their order, in half the time."""
    keys = pa.table({"group": groups, "value": values})
    order: Array = pc.sort_indices(keys, [("group", "ascending"), ("value", "ascending")]).to_numpy()
    return order.astype(int)


def or_nan(condition: Array, values: ArrayLike) -> Array:
    """The values, and NaN where the condition fails."""
    return np.where(condition, values, np.nan)


def divided(values: Array, by: Array) -> Array:
    """NaN where there is nothing to divide by."""
    quotients: Array = values / or_nan(by > 0, by)
    return quotients
