import numpy as np
import pandas as pd
import pytest

from store.grouping import first_places, numbered, summed
from store.labels import as_text


def random_rows(seed):
    """The many wide columns do not fit in one number together."""
    random, count = np.random.default_rng(seed), 300 * seed
    wide = {f"wide {place}": random.choice([-(2**22), 2**22], count) for place in range(4)}
    return pd.DataFrame(
        {
            **wide,
            "huge": random.choice([-(2**62), 2**62], count),
            "label": pd.Categorical(random.choice(["b", "a"], count)),
            "flag": random.random(count) < 0.5,
            "text": pd.Series(random.choice(["", "é"], count), dtype=str),
            "cents": random.integers(-(10**15), 10**15, count),
        }
    )


@pytest.mark.parametrize("seed", range(3))
def test_rows_are_numbered_as_pandas_numbers_them(seed):
    rows = random_rows(seed).drop(columns="cents")
    numbers = numbered(rows)
    assert numbers.tolist() == rows.groupby(list(rows), sort=False).ngroup().tolist()
    assert first_places(numbers).tolist() == rows.drop_duplicates().index.tolist()


@pytest.mark.parametrize("seed", range(3))
def test_sums_and_their_order_are_those_of_pandas(seed):
    rows = random_rows(seed).drop(columns="text").assign(rows=True, largest=lambda rows: rows["cents"])
    keys = [name for name in rows if name not in ("cents", "rows", "largest")]
    expected = rows.groupby(keys, as_index=False).agg({"cents": "sum", "rows": "sum", "largest": "max"})
    pd.testing.assert_frame_equal(summed(rows, keys, cents=np.add, rows=np.add, largest=np.maximum), expected)


@pytest.mark.parametrize("values", [["b", None, "a", "b"], [None], []])
def test_labels_are_spelt_out_as_pandas_would(values):
    column = pd.Series(values, range(5, 5 + len(values)), dtype="category", name="code")
    pd.testing.assert_series_equal(as_text(column), column.astype(str))
