"""One page of a long list."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil
from typing import TypeVar

Item = TypeVar("Item")
MOST_PLACES = 10  # On a page of a ranking or of receipts. A question may ask for fewer.


@dataclass(frozen=True)
class Page:
    number: int  # From 1.
    size: int
    count: int  # Of the items on all pages.

    @classmethod
    def nearest(cls, number: int, size: int, count: int) -> "Page":
        """An old button may ask for a page that the list no longer has."""
        return cls(max(1, min(number, ceil(count / size))), size, count)

    @property
    def pages(self) -> int:
        return max(1, ceil(self.count / self.size))

    @property
    def offset(self) -> int:
        return (self.number - 1) * self.size

    def of(self, items: Sequence[Item]) -> list[Item]:
        return list(items[self.offset : self.offset + self.size])
