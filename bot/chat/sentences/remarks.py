"""Remarks that ask for nobody, though they hold a place or a name: "Brasília é um circo"."""

from bot.answers.filters import Filters
from bot.chat.sentences.context import Context
from bot.chat.sentences.lexicon import Kind, listed
from bot.chat.sentences.reading import CONDUCT, Reading
from bot.chat.sentences.sentence import Mark, Sentence
from bot.chat.sentences.whom import PLACES

# The commands whose answers name legislators.
_NAMING = ("start", "spending", "top", "alerts", "votes", "receipts", "ideology", "links", "changes")
_ASKING = ("asks", "who", "how_many", "which_are", "wish", "wants", "how_much")
_MANNERS = ("wish", "wants", "goes_on", "only", "also", "greeting", "thanks")
_ONLY_OF_RECORDS = ("spending", "receipts", "export", "follow", "unfollow", "profile", "voting", "members")
_OF_POLITICS = (Kind.BILL, Kind.PARTY, Kind.HOUSE, Kind.USUAL_HOUSE, Kind.SIGNAL)
_BESIDE_A_PLACE = (*_MANNERS, "members", "lives", "mine", "who", "which_are", "profile")
# A sentence with one of these is a question, even without a word that asks.
_DETAILS = (Kind.BILL, Kind.PERIOD, Kind.CATEGORY, Kind.GROUPING, Kind.SIGNAL, Kind.CNPJ, Kind.BRAND)


def is_a_remark(context: Context, reading: Reading) -> bool:
    sentence = context.sentence
    places = sentence.marked(*PLACES)
    if _is_an_idiom(context, reading):
        return True
    if reading.command not in _NAMING or reading.filters.person or not places or reading.argument == "where":
        return False
    if reading.command == "start" and not reading.flags:
        return not _asks_for_its_members(context)
    if "?" in sentence.text or context.has(*_ASKING) or sentence.marked(*_DETAILS):
        return False
    is_a_cheer = sentence.at(places[-1].span.stop) in listed("cheer") and not context.is_of_spending
    return is_a_cheer or any(_is_spoken_of(sentence, place) for place in places)


def _is_an_idiom(context: Context, reading: Reading) -> bool:
    """As "caso sério" and "que rolo" are. Whoever wants everyone's cases asks, or writes "casos"."""
    sentence = context.sentence
    if reading.command != "alerts" or reading.filters != Filters() or reading.flags or reading.argument:
        return False
    is_asked = "?" in sentence.text or context.has(*_ASKING, *_ONLY_OF_RECORDS) or context.goes_on
    is_asked |= sentence.at(0) in listed("shows") | {"tem", "ha"}
    is_plural = any(
        sentence.at(place).endswith("s") for mark in sentence.cues("cases", "odd") for place in mark.span
    )
    return not (is_asked or is_plural)


def is_chatter(context: Context) -> bool:
    """A statement with one word of a name in it, as "dona maria fez café" and "o caso do jardim florido" are.

    A terse question has only a preposition between its name and its thing: "gasolina da maria".
    """
    sentence = context.sentence
    if len(sentence.names) != 1 or "?" in sentence.text or context.goes_on or sentence.periods:
        return False
    [name], things = sentence.names, sentence.marked(Kind.CATEGORY, Kind.BRAND)
    is_marked_out = len(name.span) > 1 or sentence.words[name.span.start].is_capitalised
    if is_marked_out or context.has(*_ASKING, *_ONLY_OF_RECORDS) or sentence.marked(*_OF_POLITICS):
        return False
    if context.unknown:
        return True
    if not things or sentence.question_cues - {*_MANNERS, "new", "this_week"}:
        return False
    first, last = sorted([name.span, things[0].span], key=lambda span: span.start)
    between = set(sentence.phrase(range(first.stop, last.start)))
    return bool(between - listed("preposition") - listed("of")) or sentence.at(0) in listed("opens_chatter")


def shows_an_interest(context: Context, reading: Reading) -> bool:
    """Whether the next question may be about its place, as after "tem dado da Alesp?"."""
    sentence = context.sentence
    is_meant = "?" in sentence.text or not listed("tells_a_story").isdisjoint(sentence.texts)
    return reading.command == "start" and is_meant


def _asks_for_its_members(context: Context) -> bool:
    """By a question about them, by saying where one lives, or by the place and little else."""
    has, sentence = context.has, context.sentence
    is_a_request = has(*_ASKING, "mine", "help") or "?" in sentence.text or "quem" in sentence.texts
    is_a_request |= sentence.at(0) in listed("shows") or " ".join(sentence.texts[:2]) in listed(
        "is_there_any"
    )
    is_a_request |= not any(
        listed(kind).isdisjoint(sentence.texts) for kind in ("tells_a_story", "of_an_inquiry")
    )
    is_a_home = any(
        sentence.at(mark.span[-1]) not in listed("kind_of_place") for mark in sentence.cues("lives")
    )
    if (has("members") and (is_a_request or is_a_home)) or (is_a_home and not sentence.unknown()):
        return True
    marks = [
        *sentence.marked(*PLACES),
        *(sentence.marked(Kind.NUMBER) if has("members", "who", "which_are") else []),
        *sentence.cues(*_BESIDE_A_PLACE),
    ]
    explained = {place for mark in marks for place in mark.span}
    others = {word for place, word in enumerate(sentence.texts) if place not in explained}
    if has("who", "which_are"):
        return others <= listed("beside_a_place") | listed("after_who")
    is_described = any(_is_spoken_of(sentence, place) for place in sentence.marked(*PLACES))
    return others <= listed("beside_a_place") and not is_described


def _is_spoken_of(sentence: Sentence, place: Mark) -> bool:
    """Whether it is the subject of a statement: "Brasília não trabalha", "o Rio gasta demais"."""
    after = place.span.stop
    if after == len(sentence.words) or not sentence.are_in_one_clause(place.span.start, after):
        return False
    word = sentence.at(after)
    is_a_copula = sentence.words[after].typed.lower() in ("é", "eh") or (
        word == "e" and sentence.at(after + 1) in listed("after_a_copula")
    )
    is_a_habit = (
        place.tag.kind in (Kind.STATE, Kind.TOWN)
        and not sentence.has("members")
        and sentence.has_at(after, "spending", "costs", *CONDUCT)
        and word in listed("verb_of_one") | {"custa", "trabalha"}
    )
    is_a_complaint = word in listed("before_too_much") and sentence.at(after + 1) in listed("too_much")
    return is_a_copula or is_a_habit or is_a_complaint or word in listed("states_a_view")
