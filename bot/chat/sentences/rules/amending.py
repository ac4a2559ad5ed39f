"""The last question, with the filters and flags that a follow-up changes."""

from dataclasses import replace

from bot.answers.filters import Filters, MonthsOfYear, When
from bot.answers.spending.question import Grouping
from bot.chat.parsing.amounts import spell_amounts
from bot.chat.parsing.dates import Moment, when_of
from bot.chat.sentences.amounts import amounts_in
from bot.chat.sentences.context import Context
from bot.chat.sentences.lexicon import Kind, Tag, listed
from bot.chat.sentences.reading import CONDUCT, Reading
from bot.chat.sentences.rules.inheriting import without_filter_of
from store.facts import HOUSES
from store.months import Period, year_of

_TAKE_NO_PERIOD = ("profile", "start", "follow", "unfollow", "similar")
_SPLITS_OF_A_VOTE = frozenset(
    {"ayes", "noes", "abstention", "absence", "names", "sides", "parties", "states"}
)
_OF_ONES_MONEY = frozenset({"categories", "vendors", "months", "years"})
_OF_PEOPLE = frozenset({"person", "house", "party", "state"})  # Fields of `Filters`.
# Commands whose money can be split by a grouping.
_SUMMED = ("spending", "receipts", "export", "vendor", "profile", "start")


def _with_people(context: Context, last: Reading) -> Filters:
    has, own, filters = context.has, context.own_filters, last.filters
    if own.person:
        # "E ela?", alone, means the one before.
        is_the_other = not context.sentence.names and own == Filters(filters.person)
        person = next(iter(context.remembered[1:]), own.person) if is_the_other else own.person
        return replace(filters, person=person, house="", party="", state="")
    if own.names_people:
        kept = filters if _narrows(context, last) else Filters(house=filters.house)
        house = own.house or kept.house
        state = "" if house and HOUSES[house].state else own.state or kept.state
        return replace(filters, person=None, house=house, party=own.party or kept.party, state=state)
    is_of_all_things = (
        filters.category or filters.cnpj or has("total", "any_kind") or last.command == "spending"
    )
    if has("everything") and not is_of_all_things:
        return replace(filters, person=None, party="", state="")
    return filters


def _narrows(context: Context, last: Reading) -> bool:
    """ "E o PT?" after a state asks about the party. "Só do PT" narrows, as anything does in a list."""
    own, one, other = context.own_filters, last.filters, last.against
    if other and not one.person:  # After two parties, a state narrows both.
        is_a_new_side = (own.party and one.party != other.party) or (own.state and one.state != other.state)
        return not is_a_new_side
    return context.has("only") or last.command in ("top", "start") or not (own.party or own.state)


def _with_things(context: Context, last: Reading, filters: Filters) -> Filters:
    """Its category and its company."""
    has, sentence, own = context.has, context.sentence, context.own_filters
    named = context.category_marks
    if has("any_kind"):
        for mark in named:  # "Tira o filtro de combustível" names what it drops.
            sentence.mark_instead(mark.span, Tag(Kind.FILLER))
        return replace(filters, category="", without=frozenset())
    if own.category in filters.without and sentence.at(named[0].span.start - 1) in listed("including"):
        sentence.mark_instead(named[0].span, Tag(Kind.FILLER))
        return replace(filters, without=filters.without - {own.category})
    is_widened = has("everything") or (has("total") and last.command == "spending")
    if own.category or own.without or context.cnpj or is_widened:
        return replace(filters, category=own.category, cnpj=context.cnpj, without=own.without)
    return filters


def _period(context: Context, before: When | None) -> When | None:
    """After a question about 2022, "e em março?" is March of 2022."""
    when = context.own_filters.when
    if isinstance(before, Period) and isinstance(when, MonthsOfYear) and when.last:
        return when_of(Moment(year_of(before.last), when.first), Moment(0, when.last), is_since=False)
    if isinstance(before, Period) and context.has("whole_year") and not when:
        return Period.of_year(year_of(before.last))
    return when or before


def with_filters(context: Context, last: Reading) -> Reading:
    own = context.own_filters
    filters = _with_things(context, last, _with_people(context, last))
    filters = replace(
        filters,
        party="" if context.has("any_party") else filters.party,
        state="" if context.has("any_state") else filters.state,
        when=_period(context, filters.when),
    )
    if another := _another_question(last, replace(own, cnpj=context.cnpj), filters):
        return another
    if last.against:
        return _with_sides(last, last.against, filters)
    if last.command in ("receipts", "top") and context.sentence.bounds:
        last = replace(last, amounts=spell_amounts(amounts_in(context.sentence)))
    if last.command == "top" and not last.is_of_conduct and (but := context.take_exception()):
        last = replace(last, argument=but)
    if last.command == "receipts" and own.when:
        last = replace(last, argument="")  # Its day.
    if last.command == "rollcall" and own.person:
        last = replace(last, flags=last.flags - _SPLITS_OF_A_VOTE)
    return replace(last, filters=filters)


