"""What every answer about money shares: its total, its limits, and the way to its rows."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import groupby

from markupsafe import Markup

from bot.answers.filters import ANY_SPENDING, Amounts, Filters
from bot.answers.spending.parties import PartyNotes
from bot.answers.spending.question import Grouping
from bot.answers.spending.rates import Rate
from bot.answers.spending.reach import loaded_houses
from bot.answers.spending.tallies import Group, Part
from bot.answers.spending.totals import Blank, Gap, Limits, Total
from bot.answers.spending.unplaced import Unplaced
from bot.chat.composer import Composer
from bot.chat.reply import Button, Lines, joined
from store.expenses.coverage import Lack
from store.facts import HOUSES, STATES
from store.months import Period, year_of
from store.people.legislators import Legislator
from store.sources import SOURCES

MOST_GAPS = 3
MOST_RUNS = 4
MOST_NAMES = 5


def subject(composer: Composer, filters: Filters, limits: Limits) -> str:
    """What a figure is of. Where fewer houses count in it than a reader would expect, it names them."""
    is_of_one_among_several = len(limits.houses_counted) == 1 < len(loaded_houses(composer))
    is_narrower = is_of_one_among_several or (limits.lacks_a_house and limits.houses_counted)
    if filters.person or filters.house or not is_narrower:
        return composer.subject(filters)
    houses = " + ".join(map(composer.say.house, limits.houses_counted))
    names_nothing = replace(filters, when=None) == Filters()
    return houses if names_nothing else f"{houses} · {composer.subject(filters)}"


def name_of(composer: Composer, grouping: Grouping, group: Group) -> str:
    if group.person:
        return composer.who(group.person)
    if group.vendor:
        return composer.vendor(group.vendor)
    if group.period and group.period == Period.of_year(year_of(group.period.first)):
        return str(year_of(group.period.first))
    if group.period:
        return composer.say.period(group.period)
    if grouping is Grouping.CATEGORY:
        return composer.say.category(group.name)
    if grouping is Grouping.HOUSE:
        return composer.say.house(group.name)
    return STATES.get(group.name, group.name) if grouping is Grouping.STATE else group.name


def plain_name(composer: Composer, grouping: Grouping, group: Group) -> str:
    name = name_of(composer, grouping, group)
    return name.unescape() if isinstance(name, Markup) else name


def share_line(composer: Composer, name: str, cents: int, whole: int) -> Markup:
    if 0 < cents <= whole:
        return composer.say("spending.share", name=name, cents=cents, share=cents / whole)
    return composer.say("spending.item", name=name, cents=cents)


def part_lines(composer: Composer, grouping: Grouping, parts: list[Part], whole: int = 0) -> list[Markup]:
    return [
        share_line(composer, name_of(composer, grouping, part.group), part.cents, whole) for part in parts
    ]


def amounts_in_words(composer: Composer, amounts: Amounts) -> str:
    """Empty where both ends are open."""
    say, least, most = composer.say, amounts.least_cents, amounts.most_cents
    if amounts == ANY_SPENDING:
        return say.plain("amounts.any")
    if least is not None and least == most:
        return say.plain("amounts.exactly", least=least)
    if least is None:
        return "" if most is None else say.plain("amounts.at_most", most=most)
    return say.plain("amounts.at_least" if most is None else "amounts.between", least=least, most=most)


def total_line(composer: Composer, total: Total | Blank, filters: Filters) -> Markup:
    if isinstance(total, Total):
        line = composer.say("spending.total", cents=total.cents, rows=total.rows)
        return joined([line, months_covered(composer, total.limits)], ", ")
    limits = total.limits
    if not any(limits.months_with_data.values()):
        key = "spending.not_covered"
    elif limits.unplaced or any(_may_hide_all(gap, filters) for gap in limits.gaps):
        key = "spending.no_figure"
    elif filters.category and not (filters.person or filters.party or filters.state or filters.cnpj):
        key = "spending.nothing_in_house"
    elif limits.unmatched:
        key = "spending.nothing_by_name"
    else:
        key = "spending.nothing"
    nothing = composer.say(key, what=composer.subject(filters), period=limits.covered or limits.period)
    if total.may_have_come_later and key == "spending.nothing":
        return joined([nothing, composer.say("spending.no_claims")], " ")
    month = total.last_claim_month
    return joined([nothing, composer.say("spending.last_claim", month=month) if month else None], " ")


def same_name_lines(composer: Composer, filters: Filters, others: list[Legislator]) -> list[Markup]:
    if not filters.person:
        return []
    here = filters.person.house
    return [composer.say("spending.same_name", here=here, house=other.house) for other in others]


def months_covered(composer: Composer, limits: Limits) -> Markup | None:
    """For a sum's own line, since a heading's whole year would be quoted with it. None if no month lacks."""
    covered, counts = limits.covered, {limits.months_with_data[house] for house in limits.houses_counted}
    if not (covered and counts):
        return None
    if len(counts) > 1:
        return composer.say(
            "limits.only_unlike_months", covered=covered, houses=_month_counts(composer, limits)
        )
    has_holes = max(counts) <= covered.last - covered.first
    if has_holes:
        return composer.say("limits.only_some_months", count=max(counts), asked=limits.months_asked)
    return composer.say("limits.only_months", covered=covered) if covered != limits.period else None


def _month_counts(composer: Composer, limits: Limits) -> str:
    counts = limits.months_with_data
    return ", ".join(f"{composer.say.house(house)} {counts[house]}" for house in limits.houses_counted)


def _may_hide_all(gap: Gap, filters: Filters) -> bool:
    return gap.reason is Lack.DOUBTFUL or bool(filters.category or filters.cnpj)


def shortfall_line(composer: Composer, total: Total | Blank) -> Markup | None:
    """The total is the file's own sum. What it would be by our inference stands beside it."""
    if isinstance(total, Blank) or not total.shortfall_cents:
        return None
    return composer.say(
        "spending.shortfall", cents=total.shortfall_cents, inferred=total.cents + total.shortfall_cents
    )


