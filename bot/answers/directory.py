"""Finding legislators by name, and what a chat can follow."""

from collections.abc import Iterable

import numpy as np
from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from bot.app.home import Home
from store.database import Db
from store.expenses import aggregates, payees, seating
from store.expenses.cells import Mask
from store.expenses.vendors import Vendor
from store.facts import HOUSES, STATES
from store.facts.parties import answers_to, names_of, present_name
from store.facts.states import REGION_OF, is_within
from store.months import Calendar
from store.people import legislators
from store.people.legislators import Legislator
from store.people.names import key_of_name
from store.text import fold

STRONG_MATCH = 85  # Of 100.
MOST_SUGGESTIONS = 4
SHORTEST_LOOSE_NAME = 4  # Letters. A shorter word is the beginning or a misspelling of too many names.
LONG_WORD = 7  # Letters, from which two typing errors are forgiven.
_TITLES = {"dep", "deputado", "deputada", "sen", "senador", "senadora"}


def party_word(party: str) -> str:
    """How a party is typed. Letters that are also a state's, as "PR" is, mean the state."""
    letters = fold(party).replace(" ", "")
    return f"partido{letters}" if letters.upper() in STATES else letters


def vendor_target(vendor: Vendor) -> str:
    return f"cnpj:{vendor.code}"


def vendor_targets(db: Db, vendor: Vendor) -> list[str]:
    """A follower of any branch follows the company."""
    return [vendor_target(branch) for branch in payees.branches(db, vendor.id)]


