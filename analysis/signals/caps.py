"""Monthly caps on a category. Reaching one is ordinary: the houses clip payments at it."""

from collections.abc import Iterator
from math import log2

import numpy as np
import pandas as pd

from analysis.signals.ledger import Finding, Group, Ledger, finding, first_days, groups, matching, stake

TOLERANCE = 100  # Cents; reports of a cap differ in its last digits.
NEAR = 0.005
LATE_IN_MONTH = 22
_KEYS = ["legislator", "category", "month"]


def _capped(ledger: Ledger) -> pd.DataFrame:
    totals = ledger.monthly[[*_KEYS, "cents"]].rename(columns={"cents": "total"})
    totals = totals.astype({"category": str}).merge(ledger.caps)
    is_over = totals["total"] > totals["cap"] + TOLERANCE
    by_month = is_over.groupby([totals["category"], totals["month"]])
    # When many offices pass a cap at once, it is our table that is out of date.
    return totals[(by_month.transform("sum") < 10) | (by_month.transform("mean") < 0.05)]


def over_cap(ledger: Ledger) -> Iterator[Finding]:
    """A month above its cap, after repayments."""
    totals = _capped(ledger)
    over = totals[totals["total"] > totals["cap"] + TOLERANCE]
    for group in groups(matching(ledger.bills, over, _KEYS), _KEYS, "total", "cap"):
        total, cap = group.total[0], group.cap[0]
        # Any bill may be the one too many: cite the largest, and the last to arrive.
        by_size, by_arrival = np.argsort(-group.cents, kind="stable"), np.argsort(-group.id)
        needed = [
            1 + np.searchsorted(group.cents[order].cumsum(), total - cap) for order in (by_size, by_arrival)
        ]
        cited = group[np.union1d(by_size[: needed[0] + 2], by_arrival[: needed[1]])]
        yield finding("over_cap", cited, total - cap, 4 + 0.6 * stake(total - cap), total=total, cap=cap)


def topped_up(ledger: Ledger) -> Iterator[Finding]:
    """Months brought to the cap by one large, late invoice that was paid in full."""
    totals = _capped(ledger)
    full = totals[totals["total"].between(totals["cap"] * (1 - NEAR), totals["cap"] + TOLERANCE)]
    closers = [
        (closer.id, closer.cap, closer.total == closer.cap)
        for month in groups(matching(ledger.bills, full, _KEYS), _KEYS, "cap", "total", "day", "face_cents")
        if (closer := _closer(month)) is not None
    ]
    table = pd.DataFrame(closers, columns=["id", "cap", "is_exact"])
    for group in groups(matching(ledger.bills, table, ["id"]), _KEYS[:2], "cap", "is_exact"):
        months = len(group)
        if months >= 2:
            merit = (
                1.5 * log2(min(months, 8)) + 1.5 * group.is_exact.mean() + 0.3 * stake(group.cents.sum()) - 1
            )
            yield finding("topped_up", group, group.cents.sum(), merit, months=months, cap=group.cap[-1])


def _closer(month: Group) -> Group | None:
    top = month[month.cents.argmax()]
    others = month[month.id != top.id]
    if len(others) < 2 or top.cents < max(0.15 * top.cap, 3 * np.median(others.cents)):
        return None
    is_late = top.day - first_days(top.month) + 1 >= LATE_IN_MONTH or top.day >= others.day.max()
    # If anything was clipped, it was the house, not the invoice, that met the cap.
    is_clipped = (
        top.face_cents > top.cents + TOLERANCE or (month.face_cents - month.cents).sum() > 0.05 * top.cap
    )
    return top if is_late and not is_clipped else None
