"""Two legislators, groups or periods, side by side."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from analysis.voting.summaries import Agreement
from bot.answers.filters import Filters
from bot.answers.pages import Page
from bot.answers.profiles import likeness
from bot.answers.records import Records
from bot.answers.spending import reach
from bot.answers.spending.parties import PartyNotes, party_notes
from bot.answers.spending.question import Grouping, Measure, Question
from bot.answers.spending.rates import Rate, Rates
from bot.answers.spending.selection import Selection
from bot.answers.spending.tallies import Group, group_of, month_weights, price_month, tally
from bot.answers.spending.totals import Blank, Total, total_of
from bot.answers.voting.ballots import agreement
from store.facts import HOUSES
from store.facts.parties import answers_to
from store.facts.states import is_within
from store.months import Period, year_of
from store.people.legislators import Legislator

PER_PAGE = 12


@dataclass(frozen=True)
class Side:
    filters: Filters
    total: Total | Blank | None  # In nominal terms. None if its house has no expenses loaded.
    rate: Rate | None
    cents_of_no_vendor: int = 0  # In a comparison by vendor.
    same_name: list[Legislator] = field(default_factory=list)  # In other houses, where this has no figure.


@dataclass(frozen=True)
class Figure:
    cents: int | None  # None where the data say nothing.
    monthly_cents: int | None = None  # Over complete months, where both sides are legislators.
    is_partial: bool = False
    period: Period | None = None  # In a comparison by month or year.


@dataclass(frozen=True)
class Line:
    group: Group
    one: Figure
    other: Figure


@dataclass(frozen=True)
class Comparison:
    question: Question  # As it was answered: with its periods, and the measure that could be had.
    one: Side
    other: Side
    lines: list[Line]
    page: Page
    price_month: int | None = None
    spend_alike: float | None = None  # The share of colleagues who are less like the first than the other.
    vote_alike: Agreement | None = None
    parties: PartyNotes = field(default_factory=PartyNotes)
    houses_left_out: tuple[str, ...] = ()  # Of two periods, those that would be in one only.
    has_unlike_houses: bool = False  # Two periods have no house with data in both.
    month_counts: tuple[int, ...] = ()  # Each side's months with data, where they differ.
    both_cents: int | None = None  # The sum of two sides that share no row.
    difference_cents: int | None = None  # The first total less the other, where the two can be compared.
    has_like_rates: bool = (
        False  # Though the totals are of unlike months, the means per month can be compared.
    )


def comparison(records: Records, question: Question) -> Comparison:
    asked = [question.filters, question.against or question.filters]
    loaded = reach.loaded_houses(records)
    if any(side.person and side.person.house not in loaded for side in asked):
        found = Comparison(
            question, Side(asked[0], None, None), Side(asked[1], None, None), [], Page(1, PER_PAGE, 0)
        )
    else:
        found = _of_like_houses(records, question, [Selection(records, side) for side in asked])
    one, other = (side.person for side in asked)
    if not (one and other) or one.id == other.id or one.house != other.house:
        return found
    have_figures = isinstance(found.one.total, Total) and isinstance(found.other.total, Total)
    spend_alike = likeness(records, one, other) if have_figures else None
    return replace(found, spend_alike=spend_alike, vote_alike=agreement(records, one, other))


def _of_like_houses(records: Records, question: Question, selections: list[Selection]) -> Comparison:
    """A house that has data in only one of two periods would pass for a rise or a fall."""
    one, other = selections
    names_a_house = any(side.filters.house or side.filters.person for side in selections)
    first, second = ([house for house in side.houses if side.months_of(house)] for side in selections)
    if names_a_house or one.houses_asked != other.houses_asked or first == second or not (first and second):
        return _of_spending(records, question, selections)
    shared = next((house for house in first if house in second), None)
    if not shared:
        return replace(_of_spending(records, question, selections), has_unlike_houses=True)
    narrowed = [Selection(records, replace(side.filters, house=shared)) for side in selections]
    left_out = tuple(house for house in one.houses_asked if house != shared and house in first + second)
    return replace(_of_spending(records, question, narrowed), houses_left_out=left_out)


def _of_spending(records: Records, question: Question, selections: list[Selection]) -> Comparison:
    categories = {selection.filters.category for selection in selections}
    is_of_two_categories = len(categories - {""}) == len(selections)
    if is_of_two_categories and question.grouping is Grouping.CATEGORY:  # Each line would have one side.
        question = replace(question, grouping=Grouping.MONTH, order=Grouping.MONTH.usual_order)
    houses = [house for selection in selections for house in selection.houses]
    prices_of = price_month(records, houses) if question.in_real_terms else None
    one, other = (_Column(selection, question.grouping, prices_of) for selection in selections)
    both_have_rates = all(column.side.filters.person and column.side.rate for column in (one, other))
    is_monthly = question.measure is Measure.MONTHLY and not question.grouping.is_of_time and both_have_rates

    # Two periods are compared step by step: the first month of one beside the first of the other.
    shift = other.first_key - one.first_key
    both = one.sums.add(other.sums.set_axis(other.sums.index - shift), fill_value=0)
    page = Page.nearest(question.page, PER_PAGE, len(both))
    ordered = both.sort_index() if question.grouping.is_of_time else both.nlargest(page.offset + PER_PAGE)
    lines = []
    for key in page.of(ordered.index.tolist()):
        group = one.group(key) if key in one.sums.index else other.group(key + shift)
        figures = one.figure(key, group, is_monthly), other.figure(key + shift, group, is_monthly)
        lines.append(Line(group, *figures))
    measure = Measure.MONTHLY if is_monthly else Measure.TOTAL
    answered = replace(question, filters=one.side.filters, against=other.side.filters, measure=measure)
    parties = [line.group.name for line in lines if question.grouping is Grouping.PARTY]
    month_counts = _unlike_month_counts(selections)
    return Comparison(
        question=answered,
        one=one.side,
        other=other.side,
        lines=lines,
        page=page,
        price_month=prices_of,
        parties=party_notes(selections, parties),
        month_counts=month_counts,
        both_cents=_sum_of(records, one.side, other.side),
        difference_cents=None if month_counts or prices_of else _difference(one.side, other.side),
        has_like_rates=bool(month_counts) and _difference(one.side, other.side) is not None,
    )


def _unlike_month_counts(selections: list[Selection]) -> tuple[int, ...]:
    counts = tuple(map(_months_covered, selections))
    return counts if all(counts) and len(set(counts)) > 1 else ()


def _months_covered(selection: Selection) -> int:
    """Those with data; of a member whose time in office is known, only those in office."""
    person = selection.filters.person
    if not person or not selection.months or np.isnan(selection.seating.in_office[:, person.id]).all():
        return len(selection.months)
    return int(np.count_nonzero(selection.presence[:, person.id]))


def _sum_of(records: Records, one: Side, other: Side) -> int | None:
    """None unless both have a figure, and no claim can be in both."""
    if not (isinstance(one.total, Total) and isinstance(other.total, Total)):
        return None
    return one.total.cents + other.total.cents if _are_apart(records, one.filters, other.filters) else None


def _are_apart(records: Records, one: Filters, other: Filters) -> bool:
    """Whether they differ only in being of two people, companies, categories, parties or states."""
    unlike = [name for name, value in vars(one).items() if value != vars(other)[name]]
    if len(unlike) != 1:
        return False
    ours, theirs = (vars(side)[unlike[0]] for side in (one, other))
    if not (ours and theirs):
        return False
    match unlike[0]:
        case "person":
            return bool(ours.id != theirs.id)
        case "cnpj":  # A branch's number stands for its whole company.
            return reach.company_of(records, one) != reach.company_of(records, other)
        case "party":
            return not answers_to(ours, theirs)
        case "state":
            return not (is_within(ours, theirs) or is_within(theirs, ours))
    return unlike == ["category"]


def _difference(one: Side, other: Side) -> int | None:
    """None where one side lacks a category or a house that the other has."""
    if not (isinstance(one.total, Total) and isinstance(other.total, Total)):
        return None
    ours, theirs = one.total.limits, other.total.limits
    lack_the_same = {gap.category for gap in ours.gaps} == {gap.category for gap in theirs.gaps}
    names_houses = all(side.filters.house or side.filters.person for side in (one, other))
    if lack_the_same and (names_houses or ours.houses_counted == theirs.houses_counted):
        return one.total.cents - other.total.cents
    return None


class _Column:
    """One side's figures for every group."""

    def __init__(self, selection: Selection, grouping: Grouping, prices_of: int | None) -> None:
        self.selection, self.grouping = selection, grouping
        self.weights = month_weights(selection, prices_of)
        self.rates = Rates(selection, self.weights, selection.first_house)
        total = total_of(selection, by_party=grouping is Grouping.PARTY, by_state=grouping.is_of_places)
        rate = self.rates.mean() if isinstance(total, Total) and not selection.company else None
        person = selection.filters.person if isinstance(total, Blank) else None
        same_name = selection.records.people.in_other_houses(person) if person else []
        self.side = Side(selection.filters, total, rate, same_name=same_name)
        self.limits = total.limits
        self.sums = tally(selection, grouping, self.weights)
        if grouping is Grouping.VENDOR and isinstance(total, Total):
            nominal = tally(selection, grouping) if prices_of else self.sums
            self.side = replace(self.side, cents_of_no_vendor=total.cents - int(nominal.sum()))

    @property
    def first_key(self) -> int:
        first = self.selection.period.first
        return {Grouping.MONTH: first, Grouping.YEAR: year_of(first)}.get(self.grouping, 0)

    @cached_property
    def monthly(self) -> "pd.Series[int]":
        months = self.side.rate.months if self.side.rate else 1
        weights = np.where(self.rates.counted.any(axis=1), self.weights / months, 0.0)
        return tally(self.selection, self.grouping, weights)

    def group(self, key: int) -> Group:
        return group_of(self.selection, self.grouping, key)

    def _could_have_spent(self, key: int, group: Group) -> bool:
        """If not, it has no figure, rather than one of zero."""
        presence = self.selection.presence
        if self.grouping is Grouping.PARTY and key not in self.sums.index:
            return self.selection.has_party(group.name)
        if self.grouping is Grouping.LEGISLATOR and key not in self.sums.index:
            presence = presence[:, key]
        elif isinstance(self.side.total, Total):
            return True
        unmatched = self.limits.unmatched.members if self.limits.unmatched else []
        person = group.person or self.side.filters.person
        is_unsure = person and any(member.id == person.id for member in unmatched)
        return bool(presence.any()) and not is_unsure

    def _is_yet_to_file(self, key: int, months: set[int]) -> bool:
        """Whether it has no rows, and only open months to have had them in."""
        if key in self.sums.index or months.isdisjoint(self.limits.open_months):
            return False
        had_time = self.selection.has_had_time_to_file[[self.selection.row_of[month] for month in months]]
        return not (had_time[:, key] if self.grouping is Grouping.LEGISLATOR else had_time).any()

    def figure(self, key: int, group: Group, is_monthly: bool) -> Figure:
        cents = int(self.sums.get(key, 0))
        period = self.group(key).period if self.grouping.is_of_time else None
        months = {
            month for month in self.selection.months if not period or period.first <= month <= period.last
        }
        category = group.name if self.grouping is Grouping.CATEGORY else self.side.filters.category
        if not months or (category and not self.selection.wants(category)):
            return Figure(None, period=period if period and period.first <= period.last else None)
        is_published = any(HOUSES[house].publishes_apart(category) for house in self.selection.houses)
        if not is_published or not self._could_have_spent(key, group) or self._is_yet_to_file(key, months):
            return Figure(None, period=period)
        gaps = [gap for gap in self.limits.gaps if months.intersection(gap.months)]
        lacks_category = any(gap.category == category for gap in gaps)
        if lacks_category and cents <= 0:  # What is left of an unpublished category is often a few credits.
            return Figure(None, is_partial=True, period=period)
        is_partial = lacks_category or bool(period and (gaps or months.intersection(self.limits.open_months)))
        return Figure(cents, int(self.monthly.get(key, 0)) if is_monthly else None, is_partial, period)
