"""Patterns in invoices' numbers and dates."""

from collections.abc import Iterator
from math import log2

import numpy as np
import pandas as pd

from analysis.signals.ledger import (
    FARE_VENDORS,
    TARIFF_VENDORS,
    Finding,
    Group,
    Ledger,
    finding,
    first_days,
    groups,
    matching,
    stake,
)

MIN_REPEAT = 5_000
MANY_BILLS = 5
MANY_MEALS = 4
LATE_DAYS = 60
FILING_DAYS = 90
# They issue a bill for each telephone line or each leg of a trip.
_ITEMISERS = r"telef[oô]n|telecom|telemar|\b(?:vivo|tim|claro|oi)\b|viagens"


def paid_twice(ledger: Ledger) -> Iterator[Finding]:
    """Two documents with one vendor, number and face value, that together were paid more than that value."""
    bills = ledger.bills_without(
        "tickets", "fares", columns=["instalment", "face_cents", "number", "document", "day"]
    )
    bills = bills[(bills["instalment"] == 0) & (bills["face_cents"] >= MIN_REPEAT)]
    same = ["vendor", "face_cents"]
    pair = ["vendor", "legislator"]
    numbers = bills.groupby(pair)["number"].nunique().rename("numbers")
    recurring = bills = bills[bills.duplicated(same, keep=False)]
    number = bills["number"].str.upper().str.replace(r"[^0-9A-Z]", "", regex=True).str.lstrip("0")
    bills = bills.assign(number=number)[number.str.contains(r"[1-9]") & ~number.str.fullmatch(r"20\d\d")]
    bills = bills[bills.duplicated([*same, "number"], keep=False)]
    bills = bills[~(ledger.named(bills, FARE_VENDORS) & ledger.has(bills, "mixed"))].assign(
        is_periodic=lambda rows: ledger.has(rows, "bills", "hired")
    )
    if bills.empty:
        return
    # How often the office pays this very amount to this vendor: in all, and in the row's month.
    recurring = matching(recurring, bills[same].drop_duplicates(), same)
    office = ["legislator", *same]
    bills = bills.join(recurring.groupby(office).size().rename("times"), office)
    bills = bills.join(recurring.groupby([*office, "month"]).size().rename("in_month"), [*office, "month"])
    # A contract that is split, within an office or between two, repeats its numbers month after month.
    repeats = bills.drop_duplicates([*office, "number"]).groupby(pair).size().rename("repeats")
    bills = bills.join(repeats, pair).join(numbers, pair)
    columns = [
        "face_cents",
        "document",
        "day",
        "number",
        "times",
        "in_month",
        "repeats",
        "numbers",
        "is_periodic",
    ]
    for group in groups(bills, [*same, "number"], *columns):
        documents = {document or row for document, row in zip(group.document, group.id, strict=True)}
        excess = group.cents.sum() - group.face_cents[0]
        is_overpaid = len(documents) == 2 and excess >= 0.5 * group.face_cents[0]
        if is_overpaid and not _is_ordinary_repeat(group, ledger.provides("face_values")):
            yield _repeat(group, excess)


def _is_ordinary_repeat(group: Group, has_face_value: bool) -> bool:
    days_apart = np.ptp(group.day)
    if np.ptp(group.legislator):
        return bool(group.repeats.min() > 1 or (days_apart and len(group.number[0]) < 3))
    if group.repeats[0] > 2:
        return True
    if not np.ptp(group.month):
        return False
    # A fixed fee that each month pays once: its number was reused, or one receipt covers two months.
    is_fee = group.in_month.max() == 1 and group.times[0] > 2
    if days_apart:  # A contract's number, unless the vendor's other bills have numbers of their own.
        return bool(is_fee or group.is_periodic[0] or (days_apart >= 20 and group.numbers[0] < 3))
    looks_back = group.day[0] >= first_days(group.month.max())
    # Without the bill's own value, two equal claims may be its halves.
    may_cover_both = not has_face_value or (group.is_periodic[0] and group.face_cents[0] % 100 == 0)
    return bool(is_fee or (looks_back and may_cover_both))


