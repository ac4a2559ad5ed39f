"""Finding and listing cases."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from enum import StrEnum

import pandas as pd

from analysis.signals import SIGNALS
from analysis.signals.caps import is_at_cap
from bot.answers.filters import Filters, Unanswerable
from bot.answers.pages import Page
from bot.answers.provenance import Provenance, provenance
from bot.answers.records import Records
from bot.answers.spending import reach
from bot.answers.spending.selection import Selection
from bot.answers.spending.totals import Limits, Total, limits_of, total_of
from store.cases import cases, events
from store.cases.cases import StoredCase
from store.cases.events import Event
from store.expenses import caps
from store.expenses.scope import Scope
from store.expenses.spending import Ticks
from store.facts import HOUSES, Ability
from store.months import DAY, HOUR, SCORED_MONTHS, Period
from store.people.legislators import Legislator
from store.records import scorings, ticks

PER_PAGE = 5
MOST_AT_CAP = 5
CAP_KINDS = ("topped_up", "over_cap")
NEWS_KINDS = ("alert", "lead")


class NoCase(StrEnum):
    UNKNOWN = "unknown_case"
    NOT_SCORED = "not_scored"
    NOTHING_TO_EXAMINE = "nothing_to_examine"


@dataclass(frozen=True)
class CasesQuestion:
    filters: Filters = field(default_factory=Filters)
    kind: str = ""
    only_new: bool = False  # Of the last week.
    page: int = 1
    order: cases.CaseOrder = cases.CaseOrder.STRONGEST


@dataclass(frozen=True)
class AtCap:
    person: Legislator
    category: str
    count: int  # Of months.
    cap_cents: int  # In the last of them.
    is_apparent: bool


@dataclass(frozen=True)
class CaseList:
    question: CasesQuestion
    period: Period
    cases: list[StoredCase]
    page: Page
    at_cap: list[AtCap] | None  # Only beside the signals about caps.
    sources: list[Provenance]
    limits: Limits  # Of the expenses that were examined.
    too_old_in: list[str]  # Houses with data in the period from before the months that are examined.
    not_scored_in: list[str]
    cannot_run_in: list[str]  # Houses that do not publish what the signal asked about needs.


def find_case(records: Records, case: str) -> StoredCase:
    if found := cases.get(records.db, case):
        return found
    raise Unanswerable(NoCase.UNKNOWN)


def person_then(records: Records, case: StoredCase) -> Legislator:
    """The case's legislator, with their party in its last month."""
    return records.as_in(records.people.by_id[case.legislator], Period(case.last_month, case.last_month))


def is_scored(records: Records, houses: Collection[str]) -> bool:
    return any(scorings.last(records.db, house).tick for house in houses)


def are_all_scored(records: Records, houses: Collection[str]) -> bool:
    return all(is_scored(records, [house]) for house in houses)


def count_cases(records: Records, houses: list[str], scope: Scope) -> int | None:
    """None in place of a zero, until all these houses have been analysed."""
    count = cases.count(records.db, cases.Choice(scope))
    return count if count or are_all_scored(records, houses) else None


def last_week(records: Records) -> Ticks:
    """The ticks of the last seven days. They begin on the hour, so that what is read can be cached."""
    week_ago = records.now // HOUR * HOUR - 7 * DAY
    return Ticks(ticks.last_before(records.db, week_ago), ticks.head(records.db))


def announced(records: Records, news: Ticks) -> list[Event]:
    """The events that made a case news, the best first."""
    found = records.home.cached(
        f"events {news}", lambda: events.between(records.db, news.after, news.through)
    )
    return sorted((event for event in found if event.kind in NEWS_KINDS), key=lambda event: -event.score)


def case_list(records: Records, question: CasesQuestion, hidden: Collection[str] = ()) -> CaseList:
    filters = question.filters
    houses = reach.houses_of(records, filters)
    if not is_scored(records, houses):
        raise Unanswerable(NoCase.NOT_SCORED)
    period = reach.period_for(records, filters, houses, SCORED_MONTHS)
    if not filters.when:
        period = replace(
            period, first=min(records.calendar(house).latest(SCORED_MONTHS).first for house in houses)
        )
    scope = reach.scope_of(records, filters, period)
    only = [event.subject for event in announced(records, last_week(records))] if question.only_new else None
    choice = cases.Choice(scope, question.kind, hidden, only)
    count = cases.count(records.db, choice)
    if filters.person and not count and not _has_expenses(records, filters):
        raise Unanswerable(NoCase.NOTHING_TO_EXAMINE, Filters(filters.person, when=filters.when))
    page = Page.nearest(question.page, PER_PAGE, count)
    found = cases.ranked(records.db, choice, PER_PAGE, page.offset, question.order)
    at_cap = _at_cap(records, filters, houses) if question.kind in CAP_KINDS else None
    selection = Selection(records, replace(filters, when=period))
    return CaseList(
        question,
        period,
        found,
        page,
        at_cap,
        sources=provenance(records, *houses),
        limits=limits_of(selection),
        too_old_in=[house for house in houses if _has_unexamined_months(selection, house)],
        not_scored_in=[house for house in houses if not is_scored(records, [house])],
        cannot_run_in=[house for house in houses if not _can_run(question.kind, house)],
    )


def _can_run(kind: str, house: str) -> bool:
    needs = SIGNALS[kind].needs if kind in SIGNALS else ()
    return all(ability in HOUSES[house].abilities for ability in Ability if ability in needs)


def _has_unexamined_months(selection: Selection, house: str) -> bool:
    examined = selection.records.calendar(house).latest(SCORED_MONTHS)
    return any(month < examined.first for month in selection.months_of(house))


def _has_expenses(records: Records, filters: Filters) -> bool:
    return isinstance(total_of(Selection(records, Filters(filters.person, when=filters.when))), Total)


def _at_cap(records: Records, filters: Filters, houses: list[str]) -> list[AtCap]:
    """Who most often reached a cap in the period asked, or else in the last twelve months."""
    found = []
    for house in houses:
        for category, in_force in caps.table(records.db, house).groupby("category"):
            if filters.category in ("", category) and category not in filters.without:
                selection = Selection(records, replace(filters, house=house, category=str(category), cnpj=""))
                found += _months_at_cap(selection, in_force)
    return sorted(found, key=lambda entry: -entry.count)[:MOST_AT_CAP]


def _months_at_cap(selection: Selection, in_force: pd.DataFrame) -> list[AtCap]:
    rows, accounts = ((selection.cents > 0) & selection.records.people.are_members).nonzero()
    months = [selection.months[row] for row in rows.tolist()]
    spent = pd.DataFrame({"legislator": accounts, "month": months, "cents": selection.cents[rows, accounts]})
    spent = spent.astype({"month": int}).merge(in_force)
    counts = (
        spent[is_at_cap(spent["cents"].to_numpy(), spent["cap"].to_numpy())]
        .groupby("legislator", as_index=False)
        .agg(count=("month", "size"), cap=("cap", "last"), is_apparent=("is_apparent", "last"))
    )
    return [
        AtCap(
            selection.as_then(row["legislator"]),
            selection.filters.category,
            row["count"],
            row["cap"],
            row["is_apparent"],
        )
        for row in counts.nlargest(MOST_AT_CAP, "count").to_dict("records")
    ]
