"""Two sides of a comparison."""

from dataclasses import replace

from bot.answers.spending.comparison import Comparison, Figure, Side
from bot.answers.spending.parties import PartyNotes
from bot.answers.spending.question import Grouping, Measure, Question
from bot.answers.spending.totals import Total
from bot.answers.voting.scope import SOURCE_OF
from bot.chat.composer import Composer
from bot.chat.questions import spell_question
from bot.chat.reply import Keyboard, Lines, Reply, joined
from bot.chat.views import figures
from bot.chat.views.bar_pictures import LARGEST_TELLING_CHANGE, comparison_chart, line_name
from bot.chat.views.ranking import price_line
from store.months import Period

DEFAULT = Question(grouping=Grouping.CATEGORY)
OFFERED = (Grouping.CATEGORY, Grouping.VENDOR, Grouping.MONTH)


def comparison(composer: Composer, found: Comparison) -> Reply:
    say, sides = composer.say, _sides(found)
    limits = [side.total.limits for side in sides.values() if side.total]
    houses = {frozenset(of_side.houses_counted) for of_side in limits if of_side.covered}
    credits = [composer.credits(source for of_side in limits for source in of_side.sources)]
    lines: Lines = [
        *_verdict(composer, found),
        *(line for letter, side in sides.items() for line in _side(composer, letter, side)),
        say("compare.both", cents=found.both_cents) if found.both_cents is not None else None,
        "",
        *_table(composer, found),
        price_line(composer, found.question, found.price_month),
        "",
        *_limits(composer, found),
        *figures.party_lines(composer, found.parties),
        *(figures.unnamed_lines(composer, *limits) if found.question.grouping is Grouping.CATEGORY else []),
        say("compare.houses") if len(houses) > 1 else None,
        say("compare.spend_alike", share=found.spend_alike) if found.spend_alike is not None else None,
    ]
    if (votes := found.vote_alike) and (person := found.one.filters.person):
        lines.append(say("compare.vote_alike", share=votes.share, count=votes.votes))
        credits.append(composer.sources(SOURCE_OF[person.house]))
    return Reply(
        [*lines, "", joined(credits, " ")], _buttons(composer, found), comparison_chart(composer, found)
    )


def _sides(found: Comparison) -> dict[str, Side]:
    return {"A": found.one, "B": found.other}


def _side(composer: Composer, letter: str, side: Side) -> Lines:
    say, filters = composer.say, side.filters
    if not side.total:
        return [say("compare.side", side=letter, what=composer.subject(filters)), ""]
    what = figures.subject(composer, filters, side.total.limits)
    return [
        say("compare.side", side=letter, what=f"{what} · {say.period(side.total.limits.period)}"),
        figures.total_line(composer, side.total, filters),
        *figures.same_name_lines(composer, filters, side.same_name),
        figures.shortfall_line(composer, side.total),
        figures.named_line(composer, side.total) if filters.cnpj else None,
        figures.rate_line(composer, side.rate, filters) if side.rate and side.rate.cents else None,
        figures.unmatched_line(composer, side.total.limits) if side.rate else None,
        "",
    ]


def _verdict(composer: Composer, found: Comparison) -> Lines:
    """Which spent more, or why that cannot be said. It comes first, since it is what was asked."""
    lines = [_difference(composer, found), *_unlike(composer, found), _higher_mean(composer, found)]
    return [*lines, ""] if any(lines) else []


def _names(composer: Composer, found: Comparison, periods: list[Period] | None = None) -> list[str]:
    """Each side by what tells it from the other. `periods` are those of a figure other than the total."""
    sides = found.one, found.other
    subjects = [composer.subject(side.filters) for side in sides]
    limits = [side.total.limits for side in sides if side.total]
    telling = [subjects] if subjects[0] != subjects[1] else []
    if len({of_side.period for of_side in limits}) > 1:
        periods = periods or [of_side.covered or of_side.period for of_side in limits]
        telling.append(list(map(composer.say.period, periods)))
    return [" · ".join(filter(None, parts)) for parts in zip(*telling, strict=True)] or list(_sides(found))


def _difference(composer: Composer, found: Comparison) -> str | None:
    cents = found.difference_cents
    if not cents:
        return None
    more, less = _names(composer, found)[:: 1 if cents > 0 else -1]
    lesser = (found.other if cents > 0 else found.one).total
    is_telling = isinstance(lesser, Total) and abs(cents) <= LARGEST_TELLING_CHANGE * lesser.cents
    share = (
        f"(+{composer.say.percent(abs(cents) / lesser.cents)})"
        if is_telling and isinstance(lesser, Total)
        else None
    )
    line = joined([composer.say("compare.difference", more=more, less=less, cents=abs(cents)), share], " ")
    has_gaps = any(side.total and side.total.limits.gaps for side in _sides(found).values())
    gaps = composer.say("compare.with_gaps") if has_gaps else None
    return joined([line, _months_of_both(composer, found), gaps], ", ")


