"""A name, which opens a profile, and a place, which lists its legislators."""

from dataclasses import replace
from itertools import pairwise

from bot.answers.filters import Filters
from bot.chat.sentences.context import Context
from bot.chat.sentences.lexicon import Kind, lexicon, listed
from bot.chat.sentences.reading import CONDUCT, Reading
from bot.chat.sentences.rules.leftovers import refuse_doubtful, unknown_name
from bot.chat.sentences.whom import PLACES
from store.facts import STATES, towns
from store.text import fold

LONGEST_BARE_REQUEST = 3  # Words, as in "lista de deputados".
_ABOUT_A_PERSON = ("profile", "spending", "votes", "alerts")  # Commands.
_OF_RECORDS = (
    "spending",
    "costs",
    "pays",
    "receives",
    "quota",
    "how_much",
    "voting",
    "cases",
    "odd",
    *CONDUCT,
)
# Cues that no rule took up. A profile or a list of names would not answer them.
_UNANSWERED = {
    *("receives", "pays", "earns", "stop", "erase", "against", "in_favour", "outcome", "growth", "fall"),
    *("limit", "bill", "follow", "recent", "changes"),
}


def parties_over_time(context: Context) -> Reading | None:
    """ "Mudou de partido?", "já foi do PT?", "qual era o partido dela em 2019?"."""
    has, sentence = context.has, context.sentence
    if (
        has(*_OF_RECORDS)
        or context.categories
        or sentence.marked(Kind.BILL)
        or (context.goes_on and not has("switches"))
    ):
        return None
    is_of_a_party = (
        has("its_party") or "parties" in sentence.values(Kind.GROUPING) or sentence.marked(Kind.PARTY)
    )
    is_past = not listed("of_the_past").isdisjoint(sentence.texts) or (sentence.periods and has("asks"))
    if not (has("switches") or (context.people and is_of_a_party and is_past)):
        return None
    person = next(iter(context.people), None) or context.voters().person
    reading = Reading("profile", Filters(person), frozenset({"affiliations"}))
    if not person:
        raise context.ask_who(reading)
    return reading


def office_held(context: Context) -> Reading | None:
    """ "A Fulana é deputada estadual ou federal?", "qual o cargo dela?". The profile begins with it."""
    sentence, people = context.sentence, context.people
    strange = {word for run in context.unknown for word in sentence.phrase(run)} - listed("holds_an_office")
    is_of_more = strange or context.unused or context.categories or sentence.periods
    if len(people) != 1 or is_of_more or sentence.question_cues - {"profile"} or context.goes_on:
        return None
    if sentence.marked(Kind.TOPIC, Kind.BILL, Kind.PARTY) or context.has("who", "most", "least"):
        return None
    # Before the name, an office is only a title.
    after = max((name.span.stop for name in sentence.names), default=0)
    offices = [*sentence.marked(Kind.HOUSE, Kind.USUAL_HOUSE, Kind.LEVEL), *sentence.cues("members")]
    is_asked = any(mark.span.start >= after for mark in offices) and (
        context.has("or", "asks") or "?" in sentence.text
    )
    is_asked |= any(
        word in listed("an_office") and before in ("que", "qual", "o", "what", "which")
        for before, word in pairwise(sentence.texts)
    )
    if not is_asked:
        return None
    context.unknown = []
    return Reading("profile", Filters(people[0]))


def seats(context: Context) -> Reading | None:
    """ "Qual partido tem mais deputados?" counts people, and no money."""
    has, sentence = context.has, context.sentence
    if has(*_OF_RECORDS) or context.people or context.categories or context.unknown or sentence.bounds:
        return None
    groupings = [grouping for grouping in context.groupings if grouping in ("parties", "states")]
    is_counted = (
        has("how_many")
        or "por" in sentence.texts
        or any(sentence.has_at(mark.span.stop, "members") for mark in sentence.cues("most", "least"))
    )
    if has("monthly"):  # "Proporcionalmente ao tamanho da bancada".
        return None
    if not (has("seats") or (groupings and has("members") and is_counted)) or sentence.marked(Kind.BILL):
        return None
    filters = replace(context.own_filters, when=None)
    if not groupings and (filters.party or filters.state):
        return None
    return Reading("start", filters, frozenset({"seats", *groupings[:1]}))


