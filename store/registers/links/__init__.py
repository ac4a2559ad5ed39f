"""Links between offices and the vendors that they paid.

They are never stored. Each question joins the registers afresh, so no order of loading can change them.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from datetime import date, timedelta

from store.database import Db, listed
from store.expenses import payments
from store.months import ALL_TIME, Period, from_iso
from store.people.terms import span_of_month
from store.registers.clients import CURRENT_MONTHS
from store.registers.links.model import Kind, Link, Payments, Through, Tie, Timing
from store.registers.links.ties import Join
from store.registers.members import Members
from store.registers.records import Reach

__all__ = ["Kind", "Link", "Through", "Tie", "Timing", "among", "find", "paid_pairs"]

MISTYPED_DAYS = 120  # From an invoice's date to its month.


@dataclass(frozen=True)
class _Bill:
    """One without a sound date stands somewhere between its month's first and last days."""

    row: int
    cents: int
    month: int
    earliest: str
    latest: str


def find(db: Db, house: str = "", period: Period = ALL_TIME) -> list[Link]:
    """The links of one house or of all, with the payments of a period."""
    return among(db, paid_pairs(db, None, None, period, house), period, {})


def paid_pairs(
    db: Db,
    legislators: Collection[int] | None,
    vendors: Collection[int] | None,
    period: Period,
    house: str = "",
) -> list[tuple[int, int]]:
    """Each legislator with each vendor that the office paid."""
    if legislators is None:
        return payments.pairs(db, period, house, vendors)
    if vendors is not None:
        return [pair for pair in payments.pairs(db, period, house, vendors) if pair[0] in legislators]
    # An office's vendors are quickest found among its rows.
    return db.execute(
        """SELECT legislator, vendor FROM spending
        WHERE legislator IN (SELECT value FROM json_each(:legislators)) AND month BETWEEN :first AND :last
            AND vendor != 0 AND removed_in IS NULL AND :house IN ('', house) GROUP BY vendor, legislator""",
        vars(period) | {"house": house, "legislators": listed(legislators)},
    ).fetchall()


def among(db: Db, pairs: Collection[tuple[int, int]], period: Period, known: Members) -> list[Link]:
    """The links of these offices and vendors, by kind and then by money.

    Members are slow to load, so `known` keeps them for the next call.
    """
    ties = _surest(Join(db, pairs, known).ties()) if pairs else []
    bills = _bills(db, ties, period)
    links = [_link(tie, paid) for tie in ties if (paid := bills.get((tie.legislator, tie.vendor)))]
    return _merged(link for link in links if link.paid.cents > 0 and _is_relevant(link))


def _surest(ties: Iterable[Tie]) -> list[Tie]:
    """The surest tie for each entry, since a firm may name its owner in several ways."""
    best: dict[tuple[Kind, int, int, str], Tie] = {}
    for tie in sorted(ties, key=lambda tie: (tie.match.doubt, -len(tie.cited), tie.through, tie.joined)):
        entry = "" if tie.kind is Kind.OWN_FIRM else tie.entry_key
        best.setdefault((tie.kind, tie.legislator, tie.vendor, entry), tie)
    return list(best.values())


def _bills(db: Db, ties: list[Tie], period: Period) -> dict[tuple[int, int], list[_Bill]]:
    rows = db.execute(
        """SELECT legislator, vendor, id, cents - repaid_cents, month, day FROM spending
        WHERE legislator IN (SELECT value FROM json_each(?)) AND vendor IN (SELECT value FROM json_each(?))
            AND month BETWEEN ? AND ? AND removed_in IS NULL AND NOT is_doubtful ORDER BY id""",
        [
            listed({tie.legislator for tie in ties}),
            listed({tie.vendor for tie in ties}),
            period.first,
            period.last,
        ],
    )
    pairs = {(tie.legislator, tie.vendor) for tie in ties}
    bills = defaultdict(list)
    for legislator, vendor, row, cents, month, day in rows:
        if (legislator, vendor) in pairs:
            bills[legislator, vendor].append(_Bill(row, cents, month, *_possible_days(day, month)))
    return bills


