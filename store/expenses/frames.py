"""Stored records as the frames that the analysis takes, in an order that owes nothing to our ids."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from store.database import Db, listed
from store.expenses import cells, coverage, packed, payments
from store.expenses.adjustments import Adjustment, category_of
from store.expenses.aggregates import calendar
from store.expenses.cells import Layer
from store.facts import HOUSES
from store.fetch.tax_ids import ROOT_LENGTH
from store.labels import as_text
from store.months import ALL_TIME, Period
from store.registers import prices

WIDESPREAD_DOUBT = 0.1  # Of the offices with rows in a category's month.
_FACTOR_DECIMALS = 9
_DOCUMENT = ["legislator", "code", "document"]
_SUBSTANCE = [
    "month",
    "day",
    "cents",
    "code",
    "face_cents",
    "repaid_cents",
    "instalment",
    "document",
    "number",
]
_COLUMNS = ["legislator", "vendor", *_SUBSTANCE]
_MEMBERS = "SELECT id FROM legislators WHERE house = :house AND is_member"


def expenses(db: Db, house: str, period: Period) -> pd.DataFrame:
    """Members' current rows, less doubtful ones. Each repayment is netted into the rows it repays.

    Beside its `category`, each has its house's own `code`, which the papers' reproductions group by.
    """
    rows = _in_published_order(db, _counted(db, house, period))
    rows = _net_of_repayments(rows).drop(columns="repaid_cents").reset_index(drop=True)
    base = min(period.last, calendar(db, house).newest)
    return _with_category_and_real(db, house, rows, base)


def bills_elsewhere(db: Db, house: str, other: str, period: Period) -> pd.DataFrame:
    """Another house's current rows at the companies and people that this house paid too."""
    own = payments.read(db, period, house)
    paid = own.loc[own["legislator"].isin(db.column(_MEMBERS, {"house": house})), "vendor"].unique().tolist()
    rows = _in_published_order(db, _counted(db, other, period, paid))
    rows = _net_of_repayments(rows).drop(columns="repaid_cents")
    base = min(period.last, calendar(db, house).newest)
    return _with_category_and_real(db, other, rows[rows["cents"] > 0].reset_index(drop=True), base)


def _counted(db: Db, house: str, period: Period, vendors: list[int] | None = None) -> pd.DataFrame:
    """Members' rows as the view `spending` has them, less doubtful ones. With `vendors`, only theirs."""
    files = db.execute(
        "SELECT DISTINCT year, source FROM house_totals WHERE house = ? AND month BETWEEN ? AND ?",
        [house, period.first, period.last],
    ).fetchall()
    members = pa.array(db.column(_MEMBERS, {"house": house}), pa.int32())
    tables = [packed.no_rows(_COLUMNS)]
    for year, source in files:
        table = packed.table(db, packed.YearFile(house, year, source), _COLUMNS)
        is_in_period = pc.is_in(table["month"], pa.array(range(period.first, period.last + 1), pa.int32()))
        tables.append(table.filter(pc.and_(is_in_period, pc.is_in(table["legislator"], members))))
    rows = packed.by_id(pa.concat_tables(tables))
    rows = _adjusted(db, house, [year for year, _ in files], rows, vendors)
    return rows.assign(day=_day_numbers(db, rows["day"]), code=as_text(rows["code"])).reset_index()


