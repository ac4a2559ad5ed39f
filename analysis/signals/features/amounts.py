"""How large a tie's amounts are, and what shape they have."""

import numpy as np

from analysis.arrays import Array
from analysis.signals.base import Family
from analysis.signals.features.base import (
    A_THIRD_MORE,
    CLEAR_EXCESS,
    HALF_AGAIN,
    TWICE,
    Measure,
    Scope,
    feature,
    ratio,
    share,
    share_unless_fee,
)
from analysis.signals.features.grouping import HALF, Grouping, divided, or_nan
from analysis.signals.features.ties import (
    BY_SCOPE,
    BY_VOLUME,
    RECURRING_MONTHS,
    SET_PRICES,
    TAB_OVER_PURCHASE,
    Billing,
    Ties,
    ties_of,
)
from analysis.signals.ledger import Ledger, derived

REAL = 100  # Cents.
ROUND_SUM = 100 * REAL
THOUSAND = 1000 * REAL
JUST_UNDER = 60 * REAL
NARROW = 0.06
MIN_BILLS_FOR_A_HABIT = 3
MIN_SHARED_AMOUNT = 500 * REAL
HIGH_QUANTILE = 0.9
MIN_OTHER_CLIENTS = 2
OVER_PEERS = 1.2
FAR_OVER_PEERS = 1.5


def _as_peers(ledger: Ledger, values: Array) -> Array:
    """Where purchases add up, an office's main vendor is comparable only with other offices' main ones."""
    ties = ties_of(ledger)
    adds_up = ties.has("tab") | ties.is_billed(Billing.SUMS)
    return or_nan(~adds_up | ties.is_largest, values)


@derived
def _largest_regulars(ledger: Ledger) -> Array:
    """For each office's category, the mean month of its largest regular vendor, however that one bills."""
    ties = ties_of(ledger)
    return ties.office_category.max(or_nan(ties.months >= RECURRING_MONTHS, ties.monthly))


def among_largest_regulars(ledger: Ledger, share: float) -> Array:
    """A quantile of each office's largest. Small ones, such as radio spots, are no peers of a large one."""
    ties = ties_of(ledger)
    category = ties.offices_by_category
    return ties.office_category[category[category.quantile(_largest_regulars(ledger), share)]]


@derived
def _is_large(ledger: Ledger) -> Array:
    """By the month: beside other offices' largest vendors, and beside this vendor's other clients."""
    ties = ties_of(ledger)
    other_clients = ties.category.by(ties.root).median_of_others(ties.monthly)
    usual = np.fmax(among_largest_regulars(ledger, HALF), or_nan(ties.root != 0, other_clients))
    is_large: Array = ~(ties.monthly < FAR_OVER_PEERS * usual)
    return is_large


@feature(Scope.TIE, Family.SIZE, "categories", telling=HALF_AGAIN)
def monthly_sum(ledger: Ledger) -> Measure:
    ties = ties_of(ledger)
    usual = among_largest_regulars(ledger, HALF)
    return ratio(or_nan(ties.months > 1, ties.monthly), usual).told_if(_is_large(ledger))


@feature(Scope.TIE, Family.SIZE, "categories", telling=HALF_AGAIN)
def total_paid(ledger: Ledger) -> Measure:
    ties = ties_of(ledger)
    usual = ties.among_peers(_as_peers(ledger, ties.total), HIGH_QUANTILE)
    return ratio(ties.total, usual).told_if(_is_large(ledger))


@derived
def office_claims(ledger: Ledger) -> Array:
    """For each tie, all that its office claimed, net of credits."""
    claims = ledger.monthly.groupby("legislator")["cents"].sum()
    return claims.reindex(ties_of(ledger).heads["legislator"]).to_numpy(float)


@feature(Scope.TIE, Family.SIZE, telling=HALF_AGAIN)
def budget_share(ledger: Ledger) -> Measure:
    """Of all the office's claims, against the share that a typical office's main vendor has."""
    ties = ties_of(ledger)
    shares = or_nan(ties.root != 0, np.minimum(divided(ties.total, office_claims(ledger)), 1))
    main_shares = np.nan_to_num(ties.office.max(shares))
    # In a substitute's few weeks, any one bill is a large share.
    settled = ledger.monthly.loc[ledger.in_whole_month(ledger.monthly), "legislator"]
    has_whole_month = ties.heads["legislator"].isin(settled).to_numpy()
    of_budget = ratio(or_nan(has_whole_month, shares), np.full(len(ties), np.median(main_shares)))
    # In a frugal office, an ordinary sum is a large share.
    return of_budget.told_if(ties.total >= OVER_PEERS * np.median(ties.office.max(ties.total)))


