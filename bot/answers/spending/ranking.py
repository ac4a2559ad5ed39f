"""Any grouping, in order of any measure."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from bot.answers.filters import Filters
from bot.answers.pages import MOST_PLACES, Page
from bot.answers.records import Records
from bot.answers.spending import reach
from bot.answers.spending.concentration import concentration
from bot.answers.spending.growth import like_for_like
from bot.answers.spending.parties import PartyNotes, is_comparable, party_notes
from bot.answers.spending.question import Grouping, Measure, Order, Question
from bot.answers.spending.rates import MONTH_DIGITS, Basis, Rates
from bot.answers.spending.selection import Selection
from bot.answers.spending.series import Series, series_of
from bot.answers.spending.tallies import Group, counts, group_of, month_weights, price_month, tally
from bot.answers.spending.totals import Blank, Gap, Total, lacks_its_category, limits_of, total_of
from bot.answers.spending.unmatched import unmatched_in
from store.facts import HOUSES
from store.facts.house import OTHER_CATEGORY
from store.people.legislators import Legislator

PER_PAGE = MOST_PLACES
PER_PAGE_OF_TIME = 12


@dataclass(frozen=True)
class Entry:
    place: int
    group: Group
    cents: int  # By the ranking's measure; for growth, the later period's total.
    months: float | None = None
    months_with_rows: int | None = None  # In a list of the legislators with the smallest totals.
    members: int | None = None
    before_cents: int | None = None
    party: str | None = None  # The one that pays most of a vendor's takings,
    share: float | None = None  # and how much of them.
    count: int | None = None  # In a ranking by count.


@dataclass(frozen=True)
class Ranking:
    question: Question  # As it was answered: with its house, its period and the measure that could be had.
    entries: list[Entry]
    page: Page
    total: Total | Blank  # Of all the rows that the filters choose, ranked or not, in nominal terms.
    unranked_cents: int = 0  # Of leaderships, of stray credits, or with no known party, state or vendor.
    yet_to_file: int = 0  # Members left out, as they have no spending and only open months.
    has_only_open_months: bool = False
    basis: Basis | None = None
    median_cents: int | None = None
    # Months of the period asked that a ranking per month leaves out, as incomplete or for having no data.
    open_left_out: list[int] = field(default_factory=list)
    absent_left_out: list[int] = field(default_factory=list)
    before: Total | Blank | None = None
    left_out: tuple[Gap, ...] = ()  # Their categories would pass for a rise or a fall.
    price_month: int | None = None
    other_houses: tuple[str, ...] = ()  # Those that this question could be asked of instead.
    chose_its_house: bool = False  # The question named none.
    is_shortened: bool = False  # Growth was measured on fewer months than were asked.
    parties: PartyNotes = field(default_factory=PartyNotes)
    parties_not_compared: tuple[str, ...] = ()  # They would pass for a rise from zero, or a fall to it.
    asked_about: Legislator | None = None  # The legislator whose peers these are,
    own_entry: Entry | None = None  # and their place, on whichever page.
    unsure_left_out: list[Legislator] = field(default_factory=list)  # Their zero may be a misspelt name.
    next_entry: Entry | None = field(default=None, repr=False)  # The first after the page, which may tie.
    series: Series | None = field(default=None, repr=False)  # Of a ranking by month.

    @property
    def counts_members(self) -> bool:
        """Whether a member with no claims stands in it as a zero, alone or in a mean."""
        is_of_members = self.question.grouping is Grouping.LEGISLATOR and not self.question.filters.cnpj
        return is_of_members or self.basis is not None

    @property
    def may_rank_late_filers(self) -> bool:
        """Whether those who lead it may only be the slowest to file."""
        return self.has_only_open_months and self.question.order is Order.LEAST and bool(self.entries)

    def is_unsure_zero(self, entry: Entry) -> bool:
        unmatched, person = self.total.limits.unmatched, entry.group.person
        return bool(unmatched and person and any(member.id == person.id for member in unmatched.members))

    def is_partial(self, entry: Entry) -> bool:
        limits, period = self.total.limits, entry.group.period
        if self.may_rank_late_filers:
            return True
        if period:
            lacking = [*limits.open_months, *(month for gap in limits.gaps for month in gap.months)]
            is_short = entry.group.months_with_data <= period.last - period.first
            return is_short or any(period.first <= month <= period.last for month in lacking)
        is_by_category = self.question.grouping is Grouping.CATEGORY
        return is_by_category and any(gap.category == entry.group.name for gap in limits.gaps)


def ranking(records: Records, question: Question) -> Ranking:
    prices_of = None
    if question.in_real_terms:
        prices_of = price_month(records, reach.houses_of(records, question.filters))
    if question.measure is Measure.GROWTH:
        found = _by_growth(records, question, prices_of)
    else:
        filters = _ranked_among(records, question, question.filters)
        if question.grouping is Grouping.YEAR and not filters.when:
            filters = replace(filters, when=reach.all_months(records, filters))
        selection = Selection(records, filters, but=question.but)
        is_monthly = question.measure is Measure.MONTHLY and question.grouping.is_of_people
        per_month = (
            _per_month(selection, question, prices_of) if is_monthly and not selection.company else None
        )
        found = per_month or _by_total(selection, question, prices_of)
    return replace(
        found,
        price_month=prices_of,
        other_houses=_other_houses(records, found.question),
        chose_its_house=not (question.filters.house or question.filters.person),
    )


def _other_houses(records: Records, question: Question) -> tuple[str, ...]:
    if not question.filters.house:
        return ()
    sides = [side for side in (question.filters, question.against) if side]
    first, *others = (_houses_to_rank(records, replace(side, house="")) for side in sides)
    return tuple(
        house for house in first if house != question.filters.house and all(house in each for each in others)
    )


def _ranked_among(records: Records, question: Question, filters: Filters) -> Filters:
    """A legislator is ranked among their peers. Quotas differ, so houses are mixed only when asked."""
    if (person := filters.person) and question.grouping is Grouping.LEGISLATOR:
        return replace(filters, person=None, house=person.house, state=person.state)
    if filters.person or filters.cnpj or question.across_houses or question.grouping is Grouping.HOUSE:
        return filters
    houses = _houses_to_rank(records, filters) or reach.houses_of(records, filters)
    return replace(filters, house=houses[0])


def _houses_to_rank(records: Records, filters: Filters) -> list[str]:
    """The houses that have the category, and data in the period."""
    houses = []
    for house in reach.houses_of(records, filters):
        period = reach.period_for(records, filters, [house])
        has_data = any(period.first <= month <= period.last for month in records.calendar(house).months)
        if has_data and filters.category in ("", OTHER_CATEGORY, *HOUSES[house].codes.values()):
            houses.append(house)
    return houses


def _total(selection: Selection, question: Question) -> Total | Blank:
    by_party = question.grouping is Grouping.PARTY or question.measure is Measure.CONCENTRATION
    but = question.but or Filters()
    return total_of(
        selection,
        by_party=by_party or bool(but.party),
        by_state=question.grouping.is_of_places or bool(but.state),
    )


def _is_of_those_who_spent(question: Question) -> bool:
    """Whoever spent nothing on boats is not among those who spent most on them."""
    return (
        question.grouping is Grouping.LEGISLATOR
        and question.order is Order.MOST
        and question.measure is not Measure.GROWTH
        and question.amounts.most_cents is None
        and bool(question.filters.category)
        and not question.filters.person
    )


def _unsure_zeros(selection: Selection, question: Question, figures: pd.DataFrame) -> list[Legislator]:
    """They would lead a list of the thriftiest, though their claims may be under another name."""
    is_of_the_thriftiest = question.grouping is Grouping.LEGISLATOR and question.order is Order.LEAST
    unmatched = unmatched_in(selection) if is_of_the_thriftiest else None
    return [member for member in unmatched.members if member.id in figures.index] if unmatched else []


def _ranked(selection: Selection, question: Question, figures: pd.DataFrame, by: str = "cents") -> Ranking:
    """`figures` has a row for each key, and columns named after fields of `Entry`."""
    if question.amounts.least_cents is not None:
        figures = figures[figures["cents"] >= question.amounts.least_cents]
    if question.amounts.most_cents is not None:
        figures = figures[figures["cents"] <= question.amounts.most_cents]
    if _is_of_those_who_spent(question):
        figures = figures[figures["cents"] > 0]
    unsure = _unsure_zeros(selection, question, figures)
    figures = figures.drop([member.id for member in unsure])
    if question.order is not Order.TIME:
        figures = figures.sort_values(by, ascending=question.order is Order.LEAST, kind="stable")
    figures = figures.drop(columns="change", errors="ignore")
    size = PER_PAGE_OF_TIME if question.grouping.is_of_time else PER_PAGE
    if question.places and question.order is not Order.TIME:
        size = question.places
    page = Page.nearest(question.page, size, len(figures))
    person = question.filters.person if question.grouping is Grouping.LEGISLATOR else None
    own_entry = None
    if person and person.id in figures.index:
        [own_entry] = _entries(selection, question, figures, figures.index.tolist().index(person.id), 1)
    entries = _entries(selection, question, figures, page.offset, size)
    return Ranking(
        replace(question, filters=selection.filters),
        entries,
        page,
        _total(selection, question),
        parties=party_notes([selection], _parties_of(question, entries)),
        asked_about=person,
        own_entry=own_entry,
        unsure_left_out=unsure,
        next_entry=next(iter(_entries(selection, question, figures, page.offset + size, 1)), None),
    )


def _parties_of(question: Question, entries: list[Entry]) -> list[str]:
    return [entry.group.name for entry in entries] if question.grouping is Grouping.PARTY else []


def _entries(
    selection: Selection, question: Question, figures: pd.DataFrame, offset: int, count: int
) -> list[Entry]:
    shown = figures.iloc[offset : offset + count]
    entries = []
    for place, (key, row) in enumerate(zip(shown.index, shown.to_dict("records"), strict=True), offset + 1):
        fields = {str(name): value for name, value in row.items()} | {"cents": round(row["cents"])}
        group = group_of(selection, question.grouping, int(key))
        if "party" in fields and group.filters:
            group = replace(group, filters=replace(group.filters, party=fields["party"]))
        entries.append(Entry(place, group, **fields))
    return entries


def _per_month(selection: Selection, question: Question, prices_of: int | None) -> Ranking | None:
    """None where nobody has enough complete months."""
    rates = Rates(selection, month_weights(selection, prices_of))
    members = rates.of_members()
    if members.empty:
        return None
    figures = members if question.grouping is Grouping.LEGISLATOR else rates.of_groups(question.grouping)
    counted = selection
    if rates.period() != selection.period:
        counted = Selection(
            selection.records, replace(selection.filters, when=rates.period()), but=selection.but
        )
    found = _ranked(counted, question, figures)
    # What the whole period lacks is told too, or a reader would take the months left out for complete.
    of_whole = limits_of(selection)
    gaps = of_whole.gaps if selection.filters.category else found.total.limits.gaps
    total = replace(found.total, limits=replace(found.total.limits, gaps=gaps, kept_in=of_whole.kept_in))
    asked, kept = selection.period, counted.period
    left_out = [*range(asked.first, kept.first), *range(kept.last + 1, asked.last + 1)]
    return replace(
        found,
        question=replace(found.question, filters=selection.filters),
        total=total,
        basis=rates.basis(),
        median_cents=round(members["cents"].median()),
        open_left_out=[month for month in left_out if month in of_whole.open_months],
        absent_left_out=[month for month in left_out if month not in selection.row_of],
    )


def _sums(selection: Selection, grouping: Grouping, prices_of: int | None) -> "pd.Series[int]":
    sums = tally(selection, grouping, month_weights(selection, prices_of))
    if grouping is Grouping.LEGISLATOR:
        return sums.loc[selection.records.people.are_members.take(sums.index.to_numpy(int))]
    return sums


def _by_total(selection: Selection, question: Question, prices_of: int | None) -> Ranking:
    if question.measure is Measure.CONCENTRATION:
        return _ranked(selection, question, concentration(selection))
    sums = _sums(selection, question.grouping, prices_of)
    nominal = _sums(selection, question.grouping, None) if prices_of else sums
    ranked_cents = int(nominal.sum())
    limits = limits_of(selection)
    yet_to_file = 0
    if lacks_its_category(selection, limits):
        sums = sums.iloc[:0]
    elif limits.gaps and (selection.filters.category or question.grouping is Grouping.CATEGORY):
        # What is left of an unpublished category is often a few credits.
        ranked_cents -= int(nominal[sums <= 0].sum())
        sums = sums[sums > 0]
    elif question.grouping is Grouping.LEGISLATOR and not selection.company:
        present = pd.Index(np.flatnonzero(selection.presence.any(axis=0)))
        sums = sums.reindex(sums.index.union(present), fill_value=0)
        had_time = np.flatnonzero(selection.has_had_time_to_file.any(axis=0))
        waiting = sums.index[(sums <= 0) & sums.index.isin(present) & ~sums.index.isin(had_time)]
        ranked_cents -= int(nominal[nominal.index.isin(waiting)].sum())
        sums = sums.drop(waiting)
        yet_to_file = len(waiting)
    figures = sums.to_frame("cents")
    if question.grouping is Grouping.LEGISLATOR and question.order is Order.LEAST:
        figures = _with_months(selection, figures)
    if question.measure is Measure.COUNT:
        figures["count"] = counts(selection, question.grouping).reindex(figures.index, fill_value=0)
        found = _ranked(selection, question, figures, by="count")
    else:
        found = _ranked(selection, replace(question, measure=Measure.TOTAL), figures)
    if isinstance(found.total, Blank):
        return replace(found, entries=[], page=Page(1, PER_PAGE, 0))
    is_timeline = question.grouping is Grouping.MONTH and question.order is Order.TIME and not prices_of
    is_timeline &= question.measure is not Measure.COUNT
    series = series_of(selection) if is_timeline else None
    return replace(
        found,
        unranked_cents=found.total.cents - ranked_cents,
        yet_to_file=yet_to_file,
        has_only_open_months=not selection.is_complete.any(),
        series=series,
    )


def _with_months(selection: Selection, by_legislator: pd.DataFrame) -> pd.DataFrame:
    """The smallest totals are often those of the shortest terms."""
    members = by_legislator.index.to_numpy(int)
    return by_legislator.assign(
        months=selection.presence.sum(axis=0)[members].round(MONTH_DIGITS),
        months_with_rows=selection.has_rows.sum(axis=0)[members],
    )


def _by_growth(records: Records, question: Question, prices_of: int | None) -> Ranking:
    later = _ranked_among(records, question, question.filters)
    earlier = question.against and _ranked_among(records, question, question.against)
    if earlier and not question.filters.house:
        earlier = replace(earlier, house=later.house)
    periods = like_for_like(records, later, earlier)
    now, before = periods.later, periods.earlier
    sums = {
        "cents": _sums(now, question.grouping, prices_of),
        "before_cents": _sums(before, question.grouping, prices_of),
    }
    figures = pd.DataFrame(sums).fillna(0).astype(int)
    if question.grouping is Grouping.LEGISLATOR:
        # One who came or left did not rise or fall.
        stayed = np.flatnonzero((now.presence > 0).all(axis=0) & (before.presence > 0).all(axis=0))
        unmatched = filter(None, map(unmatched_in, (now, before)))
        unsure = [member.id for side in unmatched for member in side.members]
        figures = figures[figures.index.isin(stayed) & ~figures.index.isin(unsure)]
    not_compared = _parties_not_compared(question, figures, now, before)
    if question.grouping is Grouping.PARTY:
        figures = figures.drop([now.party_key(party) for party in not_compared])
    elif not_compared:
        figures = figures.iloc[:0]
    figures["change"] = figures["cents"] - figures["before_cents"]
    found = _ranked(now, replace(question, against=before.filters), figures, by="change")
    if question.grouping is Grouping.VENDOR and isinstance(found.total, Total):
        nominal = _sums(now, question.grouping, None) if prices_of else sums["cents"]
        found = replace(found, unranked_cents=found.total.cents - int(nominal.sum()))
    return replace(
        found,
        before=_total(before, question),
        left_out=periods.left_out,
        is_shortened=periods.is_shortened,
        parties=party_notes([now, before], [*_parties_of(question, found.entries), *not_compared]),
        parties_not_compared=tuple(not_compared),
    )


def _parties_not_compared(
    question: Question, figures: pd.DataFrame, now: Selection, before: Selection
) -> list[str]:
    """Of those that are ranked, or the one that both sides are of."""
    if question.grouping is Grouping.PARTY:
        parties = [now.party_name(key) for key in figures.index.tolist()]
    else:
        is_of_one_party = now.filters.party and now.filters.party == before.filters.party
        parties = [now.filters.party] if is_of_one_party else []
    return [party for party in parties if not is_comparable(party, [now, before])]
