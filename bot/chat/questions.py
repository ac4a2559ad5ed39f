"""Reading a question about spending, and spelling it for a button."""

import re
from dataclasses import replace

from bot.answers.filters import Filters
from bot.answers.spending.question import Grouping, Measure, Order, Question
from bot.chat.parsing.amounts import spell_amounts
from bot.chat.parsing.codes import spell_places
from bot.chat.parsing.vocabulary import FILTERS, Grammar
from bot.chat.query import Query, spell
from bot.chat.request import Request

REAL_TERMS = "ipca"
ALL_HOUSES = "everywhere"
FLAGS = frozenset({*Measure, *Grouping, Order.MOST, Order.LEAST, REAL_TERMS, ALL_HOUSES})
GRAMMAR = Grammar(FILTERS, FLAGS)
VERSUS = r"\s+(?:x|×|vs\.?|versus|contra|against)(?:\s+|$)"


def split_sides(text: str, *separators: str) -> tuple[str, str]:
    """The text before and after the first of these patterns that it has."""
    for separator in separators:
        if found := re.search(separator, text, re.IGNORECASE):
            return text[: found.start()], text[found.end() :]
    return text, ""


def read_sides(request: Request, first: str, second: str) -> tuple[Query, Query]:
    """Each side has what only the other one says: "Fulana 2021 x 2022" and "PT x PL 2022" are whole."""
    waiting = request.read(GRAMMAR, second)
    typed_second = second if waiting.name and not waiting.filters.person else spell(waiting)
    one = request.query(GRAMMAR, first, lambda choice: f"{choice} x {typed_second}".strip())
    other = request.query(GRAMMAR, second, lambda choice: f"{spell(one)} x {choice}")
    return (
        replace(one, filters=_completed(one.filters, other.filters)),
        replace(other, filters=_completed(other.filters, one.filters)),
    )


def _completed(own: Filters, other: Filters) -> Filters:
    filters = replace(
        own,
        category=own.category or other.category,
        without=own.without or other.without,
        cnpj=own.cnpj or other.cnpj,
        when=own.when or other.when,
    )
    # "PT x PL SP" is about one state; "PT x SP" and "Fulana x PT" set one subject against another.
    are_alike = (own.house and other.house) or (own.party and other.party) or (own.state and other.state)
    if own.names_people and not are_alike:
        return filters
    return replace(
        filters,
        person=own.person or other.person,
        house=own.house or other.house,
        party=own.party or other.party,
        state=own.state or other.state,
    )


def question_from(request: Request, query: Query, default: Question) -> Question:
    """The flags' question. Of several flags of a sort the first is taken, and the rest are reported."""
    measures = [measure for measure in reversed(Measure) if measure in query.flags]
    groupings = [grouping for grouping in reversed(Grouping) if grouping in query.flags]
    orders = [order for order in Order if order in query.flags]
    grouping = next(iter(groupings), default.grouping)
    request.leave_out(*measures[1:], *groupings[1:], *orders[1:])
    return Question(
        filters=query.filters,
        measure=next(iter(measures), default.measure),
        grouping=grouping,
        order=next(iter(orders), grouping.usual_order),
        in_real_terms=REAL_TERMS in query.flags,
        page=query.page,
        places=query.places,
        across_houses=ALL_HOUSES in query.flags,
    )


def spell_question(question: Question, default: Question) -> str:
    """All but its page."""
    flags = [
        question.measure if question.measure is not default.measure else "",
        question.grouping if question.grouping is not default.grouping else "",
        question.order if question.order is not question.grouping.usual_order else "",
        REAL_TERMS if question.in_real_terms else "",
        ALL_HOUSES if question.across_houses else "",
        spell_amounts(question.amounts),
        spell_exception(question.but),
        spell_places(question.places),
    ]
    filters, against = question.filters, question.against
    if not against:
        return " ".join(filter(None, [*flags, spell(filters)]))
    return " ".join(
        filter(None, [*flags, spell(filters), "x", spell(_differences(against, filters) or against)])
    )


def spell_exception(but: Filters | None) -> str:
    return f"except {spell(but)}" if but else ""


def _differences(side: Filters, other: Filters) -> Filters | None:
    """The least that `_completed` makes this side of; None if the two are the same."""
    if side.person and other.person and side.person.id == other.person.id:
        side = replace(side, person=other.person)  # Each side has their party of its own period.
    if side == other:
        return None
    changed = {name: value for name, value in vars(side).items() if value != vars(other)[name]}
    least = Filters(**changed)
    return least if _completed(least, other) == side and least != Filters() else side
