"""Columns of text, ids and whole numbers, in the spellings that portals and spreadsheets give them."""

import re
from collections.abc import Callable
from typing import Any, NoReturn, TypeVar

import pandas as pd

from store.errors import BadFile
from store.grouping import first_places
from store.labels import as_text
from store.text import INVISIBLE, acronym

_SCIENTIFIC = r"-?\d(?:[.,]\d+)?[Ee]\+\d+"
# What a spreadsheet saves for a cell that it cannot show or compute, in English and in Portuguese.
_ERROR_CELL = r"#{5,}|#(?:N/[AD]|DIV/0!|REF!|VALUE!|VALOR!|NAME\?|NOME\?|N[UÚ]M!)"
_LOOSE_ACCENT = "[\u0300-\u036f]"
_UNPRINTABLE = "[\\x00-\x1f\x7f-\xa0\xad\u2000-\u200f\u2028-\u202f\u2066-\u2069\u3000\ufeff]"
_CPF = r"\d{3}\.?\d{3}\.?\d{3}[-/]?\d\d(?![\d.,])"
_CPF_WITH_EXPONENT = r"\d[.,]\d{6,}(?=[Ee]\+(?:0?9|10))"
_SHOWN_CHARACTERS = 40
_Converted = TypeVar("_Converted", pd.Series, pd.DataFrame)


def per_value(column: pd.Series, convert: Callable[[Any], Any]) -> pd.Series:
    """Call `convert` once for each distinct value."""
    places, distinct = pd.factorize(column)
    converted = pd.Series([convert(value) for value in distinct.tolist()])
    return converted.take(places).set_axis(column.index)


def on_distinct(column: pd.Series, convert: Callable[[pd.Series], _Converted]) -> _Converted:
    """Convert only the first row of each distinct value, so that a refusal still names the right row."""
    places, _ = pd.factorize(column)
    return convert(as_text(column.take(first_places(places)))).take(places).set_axis(column.index)


def labels(column: pd.Series, convert: Callable[[pd.Series], pd.Series] = pd.Series.copy) -> pd.Series:
    """Text that repeats, converted once for each distinct value and kept as a categorical, which is small."""
    return on_distinct(column, lambda distinct: convert(distinct).astype("category"))


def refuse(column: pd.Series, bad: pd.Series, problem: str) -> NoReturn:
    """Name the first bad row, counted from the header."""
    first = column[bad].head(1)
    what = str(column.name).replace("_", " ")
    raise BadFile(f"row {first.index[0] + 1}: the {what} {_shown(first.iloc[0])!r} {problem}")


def _shown(value: str) -> str:
    """A shifted row can put a CPF in any column."""
    return re.sub(f"{_CPF}|{_CPF_WITH_EXPONENT}", "***", value)[:_SHOWN_CHARACTERS]


def printable(column: pd.Series) -> pd.Series:
    """Without colour codes or control characters, with only plain spaces, and each accent on its letter."""
    if column.str.contains(_LOOSE_ACCENT).any():
        column = column.str.normalize("NFC")
    is_odd = column.str.contains(_UNPRINTABLE)
    if not is_odd.any():
        return column
    visible = column[is_odd].str.replace(INVISIBLE, "", regex=True)
    return column.mask(is_odd, visible.str.replace(f"(?: |{_UNPRINTABLE})+", " ", regex=True).str.strip())


def acronyms(column: pd.Series) -> pd.Series:
    return per_value(column, acronym)


def ascii_digits(column: pd.Series) -> pd.Series:
    """Full-width digits and signs as ordinary ones."""
    return column if column.str.isascii().all() else column.str.normalize("NFKC")


def lost_digits(column: pd.Series) -> pd.Series:
    """Where a spreadsheet has rounded a long number to something like `2,02E+14`."""
    is_lost = column.str.contains("+", regex=False)  # Far quicker than the pattern alone.
    return is_lost & column.str.fullmatch(_SCIENTIFIC) if is_lost.any() else is_lost


def check_has_no_error_cell(column: pd.Series) -> None:
    if column.str.startswith("#").any() and (is_error := column.str.fullmatch(_ERROR_CELL)).any():
        refuse(column, is_error, "is a spreadsheet's error; put back the value from the original")


def check_intact(column: pd.Series) -> None:
    check_has_no_error_cell(column)
    if (lost := lost_digits(column)).any():
        refuse(column, lost, "may have lost its digits in a spreadsheet; save the original's column as text")


def identifiers(column: pd.Series) -> pd.Series:
    """Ids without leading zeros, thousands separators or a trailing ".0". Zero means none."""
    column = ascii_digits(column)
    if not (column.str.isdigit() | (column == "")).all():
        check_intact(column)
        column = column.str.replace(r"^(\d[\d.,]*?)[.,]00?$", r"\1", regex=True)
        grouped = column.str.fullmatch(r"\d{1,3}(?:[.,\s\xa0]\d{3})+")
        column = column.mask(grouped, column.str.replace(r"\D", "", regex=True))
    return column.str.lstrip("0")


def numeric_ids(column: pd.Series) -> pd.Series:
    """Anything but digits would make a second person or bill of one."""
    return on_distinct(column, _numeric_ids)


def _numeric_ids(column: pd.Series) -> pd.Series:
    ids = identifiers(column)
    if (bad := ~ids.str.fullmatch("[0-9]*")).any():
        refuse(column, bad, "is not an id")
    return ids


def whole_numbers(column: pd.Series, lowest: int, highest: int) -> pd.Series:
    return on_distinct(column, lambda distinct: _whole_numbers(distinct, lowest, highest))


def _whole_numbers(column: pd.Series, lowest: int, highest: int) -> pd.Series:
    def number_in(text: str) -> int:
        out_of_range = lowest - 1
        return int(text or 0) if re.fullmatch("[0-9]{0,9}", text) else out_of_range

    numbers = per_value(identifiers(column), number_in)
    if (bad := ~numbers.between(lowest, highest)).any():
        refuse(column, bad, f"is not a number from {lowest} to {highest}")
    return numbers
