"""A ledger's bills as arrays, with the ways that features group them."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from analysis.arrays import Array
from analysis.signals.features.grouping import Grouping
from analysis.signals.groups import CITED_COLUMNS, Group


class _Amounts(NamedTuple):
    is_repeated: Array
    is_first: Array


class Bills:
    """The columns of `Ledger.bills`."""

    def __init__(self, frame: pd.DataFrame) -> None:
        self.frame = frame
        self.cents, self.month, self.day = (frame[name].to_numpy() for name in ("cents", "month", "day"))
        self.root = frame["root"].to_numpy()
        self.vendor = frame["vendor"].to_numpy()
        self.office = Grouping.of(frame["legislator"].to_numpy())
        self.category = Grouping.of(frame["category"].cat.codes.to_numpy())
        self.tie = self.office.by(self.root, self.category.codes)

    @cached_property
    def tie_month(self) -> Grouping:
        return self.tie.by(self.month)

    @cached_property
    def tie_day(self) -> Grouping:
        return self.tie.by(self.day)

    @cached_property
    def is_part(self) -> Array:
        """Whether a bill is one of several rows of a single claim, which are no repeat of each other."""
        places = np.flatnonzero(self.tie_day[self.tie_day.sizes] > 1)
        documents = self.frame["document"].iloc[places]
        claim = Grouping.of(self.tie.codes[places], pd.factorize(documents)[0])
        is_part = np.zeros(len(self.cents), bool)
        is_part[places] = (claim[claim.sizes] > 1) & (documents != "").to_numpy()
        return is_part

    @cached_property
    def shares_day(self) -> Array:
        """With another bill of its tie."""
        shares: Array = (self.tie_day[self.tie_day.sizes] > 1) & ~np.isnan(self.day) & ~self.is_part
        return shares

    @property
    def repeats_amount(self) -> Array:
        """Of another bill of its tie."""
        return self._amounts.is_repeated

    @property
    def is_new_amount(self) -> Array:
        """The first of its tie with its amount."""
        return self._amounts.is_first

    @cached_property
    def _amounts(self) -> _Amounts:
        alike = self.tie.by(self.cents)  # It is not kept, as it is many times the size of the marks.
        return _Amounts(alike[alike.sizes] > 1, alike[alike.heads] == np.arange(len(self.cents)))

    @cached_property
    def _cited(self) -> Group:
        return Group({name: self.frame[name].to_numpy() for name in CITED_COLUMNS if name != "category"})

    @cached_property
    def category_names(self) -> Array:
        """Of each group of `category`."""
        return self.frame["category"].iloc[self.category.heads].to_numpy(object)

    def cited(self, places: Array) -> Group:
        categories = self.category_names[self.category.codes[places]]
        return Group(self._cited.take(places).columns | {"category": categories})

    def by(self, groups: Grouping, chosen: Array) -> Iterator[Group]:
        """The chosen bills, a group at a time."""
        return map(self.cited, groups.split(np.flatnonzero(chosen)))
