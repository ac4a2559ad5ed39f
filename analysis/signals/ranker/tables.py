"""The features as tables to keep: of ties, vendors, offices' categories and bills that stand out."""

import numpy as np
import pandas as pd

from analysis.arrays import Array
from analysis.signals.features import FEATURES
from analysis.signals.features.base import Feature, Scope
from analysis.signals.features.ties import Billing, ties_of
from analysis.signals.ledger import Ledger
from analysis.signals.ranker.inputs import table_of

_KEYS = {Scope.VENDOR: ["vendor", "category"], Scope.CATEGORY: ["legislator", "category"]}


def feature_tables(ledger: Ledger) -> dict[str, pd.DataFrame]:
    """Each has a column for each feature of its scope, and `NAME_usual` for the peers' figure."""
    if ledger.bills.empty:
        return {}
    ties = ties_of(ledger)
    judged = table_of(ledger).strengths.index.to_numpy()
    # The ranker's inputs have served, and would make this the peak of a large house's memory.
    ledger.forget_all_but(ties_of, *(feature.measure for feature in FEATURES.values()))
    billing = pd.Categorical.from_codes(ties.billing[judged], pd.Index([way.name.lower() for way in Billing]))
    about = {"billing": billing, "cents": ties.total[judged].astype(int), "bills": ties.count[judged]}
    tables: dict[str, pd.DataFrame] = {Scope.TIE: _table(ledger, Scope.TIE, judged, **about)}
    for scope, keys in _KEYS.items():
        table = _table(ledger, scope, judged).drop(columns=list({"legislator", "vendor"} - set(keys)))
        tables[scope] = table.groupby(keys, observed=True, as_index=False).first()
    tables[Scope.BILL] = _bills(ledger)
    return tables


def _of_scope(scope: Scope) -> list[Feature]:
    return [feature for feature in FEATURES.values() if feature.scope is scope]


def _table(ledger: Ledger, scope: Scope, ties: Array, **about: object) -> pd.DataFrame:
    columns: dict[str, Array] = {}
    for feature in _of_scope(scope):
        measure = feature(ledger)
        columns |= {feature.name: measure.value[ties], f"{feature.name}_usual": measure.usual[ties]}
    heads = ties_of(ledger).heads.iloc[ties].reset_index(drop=True)
    figures = {name: np.asarray(values, float) for name, values in columns.items()}
    return pd.DataFrame(dict(heads) | figures | about, copy=False)


def _bills(ledger: Ledger) -> pd.DataFrame:
    """A bill has the figures of its tie for those features that rest on it."""
    tie = ties_of(ledger).of_bills
    stands_out = {}
    for feature in _of_scope(Scope.BILL):
        measure = feature(ledger)
        if measure.marks is not None:
            stands_out[feature.name] = measure.marks & tie[measure.strength >= feature.telling]
    places = np.flatnonzero(np.any([np.zeros(len(tie.codes), bool), *stands_out.values()], axis=0))
    table = _table(ledger, Scope.BILL, tie.codes[places])
    for name, marks in stands_out.items():
        table.loc[~marks[places], [name, f"{name}_usual"]] = np.nan
    return table.assign(row=ledger.bills["id"].to_numpy()[places])
