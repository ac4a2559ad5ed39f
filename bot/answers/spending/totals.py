"""A sum, with its period, its sources and all that it lacks."""

from collections import defaultdict
from dataclasses import dataclass, field, replace

import numpy as np

from bot.answers.filters import Filters
from bot.answers.provenance import Provenance, provenance
from bot.answers.records import Records
from bot.answers.spending import reach
from bot.answers.spending.parties import PartyNotes, party_notes
from bot.answers.spending.selection import Selection
from bot.answers.spending.unmatched import Unmatched, unmatched_in
from bot.answers.spending.unplaced import Fact, Unplaced, unplaced_in
from store.expenses import coverage, payees, spending
from store.expenses.cells import CATEGORY_NAMES, Layer
from store.expenses.coverage import Lack
from store.facts import HOUSES
from store.months import Period


@dataclass(frozen=True)
class Gap:
    """A category that a figure lacks, wholly or in part."""

    house: str
    category: str
    reason: Lack
    months: list[int]

    @property
    def period(self) -> Period:
        return Period(self.months[0], self.months[-1])


@dataclass(frozen=True)
class Limits:
    period: Period
    sources: list[Provenance]
    covered: Period | None = None  # From the first month with data to the last.
    months_with_data: dict[str, int] = field(default_factory=dict)  # By house.
    # They may still receive claims, or their file stops before they could.
    open_months: list[int] = field(default_factory=list)
    gaps: list[Gap] = field(default_factory=list)
    unplaced: list[Unplaced] = field(default_factory=list)
    has_undated_parties: bool = False
    parties: PartyNotes = field(default_factory=PartyNotes)  # Of the party that the filters name.
    unmatched: Unmatched | None = None
    # Categories that were to be left out, and are in the sums of houses that do not publish them apart.
    kept_in: list[Gap] = field(default_factory=list)

    @property
    def months_asked(self) -> int:
        return self.period.last - self.period.first + 1

    @property
    def houses_counted(self) -> list[str]:
        return [house for house, months in self.months_with_data.items() if months]

    @property
    def lacks_a_house(self) -> bool:
        """Whether some house that the question is about adds nothing, for want of data."""
        asked = {*self.months_with_data, *(unplaced.house for unplaced in self.unplaced)}
        return len(self.houses_counted) < len(asked)


@dataclass(frozen=True)
class Total:
    cents: int  # Net of repayments.
    rows: int
    repaid_cents: int
    limits: Limits
    shortfall_cents: int = 0  # Not in `cents`: what bills seem to lack, from a deduction taken twice.
    named_cents: int = 0  # Of tickets with no CNPJ, which count as their named airline's.


@dataclass(frozen=True)
class Blank:
    """Stands for a total where the data have nothing to add up, since a gap is never a zero."""

    limits: Limits
    last_claim_month: int | None = None  # Of a member whose claims all came before the period.
    may_have_come_later: bool = False  # Of a member with no claims at all, and no known seat in the period.


def total_of(selection: Selection, *, by_party: bool = False, by_state: bool = False) -> Total | Blank:
    """`by_party` and `by_state` say that it will be split that way, which has limits of its own."""
    limits = limits_of(selection, by_party=by_party, by_state=by_state)
    cents = _sum(selection, Layer.BY_CATEGORY)
    rows = sum(int(kept.rows.sum()) for _, kept in selection.cells())
    # What is left of an unpublished category is often a few credits.
    if not rows or (cents <= 0 and lacks_its_category(selection, limits)):
        return _blank(selection, limits)
    return Total(
        cents=cents,
        rows=rows,
        repaid_cents=_sum(selection, Layer.REPAID),
        limits=limits,
        shortfall_cents=_sum(selection, Layer.SHORTFALL),
        named_cents=_sum(selection, Layer.NAMED),
    )


def _blank(selection: Selection, limits: Limits) -> Blank:
    person = selection.filters.person
    if not person:
        return Blank(limits)
    months = spending.months_with_claims(selection.records.db, person.id)
    if not months:
        return Blank(limits, may_have_come_later=not selection.presence.any())
    return Blank(limits, months[-1] if months[-1] < selection.period.first else None)


def _sum(selection: Selection, layer: Layer) -> int:
    return sum(int(kept.cents.sum()) for _, kept in selection.cells(layer))


