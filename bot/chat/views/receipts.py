"""The rows behind a figure, in pages or as a file."""

from dataclasses import replace

from markupsafe import Markup

from bot.answers.filters import Amounts
from bot.answers.spending.receipts import Receipts
from bot.answers.spending.totals import Blank, Total
from bot.chat.composer import Composer
from bot.chat.parsing.amounts import spell_amounts
from bot.chat.parsing.dates import spell_when
from bot.chat.query import Query, spell
from bot.chat.reply import Lines, Reply
from bot.chat.views import figures
from bot.chat.views.sheets import sheet

LATEST, OF_MEMBERS = "latest", "legislators"  # Flags.


def receipts(composer: Composer, found: Receipts) -> Reply:
    question, total = found.question, found.total
    if isinstance(total, Blank) or not total.rows:
        return _nothing(composer, found)
    months = None if question.day else figures.months_covered(composer, total.limits)
    title = composer.say(
        "receipts.title",
        what=_what(composer, found),
        when=_when(composer, found),
        net=composer.say("receipts.picked" if question.picks_rows else "receipts.net"),
        order=composer.say("receipts.latest" if question.is_latest_first else "receipts.largest"),
        months=Markup(", {}").format(months) if months else "",
        rows=total.rows,
        cents=total.cents,
    )
    lines = [
        composer.expense(row, with_name=not (question.filters.person or question.case)) for row in found.rows
    ]
    mean = composer.say("receipts.mean", cents=total.cents / total.rows) if total.rows > 1 else None
    return Reply(
        [title, "", *lines, composer.page_line(found.page), "", mean, *_limits(composer, found, below=total)],
        [composer.turners(found.page, "receipts", _asked(found)), [composer.button("export", _asked(found))]],
    )


def export(composer: Composer, found: Receipts) -> Reply:
    say = composer.say
    total = found.total
    what = _what(composer, found)
    if isinstance(total, Blank) or not total.rows:
        return _nothing(composer, found)
    name = f"{found.question.day or spell_when(total.limits.period)} {what}"
    file = sheet(composer, name, found.batches(composer.db), total.rows)
    if not file:
        return Reply([say("receipts.too_many", rows=total.rows)])
    lines = [
        say("receipts.exported", what=what, when=_when(composer, found), rows=total.rows, cents=total.cents),
        say("receipts.zipped") if file.is_zipped else None,
        *_limits(composer, found),
    ]
    return Reply(lines, [[composer.button("receipts", _asked(found))]], file=file)


def spell_picking(amounts: Amounts, day: str) -> str:
    return f"{spell_amounts(amounts)} {day}".strip()


def _asked(found: Receipts) -> str:
    question = found.question
    asked = {LATEST: question.is_latest_first, OF_MEMBERS: question.is_of_members}
    flags = frozenset(flag for flag, is_asked in asked.items() if is_asked)
    filters = replace(question.filters, when=None) if question.day else question.filters
    query = Query(filters, case=question.case, flags=flags, places=question.places)
    return f"{spell_picking(question.amounts, question.day)} {spell(query)}".strip()


def _when(composer: Composer, found: Receipts) -> str:
    day = found.question.day
    return composer.say.day(day) if day else composer.say.period(found.total.limits.period)


def _what(composer: Composer, found: Receipts) -> str:
    question = found.question
    if question.case:
        return composer.say.plain("receipts.of_case", case=question.case)
    subject = figures.subject(composer, question.filters, found.total.limits)
    whose = composer.say.plain("receipts.only_members") if question.is_of_members else ""
    return " · ".join(filter(None, [subject, whose, figures.amounts_in_words(composer, question.amounts)]))


def _limits(composer: Composer, found: Receipts, below: Total | None = None) -> Lines:
    limits = found.total.limits
    return [
        composer.say("receipts.by_own_date") if found.question.day else None,
        figures.shortfall_line(composer, found.total),
        *figures.limit_lines(composer, limits, below=below),
        figures.footer(composer, limits),
    ]


def _nothing(composer: Composer, found: Receipts) -> Reply:
    if found.question.case:
        return Reply([composer.say("receipts.none_of_case")])
    if isinstance(found.total, Total):
        none = composer.say("receipts.none_picked", what=_what(composer, found), when=_when(composer, found))
        return Reply(
            [none, *_limits(composer, found)], [[composer.button("receipts", found.question.filters)]]
        )
    return Reply(
        [figures.total_line(composer, found.total, found.question.filters), *_limits(composer, found)]
    )