def _adjusted(
    db: Db, house: str, years: list[int], rows: pd.DataFrame, vendors: list[int] | None
) -> pd.DataFrame:
    is_set_aside = f"reason IN ('{Adjustment.DOUBTFUL}', '{Adjustment.DUPLICATE}')"
    table = db.bulk_table(
        {"id": "expense", "cents": "cents", "vendor": "vendor", "is_set_aside": is_set_aside},
        "FROM adjustments WHERE house = ? AND year IN (SELECT value FROM json_each(?))",
        [house, listed(years)],
    )
    places = rows.index.get_indexer(pd.Index(table["id"].to_numpy()))
    adjustments = packed.by_id(table)[places >= 0]
    places = places[places >= 0]
    has_no_vendor = rows["vendor"] == 0
    for name in ("cents", "vendor"):
        values = rows[name].to_numpy(copy=True)
        values[places] = adjustments[name]
        rows[name] = values
    is_wanted = np.ones(len(rows), bool)
    is_wanted[places] = adjustments["is_set_aside"] == 0
    if vendors is not None:
        is_wanted &= rows["vendor"].isin(vendors).to_numpy()
    # An airline that is known only by a ticket's name is an inference, and no ground for a case.
    rows["vendor"] = rows["vendor"].mask(has_no_vendor, 0)
    return rows if is_wanted.all() else rows[is_wanted]


def _day_numbers(db: Db, days: pd.Series) -> NDArray[np.float64]:
    """Since 1 January 1970, or NaN. SQLite reads them, as it does for every other question."""
    places, distinct = pd.factorize(days)
    sql = "SELECT cast(julianday(value) - julianday('1970-01-01') AS INTEGER) FROM json_each(?) ORDER BY key"
    return np.array(db.column(sql, [listed(distinct)]), float)[places]


def _with_category_and_real(db: Db, house: str, rows: pd.DataFrame, base: int) -> pd.DataFrame:
    inflation = prices.factors(db, rows["month"].unique().tolist(), base)
    # Rounded, so that it does not matter which month a price series took as its base.
    factors = rows["month"].map(
        {month: round(factor, _FACTOR_DECIMALS) for month, factor in inflation.items()}
    )
    categories = category_of(HOUSES[house], rows["code"]).cat.remove_unused_categories()
    return rows.assign(category=categories, real=rows["cents"] * factors)


def _in_published_order(db: Db, rows: pd.DataFrame) -> pd.DataFrame:
    """The rows sorted by what the portal says of each."""
    offices = pd.Index(db.column("SELECT id FROM legislators ORDER BY code"))
    payees = pd.Index(_all_vendors(db)["id"].to_numpy())
    keys = pa.table(
        {
            "office": offices.get_indexer(pd.Index(rows["legislator"])),
            **{name: rows[name] for name in _SUBSTANCE},
            "payee": payees.get_indexer(pd.Index(rows["vendor"])),
        }
    )
    order = pc.sort_indices(keys, [(name, "ascending") for name in keys.column_names]).to_numpy()
    return rows.take(order).reset_index(drop=True)


def _all_vendors(db: Db, *columns: str) -> pa.Table:
    """In order, with their `id`. A private vendor goes by name, as its code depends on the home."""
    names = ["id", *columns]
    expressions = {name: name for name in names} | {"key": "iif(is_person, name, code)"}
    table = db.bulk_table(expressions, "FROM vendors")
    return table.sort_by([("key", "ascending"), ("id", "ascending")]).select(names)


def _net_of_repayments(rows: pd.DataFrame) -> pd.DataFrame:
    repayments = rows[rows["repaid_cents"] != 0]
    owed = repayments.groupby(_DOCUMENT)["repaid_cents"].sum().to_dict()
    is_original = rows["document"].isin(set(repayments["document"]) - {""}) & (rows["cents"] > 0)
    cents = rows["cents"].to_numpy(copy=True)
    for place, *keys, amount in rows.loc[is_original, [*_DOCUMENT, "cents"]].itertuples(name=None):
        document = tuple(keys)
        if document in owed:
            taken = min(amount, owed[document])
            cents[place] -= taken
            owed[document] -= taken
    # What no invoice absorbs stays as a credit in its own month.
    for place, *keys in repayments[_DOCUMENT].itertuples(name=None):
        cents[place] -= owed.pop(tuple(keys), 0)
    netted = rows.assign(cents=cents)
    return netted[netted["cents"] != 0]


