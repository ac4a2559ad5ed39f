"""Who the vendor is, and how it is tied to the office."""

from collections import Counter
from collections.abc import Iterator
from math import log2

import numpy as np

from analysis.signals.ledger import (
    FEW_OFFICES,
    TARIFF_VENDORS,
    Finding,
    Group,
    Ledger,
    finding,
    groups,
    stake,
)

MIN_INVOICES = 4
MIN_CAPTIVE = 800_000
LARGE_UNNUMBERED = 6_000_000
MIN_FIRST = 600_000
MIN_HISTORY = 2
_LANDLORDS = r"imobili|im[oó]ve[il]|patrim[oô]ni|alug"
_PAIR = ["legislator", "root"]


def captive_vendor(ledger: Ledger) -> Iterator[Finding]:
    """A vendor with at most three client offices, whose invoice numbers suggest no other customers."""
    bills = ledger.bills_without("tickets", "fares", columns=["root", "number", "day"])
    by_root = bills.groupby("root")
    elsewhere = ledger.vendors.groupby("root")["elsewhere"].sum()
    roots = by_root.agg(offices=("legislator", "nunique"), takings=("cents", "sum"), count=("id", "size"))
    roots["offices"] += elsewhere.reindex(roots.index)
    roots = roots[
        (roots["offices"] <= FEW_OFFICES)
        & (roots["takings"] >= MIN_CAPTIVE)
        & (roots["count"] >= MIN_INVOICES)
    ]
    bills = bills.merge(roots.reset_index())
    bills = bills.assign(is_shop=ledger.has(bills, "tab"), is_periodic=ledger.has(bills, "bills"))
    bills = bills[
        ~ledger.named(bills, TARIFF_VENDORS) & ~(bills["is_periodic"] & ledger.named(bills, _LANDLORDS))
    ]
    # People give receipts, numbered for each customer, and so do firms that write "03/2022".
    is_person = ledger.vendors["is_person"].reindex(bills["vendor"]).to_numpy()
    digits = bills["number"].str.replace(r"^(?:NF\D*|20\d\d/?0+)|[.\s]|[/-][A-Z]\w?$", "", regex=True)
    is_serial = digits.str.fullmatch(r"\d{1,9}") & ~is_person
    bills["serial"] = digits.where(is_serial, "0").astype("int64[pyarrow]").astype(int)
    for vendor in groups(bills, ["root"], "serial", "offices", "takings", "day", "is_shop", "is_periodic"):
        steps = _consecutive_steps(vendor)
        for legislator in set(vendor.legislator.tolist()):
            own = vendor[vendor.legislator == legislator]
            if found := _captive(own, steps, len(set(vendor.serial.tolist()) - {0})):
                yield found


def _consecutive_steps(vendor: Group) -> int:
    """Invoices whose number follows the previous one's, issued on a later day."""
    numbered = vendor[vendor.serial > 0]
    order = np.argsort(numbered.serial, kind="stable")
    return int(((np.diff(numbered.serial[order]) == 1) & (np.diff(numbered.day[order]) != 0)).sum())


def _captive(own: Group, steps: int, numbered: int) -> Finding | None:
    total, offices = int(own.cents.sum()), int(own.offices[0])
    in_sequence = steps / max(numbered - 1, 1)
    is_run = steps >= MIN_INVOICES - 1 and in_sequence >= 0.5
    # Without the numbers, only a large sum tells; and none does at a filling station, which is open to all.
    is_telling = total >= MIN_CAPTIVE / 2 if is_run else total >= LARGE_UNNUMBERED and not own.is_shop.all()
    if len(own) < MIN_INVOICES - 1 or not np.ptp(own.month) or not is_telling:
        return None
    monthly = np.bincount(np.unique(own.month, return_inverse=True)[1], own.cents)
    is_steady = np.median(np.abs(monthly / np.median(monthly) - 1)) < 0.05
    if own.is_periodic.any() and (is_steady or not is_run):  # Rent is filed with the office's purchases.
        return None
    repeats = Counter(own.cents.tolist()).most_common(1)[0][1]
    retainer = (repeats - 1) / (len(own) - 1)
    merit = 0.6 * stake(own.takings[0], 8_000_000) - 1.5 * retainer - 0.3 * (offices - 1)
    merit += log2(min(steps, 12)) + 3 * in_sequence - 4 if is_run else -3
    return finding(
        "captive_vendor",
        own,
        total,
        merit,
        total=total,
        invoices=len(own),
        offices=offices,
        share=round(total / own.takings[0], 2),
        consecutive=steps if is_run else 0,
        numbered=numbered,
        retainer=bool(retainer > 0.6),
    )


def first_invoice(ledger: Ledger) -> Iterator[Finding]:
    """A large invoice from a company that no office of any house had paid before."""
    bills = ledger.bills_without("tickets", columns=["root"])
    peers = bills.groupby("category", observed=True)["cents"].agg(typical="median", peers="size")
    bills = bills.join(ledger.vendors.groupby("root")["first_month"].min(), "root")
    later = bills[bills["month"] > bills["first_month"]].groupby("root")["month"].nunique().rename("later")
    bills = bills[bills["month"] == bills["first_month"]].join(peers, "category")
    bills = bills[bills.groupby("root")["legislator"].transform("nunique") == 1]
    bills = bills[(bills["cents"] >= MIN_FIRST) & (bills["cents"] >= 2 * bills["typical"])]
    bills = bills[~ledger.named(bills, TARIFF_VENDORS)]
    history = {
        month: sum(month - 48 <= other < month for other in ledger.months) for month in set(bills["month"])
    }
    # After a gap in the data, every vendor looks new.
    follows = bills["month"].isin([month + 1 for month in ledger.months if month - 1 in ledger.months])
    bills = bills.assign(history=bills["month"].map(history)).join(later, "root").fillna({"later": 0})
    bills = bills[follows & (bills["history"] >= MIN_HISTORY)]
    for group in groups(bills, _PAIR, "typical", "peers", "history", "later"):
        top, total = group[group.cents.argmax()], group.cents.sum()
        merit = stake(total, 6_000_000) + 0.25 * log2(min(top.cents / top.typical, 16)) - 2.2
        yield finding(
            "first_invoice",
            group,
            total - top.typical,
            merit + 0.5 * log2(min(top.history, 12) / 6) - 0.5 * min(top.later, 2),
            amount=top.cents,
            typical=round(top.typical),
            bills=top.peers,
            months=top.history,
        )


def invalid_tax_id(ledger: Ledger) -> Iterator[Finding]:
    """A tax id whose check digits fail. The portals' placeholders are no vendors, so never get here."""
    invalid = ledger.vendors.index[~ledger.vendors["is_valid"]]
    for group in groups(ledger.bills[ledger.bills["vendor"].isin(invalid)], ["legislator", "vendor"]):
        if (total := group.cents.sum()) >= 10_000:
            yield finding("invalid_tax_id", group, total, 3 + 0.6 * stake(total), count=len(group))
