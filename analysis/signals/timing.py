"""Patterns in invoices' dates."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from analysis.dates import YEAR_MONTHS, first_days, last_days
from analysis.signals.base import Family, signal
from analysis.signals.features.grouping import Grouping
from analysis.signals.features.ties import CUSTOM_OFFICES, CUSTOM_SHARE, Billing, ties_of
from analysis.signals.features.timing import days_late
from analysis.signals.features.trends import tie_months
from analysis.signals.findings import Evidence, Finding, Weight, finding
from analysis.signals.groups import Group
from analysis.signals.ledger import FEW_OFFICES, Ledger

MANY_BILLS = 5
MIN_TYPICAL_BILL = 4_000
MOST_MONTHS_IN_A_DAY = 2  # Overdue monthly bills are settled together, one for each month.
OVER_USUAL_MONTH = 1.25
MUCH_IN_A_DAY = 80_000
MANY_MEALS = 4
MIN_MEALS_TOTAL = 15_000
ORDINARY_MEALS = 3
MOST_NOT_RUNNING = 0.2
MUCH_PUBLICITY = 100_000
A_MONTH = 30
LATE_DAYS = 60
FILING_DAYS = 90
VERY_LATE_DAYS = 120
MIN_LATE_BILL = 100_000
LARGE_LATE_BILLS = 500_000


@dataclass(frozen=True)
class BusyDay(Evidence):
    count: int
    day: int
    total: int


@dataclass(frozen=True)
class LateInvoices(Evidence):
    days: int  # From the end of its month to the latest one's date.
    count: int
    next_year: bool


@dataclass(frozen=True)
class BannedPublicity(Evidence):
    total: int
    since: int
    election: int


def _busy_day(ledger: Ledger, day: Group, least: int) -> BusyDay | None:
    """None if its rows are the parts of fewer documents."""
    documents = ledger.bills["document"].iloc[day["place"]]
    count = len({document or row for document, row in zip(documents, day["id"], strict=True)})
    return (
        BusyDay(count, int(ties_of(ledger).bills.day[day["place"][0]]), day.total) if count >= least else None
    )


@signal(Family.REPEAT, "days", "invoices")
def many_bills(ledger: Ledger) -> Iterator[Finding]:
    """Many bills from one vendor to one office in a day, where that is not how it bills."""
    ties = ties_of(ledger)
    bills = ties.bills
    days = ties.bills.tie_day
    vendor = Grouping.of(ties.root)
    is_busy = bills.shares_day & days[days.sizes >= MANY_BILLS]
    is_custom = vendor[vendor.sum(ties.of_bills.sum(is_busy) > 0) >= FEW_OFFICES]
    is_itemised = (
        ties.has("tickets", "fares", "meals", "tariffs") | ties.is_billed(Billing.BATCHES) | is_custom
    )
    months = tie_months(ledger)
    usual_month = bills.tie_month[months.tie.median_of_others(months.total)]
    for day in bills.by(days, is_busy & ties.of_bills[~is_itemised & (ties.root != 0)]):
        is_periodic = "bills" in ledger.traits[day["category"][0]]
        are_arrears = len(set(day["month"])) > (1 if is_periodic else MOST_MONTHS_IN_A_DAY)
        # Months of an ordinary size, each invoiced in a few pieces, may share a date.
        is_usual = day.total <= OVER_USUAL_MONTH * len(set(day["month"])) * usual_month[day["place"]].max()
        evidence = _busy_day(ledger, day, MANY_BILLS)
        if evidence and not (are_arrears or is_usual) and np.median(day["cents"]) >= MIN_TYPICAL_BILL:
            excess = day.total - day["cents"].max()
            weight = Weight.STRONG if excess >= MUCH_IN_A_DAY and not is_periodic else Weight.CONTEXT
            yield finding("many_bills", day, evidence, excess=excess, at_least=weight)


@signal(Family.REPEAT, "days", "invoices", "categories")
def many_meals(ledger: Ledger) -> Iterator[Finding]:
    """More meals in a day than one person eats; the quota covers only the legislator's own."""
    ties = ties_of(ledger)
    is_meal = ties.of_bills[ties.has("meals")] & ~np.isnan(ties.bills.day)
    days = ties.bills.office.by(ties.bills.day)
    for day in ties.bills.by(days, is_meal & days[days.sum(is_meal) >= MANY_MEALS]):
        if day.total >= MIN_MEALS_TOTAL and (evidence := _busy_day(ledger, day, MANY_MEALS)):
            excess = np.sort(day["cents"])[:-ORDINARY_MEALS].sum()
            weight = Weight.STRONG if evidence.count > MANY_MEALS else Weight.SUPPORTING
            yield finding("many_meals", day, evidence, excess=excess, at_least=weight)


