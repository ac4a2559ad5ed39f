"""Following and unfollowing. Unfollowing everything asks first."""

from dataclasses import replace

from bot.answers.filters import Filters
from bot.chat.confirming import ask_before_unfollowing_all, only_digest_button
from bot.chat.sentences.context import Context
from bot.chat.sentences.lexicon import Kind, Tag, listed
from bot.chat.sentences.reading import Reading
from bot.chat.sentences.rules.companies import take_company
from bot.chat.sentences.rules.leftovers import unknown_name
from bot.chat.sentences.rules.roll_calls import subject_of
from bot.chat.sentences.several import MOST_IN_ONE_REPLY
from bot.chat.sentences.whom import PLACES
from store.people.legislators import Legislator
from store.text import fold


def _wants_to_stop(context: Context) -> bool:
    has, sentence = context.has, context.sentence
    wishes, stops = sentence.cues("follow"), sentence.cues("stop", "halt", "unfollow")
    # In "me avisa quando ela parar", what stops is not the following.
    is_followed_first = bool(wishes and stops) and wishes[0].span.stop < stops[0].span.start
    if has("asks") and (is_followed_first or has("voting")):
        return False
    if "meant" in sentence.texts and not has("follow", "unfollow"):  # "Stop, I meant Fulana".
        return False
    if has("unfollow") or (stops and has("follow", "followed", "messages", "digest")):
        return True
    if has("erase") and has("followed") and context.has_subject:
        return True
    if stops and has("cases") and not has("asks"):
        return True
    if (
        has("spending", "voting", "receipts", "ranking", "asks", "wish")
        or context.categories
        or context.unknown
    ):
        return False
    is_the_word_alone = fold(sentence.text) == "para" and not context.states
    return (
        has("halt", "enough")
        or (
            bool(stops)
            and (
                has("everything", "he", "she")
                or bool(sentence.names)
                or (context.names_a_group and not context.last)
            )
        )
        or is_the_word_alone
    )


def _only_wants_to_look(context: Context) -> bool:
    """As in "não quero seguir ninguém, só ver os gastos"."""
    has = context.has
    return has("stop", "negation") and has("only") and has("spending", "voting", "how_much")


def unfollowing(context: Context) -> Reading | None:
    has, composer = context.has, context.composer
    if not _wants_to_stop(context) or _only_wants_to_look(context):
        return None
    if "exceptions" in context.sentence.values(Kind.UNUSABLE):
        raise context.stop(
            "heard.no_exceptions", composer.button("following"), text=", ".join(context.unused)
        )
    is_general = has("everything", "messages", "enough") or (
        has("digest", "cases", "halt") and not has("follow")
    )
    if target := _target(context, takes_last=not is_general):
        return _undone(target)
    if context.unknown and has("follow", "unfollow") and not is_general:
        raise unknown_name(context, context.unknown[0])
    is_of_the_digest = has("digest") and listed("news").isdisjoint(context.sentence.texts)
    if is_of_the_digest and not has("everything", "cases"):
        return context.about("no_digest")
    if has("pause"):
        raise context.stop("heard.no_pause", only_digest_button(composer), composer.button("following"))
    raise ask_before_unfollowing_all(composer)


def _undone(following: Reading) -> Reading:
    return replace(following, command="unfollow", others=tuple(map(_undone, following.others)))


def _wants_to_follow(context: Context) -> bool:
    has = context.has
    if has("how_much", "most", "least", "what_is", "loyalty", "dissent", "export") or (
        "parties" in context.groupings and (context.has_subject or has("who"))
    ):
        return False
    names, wishes = context.sentence.names, context.sentence.cues("follow")
    # In "a Fulana costuma seguir a legenda?", it is she who follows.
    is_said_of_them = (
        names
        and wishes
        and names[0].span.stop <= wishes[0].span.start
        and context.sentence.are_in_one_clause(names[0].span.start, wishes[0].span.start)
        and context.sentence.at(wishes[0].span.start) in listed("goes_with")
        and context.sentence.are_in_one_clause(wishes[0].span.start, wishes[0].span.stop)
        and not has("wants", "wish", "he", "she")
    )
    # "Se eu fosse fiscalizar o PT, por quais notas começava?" asks for something else.
    asks_another_thing = (
        context.has_subject
        and any(
            context.sentence.at(mark.span.start) in listed("asks_for_records")
            for mark in context.sentence.cues("asks", "who")
        )
        and "?" in context.sentence.text
    )
    if is_said_of_them or asks_another_thing or (has("negation") and not context.has_subject):
        return False
    return has("follow", "followed") or (has("wants") and has("messages") and context.has_subject)


