"""An office's or a company's links, and the lines that other pages give them."""

from collections import Counter

from markupsafe import Markup

from bot.answers.filters import Filters
from bot.answers.links import LinkList, StatedLink
from bot.answers.provenance import provenance
from bot.chat.composer import Composer
from bot.chat.reply import Button, Chart, Keyboard, Lines, Reply, in_rows, joined
from bot.chat.views.figures import unplaced_line
from bot.chat.views.statements import registers_of, statement_lines, timing
from bot.wording import Words
from store.registers.coverage import Coverage
from store.registers.identities import Match
from store.registers.links import Kind, Through
from store.registers.links.statement import Statement
from store.registers.records import CAMPAIGNS, SANCTIONS

MOST_DRAWN = 6
_REGISTERS = ("staff_list", "sanction_lists", "accounts", "registry")  # As the wording names them.


def link_list(composer: Composer, found: LinkList) -> Reply:
    say = composer.say
    first = found.page.offset + 1
    searched, missing = _registers(say, found.coverage)
    kind = say.plain(f"link_kind.{found.kind}") if found.kind else None
    what = joined([composer.subject(found.filters), kind, say.period(found.period) if found.period else None])
    lines: Lines = [
        say("links.title", what=what.unescape()),
        summary_line(say, found.everything) if found.is_of_a_group else None,
    ]
    if not found.links:
        lines.append(say("links.none" if searched else "links.nothing_searched"))
    previous: Statement | None = None
    for place, link in enumerate(found.links, first):
        is_partial = 0 < link.overlap_cents < link.cents
        # A company's sanction is the same for each of its clients.
        is_repeated = not (found.filters.person or found.is_of_a_group) and link.statement == previous
        previous = link.statement
        lines += [
            "",
            say("links.heading", place=place, name=_other_end(composer, found, link, with_id=True)),
            composer.vendor(link.vendor, with_id=True) if found.is_of_a_group else None,
            say("links.paid", **vars(link)),
            say("links.overlap", cents=link.overlap_cents) if is_partial else None,
            say("links.as_above") if is_repeated else statement_lines(say, link.statement),
        ]
    lines += [
        "",
        composer.page_line(found.page),
        lawful_notes(say, found.links),
        "",
        say("links.searched", registers=joined(searched, "; ")) if searched else None,
        say("links.not_searched", registers=joined(missing, "; ")) if missing else None,
        *(unplaced_line(composer, unplaced) for unplaced in found.unplaced),
        composer.credits(found.sources),
        say("links.caveat"),
    ]
    return Reply(lines, _buttons(composer, found), _chart(composer, found))


def summary_line(say: Words, found: list[StatedLink]) -> Markup | None:
    """The count of links for a profile or a vendor's page.

    There is no line for zero, which would read as clean.
    """
    by_name = Counter(link.statement.kind for link in found if link.statement.matched_by == Match.NAME)
    counts = [
        say(
            "links.count_by_name" if by_name[kind] else "links.count",
            kind=say(f"link_kind.{kind}"),
            count=count,
            by_name=by_name[kind],
        )
        for kind, count in Counter(link.statement.kind for link in found).items()
    ]
    return say("links.summary", counts=joined(counts)) if found else None


def case_lines(say: Words, found: list[StatedLink], stated_kinds: list[str]) -> Lines:
    """The links that a case's findings do not state, and a sanction that has been lifted since they did."""
    others = [link for link in found if link.statement.kind not in stated_kinds or link.statement.lifted_on]
    if not others:
        return []
    statements = [statement_lines(say, link.statement) for link in others]
    return ["", say("links.also"), *statements, lawful_notes(say, others)]


def lawful_notes(say: Words, found: list[StatedLink]) -> Markup | None:
    sources = {link.statement.source for link in found}
    notes = [say(f"link_lawful.{register}") for register in (CAMPAIGNS, SANCTIONS) if register in sources]
    return joined(notes, " ") or None


def _other_end(composer: Composer, found: LinkList, link: StatedLink, *, with_id: bool = False) -> Markup:
    """An office's links lead to vendors, and a company's to offices."""
    if found.filters.person:
        return composer.vendor(link.vendor, with_id=with_id)
    return Markup.escape(composer.who(link.legislator))


def _registers(say: Words, coverage: Coverage) -> tuple[list[Markup], list[Markup]]:
    """The registers that were searched, and those that were never loaded."""
    searched: dict[str, Markup] = {}
    if coverage.staff_day:
        searched["staff_list"] = say("links.staff_list_of", day=coverage.staff_day)
    if coverage.sanctions_day:
        searched["sanction_lists"] = say("links.sanction_lists_of", day=coverage.sanctions_day)
    if coverage.elections:
        searched["accounts"] = say("links.accounts_of", years=", ".join(map(str, coverage.elections)))
    if found := coverage.companies_looked_up:
        searched["registry"] = say("links.registry_of", found=found, count=coverage.companies)
    missing = [say(f"links.{register}") for register in _REGISTERS if register not in searched]
    return list(searched.values()), missing


def _buttons(composer: Composer, found: LinkList) -> Keyboard:
    filters = found.filters
    receipts: list[Button | None] = [
        composer.button(
            "receipts",
            Filters(person=link.legislator, cnpj=link.vendor.code, when=link.period),
            label=f"🧾 {place}",
        )
        for place, link in enumerate(found.links, found.page.offset + 1)
        if not link.vendor.is_person
    ]
    labels = {
        kind: f"{composer.say.plain(f'link_kind.{kind}').capitalize()} ({count})"
        for kind, count in found.counts.items()
        if kind is not found.kind
    }
    kinds: list[Button | None] = [
        composer.button("links", filters, kind, label=label) for kind, label in labels.items()
    ]
    return [
        receipts,
        composer.turners(found.page, "links", filters, found.kind or ""),
        *in_rows(kinds if found.is_of_a_group else [], 1),
        [composer.button("spending" if filters.person else "vendor", filters)]
        if not found.is_of_a_group
        else [],
    ]


def _label(say: Words, statement: Statement, *, is_under_a_member: bool) -> str:
    if is_under_a_member and statement.kind == Kind.SANCTION:
        return say.plain("links.chart_client")
    kind = say.plain(f"link_kind.{statement.kind}").capitalize()
    is_indirect = statement.through == Through.PARTNER and statement.kind != Kind.OWN_FIRM
    return say.plain("links.chart_partner", kind=kind) if is_indirect else kind


def _chart(composer: Composer, found: LinkList) -> Chart | None:
    if not found.links or found.page.number > 1 or found.is_of_a_group:
        return None
    say, drawn = composer.say, found.everything[:MOST_DRAWN]
    subject = composer.subject(found.filters)
    count = found.page.count
    some = say("links.chart_some", count=len(drawn)) if count > len(drawn) else None
    note = joined([say("links.chart_note"), lawful_notes(say, drawn), some], " ").unescape()
    branches = [
        {
            "name": _other_end(composer, found, link).unescape(),
            "kind": link.statement.kind,
            "label": _label(say, link.statement, is_under_a_member=not found.filters.person),
            "cents": link.cents,
            "paid": say.plain("links.chart_paid", **vars(link)),
            "timing": timing(say, link.statement),
            "is_by_name": link.statement.matched_by == Match.NAME,
        }
        for link in drawn
    ]
    title = say.plain("links.chart_title", what=subject, count=count)
    registers = [name for link in drawn for name in registers_of(link.statement)]
    sources = [*found.sources, *provenance(composer, *registers)]
    return composer.chart("ties", title, note, sources, subject=subject, branches=branches)
