"""Vendors that seem to live off one office, or off a few."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from analysis.arrays import Array
from analysis.signals.base import AMOUNTS, Family, signal
from analysis.signals.features.amounts import among_largest_regulars, budget_share
from analysis.signals.features.grouping import HALF
from analysis.signals.features.numbering import consecutive_numbers, number_step, reused_numbers, serials
from analysis.signals.features.ties import Billing, ties_of
from analysis.signals.features.trends import tie_months
from analysis.signals.features.vendors import clients, sole_client, takings
from analysis.signals.findings import Evidence, Finding, Weight, finding
from analysis.signals.ledger import FEW_OFFICES, Ledger

MIN_PAID = 800_000
MAIN_CLIENT_SHARE = 0.8
STEADY = 1.25  # The largest bill, over the typical one.
MIN_STEPS = 3
RUN_SHARE = 0.6  # Of the steps from one invoice to the next.
MUCH_PAID = 4_000_000
MUCH_A_MONTH = 1_100_000
MUCH_IF_UNBROKEN = 800_000
MOST_SHARING = 10
MIN_SHARED_INVOICES = 8
TIGHT_STEP = 2
MOST_REUSED = 0.3
MIN_RETAINER_TOTAL = 4_000_000
LARGE_RETAINER_TOTAL = 7_500_000
HUGE_RETAINER_TOTAL = 10_000_000
BUSY_STEP = 12
RETAINER_QUANTILE = 0.85
JUST_OVER_USUAL_RETAINER = 1.25
OVER_USUAL_RETAINER = 2
PLAINLY_OVER_USUAL_RETAINER = 3
MIXED_SPREAD = 6  # The high retainers, over the usual one.
RETAINER_MONTHS = 4
LARGE_SHARE, OVER_USUAL_SHARE = 0.35, 1.4  # Of an office's claims, and against other offices' main vendors.


@dataclass(frozen=True)
class CaptiveVendor(Evidence):
    total: int  # In this category.
    other_categories: int
    offices: int
    is_sole: bool
    share: float  # This office's, of all that the house paid the vendor.
    invoices: int  # Distinct numbers. One invoice may be claimed in several rows.
    numbers: str  # As runs, in the order of their dates: "151–153, 155".
    consecutive: int  # Steps of one between them.


@dataclass(frozen=True)
class SharedVendor(Evidence):
    total: int
    offices: int
    takings: int  # From the whole house.
    invoices: int  # To all those offices, on different days.
    step: float
    leaves_little_room: bool


@dataclass(frozen=True)
class LargeRetainer(Evidence):
    total: int
    other_categories: int
    months: int  # With any bill.
    monthly: int  # Their mean,
    least: int  # the least of them,
    most: int  # and the most.
    is_fixed: bool  # Every one of those months is the same.
    middle: int  # Their median, unless they are all the same.
    share: float  # Of all the office's claims, where that is large; or else 0.
    is_uncategorised: bool
    peers: int  # The median of the offices' largest retainers in the category, by the month,
    peers_high: int  # and their 85th percentile.
    is_mixed: bool  # The category holds both petty accounts and contracts.
    sole_share: float  # Of the category's vendors, those that have a single client.


def _may_be_captive(ledger: Ledger) -> Array:
    """A landlord has one tenant as a matter of course, and rent is filed with the office's purchases."""
    ties = ties_of(ledger)
    is_steady = ties.is_billed(Billing.FEE) | (ties.largest <= STEADY * ties.typical)
    may_be: Array = (ties.total >= MIN_PAID) & (ties.months > 1) & ~(ties.has("bills") & is_steady)
    return may_be


@signal(Family.NUMBERS, "invoices", is_standing=True, covers=(Family.TIE,))
def captive_vendor(ledger: Ledger) -> Iterator[Finding]:
    """A vendor with one main client, whose invoice numbers suggest no other customers."""
    ties = ties_of(ledger)
    offices = clients(ledger)
    own = ties.office.by(ties.root)
    share = own[own.sum(ties.total)] / takings(ledger)
    is_main_client = (offices <= FEW_OFFICES) & (share >= MAIN_CLIENT_SHARE)
    has_run = consecutive_numbers(ledger).value > MIN_STEPS
    for tie, bills in ties.each(_may_be_captive(ledger) & is_main_client & has_run):
        numbers = _in_order_of_issue(ledger, ties.places_with(tie, ties.with_vendor))
        steps = sum(number + 1 in numbers for number in numbers)
        if steps < max(MIN_STEPS, RUN_SHARE * (len(numbers) - 1)):
            continue
        evidence = CaptiveVendor(
            total=bills.total,
            offices=int(offices[tie]),
            other_categories=int(ties.in_other_categories[tie]),
            is_sole=bool(offices[tie] == 1),
            share=round(float(share[tie]), 2),
            invoices=len(numbers),
            numbers=_as_runs(numbers),
            consecutive=steps,
        )
        much = MUCH_IF_UNBROKEN if steps == len(numbers) - 1 else MUCH_A_MONTH
        weight = (
            Weight.COSTLY if bills.total >= MUCH_PAID and ties.monthly[tie] >= much else Weight.SUPPORTING
        )
        yield finding("captive_vendor", bills, evidence, excess=bills.total, at_least=weight)


