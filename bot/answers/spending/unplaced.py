"""Members whom a figure by party or by state cannot count, as the data do not give theirs."""

from dataclasses import dataclass
from enum import StrEnum

from store.expenses import seating
from store.expenses.cells import Mask
from store.expenses.seating import Seating


class Fact(StrEnum):
    PARTY = "party"
    STATE = "state"


@dataclass(frozen=True)
class Unplaced:
    house: str
    unknown: Fact
    members: int  # Those for whom it is unknown in any month with claims.
    out_of: int  # All who have claims.
    is_whole_house: bool  # It is known for no claim at all.


def unplaced_in(seats: Seating, house: str, has_claims: Mask, fact: Fact) -> Unplaced | None:
    """`has_claims` marks the months of the house's members that the figure could count."""
    is_unknown = seats.is_party_unknown if fact is Fact.PARTY else seats.state == seating.NONE
    lost = has_claims & is_unknown
    if not lost.any():
        return None
    return Unplaced(
        house,
        fact,
        members=int(lost.any(axis=0).sum()),
        out_of=int(has_claims.any(axis=0).sum()),
        is_whole_house=bool((lost == has_claims).all()),
    )
