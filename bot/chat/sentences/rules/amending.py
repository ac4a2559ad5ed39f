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
from bot.chat.sentences.rules.rankings import take_exception, without_filter_of
from store.facts import HOUSES
from store.months import Period, year_of

_TAKE_NO_PERIOD = ("profile", "start", "follow", "unfollow", "similar")
_SPLITS_OF_A_VOTE = frozenset(
    {"ayes", "noes", "abstention", "absence", "names", "sides", "parties", "states"}
)
_OF_ONES_MONEY = frozenset({"categories", "vendors", "months", "years"})
_OF_PEOPLE = frozenset({"person", "house", "party", "state"})  # Fields of `Filters`.
_SUMMED = (
    "spending",
    "receipts",
    "export",
    "vendor",
    "profile",
    "start",
)  # Commands whose money can be split.


def _with_people(context: Context, last: Reading) -> Filters:
    own, filters = context.own_filters, last.filters
    if own.person:
        # "E ela?", alone, means the one before.
        is_the_other = not context.sentence.names and own == Filters(filters.person)
        person = next(iter(context.remembered[1:]), own.person) if is_the_other else own.person
        return replace(filters, person=person, house="", party="", state="")
    if not own.names_people:
        is_of_everyone = context.has("everything") and not (
            filters.category or filters.cnpj or context.has("total", "any_kind")
        )
        return (
            replace(filters, person=None, party="", state="")
            if is_of_everyone and last.command != "spending"
            else filters
        )
    # "E o PT?" after a state asks about the party; "só do PT" narrows, as anything does in a list of people.
    is_narrowing = context.has("only") or last.command in ("top", "start") or not (own.party or own.state)
    if last.against and not filters.person:  # After two parties, a state narrows both.
        is_narrowing = not (own.party and filters.party != last.against.party) and not (
            own.state and filters.state != last.against.state
        )
    kept = filters if is_narrowing else Filters(house=filters.house)
    house = own.house or kept.house
    state = "" if house and HOUSES[house].state else own.state or kept.state
    return replace(filters, person=None, house=house, party=own.party or kept.party, state=state)


def _in_the_same_year(when: When | None, before: When | None) -> When | None:
    """After a question about 2022, "e em março?" is March of 2022."""
    if isinstance(when, MonthsOfYear) and isinstance(before, Period) and when.last:
        year = year_of(before.last)
        return when_of(Moment(year, when.first), Moment(0, when.last), is_since=False)
    return when


def with_filters(context: Context, last: Reading) -> Reading:
    own, filters = context.own_filters, _with_people(context, last)
    is_of_money = bool(own.category or own.without or context.cnpj)
    is_widened = context.has("everything") or (context.has("total") and last.command == "spending")
    if context.has("any_kind"):  # "Tira o filtro de combustível" names what it drops.
        filters = replace(filters, category="", without=frozenset())
        context.sentence.marks = [
            mark for mark in context.sentence.marks if mark.tag.kind is not Kind.CATEGORY
        ]
    elif own.category in filters.without and context.sentence.at(
        context.category_marks[0].span.start - 1
    ) in listed("including"):
        filters = replace(filters, without=filters.without - {own.category})
        context.sentence.mark_instead(context.category_marks[0].span, Tag(Kind.FILLER))
    elif is_of_money or is_widened:
        filters = replace(filters, category=own.category, cnpj=context.cnpj, without=own.without)
    filters = replace(filters, when=_in_the_same_year(own.when, filters.when) or filters.when)
    if context.has("any_party"):
        filters = replace(filters, party="")
    if context.has("any_state"):
        filters = replace(filters, state="")
    if context.has("whole_year") and isinstance(filters.when, Period) and not own.when:
        filters = replace(filters, when=Period.of_year(year_of(filters.when.last)))
    if (is_of_money and last.is_of_votes) or (last.command in _TAKE_NO_PERIOD and (is_of_money or own.when)):
        return Reading("spending", filters)
    if last.command == "top" and own.person and not (last.is_of_conduct or last.flags & _OF_ONES_MONEY):
        return Reading("spending", filters)
    if last.command == "vendor" and not filters.cnpj:
        return Reading("top", filters, frozenset({"total", "vendors"}))
    if last.command == "top" and "categories" in last.flags and own.category:
        return Reading("spending", filters)
    if last.command in ("profile", "start"):
        return Reading("profile", Filters(filters.person)) if filters.person else Reading("start", filters)
    if last.against:
        return _with_sides(last, last.against, filters)
    if last.command in ("receipts", "top") and context.sentence.bounds:
        last = replace(last, amounts=spell_amounts(amounts_in(context.sentence)))
    if last.command == "top" and not last.is_of_conduct and (but := take_exception(context)):
        last = replace(last, argument=but)
    if last.command == "receipts" and own.when:
        last = replace(last, argument="")  # Its day.
    is_one_ballot = own.person and last.command == "rollcall"
    return replace(
        last, filters=filters, flags=last.flags - _SPLITS_OF_A_VOTE if is_one_ballot else last.flags
    )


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
    has, command, flags = context.has, reading.command, set(reading.flags)
    if (
        command == "votes"
        and flags.intersection(CONDUCT)
        and (context.groupings or not reading.filters.person)
    ):
        command = "top"
    if context.groupings and command in (*_SUMMED, "top", "rollcall", "compare"):
        flags = {"total"} if command in _SUMMED else flags - set(Grouping)
        command = "top" if command in _SUMMED else command
        flags.add(context.groupings[0])
        if command != "compare" and context.is_bare:
            reading = replace(reading, filters=without_filter_of(context.groupings[0], reading.filters))
    if command == "spending" and has("monthly") and not {"mes", "month"}.isdisjoint(context.sentence.texts):
        return replace(reading, command="top", flags=frozenset({"total", "months"}))
    if command == "spending" and has("monthly") and has("members") and not reading.filters.person:
        return replace(reading, command="top", flags=frozenset())
    if command == "spending" and has("portion"):
        flags = {"share"}
    if command == "rollcall" and has("names"):
        flags = flags - _SPLITS_OF_A_VOTE | {"names"}
    if command == "alerts" and (kind := context.sentence.first(Kind.SIGNAL)):
        reading = replace(reading, argument=kind)
    if command == "spending" and has("real_terms"):
        command, flags = "top", {"total", "years"}
    if command == "top" and not reading.is_of_conduct and has("least", "most", "best", "worst"):
        is_least = has("least", "best") and not (has("reverse") and "least" in flags)
        flags = flags - {"most", "least"} | {"least" if is_least else "most"}
        if flags.isdisjoint({"months", "years"}):
            flags.discard("most")
    elif command == "top" and has("least", "most"):
        is_least = has("least") and not (has("reverse") and "least" in flags)
        flags = flags - {"most", "least"} | ({"least"} if is_least else set())
    if reading.is_of_conduct and has("best", "worst"):
        is_more_better = not flags.isdisjoint({"turnout", "loyalty"})
        flags = flags - {"least"} | ({"least"} if has("worst") == is_more_better else set())
    if command == "top" and has("total", "monthly") and not reading.is_of_conduct:
        flags = flags - {"total", "monthly"} | {"total" if has("total") else "monthly"}
    return replace(
        reading, command=command, flags=frozenset(flags | ({"ipca"} if has("real_terms") else set()))
    )
