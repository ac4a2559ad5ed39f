"""The rows behind a figure, in pages or as a file."""

from bot.answers.spending.receipts import Receipts
from bot.answers.spending.totals import Blank
from bot.chat.composer import Composer
from bot.chat.parsing.dates import spell_when
from bot.chat.query import Query
from bot.chat.reply import Lines, Reply
from bot.chat.views import figures
from bot.chat.views.sheets import sheet

LATEST = "latest"  # The flag.


def receipts(composer: Composer, found: Receipts) -> Reply:
    question, total = found.question, found.total
    if isinstance(total, Blank):
        return _nothing(composer, found)
    title = composer.say(
        "receipts.latest_title" if question.is_latest_first else "receipts.title",
        what=_what(composer, found),
        period=total.limits.period,
        rows=total.rows,
        cents=total.cents,
    )
    lines = [
        composer.expense(row, with_name=not (question.filters.person or question.case)) for row in found.rows
    ]
    return Reply(
        [title, "", *lines, composer.page_line(found.page), "", *_limits(composer, found)],
        [composer.turners(found.page, "receipts", _asked(found)), [composer.button("export", _asked(found))]],
    )


def export(composer: Composer, found: Receipts) -> Reply:
    say = composer.say
    total = found.total
    what = _what(composer, found)
    if isinstance(total, Blank):
        return _nothing(composer, found)
    file = sheet(
        composer, f"{spell_when(total.limits.period)} {what}", found.batches(composer.db), total.rows
    )
    if not file:
        return Reply([say("receipts.too_many", rows=total.rows)])
    lines = [
        say("receipts.exported", what=what, period=total.limits.period, rows=total.rows, cents=total.cents),
        say("receipts.zipped") if file.is_zipped else None,
        *_limits(composer, found),
    ]
    return Reply(lines, [[composer.button("receipts", _asked(found))]], file=file)


def _asked(found: Receipts) -> Query:
    question = found.question
    flags = frozenset({LATEST} if question.is_latest_first else ())
    return Query(question.filters, case=question.case, flags=flags)


def _what(composer: Composer, found: Receipts) -> str:
    if case := found.question.case:
        return composer.say.plain("receipts.of_case", case=case)
    return figures.subject(composer, found.question.filters, found.total.limits)


def _limits(composer: Composer, found: Receipts) -> Lines:
    limits = found.total.limits
    return [
        figures.shortfall_line(composer, found.total),
        *figures.limit_lines(composer, limits),
        figures.footer(composer, limits),
    ]


def _nothing(composer: Composer, found: Receipts) -> Reply:
    if found.question.case:
        return Reply([composer.say("receipts.none_of_case")])
    return Reply(
        [figures.total_line(composer, found.total, found.question.filters), *_limits(composer, found)]
    )