def _has_like_bills(ties: Ties) -> Array:
    """Whether other vendors' bills are for the same sort of thing."""
    has_like: Array = ties.has_own_prices & (~ties.has(*BY_SCOPE, *BY_VOLUME) | ties.is_billed(Billing.FEE))
    return has_like


@feature(Scope.TIE, Family.PRICE, "categories", "invoices", telling=TWICE)
def typical_bill(ledger: Ledger) -> Measure:
    ties = ties_of(ledger)
    return ratio(ties.typical, ties.among_peers(ties.typical)).told_if(_has_like_bills(ties))


def _is_like_for_like(ties: Ties, others: Array) -> Array:
    """Whether other clients' amounts are for the same thing: no fill-ups beside a month's account."""
    may_be_account = (ties.category_has_tabs | ties.has("fares")) & ties.is_billed(Billing.TAB, Billing.FEE)
    are_purchases = others < TAB_OVER_PURCHASE * ties.category[ties.category_typical]
    is_alike: Array = ties.has_own_prices & ~ties.has("tickets") & ~(may_be_account & are_purchases)
    return is_alike


@feature(Scope.TIE, Family.PRICE, "categories", telling=HALF_AGAIN)
def above_other_clients(ledger: Ledger) -> Measure:
    """A tab is compared only with other offices' tabs, and a contract with contracts."""
    ties = ties_of(ledger)
    is_lasting = (ties.months >= RECURRING_MONTHS) & (
        ties.has("bespoke", "hired") | ties.is_billed(Billing.SUMS)
    )
    clients = ties.category.by(ties.root, ties.is_billed(Billing.TAB, Billing.FEE) | is_lasting)
    has_others = (clients[clients.sizes] > MIN_OTHER_CLIENTS) | ledger.provides("invoices")
    price = ratio(or_nan(has_others & _is_dear(ledger), ties.typical), clients.median_of_others(ties.typical))
    # Others may pay as much in more invoices, or have given it only a small job or two.
    is_dearer_by_month = ties.monthly >= OVER_PEERS * clients.median_of_others(ties.monthly)
    is_notable = ~ties.has(*BY_SCOPE) | _is_large(ledger)
    has_regulars = clients[clients.sum(ties.count)] - ties.count >= MIN_BILLS_FOR_A_HABIT
    is_alike = _is_like_for_like(ties, price.usual)
    return price.told_if(is_alike & is_dearer_by_month & has_regulars & is_notable)


def others_largest(ledger: Ledger) -> Array:
    """The largest record of any other office at each tie's vendor, in any category; or 0."""
    ties = ties_of(ledger)
    return _most_of_others(ties, ties.largest)


@derived
def others_most_paid(ledger: Ledger) -> Array:
    """The most that any other office paid each tie's vendor, in all categories; or 0."""
    ties = ties_of(ledger)
    return _most_of_others(ties, ties.total + ties.in_other_categories)


def _most_of_others(ties: Ties, values: Array) -> Array:
    vendor = Grouping.of(ties.root)
    is_top = ties.office.codes == vendor[ties.office.codes[vendor.argmax(values)]]
    second = vendor[vendor.max(np.where(is_top, 0, values))]
    return np.where(is_top, second, vendor[vendor.max(values)])


@derived
def _is_dear(ledger: Ledger) -> Array:
    """An amount that is usual in its category is no higher for another client's small order."""
    ties = ties_of(ledger)
    usual = ties.among_peers(or_nan(ties.months > 1, ties.typical))
    is_dear: Array = (ties.root != 0) & ~(ties.typical < OVER_PEERS * usual)
    return is_dear


@feature(Scope.TIE, Family.PRICE, telling=A_THIRD_MORE)
def dearest_client(ledger: Ledger) -> Measure:
    """Against the largest record of any other office at the vendor, in any category."""
    ties = ties_of(ledger)
    vendor, others = Grouping.of(ties.root), others_largest(ledger)
    records = vendor[vendor.sum(ties.count)] - ties.with_vendor[ties.with_vendor.sum(ties.count)]
    is_comparable = (records >= MIN_BILLS_FOR_A_HABIT) & _is_dear(ledger) & ~ties.is_billed(Billing.TAB)
    price = ratio(or_nan(is_comparable & (ties.largest > others), ties.typical), others)
    is_dearer_by_month = ties.monthly >= FAR_OVER_PEERS * _most_of_others(ties, ties.monthly)
    in_category = ties.category.by(ties.root)
    is_alike = _is_like_for_like(ties, others)
    return price.told_if(is_alike & is_dearer_by_month & (in_category[in_category.sizes] > 1))


