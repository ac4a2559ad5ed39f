"""Sums by office, month, category and company, stored as arrays.

A question may filter and group by any of these. SQL takes a second to group a million sums, and NumPy
a few milliseconds, so a month's sums are read whole and sifted in memory. A question about one company or
one office reads a shelf instead: a year's cells of that one and of a few others.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Literal, TypeAlias, get_args

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from store.database import Db, Row, listed
from store.facts import HOUSES
from store.facts.house import OTHER_CATEGORY
from store.grouping import Integers, runs, shelved
from store.months import ALL_TIME, Period

Mask: TypeAlias = NDArray[np.bool_]

# A cell holds its category's place in this list. The list changes only with the houses' codes,
# and then all cells are derived again.
CATEGORY_NAMES = sorted(
    {OTHER_CATEGORY, *(name for house in HOUSES.values() for name in house.codes.values())}
)
_TYPES = {
    "legislator": "<i4",
    "category": "u1",
    "company": "<i4",
    "cents": "<i8",
    "rows": "<i4",
    "largest": "<i8",
}
_MONTH_TYPE = "<i4"
SHELVES = 128  # For companies, and as many for legislators.


class Layer(StrEnum):
    BY_CATEGORY = "by_category"  # The rows that count, with no company: a fifth as many cells.
    BY_COMPANY = "by_company"
    REPAID = "repaid"  # `cents` is what was repaid.
    SHORTFALL = "shortfall"  # `cents` is what bills seem to lack, since their deduction was taken twice.
    NAMED = "named"  # The tickets that count as their airline's by its name alone.
    DOUBTFUL = "doubtful"  # The rows that are set aside.


# The two large layers are stored without what is never read from them.
_LEFT_OUT = {Layer.BY_CATEGORY: ("company",), Layer.BY_COMPANY: ("rows", "largest")}
ShelvedBy: TypeAlias = Literal["company", "legislator"]


@dataclass(frozen=True)
class Cells:
    """Arrays of one length, but for those that their layer leaves out, which are empty."""

    legislator: Integers
    category: Integers
    company: Integers  # 0 for none.
    cents: Integers  # Net of repayments.
    rows: Integers
    largest: Integers  # The largest row's amount.

    def __len__(self) -> int:
        return len(self.cents)

    def __getitem__(self, places: Integers | slice) -> "Cells":
        return Cells(*(values[places] if len(values) else values for values in vars(self).values()))

    def where(self, is_kept: Mask) -> "Cells":
        return self if is_kept.all() else self[np.flatnonzero(is_kept)]


def _cells(blobs: Sequence[bytes]) -> Cells:
    return Cells(*map(np.frombuffer, blobs, _TYPES.values()))


def read(db: Db, layer: Layer, houses: Sequence[str], months: Sequence[int]) -> Iterator[tuple[int, Cells]]:
    """Months with their cells. A month comes once for each house and file that has it."""
    sql = f"""SELECT month, {", ".join(_TYPES)} FROM cells WHERE layer = ?
        AND house IN (SELECT value FROM json_each(?)) AND month IN (SELECT value FROM json_each(?))"""
    for month, *blobs in db.execute(sql, [layer, listed(houses), listed(months)]):
        yield month, _cells(blobs)


def read_shelf(
    db: Db, field: ShelvedBy, key: int, houses: Sequence[str], months: Sequence[int]
) -> Iterator[tuple[int, Cells]]:
    """As `read` gives `Layer.BY_COMPANY`, with nothing left out, but only where `field` is `key`."""
    sql = f"""SELECT month, {", ".join(_TYPES)} FROM shelves WHERE field = ? AND shelf = ?
        AND house IN (SELECT value FROM json_each(?)) AND last_month >= ? AND first_month <= ?"""
    wanted = set(months)
    params = [field, key % SHELVES, listed(houses), min(wanted, default=0), max(wanted, default=0)]
    for month_blob, *blobs in db.execute(sql, params):
        shelf = _cells(blobs)
        places = np.flatnonzero(getattr(shelf, field) == key)
        own = shelf[places]
        for month, run in runs(np.frombuffer(month_blob, _MONTH_TYPE)[places]):
            if month in wanted:
                yield month, own[run]


def frame(db: Db, layer: Layer, house: str, period: Period = ALL_TIME) -> pd.DataFrame:
    """A house's `cents` by `legislator`, `category` and `month`. Several rows may share all three."""
    sql = "SELECT DISTINCT month FROM cells WHERE layer = ? AND house = ? AND month BETWEEN ? AND ?"
    months = db.column(sql, [layer, house, period.first, period.last])
    found = list(read(db, layer, [house], months))

    def joined(arrays: Iterable[Integers]) -> Integers:
        return np.concatenate([np.empty(0, np.int64), *arrays])

    categories = joined(cells.category for _, cells in found)
    return pd.DataFrame(
        {
            "legislator": joined(cells.legislator for _, cells in found),
            "category": pd.Categorical.from_codes(categories, pd.Index(CATEGORY_NAMES)),
            "month": joined(np.full(len(cells), month) for month, cells in found),
            "cents": joined(cells.cents for _, cells in found),
        }
    )


def rewrite(db: Db, house: str, year: int, layers: dict[Layer, pd.DataFrame]) -> None:
    """Each frame has the fields of `Cells` and `month`, and is in order of month."""
    for table in ("cells", "shelves"):
        db.table(table).delete_where("house = ? AND year = ?", [house, year])
    for layer, frame in layers.items():
        months = frame["month"].to_numpy(_MONTH_TYPE)
        whole = Cells(*(frame[name].to_numpy(dtype) for name, dtype in _TYPES.items()))
        left_out = dict.fromkeys(_LEFT_OUT.get(layer, ()), b"")
        db.table("cells").insert_all(
            {"layer": layer, "house": house, "month": month, "year": year} | _blobs(whole[run]) | left_out
            for month, run in runs(months)
        )
        if layer is Layer.BY_COMPANY:
            for field in get_args(ShelvedBy):
                shelves = _shelves(whole, months, field)
                db.table("shelves").insert_all(shelf | {"house": house, "year": year} for shelf in shelves)


def _shelves(whole: Cells, months: Integers, field: ShelvedBy) -> Iterator[Row]:
    for shelf, places in shelved(getattr(whole, field), SHELVES):
        held = months[places]
        span = {"first_month": int(held[0]), "last_month": int(held[-1]), "month": held.tobytes()}
        yield {"field": field, "shelf": shelf} | span | _blobs(whole[places])


def _blobs(cells: Cells) -> Row:
    return {name: values.tobytes() for name, values in vars(cells).items()}
