"""An office's category as a whole, and what a tie does to it."""

from dataclasses import dataclass

import numpy as np

from analysis.arrays import Array
from analysis.signals.base import Family
from analysis.signals.features.base import (
    A_THIRD_MORE,
    CLEAR_EXCESS,
    HALF_AGAIN,
    TWICE,
    Measure,
    Scope,
    count_among,
    doublings,
    feature,
    ratio,
)
from analysis.signals.features.grouping import divided, or_nan
from analysis.signals.features.months import MIN_REFERENCE, known, likelihoods, months_of, quantile
from analysis.signals.features.ties import BY_SCOPE, BY_VOLUME, RECURRING_MONTHS, Billing, Ties, ties_of
from analysis.signals.features.trends import tie_months
from analysis.signals.features.vendors import clients
from analysis.signals.ledger import Ledger, derived

HIGH_QUANTILE = 0.9
MOST_LATER_MONTHS = 0.75
LEAST_MONTH = 20_000  # Cents. Beside a month of nothing, any sum would be infinitely large.
MAIN_PART = 0.25  # Of a month, for a tie to account for it.
SMALL_PART = 1 / 16
NEAR_CAP = 0.97
FULL_CAP = 0.9995
PASSING_MONTHS = 3
MIN_PASSING_TOTAL = 100_000
MANY_PASSING = 3
MIN_PURCHASES = 5
STEP_MONTHS = 2  # On either side.
FEW_BILLS = 3
AT_CAP = 100  # Cents.
FEWEST_OF_USUAL_MONTHS = 0.5


def _speaks_for_category(ties: Ties) -> Array:
    own = ties.office_category
    speaks: Array = ties.is_largest | (ties.total >= MAIN_PART * own[own.sum(ties.total)])
    return speaks


def _against_offices(ties: Ties, values: Array) -> Measure:
    """From one value for each office's category, against the top of the other offices'."""
    own = ties.office_category
    category = ties.offices_by_category
    # A newcomer's mean of a few months varies far more than colleagues' means of a year.
    months = _office_months(ties)
    values = or_nan(months >= FEWEST_OF_USUAL_MONTHS * np.median(months), values)
    return ratio(
        or_nan(_speaks_for_category(ties), own[values]),
        own[category[category.quantile(values, HIGH_QUANTILE)]],
    )


def _office_months(ties: Ties) -> Array:
    """For each office's category, how many months the office has bills in."""
    return ties.office_category.first(ties.office[ties.office_months])


@feature(Scope.CATEGORY, Family.LEVEL, "categories", telling=A_THIRD_MORE)
def category_level(ledger: Ledger) -> Measure:
    ties = ties_of(ledger)
    return _against_offices(ties, ties.office_category.sum(ties.total) / _office_months(ties))


@feature(Scope.CATEGORY, Family.LEVEL, "categories", telling=A_THIRD_MORE)
def category_share(ledger: Ledger) -> Measure:
    ties = ties_of(ledger)
    own = ties.office_category
    shares = _against_offices(ties, own.sum(ties.total) / own.first(ties.office[ties.office.sum(ties.total)]))
    # In a frugal office, an ordinary sum is a large share.
    return shares.told_if(category_level(ledger).strength >= 0)


@feature(Scope.CATEGORY, Family.LEVEL, "categories", "invoices", telling=A_THIRD_MORE)
def category_bills(ledger: Ledger) -> Measure:
    ties = ties_of(ledger)
    return _against_offices(ties, ties.office_category.sum(ties.count) / _office_months(ties))


@feature(Scope.CATEGORY, Family.TIE, "categories", telling=A_THIRD_MORE)
def category_vendors(ledger: Ledger) -> Measure:
    """How many it pays in a month."""
    ties = ties_of(ledger)
    vendors = _against_offices(ties, ties.office_category.sum(ties.months) / _office_months(ties))
    return vendors.told_if(vendors.value >= vendors.usual + 1)


@feature(Scope.CATEGORY, Family.PRICE, "categories", "invoices", telling=A_THIRD_MORE)
def category_bill(ledger: Ledger) -> Measure:
    """The office's median bill in the category, of those that are single purchases."""
    ties = ties_of(ledger)
    own = ties.office_category_of_bills
    is_purchase = ties.of_bills[ties.is_billed(Billing.PURCHASES, Billing.BATCHES)]
    typical = own.median(or_nan(is_purchase, ties.bills.cents))
    return _against_offices(ties, or_nan(own.sum(is_purchase) >= MIN_PURCHASES, typical)).told_if(
        ~ties.category_has_tabs & ~ties.has(*BY_SCOPE, *BY_VOLUME)
    )


