"""Messages that ask the last question again, with a change."""

from dataclasses import replace

from bot.answers.filters import Filters
from bot.chat.sentences.context import Context
from bot.chat.sentences.lengths import of_length
from bot.chat.sentences.lexicon import Kind, Tag, listed
from bot.chat.sentences.periods import all_time
from bot.chat.sentences.reading import OF_TARGETS, Reading
from bot.chat.sentences.rules.amending import with_filters, with_flags
from bot.chat.sentences.rules.companies import take_company
from bot.chat.sentences.rules.leftovers import unknown_name
from bot.chat.sentences.rules.records import order_of_cases
from bot.chat.sentences.rules.topics import quota
from bot.chat.sentences.unheeded import LONGEST_LIST
from store.text import fold

_OF_ANYONE = ("quota", "salary", "amendments", "staff", "courts", "elections", "personal")  # Topics.
_OF_A_CHANGE = {"alters", "how_many", "portion"}  # Cues that begin no question of their own.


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
            cut = of_length(last, count) if count else last
            return replace(cut, flags=last.flags ^ {"least"}) if is_the_end else cut
    if last.command not in ("receipts", "alerts"):
        return None
    if last.command == "receipts" and context.has("least") and not cues:
        raise context.stop("heard.only_largest")
    order = order_of_cases(context)
    if not order or context.sentence.question_cues - {"recent", "new"} or context.has("who"):
        return None
    flags = order if last.command == "alerts" else order - {"most"} | last.flags & {"legislators"}
    return replace(last, flags=frozenset(flags))


def with_one_swapped(context: Context) -> Reading | None:
    """After a comparison, "troca o Fulano pela Beltrana"."""
    last, people = context.last, context.people
    if not (last and last.against and len(people) == len(context.sentence.names) == 2) or listed(
        "swaps"
    ).isdisjoint(context.sentence.texts):
        return None
    gone, new = people
    one, other = (
        replace(side, person=new) if side.person == gone else side for side in (last.filters, last.against)
    )
    if (one, other) == (last.filters, last.against):
        return None
    context.sentence.mark_instead(range(context.sentence.names[0].span.stop), Tag(Kind.FILLER))
    return replace(last, filters=one, against=other)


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
    if not last or _new_questions(context, last):
        return None
    if has("why") and context.is_a_fragment and context.is_bare and not context.unknown:
        raise context.stop("heard.no_reason")
    if last.command in OF_TARGETS and has("only"):  # "Deixa só a Fulana" is about the others.
        return Reading("following")
    if context.asks_whose_they_are and context.is_bare and not context.unknown:
        return last
    if (
        context.adds_no_filter
        and not (context.unknown or context.groupings or sentence.bounds or has("real_terms"))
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
        and not (context.unknown or context.groupings or has("real_terms"))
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
        changed = with_filters(context, last)
        return replace(changed, filters=replace(changed.filters, when=all_time()))
    is_narrowing = bool(
        context.categories
        or sentence.periods
        or context.own_filters.without
        or context.groupings
        or sentence.bounds
        or has("any_kind", "any_party", "any_state", "portion", "whole_year")
        or (last.command == "rollcall" and has("names"))
        or (last.command == "alerts" and sentence.marked(Kind.SIGNAL))
        or sentence.marked(Kind.BUT)
        or (has("only") and sentence.marked(Kind.UNUSABLE))  # The reply says why it cannot be done.
    )
    if has("who") and has("most", "least", "best", "worst") and last.filters.person and not sentence.names:
        last = _of_everyone(context, last)
    is_reordering = has("best", "worst", "least", "most", "total", "monthly", "real_terms")
    names_someone = bool(sentence.names) or (context.names_a_group and not has("monthly"))
    is_another_house = bool(context.houses) and not (context.parties or context.states or sentence.names)
    is_another_house &= last.command in ("spending", "top", "alerts") and not (
        last.filters.person or has("asks", "wish")
    )
    if not (
        context.goes_on
        or is_another_house
        or has("only", "alters")
        or ((is_narrowing or is_reordering) and not names_someone)
    ):
        return None
    if context.unknown:
        return _with_unknown_words(context, last)
    changed = with_flags(context, with_filters(context, last))
    return changed if changed != context.last or context.people or is_narrowing or names_someone else None


def _new_questions(context: Context, last: Reading) -> set[str]:
    """The cues that ask something else than the last question did."""
    cues = context.sentence.question_cues - _OF_A_CHANGE
    if context.has("own_place") and context.states:  # "E no meu estado, Piauí?"
        cues -= {"mine"}
    return cues - {"trend"} if last.is_of_conduct and context.sentence.periods else cues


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
        return with_flags(context, with_filters(context, last))
    if before in listed("spent_on"):
        raise context.stop("heard.unknown_item", text=sentence.typed(run))
    raise unknown_name(context, run)