def unmatched_line(composer: Composer, limits: Limits) -> Markup | None:
    """For an answer that gives a member's own figure, or a mean of members."""
    if not limits.unmatched:
        return None
    return composer.say(
        "limits.unmatched", who=_names(limits.unmatched.members), count=limits.unmatched.names
    )


def unsure_left_out_line(composer: Composer, members: list[Legislator]) -> Markup | None:
    return composer.say("limits.unsure_left_out", who=_names(members)) if members else None


def _names(members: list[Legislator]) -> str:
    names = [member.name for member in members]
    return ", ".join(names if len(names) <= MOST_NAMES else [*names[:MOST_NAMES], "…"])


def named_line(composer: Composer, total: Total | Blank) -> Markup | None:
    """For an answer by vendor. The airline is an inference, so its part is stated."""
    if isinstance(total, Blank) or not total.named_cents:
        return None
    return composer.say("limits.named", cents=total.named_cents)


def rate_line(composer: Composer, rate: Rate, filters: Filters) -> Markup:
    key = "spending.rate" if filters.person else "spending.mean_rate"
    measure = composer.say(f"basis.{rate.basis}")
    return composer.say(key, measure=measure, **vars(rate))


def gap_lines(composer: Composer, gaps: list[Gap]) -> Lines:
    say = composer.say
    others = list(dict.fromkeys(gap.category for gap in gaps[MOST_GAPS:]))
    return [
        *(
            say(
                f"limits.{gap.reason}",
                house=gap.house,
                category=gap.category,
                periods=spans(composer, gap.months),
            )
            for gap in gaps[:MOST_GAPS]
        ),
        say("limits.more_gaps", categories=others) if others else None,
    ]


def limit_lines(composer: Composer, limits: Limits, *, below: Total | Blank | None = None) -> Lines:
    """What a reader must know before trusting the figure. `below` a total, what its line says is left out."""
    say = composer.say
    return [
        *(say("limits.kept_in", house=gap.house, category=gap.category) for gap in limits.kept_in),
        *gap_lines(composer, limits.gaps),
        *_coverage_lines(composer, limits, is_told=isinstance(below, Total)),
        *(unplaced_line(composer, unplaced) for unplaced in limits.unplaced),
        say("limits.undated_parties") if limits.has_undated_parties else None,
        *party_lines(composer, limits.parties),
    ]


