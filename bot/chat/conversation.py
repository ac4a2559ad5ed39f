"""From a message to its reply: which command is meant, and the chat's side of running it."""

import gc
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import takewhile

from bot.answers.filters import Unanswerable
from bot.answers.plain import Plain, plain
from bot.answers.records import Records
from bot.app.home import Home
from bot.chat.command import AnyCommand, command_for, commands
from bot.chat.composer import Composer
from bot.chat.parsing.short_codes import expand
from bot.chat.reply import Interruption, Reply, fit_together
from bot.chat.request import Redirect, Request
from bot.chat.sentences import memory
from bot.chat.sentences.companies import company_names
from bot.chat.sentences.hearing import hear
from bot.chat.sentences.memory import Memory
from bot.chat.sentences.name_index import name_index
from bot.chat.sentences.reader import Line, asks_for_a_file, completion_in, read
from bot.chat.session import Session
from bot.wording import LANGUAGES, words
from store.chats import chats
from store.chats.chats import Chat
from store.people.legislators import Legislator
from store.text import fold

_COMMAND_LINE = re.compile(r"/([^\s@]*)(?:@\w+)?\s*(.*)", re.DOTALL)
_PAGE_TURN = re.compile(r"(^| )p\d+$")
NO_LANGUAGE = ""
# Between them, these need all that is loaded on first use.
_REHEARSAL = (
    "moro em Recife 01310-100",
    "quem faltou em março de 2022",
    "votação do PL 1/2020",
    "posto qualquer",
    "xyzzy",
)


@dataclass(frozen=True)
class Message:
    """What a front end received."""

    text: str
    address: int = chats.TERMINAL
    thread: int = 0
    language: str = "pt"  # The sender's, for a chat that has none stored.
    is_admin: bool = True
    is_group: bool = False
    bot_name: str = ""


@dataclass(frozen=True)
class Understood:
    command: AnyCommand
    text: str  # What came after the command, or would have.
    question: object
    unused: list[str]
    others: tuple["Understood", ...] = ()  # Of a sentence that asks about several, or asks two things.
    is_brief: bool = False  # Among `others`, its first paragraph answers it.
    notes: tuple[str, ...] = ()  # What was assumed of a sentence, or what the answer cannot tell.
    spoken_of: Legislator | None = None  # Whom a written answer was asked about.


def menu(language: str) -> list[tuple[str, str]]:
    """Each command's name and description."""
    say = words(language)
    return [(command.name_in(language), say.plain(f"help.{name}")) for name, command in commands().items()]


def is_slow(text: str) -> bool:
    """Whether a front end should keep this message from holding up others. It reads no database."""
    name, rest = _split(text.strip())
    if name is None:
        return asks_for_a_file(text)
    command = command_for(name, rest)
    return command is not None and command.is_slow


def warm_up(home: Home, now: float) -> None:
    """Load the word lists, names and templates that the first sentence would otherwise wait for."""
    for language in LANGUAGES:
        composer = Composer(home, Chat(chats.TERMINAL, language=language), now)
        for text in _REHEARSAL:
            with suppress(Interruption):
                read(composer, hear(composer, text), Memory("spending", "2022"))
    gc.freeze()  # A collection that walked the word lists would hold up a message.


def refresh_names(home: Home, now: float) -> None:
    """Read the legislators' and companies' names again if the records have changed. Otherwise it is free."""
    records = Records(home, now)
    name_index(records)
    company_names(records)


def answer(home: Home, message: Message, now: float) -> Reply | None:
    """None for an empty message, and for another bot's command in a group."""
    stored = chats.find(home.chats, message.address, message.thread)
    line = message.text.strip()
    name, _ = _split(line)
    if not line or (message.is_group and name is not None and not command_for(name)):
        return None
    session = _session(home, message, stored, name, now)
    remembered = memory.recall(session)
    understood = None
    try:
        understood = _understand_message(session, line, stored, remembered)
        reply = respond(session, understood)
        reply.in_place |= bool(_PAGE_TURN.search(understood.text)) and not reply.file
    except Interruption as interruption:
        reply = interruption.reply
        remembered = memory.after_interruption(remembered, interruption)
    except Unanswerable as refusal:
        reply = session.unanswerable(refusal)
    _keep_place(session, stored, reply)
    _remember(session, remembered, understood, reply)
    return reply


def figures(home: Home, text: str, now: float) -> dict[str, Plain]:
    """The terminal chat's question and its answer, without wording. See `ask --json` in the manual."""
    line = text.strip()
    stored = chats.find(home.chats, chats.TERMINAL)
    session = _session(home, Message(text), stored, _split(line)[0], now)
    remembered = memory.recall(session)
    try:
        understood = _understand_message(session, line, stored, remembered)
        others = [_figures_of(session, other) for other in understood.others]
        found = _figures_of(session, understood)
    except Interruption as interruption:
        remembered = memory.after_interruption(remembered, interruption)
        _remember(session, remembered, None, interruption.reply)
        choices = [plain(button) for row in interruption.reply.keyboard for button in row]
        return {"unanswered": "not_understood", "message": interruption.reply.plain, "choices": choices}
    except Unanswerable as refusal:
        return {"unanswered": refusal.reason.value, "message": session.unanswerable(refusal).plain}
    _remember(session, remembered, understood, Reply([]))
    return found | {"others": plain(others)} if others else found