def _possible_days(day: str, month: int) -> tuple[str, str]:
    """The earliest and the latest: the bill's own date, or its month's ends if that is blank or mistyped."""
    span = span_of_month(month)
    if _shifted(span.first, -MISTYPED_DAYS) <= day <= _shifted(span.last, MISTYPED_DAYS):
        return day, day
    return span.first.isoformat(), span.last.isoformat()


def _shifted(day: date, days: int) -> str:
    return (day + timedelta(days)).isoformat()


def _payments(bills: list[_Bill]) -> Payments:
    return Payments(
        rows={bill.row: bill.month for bill in bills},
        cents=sum(bill.cents for bill in bills),
        first_day=min((bill.earliest for bill in bills), default=""),
        last_day=max((bill.latest for bill in bills), default=""),
    )


def _link(tie: Tie, bills: list[_Bill]) -> Link:
    paid = _payments(bills)
    start, end = tie.span
    is_dated = bool(start) or tie.through is Through.OWNER  # An owner has been one from the first.
    during = _payments([bill for bill in bills if is_dated and start <= bill.earliest and bill.latest <= end])
    timing = _timing(tie, paid, during) if is_dated else Timing.UNKNOWN
    # A gift or a contract is a moment, so all the payments around it are in question.
    is_a_spell = timing is Timing.OVERLAPS and not tie.election and not tie.is_lifted
    return Link(tie, timing, paid, during, during if is_a_spell else _payments(_beside(tie, bills)))


def _timing(tie: Tie, paid: Payments, during: Payments) -> Timing:
    start, end = tie.span
    if during.rows:
        return Timing.OVERLAPS
    if start > paid.last_day:
        may_be_older = tie.perhaps_since and max(tie.perhaps_since, tie.joined) <= paid.last_day
        return Timing.UNKNOWN if may_be_older else Timing.AFTER
    has_known_end = tie.ended or tie.left or tie.election
    if not has_known_end:
        return Timing.UNKNOWN
    return Timing.BEFORE if end < paid.first_day else Timing.BETWEEN


def _beside(tie: Tie, bills: list[_Bill]) -> list[_Bill]:
    """None for a sanction that was lifted, nor from before a partner joined the firm or after they left."""
    if tie.is_lifted:
        return []
    return [
        bill for bill in bills if tie.joined <= bill.earliest and (not tie.left or bill.latest <= tie.left)
    ]


def _is_relevant(link: Link) -> bool:
    """A sanction concerns an office if it may have run during a payment, or began soon after the last."""
    if link.tie.kind is not Kind.SANCTION or link.timing in (Timing.OVERLAPS, Timing.UNKNOWN):
        return True
    last_month = from_iso(link.paid.last_day)
    return link.timing is Timing.AFTER and from_iso(link.tie.since) - last_month <= CURRENT_MONTHS


def _merged(links: Iterable[Link]) -> list[Link]:
    """One link for each kind, office and vendor, or a firm with ten sanctions would count ten times."""
    alike: dict[tuple[Kind, int, int], list[Link]] = defaultdict(list)
    for link in sorted(links, key=_weakness):
        alike[link.tie.kind, link.tie.legislator, link.tie.vendor].append(link)
    merged = [replace(best, others=tuple(link.tie for link in rest)) for best, *rest in alike.values()]
    return sorted(merged, key=lambda link: (list(Kind).index(link.tie.kind), -link.paid.cents))


def _weakness(link: Link) -> tuple[object, ...]:
    """Orders the ties of one office and vendor. The entry's key comes last, only to settle a draw."""
    tie = link.tie
    return (
        tie.is_lifted,
        tie.match.doubt,
        link.timing is not Timing.OVERLAPS,
        tie.registry_entry is None,
        -link.in_question.cents,
        -list(Reach).index(tie.sanction.reach) if tie.sanction else 0,
        -(tie.campaign_cents or 0),
        tie.since,
        tie.entry_key,
    )