@feature(Scope.TIE, Family.PRICE, "categories", "invoices", telling=TWICE)
def above_other_vendors(ledger: Ledger) -> Measure:
    """Against what the same office pays others in the category, where they bill it alike."""
    ties = ties_of(ledger)
    others = ties.office_category.by(ties.billing).median_of_others(ties.typical)
    return ratio(ties.typical, others).told_if(_has_like_bills(ties))


def _has_varied(ties: Ties, marks: Array) -> Array:
    """A habit shows in most bills. One amount that comes back every month is one fact, and no habit."""
    is_most = ties.of_bills.sum(marks) > HALF * ties.count
    amounts = ties.of_bills.sum(marks & ties.bills.is_new_amount)
    has_varied: Array = is_most & (amounts >= MIN_BILLS_FOR_A_HABIT)
    return has_varied


@feature(Scope.TIE, Family.SHAPE, telling=CLEAR_EXCESS)
def round_amounts(ledger: Ledger) -> Measure:
    ties = ties_of(ledger)
    marks = ties.bills.cents % ROUND_SUM == 0
    return share_unless_fee(ties, marks).told_if(_has_varied(ties, marks))


@feature(Scope.TIE, Family.SHAPE, telling=CLEAR_EXCESS)
def no_cents(ledger: Ledger) -> Measure:
    """Where they are round hundreds, `round_amounts` says it better."""
    ties = ties_of(ledger)
    marks = ties.bills.cents % REAL == 0
    return share_unless_fee(ties, marks).told_if(
        _has_varied(ties, marks & (ties.bills.cents % ROUND_SUM != 0))
    )


@feature(Scope.TIE, Family.SHAPE, telling=CLEAR_EXCESS)
def under_a_thousand(ledger: Ledger) -> Measure:
    """Just short of a whole number of thousands, where limits are set."""
    ties = ties_of(ledger)
    marks = ties.bills.cents % THOUSAND >= THOUSAND - JUST_UNDER
    return share(ties, marks).told_if(_has_varied(ties, marks))


@feature(Scope.TIE, Family.SHAPE, telling=CLEAR_EXCESS)
def repeated_amounts(ledger: Ledger) -> Measure:
    ties = ties_of(ledger)
    repeats = share_unless_fee(ties, ties.bills.repeats_amount)
    return repeats.told_if((repeats.value > MIN_BILLS_FOR_A_HABIT) & ~ties.has(*SET_PRICES))


@feature(Scope.TIE, Family.SHAPE, telling=CLEAR_EXCESS)
def narrow_amounts(ledger: Ledger) -> Measure:
    """Nearly the same, yet each one different."""
    ties = ties_of(ledger)
    bills, tie = ties.bills, ties.of_bills
    is_near = np.abs(bills.cents / tie[ties.typical] - 1) <= NARROW
    marks = is_near & ~bills.repeats_amount & tie[ties.count >= MIN_BILLS_FOR_A_HABIT]
    return share(ties, marks).told_if(_has_varied(ties, marks))


@feature(Scope.TIE, Family.SHAPE, "categories", telling=CLEAR_EXCESS)
def amount_at_other_vendors(ledger: Ledger) -> Measure:
    """The office pays the very same amount to another vendor in the category. Whole thousands are common.

    So is a new vendor at the last one's fee.
    """
    ties = ties_of(ledger)
    marks = (ties.times_across_vendors > 0) & (ties.bills.cents % THOUSAND != 0)
    return share(ties, marks).told_if(~ties.is_billed(Billing.FEE) & ~ties.has(*SET_PRICES))


@feature(Scope.TIE, Family.SHAPE, telling=CLEAR_EXCESS)
def amount_of_other_offices(ledger: Ledger) -> Measure:
    """Another office paid the vendor the very same amount in the same month."""
    ties = ties_of(ledger)
    bills = ties.bills
    places = np.flatnonzero((bills.cents >= MIN_SHARED_AMOUNT) & (bills.root != 0))
    amounts = Grouping.of(bills.root[places], bills.month[places], bills.cents[places])
    marks = np.zeros(len(bills.cents), bool)
    marks[places] = amounts[amounts.distinct(bills.office.codes[places])] > 1
    return share(ties, marks).told_if(~ties.has(*SET_PRICES))
