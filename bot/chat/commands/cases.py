"""One case's evidence, a chat's mark and verdict on it, and a draft request about it."""

from dataclasses import dataclass
from enum import StrEnum

from markupsafe import Markup

from bot.answers.evidence import Evidence, evidence
from bot.answers.records import Records
from bot.chat.command import Command, Section
from bot.chat.composer import Composer
from bot.chat.parsing.vocabulary import Grammar, Slot
from bot.chat.reply import Chart, Keyboard, Lines, Reply, joined
from bot.chat.request import Request
from bot.chat.session import Session
from bot.chat.views import cases as text
from bot.chat.views.links import case_lines
from bot.chat.views.pictures import monthly_chart, price_chart
from bot.chat.views.vendor import registry_line
from bot.wording import catalogue
from store.cases.cases import Status, StoredCase, StoredFinding
from store.chats import chats, verdicts
from store.chats.verdicts import Verdict
from store.months import Period
from store.text import fold

SHOWN_ROWS = 6
ROWS_IN_DRAFT = 12


class Mark(StrEnum):
    NONE = ""
    CHECKED = "checked"
    DISMISSED = "dismissed"


_MARKS: dict[str, Mark | Verdict] = {
    "verificado": Mark.CHECKED,
    "checked": Mark.CHECKED,
    "descartar": Mark.DISMISSED,
    "dismissed": Mark.DISMISSED,
    "util": Verdict.USEFUL,
    "useful": Verdict.USEFUL,
    "explicado": Verdict.EXPLAINED,
    "explained": Verdict.EXPLAINED,
    "desmarcar": Mark.NONE,
    "unmark": Mark.NONE,
}


@dataclass(frozen=True)
class CaseQuestion:
    case: str
    new_mark: Mark | Verdict | None = None


@dataclass(frozen=True)
class MarkedCase:
    evidence: Evidence
    mark: Mark
    verdict: Verdict | None
    was_just_marked: bool


def parse_id(request: Request, words: list[str] | None = None) -> str:
    typed = " ".join(request.text.split() if words is None else words)
    if not typed:
        raise request.ask("case.ask")
    query = request.read(Grammar(frozenset({Slot.CASE})), typed)
    if query.case:
        request.unused += [*query.name, *query.unused]
    return query.case


def parse(request: Request) -> CaseQuestion:
    words = request.text.lower().split()
    new_mark = _MARKS[fold(words.pop())] if words and fold(words[-1]) in _MARKS else None
    return CaseQuestion(parse_id(request, words), new_mark)


def answer(session: Session, question: CaseQuestion) -> MarkedCase:
    found = evidence(session, question.case, with_context=question.new_mark is None)
    if question.new_mark is not None:
        _keep(session, found.case, question.new_mark)
    db, chat = session.home.chats, session.chat.id
    mark = Mark(chats.marks(db, chat).get(found.case.id, ""))
    verdict = verdicts.of_chat(db, chat, found.case.id)
    return MarkedCase(found, mark, verdict, was_just_marked=question.new_mark is not None)


def _keep(session: Session, case: StoredCase, mark: Mark | Verdict) -> None:
    """A mark sorts the chat's own lists, and a verdict judges the case. Unmarking takes back both."""
    session.store_chat()
    db, chat = session.home.chats, session.chat.id
    if isinstance(mark, Verdict):
        verdicts.give(db, chat, case, mark)
        return
    chats.set_mark(db, chat, case.id, mark)
    if mark is Mark.NONE:
        verdicts.take_back(db, chat, case.id)


def view(composer: Composer, marked: MarkedCase) -> Reply:
    say, found, case = composer.say, marked.evidence, marked.evidence.case
    status = joined(say(f"case.{name}") for name in (case.status, marked.mark, marked.verdict) if name)
    lines = [
        _standing(composer, case),
        *text.heading(composer, case),
        *_findings(composer, found),
        *case_lines(say, found.links, case.kinds),
        "",
        *_records(composer, found),
        "",
        registry_line(composer, found.registered),
        say("case.footer", case=case.id, status=status),
        composer.share_link(case.id),
        text.footer(composer, case),
    ]
    draft = composer.button("request", case.id, label=say.plain("case.request_button"))
    buttons: Keyboard = [
        [composer.button("receipts", case.id), composer.button("export", case.id), draft],
        [text.vendor_button(composer, case), composer.button("spending", found.person.ref)],
        *_marking(composer, marked),
    ]
    return Reply(lines, buttons, _picture(composer, found), in_place=marked.was_just_marked)


def _marking(composer: Composer, marked: MarkedCase) -> Keyboard:
    marks: list[str] = [] if marked.mark else [Mark.CHECKED, Mark.DISMISSED]
    if marked.mark or marked.verdict:
        marks.append("unmark")
    others = [verdict for verdict in Verdict if verdict is not marked.verdict]
    case, say = marked.evidence.case, composer.say
    return [
        [composer.button("case", case.id, name, label=say.plain(f"case.{name}_button")) for name in names]
        for names in (marks, others)
    ]


