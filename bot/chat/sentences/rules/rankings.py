"""Who, or what, had the most or the least money."""

from dataclasses import replace
from math import ceil

from bot.answers.filters import Filters, When, period_of
from bot.answers.spending.ranking import PER_PAGE
from bot.chat.questions import ALL_HOUSES
from bot.chat.sentences.context import Context
from bot.chat.sentences.lexicon import Kind, listed
from bot.chat.sentences.memory import filters_in
from bot.chat.sentences.reading import Reading
from bot.chat.sentences.rules.inheriting import of_the_last_two, split_of_the_last, within_the_last
from bot.chat.sentences.rules.leftovers import money_filters
from bot.chat.sentences.rules.listing import amounts_of_a_list, asks_who_changed, asks_who_sold, is_asked
from store.facts import STATES
from store.months import MONTHS_IN_YEAR, Period, year_of

_OF_PEOPLE = ("", "parties", "states", "regions", "houses")


def _asks_for_their_largest(context: Context) -> bool:
    """After someone's spending, "qual foi o maior gasto?" is still about them."""
    last = context.last
    is_of_people = context.has("who", "ranking", "everything")
    return bool(last and last.filters.person) and context.is_bare and context.has("asks") and not is_of_people


def _grouping(context: Context) -> str:
    has, sentence, groupings = context.has, context.sentence, context.groupings
    context.unused += [
        sentence.typed(mark.span)
        for mark in sentence.marked(Kind.GROUPING)
        if mark.tag.value in groupings[1:]
    ]
    if groupings:
        return groupings[0]
    is_of_one = bool(context.people) or not has("who", "most", "least", "ranking")
    if is_of_one and has("growth", "fall"):
        return "years"
    is_a_benefit = context.categories == ["housing"]  # It is the members who get it.
    if has("receives") and not (context.cnpj or has("members") or is_a_benefit):
        return "vendors"
    if context.people and has("who") and (has("pays") or asks_who_sold(context)):
        return "vendors"
    if context.people or _asks_for_their_largest(context):
        return "categories"
    is_of_the_same_list = context.goes_on or (has("growth", "fall", "among_them") and context.is_bare)
    if context.last and is_of_the_same_list and not has("members"):
        return min(context.last.flags & {"parties", "states", "vendors", "categories"}, default="")
    return ""


def _measure(context: Context, grouping: str, filters: Filters) -> set[str]:
    """A named period asks for its total. But the least total is only that of whoever sat for least time."""
    has = context.has
    if asks_who_changed(context):
        one, other = (period_of(when, context.composer.this_month) for when in context.sentence.periods)
        return {"growth"} if has("most") == (one.first > other.first) else {"growth", "least"}
    if has("growth", "fall") and grouping not in ("months", "years"):
        return {"growth", "least"} if has("fall") else {"growth"}
    counted = "most_offices" if grouping == "vendors" else "most_records"
    if has(counted) and not context.sentence.bounds:
        return {"count", "least"} if has("least") else {"count", "most"}
    is_total = (
        has("total") or grouping not in _OF_PEOPLE or bool(amounts_of_a_list(context) and not has("monthly"))
    )
    if has("least") or (has("negation") and not has("most")):
        return {"least", "total"} if is_total else {"least"}
    if grouping in ("months", "years") and has("most"):
        return {"total", "most"}
    if is_total or filters.cnpj:
        return {"total"}
    if amounts_of_a_list(context):
        return {"monthly"}
    is_per_member = has("monthly", "median") or (bool(grouping) and _ranks_by_members(context))
    return {"total"} if filters.when and not is_per_member else set()


def _ranks_by_members(context: Context) -> bool:
    """ "O estado com os deputados mais caros" is not the one with the most deputies."""
    sentence = context.sentence
    members = [mark for mark in sentence.cues("members") if sentence.at(mark.span[-1]) in listed("many")]
    return any(
        sentence.has_at(most.span.start, "costs")
        or any(mark.span.start < most.span.start for mark in members)
        for most in sentence.cues("most")
    )


def _places_the_vendors(context: Context) -> bool:
    """As "empresas de Goiás" does. A state narrows only who paid."""
    sentence = context.sentence
    return not context.has("members") and any(
        sentence.marked_at(mark.span.start - 2, Kind.GROUPING)
        or sentence.at(mark.span.start - 1) in ("em", "no", "na", "in")
        for mark in sentence.marked(Kind.STATE, Kind.TOWN)
    )