def _step_up(ledger: Ledger, by_month: Array, least: float) -> Measure:
    """From a figure for each office, category and month: its mean from some month on, against that before."""
    ties = ties_of(ledger)
    cube = months_of(ledger)
    office, category, month = cube.of_bills
    own = ties.office_category
    cell = (own.first(ties.of_bills.first(office)), own.first(ties.of_bills.first(category)))
    values = or_nan(~np.isnan(cube.comparable) & cube.is_filled & ~cube.is_setting_up[:, None], by_month)[
        cell
    ]
    # Every month is tried as the last one before the step, and the steepest is kept.
    sums = np.nancumsum(values, axis=1)
    counts = np.cumsum(~np.isnan(values), axis=1)
    before = divided(sums, or_nan(counts >= STEP_MONTHS, counts))
    after = divided(
        sums[:, -1:] - sums, or_nan(counts[:, -1:] - counts >= STEP_MONTHS, counts[:, -1:] - counts)
    )
    split = np.nan_to_num(after / np.maximum(before, least)).argmax(axis=1)
    value, usual = (own[side[np.arange(own.count), split]] for side in (after, before))
    # The ties that hold the later money speak for the step.
    is_after = month > ties.of_bills[own[split]]
    later = ties.of_bills.sum(np.where(is_after, ties.bills.cents, 0))
    speaks = (own[own.argmax(later)] == np.arange(len(ties))) | (later >= MAIN_PART * own[own.sum(later)])
    value = or_nan(speaks & (later > 0), value)
    # A new level is above every earlier month, and lasts. One or two high months are a peak.
    is_later = np.arange(values.shape[1]) > split[:, None]
    is_above = is_later & (values > quantile(or_nan(~is_later, values), 1)[:, None])
    is_level = is_above.sum(axis=1) >= MOST_LATER_MONTHS * known(or_nan(is_later, values))
    strength = doublings(value, np.maximum(usual, least))
    since = own[cube.months[(is_later & ~np.isnan(values)).argmax(axis=1)]]
    is_fair = own[is_level] & (ties.first_month <= since)  # A vendor that came later did not make the step.
    return Measure(value, usual, strength, marks=is_after, is_excess=True, since=since, is_fair=is_fair)


@feature(Scope.CATEGORY, Family.TREND, "categories", telling=TWICE)
def category_step(ledger: Ledger) -> Measure:
    step = _step_up(ledger, months_of(ledger).cents, LEAST_MONTH)
    return step.told_if(ties_of(ledger).in_other_categories == 0)  # Else it may only be filed otherwise.


@feature(Scope.CATEGORY, Family.TREND, "categories", "invoices", telling=TWICE)
def category_count_step(ledger: Ledger) -> Measure:
    return _step_up(ledger, months_of(ledger).counts, FEW_BILLS)


@feature(Scope.CATEGORY, Family.TREND, "categories", "invoices", telling=HALF_AGAIN)
def category_bill_step(ledger: Ledger) -> Measure:
    """Of the mean bill, in months with several. Fewer, larger bills for the same money are no rise."""
    cube = months_of(ledger)
    step = _step_up(ledger, cube.cents / or_nan(cube.counts >= FEW_BILLS, cube.counts), 1)
    return step.told_if(category_step(ledger).strength >= HALF_AGAIN)


def _sole_vendors(ledger: Ledger, is_counted: Array) -> Measure:
    """How many of the office's vendors in the category nobody else pays, against the mean of the offices."""
    ties = ties_of(ledger)
    is_counted = is_counted & (clients(ledger) == 1) & (ties.total >= MIN_PASSING_TOTAL)
    own = ties.office_category
    count = own.sum(is_counted)
    category = ties.offices_by_category
    usual = own[category[category.mean(count)]]
    return Measure(own[count], usual, np.where(is_counted, np.maximum(own[count] - usual, 0), 0))


@feature(Scope.CATEGORY, Family.TIE, "categories", telling=MANY_PASSING)
def turnover(ledger: Ledger) -> Measure:
    return _sole_vendors(ledger, ties_of(ledger).months <= PASSING_MONTHS)


@feature(Scope.CATEGORY, Family.TIE, "categories", telling=MANY_PASSING)
def sole_regulars(ledger: Ledger) -> Measure:
    return _sole_vendors(ledger, ties_of(ledger).months >= RECURRING_MONTHS)


@dataclass(frozen=True)
class CategoryMonths:
    """For each tie, its office's mean month in the category."""

    with_it: Array
    without: Array
    count_without: Array
    filled_without: Array  # Of those months, the ones for which the house has most of its usual claims.
    count_settled: Array  # Of all the office's months, those that are whole and past their filing deadline.


@derived
def category_months(ledger: Ledger) -> CategoryMonths:
    ties, cube, months = ties_of(ledger), months_of(ledger), tie_months(ledger)
    office, category, month = (ties.bills.tie_month.first(axis) for axis in cube.of_bills)
    spent = cube.claimed
    own_months = spent[office, category, month]
    cell = (months.tie.first(office), months.tie.first(category))
    count = known(spent)[cell] - months.tie.sum(~np.isnan(own_months))
    filled = or_nan(cube.is_filled, spent)
    rest = np.nansum(spent, axis=-1)[cell] - months.tie.sum(np.nan_to_num(own_months))
    return CategoryMonths(
        with_it=months.tie.mean(cube.cents[office, category, month]),
        without=divided(rest, count),
        count_without=count,
        filled_without=known(filled)[cell] - months.tie.sum(~np.isnan(filled[office, category, month])),
        count_settled=known(or_nan(cube.is_complete, cube.comparable))[cell],
    )


