"""Each member's monthly counts of roll calls and ballots, which loyalty and turnout are summed from."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING

from store.database import Db, listed
from store.facts.parties import names_of
from store.facts.states import states_in
from store.months import ALL_TIME, Period, iso
from store.votes.ballots import RollCallKind, Vote
from store.votes.rules import rules_of

if TYPE_CHECKING:
    import pandas as pd

MONTH_OF_DAY = "substr(day, 1, 4) * 12 + substr(day, 6, 2) - 1"
# The floor's roll calls that say who took part.
RECORDED = f"""house = :house AND committee = '' AND roll_calls.ballots > 0
    AND kind IN ('{RollCallKind.NOMINAL}', '{RollCallKind.SECRET}')"""
_ROLL_CALLS_SAMPLED = 20


class Measure(StrEnum):
    LOYALTY = "loyalty"
    TURNOUT = "turnout"


class Grouping(StrEnum):
    """Each value is a column."""

    MEMBER = "legislator"
    PARTY = "party"
    STATE = "state"


_OUT_OF = {Measure.LOYALTY: "with_party + against_party", Measure.TURNOUT: "held"}
_SUMS = {
    Measure.LOYALTY: f"sum(with_party), sum({_OUT_OF[Measure.LOYALTY]}) AS out_of, 0",
    Measure.TURNOUT: f"sum(voted), sum({_OUT_OF[Measure.TURNOUT]}) AS out_of, max(is_estimated)",
}


@dataclass(frozen=True)
class Counted:
    """A member's, a party's or a state's. What does not describe the group is None or empty."""

    legislator: int | None
    parties: list[str]
    state: str
    count: int
    out_of: int
    is_estimated: bool
    period: Period  # From the first month that counts for them to the last.

    @property
    def share(self) -> float:
        return self.count / self.out_of


def recorded_roll_calls(db: Db, house: str, legislature: int) -> "pd.DataFrame":
    sql = f"""SELECT id AS roll_call, day, {MONTH_OF_DAY} AS month, kind, ballots FROM roll_calls
        WHERE {RECORDED} AND legislature = :legislature ORDER BY day, id"""
    return db.frame(sql, {"house": house, "legislature": legislature})


def unrecorded_presidents(db: Db, house: str, legislature: int) -> dict[int, int]:
    """The house's president, by each roll call whose ballots do not say who presided."""
    sql = f"""SELECT roll_calls.id, (SELECT id FROM legislators WHERE house = :house AND code = :code)
        FROM roll_calls WHERE {RECORDED} AND legislature = :legislature AND day BETWEEN :first AND :last
            AND NOT EXISTS (
                SELECT 1 FROM ballots WHERE roll_call = roll_calls.id AND vote = {Vote.PRESIDED})"""
    found: dict[int, int] = {}
    for president in rules_of(house).presidents:
        term = {"first": president.first.isoformat(), "last": president.last.isoformat()}
        found |= db.pairs(
            sql, term | {"house": house, "legislature": legislature, "code": president.legislator_id}
        )
    return found


def seats(db: Db, house: str, period: Period) -> "pd.DataFrame":
    sql = """SELECT legislator, month, seats.party, seats.state FROM legislators JOIN seats ON legislator = id
        WHERE house = ? AND month BETWEEN ? AND ?"""
    return db.frame(sql, [house, period.first, period.last])


def replace(db: Db, house: str, legislature: int, rows: "pd.DataFrame") -> None:
    db.execute("DELETE FROM vote_counts WHERE house = ? AND legislature = ?", [house, legislature])
    db.append("vote_counts", rows.assign(house=house, legislature=legislature))


def months_counted(db: Db, house: str, period: Period | None, legislator: int | None) -> Period | None:
    """The part of a period that has counts. Without one, of the newest legislature that the member has."""
    bounds = period or ALL_TIME
    values = {"house": house, "first": bounds.first, "last": bounds.last, "member": legislator}
    counted = "FROM vote_counts WHERE house = :house AND month BETWEEN :first AND :last"
    if period is None:
        counted += f""" AND legislature = (SELECT legislature {counted}
            AND legislator = coalesce(:member, legislator) ORDER BY month DESC LIMIT 1)"""
    first = db.value(f"SELECT month {counted} ORDER BY month LIMIT 1", values)
    last = db.value(f"SELECT month {counted} ORDER BY month DESC LIMIT 1", values)
    return None if first is None else Period(first, last)


def months_of_member(db: Db, house: str, measure: Measure, period: Period, legislator: int) -> Period | None:
    """The part of a period that a member's share rests on, which leaves out their time as president."""
    sql = f"""SELECT min(month), max(month) FROM vote_counts
        WHERE house = ? AND month BETWEEN ? AND ? AND legislator = ? AND {_OUT_OF[measure]} > 0"""
    first, last = db.execute(sql, [house, period.first, period.last, legislator]).fetchone()
    return None if first is None else Period(first, last)


def totals(
    db: Db,
    house: str,
    measure: Measure,
    period: Period,
    grouping: Grouping = Grouping.MEMBER,
    party: str = "",
    state: str = "",
) -> list[Counted]:
    """Each member's, party's or state's sums. Members with no party or no known state form no group."""
    sql = f"""SELECT legislator, group_concat(DISTINCT nullif(party, '')), max(state), {_SUMS[measure]},
            min(month) FILTER (WHERE {_OUT_OF[measure]} > 0), max(month) FILTER (WHERE {_OUT_OF[measure]} > 0)
        FROM vote_counts WHERE house = :house AND month BETWEEN :first AND :last
            AND (:party = '' OR party IN (SELECT value FROM json_each(:party_names)))
            AND (:state = '' OR state IN (SELECT value FROM json_each(:states))) AND {grouping} != ''
        GROUP BY {grouping} HAVING out_of > 0"""
    values = {"house": house, "first": period.first, "last": period.last, "party": party, "state": state}
    values |= {"party_names": listed(names_of(party)), "states": listed(states_in(state))}
    return [
        Counted(
            legislator=legislator if grouping is Grouping.MEMBER else None,
            parties=parties.split(",") if parties and grouping is not Grouping.STATE else [],
            state=own_state if grouping is not Grouping.PARTY else "",
            count=count,
            out_of=out_of,
            is_estimated=bool(is_estimated),
            period=Period(*months),
        )
        for legislator, parties, own_state, count, out_of, is_estimated, *months in db.execute(sql, values)
    ]


def excused(db: Db, house: str, period: Period, legislators: Iterable[int]) -> dict[int, int]:
    """How many of each one's absences the house itself marks as excused. Those with none are left out."""
    sql = f"""SELECT legislator, count(*) FROM roll_calls CROSS JOIN ballots ON roll_call = id
        WHERE {RECORDED} AND day >= :first AND day < :end AND vote = {Vote.EXCUSED}
            AND legislator IN (SELECT value FROM json_each(:members)) GROUP BY legislator"""
    months = {"first": iso(period.first), "end": iso(period.last + 1)}
    return db.pairs(sql, months | {"house": house, "members": listed(legislators)})


def says_who_presided(db: Db, house: str, period: Period) -> bool:
    """Whether any of the period's last roll calls does."""
    sql = f"""SELECT 1 FROM ballots WHERE vote = {Vote.PRESIDED} AND roll_call IN (
        SELECT id FROM roll_calls WHERE {RECORDED} AND day < :end
        ORDER BY day DESC LIMIT {_ROLL_CALLS_SAMPLED})"""
    return bool(db.value(sql, {"house": house, "end": iso(period.last + 1)}))