def place_of_a_group(context: Context) -> Reading | None:
    """ "O PL é o que mais gasta?" ranks the parties, and not its members."""
    has, sentence = context.has, context.sentence
    marks = sentence.marked(Kind.PARTY, Kind.STATE)
    if len(marks) != 1 or context.people or context.groupings or has("members"):
        return None
    [mark] = marks
    around = {sentence.at(mark.span.stop), sentence.at(mark.span.start - 2)}
    is_a_complement = sentence.at(mark.span.start - 1) in listed("preposition")
    is_the_subject = not (is_a_complement or listed("copula").isdisjoint(around))
    is_of_its_place = not listed("of_a_place_in_a_list").isdisjoint(sentence.texts)
    is_ranked = has("ranking") or (has("most", "least") and (context.is_of_spending or context.categories))
    if not (is_ranked and (is_the_subject or is_of_its_place)):
        return None
    filters = replace(money_filters(context), party="", state="")
    of_a_place = "states" if mark.tag.value in STATES else "regions"
    grouping = "parties" if mark.tag.kind is Kind.PARTY else of_a_place
    return Reading("top", filters, frozenset({grouping, *_measure(context, grouping, filters)}))


def _is_of_all_houses(context: Context, filters: Filters) -> bool:
    """One house's list would be taken for all who passed an amount, or all of whom the last answer spoke."""
    is_after_one_houses_list = bool(context.last and context.last.command == "start")
    is_of_them_all = context.has("among_them") and not is_after_one_houses_list
    is_of_everyone = is_of_them_all or context.has("nation") or bool(amounts_of_a_list(context))
    return context.names_both_houses or (is_of_everyone and not filters.house)


def _filters(context: Context, grouping: str) -> Filters:
    has = context.has
    if not grouping and context.chosen_line and context.last and context.last.flags & {"parties", "states"}:
        return filters_in(
            context.composer, context.chosen_line.partition(" ")[2]
        )  # "Quem mais, no primeiro?"
    is_of_all_vendors = has("receives") and has("most") and not (context.goes_on or has("that"))
    filters = money_filters(
        context, is_of_everyone=grouping in _OF_PEOPLE or has("ranking") or is_of_all_vendors
    )
    return split_of_the_last(context, filters, grouping) if grouping else within_the_last(context, filters)


def _ends_of_a_change(context: Context, filters: Filters) -> list[When]:
    """The two periods that are named, or the first and last of a range of whole years. Or else none."""
    periods, when = context.sentence.periods, filters.when
    if len(periods) == 2:
        context.use(Kind.PERIOD)
        return periods
    if not isinstance(when, Period):
        return []
    first, last = (Period.of_year(year_of(month)) for month in (when.first, when.last))
    return [first, last] if first != last and when == Period(first.first, last.last) else []


def _page_asked(context: Context) -> str:
    """That of "o 15º"."""
    place = int(context.sentence.first(Kind.ORDINAL) or 0)
    return f"p{ceil(place / PER_PAGE)}" if place > PER_PAGE else ""


def ranking(context: Context) -> Reading | None:
    has, last, periods = context.has, context.last, context.sentence.periods
    if not is_asked(context):
        return None
    if comparison := of_the_last_two(context):
        return comparison
    grouping = _grouping(context)
    filters = _filters(context, grouping)
    flags = {grouping, *_measure(context, grouping, filters), "ipca" if has("real_terms") else ""} - {""}
    if last and last.command == "top" and filters == Filters() and "growth" in flags:
        filters = last.filters
    asks_for_a_change = grouping == "years" and has("growth", "fall")
    if asks_for_a_change and not context.groupings and (ends := _ends_of_a_change(context, filters)):
        # Two periods' totals may be of unlike months. A comparison says so, and gives their means.
        one, other = (replace(filters, when=end) for end in ends)
        return Reading("compare", one, against=other)
    if asks_for_a_change and isinstance(when := filters.when, Period):
        # Whether one year's spending grew shows only beside the year before.
        filters = replace(
            filters, when=Period(min(when.first, when.last + 1 - 2 * MONTHS_IN_YEAR), when.last)
        )
    if not grouping and _is_of_all_houses(context, filters):
        flags.add(ALL_HOUSES)
    if "growth" in flags and len(periods) == 2:
        context.use(Kind.PERIOD)
        return Reading(
            "top", replace(filters, when=periods[0]), frozenset(flags), against=Filters(when=periods[1])
        )
    if grouping == "vendors" and filters.state and _places_the_vendors(context):
        context.notes.append("heard.state_of_payers")
    if context.last and context.last.command == "start" and has("among_them", "they") and not grouping:
        context.notes.append("heard.members_then")
    if has("negation") and "least" in flags and not has("least"):
        context.notes.append("heard.zeros_first")
    but = context.take_exception() if grouping in _OF_PEOPLE and not flags & {"growth", "count"} else ""
    argument = f"{but} {_page_asked(context)}".strip()
    return Reading("top", filters, frozenset(flags), argument, amounts=amounts_of_a_list(context))
