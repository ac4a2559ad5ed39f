"""The cards that inline mode offers: profiles, cases and roll calls, each whole with its caveat."""

from contextlib import suppress
from dataclasses import dataclass

from bot.answers.cases import CasesQuestion, case_list, find_case
from bot.answers.filters import Filters, Unanswerable
from bot.answers.overview import OverviewQuestion, overview
from bot.answers.voting import roll_calls
from bot.answers.voting.roll_calls import RollCallCard, RollCallList, RollCallQuestion
from bot.answers.voting.subjects import Subject
from bot.chat.composer import Composer
from bot.chat.parsing.subjects import take_subject, with_words
from bot.chat.reply import Reply
from bot.chat.sentences.hearing import hear
from bot.chat.sentences.lexicon import Kind
from bot.chat.sentences.name_index import one_each
from bot.chat.sentences.sentence import Sentence
from bot.chat.views import cases as case_text
from bot.chat.views import overview as overview_text
from bot.chat.views import roll_calls as roll_call_text
from bot.chat.views import votes as vote_text
from bot.wording import clip
from store.cases.cases import Status, StoredCase
from store.people.legislators import Legislator
from store.text import fold
from store.votes.roll_calls import RollCall

MOST_PEOPLE = 5
MOST_CASES = 3
MOST_ROLL_CALLS = 3
SHORTEST_SUBJECT = 4  # Letters.
LONGEST_DESCRIPTION = 120


@dataclass(frozen=True)
class Card:
    payload: str  # Of the deep link that opens it in the bot.
    title: str
    description: str
    text: str


def cards_for(composer: Composer, text: str) -> list[Card]:
    sentence = hear(composer, text)
    if sentence.has("insult", "epithet", "accusation", "doubt") or sentence.marked(Kind.CPF):
        return []
    people = _people(composer, sentence)
    return [
        *(_profile(composer, person) for person in people),
        *(_case(composer, case) for case in _cases(composer, sentence, people)),
        *(_roll_call(composer, held) for held in _roll_calls(composer, sentence, has_people=bool(people))),
    ]


def _people(composer: Composer, sentence: Sentence) -> list[Legislator]:
    """The name may be half typed."""
    named = [person for name in sentence.names for person in name.people]
    is_a_name = bool(sentence.unknown()) and not sentence.marked(Kind.BILL)
    if not named and is_a_name:
        named = composer.people.search(fold(sentence.text).split())
    return one_each(named)[:MOST_PEOPLE]


def _cases(composer: Composer, sentence: Sentence, people: list[Legislator]) -> list[StoredCase]:
    with suppress(Unanswerable):
        if case := sentence.first(Kind.CASE):
            return [find_case(composer, case)]
        if len(people) == 1:
            return case_list(composer, CasesQuestion(Filters(people[0]))).cases[:MOST_CASES]
    return []


def _roll_calls(composer: Composer, sentence: Sentence, *, has_people: bool) -> list[RollCall]:
    subject, words = take_subject(composer, sentence.first(Kind.BILL, Kind.DAY) or sentence.text)
    if subject == Subject() and not has_people and len(fold(sentence.text)) >= SHORTEST_SUBJECT:
        subject = with_words(composer, subject, words)
    if not (subject.has_topic or subject.day):
        return []
    try:
        found = roll_calls.find(composer, RollCallQuestion(subject))
    except Unanswerable:
        return []
    if isinstance(found, RollCallCard):
        return [found.entry.roll_call]
    entries = found.entries if isinstance(found, RollCallList) else []
    return [entry.roll_call for entry in entries[:MOST_ROLL_CALLS]]


def _card(payload: str, title: str, description: str, reply: Reply) -> Card:
    return Card(payload, clip(title), clip(Reply([description]).plain, LONGEST_DESCRIPTION), reply.text)


def _profile(composer: Composer, person: Legislator) -> Card:
    reply = overview_text.overview(composer, overview(composer, OverviewQuestion(Filters(person))))
    seat = overview_text.seat_line(composer, person)
    return _card(overview_text.link_payload(person), f"👤 {composer.who(person)}", seat, reply)


def _case(composer: Composer, case: StoredCase) -> Card:
    say = composer.say
    signals = case_text.best_of_each_kind(case.signals)[:1]
    lines = [
        say("case.is_withdrawn") if case.status is Status.WITHDRAWN else None,
        *case_text.heading(composer, case),
        *(
            line
            for one in signals
            for line in (case_text.finding(composer, one), case_text.innocent(composer, one))
        ),
        "",
        case_text.footer(composer, case),
    ]
    title = say.plain("inline.case", who=composer.who(case.legislator))
    return _card(case.id, title, case_text.kinds(composer, case.kinds), Reply(lines))


def _roll_call(composer: Composer, held: RollCall) -> Card:
    found = roll_calls.find(composer, RollCallQuestion(Subject(held.code), Filters(house=held.house)))
    title = f"🗳 {composer.say.day(held.day)} · {vote_text.about(composer, held)}"
    result = vote_text.result(composer, held)
    return _card(f"vote_{held.house}-{held.code}", title, result, roll_call_text.found(composer, found))
