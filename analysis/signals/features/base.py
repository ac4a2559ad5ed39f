"""What a feature is: one figure for each tie, beside its peers' figure."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import StrEnum, auto

import numpy as np

from analysis.arrays import Array
from analysis.signals.base import Family
from analysis.signals.features.grouping import divided
from analysis.signals.features.ties import Billing, Ties, ties_of
from analysis.signals.ledger import Ledger, derived

# As the strength of a ratio, which is in doublings.
A_QUARTER_MORE = 0.3
A_THIRD_MORE = 0.4
HALF_AGAIN = 0.6
TWICE = 1.0
CLEAR_EXCESS = 1.5  # As the strength of a share.
PRESENT = 1.0  # As the strength of a fact that holds or does not.
# A share is told only if it is a good part of the whole, and most peers lack it.
FEWEST_MARKED = 2
LEAST_MARKED_SHARE = 0.2
MOST_USUAL_SHARE = 0.4


class Scope(StrEnum):
    """What a feature describes. A tie takes the figures of its vendor, category and oddest bill."""

    TIE = auto()
    VENDOR = auto()
    CATEGORY = auto()
    BILL = auto()


@dataclass(frozen=True)
class Measure:
    """Each array has one value for each tie. NaN is unknown."""

    value: Array  # In cents, or a count, or a share: as a reader would work it out from the rows.
    usual: Array  # The peers' figure.
    strength: Array  # 0 is ordinary, and more is always more unusual.
    among: Array | None = None  # What a count is out of.
    marks: Array | None = None  # For each bill, whether the figure rests on it. None for all.
    is_excess: bool = False  # Only the money beyond the usual is in doubt.
    since: Array | None = None  # The month from which a step up holds.
    is_fair: Array | None = None  # Whether its sentence would give a true picture. None for always.

    def told_if(self, is_fair: Array) -> "Measure":
        """Elsewhere the ranker still reads it, but it is never called rare and never told."""
        return replace(self, is_fair=is_fair if self.is_fair is None else self.is_fair & is_fair)


@dataclass(frozen=True)
class Feature:
    name: str
    measure: Callable[[Ledger], Measure]
    scope: Scope
    family: Family
    telling: float  # The strength from which it is worth a sentence.

    def __call__(self, ledger: Ledger) -> Measure:
        return self.measure(ledger)


def feature(
    scope: Scope, family: Family, *needs: str, telling: float
) -> Callable[[Callable[[Ledger], Measure]], Feature]:
    """Makes a function a feature, which is measured once for each ledger.

    It is unknown throughout where a house lacks any of its `needs`: see `Ledger.provides`.
    """

    def declare(measure: Callable[[Ledger], Measure]) -> Feature:
        @derived
        def where_possible(ledger: Ledger) -> Measure:
            if all(map(ledger.provides, needs)):
                return measure(ledger)
            unknown = np.full(len(ties_of(ledger)), np.nan)
            return Measure(unknown, unknown, unknown)

        return Feature(measure.__name__, where_possible, scope, family, telling)

    return declare


def ratio(value: Array, usual: Array, marks: Array | None = None, *, is_excess: bool = True) -> Measure:
    """Its strength is the number of doublings."""
    return Measure(value, usual, doublings(value, usual), marks=marks, is_excess=is_excess)


def doublings(value: Array, usual: Array) -> Array:
    times = divided(value, usual)
    strength: Array = np.log2(np.where(times > 0, times, np.nan))
    return strength


def share(ties: Ties, marks: Array) -> Measure:
    """How many of a tie's bills are marked, against the share of its peers' bills that are."""
    marked = count_among(ties, ties.of_bills.sum(marks), ties.count, marks)
    # The rows of one claim are one fact, which a count of rows would tell several times.
    return marked.told_if(ties.of_bills.sum(marks & ties.bills.is_part) == 0)


def share_unless_fee(ties: Ties, marks: Array) -> Measure:
    """A fixed fee's amount and due day are one fact, however many months repeat them.

    Other ties' fees still count in the peers' share, as a reader would count them.
    """
    marked, is_fee = share(ties, marks), ties.is_billed(Billing.FEE)
    return replace(
        marked,
        value=np.where(is_fee, 0, marked.value),
        strength=np.where(is_fee, 0, marked.strength),
        marks=marks & ~ties.of_bills[is_fee],
    )


def count_among(ties: Ties, count: Array, among: Array, marks: Array | None = None) -> Measure:
    usual = ties.peers_share(count, among)
    is_fair = (count >= np.maximum(FEWEST_MARKED, LEAST_MARKED_SHARE * among)) & (usual <= MOST_USUAL_SHARE)
    return Measure(count, usual, excess(count, among, usual), among, marks, is_fair=is_fair)


def excess(count: Array, among: Array, usual: Array) -> Array:
    """Over the usual share, in standard deviations, damped so that one bill alone is never much."""
    deviations: Array = np.maximum((count - among * usual) / np.sqrt(among * usual * (1 - usual) + 1), 0)
    return deviations


def fact(ties: Ties, value: Array, strength: Array) -> Measure:
    """Its peers' figure is the share of the category's ties of which it is true too."""
    return Measure(value, ties.category[ties.category.mean(np.where(strength > 0, 1.0, 0.0))], strength)
