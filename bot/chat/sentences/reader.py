"""From a heard sentence to one command line, or to a question back."""

from dataclasses import dataclass, field, replace

from bot.chat.composer import Composer
from bot.chat.reply import Interruption
from bot.chat.request import MOST_CHOICES, company_label
from bot.chat.sentences.context import Context, Unsure
from bot.chat.sentences.doubts import ask_if_unsure, offer
from bot.chat.sentences.halves import Halves, after, completed, halves_of
from bot.chat.sentences.hearing import hear
from bot.chat.sentences.lengths import with_its_length
from bot.chat.sentences.lexicon import Kind, Tag, lexicon
from bot.chat.sentences.memory import Memory, NameInDoubt, OnlyASubject
from bot.chat.sentences.name_index import one_each
from bot.chat.sentences.notes import notes_on
from bot.chat.sentences.reading import Reading
from bot.chat.sentences.remarks import is_a_remark, is_chatter, shows_an_interest
from bot.chat.sentences.rules import RULES
from bot.chat.sentences.rules.leftovers import not_understood
from bot.chat.sentences.sentence import Sentence
from bot.chat.sentences.several import for_each
from bot.chat.sentences.spelling import words_in
from bot.chat.sentences.unheeded import unused_words
from store.people.legislators import Legislator

_OF_GROUPS = ("spending", "top", "compare", "alerts", "votes", "rollcall")  # Commands.


@dataclass(frozen=True)
class Line:
    command: str
    text: str
    unused: list[str] = field(default_factory=list)
    others: list["Line"] = field(default_factory=list)  # Answered before it, in the same reply.
    is_brief: bool = False  # Among `others`, its first paragraph answers it.
    notes: list[str] = field(default_factory=list)  # What was assumed, or what the answer cannot tell.
    spoken_of: Legislator | None = None  # Whom a written answer was asked about.


def read(composer: Composer, sentence: Sentence, memory: Memory) -> Line:
    halves = halves_of(sentence)  # Before the rules change its marks.
    both = _of_two_questions(composer, halves, memory) if halves else None
    if both and halves and halves.are_both_asked and both.command != both.others[0].command:
        return both
    try:
        context = Context(composer, sentence, memory)
        return _line(context, _checked_reading(context))
    except Unsure:
        if both:
            return both
        raise


def _of_two_questions(composer: Composer, halves: Halves, memory: Memory) -> Line | None:
    try:
        opening = Context(composer, hear(composer, halves.first), memory)
        first = _checked_reading(opening)
        closing = Context(composer, hear(composer, halves.second), after(first, memory))
        second = _checked_reading(closing)
    except Interruption:
        return None
    earlier, later = _line(opening, completed(first, second)), _line(closing, second)
    has_a_file = first.command == "export" or "csv" in first.flags  # Only the last answer's is sent.
    if earlier.unused or later.unused or earlier.others or later.others or has_a_file:
        return None
    return replace(later, others=[earlier]) if earlier != later else None


def _checked_reading(context: Context) -> Reading:
    reading = next(filter(None, (rule(context) for rule in RULES)), None)
    if not reading and not (context.has("own_place") and context.goes_on):
        raise not_understood(context)
    if not reading or _lacks_a_home(context, reading):
        return Reading("start", argument="where")
    if reading.filters.person and is_chatter(context):
        raise not_understood(context)
    if is_a_remark(context, reading):
        stop = offer(context, reading, "heard.perhaps", [])
        raise OnlyASubject(stop.reply, reading) if shows_an_interest(context, reading) else stop
    reading = with_its_length(context, reading)
    _ask_if_moved_on(context, reading)
    _ask_which_person(context, reading)
    _ask_which_company(context, reading)
    reading = for_each(context, reading)
    unused = unused_words(context, reading)
    ask_if_unsure(context, reading, unused)
    context.passed_over = [*unused, *context.passed_over]
    return reading


def _line(context: Context, reading: Reading) -> Line:
    return Line(
        reading.command,
        reading.text,
        context.passed_over,
        [Line(other.command, other.text, is_brief=not other.is_a_list) for other in reading.others],
        notes=notes_on(context, reading),
        spoken_of=_spoken_of(context, reading),
    )


def _spoken_of(context: Context, reading: Reading) -> Legislator | None:
    """After "quanto ganha a Fulana?", "e os gastos dela?" is about her."""
    names = context.sentence.names
    if reading.command != "about" or len(names) != 1 or context.may_be_an_outsider(names[0]):
        return None
    people = context.candidates.get(names[0].span, [])
    is_new = len(people) == 1 and not (context.last and context.last.filters.person == people[0])
    return people[0] if is_new else None


