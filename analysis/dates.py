"""Months and days as the frames count them."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from analysis.arrays import Array

YEAR_MONTHS = 12
_JANUARY_1970 = 1970 * YEAR_MONTHS


def first_days(months: ArrayLike) -> Array:
    since_1970 = np.asarray(months, int) - _JANUARY_1970
    # The calendar is slow, so it is asked once for each month of the span, and not for each row.
    first, last = since_1970.min(initial=0), since_1970.max(initial=0)
    starts = np.arange(first, last + 1).astype("datetime64[M]").astype("datetime64[D]").astype(int)
    days: Array = starts[since_1970 - first]
    return days


def last_days(months: ArrayLike) -> Array:
    return first_days(np.asarray(months, int) + 1) - 1


def months_at(days: Array) -> Array:
    months: Array = days.astype(int).astype("datetime64[D]").astype("datetime64[M]").astype(int)
    return months + _JANUARY_1970


def days_of(dates: pd.Series) -> pd.Series:
    """Days since 1970, from ISO dates; NaN where there is none."""
    return (pd.to_datetime(dates, format="%Y-%m-%d", errors="coerce") - pd.Timestamp(0)).dt.days
