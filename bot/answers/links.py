"""The ties between offices and the vendors that they paid, and how far the registers were searched."""

from collections import Counter
from dataclasses import dataclass, field, replace

import numpy as np

from bot.answers.filters import Filters, Lacking, Unanswerable
from bot.answers.pages import Page
from bot.answers.provenance import Provenance, provenance
from bot.answers.records import Records
from bot.answers.spending import reach
from bot.answers.spending.selection import Selection
from bot.answers.spending.totals import unplaced_among
from bot.answers.spending.unplaced import Unplaced
from store.expenses import vendors
from store.expenses.vendors import Vendor
from store.months import ALL_TIME, Period
from store.people.legislators import Legislator
from store.registers import coverage, links
from store.registers.coverage import Coverage
from store.registers.links import Kind
from store.registers.links.statement import Statement, statement_of

PER_PAGE = 5


@dataclass(frozen=True)
class LinksQuestion:
    filters: Filters  # With a legislator, a company or both; or else those of a group of offices.
    page: int = 1
    kind: Kind | None = None


@dataclass(frozen=True)
class StatedLink:
    legislator: Legislator
    vendor: Vendor
    statement: Statement
    rows: int  # Of all that the office paid the vendor in the period.
    cents: int
    overlap_cents: int  # Of that, what was paid while the tie held.
    period: Period  # From the first month charged to the last.


@dataclass(frozen=True)
class LinkList:
    filters: Filters
    company: Vendor | None
    period: Period | None  # None for all that is loaded.
    links: list[StatedLink]  # Those of this page.
    page: Page
    coverage: Coverage
    sources: list[Provenance]
    unplaced: list[Unplaced]
    everything: list[StatedLink] = field(repr=False)
    kind: Kind | None = None
    counts: dict[Kind, int] = field(default_factory=dict)  # Of every kind, whichever is listed.

    @property
    def is_of_a_group(self) -> bool:
        return not (self.filters.person or self.filters.cnpj)


def link_list(records: Records, question: LinksQuestion) -> LinkList:
    filters = question.filters
    houses = reach.houses_of(records, filters)
    period = reach.period_for(records, filters, houses) if filters.when else None
    asked = replace(filters, when=period)
    if filters.person or filters.cnpj:
        found, searched = _of_one(records, asked, period or ALL_TIME)
    else:
        found, searched = _of_group(records, asked, period or reach.all_months(records, filters))
    counts = Counter(Kind(link.statement.kind) for link in found)
    found = [link for link in found if question.kind in (None, link.statement.kind)]
    page = Page.nearest(question.page, PER_PAGE, len(found))
    return LinkList(
        filters=filters,
        company=reach.company_of(records, filters),
        period=period,
        links=page.of(found),
        page=page,
        coverage=searched,
        sources=provenance(records, *houses),
        unplaced=unplaced_among(records, filters),
        everything=found,
        kind=question.kind,
        counts=dict(counts),
    )


def _of_one(records: Records, filters: Filters, period: Period) -> tuple[list[StatedLink], Coverage]:
    scope = reach.scope_of(records, filters, period)
    pairs = links.paid_pairs(records.db, scope.legislators, scope.vendors, period)
    if not pairs:
        raise Unanswerable(Lacking.EXPENSES, filters)
    return _stated(records, pairs, period), coverage.of(records.db, pairs)


def _of_group(records: Records, filters: Filters, period: Period) -> tuple[list[StatedLink], Coverage]:
    """A link is a party's or a state's if the office was of it at some time during the payments."""

    def read() -> tuple[list[StatedLink], Coverage]:
        group = Selection(records, replace(filters, when=period))
        offices = set(np.flatnonzero((group.chosen & group.seating.has_claims).any(axis=0)).tolist())
        pairs = [
            (legislator, vendor)
            for house in group.houses
            for legislator, vendor in links.paid_pairs(records.db, None, None, period, house)
            if legislator in offices
        ]
        if not pairs:
            raise Unanswerable(Lacking.EXPENSES, filters)
        found = []
        for link in _stated(records, pairs, period):
            office = link.legislator.id
            rows = [
                row for month, row in group.row_of.items() if link.period.first <= month <= link.period.last
            ]
            if chosen_rows := [row for row in rows if group.chosen[row, office]]:
                party = group.labels[group.seating.party[chosen_rows[-1], office]]
                found.append(replace(link, legislator=replace(link.legislator, party=party)))
        return found, coverage.of(records.db, pairs)

    return records.home.cached(f"links of group {filters}", read)


def links_of(records: Records, filters: Filters) -> list[StatedLink]:
    """The links of one legislator or company, or of the two together, in all that is loaded."""

    def read() -> list[StatedLink]:
        scope = reach.scope_of(records, filters, ALL_TIME)
        return _stated(records, links.paid_pairs(records.db, scope.legislators, scope.vendors, ALL_TIME))

    return records.home.cached(f"links {filters}", read)


def links_between(records: Records, legislator: int, vendor: int) -> list[StatedLink]:
    """Unlike `links_of`, it takes a vendor who is a private person too."""
    return _stated(records, [(legislator, vendor)]) if vendor else []


def _stated(records: Records, pairs: list[tuple[int, int]], period: Period = ALL_TIME) -> list[StatedLink]:
    found = links.among(records.db, pairs, period, records.home.cached("members of registers", dict))
    payees = vendors.by_ids(records.db, [link.tie.vendor for link in found])
    return [
        StatedLink(
            legislator=records.people.by_id[link.tie.legislator],
            vendor=payees[link.tie.vendor],
            statement=statement_of(link, payees[link.tie.vendor].code),
            rows=len(link.paid.rows),
            cents=link.paid.cents,
            overlap_cents=link.during.cents,
            period=Period(min(link.paid.rows.values()), max(link.paid.rows.values())),
        )
        for link in found
    ]
