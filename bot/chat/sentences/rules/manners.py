"""Greetings, thanks, insults and accusations. None of them is answered with a name."""

import unicodedata

from bot.answers.filters import Filters
from bot.chat.reply import Interruption
from bot.chat.sentences.context import Context
from bot.chat.sentences.lexicon import Kind, listed
from bot.chat.sentences.reading import Reading
from bot.chat.sentences.sentence import Mark, Sentence

MOST_UNKNOWN_IN_SMALL_TALK = 2  # Words.


def private_people(context: Context) -> Reading | None:
    if context.sentence.marked(Kind.CPF):
        raise context.stop("common.no_cpf")
    return None


def leave_as_it_is(context: Context) -> Reading | None:
    """ "Não para de seguir" and "não quero apagar" ask for nothing to be done."""
    sentence = context.sentence
    denials = {
        mark.span: _denial_of(sentence, mark) for mark in sentence.cues("stop", "halt", "unfollow", "erase")
    }
    meant = [action for action, denial in denials.items() if not denial and action not in denials.values()]
    if any(denials.values()) and not (meant or context.has("asks") or context.unused):
        return context.about("no_change")
    return None


def _denial_of(sentence: Sentence, action: Mark) -> range | None:
    before = action.span.start - 1
    while sentence.at(before) in listed("before_an_action") and not sentence.has_at(before, "stop"):
        before -= 1
    for mark in sentence.cues("negation", "stop"):
        is_a_no = sentence.at(mark.span.start) in listed("denies")
        if before in mark.span and is_a_no and sentence.are_in_one_clause(mark.span.start, action.span.start):
            return mark.span
    return None


def abuse(context: Context) -> Reading | None:
    has, sentence = context.has, context.sentence
    if "complain" in sentence.values(Kind.TOPIC):
        return context.about("complain")
    if has("what_is", "accusation") and has("cases") and not (context.has_subject or has("who")):
        return context.about("cases")
    if has("accusation") and not _asks_for_their_cases(context):
        return _no_verdict(context)
    if has("epithet", "insult") and not _asks_despite_it(context):
        return context.about("accusation" if has("epithet") else "insult")
    is_of_records = has("spending", "costs", "receipts", "cases", "something", "recent") or bool(
        context.categories
    )
    is_of_records |= not listed("odd_things").isdisjoint(sentence.texts) and not context.people
    if has("doubt") and has("who") and has("most") and has("spending", "receipts", "cases"):
        return context.about("case_counts")
    if has("doubt") and (has("who") or not is_of_records) and not has("what_is"):
        return context.about("accusation")
    return None


def _no_verdict(context: Context) -> Reading:
    """It names nobody. A question gets a button for a place's cases, or for the sums of groups."""
    own = context.own_filters
    groupings = [grouping for grouping in context.groupings if grouping in ("parties", "states", "regions")]
    if groupings and context.has("most", "least", "ranking") and not context.people:
        raise _with_their_spending(context, groupings[0])
    is_a_civil_question = "?" in context.sentence.text and not context.has("epithet", "insult")
    if own.party or not (is_a_civil_question and (own.state or own.house)):
        return context.about("accusation")
    composer, place = context.composer, Filters(house=own.house, state=own.state)
    label = f"{composer.say.plain('button.alerts')} · {composer.subject(place)}"
    raise context.stop(
        "about.accusation", context.button(Reading("alerts", place), label), composer.button("help")
    )


def _with_their_spending(context: Context, grouping: str) -> Interruption:
    """The label says only what the list measures, so that it is not taken for the one asked."""
    say, own = context.composer.say, context.own_filters
    label = f"{say.plain('button.spending')} · {say.plain(f'grouping.{grouping}')}"
    ranking = Reading("top", Filters(house=own.house, when=own.when), frozenset({grouping}))
    return context.stop("about.accusation", context.button(ranking, label), context.composer.button("help"))


def _asks_for_their_cases(context: Context) -> bool:
    """In "a Fulana tá limpa ou tem alerta?", the second half can be answered. The first is left unused."""
    sentence = context.sentence
    is_sure = len(context.candidates) == 1 and all(len(people) == 1 for people in context.candidates.values())
    is_of_a_clean_record = all(
        sentence.at(mark.span[-1]) in ("limpo", "limpa", "clean") for mark in sentence.cues("accusation")
    )
    return is_sure and is_of_a_clean_record and context.has("or") and context.has("cases", "odd")


def _asks_despite_it(context: Context) -> bool:
    """A plain question about someone who is named beyond doubt, or a plain wish to be left alone."""
    has = context.has
    is_a_question = (has("how_much") and has("spending")) or (has("asks") and has("voting"))
    is_sure = bool(context.candidates) and all(len(people) == 1 for people in context.candidates.values())
    is_leaving = (
        has("unfollow") or (has("stop") and has("messages", "follow")) or (has("erase") and has("my_data"))
    )
    return (is_a_question and is_sure) or is_leaving


def small_talk(context: Context) -> Reading | None:
    has = context.has
    if sum(map(len, context.unknown)) > MOST_UNKNOWN_IN_SMALL_TALK:
        return None
    if not context.sentence.words and any(
        unicodedata.category(sign) == "So" for sign in context.sentence.text
    ):
        return context.about("agrees")  # An emoji.
    if has("greeting", "start", "introduces"):
        context.unknown = []
        return Reading("start")
    for cue in ("thanks", "goodbye"):
        if has(cue):
            return context.about(cue)
    # Beside a question a blessing is passed over. Alone, it greets.
    if not (context.unknown or has("asks")) and not listed("blesses").isdisjoint(context.sentence.texts):
        return Reading("start")
    is_a_remark = has("agrees", "yes", "no", "negation") and not (
        context.unknown or has("asks") or context.has_subject
    )
    if is_a_remark and context.memory.on_yes and has("no", "negation"):
        return context.about("no_change")
    return context.about("agrees") if is_a_remark else None
