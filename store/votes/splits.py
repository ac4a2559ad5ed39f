"""The ballots of one roll call, with each voter's party and state of the time."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

import pyarrow as pa

from store.database import Db
from store.facts.parties import answers_to
from store.facts.states import is_within
from store.people.terms import month_of_day, span_of_month
from store.votes.ballots import Vote
from store.votes.counts import MONTH_OF_DAY

_WITH_SEATS = f"""roll_calls CROSS JOIN ballots ON roll_call = roll_calls.id
    JOIN legislators ON legislators.id = ballots.legislator
    LEFT JOIN seats ON seats.legislator = ballots.legislator
        AND seats.month = {MONTH_OF_DAY}"""
_STATE = "coalesce(nullif(seats.state, ''), legislators.state)"
_VOTE_NAME = "CASE vote {} END".format(" ".join(f"WHEN {vote} THEN '{vote.name.lower()}'" for vote in Vote))
BALLOTS = f"""SELECT roll_calls.house, roll_calls.code AS roll_call_id, day, held_at, committee, kind,
        iif(bill LIKE '#%', '', bill) AS bill, legislators.code AS legislator_id, name AS legislator,
        ballots.party, {_STATE} AS state, {_VOTE_NAME} AS vote
    FROM {_WITH_SEATS}"""


@dataclass(frozen=True)
class Voter:
    legislator_id: str  # The portal's.
    name: str
    party: str
    state: str
    vote: Vote


def voters(db: Db, roll_call: int, party: str = "", state: str = "") -> list[Voter]:
    sql = f"""SELECT legislators.code, name, ballots.party, {_STATE}, vote FROM {_WITH_SEATS}
        WHERE roll_calls.id = :roll_call"""
    rows = db.execute(sql, {"roll_call": roll_call})
    found = (Voter(code, name, party, state, Vote(vote)) for code, name, party, state, vote in rows)
    return [voter for voter in found if answers_to(voter.party, party) and is_within(voter.state, state)]


def unlisted(db: Db, roll_call: int, day: date) -> list[Voter]:
    """The members with no ballot who are known to have been in office for the whole of that month."""
    month = month_of_day(day)
    sql = """SELECT legislators.code, name, seats.party, seats.state FROM roll_calls
        JOIN legislators USING (house) JOIN seats ON legislator = legislators.id AND month = :month
        WHERE roll_calls.id = :roll_call AND days_in_office = :days
            AND legislator NOT IN (SELECT legislator FROM ballots WHERE roll_call = :roll_call)"""
    rows = db.execute(sql, {"roll_call": roll_call, "month": month, "days": span_of_month(month).days})
    return [Voter(code, name, party, state, Vote.NOT_VOTING) for code, name, party, state in rows]


def guidance(db: Db, roll_call: int) -> dict[str, str]:
    """What each bench's leader advised, where they advised anything."""
    sql = """SELECT bench, advice FROM roll_calls JOIN guidance USING (house)
        WHERE id = ? AND reference = iif(sequence = '', code, sequence) AND advice != ''"""
    return db.pairs(sql, [roll_call])


def exported(db: Db, house: str, year: int | None) -> Iterator[pa.Table]:
    """Every ballot, in the order held. An empty house, or no year, means all."""
    sql = f"""{BALLOTS} WHERE ? IN ('', roll_calls.house) AND year = coalesce(?, year)
        ORDER BY roll_calls.house, day, held_at, roll_calls.id"""
    return db.batches(sql, [house, year])
