"""The rankings of loyalty and turnout, which answer in place of the ranking of spending."""

from bot.answers.filters import Amounts
from bot.answers.voting import conduct
from bot.answers.voting.conduct import ConductQuestion
from bot.chat.command import Command, Section
from bot.chat.parsing.amounts import spell_amounts, take_amounts
from bot.chat.parsing.vocabulary import PEOPLE, Grammar, Slot
from bot.chat.query import MOST_CHARACTERS
from bot.chat.request import Request
from bot.chat.views import conduct as views
from store.votes.counts import Grouping, Measure

MEASURES = {
    "loyalty": Measure.LOYALTY,
    "dissent": Measure.LOYALTY,
    "turnout": Measure.TURNOUT,
    "absence": Measure.TURNOUT,
}
OPPOSITES = frozenset({"dissent", "absence"})  # The most of these is the least of their measure.
GRAMMAR = Grammar(
    PEOPLE | {Slot.PERIOD}, frozenset({*MEASURES, *views.GROUPINGS.values(), "least", "most", "csv"})
)


def _question(request: Request) -> ConductQuestion:
    percentages, text = take_amounts(request.text[:MOST_CHARACTERS].replace("%", " "))
    query = request.query(GRAMMAR, text)
    if query.filters.person and percentages != Amounts():
        request.unused.append(spell_amounts(percentages))
        percentages = Amounts()
    ends = [
        None if end is None else end / views.WHOLE
        for end in (percentages.least_cents, percentages.most_cents)
    ]
    asked, *other_measures = [flag for flag in MEASURES if flag in query.flags] or ["loyalty"]
    groupings = [grouping for grouping, flag in views.GROUPINGS.items() if flag in query.flags]
    usable = [] if query.filters.person else groupings[:1]
    request.unused += [*other_measures, *(views.GROUPINGS[other] for other in groupings[len(usable) :])]
    if asked in OPPOSITES:  # Those who missed 30% or more voted in 70% or less.
        ends = [None if end is None else round(1 - end, views.SHARE_DIGITS) for end in reversed(ends)]
    # One who is only asked about must not stand under the heading "who votes least".
    is_turned = asked in OPPOSITES and not query.filters.person
    return ConductQuestion(
        MEASURES[asked],
        query.filters,
        next(iter(usable), Grouping.MEMBER),
        is_least_first=("least" in query.flags) != is_turned,
        page=query.page,
        places=query.places,
        wants_file="csv" in query.flags,
        least_share=ends[0],
        most_share=ends[1],
    )


COMMANDS = [
    Command(
        name="top",
        pt="ranking",
        parse=_question,
        answer=conduct.ranking,
        view=views.ranking,
        section=Section.VOTES,
        takes_over=frozenset(MEASURES),
    )
]
