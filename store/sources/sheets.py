"""Expense rows in the shape that all houses share, with what is private taken out."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import pandas as pd

from store.database import Db
from store.expenses.adjustments import OWN_FILE
from store.facts import HOUSES, categories_with
from store.fetch import tax_ids, values
from store.fetch.cpfs import cpfs_in_names, whole_cpfs
from store.months import iso, year_of
from store.sources.base import Holdings, YearHeld

_BLANKS = {
    **dict.fromkeys(["alias", "party", "state", "number", "day", "document", "route", "url", "purpose"], ""),
    **dict.fromkeys(["repaid_cents", "refused_cents", "instalment"], 0),
    "is_member": True,
}


@dataclass(frozen=True)
class Sheet:
    rows: pd.DataFrame
    layout: str = ""  # Rows of two layouts are matched on their substance.
    published: str = ""  # The ISO date that the file gives for itself.
    warnings: Sequence[str] = ()

    @property
    def years(self) -> pd.Series:
        return year_of(self.rows["month"])

    def of_year(self, year: int) -> "Sheet":
        return replace(self, rows=self.rows[self.years == year])


def sheet(house: str, layout: str = "", published: str = "", /, **columns: pd.Series | str) -> Sheet:
    """Give `account`, `name`, `month`, `code`, `tax_id`, `vendor_name`, `cents` and any of the blanks."""
    rows = pd.DataFrame({"face_cents": columns["cents"]} | _BLANKS | columns, copy=False)
    if (is_nobody := rows["account"] == "").any():
        values.refuse(rows["name"], is_nobody, "tells no member, and the row has no id")
    # A ticket's number is a booking code, which opens the booking to anyone.
    tickets = [code for code, name in HOUSES[house].codes.items() if name in categories_with("tickets")]
    numbers = rows["number"].mask(rows["code"].isin(tickets), "")
    is_spoilt = values.lost_digits(numbers)
    rows["number"] = tax_ids.masked_numbers(numbers.mask(is_spoilt, "")).str.lstrip("0. ")
    names = values.on_distinct(rows["vendor_name"], _names)
    rows["vendor_name"] = names["shown"]
    for name in ("party", "state"):
        rows[name] = values.labels(rows[name], values.acronyms)
    for name in ("account", "alias", "name", "code", "day", "route", "purpose"):
        rows[name] = values.labels(rows[name])
    warnings = []
    if spoilt := int(is_spoilt.sum()):
        warnings.append(f"warning: invoice numbers spoilt by a spreadsheet are left blank ({spoilt:,})")
    identities = values.on_distinct(rows.pop("tax_id"), _identities)
    # The CPFs in these two columns go no further than `store.registers.identities.note`.
    rows["owner_cpf"] = _owner_cpfs(identities, names["cpf"])
    if "member_cpf" in rows:
        rows["member_cpf"] = values.labels(rows["member_cpf"], whole_cpfs)
    return Sheet(pd.concat([rows, identities], axis=1), layout, published, warnings)


def _identities(published_ids: pd.Series) -> pd.DataFrame:
    return tax_ids.classify(published_ids).astype({"tax_id": "category", "spelling": "category"})


def _names(published: pd.Series) -> pd.DataFrame:
    """Each as it is `shown`, and the `cpf` that was masked in it."""
    shown = tax_ids.masked_names(published)
    cpfs = cpfs_in_names(published[published != shown]).reindex(published.index, fill_value="")
    return pd.DataFrame({"shown": shown, "cpf": cpfs}, dtype="category")


def _owner_cpfs(identities: pd.DataFrame, in_names: pd.Series) -> pd.Series:
    """A private payee's own, or the one in a sole trader's name."""
    own = whole_cpfs(identities.loc[identities["is_person"], "tax_id"])
    cpfs = in_names.cat.set_categories(in_names.cat.categories.union(pd.Index(own.unique())))
    cpfs.loc[own.index] = own
    return cpfs


def expense_holdings(db: Db, house: str, source: str) -> Holdings:
    rows = db.query(
        """SELECT totals.year, totals.rows, total_cents, month, digest AS sha256,
            added, edited, removed, restored
        FROM (
            SELECT year, sum(rows) AS rows, sum(published_cents) AS total_cents, max(month) AS month
            FROM house_totals WHERE house = :house AND source = :stored GROUP BY year) AS totals
        JOIN snapshots ON id = (SELECT max(id) FROM snapshots WHERE source = :source AND year = totals.year)
        ORDER BY totals.year""",
        {"house": house, "source": source, "stored": OWN_FILE if source == house else source},
    )
    years = {}
    for row in rows:
        year = row.pop("year")
        month = row.pop("month")
        years[str(year)] = YearHeld(**row, newest_month=iso(month))
    return Holdings(
        sum(held.rows for held in years.values()), sum(held.total_cents for held in years.values()), years
    )
