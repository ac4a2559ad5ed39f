"""A selection's sums, split by any grouping."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from analysis.arrays import Array
from bot.answers.filters import Filters
from bot.answers.records import Records
from bot.answers.spending.question import Grouping
from bot.answers.spending.selection import Selection
from store.expenses import payees, seating, vendors
from store.expenses.cells import CATEGORY_NAMES, Mask
from store.expenses.vendors import Vendor
from store.facts import HOUSES
from store.facts.states import REGION_OF, REGIONS
from store.months import MONTHS_IN_YEAR, Period
from store.people.legislators import Legislator
from store.registers import prices

_REGION_NAMES = ["", *REGIONS]  # A region's key is its place here. The first is `seating.NONE`.


@dataclass(frozen=True)
class Group:
    name: str  # A party, state, house or category as filters name it; or a person's or vendor's name.
    filters: Filters | None  # Those that choose its rows. Nobody can ask for a private person's.
    person: Legislator | None = None
    vendor: Vendor | None = None
    period: Period | None = None
    months_with_data: int = 0  # Of that period.


@dataclass(frozen=True)
class Part:
    group: Group
    cents: int


def price_month(records: Records, houses: list[str]) -> int | None:
    """The month to whose prices amounts can be brought, if the index is loaded."""
    index = prices.index(records.db)
    return min(max(records.calendar(house).newest for house in houses), max(index)) if index else None


def month_weights(selection: Selection, prices_of: int | None) -> Array:
    if prices_of is None:
        return np.ones(len(selection.months))
    return np.array(list(prices.factors(selection.records.db, selection.months, prices_of).values()))


def keys_of_seats(selection: Selection, grouping: Grouping) -> NDArray[np.signedinteger[Any]]:
    """For a grouping by people or by time, the key of each account's month."""
    months = np.array(selection.months, int)[:, np.newaxis]
    keys: NDArray[np.signedinteger[Any]]
    if grouping is Grouping.PARTY:
        keys = selection.party
    elif grouping is Grouping.STATE:
        keys = selection.seating.state
    elif grouping is Grouping.REGION:
        of_label = [_REGION_NAMES.index(REGION_OF.get(label, "")) for label in selection.labels]
        keys = np.take(of_label, selection.seating.state)
    elif grouping is Grouping.HOUSE:
        keys = np.argmax([selection.records.people.in_house[house] for house in HOUSES], axis=0)
    elif grouping.is_of_time:
        keys = months if grouping is Grouping.MONTH else months // MONTHS_IN_YEAR
    else:
        keys = np.arange(selection.accounts)
    return np.broadcast_to(keys, (len(selection.months), selection.accounts))


def tally(selection: Selection, grouping: Grouping, weights: Array | None = None) -> "pd.Series[int]":
    """Cents by key, for each group with rows. `weights` scale each month's amounts.

    Rows that no group can claim are left out: those of an unknown party, state or vendor.
    """
    weights = np.ones(len(selection.months)) if weights is None else weights
    if grouping in (Grouping.CATEGORY, Grouping.VENDOR):
        cents, has_rows = _sum_cells(selection, grouping, weights)
    else:
        seats = np.nonzero(selection.has_rows)
        keys = keys_of_seats(selection, grouping)[seats]
        cents = np.bincount(keys, selection.cents[seats] * weights[seats[0]]).astype(float)
        has_rows = np.bincount(keys) > 0
    found = np.flatnonzero(has_rows)
    if grouping in (Grouping.PARTY, Grouping.VENDOR) or grouping.is_of_places:
        found = found[found != seating.NONE]
    return pd.Series(cents[found].round().astype(int), found)


def counts(selection: Selection, grouping: Grouping) -> "pd.Series[int]":
    """By key, the offices that paid each vendor, or else each group's rows."""
    if grouping is Grouping.VENDOR:
        accounts = selection.accounts
        ties = [
            kept.company.astype(int) * accounts + kept.legislator for _, kept in selection.cells_by_company()
        ]
        return pd.Series(
            np.unique(np.concatenate(ties)) // accounts if ties else [], dtype=int
        ).value_counts()
    found = selection.cells()
    if not found:
        return pd.Series(dtype=int)
    if grouping is Grouping.CATEGORY:
        keys = np.concatenate([kept.category for _, kept in found]).astype(int)
    else:
        of_seats = keys_of_seats(selection, grouping)
        keys = np.concatenate([of_seats[row].take(kept.legislator) for row, kept in found])
    return pd.Series(np.concatenate([kept.rows for _, kept in found])).groupby(keys).sum()


def _sum_cells(selection: Selection, grouping: Grouping, weights: Array) -> tuple[Array, Mask]:
    """The cents of each key, and whether it has rows."""
    is_by_vendor = grouping is Grouping.VENDOR
    size = vendors.id_limit(selection.records.db) if is_by_vendor else len(CATEGORY_NAMES)
    cents = np.zeros(size)
    has_rows = np.zeros(size, bool)
    for row, kept in selection.cells_by_company() if is_by_vendor else selection.cells():
        keys = (kept.company if is_by_vendor else kept.category).astype(np.intp)
        np.add.at(cents, keys, kept.cents * weights[row])
        has_rows[keys] = True
    return cents, has_rows


def group_of(selection: Selection, grouping: Grouping, key: int) -> Group:
    filters = selection.filters
    if grouping is Grouping.LEGISLATOR:
        person = selection.records.people.by_id[key]
        own = replace(filters, person=person, house="", state="") if person.is_member else None
        return Group(person.name, own, person=selection.as_then(key))
    if grouping is Grouping.VENDOR:
        vendor = payees.company(selection.records.db, key)
        return Group(
            vendor.name, None if vendor.is_person else replace(filters, cnpj=vendor.code), vendor=vendor
        )
    if grouping.is_of_time:
        whole = Period(key, key) if grouping is Grouping.MONTH else Period.of_year(key)
        period = Period(max(whole.first, selection.period.first), min(whole.last, selection.period.last))
        count = len([month for month in selection.months if period.first <= month <= period.last])
        return Group("", replace(filters, when=period), period=period, months_with_data=count)
    if grouping is Grouping.CATEGORY:
        return Group(CATEGORY_NAMES[key], replace(filters, category=CATEGORY_NAMES[key], without=frozenset()))
    if grouping is Grouping.HOUSE:
        return Group(list(HOUSES)[key], replace(filters, house=list(HOUSES)[key]))
    if grouping is Grouping.PARTY:
        return Group(selection.party_name(key), replace(filters, party=selection.party_name(key)))
    if grouping is Grouping.REGION:
        return Group(_REGION_NAMES[key], replace(filters, state=_REGION_NAMES[key]))
    return Group(selection.labels[key], replace(filters, state=selection.labels[key]))


def parts(selection: Selection, grouping: Grouping, sums: "pd.Series[int]") -> list[Part]:
    pairs = zip(sums.index.tolist(), sums.tolist(), strict=True)
    return [Part(group_of(selection, grouping, key), cents) for key, cents in pairs]


def largest_parts(selection: Selection, grouping: Grouping, count: int | None = None) -> list[Part]:
    """All of them; or the first `count`, of those above zero."""
    sums = tally(selection, grouping)
    ordered = (
        sums.sort_values(ascending=False, kind="stable") if count is None else sums[sums > 0].nlargest(count)
    )
    return parts(selection, grouping, ordered)
