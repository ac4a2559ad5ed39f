"""Two things set against each other, and the order of a list, where no one word says so."""

from itertools import pairwise

from bot.chat.sentences.lexicon import Kind, Tag, listed
from bot.chat.sentences.sentence import Sentence

_SIDES = (Kind.NAME, Kind.PARTY, Kind.STATE, Kind.HOUSE, Kind.PERIOD, Kind.CATEGORY, Kind.BRAND)
LONGEST_GAP = 3  # Words between the two ends of an order.


def mark_contrasts(sentence: Sentence) -> None:
    _mark_order(sentence)
    _mark_rivalry(sentence)
    _mark_comparative(sentence)


def _mark_order(sentence: Sentence) -> None:
    """In "do mais caro pro mais barato", the list begins at the first end."""
    for first, last in pairwise(sentence.cues("most", "least")):
        between = range(first.span.stop, last.span.start)
        is_a_span = len(between) <= LONGEST_GAP and not listed("towards").isdisjoint(sentence.phrase(between))
        if first.tag != last.tag and is_a_span:
            sentence.mark_instead(range(first.span.stop, last.span.stop), Tag(Kind.CUE, "ranking"))


def _mark_rivalry(sentence: Sentence) -> None:
    """In "PT contra PL", nobody voted."""
    for mark in [] if sentence.has("voting") or sentence.marked(Kind.BILL) else sentence.cues("against"):
        following = sentence.after_small_words(mark.span.stop)
        for before in sentence.marked_at(mark.span.start - 1, *_SIDES):
            if sentence.marked_at(following, before.tag.kind):
                sentence.mark_instead(mark.span, Tag(Kind.CUE, "compare"))


def _mark_comparative(sentence: Sentence) -> None:
    """As in "o Norte gasta mais com passagens que o Sul", where words come between "mais" and "que"."""
    degrees = [mark.span.start for mark in sentence.cues("most", "least")]
    for place, word in enumerate(sentence.texts):
        if word not in ("que", "than") or not any(start < place for start in degrees):
            continue
        following = sentence.after_small_words(place + 1)
        if sentence.has_at(following, "members") and not sentence.marked_at(following, Kind.HOUSE):
            following = sentence.after_small_words(following + 1)
        kinds = {mark.tag.kind for mark in sentence.marked_at(following, *_SIDES)}
        if any(mark.span.start < place for mark in sentence.marked(*kinds)):
            sentence.mark(range(place, place + 1), Tag(Kind.CUE, "compare"))
