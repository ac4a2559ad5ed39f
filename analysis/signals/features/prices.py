"""Single bills that stand out by their price."""

import numpy as np
import pandas as pd

from analysis.arrays import Array
from analysis.signals.base import Family
from analysis.signals.features.base import (
    CLEAR_EXCESS,
    HALF_AGAIN,
    TWICE,
    Measure,
    Scope,
    feature,
    ratio,
    share,
)
from analysis.signals.features.grouping import Grouping, or_nan
from analysis.signals.features.months import MIN_REFERENCE, known, months_of, quantile
from analysis.signals.features.ties import RECURRING_MONTHS, Billing, ties_of
from analysis.signals.ledger import Ledger, derived
from analysis.spending.clusters import MIN_BILLS, PriceClusters

MIN_EXCESS = 15_000
OVER_TYPICAL = 3.0  # A vendor is clustered only if it has a bill so far above its median.
HIGH_QUANTILE = 0.95
OVER_USUAL_MONTH = 1.5
MIN_OWN_BILLS = 3
OUTSIZED = 4
_COMPARED = ["legislator", "vendor", "category", "real"]
_TIER_COLUMNS = ["place", "typical", "ceiling", "bills", "offices", "others_highest"]


@derived
def _is_outsized(ledger: Ledger) -> Array:
    """Against the office's median bill in the category."""
    ties = ties_of(ledger)
    own = ties.office_category_of_bills
    is_outsized: Array = ties.bills.cents >= OUTSIZED * own[ties.office_category_typical]
    return is_outsized


def _has_purchases(ledger: Ledger) -> Array:
    """Whether each bill's month has several of ordinary size in its category."""
    cells = months_of(ledger).cells
    return cells[cells.sum(~_is_outsized(ledger)) >= MIN_OWN_BILLS]


@derived
def is_price(ledger: Ledger) -> Array:
    """Whether each bill can be set beside the vendor's others, as no tab or contract can.

    Where tabs are the custom, even a lone large bill may be one, unless it comes on top of a usual month.
    """
    ties = ties_of(ledger)
    cube = months_of(ledger)
    tie, (office, category, month) = ties.of_bills, cube.of_bills
    usual = or_nan(known(cube.comparable) >= MIN_REFERENCE, quantile(cube.comparable, 0.5))[office, category]
    # A tab takes the place of single purchases, so a bill beside many of those is hardly one.
    is_beside_purchases = _has_purchases(ledger) & ~np.isnan(usual)
    goes_by_colleagues = (tie[ties.has("tab")] & ~is_beside_purchases) | np.isnan(usual)
    colleagues = or_nan(goes_by_colleagues, cube.among_colleagues(HIGH_QUANTILE)[category])
    is_usual_month = cube.cents[office, category, month] <= OVER_USUAL_MONTH * np.fmax(usual, colleagues)
    is_contract = ties.has("bespoke", "hired", "bills", "mixed") | ties.category_has_tabs
    is_monthly = ties.is_billed(Billing.TAB) & (ties.months > 1) | ties.is_billed(Billing.FEE) & is_contract
    may_be_tab = ties.category_has_tabs | ties.is_billed(Billing.SUMS)
    is_priced = ~is_monthly & ~ties.is_refiled & (ties.root != 0) & ~ties.has("tickets", "tariffs")
    found: Array = tie[is_priced] & ~(tie[may_be_tab] & is_usual_month)
    return found


