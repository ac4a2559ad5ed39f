"""Everything about expenses that follows from the published rows and the facts, and can be made again."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa

from store import facts
from store.database import Db, listed
from store.expenses import aggregates, airlines, caps, coverage, packed, payees
from store.expenses.adjustments import OWN_FILE, Adjustment, adjust, without
from store.expenses.diff import SUBSTANCE, twins
from store.facts import HOUSES
from store.grouping import Integers
from store.months import year_of

# Raise it when the same rows and facts would give other tables; every home then derives them again.
VERSION = 5
_STAMP_NOTE = "derived from"
_COLUMNS = [
    *["legislator", "month", "code", "vendor", "vendor_name", "day", "document", "instalment"],
    *["cents", "face_cents", "repaid_cents", "refused_cents"],
]


def rebuild_if_stale(db: Db) -> None:
    if db.recall(_STAMP_NOTE) == _stamp():
        return
    with db.writing():
        if db.recall(_STAMP_NOTE) != _stamp():  # Another process may have done it while we waited.
            rebuild(db)


def _stamp() -> str:
    return f"{VERSION} {facts.digest()}"


def rebuild(db: Db) -> None:
    with db.writing():
        db.execute("DELETE FROM categories")
        db.table("categories").insert_all(
            {"house": house.name, "code": code, "category": category}
            for house in HOUSES.values()
            for code, category in house.codes.items()
        )
        for house in facts.houses_with(facts.Ability.EXPENSES):
            for year in packed.pack_again(db, house):
                _derive_year(db, house, year)
            refresh_house(db, house)
        db.remember(_STAMP_NOTE, _stamp())


@contextmanager
def refreshing(db: Db, update: packed.Update) -> Iterator[None]:
    """Save a change to a year's packed rows, and derive the year again. Use inside a transaction.

    They are packed and summed on another thread, while the block makes the same change to `expenses`.
    """
    house, year = update.file.house, update.file.year
    rows = _current_rows(db, house, year, update)
    with ThreadPoolExecutor(1) as pool:
        contents = pool.submit(update.compressed)
        derived = pool.submit(_derived, house, rows, _context(db, house, year, rows))
        del rows
        yield
        packed.save(db, update.file, contents.result())
    _write(db, house, year, derived.result())
    for other in _years_with_strays(db, house, year):
        _derive_year(db, house, other)
    refresh_house(db, house)


def refresh_house(db: Db, house: str) -> None:
    """What is read off a house's totals across years."""
    coverage.rewrite(db, house)
    caps.rewrite(db, house)


def _current_rows(db: Db, house: str, year: int, unsaved: packed.Update | None = None) -> pd.DataFrame:
    """Those of all its files, by id."""
    files = packed.files_of(db, house, year, unsaved) or [packed.YearFile(house, year, OWN_FILE)]
    tables = [packed.table(db, file, _COLUMNS, unsaved) for file in files]
    rows = packed.by_id(pa.concat_tables(tables))
    places = np.repeat(np.arange(len(files), dtype=np.int8), list(map(len, tables)))
    sources = pd.Categorical.from_codes(places, pd.Index([file.source for file in files]))
    return rows.assign(source=sources).astype({"refused_cents": "float64"})


def _years_with_strays(db: Db, house: str, year: int) -> list[int]:
    """Other years whose files hold rows of this one."""
    return db.column(
        """SELECT year FROM house_totals WHERE house = :house AND year != :year AND month / 12 = :year
        UNION SELECT adjustments.year FROM adjustments JOIN expenses ON expenses.id = expense
        WHERE house = :house AND adjustments.year != :year AND reason = :duplicate AND month / 12 = :year""",
        {"house": house, "year": year, "duplicate": Adjustment.DUPLICATE},
    )


def _strays_filed_twice(db: Db, house: str, year: int, rows: pd.DataFrame) -> pd.Index:
    """Rows of another year's months that the file of that year has too."""
    strays = rows[year_of(rows["month"]) != year]
    found = rows.index[:0]
    for other in year_of(strays["month"]).unique().tolist():
        at_home = _current_rows(db, house, other)
        at_home = at_home[at_home["month"].isin(strays["month"].unique())]
        found = found.union(twins(at_home, strays, [*SUBSTANCE, "vendor", "day"]).index)
    return found


def _derive_year(db: Db, house: str, year: int) -> None:
    published = _current_rows(db, house, year)
    _write(db, house, year, _derived(house, published, _context(db, house, year, published)))


@dataclass(frozen=True)
class _Context:
    """What the database knows that a year's own rows do not say."""

    filed_twice: pd.Index
    house_vendors: list[int]  # The houses themselves, which are no vendors.
    named_tickets: pd.Index  # Those that give only their airline's name.
    vendors: "pd.Series[int]"  # Of each row, as it counts.
    companies: Integers  # Of each row.


@dataclass(frozen=True)
class _Derived:
    adjustments: pd.DataFrame
    sums: aggregates.Sums


def _context(db: Db, house: str, year: int, published: pd.DataFrame) -> _Context:
    own_cnpjs = [cnpj for other in HOUSES.values() for cnpj in other.own_cnpjs]
    houses = db.column(
        "SELECT id FROM vendors WHERE code IN (SELECT value FROM json_each(?))", [listed(own_cnpjs)]
    )
    vendors = published["vendor"].mask(published["vendor"].isin(houses), 0)
    named = airlines.named_vendors(db, HOUSES[house], published)
    vendors.loc[named.index] = named.astype(vendors.dtype)
    filed_twice = _strays_filed_twice(db, house, year, published)
    return _Context(filed_twice, houses, named.index, vendors, payees.companies_of(db, vendors))


def _derived(house: str, published: pd.DataFrame, context: _Context) -> _Derived:
    """It uses no database, so it may run on another thread."""
    rows = adjust(HOUSES[house], published, context.filed_twice)
    is_paid_to_a_house = rows["vendor"].isin(context.house_vendors)
    rows = rows.assign(
        vendor=context.vendors,
        is_named=rows.index.isin(context.named_tickets),
        company=context.companies,
        is_doubtful=rows["adjustment"] == Adjustment.DOUBTFUL,
    )
    adjusted = rows[(rows["adjustment"] != Adjustment.NONE) | is_paid_to_a_house | rows["is_named"]]
    counted = without(rows, adjusted.index[adjusted["adjustment"] == Adjustment.DUPLICATE])
    adjustments = adjusted[["cents", "vendor"]].assign(expense=adjusted.index, reason=adjusted["adjustment"])
    return _Derived(adjustments, aggregates.sum_up(counted))


def _write(db: Db, house: str, year: int, derived: _Derived) -> None:
    db.table("adjustments").delete_where("house = ? AND year = ?", [house, year])
    db.append("adjustments", derived.adjustments.assign(house=house, year=year))
    aggregates.rewrite(db, house, year, derived.sums)
