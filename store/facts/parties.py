"""The names that each party has had, and when parties began and ended."""

import tomllib
from dataclasses import dataclass
from enum import StrEnum
from importlib.resources import files

from store.months import from_iso

_FACTS = tomllib.loads((files("store.facts") / "parties.toml").read_text("utf-8"))
_PRESENT_NAME: dict[str, str] = {name: party for party, names in _FACTS["names"].items() for name in names}


class Change(StrEnum):
    FOUNDED = "founded"
    MERGED = "merged"
    ABSORBED = "absorbed"


@dataclass(frozen=True)
class Event:
    change: Change
    party: str
    month: int
    ended: tuple[str, ...] = ()

    def begins_or_ends(self, party: str) -> bool:
        return party in self.ended or (party == self.party and self.change is not Change.ABSORBED)


EVENTS = [
    *(Event(Change.FOUNDED, party, from_iso(month)) for party, month in _FACTS["founded"].items()),
    *(
        Event(change, fact["party"], from_iso(fact["month"]), tuple(fact["ended"]))
        for change in (Change.MERGED, Change.ABSORBED)
        for fact in _FACTS[change]
    ),
]


def present_name(party: str) -> str:
    return _PRESENT_NAME.get(party, party)


def names_of(party: str) -> list[str]:
    """Given any of a party's names, all of them, the oldest first."""
    present = present_name(party)
    return [*_FACTS["names"].get(present, []), present]


def answers_to(party: str, asked: str) -> bool:
    """`asked` is any of a party's names, or empty for all. The houses do not abbreviate parties alike."""
    return not asked or present_name(party) == present_name(asked)
