"""What invoice numbers say of a vendor: how many other clients it has room for, and how young it is."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from analysis.arrays import Array
from analysis.dates import first_days
from analysis.signals.base import Family
from analysis.signals.features.base import (
    CLEAR_EXCESS,
    TWICE,
    Measure,
    Scope,
    doublings,
    feature,
    ratio,
    share,
)
from analysis.signals.features.grouping import Grouping, or_nan, ordered_by
from analysis.signals.features.ties import RECURRING_MONTHS, ties_of
from analysis.signals.ledger import Ledger, derived

# What is written around a serial number: "NF 12", "2022/12", "202200000000012", "12/A".
_YEAR = r"20[0-3]\d"
_AROUND = rf"^\D+|^{_YEAR}(?:[/-]|0000)|[/-](?:[A-Z]\w?|{_YEAR})$|\D+$|[.\s]"
_MONTH_AND_YEAR = rf"\D*(?:0[1-9]|1[0-2])[/.-]?(?:{_YEAR}|[12]\d)"
_MAY_BE_DATED = rf"^(?:\d\d)?{_YEAR}"
_MOST_DIGITS = 15
MIN_STEPS = 2
ROOMY_STEP = 32  # Between one invoice and the next. A larger step says nothing more.
SMALL_STEP = 3
HIGH_SERIAL = 1024
LOW_SERIAL = 16
DISORDER_DAYS = 10
A_MONTH = 31
FEWEST_NEIGHBOURS = 3
ONE_RUN = 3  # Its highest number, over its lowest.
LONG_NUMBER = 100_000  # So long a one may be a code, or have the year in it.
FAR_APART = 3  # Doublings. More say nothing more.


def serials_in(numbers: pd.Series, year: int) -> Array:
    """NaN for a placeholder, a booking code, or a receipt that is named for its month or year."""
    codes, spellings = pd.factorize(numbers)
    digits = pd.Series(spellings, dtype=str)
    is_plain = _is_serial(digits) & ~digits.str.contains(_MAY_BE_DATED)
    spelt = digits[~is_plain].str.upper()
    is_label = spelt.str.fullmatch(rf"{_MONTH_AND_YEAR}|\D*(?:{year - 1}|{year})")
    digits[spelt.index] = spelt.str.replace(_AROUND, "", regex=True).mask(is_label, "")
    serials = digits.where(_is_serial(digits), "0").astype("int64[pyarrow]").to_numpy(float)
    return or_nan(serials > 0, serials)[codes]


def _is_serial(texts: pd.Series) -> pd.Series:
    """A pattern would say the same several times more slowly."""
    return texts.str.isdigit() & texts.str.isascii() & (texts.str.len() <= _MOST_DIGITS)


@derived
def serials(ledger: Ledger) -> Array:
    """Of each bill. Tickets and fares have none, and people number their receipts for each customer."""
    ties = ties_of(ledger)
    is_numbered = ties.of_bills[(ties.of_vendor("is_person") == 0) & ~ties.has("tickets", "fares")]
    found = np.full(len(is_numbered), np.nan)
    found[is_numbered] = serials_in(ledger.bills["number"][is_numbered], ledger.year)
    return found


@dataclass(frozen=True)
class Steps:
    """From each invoice to the next, in the order of their numbers."""

    before: Array  # The places of the bills on either side of each step.
    after: Array
    size: Array
    days: Array

    def marks(self, chosen: Array, bills: int) -> Array:
        marks = np.zeros(bills, bool)
        marks[self.before[chosen]] = marks[self.after[chosen]] = True
        return marks


@derived
def steps(ledger: Ledger) -> Steps:
    """Through each vendor's invoices, whichever office claimed them."""
    bills = ties_of(ledger).bills
    serial = serials(ledger)
    places = np.flatnonzero(~np.isnan(serial))
    order = places[ordered_by(bills.vendor[places], serial[places])].astype(np.int32)
    is_step = np.diff(bills.vendor[order]) == 0
    before, after = order[:-1][is_step], order[1:][is_step]
    return Steps(before, after, serial[after] - serial[before], bills.day[after] - bills.day[before])


@feature(Scope.TIE, Family.NUMBERS, "invoices", telling=CLEAR_EXCESS)
def consecutive_numbers(ledger: Ledger) -> Measure:
    """Invoices of one day follow each other at any vendor, so they do not count."""
    ties, found = ties_of(ledger), steps(ledger)
    return share(ties, found.marks((found.size == 1) & (found.days != 0), len(ledger.bills)))


@feature(Scope.VENDOR, Family.NUMBERS, "invoices", telling=np.log2(ROOMY_STEP / SMALL_STEP))
def number_step(ledger: Ledger) -> Measure:
    """The median step from one invoice that an office claimed to the next. At 1, nobody else got any."""
    ties, found = ties_of(ledger), steps(ledger)
    is_apart = (found.size > 0) & (found.days != 0)
    roots = ties.bills.root[found.after[is_apart]]
    by_root = pd.Series(found.size[is_apart]).groupby(roots).agg(["median", "size"]).reindex(ties.root)
    count = by_root["size"].to_numpy()
    step = or_nan(count >= MIN_STEPS, by_root["median"].to_numpy())
    strength = np.maximum(np.log2(ROOMY_STEP / step), 0)
    return Measure(step, ties.category[ties.category.median(step)], strength, among=count + 1)


