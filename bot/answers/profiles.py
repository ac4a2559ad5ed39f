"""Spending profiles, from the stored CA model: the groups, and who spends alike."""

from dataclasses import dataclass, field
from enum import StrEnum

import numpy as np
import pandas as pd

from analysis.spending.correspondence.factors import distances_from
from analysis.spending.summaries import SpendingGroup, SpendingModel, TooEarlyForSpending
from bot.answers.filters import Filters, Lacking, Unanswerable
from bot.answers.records import Records
from store.expenses import cells
from store.facts import HOUSES, Ability, houses_with
from store.facts.parties import answers_to
from store.facts.states import is_within
from store.months import Period
from store.people.legislators import Legislator
from store.records import models
from store.votes import counts

MOST_SIMILAR = 6
MOST_CATEGORIES_DRAWN = 7
MOST_CATEGORIES_NAMED = 3
MIN_SHARE = 0.005  # Of the money. The trace of a rarer category is mostly noise.


class NoProfile(StrEnum):
    CATEGORIES = "no_named_categories"
    MODEL = "no_spending_map"
    TOO_EARLY = "too_early_for_spending"
    NOT_PLACED = "not_on_spending_map"


@dataclass(frozen=True)
class ProfileBasis:
    house: str  # It is also the source.
    period: Period
    left_out: list[str]  # Categories with a gap in the period.


@dataclass(frozen=True)
class CategoryShare:
    """A category's share of each legislator's money."""

    category: str
    median: float  # Of the house.
    marked: float | None  # The median of those asked about.
    shares: list[float] = field(repr=False)


@dataclass(frozen=True)
class SpendingMap:
    filters: Filters = field(repr=False)
    basis: ProfileBasis
    groups: list[SpendingGroup]
    size_matters_most: list[str]  # Categories.
    most_particular: list[str]
    marked: list[int]
    own_group: SpendingGroup | None = field(repr=False)  # Of the one person asked about.
    categories: list[CategoryShare]  # First, where those asked about most exceed the house.
    legislators: list[int] = field(repr=False)  # In the order of each category's shares.


@dataclass(frozen=True)
class Similar:
    legislator: Legislator
    basis: ProfileBasis
    nearest: list[Legislator]
    group: SpendingGroup | None


def model_of(records: Records, house: str) -> SpendingModel | None:
    return records.home.cached(f"factors {house}", lambda: models.load(records.db, house, SpendingModel))


def _fitted(records: Records, filters: Filters) -> tuple[ProfileBasis, SpendingModel]:
    named = filters.person.house if filters.person else filters.house
    houses = [
        house
        for house in houses_with(Ability.EXPENSES)
        if named in ("", house) and records.calendar(house).months
    ]
    if not houses:
        raise Unanswerable(Lacking.EXPENSES if named else Lacking.DATA, filters)
    house = next((house for house in houses if HOUSES[house].names_categories), "")
    if not house:
        raise Unanswerable(NoProfile.CATEGORIES, Filters(house=houses[0]))
    model = model_of(records, house)
    if not model:
        is_early = models.load(records.db, house, TooEarlyForSpending)
        raise Unanswerable(NoProfile.TOO_EARLY if is_early else NoProfile.MODEL, Filters(house=house))
    if filters.person and filters.person.id not in model.factors.legislators:
        raise Unanswerable(NoProfile.NOT_PLACED, filters)
    return ProfileBasis(house, Period(model.first_month, model.last_month), model.left_out), model


def spending_map(records: Records, filters: Filters) -> SpendingMap:
    basis, model = _fitted(records, filters)
    factors = model.on_map
    extents = factors.trace_extents()
    shares = factors.shares()
    extents = extents[extents.index.map(shares) >= MIN_SHARE]
    table = _shares(records, basis, factors.legislators.tolist())
    asked = [filters.person] if filters.person else []
    if filters.party or filters.state:
        seats = counts.seats(records.db, basis.house, basis.period).sort_values("month")
        last = seats.groupby("legislator").last()
        fits = [
            answers_to(party, filters.party) and is_within(state, filters.state)
            for _, party, state in last.to_numpy()
        ]
        asked = [records.people.by_id[member] for member in last.index[fits]]
    marked = [person.id for person in asked if person.id in table.index]
    if not marked and (filters.person or filters.party or filters.state):
        raise Unanswerable(NoProfile.NOT_PLACED, filters)
    return SpendingMap(
        filters,
        basis,
        model.groups,
        size_matters_most=extents["width"].nlargest(MOST_CATEGORIES_NAMED).index.tolist(),
        most_particular=extents["distance"].nlargest(MOST_CATEGORIES_NAMED).index.tolist(),
        marked=marked,
        own_group=_group_of(model, filters.person) if filters.person else None,
        categories=_telling_categories(table, marked),
        legislators=table.index.tolist(),
    )


def _shares(records: Records, basis: ProfileBasis, members: list[int]) -> pd.DataFrame:
    """Members by categories. A category with more refunds than bills counts as nothing."""
    cents = np.zeros((records.people.account_count, len(cells.CATEGORY_NAMES)))
    months = range(basis.period.first, basis.period.last + 1)
    for _, found in cells.read(records.db, cells.Layer.BY_CATEGORY, [basis.house], months):
        np.add.at(cents, (found.legislator, found.category), found.cents)
    table = pd.DataFrame(cents[members].clip(0), members, cells.CATEGORY_NAMES).drop(columns=basis.left_out)
    return table.div(table.sum(axis=1), axis=0).dropna()


def _telling_categories(table: pd.DataFrame, marked: list[int]) -> list[CategoryShare]:
    """The house's largest, and any that is large for those marked."""
    medians = table.median()
    own = table.loc[marked].median()
    weights = table.mean().clip(lower=own.fillna(0))
    drawn = weights[weights > 0].nlargest(MOST_CATEGORIES_DRAWN).index
    order = (own - medians if marked else medians)[drawn].sort_values(ascending=False, kind="stable").index
    return [
        CategoryShare(
            category,
            float(medians[category]),
            float(own[category]) if marked else None,
            table[category].round(3).tolist(),
        )
        for category in order
    ]


def _group_of(model: SpendingModel, person: Legislator) -> SpendingGroup | None:
    return next((group for group in model.groups if person.id in group.members), None)


def similar(records: Records, person: Legislator) -> Similar:
    basis, model = _fitted(records, Filters(person))
    nearest = distances_from(model.factors.points(), person.id).index[:MOST_SIMILAR]
    return Similar(
        person, basis, [records.people.by_id[other] for other in nearest], _group_of(model, person)
    )


def likeness(records: Records, one: Legislator, other: Legislator) -> float | None:
    """The share of colleagues who spend less like `one` than `other` does. None if either is not placed."""
    model = model_of(records, one.house) if HOUSES[one.house].names_categories else None
    if not model or one.id == other.id or not {one.id, other.id} <= set(model.factors.legislators.tolist()):
        return None
    distances = distances_from(model.factors.points(), one.id)
    return float((distances > distances[other.id]).mean())
