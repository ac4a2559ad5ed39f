"""One row of a house's reply, still as text, and a sheet of such rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from store.errors import BadFile, Down
from store.facts import HOUSES
from store.fetch import amounts, dates, values
from store.fetch.tables import MAX_FIELD
from store.months import month_of
from store.people.names import key_of_name
from store.sources.replies import Node
from store.sources.sheets import Sheet, sheet

_YEARS = range(1990, 3000)


@dataclass(frozen=True, kw_only=True)
class Note:
    account: str  # The portal's id of the member, or "" where the reply has only the name.
    name: str = ""
    party: str = ""
    month: int
    code: str  # Of its category.
    tax_id: str
    vendor_name: str
    amount: str  # As paid.
    face_value: str = ""  # As claimed.
    day: str = ""  # ISO, or day first.
    number: str = ""
    document: str = ""


def accounting_month(year: int | None, number: int | None) -> int:
    if year is None or number is None or year not in _YEARS or not 1 <= number <= 12:
        raise BadFile("a record of the reply has no valid year and month")
    return month_of(year, number)


def check_has_notes(total: Node, notes: Sequence[object]) -> None:
    """A total with no notes under it is a falsely empty answer."""
    if not notes and total.text.strip("0.,"):
        raise Down(f"the reply gives a total of {total.text[:20]}, and none of its notes")


def sheet_of(house: str, notes: Sequence[Mapping[str, Any]], *, has_names_as_keys: bool) -> Sheet:
    table = pd.DataFrame(notes)
    if table["vendor_name"].str.len().max() > MAX_FIELD:
        raise BadFile(f"a vendor's name is over the limit of {MAX_FIELD:,} characters")
    paid = amounts.cents(table["amount"])
    claimed = amounts.cents(table["face_value"].mask(table["face_value"] == "", table["amount"]))
    name_keys = values.per_value(table["name"], key_of_name)
    return sheet(
        house,
        account=table["account"].mask(table["account"] == "", name_keys),
        alias=table["account"] if has_names_as_keys else "",
        name_key=name_keys if has_names_as_keys else "",
        name=table["name"],
        party=table["party"],
        state=HOUSES[house].state,
        month=table["month"],
        code=table["code"],
        tax_id=table["tax_id"],
        vendor_name=table["vendor_name"],
        day=dates.portal_days(table[["day"]])["day"],
        number=table["number"],
        document=table["document"],
        cents=paid,
        face_cents=claimed,
        refused_cents=(claimed - paid).clip(lower=0),
    )
