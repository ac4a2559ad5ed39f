"""Text that repeats. A large frame keeps it as a categorical, which takes a tenth of the memory."""

import pandas as pd


def as_text(column: pd.Series) -> pd.Series:
    """As `astype(str)`, which is twenty times slower on a categorical: it makes an object for each row."""
    labels = column.array
    if not isinstance(labels, pd.Categorical):
        return column.astype(str)
    texts = labels.categories.astype(str).array.take(labels.codes, allow_fill=True)
    return pd.Series(texts, column.index, name=column.name)
