"""The offices' months that filters choose, and the sums within them."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from functools import cached_property, reduce
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from bot.answers.filters import Filters
from bot.answers.records import Records
from bot.answers.spending import reach
from bot.answers.spending.unplaced import Fact, Unplaced, unplaced_in
from store.expenses import cells, seating
from store.expenses.cells import CATEGORY_NAMES, Cells, Layer, Mask
from store.expenses.scope import Scope
from store.expenses.seating import Seating
from store.facts import HOUSES, STATES
from store.facts.parties import names_of, present_name
from store.facts.states import states_in
from store.months import Period, month_of, year_of
from store.people.legislators import Legislator

Table: TypeAlias = NDArray[np.float64]  # A row for each of a selection's months, a column for each account.


class Selection:
    """`among` narrows it to some accounts, and `but` leaves out a member, a party or a state."""

    def __init__(
        self,
        records: Records,
        filters: Filters,
        among: Collection[int] | None = None,
        but: Filters | None = None,
    ) -> None:
        self.records, self.among, self.but = records, among, but
        self.houses_asked = reach.houses_of(records, filters)
        self.period: Period = reach.period_for(records, filters, self.houses_asked)
        self.to_leave_out = filters.without
        apart = {
            name
            for name in filters.without
            for house in self.houses_asked
            if HOUSES[house].publishes_apart(name)
        }
        self._asked = replace(filters, when=self.period, without=frozenset(apart))
        self.company = reach.company_of(records, filters)
        parties = records.people.parties.values()
        self.labels = ["", *sorted({*STATES, *parties, *map(present_name, parties)})]
        self.accounts = records.people.account_count
        self.left_out = self._houses_that_cannot_count()
        skipped = {unplaced.house for unplaced in self.left_out}
        self.houses = [house for house in self.houses_asked if house not in skipped]
        self.months = self._months_of_any(self.houses)
        self.row_of = {month: row for row, month in enumerate(self.months)}
        self._cells: dict[Layer, list[tuple[int, Cells]]] = {}

    def _houses_that_cannot_count(self) -> list[Unplaced]:
        """Where nobody's party or state is known, a house's months would pass for months of no spending."""
        named = {Fact.PARTY: self._asked.party, Fact.STATE: self._asked.state}
        facts = [fact for fact, name in named.items() if name]
        houses = [house for house in self.houses_asked if self.months_of(house)]
        if not facts or len(houses) <= 1:
            return []
        seats, people = self._seating_of(self._months_of_any(houses)), self.records.people
        has_claims = seats.has_claims & people.are_members
        found = (
            unplaced_in(seats, house, has_claims & people.in_house[house], fact)
            for house in houses
            for fact in facts
        )
        whole = [unplaced for unplaced in found if unplaced and unplaced.is_whole_house]
        return [] if {unplaced.house for unplaced in whole} == set(houses) else whole

    @cached_property
    def filters(self) -> Filters:
        """The filters asked, with the period filled in and the legislator's party of that time."""
        person = self._asked.person
        return replace(self._asked, person=self.as_then(person.id)) if person else self._asked

    def months_of(self, house: str) -> list[int]:
        months = self.records.calendar(house).months
        return [month for month in months if self.period.first <= month <= self.period.last]

    def _months_of_any(self, houses: list[str]) -> list[int]:
        return sorted({month for house in houses for month in self.months_of(house)})

    @cached_property
    def scope(self) -> Scope:
        scope = reach.scope_of(self.records, self.filters, self.period)
        if self.among is None:
            return scope
        accounts = (
            self.among if scope.legislators is None else set(self.among).intersection(scope.legislators)
        )
        return replace(scope, legislators=tuple(sorted(accounts)))

    @cached_property
    def seating(self) -> Seating:
        return self._seating_of(self.months)

    def _seating_of(self, months: list[int]) -> Seating:
        years = sorted({year_of(month) for month in months or [self.period.first]})
        return Seating.stacked([self._seating_in(year, months) for year in years])

    def _seating_in(self, year: int, months: list[int]) -> Seating:
        whole = self.records.home.cached(
            f"seating {year}", lambda: seating.of_year(self.records.db, year, self.labels, self.accounts)
        )
        january = month_of(year, 1)
        return whole.rows([month - january for month in months if year_of(month) == year])

    def party_key(self, name: str) -> int:
        """The same for all the names that a party has had."""
        return self.labels.index(present_name(name))

    @cached_property
    def party(self) -> NDArray[np.int16]:
        """The key of each account's party in each month."""
        keys = np.arange(len(self.labels), dtype=np.int16)
        for name in self.records.people.parties.values():
            keys[self.labels.index(name)] = self.party_key(name)
        return keys[self.seating.party]

    @cached_property
    def party_names(self) -> set[str]:
        """Those that the parties of its houses had in its months."""
        return {self.labels[place] for place in np.flatnonzero(np.bincount(self.seating.party[self.covered]))}

    def has_party(self, name: str) -> bool:
        return not self.party_names.isdisjoint(names_of(name))

    def party_name(self, key: int) -> str:
        """Its newest name in these months; or, if it had no members in them, in any."""
        names = names_of(self.labels[key])
        known = self.party_names.intersection(names) or self.records.people.parties.values()
        return next(name for name in reversed(names) if name in known)

    @cached_property
    def covered(self) -> Mask:
        """The months for which each account's house has data."""
        covered = np.zeros((len(self.months), self.accounts), bool)
        for house in self.houses:
            rows = [self.row_of[month] for month in self.months_of(house)]
            covered[rows] |= self.records.people.in_house[house]
        return covered

    @cached_property
    def is_complete(self) -> Mask:
        """The months for which each account's house can get no more claims."""
        is_complete = np.zeros((len(self.months), self.accounts), bool)
        for house in self.houses:
            rows = np.isin(self.months, self.records.calendar(house).complete)
            is_complete[rows] |= self.records.people.in_house[house]
        return is_complete

    @cached_property
    def chosen(self) -> Mask:
        chosen = self._of_people(self._asked)
        if self.among is not None:
            chosen &= np.isin(np.arange(self.accounts), list(self.among))
        return chosen & ~self._of_people(self.but) if self.but else chosen

    def _of_people(self, filters: Filters) -> Mask:
        theirs = self.covered.copy()
        if filters.person:
            theirs &= np.arange(self.accounts) == filters.person.id
        if filters.party:
            theirs &= self.party == self.party_key(filters.party)
        if filters.state:
            theirs &= np.isin(self.labels, states_in(filters.state)).take(self.seating.state)
        return theirs

    def wants(self, category: str) -> bool:
        return self._asked.category in ("", category) and category not in self._asked.without

    def cells(self, layer: Layer = Layer.BY_CATEGORY) -> list[tuple[int, Cells]]:
        """The cells that the filters keep, each month's with its row in the tables."""
        if self._has_shelf and layer is Layer.BY_CATEGORY:
            layer = Layer.BY_COMPANY  # The shelf serves for both.
        if layer not in self._cells:
            self._cells[layer] = list(self._sifted(layer))
        return self._cells[layer]

    def cells_by_company(self) -> Iterable[tuple[int, Cells]]:
        """A whole house's are too many to keep, and are read again each time."""
        return self.cells() if self._has_shelf else self._sifted(Layer.BY_COMPANY)

    @property
    def _has_shelf(self) -> bool:
        return bool(self.company or self._asked.person)

    def _sifted(self, layer: Layer) -> Iterator[tuple[int, Cells]]:
        for month, whole in self._read(layer):
            if kept := self._sift(month, whole):
                yield self.row_of[month], kept

    def _read(self, layer: Layer) -> Iterator[tuple[int, Cells]]:
        db, person = self.records.db, self._asked.person
        if layer is Layer.BY_COMPANY and person:
            return cells.read_shelf(db, "legislator", person.id, self.houses, self.months)
        if layer is Layer.BY_COMPANY and self.company:
            return cells.read_shelf(db, "company", self.company.id, self.houses, self.months)
        return cells.read(db, layer, self.houses, self.months)

    @cached_property
    def _wanted_categories(self) -> Mask:
        return np.array([self.wants(category) for category in CATEGORY_NAMES])

    def _sift(self, month: int, found: Cells) -> Cells:
        filters, tests = self._asked, []
        if self.company:
            tests.append(found.company == self.company.id)
        if filters.category or filters.without:
            tests.append(self._wanted_categories.take(found.category))
        if filters.person or filters.party or filters.state or self.but or self.among is not None:
            tests.append(self.chosen[self.row_of[month]].take(found.legislator))
        return found.where(reduce(np.logical_and, tests)) if tests else found

    @cached_property
    def cents(self) -> Table:
        table = np.zeros((len(self.months), self.accounts))
        for row, kept in self.cells():
            table[row] += np.bincount(kept.legislator, kept.cents, self.accounts)
        return table

    @cached_property
    def has_rows(self) -> Mask:
        return self._marking(self.cells())

    @cached_property
    def has_doubts(self) -> Mask:
        return self._marking(self.cells(Layer.DOUBTFUL))

    def _marking(self, found: list[tuple[int, Cells]]) -> Mask:
        is_marked = np.zeros((len(self.months), self.accounts), bool)
        for row, kept in found:
            is_marked[row, kept.legislator] = True
        return is_marked

    @cached_property
    def presence(self) -> Table:
        """How much of each month a chosen member was in office; where that is unknown, 1 if they claimed."""
        in_office = self.seating.in_office
        presence = np.where(np.isnan(in_office), self.seating.has_claims, in_office).astype(float)
        return np.where(self.chosen & self.records.people.are_members, presence, 0.0)

    @cached_property
    def has_had_time_to_file(self) -> Mask:
        """A member's complete months. Only in those does having no rows mean a zero."""
        return (self.presence > 0) & self.is_complete

    @cached_property
    def first_house(self) -> str:
        """The first with chosen rows. Quotas differ, so a mean or a list of people is of this house alone."""
        in_house = self.records.people.in_house
        with_rows = (house for house in self.houses if (self.has_rows & in_house[house]).any())
        return next(with_rows, self.houses[0])

    def as_then(self, account: int) -> Legislator:
        """The legislator with the party of their last chosen month: a later one must not relabel the past."""
        person, seats = self.records.people.by_id[account], self.seating
        if not (self.chosen[:, account] & seats.is_seated[:, account]).any():
            return self.records.as_in(person, self.period)
        rows = np.flatnonzero(self.chosen[:, account] & ~seats.is_party_unknown[:, account])
        return replace(person, party=self.labels[seats.party[rows[-1], account]] if len(rows) else "")