def vendors(db: Db, house: str, period: Period) -> pd.DataFrame:
    """By id, the vendors that any house had paid by the period's end. A company's `code` is its CNPJ."""
    paid = payments.read(db, Period(ALL_TIME.first, period.last))
    own_offices = db.column("SELECT id FROM legislators WHERE house = ?", [house])
    by_others = paid[(paid["month"] >= period.first) & ~paid["legislator"].isin(own_offices)]
    table = packed.by_id(_all_vendors(db, "code", "is_person", "is_valid", "name"))
    table = table.astype({"code": str, "name": str, "is_person": bool, "is_valid": bool})
    first_months = paid.groupby("vendor")["month"].min()
    table = table[table.index.isin(first_months.index)]
    table = table.assign(
        first_month=first_months.reindex(table.index).astype(int),
        elsewhere=by_others.groupby("vendor")["legislator"].nunique().reindex(table.index, fill_value=0),
    )
    companies = table["code"].where(table["is_person"], table["code"].str.slice(0, ROOT_LENGTH))
    roots, _ = pd.factorize(companies)
    names = companies.map(_names_then(db, house, period)).fillna(table["name"]).astype(str)
    return table.assign(name=names, root=np.add(roots, 1))  # 0 stands for no vendor.


def _names_then(db: Db, house: str, period: Period) -> dict[str, str]:
    """By the root of each company's CNPJ, its main name in these years, which no later year can change."""
    sql = f"""SELECT substr(code, 1, {ROOT_LENGTH}), payees.name FROM payees JOIN vendors ON id = company
        WHERE house = ? AND year BETWEEN ? / 12 AND ? / 12 AND NOT is_person ORDER BY cents, payees.name"""
    return db.pairs(sql, [house, period.first, period.last])


def members(db: Db, house: str) -> pd.DataFrame:
    sql = "SELECT id, code, party, state FROM legislators WHERE house = ? AND is_member ORDER BY code"
    return db.frame(sql, [house]).set_index("id")


def spenders(db: Db, house: str, period: Period) -> list[int]:
    """The accounts with any rows, be they only doubtful ones."""
    layers = [cells.frame(db, layer, house, period) for layer in (Layer.BY_CATEGORY, Layer.DOUBTFUL)]
    accounts: list[int] = pd.concat(layers)["legislator"].unique().tolist()
    return accounts


def seats(db: Db, house: str, period: Period) -> pd.DataFrame:
    """Members' days in office, where they are known, from the start of the period on."""
    sql = f"""SELECT legislator, month, days_in_office FROM seats
        WHERE legislator IN ({_MEMBERS}) AND month >= :first AND days_in_office IS NOT NULL"""
    return db.frame(sql, {"house": house, "first": period.first}).astype(int)


def gaps(db: Db, house: str) -> pd.DataFrame:
    """The categories' months that the house as a whole lacks. A doubt about a few offices is not one."""
    lacking = {
        (gap.category, gap.month)
        for gap in coverage.gaps(db, house)
        if gap.reason != coverage.Lack.DOUBTFUL or _share_in_doubt(db, house, gap) >= WIDESPREAD_DOUBT
    }
    return pd.DataFrame(sorted(lacking), columns=["category", "month"]).astype(
        {"category": str, "month": int}
    )


def _share_in_doubt(db: Db, house: str, gap: coverage.Gap) -> float:
    """Of the offices with rows in the gap's category and month."""

    def offices(layer: Layer) -> set[int]:
        category = cells.CATEGORY_NAMES.index(gap.category)
        found = cells.read(db, layer, [house], [gap.month])
        return {office for _, own in found for office in own.legislator[own.category == category].tolist()}

    in_doubt = offices(Layer.DOUBTFUL)
    return len(in_doubt) / max(len(in_doubt | offices(Layer.BY_CATEGORY)), 1)


def doubts(db: Db, house: str) -> pd.DataFrame:
    """The offices' months in which a category's rows are set aside."""
    found = cells.frame(db, Layer.DOUBTFUL, house).drop(columns="cents")
    return found.drop_duplicates(ignore_index=True).astype({"category": str})
