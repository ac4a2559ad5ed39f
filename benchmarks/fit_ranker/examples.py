"""What the ranker learns from: ties of real years, with and without planted schemes."""

import json
import pickle
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from analysis.signals.features.ties import ties_of
from analysis.signals.ranker.inputs import table_of
from benchmarks.backgrounds import Background, Generated, trial
from benchmarks.catalogue import KINDS
from benchmarks.drills import DRILLS
from store.facts import CATEGORIES

SCHEMES_AN_OFFICE = 0.4
LEAST_PART = 0.05  # Of a scheme's money, for a tie to be an example of it.
SPREAD_PART = 0.25
LEAST_WEIGHT = 0.02
# Every round holds the same real ties, so a sample of them will do: more of the large ones.
LARGE_TIE = 1_000_000
SAMPLED_IF_LARGE, SAMPLED_IF_SMALL = 0.15, 0.04
# Most of a default install's cases are the Câmara's, and its schemes are the hardest to tell from real ties.
MAIN_HOUSE = "camara"
MAIN_WEIGHT, OTHER_WEIGHT = 1.5, 0.6
VERDICT_WEIGHT = 5  # A reader's verdict is on a real case, so it is worth several planted ones.


@dataclass(frozen=True)
class Course:
    """Rounds of planting. Each has its own seed."""

    name: str
    kinds: dict
    main_seeds: range
    other_seeds: range
    weight: float  # Of each scheme.


COURSES = [
    Course("catalogue", KINDS, range(1, 49), range(1, 17), weight=1),
    Course("drills", DRILLS, range(101, 117), range(101, 113), weight=0.35),
]


@dataclass
class Year:
    background: Background
    data: Path
    keep: Path | None  # A folder for the planted years, which a change to the features leaves valid.

    @cached_property
    def untouched(self):
        return self._kept("untouched", lambda: trial(self.background, self._rows))

    def examples(self):
        """The ranker's inputs, with each tie's `office`, `weight`, and the `kind` of its scheme or "".

        Each `scheme` has its own number within a `round`.
        """
        # Nothing is planted in a generated house. Its offices are so alike that the network would learn to be
        # sure of any oddity there, and to push what chance makes in a spotless house.
        spotless = ties_in(self.untouched) if isinstance(self.background, Generated) else None
        is_main = self.background.house == MAIN_HOUSE and spotless is None
        for course in COURSES:
            for seed in course.main_seeds if is_main else course.other_seeds:
                ties = ties_in(self._planted(course, seed)) if spotless is None else spotless
                table = _sampled(ties, course, seed)
                yield table.assign(
                    weight=table["weight"] * (MAIN_WEIGHT if is_main else OTHER_WEIGHT),
                    round=f"{self.background} {seed}",
                )

    def _planted(self, course, seed):
        """It has the untouched year's CA model, which plants barely move."""
        ledger = self.untouched.ledger
        count = round(SCHEMES_AN_OFFICE * len(ledger.office_months))
        return self._kept(
            f"{course.name} {seed}",
            lambda: trial(self.background, self._rows, seed, count, course.kinds, ledger.factors),
        )

    @cached_property
    def _rows(self):
        return self.background.rows(self.data)

    def _kept(self, name, make):
        if not self.keep:
            return make()
        path = self.keep / f"{self.background} {name}.pickle"
        if not path.exists():
            path.write_bytes(pickle.dumps(_afresh(make())))
        return _afresh(pickle.loads(path.read_bytes()))


def _afresh(planted):
    """Without what its ledger has worked out, and with today's facts: both may have changed since."""
    return replace(planted, ledger=replace(planted.ledger, traits=CATEGORIES))


def ties_in(planted):
    """The ranker's inputs for each tie, with the `part` of a scheme's money that the tie holds."""
    ledger = planted.ledger
    ties, inputs = ties_of(ledger), table_of(ledger).inputs.astype(np.float32)
    schemes = ledger.bills["id"].map(planted.scheme_of).fillna(0).to_numpy(int)
    money = ties.of_bills.sum(np.where(schemes > 0, ties.bills.cents, 0))
    scheme = ties.of_bills.max(schemes).astype(int)
    part = money / np.maximum(np.bincount(scheme, money)[scheme], 1)
    # A scheme that is spread over many small vendors can be seen only in its category as a whole.
    own = ties.office_category
    is_spread = own[own.max(part)] < SPREAD_PART
    speaks = ties.is_largest & is_spread & (own[own.sum(money)] >= SPREAD_PART * own[own.sum(ties.total)])
    scheme = np.where(speaks, own[own.max(scheme)], scheme).astype(int)
    part = np.where(speaks, own[own.sum(part)], part)
    kind = pd.Series(scheme).map({each.number: each.kind for each in planted.schemes}).fillna("")
    ledger.derivations.clear()  # They refer back to it, so would wait for the garbage collector.
    about = {"office": ties.office.codes, "cents": ties.total, "scheme": scheme, "kind": kind, "part": part}
    return inputs.join(pd.DataFrame(about))


def _sampled(table, course, seed):
    """A scheme weighs the same whatever its number of ties."""
    sampled = np.where(table["cents"] >= LARGE_TIE, SAMPLED_IF_LARGE, SAMPLED_IF_SMALL)
    is_drawn = np.random.default_rng(seed).random(len(table)) < sampled
    is_planted = table["kind"] != ""
    weight = np.where(is_planted, course.weight * table["part"], SAMPLED_IF_LARGE / sampled)
    return table.assign(weight=weight)[np.where(is_planted, table["part"] >= LEAST_PART, is_drawn)]


def on_plainest_ties(table, odds):
    """Moves each scheme's weight to those of an office's ties that show it best: one case is enough."""
    planted = table.assign(odds=odds)[table["kind"] != ""]
    schemes = [planted["round"], planted["scheme"], planted["office"]]
    plainness = np.exp(planted["odds"] - planted["odds"].groupby(schemes).transform("max"))
    share = plainness / plainness.groupby(schemes).transform("sum")
    weight = (share * planted["weight"].groupby(schemes).transform("sum")).reindex(table.index)
    weighed = table.assign(weight=weight.fillna(table["weight"]))
    return weighed[weighed["weight"] >= LEAST_WEIGHT]


def verdicts(path, inputs):
    """From `caramelo export labels --json`: a useful case counts as a scheme, and an explained one as none.

    A case keeps only the inputs that are not 0. Those of another release's ranker are passed over.
    """
    labels = [label for label in json.loads(path.read_text("utf-8")) if "typical" in label["features"]]
    table = pd.DataFrame([label["features"] for label in labels], columns=inputs, dtype=np.float32).fillna(0)
    kinds = ["verdict" if label["verdict"] == "useful" else "" for label in labels]
    return table.assign(office=0, kind=kinds, weight=VERDICT_WEIGHT, round="verdicts", scheme=table.index)
