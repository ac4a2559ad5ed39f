"""Stored cases, as they are shown today. Their past is in `revisions.py`."""

import hashlib
import json
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import Any, NotRequired, TypedDict

from store.database import Db, Row, listed
from store.expenses.scope import Scope

_ID_DIGITS = 9


class Status(StrEnum):
    OPEN = auto()
    CORRECTED = auto()
    WITHDRAWN = auto()


class StoredFinding(TypedDict):
    kind: str
    rows: list[int]
    partners: list[int]
    category: str
    first_month: NotRequired[int]  # Earlier releases kept only the last.
    month: int
    window: NotRequired[list[int]]  # The first month and the last that it was compared over.
    excess: int
    score: float
    evidence: dict[str, Any]


@dataclass(frozen=True)
class StoredCase:
    id: str
    house: str
    legislator: int
    vendor: int
    category: str
    first_month: int
    last_month: int
    cents: int
    score: float
    signals: list[StoredFinding]
    rows: list[int]
    status: Status = Status.OPEN
    is_scored: bool = True  # False once it is withdrawn, ranks too low, or is too old to be scored.
    doubt_cents: int = 0  # The part of `cents` that its findings put in doubt.
    features: dict[str, float] = field(default_factory=dict)  # As the ranker read them, less those at 0.

    @property
    def kinds(self) -> list[str]:
        return list(dict.fromkeys(signal["kind"] for signal in self.signals))


def case_id(legislator_ref: str, subject: str) -> str:
    """The same in every copy of the database. It starts with a letter, so it never reads as a number."""
    return "c" + hashlib.sha256(f"{legislator_ref} {subject}".encode()).hexdigest()[:_ID_DIGITS]


def _case(row: Row) -> StoredCase:
    row["signals"], row["rows"] = json.loads(row["signals"]), json.loads(row["rows"])
    row["features"] = json.loads(row["features"])
    row["status"], row["is_scored"] = Status(row["status"]), bool(row["is_scored"])
    return StoredCase(**row)


def get(db: Db, case: str) -> StoredCase | None:
    row = db.one("SELECT * FROM cases WHERE id = ?", [case])
    return _case(row) if row else None


def of_house(db: Db, house: str) -> dict[str, StoredCase]:
    return {row["id"]: _case(row) for row in db.query("SELECT * FROM cases WHERE house = ?", [house])}


def save(db: Db, cases: Iterable[StoredCase]) -> None:
    """A case is never deleted, so that every link to it keeps working."""
    db.table("cases").insert_all((dict(vars(case)) for case in cases), replace=True)


@dataclass(frozen=True)
class Choice:
    """Which of the scored cases are wanted."""

    scope: Scope = field(default_factory=Scope)
    kind: str = ""  # Of signal, or "" for any.
    hidden: Collection[str] = ()
    only: Collection[str] | None = None

    @property
    def where(self) -> str:
        """A case that begins before the period and ends after it must also have a row within it."""
        scope = self.scope
        return f"""is_scored AND last_month >= :first AND first_month <= :last AND {scope.of_legislators}
            AND (first_month >= :first OR last_month <= :last OR EXISTS (
                SELECT 1 FROM json_each(cases.rows) AS cited CROSS JOIN expenses ON expenses.id = cited.value
                WHERE expenses.month BETWEEN :first AND :last))
            AND {scope.of_categories} AND {scope.of_vendors} AND {scope.seated_in("last_month")}
            AND (:kind = '' OR instr(signals, '"kind": "' || :kind || '"'))
            AND id NOT IN (SELECT value FROM json_each(:hidden))
            AND (:only IS NULL OR id IN (SELECT value FROM json_each(:only)))"""

    @property
    def params(self) -> Row:
        only = None if self.only is None else listed(self.only)
        return {**self.scope.params, "kind": self.kind, "hidden": listed(self.hidden), "only": only}


class CaseOrder(StrEnum):
    STRONGEST = "strongest"
    LATEST = "latest"
    LARGEST = "most"


_ORDER_BY = {
    CaseOrder.STRONGEST: "score DESC, id",
    CaseOrder.LATEST: "last_month DESC, score DESC, id",
    CaseOrder.LARGEST: "cents DESC, id",
}


def ranked(
    db: Db, choice: Choice, limit: int = -1, offset: int = 0, order: CaseOrder = CaseOrder.STRONGEST
) -> list[StoredCase]:
    sql = f"SELECT * FROM cases WHERE {choice.where} ORDER BY {_ORDER_BY[order]} LIMIT :limit OFFSET :offset"
    return [_case(row) for row in db.query(sql, choice.params | {"limit": limit, "offset": offset})]


def count(db: Db, choice: Choice) -> int:
    return int(db.value(f"SELECT count(*) FROM cases WHERE {choice.where}", choice.params))


def leading_companies(db: Db, limit: int) -> list[str]:
    sql = """SELECT code
        FROM (SELECT vendor, score FROM cases WHERE is_scored ORDER BY score DESC, id LIMIT ?)
        JOIN vendors ON vendors.id = vendor WHERE is_valid AND NOT is_person ORDER BY score DESC"""
    return list(dict.fromkeys(db.column(sql, [limit])))
