"""CPFs that are read only to be hashed. Whatever is not a whole and valid one becomes ""."""

import pandas as pd

from store.fetch.tax_ids import CPF_LENGTH, are_valid
from store.fetch.values import ascii_digits, on_distinct

_IN_NAME = r"(?:^|\D)(\d{3}\.?\d{3}\.?\d{3}-?\d\d)(?:\D|$)"
# A spreadsheet may have dropped its leading zeros, or parted its thousands.
_SPELLING = r"\d[\d., -]{6,13}"
_PLACEHOLDERS = [str(digit) * CPF_LENGTH for digit in range(10)]


def whole_cpfs(column: pd.Series) -> pd.Series:
    return on_distinct(column, _whole_cpfs)


def _whole_cpfs(column: pd.Series) -> pd.Series:
    spelt = ascii_digits(column.astype(str)).str.replace(r"^(\d+)[.,]0$", r"\1", regex=True)
    bare = spelt.str.replace(r"[^0-9]", "", regex=True).str.zfill(CPF_LENGTH)
    is_whole = spelt.str.fullmatch(_SPELLING) & are_valid(bare, CPF_LENGTH) & ~bare.isin(_PLACEHOLDERS)
    return bare.where(is_whole, "")


def cpfs_in_names(names: pd.Series) -> pd.Series:
    """A sole trader's legal name often ends in the owner's CPF."""
    return whole_cpfs(names.str.extract(_IN_NAME, expand=False).fillna(""))
