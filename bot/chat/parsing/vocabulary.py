"""The words that name a filter, in every language."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache

from babel.dates import get_month_names

from bot.wording import LANGUAGES, catalogue, keys_of, spellings
from store.facts import CATEGORIES, HOUSES, STATES
from store.facts.states import REGIONS
from store.text import fold

LONGEST_PHRASE = 4  # Words.
# Buttons that are already in chats name these signals as "t" and a place in this list. It never changes.
NUMBERED_SIGNALS = (
    "vendor_price",
    "category_price",
    "profile_change",
    "year_end",
    "first_invoice",
    "captive_vendor",
    "invalid_tax_id",
    "paid_twice",
    "many_bills",
    "many_meals",
    "late_invoice",
    "over_cap",
    "topped_up",
    "closed_company",
    "campaign_entity",
    "new_company",
    "micro_entrepreneur",
)


class Slot(Enum):
    """What a word can set."""

    PERSON = auto()
    HOUSE = auto()
    PARTY = auto()
    STATE = auto()
    CATEGORY = auto()
    WITHOUT = auto()
    VENDOR = auto()
    PERIOD = auto()
    KIND = auto()
    CASE = auto()
    FLAG = auto()


PLACES = frozenset({Slot.HOUSE, Slot.PARTY, Slot.STATE})
PEOPLE = PLACES | {Slot.PERSON}
FILTERS = PEOPLE | {Slot.CATEGORY, Slot.WITHOUT, Slot.VENDOR, Slot.PERIOD}


@dataclass(frozen=True)
class Meaning:
    slot: Slot
    value: str


@dataclass(frozen=True)
class Grammar:
    """What a command can use. A flag is a key of the wording's section `flag`."""

    slots: frozenset[Slot] = frozenset()
    flags: frozenset[str] = frozenset()

    def accepts(self, meaning: Meaning) -> bool:
        return meaning.value in self.flags if meaning.slot is Slot.FLAG else meaning.slot in self.slots


def signal_kinds() -> list[str]:
    return [key.partition(".")[0] for key in catalogue() if key.endswith(".finding")]


def _named() -> Iterator[tuple[Meaning, list[str]]]:
    for code, name in STATES.items():
        yield Meaning(Slot.STATE, code), [name]
    for region in REGIONS:
        yield Meaning(Slot.STATE, region), spellings(f"region_names.{fold(region).replace(' ', '_')}")
    for house in HOUSES.values():
        yield Meaning(Slot.HOUSE, house.name), [*house.title.values(), *house.aliases]
    for category in CATEGORIES:
        names = [*catalogue()[f"category.{category}"], *spellings(f"category_names.{category}")]
        yield Meaning(Slot.CATEGORY, category), names
    for flag in keys_of("flag"):
        yield Meaning(Slot.FLAG, flag), spellings(f"flag.{flag}")
    for kind in signal_kinds():
        yield Meaning(Slot.KIND, kind), spellings(f"{kind}.typed")
    for place, kind in enumerate(NUMBERED_SIGNALS):
        yield Meaning(Slot.KIND, kind), [f"t{place}"]


@cache
def phrases() -> dict[str, list[Meaning]]:
    """All that each folded phrase can mean. A value always names itself, which is how buttons spell it."""
    meanings = defaultdict(list)
    for meaning, names in _named():
        for name in [meaning.value, *names]:
            meanings[fold(name)].append(meaning)
    return dict(meanings)


@cache
def month_numbers() -> dict[str, int]:
    return {
        fold(spelling): number
        for locale in LANGUAGES.values()
        for number, name in get_month_names("wide", locale=locale).items()
        for spelling in (name, name[:3])
    }


@cache
def grammar_words(role: str) -> frozenset[str]:
    return frozenset(map(fold, spellings(f"grammar.{role}")))


def mentions(text: str, flags: frozenset[str]) -> bool:
    padded = f" {fold(text)} "
    return any(f" {fold(name)} " in padded for flag in flags for name in [flag, *spellings(f"flag.{flag}")])
