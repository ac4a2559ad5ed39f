"""The roll calls in which a member did not vote, voted apart from their party, or voted one way."""

from dataclasses import asdict

from store.database import Db, listed
from store.votes.ballots import TOOK_PART, Vote
from store.votes.counts import MONTH_OF_DAY, RECORDED
from store.votes.frames import MODELLED
from store.votes.roll_calls import IN_WINDOW, NEWEST_FIRST, Window

_SIDES = f"({Vote.YES}, {Vote.NO})"


def missed(db: Db, house: str, legislator: int, window: Window) -> list[int]:
    """The newest first. Where the absent have no ballot, only in months that counted whole for turnout."""
    sql = f"""WITH own AS (
            SELECT month, sum(held) AS held FROM vote_counts WHERE house = :house AND legislator = :legislator
            GROUP BY month),
        recorded AS (
            SELECT {MONTH_OF_DAY} AS month, count(*) AS held FROM roll_calls WHERE {RECORDED} GROUP BY 1)
        SELECT id FROM roll_calls LEFT JOIN ballots ON roll_call = id AND legislator = :legislator
        WHERE {RECORDED} AND {IN_WINDOW} AND iif(
            vote IS NULL,
            {MONTH_OF_DAY} IN (SELECT month FROM own JOIN recorded USING (month, held)),
            vote NOT IN (SELECT value FROM json_each(:took_part)))
        ORDER BY {NEWEST_FIRST}"""
    whose = {"house": house, "legislator": legislator, "took_part": listed(map(int, TOOK_PART))}
    return db.column(sql, asdict(window) | whose)


def against_party(db: Db, house: str, legislator: int, window: Window, fewest_colleagues: int) -> list[int]:
    """Those where most party colleagues who took a side took the other, the newest first."""
    sql = f"""SELECT id FROM roll_calls
        CROSS JOIN ballots AS own ON own.roll_call = id AND own.legislator = :legislator
        WHERE {MODELLED} AND {IN_WINDOW} AND own.vote IN {_SIDES} AND own.party != '' AND (
            SELECT count(*) >= :fewest AND sum(vote) * own.vote < 0 FROM ballots
            WHERE roll_call = id AND party = own.party AND legislator != :legislator AND vote IN {_SIDES})
        ORDER BY {NEWEST_FIRST}"""
    return db.column(
        sql, asdict(window) | {"house": house, "legislator": legislator, "fewest": fewest_colleagues}
    )


def cast(db: Db, house: str, legislator: int, window: Window, vote: Vote) -> list[int]:
    """The floor's roll calls where theirs was this vote, the newest first."""
    sql = f"""SELECT id FROM roll_calls CROSS JOIN ballots ON roll_call = id AND legislator = :legislator
        WHERE {MODELLED} AND {IN_WINDOW} AND vote = :vote ORDER BY {NEWEST_FIRST}"""
    return db.column(sql, asdict(window) | {"house": house, "legislator": legislator, "vote": int(vote)})
