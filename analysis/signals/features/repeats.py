"""Bills that may be one invoice, claimed more than once."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from analysis.arrays import Array
from analysis.dates import first_days
from analysis.signals.base import Family
from analysis.signals.features.amounts import REAL
from analysis.signals.features.base import CLEAR_EXCESS, PRESENT, Measure, Scope, count_among, feature, share
from analysis.signals.features.grouping import Grouping
from analysis.signals.features.numbering import serials, serials_in
from analysis.signals.features.ties import ties_of
from analysis.signals.groups import CITED_COLUMNS, Group, groups
from analysis.signals.ledger import Ledger, derived

MIN_FACE_VALUE = 5_000
MIN_OVERPAID_SHARE = 0.2
MIN_TELLING_SERIAL = 100  # Two offices can be given the same smaller number by chance.
EVERYDAY_AMOUNT = 200 * REAL  # So small a round sum, many customers pay at each of a shop's tills.
HABIT = 3  # Times, after which a repeated number or amount is the way that a contract is billed.
ALONE = 2  # Months in which one office pays a fee by itself.
MONTH_APART = 20  # Days.
MIN_SUMMED = 2
ELSEWHERE = -1  # The place of another house's bill.
_INVOICE = ["issuer", "face_cents", "serial"]
_CLAIM = ["face_cents", "number", "document", "day", "serial"]
_HABITS = [
    "is_periodic",
    "times_paid",
    "times_in_month",
    "times_alone",
    "most_in_a_month",
    "repeated_numbers",
    "distinct_numbers",
]


@dataclass(frozen=True)
class Repeat:
    claims: Group  # Of one issuer, serial number and face value, however the number is spelt.
    excess: int  # Paid beyond the face value.


@derived
def repeats(ledger: Ledger) -> list[Repeat]:
    """In this house, or here and in another."""
    return list(_repeats(ledger, _numbered(ledger)))


def _numbered(ledger: Ledger) -> pd.DataFrame:
    """Whole bills with a serial number, at the vendors that have two of one value."""
    ties = ties_of(ledger)
    columns = [*CITED_COLUMNS, "face_cents", "number", "document", "day", "instalment"]
    serial = serials(ledger).copy()
    is_receipt = ties.of_bills[ties.of_vendor("is_person") == 1] & ~ties.of_bills[ties.has("fares")]
    serial[is_receipt] = serials_in(ledger.bills["number"][is_receipt], ledger.year)
    bills = ledger.bills[columns].assign(serial=serial, issuer=_issuers(ledger))
    others = ledger.elsewhere[~ledger.has(ledger.elsewhere, "tickets", "fares")]
    if len(others):
        others = others.assign(place=ELSEWHERE)[columns].assign(
            serial=serials_in(others["number"], ledger.year), issuer=others["vendor"]
        )
        bills = pd.concat([bills, others], ignore_index=True)
    is_whole = (bills["instalment"] == 0) & (bills["face_cents"] >= MIN_FACE_VALUE) & bills["serial"].notna()
    invoice = Grouping.of(*(bills[name].to_numpy() for name in _INVOICE))
    is_repeated = is_whole & (invoice[invoice.sum(is_whole.to_numpy())] > 1)
    # A number that comes back on date after date, from any branch, is a contract's.
    twins = np.flatnonzero(bills["serial"].isin(bills.loc[is_repeated, "serial"]))
    alike = bills.iloc[twins]
    roots = ledger.vendors["root"].reindex(alike["vendor"]).to_numpy()
    number = Grouping.of(roots, *(alike[name].to_numpy() for name in ("legislator", "face_cents", "serial")))
    is_repeated.iloc[twins[number[number.distinct(alike["day"].to_numpy()) >= HABIT]]] = False
    is_kept = is_whole & bills["vendor"].isin(bills.loc[is_repeated, "vendor"])
    return bills.assign(is_repeated=is_repeated)[is_kept]


def _issuers(ledger: Ledger) -> Array:
    """Each bill's vendor. An office's claims of one date, value and long number have the first one's.

    An invoice may be filed under a branch's tax id, and again under the head office's or a sister firm's.
    """
    bills, serial = ties_of(ledger).bills, serials(ledger)
    places = np.flatnonzero((serial >= MIN_TELLING_SERIAL) & ~np.isnan(bills.day))
    face_values = ledger.bills["face_cents"].to_numpy()
    paper = Grouping.of(*(key[places] for key in (bills.office.codes, bills.day, face_values, serial)))
    issuers: Array = bills.vendor.copy()
    issuers[places] = paper[paper.first(issuers[places])]
    return issuers


def _repeats(ledger: Ledger, bills: pd.DataFrame) -> Iterator[Repeat]:
    if bills.empty:
        return
    for claims in groups(_with_habits(ledger, bills), _INVOICE, *_CLAIM, *_HABITS):
        documents = {document or row for document, row in zip(claims["document"], claims["id"], strict=True)}
        face_value = int(claims["face_cents"][0])
        excess = claims.total - face_value
        is_overpaid = len(documents) > 1 and excess >= MIN_OVERPAID_SHARE * face_value
        is_ours = (claims["place"] != ELSEWHERE).any()
        if is_overpaid and is_ours and not _is_ordinary(claims, ledger.provides("face_values")):
            yield Repeat(claims, excess)


def _with_habits(ledger: Ledger, bills: pd.DataFrame) -> pd.DataFrame:
    """The repeated bills, with how often the office pays that amount and how the vendor numbers."""
    serial = bills["serial"].to_numpy()
    is_repeated = bills["is_repeated"].to_numpy()
    tie = Grouping.of(bills["legislator"].to_numpy(), bills["vendor"].to_numpy())
    fee = tie.by(bills["face_cents"].to_numpy())
    in_month = fee.by(bills["month"].to_numpy())
    invoice = fee.by(serial)
    repeated = np.bincount(invoice.first(tie.codes), invoice.first(is_repeated), tie.count)
    return bills.assign(
        is_periodic=ledger.has(bills, "bills", "hired"),
        times_paid=fee[fee.sizes],
        times_alone=fee[fee.sum(~is_repeated)],
        times_in_month=in_month[in_month.sizes],
        most_in_a_month=fee[fee.max(in_month[in_month.distinct(serial)])],
        repeated_numbers=tie[repeated],
        distinct_numbers=tie[tie.distinct(serial)],
    )[is_repeated]


def _is_ordinary(claims: Group, has_face_values: bool) -> bool:
    if claims.varies("legislator"):
        # Two offices that share a contract repeat its numbers month after month.
        is_shared = claims["repeated_numbers"].min() > 1 and (claims["is_periodic"][0] or not has_face_values)
        # Its amount is no share where one office pays as much alone, and another never does.
        is_shared &= not (claims["times_alone"].min() == 0 and claims["times_alone"].max() >= ALONE)
        face_value = claims["face_cents"][0]
        is_everyday = face_value <= EVERYDAY_AMOUNT and face_value % REAL == 0
        may_be_chance = claims["serial"][0] < MIN_TELLING_SERIAL or is_everyday
        return bool(is_shared or (claims.varies("day") and may_be_chance))
    is_periodic = claims["is_periodic"][0]
    is_split_contract = claims["repeated_numbers"][0] >= max(HABIT, claims["distinct_numbers"][0] / 2)
    if is_split_contract or (len(claims) > HABIT and claims.varies("day")):
        return True
    if not claims.varies("month"):
        # Two lines or two rooms at one price: other months have as many, so one number was mistyped.
        return bool(is_periodic and claims["times_in_month"][0] <= claims["most_in_a_month"][0])
    # A fixed fee that each month pays once: its number was reused, or one receipt covers two months.
    if claims["times_in_month"].max() == 1 and claims["times_paid"][0] >= HABIT:
        return True
    if claims.varies("day"):
        # The number is a contract's, unless the vendor's other bills have numbers of their own.
        is_contract = np.ptp(claims["day"]) >= MONTH_APART and claims["distinct_numbers"][0] < HABIT
        return bool(is_contract or (is_periodic and claims["times_in_month"].max() == 1))
    looks_back = claims["day"][0] >= first_days(claims["month"].max())
    # Without the bill's own value, two equal claims may be its halves.
    may_cover_both = not has_face_values or (is_periodic and claims["face_cents"][0] % REAL == 0)
    return bool(looks_back and may_cover_both)


@feature(Scope.BILL, Family.REPEAT, "invoices", telling=np.inf)  # `paid_twice` tells it.
def claimed_again(ledger: Ledger) -> Measure:
    marks = np.zeros(len(ledger.bills), bool)
    for repeat in repeats(ledger):
        places = repeat.claims["place"]
        marks[places[places != ELSEWHERE]] = True
    return share(ties_of(ledger), marks)


@feature(Scope.BILL, Family.REPEAT, "invoices", telling=CLEAR_EXCESS)
def twin_bills(ledger: Ledger) -> Measure:
    """The same amount twice for one month from one vendor, in any category and under any number."""
    ties = ties_of(ledger)
    bills = ties.bills
    twins = bills.office.by(bills.root, bills.month, bills.cents)
    is_twin = (twins[twins.sum(~bills.is_part)] > 1) & ~bills.is_part
    twinned = share(ties, is_twin & ~ties.of_bills[ties.is_in_arrears])
    return twinned.told_if(~ties.falls_due | (twinned.value < ties.count))  # Else two rooms at one rent.


@feature(Scope.BILL, Family.REPEAT, "invoices", telling=PRESENT)
def sum_of_the_others(ledger: Ledger) -> Measure:
    """Months in which one bill equals the vendor's others together, as a statement equals its receipts."""
    ties = ties_of(ledger)
    month, cents = ties.bills.tie_month, ties.bills.cents
    # Round amounts, and a fare paid once and then twice, add up by chance.
    is_sum = (2 * cents == month[month.sum(cents)]) & month[month.sizes > MIN_SUMMED] & (cents % REAL != 0)
    return count_among(ties, ties.of_bills.sum(is_sum), ties.months, month[month.sum(is_sum) > 0])
