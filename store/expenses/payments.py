"""What each office paid each vendor in each month, stored as arrays.

There is one such sum for every two bills, which is too many to write and to scan as rows of a table.
A question about a few vendors reads only their shelves.
"""

from collections.abc import Collection, Iterator

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from store.database import Db
from store.grouping import shelved
from store.months import ALL_TIME, Period

SHELVES = 32
# `cents` is net of repayments. Doubtful rows make a payment, but add to neither `rows` nor `cents`.
_FIELDS = {"vendor": "<i4", "legislator": "<i4", "month": "<i4", "rows": "<i4", "cents": "<i8"}
_PAYMENT = np.dtype(list(_FIELDS.items()))


def rewrite(db: Db, house: str, year: int, sums: pd.DataFrame) -> None:
    """`sums` are those of the files of this year."""
    db.table("payments").delete_where("house = ? AND year = ?", [house, year])
    paid = np.rec.fromarrays([sums[name].to_numpy() for name in _FIELDS], _PAYMENT)
    for shelf, places in shelved(paid["vendor"], SHELVES):
        held = paid.take(places)
        span = [int(held["month"].min()), int(held["month"].max())]
        row = [shelf, house, year, *span, held.tobytes()]
        db.execute("INSERT INTO payments VALUES (?, ?, ?, ?, ?, ?)", row)


def read(
    db: Db, period: Period = ALL_TIME, house: str = "", vendors: Collection[int] | None = None
) -> pd.DataFrame:
    """The payments of a period, by one house or by all, to these vendors or to any."""
    # As bytes, since NumPy would join records one field of one record at a time.
    content = b"".join(shelf.data for shelf in _shelves(db, period, house, vendors))
    return pd.DataFrame(np.frombuffer(content, _PAYMENT))


def pairs(
    db: Db, period: Period = ALL_TIME, house: str = "", vendors: Collection[int] | None = None
) -> list[tuple[int, int]]:
    """Each legislator with each vendor that the office paid. It holds one shelf in memory at a time."""
    found: list[tuple[int, int]] = []
    for paid in _shelves(db, period, house, vendors):
        limit = int(paid["legislator"].max(initial=0)) + 1
        paid_to, offices = np.divmod(
            pd.unique(paid["vendor"].astype(int) * limit + paid["legislator"]), limit
        )
        found += zip(offices.tolist(), paid_to.tolist(), strict=True)
    return found


def _shelves(
    db: Db, period: Period, house: str, vendors: Collection[int] | None
) -> Iterator[NDArray[np.void]]:
    sql = """SELECT content FROM payments WHERE shelf = :shelf AND :house IN ('', house)
        AND last_month >= :first AND first_month <= :last"""
    shelves = range(SHELVES) if vendors is None else {int(vendor) % SHELVES for vendor in vendors}
    wanted = np.fromiter(vendors or (), int)
    for shelf in shelves:
        contents = db.column(sql, {"shelf": shelf, "house": house} | vars(period))
        paid = np.frombuffer(b"".join(contents), _PAYMENT)
        is_kept = (paid["month"] >= period.first) & (paid["month"] <= period.last)
        if vendors is not None:
            is_kept &= np.isin(paid["vendor"], wanted)
        yield paid.compress(is_kept)
