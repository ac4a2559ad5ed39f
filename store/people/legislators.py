"""Who is who: one account for each member of a house, whatever file they were met in."""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from store.database import Db, tuples
from store.grouping import first_places, numbered
from store.months import ALL_TIME, Period
from store.people import derive, longer_names, sightings
from store.people.accounts import Accounts, Identity
from store.people.names import stated_party
from store.people.present import Standing
from store.people.sightings import Evidence, Sighting

__all__ = ["Legislator", "Standing", "everyone", "register"]

_STATED = ["account", "alias", "name_key", "is_member", "month", "name", "party", "state"]


@dataclass(frozen=True)
class Legislator:
    id: int
    house: str
    code: str  # The portal's id; a hash of the name where some of the house's files have no ids.
    name: str
    party: str  # Today's. The party of a month is in the table `seats`.
    state: str
    is_member: bool
    seen_month: int  # The last with claims or ballots, or 0.
    is_sitting: bool = True
    standing: Standing = Standing.UNKNOWN
    person: int = 0  # Shared by one human's accounts in several houses.
    portal_id: str = ""
    other_codes: tuple[str, ...] = ()

    @property
    def ref(self) -> str:
        """How chats and buttons name them. It outlives a rebuilt database."""
        return f"{self.house}:{self.code}"

    @property
    def refs(self) -> list[str]:
        """Their ref, and those that they would have had if first met under another name."""
        return [f"{self.house}:{code}" for code in (self.code, *self.other_codes)]


def everyone(db: Db) -> list[Legislator]:
    other_codes = defaultdict(list)
    sql = "SELECT legislator, key FROM legislator_keys JOIN legislators ON id = legislator WHERE key != code"
    for account, key in db.execute(sql):
        other_codes[account].append(key)
    rows = db.query(
        """SELECT id, house, code, name, party, state, is_member, seen_month, is_sitting, standing, person,
            iif(portal_id = '' AND code GLOB '[0-9]*', code, portal_id) AS portal_id
        FROM legislators ORDER BY name, id"""
    )
    found = []
    for row in rows:
        row["is_member"], row["is_sitting"] = bool(row["is_member"]), bool(row["is_sitting"])
        row["standing"] = Standing(row["standing"])
        found.append(Legislator(**row, other_codes=tuple(other_codes[row["id"]])))
    return found


def party_in(db: Db, legislator: int, month: int) -> str:
    """Blank where it is unknown, or they had none."""
    return db.value("SELECT party FROM seats WHERE legislator = ? AND month = ?", [legislator, month]) or ""


def parties_by_month(db: Db, legislator: int) -> dict[int, str]:
    """In order, for the months whose party is known. Blank for no party."""
    sql = "SELECT month, party FROM seats WHERE legislator = ? AND party_basis != '' ORDER BY month"
    return dict(db.execute(sql, [legislator]).fetchall())


def is_seated_in(db: Db, legislator: int, period: Period) -> bool:
    """Whether they have any claim, ballot or day in office in the period."""
    sql = "SELECT 1 FROM seats WHERE legislator = ? AND month BETWEEN ? AND ? LIMIT 1"
    return bool(db.value(sql, [legislator, period.first, period.last]))


def last_party_in(db: Db, legislator: int, period: Period) -> str | None:
    """That of their last month in the period for which it is known, if any. Blank for no party."""
    sql = """SELECT party FROM seats WHERE legislator = ? AND month BETWEEN ? AND ? AND party_basis != ''
        ORDER BY month DESC LIMIT 1"""
    party: str | None = db.value(sql, [legislator, period.first, period.last])
    return party


def register(
    db: Db, house: str, rows: pd.DataFrame, evidence: Evidence = Evidence.EXPENSES
) -> "pd.Series[int]":
    """Our id for each row's `account`, adding newcomers and noting what the rows say of each month.

    Rows also have `month`, `name`, `party`, `state` and `is_member`; a blank says nothing. They may have
    `alias`, the portal's id where `account` is made from a name, and `name_key`: see `Identity`.
    """
    blanks = {column: "" for column in ("alias", "name_key") if column not in rows}
    statements = rows.assign(**blanks)[_STATED]
    alike = numbered(statements)
    stated = statements.take(first_places(alike)).assign(rows=np.bincount(alike))
    keys = tuples(stated[["account", "alias", "name_key", "is_member"]])
    accounts = Accounts(db, house)
    stated["legislator"] = accounts.find_all([Identity(*identity) for identity in keys])
    changed = sightings.record(db, evidence, _by_month(house, evidence, stated))
    months = [sighting.month for sighting in changed]
    # A ballot's party also stands for the months around it.
    period = Period(min(months), max(months)) if months and evidence == Evidence.EXPENSES else ALL_TIME
    derive.refresh(db, house, {sighting.legislator for sighting in changed}, period)
    derive.refresh(db, house, accounts.joined)
    if evidence == Evidence.EXPENSES:  # An account with claims keeps its id.
        longer_names.tie(db, house)
    return stated["legislator"].take(alike).set_axis(rows.index).astype("int64")


def _by_month(house: str, evidence: Evidence, stated: pd.DataFrame) -> list[Sighting]:
    columns = ["legislator", "month", "name", "party", "state", "rows"]
    by_month = defaultdict(list)
    for account, month, name, text, state, count in tuples(stated[columns]):
        by_month[account, month].append(_Statement(name, stated_party(house, text), state, count))
    return [_sighting(account, evidence, month, said) for (account, month), said in by_month.items()]


class _Statement(NamedTuple):
    name: str
    party: str | None
    state: str
    rows: int


def _sighting(account: int, evidence: Evidence, month: int, statements: list[_Statement]) -> Sighting:
    """A month's party is that of most of its rows. Of all else, the last word stands."""
    name = state = ""
    latest_party = None
    counts: dict[str, int] = {}
    for said in statements:
        name = said.name or name
        state = said.state or state
        if said.party is not None:
            latest_party = said.party
            counts[said.party] = counts.get(said.party, 0) + said.rows
    party = max(sorted(counts), key=counts.__getitem__, default=None)
    return Sighting(account, evidence, month, name, state, party, latest_party)
