"""From typed text to words: short forms written out, and slips mended."""

import re
import unicodedata
from collections.abc import Collection
from functools import cache, lru_cache
from itertools import islice

from rapidfuzz import process
from rapidfuzz.distance import OSA

from bot.chat.parsing.vocabulary import month_numbers
from bot.chat.sentences.everyday import are_forms_of_one_word, languages_with
from bot.chat.sentences.lexicon import Kind, Tag, lexicon, listed, replacements
from bot.chat.sentences.sentence import Word
from bot.wording import LANGUAGES
from store.text import fold

MOST_CHARACTERS = 600
MOST_WORDS = 60
SHORTEST_SOUND_ALIKE = 4  # Letters.
SHORTEST_STEM = 3
SHORTEST_WITH_A_SLIP = 5
SHORTEST_ROUGH_NAME = 6
SHORTEST_PLAIN_SLIP = 7
SHORTEST_WITH_TWO_SLIPS = 9
LEAST_LIKENESS = 0.65
_ABUSE = ("insult", "epithet", "accusation")
_TOO_GRAVE_TO_GUESS = (*_ABUSE, "erase", "stop", "alters", "changes", "follow")
_SIGNS = {
    "+": "mais",
    "%": "porcento",
    "⛽": "gasolina",
    "✈": "aviao",
    "🛩": "jatinho",
    "🍽": "comida",
    "🍔": "comida",
    "🏨": "hotel",
    "🚕": "taxi",
    "🚗": "carro",
    "📞": "telefone",
}
# A dash stands for "menos" only where "mais" would: "quem - gastou", "e -?".
_MINUS = r"(?i:(?<=\bq )|(?<=\bqm )|(?<=\bque )|(?<=\bquem )|(?<=^e ))-(?= (?:gast|falt|vot|us|pag)| ?\?|$)"
# An address, a legislator's id or a number with its punctuation is one word.
_TOKEN = re.compile(rf"https?://\S+|[a-z_]+:[\w-]+|\d+(?:[./:,-]\d+)+h?|[^\W_]+|[{''.join(_SIGNS)}]|{_MINUS}")
_PAUSE = re.compile(r"[,;:!?()\n…—]|\s-\s|\.")
_LAUGH = re.compile(r"k{2,}\w?|(?:rs)+|(?:[hk]+[aeiu]+){2,}[hk]*")
_LETTERS_IN_A_LAUGH = 3
_SOUNDS = [
    (re.compile(pattern), sound)
    for pattern, sound in {
        r"ph": "f",
        r"c(?=ao$|oes$)": "s",  # It had a cedilla.
        r"[cs]h": "x",
        r"(?<![ln])h": "",
        r"s?c(?=[eiy])|z": "s",
        r"qu(?=[eiy])|ck|[kq]": "c",
        r"g(?=[eiy])": "j",
        r"y": "i",
        r"w": "v",
        r"(.)\1+": r"\1",
        r"n(?=[bfp]|$)": "m",
        r"e$": "i",
        r"[ol]$": "u",
    }.items()
]
# Endings of regular verbs, each with those to try in its place. The lists need only one form of each verb.
_CONJUGATIONS = [
    (endings.split(), replacing.split())
    for endings, replacing in {
        "ou aram ava avam ado ada ados adas": "ou ar",
        "ar am ando asse assem aria ariam arem amos": "ar ou",
        "eu eram iu iram ido ida idos idas": "eu iu er ir",
        "er ir endo indo esse isse erem irem emos": "er ir eu iu",
        "ed ing": "e ed",
    }.items()
]
_PARTICIPLE = re.compile(r"[ai]d[oa]s?$")
_VERB_ENDING = re.compile(r"..(?:ou|eu|iu|ndo|ram|ava|avam|mente|ed|ing|ly)$")


def is_too_long(text: str) -> bool:
    return len(text) > MOST_CHARACTERS or len(_TOKEN.findall(text)) > MOST_WORDS


def cleaned(text: str) -> str:
    text = unicodedata.normalize("NFKC", text[:MOST_CHARACTERS])
    return "".join(letter for letter in text if unicodedata.category(letter) != "Cf")


