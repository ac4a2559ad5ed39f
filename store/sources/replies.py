"""Reading the nested JSON of the houses' services."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from typing import Self

from store.errors import BadFile
from store.fetch.dates import AMBIGUOUS, day_of, is_ambiguous
from store.fetch.documents import parse_json
from store.fetch.files import Content
from store.text import acronym, printable


@dataclass(frozen=True)
class Node:
    """A part of a reply. What is missing or null reads as empty."""

    value: object

    @classmethod
    def of(cls, text: Content) -> Self:
        """Empty if the text is not JSON at all."""
        return cls(parse_json(text) if text[:200].lstrip().startswith((b"{", b"[")) else None)

    @classmethod
    def parsed(cls, text: Content) -> Self:
        """Refuses a text that is not JSON."""
        return cls(parse_json(text))

    def records(self, *keys: str) -> list["Node"]:
        """Its items, or those under one of these keys. An unknown layout is never taken as empty."""
        if not self or isinstance(self.value, list):
            return list(self)
        for key in keys:
            if key in self:
                return list(self[key])
        raise BadFile("the reply has an unknown layout: it holds no list of records")

    def __bool__(self) -> bool:
        return bool(self.value)

    def __contains__(self, key: str) -> bool:
        return isinstance(self.value, dict) and key in self.value

    def __getitem__(self, key: str) -> "Node":
        return Node(self.value.get(key) if isinstance(self.value, dict) else None)

    def __iter__(self) -> Iterator["Node"]:
        """A service that grew out of XML gives a list of one item as the item alone."""
        if isinstance(self.value, list):
            return map(Node, self.value)
        return iter([self] if self else [])

    @property
    def text(self) -> str:
        if isinstance(self.value, dict | list):
            raise BadFile("the reply has an unknown layout: a list or a record stands for a text")
        return "" if self.value is None else printable(str(self.value))

    @property
    def acronym(self) -> str:
        return acronym(self.text)

    @property
    def number(self) -> int | None:
        if not self.text:
            return None
        whole = self.text.removesuffix(".0")
        if not whole.isdecimal():
            raise BadFile(f"{self.text[:40]!r} is not a whole number")
        return int(whole)

    @property
    def identifier(self) -> str:
        if not self.number:
            raise BadFile("a record of the reply has no id")
        return str(self.number)

    @property
    def day(self) -> date:
        iso = day_of(self.text, day_first=True)
        if not iso:
            raise BadFile(f"{self.text[:40]!r} is not a date written as YYYY-MM-DD or DD/MM/YYYY")
        if is_ambiguous(self.text):
            raise BadFile(f"{self.text[:40]!r} {AMBIGUOUS}")
        return date.fromisoformat(iso)
