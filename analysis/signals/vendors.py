"""A vendor that nobody had paid, or whose tax id cannot be right."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from analysis.signals.base import Family, signal
from analysis.signals.features.grouping import Grouping, or_nan
from analysis.signals.features.months import months_of
from analysis.signals.features.numbering import LOW_SERIAL, serials
from analysis.signals.features.prices import category_tiers, offices_largest
from analysis.signals.features.ties import ties_of
from analysis.signals.features.vendors import HIRING_MONTHS, has_namesake, new_vendor
from analysis.signals.findings import Evidence, Finding, Weight, finding
from analysis.signals.groups import Group
from analysis.signals.ledger import Ledger
from analysis.signals.typos import may_be_meant

MIN_FIRST = 600_000
LARGE_FIRST = 4_000_000
OVER_TYPICAL = 2
MIN_PEERS = 20  # Bills in the category.
STEADY = 1.5
MIN_HISTORY = 3  # Months.
COLLEAGUES_QUANTILE = 0.99
MIN_PAID_TO_INVALID = 10_000


@dataclass(frozen=True)
class FirstInvoice(Evidence):
    amount: int
    typical: int  # In the category.
    bills: int  # How many the category has.
    months: int  # Of data before it.
    ceiling: int  # The category's 95th percentile.
    offices_largest: int  # A typical office's largest bill in it.
    like_months: int  # The office's other months with as much in the category, or more.
    low_number: int  # The invoice's, where it is among a vendor's first; or else 0.
    is_sum: bool


@dataclass(frozen=True)
class InvalidTaxId(Evidence):
    count: int
    is_mistyped: bool
    is_like_own_vendor: bool  # In name or number, to one with a valid id that the same office pays.


@signal(Family.AGE, "categories", covers=(Family.PRICE, Family.SIZE))
def first_invoice(ledger: Ledger) -> Iterator[Finding]:
    """A large bill from a company that no office of any house had paid before."""
    ties = ties_of(ledger)
    history = new_vendor(ledger).value
    bills = ties.bills
    tie = ties.of_bills
    vendor = Grouping.of(ties.root)
    start = tie.min(bills.month)
    is_first = (
        (history >= MIN_HISTORY) & (start == vendor[vendor.min(start)]) & ~ties.has("tickets", "tariffs")
    )
    is_first &= ~has_namesake(ledger)  # It may be a known vendor under a new tax id.
    is_lasting_fee = (ties.months > MIN_HISTORY) & (ties.largest <= STEADY * ties.typical)
    is_first &= ~is_lasting_fee
    is_alone = vendor[vendor.sum(is_first)] == 1
    typical, ceiling, count = category_tiers(ledger)
    dearest = bills.category[bills.category.quantile(bills.cents, COLLEAGUES_QUANTILE)]
    bar = np.fmax(
        OVER_TYPICAL * typical, or_nan(ledger.is_newcomer(ledger.bills, HIRING_MONTHS).to_numpy(), dearest)
    )
    is_large = (bills.cents >= np.maximum(bar, MIN_FIRST)) & (count >= MIN_PEERS)
    # Where the office spent as much before, it has only changed its vendor.
    cube = months_of(ledger)
    _, usual_month, _ = cube.others
    is_large &= cube.cents[cube.of_bills] >= STEADY * usual_month[cube.of_bills]
    for first in ties.bills_by_tie(tie[is_first & is_alone] & (bills.month == tie[start]) & is_large):
        top = first["place"][first["cents"].argmax()]
        office, category, month = (axis[top] for axis in cube.of_bills)
        other_months = np.delete(cube.cents[office, category], month)
        evidence = FirstInvoice(
            amount=int(bills.cents[top]),
            typical=round(typical[top]),
            bills=int(count[top]),
            months=int(history[tie.codes[top]]),
            ceiling=round(ceiling[top]),
            offices_largest=round(offices_largest(ledger)[tie.codes[top]]),
            like_months=int(np.count_nonzero(other_months >= bills.cents[top])),
            low_number=int(serials(ledger)[top]) if serials(ledger)[top] <= LOW_SERIAL else 0,
            is_sum=not ledger.provides("invoices"),
        )
        weight = Weight.COSTLY if evidence.amount >= max(LARGE_FIRST, ceiling[top]) else Weight.CONTEXT
        yield finding(
            "first_invoice", first, evidence, excess=first.total - evidence.typical, at_least=weight
        )


@signal(Family.IDENTITY, is_standing=True)
def invalid_tax_id(ledger: Ledger) -> Iterator[Finding]:
    """A tax id whose check digits fail. The portals' placeholders are no vendors, so never get here."""
    ties = ties_of(ledger)
    is_invalid = np.isin(ties.bills.vendor, ledger.vendors.index[~ledger.vendors["is_valid"]])
    for bills in ties.bills.by(ties.bills.office.by(ties.bills.vendor), is_invalid):
        if bills.total >= MIN_PAID_TO_INVALID:
            evidence = InvalidTaxId(
                count=len(bills),
                is_mistyped=bool(ledger.vendors["is_mistyped"][bills["vendor"][0]]),
                is_like_own_vendor=_is_like_own_vendor(ledger, bills),
            )
            is_slip = evidence.is_mistyped or evidence.is_like_own_vendor
            weight = Weight.CONTEXT if is_slip else Weight.FITTED
            yield finding(
                "invalid_tax_id", bills, evidence, excess=bills.total, weight=weight, at_least=Weight.DECISIVE
            )


def _is_like_own_vendor(ledger: Ledger, bills: Group) -> bool:
    heads, vendors = ties_of(ledger).heads, ledger.vendors
    is_own = vendors.index.isin(heads.loc[heads["legislator"] == bills["legislator"][0], "vendor"])
    return may_be_meant(vendors[vendors.index == bills["vendor"][0]], vendors[is_own & vendors["is_valid"]])
