"""How a tie changes from month to month."""

from dataclasses import dataclass, replace

import numpy as np

from analysis.arrays import Array
from analysis.signals.base import Family
from analysis.signals.features.base import (
    A_QUARTER_MORE,
    CLEAR_EXCESS,
    HALF_AGAIN,
    TWICE,
    Measure,
    Scope,
    count_among,
    feature,
    ratio,
    share,
)
from analysis.signals.features.grouping import Grouping, divided, or_nan, ordered_by
from analysis.signals.features.months import months_of, quantile
from analysis.signals.features.ties import FEE_BILLS_A_MONTH, RECURRING_MONTHS, ties_of
from analysis.signals.ledger import Ledger, derived

MIN_MONTHS_ASIDE = 2  # On either side of a step.
GROWTH = 1.2
FAR_ABOVE_TWO_MONTHS = 4
A_RISE = 1.02
A_DROP = 0.8


@dataclass(frozen=True)
class TieMonths:
    """One value for each month of each tie. A tie's months come in their order, as the ledger's rows do."""

    tie: Grouping
    total: Array
    position: Array  # From 0.
    previous: Array  # The total of the tie's month before, or NaN.
    before: Array  # The sum of all its months before.


@derived
def tie_months(ledger: Ledger) -> TieMonths:
    ties = ties_of(ledger)
    months = ties.bills.tie_month
    tie = Grouping(months.first(ties.of_bills.codes), len(ties))
    total = months.sum(ties.bills.cents)
    order = ordered_by(tie.codes, months.first(ties.bills.month))
    position = np.empty(months.count, int)
    previous = np.empty(months.count)
    position[order] = np.arange(months.count) - np.repeat(tie.sizes.cumsum() - tie.sizes, tie.sizes)
    previous[order] = np.roll(total[order], 1)
    before = np.empty(months.count)
    before[order] = total[order].cumsum() - total[order]
    return TieMonths(tie, total, position, or_nan(position > 0, previous), before - tie[tie.min(before)])


@derived
def _is_own_growth(ledger: Ledger) -> Array:
    """Whether a tie ends well above its second month, and not by taking over from others or with the house.

    The first month is often a part of one, or a trial order.
    """
    ties, cube, months = ties_of(ledger), months_of(ledger), tie_months(ledger)
    office, category, month = (ties.bills.tie_month.first(axis) for axis in cube.of_bills)
    start = months.tie.argmax(months.position == 1)
    end = months.tie.argmax(months.position)
    rise = months.total[end] - months.total[start]
    in_category = cube.cents[office, category, month]
    of_house = np.nan_to_num(quantile(or_nan(cube.is_whole, cube.cents.sum(axis=1)).T, 0.5))[month]
    houses_rise = np.fmax(divided(of_house[end], of_house[start]), 1)
    has_grown = months.total[end] >= GROWTH * houses_rise * months.total[start]
    is_own: Array = has_grown & (in_category[end] - in_category[start] >= rise / 2)
    return is_own


@feature(Scope.TIE, Family.TREND, telling=HALF_AGAIN)
def later_months(ledger: Ledger) -> Measure:
    """The tie's mean month from some month on, against its mean before, where they differ most."""
    ties = ties_of(ledger)
    months = tie_months(ledger)
    left = months.tie[ties.months] - months.position
    earlier = divided(months.before, or_nan(months.position >= MIN_MONTHS_ASIDE, months.position))
    later = or_nan(left >= MIN_MONTHS_ASIDE, (months.tie[ties.total] - months.before) / left)
    split = months.tie.argmax(later / earlier)
    is_later = months.position >= months.tie[months.position[split]]
    stays_up = months.tie.min(or_nan(is_later, months.total)) > earlier[split]
    step = ratio(or_nan(~ties.is_in_arrears, later[split]), earlier[split], ties.bills.tie_month[is_later])
    since = ties.bills.tie_month.first(ties.bills.month)[split]
    # Two bills of a monthly vendor, booked to one month, raise a mean though no amount rose.
    has_doubled_month = (ties.count > ties.months) & (ties.count <= FEE_BILLS_A_MONTH * ties.months)
    return replace(step, since=since).told_if(stays_up & ~has_doubled_month & _is_own_growth(ledger))


@feature(Scope.TIE, Family.TREND, telling=A_QUARTER_MORE)
def raised_fee(ledger: Ledger) -> Measure:
    """The last month of a tie that bills once a month and never lowered its amount, against its second."""
    ties = ties_of(ledger)
    months = tie_months(ledger)
    has_fallen = months.tie.sum(A_RISE * months.total < months.previous) > 0
    is_fee = (ties.count == ties.months) & (ties.months >= RECURRING_MONTHS) & ~has_fallen
    early = months.tie.min(or_nan(months.position > 0, months.total))
    last = months.tie.max(months.total)
    marks = ties.bills.tie_month[months.total > A_RISE * months.tie[early]]
    return ratio(or_nan(is_fee, last), early, marks).told_if(ties.is_unbroken & _is_own_growth(ledger))


@feature(Scope.TIE, Family.TREND, telling=CLEAR_EXCESS)
def monthly_rises(ledger: Ledger) -> Measure:
    """Its peers' figure is the share of lasting ties that never fall, and rise in most months."""
    ties = ties_of(ledger)
    months = tie_months(ledger)
    has_dropped = months.tie.sum(months.total < A_DROP * months.previous) > 0
    rises = months.tie.sum(months.total >= A_RISE * months.previous)
    steps = count_among(ties, np.where(has_dropped, 0, rises), ties.months - 1)
    has_fallen = months.tie.sum(months.total < months.previous) > 0
    is_lasting = ties.months > RECURRING_MONTHS
    climbs = is_lasting & ~has_fallen & (rises > (ties.months - 1) / 2)
    usual = ties.peers_share(np.where(climbs, 1, 0), np.where(is_lasting, 1, 0))
    return replace(steps, usual=usual).told_if(climbs & ties.is_unbroken & _is_own_growth(ledger))


@feature(Scope.TIE, Family.TREND, telling=TWICE)
def peak_month(ledger: Ledger) -> Measure:
    """Against the median of the tie's other months."""
    ties = ties_of(ledger)
    months = tie_months(ledger)
    peaks = months.tie.argmax(months.total)
    is_peak = np.zeros(len(months.total), bool)
    is_peak[peaks] = True
    usual = or_nan(
        (ties.months >= RECURRING_MONTHS) & ~ties.is_in_arrears,
        months.tie.median(or_nan(~is_peak, months.total)),
    )
    # Beside a month without any bill, a peak may be two months filed as one.
    is_fair = ties.is_unbroken | (months.total[peaks] >= FAR_ABOVE_TWO_MONTHS * usual)
    is_fair &= months.tie.max(or_nan(~is_peak, months.total)) * GROWTH <= months.total[peaks]
    return ratio(months.total[peaks], usual, ties.bills.tie_month[is_peak]).told_if(is_fair)


@feature(Scope.TIE, Family.TREND, "invoices", telling=CLEAR_EXCESS)
def extra_bills(ledger: Ledger) -> Measure:
    """In months with several bills, of a tie that has one in most others."""
    ties = ties_of(ledger)
    months = tie_months(ledger)
    counts = np.maximum(ties.bills.tie_month.sum(~ties.bills.is_part), 1)
    is_monthly = (months.tie.sum(counts == 1) >= ties.months / 3) & (ties.months >= RECURRING_MONTHS)
    return share(ties, ties.bills.tie_month[(counts > 1) & months.tie[is_monthly & ~ties.is_in_arrears]])
