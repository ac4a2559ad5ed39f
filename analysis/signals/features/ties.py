"""A ledger's bills as arrays, grouped into ties: one office, one company with its branches, one category."""

from collections.abc import Iterator
from enum import IntEnum
from functools import cached_property

import numpy as np
import pandas as pd

from analysis.arrays import Array
from analysis.dates import months_at
from analysis.signals.features.bills import Bills
from analysis.signals.features.grouping import Grouping
from analysis.signals.groups import Group
from analysis.signals.ledger import Ledger, derived

MIN_PEERS = 15  # With fewer that are billed alike, a tie is compared with its whole category.
RECURRING_MONTHS = 3
FEE_BILLS_A_MONTH = 1.5
FEE_SHARE = 0.6  # Of the bills, that repeat an amount.
TAB_BILLS_A_MONTH = 3
TAB_OVER_PURCHASE = 4
# Tabs are a category's custom when this many of its offices, and this share of them, run one.
CUSTOM_OFFICES = 4
CUSTOM_SHARE = 0.1
BATCH_SHARE = 0.6  # Of the bills, that share their date with another.
BATCH_DAYS = 3
REFILED_RISE = 1.25
BY_SCOPE = ("bespoke", "hired")  # Traits of categories that have both whole contracts and petty items.
BY_VOLUME = ("stays", "tariffs", "tickets")  # One bill may be for a letter or a mailing, a hop or a haul.
SET_PRICES = ("stays", "tickets", "fares", "tariffs")  # A room or a route costs the same each time.


class Billing(IntEnum):
    """How a vendor bills an office, as its rows show."""

    PURCHASES = 0  # One invoice for each.
    FEE = 1  # The same amount, month after month.
    TAB = 2  # A month's purchases on one invoice.
    BATCHES = 3  # Several invoices at a time, again and again.
    SUMS = 4  # The house publishes only each month's sum.


