"""All the features of the ties that are large enough to judge, as the ranker reads them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from analysis.arrays import Array
from analysis.signals.base import AMOUNTS, Family
from analysis.signals.features import FEATURES
from analysis.signals.features.grouping import Grouping
from analysis.signals.features.months import months_of
from analysis.signals.features.ties import ties_of
from analysis.signals.ledger import Ledger, derived
from analysis.signals.ranker.context import context_of

MIN_TOTAL = 100_000
MIN_CATEGORY_TOTAL = 400_000
RAREST = 3.0  # One in a thousand. A small house could show nothing rarer, and scores must mean the same.
MOST_UNUSUAL = 3
DECIMALS = 4
RARITY = "rarity_"
SUMMARIES = ["rarest", "rarest_three", "families", "rarest_form", "rarest_two_forms"]
# More of any of these is more unusual. The other inputs are context.
RISING = [*FEATURES, *(RARITY + name for name in FEATURES), *SUMMARIES]


@dataclass(frozen=True)
class Table:
    """Indexed by tie."""

    strengths: pd.DataFrame  # By feature.
    rarities: pd.DataFrame  # 1 is one in ten of the category's ties, and 0 is not worth a sentence.
    context: pd.DataFrame

    @cached_property
    def inputs(self) -> pd.DataFrame:
        return pd.concat(
            [self.strengths, self.rarities.add_prefix(RARITY), _summaries(self.rarities), self.context],
            axis=1,
        )

    def take(self, ties: pd.Index) -> "Table":
        return Table(self.strengths.loc[ties], self.rarities.loc[ties], self.context.loc[ties])

    def without(self, features: Array) -> "Table":
        """As if these features of each tie were no more than ordinary."""
        strengths = self.strengths.mask(features & (self.strengths > 0), 0)
        return Table(strengths, self.rarities.mask(features, 0), self.context)


@derived
def table_of(ledger: Ledger) -> Table:
    ties = ties_of(ledger)
    own = ties.office_category
    speaks_for_much = ties.is_largest & (own[own.sum(ties.total)] >= MIN_CATEGORY_TOTAL)
    judged = np.flatnonzero((ties.total >= MIN_TOTAL) | speaks_for_much)
    measures = {name: feature(ledger) for name, feature in FEATURES.items()}
    context = {name: values[judged].astype(float) for name, values in context_of(ledger).items()}
    # The steps towards the features take as much memory as they do, and have now served.
    ledger.forget_all_but(ties_of, months_of, *(feature.measure for feature in FEATURES.values()))
    strengths = _frame(
        {name: np.nan_to_num(each.strength[judged]) for name, each in measures.items()}, judged
    )
    is_fair = {name: each.is_fair[judged] for name, each in measures.items() if each.is_fair is not None}
    rarities = _rarities(strengths, is_fair, Grouping.of(ties.category.codes[judged]))
    return Table(strengths, rarities, _frame(context, judged).fillna(0))


def _frame(columns: dict[str, Array], ties: Array | pd.Index) -> pd.DataFrame:
    """Rounded, so that the last bits of a sum never change a rarity. It empties `columns` as it goes."""
    table = np.empty((len(columns), len(ties)))
    names = list(columns)
    for place, name in enumerate(names):
        table[place] = columns.pop(name).round(DECIMALS)
    return pd.DataFrame(table.T, ties, names, copy=False)


def _rarities(strengths: pd.DataFrame, is_fair: dict[str, Array], category: Grouping) -> pd.DataFrame:
    rarities = {}
    for name, feature in FEATURES.items():
        strength = strengths[name].to_numpy()
        telling = np.flatnonzero(strength >= round(feature.telling, DECIMALS))
        codes = category.codes[telling]
        # One sorted line holds every category's strengths, each far from the next one's.
        points = codes * 1e6 + strength[telling]
        line = np.sort(points)
        as_strong = np.searchsorted(line, (codes + 0.5) * 1e6) - np.searchsorted(line, points)
        rarity = np.zeros(len(strength))
        rarity[telling] = np.log10((category.sizes[codes] + 1) / as_strong)
        rarities[name] = np.where(is_fair.get(name, True), np.minimum(rarity, RAREST), 0)
    return _frame(rarities, strengths.index)


def _summaries(rarities: pd.DataFrame) -> pd.DataFrame:
    """They let the ranker raise a tie for features that no scheme it was fitted on has."""
    families: dict[Family, Array] = {}
    for name, feature in FEATURES.items():
        families[feature.family] = np.maximum(families.get(feature.family, 0), rarities[name].to_numpy())
    best = np.sort(np.column_stack(list(families.values())), axis=1)
    figures = [best[:, -1], best[:, -MOST_UNUSUAL:].sum(axis=1), np.count_nonzero(best >= 1, axis=1)]
    forms = np.sort(np.column_stack([of for family, of in families.items() if family not in AMOUNTS]), axis=1)
    figures += [forms[:, -1], forms[:, -2:].sum(axis=1)]
    return pd.DataFrame(dict(zip(SUMMARIES, figures, strict=True)), rarities.index).round(DECIMALS)
