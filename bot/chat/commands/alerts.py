"""The list of cases."""

from dataclasses import replace

from bot.answers.cases import AtCap, CaseList, CasesQuestion, case_list
from bot.chat.command import Command, Section
from bot.chat.composer import Composer
from bot.chat.parsing.vocabulary import FILTERS, Grammar, Slot, signal_kinds
from bot.chat.query import Query
from bot.chat.reply import Lines, Reply, joined
from bot.chat.request import Request
from bot.chat.views import cases as text
from bot.chat.views.figures import limit_lines, little_to_examine_lines, subject
from store.cases.cases import CaseOrder
from store.chats import chats
from store.months import SCORED_MONTHS

_GRAMMAR = Grammar(FILTERS | {Slot.KIND}, frozenset({"kinds", "week", CaseOrder.LATEST, CaseOrder.LARGEST}))


def parse(request: Request) -> CasesQuestion:
    composer = request.composer
    query = request.query(_GRAMMAR)
    orders = [order for order in CaseOrder if order in query.flags] or [CaseOrder.STRONGEST]
    request.leave_out(*orders[1:])
    question = CasesQuestion(query.filters, query.kind, "week" in query.flags, query.page, orders[0])
    if "kinds" in query.flags:
        buttons = [
            composer.button(
                "alerts", _spelled(replace(question, kind=kind)), label=composer.say.plain(f"{kind}.name")
            )
            for kind in signal_kinds()
        ]
        raise request.choose("alerts.kinds", [*buttons])
    return question


def answer(composer: Composer, question: CasesQuestion) -> CaseList:
    return case_list(composer, question, hidden=composer.dismissed_cases())


def view(composer: Composer, found: CaseList) -> Reply:
    say, question = composer.say, found.question
    marks = chats.marks(composer.home.chats, composer.chat.id)
    of_whom = subject(composer, question.filters, found.limits)
    what = [
        of_whom if found.cases else composer.subject(question.filters),
        say.plain(f"{question.kind}.name") if question.kind else "",
        say.plain("alerts.new") if question.only_new else "",
    ]
    listed, buttons = text.listing(composer, found.cases, found.page.offset + 1)
    lines = [
        say(
            _title(found),
            what=" · ".join(filter(None, what)),
            count=found.page.count,
            period=found.period,
            order=say.plain(f"case_order.{question.order}"),
        ),
        "",
        *(line + " ✓" if case.id in marks else line for line, case in zip(listed, found.cases, strict=True)),
        composer.page_line(found.page),
        say("alerts.beyond_period") if _reach_beyond(found) else None,
        "",
        *(_at_cap(composer, found.at_cap) if found.at_cap is not None else []),
        "",
        *_limit_lines(composer, found),
        "",
        joined([composer.credits(found.sources), say("common.caveat") if found.cases else None], " "),
    ]
    by_kind = composer.button(
        "alerts", _spelled(replace(question, kind="")), "kinds", label=say.plain("alerts.by_kind")
    )
    new = composer.button(
        "alerts", _spelled(replace(question, only_new=True)), label=say.plain("alerts.this_week")
    )
    turners = composer.turners(found.page, "alerts", _spelled(question))
    return Reply(lines, [buttons, turners, [by_kind, None if question.only_new else new]])


def _reach_beyond(found: CaseList) -> bool:
    period = found.period
    return any(case.first_month < period.first or case.last_month > period.last for case in found.cases)


def _title(found: CaseList) -> str:
    """An empty list means "no cases" only where all that was asked about could be examined."""
    limits = found.limits
    if found.cases:
        return "alerts.title"
    if not limits.covered:
        return "spending.not_covered"
    if limits.unplaced or found.too_old_in or found.not_scored_in or found.cannot_run_in:
        return "alerts.cannot_tell"
    return "alerts.none"


def _limit_lines(composer: Composer, found: CaseList) -> Lines:
    """Unpublished categories are named only where the question is about one."""
    say = composer.say
    limits = found.limits if found.question.filters.category else replace(found.limits, gaps=[])
    too_old = ", ".join(map(say.house, found.too_old_in))
    not_scored = ", ".join(map(say.house, found.not_scored_in))
    cannot_run = ", ".join(map(say.house, found.cannot_run_in))
    return [
        *limit_lines(composer, limits),
        *([] if found.cases else little_to_examine_lines(composer, limits)),
        say("alerts.too_old", months=SCORED_MONTHS, houses=too_old) if too_old else None,
        say("alerts.not_scored", houses=not_scored) if not_scored else None,
        say("alerts.cannot_run", houses=cannot_run) if cannot_run else None,
    ]


def _spelled(question: CasesQuestion) -> Query:
    flags = {"week"} if question.only_new else set()
    if question.order is not CaseOrder.STRONGEST:
        flags.add(question.order)
    return Query(question.filters, question.kind, flags=frozenset(flags))


def _at_cap(composer: Composer, entries: list[AtCap]) -> Lines:
    say = composer.say
    lines = [
        say(
            "alerts.at_apparent_cap_row" if entry.is_apparent else "alerts.at_cap_row",
            who=composer.who(entry.person),
            category=entry.category,
            months=entry.count,
            cap=entry.cap_cents,
        )
        for entry in entries
    ]
    return [say("alerts.at_cap") if lines else None, *lines, say("alerts.no_cap")]


COMMANDS = [
    Command(name="alerts", pt="alertas", parse=parse, answer=answer, view=view, section=Section.CASES)
]