def person(context: Context) -> Reading | None:
    has = context.has
    is_asked = has("profile", "contact")
    people = context.people
    if is_asked and not (context.has_subject or context.unknown):
        people = context.remembered[:1]
    if not context.sentence.names and "vendors" in context.groupings:
        return None  # "Quem é esse fornecedor?"
    if not people:
        if is_asked and context.unknown and not context.names_a_group:
            raise unknown_name(context, context.unknown[0])
        is_of_more = context.unknown or context.states or context.sentence.periods or has("lives")
        return context.about("contact") if has("contact") and not is_of_more else None
    if (
        has("introduces")
        or _is_denied(context)
        or not (is_asked or context.chosen_line or _is_meant_as_a_name(context))
    ):
        return None
    if (
        has("its_party")
        and len(people) == 1
        and (has("members") or context.sentence.at(0) in ("quem", "who"))
    ):
        return Reading("start", context.own_filters)
    # Such nouns and adjectives change no question, but beside a bare name they are what is asked.
    says_more = "granted" in context.sentence.values(Kind.FILLER) and "?" in context.sentence.text
    is_another_question = (
        says_more
        or has("who", "only", "status")
        or not {"onde", "quando", "where", "when", "why"}.isdisjoint(context.sentence.texts)
    )
    if (
        context.unknown or is_another_question or context.sentence.question_cues & _UNANSWERED - {"recent"}
    ) and not is_asked:
        buttons = [context.composer.button(command, people[0].ref) for command in _ABOUT_A_PERSON]
        raise context.stop("heard.not_about_them", *buttons, width=2, who=context.composer.who(people[0]))
    return Reading("profile", Filters(people[0]), frozenset({"contact"} if has("contact") else ()))


def _is_denied(context: Context) -> bool:
    """ "Não é esse Fulano" asks for no profile of him."""
    sentence = context.sentence
    return (
        bool(sentence.names)
        and "?" not in sentence.text
        and sentence.has_at(0, "negation")
        and sentence.are_in_one_clause(0, sentence.names[0].span.start)
    )


def _is_meant_as_a_name(context: Context) -> bool:
    """In a sentence that asks nothing. "Vixe Maria" and "boa ventura" name nobody."""
    sentence = context.sentence
    if not sentence.names:
        return False
    name = sentence.names[0]
    is_everyday = all(
        word in listed("common") or lexicon().knows(word) for word in sentence.phrase(name.span)
    )
    is_introduced = sentence.at(name.span.start - 1) in listed("article") | listed("title")
    if name.is_whole and not is_everyday:
        # All that someone goes by may be one word, which is also a plant's or a town's.
        is_plain = len(name.span) > 1 or "?" in sentence.text or context.has("asks")
        return not context.unknown or (is_plain and len(context.candidates[name.span]) == 1)
    is_addressed = context.has("greeting", "thanks", "goodbye", "agrees") and not is_introduced
    is_only_a_first_name = all(
        fold(one.name).split()[0] == sentence.at(name.span.start) for one in context.candidates[name.span]
    )
    is_pointed_out = (
        (is_introduced and ("?" in sentence.text or not is_only_a_first_name))  # Not "será o benedito".
        or context.has("asks", "wish", "wants", "members")
        or bool(sentence.marked(*PLACES))
        or sentence.words[name.span.start].is_capitalised
    )
    if len(context.candidates[name.span]) == 1 and is_pointed_out and not is_addressed:
        is_marked_out = sentence.words[name.span.start].is_capitalised or "?" in sentence.text
        return not context.unknown or context.has("asks") or (is_introduced and is_marked_out)
    marks = [*sentence.marked(Kind.NAME, *PLACES), *sentence.cues("members", "wish", "wants")]
    explained = {place for mark in marks for place in mark.span}
    others = {word.text for place, word in enumerate(sentence.words) if place not in explained}
    if name.is_whole:  # "De boca aberta".
        return others <= listed("article") | listed("title") | {"e"}
    return others <= listed("article") | listed("title") | listed("preposition") | listed("beside_a_name")


def _is_no_address(context: Context) -> bool:
    """ "Vitória do Bahia" has a town that is not in its state, and "meu São Jorge" is no one's town."""
    sentence = context.sentence
    marks = sentence.marked(Kind.TOWN)
    named = filter(None, map(towns.by_code, context.places(Kind.TOWN)))
    states = context.places(Kind.STATE)
    is_elsewhere = bool(marks and states) and all(town.state not in states for town in named)
    return is_elsewhere or any(sentence.at(mark.span.start - 1) in ("meu", "minha") for mark in marks)


