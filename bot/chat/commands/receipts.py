"""The rows behind a figure or a case, in pages or as a file."""

from bot.answers.filters import Filters, Lacking, Unanswerable
from bot.answers.spending.receipts import RowsQuestion, receipts
from bot.chat.command import Command, Section
from bot.chat.parsing.amounts import take_amounts
from bot.chat.parsing.dates import spell_when
from bot.chat.parsing.subjects import take_day
from bot.chat.parsing.vocabulary import FILTERS, Grammar, Slot
from bot.chat.query import MOST_CHARACTERS
from bot.chat.request import Request
from bot.chat.views import receipts as view

_OF_CASE = Grammar(frozenset({Slot.CASE}))
_OF_FILTERS = Grammar(FILTERS, frozenset({view.LATEST, view.OF_MEMBERS}))


def parse(request: Request) -> RowsQuestion:
    if request.has_code(Slot.CASE):
        query = request.query(_OF_CASE)
        return RowsQuestion(query.filters, query.case, query.page)
    amounts, text = take_amounts(request.text[:MOST_CHARACTERS])
    day, text = take_day(text)
    picking = view.spell_picking(amounts, day)
    query = request.query(_OF_FILTERS, text, lambda choice: f"{picking} {choice}".strip())
    if query.filters == Filters() and not (picking or view.OF_MEMBERS in query.flags):
        raise request.ask("receipts.ask") if request.composer.people.members else Unanswerable(Lacking.DATA)
    if day and query.filters.when:
        request.unused.append(spell_when(query.filters.when))
    return RowsQuestion(
        query.filters,
        page=query.page,
        is_latest_first=view.LATEST in query.flags,
        amounts=amounts,
        day=day,
        is_of_members=view.OF_MEMBERS in query.flags,
        places=query.places,
    )


COMMANDS = [
    Command(
        name="receipts",
        pt="notas",
        parse=parse,
        answer=receipts,
        view=view.receipts,
        section=Section.SPENDING,
    ),
    Command(
        name="export",
        pt="exportar",
        parse=parse,
        answer=receipts,
        view=view.export,
        section=Section.SPENDING,
        is_slow=True,
    ),
]
