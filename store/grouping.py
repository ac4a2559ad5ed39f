"""Rows that agree in some columns, found in a fraction of the time of pandas' `groupby` on several."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Integers: TypeAlias = NDArray[np.int64]

_MOST_KEYS = 2**62
_WIDEST_RANGE = 2**24  # Whole numbers further apart than this are numbered afresh.


def numbered(rows: pd.DataFrame) -> Integers:
    """The same number for rows that are alike, counted from 0 in the order in which they first come."""
    return pd.factorize(_keys(rows))[0]


def first_places(numbers: Integers) -> Integers:
    """Where each number first comes, of numbers that are counted as `numbered` counts them."""
    places = np.full(numbers.max(initial=-1) + 1, len(numbers))
    np.minimum.at(places, numbers, np.arange(len(numbers)))
    return places


def summed(rows: pd.DataFrame, keys: list[str], /, **ways: np.ufunc) -> pd.DataFrame:
    """A row for each group, with each column named in `ways` reduced by its function, such as `np.add`.

    The groups come in the order of their keys, where those are numbers or categories.
    """
    row_keys = _keys(rows[keys])
    order = np.argsort(row_keys)
    starts = np.flatnonzero(np.diff(row_keys[order], prepend=-1))
    sums = {name: way.reduceat(rows[name].to_numpy()[order], starts) for name, way in ways.items()}
    return rows[keys].take(order[starts]).reset_index(drop=True).assign(**sums)


def runs(ordered: NDArray[Any]) -> Iterator[tuple[int, slice]]:
    """Each distinct value of a sorted array, with the slice that holds it."""
    starts = np.flatnonzero(np.diff(ordered, prepend=-1)).tolist()
    for start, end in pairwise([*starts, len(ordered)]):
        yield int(ordered[start]), slice(start, end)


def shelved(ids: NDArray[Any], shelves: int) -> Iterator[tuple[int, Integers]]:
    """Each shelf with the places of its ids, in their order. An id's shelf is its remainder by `shelves`."""
    shelf_of = (ids % shelves).astype(np.int16)  # NumPy sorts these in one pass.
    order = np.argsort(shelf_of, kind="stable")
    for shelf, run in runs(shelf_of[order]):
        yield shelf, order[run]


def _keys(rows: pd.DataFrame) -> Integers:
    """Each row's columns as the digits of one number."""
    keys = np.zeros(len(rows), np.int64)
    limit = 1
    for name in rows.columns:
        digits, base = _digits(rows[name])
        if limit * base > _MOST_KEYS:
            keys, distinct = pd.factorize(keys, sort=True)
            limit = len(distinct)
        keys *= base
        keys += digits
        limit *= base
    return keys


def _digits(column: pd.Series) -> tuple[NDArray[Any], int]:
    """A number from 0 for each value, and how many such numbers there can be."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        column = column.cat.codes
    is_whole = column.dtype.kind in "ib"
    if is_whole and len(column):
        values = column.to_numpy(np.int64)
        least = int(values.min())
        width = int(values.max()) - least + 1
        if width <= _WIDEST_RANGE:
            return values - least, width
    places, distinct = pd.factorize(column, sort=is_whole, use_na_sentinel=False)
    return places, len(distinct)