def printing_line(composer: Composer, filters: Filters, limits: Limits) -> Markup | None:
    """Where printers have a category of their own, publicity is narrower than a reader would think."""
    houses = [house for house in limits.houses_counted if HOUSES[house].publishes_apart("printing")]
    if filters.category != "publicity" or not houses:
        return None
    return composer.say("limits.printing_apart", houses=", ".join(map(composer.say.house, houses)))


def unplaced_line(composer: Composer, unplaced: Unplaced) -> Markup:
    extent = "nobodys" if unplaced.is_whole_house else "some"
    of_house = SOURCES[unplaced.house].credit[composer.say.language]
    return composer.say(f"limits.{extent}_{unplaced.unknown}", of_house=of_house, **vars(unplaced))


def unnamed_lines(composer: Composer, *of_sides: Limits) -> list[Markup]:
    """For an answer by category, where "Other" would pass for a kind of spending."""
    return [composer.say("spending.unnamed", house=house) for house in _unnaming(of_sides)]


def little_to_examine_lines(composer: Composer, limits: Limits) -> list[Markup]:
    """For an answer with no cases. Most signals compare a row with others of its category."""
    return [composer.say("spending.little_to_examine", house=house) for house in _unnaming([limits])]


def _unnaming(of_sides: Iterable[Limits]) -> list[str]:
    houses = dict.fromkeys(house for limits in of_sides for house in limits.houses_counted)
    return [house for house in houses if not HOUSES[house].names_categories]


def party_lines(composer: Composer, notes: PartyNotes) -> list[Markup]:
    say = composer.say
    names = ", ".join("/".join(of_one) for of_one in notes.joined)
    events = [
        say(f"parties.{event.change}", party=event.party, month=event.month, ended=" + ".join(event.ended))
        for event in notes.events
    ]
    return [say("parties.joined", names=names), *events] if names else events


def _coverage_lines(composer: Composer, limits: Limits, *, is_told: bool) -> Lines:
    """How many months each house has, where some lack any, and the houses that have none."""
    say, asked = composer.say, limits.months_asked
    counts = {house: limits.months_with_data[house] for house in limits.houses_counted}
    if not counts:
        return []
    lines: Lines = []
    if len(set(counts.values())) > 1 and not is_told:
        lines.append(say("limits.coverage_by_house", houses=_month_counts(composer, limits), asked=asked))
    elif (covered := max(counts.values())) < asked and not is_told:
        lines.append(say("limits.coverage", covered=covered, asked=asked))
    if absent := [say.house(house) for house in limits.months_with_data if house not in counts]:
        lines.append(say("limits.houses_absent", houses=", ".join(absent)))
    return lines


def open_line(composer: Composer, limits: Limits) -> Markup | None:
    runs = list(_runs(limits.open_months))
    if not runs:
        return None
    complete = [month for house in limits.houses_counted for month in composer.calendar(house).complete]
    if len(runs) == 1 and runs[0].first > max(complete, default=0):
        return composer.say("limits.open", month=runs[0].first)
    return composer.say("limits.incomplete", periods=spans(composer, limits.open_months))


def spans(composer: Composer, months: list[int]) -> str:
    """The latest runs of consecutive months."""
    runs = [composer.say.period(run) for run in _runs(months)]
    return ", ".join(runs if len(runs) <= MOST_RUNS else ["…", *runs[-MOST_RUNS:]])


def _runs(months: list[int]) -> Iterable[Period]:
    # Within a run, each month is the same distance from its own place in the list.
    for _, run in groupby(enumerate(months), key=lambda placed: placed[1] - placed[0]):
        consecutive = [month for _, month in run]
        yield Period(consecutive[0], consecutive[-1])


def footer(composer: Composer, limits: Limits) -> Markup:
    return joined([open_line(composer, limits), composer.credits(limits.sources)], " ")


def row_buttons(composer: Composer, filters: Filters, suffix: str = "") -> list[Button | None]:
    return [
        composer.button(command, filters, label=f"{composer.say.plain(f'button.{command}')} {suffix}")
        for command in ("receipts", "export")
    ]