class Ties:
    """Every array has one value for each tie."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        bills = self.bills = Bills(ledger.bills)
        tie = self.of_bills = bills.tie
        self.heads = ledger.bills[["legislator", "vendor", "category"]].iloc[tie.heads].reset_index(drop=True)
        self.root = tie.first(bills.root)
        self.office = Grouping.of(tie.first(bills.office.codes))
        self.category = Grouping.of(tie.first(bills.category.codes))
        self.office_category = self.office.by(self.category.codes)
        self.office_category_of_bills = self.of_their_bills(self.office_category)
        self.count = tie.sizes
        self.total = tie.sum(bills.cents)
        self.typical = tie.median(bills.cents)
        self.largest = tie.max(bills.cents)
        self.months = np.bincount(bills.tie_month.first(tie.codes), minlength=tie.count)
        self.monthly = self.total / self.months
        self.first_month = tie.min(bills.month)
        self.last_month = tie.max(bills.month)
        self.is_unbroken = self.months > self.last_month - self.first_month

    def __len__(self) -> int:
        return self.of_bills.count

    def of_their_bills(self, groups: Grouping) -> Grouping:
        """From a grouping of the ties, the same groups of their bills."""
        return Grouping(self.of_bills[groups.codes], groups.count)

    @cached_property
    def office_months(self) -> Array:
        """How many months each office has bills in."""
        return self.bills.office.distinct(self.bills.month)

    @cached_property
    def offices_by_category(self) -> Grouping:
        """The groups of `office_category`, grouped in turn by their category."""
        return Grouping.of(self.office_category.first(self.category.codes))

    @cached_property
    def category_typical(self) -> Array:
        """The median bill of each category."""
        return self.bills.category.median(self.bills.cents)

    @cached_property
    def office_category_typical(self) -> Array:
        """The median bill of each office's category."""
        return self.office_category_of_bills.median(self.bills.cents)

    @cached_property
    def is_largest(self) -> Array:
        """In its office's category, for which it then speaks."""
        own = self.office_category
        is_largest: Array = own[own.argmax(self.total)] == np.arange(len(self))
        return is_largest

    @cached_property
    def is_in_arrears(self) -> Array:
        """A fee whose months are sometimes filed together: in all, no more than one for each that went by."""
        tie = self.of_bills
        span = self.last_month - self.first_month + 1
        fee = tie.min(self.bills.cents)
        is_multiple = tie.sum(self.bills.cents % tie[fee]) == 0
        is_in_arrears: Array = is_multiple & (self.months < span) & (self.total <= fee * span)
        # The first fees may be of months before any was filed. Their dates then show one for each month.
        dated_months = tie.by(months_at(np.nan_to_num(self.bills.day)))
        is_dated_monthly = tie.sum(dated_months[dated_months.sizes] > 1) == 0
        is_in_arrears |= is_dated_monthly & (self.months < self.count)
        return is_in_arrears

    @cached_property
    def is_refiled(self) -> Array:
        """Some months of a vendor's usual fee, filed under another category than the rest."""
        own = self.office.by(self.root)
        bills = self.bills
        months = self.of_their_bills(own)
        pair_months = np.bincount(months.by(bills.month).first(months.codes), minlength=own.count)
        main = own[own.argmax(self.months)]
        is_minor = (main != np.arange(len(self))) & (self.months[main] >= RECURRING_MONTHS) & (self.root != 0)
        is_alike = self.typical <= REFILED_RISE * self.largest[main]
        is_refiled: Array = (
            is_minor
            & is_alike
            & own[own.sum(self.months) - pair_months <= 1]
            & (self.count <= FEE_BILLS_A_MONTH * self.months)
        )
        return is_refiled

    @cached_property
    def times_across_vendors(self) -> Array:
        """For each bill, how often its office paid that amount in the category; 0 if only to this vendor."""
        amounts, tie = self.office_category_of_bills.by(self.bills.cents), self.of_bills.codes
        is_at_others = amounts.sum(tie != amounts[amounts.first(tie)]) > 0
        return amounts[np.where(is_at_others, amounts.sizes, 0).astype(np.int32)]

    @cached_property
    def with_vendor(self) -> Grouping:
        """An office's ties with one vendor, in all categories."""
        return self.office.by(self.root)

    @cached_property
    def in_other_categories(self) -> Array:
        """What the office paid the vendor outside the tie."""
        paid: Array = np.where(
            self.root != 0, self.with_vendor[self.with_vendor.sum(self.total)] - self.total, 0
        )
        return paid

    def has(self, *traits: str) -> Array:
        """Whether each tie's category has any of these traits."""
        names = self._category_names
        return self.category[
            np.array([not set(self._ledger.traits[name]).isdisjoint(traits) for name in names])
        ]

    @cached_property
    def _category_names(self) -> list[str]:
        return self.heads["category"].iloc[self.category.heads].tolist()

    def of_vendor(self, column: str) -> Array:
        """From the ledger's vendors. NaN for a tie without one."""
        return np.append(self._ledger.vendors[column].to_numpy(float), np.nan)[self._vendor_places]

    @cached_property
    def _vendor_places(self) -> Array:
        return self._ledger.vendors.index.get_indexer(pd.Index(self.heads["vendor"]))

    def places(self, tie: int) -> Array:
        """Of its bills."""
        order, ends = self._sorted
        return order[ends[tie] - self.count[tie] : ends[tie]]

    def places_with(self, tie: int, among: Grouping) -> Array:
        """Of the bills of all the ties in its group."""
        alike = np.flatnonzero(among.codes == among.codes[tie])
        return np.sort(np.concatenate([self.places(other) for other in alike.tolist()]))

    def each(self, chosen: Array) -> Iterator[tuple[int, Group]]:
        """The chosen ties, each with all its bills."""
        return ((tie, self.bills.cited(self.places(tie))) for tie in np.flatnonzero(chosen).tolist())

    def bills_by_tie(self, chosen: Array) -> Iterator[Group]:
        return self.bills.by(self.of_bills, chosen)

    @cached_property
    def _sorted(self) -> tuple[Array, Array]:
        return np.argsort(self.of_bills.codes, kind="stable").astype(np.int32), self.count.cumsum()

    @cached_property
    def _is_fee(self) -> Array:
        repeated = self.of_bills.sum(self.bills.repeats_amount)
        is_monthly = (self.months >= RECURRING_MONTHS) & (self.count <= FEE_BILLS_A_MONTH * self.months)
        is_fee: Array = is_monthly & (repeated >= FEE_SHARE * self.count)
        return is_fee

    @cached_property
    def _looks_like_tab(self) -> Array:
        is_large = self.typical >= TAB_OVER_PURCHASE * self.category[self.category_typical]
        looks: Array = is_large & (self.count <= TAB_BILLS_A_MONTH * self.months)
        return looks

    @cached_property
    def category_has_tabs(self) -> Array:
        is_running = self._looks_like_tab & (self.months >= RECURRING_MONTHS) & ~self._is_fee
        category_of = self.office_category.first(self.category.codes)
        running = np.bincount(category_of, self.office_category.sum(is_running) > 0)
        is_custom = running >= np.maximum(CUSTOM_OFFICES, CUSTOM_SHARE * np.bincount(category_of))
        has_tabs: Array = self.has("tab") | (self.category[is_custom] & ~self.has("bespoke"))
        return has_tabs

    @cached_property
    def billing(self) -> Array:
        bills = self.bills
        batch_days = np.bincount(
            bills.tie_day.first(self.of_bills.codes), bills.tie_day.first(bills.shares_day), len(self)
        )
        is_batched = self.of_bills.sum(bills.shares_day) >= BATCH_SHARE * self.count
        is_tab = self._looks_like_tab & self.category_has_tabs & (self.has("tab") | (self.months > 1))
        conditions = {
            Billing.FEE: self._is_fee,
            Billing.SUMS: np.full(len(self), not self._ledger.provides("invoices")),
            Billing.TAB: is_tab,
            Billing.BATCHES: is_batched & (batch_days >= BATCH_DAYS),
        }
        return np.select(list(conditions.values()), list(conditions), Billing.PURCHASES)

    @cached_property
    def has_own_prices(self) -> Array:
        """False where a bill may sum a week's purchases, though the tie is not known as a tab."""
        has_prices: Array = ~self.category_has_tabs | self.is_billed(Billing.TAB, Billing.FEE)
        return has_prices

    @cached_property
    def falls_due(self) -> Array:
        """Rents and charges come on the calendar's days, one for each room, and often without a number."""
        falls_due: Array = self.has("bills") & (self.months > 1)
        return falls_due

    def billing_of(self, tie: int) -> str:
        return Billing(self.billing[tie]).name.lower()

    def is_billed(self, *ways: Billing) -> Array:
        return np.isin(self.billing, ways)

    @cached_property
    def _alike(self) -> Grouping:
        return self.category.by(self.billing)

    def _has_peers(self) -> Array:
        """A tab is never set beside single purchases, however few the other tabs are."""
        has_peers: Array = (self._alike[self._alike.sizes] >= MIN_PEERS) | self.is_billed(Billing.TAB)
        return has_peers

    def among_peers(self, values: Array, share: float = 0.5) -> Array:
        """A quantile of the ties in the same category that are billed alike."""
        alike, whole = (group[group.quantile(values, share)] for group in (self._alike, self.category))
        return np.where(self._has_peers(), alike, whole)

    def peers_share(self, parts: Array, wholes: Array) -> Array:
        """The sum of the other peers' `parts` over the sum of their `wholes`."""
        alike, whole = [
            (group[group.sum(parts)] - parts) / np.maximum(group[group.sum(wholes)] - wholes, 1)
            for group in (self._alike, self.category)
        ]
        usual: Array = np.where(self._alike[self._alike.sizes] >= MIN_PEERS, alike, whole)
        return usual


@derived
def ties_of(ledger: Ledger) -> Ties:
    return Ties(ledger)
