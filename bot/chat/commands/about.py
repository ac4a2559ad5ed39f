"""Written answers: what things mean, where the data come from, and what is not covered."""

from dataclasses import dataclass

from bot.answers.records import Records
from bot.chat.command import Command, Section
from bot.chat.composer import Composer
from bot.chat.reply import Reply, in_rows, joined
from bot.chat.request import Request
from bot.chat.views.figures import spans
from bot.wording import keys_of, spellings
from store.facts import HOUSES, STATES
from store.months import Calendar
from store.text import fold

# The commands that each answer offers, where they are not the usual ones.
_ONWARD = {
    "quota": ["top"],
    "cases": ["alerts"],
    "sources": ["status"],
    "coverage": ["status"],
    "following": ["follow", "settings"],
    "privacy": ["forget"],
    "no_digest": ["settings", "following"],
    "case_counts": ["alerts"],
    "accusation": ["alerts", "help"],
    "margins": ["votes"],
    "no_change": [],
    "thanks": [],
    "goodbye": [],
    "agrees": [],
}


@dataclass(frozen=True)
class TopicQuestion:
    name: str = ""
    state: str = ""  # Whose quota is asked for.


@dataclass(frozen=True)
class Quota:
    house: str
    state: str
    since_month: int
    cents: int


@dataclass(frozen=True)
class Topic:
    name: str  # Empty for the list of topics.
    months: dict[str, list[int]]  # With expenses, for each house that has members in the records.
    quotas: list[Quota]  # The newest known.


def parse(request: Request) -> TopicQuestion:
    typed = fold(request.text)
    first, _, state = typed.partition(" ")
    if first in spellings("about_typed.quota") and state.upper() in STATES:
        return TopicQuestion("quota", state.upper())
    for topic in keys_of("about"):
        if typed in map(
            fold, [topic, *spellings(f"about_button.{topic}"), *spellings(f"about_typed.{topic}")]
        ):
            return TopicQuestion(topic)
    request.nothing()
    return TopicQuestion()


def _newest_quota(house: str, state: str) -> Quota | None:
    for step in reversed(HOUSES[house].quota.get(state, [])):
        if step.cents:
            return Quota(house, state, step.month, step.cents)
    return None


def _months_of(calendar: Calendar) -> list[int]:
    last = calendar.latest(1).last
    return [month for month in calendar.months if month <= last]


def answer(records: Records, question: TopicQuestion) -> Topic:
    houses = [house for house in HOUSES if records.people.of_house(house)]
    months = {house: _months_of(records.calendar(house)) for house in houses}
    quotas = [quota for house in houses if (quota := _newest_quota(house, question.state))]
    return Topic(question.name, months, quotas)


def _covered(composer: Composer, house: str, months: list[int]) -> str:
    """By its months: a year with two of them is not covered."""
    if not months:
        return composer.say.house(house)
    return composer.say.plain("start.covered", house=house, months=spans(composer, months))


def view(composer: Composer, topic: Topic) -> Reply:
    say = composer.say
    if not topic.name:
        labels = {name: say.plain(f"about_button.{name}") for name in keys_of("about_button")}
        buttons = [composer.button("about", name, label=label) for name, label in labels.items()]
        return Reply([say("start.questions")], in_rows(buttons, 1))
    covered = joined((_covered(composer, house, months) for house, months in topic.months.items()), "; ")
    text = say(f"about.{topic.name}", houses=covered or "–")
    onward = [composer.button(command) for command in _ONWARD.get(topic.name, ["help"])]
    quotas = [say("start.quota", **vars(quota)) for quota in topic.quotas]
    return Reply(
        [*quotas, "", text] if quotas else [text], [[*onward, composer.button("about") if onward else None]]
    )


COMMANDS = [Command(name="about", pt="sobre", parse=parse, answer=answer, view=view, section=Section.ABOUT)]
