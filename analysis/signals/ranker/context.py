"""What the ranker knows of a tie besides its features. Any of it may cut either way, and none is told.

No house or category is named, so that the ranker carries over to those that it has not seen.
"""

import numpy as np

from analysis.arrays import Array
from analysis.signals.features.amounts import ROUND_SUM, others_largest
from analysis.signals.features.grouping import divided, or_nan
from analysis.signals.features.numbering import serials
from analysis.signals.features.offices import category_months
from analysis.signals.features.ties import Billing, Ties, ties_of
from analysis.signals.features.vendors import clients, takings
from analysis.signals.ledger import Ledger

HIGH_QUANTILE = 0.9
MOST_ADDED = 3


def context_of(ledger: Ledger) -> dict[str, Array]:
    ties = ties_of(ledger)
    parts = [part(ledger, ties) for part in (_of_bills, _in_office, _of_vendor, _of_category)]
    return {name: values for part in parts for name, values in part.items()}


def _of_bills(ledger: Ledger, ties: Ties) -> dict[str, Array]:
    return {
        "total": np.log10(ties.total),
        "monthly": np.log10(ties.monthly),
        "typical": np.log10(ties.typical),
        "largest_over_typical": np.log2(ties.largest / ties.typical),
        "largest_over_least": np.log2(ties.largest / ties.of_bills.min(ties.bills.cents)),
        "bills": ties.count,
        "months": ties.months,
        "idle_months": ties.last_month - ties.first_month + 1 - ties.months,
        "repeated_share": ties.of_bills.sum(ties.bills.repeats_amount) / ties.count,
        "round_share": ties.of_bills.sum(ties.bills.cents % ROUND_SUM == 0) / ties.count,
        "is_fee": ties.is_billed(Billing.FEE),
        "is_tab": ties.is_billed(Billing.TAB),
        "is_batched": ties.is_billed(Billing.BATCHES),
        "has_invoices": np.full(len(ties), ledger.provides("invoices")),
    }


def _in_office(ledger: Ledger, ties: Ties) -> dict[str, Array]:
    office, own = ties.office, ties.office_category
    to_sole_vendors = own.sum(np.where(clients(ledger) == 1, ties.total, 0))
    return {
        "category_total": np.log10(own[own.sum(ties.total)]),
        "share_of_category": ties.total / own[own.sum(ties.total)],
        "sole_share": own[to_sole_vendors / own.sum(ties.total)],
        "added_to_category": _added_to_category(ledger, ties),
        "vendors_in_category": np.log2(own[own.sizes]),
        "largest_over_office": np.log2(ties.largest / own[ties.office_category_typical]),
        "months_before": ties.first_month - office[office.min(ties.first_month)],
        "months_after": office[office.max(ties.last_month)] - ties.last_month,
    }


def _added_to_category(ledger: Ledger, ties: Ties) -> Array:
    """1 where a tie's money came on top of the office's other months, and 0 where it replaced others'."""
    months = category_months(ledger)
    added: Array = ((months.with_it - months.without) / ties.monthly).clip(-MOST_ADDED, MOST_ADDED)
    return added


def _of_vendor(ledger: Ledger, ties: Ties) -> dict[str, Array]:
    vendor = ties.category.by(ties.root)
    numbered = ties.of_bills.sum(~np.isnan(serials(ledger)))
    is_latest = vendor[vendor.argmax(ties.first_month)] == np.arange(len(ties))
    idle = ties.first_month - vendor[vendor.max(or_nan(~is_latest, ties.last_month))]
    return {
        "has_vendor": ties.root != 0,
        "clients": np.log2(clients(ledger)),
        "share_of_vendor": ties.total / takings(ledger),
        "numbered_share": vendor[vendor.sum(numbered) / vendor.sum(ties.count)],
        "months_idle": or_nan(is_latest, idle).clip(min=0),
        "vendors_bills": np.log2(vendor[vendor.sum(ties.count)]),
        "largest_over_vendor": np.log2(
            ties.largest / vendor[ties.of_their_bills(vendor).median(ties.bills.cents)]
        ),
        "largest_over_other_clients": np.log2(divided(ties.largest, others_largest(ledger))),
    }


def _of_category(ledger: Ledger, ties: Ties) -> dict[str, Array]:
    category = ties.category
    money = category.sum(ties.total)
    figures = {
        "peers_bill": np.log10(ties.category_typical),
        "peers_total": np.log10(category.quantile(ties.total, HIGH_QUANTILE)),
        "peers_sole_share": category.sum(np.where(clients(ledger) == 1, ties.total, 0)) / money,
        "peers_fee_share": category.sum(np.where(ties.is_billed(Billing.FEE), ties.total, 0)) / money,
        "peers_offices": category.distinct(ties.office.codes) / ties.office.count,
    }
    return {name: category[values] for name, values in figures.items()} | {
        "is_periodic": ties.has("bills"),
        "is_bespoke": ties.has("bespoke"),
        "is_hired": ties.has("hired"),
        "is_fare": ties.has("tickets", "fares"),
    }