@feature(Scope.TIE, Family.TREND, "categories", telling=TWICE)
def on_top(ledger: Ledger) -> Measure:
    """The category's mean month with this vendor, against the office's months without it."""
    ties, months = ties_of(ledger), category_months(ledger)
    came_later = ties.first_month > ties.office[ties.office.min(ties.first_month)]
    is_its_doing = (
        (months.count_without >= MIN_REFERENCE - 1)
        & (months.count_settled >= MIN_REFERENCE)
        & (ties.monthly >= MAIN_PART * months.with_it)
    )
    rise = _rise(or_nan(is_its_doing, months.with_it), months.without)
    has_others = (months.count_without >= MIN_REFERENCE) & (months.filled_without >= STEP_MONTHS)
    return rise.told_if(has_others & came_later)


def _rise(value: Array, usual: Array, marks: Array | None = None) -> Measure:
    strength = ratio(value, np.maximum(usual, LEAST_MONTH)).strength
    return Measure(value, usual, strength, marks=marks, is_excess=True)


def _best_month(ledger: Ledger, totals: Array, usual: Array) -> Measure:
    """From figures for each tie's months: the one that rose most, of those that it accounts for."""
    ties = ties_of(ledger)
    months = tie_months(ledger)
    totals = or_nan(months.total >= MAIN_PART * (totals - usual), totals)
    totals = or_nan(months.total >= SMALL_PART * totals, totals)
    best = months.tie.argmax(totals / np.maximum(usual, LEAST_MONTH))
    is_best = np.zeros(len(totals), bool)
    is_best[best] = True
    return _rise(totals[best], usual[best], ties.bills.tie_month[is_best])


@feature(Scope.TIE, Family.TREND, "categories", telling=TWICE)
def category_peak(ledger: Ledger) -> Measure:
    """A month of the category, against the office's highest other month in it."""
    cube = months_of(ledger)
    office, category, month = (ties_of(ledger).bills.tie_month.first(axis) for axis in cube.of_bills)
    cell, (peak, _, _) = (office, category, month), cube.others
    return _best_month(ledger, cube.comparable[cell], or_nan(cube.has_habits[cell], peak[cell]))


@feature(Scope.TIE, Family.TREND, telling=HALF_AGAIN)
def office_peak(ledger: Ledger) -> Measure:
    """A month of all the office's claims, against its median month. Categories with a gap are left out."""
    cube = months_of(ledger)
    office, category, month = (ties_of(ledger).bills.tie_month.first(axis) for axis in cube.of_bills)
    is_counted = cube.is_gap.sum(axis=1) == 0
    totals = or_nan(cube.is_whole, cube.cents[:, is_counted].sum(axis=1))
    settled = or_nan(cube.is_complete, totals)
    usual = or_nan(known(settled) >= MIN_REFERENCE, quantile(settled, 0.5))
    return _best_month(ledger, or_nan(is_counted[category], totals[office, month]), usual[office])


def _months_by_cap(ledger: Ledger, lowest: float, short_by: int) -> Measure:
    """The tie's months, paid in full, in which the category came to this share of its cap or more, and yet
    stayed so many cents short of it.

    Where the house clipped a bill, it was the house that met the cap.
    """
    ties = ties_of(ledger)
    cube = months_of(ledger)
    months = tie_months(ledger)
    by_month = ties.bills.tie_month
    office, category, month = (by_month.first(axis) for axis in cube.of_bills)
    cap, spent = cube.caps[category, month], cube.cents[office, category, month]
    is_in_full = by_month.sum(ledger.bills["face_cents"].to_numpy()) <= months.total + AT_CAP
    is_near = (spent >= lowest * cap) & (spent <= cap - short_by) & is_in_full
    is_near &= months.total >= SMALL_PART * cap
    return count_among(ties, months.tie.sum(is_near), ties.months, by_month[is_near])


@feature(Scope.TIE, Family.CAP, "caps", telling=CLEAR_EXCESS)
def near_cap(ledger: Ledger) -> Measure:
    return _months_by_cap(ledger, NEAR_CAP, short_by=AT_CAP)


@feature(Scope.TIE, Family.CAP, "caps", telling=CLEAR_EXCESS)
def at_cap(ledger: Ledger) -> Measure:
    return _months_by_cap(ledger, FULL_CAP, short_by=-AT_CAP)


@feature(Scope.TIE, Family.LEVEL, "factors", "categories", telling=np.inf)  # No reader could check it.
def surprise(ledger: Ledger) -> Measure:
    """How likely the CA model finds these bills for an office that otherwise spends as this one does.

    The house as a whole is 100.
    """
    ties = ties_of(ledger)
    likelihood = likelihoods(ledger, ties.of_bills)
    index = np.round(100 * likelihood)
    return Measure(index, np.round(ties.category[ties.category.median(index)]), -np.log2(likelihood))
