"""The general detector's evidence: a tie's unusual features, and the context that makes them fair."""

from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np

from analysis.signals.base import Family
from analysis.signals.features.amounts import others_most_paid
from analysis.signals.features.base import Feature, Measure
from analysis.signals.features.months import months_of
from analysis.signals.features.ties import ties_of
from analysis.signals.features.vendors import clients, sole_client
from analysis.signals.findings import MOST_CITED_ROWS, Evidence, Finding, finding
from analysis.signals.ledger import Ledger, derived


@dataclass(frozen=True)
class Fact:
    feature: str
    family: str
    value: float
    usual: float  # The peers' figure.
    among: int  # What a count is out of, or 0.
    since: int  # The month from which a step up holds, or 0.


@dataclass(frozen=True)
class Unusual(Evidence):
    facts: list[Fact]  # The most telling first.
    total: int  # Of the whole tie, or category, that the facts describe.
    count: int
    basis: str  # How the tie is billed; or "category", or "house" where there are no categories.
    credits: int  # Refunds in that category, which no figure deducts.
    other_categories: int  # What the office paid the vendor in those.
    sole_share: float  # Of the category's vendors, those with one client, if this is one; or else 0.
    other_clients: int  # How many other offices pay the vendor,
    others_most: int  # and the largest of their totals.
    colleagues: int  # Their typical month in the category, where a fact is of the office's own past; or 0.
    is_partly_in_doubt: bool  # Only what lies above a fact's usual figure is.


def finding_of(ledger: Ledger, tie: int, told: list[Feature], is_of_category: bool) -> Finding:
    """It cites the rows that its facts rest on, and has in doubt the most that any one of them does."""
    ties = ties_of(ledger)
    places = ties.places_with(tie, ties.office_category) if is_of_category else ties.places(tie)
    cents = ties.bills.cents[places]
    measures = [feature(ledger) for feature in told]
    marks = [np.ones(len(places), bool) if each.marks is None else each.marks[places] for each in measures]
    doubts = [
        cents[mark].sum() * _share_in_doubt(each, tie) for each, mark in zip(measures, marks, strict=True)
    ]
    mentions = np.sum(marks, axis=0)
    most_cited = np.lexsort((-cents, -mentions))[: min(np.count_nonzero(mentions), MOST_CITED_ROWS)]
    basis = "category" if is_of_category else ties.billing_of(tie)
    is_sole = clients(ledger)[tie] == 1 and not is_of_category and sole_client not in told
    is_about_its_past = ledger.provides("categories") and any(each.family is Family.TREND for each in told)
    evidence = Unusual(
        facts=[_fact(feature, each, tie) for feature, each in zip(told, measures, strict=True)],
        total=int(cents.sum()),
        count=len(places),
        basis=basis if ledger.provides("categories") else "house",
        credits=_credits(ledger, tie, is_of_category),
        other_categories=0 if is_of_category else int(ties.in_other_categories[tie]),
        sole_share=round(float(sole_client(ledger).usual[tie]), 2) if is_sole else 0,
        other_clients=0 if is_of_category or not ties.root[tie] else int(clients(ledger)[tie]) - 1,
        others_most=round(others_most_paid(ledger)[tie]),
        colleagues=colleagues_month(ledger, places[0]) if is_about_its_past else 0,
        is_partly_in_doubt=bool(
            _share_in_doubt(measures[np.argmax(doubts)], tie) < 1 and max(doubts) < cents[most_cited].sum()
        ),
    )
    cited = ties.bills.cited(places[np.sort(most_cited)])
    return finding("unusual_pattern", cited, evidence, excess=max(doubts))


def _credits(ledger: Ledger, tie: int, is_of_category: bool) -> int:
    ties = ties_of(ledger)
    head = ties.bills.cited(ties.places(tie)[:1])
    office_category = (head["legislator"][0], head["category"][0])
    by_vendor = _credits_by_vendor(ledger).get(office_category, Counter())
    return by_vendor.total() if is_of_category else by_vendor[head["vendor"][0]]


@derived
def _credits_by_vendor(ledger: Ledger) -> dict[tuple[int, str], Counter[int]]:
    """For each office's category."""
    rows = ledger.rows[ledger.rows["cents"] < 0]
    credits: dict[tuple[int, str], Counter[int]] = defaultdict(Counter)
    columns = (rows[name].tolist() for name in ("legislator", "category", "vendor", "cents"))
    for legislator, category, vendor, cents in zip(*columns, strict=True):
        credits[legislator, category][vendor] -= cents
    return credits


def colleagues_month(ledger: Ledger, bill: int) -> int:
    cube = months_of(ledger)
    category = cube.of_bills.category[bill]
    return round(float(cube.colleagues_typical[category])) if cube.has_colleagues[category] else 0


def _share_in_doubt(measure: Measure, tie: int) -> float:
    return float(1 - max(measure.usual[tie], 0) / measure.value[tie]) if measure.is_excess else 1.0


def _fact(feature: Feature, measure: Measure, tie: int) -> Fact:
    among = 0 if measure.among is None else int(measure.among[tie])
    since = 0 if measure.since is None else int(measure.since[tie])
    value, usual = (round(float(figures[tie]), 4) for figures in (measure.value, measure.usual))
    return Fact(feature.name, feature.family.name.lower(), value, usual, among, since)
