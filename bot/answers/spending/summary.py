"""What one legislator, or any group, spent."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from bot.answers.cases import count_cases
from bot.answers.filters import Filters
from bot.answers.records import Records
from bot.answers.spending import reach
from bot.answers.spending.question import Grouping
from bot.answers.spending.rates import Rate, Rates
from bot.answers.spending.selection import Selection
from bot.answers.spending.series import Series, peers_in, series_of
from bot.answers.spending.tallies import Part, largest_parts, parts, tally
from bot.answers.spending.totals import Blank, Total, total_of
from store.expenses import spending
from store.facts import HOUSES
from store.people.legislators import Legislator
from store.votes import results

MOST_VENDORS = 3
MOST_SPENDERS = 3


@dataclass(frozen=True)
class Rank:
    place: int
    count: int
    peers: Filters
    median_cents: int
    tied: int  # How many have this very figure, this legislator included.
    is_zero: bool


@dataclass(frozen=True)
class Summary:
    filters: Filters
    total: Total | Blank
    rate: Rate | None
    quota_share: float | None
    rank: Rank | None
    houses: list[Part]
    categories: list[Part]
    legislators: list[Part]
    tied_beyond: int  # Members who spent as much as the last of `legislators`, and are not among them.
    vendors: list[Part]
    cents_of_no_vendor: int
    open_cases: int | None  # None until the house has been analysed.
    has_votes: bool
    series: Series | None
    elsewhere: list[Legislator]  # With no rows here, the same person's accounts that have some in the period.
    same_name: list[Legislator]  # Failing those, accounts in other houses that are theirs, or may be.


@dataclass(frozen=True)
class NonSpender:
    """A legislator whose house has no expenses loaded."""

    person: Legislator
    has_votes: bool


def summary(records: Records, filters: Filters) -> Summary | NonSpender:
    person = filters.person
    has_votes = bool(person and results.latest_legislature(records.db, person.house, person.id))
    if person and person.house not in reach.loaded_houses(records):
        return NonSpender(person, has_votes)
    selection = Selection(records, filters)
    total = total_of(selection)
    rates = Rates(selection, house=selection.first_house)
    # With no rows, a monthly figure of zero is true only of someone in office, and of a category with no gap.
    is_measured = isinstance(total, Total) or not (filters.category and total.limits.gaps)
    is_unsure = person and total.limits.unmatched
    rate = rates.mean() if is_measured and not (filters.cnpj or is_unsure) else None
    peers = peers_in(selection)
    is_whole = not (filters.category or filters.without or filters.cnpj)
    houses = largest_parts(selection, Grouping.HOUSE) if len(selection.houses) > 1 else []
    by_vendor = pd.Series(dtype=int) if filters.cnpj else tally(selection, Grouping.VENDOR)
    leaders = pd.Series(dtype=int) if person else _leading_spenders(selection)
    is_blank = isinstance(total, Blank)
    elsewhere = _other_accounts(selection, person) if person and is_blank else []
    has_no_figure = is_blank and not (rate or elsewhere)
    return Summary(
        filters=selection.filters,
        total=total,
        rate=rate,
        quota_share=_quota_share(rates, person) if person and rate and is_whole else None,
        rank=_rank(peers, person) if person and peers and rate else None,
        houses=houses if len(houses) > 1 else [],
        categories=[] if filters.category else largest_parts(selection, Grouping.CATEGORY),
        legislators=parts(selection, Grouping.LEGISLATOR, leaders.head(MOST_SPENDERS)),
        tied_beyond=max(0, len(leaders) - MOST_SPENDERS),
        vendors=parts(selection, Grouping.VENDOR, by_vendor[by_vendor > 0].nlargest(MOST_VENDORS)),
        cents_of_no_vendor=total.cents - int(by_vendor.sum())
        if isinstance(total, Total) and len(by_vendor)
        else 0,
        open_cases=count_cases(records, total.limits.houses_counted or selection.houses, selection.scope),
        has_votes=has_votes,
        series=series_of(selection, peers),
        elsewhere=elsewhere,
        same_name=records.people.in_other_houses(person) if person and has_no_figure else [],
    )


def _other_accounts(selection: Selection, person: Legislator) -> list[Legislator]:
    records, period = selection.records, selection.period
    return [
        other
        for other in records.people.other_accounts(person)
        if any(
            period.first <= month <= period.last
            for month in spending.months_with_claims(records.db, other.id)
        )
    ]


def _leading_spenders(selection: Selection) -> "pd.Series[int]":
    people = selection.records.people
    sums = tally(selection, Grouping.LEGISLATOR)
    is_ranked = people.are_members & people.in_house[selection.first_house]
    ranked: pd.Series[int] = sums[is_ranked[sums.index.to_numpy()] & (sums > 0)]
    return ranked.nlargest(MOST_SPENDERS, keep="all")


def _quota_share(rates: Rates, person: Legislator) -> float | None:
    """The base quota follows the days in office."""
    presence = rates.presence[:, person.id]
    quota = 0.0
    for row in np.flatnonzero(presence):
        whole_month = HOUSES[person.house].base_quota(person.state, rates.selection.months[row])
        if whole_month is None:
            return None
        quota += whole_month * presence[row]
    spent = rates.cents[:, person.id].sum()
    return float(spent / quota) if spent > 0 else None


def _rank(peers: Selection, person: Legislator) -> Rank | None:
    rates = Rates(peers).of_members()["cents"]
    if person.id not in rates.index:
        return None
    own = rates.loc[person.id]
    return Rank(
        place=1 + int((rates > own).sum()),
        count=len(rates),
        peers=peers.filters,
        median_cents=round(rates.median()),
        tied=int((rates == own).sum()),
        is_zero=bool(own == 0),
    )
