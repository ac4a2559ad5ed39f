"""The shape of all an office's bills in a category, which no one of many small vendors would show."""

import numpy as np

from analysis.arrays import Array
from analysis.signals.base import Family
from analysis.signals.features.amounts import REAL
from analysis.signals.features.base import CLEAR_EXCESS, Measure, Scope, excess, feature
from analysis.signals.features.grouping import or_nan
from analysis.signals.features.ties import SET_PRICES, Billing, ties_of
from analysis.signals.features.timing import is_crowded, is_weekend
from analysis.signals.ledger import Ledger

MIN_VENDORS = 2
FEWEST_MARKED = 3
FIVE_REAIS = 5 * REAL


def _habit(ledger: Ledger, marks: Array) -> Measure:
    """How many of the office's purchases in a category are marked, against the other offices' share.

    The tie with most of the marked money speaks for them.
    """
    ties = ties_of(ledger)
    own, bills = ties.office_category, ties.office_category_of_bills
    is_purchase = ties.of_bills[~ties.is_billed(Billing.FEE)]
    marks = marks & is_purchase
    count, among = bills.sum(marks), bills.sum(is_purchase)
    category = ties.offices_by_category
    usual = (category[category.sum(count)] - count) / np.maximum(category[category.sum(among)] - among, 1)
    marked = ties.of_bills.sum(np.where(marks, ties.bills.cents, 0))
    speaks = (own[own.argmax(marked)] == np.arange(len(ties))) & own[own.sum(marked > 0) >= MIN_VENDORS]
    strength = or_nan(speaks, own[excess(count, among, usual)])
    return Measure(
        or_nan(speaks, own[count]),
        own[usual],
        strength,
        own[among],
        marks,
        is_fair=own[count >= FEWEST_MARKED],
    )


@feature(Scope.CATEGORY, Family.SHAPE, "categories", "invoices", telling=2 * CLEAR_EXCESS)
def category_fives(ledger: Ledger) -> Measure:
    return _habit(ledger, ties_of(ledger).bills.cents % FIVE_REAIS == 0)


@feature(Scope.CATEGORY, Family.SHAPE, "categories", "invoices", telling=CLEAR_EXCESS)
def favourite_amount(ledger: Ledger) -> Measure:
    """The bills of one amount, with odd cents, that comes back more than any other from several vendors."""
    ties = ties_of(ledger)
    bills, own = ties.bills, ties.office_category_of_bills
    times = np.where(bills.cents % REAL != 0, ties.times_across_vendors, 0)
    favourite = bills.cents[own.argmax(times)]
    return _habit(ledger, (bills.cents == own[favourite]) & (times > MIN_VENDORS)).told_if(
        ~ties.has(*SET_PRICES)
    )


@feature(Scope.CATEGORY, Family.DATE, "categories", "days", telling=2 * CLEAR_EXCESS)
def category_weekends(ledger: Ledger) -> Measure:
    return _habit(ledger, is_weekend(ledger))


@feature(Scope.CATEGORY, Family.REPEAT, "categories", "days", "invoices", telling=2 * CLEAR_EXCESS)
def category_crowds(ledger: Ledger) -> Measure:
    return _habit(ledger, is_crowded(ledger))


@feature(Scope.CATEGORY, Family.SHAPE, "categories", "invoices", telling=2 * CLEAR_EXCESS)
def category_repeats(ledger: Ledger) -> Measure:
    """Amounts with odd cents that come back from their vendor, as a till's seldom do."""
    ties = ties_of(ledger)
    marks = ties.bills.repeats_amount & (ties.bills.cents % REAL != 0)
    return _habit(ledger, marks).told_if(~ties.has(*SET_PRICES))