def _months_of_both(composer: Composer, found: Comparison) -> str | None:
    """Where both totals lack the same months, so does their difference."""
    sides = _sides(found).values()
    months = {figures.months_covered(composer, side.total.limits) for side in sides if side.total}
    return months.pop() if len(months) == 1 else None


def _higher_mean(composer: Composer, found: Comparison) -> str | None:
    """A larger group has the larger total, so the two may point opposite ways."""
    one, other = found.one, found.other
    if not (one.rate and other.rate) or one.rate.cents == other.rate.cents:
        return None
    first, second = _names(composer, found, [one.rate.period, other.rate.period])
    more = first if one.rate.cents > other.rate.cents else second
    lower, higher = sorted([one.rate.cents, other.rate.cents])
    means = {"more": more, "cents": higher, "other": lower}
    if not (one.filters.person or other.filters.person):
        return composer.say("compare.per_member", **means) if found.difference_cents else None
    is_turned = (found.difference_cents or 0) * (one.rate.cents - other.rate.cents) < 0
    is_news = found.has_like_rates or (is_turned and one.rate.period == other.rate.period)
    # A mean of zero is only one of months that are still open.
    is_telling = is_news and one.filters.person and other.filters.person and lower > 0
    return composer.say("compare.per_month", **means) if is_telling else None


def _unlike(composer: Composer, found: Comparison) -> Lines:
    """What would make the difference of the two totals mislead."""
    say, lines = composer.say, []
    if found.houses_left_out:
        others = ", ".join(map(say.house, found.houses_left_out))
        lines.append(say("compare.one_house", house=found.one.filters.house, others=others))
    if found.has_unlike_houses:
        lines.append(say("compare.unlike_houses"))
    if found.month_counts:
        one, other = found.month_counts
        first, second = _names(composer, found)
        lines.append(say("compare.unlike_months", first=first, one=one, second=second, other=other))
    return [*lines]


def _table(composer: Composer, found: Comparison) -> Lines:
    if not found.lines:
        return []
    say = composer.say

    def amount(figure: Figure) -> str:
        if figure.cents is None:
            return say("compare.unknown")
        monthly = figure.monthly_cents
        return joined(
            [
                say.money(figure.cents),
                say("compare.monthly", cents=monthly) if monthly else None,
                say("top.partial") if figure.is_partial else None,
            ],
            " ",
        )

    rows = [
        say(
            "compare.row",
            name=line_name(composer, found, line),
            one=amount(line.one),
            other=amount(line.other),
        )
        for line in found.lines
    ]
    is_monthly = found.question.measure is Measure.MONTHLY
    return [
        say("compare.with_monthly" if is_monthly else "compare.totals"),
        *rows,
        composer.page_line(found.page),
    ]


def _limits(composer: Composer, found: Comparison) -> Lines:
    """What holds for both sides is said once."""
    of_side = {
        letter: [
            *figures.limit_lines(
                composer, replace(side.total.limits, parties=PartyNotes()), below=side.total
            ),
            composer.say("limits.no_vendor", cents=side.cents_of_no_vendor)
            if side.cents_of_no_vendor
            else None,
            figures.open_line(composer, side.total.limits),
        ]
        for letter, side in _sides(found).items()
        if side.total
    }
    shared = [line for line in of_side.get("A", []) if line in of_side.get("B", [])]
    own = [
        composer.say("compare.side_limit", side=letter, text=line)
        for letter, lines in of_side.items()
        for line in lines
        if line and line not in shared
    ]
    return [*shared, *own]


def _buttons(composer: Composer, found: Comparison) -> Keyboard:
    say, question = composer.say, found.question
    rows = [
        [
            composer.button("spending", side.filters, label=f"{say.plain('button.spending')} {letter}"),
            *(figures.row_buttons(composer, side.filters, letter) if isinstance(side.total, Total) else []),
        ]
        for letter, side in _sides(found).items()
    ]
    variants = {
        f"grouping.{grouping}": replace(
            question, measure=DEFAULT.measure, grouping=grouping, order=grouping.usual_order
        )
        for grouping in OFFERED
        if grouping is not question.grouping
        and not (grouping is Grouping.CATEGORY and question.filters.category)
    }
    if not question.in_real_terms:
        variants["top.ipca"] = replace(question, in_real_terms=True)
    others = [
        composer.button("compare", spell_question(other, DEFAULT), label=say.plain(key))
        for key, other in variants.items()
    ]
    turners = composer.turners(found.page, "compare", spell_question(question, DEFAULT))
    return [turners, *rows, others if found.lines else []]
