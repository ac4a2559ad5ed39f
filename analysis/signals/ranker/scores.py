"""A finding's score. It rests on nothing but the finding, so it means the same in every house and year."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from analysis.arrays import Array
from analysis.signals.features.ties import ties_of
from analysis.signals.findings import Finding, Weight
from analysis.signals.ledger import Ledger, derived
from analysis.signals.ranker.inputs import table_of
from analysis.signals.ranker.network import shipped

LISTED_SCORE = 1.5
DIGEST_SCORE = 2.1
PUSH_SCORE = 2.5
JUST_UNDER_PUSH = PUSH_SCORE - 0.01
SCORE_DIGITS = 4
ODDS_WEIGHT = 0.07  # For each unit of log odds.
MONEY_WEIGHT = 0.12  # For each tenfold of the money in doubt,
PAR_DOUBT = 3_000_000  # beyond this.
# Chance alone makes a few ties in any house look odd, so high odds count for less, and money for more.
KNEE, PAST_KNEE = -2.0, 0.35
LEAST_DOUBT = 100
MAIN_TIE_SHARE = 0.25  # Of a finding's money.
# For each weight: its score at R$ 1,000 in doubt, what each tenfold adds, and its bounds.
_STATED_PAR = 100_000
_STATED = {
    Weight.PLAIN: (PUSH_SCORE + 0.25, 0.3, DIGEST_SCORE, PUSH_SCORE + 0.5),
    Weight.DECISIVE: (PUSH_SCORE, 0.15, LISTED_SCORE, np.inf),
    Weight.COSTLY: (PUSH_SCORE - 0.64, 0.4, DIGEST_SCORE, np.inf),
    Weight.STRONG: (PUSH_SCORE - 0.2, 0.08, DIGEST_SCORE, PUSH_SCORE - 0.05),
    Weight.SUPPORTING: (LISTED_SCORE, 0.1, LISTED_SCORE, DIGEST_SCORE - 0.1),
    Weight.CONTEXT: (LISTED_SCORE, 0, LISTED_SCORE, LISTED_SCORE),
}


def score_of(odds: ArrayLike, doubt: ArrayLike) -> Array:
    money = np.log10(np.maximum(doubt, LEAST_DOUBT) / PAR_DOUBT)
    damped = np.minimum(odds, KNEE + PAST_KNEE * (np.asarray(odds) - KNEE))
    score: Array = np.round(PUSH_SCORE + ODDS_WEIGHT * damped + MONEY_WEIGHT * money, SCORE_DIGITS)
    return score


def stated_score(weight: Weight, doubt: int) -> float:
    par, slope, least, most = _STATED[weight]
    score = par + slope * float(np.log10(max(doubt, LEAST_DOUBT) / _STATED_PAR))
    return round(min(max(score, least), most), SCORE_DIGITS)


@derived
def log_odds(ledger: Ledger) -> pd.Series:
    """By tie, of those that are large enough to judge."""
    inputs = table_of(ledger).inputs
    return pd.Series(shipped().log_odds(inputs), inputs.index)


def main_ties(ledger: Ledger, findings: Sequence[Finding]) -> list[list[int]]:
    """For each finding, the ties that hold a good part of its money, the largest first."""
    cited = np.array([row for found in findings for row in found.rows], int)
    ids = ledger.bills["id"].to_numpy()
    few = np.flatnonzero(np.isin(ids, cited))  # An index of every bill would take far more time and memory.
    places = few[pd.Index(ids[few]).get_indexer(pd.Index(cited))]
    ties = iter(ties_of(ledger).of_bills.codes[places].tolist())
    main = []
    for found in findings:
        money: dict[int, int] = {}
        for cents, tie in zip(found.rows.values(), ties, strict=False):
            money[tie] = money.get(tie, 0) + cents
        largest, *others = sorted(money, key=money.__getitem__, reverse=True)
        main.append([largest, *(tie for tie in others if money[tie] >= MAIN_TIE_SHARE * found.total)])
    return main


def scored(ledger: Ledger, findings: Sequence[Finding]) -> list[Finding]:
    """With their scores, and the features of their main tie."""
    if not findings:
        return []
    inputs = table_of(ledger).inputs
    odds = log_odds(ledger).to_dict()
    names = list(inputs.columns)
    main = main_ties(ledger, findings)
    cited = inputs[inputs.index.isin([ties[0] for ties in main])]
    features = {
        tie: {name: value for name, value in zip(names, values.tolist(), strict=True) if value}
        for tie, values in zip(cited.index, cited.to_numpy(), strict=True)
    }
    window = (int(ledger.bills["month"].min()), int(ledger.bills["month"].max()))
    result = []
    for found, ties in zip(findings, main, strict=True):
        if found.weight is Weight.FITTED:
            tie_odds = max(odds.get(tie, -np.inf) for tie in ties)
            fitted = found.score or float(score_of(tie_odds, found.excess))
            score = max(fitted, stated_score(found.at_least, found.excess))
        else:
            score = stated_score(found.weight, found.excess)
        result.append(replace(found, score=score, features=features.get(ties[0], {}), window=window))
    return result
