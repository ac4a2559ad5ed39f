"""Names in ordinary capitals, and parties as they are stored."""

import hashlib
import re
from functools import lru_cache

from store.facts import HOUSES
from store.text import acronym, fold

_KEY_DIGITS = 9
_PARTICLES = {"da", "das", "de", "do", "dos", "e"}
_ABBREVIATIONS = {"cb", "dr", "jr", "pr", "sd", "sgt", "sr"}
_INITIALS_OR_NUMERAL = re.compile(r"[BCDFGHJKLMNPQRSTVWXZ]+|II|III|IV")


def in_ordinary_capitals(name: str) -> str:
    """A name that its source did not write all in capitals is left as it is."""
    if not name.isupper():
        return name
    first, *others = name.split()
    later_words = (word.lower() if word.lower() in _PARTICLES else _capitalised(word) for word in others)
    return " ".join([_capitalised(first), *later_words])


def _capitalised(word: str) -> str:
    if word.lower() not in _ABBREVIATIONS and _INITIALS_OR_NUMERAL.fullmatch(word):
        return word
    return word.title()


def key_of_name(name: str) -> str:
    """Stands for an id where a file has names only. They are joined exactly, once normalised."""
    words = fold(name)
    return "s" + hashlib.sha256(words.encode()).hexdigest()[:_KEY_DIGITS] if words else ""


@lru_cache
def stated_party(house: str, text: str) -> str | None:
    """None where the source is silent, and "" where it says that the member has no party."""
    party = acronym(text.strip(" *"))  # Stars tell a party from an extinct one of the same name.
    if not party:
        return None
    return "" if party in HOUSES[house].no_party else party
