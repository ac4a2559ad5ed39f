"""The rows behind a figure or a case."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import date
from itertools import groupby

import numpy as np
import pyarrow as pa

from bot.answers.cases import find_case
from bot.answers.filters import Amounts, Filters
from bot.answers.pages import MOST_PLACES, Page
from bot.answers.provenance import provenance
from bot.answers.records import Records
from bot.answers.spending import reach
from bot.answers.spending.selection import Selection
from bot.answers.spending.totals import Blank, Limits, Total, total_of
from store.database import Db, Row
from store.expenses import spending
from store.expenses.scope import Scope
from store.months import Period
from store.people.terms import month_of_day

PER_PAGE = MOST_PLACES
MONTHS_AROUND_A_DAY = 12  # A bill may be claimed for another month than that of its date.


@dataclass(frozen=True)
class RowsQuestion:
    filters: Filters = field(default_factory=Filters)
    case: str = ""  # Its rows, in place of the filters'.
    page: int = 1
    is_latest_first: bool = False
    amounts: Amounts = field(default_factory=Amounts)  # Of each row.
    day: str = ""  # The rows' own date, in place of the filters' period.
    is_of_members: bool = False  # Party leaders' offices are left out.
    places: int = 0  # On a page, if fewer than usual.

    @property
    def page_size(self) -> int:
        return self.places or PER_PAGE

    @property
    def picks_rows(self) -> bool:
        return bool(self.day) or self.amounts != Amounts()


@dataclass(frozen=True)
class Receipts:
    question: RowsQuestion
    total: Total | Blank
    page: Page
    rows: list[Row]  # Of the page.
    source: Scope | list[Row] = field(repr=False)  # Of all pages.

    def batches(self, db: Db) -> Iterator[pa.Table]:
        if isinstance(self.source, Scope):
            return spending.rows(db, self.source)
        return iter([pa.Table.from_pylist(self.source)])


def receipts(records: Records, question: RowsQuestion) -> Receipts:
    if question.case:
        return _of_case(records, question)
    if question.is_of_members and not _has_leaderships(records, question.filters):
        question = replace(question, is_of_members=False)
    if question.picks_rows:
        return _picked(records, question)
    selection = _selection(records, question, question.filters)
    total = total_of(selection)
    scope, size = selection.scope, question.page_size
    page = Page.nearest(question.page, size, total.rows if isinstance(total, Total) else 0)
    if question.is_latest_first:
        within = _latest_months(selection, page.offset + size) if page.count else []
        rows = spending.latest_rows(records.db, scope, within, size, page.offset)
    else:
        within = _leading_months(selection, page.offset + size) if page.count else []
        rows = spending.largest_rows(records.db, scope, within, size, page.offset)
    return Receipts(replace(question, filters=selection.filters, page=page.number), total, page, rows, scope)


def _has_leaderships(records: Records, filters: Filters) -> bool:
    houses = [] if filters.person else reach.houses_of(records, filters)
    return any(not account.is_member and account.house in houses for account in records.people.by_id.values())


def _selection(records: Records, question: RowsQuestion, filters: Filters) -> Selection:
    members = np.flatnonzero(records.people.are_members).tolist() if question.is_of_members else None
    return Selection(records, filters, among=members)


def _picked(records: Records, question: RowsQuestion) -> Receipts:
    """The rows within the amounts, or of the day. Where there are others but none such, the total is zero."""
    asked = searched = _selection(records, question, question.filters)
    if question.day:
        month = month_of_day(date.fromisoformat(question.day))
        around = Period(month - MONTHS_AROUND_A_DAY, month + MONTHS_AROUND_A_DAY)
        asked = _selection(records, question, replace(question.filters, when=Period(month, month)))
        searched = _selection(records, question, replace(question.filters, when=around))
    scope = replace(searched.scope, **vars(question.amounts), day=question.day)
    floor = question.amounts.least_cents
    within = [
        (office, searched.months[row])
        for row, kept in searched.cells()
        for office in np.unique(kept.legislator[kept.largest >= floor] if floor else kept.legislator).tolist()
    ]
    found = spending.sum_of_rows(records.db, scope, within)
    total = total_of(asked)
    if not asked.months:  # Rows of other months that bear its date are no answer for a month without data.
        return Receipts(
            replace(question, filters=asked.filters), total, Page(1, question.page_size, 0), [], scope
        )
    if found.rows or isinstance(total, Total):
        total = Total(found.cents, found.rows, found.repaid_cents, total.limits)
    page = Page.nearest(question.page, question.page_size, found.rows)
    in_order = spending.latest_rows if question.is_latest_first else spending.largest_rows
    rows = in_order(records.db, scope, within, question.page_size, page.offset) if found.rows else []
    return Receipts(replace(question, filters=asked.filters, page=page.number), total, page, rows, scope)


def _latest_months(selection: Selection, count: int) -> list[tuple[int, int]]:
    """The offices' months, from the newest back, until they hold this many rows."""
    within: list[tuple[int, int]] = []
    held = 0
    for row, found in groupby(sorted(selection.cells(), key=lambda pair: -pair[0]), lambda pair: pair[0]):
        for _, kept in found:
            within += [(office, selection.months[row]) for office in np.unique(kept.legislator).tolist()]
            held += int(kept.rows.sum())
        if held >= count:
            break
    return within


def _leading_months(selection: Selection, count: int) -> list[tuple[int, int]]:
    """The n largest rows lie in the months of the n cells whose own largest lead. Ties break alike."""
    found = selection.cells()
    largest = np.concatenate([kept.largest for _, kept in found])
    legislators = np.concatenate([kept.legislator for _, kept in found])
    months = np.repeat([selection.months[row] for row, _ in found], [len(kept) for _, kept in found])
    count = min(count, len(largest))
    contenders = np.flatnonzero(largest >= np.partition(largest, -count)[-count])
    leading = contenders[
        np.lexsort((months[contenders], legislators[contenders], -largest[contenders]))[:count]
    ]
    return list(zip(legislators[leading].tolist(), months[leading].tolist(), strict=True))


def _of_case(records: Records, question: RowsQuestion) -> Receipts:
    case = find_case(records, question.case)
    rows = [row for row in spending.with_repayments(records.db, case.rows) if not row["is_doubtful"]]
    period = Period(case.first_month, case.last_month)
    sources = provenance(records, case.house, *(row["source"] for row in rows))
    limits = Limits(period, sources, covered=period)
    repaid = sum(row["repaid_cents"] for row in rows)
    total = (
        Total(sum(row["cents"] for row in rows) - repaid, len(rows), repaid, limits)
        if rows
        else Blank(limits)
    )
    page = Page.nearest(question.page, PER_PAGE, len(rows))
    return Receipts(question, total, page, page.of(sorted(rows, key=lambda row: -row["cents"])), rows)
