"""Two legislators, groups, periods, categories or companies side by side."""

from dataclasses import replace
from typing import Any

from bot.answers.filters import Filters
from bot.chat.sentences.context import Context
from bot.chat.sentences.lexicon import Kind
from bot.chat.sentences.periods import all_time
from bot.chat.sentences.reading import Reading
from bot.chat.sentences.rules.leftovers import refuse_doubtful, refuse_unknown_item


def comparison(context: Context) -> Reading | None:
    has = context.has
    is_asked = has("compare") or context.is_of_spending or (has("or") and has("most", "least"))
    is_of_one = len(context.people) == 1 and not (context.names_a_group or context.unknown)
    if is_of_one and has("who") and has("compare") and context.is_of_spending:  # "Quem gastou mais que ela?"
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
    if has("ever") and not own.when:
        own = replace(own, when=all_time(context.composer.this_month))
    other = _other_side(context, own)
    is_of_a_trend = has("growth", "fall") and not (
        context.last and own == Filters(when=own.when) and own.when
    )
    if not other and (not has("compare") or has("a_lot") or is_of_a_trend or context.groupings):
        return None
    refuse_unknown_item(context, own)
    refuse_doubtful(context)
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
    if len(context.people) > 1 or len(context.parties) > 1:
        return False
    if len(context.houses) > 1 and has("compare"):
        return False
    if len(context.states) > 1 and not has("members", "ranking"):
        return False
    is_ordered = has("who", "members", "growth", "fall") and has("most", "least") and not context.people
    return has("ranking") or (is_ordered and (has("growth", "fall") or not has("or", "compare", "between")))


def _other_side(context: Context, own: Filters) -> Filters | None:
    """It differs in the first kind of thing of which the sentence names two."""
    people, periods = context.people, context.sentence.periods
    named: dict[str, list[Any]] = {
        "person": people,
        "party": [] if people else context.parties,
        "state": [] if people else context.states,
        "house": [] if people else context.houses,
        "when": periods,
        "category": context.categories,
        "cnpj": context.sentence.values(Kind.CNPJ, Kind.BRAND),
    }
    if len(periods) > 2:
        return None
    for name, values in named.items():
        if len(values) > 1:
            context.unused += values[2:] if name in ("house", "cnpj") else []
            other = replace(own, **{name: values[1]})
            return replace(other, when=periods[1]) if periods[1:] else other
    if not (own.person and context.has("compare")):
        return None
    party = own.person.party if context.has("its_party") else next(iter(context.parties), "")
    group = replace(own, person=None, party=party, state=next(iter(context.states), ""))
    return replace(group, house=own.person.house) if group.names_people else None


def _with_the_last(context: Context, own: Filters) -> Reading:
    """Where one side is named, or none. With nothing to go by, the command asks for the rest."""
    last = context.last.filters if context.last else Filters()
    if own == Filters() and len(context.remembered) > 1:
        return Reading("compare", Filters(context.remembered[1]), against=Filters(context.remembered[0]))
    is_another = own != Filters() and (own.person != last.person or not own.person or own.when)
    return (
        Reading("compare", last, against=own) if last.names_people and is_another else Reading("compare", own)
    )
