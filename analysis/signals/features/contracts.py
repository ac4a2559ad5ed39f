"""A monthly bill beside the office's other monthly bills in its category."""

import numpy as np
import pandas as pd

from analysis.arrays import Array
from analysis.signals.base import Family
from analysis.signals.features.base import A_QUARTER_MORE, PRESENT, Measure, Scope, fact, feature, ratio
from analysis.signals.features.offices import on_top
from analysis.signals.features.ties import FEE_BILLS_A_MONTH, ties_of
from analysis.signals.ledger import Ledger, derived

MIN_MONTHS = 2
MIN_MONTHLY = 50_000
ALIKE_IN_SIZE = 0.4  # The other's monthly sum, over this one's.
LEVEL = 1.5  # The largest bill of a steady vendor, over its least.
MIN_OVERLAP = 2  # Months.


@derived
def _pairs(ledger: Ledger) -> pd.DataFrame:
    """Each `tie` that is billed about once a month, beside every `_other` of its office's category."""
    ties = ties_of(ledger)
    is_monthly = (ties.count <= FEE_BILLS_A_MONTH * ties.months) & (ties.monthly >= MIN_MONTHLY)
    chosen = np.flatnonzero(is_monthly & (ties.root != 0) & ~ties.has("tickets"))
    figures = {
        "place": ties.office_category.codes,
        "months": ties.months,
        "monthly": ties.monthly,
        "is_level": ties.largest <= LEVEL * ties.of_bills.min(ties.bills.cents),
        "is_unbroken": ties.is_unbroken,
        "first": ties.first_month,
        "last": ties.last_month,
    }
    table = pd.DataFrame({name: values[chosen] for name, values in figures.items()}).assign(tie=chosen)
    pairs = table[table["months"] >= MIN_MONTHS].merge(table, on="place", suffixes=("", "_other"))
    return pairs[pairs["tie"] != pairs["tie_other"]]


def _adds_to_category(ledger: Ledger) -> Array:
    """Where the office spends as much as before, it has only changed its vendors."""
    adds: Array = ~(on_top(ledger).strength < A_QUARTER_MORE)
    return adds


@feature(Scope.TIE, Family.TIE, "categories", telling=PRESENT)
def beside_a_contract(ledger: Ledger) -> Measure:
    """The monthly sum of an older vendor of like size, that went on billing after this one began."""
    ties, pairs = ties_of(ledger), _pairs(ledger)
    is_older = pairs["first_other"] < pairs["first"]
    goes_on = pairs["last_other"] >= pairs["first"] + MIN_OVERLAP - 1
    is_steady = pairs["is_level_other"] & pairs["is_unbroken_other"]
    is_alike = (pairs["monthly_other"] / pairs["monthly"]).between(ALIKE_IN_SIZE, 1 / ALIKE_IN_SIZE)
    older = pairs[is_older & goes_on & is_steady & is_alike].groupby("tie")["monthly_other"].max()
    monthly = older.reindex(range(len(ties))).to_numpy(float)
    is_added = (monthly > 0) & np.isnan(dearer_successor(ledger).value)
    return fact(ties, monthly, np.where(is_added, PRESENT, 0)).told_if(_adds_to_category(ledger))


@feature(Scope.TIE, Family.TREND, "categories", telling=A_QUARTER_MORE)
def dearer_successor(ledger: Ledger) -> Measure:
    """The monthly sum, against that of the vendors that stopped the month before this one began."""
    ties, pairs = ties_of(ledger), _pairs(ledger)
    gone = pairs[pairs["last_other"] + 1 == pairs["first"]].groupby("tie")["monthly_other"].sum()
    before = gone.reindex(range(len(ties))).to_numpy(float)
    return ratio(np.where(before >= ALIKE_IN_SIZE * ties.monthly, ties.monthly, np.nan), before).told_if(
        _adds_to_category(ledger)
    )
