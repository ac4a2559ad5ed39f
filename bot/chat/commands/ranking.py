"""Rankings of spending."""

from dataclasses import replace
from itertools import pairwise

from bot.answers.filters import Amounts, Filters, period_of
from bot.answers.spending.question import Grouping, Measure, Order, Question
from bot.answers.spending.ranking import ranking
from bot.chat.command import Command, Section
from bot.chat.parsing.amounts import spell_amounts, take_amounts
from bot.chat.parsing.vocabulary import Grammar, Slot, grammar_words
from bot.chat.query import MOST_CHARACTERS, Query
from bot.chat.questions import (
    GRAMMAR,
    REAL_TERMS,
    VERSUS,
    question_from,
    read_sides,
    spell_exception,
    split_sides,
)
from bot.chat.request import Request
from bot.chat.views import ranking as view
from store.months import ALL_TIME
from store.text import fold

_OF_EXCEPTIONS = Grammar(frozenset({Slot.PERSON, Slot.PARTY, Slot.STATE}))


def parse(request: Request) -> Question:
    first, second = split_sides(request.text, VERSUS)
    if not second:
        return _of_one_period(request)
    one, other = read_sides(request, first, second)
    later, earlier = sorted([one.filters, other.filters], key=_start, reverse=True)
    flags = one.flags | other.flags | {Measure.GROWTH}
    page, places = max(one.page, other.page), max(one.places, other.places)
    question = _question(request, Query(later, flags=flags, page=page, places=places))
    return replace(question, against=earlier) if question.measure is Measure.GROWTH else question


def _of_one_period(request: Request) -> Question:
    amounts, text = take_amounts(request.text[:MOST_CHARACTERS])
    but, text = _take_exception(request, text)
    taken = f"{spell_amounts(amounts)} {spell_exception(but)}"
    query = request.query(GRAMMAR, text, lambda choice: f"{taken} {choice}".strip())
    if amounts != Amounts() and query.flags.isdisjoint(Measure):  # They are totals, unless said otherwise.
        query = replace(query, flags=query.flags | {Measure.TOTAL})
    question = _question(request, query)
    is_of_sums = question.measure in (Measure.TOTAL, Measure.MONTHLY)
    if is_of_sums:
        question = replace(question, amounts=amounts)
    elif amounts != Amounts():
        request.unused.append(spell_amounts(amounts))
    if is_of_sums and question.grouping.is_of_people:
        return replace(question, but=but)
    request.unused += [request.composer.subject(but)] if but else []
    return question


def _take_exception(request: Request, text: str) -> tuple[Filters | None, str]:
    """The party, state or member's id of "sem PT", and the rest of the text."""
    words = text.split()
    for place, (word, following) in enumerate(pairwise(words)):
        if fold(word) in grammar_words("without"):
            query = request.read(_OF_EXCEPTIONS, following)
            if query.filters.names_people and not query.name:
                return query.filters, " ".join(words[:place] + words[place + 2 :])
    return None, text


def _start(filters: Filters) -> int:
    return period_of(filters.when, ALL_TIME.last).first if filters.when else 0


def _question(request: Request, query: Query) -> Question:
    """Some measures go only with some groupings."""
    if {Grouping.VENDOR, Grouping.PARTY} <= query.flags:
        query = replace(query, flags=query.flags - {Grouping.PARTY, Measure.TOTAL} | {Measure.CONCENTRATION})
    question = question_from(request, query, view.DEFAULT)
    measure, grouping = question.measure, question.grouping
    if measure is Measure.CONCENTRATION:
        request.leave_out(*(query.flags & ({grouping} - {Grouping.VENDOR})), *(query.flags & {REAL_TERMS}))
        order = Order.LEAST if question.order is Order.LEAST else Order.MOST
        return replace(question, grouping=Grouping.VENDOR, order=order, in_real_terms=False)
    is_unfit_growth = measure is Measure.GROWTH and grouping.is_of_time
    if is_unfit_growth or (measure is Measure.MONTHLY and not grouping.is_of_people):
        request.leave_out(*query.flags & {measure})
        return replace(question, measure=Measure.TOTAL)
    return question


COMMANDS = [
    Command(
        name="top", pt="ranking", parse=parse, answer=ranking, view=view.ranking, section=Section.SPENDING
    )
]