def _only_wonders(context: Context) -> bool:
    """As "se eu seguir a Fulana, o que recebo?" does. Nothing is changed on a supposition."""
    sentence = context.sentence
    return any(
        " ".join(sentence.texts[start : start + 2]) in listed("supposes")
        for mark in sentence.cues("follow", "followed")
        for start in (mark.span.start - 2, mark.span.start - 1)
    )


def following(context: Context) -> Reading | None:
    has = context.has
    if has("how_much") and has("spending"):  # "Tô de olho no PT, quanto gastaram?"
        return None
    if has("follow", "followed") and _only_wonders(context):
        context.sentence.mark_instead(range(len(context.sentence.words)), Tag(Kind.FILLER))
        return context.about("following")
    if has("followed") and not (context.has_subject and has("alters", "follow")):
        is_theirs = not context.unknown or has("mine", "who")
        return Reading("following") if is_theirs else None
    if not _wants_to_follow(context) or _only_wants_to_look(context):
        return None
    if target := _target(context, takes_last=not (has("mine") or (has("digest") and not has("messages")))):
        context.notes += ["heard.others_stay"] if has("only") else []
        is_refused = has("negation") and not has("messages", "cases", "odd", "voting")
        return _undone(target) if is_refused else target
    if has("mine") and has("members"):
        return Reading("start", argument="where")
    if context.unknown and not has("messages", "cases", "digest"):
        raise unknown_name(context, context.unknown[0])
    is_of_alerts = has("asks", "digest", "messages", "cases", "odd", "doubt", "only") or bool(
        context.groupings
    )
    return context.about("following") if is_of_alerts else Reading("follow")


def _target(context: Context, *, takes_last: bool) -> Reading | None:
    sentence = context.sentence
    if not context.people:
        is_of_bills = context.has("voting", "bill") or sentence.marked(Kind.BILL)
        if is_of_bills and (subject := subject_of(context)):
            return Reading("follow", argument=subject)
        verbs = sentence.cues("follow", "unfollow", "stop", "messages")
        if (
            not verbs
            or any(run.start >= verbs[0].span.stop for run in context.unknown)
            or sentence.marked(Kind.COMPANY)
        ):
            take_company(context)
    own = context.own_filters
    is_of_all = context.has("everything") and not (own.party or own.state)
    is_a_house_named = sentence.marked(Kind.HOUSE, Kind.LEVEL) or is_of_all
    house = own.house if is_a_house_named else ""
    filters = Filters(own.person, house, own.party, own.state, cnpj=context.cnpj)
    if house and (own.state or own.party) and (bench := _few_members(context, filters)):
        *others, last = (Reading("follow", Filters(person)) for person in bench)
        context.places_of_names.update(sentence.marked(*PLACES))
        return replace(last, others=tuple(others))
    if filters != Filters():
        return Reading("follow", filters)
    return _last_target(context) if takes_last and not context.unknown else None


def _few_members(context: Context, place: Filters) -> list[Legislator]:
    """ "Os senadores da Bahia" are no one thing that can be followed, but few enough to follow one by one."""
    members = context.composer.people.where(place.house, place.party, place.state)
    sitting = [person for person in members if person.is_sitting]
    return sitting if len(sitting) <= MOST_IN_ONE_REPLY else []


def _last_target(context: Context) -> Reading | None:
    last = context.last.filters if context.last else Filters()
    if last.person:
        return Reading("follow", Filters(last.person))
    if context.has("he", "she"):
        return None
    if subject := context.last_argument("rollcall"):
        return Reading("follow", argument=subject)
    filters = Filters(party=last.party, state=last.state, cnpj=last.cnpj)
    return Reading("follow", filters) if filters != Filters() else None