def words_in(text: str) -> list[Word]:
    text = cleaned(text)
    words: list[Word] = []
    clause, last_end, is_all_capitals = 0, 0, text.isupper()
    for token in islice(_TOKEN.finditer(text), MOST_WORDS):
        if words and _PAUSE.search(text, last_end, token.start()):
            clause += 1
        typed, last_end = token[0], token.end()
        is_capitalised = typed[0].isupper() and not is_all_capitals and (bool(words) or typed.isupper())
        first, *others = _written_out(typed).split() or [""]
        words.append(Word(first, typed, is_capitalised, clause, token.start()))
        words += [Word(other, "", clause=clause) for other in others]
    return words


def _written_out(typed: str) -> str:
    if typed in _SIGNS or typed == "-":
        return _SIGNS.get(typed, "menos")
    if not typed.isalnum():
        return typed.lower()
    word = fold(typed) or typed.lower()
    if top := re.fullmatch(r"top([0-9]+)", word):
        return f"top {top[1]}"
    if year := re.fullmatch(r"2k([12][0-9])", word):
        return f"20{year[1]}"
    if word.isalpha() and word not in lexicon().words:
        if _LAUGH.fullmatch(word) and len(set(word)) <= _LETTERS_IN_A_LAUGH:
            return "kk"
        shorter = [re.sub(r"(.)\1{2,}", r"\1\1", word), re.sub(r"(.)\1{2,}|([aeiou])\2$", r"\1\2", word)]
        word = next((short for short in shorter if lexicon().knows(short)), word)
    return replacements("short").get((word,), word)


@lru_cache(maxsize=MOST_WORDS)
def sound_of(word: str) -> str:
    """The same for spellings that are read alike, as "Nikolas" and "Nicolas" are."""
    for pattern, sound in _SOUNDS:
        word = pattern.sub(sound, word)
    return word


def looks_like_a_verb(word: str) -> bool:
    return bool(_VERB_ENDING.search(word))


class Speller:
    def __init__(self, words: Collection[str]) -> None:
        self.words = sorted(words)
        # A sentence asks about each word several times.
        self.near = lru_cache(maxsize=MOST_WORDS)(self._near)
        self._by_sound: dict[str, list[str]] = {}
        # By their first letter, and also by their second, for a word that was typed without its first.
        self._by_letter: dict[str, list[str]] = {}
        for word in self.words:
            for letter in set(word[:2]):
                self._by_letter.setdefault(letter, []).append(word)
            self._by_sound.setdefault(sound_of(word), []).append(word)

    def sounding_like(self, word: str) -> list[str]:
        return self._by_sound.get(sound_of(word), []) if len(word) >= SHORTEST_SOUND_ALIKE else []

    def beginning_with(self, word: str) -> list[str]:
        return [known for known in self._by_letter.get(word[:1], []) if known.startswith(word)]

    def lacking_a_syllable(self, word: str) -> list[str]:
        """Those that have two more letters, side by side, in their middle."""
        return [
            known
            for known in self._by_letter.get(word[:1], [])
            if any(known[:cut] + known[cut + 2 :] == word for cut in range(2, len(known) - 2))
        ]

    def _near(self, word: str) -> list[str]:
        """The nearest words, within what its length allows. A slip seldom falls on the first letter."""
        if alike := self.sounding_like(word):
            return alike
        if not word.isalpha():
            return []
        if len(word) < SHORTEST_WITH_A_SLIP:
            swaps = (
                word[:cut] + word[cut + 1] + word[cut] + word[cut + 2 :] for cut in range(1, len(word) - 1)
            )
            return [
                known
                for known in swaps
                if len(word) == SHORTEST_SOUND_ALIKE and known in self._by_letter.get(word[0], [])
            ]
        slips = 1 if len(word) < SHORTEST_WITH_TWO_SLIPS else 2
        candidates = self._by_letter.get(word[0], [])
        hits = process.extract(word, candidates, scorer=OSA.distance, score_cutoff=slips, limit=None)
        hits = [hit for hit in hits if hit[0][: hit[1]] == word[: hit[1]] or hit[0][1:] == word]
        return [known for known, distance, _ in hits if distance == hits[0][1]]


