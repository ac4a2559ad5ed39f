"""What part some spending is of the larger sums that hold it."""

from dataclasses import dataclass, replace

from bot.answers.filters import Filters
from bot.answers.records import Records
from bot.answers.spending.selection import Selection
from bot.answers.spending.totals import Blank, Total, total_of


@dataclass(frozen=True)
class Whole:
    filters: Filters
    total: Total
    share: float | None  # None where the part has no figure, or repayments make it meaningless.


@dataclass(frozen=True)
class Shares:
    filters: Filters
    total: Total | Blank
    wholes: list[Whole]


def shares(records: Records, filters: Filters) -> Shares:
    selection = Selection(records, filters)
    part = total_of(selection)
    wholes = []
    for wider in _wider(selection.filters):
        whole = total_of(Selection(records, wider))
        if isinstance(whole, Total):
            is_a_part = isinstance(part, Total) and 0 < part.cents <= whole.cents
            wholes.append(
                Whole(
                    wider, whole, part.cents / whole.cents if is_a_part and isinstance(part, Total) else None
                )
            )
    return Shares(selection.filters, part, wholes)


def _wider(filters: Filters) -> list[Filters]:
    """The same people's spending on anything, and everyone's on the same thing."""
    wider = []
    if filters.cnpj:
        wider.append(replace(filters, cnpj=""))
    elif filters.category or filters.without:
        wider.append(replace(filters, category="", without=frozenset()))
    if filters.person or filters.party or filters.state:
        house = filters.person.house if filters.person else filters.house
        wider.append(replace(filters, person=None, party="", state="", house=house))
    return wider
