"""A question that is asked of several people, parties or bills, where its command takes one."""

from dataclasses import replace

from bot.answers.filters import Filters
from bot.chat.sentences.context import Context
from bot.chat.sentences.lexicon import Kind, listed
from bot.chat.sentences.memory import filters_in
from bot.chat.sentences.reading import OF_TARGETS, Reading

MOST_IN_ONE_REPLY = 4
MOST_LISTS = 2
MOST_BUTTONS = 8
_OF_ONE_SUBJECT = ("spending", "top", "receipts", "export", "alerts")  # Commands.


def for_each(context: Context, reading: Reading) -> Reading:
    """Short answers share one reply. For longer ones, each gets a button."""
    labelled = {} if reading.others else _one_for_each(context, reading)
    if len(labelled) < 2:
        return reading
    readings = list(labelled.values())
    houses = {one.filters.person.house for one in readings if one.filters.person}
    is_short = (
        _is_a_plain_list(context)
        if reading.command in OF_TARGETS
        else reading.is_of_conduct and len(houses) <= 1 and len({one.filters.house for one in readings}) == 1
    )
    is_short |= reading.command == "rollcall" and len(houses) == 1
    is_short |= reading.command == "spending" or (reading.is_a_list and len(readings) <= MOST_LISTS)
    if is_short and len(readings) <= MOST_IN_ONE_REPLY:
        return replace(readings[-1], others=tuple(readings[:-1]))
    buttons = [context.button(one, label) for label, one in labelled.items()]
    raise context.stop("heard.one_at_a_time", *buttons[:MOST_BUTTONS])


def _is_a_plain_list(context: Context) -> bool:
    """In "tira o Fulano mas deixa a Fulana", the same is not wanted for both."""
    sentence = context.sentence
    kinds = (Kind.NAME, Kind.PARTY, Kind.STATE, Kind.BILL)
    named = sentence.marked(*kinds)
    between = range(named[0].span.stop, named[-1].span.start) if named else range(0)
    joints = listed("indefinite") | listed("preposition") | listed("title") | {"e", "and"}
    joints -= {"por", "pelo", "pela", "for"}  # "Troca o Fulano pela Fulana".
    return all(sentence.at(place) in joints or sentence.marked_at(place, *kinds) for place in between)


def _one_for_each(context: Context, reading: Reading) -> dict[str, Reading]:
    """By their buttons' labels."""
    composer, filters = context.composer, reading.filters
    if reading.against or any(len(people) > 1 for people in context.candidates.values()):
        return {}
    sides: list[Filters] = []
    if reading.command in OF_TARGETS and not reading.argument:
        sides = [Filters(person) for person in context.people]
        if not (context.parties and context.states):  # "O PT de SP" is one thing.
            sides += [Filters(party=party) for party in context.parties]
            sides += [Filters(state=state) for state in context.states]
    elif reading.command in _OF_ONE_SUBJECT:
        sides = _sides(context, reading)
    elif filters.person:
        sides = [replace(filters, person=person) for person in context.people]
    if len(sides) < 2 and reading.command not in OF_TARGETS:
        sides = _of_those_just_compared(context, reading)
    if len(sides) > 1:
        return {composer.dated_subject(side): replace(reading, filters=side) for side in sides}
    bills = context.sentence.marked(Kind.BILL)
    if reading.command not in ("rollcall", *OF_TARGETS) or not _are_several_bills(context):
        return {}
    return {context.sentence.typed(bill.span): replace(reading, argument=bill.tag.value) for bill in bills}


def _sides(context: Context, reading: Reading) -> list[Filters]:
    """The reading's filters with each of those named, if only one kind of thing is named several times."""
    filters, sentence = reading.filters, context.sentence
    named = {
        field: values for field, values in context.named.items() if len(values) > 1 and vars(filters)[field]
    }
    if filters.when not in sentence.periods and not (reading.is_of_conduct and filters.person):
        named.pop("when", None)  # They follow one another, and are one period.
    if len(named) != 1:
        return []
    [(field, values)] = named.items()
    if field == "when":
        context.use(Kind.PERIOD)
    return [replace(filters, **{field: value}) for value in values]


def _of_those_just_compared(context: Context, reading: Reading) -> list[Filters]:
    """After an answer about several, a question that names nobody is about each, and not only about one."""
    last = context.last
    if not last or context.own_filters.names_people or not reading.filters.names_people:
        return []
    before = [filters_in(context.composer, spelled) for spelled in context.memory.alongside]
    theirs = [
        replace(reading.filters, person=side.person, house=side.house, party=side.party, state=side.state)
        for side in (*before, *last.sides)
    ]
    return theirs if reading.filters in theirs else []


def _are_several_bills(context: Context) -> bool:
    """A bill's name beside its number is one bill. With an "e" between them they are two."""
    sentence = context.sentence
    bills = sentence.marked(Kind.BILL)
    between = sentence.phrase(range(bills[0].span.stop, bills[-1].span.start)) if bills else ()
    return not {"e", "ou", "and", "or"}.isdisjoint(between)
