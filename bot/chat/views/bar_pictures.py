"""The charts of rankings and comparisons."""

from dataclasses import replace
from math import ceil

from bot.answers.filters import Filters
from bot.answers.spending.comparison import Comparison, Figure, Line
from bot.answers.spending.parties import PartyNotes
from bot.answers.spending.question import Grouping, Measure, Order, Question
from bot.answers.spending.ranking import Entry, Ranking
from bot.answers.spending.totals import Limits, Total
from bot.chat.composer import Composer
from bot.chat.reply import Chart
from bot.chat.views import figures
from bot.chat.views.pictures import caveats, monthly_chart, prices_note, sentences
from store.facts import HOUSES, STATES, Ability
from store.months import Period, year_of

FEWEST_BARS = 2
MOST_PAIRS = 7
LARGEST_TELLING_CHANGE = 10  # A rise of over 1,000% tells only how small its base was.
TELLING_SHARE = 0.02  # A picture has no room to say that it leaves out less of the total.


def heading(composer: Composer, found: Ranking) -> str:
    say, question = composer.say, found.question
    is_of_clients = question.measure is Measure.COUNT and question.grouping is Grouping.VENDOR
    key = f"top.{'clients' if is_of_clients else question.measure}_{question.order}"
    return say.plain(key, grouping=say.plain(f"grouping.{question.grouping}"))


def relative_change(composer: Composer, entry: Entry) -> str:
    """Empty where there was nothing, or next to nothing, to grow from."""
    if not entry.before_cents or entry.before_cents < 0:
        return ""
    share = entry.cents / entry.before_cents - 1
    if abs(share) > LARGEST_TELLING_CHANGE:
        return ""
    return f"({'-' if share < 0 else '+'}{composer.say.percent(abs(share))})"


def months_of_total(composer: Composer, entry: Entry) -> str:
    """The months that a legislator's total is of, and those with rows where they differ."""
    if entry.months is None or entry.months_with_rows is None:
        return ""
    if entry.months_with_rows in (0, ceil(entry.months)):
        return composer.say.plain("top.months", months=entry.months)
    return composer.say.plain("top.months_and_rows", months=entry.months, count=entry.months_with_rows)


def ranking_chart(composer: Composer, found: Ranking) -> Chart | None:
    """Only the first page has a chart, since only that shows who leads."""
    say, question, limits = composer.say, found.question, found.total.limits
    if found.page.number > 1 or len(found.entries) < FEWEST_BARS or not limits.covered:
        return None
    if question.measure is Measure.COUNT or question.but:  # Its bars are money, and its note is of everyone.
        return None
    if found.series:
        return monthly_chart(composer, found.series)
    if question.order is Order.TIME and found.page.pages > 1:
        return None
    sides = [limits, *([found.before.limits] if found.before else [])]
    what = figures.subject(composer, question.filters, limits)
    note = sentences(
        say.plain("chart.ranking_note", heading=heading(composer, found), what=what, period=limits.covered),
        say.plain("chart.against", period=found.before.limits.period) if found.before else "",
        say.plain("chart.per_legislator") if found.basis and found.entries[0].members else "",
        say.plain("chart.state_quotas") if _mixes_quotas(question) else "",
        _coverage(composer, limits),
        caveats(composer, *sides),
        say.plain("chart.unmatched") if limits.unmatched and _shows_unsure_zero(found) else "",
        say.plain("chart.unsure_left_out", count=len(found.unsure_left_out)) if found.unsure_left_out else "",
        _unranked(composer, found),
        _joined_names(composer, found.parties),
        say.plain("chart.parties_not_compared", names=", ".join(found.parties_not_compared))
        if found.parties_not_compared
        else "",
        prices_note(composer, found.price_month),
    )
    return composer.chart(
        "bars", _ranking_finding(composer, found), note, limits.sources, bars=_bars(composer, found)
    )


def _shows_unsure_zero(found: Ranking) -> bool:
    return any((entry.members and found.basis) or found.is_unsure_zero(entry) for entry in found.entries)


def _joined_names(composer: Composer, notes: PartyNotes) -> str:
    names = ", ".join("/".join(of_one) for of_one in notes.joined)
    return composer.say.plain("chart.joined_names", names=names) if names else ""


def _unranked(composer: Composer, found: Ranking) -> str:
    total = found.total
    if not isinstance(total, Total) or found.unranked_cents <= TELLING_SHARE * abs(total.cents):
        return ""
    return composer.say.plain("chart.unranked", cents=found.unranked_cents, total=total.cents)


def _mixes_quotas(question: Question) -> bool:
    house, is_of_people = question.filters.house, question.grouping.is_of_people
    has_state_quotas = bool(house) and Ability.STATE_QUOTAS in HOUSES[house].abilities
    return has_state_quotas and is_of_people and question.filters.state not in STATES


def _coverage(composer: Composer, limits: Limits) -> str:
    count = max(limits.months_with_data.values())
    has_holes = limits.covered and count <= limits.covered.last - limits.covered.first
    return composer.say.plain("chart.months_covered", count=count) if has_holes else ""


def _value(entry: Entry) -> int:
    return entry.cents - (entry.before_cents or 0)


def _name(composer: Composer, found: Ranking, entry: Entry) -> str:
    return figures.plain_name(composer, found.question.grouping, entry.group)