def _standing(composer: Composer, case: StoredCase) -> Markup | None:
    if case.status is Status.WITHDRAWN:
        return composer.say("case.is_withdrawn")
    return None if case.is_scored else composer.say("case.is_unlisted")


def _findings(composer: Composer, found: Evidence) -> Lines:
    say, case = composer.say, found.case
    lines: Lines = []
    for signal in text.best_of_each_kind(case.signals):
        kind = signal["kind"]
        again = joined(_further_stakes(composer, found, signal), "; ")
        again_key = f"{kind}.again" if f"{kind}.again" in catalogue() else "case.again"
        stake = say("case.excess", cents=signal["excess"], period=text.period_of_finding(signal))
        lines += ["", Markup("<b>{}</b>").format(say(f"{kind}.name")), text.finding(composer, signal)]
        lines.append(say(f"{kind}.in_question") if f"{kind}.in_question" in catalogue() else None)
        if "link" in signal["evidence"]:
            # It is one tie however many years' payments it covers, and it may be lawful.
            lines.append(text.innocent(composer, signal))
            continue
        lines += [
            joined([stake if len(case.signals) > 1 else None, text.innocent(composer, signal)], " "),
            say(again_key, periods=again) if again else None,
        ]
    return lines


def _further_stakes(composer: Composer, found: Evidence, told: StoredFinding) -> list[Markup]:
    """What the other findings of its kind add. Those of two years share some months, which are told once."""
    counted = set(told["rows"])
    stakes = []
    for signal in found.case.signals:
        rows = [row for row in found.rows if row["id"] in signal["rows"]]
        further = [row for row in rows if row["id"] not in counted]
        if signal["kind"] == told["kind"] and (total := sum(row["cents"] for row in rows)) and further:
            cents = round(signal["excess"] * sum(row["cents"] for row in further) / total)
            months = [row["month"] for row in further]
            stakes.append((min(months), max(months), cents))
            counted.update(signal["rows"])
    return [
        composer.say("case.stake", cents=cents, period=Period(first, last))
        for first, last, cents in sorted(stakes)
    ]


def _records(composer: Composer, found: Evidence) -> Lines:
    """Of many rows: each finding's largest, and then the largest of those that the first one cites."""
    unshown = len(found.rows) - SHOWN_ROWS
    leading = set(found.case.signals[0]["rows"])
    cents = {row["id"]: row["cents"] for row in found.rows}
    largest = {
        max(signal["rows"], key=lambda row: cents.get(row, 0), default=0) for signal in found.case.signals
    }
    shown = sorted(
        found.rows, key=lambda row: (row["id"] not in largest, row["id"] not in leading, -row["cents"])
    )[:SHOWN_ROWS]
    documents = [row["document"] for row in shown if row["document"]]
    is_mixed = not found.vendor or any(row["vendor"] != found.vendor.id for row in found.rows)
    return [
        composer.say("case.records") if found.rows else None,
        *(composer.expense(row, with_vendor=is_mixed) for row in found.rows if row in shown),
        composer.say("case.parts") if len(set(documents)) < len(documents) else None,
        composer.say("common.more", count=unshown) if unshown > 0 else None,
        *(composer.expense(row, with_name=True, with_vendor=False) for row in found.partner_rows),
    ]


def _picture(composer: Composer, found: Evidence) -> Chart | None:
    cited_months = {row["month"] for row in found.rows}
    prices = price_chart(composer, found.bills, found.tier)
    return prices or monthly_chart(composer, found.series, cited_months)


def answer_request(records: Records, case: str) -> Evidence:
    return evidence(records, case, with_context=False)


def view_request(composer: Composer, found: Evidence) -> Reply:
    say, case = composer.say, found.case
    rows = sorted(found.rows, key=lambda row: -row["cents"])
    listed = [composer.expense(row) for row in rows[:ROWS_IN_DRAFT]]
    if len(rows) > ROWS_IN_DRAFT:
        listed.append(say("request.more", count=len(rows) - ROWS_IN_DRAFT))
    draft = say(
        "request.draft",
        house=case.house,
        who=composer.who(found.person),
        day=found.sources[0].as_of if found.sources else "",
        rows=joined(listed, "\n"),
        questions=joined(dict.fromkeys(say(f"{kind}.question") for kind in case.kinds), "; "),
    )
    why = composer.button("case", case.id, label=say.plain("case.why_button"))
    return Reply(draft.split("\n"), [[composer.button("export", case.id), why]])


COMMANDS = [
    Command(name="case", pt="caso", parse=parse, answer=answer, view=view, section=Section.CASES),
    Command(
        name="request",
        pt="pedido",
        parse=parse_id,
        answer=answer_request,
        view=view_request,
        section=Section.CASES,
    ),
]