def _another_question(last: Reading, own: Filters, filters: Filters) -> Reading | None:
    """Where the last command cannot take the new filters."""
    is_of_money = bool(own.category or own.without or own.cnpj)
    if (is_of_money and last.is_of_votes) or (last.command in _TAKE_NO_PERIOD and (is_of_money or own.when)):
        return Reading("spending", filters)
    if last.command == "top" and own.person and not (last.is_of_conduct or last.flags & _OF_ONES_MONEY):
        return Reading("spending", filters)
    if last.command == "top" and "categories" in last.flags and own.category:
        return Reading("spending", filters)
    if last.command == "vendor" and not filters.cnpj:
        return Reading("top", filters, frozenset({"total", "vendors"}))
    if last.command in ("profile", "start"):
        return Reading("profile", Filters(filters.person)) if filters.person else Reading("start", filters)
    return None


def _with_sides(last: Reading, against: Filters, changed: Filters) -> Reading:
    """What both sides share changes in both. What tells them apart changes in the second."""
    one, other = vars(last.filters), vars(against)
    changes = {field: value for field, value in vars(changed).items() if value != one[field]}
    shared = {field: value for field, value in changes.items() if one[field] == other[field]}
    is_another_subject = not _OF_PEOPLE.isdisjoint(changes.keys() - shared.keys())
    if is_another_subject:
        changes |= {field: vars(changed)[field] for field in _OF_PEOPLE}
        shared = {field: value for field, value in shared.items() if field not in _OF_PEOPLE}
    return replace(last, filters=replace(last.filters, **shared), against=replace(against, **changes))


def with_flags(context: Context, reading: Reading) -> Reading:
    has = context.has
    lists_ones_votes = reading.command == "votes" and not reading.flags.isdisjoint(CONDUCT)
    if lists_ones_votes and (context.groupings or not reading.filters.person):
        reading = replace(reading, command="top")
    reading = _with_grouping(context, reading)
    if reading.command == "spending":
        reading = _of_the_same_sum(context, reading)
    if reading.command == "top":
        reading = replace(reading, flags=_with_order(context, reading))
    if reading.command == "rollcall" and has("names"):
        reading = replace(reading, flags=reading.flags - _SPLITS_OF_A_VOTE | {"names"})
    if reading.command == "alerts":
        reading = replace(reading, argument=context.sentence.first(Kind.SIGNAL) or reading.argument)
    return replace(reading, flags=reading.flags | {"ipca"}) if has("real_terms") else reading


def _with_grouping(context: Context, reading: Reading) -> Reading:
    if not context.groupings or reading.command not in (*_SUMMED, "top", "rollcall", "compare"):
        return reading
    grouping = context.groupings[0]
    if reading.command in _SUMMED:
        reading = replace(reading, command="top", flags=frozenset({"total"}))
    if reading.command != "compare" and context.is_bare:
        reading = replace(reading, filters=without_filter_of(grouping, reading.filters))
    return replace(reading, flags=reading.flags - set(Grouping) | {grouping})


def _of_the_same_sum(context: Context, reading: Reading) -> Reading:
    has = context.has
    if has("monthly") and not {"mes", "month"}.isdisjoint(context.sentence.texts):
        return Reading("top", reading.filters, frozenset({"total", "months"}))
    if has("monthly") and has("members") and not reading.filters.person:
        return Reading("top", reading.filters)
    if has("real_terms"):
        return Reading("top", reading.filters, frozenset({"total", "years"}))
    return replace(reading, flags=frozenset({"share"})) if has("portion") else reading


def _with_order(context: Context, reading: Reading) -> frozenset[str]:
    """A ranking's flags, with the end and the measure that are asked for."""
    has, flags = context.has, reading.flags
    if has("total", "monthly") and not reading.is_of_conduct and "months" not in flags:
        flags = flags - {"total", "monthly"} | {"total" if has("total") else "monthly"}
    if not has("least", "most", "best", "worst"):
        return flags
    is_more_better = not flags.isdisjoint({"turnout", "loyalty"})
    is_least = has("least") or has("worst" if is_more_better else "best")
    if is_least and not (has("reverse") and "least" in flags):
        # The least total is only that of whoever sat for least time.
        is_by_month = flags.isdisjoint(Grouping) and not (
            has("total") or reading.filters.cnpj or reading.amounts
        )
        return flags - ({"most", "total"} if is_by_month else {"most"}) | {"least"}
    is_of_time = not flags.isdisjoint({"months", "years"})  # Otherwise they stand in order of time.
    return flags - {"most", "least"} | ({"most"} if is_of_time else set())
