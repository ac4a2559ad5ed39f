"""The everyday words of each language. Whoever typed one meant it, so it is no slip for another word."""

import re
from functools import cache, lru_cache
from importlib.resources import files

from bot.wording import LANGUAGES

WORDS_REMEMBERED = 256  # A sentence asks about each word several times.
SHORTEST_STEM = 3  # Letters.
_ENDINGS = {"pt": re.compile(r"(?:[aeo]s?|[ae]m|[aei]r|s)$"), "en": re.compile(r"(?:e?s|e)$")}


@cache
def _words_of(language: str) -> str:
    """With a space on each side of each. As a set they would take ten times the memory."""
    text = (files("bot.wording.heard") / "everyday" / f"{language}.txt").read_text("utf-8")
    return " " + text.replace("\n", " ")


@lru_cache(maxsize=WORDS_REMEMBERED)
def languages_with(word: str) -> frozenset[str]:
    """Empty for what is no everyday word."""
    return frozenset(language for language in LANGUAGES if f" {word} " in _words_of(language))


def are_forms_of_one_word(word: str, other: str, language: str) -> bool:
    """As "resposta" and "respostas" are, or "guardar" and "guardam"."""
    stems = {_ENDINGS[language].sub("", one) for one in (word, other)}
    return (
        f"{word}s" == other or f"{other}s" == word or (len(stems) == 1 and len(min(stems)) >= SHORTEST_STEM)
    )
