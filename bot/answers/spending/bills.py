"""A company's bills in one category, with their price clusters."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from itertools import repeat
from math import ceil
from typing import TypeVar

import numpy as np

from analysis.spending.clusters import PriceClusters
from bot.answers.provenance import Provenance, provenance
from bot.answers.spending.selection import Selection
from store.expenses import spending
from store.expenses.cells import CATEGORY_NAMES
from store.expenses.vendors import Vendor
from store.facts import HOUSES, Ability
from store.registers import prices

MOST_BILLS = 1000
MOST_OFFICE_MONTHS = 150  # Each takes a search through that office's rows.
FEWEST_BILLS = 5
NO_CLUSTER = -1
ROUNDING_CENTS = 2
Item = TypeVar("Item")


@dataclass(frozen=True)
class Bill:
    legislator: int
    month: int
    day: str  # "" where the house gives none.
    cents: int
    cluster: int
    is_cited: bool  # In a case.
    nominal_cents: int


@dataclass(frozen=True)
class Bills:
    company: Vendor
    category: str
    bills: list[Bill]
    price_month: int | None  # To whose prices the amounts were brought.
    sources: list[Provenance]
    is_sample: bool
    are_sums: bool  # Each is a month's sum, in a house that publishes no single bills.


@dataclass(frozen=True)
class Tier:
    """The figures that a case quotes, at the prices of its dearest bill's month."""

    amount: int
    typical: int
    ceiling: int


def at_prices_of(tier: Tier, found: Bills) -> Bills:
    """The bills at the prices that a case quotes, so that its chart shows the same figures.

    No bill above its ceiling is in a cluster.
    """
    cited = [bill for bill in found.bills if bill.is_cited]
    if not cited:
        return found
    dearest = min(cited, key=lambda bill: abs(bill.nominal_cents - tier.amount))
    bills = []
    for bill in found.bills:
        cents = round(bill.cents * dearest.nominal_cents / dearest.cents)
        is_usual = cents <= tier.ceiling + ROUNDING_CENTS
        bills.append(replace(bill, cents=cents, cluster=bill.cluster if is_usual else NO_CLUSTER))
    return replace(found, bills=bills, price_month=found.price_month and dearest.month)


def bills_of(selection: Selection, cited: Collection[int], since: int = 0) -> Bills | None:
    """Members' bills in the commonest category, from the month `since`. All the cited ones are there."""
    records, company = selection.records, selection.company
    found = [
        (selection.months[row], kept) for row, kept in selection.cells() if selection.months[row] >= since
    ]
    if not (company and found):
        return None
    counts = sum(np.bincount(kept.category, kept.rows, len(CATEGORY_NAMES)) for _, kept in found)
    commonest = int(np.argmax(counts))
    office_months: list[tuple[int, int]] = []
    for month, kept in found:
        payers = kept.legislator[(kept.category == commonest) & records.people.are_members[kept.legislator]]
        office_months += zip(payers.tolist(), repeat(month))
    scope = replace(selection.scope, category=CATEGORY_NAMES[commonest])
    read = spending.bills(records.db, scope, _spread(office_months, MOST_OFFICE_MONTHS))
    by_id = {row["id"]: row for row in _spread(read, MOST_BILLS)}
    for bill in spending.rows_by_id(records.db, list(cited)):
        is_alike = bill["vendor"] in (scope.vendors or ()) and bill["category"] == scope.category
        if is_alike and bill["cents"] > 0 and bill["month"] >= since:
            by_id[bill["id"]] = bill
    if len(by_id) < FEWEST_BILLS:
        return None
    rows = [by_id[key] for key in sorted(by_id)]
    newest = max(row["month"] for row in rows)
    factors = prices.factors(records.db, {row["month"] for row in rows}, newest)
    amounts = np.array([row["cents"] * factors[row["month"]] for row in rows])
    clusters = PriceClusters().fit(amounts).labels_.tolist()
    bills = [
        Bill(
            legislator=row["legislator"],
            month=row["month"],
            day=row["day"],
            cents=round(cents),
            cluster=cluster,
            is_cited=row["id"] in cited,
            nominal_cents=row["cents"],
        )
        for row, cents, cluster in zip(rows, amounts.tolist(), clusters, strict=True)
    ]
    price_month = newest if set(factors.values()) != {1.0} else None
    houses = {records.people.by_id[bill.legislator].house for bill in bills}
    sources = provenance(records, *(house for house in selection.houses if house in houses))
    is_sample = len(office_months) > MOST_OFFICE_MONTHS or len(read) > MOST_BILLS
    are_sums = all(Ability.GROWING in HOUSES[house].abilities for house in houses)
    return Bills(company, scope.category, bills, price_month, sources, is_sample, are_sums)


def _spread(items: list[Item], most: int) -> list[Item]:
    """At most so many, evenly spaced."""
    return items[:: max(1, ceil(len(items) / most))]
