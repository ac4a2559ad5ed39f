"""Who, or what, had the most or the least money."""

from dataclasses import replace
from math import ceil

from bot.answers.filters import ANY_SPENDING, Amounts, Filters, period_of
from bot.answers.spending.ranking import PER_PAGE
from bot.chat.parsing.amounts import spell_amounts
from bot.chat.questions import ALL_HOUSES
from bot.chat.sentences.amounts import amounts_in
from bot.chat.sentences.context import Context
from bot.chat.sentences.lexicon import Kind, listed
from bot.chat.sentences.reading import Reading
from bot.chat.sentences.rules.leftovers import money_filters
from store.facts import STATES
from store.facts.states import REGIONS
from store.months import MONTHS_IN_YEAR, Period, year_of
from store.text import fold

_OF_PEOPLE = ("", "parties", "states", "regions", "houses")


def _amounts(context: Context) -> str:
    """Those within which people or companies are listed. To count them, any spending will do."""
    sentence = context.sentence
    is_of_money = context.is_of_spending or context.has("receives", "who") or bool(context.categories)
    if sentence.bounds:
        is_of_many = context.has("who", "members", "how_many", "ranking") or context.groupings
        return spell_amounts(amounts_in(sentence)) if is_of_many else ""
    is_counted = any(
        sentence.has_at(mark.span.stop, "members") or sentence.marked_at(mark.span.stop, Kind.GROUPING)
        for mark in sentence.cues("how_many")
    )
    if not (is_counted and (is_of_money or "vendors" in context.groupings)):
        return ""
    return spell_amounts(Amounts(most_cents=0) if context.has("negation") else ANY_SPENDING)


def asks_who_changed(context: Context) -> bool:
    """As "quem gastou mais em 2022 do que em 2020?" does."""
    is_of_two_periods = len(context.sentence.periods) == 2 and not context.people
    return (
        is_of_two_periods and context.has("who") and context.has("compare") and context.has("most", "least")
    )


def _asks_who_sold(context: Context) -> bool:
    """As "quem faz a divulgação da Fulana?" and "de quem ela alugou carro?" do."""
    sentence = context.sentence
    is_a_companion = any(sentence.at(name.span.start - 2) == "com" for name in sentence.names)
    is_of_a_sum = context.has("spending", "most", "least", "compare", "a_lot")
    return bool(context.categories) and not (is_of_a_sum or is_a_companion)


def _asks_for_their_largest(context: Context) -> bool:
    """After someone's spending, "qual foi o maior gasto?" is still about them."""
    last = context.last
    is_of_people = context.has("who", "ranking", "everything")
    return bool(last and last.filters.person) and context.is_bare and context.has("asks") and not is_of_people


def _is_asked(context: Context) -> bool:
    has, groupings = context.has, context.groupings
    if has("a_lot") and not has("who"):
        return False
    is_ordered = has("most", "least", "ranking")
    if (_amounts(context) or has("most_records", "most_offices")) and not context.people and not context.cnpj:
        return True
    if is_ordered and groupings and has("monthly"):
        return True
    last = context.last
    is_of_a_groups_sum = last and last.command in ("spending", "vendor") and not last.filters.person
    if (
        is_of_a_groups_sum
        and has("who")
        and context.is_bare
        and (is_ordered or has("that"))
        and not context.unknown
    ):
        return True  # "Qual deles mais?"
    is_of_an_item = bool(context.categories or context.cnpj)
    if "vendors" in groupings or "categories" in groupings:
        is_of_money = context.is_of_spending or has("receives", "costs", "favourite")
        return (
            is_ordered
            or is_of_money
            or context.has_subject
            or has("he", "she")
            or context.goes_on
            or (bool(last) and has("receipts", "pays"))
        )
    if (context.has_subject or (last and has("receipts"))) and not {"months", "years"}.isdisjoint(groupings):
        return True
    is_from_them = has("receives") and any(
        context.sentence.at(name.span.start - 1) in ("do", "da", "from") for name in context.sentence.names
    )
    if (
        context.people
        and not groupings
        and has("who")
        and (has("pays") or is_from_them or _asks_who_sold(context))
    ):
        return True
    if context.people and not groupings:
        is_an_epithet = any(
            context.sentence.has_at(mark.span.start, "spending") for mark in context.sentence.cues("most")
        )
        is_of_their_place = is_of_an_item or is_an_epithet or has("who", "what_is", "ranking")
        is_of_their_largest = has("most") and has("spending") and not is_of_their_place
        return is_of_their_largest or (has("growth", "fall") and has("spending"))
    if (
        has("who")
        and has("receives")
        and (
            has("costs", "quota", "that")
            or (context.last and context.is_bare)
            or (context.names_a_group and has("most"))
        )
        and not context.cnpj
    ):
        return True
    if is_ordered and len(context.sentence.words) == 1 and not has("ranking"):
        return False
    if is_ordered:
        is_of_someone = bool(groupings) or context.has_subject or has("who", "receives")
        is_named = has("ranking") and (
            is_of_someone
            or is_of_an_item
            or bool(context.sentence.marked(Kind.NUMBER, Kind.PERIOD))
            or has("spending")
            or "ranking" in fold(context.sentence.text)
        )
        is_named |= (
            bool(context.sentence.marked_at(0, Kind.NUMBER)) and context.has_subject
        )  # "3 maiores do PL".
        return is_named or context.is_of_spending or (is_of_an_item and is_of_someone)
    is_of_who = has("who") and not context.cnpj
    if has("growth", "fall") and context.is_bare and last and last.command == "spending":
        return True
    if (
        has("growth", "fall")
        and context.is_bare
        and last
        and last.command == "top"
        and not last.is_of_conduct
    ):
        return True
    if has("growth", "fall") or (has("negation") and has("members")):
        return context.is_of_spending
    return (context.is_of_spending or is_of_an_item) and (bool(groupings) or is_of_who)