class Directory:
    def __init__(self, everyone: list[Legislator], former_parties: Iterable[str] = ()) -> None:
        self.by_id = {person.id: person for person in everyone}
        self.members = [person for person in everyone if person.is_member]
        self.by_ref = {ref.lower(): person for person in self.members for ref in person.refs}
        parties = {*former_parties, *(person.party for person in self.members)}
        parties |= set(map(present_name, parties))  # A house may spell one otherwise than people type it.
        self.parties = {party_word(party): party for party in sorted(parties) if fold(party)}
        self._names = [fold(person.name) for person in self.members]
        self._having: dict[str, set[int]] = {}
        for place, name in enumerate(self._names):
            for word in name.split():
                self._having.setdefault(word, set()).add(place)
        self._by_code = {
            code: person for person in self.members for code in (person.code, *person.other_codes)
        }
        # For arrays that have a place for each id.
        self.account_count = 1 + max(self.by_id, default=0)
        self.are_members = self._marking(self.members)
        self.in_house = {
            house: self._marking(person for person in everyone if person.house == house) for house in HOUSES
        }

    def _marking(self, people: Iterable[Legislator]) -> Mask:
        is_marked = np.zeros(self.account_count, bool)
        is_marked[[person.id for person in people]] = True
        return is_marked

    def of_house(self, house: str) -> list[Legislator]:
        return [person for person in self.members if person.house == house]

    def other_accounts(self, person: Legislator) -> list[Legislator]:
        """The same person's accounts in other houses."""
        return [
            other
            for other in self.members
            if person.person and other.person == person.person and other.id != person.id
        ]

    def in_other_houses(self, person: Legislator) -> list[Legislator]:
        """Accounts that are theirs, or may be. They may have sat there when they had no claims here."""
        return [*self.other_accounts(person), *self.namesakes(person)]

    def namesakes(self, person: Legislator) -> list[Legislator]:
        """Members of other houses who have this very name, and may or may not be the same person."""
        return [
            other
            for other in self.exactly(fold(person.name).split())
            if other.house != person.house and other.person != person.person
        ]

    def where(self, house: str = "", party: str = "", state: str = "") -> list[Legislator]:
        """The members who fit, by today's party, and whether in office or not."""
        return [
            person
            for person in self.members
            if house in ("", person.house)
            and answers_to(person.party, party)
            and is_within(_state(person), state)
        ]

    def targets_of(self, person: Legislator) -> list[str]:
        """All that a follower of this person may be following, the narrowest first."""
        state = _state(person)
        places = [state, REGION_OF[state]] if state in REGION_OF else [state]
        return [
            *person.refs,
            *(f"party:{name}" for name in names_of(person.party)),
            *(f"state:{place}" for place in places),
            f"house:{person.house}",
        ]

    def followed(self, targets: Iterable[str]) -> list[Legislator]:
        wanted = set(targets)
        if any(target.startswith(("party:", "state:", "house:")) for target in wanted):
            return [person for person in self.members if not wanted.isdisjoint(self.targets_of(person))]
        named = (self.by_ref.get(target.lower()) for target in sorted(wanted))
        return list(dict.fromkeys(filter(None, named)))

    def exactly(self, words: list[str]) -> list[Legislator]:
        spelled = self._also_spelled(words)
        return [
            person
            for person in self.with_words(words)
            if fold(person.name).split() == words or person is spelled
        ]

    def with_words(self, words: list[str]) -> list[Legislator]:
        found = self._people(self._having.get(word, set()) for word in words)
        spelled = self._also_spelled(words)
        return [*found, spelled] if spelled and spelled not in found else found

    def _also_spelled(self, words: list[str]) -> Legislator | None:
        """Where a house's files have no ids, every name that it gave a member is among their codes."""
        return self._by_code.get(key_of_name(" ".join(words)))

    def search(self, words: list[str]) -> list[Legislator]:
        """The first that finds anyone of: the whole name, whole words, their beginnings, typing errors."""
        if found := self.exactly(words) or self.with_words(words):
            return found
        if len(words) > 1 and words[0] in _TITLES:
            return self.search(words[1:])
        if len("".join(words)) < SHORTEST_LOOSE_NAME:
            return []
        begun = ([known for known in self._having if known.startswith(word)] for word in words)
        mistyped = (self._near(word) for word in words)
        for spellings in (begun, mistyped):
            if found := self._people(map(self._having_any, spellings)):
                return found
        return []

    def _having_any(self, words: list[str]) -> set[int]:
        return {place for word in words for place in self._having[word]}

    def _near(self, word: str) -> list[str]:
        errors = _forgiven_errors(word)
        hits = process.extract(word, list(self._having), scorer=OSA.distance, score_cutoff=errors, limit=None)
        return [known for known, _, _ in hits]

    def _people(self, places: Iterable[set[int]]) -> list[Legislator]:
        """The members who are in every set: those in office first, and then the most recently seen."""
        sets = list(places)
        found = [self.members[place] for place in set.intersection(*sets)] if sets else []
        return sorted(
            found, key=lambda person: (not person.is_sitting, -person.seen_month, person.name, person.id)
        )

    def suggestions(self, words: list[str]) -> list[Legislator]:
        """Only strong matches: a whole name among other words, or a whole name nearly spelled."""
        typed = " ".join(words)
        within = [place for place, name in enumerate(self._names) if name and f" {name} " in f" {typed} "]
        alike = process.extract(typed, self._names, scorer=fuzz.ratio, score_cutoff=STRONG_MATCH)
        places = dict.fromkeys([*within, *(place for _, _, place in alike)])
        return [self.members[place] for place in places][:MOST_SUGGESTIONS]


def _forgiven_errors(word: str) -> int:
    if len(word) < SHORTEST_LOOSE_NAME:
        return 0
    return 1 if len(word) < LONG_WORD else 2


def _state(person: Legislator) -> str:
    """Of a foreign house's member, the country."""
    house = HOUSES[person.house]
    return person.state if house.is_brazilian else house.country


def directory(home: Home) -> Directory:
    db = home.records
    return home.cached(
        "directory", lambda: Directory(legislators.everyone(db), seating.parties(db)), is_pinned=True
    )


def calendar(home: Home, house: str) -> Calendar:
    return home.cached(f"calendar {house}", lambda: aggregates.calendar(home.records, house))
