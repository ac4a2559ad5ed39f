"""What a legislator or a group spent."""

from collections.abc import Sequence
from dataclasses import replace

from bot.answers.filters import Filters
from bot.answers.spending.question import Grouping
from bot.answers.spending.summary import MOST_VENDORS, NonSpender, Summary
from bot.answers.spending.totals import Total
from bot.chat.composer import Composer
from bot.chat.reply import Button, Keyboard, Lines, Reply
from bot.chat.views import figures
from bot.chat.views.pictures import monthly_chart
from store.facts import HOUSES
from store.people.legislators import Legislator, Standing

MOST_CATEGORIES = 6


def summary(composer: Composer, found: Summary | NonSpender) -> Reply:
    say = composer.say
    if isinstance(found, NonSpender):
        about: Lines = [
            say("spending.name", who=composer.who(found.person)),
            say("spending.no_house", house=found.person.house),
            say("spending.has_votes") if found.has_votes else None,
        ]
        return Reply(about, [_personal_buttons(composer, found.person, has_votes=found.has_votes)])
    filters, total, person = found.filters, found.total, found.filters.person
    period = total.limits.period
    lines: Lines = [
        say("spending.title", what=figures.subject(composer, filters, total.limits), period=period),
        out_of_office_line(composer, person) if person else None,
        figures.total_line(composer, total, filters),
        *(say("spending.elsewhere", house=other.house) for other in found.elsewhere),
        *figures.same_name_lines(composer, filters, found.same_name),
    ]
    if isinstance(total, Total) and total.repaid_cents:
        published = total.cents + total.repaid_cents
        lines.append(say("spending.repaid", published=published, repaid=total.repaid_cents))
    lines.append(figures.shortfall_line(composer, total))
    lines += [
        figures.named_line(composer, total) if filters.cnpj else None,
        *_standing(composer, found),
        figures.unmatched_line(composer, total.limits) if found.rate else None,
        *figures.limit_lines(composer, total.limits, below=total),
        figures.printing_line(composer, filters, total.limits),
        "",
    ]
    if isinstance(total, Total):
        lines += [
            *_breakdown(composer, found, total),
            "",
            *_cases(composer, found),
        ]
    elif found.has_votes and not found.rate:
        lines.append(say("spending.has_votes"))
    lines += ["", composer.share_link(person.ref) if person else None, figures.footer(composer, total.limits)]
    return Reply(lines, _buttons(composer, found), monthly_chart(composer, found.series))


def out_of_office_line(composer: Composer, person: Legislator) -> str | None:
    """Someone who is known only by a name may be on the list under another."""
    if person.standing is not Standing.OUT:
        return None
    key = "spending.out_of_office" if person.portal_id else "spending.name_not_sitting"
    return composer.say(key, house=person.house)


def _standing(composer: Composer, found: Summary) -> Lines:
    say, lines = composer.say, []
    if found.rate and not found.rate.cents and isinstance(found.total, Total) and found.filters.person:
        return [say("spending.only_open", period=found.rate.period)] if found.total.cents > 0 else []
    if found.rate and found.rate.cents:
        lines.append(figures.rate_line(composer, found.rate, found.filters))
    if share := found.quota_share:
        lines.append(say("spending.above_quota" if share > 1 else "spending.quota", share=share))
    if rank := found.rank:
        group = rank.peers.state or say.house(rank.peers.house)
        key = "spending.rank_tied" if rank.tied > 1 else "spending.rank"
        of_colleagues = "spending.typical_colleague" if rank.median_cents else "spending.most_spend_nothing"
        typical = say(of_colleagues, median=rank.median_cents)
        values = {"place": rank.place, "count": rank.count, "tied": rank.tied, "typical": typical}
        lines.append(say("spending.rank_zero" if rank.is_zero else key, group=group, **values))
    return [*lines]


