"""Writers who say where they vote, were born or are registered. Each means what "moro em" does."""

from bot.chat.sentences.lexicon import Kind, Tag, listed
from bot.chat.sentences.sentence import Sentence
from store.text import fold

LONGEST_OPENING = 5  # Words, as in "transferi meu título de eleitor".


def opening_before(sentence: Sentence, place: int) -> range | None:
    """The words such as "voto aqui em" that begin a clause, and end just before this place."""
    if sentence.at(place - 1) not in listed("before_a_home"):
        return None
    stop = place - 1
    while sentence.at(stop - 1) in listed("beside_a_home"):
        stop -= 1
    for start in range(max(0, stop - LONGEST_OPENING), stop):
        # In "o último voto em SP", it is no verb.
        is_first = not sentence.are_in_one_clause(start - 1, start)
        is_a_verb = is_first or sentence.at(start - 1) in listed("before_ones_own_verb")
        if is_a_verb and fold(sentence.typed(range(start, stop))) in listed("tells_of_a_home"):
            return range(start, place)
    return None


def mark_homes(sentence: Sentence) -> None:
    for mark in sentence.marked(Kind.TOWN, Kind.STATE):
        if opening := opening_before(sentence, mark.span.start):
            sentence.mark_instead(opening, Tag(Kind.CUE, "lives"))
    # In "sou do bairro Aurora, em Goiânia", the town is enough.
    for run in sentence.unknown() if sentence.marked(Kind.TOWN, Kind.STATE) else []:
        if not listed("before_a_district").isdisjoint({sentence.at(run.start - 1), sentence.at(run.start)}):
            sentence.mark(run, Tag(Kind.FILLER))
    # In "nasci no Ceará mas voto em SP", their legislators are those of where they vote.
    homes = sentence.cues("lives")
    births = [mark for mark in homes if not listed("of_a_birth").isdisjoint(sentence.phrase(mark.span))]
    for birth in births if len(births) < len(homes) else []:
        for place in sentence.marked_at(birth.span.stop, Kind.TOWN, Kind.STATE):
            sentence.mark_instead(range(birth.span.start, place.span.stop), Tag(Kind.FILLER))
