"""The data of the charts that several messages share."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from statistics import median

import numpy as np

from analysis.clusters import MIN_BILLS, PriceClusters
from bot.directory import calendar
from bot.messages.reply import Chart
from bot.messages.voice import Voice
from store.months import FILING_MONTHS, Period
from store.records import prices, spending
from store.records.legislators import Legislator
from store.records.vendors import Vendor

MOST_MONTHS = 24
MOST_BILLS = 1500
FEWEST_PEERS = 5


def months_in(voice: Voice, house: str, period: Period) -> list[int]:
    return [month for month in calendar(voice.home, house).months if period.first <= month <= period.last]


def peers_of(voice: Voice, person: Legislator) -> tuple[str, list[Legislator]]:
    """The state's members, who share a quota; or the house's, where the state has too few."""
    peers = voice.people.where(person.house, state=person.state)
    if person.state and person.house == "camara" and len(peers) >= FEWEST_PEERS:
        return person.state, peers
    return voice.say.house(person.house), voice.people.of_house(person.house)


def monthly_chart(
    voice: Voice,
    people: Sequence[Legislator],
    period: Period,
    category: str = "",
    flagged: Collection[int] = (),
) -> Chart | None:
    """One legislator's months, or the median of several of one house, against their peers."""
    say, house = voice.say, people[0].house
    doubtful = spending.doubtful_months(voice.db, house, category)
    months = [month for month in months_in(voice, house, period) if month not in doubtful][-MOST_MONTHS:]
    is_one = len(people) == 1
    group, peers = peers_of(voice, people[0]) if is_one else (say.house(house), voice.people.of_house(house))

    def medians(members: Sequence[Legislator]) -> list[float]:
        by_month = defaultdict(list)
        for row in spending.monthly(voice.db, house, months, [member.id for member in members], category):
            by_month[row["month"]].append(row["cents"])
        return [median(by_month[month] or [0]) for month in months]

    own = medians(people)
    if not any(own):
        return None
    settled = calendar(voice.home, house).newest - FILING_MONTHS
    name = voice.who(people[0]) if is_one else say.plain("digest.followed")
    return Chart(
        "monthly",
        {
            "language": say.language,
            "title": name,
            "note": f"{say.category(category)} · {say.period(Period(months[0], months[-1]))}",
            "months": months,
            "values": own,
            "styles": [
                "flagged" if month in flagged else "incomplete" if month > settled else "" for month in months
            ],
            "peers": voice.home.cached(
                f"medians {house} {group} {category} {months}", lambda: medians(peers)
            ),
            "group": group,
        },
    )


def price_chart(
    voice: Voice, vendor: Vendor, period: Period, flagged: list[int], category: str = ""
) -> Chart | None:
    """The vendor's price clusters in one category: the given one, or else its commonest."""
    bills = spending.vendor_bills(voice.db, vendor.id, category, period, MOST_BILLS)
    bills += [
        row
        for row in spending.rows_by_id(voice.db, flagged)
        if row["vendor"] == vendor.id and row["cents"] > 0
    ]
    if not bills:
        return None
    category = category or Counter(bill["category"] for bill in bills).most_common(1)[0][0]
    bills = sorted(
        {bill["id"]: bill for bill in bills if bill["category"] == category}.values(),
        key=lambda bill: bill["id"],
    )
    if len(bills) < MIN_BILLS // 4:
        return None
    newest = max(bill["month"] for bill in bills)
    factors = prices.factors(voice.db, {bill["month"] for bill in bills}, newest)
    amounts = np.array([bill["cents"] * factors[bill["month"]] for bill in bills])
    note = "vendor.chart_note" if set(factors.values()) != {1.0} else "vendor.chart_note_nominal"
    return Chart(
        "prices",
        {
            "language": voice.say.language,
            "title": voice.say.plain("vendor.chart_title", name=vendor.name),
            "note": voice.say.plain(note, category=category, count=len(bills), month=newest),
            "amounts": amounts.round().tolist(),
            "clusters": PriceClusters().fit(amounts).labels_.tolist(),
            "flagged": [bill["id"] in flagged for bill in bills],
        },
    )
