"""What was edited, removed, restored or repaid."""

from dataclasses import dataclass, replace

from bot.answers.filters import Filters
from bot.answers.pages import Page
from bot.answers.provenance import Provenance, provenance
from bot.answers.records import Records
from bot.answers.spending import reach
from bot.answers.spending.totals import unplaced_among
from bot.answers.spending.unplaced import Unplaced
from store.expenses import spending
from store.expenses.spending import Change
from store.months import ALL_TIME

PER_PAGE = 8


@dataclass(frozen=True)
class ChangesQuestion:
    filters: Filters
    page: int = 1


@dataclass(frozen=True)
class ChangeList:
    filters: Filters
    changes: list[Change]
    page: Page
    sources: list[Provenance]
    unplaced: list[Unplaced]


def change_list(records: Records, question: ChangesQuestion) -> ChangeList:
    filters = question.filters
    houses = reach.houses_of(records, filters)
    period = reach.period_for(records, filters, houses) if filters.when else None
    scope = reach.scope_of(records, filters, period or ALL_TIME)
    page = Page.nearest(question.page, PER_PAGE, spending.count_changes(records.db, scope))
    found = spending.changes(records.db, scope, PER_PAGE, page.offset)
    sources = provenance(records, *houses)
    return ChangeList(replace(filters, when=period), found, page, sources, unplaced_among(records, filters))
