"""What no rule names: ties that the ranker raises, each told by its most unusual features."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from analysis.arrays import Array
from analysis.signals.base import Family, signal
from analysis.signals.features import FEATURES
from analysis.signals.features.base import Feature, Scope
from analysis.signals.features.months import months_of
from analysis.signals.features.ties import ties_of
from analysis.signals.findings import Finding, Weight
from analysis.signals.ledger import Ledger
from analysis.signals.ranker.inputs import table_of
from analysis.signals.ranker.network import shipped
from analysis.signals.ranker.scores import DIGEST_SCORE, log_odds, main_ties, score_of, stated_score
from analysis.signals.unusual import colleagues_month, finding_of

MOST_FACTS = 3
FEWEST_FACTS = 2  # Counting those that rules have named.
# In rarities, where 1 is one in ten of the category's ties. A commoner feature is never called unusual.
LEAD_RARITY = 1.0
LEAST_RARITY = 0.8
LONE_RARITY = 1.5  # A feature so rare needs only a commoner one beside it.
LEAST_SCORE = 1.7  # What no rule names needs more than the least that is listed.
TOWN_HALL = "^PREFEITURA|^MUNIC[IÍ]PIO|^SECRETARIA (?:MUNICIPAL|D. (?:ESTADO|FAZENDA|FINAN))"
MAIN_VENDOR = 0.5  # Of the category's money. With less, a fact about the category is not put to a vendor.
OVER_COLLEAGUES = 1.5
ON_PAPER = (Family.NUMBERS, Family.REPEAT, Family.IDENTITY, Family.BUSINESS)
ODDS_WEIGHT = 1.0  # Of what a feature adds to the log odds, beside its rarity.


@signal(Family.GENERAL, is_standing=True)
def unusual_pattern(ledger: Ledger) -> Iterator[Finding]:
    """Where a rule has spoken of a tie, what is left must stand on its own.

    Among hundreds of offices, chance makes a few ties' amounts as odd as any scheme's. So it pushes only
    for much money, and only where one of its facts is about the papers or the vendor.
    """
    table = table_of(ledger)
    ties = ties_of(ledger)
    named = _named_families(ledger)
    odds = log_odds(ledger)
    own = ties.office_category
    at_stake = np.where(ties.is_largest, own[own.sum(ties.total)], ties.total)
    is_high = score_of(odds.to_numpy(), at_stake[odds.index]) >= LEAST_SCORE
    raised = odds.index[is_high & ~(ties.is_refiled | _is_tax(ledger) | _is_slip(ledger))[odds.index]]
    is_named = np.zeros((len(raised), len(FEATURES)), bool)
    for place, tie in enumerate(raised.tolist()):
        if tie in named:
            is_named[place] = [feature.family in named[tie] for feature in FEATURES.values()]
    rest = table.take(raised).without(is_named)
    rest_odds = shipped().log_odds(rest.inputs)
    # Without single invoices, the rows show too little for a mild oddity to be told fairly.
    least = LEAST_SCORE if ledger.provides("invoices") else DIGEST_SCORE
    bars = np.array([DIGEST_SCORE if tie in named else least for tie in raised.tolist()])
    is_rare = rest.rarities.max(axis=1).to_numpy() >= LEAD_RARITY
    kept = np.flatnonzero(is_rare & (score_of(rest_odds, at_stake[raised]) >= bars))
    importance = _importance(rest.rarities.iloc[kept], rest.inputs.iloc[kept], rest_odds[kept])
    for place, weights in zip(kept.tolist(), importance, strict=True):
        tie = int(raised[place])
        told, is_of_category = _most_telling(weights, ties.total[tie] < MAIN_VENDOR * at_stake[tie])
        if (len(told) >= FEWEST_FACTS or tie in named) and not _only_caught_up(ledger, tie, told):
            found = finding_of(ledger, tie, told, is_of_category)
            score = float(score_of(rest_odds[place], found.excess))
            if score >= bars[place]:
                yield replace(found, score=min(score, highest_score(told, found.excess)))


def highest_score(told: list[Feature], doubt: int) -> float:
    costly = stated_score(Weight.COSTLY, doubt)
    if any(feature.family in ON_PAPER for feature in told):
        return costly
    return min(costly, stated_score(Weight.STRONG, doubt))


def _is_tax(ledger: Ledger) -> Array:
    """A town hall among the rents and utilities. Elsewhere it only issues a freelancer's invoices."""
    ties, names = ties_of(ledger), ledger.vendors["name"]
    is_town = ties.heads["vendor"].isin(names.index[names.str.contains(TOWN_HALL, case=False)])
    is_tax: Array = is_town.to_numpy() & ties.has("bills")
    return is_tax