def completion_in(sentence: Sentence) -> str:
    """The words that answer a command's "De quem?". Empty if the message has moved on to something else."""
    is_no_answer = (
        sentence.question_cues
        or sentence.marked(Kind.TOPIC)
        or sentence.has("asks", "no", "thanks", "agrees")
        or (sentence.at(0) in ("e", "and") and not sentence.names)
    )
    if is_no_answer and not sentence.marked(Kind.COMPANY, Kind.CASE, Kind.CNPJ):
        return ""
    sure = {name.span: name.people[0].ref for name in sentence.names if len(one_each(name.people)) == 1}
    if len(sure) == len(sentence.names) == 1 and not sentence.unknown():
        fillers = {
            place
            for mark in sentence.marked(Kind.FILLER, Kind.NAME, Kind.CUE, Kind.USUAL_HOUSE)
            for place in mark.span
        }
        others = [word.typed for place, word in enumerate(sentence.words) if place not in fillers]
        return " ".join([*sure.values(), *others])
    return sentence.text


def asks_for_a_file(text: str) -> bool:
    """It reads no database."""
    return any(Tag(Kind.CUE, "export") in lexicon().tags.get((word.text,), []) for word in words_in(text))


def _swapped(reading: Reading, changes: dict[str, str]) -> str:
    return " ".join(changes.get(word, word) for word in reading.text.split())


def _label(composer: Composer, person: Legislator, namesakes: list[Legislator]) -> str:
    """A father and a son may share their name, party and state."""
    label = composer.who(person)
    if not person.seen_month or sum(composer.who(other) == label for other in namesakes) == 1:
        return label
    return composer.say.plain(
        "heard.in_office" if person.is_sitting else "heard.until", who=label, month=person.seen_month
    )


def _ask_which_person(context: Context, reading: Reading) -> None:
    composer, sentence, words = context.composer, context.sentence, reading.text.split()
    in_doubt = [
        (name, people)
        for name in sentence.names
        if (people := context.candidates.get(name.span))
        and people[0].ref in words
        and (len(people) > 1 or context.may_be_an_outsider(name))
    ]
    if not in_doubt:
        return
    (name, people), *others = in_doubt
    # The command asks about a second doubtful name in its turn.
    waiting = {options[0].ref: " ".join(sentence.phrase(other.span)) for other, options in others}
    buttons = [
        composer.button(
            reading.command,
            _swapped(reading, waiting | {people[0].ref: person.ref}),
            label=_label(composer, person, people),
        )
        for person in people[:MOST_CHOICES]
    ]
    key = "common.which_of_many" if len(people) > MOST_CHOICES else "common.which"
    if context.may_be_an_outsider(name) and not (context.has("members") and len(people) > 1):
        key = "common.only_legislators"
    stop = context.stop(key, *buttons, count=len(people), text=sentence.typed(name.span))
    raise NameInDoubt(stop.reply, reading)


def _ask_if_moved_on(context: Context, reading: Reading) -> None:
    is_remembered = reading.filters.person and not (context.sentence.names or context.chosen_line)
    if not (is_remembered and context.memory.has_moved_on):
        return
    offered = [person for line in context.memory.options for person in context.people_in(line)]
    if not (context.memory.is_a_choice and len(offered) > 1):
        raise context.ask_who(replace(reading, filters=replace(reading.filters, person=None)))
    buttons = [
        context.button(
            replace(reading, filters=replace(reading.filters, person=person)),
            _label(context.composer, person, offered),
        )
        for person in offered
    ]
    raise NameInDoubt(context.stop("common.which", *buttons).reply, reading)


def _lacks_a_home(context: Context, reading: Reading) -> bool:
    """Whether it says "meu deputado" or "meu estado" before the chat has said where it lives."""
    is_of_their_own = context.has("own_place") or (context.has("mine") and context.has("members"))
    is_placed = reading.filters.person or reading.filters.state or reading.filters.party
    return is_of_their_own and reading.command in _OF_GROUPS and not is_placed


def _ask_which_company(context: Context, reading: Reading) -> None:
    if len(context.companies) > 1 and context.cnpj in reading.text.split():
        buttons = [
            context.composer.button(
                reading.command, _swapped(reading, {context.cnpj: company.code}), label=company_label(company)
            )
            for company in context.companies
        ]
        raise context.stop("common.which", *buttons)
