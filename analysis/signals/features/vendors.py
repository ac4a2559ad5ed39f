"""A vendor across offices: who else pays it, for what, and since when."""

import numpy as np
import pandas as pd

from analysis.arrays import Array
from analysis.dates import YEAR_MONTHS
from analysis.signals.base import Family
from analysis.signals.features.base import PRESENT, Measure, Scope, fact, feature, ratio
from analysis.signals.features.grouping import Grouping, divided, or_nan
from analysis.signals.features.ties import ties_of
from analysis.signals.ledger import FEW_OFFICES, Ledger, derived

MANY_CLIENTS = 32  # More say nothing more.
MIN_HISTORY = 2  # Months of data, just before.
AMPLE_HISTORY = 6
HIRING_MONTHS = 4  # In which a new office finds its vendors, most of them new to the house.
MIN_OTHER_BILLS = 3
MOSTLY = 0.8
LOCAL_STATES = 2
ROOT_DIGITS = 8
NEAR_ROOTS = 3000  # The registry gives out about so many in a few hours.
CROWDED = 4
NAME_LETTERS = 14
MOST_NAMESAKES = 3  # More share a trade's words, not a name.
CAMPAIGN_NAME = r"ELEI[CÇ](?:[AÃ]O|[OÕ]ES) 20\d\d "  # As the tax office names a candidate's CNPJ.
SOLE_TRADER_NAME = r"\*{3}|^\d\d\.?\d{3}\.?\d{3} "  # With the owner's CPF, masked, or the start of its CNPJ.


@derived
def clients(ledger: Ledger) -> Array:
    """How many offices of any house paid each tie's vendor."""
    ties = ties_of(ledger)
    vendor = Grouping.of(ties.root)
    elsewhere = ledger.vendors.groupby("root")["elsewhere"].sum().reindex(ties.root).to_numpy(float)
    count: Array = vendor[vendor.distinct(ties.office.codes)] + elsewhere
    return count


@feature(Scope.VENDOR, Family.TIE, telling=np.log2(MANY_CLIENTS))
def sole_client(ledger: Ledger) -> Measure:
    """Its peers' figure is the share of the category's vendors that have a single client."""
    ties = ties_of(ledger)
    count = clients(ledger)
    vendor = ties.category.by(ties.root)
    category = Grouping.of(vendor.first(ties.category.codes))
    usual = vendor[category[category.mean(np.where(vendor.first(count) == 1, 1.0, 0.0))]]
    return Measure(count, usual, np.maximum(np.log2(MANY_CLIENTS / count), 0))


@derived
def takings(ledger: Ledger) -> Array:
    """What the whole house paid each tie's vendor."""
    ties = ties_of(ledger)
    vendor = Grouping.of(ties.root)
    return or_nan(ties.root != 0, vendor[vendor.sum(ties.total)])


@feature(Scope.VENDOR, Family.BUSINESS, telling=0.01)
def sole_traders_takings(ledger: Ledger) -> Measure:
    """In the year, against a micro-entrepreneur's ceiling, where the vendor is named as those are."""
    ties = ties_of(ledger)
    ceilings = [ceiling for start, ceiling in sorted(ledger.mei_ceilings.items()) if start <= ledger.year]
    ceiling = np.full(len(ties), ceilings[-1] if ceilings else np.nan)
    vendor = Grouping.of(ties.root)
    is_this_year = ties.bills.month // YEAR_MONTHS == ledger.year
    paid = vendor[vendor.sum(ties.of_bills.sum(np.where(is_this_year, ties.bills.cents, 0)))]
    is_named = np.zeros(len(ties), bool)
    is_over = (paid > ceiling) & (ties.of_vendor("is_person") == 0)
    names = ledger.vendors["name"].reindex(ties.heads["vendor"][is_over])
    is_named[is_over] = names.str.contains(SOLE_TRADER_NAME)
    return ratio(or_nan(is_named, paid), ceiling)