def _bars(composer: Composer, found: Ranking) -> list[dict[str, object]]:
    say = composer.say
    bars: dict[int, dict[str, object]] = {}
    for entry in found.entries:
        if entry.before_cents is not None:
            text = sentences(say.change(_value(entry)), relative_change(composer, entry))
        elif entry.party and entry.share:
            text = f"{say.reais(entry.cents)} ({entry.party}, {say.percent(entry.share)})"
        else:
            text = sentences(say.reais(entry.cents), months_of_total(composer, entry))
        bar = {"value": _value(entry), "text": text, "is_partial": found.is_partial(entry)}
        bars[_row_of(found, entry)] = {"name": _name(composer, found, entry), "sides": [bar]}
    # A year without data keeps its place, so that time is true.
    absent = {"value": 0, "text": say.plain("compare.unknown"), "is_partial": False}
    is_by_year = found.question.grouping is Grouping.YEAR
    rows = range(min(bars), max(bars) + 1) if is_by_year else bars
    return [bars.get(row, {"name": str(row), "sides": [absent]}) for row in rows]


def _row_of(found: Ranking, entry: Entry) -> int:
    is_timeline = found.question.grouping is Grouping.YEAR and found.question.order is Order.TIME
    return year_of(entry.group.period.first) if is_timeline and entry.group.period else entry.place


def _ranking_finding(composer: Composer, found: Ranking) -> str:
    say, question = composer.say, found.question
    is_least = question.order is Order.LEAST
    leader, second, *_ = sorted(found.entries, key=_value, reverse=not is_least)
    name = _name(composer, found, leader)
    cents = _value(leader)
    if question.measure is Measure.CONCENTRATION:
        return say.plain("chart.concentration", name=name, party=leader.party, share=leader.share)
    if found.is_unsure_zero(leader):
        key = "unsure_zero"
    elif cents == _value(second):
        key = "tie"
    elif found.unsure_left_out:
        key = "least_of_the_sure"
    elif question.measure is not Measure.GROWTH:
        key = f"{question.measure}_{Order.LEAST if is_least else Order.MOST}"
    elif is_least:
        key = "fall" if cents < 0 else "no_fall"
    else:
        key = "rise" if cents > 0 else "no_rise"
    return say.plain(f"chart.{key}", name=name, cents=cents)


def line_name(composer: Composer, found: Comparison, line: Line) -> str:
    periods = [composer.say.period(figure.period) for figure in (line.one, line.other) if figure.period]
    name = figures.plain_name(composer, found.question.grouping, line.group)
    return " × ".join(dict.fromkeys(periods)) or name


def comparison_chart(composer: Composer, found: Comparison) -> Chart | None:
    say, question, one, other = composer.say, found.question, found.one, found.other
    if not (isinstance(one.total, Total) and isinstance(other.total, Total)):
        return None
    if found.page.number > 1 or not found.lines:
        return None
    is_monthly = question.measure is Measure.MONTHLY
    sides = [one.total.limits, other.total.limits]
    amounts = [one.total.cents, other.total.cents]
    periods = [limits.covered for limits in sides]
    if is_monthly and one.rate and other.rate:
        amounts = [one.rate.cents, other.rate.cents]
        periods = [one.rate.period, other.rate.period]
        sides = [replace(limits, open_months=[]) for limits in sides]
    names, shared = _sides_named(
        composer, [replace(one.filters, when=periods[0]), replace(other.filters, when=periods[1])]
    )
    lines = found.lines
    if is_monthly:
        lines = sorted(filter(_monthly_size, lines), key=_monthly_size, reverse=True) or lines
    if not question.grouping.is_of_time:
        lines = lines[:MOST_PAIRS]

    def bar(figure: Figure) -> dict[str, object]:
        cents = figure.monthly_cents if is_monthly else figure.cents
        text = say.plain("compare.unknown") if cents is None else say.reais(cents)
        return {"value": cents or 0, "text": text, "is_partial": figure.is_partial}

    finding = "chart.rates_compared" if is_monthly else "chart.totals_compared"
    title = say.plain(finding, one=names[0], other=names[1], one_cents=amounts[0], other_cents=amounts[1])
    if one.filters.person and other.filters.person and one.filters.person.id == other.filters.person.id:
        title = f"{one.filters.person.name}: {title}"
    is_cut = len(lines) < found.page.count and not question.grouping.is_of_time
    grouping = say.plain(f"grouping.{question.grouping}")
    note = sentences(
        say.plain("chart.rates_note" if is_monthly else "chart.totals_note", grouping=grouping),
        say.plain("chart.largest_only", count=len(lines)) if is_cut else "",
        say.plain("chart.unlike_months") if found.month_counts and not is_monthly else "",
        say.plain("chart.unlike_houses") if found.has_unlike_houses else "",
        _joined_names(composer, found.parties),
        caveats(composer, *sides),
        prices_note(composer, found.price_month),
    )
    return composer.chart(
        "bars",
        title,
        sentences(f"{shared}." if shared else "", note),
        [source for limits in sides for source in limits.sources],
        bars=[
            {"name": line_name(composer, found, line), "sides": [bar(line.one), bar(line.other)]}
            for line in lines
        ],
        legend=names,
    )


def _monthly_size(line: Line) -> int:
    return sum(figure.monthly_cents or 0 for figure in (line.one, line.other))


def _sides_named(composer: Composer, sides: list[Filters]) -> tuple[list[str], str]:
    """The words that tell each side from the other, and those that they share."""
    words = []
    for side in sides:
        # A bare name, since the same person may have another party on each side.
        name = side.person.name if side.person else ""
        others = replace(side, person=None, when=None)
        subject = composer.subject(others).split(" · ") if not name or others != Filters() else []
        period = composer.say.period(side.when) if isinstance(side.when, Period) else ""
        words.append(list(filter(None, [name, *subject, period])))
    shared = [word for word in words[0] if word in words[1]]
    own = [" · ".join(word for word in of_side if word not in shared) for of_side in words]
    return [name or letter for name, letter in zip(own, "AB", strict=True)], " · ".join(shared)