@feature(Scope.VENDOR, Family.AGE, "invoices", telling=np.log2(HIGH_SERIAL / LOW_SERIAL))
def first_number(ledger: Ledger) -> Measure:
    """That of the vendor's earliest invoice. Many start again at 1 each year, so the lowest says little."""
    ties = ties_of(ledger)
    vendor = Grouping.of(ties.bills.root)
    numbers = serials(ledger)
    days = or_nan(
        ~np.isnan(numbers), np.where(np.isnan(ties.bills.day), first_days(ties.bills.month), ties.bills.day)
    )
    lowest = ties.of_bills.first(vendor[vendor.min(or_nan(days == vendor[vendor.min(days)], numbers))])
    strength = np.maximum(doublings(np.full(len(ties), HIGH_SERIAL), lowest), 0)
    return Measure(lowest, np.round(ties.category[ties.category.median(lowest)]), strength)


@feature(Scope.TIE, Family.NUMBERS, "invoices", "days", telling=CLEAR_EXCESS)
def out_of_order(ledger: Ledger) -> Measure:
    """A slightly higher number on an earlier date. A leap is another till's series."""
    found = steps(ledger)
    is_backwards = (found.size > 0) & (found.size <= ROOMY_STEP) & (found.days <= -DISORDER_DAYS)
    return share(ties_of(ledger), found.marks(is_backwards, len(ledger.bills)))


@feature(Scope.TIE, Family.REPEAT, "invoices", telling=CLEAR_EXCESS)
def reused_numbers(ledger: Ledger) -> Measure:
    """Another claim, of any office, has the same number from the vendor."""
    found = steps(ledger)
    same = np.flatnonzero(found.size == 0)
    one, other = (
        ledger.bills["document"].iloc[side[same]].to_numpy() for side in (found.before, found.after)
    )
    ties, same = ties_of(ledger), same[(one != other) | (one == "")]
    # On one date they may be the parts of one invoice, and a low number is of a series that starts again.
    is_plain = (found.days[same] != 0) & (serials(ledger)[found.after[same]] > LOW_SERIAL)
    has_plain = ties.of_bills.sum(found.marks(same[is_plain], len(ledger.bills))) > 0
    reused = share(ties, found.marks(same, len(ledger.bills)))
    is_contracts = (reused.value == ties.count) & (ties.months >= RECURRING_MONTHS)  # Every bill has it.
    return reused.told_if(has_plain & ~is_contracts)


@feature(Scope.TIE, Family.NUMBERS, "invoices", telling=CLEAR_EXCESS)
def unnumbered(ledger: Ledger) -> Measure:
    ties = ties_of(ledger)
    has_digits = ledger.bills["number"].str.contains("[1-9]").to_numpy()
    return share(ties, ~has_digits & (ties.bills.root != 0)).told_if(~ties.falls_due)


@feature(Scope.TIE, Family.NUMBERS, "invoices", "days", telling=CLEAR_EXCESS)
def shared_numbering(ledger: Ledger) -> Measure:
    """Numbered just after or before an invoice that another of the office's vendors dated about then.

    Young firms all have low numbers, so those do not count.
    """
    ties, serial = ties_of(ledger), serials(ledger)
    bills = ties.bills
    places = np.flatnonzero(serial > LOW_SERIAL)
    order = places[ordered_by(bills.office.codes[places], serial[places])]
    before, after = order[:-1], order[1:]
    found = Steps(before, after, serial[after] - serial[before], bills.day[after] - bills.day[before])
    is_same_office = bills.office.codes[before] == bills.office.codes[after]
    is_other_vendor = bills.root[before] != bills.root[after]
    is_close = (found.size > 0) & (found.size < SMALL_STEP) & (found.days >= 0) & (found.days <= A_MONTH)
    marks = found.marks(is_same_office & is_other_vendor & is_close, len(serial))
    return share(ties, marks).told_if(ties.of_bills.sum(marks) >= FEWEST_NEIGHBOURS)


@feature(Scope.TIE, Family.NUMBERS, "invoices", telling=TWICE)
def apart_numbers(ledger: Ledger) -> Measure:
    """Its lowest number, against the highest of the vendor's other invoices, where those are one run."""
    ties, serial = ties_of(ledger), serials(ledger)
    lowest, highest = ties.of_bills.min(serial), ties.of_bills.max(serial)
    vendor = Grouping.of(ties.heads["vendor"].to_numpy())
    is_top = vendor[vendor.argmax(highest)] == np.arange(len(ties))
    others_highest = vendor[vendor.max(or_nan(~is_top, highest))]
    is_one_run = others_highest <= ONE_RUN * vendor[vendor.min(lowest)] + ROOMY_STEP
    is_judged = is_top & is_one_run & (ties.count > MIN_STEPS) & (ties.in_other_categories == 0)
    apart = ratio(or_nan(is_judged, lowest), others_highest, is_excess=False)
    # A later client has higher numbers as a matter of course.
    others_last = vendor[vendor.max(or_nan(~is_top, ties.last_month))]
    is_fair = (others_last >= ties.first_month) & (lowest < LONG_NUMBER)
    return replace(apart, strength=apart.strength.clip(0, FAR_APART)).told_if(is_fair)
