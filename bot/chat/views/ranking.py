"""A ranking of anything, by any measure."""

from dataclasses import replace

from markupsafe import Markup

from bot.answers.filters import Amounts, Filters
from bot.answers.spending.question import Grouping, Measure, Order, Question
from bot.answers.spending.ranking import Entry, Ranking
from bot.answers.spending.totals import Total
from bot.chat.composer import Composer
from bot.chat.questions import spell_question
from bot.chat.reply import Keyboard, Lines, Reply, in_rows, joined
from bot.chat.views import figures
from bot.chat.views.bar_pictures import heading, months_of_total, ranking_chart, relative_change
from store.facts import HOUSES, STATES, Ability
from store.months import year_of

DEFAULT = Question()
NUMBERS_IN_ROW = 5
VARIANTS_IN_ROW = 3
OFFERED = (Grouping.LEGISLATOR, Grouping.PARTY, Grouping.STATE, Grouping.CATEGORY, Grouping.VENDOR)
_WHY_UNRANKED = {
    Grouping.LEGISLATOR: "unranked.legislators",
    Grouping.PARTY: "unranked.parties",
    Grouping.STATE: "unranked.states",
    Grouping.REGION: "unranked.states",
    Grouping.VENDOR: "limits.no_vendor",
}


def ranking(composer: Composer, found: Ranking) -> Reply:
    say, question, total = composer.say, found.question, found.total
    what = figures.subject(composer, question.filters, total.limits)
    if question.but:
        what = say.plain("top.but", what=what, but=composer.subject(question.but))
    why_unrankable = "" if found.entries else _why_unrankable(found)
    is_counted = question.amounts != Amounts() and isinstance(total, Total) and not why_unrankable
    is_empty = isinstance(total, Total) and not found.entries and not is_counted
    amounts = figures.amounts_in_words(composer, question.amounts)
    title = say("top.title", heading=heading(composer, found), what=what, period=total.limits.period)
    is_of_totals = (found.entries or is_counted) and not (found.basis or question.grouping.is_of_time)
    lines: Lines = [
        joined([title, figures.months_covered(composer, total.limits) if is_of_totals else None], ", "),
        say("top.within" if found.page.count else "top.none_within", count=found.page.count, amounts=amounts)
        if is_counted
        else None,
        say("top.base", period=found.before.limits.period) if found.before else None,
        _one_house_line(composer, found),
        _months_left_out(composer, found),
        figures.unsure_left_out_line(composer, found.unsure_left_out),
        say("top.all_open") if found.may_rank_late_filers else None,
        "",
        *(_entry(composer, found, entry) for entry in found.entries),
        say(why_unrankable or "top.empty") if is_empty else None,
        composer.page_line(found.page),
        _own_line(composer, found),
        "",
        figures.total_line(composer, total, question.filters),
        figures.shortfall_line(composer, total),
        _unranked_line(composer, found),
        say("top.yet_to_file", count=found.yet_to_file) if found.yet_to_file else None,
        figures.named_line(composer, total)
        if question.grouping is Grouping.VENDOR or question.filters.cnpj
        else None,
        figures.unmatched_line(composer, total.limits)
        if found.counts_members and not found.unsure_left_out
        else None,
        *_before(composer, found),
        figures.printing_line(composer, question.filters, total.limits),
        *figures.limit_lines(composer, replace(total.limits, parties=found.parties), below=total),
        *(figures.unnamed_lines(composer, total.limits) if question.grouping is Grouping.CATEGORY else []),
        say("parties.not_compared", names=", ".join(found.parties_not_compared))
        if found.parties_not_compared
        else None,
        price_line(composer, question, found.price_month),
        say("compare.houses") if question.across_houses or question.grouping is Grouping.HOUSE else None,
        "",
        joined([_method(composer, found), figures.footer(composer, total.limits)], " "),
    ]
    return Reply(lines, _buttons(composer, found), ranking_chart(composer, found))


