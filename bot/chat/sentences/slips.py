"""Which words of a sentence are slips for known ones."""

from bot.chat.composer import Composer
from bot.chat.sentences.lexicon import Kind, lexicon, listed
from bot.chat.sentences.names import NameIndex
from bot.chat.sentences.sentence import Sentence
from bot.chat.sentences.spelling import is_plain_slip, known_form, mended
from store.votes import search


def mend_slips(composer: Composer, sentence: Sentence, index: NameIndex) -> None:
    """Many everyday words are one letter away from one of ours, so a guess needs something else to go by."""
    guesses = {
        place: known
        for place, word in enumerate(sentence.words)
        if place not in sentence.taken
        and (known := mended(word.text)) != word.text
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