def _goes_on(context: Context) -> bool:
    """After a list, "quem cresceu mais?" is of the same list."""
    return context.goes_on or (context.has("growth", "fall") and context.is_bare)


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
    if (has("receives") and not (context.cnpj or has("members") or is_a_benefit)) or (
        context.people and has("who") and (has("pays") or _asks_who_sold(context))
    ):
        return "vendors"
    if context.people or _asks_for_their_largest(context):
        return "categories"
    last = context.last
    kept = (
        last.flags & {"parties", "states", "vendors", "categories"} if last and _goes_on(context) else set()
    )
    return "" if has("members") else min(kept, default="")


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
    is_total = has("total") or grouping not in _OF_PEOPLE or bool(_amounts(context) and not has("monthly"))
    if has("least") or (has("negation") and not has("most")):
        return {"least", "total"} if is_total else {"least"}
    if grouping in ("months", "years") and has("most"):
        return {"total", "most"}
    if is_total or filters.cnpj:
        return {"total"}
    if _amounts(context):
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


def _is_of_the_two_compared(context: Context) -> bool:
    """ "Quem gastou mais?", also "por deputado", which a comparison gives too."""
    own = context.own_filters
    is_bare = (replace(own, house="") if context.has("monthly") else own) == Filters()
    is_of_others = context.groupings or context.has("members", "ranking", "everything")
    return (
        is_bare
        and not is_of_others
        and bool(context.last and context.last.command == "compare" and context.last.against)
    )


def _of_the_last_two(context: Context) -> Reading | None:
    """After one's spending and then another's, "quem gastou mais?" is about the two."""
    sentence, rival = context.sentence, context.memory.rival(context.composer)
    is_between_two = (
        context.has("they", "among_them")
        or (context.has("monthly") and context.has("asks") and not context.has("who"))
        or (
            context.has("growth", "fall")
            and bool(context.last and rival and rival.when != context.last.filters.when)
        )
        or sentence.texts[-1] in ("mais", "menos", "more", "less")
    )
    is_bare = not (
        sentence.names or context.names_a_group or context.groupings or context.categories or sentence.periods
    )
    if context.last and rival and is_between_two and is_bare and not context.has("members", "everything"):
        return Reading("compare", rival, against=context.last.filters)
    return None


def within_the_last(context: Context, filters: Filters) -> Filters:
    """After a party's spending, "quem mais gastou?" is about the same."""
    last = context.last
    if (
        not last
        or not context.is_a_fragment
        or filters.names_people
        or context.has("everything", "ranking", "members")
    ):
        return filters
    if last.command == "spending" and "gastou" in context.sentence.texts:
        filters = replace(filters, when=filters.when or last.filters.when)
    if last.command in ("spending", "start") and not last.filters.person:
        return replace(filters, house=last.filters.house, party=last.filters.party, state=last.filters.state)
    return filters


def _split_of_the_last(context: Context, filters: Filters, grouping: str) -> Filters:
    """After a group's spending, "qual estado mais gastou?" splits the same sum. "Gasta" asks in general."""
    last = context.last
    is_of_a_sum = (
        last and last.command in ("spending", "top") and not (last.filters.person or last.is_of_conduct)
    )
    is_past = not listed("past_of_money").isdisjoint(context.sentence.texts)
    if not (last and is_of_a_sum and is_past and filters == Filters()) or context.has("everything"):
        return filters
    return without_filter_of(grouping, last.filters)


