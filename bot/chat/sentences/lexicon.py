"""What each known phrase can mean, from the word lists in `bot.wording.heard` and the commands' own words."""

import re
import sys
import tomllib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from importlib.resources import files
from itertools import product
from typing import TypeAlias

from bot.chat.parsing.vocabulary import Slot, phrases
from bot.wording import LANGUAGES
from store.facts import STATES

Phrase: TypeAlias = tuple[str, ...]
LONGEST_PHRASE = 7  # Words.


class Kind(StrEnum):
    """A kind of meaning. Most are sections of the word lists."""

    CUE = "cue"
    TOPIC = "topic"
    GROUPING = "grouping"
    CATEGORY = "category"
    STATE = "state"
    PARTY = "party"
    HOUSE = "house"
    USUAL_HOUSE = "usual_house"
    LEVEL = "level"
    SIGNAL = "signal"
    TIE = "tie"
    BRAND = "brand"
    ORDINAL = "ordinal"
    WEEKDAY = "weekday"
    LANGUAGE = "language"
    ROUND = "round"
    THEME = "theme"
    STEP = "step"
    UNUSABLE = "unusable"
    FILLER = "filler"
    # These come from the records, or from a word's shape.
    BILL = "bill"
    CASE = "case"
    CNPJ = "cnpj"
    CPF = "cpf"
    DAY = "day"
    HOUR = "hour"
    NUMBER = "number"
    FLOOR = "floor"  # In cents.
    CEILING = "ceiling"
    LEAST_PERCENT = "least_percent"  # In hundredths.
    MOST_PERCENT = "most_percent"
    NAME = "name"
    PERIOD = "period"
    TOWN = "town"
    COMPANY = "company"
    WITHOUT = "without"  # A category that is to be left out.
    BUT = "but"  # A member, party or state that is to be left out, as a command spells it.


@dataclass(frozen=True, slots=True)
class Tag:
    kind: Kind
    value: str = ""


_KIND_OF_SLOT = {Slot.STATE: Kind.STATE, Slot.HOUSE: Kind.HOUSE, Slot.CATEGORY: Kind.CATEGORY}


@cache
def _sections() -> dict[str, dict[str, list[str]]]:
    found: dict[str, dict[str, list[str]]] = {}
    for file in files("bot.wording.heard").iterdir():
        if file.name.endswith(".toml"):
            found |= tomllib.loads(file.read_text("utf-8"))
    return found


def _spelled_out(patterns: str) -> Iterator[Phrase]:
    for pattern in filter(str.strip, patterns.split(",")):
        choices = [part.split("|") for part in re.split(r"[()]", pattern)]
        for chosen in product(*choices):
            yield tuple(map(sys.intern, "".join(chosen).split()))  # Thousands of phrases share a word.


def _entries(section: str) -> Iterator[tuple[str, str, Phrase]]:
    """Each phrase, after its key and its language."""
    for key, versions in _sections()[section].items():
        for language, patterns in zip(LANGUAGES, versions, strict=True):
            yield from ((key, language, phrase) for phrase in _spelled_out(patterns))


def keys_in(section: str) -> list[str]:
    return list(_sections()[section])


@cache
def listed(role: str) -> frozenset[str]:
    """The phrases under this key of the section `word`."""
    versions = _sections()["word"][role]
    return frozenset(" ".join(phrase) for patterns in versions for phrase in _spelled_out(patterns))


@cache
def replacements(section: str) -> dict[Phrase, str]:
    """For a section whose keys are what its phrases stand for."""
    return {phrase: key for key, _, phrase in _entries(section)}


@cache
def word_pairs() -> dict[str, list[tuple[set[str], set[str]]]]:
    """By topic, the pairs of lists that each must have a word in a sentence."""

    def words(patterns: str) -> set[str]:
        return {word for phrase in _spelled_out(patterns) for word in phrase}

    return {
        topic: [(words(one), words(other)) for one, _, other in (pair.partition("+") for pair in pairs)]
        for topic, pairs in _sections()["word_pair"].items()
    }


class Lexicon:
    def __init__(self) -> None:
        tags: defaultdict[Phrase, list[Tag]] = defaultdict(list)
        languages: defaultdict[str, set[str]] = defaultdict(set)
        for kind in (kind for kind in Kind if kind in _sections()):
            for key, language, phrase in _entries(kind):
                tags[phrase].append(Tag(kind, key))
                for word in phrase:
                    languages[word].add(language)
        self.tags = _words_of_commands() | dict(tags)
        for state in STATES:
            self.tags.setdefault((state.lower(),), []).append(Tag(Kind.STATE, state))
        of_periods = [
            *replacements("period_name"),
            *replacements("count"),
            *map(str.split, listed("of_periods")),
        ]
        self.words = frozenset(word for phrase in [*self.tags, *of_periods] for word in phrase)
        self.languages_with = dict(languages)
        self.language_of = {word: min(used) for word, used in languages.items() if len(used) == 1}

    def knows(self, word: str) -> bool:
        """As a phrase by itself."""
        return (word,) in self.tags

    def is_filler(self, word: str) -> bool:
        return any(tag.kind is Kind.FILLER for tag in self.tags.get((word,), []))


def _words_of_commands() -> dict[Phrase, list[Tag]]:
    """So that a new house, category or signal is understood without a word list of its own."""
    found: defaultdict[Phrase, list[Tag]] = defaultdict(list)
    for text, meanings in phrases().items():
        for meaning in meanings:
            if meaning.slot in _KIND_OF_SLOT and text.upper() not in STATES:
                found[tuple(text.split())].append(Tag(_KIND_OF_SLOT[meaning.slot], meaning.value))
            elif meaning.slot is Slot.KIND and " " in text:  # One word of a signal's name may mean anything.
                found[tuple(text.split())].append(Tag(Kind.SIGNAL, meaning.value))
    return dict(found)


lexicon = cache(Lexicon)