@signal(Family.DATE, "days")
def late_invoice(ledger: Ledger) -> Iterator[Finding]:
    """Invoices dated long after their month. Filing may take 90 days, but quota lapses in December."""
    ties = ties_of(ledger)
    late = days_late(ledger)
    bills = ties.bills
    is_next_year = bills.day >= first_days((bills.month // YEAR_MONTHS + 1) * YEAR_MONTHS)
    is_late = (late > FILING_DAYS) | (is_next_year & (late >= LATE_DAYS))
    is_judged = ties.of_bills[~ties.has("tickets", "fares", "bills") & (ties.root != 0)]
    is_late &= is_judged & (bills.cents >= MIN_LATE_BILL)
    # Some houses let an office claim later what an earlier month left unspent.
    offices = np.count_nonzero(bills.office.sum(is_late))
    is_custom = "complements" in ledger.abilities or offices > max(
        CUSTOM_OFFICES, CUSTOM_SHARE * bills.office.count
    )
    is_late &= is_next_year | (not is_custom)
    # A date that a late bill vouches for is no slip, however late it makes the others that bear it.
    late = bills.day - last_days(bills.month)
    is_late |= bills.tie_day[bills.tie_day.sum(is_late) > 0] & (late > A_MONTH)
    is_fee = ties.is_billed(Billing.FEE)
    for cited in ties.bills_by_tie(is_late):
        places = cited["place"]
        evidence = LateInvoices(int(late[places].max()), len(cited), bool(is_next_year[places].any()))
        # One month of a fee that is paid in every other is more likely a slow invoice.
        is_lone_fee = len(cited) == 1 and is_fee[ties.of_bills.codes[places[0]]]
        is_plain = (evidence.next_year or evidence.days >= VERY_LATE_DAYS) and not is_lone_fee
        weight = Weight.DECISIVE if is_plain and cited.total >= LARGE_LATE_BILLS else Weight.STRONG
        weight = Weight.SUPPORTING if is_custom else weight
        yield finding("late_invoice", cited, evidence, excess=cited.total, at_least=weight)


@signal(Family.DATE, "categories")
def election_publicity(ledger: Ledger) -> Iterator[Finding]:
    """Publicity for months that lie wholly in the time before an election when a candidate may claim none."""
    ties = ties_of(ledger)
    bills = ties.bills
    is_publicity = ties.of_bills[(ties.heads["category"] == "publicity").to_numpy()]
    for ban in ledger.publicity_bans:
        is_within = (first_days(bills.month) >= ban.since) & (last_days(bills.month) <= ban.election)
        is_banned = is_publicity & is_within & ~(bills.day < ban.since)
        # Most members run in a general election. Where many go on claiming, few can have been candidates.
        claiming = np.count_nonzero(bills.office.sum(is_banned))
        is_telling = ban.is_general and claiming <= MOST_NOT_RUNNING * bills.office.count
        for cited in ties.bills_by_tie(is_banned):
            weight = Weight.STRONG if is_telling and cited.total >= MUCH_PUBLICITY else Weight.CONTEXT
            evidence = BannedPublicity(cited.total, ban.since, ban.election)
            yield finding("election_publicity", cited, evidence, excess=cited.total, weight=weight)