@feature(Scope.VENDOR, Family.AGE, telling=MIN_HISTORY)
def new_vendor(ledger: Ledger) -> Measure:
    """The months of data before any office paid it. After a gap all vendors look new, so none is."""
    ties = ties_of(ledger)
    first = ledger.vendors.groupby("root")["first_month"].min().reindex(ties.root).to_numpy(float)
    starts = ties.category.by(first)
    cells = zip(ties.heads["category"].iloc[starts.heads], starts.first(first), strict=True)
    history = starts[np.array([_history(ledger, category, month) for category, month in cells])]
    is_hiring = ledger.is_newcomer(ties.heads.assign(month=first), HIRING_MONTHS).to_numpy()
    age = fact(ties, history, np.where(is_hiring, 0, np.minimum(history, AMPLE_HISTORY)))
    return age.told_if((ties.first_month == first) & ~has_namesake(ledger))


def _history(ledger: Ledger, category: str, month: float) -> int:
    shown = [other for other in ledger.shown_months(category) if other < month]
    return len(shown) if shown[-MIN_HISTORY:] == [month - 2, month - 1] else 0


@feature(Scope.TIE, Family.BUSINESS, "categories", telling=MOSTLY)
def outside_its_trade(ledger: Ledger) -> Measure:
    """How many of the other offices' bills from this vendor are in other categories."""
    ties = ties_of(ledger)
    vendor = Grouping.of(ties.root)
    own = vendor.by(ties.office.codes)
    alike = vendor.by(ties.category.codes)
    others = vendor[vendor.sum(ties.count)] - own[own.sum(ties.count)]
    unlike = others - (alike[alike.sum(ties.count)] - ties.count)
    strength = or_nan((others >= MIN_OTHER_BILLS) & (ties.root != 0), divided(unlike, others))
    usual = ties.category[ties.category.mean(strength)]
    # One other office shows only how that office files it.
    return Measure(unlike, usual, strength, among=others).told_if(clients(ledger) >= FEW_OFFICES)


@feature(Scope.TIE, Family.BUSINESS, "categories", telling=PRESENT)
def many_trades(ledger: Ledger) -> Measure:
    """The categories under which the office files this vendor."""
    ties = ties_of(ledger)
    own = ties.office.by(ties.root)
    count = or_nan(ties.root != 0, own[own.sizes])
    return fact(ties, count, count - 1)


@feature(Scope.TIE, Family.IDENTITY, telling=PRESENT)
def branches(ledger: Ledger) -> Measure:
    """Of one company, that bill the office. A chain that many use is no matter."""
    ties = ties_of(ledger)
    count = ties.of_bills.distinct(ties.bills.vendor)
    return fact(ties, count, np.where(clients(ledger) <= MIN_OTHER_BILLS, count - 1, 0))


@feature(Scope.VENDOR, Family.IDENTITY, telling=PRESENT)
def private_person(ledger: Ledger) -> Measure:
    ties = ties_of(ledger)
    is_person = ties.of_vendor("is_person")
    return fact(ties, is_person, is_person)


@feature(Scope.VENDOR, Family.IDENTITY, telling=PRESENT)
def campaign_name(ledger: Ledger) -> Measure:
    ties, names = ties_of(ledger), ledger.vendors["name"]
    is_named = ties.heads["vendor"].isin(names.index[names.str.match(CAMPAIGN_NAME, case=False)])
    return fact(ties, is_named.to_numpy(float), np.where(is_named, PRESENT, 0))


@feature(Scope.VENDOR, Family.IDENTITY, telling=PRESENT)
def bad_check_digits(ledger: Ledger) -> Measure:
    ties = ties_of(ledger)
    is_invalid = 1 - np.maximum(ties.of_vendor("is_valid"), ties.of_vendor("is_mistyped"))
    return fact(ties, is_invalid, is_invalid)


@derived
def _name_stems(ledger: Ledger) -> Array:
    """A number for each tie, the same where the vendors' names begin the same."""
    ties = ties_of(ledger)
    names = ledger.vendors["name"].reindex(ties.heads["vendor"].unique()).dropna()
    stems = names.str.upper().str.replace(r"[^A-Z]", "", regex=True).str.slice(0, NAME_LETTERS)
    return pd.Series(pd.factorize(stems)[0], stems.index).reindex(ties.heads["vendor"]).to_numpy(float)


@derived
def _alike_in_name(ledger: Ledger) -> Grouping:
    return ties_of(ledger).category.by(_name_stems(ledger))