def lacks_its_category(selection: Selection, limits: Limits) -> bool:
    """Whether the question is about one category, and that is unpublished in all of its months."""
    lacking = {month for gap in limits.gaps if gap.reason is not Lack.DOUBTFUL for month in gap.months}
    return bool(selection.filters.category and lacking) and lacking.issuperset(selection.months)


def limits_of(selection: Selection, *, by_party: bool = False, by_state: bool = False) -> Limits:
    records, filters = selection.records, selection.filters
    open_months = {
        month
        for house in selection.houses
        for month in set(selection.months_of(house)).difference(records.calendar(house).complete)
    }
    by_party = by_party or bool(filters.party)
    is_split_by = {Fact.PARTY: by_party, Fact.STATE: by_state or bool(filters.state)}
    return Limits(
        period=selection.period,
        sources=provenance(records, *_sources(selection)),
        covered=Period(selection.months[0], selection.months[-1]) if selection.months else None,
        months_with_data={house: len(selection.months_of(house)) for house in selection.houses},
        open_months=sorted(open_months),
        gaps=[*_doubts(selection), *_unpublished(selection), *_not_apart(selection, filters.category)],
        unplaced=_unplaced(selection, [fact for fact, is_split in is_split_by.items() if is_split]),
        has_undated_parties=by_party and bool((selection.seating.is_party_undated & selection.chosen).any()),
        parties=party_notes([selection]),
        unmatched=unmatched_in(selection),
        kept_in=[
            gap for category in sorted(selection.to_leave_out) for gap in _not_apart(selection, category)
        ],
    )


def unplaced_among(records: Records, filters: Filters) -> list[Unplaced]:
    """For a list that has no total, and covers all that is loaded unless a period is given."""
    if not (filters.party or filters.state):
        return []
    when = filters.when or reach.all_months(records, filters)
    return limits_of(Selection(records, replace(filters, when=when))).unplaced


def house_gaps(records: Records, house: str) -> list[coverage.Gap]:
    return records.home.cached(f"gaps {house}", lambda: coverage.gaps(records.db, house))


def _sources(selection: Selection) -> list[str]:
    names = []
    with_data = [name for name in selection.houses if selection.months_of(name)]
    for house in (HOUSES[name] for name in with_data or selection.houses):
        names.append(house.name)
        extra = house.supplement
        if extra and selection.period.last >= extra.since and selection.wants(house.category_of(extra.code)):
            names.append(extra.source)
    return names


def _doubts(selection: Selection) -> list[Gap]:
    months = defaultdict(set)
    for row, kept in selection.cells(Layer.DOUBTFUL):
        house = selection.records.people.by_id[int(kept.legislator[0])].house
        for category in np.unique(kept.category):
            months[house, CATEGORY_NAMES[category]].add(selection.months[row])
    return [Gap(house, category, Lack.DOUBTFUL, sorted(found)) for (house, category), found in months.items()]


def _unpublished(selection: Selection) -> list[Gap]:
    """A company's figures lack only what it is paid for."""
    trade = payees.trade(selection.records.db, selection.company.id) if selection.company else None
    months = defaultdict(list)
    for house in selection.houses:
        for gap in house_gaps(selection.records, house):
            is_touched = selection.wants(gap.category) and (
                not trade or gap.category in trade.categories[house]
            )
            if is_touched and gap.reason is not Lack.DOUBTFUL and gap.month in selection.row_of:
                months[house, gap.category, gap.reason].append(gap.month)
    return [Gap(*key, found) for key, found in months.items()]


def _not_apart(selection: Selection, category: str) -> list[Gap]:
    return [
        Gap(house, category, Lack.NOT_APART, selection.months_of(house))
        for house in selection.houses
        if selection.months_of(house) and not HOUSES[house].publishes_apart(category)
    ]


def _unplaced(selection: Selection, facts: list[Fact]) -> list[Unplaced]:
    people, filters = selection.records.people, selection.filters
    named = {Fact.PARTY: filters.party, Fact.STATE: filters.state}
    members = selection.chosen.any(axis=0) if filters.person else people.are_members
    found = []
    for fact in facts:
        # A filter has already dropped the rows that it cannot place, so any claim might have been one.
        has_claims = members & (selection.seating.has_claims if named[fact] else selection.has_rows)
        for house in selection.houses:
            found.append(unplaced_in(selection.seating, house, has_claims & people.in_house[house], fact))
    return [*selection.left_out, *filter(None, found)]