@cache
def _speller() -> Speller:
    return Speller(lexicon().words | month_numbers().keys())


def is_plain_slip(word: str, known: str) -> bool:
    """Hardly a word of its own: it is read alike, has letters swapped, or is long and nearly right."""
    is_long = len(word) >= SHORTEST_PLAIN_SLIP and OSA.distance(word, known) == 1
    return is_long or sorted(word) == sorted(known) or sound_of(word) == sound_of(known)


def is_roughly(word: str, name: str) -> bool:
    """As a name that was only heard is spelled. It is too loose for a word that stands alone."""
    sounds = sound_of(word), sound_of(name)
    if len(word) >= SHORTEST_ROUGH_NAME:
        return OSA.normalized_similarity(*sounds) >= LEAST_LIKENESS
    return len(word) >= SHORTEST_STEM and OSA.distance(*sounds) <= 1


def _is_hardly_another_word(word: str, known: str) -> bool:
    """One letter for another makes too many words of their own: "matando" is no "mamando"."""
    is_one_for_another = (
        len(word) == len(known) and sorted(word) != sorted(known) and sound_of(word) != sound_of(known)
    )
    is_abuse = any(tag.value in _ABUSE for tag in lexicon().tags.get((known,), []))
    return is_plain_slip(word, known) and not (is_one_for_another and is_abuse)


def _is_a_safe_guess(known: str) -> bool:
    """A guess at an insult, or at a subject that is not covered, would turn a good question away."""
    tags = lexicon().tags.get((known,), [])
    return not any(tag.kind is Kind.TOPIC or tag.value in _TOO_GRAVE_TO_GUESS for tag in tags)


def _is_unusable(known: str) -> bool:
    return any(tag.kind is Kind.UNUSABLE for tag in lexicon().tags.get((known,), []))


def known_form(word: str) -> str:
    """Another form of the same verb that the word lists have, as "investiu" is of "investiram". Or empty."""
    for endings, replacing in _CONJUGATIONS:
        for stem in (word.removesuffix(ending) for ending in endings if word.endswith(ending)):
            forms = [stem + other for other in replacing if len(stem) >= SHORTEST_STEM]
            if known := next(filter(lexicon().knows, forms), ""):
                is_an_order = Tag(Kind.CUE, "follow") in lexicon().tags[(known,)] and _PARTICIPLE.search(word)
                return known if _is_a_safe_guess(known) and not is_an_order else ""
    return ""


def _languages_of(known: str) -> set[str]:
    return lexicon().languages_with.get(known, set(LANGUAGES))


def _may_stand_for(word: str, known: str, language: str) -> bool:
    """No slip leads into another language, and an everyday word stands only for another form of itself."""
    of_word, of_known = languages_with(word), _languages_of(known)
    if language and language not in of_known | languages_with(known):
        return False
    return not of_word or any(are_forms_of_one_word(word, known, shared) for shared in of_word & of_known)


def mended(word: str, language: str = "") -> str:
    """The known word that this one is a form of, or a slip for; or else itself.

    `language` is that of the words around it, if they tell.
    """
    if (
        word in lexicon().words
        or word in month_numbers()
        or word in listed("no_slip")
        or word in listed("common")
    ):
        return word
    if known := known_form(word):
        of_word = languages_with(word)  # "Coming" is no form of the Portuguese "come".
        return word if of_word and of_word.isdisjoint(_languages_of(known)) else known
    near = [
        known
        for known in _speller().near(word)
        if (_is_a_safe_guess(known) or _is_hardly_another_word(word, known))
        and _may_stand_for(word, known, language)
    ]
    # "gastu" is nearer to "gastou" than to a word of which it has only the beginning.
    return min(
        near, key=lambda known: (lexicon().is_filler(known), _is_unusable(known), -len(known)), default=word
    )