def _is_slip(ledger: Ledger) -> Array:
    """A mistyped tax id makes the office's own vendor look new, and without other clients."""
    slips = [found for found in ledger.findings if found.kind == "invalid_tax_id"]
    slips = [found for found in slips if found.weight is Weight.CONTEXT and not found.figures["is_mistyped"]]
    return np.isin(np.arange(len(ties_of(ledger))), [tie for tie, *_ in main_ties(ledger, slips)])


def _named_families(ledger: Ledger) -> dict[int, set[Family]]:
    from analysis.signals import SIGNALS  # This module is one of those that it is made from.

    fitted = [found for found in ledger.findings if found.weight is Weight.FITTED]
    named: dict[int, set[Family]] = defaultdict(set)
    for found, ties in zip(fitted, main_ties(ledger, fitted), strict=True):
        for tie in ties:
            named[tie] |= {SIGNALS[found.kind].family, *SIGNALS[found.kind].covers}
    return dict(named)


def _is_worth_telling(rarities: Array) -> Array:
    """For each tie, its rare features; and where only one is, and by far, the next most unusual too."""
    is_rare = rarities >= LEAST_RARITY
    is_lone = (is_rare.sum(axis=1) == 1) & (rarities.max(axis=1, initial=0) >= LONE_RARITY)
    runner_up = np.where(is_rare, 0, rarities).argmax(axis=1)
    is_rare[is_lone, runner_up[is_lone]] = True
    return is_rare


def _importance(rarities: pd.DataFrame, inputs: pd.DataFrame, odds: Array) -> Array:
    """Of each feature that is worth a sentence: its rarity, and what the odds would lose without it."""
    importance = np.where(_is_worth_telling(rarities.to_numpy()), rarities, 0)
    ties, features = np.nonzero(importance)
    trials = inputs.to_numpy()[ties]
    for column in (features, len(FEATURES) + features):  # Its strength, and its rarity.
        trials[np.arange(len(ties)), column] = 0
    loss = odds[ties] - shipped().log_odds(pd.DataFrame(trials, columns=inputs.columns))
    importance[ties, features] += ODDS_WEIGHT * loss
    return importance


def _most_telling(importance: Array, is_minor: bool) -> tuple[list[Feature], bool]:
    """The features to tell, and whether they are of the category as a whole.

    One of each family is taken before a second of any, so that no fact is said twice needlessly.
    """
    features = list(FEATURES.values())
    ranked = [
        features[place] for place in np.argsort(-importance, kind="stable")[: np.count_nonzero(importance)]
    ]
    of_category = [feature for feature in ranked if feature.scope is Scope.CATEGORY]
    is_of_category = is_minor and ranked[0] in of_category and len(of_category) >= FEWEST_FACTS
    if is_of_category:
        ranked = of_category
    best: dict[Family, Feature] = {}
    for feature in ranked:
        best.setdefault(feature.family, feature)
    told = list(best.values())[:MOST_FACTS]
    return (told if len(told) >= FEWEST_FACTS else ranked[:FEWEST_FACTS]), is_of_category


def _only_caught_up(ledger: Ledger, tie: int, told: list[Feature]) -> bool:
    """Its facts are all of a rise, to months like colleagues'."""
    if not ledger.provides("categories") or any(feature.family is not Family.TREND for feature in told):
        return False
    cube, places = months_of(ledger), ties_of(ledger).places(tie)
    highest = cube.cents[tuple(axis[places] for axis in cube.of_bills)].max()
    return bool(highest < OVER_COLLEAGUES * colleagues_month(ledger, places[0]))
