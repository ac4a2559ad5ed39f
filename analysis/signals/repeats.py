"""An invoice that was claimed twice."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from analysis.signals.base import Family, signal
from analysis.signals.features.repeats import ELSEWHERE, HABIT, Repeat, repeats
from analysis.signals.findings import Evidence, Finding, Weight, finding
from analysis.signals.ledger import Ledger

LARGE_REPEAT = 100_000
SUBSCRIPTIONS = "subscriptions"


@dataclass(frozen=True)
class PaidTwice(Evidence):
    number: str
    amount: int  # The invoice's own value.
    claims: int
    paid: int  # By all of them.
    two_ids: bool  # The claims give different tax ids for the vendor.
    other_house: bool
    other_office: bool
    respelled: bool
    same_day: bool
    other_day: bool
    may_be_instalments: bool
    times_paid: int  # That amount to that vendor by the office, where it is a regular one; or else 0.
    may_be_halves: bool  # The house does not publish an invoice's own value, and this is no usual fee.


@signal(Family.REPEAT, "invoices", covers=(Family.SHAPE, Family.TREND))
def paid_twice(ledger: Ledger) -> Iterator[Finding]:
    """Documents with one vendor, number and face value, that together were paid more than that value."""
    return (_finding(repeat, ledger.provides("face_values")) for repeat in repeats(ledger))


def _finding(repeat: Repeat, has_face_values: bool) -> Finding:
    """It is put to the office of this house that claimed last."""
    claims = repeat.claims
    is_here = claims["place"] != ELSEWHERE
    last = np.lexsort((claims["document"].astype(str), claims["month"], is_here))[-1]
    is_own = claims["legislator"] == claims["legislator"][last]
    is_dated = not np.isnan(claims["day"]).any()
    # Equal claims for different months may be the instalments of one invoice, and a subscription's in any.
    may_be_instalments = claims.varies("month") and (claims["is_periodic"][0] or repeat.excess < LARGE_REPEAT)
    may_be_instalments |= claims["category"][0] == SUBSCRIPTIONS
    times_paid = int(claims["times_paid"][last])
    is_regular = times_paid >= HABIT and times_paid > is_own.sum()
    has_two_ids = claims.varies("vendor")
    evidence = PaidTwice(
        number=claims["number"][last],
        amount=int(claims["face_cents"][last]),
        claims=len(claims),
        paid=claims.total,
        two_ids=has_two_ids,
        other_house=not is_here.all(),
        other_office=bool(is_here.all() and not is_own.all()),
        respelled=len(set(claims["number"])) > 1,
        same_day=is_dated and not claims.varies("day") and not has_two_ids,
        other_day=is_dated and claims.varies("day"),
        may_be_instalments=bool(may_be_instalments and is_own.all()),
        times_paid=times_paid if is_regular and not has_two_ids else 0,
        may_be_halves=bool(not has_face_values and claims["times_paid"][0] <= len(claims)),
    )
    may_be_items = not has_face_values and len(claims) >= HABIT  # Nights or guests of one invoice.
    if evidence.same_day and not (may_be_instalments or may_be_items):
        weight = Weight.PLAIN
    elif (is_regular or has_two_ids) and repeat.excess < LARGE_REPEAT:
        weight = Weight.SUPPORTING  # A number copied from the claim before is likelier than a repeat.
    else:
        weight = Weight.STRONG
    return finding(
        "paid_twice",
        claims.take(is_own),
        evidence,
        excess=repeat.excess,
        at_least=weight,
        partners=tuple(claims["id"][~is_own].tolist()),
    )
