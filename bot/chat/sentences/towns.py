"""Towns in a sentence."""

from functools import cache

from bot.chat.parsing.vocabulary import month_numbers
from bot.chat.sentences.homes import opening_before
from bot.chat.sentences.lexicon import Kind, Tag, lexicon, listed
from bot.chat.sentences.name_index import NameIndex
from bot.chat.sentences.sentence import Sentence
from bot.chat.sentences.spelling import sound_of
from store.facts import STATES, towns
from store.text import fold

LONGEST_TOWN = 6  # Words.


@cache
def _well_known_by_sound() -> dict[str, str]:
    return {sound_of(name): name for name in listed("well_known_town")}


def mark_towns(sentence: Sentence, index: NameIndex) -> None:
    """Many towns are named after people and everyday things, so most need a sign that a place is meant."""
    words = {word.text for word in sentence.words}
    is_of_places = not words.isdisjoint(listed("of_places"))
    typed = [fold(word.typed) for word in sentence.words]
    for span in sentence.free_spans(LONGEST_TOWN):
        name = " ".join(filter(None, typed[span.start : span.stop]))
        if name not in towns.folded_names() and name not in index.having and not lexicon().knows(name):
            name = _well_known_by_sound().get(sound_of(name), name) if len(span) == 1 else name
        is_a_month = name in month_numbers() and sentence.at(span.start - 2) != "moro"  # Marco is in Ceará.
        if name not in towns.folded_names() or is_a_month:
            continue
        phrase, before = sentence.phrase(span), sentence.at(span.start - 1)
        is_well_known = name in listed("well_known_town")
        is_a_home = sentence.phrase(range(max(0, span.start - 2), span.start)) == ("moro", "em")
        is_introduced = opening_before(sentence, span.start) is not None
        is_ours = (
            name in listed("two_faced") or phrase in lexicon().tags or all(map(lexicon().is_filler, phrase))
        )
        if is_ours and not is_well_known and (not is_a_home or name in map(fold, STATES.values())):
            continue
        namesakes = towns.named(name)
        begins_a_name = (
            name in index.having
            and sentence.at(span.stop) in index.having
            and not lexicon().knows(sentence.at(span.stop))
        )
        if begins_a_name or _is_inside_a_phrase(sentence, span):
            continue
        in_state = [town for town in namesakes if town.state.lower() == sentence.at(span.stop)]
        # Few towns take an article, and those are well known: "do União" is the party.
        is_after_an_article = len(span) == 1 and before in ("do", "da", "no", "na", "pelo", "pela")
        is_theirs = sentence.at(span.start - 2) in ("moro", "sou", "vivo", "resido", "aqui")
        follows_a_preposition = before in listed("place_preposition") and (
            is_theirs or not is_after_an_article
        )
        is_placed = (
            bool(in_state)
            or (is_introduced and not is_after_an_article)
            or (is_of_places and follows_a_preposition)
        )
        is_unusual = not all(lexicon().knows(word) or word in listed("common") for word in phrase)
        is_unmistakable = len(span) > 1 and is_unusual and not all(word in index.having for word in phrase)
        is_spelled_as_a_town = phrase[0] in listed("town_prefix") or sentence.words[span[-1]].is_capitalised
        is_unmistakable &= is_spelled_as_a_town or len(span) > 2 or before in listed("place_preposition")
        stands_as_a_place = len(span) > 1 or before in listed("place_preposition") | {""}
        if is_placed or is_unmistakable or (is_well_known and (stands_as_a_place or is_of_places)):
            meant = in_state or (towns.best_known(namesakes) if is_well_known else namesakes)
            end = span.stop + 1 if in_state else span.stop
            sentence.mark(range(span.start, end), *(Tag(Kind.TOWN, town.ibge_code) for town in meant))


def _is_inside_a_phrase(sentence: Sentence, span: range) -> bool:
    """As "Rio Grande" is in "Rio Grande do Sul"."""
    return any(
        sentence.phrase(range(start, stop)) in lexicon().tags
        for start in range(max(0, span.start - 3), span.start + 1)
        for stop in range(span.stop, min(len(sentence.words), span.stop + 2) + 1)
        if stop - start > len(span)
    )
