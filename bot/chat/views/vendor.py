"""One company: who pays it, its prices and its registry entry."""

from dataclasses import replace

from markupsafe import Markup

from bot.answers.directory import vendor_target
from bot.answers.spending.question import Grouping
from bot.answers.spending.tallies import Part
from bot.answers.spending.totals import Blank, Total
from bot.answers.spending.unplaced import Fact, Unplaced
from bot.answers.spending.vendor import Namesake, VendorCard
from bot.chat.composer import Composer
from bot.chat.reply import Keyboard, Lines, Reply, joined
from bot.chat.request import company_label
from bot.chat.views import figures
from bot.chat.views.links import summary_line
from bot.chat.views.pictures import price_chart
from bot.wording import clip
from store.months import year_of
from store.registers.companies import Company

LONGEST_OTHER_NAME = 50
LONGEST_ACTIVITY = 120


def vendor_card(composer: Composer, card: VendorCard) -> Reply:
    say, total = composer.say, card.total
    narrowed = replace(card.filters, cnpj="")
    lines: Lines = [
        Markup("🏢 <b>{}</b>").format(composer.vendor(card.company, with_id=True)),
        composer.subject(narrowed)
        if narrowed.names_people or narrowed.category or narrowed.without
        else None,
        figures.total_line(composer, total, card.filters)
        if isinstance(total, Blank)
        else _paid(composer, card, total),
        *(_namesake_line(composer, card, other) for other in card.namesakes),
        figures.shortfall_line(composer, total),
        figures.named_line(composer, total),
        say("vendor.branches", count=card.branch_count) if card.branch_count > 1 else None,
        *figures.limit_lines(composer, replace(total.limits, unplaced=_of_its_filters(card))),
    ]
    if isinstance(total, Total):
        lines += _payers(composer, card, total)
    other_names = "; ".join(clip(name, LONGEST_OTHER_NAME) for name in card.other_names)
    lines += [
        "",
        say("vendor.names", names=other_names) if other_names else None,
        registry_line(composer, card.registered),
        say("vendor.queued") if card.is_being_looked_up and not card.registered else None,
        summary_line(say, card.links),
        say("spending.cases", count=card.open_cases) if card.open_cases else None,
        "",
        figures.footer(composer, total.limits),
    ]
    return Reply(lines, _buttons(composer, card), price_chart(composer, card.bills))


def _namesake_line(composer: Composer, card: VendorCard, other: Namesake) -> Markup:
    own_cents = card.total.cents if isinstance(card.total, Total) else 0
    vendor = composer.vendor(other.company, with_id=True)
    return composer.say("vendor.namesake", vendor=vendor, cents=other.cents, both=own_cents + other.cents)


def _of_its_filters(card: VendorCard) -> list[Unplaced]:
    """Unknown parties limit the total only where one is asked about. Otherwise they stand by its split."""
    return [one for one in card.total.limits.unplaced if card.filters.party or one.unknown is not Fact.PARTY]


def _paid(composer: Composer, card: VendorCard, total: Total) -> Markup:
    period = total.limits.covered or total.limits.period
    return composer.say(
        "vendor.total",
        cents=total.cents,
        rows=total.rows,
        count=card.page.count,
        first=period.first,
        last=period.last,
    )


def _payers(composer: Composer, card: VendorCard, total: Total) -> Lines:
    say, first, last = composer.say, card.first_invoice, card.last_invoice
    parties = [
        f"{part.group.name} {say.percent(part.cents / total.cents)}"
        for part in card.parties
        if part.cents <= total.cents
    ]
    months = [_month(composer, part, total) for part in card.latest_months]
    return [
        say("vendor.invoices", first=first, last=last) if first and last else None,
        "",
        say("vendor.clients"),
        *figures.part_lines(composer, Grouping.LEGISLATOR, card.clients, total.cents),
        composer.page_line(card.page),
        "",
        say("vendor.parties", parts=joined(parties)) if parties else None,
        *(
            figures.unplaced_line(composer, one)
            for one in total.limits.unplaced
            if one not in _of_its_filters(card)
        ),
        say("vendor.months", parts=joined(months)) if len(months) > 1 else None,
    ]


def _month(composer: Composer, part: Part, total: Total) -> str:
    """A month that one house has not closed, or not reached, would read as a fall."""
    text = f"{figures.name_of(composer, Grouping.MONTH, part.group)} {composer.say.reais(part.cents)}"
    month = part.group.period.first if part.group.period else 0
    calendars = map(composer.calendar, total.limits.houses_counted)
    of_its_year = [one for one in calendars if year_of(month) in map(year_of, one.months)]
    is_complete = all(month in calendar.complete for calendar in of_its_year)
    return text if is_complete else f"{text} {composer.say.plain('top.partial')}"


def registry_line(composer: Composer, entry: Company | None) -> Markup | None:
    if not entry:
        return None
    say = composer.say
    since = (
        say("vendor.since", day=entry.status_since) if entry.status != "active" and entry.status_since else ""
    )
    status = say("vendor.unknown_status" if entry.status == "unknown" else f"vendor.{entry.status}")
    details = [
        clip(entry.name),
        status + since,
        say("company.opened", day=entry.opened) if entry.opened else None,
        clip(entry.activity, LONGEST_ACTIVITY),
        clip(entry.town),
        say("company.capital", cents=entry.capital_cents) if entry.capital_cents else None,
    ]
    return say("company.entry", details=joined(details))


def _buttons(composer: Composer, card: VendorCard) -> Keyboard:
    follow = [composer.follow_button(vendor_target(card.company))]
    filters = card.filters
    namesakes = [
        [composer.button("vendor", replace(filters, cnpj=other.code), label=company_label(other))]
        for other in (namesake.company for namesake in card.namesakes)
    ]
    if isinstance(card.total, Blank):
        return [*namesakes, follow]
    return [
        composer.turners(card.page, "vendor", filters),
        [
            *figures.row_buttons(composer, filters),
            composer.button("alerts", filters) if card.open_cases else None,
            composer.button("links", filters.cnpj) if card.links else None,
        ],
        [
            composer.button(
                "top", "total", grouping, filters, label=composer.say.plain(f"grouping.{grouping}")
            )
            for grouping in (Grouping.PARTY, Grouping.MONTH)
        ],
        *namesakes,
        follow,
    ]
