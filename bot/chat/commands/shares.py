"""What part of a larger sum some spending is, which answers in place of its summary."""

from bot.answers.filters import Filters
from bot.answers.spending.shares import Shares, Whole, shares
from bot.chat.command import Command, Section
from bot.chat.composer import Composer
from bot.chat.parsing.vocabulary import FILTERS, Grammar
from bot.chat.reply import Lines, Reply
from bot.chat.request import Request
from bot.chat.views import figures

SHARE = "share"
_GRAMMAR = Grammar(FILTERS, frozenset({SHARE}))


def parse(request: Request) -> Filters:
    filters = request.query(_GRAMMAR).filters
    if filters == Filters():
        raise request.ask("spending.ask", SHARE)
    return filters


def _whole_line(composer: Composer, whole: Whole) -> str:
    what = figures.subject(composer, whole.filters, whole.total.limits)
    key = "spending.whole" if whole.share is None else "spending.of_whole"
    return composer.say(key, share=whole.share, cents=whole.total.cents, what=what)


def view(composer: Composer, found: Shares) -> Reply:
    filters, limits = found.filters, found.total.limits
    # The total's line says which months it has. A whole with other months has its own said below.
    caveats = [
        line
        for of_one in [limits, *(whole.total.limits for whole in found.wholes)]
        for line in figures.limit_lines(
            composer, of_one, below=found.total if of_one.covered == limits.covered else None
        )
    ]
    lines: Lines = [
        composer.say("spending.title", what=figures.subject(composer, filters, limits), period=limits.period),
        figures.total_line(composer, found.total, filters),
        *(_whole_line(composer, whole) for whole in found.wholes),
        "",
        *dict.fromkeys(caveats),
        figures.footer(composer, limits),
    ]
    return Reply(lines, [[composer.button("spending", filters), *figures.row_buttons(composer, filters)]])


COMMANDS = [
    Command(
        name="spending",
        pt="gastos",
        parse=parse,
        answer=shares,
        view=view,
        section=Section.SPENDING,
        takes_over=frozenset({SHARE}),
    )
]