def _one_house_line(composer: Composer, found: Ranking) -> Markup | None:
    """A question that names no house may have meant them all."""
    if not found.chose_its_house or not found.other_houses:
        return None
    others = ", ".join(map(composer.say.house, found.other_houses))
    return composer.say("top.one_house", house=found.question.filters.house, others=others)


def _is_tied(found: Ranking, entry: Entry) -> bool:
    """With another on its page, or the first after it. Their places are in no order."""
    question = found.question
    if question.measure is Measure.GROWTH or question.order is Order.TIME:
        return False
    near = [*found.entries, *filter(None, [found.next_entry])]
    if entry.count is not None:
        return sum(other.count == entry.count for other in near) > 1
    return sum(other.cents == entry.cents for other in near) > 1


def _why_unrankable(found: Ranking) -> str:
    """The key of the reason, or "" where an empty list means that nobody qualifies."""
    limits = found.total.limits
    if any(unplaced.is_whole_house for unplaced in limits.unplaced):
        return "top.unplaced"
    return "top.unrankable" if found.question.filters.category and limits.gaps else ""


def _months_left_out(composer: Composer, found: Ranking) -> Markup | None:
    """Why the heading's period is shorter than the one asked."""
    reasons = {"top.months_open": found.open_left_out, "top.months_absent": found.absent_left_out}
    parts = [
        composer.say(key, periods=figures.spans(composer, months))
        for key, months in reasons.items()
        if months
    ]
    return composer.say("top.months_left_out", parts=joined(parts, "; ")) if parts else None


def _unranked_line(composer: Composer, found: Ranking) -> Markup | None:
    key = _WHY_UNRANKED.get(found.question.grouping, "unranked.refunds")
    return composer.say(key, cents=found.unranked_cents) if found.unranked_cents else None


def _own_line(composer: Composer, found: Ranking) -> Markup | None:
    if not found.asked_about or found.own_entry in found.entries:
        return None
    if not found.own_entry:
        return composer.say("top.not_ranked", who=found.asked_about.name)
    return _entry(composer, found, found.own_entry)


def price_line(composer: Composer, question: Question, price_month: int | None) -> Markup | None:
    if not question.in_real_terms:
        return None
    return composer.say("top.adjusted", month=price_month) if price_month else composer.say("top.no_index")


def _entry(composer: Composer, found: Ranking, entry: Entry) -> Markup:
    say = composer.say
    name = figures.name_of(composer, found.question.grouping, entry.group)
    values = {"place": entry.place, "name": name, "cents": entry.cents}
    if entry.before_cents is not None:
        change = entry.cents - entry.before_cents
        amount = joined(
            [Markup("<b>{}</b>").format(say.change(change)), relative_change(composer, entry)], " "
        )
        line = say("top.growth_row", **values, before=entry.before_cents, change=amount)
    elif entry.count is not None:
        is_a_vendor = found.question.grouping is Grouping.VENDOR
        line = say("top.clients_row" if is_a_vendor else "top.count_row", **values, count=entry.count)
    elif entry.party:
        line = say(
            "top.concentration_row", **values, count=entry.members, party=entry.party, share=entry.share
        )
    elif entry.members:
        line = say("top.group_row", **values, count=entry.members)
    elif entry.months and found.basis:
        line = say("top.row", **values, months=entry.months)
    else:
        line = say("top.total_row", **values)
    unsure = say("top.unsure_zero") if found.is_unsure_zero(entry) else None
    partial = say("top.partial") if found.is_partial(entry) else None
    tied = say("top.tied") if _is_tied(found, entry) else None
    return joined([line, unsure, months_of_total(composer, entry), partial, tied], " ")


def _before(composer: Composer, found: Ranking) -> Lines:
    say, before, against = composer.say, found.before, found.question.against
    if not (before and against):
        return []
    lacking = sorted({gap.category for gap in found.left_out})
    if isinstance(before, Total):
        what = composer.subject(against)
        total = say("top.against", what=what, period=before.limits.period, cents=before.cents)
    else:
        total = figures.total_line(composer, before, against)
    return [
        total,
        say("top.shortened") if found.is_shortened else None,
        figures.open_line(composer, before.limits),
        say("top.left_out", categories=lacking) if lacking else None,
    ]


