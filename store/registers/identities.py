"""Private people, known only by keyed hashes, and what it takes for two records to be of one person."""

import re
from dataclasses import dataclass
from enum import StrEnum, auto

import pandas as pd

from store.database import Db
from store.grouping import first_places, numbered
from store.records import keys
from store.registers import names

_CPF = re.compile(r"\d{11}")
_SHOWN_DIGITS = re.compile(r"[\d*]{3}(\d{6})[\d*]{2}")


class Match(StrEnum):
    """How two records were found to be of one party. The surest comes first."""

    ID = auto()
    MASKED_ID_AND_NAME = auto()
    NAME = auto()

    @property
    def doubt(self) -> int:
        return list(Match).index(self)


@dataclass(frozen=True)
class Person:
    """Each hash is "" where the record does not say."""

    id: str = ""  # Of the whole CPF.
    digits: str = ""  # Of its digits 4 to 9, which are all that the company registry shows.
    name: str = ""
    has_rare_name: bool = False

    def conflicts_with(self, other: "Person") -> bool:
        pairs = [(self.id, other.id), (self.digits, other.digits)]
        return any(ours and theirs and ours != theirs for ours, theirs in pairs)

    def match(self, other: "Person") -> Match | None:
        if self.id and self.id == other.id:
            return Match.ID
        if not self.name or self.name != other.name or self.conflicts_with(other):
            return None
        if self.digits and other.digits:
            return Match.MASKED_ID_AND_NAME
        return Match.NAME if self.has_rare_name else None


class Hasher:
    """Turns what a record says of someone into what may be stored."""

    def __init__(self, db: Db) -> None:
        self._hash = keys.hasher(db)

    def person(self, name: str = "", cpf: str = "") -> Person:
        """The CPF may be masked."""
        bare = re.sub(r"[^\d*]", "", cpf)
        words = names.words_of(name)
        shown = _SHOWN_DIGITS.fullmatch(bare)
        return Person(
            id=self._hash(bare) if _CPF.fullmatch(bare) else "",
            digits=self.label("digits", shown[1]) if shown else "",
            name=self.name(words),
            has_rare_name=names.is_rare(words),
        )

    def name(self, words: list[str]) -> str:
        """As `Person.name`, from `names.words_of`."""
        return self.label("name", " ".join(words)) if len(words) >= names.FEWEST_WORDS else ""

    def label(self, kind: str, text: str) -> str:
        """Texts of two kinds never hash alike."""
        return self._hash(f"{kind}:{text}")


def note(db: Db, rows: pd.DataFrame) -> None:
    """Keep the hashes of the CPFs in a sheet's rows, which have their `legislator` and `vendor`."""
    members = _stated(rows, "legislator", "member_cpf")
    owners = _stated(rows, "vendor", "owner_cpf")
    if not members and not owners:
        return
    hasher = Hasher(db)
    for legislator, cpf in members:
        person = hasher.person(cpf=cpf)
        db.execute(
            "INSERT OR IGNORE INTO member_ids VALUES (?, ?, ?)", [legislator, person.id, person.digits]
        )
    db.conn.executemany(
        "INSERT OR IGNORE INTO owner_ids VALUES (?, ?)",
        [(vendor, hasher.person(cpf=cpf).id) for vendor, cpf in owners if vendor],
    )


def _stated(rows: pd.DataFrame, whose: str, column: str) -> list[tuple[int, str]]:
    if column not in rows:
        return []
    pairs = rows[[whose, column]]
    pairs = pairs.take(first_places(numbered(pairs)))
    pairs = pairs[pairs[column] != ""]
    return list(zip(pairs[whose].tolist(), pairs[column].tolist(), strict=True))