def _repeat(group: Group, excess: float) -> Finding:
    later = group[np.lexsort((group.id, group.document.astype(str), group.month))[-1]]
    is_own = group.legislator == later.legislator
    is_same_day = bool(np.ptp(group.day) == 0)
    return finding(
        "paid_twice",
        group[is_own],
        excess,
        0.6 * stake(excess) + 3 + 1.5 * is_same_day - 0.7 * later.is_periodic,
        tuple(group.id[~is_own].tolist()),
        number=later.number,
        amount=later.face_cents,
        other_office=not is_own.all(),
        same_day=is_same_day,
    )


def _by_day(bills: pd.DataFrame, keys: list[str], least: int) -> pd.DataFrame:
    """The rows of days with at least `least` documents; `habit` counts the office's days like them."""
    bills = bills[bills["day"].notna() & ((bills["document"] == "") | ~bills.duplicated(["document", *keys]))]
    bills = bills.assign(count=bills.groupby([*keys, "day"])["id"].transform("size"))
    days = bills[bills["count"] >= least - 1].drop_duplicates([*keys, "day"])[[*keys, "day", "count"]]
    pairs = days.merge(days, on=keys, suffixes=("", "_other"))
    habit = pairs[pairs["count_other"] >= 0.6 * pairs["count"]].groupby([*keys, "day"]).size()
    return bills[bills["count"] >= least].join(habit.rename("habit"), [*keys, "day"])


def many_bills(ledger: Ledger) -> Iterator[Finding]:
    """Many bills from one vendor to one office in a day."""
    bills = ledger.bills_without("tickets", "fares", "meals", columns=["day", "document"])
    bills = _by_day(bills, ["legislator", "vendor"], MANY_BILLS)
    bills = bills[~ledger.named(bills, f"{FARE_VENDORS}|{TARIFF_VENDORS}|{_ITEMISERS}")]
    bills["is_periodic"] = ledger.has(bills, "bills")
    for group in groups(bills, ["legislator", "vendor", "day"], "day", "habit", "is_periodic"):
        day, total = group[0], group.cents.sum()
        # Overdue monthly bills are settled together, one for each month.
        if np.median(group.cents) >= 4_000 and len(set(group.month)) <= 2 - day.is_periodic:
            merit = 1.5 * log2(min(len(group), 12) / 3) + 0.5 * stake(total, 1_000_000) + 1
            merit -= log2(day.habit) + day.is_periodic + (np.ptp(group.month) > 0)
            yield finding(
                "many_bills", group, total - group.cents.max(), merit, count=len(group), day=int(day.day)
            )


def many_meals(ledger: Ledger) -> Iterator[Finding]:
    """More meals in a day than one person eats; the quota covers only the legislator's own."""
    meals = _by_day(ledger.bills[ledger.has(ledger.bills, "meals")], ["legislator"], MANY_MEALS)
    for group in groups(meals, ["legislator", "day"], "day", "habit"):
        total = group.cents.sum()
        if total >= 15_000:
            merit = 2 * log2(min(len(group), 12) / 3) + 0.75 * stake(total) + 2 - 0.5 * log2(group.habit[0])
            excess = np.sort(group.cents)[:-3].sum()
            yield finding("many_meals", group, excess, merit, count=len(group), day=int(group.day[0]))


def late_invoice(ledger: Ledger) -> Iterator[Finding]:
    """Invoices dated long after the month they were charged to."""
    bills = ledger.bills_without("tickets", "fares", "bills", columns=["day"])
    bills = bills.assign(late=bills["day"] - first_days(bills["month"] + 1) + 1)
    # Much later than this, the year was mistyped.
    bills = bills[bills["late"].between(LATE_DAYS, 270) & (bills["cents"] >= 100_000)]
    dates = pd.to_datetime(bills["day"], unit="D").dt
    is_swapped = dates.day == bills["month"] % 12 + 1  # Day and month typed in each other's place.
    bills = bills.assign(crosses_year=dates.year > bills["month"] // 12)[~is_swapped]
    # Ninety days are allowed for filing, but a year's unspent quota lapses in December.
    bills = bills[bills["crosses_year"] | (bills["late"] > FILING_DAYS)]
    for group in groups(bills, ["legislator", "vendor"], "late", "crosses_year"):
        total, late = group.cents.sum(), int(group.late.max())
        merit = 0.75 * stake(total) + log2(late / LATE_DAYS) + group.crosses_year.any() - 1
        yield finding("late_invoice", group, total, merit, days=late, count=len(group))
