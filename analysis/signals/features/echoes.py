"""Amounts that follow from the office's other claims, and so hardly from anything that was bought."""

from dataclasses import replace

import numpy as np

from analysis.arrays import Array
from analysis.signals.base import Family
from analysis.signals.features.amounts import REAL
from analysis.signals.features.base import (
    A_QUARTER_MORE,
    CLEAR_EXCESS,
    PRESENT,
    Measure,
    Scope,
    fact,
    feature,
    ratio,
    share,
)
from analysis.signals.features.grouping import Grouping, divided, or_nan
from analysis.signals.features.months import months_of
from analysis.signals.features.ties import RECURRING_MONTHS, ties_of
from analysis.signals.features.trends import tie_months
from analysis.signals.ledger import Ledger

MIN_UNPAID = 100 * REAL
MIN_FEE = 500 * REAL
SAME_SHARE = 1.002  # Rounding to the cent moves a share no more than this.
USUAL_PRICE_MONTHS = 5  # An amount that comes back in so many months is only the vendor's price.
MANY_VENDORS = 3


@feature(Scope.BILL, Family.REPEAT, "invoices", "face_values", telling=PRESENT / 2)
def unpaid_part_again(ledger: Ledger) -> Measure:
    """Whole invoices for exactly what was left unpaid of one of an earlier month."""
    ties = ties_of(ledger)
    bills, tie = ties.bills, ties.of_bills
    unpaid = ledger.bills["face_cents"].to_numpy() - bills.cents
    is_cut = unpaid >= MIN_UNPAID
    # A round price that the vendor often charges may match by chance.
    is_telling = (unpaid == 0) & ~(bills.repeats_amount & (bills.cents % REAL == 0))
    places = np.flatnonzero(tie[tie.sum(is_cut) > 0] & (is_cut | is_telling))
    amount = Grouping.of(tie.codes[places], np.where(is_cut, unpaid, bills.cents)[places])
    first_cut = amount[amount.min(or_nan(is_cut[places], bills.month[places]))]
    marks = np.zeros(len(unpaid), bool)
    marks[places] = ~is_cut[places] & (bills.month[places] > first_cut)
    return replace(share(ties, marks), is_fair=None)  # Even one is worth telling.


@feature(Scope.TIE, Family.REPEAT, "invoices", telling=A_QUARTER_MORE)
def extra_fees(ledger: Ledger) -> Measure:
    """How many fees were paid, where each month is a multiple of one, against the months that went by."""
    ties, months = ties_of(ledger), tie_months(ledger)
    fee = months.tie.min(months.total)
    is_single = months.total == months.tie[fee]
    is_whole = months.tie.sum(months.total % months.tie[fee]) == 0
    has_fee = is_whole & (fee >= MIN_FEE) & (ties.months >= RECURRING_MONTHS)
    has_fee &= months.tie.sum(is_single) >= ties.months / 3
    span = ties.last_month - ties.first_month + 1
    fees = ratio(or_nan(has_fee, ties.total / fee), span, ties.bills.tie_month[~is_single])
    # A larger first month may hold arrears, and a second car or a larger order would last to the end.
    is_edge = (months.position == 0) | (months.position == months.tie[ties.months - 1])
    return fees.told_if(months.tie.sum(is_edge & ~is_single) == 0)


@feature(Scope.BILL, Family.REPEAT, "invoices", "days", telling=CLEAR_EXCESS)
def same_day_twins(ledger: Ledger) -> Measure:
    """Two claims of one date and amount, in a tie that also has months with that amount once or never."""
    ties = ties_of(ledger)
    bills, tie = ties.bills, ties.of_bills
    places = np.flatnonzero(bills.shares_day & (bills.cents >= MIN_FEE) & ~tie[ties.has("tickets")])
    twins = Grouping.of(bills.tie_day.codes[places], bills.cents[places])
    marks = np.zeros(len(bills.cents), bool)
    marks[places] = twins[twins.sizes] > 1
    months = tie_months(ledger)
    has_other_months = months.tie.sum(bills.tie_month.sum(marks) == 0) > 0
    same_day = share(ties, marks & tie[has_other_months & ~ties.is_in_arrears])
    # Two months' fees may be invoiced on one day.
    spans_months = np.zeros(len(bills.cents), bool)
    spans_months[places] = twins[twins.distinct(bills.month[places])] > 1
    return same_day.told_if(tie.sum(spans_months) == 0)


@feature(Scope.TIE, Family.SHAPE, "categories", telling=PRESENT)
def fixed_share(ledger: Ledger) -> Measure:
    """Its months vary, yet each is the same share of what the office paid others in some category."""
    ties, cube, months = ties_of(ledger), months_of(ledger), tie_months(ledger)
    varies = ties.of_bills.sum(ties.bills.is_new_amount) >= RECURRING_MONTHS
    chosen = np.flatnonzero(months.tie[varies & (ties.count == ties.months)])
    office, category, month = (ties.bills.tie_month.first(axis)[chosen] for axis in cube.of_bills)
    to_others = cube.cents[office, :, month]
    to_others[np.arange(len(chosen)), category] -= months.total[chosen]
    tie = Grouping(months.tie.codes[chosen], len(ties))
    found = np.full(len(ties), np.nan)
    for shares in np.nan_to_num(divided(months.total[chosen, None], to_others)).T:
        least = tie.min(shares)
        found = np.where((least > 0) & (tie.max(shares) <= SAME_SHARE * least), least, found)
    return fact(ties, found, np.where(found > 0, np.log2(ties.months), 0))


@feature(Scope.TIE, Family.REPEAT, "invoices", "categories", telling=MANY_VENDORS - 1)
def replayed_month(ledger: Ledger) -> Measure:
    """The most vendors at which one of the office's months repeats the amounts of one earlier month."""
    ties = ties_of(ledger)
    vendors = _vendors_replayed(ledger)
    most = ties.of_bills.max(vendors)
    marks = (vendors == ties.of_bills[most]) & (vendors > 0)
    return replace(fact(ties, most, np.maximum(most - 1, 0)), marks=marks)


def _vendors_replayed(ledger: Ledger) -> Array:
    """For each purchase that repeats an earlier month's: how many vendors those two months match at."""
    ties = ties_of(ledger)
    bills, tie = ties.bills, ties.of_bills
    is_purchase = ~ties.has("bills", "tickets", "tariffs", "hired", "bespoke")
    places = np.flatnonzero(bills.repeats_amount & tie[is_purchase])
    month = bills.month[places]
    amount = Grouping.of(tie.codes[places], bills.cents[places])
    first = amount[amount.min(month)].astype(int)
    is_replay = (month > first) & (amount[amount.distinct(month)] < USUAL_PRICE_MONTHS)
    places = places[is_replay]
    pair = Grouping.of(bills.office.codes[places], first[is_replay], month[is_replay])
    vendors = np.zeros(len(bills.cents))
    vendors[places] = pair[pair.distinct(tie.codes[places])]
    return vendors
