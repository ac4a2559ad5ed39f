"""Which rows a question is about, as conditions in SQL."""

from dataclasses import dataclass
from functools import cached_property

from store.database import listed
from store.facts.parties import names_of
from store.facts.states import states_in
from store.months import ALL_TIME, Period


@dataclass(frozen=True)
class Scope:
    """None and "" stand for any."""

    legislators: tuple[int, ...] | None = None
    period: Period = ALL_TIME
    category: str = ""
    vendors: tuple[int, ...] | None = None
    party: str = ""
    state: str = ""
    without: frozenset[str] = frozenset()  # Categories.
    least_cents: int | None = None  # Of one row, less what it repays.
    most_cents: int | None = None
    day: str = ""  # The row's own date, in ISO form.

    @property
    def of_legislators(self) -> str:
        return _among("legislator", "legislators", self.legislators)

    @property
    def of_vendors(self) -> str:
        return _among("vendor", "vendors", self.vendors)

    @property
    def of_categories(self) -> str:
        return ":category IN ('', category) AND category NOT IN (SELECT value FROM json_each(:without))"

    @property
    def of_single_rows(self) -> str:
        conditions = ["1"]
        if self.least_cents is not None:
            conditions.append("cents - repaid_cents >= :least_cents")
        if self.most_cents is not None:
            conditions.append("cents - repaid_cents BETWEEN 1 AND :most_cents")  # A credit is no small bill.
        if self.day:
            conditions.append("day = :day")
        return " AND ".join(conditions)

    def seated_in(self, month: str) -> str:
        """That the legislator had the party and the state in the month of this column."""
        if not (self.party or self.state):
            return "1"
        return f"""EXISTS (SELECT 1 FROM (
                SELECT legislator AS holder, month AS held_in FROM seats
                WHERE (:party = '' OR seats.party IN (SELECT value FROM json_each(:party_names)))
                    AND (:state = '' OR seats.state IN (SELECT value FROM json_each(:states))))
            WHERE holder = legislator AND held_in = {month})"""

    @cached_property
    def params(self) -> dict[str, int | str | None]:
        return {
            "legislators": listed(self.legislators or ()),
            "first": self.period.first,
            "last": self.period.last,
            "category": self.category,
            "vendors": listed(self.vendors or ()),
            "party": self.party,
            "party_names": listed(names_of(self.party)),
            "state": self.state,
            "states": listed(states_in(self.state)),
            "least_cents": self.least_cents,
            "most_cents": self.most_cents,
            "day": self.day,
            "without": listed(self.without),
        }


def _among(column: str, parameter: str, values: tuple[int, ...] | None) -> str:
    return "1" if values is None else f"{column} IN (SELECT value FROM json_each(:{parameter}))"
