"""The words of a sentence that its reading does not use."""

from dataclasses import replace

from bot.answers.directory import party_word
from bot.chat.sentences.answered import EXPLANATIONS, OF_RECORDS, TEXTS, question_of, unanswered
from bot.chat.sentences.context import Context
from bot.chat.sentences.lexicon import Kind, listed
from bot.chat.sentences.reading import OF_TARGETS, Reading
from bot.chat.sentences.sentence import Mark
from store.facts import HOUSES
from store.text import fold

LONGEST_LIST = 50  # "Os 20 que mais gastam" is answered by a ranking's pages.


def unused_words(context: Context, reading: Reading) -> list[str]:
    """Those that were not understood, and those that were but ask for something else."""
    sentence = context.sentence
    spans = list(context.unknown)
    question = question_of(reading)
    if question:
        spans += [mark.span for mark in unanswered(context, reading)]
    if question in OF_RECORDS:
        spans += [mark.span for check in _CHECKS for mark in check(context, reading)]
    if question in OF_TARGETS and not context.chosen_line:
        spans += [mark.span for mark in sentence.marked(Kind.ORDINAL)]
    if question not in ("", "following", *TEXTS):  # The list of those followed answers about anyone.
        spans += [mark.span for mark in _dropped_filters(context, reading)]
    if question in EXPLANATIONS and not reading.argument.startswith("quota "):
        spans += [name.span for name in sentence.names]
    words = [*context.unused, *map(sentence.typed, spans)]
    return [text for text in dict.fromkeys(words) if f" {fold(text)} " not in f" {reading.argument} "]


def _dropped_filters(context: Context, reading: Reading) -> list[Mark]:
    """The people, places, categories and periods that are named, and are nowhere in the reading."""
    sentence = context.sentence
    sides = reading.sides
    people = [side.person for side in sides if side.person]

    def is_kept(mark: Mark) -> bool:
        value = mark.tag.value
        match mark.tag.kind:
            case Kind.NAME:
                is_a_subject = sentence.at(mark.span[-1]) in reading.argument
                meant = context.candidates.get(mark.span, [])[:1]
                return is_a_subject or context.has("its_party") or set(meant) <= set(people)
            case Kind.HOUSE if people and sentence.marked_at(mark.span.stop, Kind.NAME):
                return any(context.fits(person, mark) for person in people)  # It is their title.
            case Kind.PARTY | Kind.STATE | Kind.HOUSE | Kind.TOWN if reading.command == "profile":
                return True  # It says what their party, state and house are.
            case Kind.STATE if reading.argument.startswith("town:"):
                return value == context.states[0]
            case Kind.PARTY | Kind.STATE if people and not reading.against:
                is_theirs = (reading.is_of_votes or "peers" in reading.flags) and context.has_been_of(
                    people[0], mark
                )
                is_their_house = mark.tag.value == HOUSES[people[0].house].state
                return is_theirs or is_their_house or mark in context.places_of_names
            case Kind.PARTY:
                is_named = any(party_word(side.party) == value for side in sides)
                return is_named or "parties" in reading.flags or mark in context.places_of_names
            case Kind.STATE:
                is_named = any(
                    value in (side.state, side.house and HOUSES[side.house].state) for side in sides
                )
                return (
                    is_named or bool(reading.flags & {"states", "regions"}) or mark in context.places_of_names
                )
            case Kind.TOWN if people and sentence.at(mark.span.start - 1) in ("em", "no", "na", "in"):
                return mark in context.places_of_names or mark.span.start < sentence.question_start
            case Kind.HOUSE | Kind.TOWN:
                return not people or any(context.fits(person, mark) for person in people)
            case Kind.CATEGORY:
                is_implied = reading.command in ("links", "vendor")
                return is_implied or any(side.category == value for side in sides)
            case _:
                return any(side.when for side in sides) or "affiliations" in reading.flags

    marks = [
        *sentence.marked(Kind.NAME, Kind.HOUSE, Kind.TOWN, Kind.PARTY, Kind.STATE, Kind.PERIOD),
        *context.category_marks,
    ]
    return [mark for mark in marks if not is_kept(mark)]


def _loose_figures(context: Context, reading: Reading) -> list[Mark]:
    """Numbers, ordinals and weekdays that are part of no period, bill or amount."""
    sentence = context.sentence
    numbers = [
        mark for mark in sentence.marked(Kind.NUMBER) if not _is_an_idle_number(context, reading, mark)
    ]
    is_a_ranking = reading.command == "top" and not reading.filters.person
    ordinals = [
        mark
        for mark in ([] if is_a_ranking or context.chosen_line else sentence.marked(Kind.ORDINAL))
        if mark.span.start > sentence.question_start
        or sentence.has_at(mark.span.stop, "receipts", "voting", "spending")
        or sentence.at(mark.span.start - 1) in listed("article")
    ]
    # "Segunda" is both.
    weekdays = [
        mark
        for mark in sentence.marked(Kind.WEEKDAY)
        if not sentence.marked_at(mark.span.start, Kind.ORDINAL)
    ]
    return [*numbers, *ordinals, *weekdays]


def _is_an_idle_number(context: Context, reading: Reading, mark: Mark) -> bool:
    """As a list's length is, and the count in "os três senadores" or "qual dos dois"."""
    sentence, number = context.sentence, int(mark.tag.value)
    if sentence.has_at(mark.span.start - 1, "above", "cases") or sentence.at(mark.span.stop) in listed(
        "of_time"
    ):
        return False
    if sentence.marked_at(mark.span.stop + 1, Kind.DAY):  # "De 10 a 20 de março".
        return False
    if reading.command in ("top", "receipts", "alerts", "votes") or "peers" in reading.flags:
        return number <= LONGEST_LIST
    return sentence.has_at(mark.span.stop, "members") or (number == 2 and bool(reading.against))


