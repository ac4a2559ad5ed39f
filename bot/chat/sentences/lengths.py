"""How many places a list is asked to have: "top 5", "os três que mais gastam"."""

from dataclasses import replace

from bot.answers.pages import MOST_PLACES
from bot.chat.sentences.context import Context
from bot.chat.sentences.lexicon import Kind, listed
from bot.chat.sentences.reading import LISTS, Reading
from bot.chat.sentences.sentence import Mark, Sentence

_OF_ITEMS = ("most", "least", "best", "worst", "ranking", "members", "who", "receipts", "recent", "spending")


def with_its_length(context: Context, reading: Reading) -> Reading:
    sentence = context.sentence
    counts = [int(mark.tag.value) for mark in sentence.marked(Kind.NUMBER) if _counts_places(sentence, mark)]
    if reading.command not in LISTS or len(counts) != 1:
        return reading
    return of_length(reading, counts[0])


def of_length(reading: Reading, count: int) -> Reading:
    """A longer list than a page is answered by its pages."""
    return replace(reading, places=count if count < MOST_PLACES else 0)


def _counts_places(sentence: Sentence, number: Mark) -> bool:
    before, after = number.span.start - 1, number.span.stop
    if sentence.has_at(before, "ranking"):
        return True
    # "Qual dos dois gasta mais?" chooses among some that may be anywhere in the list.
    is_a_choice = sentence.at(before) in listed("of") and not sentence.has_at(before - 1, "ranking")
    is_before_an_item = (
        sentence.at(after) in ("que", "that", "com")
        or sentence.has_at(after, *_OF_ITEMS)
        or sentence.marked_at(after, Kind.GROUPING, Kind.CATEGORY)
    )
    return bool(is_before_an_item) and not is_a_choice and sentence.at(after) not in listed("verb_of_many")
