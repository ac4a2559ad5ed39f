"""The houses, months and company that filters stand for."""

import numpy as np

from bot.answers.filters import Filters, Lacking, Since, Unanswerable, period_of
from bot.answers.records import Records
from store.expenses import payees, spending
from store.expenses.scope import Scope
from store.expenses.vendors import Vendor
from store.facts import HOUSES, Ability, house_of_cnpj, houses_with
from store.facts.states import is_within
from store.months import Period, within_last

DEFAULT_MONTHS = 12


def loaded_houses(records: Records) -> list[str]:
    return [house for house in houses_with(Ability.EXPENSES) if records.calendar(house).months]


def company_of(records: Records, filters: Filters) -> Vendor | None:
    if not filters.cnpj:
        return None
    if house := house_of_cnpj(filters.cnpj):
        raise Unanswerable(Lacking.VENDOR_IS_A_HOUSE, Filters(house=house.name))
    if company := records.company(filters.cnpj):
        return company
    raise Unanswerable(Lacking.VENDOR, Filters(cnpj=filters.cnpj))


def houses_of(records: Records, filters: Filters) -> list[str]:
    """The houses with expenses that the filters may touch. There is at least one."""
    houses = loaded_houses(records)
    if not houses:
        raise Unanswerable(Lacking.EXPENSES if records.people.members else Lacking.DATA, filters)
    if named := filters.person.house if filters.person else filters.house:
        houses = [house for house in houses if house == named]
    if company := company_of(records, filters):
        trade = payees.trade(records.db, company.id)
        houses = [house for house in houses if trade and house in trade.categories]
    if filters.state:
        houses = [house for house in houses if _may_have_state(records, house, filters.state)]
    if not houses:
        raise Unanswerable(Lacking.EXPENSES, filters)
    # Where none has the category, all are kept, so that the answer can say so of each.
    with_category = [house for house in houses if HOUSES[house].publishes_apart(filters.category)]
    return with_category or houses


def _may_have_state(records: Records, house: str, state: str) -> bool:
    return any(
        not person.state or is_within(person.state, state) for person in records.people.of_house(house)
    )


def period_for(records: Records, filters: Filters, houses: list[str], months: int = DEFAULT_MONTHS) -> Period:
    """The period asked, or else the last months with data: for a member who has left, their own last.

    An assembly's newer data must not set a period in which Congress has none.
    """
    foremost = [house for house in houses if HOUSES[house].level is HOUSES[houses[0]].level]
    latest = max((records.calendar(house).recent(months) for house in foremost), key=lambda span: span.last)
    if filters.when:
        newest = max(records.calendar(house).recent(months).last for house in houses)
        return period_of(filters.when, newest if isinstance(filters.when, Since) else latest.last)
    if filters.person and not filters.person.is_sitting:
        own = spending.months_with_claims(records.db, filters.person.id)
        if own and own[-1] < latest.first:
            return within_last(months, own)
    return latest


def all_months(records: Records, filters: Filters) -> Period:
    """From the first month with data to the last."""
    calendars = [records.calendar(house) for house in houses_of(records, filters)]
    periods = [calendar.latest(len(calendar.months)) for calendar in calendars]
    return Period(min(period.first for period in periods), max(period.last for period in periods))


def scope_of(records: Records, filters: Filters, period: Period) -> Scope:
    """A whole house includes its leadership accounts, so that its sum is the file's."""
    company = company_of(records, filters)
    ids: tuple[int, ...] | None = None
    if filters.person:
        ids = (filters.person.id,)
    elif filters.house:
        ids = tuple(np.flatnonzero(records.people.in_house[filters.house]).tolist())
    elif filters.names_people:
        ids = tuple(records.people.by_id)
    branches = tuple(branch.id for branch in payees.branches(records.db, company.id)) if company else None
    return Scope(ids, period, filters.category, branches, filters.party, filters.state, filters.without)
