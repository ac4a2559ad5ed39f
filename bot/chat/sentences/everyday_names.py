"""Whether an everyday word is a name: it is in "o coelho gasta muito?", and not in "o coelho voa"."""

from bot.chat.sentences.lexicon import Kind, listed, replacements
from bot.chat.sentences.name_index import NameIndex, sounds_feminine
from bot.chat.sentences.reading import CONDUCT
from bot.chat.sentences.sentence import Sentence

# Cues of what the records say of someone. Others, as of a price or an owner, are said of anything.
_OF_RECORDS = (
    *("spending", "receipts", "export", "cases", "similar", "compare", "voting", "ideology", "contact"),
    *("profile", "follow", "unfollow", *CONDUCT),
)
_ASKING = ("asks", "who", "how_much", "how_many", "wish", "wants")
_OF_POLITICS = (Kind.BILL, Kind.PARTY, Kind.HOUSE, Kind.USUAL_HOUSE)


def is_meant_as_a_name(sentence: Sentence, place: int, index: NameIndex) -> bool:
    word, before = sentence.at(place), sentence.at(place - 1)
    is_marked_out = sentence.words[place].is_capitalised or before in listed("title")
    if is_marked_out or sentence.has("members") or sentence.marked(*_OF_POLITICS):
        return True
    if sentence.at(place + 1) in listed("of") and _is_their_state(sentence, place + 2, word, index):
        return True  # "O Rocha do Acre".
    if before in (*listed("her_article"), "na") and not any(map(sounds_feminine, index.having[word])):
        return False  # "A terra" is not Mr Terra,
    if before in listed("his_article") and word.endswith("a") and _is_about_someone(sentence):
        return True  # and "o terra" is no soil.
    is_asked = "?" in sentence.text or sentence.has(*_ASKING)
    if _has_strange_words(sentence, place, index):
        return is_asked and sentence.has("spending", "voting", "receipts", "cases")
    if _is_their_thing(sentence, place):
        return True
    is_dated = bool(sentence.periods) and sentence.has("spending", "pays", "costs", "how_much")
    is_best_known = (word,) in replacements("best_known") and before in listed("his_article")
    if is_dated or is_best_known or (sentence.has("how_much") and sentence.marked(Kind.CATEGORY)):
        return True
    # "O leite faltou" only tells of milk.
    return _is_about_someone(sentence) and (is_asked or not sentence.has("absence", "turnout"))


def _is_their_state(sentence: Sentence, place: int, word: str, index: NameIndex) -> bool:
    states = {mark.tag.value for mark in sentence.marked_at(place, Kind.STATE)}
    is_asked = "?" in sentence.text or sentence.has(*_ASKING)
    return is_asked and any(person.state in states for person in index.having[word])


def _is_about_someone(sentence: Sentence) -> bool:
    spends = any(sentence.at(mark.span.start).startswith("gast") for mark in sentence.cues("a_lot"))
    return spends or sentence.has(*_OF_RECORDS)


def _has_strange_words(sentence: Sentence, place: int, index: NameIndex) -> bool:
    """In its clause: words that are neither ours nor names."""
    unusable = [mark.span for mark in sentence.marked(Kind.UNUSABLE)]
    return any(
        sentence.are_in_one_clause(place, other) and sentence.at(other) not in index.having
        for run in [*sentence.unknown(), *unusable]
        for other in run
    )


def _is_their_thing(sentence: Sentence, place: int) -> bool:
    """As in "gasolina do coelho" and "faltas do coelho"."""
    is_of_records = sentence.marked_at(place - 2, Kind.CATEGORY, Kind.GROUPING) or sentence.has_at(
        place - 2, *_OF_RECORDS, "links"
    )
    return bool(is_of_records) and sentence.at(place - 1) in listed("of")
