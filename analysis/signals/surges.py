"""Months far above an office's own, or above its colleagues'. A drop is never a finding."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from analysis.arrays import Array
from analysis.dates import YEAR_MONTHS
from analysis.signals.base import Family, signal
from analysis.signals.features.grouping import or_nan
from analysis.signals.features.months import known, likelihoods, months_of, quantile
from analysis.signals.features.ties import ties_of
from analysis.signals.findings import Evidence, Finding, Weight, finding
from analysis.signals.groups import Group, weightiest
from analysis.signals.ledger import Ledger

CITED_SHARE = 0.9
MIN_RISE = 300_000
HUGE_RISE = 6_000_000
UNLIKELY = 0.25
OVER_PEAK = 2.5
COLLEAGUES_QUANTILE = 0.95
MANY_RISING = 0.03  # Of the offices. Before an election a rise says little about any one of them.
MANY_OFFICES = 5
CEILING_QUANTILE = 0.99
MIN_MONTHS_BEFORE_DECEMBER = 6
OVER_HOUSES_RISE = 2
DECEMBER_OVER_PEAK = 1.3
MIN_DECEMBER_RISE = 1_000_000


@dataclass(frozen=True)
class ProfileChange(Evidence):
    total: int
    usual: int  # The mean of the office's other months.
    peak: int
    months: int  # How many those are.
    since: int  # The first month and the last that were looked at.
    until: int
    colleagues: int  # The median of colleagues' months with spending in the category, or 0 if they are few,
    colleagues_high: int  # and their 95th percentile.
    likelihood: float  # Of such bills for this office by the CA model, against 1 for the house.


@dataclass(frozen=True)
class NewcomerMonth(Evidence):
    total: int
    usual: int  # The median of colleagues' months with spending in the category.
    high: int  # Their 99th percentile.
    months: int  # How many those are.


@dataclass(frozen=True)
class YearEnd(Evidence):
    total: int
    usual: int  # The median of the office's other months that year.
    months: int  # How many those are.
    peers: float  # The house's median ratio of December to the usual month.
    left_out: list[str]  # Categories with a gap that year, which none of the figures include.


def _cited(bills: Group, excess: float) -> Group:
    """The weightiest, and enough of them to hold the money in doubt."""
    return weightiest(bills, min(max(CITED_SHARE, excess / bills.total), 1))


def _by_cell(ledger: Ledger, chosen: Array) -> Iterator[tuple[tuple[int, int, int], Group]]:
    """The bills of each chosen office, category and month. Tickets go by route, so have none."""
    ties = ties_of(ledger)
    cube = months_of(ledger)
    is_refiled = (
        cube.cells.sum(np.where(ties.of_bills[ties.is_refiled], ties.bills.cents, 0))
        > cube.cells.sum(ties.bills.cents) / 2
    )
    is_chosen = (
        ~cube.cells[is_refiled] & (chosen & ~cube.is_gap)[cube.of_bills] & ~ties.of_bills[ties.has("tickets")]
    )
    for bills in ties.bills.by(cube.cells, is_chosen):
        office, category, month = (int(axis[bills["place"][0]]) for axis in cube.of_bills)
        yield (office, category, month), bills


@signal(Family.TREND, "factors", "categories", covers=(Family.LEVEL,))
def profile_change(ledger: Ledger) -> Iterator[Finding]:
    """A category's month far above all the office's others, with how unlikely the CA model finds it."""
    cube = months_of(ledger)
    peak, mean, count = cube.others
    is_risen = (cube.cents >= OVER_PEAK * peak + MIN_RISE) & cube.has_habits
    is_common = is_risen.sum(axis=0) > max(MANY_OFFICES, MANY_RISING * len(cube.cents))
    colleagues, colleagues_high = cube.colleagues_typical, cube.among_colleagues(COLLEAGUES_QUANTILE)
    is_like_colleagues = cube.cents <= colleagues_high[:, None]
    is_risen &= ~(is_like_colleagues & (cube.is_setting_up[:, None, :] | is_common))
    # Less than colleagues' median is an ordinary month, however frugal the office had been.
    is_risen &= cube.cents >= colleagues[:, None]
    likelihood = cube.cells[np.nan_to_num(likelihoods(ledger, cube.cells), nan=1)]
    for cell, bills in _by_cell(ledger, is_risen):
        _, category, _ = cell
        evidence = ProfileChange(
            total=round(cube.cents[cell]),
            usual=round(mean[cell]),
            peak=round(peak[cell]),
            months=int(count[cell]),
            since=int(cube.months[0]),
            until=int(cube.months[-1]),
            colleagues=round(colleagues[category]) if cube.has_colleagues[category] else 0,
            colleagues_high=round(colleagues_high[category]),
            likelihood=round(float(likelihood[bills["place"][0]]), 2),
        )
        excess = evidence.total - evidence.peak
        is_unlike = evidence.likelihood <= UNLIKELY and excess >= HUGE_RISE
        weight = Weight.STRONG if is_unlike else Weight.CONTEXT
        yield finding("profile_change", _cited(bills, excess), evidence, excess=excess, at_least=weight)


@signal(Family.TREND, "categories")
def newcomer_month(ledger: Ledger) -> Iterator[Finding]:
    """A newcomer's month in a category, far above nearly all of their colleagues' months."""
    cube = months_of(ledger)
    usual = cube.colleagues_typical
    high = cube.among_colleagues(CEILING_QUANTILE)
    count = known(cube.of_colleagues)
    bar = or_nan(cube.has_colleagues, OVER_PEAK * high + MIN_RISE)
    for cell, bills in _by_cell(ledger, cube.is_setting_up[:, None, :] & (cube.cents >= bar[:, None])):
        _, category, _ = cell
        evidence = NewcomerMonth(
            round(cube.cents[cell]), *(round(of[category]) for of in (usual, high, count))
        )
        excess = evidence.total - evidence.high
        yield finding(
            "newcomer_month", _cited(bills, excess), evidence, excess=excess, at_least=Weight.STRONG
        )


@signal(Family.TREND)
def year_end(ledger: Ledger) -> Iterator[Finding]:
    """A December far above the office's year, and above the house's own December rise."""
    cube = months_of(ledger)
    bills = ties_of(ledger).bills
    year = np.flatnonzero(cube.months // YEAR_MONTHS == ledger.year)
    if len(year) <= MIN_MONTHS_BEFORE_DECEMBER or (cube.months[year[-1]] + 1) % YEAR_MONTHS:
        return
    left_out = ledger.categories_with_gaps(cube.months[year].tolist())
    is_counted = ~np.isin(cube.categories, left_out)
    totals = cube.cents[:, is_counted].sum(axis=1)
    totals = or_nan(cube.is_whole & (totals > 0), totals)[:, year]
    december, earlier = totals[:, -1], totals[:, :-1]
    usual = or_nan(known(earlier) >= MIN_MONTHS_BEFORE_DECEMBER, quantile(earlier, 0.5))
    houses_rise = float(np.fmax(quantile(december / usual, 0.5), 1))
    bar = np.maximum(
        OVER_HOUSES_RISE * houses_rise * usual, DECEMBER_OVER_PEAK * quantile(earlier, 1) + MIN_DECEMBER_RISE
    )
    offices, categories, months = cube.of_bills
    for month in bills.by(
        bills.office, (december >= bar)[offices] & is_counted[categories] & (months == year[-1])
    ):
        office = offices[month["place"][0]]
        evidence = YearEnd(
            total=round(december[office]),
            usual=round(usual[office]),
            months=int(known(earlier[office])),
            peers=round(houses_rise, 1),
            left_out=left_out,
        )
        excess = evidence.total - evidence.usual * houses_rise
        cited = _cited(month, excess)
        surge = finding("year_end", cited, evidence, excess=excess, at_least=Weight.DECISIVE)
        # Its money in doubt is the whole month's, and must not be put to one of several categories.
        is_of_one_category = len(set(cited["category"])) == 1
        yield surge if surge.vendor and is_of_one_category else replace(surge, category="")
