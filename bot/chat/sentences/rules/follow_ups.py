"""Messages that lean on the last reply: a button named in words, or the same question with a change."""

from dataclasses import replace

from bot.answers.filters import Filters, MonthsOfYear, When
from bot.answers.spending.question import Grouping
from bot.chat.parsing.amounts import spell_amounts
from bot.chat.parsing.codes import take_codes
from bot.chat.parsing.dates import Moment, when_of
from bot.chat.parsing.vocabulary import Slot
from bot.chat.sentences.amounts import amounts_in
from bot.chat.sentences.context import Context
from bot.chat.sentences.doubts import LONGEST_LIST
from bot.chat.sentences.lexicon import Kind, Tag, listed
from bot.chat.sentences.periods import all_time
from bot.chat.sentences.reading import OF_TARGETS, Reading
from bot.chat.sentences.rules.companies import take_company
from bot.chat.sentences.rules.leftovers import unknown_name
from bot.chat.sentences.rules.rankings import take_exception, without_filter_of
from bot.chat.sentences.rules.records import order_of_cases
from bot.chat.sentences.rules.topics import quota
from bot.chat.sentences.whom import PLACES
from store.facts import HOUSES
from store.months import Period, year_of
from store.people.legislators import Legislator
from store.text import fold

_SAID_WITH_A_YES = {"erase", "my_data", "stop", "halt", "enough", "unfollow", "pause"}
_TAKE_NO_PERIOD = ("profile", "start", "follow", "unfollow", "similar")
_SPLITS_OF_A_VOTE = frozenset(
    {"ayes", "noes", "abstention", "absence", "names", "sides", "parties", "states"}
)
_OF_ANYONE = ("quota", "salary", "amendments", "staff", "courts", "elections", "personal")  # Topics.
_OF_ONES_MONEY = frozenset({"categories", "vendors", "months", "years"})
_OF_PEOPLE = frozenset({"person", "house", "party", "state"})  # Fields of `Filters`.
_OF_A_CHANGE = {"alters", "how_many", "portion"}  # Cues that begin no question of their own.


def pressed_button(context: Context) -> Reading | None:
    line = "" if context.unknown else _line_meant(context)
    companies = [
        code for code in take_codes(line, context.composer.people).meanings if code.slot is Slot.VENDOR
    ]
    if companies and context.has("who"):  # "Quem paga a primeira?" is about all its clients.
        return Reading("vendor", Filters(cnpj=companies[0].value))
    return Reading.of_line(line) if line else None


def of_the_same_topic(context: Context) -> Reading | None:
    """After a written answer about salaries or the quota, "e um senador?" or "e em Minas?" asks the same."""
    sentence, topic = context.sentence, context.memory.topic
    is_opened = sentence.at(0) in ("e", "and") or context.has("goes_on", "how_much")
    if topic == "quota" and context.has("how_much") and context.is_a_fragment and not context.unknown:
        return quota(context)
    is_of_someone = context.has_subject and not (context.categories or sentence.periods or context.has("who"))
    if (
        topic not in _OF_ANYONE
        or sentence.question_cues
        or sentence.marked(Kind.TOPIC)
        or not (is_opened and is_of_someone)
    ):
        return None
    return quota(context) if topic == "quota" else context.about(topic)


def of_the_same_action(context: Context) -> Reading | None:
    """After "seguir o PT", "e o PL também" follows it, and "tira o PL" stops that."""
    own, topic = context.own_filters, context.memory.topic
    if topic not in (*OF_TARGETS, "following") or not own.names_people or context.unknown:
        return None
    target = Filters(own.person, party=own.party, state=own.state)
    cues = context.sentence.question_cues
    if target == Filters() or context.has("asks", "who", "only"):
        return None
    if cues == {"stop"}:
        return Reading("unfollow", target)
    is_another = context.has("also") or context.sentence.at(0) in ("e", "and")
    return (
        Reading(topic, target) if is_another and not cues and topic in OF_TARGETS and own == target else None
    )


def undoing(context: Context) -> Reading | None:
    sentence = context.sentence
    if not context.has("undo") or context.has("negation") or context.has_subject:
        return None
    unknown = {word for run in context.unknown for word in sentence.phrase(run)}
    if unknown - listed("takes_back") or sentence.question_cues - {"undo", "stop", "halt", "greeting"}:
        return None
    context.unknown = []
    if context.memory.on_undo:
        return Reading.of_line(context.memory.on_undo)
    buttons = map(context.composer.button, ("following", "settings"))
    raise context.stop("heard.nothing_to_undo", *buttons, width=2)