def _in_order_of_issue(ledger: Ledger, places: Array) -> list[int]:
    """Their distinct serial numbers, in their own order unless the series starts again."""
    numbers = serials(ledger)[places]
    days = ties_of(ledger).bills.day[places]
    by_date = numbers[np.lexsort((numbers, days))]
    distinct = list(dict.fromkeys(by_date[~np.isnan(by_date)].astype(int).tolist()))
    starts_again = any(before - after > len(distinct) for before, after in pairwise(distinct))
    return distinct if starts_again else sorted(distinct)


def _as_runs(numbers: list[int]) -> str:
    runs: list[list[int]] = []
    for number in numbers:
        if runs and number == runs[-1][-1] + 1:
            runs[-1].append(number)
        else:
            runs.append([number])
    return ", ".join(f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)


@signal(Family.NUMBERS, "invoices", is_standing=True)
def shared_vendor(ledger: Ledger) -> Iterator[Finding]:
    """A small vendor of several offices, whose invoice numbers leave little room for other clients."""
    ties = ties_of(ledger)
    offices = clients(ledger)
    paid = takings(ledger)
    step = number_step(ledger)
    invoices = step.among if step.among is not None else np.zeros(len(ties))
    is_tight = (step.value <= TIGHT_STEP) & (invoices >= MIN_SHARED_INVOICES)
    # Numbers that start again every month are close together whatever the vendor's other custom.
    is_tight &= reused_numbers(ledger).value < MOST_REUSED * ties.count
    is_shared = (offices > 1) & (offices <= MOST_SHARING) & (ties.total < MAIN_CLIENT_SHARE * paid)
    for tie, bills in ties.each(_may_be_captive(ledger) & is_shared & is_tight):
        evidence = SharedVendor(
            total=bills.total,
            offices=int(offices[tie]),
            takings=round(paid[tie]),
            invoices=int(invoices[tie]),
            step=float(step.value[tie]),
            leaves_little_room=bool(step.value[tie] == 1),
        )
        weight = (
            Weight.COSTLY if evidence.step == 1 and bills.total >= LARGE_RETAINER_TOTAL else Weight.SUPPORTING
        )
        yield finding("shared_vendor", bills, evidence, excess=bills.total, at_least=weight)


@signal(Family.TIE, is_standing=True, covers=AMOUNTS)
def large_retainer(ledger: Ledger) -> Iterator[Finding]:
    """Much money over several months, for services from a firm that no other office pays."""
    ties = ties_of(ledger)
    is_lasting = (ties.months >= RETAINER_MONTHS) | ties.is_billed(Billing.FEE)
    usual, high = (among_largest_regulars(ledger, share) for share in (HALF, RETAINER_QUANTILE))
    share = budget_share(ledger)
    whole_share = np.minimum(share.value * (ties.total + ties.in_other_categories) / ties.total, 1)
    takes_much = share.value >= np.maximum(LARGE_SHARE, OVER_USUAL_SHARE * share.usual)
    # In a frugal office, a usual fee is a large share.
    takes_much &= ties.monthly >= JUST_OVER_USUAL_RETAINER * usual
    is_large = is_lasting & (takes_much | (ties.monthly >= np.maximum(high, OVER_USUAL_RETAINER * usual)))
    months = tie_months(ledger)
    least = months.tie.min(months.total)
    middle = months.tie.median(months.total)
    most = months.tie.max(months.total)
    # A firm whose numbers leap is busy with other customers.
    is_busy = number_step(ledger).value > BUSY_STEP
    is_service = ties.has("bespoke", "hired") | (not ledger.provides("categories"))
    is_sole = (clients(ledger) == 1) & is_service
    for tie, bills in ties.each(is_large & is_sole & (ties.total >= MIN_RETAINER_TOTAL)):
        evidence = LargeRetainer(
            total=bills.total,
            other_categories=int(ties.in_other_categories[tie]),
            months=int(ties.months[tie]),
            monthly=round(ties.monthly[tie]),
            peers=round(usual[tie]),
            peers_high=round(high[tie]),
            is_mixed=bool(high[tie] >= MIXED_SPREAD * usual[tie]),
            least=int(least[tie]),
            most=int(most[tie]),
            is_fixed=bool(least[tie] == most[tie]),
            middle=0 if least[tie] == most[tie] else round(middle[tie]),
            sole_share=round(float(sole_client(ledger).usual[tie]), 2),
            is_uncategorised=not ledger.provides("categories"),
            share=round(float(whole_share[tie]), 2) if takes_much[tie] else 0,
        )
        weight = _weight_of(evidence, is_busy[tie])
        yield finding("large_retainer", bills, evidence, excess=bills.total, at_least=weight)


def _weight_of(retainer: LargeRetainer, is_busy: bool) -> Weight:
    peers = retainer.peers_high if retainer.is_mixed else retainer.peers
    is_far_above = retainer.monthly >= PLAINLY_OVER_USUAL_RETAINER * peers
    if is_far_above and retainer.total >= (HUGE_RETAINER_TOTAL if is_busy else LARGE_RETAINER_TOTAL):
        return Weight.COSTLY
    if retainer.total >= HUGE_RETAINER_TOTAL:
        return Weight.COSTLY if retainer.share and not is_busy else Weight.STRONG
    return Weight.SUPPORTING
