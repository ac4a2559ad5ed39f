"""Questions that begin from the last answer and ask something else of it."""

from dataclasses import replace

from bot.answers.filters import Filters
from bot.chat.sentences.context import Context
from bot.chat.sentences.lexicon import Kind, Tag, listed
from bot.chat.sentences.reading import Reading


def of_the_others(context: Context) -> Reading | None:
    """After an answer about one member, "e os outros senadores de Pernambuco?" asks it of that group."""
    sentence, last, own = context.sentence, context.last, context.own_filters
    if not (last and last.filters.person and not last.against and (own.state or own.party)):
        return None
    if (
        listed("others").isdisjoint(sentence.texts)
        or sentence.names
        or context.unknown
        or not context.goes_on
    ):
        return None
    if sentence.question_cues - {"a_lot", "spending"} or context.categories or sentence.periods:
        return None
    house = own.house or last.filters.person.house
    group = replace(last.filters, person=None, house=house, party=own.party, state=own.state)
    if last.command == "spending" and not {"media", "mediana", "average"}.isdisjoint(sentence.texts):
        reading = Reading("spending", group)
    elif last.command == "spending" or context.has("spending"):
        reading = Reading("top", group, frozenset({"total"}))
    elif last.command == "profile":
        reading = Reading("start", group)
    elif last.command in ("alerts", "rollcall", "receipts") or last.is_of_conduct:
        reading = replace(last, filters=group)
    else:
        return None
    for mark in sentence.cues("a_lot", "next_page"):
        sentence.mark_instead(mark.span, Tag(Kind.FILLER))
    return reading


def of_a_change(context: Context) -> Reading | None:
    """After a sum of 2017, "aumentou em 2022?" sets the two side by side."""
    last, own = context.last, context.own_filters
    if not (last and last.command == "spending" and last.filters.when and len(context.sentence.periods) == 1):
        return None
    cues = context.sentence.question_cues - {"spending"}
    is_only_a_period = own == Filters(when=own.when) and not (context.unknown or context.groupings)
    if not (cues and cues <= {"growth", "fall"} and is_only_a_period) or context.has("who", "members"):
        return None
    other = replace(last.filters, when=own.when)
    return Reading("compare", last.filters, against=other) if other != last.filters else None


def whether_adjusted(context: Context) -> Reading | None:
    """ "Isso está corrigido pela inflação?" asks for no other figure."""
    sentence, last = context.sentence, context.last
    is_said_of_it = any(
        not listed("is").isdisjoint(sentence.texts[: mark.span.start]) for mark in sentence.cues("real_terms")
    )
    if not (last and is_said_of_it and context.is_bare) or context.has("how_much", "who", "wish"):
        return None
    return last if "ipca" in last.flags else context.about("inflation")


def asks_which_members(context: Context) -> bool:
    """ "Quais deputados?", and no more, is about those of the last answer."""
    texts = [word for word in context.sentence.texts if word not in ("e", "and")]
    return len(texts) == 2 and texts[0] in ("quais", "que", "which") and context.has("members")


def of_the_same_vote(context: Context) -> Reading | None:
    """After a roll call, "quais deputados?", "quem votou igual?" or "o que é esse projeto?"."""
    has, sentence, last = context.has, context.sentence, context.last
    if not (last and last.command == "rollcall" and last.argument) or context.unknown or sentence.names:
        return None
    is_of_its_house = context.houses in ([], [last.filters.house]) or not last.filters.house
    if asks_which_members(context) and is_of_its_house and not last.filters.person:
        filters = replace(last.filters, house=context.own_filters.house)
        return replace(last, filters=filters, flags=last.flags - {"parties", "states"} | {"names"})
    if context.names_a_group or sentence.periods or sentence.marked(Kind.BILL):
        return None
    is_of_the_same_ballot = has("who") and "votou" in sentence.texts and "igual" in sentence.texts
    is_of_its_bill = has("what_is") and has("bill") and not listed("this").isdisjoint(sentence.texts)
    if not (is_of_the_same_ballot or is_of_its_bill):
        return None
    sentence.mark_instead(range(len(sentence.words)), Tag(Kind.FILLER))
    return Reading(
        "rollcall", flags=frozenset({"names"} if is_of_the_same_ballot else ()), argument=last.argument
    )


def against_another_party(context: Context) -> Reading | None:
    """After a party's sum, "how does that compare with the PL?"."""
    last, own = context.last, context.own_filters
    if not (last and last.command == "spending" and last.filters.party and own.party) or context.unknown:
        return None
    if (
        own != Filters(party=own.party)
        or own.party == last.filters.party
        or "compare" not in context.sentence.texts
    ):
        return None
    if context.sentence.question_cues != {"a_lot"}:
        return None
    for mark in context.sentence.cues("a_lot"):
        context.sentence.mark_instead(mark.span, Tag(Kind.FILLER))
    return Reading("compare", last.filters, against=replace(last.filters, party=own.party))
