"""Monthly caps on a category: those in a house's facts, and later ones that its payments show.

A house clips payments at a cap, so a cap that binds shows as many offices' months at one exact sum,
with hardly any above it.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from store.database import Db
from store.expenses import aggregates, cells
from store.expenses.cells import Layer
from store.facts import HOUSES
from store.grouping import summed
from store.months import ALL_TIME, Period

FEWEST_MONTHS = 6  # Office-months at the sum.
FEWEST_OFFICES = 3
# Several offices may well sign contracts for one round sum, so it takes more of them to show a cap.
ROUND_CENTS = 10_000
FEWEST_OFFICES_IF_ROUND = 5
MOST_ABOVE = 0.2  # Office-months above the sum, for each one at it.
OFFICES_THAT_END_A_CAP = 3  # Above it in a later month.

_COLUMNS = {"category": "str", "month": "int64", "cap": "int64", "is_apparent": "bool"}


def table(db: Db, house: str) -> pd.DataFrame:
    """The `cap` of each `category` and `month` with data, wherever one is known or `is_apparent`."""
    facts = HOUSES[house]
    sql = "SELECT category, month, cap FROM apparent_caps WHERE house = ?"
    apparent = {(category, month): cap for category, month, cap in db.execute(sql, [house])}
    caps = [
        (category, month, cap, (category, month) in apparent)
        for month in aggregates.calendar(db, house).months
        for category in facts.caps
        if (cap := apparent.get((category, month)) or facts.cap(category, month))
    ]
    return pd.DataFrame(caps, columns=list(_COLUMNS)).astype(_COLUMNS)


def rewrite(db: Db, house: str) -> None:
    db.table("apparent_caps").delete_where("house = ?", [house])
    months = aggregates.calendar(db, house).months
    for category, steps in HOUSES[house].caps.items():
        last_known = [step.cents for step in steps if step.cents][-1]
        sums = _members_sums(db, house, category, Period(steps[-1].month, ALL_TIME.last))
        sums = sums[sums["cents"] >= last_known]
        caps = dict(_apparent(sums, months)) if len(sums) >= FEWEST_MONTHS else {}
        db.table("apparent_caps").insert_all(
            {"house": house, "category": category, "month": month, "cap": cap}
            for month, cap in caps.items()
            if cap != steps[-1].cents
        )


def _members_sums(db: Db, house: str, category: str, period: Period) -> pd.DataFrame:
    """The `cents` of each `legislator` and `month`."""
    sums = cells.frame(db, Layer.BY_CATEGORY, house, period)
    members = db.column("SELECT id FROM legislators WHERE house = ? AND is_member", [house])
    own = sums[(sums["category"] == category) & sums["legislator"].isin(members)]
    return summed(own, ["month", "legislator"], cents=np.add)


def _apparent(sums: pd.DataFrame, months: tuple[int, ...]) -> Iterator[tuple[int, int]]:
    """Each month with its cap. The lowest caps come first, so that a higher one takes their later months."""
    piles = sums.groupby("cents", as_index=False).agg(
        count=("month", "size"),
        offices=("legislator", "nunique"),
        first=("month", "min"),
        last=("month", "max"),
    )
    for pile in piles[piles["count"] >= FEWEST_MONTHS].to_dict("records"):
        is_round = pile["cents"] % ROUND_CENTS == 0
        if pile["offices"] < (FEWEST_OFFICES_IF_ROUND if is_round else FEWEST_OFFICES):
            continue
        above = sums.loc[sums["cents"] > pile["cents"], "month"]
        if above.between(pile["first"], pile["last"]).sum() > MOST_ABOVE * pile["count"]:
            continue
        offices_above = above[above > pile["last"]].value_counts()
        ended = min(offices_above.index[offices_above >= OFFICES_THAT_END_A_CAP], default=months[-1] + 1)
        yield from ((month, pile["cents"]) for month in months if pile["first"] <= month < ended)