def _figures_of(session: Session, understood: Understood) -> dict[str, Plain]:
    return {
        "command": understood.command.name,
        "question": plain(understood.question),
        "unused_words": plain(understood.unused),
        "answer": plain(understood.command.answer(session, understood.question)),
    }


def _understand_message(session: Session, line: str, stored: Chat | None, remembered: Memory) -> Understood:
    name, text = _split(line)
    if name is not None:
        return understand(session, name, session.words_of_button(text))
    sentence = hear(session, line)
    if not (stored and stored.language):
        language = sentence.language or remembered.language or session.chat.language
        session.chat = replace(session.chat, language=language)
    if stored and stored.awaiting and (completion := completion_in(sentence)):
        name, text = _split(f"{stored.awaiting} {completion}")
        return understand(session, name or "", text)
    return _understand_line(session, read(session, sentence, remembered))


def _understand_line(session: Session, asked: Line) -> Understood:
    understood = understand(session, asked.command, session.words_of_button(expand(asked.text)))
    return replace(
        understood,
        unused=[*asked.unused, *understood.unused],
        others=tuple(_understand_line(session, other) for other in asked.others),
        is_brief=asked.is_brief,
        notes=tuple(asked.notes),
        spoken_of=asked.spoken_of,
    )


def understand(session: Session, name: str, text: str) -> Understood:
    command = command_for(name, text)
    if not command:
        raise Interruption(Reply([session.say("common.unknown_command")]))
    request = Request(session, command.name, text)
    try:
        return Understood(command, text, command.parse(request), request.unused)
    except Redirect as redirect:
        return understand(session, redirect.command, redirect.text)


def respond(session: Session, understood: Understood) -> Reply:
    command = understood.command
    earlier = [(other, respond(session, other)) for other in understood.others]
    try:
        reply = command.view(session, command.answer(session, understood.question))
    except Unanswerable as refusal:
        reply = session.unanswerable(refusal)
    warnings: list[str | None] = [*understood.notes]
    if understood.unused:
        warnings.append(session.say("common.unused", words=", ".join(understood.unused)))
    is_roomy = fit_together([reply, *(its_reply for _, its_reply in earlier)])
    openings = [*warnings, ""] if warnings else []
    for other, its_reply in earlier:
        is_whole = is_roomy and not other.is_brief
        openings += [
            *(its_reply.lines if is_whole else takewhile(lambda line: line != "", its_reply.lines)),
            "",
        ]
    return replace(reply, lines=[*openings, *reply.lines]) if openings else reply


def _split(line: str) -> tuple[str | None, str]:
    typed = _COMMAND_LINE.match(line)
    return (fold(typed[1]), expand(typed[2])) if typed else (None, line)


def _session(home: Home, message: Message, stored: Chat | None, name: str | None, now: float) -> Session:
    """Until a chat has a language of its own, the command's name tells it."""
    chat = stored or Chat(message.address, message.thread, NO_LANGUAGE)
    if chat.language == NO_LANGUAGE:
        command = command_for(name) if name else None
        if command and command.name != command.pt:
            chat = replace(chat, language="pt" if name == command.pt else "en")
        else:
            chat = replace(chat, language=message.language)
    return Session(home, chat, now, message.bot_name, is_admin=message.is_admin)


def _keep_place(session: Session, stored: Chat | None, reply: Reply) -> None:
    """Remember an open question, forget an answered one, and note that a paused chat is back."""
    db = session.home.chats
    awaited = stored.awaiting if stored else ""
    # Once the front end knows the sender for an admin, it asks again with the same words.
    awaits = awaited if reply.needs_admin else reply.awaits
    if awaits == awaited and not (stored and stored.is_paused):
        return
    current = chats.find(db, session.chat.address, session.chat.thread)
    if current:
        chats.update(db, current, awaiting=awaits, is_paused=False)
    elif awaits:
        language = session.chat.language if session.is_admin else NO_LANGUAGE
        chats.update(db, replace(session.chat, language=language), awaiting=awaits)


def _remember(session: Session, before: Memory, understood: Understood | None, reply: Reply) -> None:
    is_erased = understood is not None and understood.command.name == "forget" and understood.question
    if is_erased or reply.needs_admin:
        return
    after = memory.with_buttons(session, before, reply, understood.command.name if understood else "")
    if understood and understood.spoken_of:
        after = memory.with_question(session, after, "profile", "", understood.spoken_of)
    for place, one in enumerate((*understood.others, understood) if understood else ()):
        after = memory.with_question(
            session, after, one.command.name, one.text, one.question, is_alongside=place > 0
        )
    if understood and not understood.others:
        after = memory.with_undoing(session, after, understood.command.name, understood.question)
    if after != Memory(language=after.language):
        memory.keep(session, after)