def _line_meant(context: Context) -> str:
    has, sentence, memory = context.has, context.sentence, context.memory
    if not context.has_subject:
        is_a_yes = (has("yes") or fold(sentence.text) == "isso") and not has("negation", "no", "asks")
        if memory.on_yes and is_a_yes and sentence.question_cues <= _SAID_WITH_A_YES:
            return memory.on_yes
        if memory.next_page and (has("next_page") or fold(sentence.text) in ("mais", "more")):
            return memory.next_page
    is_of_a_company = context.chosen_line.partition(" ")[0] in ("/vendor", "/fornecedor")
    shown = {"cases", "profile", "what_is", *(("pays", "receives") if is_of_a_company else ())}
    if sentence.question_cues - shown or context.categories or sentence.periods:
        return ""
    if len(sentence.words) == 1 and (number := int(sentence.first(Kind.NUMBER) or 0)):
        return memory.options[number - 1] if number <= len(memory.options) else ""
    return context.chosen_line or (_option_described(context) if memory.is_a_choice else "")


def _option_described(context: Context) -> str:
    """After "Qual deles?", a fuller name or "o do PT"."""
    names, marks = context.sentence.names, context.sentence.marked(*PLACES)

    def fits(person: Legislator) -> bool:
        return all(context.fits(person, mark) for mark in marks) and all(
            person in name.people for name in names
        )

    fitting = [line for line in context.memory.options if any(map(fits, context.people_in(line)))]
    if len(fitting) != 1 or not (marks or names):
        return ""
    context.candidates = {}
    context.places_of_names.update(marks)
    return fitting[0]


def reordered(context: Context) -> Reading | None:
    """After a list, "as mais recentes", "os de maior valor", "só o top 3" or "e os últimos?"."""
    last = context.last
    if not last or context.unknown or not context.is_bare:
        return None
    cues, count = context.sentence.question_cues, int(context.sentence.first(Kind.NUMBER) or 0)
    if (
        last.command == "top"
        and (cues or count)
        and cues <= {"ranking", "recent", "reverse"}
        and not context.groupings
    ):
        is_the_end = context.has("least") or not listed("last").isdisjoint(context.sentence.texts)
        is_cut = context.has("only") or 0 < count <= LONGEST_LIST
        if is_the_end or is_cut:
            context.sentence.mark_instead(range(len(context.sentence.words)), Tag(Kind.FILLER))
            return replace(last, flags=last.flags ^ {"least"}) if is_the_end else last
    if last.command not in ("receipts", "alerts"):
        return None
    if last.command == "receipts" and context.has("least") and not cues:
        raise context.stop("heard.only_largest")
    order = order_of_cases(context)
    if not order or context.sentence.question_cues - {"recent", "new"} or context.has("who"):
        return None
    return replace(last, flags=frozenset(order if last.command == "alerts" else order - {"most"}))


def of_the_same_pair(context: Context) -> Reading | None:
    """After two people were compared, "e nos votos?" and "e nos gastos?" are about both."""
    last, cues = context.last, context.sentence.question_cues
    is_bare = context.is_a_fragment and not (context.unknown or context.has_subject or context.has("who"))
    if not (
        last and last.against and last.filters.person and last.against.person and is_bare and context.goes_on
    ):
        return None
    if cues not in ({"voting"}, {"spending"}):
        return None
    flags = frozenset({"agreement"} if context.has("voting") else ())
    return Reading("compare", Filters(last.filters.person), flags, against=Filters(last.against.person))