def without_filter_of(grouping: str, filters: Filters) -> Filters:
    """A list of parties within one party would have one line."""
    if grouping in _OF_PEOPLE:
        filters = replace(filters, person=None)
    match grouping:
        case "parties":
            return replace(filters, party="")
        case "states" | "regions":
            return (
                filters if filters.state in REGIONS and grouping == "states" else replace(filters, state="")
            )
        case "houses":
            return replace(filters, house="")
        case "categories":
            return replace(filters, category="")
        case "years" if isinstance(filters.when, Period) and year_of(filters.when.first) == year_of(
            filters.when.last
        ):
            return replace(filters, when=None)
    return filters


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
    sentence = context.sentence
    marks = sentence.marked(Kind.PARTY, Kind.STATE)
    if (
        len(marks) != 1
        or context.people
        or context.has("members")
        or not context.has("most", "least", "ranking")
    ):
        return None
    [mark] = marks
    is_the_subject = sentence.at(mark.span.start - 1) not in listed("preposition") and (
        sentence.at(mark.span.stop) in listed("copula")
        or sentence.at(mark.span.start - 2) in listed("copula")
    )
    is_of_its_place = not listed("of_a_place_in_a_list").isdisjoint(sentence.texts)
    is_of_money = context.is_of_spending or context.categories or context.has("ranking")
    if not (is_of_money and (is_the_subject or is_of_its_place)) or set(context.groupings):
        return None
    filters = replace(money_filters(context), party="", state="")
    grouping = (
        "parties" if mark.tag.kind is Kind.PARTY else "states" if mark.tag.value in STATES else "regions"
    )
    return Reading("top", filters, frozenset({grouping, *_measure(context, grouping, filters)}))


def _is_of_all_houses(context: Context, filters: Filters) -> bool:
    """One house's list would be taken for all who passed an amount, or all of whom the last answer spoke."""
    is_of_everyone = context.has("among_them", "nation") or bool(_amounts(context))
    return context.names_both_houses or (is_of_everyone and not filters.house)


def take_exception(context: Context) -> str:
    marks = context.sentence.marked(Kind.BUT)
    if len(marks) != 1:
        return ""
    context.unused = [words for words in context.unused if words != context.sentence.typed(marks[0].span)]
    return f"except {marks[0].tag.value}"


def ranking(context: Context) -> Reading | None:
    has, periods = context.has, context.sentence.periods
    if not _is_asked(context):
        return None
    if _is_of_the_two_compared(context):
        return context.last
    if comparison := _of_the_last_two(context):
        return comparison
    grouping = _grouping(context)
    is_general = (
        grouping in _OF_PEOPLE
        or has("ranking")
        or (has("receives") and has("most") and not (context.goes_on or has("that")))
    )
    filters = money_filters(context, is_of_everyone=is_general)
    filters = (
        _split_of_the_last(context, filters, grouping) if grouping else within_the_last(context, filters)
    )
    flags = frozenset(
        filter(None, [grouping, *_measure(context, grouping, filters), "ipca" if has("real_terms") else ""])
    )
    if context.last and context.last.command == "top" and filters == Filters() and "growth" in flags:
        filters = context.last.filters
    if grouping == "years" and has("growth", "fall") and isinstance(when := filters.when, Period):
        # Whether one year's spending grew shows only beside the year before.
        filters = replace(
            filters, when=Period(min(when.first, when.last + 1 - 2 * MONTHS_IN_YEAR), when.last)
        )
    if not grouping and _is_of_all_houses(context, filters):
        flags |= {ALL_HOUSES}
    if "growth" in flags and len(periods) == 2:
        named = [context.sentence.typed(mark.span) for mark in context.sentence.marked(Kind.PERIOD)]
        context.unused = [words for words in context.unused if words not in named]
        return Reading("top", replace(filters, when=periods[0]), flags, against=Filters(when=periods[1]))
    if grouping == "vendors" and filters.state and _places_the_vendors(context):
        context.notes.append("heard.state_of_payers")
    but = take_exception(context) if grouping in _OF_PEOPLE and not flags & {"growth", "count"} else ""
    place = int(context.sentence.first(Kind.ORDINAL) or 0)
    page = f"p{ceil(place / PER_PAGE)}" if place > PER_PAGE else ""
    return Reading("top", filters, flags, f"{but} {page}".strip(), amounts=_amounts(context))
