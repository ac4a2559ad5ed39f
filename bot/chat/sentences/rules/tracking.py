""" "Do you track amendments?" asks what the bot covers. It is no request to follow anything."""

from bot.answers.filters import Filters
from bot.chat.sentences.context import Context
from bot.chat.sentences.lexicon import Kind, Tag, listed
from bot.chat.sentences.reading import CONDUCT, Reading
from bot.chat.sentences.rules.topics import written_answer
from bot.chat.sentences.sentence import Sentence
from store.text import fold

_OF_RECORDS = ("spending", "costs", "pays", "receives", "receipts", "cases", "voting", "my_data", *CONDUCT)


def _verb_of_the_bot(sentence: Sentence, verbs: frozenset[str]) -> range | None:
    """From "você" to its verb. "Can you track" and "você acompanha pra mim?" are requests."""
    if not listed("for_me").isdisjoint(sentence.texts):
        return None
    for place, word in enumerate(sentence.words):
        subject = place - 2 if sentence.at(place - 1) in listed("before_the_bots_verb") else place - 1
        is_of_the_bot = sentence.at(subject) in listed("the_bot")
        if (
            not verbs.isdisjoint({word.text, fold(word.typed)})
            and is_of_the_bot
            and sentence.at(subject - 1) not in listed("opens_a_request")
        ):
            return range(subject, place + 1)
    return None


def what_is_tracked(context: Context) -> Reading | None:
    sentence = context.sentence
    if _asks_for_other_data(context):
        return written_answer(context) or context.about("coverage")
    verb = _verb_of_the_bot(sentence, listed("tracks"))
    if not verb or context.has("followed", "what_is", "stop"):
        return None
    sentence.mark_instead(verb, Tag(Kind.FILLER))
    context.unknown = sentence.unknown()
    if answer := written_answer(context):
        return answer
    if not context.people:
        is_narrowed = context.cnpj or context.categories or sentence.marked(Kind.BILL)
        return None if is_narrowed else context.about("coverage")
    # With more, as in "você acompanha os gastos da Fulana?", a later rule shows that.
    is_bare = not (sentence.question_cues or context.categories or sentence.periods)
    return Reading("profile", Filters(context.people[0])) if is_bare else None


def _asks_for_other_data(context: Context) -> bool:
    """ "Você tem dados de lobby?". A word with a capital may be a name, which gets an answer of its own."""
    sentence = context.sentence
    is_of_data = not listed("data").isdisjoint(sentence.texts)
    is_ours = context.has_subject or context.categories or context.has(*_OF_RECORDS)
    may_be_a_name = any(sentence.words[run.start].is_capitalised for run in context.unknown)
    is_asked = is_of_data and _verb_of_the_bot(sentence, listed("has")) is not None
    return is_asked and bool(context.unknown) and not (is_ours or may_be_a_name)
