"""What the company registry says of a vendor. It gives only the present state, and since when."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from analysis.signals.ledger import Finding, Ledger, finding, first_days, groups, stake

JUST_OPENED_DAYS = 90
_PAIR = ["legislator", "vendor"]


def _registered(ledger: Ledger) -> pd.DataFrame:
    """Bills with their vendor's entry. One without a date stands between `earliest` and `latest`."""
    bills = ledger.bills.merge(ledger.companies.reset_index(names="vendor"))
    first, last = first_days(bills["month"]), first_days(bills["month"] + 1) - 1
    day = bills["day"].where(bills["day"].between(first - 120, last + 120))  # Else mistyped.
    return bills.assign(earliest=np.where(day.isna(), first, day), latest=np.where(day.isna(), last, day))


def _days(dates: pd.Series) -> pd.Series:
    return (pd.to_datetime(dates, format="%Y-%m-%d", errors="coerce") - pd.Timestamp(0)).dt.days


def closed_company(ledger: Ledger) -> Iterator[Finding]:
    bills = _registered(ledger)
    bills = bills[bills["status"].isin(["void", "suspended", "unfit", "closed"])]
    for group in groups(
        bills[bills["earliest"] > _days(bills["status_since"])], _PAIR, "status", "status_since", "reason"
    ):
        entry, total = group[0], group.cents.sum()
        merit = 0.6 * stake(total) + (4 if entry.status in ("void", "closed") else 2)
        yield finding(
            "closed_company",
            group,
            total,
            merit,
            status=entry.status,
            since=entry.status_since,
            reason=entry.reason,
        )


def new_company(ledger: Ledger) -> Iterator[Finding]:
    """A new branch of an old chain is no new company."""
    bills = _registered(ledger)
    bills = bills.assign(age=bills["latest"] - _days(bills["opened"]))
    for group in groups(
        bills[bills["is_head_office"] & bills["age"].between(0, JUST_OPENED_DAYS)], _PAIR, "age", "opened"
    ):
        if (total := group.cents.sum()) >= 200_000:
            yield finding(
                "new_company",
                group,
                total,
                1 + 0.6 * stake(total),
                opened=group.opened[0],
                days=int(group.age.min()),
            )


def campaign_entity(ledger: Ledger) -> Iterator[Finding]:
    bills = _registered(ledger)
    for group in groups(bills[bills["is_campaign"]], _PAIR):
        yield finding("campaign_entity", group, group.cents.sum(), 4 + 0.6 * stake(group.cents.sum()))


def micro_entrepreneur(ledger: Ledger) -> Iterator[Finding]:
    """Paid more in a year, by this house alone, than a micro-entrepreneur (MEI) may take in."""
    bills = _registered(ledger)
    bills = bills[
        (bills["earliest"] >= _days(bills["mei_since"])) & ~(bills["latest"] > _days(bills["mei_until"]))
    ]
    bills = bills.assign(year=bills["month"] // 12)
    bills["takings"] = bills.groupby(["vendor", "year"])["cents"].transform("sum")
    for group in groups(bills, [*_PAIR, "year"], "takings", "year"):
        year, takings = int(group.year[0]), group.takings[0]
        ceilings = [ceiling for start, ceiling in sorted(ledger.mei_ceilings.items()) if start <= year]
        if ceilings and takings > ceilings[-1] and group.cents.sum() >= 0.1 * takings:
            excess = (takings - ceilings[-1]) * group.cents.sum() / takings
            merit = 2 + 0.6 * stake(excess)
            yield finding(
                "micro_entrepreneur", group, excess, merit, year=year, takings=takings, ceiling=ceilings[-1]
            )
