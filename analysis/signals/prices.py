"""Prices far above a vendor's own, or above the category's."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from analysis.signals.base import AMOUNTS, Family, signal
from analysis.signals.features.amounts import others_largest
from analysis.signals.features.prices import (
    MIN_EXCESS,
    category_tiers,
    is_price,
    offices_largest,
    vendor_tiers,
)
from analysis.signals.features.ties import Billing, ties_of
from analysis.signals.findings import Evidence, Finding, Weight, finding
from analysis.signals.ledger import FEW_OFFICES, Ledger
from analysis.spending.clusters import MIN_BILLS

OVER_VENDORS_CEILING = 1.5
# So far out at a vendor of many offices, a price needs nothing else to be worth an alert.
PLAINLY_OVER_TYPICAL = 8
PLAINLY_OVER_CEILING = 3
SUM_OVER_TYPICAL = 20  # A month's sum grows with the number of purchases, so says far less.
PURCHASES_A_MONTH = 30  # The most that a monthly account is taken to hold.
OVER_CATEGORYS_TYPICAL = 5
OVER_CATEGORYS_CEILING = 2
OVER_OTHER_CLIENTS = 2
FAR_OVER_CATEGORY = 3.5
PLAINLY_OVER_CATEGORY = 12
MIN_PEERS = 100
# Here a high bill is often just a bigger job, or a larger account.
CONTRACTS = ("bespoke", "hired", "bills")


@dataclass(frozen=True)
class HighPrice(Evidence):
    """At the prices of the bill's own month, so that a reader can check the ratio."""

    amount: int
    typical: int
    ceiling: int
    bills: int  # How many it was compared with.


@dataclass(frozen=True)
class HighVendorPrice(HighPrice):
    offices: int
    is_sum: bool
    others_highest: int  # Another office's highest bill, where that is above the ceiling too; or else 0.
    may_be_account: bool  # Several are each the office's only bill there in their month.


@dataclass(frozen=True)
class HighCategoryPrice(HighPrice):
    offices_largest: int  # A typical office's largest bill in the category.
    others_highest: int  # Another office's highest bill at the vendor, or 0.


def _least_weight(is_far: bool, is_plain: bool, may_hold_more: bool) -> Weight:
    """Where one bill may hold more than one purchase, it must be farther out to go as far."""
    if may_hold_more:
        return Weight.STRONG if is_plain else Weight.CONTEXT
    if is_plain:
        return Weight.DECISIVE
    return Weight.STRONG if is_far else Weight.CONTEXT


@signal(Family.PRICE, covers=AMOUNTS)
def vendor_price(ledger: Ledger) -> Iterator[Finding]:
    """Bills far above the highest price tier of a vendor that has enough bills to cluster."""
    ties = ties_of(ledger)
    tiers = vendor_tiers(ledger)
    places = tiers.index.to_numpy()
    tiers = tiers.assign(amount=ties.bills.cents[places], tie=ties.of_bills.codes[places])
    tiers["is_contract"] = ties.has(*CONTRACTS)[tiers["tie"]]
    tiers["may_hold_more"] = ties.has(*CONTRACTS, "tab", "repairs", "fares")[tiers["tie"]]
    tiers["is_alone"] = ties.bills.tie_month[ties.bills.tie_month.sizes == 1][places]
    is_sum = not ledger.provides("invoices")
    bar = np.maximum(OVER_VENDORS_CEILING * tiers["ceiling"], tiers["ceiling"] + MIN_EXCESS)
    if is_sum:
        bar = np.maximum(PLAINLY_OVER_CEILING * tiers["ceiling"], SUM_OVER_TYPICAL * tiers["typical"])
        bar = np.maximum(bar, PLAINLY_OVER_CEILING * others_largest(ledger)[tiers["tie"]])
    is_account = tiers["is_contract"] & (tiers["offices"] <= FEW_OFFICES)
    for _, high in tiers[(tiers["amount"] >= bar) & ~is_account].groupby("tie"):
        top = high.iloc[high["amount"].argmax()]
        if ties.largest[top["tie"]] > top["amount"]:
            continue  # Its larger bills there are accounts, so this may be a small one.
        figures = {name: round(top[name]) for name in ("amount", "typical", "ceiling", "bills", "offices")}
        others = round(top["others_highest"]) if top["others_highest"] > top["ceiling"] + 1 else 0
        may_be_account = bool(high["is_alone"].sum() > 1 and not is_sum and not top["is_contract"])
        evidence = HighVendorPrice(
            **figures, is_sum=is_sum, others_highest=others, may_be_account=may_be_account
        )
        plainly = max(PLAINLY_OVER_TYPICAL * evidence.typical, PLAINLY_OVER_CEILING * evidence.ceiling)
        is_plain = evidence.amount >= plainly and evidence.offices >= FEW_OFFICES
        fits_an_account = may_be_account and evidence.amount <= PURCHASES_A_MONTH * evidence.typical
        if top["may_hold_more"] and others >= evidence.amount:
            is_plain = False  # Other offices run up such bills there too.
        yield finding(
            "vendor_price",
            ties.bills.cited(high.index.to_numpy()),
            evidence,
            excess=(high["amount"] - high["ceiling"]).sum(),
            at_least=_least_weight(True, is_plain, may_hold_more=top["may_hold_more"] or fits_an_account),
        )


@signal(Family.PRICE, "invoices", "categories", covers=AMOUNTS)
def category_price(ledger: Ledger) -> Iterator[Finding]:
    """Bills far above the category's, at vendors too small to cluster. A contract's usual bill is none."""
    ties = ties_of(ledger)
    tie, cents = ties.of_bills, ties.bills.cents
    typical, ceiling, count = category_tiers(ledger)
    vendor = ties.category.by(ties.heads["vendor"].to_numpy())
    bar = np.maximum(OVER_CATEGORYS_TYPICAL * typical, OVER_CATEGORYS_CEILING * ceiling)
    is_high = is_price(ledger) & (count >= MIN_PEERS) & (cents >= np.maximum(bar, ceiling + MIN_EXCESS))
    # Where other offices have like bills, it is only what this vendor's jobs cost.
    others = others_largest(ledger)
    is_high &= cents >= OVER_OTHER_CLIENTS * tie[others]
    is_habit = ties.has(*CONTRACTS, "fares") & (tie.sum(is_high) > 1) & (ties.months > 1)
    is_habit |= ties.is_billed(Billing.TAB)
    may_hold_more = ties.has(*CONTRACTS, "fares", "mixed", "tab", "repairs")
    is_small = vendor[vendor.sum(ties.count)] < MIN_BILLS
    for high in ties.bills_by_tie(is_high & tie[is_small & ~is_habit]):
        top = high["place"][high["cents"].argmax()]
        evidence = HighCategoryPrice(
            amount=int(cents[top]),
            typical=round(typical[top]),
            ceiling=round(ceiling[top]),
            bills=int(count[top]),
            offices_largest=round(offices_largest(ledger)[tie.codes[top]]),
            others_highest=round(others[tie.codes[top]]),
        )
        is_plain = evidence.amount >= PLAINLY_OVER_CATEGORY * evidence.ceiling
        is_far = evidence.amount >= FAR_OVER_CATEGORY * evidence.ceiling
        weight = _least_weight(is_far, is_plain, may_hold_more[tie.codes[top]])
        excess = high.total - len(high) * evidence.ceiling
        yield finding("category_price", high, evidence, excess=excess, at_least=weight)
