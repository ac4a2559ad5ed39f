"""The legislators by the words of their names, and which of several comes first."""

from functools import lru_cache

from bot.answers.records import Records
from bot.chat.sentences.lexicon import lexicon, listed, replacements
from bot.chat.sentences.spelling import Speller
from store.people.legislators import Legislator
from store.text import fold


class NameIndex:
    def __init__(self, members: tuple[Legislator, ...]) -> None:
        self.parts = {person: parts_of(fold(person.name).split()) for person in members}
        self.having: dict[str, set[Legislator]] = {}
        for person, parts in self.parts.items():
            for part in parts:
                self.having.setdefault(part, set()).add(person)
        self.speller = Speller(self.having)

    def with_any(self, spellings: list[str]) -> set[Legislator]:
        return {person for spelling in spellings for person in self.having.get(spelling, ())}

    def spellings(self, word: str) -> list[str]:
        """The parts of names that a word may be. One that is itself a name is no slip for another."""
        if lexicon().knows(word):
            return [word]
        if full_name := replacements("nickname").get((word,)):
            return [word, full_name]
        return [word, *(self.speller.sounding_like(word) if word in self.having else self.speller.near(word))]


# Most changes to the records leave the legislators as they were.
_index_of = lru_cache(maxsize=1)(NameIndex)


def name_index(records: Records) -> NameIndex:
    return records.home.cached("name index", lambda: _index_of(tuple(records.people.members)), is_pinned=True)


def parts_of(words: list[str]) -> list[str]:
    return ["junior" if word == "jr" else word for word in words if word not in listed("particle")]


def likeliest_first(people: set[Legislator]) -> list[Legislator]:
    return sorted(
        people, key=lambda person: (not person.is_sitting, -person.seen_month, person.name, person.id)
    )


def one_each(people: list[Legislator]) -> list[Legislator]:
    """Someone who sat in two houses is offered once, under the seat that comes first."""
    kept: list[Legislator] = []
    for person in people:
        if not any(_are_one(person, other) for other in kept):
            kept.append(person)
    return kept


def _are_one(person: Legislator, other: Legislator) -> bool:
    if person.house == other.house or (person.is_sitting and other.is_sitting):
        return False
    are_of_one_state = person.state == other.state or not (person.state and other.state)
    return person.person == other.person != 0 or (fold(person.name) == fold(other.name) and are_of_one_state)


def sounds_feminine(person: Legislator) -> bool:
    """The records give no gender. This guess only tells whom a word may mean, and is never shown."""
    first = fold(person.name).partition(" ")[0]
    return first not in listed("masculine") and first.endswith(tuple(listed("feminine_ending")))
