"""What people ask of a purchase, and the records do not say: how many, how cheap, and where to."""

from bot.chat.sentences.lexicon import Kind, Tag, listed
from bot.chat.sentences.sentence import Mark, Sentence

_UNRECORDED = Tag(Kind.UNUSABLE, "measures")


def mark_what_is_not_recorded(sentence: Sentence) -> None:
    for category in sentence.marked(Kind.CATEGORY):
        _mark_count(sentence, category)
        _mark_place(sentence, category)
        for least in sentence.cues("least"):
            if least.span.start == category.span.stop and sentence.has_at(least.span.start, "costs"):
                sentence.mark(least.span, _UNRECORDED)  # "A passagem mais barata".


def _mark_count(sentence: Sentence, category: Mark) -> None:
    """A record may be for any number of trips or meals."""
    is_a_trade = bool(sentence.marked_at(category.span.start, Kind.GROUPING))
    for counting in sentence.cues("how_many"):
        start, stop = counting.span.start, counting.span.stop
        if stop == category.span.start and not is_a_trade:
            sentence.mark(range(start, category.span.stop), _UNRECORDED)
        elif sentence.at(stop) in ("vezes", "times"):
            sentence.mark(range(start, stop + 1), _UNRECORDED)


def _mark_place(sentence: Sentence, category: Mark) -> None:
    stop = category.span.stop
    is_a_flight = category.tag.value in ("flights", "aircraft")
    for asking in sentence.cues("asks") if is_a_flight and not sentence.has("spending", "costs") else []:
        if sentence.phrase(asking.span)[0] in ("onde", "aonde", "where"):
            sentence.mark(asking.span, _UNRECORDED)
    if sentence.texts[stop : stop + 2] == ("em", "brasilia"):  # Elsewhere it only means Congress.
        sentence.mark_instead(range(stop, stop + 2), _UNRECORDED)
    places = sentence.marked_at(stop + 1, Kind.TOWN)
    is_a_trip = is_a_flight and sentence.at(stop) in listed("towards")
    if is_a_trip:
        places += sentence.marked_at(stop + 1, Kind.STATE)
    elif sentence.at(stop) not in ("em", "de", "in"):
        return
    is_an_unknown_place = is_a_trip and stop + 1 < len(sentence.words) and stop + 1 not in sentence.taken
    if places or is_an_unknown_place:
        end = places[0].span.stop if places else stop + 2
        sentence.mark_instead(range(stop, end), _UNRECORDED)
