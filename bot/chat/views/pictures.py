"""The charts of spending over time: month by month, and bill by bill."""

from collections import Counter
from collections.abc import Collection
from statistics import median

import numpy as np

from analysis.signals.caps import is_at_cap
from bot.answers.spending.bills import Bill, Bills, Tier, at_prices_of
from bot.answers.spending.series import Point, Series
from bot.answers.spending.totals import Limits
from bot.chat.composer import Composer
from bot.chat.reply import Chart
from bot.chat.views import figures
from store.months import Period, first_day, from_iso

NAMED_PAYERS = 3
MID_MONTH = 15  # The day on which an undated bill is drawn.
MOST_MONTHS_ASTRAY = 4  # An invoice dated further from its month has a mistyped date.


def caveats(composer: Composer, *of_sides: Limits) -> str:
    """What the figures lack, in the few words that a picture has room for."""
    say = composer.say
    lacking = sorted({gap.category for limits in of_sides for gap in limits.gaps})
    is_unplaced = any(limits.unplaced for limits in of_sides)
    return sentences(
        say.plain("chart.gaps", categories=lacking) if lacking else "",
        say.plain("chart.kept_in") if any(limits.kept_in for limits in of_sides) else "",
        say.plain("chart.open") if any(limits.open_months for limits in of_sides) else "",
        say.plain("chart.unplaced") if is_unplaced else "",
    )


def sentences(*parts: str) -> str:
    return " ".join(filter(None, parts))


def prices_note(composer: Composer, price_month: int | None) -> str:
    return composer.say.plain("chart.prices_of", month=price_month) if price_month else ""


def monthly_chart(
    composer: Composer, series: Series | None, cited_months: Collection[int] = ()
) -> Chart | None:
    if not (series and any(point.cents for point in series.points)):
        return None
    say, peers, points = composer.say, series.peers, series.points

    def style(point: Point) -> str:
        if point.month in cited_months:
            return "flagged"
        return "incomplete" if point.is_open or point.has_gap else "plain"

    caveat = say.plain("common.caveat") if cited_months else ""
    known = len([point for point in points if point.cents is not None])
    holes = say.plain("chart.months_covered", count=known) if known < len(points) else ""
    group = (peers.state or say.house(peers.house)) if peers else ""
    return composer.chart(
        "monthly",
        _monthly_finding(composer, series, cited_months),
        sentences(say.plain("chart.by_month"), holes, caveats(composer, series.limits), caveat),
        series.limits.sources,
        months=[point.month for point in points],
        values=[point.cents for point in points],
        styles=[style(point) for point in points],
        peers=[point.peers_cents for point in points],
        peers_label=say.plain("chart.peers", group=group),
        caps=[point.cap_cents for point in points],
        cap_label=say.plain("chart.apparent_cap" if series.has_apparent_cap else "chart.cap"),
    )


def _is_at_cap(point: Point) -> bool:
    """As the signals count it, so that a case's text and its chart agree."""
    return bool(
        point.cents and point.cap_cents and is_at_cap(np.array(point.cents), np.array(point.cap_cents))
    )


def _monthly_finding(composer: Composer, series: Series, cited_months: Collection[int]) -> str:
    say = composer.say
    what = figures.subject(composer, series.filters, series.limits)
    spent = {point.month: point.cents for point in series.points if point.cents is not None}
    cited = [month for month in spent if month in cited_months]
    peak = max(cited or spent, key=spent.__getitem__)
    at_cap = [point for point in series.points if _is_at_cap(point)]
    if series.is_median:
        return say.plain("chart.median", cents=spent[peak], month=peak)
    if at_cap and (not cited or peak in (point.month for point in at_cap)):
        key = "chart.at_apparent_cap" if series.has_apparent_cap else "chart.at_cap"
        return say.plain(key, what=what, count=len(at_cap), months=len(spent))
    if len(cited) > 1:
        cents, period = sum(spent[month] for month in cited), Period(min(cited), max(cited))
        return say.plain("chart.cited_months", what=what, cents=cents, count=len(cited), period=period)
    if cited or len(spent) == 1:
        return say.plain("chart.one_month", what=what, cents=spent[peak], month=peak)
    period = Period(min(spent), max(spent))
    return say.plain("chart.total", what=what, cents=sum(spent.values()), period=period, month=peak)


def price_chart(composer: Composer, found: Bills | None, tier: Tier | None = None) -> Chart | None:
    if not found:
        return None
    found = at_prices_of(tier, found) if tier else found
    say, bills = composer.say, found.bills
    paid: Counter[int] = Counter()
    for bill in bills:
        paid[bill.legislator] += bill.cents
    named = [payer for payer, _ in paid.most_common(NAMED_PAYERS)]
    cited = max((bill.cents for bill in bills if bill.is_cited), default=0)
    typical = tier.typical if tier else median(bill.cents for bill in bills)
    period = Period(min(bill.month for bill in bills), max(bill.month for bill in bills))
    note = say.plain(
        "chart.bills_note", category=found.category, count=len(bills), offices=len(paid), period=period
    )
    return composer.chart(
        "bills",
        say.plain(
            "chart.cited_bill" if cited else "chart.bills",
            name=found.company.name,
            typical=say("chart.typical_sum" if found.are_sums else "chart.typical_bill"),
            cents=typical,
            cited=cited,
        ),
        sentences(
            note,
            say.plain("chart.sample") if found.is_sample else "",
            prices_note(composer, found.price_month),
            say.plain("common.caveat") if cited else "",
        ),
        found.sources,
        days=[_day_of(bill) for bill in bills],
        amounts=[bill.cents for bill in bills],
        clusters=[bill.cluster for bill in bills],
        ceiling=tier and tier.ceiling,
        ceiling_label=say.plain("case.ceiling", cents=tier.ceiling) if tier else "",
        flagged=[bill.is_cited for bill in bills],
        payers=[named.index(bill.legislator) if bill.legislator in named else None for bill in bills],
        payer_names=[composer.people.by_id[payer].name for payer in named],
    )


def _day_of(bill: Bill) -> str:
    if bill.day and abs(from_iso(bill.day) - bill.month) <= MOST_MONTHS_ASTRAY:
        return bill.day
    return first_day(bill.month).replace(day=MID_MONTH).isoformat()
