"""The sums that answers read, rewritten with each snapshot."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from store.database import Db, Row
from store.expenses import cells, payments, visits
from store.expenses.adjustments import Adjustment
from store.expenses.cells import CATEGORY_NAMES, Layer
from store.grouping import summed
from store.months import Calendar, Period
from store.records.loads import CHANGED_ROWS


def fingerprint(db: Db, last_month: int) -> list[Row]:
    """It changes whenever any house's expenses up to this month do: it holds their sums and last ticks."""
    return db.all(
        f"""SELECT house, year, month, code, source, cents, rows, is_doubtful, (
            SELECT max(id) FROM snapshots WHERE snapshots.year = sums.year
                AND snapshots.source = iif(sums.source = '', house, sums.source) AND {CHANGED_ROWS}) AS tick
        FROM house_totals AS sums WHERE month <= ?""",
        [last_month],
    )


def count_rows(db: Db, house: str, period: Period) -> int:
    sql = "SELECT total(rows) FROM house_totals WHERE house = ? AND month BETWEEN ? AND ?"
    return int(db.value(sql, [house, period.first, period.last]))


def calendar(db: Db, house: str) -> Calendar:
    sql = """SELECT month, total(rows) FILTER (WHERE source = ''), total(rows) FROM house_totals
        WHERE house = ? GROUP BY month"""
    volumes = db.execute(sql, [house]).fetchall()
    # A month of which only the supplement has come is barely begun, however many rows that is.
    own = {month: int(own_rows) for month, own_rows, _ in volumes}
    with_supplement = {month: int(all_rows) for month, _, all_rows in volumes}
    rows_by_month = own if any(own.values()) else with_supplement
    return Calendar.from_volume(rows_by_month, visits.half_fetched_months(db, house))


@dataclass(frozen=True)
class Sums:
    """One house's year, as the tables of these names hold it."""

    layers: dict[Layer, pd.DataFrame]
    house_totals: pd.DataFrame
    payments: pd.DataFrame
    payees: pd.DataFrame


def sum_up(rows: pd.DataFrame) -> Sums:
    """`rows` all count, and have `category`, `company`, `adjustment`, `is_named` and `is_doubtful`."""
    cents = rows["cents"].mask(rows["is_doubtful"], 0)
    repaid = rows["repaid_cents"].mask(rows["is_doubtful"], 0)
    amounts = rows[["month", "legislator", "vendor", "company", "vendor_name"]].assign(
        category=rows["category"].cat.codes,
        cents=cents - repaid,
        repaid_cents=repaid,
        largest=cents.mask(rows["is_doubtful"], np.iinfo(np.int64).min),
        rows=~rows["is_doubtful"],
        doubtful_rows=rows["is_doubtful"],
    )
    by_company = _summed(amounts, "month", "legislator", "category", "company")
    by_category = _summed(by_company, "month", "legislator", "category")
    is_short = rows["adjustment"] == Adjustment.DEDUCTION_TWICE
    shortfalls = amounts[is_short].assign(cents=(rows["face_cents"] - rows["cents"])[is_short])
    repayments = by_company[by_company["repaid_cents"] != 0]
    doubts = by_company[by_company["doubtful_rows"] > 0]
    layers = {
        Layer.BY_CATEGORY: by_category[by_category["rows"] > 0].assign(company=0),
        Layer.BY_COMPANY: by_company[by_company["rows"] > 0],
        Layer.REPAID: repayments.assign(cents=repayments["repaid_cents"]),
        Layer.SHORTFALL: _summed(shortfalls, "month", "legislator", "category", "company"),
        Layer.NAMED: _summed(amounts[rows["is_named"]], "month", "legislator", "category", "company"),
        Layer.DOUBTFUL: doubts.assign(rows=doubts["doubtful_rows"]),
    }
    return Sums(
        layers,
        house_totals=_house_totals(rows),
        payments=_payments(amounts),
        payees=_payees(amounts),
    )


def rewrite(db: Db, house: str, year: int, sums: Sums) -> None:
    cells.rewrite(db, house, year, sums.layers)
    payments.rewrite(db, house, year, sums.payments)
    for table, rows in (("house_totals", sums.house_totals), ("payees", sums.payees)):
        db.table(table).delete_where("house = ? AND year = ?", [house, year])
        db.append(table, rows.assign(house=house, year=year))


def _summed(amounts: pd.DataFrame, *keys: str) -> pd.DataFrame:
    sums = dict.fromkeys(["cents", "repaid_cents", "rows", "doubtful_rows"], np.add)
    return summed(amounts, list(keys), **sums, largest=np.maximum)


def _category_names(sums: pd.DataFrame) -> pd.Index:
    return pd.Index(CATEGORY_NAMES).take(sums["category"].to_numpy())


def _house_totals(rows: pd.DataFrame) -> pd.DataFrame:
    sound = rows.assign(cents=rows["cents"].mask(rows["is_doubtful"], 0), rows=True)
    sums = dict.fromkeys(["cents", "published_cents", "rows"], np.add)
    return summed(sound, ["month", "code", "source"], **sums, is_doubtful=np.logical_or)


def _payments(amounts: pd.DataFrame) -> pd.DataFrame:
    sums = summed(amounts, ["vendor", "legislator", "month"], cents=np.add, rows=np.add)
    return sums[sums["vendor"] != 0]


def _payees(amounts: pd.DataFrame) -> pd.DataFrame:
    by_name = summed(amounts, ["company", "category", "vendor_name"], cents=np.add)
    names = by_name[by_name["company"] != 0].rename(columns={"vendor_name": "name"})
    return names.assign(category=_category_names(names))