def follow_up(context: Context) -> Reading | None:
    """The last question again, with what this message changes."""
    has, sentence, last = context.has, context.sentence, context.last
    if not last or sentence.question_cues - _OF_A_CHANGE:
        return None
    if has("why") and context.is_a_fragment and context.is_bare and not context.unknown:
        raise context.stop("heard.no_reason")
    if last.command in OF_TARGETS and has("only"):  # "Deixa só a Fulana" is about the others.
        return Reading("following")
    if (
        context.is_bare
        and not (context.unknown or context.groupings or sentence.bounds)
        and _is_shown(context, last)
    ):
        return last
    if last.command == "top" and has("how_much") and has("total", "everything") and context.is_bare:
        return None if last.is_of_conduct or context.unknown else Reading("spending", last.filters)
    is_of_the_present = context.goes_on and not listed("present").isdisjoint(sentence.texts[1:])
    if (
        is_of_the_present
        and last.filters.when
        and context.is_bare
        and not (context.unknown or context.groupings)
    ):
        return replace(last, filters=replace(last.filters, when=None))
    is_of_all_years = has("ever") or (
        has("total")
        and last.command == "spending"
        and not (last.filters.category or last.filters.cnpj or has("any_kind"))
    )
    if (
        is_of_all_years
        and not sentence.periods
        and not context.unknown
        and last.command in ("spending", "top", "receipts")
    ):
        changed = _with_filters(context, last)
        return replace(changed, filters=replace(changed.filters, when=all_time(context.composer.this_month)))
    is_narrowing = bool(
        context.categories
        or sentence.periods
        or context.own_filters.without
        or context.groupings
        or sentence.bounds
        or has("any_kind", "portion", "whole_year")
        or (last.command == "rollcall" and has("names"))
        or (last.command == "alerts" and sentence.marked(Kind.SIGNAL))
        or sentence.marked(Kind.BUT)
    )
    if has("who") and has("most", "least", "best", "worst") and last.filters.person and not sentence.names:
        last = _of_everyone(context, last)
    is_reordering = has("best", "worst", "least", "most", "total", "monthly", "real_terms")
    names_someone = bool(sentence.names) or (context.names_a_group and not has("monthly"))
    if not (
        context.goes_on or has("only", "alters") or ((is_narrowing or is_reordering) and not names_someone)
    ):
        return None
    if context.unknown:
        return _with_unknown_words(context, last)
    changed = _with_flags(context, _with_filters(context, last))
    return changed if changed != context.last or context.people or is_narrowing or names_someone else None


def _is_shown(context: Context, last: Reading) -> bool:
    """Whether it asks for a figure that the last answer holds: "quantas são?", "dá quanto por cabeça?"."""
    has = context.has
    if last.command == "spending":
        return has("mean", "median") or (has("monthly") and has("how_much"))
    if last.command == "compare":
        return has("mean", "median", "monthly") and not {"mes", "month"} & set(context.sentence.texts)
    is_a_total = has("total") and has("asks") and last.command in ("receipts", "vendor")
    return is_a_total or (has("how_many") and last.command in ("receipts", "alerts", "start", "vendor"))


def _of_everyone(context: Context, last: Reading) -> Reading:
    """After one person's figure, "quem é o campeão?" ranks them all by it."""
    filters = replace(last.filters, person=None)
    if last.command == "spending":
        return Reading("top", filters, frozenset({"total"} if filters.when and context.has("most") else ()))
    return replace(last, filters=filters) if last.is_of_conduct else last


def _with_unknown_words(context: Context, last: Reading) -> Reading | None:
    sentence, run = context.sentence, context.unknown[0]
    before = sentence.at(run.start - 1)
    if len(context.unknown) > 1 or not context.goes_on:
        return None
    if last.command == "rollcall" and before in ("na", "no", "sobre", "on"):
        context.unknown = []
        return replace(last, argument=fold(sentence.typed(run)))
    if before in ("a", "na", "no", "at"):
        take_company(context)
    if context.cnpj or context.people or context.names_a_group or context.categories or sentence.periods:
        return _with_flags(context, _with_filters(context, last))
    if before in listed("spent_on"):
        raise context.stop("heard.unknown_item", text=sentence.typed(run))
    raise unknown_name(context, run)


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


def _with_filters(context: Context, last: Reading) -> Reading:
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
    if context.has("whole_year") and isinstance(filters.when, Period) and not own.when:
        filters = replace(filters, when=Period.of_year(year_of(filters.when.last)))
    if (is_of_money and last.is_of_votes) or (last.command in _TAKE_NO_PERIOD and (is_of_money or own.when)):
        return Reading("spending", filters)
    if last.command == "top" and own.person and not (last.is_of_conduct or last.flags & _OF_ONES_MONEY):
        return Reading("spending", filters)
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
    return replace(last, filters=filters, flags=last.flags - _SPLITS_OF_A_VOTE if own.person else last.flags)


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


def _with_flags(context: Context, reading: Reading) -> Reading:
    has, command, flags = context.has, reading.command, set(reading.flags)
    if context.groupings:
        flags = flags - set(Grouping) | {context.groupings[0]}
        if command not in ("top", "rollcall", "compare"):
            command, flags = "top", flags | {"total"}
        if command == "top" and context.is_bare:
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
