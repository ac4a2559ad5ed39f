"""What a signal gives back."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from enum import Enum, auto
from typing import Any

import numpy as np

from analysis.signals.groups import Group

MOST_CITED_ROWS = 30
MAIN_VENDOR_SHARE = 0.5  # A vendor with more than this of the money is what a finding is about.


class Weight(Enum):
    """How far a finding takes its case. The money in doubt moves it a little either way."""

    PLAIN = auto()  # The rows alone show it. It pushes from R$ 150, and outranks patterns of far more money.
    DECISIVE = auto()  # It pushes alone, from R$ 1,000.
    COSTLY = auto()  # Many honest vendors show it, so it pushes from R$ 40,000 and ranks by its money.
    STRONG = auto()  # Alone it reaches digests, and never pushes.
    SUPPORTING = auto()  # Alone it is listed, and goes no further.
    CONTEXT = auto()  # Alone it raises no case. It is shown in one that something else raised.
    FITTED = auto()  # The ranker judges it by the features of its rows.


@dataclass(frozen=True)
class Evidence:
    """The figures that a finding's wording quotes. Each signal has a subclass; money is in cents."""

    def figures(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True)
class Citation:
    """An entry of a register that a finding rests on."""

    register: str
    key: str
    news_in: int  # The tick at which the entry became news, or 0 for history.

    def __str__(self) -> str:
        return f"{self.register}:{self.key}"


@dataclass(frozen=True)
class Finding:
    kind: str
    legislator: int
    vendor: int  # 0 unless one vendor has most of the cited money.
    category: str  # "" where the subject is a whole month.
    months: tuple[int, int]  # The first and the last.
    rows: dict[int, int]  # The cents of each cited row, by id.
    excess: int  # Cents in doubt, beyond what would be usual.
    evidence: Evidence
    weight: Weight = Weight.FITTED
    at_least: Weight = Weight.CONTEXT  # However low the ranker puts a fitted one.
    partners: tuple[int, ...] = ()  # Other offices' rows, shown beside the cited ones.
    entries: tuple[Citation, ...] = ()
    window: tuple[int, int] = (0, 0)  # The first month and the last of the ledger that it was found in.
    place: int = 0  # Of its first row in the ledger. It breaks ties, which ids must not.
    score: float = 0.0  # Comparable across kinds; set by the ranker.
    features: Mapping[str, float] = field(default_factory=dict)  # Of the tie with most of its money.

    @property
    def total(self) -> int:
        return sum(self.rows.values())

    @property
    def figures(self) -> dict[str, Any]:
        """The evidence, as it is stored and exported."""
        return self.evidence.figures()


def citations(register: str, bills: Group) -> tuple[Citation, ...]:
    """For bills of `Ledger.bills_in(register)`, grouped with their `entry` and `entry_news_in`."""
    entries = set(zip(bills["entry"].tolist(), bills["entry_news_in"].tolist(), strict=True))
    return tuple(Citation(register, key, news_in) for key, news_in in sorted(entries))


def finding(
    kind: str,
    cited: Group,
    evidence: Evidence,
    *,
    excess: float,
    weight: Weight = Weight.FITTED,
    at_least: Weight = Weight.CONTEXT,
    partners: tuple[int, ...] = (),
    entries: tuple[Citation, ...] = (),
) -> Finding:
    """Of too many rows, the largest and then the latest are cited."""
    if len(cited) > MOST_CITED_ROWS:
        cited = cited.take(np.sort(np.lexsort((-cited["month"], -cited["cents"]))[:MOST_CITED_ROWS]))
    by_vendor: Counter[int] = Counter()
    by_category: Counter[str] = Counter()
    amounts = cited["cents"].tolist()
    for vendor, category, cents in zip(cited["vendor"].tolist(), cited["category"], amounts, strict=True):
        by_vendor[vendor] += cents
        by_category[category] += cents
    [(main_vendor, vendor_cents)] = by_vendor.most_common(1)
    [(main_category, _)] = by_category.most_common(1)
    return Finding(
        kind=kind,
        legislator=int(cited["legislator"][0]),
        vendor=main_vendor if vendor_cents / sum(amounts) > MAIN_VENDOR_SHARE else 0,
        category=main_category,
        months=(int(cited["month"].min()), int(cited["month"].max())),
        rows=dict(zip(cited["id"].tolist(), amounts, strict=True)),
        excess=min(round(excess), sum(amounts)),
        evidence=evidence,
        weight=weight,
        at_least=at_least,
        partners=partners,
        entries=entries,
        place=int(cited["place"][0]),
    )
