"""From scored findings to ranked cases: one story is one case."""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from analysis.signals import SIGNALS
from analysis.signals.base import Family
from analysis.signals.findings import Finding, Weight
from analysis.signals.ranker.scores import JUST_UNDER_PUSH, LISTED_SCORE, SCORE_DIGITS

MOST_ROWS = 40
AGREEMENT_WEIGHT = 0.3
SAME_STORY = 0.5  # The share of a finding's money that another case already cites.
RESTATED = {("first_invoice", "category_price")}  # The first one's text has all the second one's figures.


class Subject(NamedTuple):
    """A legislator with a vendor; or else with a month, and a category unless it is the whole month."""

    legislator: int
    vendor: int = 0
    category: str = ""
    month: int = 0


@dataclass(frozen=True)
class Case:
    subject: Subject
    findings: list[Finding]  # The best first.
    rows: dict[int, int]
    score: float

    @property
    def doubt(self) -> int:
        """The cents in doubt: a sum of findings that share no row, so that a reader can add it up.

        Shared rows count once where a finding has all its rows in doubt, and between one signal's
        findings of two years.
        """
        counted: dict[int, str] = {}  # The kind of finding, by row.
        cents = 0.0
        for found in sorted(self.findings, key=lambda found: -found.excess):
            overlaps = {counted[row] for row in found.rows if row in counted}
            if overlaps <= {found.kind} or found.excess == found.total:
                uncounted = sum(paid for row, paid in found.rows.items() if row not in counted)
                cents += found.excess * uncounted / found.total
                counted |= dict.fromkeys(found.rows, found.kind)
        return round(cents)


def rank(findings: list[Finding]) -> list[Case]:
    """Cases, the best first."""
    by_subject: dict[Subject, list[Finding]] = defaultdict(list)
    cited_in: dict[int, Subject] = {}
    # Vendors' cases come first, so that a finding on a month can join the one that holds its money.
    for found in sorted(findings, key=lambda found: (not found.vendor, *_order(found))):
        subject = _subject(found, cited_in)
        by_subject[subject].append(found)
        if found.weight is not Weight.CONTEXT:
            cited_in |= {row: subject for row in found.rows if row not in cited_in}
    cases = [
        _case(subject, members)
        for subject, members in by_subject.items()
        if any(found.weight is not Weight.CONTEXT for found in members)
    ]
    return sorted(cases, key=lambda case: (-case.score, _order(case.findings[0])))


def _order(found: Finding) -> tuple[float, bool, int, int, str]:
    """Among equal scores the newest comes first, and then the published order decides."""
    return -found.score, found.weight is Weight.CONTEXT, -found.months[-1], found.place, found.kind


def _subject(found: Finding, cited_in: dict[int, Subject]) -> Subject:
    if found.vendor:
        return Subject(found.legislator, found.vendor)
    shared: dict[Subject, int] = defaultdict(int)
    for row, cents in found.rows.items():
        if row in cited_in:
            shared[cited_in[row]] += cents
    same = (subject for subject, cents in shared.items() if cents >= SAME_STORY * found.total)
    return next(same, Subject(found.legislator, category=found.category, month=found.months[0]))


def _case(subject: Subject, findings: list[Finding]) -> Case:
    rows: dict[int, int] = {}
    kept: list[Finding] = []
    for found in sorted(findings, key=_order):
        is_told = any(_says_all_of(other, found) for other in kept)
        if len(rows | found.rows) <= MOST_ROWS and not is_told:
            rows |= found.rows
            kept.append(found)
    return Case(subject, kept, rows, _score(kept))


def _says_all_of(better: Finding, found: Finding) -> bool:
    """The last months of one year are the context of the next, so one signal may see a thing twice."""
    is_same_figure = better.kind == found.kind or (better.kind, found.kind) in RESTATED
    return is_same_figure and found.rows.keys() <= better.rows.keys()


def _score(findings: list[Finding]) -> float:
    """The best finding's, and a part of each that rests on other facts.

    The ranker has already weighed all of a tie's features together, so its findings count as one.
    """
    best_of: dict[Family, float] = {}
    for found in findings:
        family = Family.GENERAL if found.weight is Weight.FITTED else SIGNALS[found.kind].family
        best_of.setdefault(family, found.score)
    best, *agreeing = best_of.values()
    score = best + AGREEMENT_WEIGHT * sum(other - LISTED_SCORE for other in agreeing)
    # Lawful ties, however many, push only beside something in the spending itself.
    if not any(found.weight in (Weight.FITTED, Weight.DECISIVE, Weight.PLAIN) for found in findings):
        score = min(score, JUST_UNDER_PUSH)
    return round(score, SCORE_DIGITS)
