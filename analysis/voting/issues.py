"""Issues: the dimensions of a rank-25 SVD, each with its top bills and a label from their words."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, TfidfVectorizer

from analysis.voting.space import VoteSpace

RANK = 25
TOP_BILLS = 3
_LABEL_BILLS = 5
# The boilerplate of bills' titles, which says nothing of their subject.
_STOP_WORDS = [
    *ENGLISH_STOP_WORDS,
    *"""
    making providing provide consideration purposes fiscal year ending september amend amendment united
    states resolution relating related agencies department departments certain senate house appropriations
    motion altera acrescenta dispõe sobre para pela pelo pelos pelas como outras providências nova ementa
    leis decreto institui estabelece revoga dispositivos artigo arts janeiro fevereiro março abril maio
    junho julho agosto setembro outubro novembro dezembro federal nacional complementar medida provisória
    projeto termos requer urgência regimento interno câmara deputados apreciação âmbito forma entre
    relativas relativos constituição aprova texto código brasil brasileiro república federativa especifica
    prever dispor instituir estabelecer incluir aprovado aprovada rejeitado rejeitada requerimento total
    trata seus suas sobre casos caso parágrafo único renumerados inciso previsto prevista denominada devendo
    constantes
    """.split(),  # noqa: SIM905
]


def issues(matrix: pd.DataFrame, roll_calls: pd.DataFrame) -> list[dict[str, Any]]:
    """Each has `words`, the `roll_calls` of its top bills, and its share of the `energy`."""
    space = VoteSpace(RANK).fit(matrix)
    titled = roll_calls[(roll_calls["title"] != "") & roll_calls.index.isin(matrix.columns)]
    titles = titled["title"].drop_duplicates()
    vectorizer = TfidfVectorizer(stop_words=_STOP_WORDS, token_pattern=r"[^\W\d_]{4,}", sublinear_tf=True)
    if not any(map(vectorizer.build_analyzer(), titles)):
        return []
    vocabulary = vectorizer.fit(titles).get_feature_names_out()
    found = []
    for dimension, energy in enumerate(space.energy_):
        weight = space.bills_.loc[titled.index, dimension] ** 2
        # A bill counts with all its roll calls, and is shown by the most telling one.
        by_bill = weight.groupby(titled["title"]).agg(["sum", "idxmax"]).nlargest(_LABEL_BILLS, "sum")
        weights = vectorizer.transform(by_bill.index).toarray()
        # The words of the top bill, favouring those that the next bills share.
        scores = (by_bill["sum"].to_numpy() @ weights) * (weights[0] > 0)
        words = [vocabulary[word] for word in np.argsort(-scores, kind="stable")[:3] if scores[word] > 0]
        found.append(
            {"words": words, "roll_calls": by_bill["idxmax"].tolist()[:TOP_BILLS], "energy": float(energy)}
        )
    return found
