"""What a chat last asked, so that its next message may leave things unsaid.

It holds ids and the bot's own words for things, and never the text of a message.
"""

import logging
import re
import sqlite3
from dataclasses import dataclass, field, replace

import msgspec

from bot.answers.filters import Amounts, Filters
from bot.answers.voting import subjects
from bot.answers.voting.subjects import Subject
from bot.chat.composer import Composer
from bot.chat.parsing.amounts import spell_amounts
from bot.chat.parsing.subjects import spell_subject
from bot.chat.parsing.vocabulary import FILTERS, Grammar, Slot, phrases
from bot.chat.query import parse, spell
from bot.chat.questions import spell_exception
from bot.chat.reply import Interruption, Reply
from bot.chat.sentences.lexicon import listed
from bot.chat.sentences.reading import CONDUCT, OF_TARGETS, Reading
from store.cases import cases
from store.chats import memories
from store.expenses import payees
from store.people.legislators import Legislator
from store.text import fold
from store.votes import search

MOST_PEOPLE = 4
# These answer about the chat or the bot, so the question before them can still be followed up.
_ASIDES = ("about", "help", "settings", "status", "digest", "following", "forget")
_NUMBERED = re.compile(r"\W*\d+(?:\. .*)?")  # A label, as "3" and "3. Fulana" are.

logger = logging.getLogger(__name__)


class NameInDoubt(Interruption):
    """After it, "ele" and "e em 2022?" no longer mean whoever was spoken of before."""

    def __init__(self, reply: Reply, question: Reading | None = None) -> None:
        super().__init__(reply)
        self.question = question  # With one of the namesakes standing in.


class OnlyASubject(Interruption):
    """Something was named, but no question about it. "Com isso" and "lá" then mean that thing."""

    def __init__(self, reply: Reply, subject: Reading) -> None:
        super().__init__(reply)
        self.subject = subject


@dataclass(frozen=True)
class Memory:
    """Filters are spelled as on buttons, and people are named by their refs."""

    command: str = ""
    filters: str = ""
    against: str = ""
    filters_before: str = ""  # Of the question before, if both asked for spending that can be compared.
    alongside: list[str] = field(default_factory=list)  # The filters of others who got the same answer.
    flags: list[str] = field(default_factory=list)
    argument: str = ""
    amounts: str = ""
    places: int = 0
    people: list[str] = field(default_factory=list)  # The latest first.
    home_state: str = ""  # Whose legislators were last listed,
    home_town: str = ""  # and the code of the town that led to them.
    has_moved_on: bool = False  # Someone whom the bot could not identify has been spoken of since.
    topic: str = ""  # Of the last reply: that of a written answer, or else its command.
    language: str = ""
    # Buttons of the last reply, which a few words can press.
    options: list[str] = field(default_factory=list)
    is_a_choice: bool = False
    on_yes: str = ""
    next_page: str = ""
    on_undo: str = ""

    def question(self, composer: Composer) -> Reading | None:
        if not self.command:
            return None
        against = filters_in(composer, self.against) if self.against else None
        return Reading(
            self.command,
            filters_in(composer, self.filters),
            frozenset(self.flags),
            self.argument,
            against,
            self.amounts,
            places=self.places,
        )

    def rival(self, composer: Composer) -> Filters | None:
        return filters_in(composer, self.filters_before) if self.filters_before else None


def filters_in(composer: Composer, spelled: str) -> Filters:
    return parse(spelled, composer.people, Grammar(FILTERS)).filters


def _are_rivals(one: Filters, other: Filters) -> bool:
    """Whether two questions differ in some filter that both have, as "PT 2022" and "PL 2022" do."""
    ours, theirs = (vars(side) | {"person": side.person and side.person.ref} for side in (one, other))
    return any(ours[field] and theirs[field] and ours[field] != theirs[field] for field in ours)


def recall(composer: Composer) -> Memory:
    chat = composer.chat
    content = memories.find(composer.home.chats, chat.address, chat.thread, composer.now)
    try:
        return msgspec.json.decode(content, type=Memory) if content else Memory()
    except msgspec.DecodeError:  # Written by another version.
        return Memory()


def keep(composer: Composer, memory: Memory) -> None:
    """A full disk must not keep an answer from being sent."""
    chat, content = composer.chat, msgspec.json.encode(memory).decode()
    try:
        memories.store(composer.home.chats, chat.address, chat.thread, content, composer.now)
    except sqlite3.OperationalError as error:
        logger.warning("a chat's last question was not kept: %s", error)