@derived
def vendor_tiers(ledger: Ledger) -> pd.DataFrame:
    """The high bills by `place`, each with its vendor's figures in every house, at its own month's prices."""
    bills = ties_of(ledger).bills
    categories = ledger.bills["category"].cat.categories
    others = ledger.elsewhere.loc[ledger.elsewhere["category"].isin(categories), _COMPARED]
    others = others.astype({"category": ledger.bills["category"].dtype})
    compared = pd.concat([ledger.bills[_COMPARED], others]) if len(others) else ledger.bills
    real = compared["real"].to_numpy()
    offices = compared["legislator"].to_numpy()
    vendor = Grouping.of(compared["vendor"].to_numpy(), compared["category"].cat.codes.to_numpy())
    own = slice(len(bills.cents))
    typical = vendor[vendor.median(real)][own]
    count = vendor[vendor.sizes][own]
    is_high = (real[own] >= np.maximum(OVER_TYPICAL * typical, typical + MIN_EXCESS)) & (count >= MIN_BILLS)
    high = np.flatnonzero(is_high & is_price(ledger))

    ceilings = np.zeros(vendor.count)
    clients = np.zeros(vendor.count, int)
    members = np.flatnonzero(np.isin(vendor.codes, vendor.codes[high]))
    for places in vendor.split(members):
        code, prices, payers = vendor.codes[places[0]], real[places], offices[places]
        ceilings[code] = PriceClusters().fit(prices).usual_ceiling(payers)
        clients[code] = len(set(payers))
    deflator = bills.cents[high] / real[high]
    codes = vendor.codes[high]
    highest = np.zeros(len(high))
    for places in vendor.split(members):
        for row in np.flatnonzero(codes == vendor.codes[places[0]]):
            highest[row] = real[places][offices[places] != offices[high[row]]].max(initial=0)
    columns = [
        high,
        typical[high] * deflator,
        ceilings[codes] * deflator,
        count[high],
        clients[codes],
        highest * deflator,
    ]
    return pd.DataFrame(dict(zip(_TIER_COLUMNS, columns, strict=True))).set_index("place")


def category_tiers(ledger: Ledger) -> tuple[Array, Array, Array]:
    """For each bill: the median, the 95th percentile and the count of its category's bills."""
    ties = ties_of(ledger)
    category = ties.bills.category
    return category[ties.category_typical], category[_category_ceilings(ledger)], category[category.sizes]


@derived
def _category_ceilings(ledger: Ledger) -> Array:
    bills = ties_of(ledger).bills
    return bills.category.quantile(bills.cents, HIGH_QUANTILE)


def _dearest(ledger: Ledger, usual: Array) -> Measure:
    """From what would be usual for each bill: each tie's bill that is farthest above it."""
    ties = ties_of(ledger)
    times = ties.bills.cents / usual
    best = ties.of_bills.argmax(times)
    marks = (times > 1) & (times >= ties.of_bills[times[best]] / 2)
    return ratio(ties.bills.cents[best], usual[best], marks)


@feature(Scope.BILL, Family.PRICE, "invoices", telling=HALF_AGAIN)
def above_price_tier(ledger: Ledger) -> Measure:
    """Against the top of the vendor's highest price cluster."""
    ceilings = vendor_tiers(ledger)["ceiling"]
    return _dearest(ledger, ceilings.reindex(range(len(ledger.bills))).to_numpy(float))


@feature(Scope.BILL, Family.PRICE, "invoices", "categories", telling=HALF_AGAIN)
def above_category(ledger: Ledger) -> Measure:
    _, ceiling, _ = category_tiers(ledger)
    return _dearest(ledger, or_nan(is_price(ledger), ceiling))


@feature(Scope.BILL, Family.PRICE, "invoices", telling=1.5 * TWICE)
def above_own_bills(ledger: Ledger) -> Measure:
    """Against the median of what the office pays this vendor."""
    ties = ties_of(ledger)
    usual = ties.of_bills[or_nan(ties.count >= MIN_OWN_BILLS, ties.typical)]
    return _dearest(ledger, or_nan(is_price(ledger) | ~ties.of_bills[ties.category_has_tabs], usual))


@feature(Scope.BILL, Family.PRICE, "invoices", "categories", telling=CLEAR_EXCESS)
def outsized_bills(ledger: Ledger) -> Measure:
    """Several times the office's usual purchase, in months that have those too, so hardly a tab."""
    ties = ties_of(ledger)
    is_monthly = ties.is_billed(Billing.TAB, Billing.FEE) & (ties.months >= RECURRING_MONTHS)
    is_judged = ties.of_bills[~is_monthly & ~ties.has("bespoke", "bills", "tickets")]
    return share(ties, _is_outsized(ledger) & _has_purchases(ledger) & is_judged)


@derived
def offices_largest(ledger: Ledger) -> Array:
    """For each tie, the median of each office's largest bill in its category.

    Where a category mixes radio spots with print runs, this is a large bill's fairest peer.
    """
    ties = ties_of(ledger)
    own, category = ties.office_category, ties.offices_by_category
    return own[category[category.median(own.max(ties.largest))]]
