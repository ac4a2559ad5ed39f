"""Which words of a sentence are slips for known ones."""

from collections import Counter
from dataclasses import replace

from bot.chat.composer import Composer
from bot.chat.sentences.everyday import languages_with
from bot.chat.sentences.lexicon import Kind, lexicon, listed, replacements
from bot.chat.sentences.name_index import NameIndex
from bot.chat.sentences.sentence import FEWEST_WORDS_OF_A_LANGUAGE, Sentence, Word
from bot.chat.sentences.spelling import is_plain_slip, known_form, mended
from bot.wording import LANGUAGES
from store.text import fold
from store.votes import search

SHORTEST_PART = 2  # Letters.
SHORTEST_REJOINED = 6


def rejoined(words: list[Word], index: NameIndex) -> list[Word]:
    """With the words that a stray space cut in two made whole: "passa gem"."""
    whole: list[Word] = []
    for word in words:
        if whole and whole[-1].clause == word.clause and _are_one_word(whole[-1].typed, word.typed, index):
            typed = whole[-1].typed + word.typed
            whole[-1] = replace(whole[-1], text=fold(typed), typed=typed)
        else:
            whole.append(word)
    return whole


def _are_one_word(first: str, second: str, index: NameIndex) -> bool:
    parts = fold(first), fold(second)
    joined = "".join(parts)
    if min(map(len, parts)) < SHORTEST_PART or len(joined) < SHORTEST_REJOINED:
        return False
    are_words = all(
        part in lexicon().words or part in index.having or part in listed("common") for part in parts
    )
    if are_words:
        return joined in listed("verb_of_one")  # "Gas tou".
    return lexicon().knows(joined) or joined in index.having


def write_out_by_context(sentence: Sentence) -> None:
    """Short forms that are words too: "falta mt" is not about Mato Grosso."""
    is_of_the_digest = not {"resumo", "digest"}.isdisjoint(sentence.texts)
    for place, word in enumerate(sentence.words):
        if word.typed == "mt" and sentence.at(place - 1) in listed("verb_of_one") | {"mata"}:
            sentence.respell(place, "muito")
        elif is_of_the_digest and (day := replacements("short_weekday").get((word.text,))):
            sentence.respell(place, day)


def mend_slips(composer: Composer, sentence: Sentence, index: NameIndex) -> None:
    """Many everyday words are one letter away from one of ours, so a guess needs something else to go by."""
    language = _language_of(sentence, index)
    guesses = {
        place: known
        for place, word in enumerate(sentence.words)
        if place not in sentence.taken
        and (known := mended(word.text, language)) != word.text
        and not _may_be_meant(composer, sentence, place, index)
    }
    is_on_our_subject = (
        len(guesses) > 1
        or bool(sentence.marks)
        or any(word in listed("of_our_subject") or _is_a_place(word) for word in sentence.texts)
    )
    for place, known in guesses.items():
        is_beside_a_name = known in listed("of_our_subject") and sentence.at(place + 1) in index.having
        word = sentence.at(place)
        if is_on_our_subject or is_beside_a_name or is_plain_slip(word, known) or known == known_form(word):
            sentence.respell(place, known)


def _language_of(sentence: Sentence, index: NameIndex) -> str:
    """The one that has most of its words, leaving out names. Empty where too few tell."""
    counts = Counter(
        language
        for place, word in enumerate(sentence.words)
        if place not in sentence.taken and not word.is_capitalised and word.text not in index.having
        for language in lexicon().languages_with.get(word.text, set()) | languages_with(word.text)
    )
    first, second, *_ = sorted(LANGUAGES, key=counts.__getitem__, reverse=True)
    return first if counts[first] - counts[second] >= FEWEST_WORDS_OF_A_LANGUAGE else ""


def _is_a_place(word: str) -> bool:
    kinds = {tag.kind for tag in lexicon().tags.get((word,), [])}
    return word not in listed("two_faced") and not kinds.isdisjoint({Kind.STATE, Kind.HOUSE})


def _may_be_meant(composer: Composer, sentence: Sentence, place: int, index: NameIndex) -> bool:
    """As it was typed: as a name, a party, or what a bill is about."""
    word = sentence.words[place]
    if word.text in index.having or word.text in composer.people.parties:
        return True
    # A name taken for a filler would vanish without a warning.
    may_be_a_name = word.is_capitalised or (
        lexicon().is_filler(mended(word.text)) and not known_form(word.text)
    )
    if index.speller.sounding_like(word.text) or (may_be_a_name and index.speller.near(word.text)):
        return True
    is_of_votes = not listed("of_votes").isdisjoint(sentence.texts)
    return is_of_votes and bool(search.by_words(composer.db, [word.text]))