def with_question(
    composer: Composer,
    memory: Memory,
    command: str,
    text: str,
    question: object,
    *,
    is_alongside: bool = False,
) -> Memory:
    """`question` is any command's, however it was asked. It `is_alongside` the last if one reply has both."""
    if isinstance(question, str):
        question = composer.people.by_ref.get(question.lower(), question)
    filters = (
        Filters(question) if isinstance(question, Legislator) else getattr(question, "filters", question)
    )
    filters = filters if isinstance(filters, Filters) else Filters()
    if command == "case":
        filters = _filters_of_case(composer, getattr(question, "case", ""))
    against: Filters | None = getattr(question, "against", None)
    named = [side.person.ref for side in (filters, against) if side and side.person]
    memory = replace(memory, people=list(dict.fromkeys([*named, *memory.people]))[:MOST_PEOPLE])
    memory = replace(memory, topic=getattr(question, "name", "") if command == "about" else command)
    if named or command not in _ASIDES:
        memory = replace(memory, has_moved_on=False)
    elif text == "executive":  # A mayor or a minister.
        memory = replace(memory, has_moved_on=True)
    is_same_person = bool(named) and named[0] in memory.filters.split()
    if command in _ASIDES or (command in OF_TARGETS and (is_same_person or not named)):
        return memory
    subject: Subject | None = getattr(question, "subject", None)
    argument = spell_subject(subject) if subject else getattr(question, "case", getattr(question, "kind", ""))
    argument = getattr(question, "day", "") or spell_exception(getattr(question, "but", None)) or argument
    is_fruitless = subject and subject.words and not subjects.roll_calls_on(composer, subject)
    meanings = [meaning for word in fold(text).split() for meaning in phrases().get(word, [])]
    flags = sorted({meaning.value for meaning in meanings if meaning.slot is Slot.FLAG})
    is_of_a_sum = command in ("spending", "vendor") or (
        command == "top" and bool(filters.person) and set(flags).isdisjoint(CONDUCT)
    )
    is_the_same_question = (command, flags, argument) == (memory.command, memory.flags, memory.argument)
    are_rivals = (
        is_of_a_sum
        and command == memory.command
        and _are_rivals(filters_in(composer, memory.filters), filters)
    )
    return replace(
        memory,
        command=command,
        filters_before=memory.filters if are_rivals else "",
        alongside=[*memory.alongside, memory.filters] if is_alongside and is_the_same_question else [],
        filters=spell(filters),
        against=spell(against) if against else "",
        flags=flags,
        argument="" if is_fruitless else argument,
        amounts=spell_amounts(getattr(question, "amounts", Amounts())),
        places=getattr(question, "places", 0),
        home_state=filters.state if command == "start" and filters.state else memory.home_state,
        home_town=getattr(getattr(question, "town", None), "ibge_code", "")
        if command == "start"
        else memory.home_town,
    )


def _filters_of_case(composer: Composer, code: str) -> Filters:
    """After a case, "ele" is its legislator, and "essa empresa" its vendor."""
    case = cases.get(composer.db, code)
    if not case:
        return Filters()
    company = payees.company(composer.db, case.vendor) if case.vendor else None
    return Filters(
        composer.people.by_id[case.legislator], cnpj=company.code if company and not company.is_person else ""
    )


def after_interruption(memory: Memory, interruption: Interruption) -> Memory:
    """A question whose name is in doubt is kept, so that a follow-up asks again whom it is about."""
    if isinstance(interruption, OnlyASubject):
        return _with_only(memory, interruption.subject)
    if not isinstance(interruption, NameInDoubt):
        return memory
    asked = interruption.question
    if asked and asked.filters.person and not asked.against and asked.command not in OF_TARGETS:
        return replace(_with_only(memory, asked), has_moved_on=True)
    return replace(memory, has_moved_on=True) if memory.people else memory


def _with_only(memory: Memory, asked: Reading) -> Memory:
    return replace(
        memory,
        command=asked.command,
        filters=spell(asked.filters),
        against="",
        filters_before="",
        alongside=[],
        flags=sorted(asked.flags),
        argument="",
        amounts=asked.amounts,
        places=asked.places,
    )


def with_buttons(composer: Composer, memory: Memory, reply: Reply, command: str = "") -> Memory:
    """Without a `command`, the reply is a question back, and all its buttons are choices."""
    is_a_choice = not command
    buttons = [
        button
        for row in reply.keyboard
        for button in row
        if button.command and is_in_our_words(composer, button.command.partition(" ")[2], button.label)
    ]
    options = [button for button in buttons if is_a_choice or _NUMBERED.fullmatch(button.label)]
    is_not_understood = is_a_choice and buttons == [composer.browse_button(), composer.button("help")]
    if (
        is_not_understood or command == "about" or not reply.keyboard
    ) and not memory.is_a_choice:  # The last list still stands.
        return replace(memory, on_yes="", on_undo="", language=composer.chat.language)
    options = options or [button for button in buttons if button.command.startswith(composer.line("profile"))]
    agreeing = [button for button in buttons if fold(button.label).partition(" ")[0] in listed("yes")]
    offered = [button for button in options if button != composer.button("help")]
    if is_a_choice and len(offered) == 1 and not offered[0].command.endswith(" where"):
        agreeing = offered
    onward = [button for button in buttons if button.label == composer.say.plain("common.next")]
    return replace(
        memory,
        options=[button.command for button in options],
        is_a_choice=is_a_choice,
        on_yes=agreeing[0].command if agreeing else "",
        next_page=onward[0].command if onward else "",
        on_undo="",
        language=composer.chat.language,
    )


def with_undoing(composer: Composer, memory: Memory, command: str, target: object) -> Memory:
    """Only a following can be undone, and only by the very next message."""
    is_kept = command == "follow" and isinstance(target, str) and is_in_our_words(composer, target)
    return replace(memory, on_undo=composer.line("unfollow", str(target)) if is_kept else "")


def is_in_our_words(composer: Composer, text: str, label: str = "") -> bool:
    """Whether each word is a code, or is in the bot's lists or the records. A search may carry any other."""
    ours = {*fold(label).split(), *composer.people.parties, *listed("of_buttons")}
    others = [
        word
        for word in text.lower().split()
        if not (word in ours or fold(word) in phrases() or re.search(r"[\d:~=]", word))
        and not composer.people.with_words([fold(word)])
    ]
    of_bills = (
        {word for name in subjects.named(composer).by_name for word in name.split()} if others else set()
    )
    return all(word in of_bills or search.by_words(composer.db, [word]) for word in others)
