"""When a tie's bills are dated."""

import numpy as np

from analysis.arrays import Array
from analysis.dates import YEAR_MONTHS, last_days
from analysis.signals.base import Family
from analysis.signals.features.base import (
    CLEAR_EXCESS,
    TWICE,
    Measure,
    Scope,
    feature,
    ratio,
    share,
    share_unless_fee,
)
from analysis.signals.features.grouping import or_nan, ordered_by
from analysis.signals.features.ties import Billing, ties_of
from analysis.signals.ledger import Ledger, derived

WEEK = 7
FIRST_SATURDAY = 2  # 3 January 1970.
FEW_DAYS = 5
MONTH_END_DAYS = 3
MONTHLY_BILLS = 2
LATE_DAYS = 30
MISTYPED_DAYS = 270  # Any later than this, the year was mistyped.
CROWD = 3
FEWEST_WEEKENDS = 3


@derived
def days_late(ledger: Ledger) -> Array:
    """From the end of each bill's month to its date. NaN where the date is a slip of the keys."""
    bills = ties_of(ledger).bills
    late = bills.day - last_days(bills.month)
    places = np.flatnonzero(late > 0)
    dates = bills.day[places].astype(int).astype("datetime64[D]")
    day_of_month = (dates - dates.astype("datetime64[M]")).astype(int)
    is_swapped = day_of_month == bills.month[places] % YEAR_MONTHS  # Day and month in each other's place.
    late[places[is_swapped]] = np.nan
    return or_nan(late <= MISTYPED_DAYS, late)


@feature(Scope.TIE, Family.DATE, "days", telling=CLEAR_EXCESS)
def dated_late(ledger: Ledger) -> Measure:
    """Once a tie has a late bill that is no slip, all its late ones are counted."""
    ties = ties_of(ledger)
    has_late = ties.of_bills.sum(days_late(ledger) > LATE_DAYS) > 0
    return share(ties, (ties.bills.day - last_days(ties.bills.month) > LATE_DAYS) & ties.of_bills[has_late])


@derived
def is_weekend(ledger: Ledger) -> Array:
    marks: Array = (ties_of(ledger).bills.day - FIRST_SATURDAY) % WEEK <= 1
    return marks


@feature(Scope.TIE, Family.DATE, "days", telling=CLEAR_EXCESS)
def weekends(ledger: Ledger) -> Measure:
    """A bill for the month is dated on its last day, whatever day that is."""
    ties, marks = ties_of(ledger), is_weekend(ledger)
    by_choice = ties.of_bills.sum(marks & (days_late(ledger) != 0))
    is_routine = ties.is_billed(Billing.FEE) | ties.falls_due
    return share(ties, marks).told_if((by_choice >= FEWEST_WEEKENDS) & ~is_routine)


@feature(Scope.TIE, Family.DATE, "days", telling=CLEAR_EXCESS)
def month_ends(ledger: Ledger) -> Measure:
    late = days_late(ledger)
    ties = ties_of(ledger)
    is_monthly = ties.count <= MONTHLY_BILLS * ties.months  # Such bills are commonly dated so.
    return share_unless_fee(ties, (late > -MONTH_END_DAYS) & (late <= 0)).told_if(~is_monthly)


@feature(Scope.TIE, Family.REPEAT, "days", "invoices", telling=CLEAR_EXCESS)
def days_apart(ledger: Ledger) -> Measure:
    """Bills within a few days of another of the tie, for the same month: arrears are settled together."""
    ties = ties_of(ledger)
    months, day = ties.bills.tie_month.codes, ties.bills.day
    order = ordered_by(months, day)
    order = order[~ties.bills.is_part[order]]
    is_close = (np.diff(months[order]) == 0) & (np.diff(day[order]) <= FEW_DAYS)
    marks = np.zeros(len(day), bool)
    marks[order[1:][is_close]] = marks[order[:-1][is_close]] = True
    close = share(ties, marks & ~ties.of_bills[ties.is_in_arrears])
    return close.told_if(~ties.is_billed(Billing.BATCHES) & ~ties.falls_due)


@feature(Scope.TIE, Family.REPEAT, "days", "invoices", telling=1.5 * TWICE)
def busiest_day(ledger: Ledger) -> Measure:
    """The most bills on one date, unless batches are how the vendor bills."""
    ties = ties_of(ledger)
    bills = ties.bills
    counts = np.where(bills.shares_day, bills.tie_day[bills.tie_day.sizes], 1)
    most = ties.of_bills.max(counts)
    marks = (counts == ties.of_bills[most]) & bills.shares_day
    return ratio(or_nan(~ties.is_billed(Billing.BATCHES), most), ties.among_peers(most), marks)


@derived
def is_crowded(ledger: Ledger) -> Array:
    """Whether each bill is of a day when its office has several in the category, from any vendors."""
    ties = ties_of(ledger)
    days = ties.office_category_of_bills.by(ties.bills.day)
    marks: Array = (days[days.sum(~ties.bills.is_part)] >= CROWD) & ~np.isnan(ties.bills.day)
    return marks


@feature(Scope.TIE, Family.REPEAT, "days", "invoices", "categories", telling=CLEAR_EXCESS)
def crowded_days(ledger: Ledger) -> Measure:
    ties = ties_of(ledger)
    return share(ties, is_crowded(ledger)).told_if(~ties.falls_due)


@feature(Scope.TIE, Family.REPEAT, "invoices", "categories", telling=1.5 * TWICE)
def bills_a_month(ledger: Ledger) -> Measure:
    ties = ties_of(ledger)
    pace = ties.count / ties.months
    has_parts = ties.of_bills.sum(ties.bills.is_part) > 0
    return ratio(pace, ties.among_peers(pace)).told_if(~has_parts)
