"""Any question about spending: a measure, filters, a grouping, an order, and perhaps a second side."""

from dataclasses import dataclass, field
from enum import StrEnum

from bot.answers.filters import Amounts, Filters


class Measure(StrEnum):
    MONTHLY = "monthly"  # Per legislator and month. Where that cannot be had, the total stands in.
    TOTAL = "total"
    GROWTH = "growth"
    CONCENTRATION = "concentration"  # What a vendor has from the one party that pays most of it.
    COUNT = "count"  # Of rows; for a vendor, of the offices that paid it.


class Order(StrEnum):
    MOST = "most"
    LEAST = "least"
    TIME = "time"


class Grouping(StrEnum):
    LEGISLATOR = "legislators"
    PARTY = "parties"
    STATE = "states"
    REGION = "regions"
    HOUSE = "houses"
    CATEGORY = "categories"
    VENDOR = "vendors"
    MONTH = "months"
    YEAR = "years"

    @property
    def is_of_people(self) -> bool:
        return self in (Grouping.LEGISLATOR, Grouping.PARTY, Grouping.HOUSE) or self.is_of_places

    @property
    def is_of_places(self) -> bool:
        return self in (Grouping.STATE, Grouping.REGION)

    @property
    def is_of_time(self) -> bool:
        return self in (Grouping.MONTH, Grouping.YEAR)

    @property
    def usual_order(self) -> Order:
        return Order.TIME if self.is_of_time else Order.MOST


@dataclass(frozen=True)
class Question:
    filters: Filters = field(default_factory=Filters)
    measure: Measure = Measure.MONTHLY
    grouping: Grouping = Grouping.LEGISLATOR
    order: Order = Order.MOST
    against: Filters | None = None  # A comparison's other side, or what growth is measured from.
    in_real_terms: bool = False  # At the newest month's prices.
    page: int = 1
    across_houses: bool = False  # Otherwise a ranking is of one house.
    amounts: Amounts = field(default_factory=Amounts)  # A ranking lists only the figures within them.
    but: Filters | None = None  # The member, party or state that a ranking of people leaves out.
    places: int = 0  # On a page of a ranking, if fewer than usual.
