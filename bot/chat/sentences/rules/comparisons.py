"""Two legislators, groups, periods, categories or companies side by side."""

from dataclasses import replace

from bot.answers.filters import Filters
from bot.chat.sentences.context import Context
from bot.chat.sentences.lexicon import listed
from bot.chat.sentences.periods import all_time
from bot.chat.sentences.reading import Reading
from bot.chat.sentences.rules.leftovers import money_filters, refuse_doubtful, refuse_unknown_item
from bot.chat.sentences.rules.listing import asks_who_changed
from store.months import Period, year_of


def comparison(context: Context) -> Reading | None:
    has = context.has
    is_asked = has("compare") or context.is_of_spending or (has("or") and has("most", "least"))
    is_of_one = len(context.people) == 1 and not (context.names_a_group or context.unknown)
    # "Quem gastou mais que ela?"
    if is_of_one and has("who", "how_many") and has("compare") and context.is_of_spending:
        return Reading("spending", replace(context.filters(), cnpj=""), frozenset({"peers"}))
    if _asks_who_spent_more(context) and context.last:
        last = context.last.filters
        return Reading("compare", last, against=replace(last, person=context.people[-1]))
    if has("its_party") and not is_asked:
        return None
    names_two = any(len(named) > 1 for named in (context.people, context.parties, context.states))
    names_two |= bool(context.people) and max(len(context.categories), len(context.sentence.periods)) > 1
    if not (is_asked or (names_two and not has("members", "lives"))) or _is_a_ranking(context):
        return None
    own = replace(context.own_filters, cnpj=context.cnpj)
    if has("they") and not context.sentence.names and context.memory.filters_before:
        return _with_the_last(context, replace(own, person=None))
    if has("ever") and not own.when:
        own = replace(own, when=all_time())
    if len(context.sentence.periods) > 2 and context.has_one_stretch:
        is_by_year = all(
            isinstance(when, Period) and when == Period.of_year(year_of(when.first))
            for when in context.sentence.periods
        )
        return Reading(
            "top", money_filters(context), frozenset({"total", "years" if is_by_year else "months"})
        )
    if any(len(values) > 2 for values in context.named.values()):
        refuse_doubtful(context)
        return Reading("spending", own)  # Each gets its own figure.
    other = _other_side(context, own)
    is_of_a_trend = has("growth", "fall") and not (
        context.last and own == Filters(when=own.when) and own.when
    )
    if not other and (not has("compare") or has("a_lot") or is_of_a_trend or context.groupings):
        return None
    refuse_unknown_item(context, own)
    refuse_doubtful(context)
    if other and own.cnpj and not other.cnpj:
        return Reading("spending", other, others=(Reading("spending", replace(own, category="")),))
    if other:
        flags = {"vendors", "months", "years"}.intersection(context.groupings[:1])
        return Reading(
            "compare", own, frozenset(flags | ({"ipca"} if has("real_terms") else set())), against=other
        )
    return _with_the_last(context, own)


def _asks_who_spent_more(context: Context) -> bool:
    """After one's spending, "a Fulana gastou mais?" or "… mais que ele?" keeps its period and category."""
    sentence, last = context.sentence, context.last
    if not (last and last.command == "spending" and last.filters.person and len(sentence.names) == 1):
        return False
    is_comparative = sentence.texts[-1] in ("mais", "menos", "more", "less") or (
        context.has("compare") and context.has("he", "she")
    )
    is_narrowed = (
        context.categories or sentence.periods or context.groupings or context.unknown or context.has("asks")
    )
    return is_comparative and not is_narrowed and context.people[-1].ref != last.filters.person.ref


def _is_a_ranking(context: Context) -> bool:
    """Whether it ranks people, though it names two things, as "quem mais gastou em 2020 e 2022" does."""
    has = context.has
    is_of_their_members = any(  # "Os deputados do PT e do PL que mais gastam".
        context.sentence.at(mark.span[-1]) in listed("many")
        for mark in context.sentence.cues("members", "spending")
    )
    if is_of_their_members and has("most", "least") and not (context.people or has("or", "compare")):
        return True
    if len(context.people) > 1 or len(context.parties) > 1:
        return False
    if len(context.houses) > 1 and has("compare"):
        return False
    if len(context.states) > 1 and not has("members", "ranking"):
        return False
    if asks_who_changed(context):
        return True
    is_ordered = has("who", "members", "growth", "fall") and has("most", "least") and not context.people
    return has("ranking") or (is_ordered and (has("growth", "fall") or not has("or", "compare", "between")))


def _other_side(context: Context, own: Filters) -> Filters | None:
    """It differs in the first kind of thing of which the sentence names two."""
    periods = context.sentence.periods
    for name, values in context.named.items():
        if len(values) > 1:
            other = replace(own, **{name: values[1]})
            return replace(other, when=periods[1]) if periods[1:] else other
    if own.cnpj and own.category and context.has("or", "compare"):  # "Uber ou táxi?"
        return replace(own, cnpj="")
    if not (own.person and context.has("compare")):
        return None
    party = own.person.party if context.has("its_party") else next(iter(context.parties), "")
    group = replace(own, person=None, party=party, state=next(iter(context.states), ""))
    return replace(group, house=own.person.house) if group.names_people else None


def _with_the_last(context: Context, own: Filters) -> Reading:
    """Where one side is named, or none. With nothing to go by, the command asks for the rest."""
    last = context.last.filters if context.last else Filters()
    if not own.names_people and (rival := context.memory.rival(context.composer)):
        shared = {field: value for field, value in vars(own).items() if value}
        if replace(rival, **shared) != replace(last, **shared):
            return Reading("compare", replace(rival, **shared), against=replace(last, **shared))
    if own == Filters() and context.last and context.last.against:
        return context.last
    if own == Filters() and len(context.remembered) > 1:
        return Reading("compare", Filters(context.remembered[1]), against=Filters(context.remembered[0]))
    if own.person and context.has("members") and not last.person:  # "Como se compara aos demais senadores?"
        return Reading("spending", own, frozenset({"peers"}))
    is_another = own != Filters() and (own.person != last.person or not own.person or own.when)
    return (
        Reading("compare", last, against=own) if last.names_people and is_another else Reading("compare", own)
    )