def _denials(context: Context, reading: Reading) -> list[Mark]:
    """A list of who did is no list of who did not, unless it begins with the zeros."""
    sentence = context.sentence
    lists_zeros = "least" in reading.flags and not reading.filters.cnpj
    if reading.filters.person or lists_zeros:
        return []
    verbs = ("spending", "pays", "receives", "changes")
    return [mark for mark in sentence.cues("negation") if sentence.has_at(mark.span.stop, *verbs)]


def _lacks(context: Context, reading: Reading) -> list[Mark]:
    """ "Deputados sem nenhum caso" are not those who have one."""
    sentence, subjects = context.sentence, context.sentence.cues("who", "members")
    if (
        reading.command not in ("alerts", "links", "changes", "vendor")
        or reading.filters.person
        or not subjects
    ):
        return []
    return [
        mark
        for mark in sentence.cues("negation", "without")
        if subjects[0].span.start < mark.span.start
        and mark.span.stop < len(sentence.words)
        and sentence.at(mark.span.start - 1) != "ou"
    ]


def _exclusives(context: Context, reading: Reading) -> list[Mark]:
    """Those who "só gastam com" something are not those who spend most on it."""
    sentence = context.sentence
    return [
        mark
        for mark in ([] if reading.filters.person else sentence.cues("only"))
        if mark.span.start > sentence.question_start
        and sentence.has_at(mark.span.stop, "spending", "pays", "receives", "voting")
    ]


def _other_end(context: Context, reading: Reading) -> list[Mark]:
    """Of "quem gastou mais e menos", one list has only one."""
    sentence = context.sentence
    if "least" not in reading.flags or {"e", "and"}.isdisjoint(sentence.texts[1:]):
        return []
    return [mark for mark in sentence.cues("most") if sentence.at(mark.span[-1]) in ("mais", "most")]


def _smallest(context: Context, reading: Reading) -> list[Mark]:
    """ "O menor gasto da Fulana" is one receipt, and not her place among her peers."""
    sentence = context.sentence
    if "peers" not in reading.flags or context.has("who"):
        return []
    return [mark for mark in sentence.cues("least") if sentence.has_at(mark.span.stop, "spending")]


def _people_asked_for(context: Context, reading: Reading) -> list[Mark]:
    """Two totals answer "quem?" only if they are of those that it chooses between."""
    sentence, one, other = context.sentence, reading.filters, reading.against
    if not other or reading.command != "compare":
        return []
    are_of_the_same = replace(one, category="", when=None) == replace(other, category="", when=None)
    return [
        mark
        for mark in sentence.cues("who")
        if are_of_the_same or (sentence.at(mark.span.stop) in ("do", "da") and not one.person)
    ]


def _outsiders(context: Context, reading: Reading) -> list[Mark]:
    """As in "quem do governo votou?"."""
    sentence = context.sentence
    return [
        mark
        for mark in (sentence.marked(Kind.TOPIC) if reading.is_of_votes else [])
        if sentence.has_at(mark.span.start - 2, "who", "members")
        and sentence.has_at(mark.span.stop, "voting")
    ]


def _of_roll_calls(context: Context, reading: Reading) -> list[Mark]:
    """A share of roll calls does not say when they were missed, nor a count of them how many bills."""
    sentence = context.sentence
    if reading.is_of_conduct and sentence.at(0) in ("quando", "when"):
        return sentence.marked_at(0, Kind.CUE)
    if reading.command == "rollcall" and not reading.argument:
        return [mark for mark in sentence.cues("bill") if sentence.has_at(mark.span.start - 1, "how_many")]
    return []


def _not_of_money(context: Context, reading: Reading) -> list[Mark]:
    """ "O partido da Fulana em 2019" and "os deputados de SP em 2015" have a period, and no word of money."""
    sentence = context.sentence
    is_of_money = context.is_of_spending or context.has(
        "how_much", "total", "monthly", "median", "a_lot", "receives"
    )
    if reading.command != "spending" or is_of_money or context.categories or context.cnpj or context.goes_on:
        return []
    of_a_seat = [
        mark
        for mark in sentence.cues("profile")
        if not {"partido", "party", "estado"}.isdisjoint(sentence.phrase(mark.span))
    ]
    return of_a_seat if context.people or context.last else [*of_a_seat, *sentence.cues("members")]


def _points_at_nothing(context: Context, reading: Reading) -> list[Mark]:
    """ "Quem mais gastou com isso?" is not about all spending."""
    sentence = context.sentence
    if reading.command not in ("top", "spending") or reading.filters.category or reading.filters.cnpj:
        return []
    return [
        mark
        for mark in sentence.cues("that")
        if " ".join(sentence.texts[mark.span.stop - 2 : mark.span.stop]) in listed("on_that")
        and not (context.last and context.last.command in ("top", "spending"))
    ]


# Each gives the known words that change nothing in the reading, though they change the question.
_CHECKS = (
    _points_at_nothing,
    _not_of_money,
    _denials,
    _exclusives,
    _lacks,
    _of_roll_calls,
    _smallest,
    _loose_figures,
    _other_end,
    _people_asked_for,
    _outsiders,
)