def _method(composer: Composer, found: Ranking) -> Markup | None:
    question = found.question
    if found.median_cents is not None:
        basis = composer.say(f"months_counted.{found.basis}") if found.basis else None
        method = joined([composer.say("top.method", median=found.median_cents), basis], " ")
        houses = found.total.limits.months_with_data
        has_state_quotas = any(Ability.STATE_QUOTAS in HOUSES[house].abilities for house in houses)
        return method + " " + composer.say("top.state_quotas") if has_state_quotas else method
    if question.measure is Measure.CONCENTRATION:
        return composer.say("top.mostly")
    if any(entry.months_with_rows is not None for entry in found.entries):
        return composer.say("top.months_shown")
    is_growth_of_people = question.measure is Measure.GROWTH and question.grouping is Grouping.LEGISLATOR
    return composer.say("top.stayed") if is_growth_of_people else None


def _buttons(composer: Composer, found: Ranking) -> Keyboard:
    question = found.question
    command = "vendor" if question.grouping is Grouping.VENDOR else "spending"
    details = [
        composer.button(command, entry.group.filters, label=str(entry.place))
        for entry in found.entries
        if entry.group.filters
    ]
    counted = replace(question.filters, when=found.total.limits.period)
    variants = [
        composer.button("top", spell_question(other, DEFAULT), label=label)
        for label, other in _variants(composer, found).items()
    ]
    rows_before = []
    if question.against and isinstance(found.before, Total):
        rows_before = figures.row_buttons(composer, question.against, composer.say.plain("top.before"))
    return [
        *in_rows(details, NUMBERS_IN_ROW),
        composer.turners(found.page, "top", spell_question(question, DEFAULT)),
        figures.row_buttons(composer, counted) if isinstance(found.total, Total) and not question.but else [],
        rows_before,
        *in_rows(variants, VARIANTS_IN_ROW),
    ]


def _variants(composer: Composer, found: Ranking) -> dict[str, Question]:
    say, question = composer.say, found.question
    filters, period = question.filters, found.total.limits.period
    order = Order.MOST if question.order is Order.TIME else question.order
    variants = {}
    for grouping in OFFERED:
        is_possible = grouping.is_of_people or not question.but
        if grouping is not question.grouping and is_possible and not _is_fixed(filters, grouping):
            keeps_measure = question.measure is Measure.GROWTH or (
                question.measure is Measure.MONTHLY and grouping.is_of_people
            )
            measure = question.measure if keeps_measure else Measure.TOTAL
            variants[say.plain(f"grouping.{grouping}")] = replace(
                question, grouping=grouping, measure=measure, order=order, amounts=Amounts()
            )
    if question.measure is Measure.MONTHLY:
        variants[say.plain("top.by_total")] = replace(question, measure=Measure.TOTAL, amounts=Amounts())
    earliest = (found.before or found.total).limits.period.first
    spans_years = year_of(earliest) != year_of(period.last)
    if spans_years and not question.in_real_terms and question.measure is not Measure.CONCENTRATION:
        variants[say.plain("top.ipca")] = replace(question, in_real_terms=True)
    for house in found.other_houses:
        against = question.against and replace(question.against, house=house)
        variants[say.house(house)] = replace(question, filters=replace(filters, house=house), against=against)
    return variants


def _is_fixed(filters: Filters, grouping: Grouping) -> bool:
    """Whether the filters leave this grouping only one group."""
    house = HOUSES.get(filters.person.house if filters.person else filters.house)
    fixed = {
        Grouping.PARTY: filters.party,
        Grouping.STATE: filters.state in STATES or (house and house.state),
        Grouping.CATEGORY: filters.category or (house and not house.names_categories),
        Grouping.VENDOR: filters.cnpj,
    }
    return bool(fixed.get(grouping) or (filters.person and grouping.is_of_people))