def _may_be_an_everyday_word(context: Context) -> bool:
    """ "Vitória!", "mineiro" and "fala, gaúcho" ask for nobody. Such a place is only offered."""
    sentence = context.sentence
    marks = sentence.marked(Kind.STATE, Kind.TOWN, Kind.PARTY)
    is_a_home = context.has("lives") and not sentence.marked(Kind.PARTY)
    if (
        is_a_home
        or context.composer.line("start", next(iter(STATES))) in context.memory.options  # It asked where.
        or context.has("members", "who", "wish")
        or context.goes_on
        or sentence.at(0) in listed("shows")
    ):
        return False
    if _is_no_address(context):
        return True
    if len({mark.span for mark in marks}) != 1:
        return False
    if context.has("greeting", "thanks", "goodbye"):  # "Bom dia, São Paulo!"
        return True
    span, tag = marks[0].span, marks[0].tag
    name = " ".join(sentence.phrase(span))
    if tag.kind is Kind.TOWN and set(name.split()) <= listed("of_a_prayer") | listed("of"):
        return True
    if name in listed("two_faced_place"):
        is_alone = fold(sentence.text) == name
        return not is_alone or sentence.typed(span).islower() or "!" in sentence.text
    is_a_native = (
        tag.kind is not Kind.TOWN and len(span) == 1 and name.endswith(tuple(listed("native_ending")))
    )
    return is_a_native and sentence.at(span.start - 1) != "sou"


def _stands_as_a_town(context: Context, run: range) -> bool:
    """As it does in "moro em Xyz" and "Xyz é minha cidade", and not in "long live the king"."""
    sentence = context.sentence
    is_placed = sentence.at(run.start - 1) in listed("place_preposition") or sentence.has_at(
        run.start - 1, "lives"
    )
    return is_placed or sentence.words[run.start].typed[:1].isupper() or context.has("mine", "members")


def place(context: Context) -> Reading | None:
    has, sentence = context.has, context.sentence
    is_asked = has("members", "lives")
    if has("most", "least", "best", "worst"):  # "O deputado mais novo" is no list of everyone.
        return None
    if context.people or (context.unknown and not is_asked) or sentence.question_cues & _UNANSWERED:
        return None
    named = filter(None, map(towns.by_code, context.places(Kind.TOWN)))
    meant = [town for town in named if context.places(Kind.STATE)[:1] in ([], [town.state])]
    if len({town.state for town in meant}) > 1:
        buttons = [
            context.composer.button("start", f"town:{town.ibge_code}", label=str(town)) for town in meant
        ]
        key = "heard.which_town" if len({town.name for town in meant}) == 1 else "heard.one_at_a_time"
        raise context.stop(key, *buttons, width=2)
    is_a_house_named = bool(sentence.marked(Kind.HOUSE, Kind.LEVEL)) or not has("mine")
    own = Filters(
        None,
        context.own_filters.house if is_a_house_named else "",
        context.own_filters.party,
        next(iter(context.states), ""),
    )
    if own.state or own.party or (own.house and not (has("mine") or context.unknown or context.categories)):
        if has("lives"):
            context.unknown = []
        refuse_doubtful(context)
        reading = Reading("start", own)
        if meant:
            reading = Reading("start", replace(own, state=""), argument=f"town:{meant[0].ibge_code}")
        if _may_be_an_everyday_word(context):
            button = context.button(reading, f"📍 {meant[0] if meant else context.composer.subject(own)}")
            raise context.stop("heard.perhaps", button, context.composer.button("help"))
        return reading
    if has("lives") and context.unknown:
        if not _stands_as_a_town(context, context.unknown[0]):
            return None
        text = sentence.typed(context.unknown[0])
        raise context.stop("heard.unknown_town", context.composer.browse_button(), text=text)
    if has("mine") and has("members"):
        return Reading("start", argument="where")
    if context.unknown:
        refuse_doubtful(context)
        return None
    is_a_request = has("lives", "asks", "who", "wish", "wants") or len(sentence.words) <= LONGEST_BARE_REQUEST
    return (
        Reading("start", argument="where") if is_asked and is_a_request and not context.categories else None
    )
