"""Recent votes, and the roll calls on a subject."""

from dataclasses import replace
from functools import partial
from itertools import combinations

from bot.answers.voting import recent, roll_calls, subjects
from bot.answers.voting.recent import Pick, RecentQuestion
from bot.answers.voting.roll_calls import RollCallQuestion, Side, Split, ThemesQuestion
from bot.answers.voting.subjects import Subject
from bot.chat.command import Command, Section
from bot.chat.parsing.subjects import spell_subject, take_other_bills, take_subject, with_words
from bot.chat.parsing.vocabulary import PEOPLE, PLACES, Grammar, Slot, grammar_words
from bot.chat.query import MOST_CHARACTERS, MOST_WORDS, Query, spell
from bot.chat.request import Redirect, Request
from bot.chat.views import recent_votes as recent_views
from bot.chat.views import roll_calls as roll_call_views
from bot.wording import spellings
from store.people.legislators import Legislator
from store.text import fold

RECENT = Grammar(PEOPLE | {Slot.PERIOD}, frozenset({"surprises", "week", *Pick}))
ROLL_CALLS = Grammar(PEOPLE | {Slot.PERIOD}, frozenset({*Split, *Side}))
FILTERS_ONLY = replace(ROLL_CALLS, slots=PLACES | {Slot.PERIOD})


def _recent_question(request: Request) -> RecentQuestion:
    """Words that are neither a name nor a filter ask about a subject, which another command answers."""
    text = request.text[:MOST_CHARACTERS]
    subject, words = take_subject(request.composer, text)
    as_read = request.read(RECENT)
    is_a_whole_name = bool(as_read.people) and not subject.number
    if subject.day or (subject != Subject() and not is_a_whole_name):
        raise Redirect("rollcall", text)
    if as_read.name and not as_read.people:
        for size in range(min(len(words), MOST_WORDS) - 1, 0, -1):
            if _names_someone(request, words[:size]):
                about = " ".join(words[size:])
                person = request.query(RECENT, " ".join(words[:size]), partial(_before, about)).filters.person
                raise Redirect("rollcall", f"{about} {person.ref if person else ''}")
    query = request.query(RECENT)
    is_a_bench = bool(query.filters.party or query.filters.state)
    asked = [pick for pick in Pick if pick in query.flags]
    usable = asked[:1] if query.filters.person else []
    request.leave_out(*asked[len(usable) :])
    return RecentQuestion(
        query.filters,
        only_surprises="surprises" in query.flags or is_a_bench,
        only_last_week="week" in query.flags,
        page=query.page,
        only=next(iter(usable), None),
    )


def _before(about: str, chosen: str) -> str:
    return f"{chosen} {about}"


def _names_someone(request: Request, words: list[str]) -> bool:
    people = request.composer.people
    return " ".join(words) in people.by_ref or bool(people.with_words(fold(" ".join(words)).split()))


def _roll_call_question(request: Request) -> RollCallQuestion | ThemesQuestion:
    text = request.text[:MOST_CHARACTERS]
    if fold(text) in spellings("rollcall.themes_typed"):
        return ThemesQuestion()
    request.read(FILTERS_ONLY)  # It stops at a CPF.
    subject, words = take_subject(request.composer, text)
    other_bills, words = take_other_bills(words)
    request.unused += [*other_bills, *words[MOST_WORDS:]]
    words = [word for word in words[:MOST_WORDS] if fold(word) not in grammar_words("vote_fillers")]
    query = _as_filters(request, subject, words) if subject.has_topic else None
    if query is None:
        free, query = _words_and_filters(request, words)
        if not query.filters.person:
            person, free = _take_member(request, free, subject.day)
            query = replace(query, filters=replace(query.filters, person=person))
        if subject.name or not subject.has_topic:
            # Beside other words, a popular name is only more words.
            subject = with_words(request.composer, replace(subject, name=""), [subject.name, *free])
        else:
            request.unused += with_words(request.composer, Subject(), free).words
    if query.filters.person and subject == Subject() and not query.flags:
        raise Redirect("votes", spell(query.filters))
    splits = [split for split in Split if split in query.flags]
    sides = [side for side in Side if side in query.flags]
    if sides and splits[:1] in ([Split.PARTIES], [Split.STATES]):
        sides.clear()  # A split by party or state shows every side.
    request.leave_out(*splits[1:], *sides[1:])
    return RollCallQuestion(
        subject, query.filters, next(iter(splits), None), next(iter(sides), None), query.page
    )


def _as_filters(request: Request, subject: Subject, words: list[str]) -> Query | None:
    """None unless all the words beside a bill are filters or a member's name."""
    parties = request.composer.people.parties
    words = [word for word in words if word in parties or word not in grammar_words("bills")]
    if set(words) <= grammar_words("fillers"):
        return Query()
    text = " ".join(words)
    as_read = request.read(ROLL_CALLS, text)
    is_named_by_words = as_read.people and not request.has_code(Slot.PERSON)
    if (as_read.name and not is_named_by_words) or (as_read.unused and subject.name):
        return None
    return request.query(ROLL_CALLS, text, lambda chosen: f"{spell_subject(subject)} {chosen}")


def _take_member(request: Request, words: list[str], day: str) -> tuple[Legislator | None, list[str]]:
    """The member whose whole name is among these words, or whom they name in part; and the other words."""
    composer = request.composer
    topic = with_words(composer, Subject(), words)
    if subjects.named(composer).having(topic.words):  # A vote about a member.
        return None, words
    for start, end in sorted(combinations(range(len(words) + 1), 2), key=lambda run: run[0] - run[1]):
        if len(named := composer.people.exactly(fold(" ".join(words[start:end])).split())) == 1:
            return named[0], words[:start] + words[end:]
    named = composer.people.with_words(list(topic.words))
    if len(named) == 1 and (day or not subjects.roll_calls_on(composer, topic)):
        return named[0], []
    return None, words


def _words_and_filters(request: Request, words: list[str]) -> tuple[list[str], Query]:
    """Many ordinary words spell a state, a party or a month, so filters count at the end, or in capitals."""
    in_capitals = {word.lower() for word in request.text.split() if word.isupper()} - grammar_words("bills")
    refs = request.composer.people.by_ref
    certain = [
        word for word in words if word in refs or (word in in_capitals and _filters_in(request, [word]))
    ]
    others = [word for word in words if word not in certain]
    for start in range(len(others) + 1):
        if query := _filters_in(request, [*certain, *others[start:]]):
            return others[:start], query
    return words, Query()


def _filters_in(request: Request, words: list[str]) -> Query | None:
    has_ref = any(word in request.composer.people.by_ref for word in words)
    query = request.read(ROLL_CALLS if has_ref else FILTERS_ONLY, " ".join(words))
    return None if query.name or query.unused else query


COMMANDS = [
    Command(
        name="votes",
        pt="votos",
        parse=_recent_question,
        answer=recent.recent_votes,
        view=recent_views.recent_votes,
        section=Section.VOTES,
    ),
    Command(
        name="rollcall",
        pt="votacao",
        parse=_roll_call_question,
        answer=roll_calls.find,
        view=roll_call_views.found,
        section=Section.VOTES,
    ),
]
