"""The rules that choose a question. Each gives its reading, or None if the sentence is not of its kind."""

from collections.abc import Callable

from bot.chat.sentences.context import Context
from bot.chat.sentences.reading import Reading
from bot.chat.sentences.rules import (
    companies,
    comparisons,
    conduct,
    follow_ups,
    following,
    manners,
    people,
    rankings,
    records,
    roll_calls,
    settings,
    spending,
    topics,
)

# In order: the first that reads a sentence has it.
RULES: list[Callable[[Context], Reading | None]] = [
    manners.private_people,
    records.one_case,
    manners.abuse,
    manners.leave_as_it_is,
    follow_ups.undoing,
    follow_ups.pressed_button,
    follow_ups.of_the_same_topic,
    follow_ups.of_the_same_action,
    follow_ups.reordered,
    follow_ups.of_the_same_pair,
    companies.name_alone,
    settings.erasing,
    settings.settings,
    following.unfollowing,
    following.following,
    people.parties_over_time,
    people.seats,
    topics.definition,
    topics.unranked,
    topics.written_answer,
    topics.by_its_words,
    topics.uncovered_level,
    topics.about_the_bot,
    conduct.conduct,
    conduct.ideology,
    roll_calls.roll_calls,
    companies.find_company,
    records.cases,
    records.records,
    comparisons.comparison,
    rankings.place_of_a_group,
    rankings.ranking,
    follow_ups.follow_up,
    companies.vendor,
    spending.spending,
    people.person,
    people.place,
    companies.lone_word,
    manners.small_talk,
]
