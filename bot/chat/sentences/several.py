"""A question that is asked of several people, parties or bills, where its command takes one."""

from dataclasses import replace

from bot.answers.filters import Filters
from bot.chat.sentences.context import Context
from bot.chat.sentences.lexicon import Kind, listed
from bot.chat.sentences.reading import OF_TARGETS, Reading

MOST_IN_ONE_REPLY = 4
MOST_BUTTONS = 8


def for_each(context: Context, reading: Reading) -> Reading:
    """Short answers share one reply. For longer ones, each gets a button."""
    labelled = _one_for_each(context, reading)
    if len(labelled) < 2:
        return reading
    readings = list(labelled.values())
    houses = {one.filters.person.house for one in readings if one.filters.person}
    is_short = (
        _is_a_plain_list(context)
        if reading.command in OF_TARGETS
        else reading.is_of_conduct and len(houses) <= 1 and len({one.filters.house for one in readings}) == 1
    )
    is_short |= reading.command == "rollcall" and len(houses) == 1 and len(readings) == 2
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
    elif filters.person:
        sides = [replace(filters, person=person) for person in context.people]
    elif reading.is_of_conduct:
        sides = [replace(filters, house=house) for house in context.houses]
    periods = context.sentence.periods
    if reading.is_of_conduct and len(sides) == 1 and filters.person and len(periods) > 1:
        context.unused = []
        sides = [replace(filters, when=when) for when in periods]
    if len(sides) > 1:
        return {composer.dated_subject(side): replace(reading, filters=side) for side in sides}
    bills = context.sentence.marked(Kind.BILL)
    if reading.command not in ("rollcall", *OF_TARGETS) or not _are_several_bills(context):
        return {}
    return {context.sentence.typed(bill.span): replace(reading, argument=bill.tag.value) for bill in bills}


def _are_several_bills(context: Context) -> bool:
    """A bill's name beside its number is one bill. With an "e" between them they are two."""
    sentence = context.sentence
    bills = sentence.marked(Kind.BILL)
    between = sentence.phrase(range(bills[0].span.stop, bills[-1].span.start)) if bills else ()
    return not {"e", "ou", "and", "or"}.isdisjoint(between)