@derived
def has_namesake(ledger: Ledger) -> Array:
    ties, alike = ties_of(ledger), _alike_in_name(ledger)
    namesakes = alike[alike.distinct(ties.root)]
    has_one: Array = (namesakes > 1) & (namesakes <= MOST_NAMESAKES)
    return has_one


@feature(Scope.VENDOR, Family.IDENTITY, telling=np.inf)  # It would hint at a link between two firms.
def namesake(ledger: Ledger) -> Measure:
    """The clients of another company whose name begins the same, where this one has a single client.

    It is the stronger where that client pays both.
    """
    ties, alike, count = ties_of(ledger), _alike_in_name(ledger), clients(ledger)
    most = alike[alike.max(count)]
    own = alike.by(ties.office.codes)
    is_namesake = has_namesake(ledger) & (count == 1) & (ties.of_vendor("is_person") == 0)
    return fact(ties, most, np.where(is_namesake, np.log2(most) + own[own.sizes] - 1, 0))


@feature(Scope.TIE, Family.IDENTITY, telling=PRESENT)
def person_and_firm(ledger: Ledger) -> Measure:
    """What the office paid a private person whose name is that of this company too."""
    ties = ties_of(ledger)
    is_person, alike = ties.of_vendor("is_person"), ties.office.by(_name_stems(ledger))
    paid = alike[alike.sum(np.where(is_person == 1, ties.total, 0))]
    is_both = (is_person == 0) & (paid > 0)
    # Only the whole of the person's name tells that it is no other's.
    is_same = np.zeros(len(ties), bool)
    names, vendors = ledger.vendors["name"], ties.heads["vendor"].to_numpy()
    for tie, person in zip(np.flatnonzero(is_both), alike[alike.argmax(is_person)][is_both], strict=True):
        is_same[tie] = names[vendors[tie]].upper().startswith(names[vendors[person]].upper())
    return fact(ties, or_nan(is_same, paid), np.where(is_same, PRESENT, 0))


@feature(Scope.TIE, Family.IDENTITY, telling=PRESENT)
def neighbouring_ids(ledger: Ledger) -> Measure:
    """The office's other vendors with no other client whose CNPJ is close to this one's.

    Where the house's other vendors crowd that stretch of numbers too, it is chance.
    """
    ties = ties_of(ledger)
    is_company = ties.of_vendor("is_person") == 0
    digits = ledger.vendors["code"].str.slice(0, ROOT_DIGITS)
    numbers = digits.where(digits.str.isdigit(), "0").astype("int64[pyarrow]")
    number = np.nan_to_num(numbers.reindex(ties.heads["vendor"]).to_numpy(float, na_value=np.nan))
    is_sole = (clients(ledger) == 1) & is_company & (number > 0)
    # One line for all offices, with each one's vendors far from the next one's.
    points = (number + ties.office.codes * 10.0 ** (ROOT_DIGITS + 1))[is_sole]
    own = _near(points, points)
    anyones = _near(number[is_sole], number[is_company])
    count = np.zeros(len(ties))
    count[is_sole] = np.where(anyones <= CROWDED * own, own - 1, 0)
    return fact(ties, count, count)


def _near(points: Array, among: Array) -> Array:
    line = np.unique(among)
    return np.searchsorted(line, points + NEAR_ROOTS, "right") - np.searchsorted(line, points - NEAR_ROOTS)


@feature(Scope.TIE, Family.PLACE, telling=PRESENT)
def clients_of_other_states(ledger: Ledger) -> Measure:
    """The other clients of a local vendor, when none is from the office's state."""
    ties = ties_of(ledger)
    state = pd.factorize(ledger.members["state"].reindex(ties.heads["legislator"]))[0]
    vendor = Grouping.of(ties.root)
    local = vendor.by(state)
    is_stranger = local[local.distinct(ties.office.codes)] == 1
    others = vendor[vendor.distinct(ties.office.codes)] - 1
    is_local = (vendor[vendor.distinct(state)] == LOCAL_STATES) & (ties.root != 0)
    return fact(ties, others, np.where(is_stranger & is_local, np.log2(others + 1), 0) / 2)
