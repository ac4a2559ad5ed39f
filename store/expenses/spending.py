"""Queries on rows of expenses, which are found through their legislator and month."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import pyarrow as pa

from store.database import Db, Row, listed, tuples
from store.expenses import edits, payments
from store.expenses.edits import Edit
from store.expenses.scope import Scope
from store.months import Period

REPAYMENT_MONTHS = 12  # How long before its bill's month a repayment may be filed.
OfficeMonths = Sequence[tuple[int, int]]  # Each a legislator and a month.

# The party and the state are those of the row's month.
_ROWS = """SELECT * FROM (
    SELECT spending.*, legislators.code AS legislator_code, legislators.name,
        coalesce(seats.party, '') AS party, coalesce(seats.state, '') AS state,
        coalesce(vendors.code, '') AS vendor_code, coalesce(vendors.spelling, '') AS vendor_spelling
    FROM spending JOIN legislators ON legislators.id = spending.legislator
    LEFT JOIN seats ON seats.legislator = spending.legislator AND seats.month = spending.month
    LEFT JOIN vendors ON vendors.id = spending.vendor)"""
_IN_OFFICE_MONTHS = """(legislator, month) IN (
    SELECT json_extract(value, '$[0]'), json_extract(value, '$[1]') FROM json_each(:office_months))"""


@dataclass(frozen=True)
class Change:
    row: Row
    kind: str  # edited, removed, restored or repaid
    snapshot: int
    fields: dict[str, Edit]  # By column.


@dataclass(frozen=True)
class Paid:
    cents: int
    bills: int
    period: Period


@dataclass(frozen=True)
class RowSum:
    rows: int
    cents: int  # Net of repayments.
    repaid_cents: int


@dataclass(frozen=True)
class Ticks:
    """What came after one tick, up to and including another."""

    after: int
    through: int


@dataclass(frozen=True)
class Arrival:
    legislator: int
    cents: int
    rows: int


def months_with_claims(db: Db, legislator: int) -> list[int]:
    sql = "SELECT DISTINCT month FROM expenses WHERE legislator = ? AND removed_in IS NULL ORDER BY month"
    return db.column(sql, [legislator])


def _where(scope: Scope) -> str:
    return f"""month BETWEEN :first AND :last AND {scope.of_legislators} AND {scope.of_vendors}
        AND {scope.of_categories} AND {scope.of_single_rows} AND {scope.seated_in("month")}"""


def rows(db: Db, scope: Scope, *, with_doubtful: bool = False) -> Iterator[pa.Table]:
    params = scope.params | {"with_doubtful": with_doubtful}
    paid_in = "1"
    if scope.vendors:  # A vendor has no index of its own, so its payments say where to look.
        paid = payments.read(db, scope.period, vendors=scope.vendors)
        paid_in = _IN_OFFICE_MONTHS
        params["office_months"] = listed(tuples(paid[["legislator", "month"]]))
    return db.batches(
        f"""{_ROWS} WHERE removed_in IS NULL AND {_where(scope)} AND {paid_in}
        AND (:with_doubtful OR NOT is_doubtful) ORDER BY legislator, month, id""",
        params,
    )


def _within(scope: Scope) -> str:
    # The table is sifted first, which spares most rows the view's joins.
    return f"""spending WHERE id IN (SELECT id FROM expenses WHERE {_IN_OFFICE_MONTHS} AND {scope.of_vendors}
            AND (:day = '' OR day = :day))
        AND removed_in IS NULL AND NOT is_doubtful AND {scope.of_vendors} AND {scope.of_categories}
        AND {scope.of_single_rows}"""


def sum_of_rows(db: Db, scope: Scope, within: OfficeMonths) -> RowSum:
    """For a scope that picks single rows, of which no totals are kept."""
    sql = f"""SELECT count(*), coalesce(sum(cents - repaid_cents), 0), coalesce(sum(repaid_cents), 0)
        FROM {_within(scope)}"""
    return RowSum(*db.execute(sql, scope.params | {"office_months": listed(within)}).fetchone())


def largest_rows(db: Db, scope: Scope, within: OfficeMonths, limit: int, offset: int) -> list[Row]:
    """The largest rows of the scope's vendors and categories, within these offices' months."""
    return _page(db, scope, within, "cents DESC, legislator, month", limit, offset)


def latest_rows(db: Db, scope: Scope, within: OfficeMonths, limit: int, offset: int) -> list[Row]:
    """The same, by the month that they were claimed for and then by their own date."""
    return _page(db, scope, within, "month DESC, day DESC", limit, offset)


def _page(db: Db, scope: Scope, within: OfficeMonths, order: str, limit: int, offset: int) -> list[Row]:
    sql = f"SELECT id FROM {_within(scope)} ORDER BY {order}, id LIMIT :limit OFFSET :offset"
    params = scope.params | {"office_months": listed(within), "limit": limit, "offset": offset}
    return rows_by_id(db, db.column(sql, params))


def bills(db: Db, scope: Scope, within: OfficeMonths) -> list[Row]:
    """The few columns that a picture needs, the newest first."""
    sql = f"""SELECT id, legislator, month, day, cents FROM {_within(scope)} AND cents > 0
        ORDER BY month DESC, id"""
    return db.all(sql, scope.params | {"office_months": listed(within)})


def rows_by_id(db: Db, ids: Sequence[int]) -> list[Row]:
    """The rows in the order of their ids as given, removed ones included."""
    found = db.all(f"{_ROWS} WHERE id IN (SELECT value FROM json_each(?))", [listed(ids)])
    by_id = {row["id"]: row for row in found}
    return [by_id[row] for row in ids if row in by_id]


def paid_to(db: Db, legislator: int, vendor: int) -> Paid:
    """All that one office paid one vendor, net of repayments."""
    sql = """SELECT coalesce(sum(cents - repaid_cents), 0), count(*) FILTER (WHERE cents > 0),
            coalesce(min(month), 0), coalesce(max(month), 0)
        FROM spending WHERE id IN (SELECT id FROM expenses WHERE legislator = ? AND vendor = ?)
            AND removed_in IS NULL AND NOT is_doubtful"""
    cents, bills, first, last = db.execute(sql, [legislator, vendor]).fetchone()
    return Paid(cents, bills, Period(first, last))


def repayments_of(db: Db, row: Row) -> list[Row]:
    sql = f"""{_ROWS} WHERE legislator = :legislator AND month >= :month - {REPAYMENT_MONTHS}
        AND document = :document AND code = :code AND document != '' AND repaid_cents != 0
        AND removed_in IS NULL"""
    return list(db.query(sql, row))


def with_repayments(db: Db, ids: Sequence[int]) -> list[Row]:
    found = rows_by_id(db, ids)
    return list({row["id"]: row for first in found for row in [first, *repayments_of(db, first)]}.values())


def _changes(scope: Scope, news: Ticks | None, *, with_mass_removals: bool) -> tuple[str, Row]:
    conditions = [_where(scope)]
    if news:
        conditions.append("NOT is_history")
    if not with_mass_removals:
        conditions.append("NOT (is_mass_removal AND kind = 'removed')")
    seen = "snapshot > :after AND snapshot <= :through" if news else "1"
    # CROSS JOIN makes SQLite start from the changes, which are few.
    source = f"""(
            SELECT expense, kind, snapshot, fields, is_history, is_mass_removal
            FROM changes JOIN snapshots ON snapshots.id = snapshot WHERE {seen} AND {scope.of_legislators})
        CROSS JOIN spending ON spending.id = expense WHERE {" AND ".join(conditions)}"""
    return source, scope.params | (vars(news) if news else {})


def count_changes(db: Db, scope: Scope) -> int:
    source, params = _changes(scope, None, with_mass_removals=False)
    return int(db.value(f"SELECT count(*) FROM {source}", params))


def changes(
    db: Db,
    scope: Scope,
    limit: int = -1,
    offset: int = 0,
    *,
    news: Ticks | None = None,
    with_mass_removals: bool = False,
) -> list[Change]:
    """Changes of money first, since a respelled name is hardly news; then the newest first.

    Mass removals are left to their summary.
    """
    source, params = _changes(scope, news, with_mass_removals=with_mass_removals)
    page = db.execute(
        f"""SELECT expense, kind, snapshot, fields FROM {source}
        ORDER BY kind = 'edited' AND json_extract(fields, '$.cents') IS NULL
                AND json_extract(fields, '$.repaid_cents') IS NULL,
            snapshot DESC, abs(cents) + repaid_cents DESC, expense LIMIT :limit OFFSET :offset""",
        params | {"limit": limit, "offset": offset},
    ).fetchall()
    by_id = {row["id"]: row for row in rows_by_id(db, [expense for expense, *_ in page])}
    return [Change(by_id[expense], kind, seen, edits.decode(fields)) for expense, kind, seen, fields in page]


def arrivals(db: Db, scope: Scope, news: Ticks) -> list[Arrival]:
    """The new spending of each legislator, the largest first."""
    found = db.execute(
        f"""SELECT legislator, sum(cents) AS cents, sum(rows) FROM arrivals
        WHERE snapshot IN (SELECT id FROM snapshots WHERE id > :after AND id <= :through)
            AND {scope.of_legislators} AND {scope.of_vendors} GROUP BY legislator ORDER BY cents DESC""",
        scope.params | vars(news),
    )
    return [Arrival(*row) for row in found]