def _breakdown(composer: Composer, found: Summary, total: Total) -> Lines:
    sections: dict[str, Sequence[str | None]] = {
        "spending.houses": figures.part_lines(composer, Grouping.HOUSE, found.houses, total.cents),
        "spending.categories": _categories(composer, found, total),
        "spending.legislators": [
            *figures.part_lines(composer, Grouping.LEGISLATOR, found.legislators),
            *([composer.say("spending.tied_beyond", count=found.tied_beyond)] if found.tied_beyond else []),
        ],
        "spending.vendors": _vendors(composer, found),
    }
    house = next((part.group.person.house for part in found.legislators if part.group.person), "")
    return [
        line
        for key, lines in sections.items()
        if lines
        for line in ("", composer.say(key, house=house), *lines)
    ]


def _vendors(composer: Composer, found: Summary) -> Lines:
    """What has no vendor is told where it is large enough to hide one of these."""
    if not found.vendors:
        return []
    left_out = found.cents_of_no_vendor
    may_hide_one = left_out >= found.vendors[-1].cents or (left_out > 0 and len(found.vendors) < MOST_VENDORS)
    return [
        *figures.part_lines(composer, Grouping.VENDOR, found.vendors),
        composer.say("limits.no_vendor", cents=left_out) if may_hide_one else None,
    ]


def _categories(composer: Composer, found: Summary, total: Total) -> Lines:
    say = composer.say
    lacking = {gap.category for gap in total.limits.gaps}
    unnamed = figures.unnamed_lines(composer, total.limits) if found.categories else []
    if len(unnamed) == len(total.limits.houses_counted):
        return [*unnamed]
    # A line for the rest must stand for two or more.
    count = MOST_CATEGORIES if len(found.categories) > MOST_CATEGORIES + 1 else len(found.categories)
    lines: Lines = []
    for part in found.categories[:count]:
        name = say.category(part.group.name)
        if part.group.name in lacking:
            key = "spending.partial" if part.cents >= 0 else "spending.only_credits"
            lines.append(say(key, name=name, cents=part.cents))
        else:
            lines.append(figures.share_line(composer, name, part.cents, total.cents))
    if rest := found.categories[count:]:
        lines.append(
            figures.share_line(composer, say("spending.rest"), sum(part.cents for part in rest), total.cents)
        )
    return [*lines, *unnamed]


def _cases(composer: Composer, found: Summary) -> Lines:
    if found.open_cases is None:
        return [composer.say("spending.not_scored")]
    if found.open_cases:
        return [composer.say("spending.cases", count=found.open_cases)]
    return [composer.say("spending.no_cases"), *figures.little_to_examine_lines(composer, found.total.limits)]


def _buttons(composer: Composer, found: Summary) -> Keyboard:
    filters, person = found.filters, found.filters.person
    buttons: list[list[Button | None]] = []
    if isinstance(found.total, Total):
        groupings = [
            Grouping.VENDOR if not filters.cnpj else None,
            Grouping.MONTH,
            Grouping.LEGISLATOR if not person else None,
        ]
        buttons = [
            [*figures.row_buttons(composer, filters), composer.button("alerts", filters)],
            [
                composer.button(
                    "top", "total", grouping, filters, label=composer.say.plain(f"grouping.{grouping}")
                )
                for grouping in filter(None, groupings)
            ],
        ]
    for other in (*found.elsewhere, *found.same_name):
        buttons.append(
            [composer.button("spending", replace(filters, person=other), label=composer.who(other))]
        )
    if person:
        similar = ["similar"] if HOUSES[person.house].names_categories else []
        others = [composer.button(command, Filters(person)) for command in (*similar, "compare", "changes")]
        buttons += [[*others], _personal_buttons(composer, person, has_votes=found.has_votes)]
    return buttons


def _personal_buttons(composer: Composer, person: Legislator, *, has_votes: bool) -> list[Button | None]:
    return [composer.follow_button(person.ref), composer.button("votes", person.ref) if has_votes else None]
