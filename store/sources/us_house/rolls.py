"""Reading the US House Clerk's XML, one file for each roll call."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import date
from functools import cache
from typing import NamedTuple
from xml.etree.ElementTree import Element

import pandas as pd

from store.errors import BadFile
from store.fetch.dates import day_of, time_of
from store.fetch.documents import parse_xml
from store.fetch.files import Content
from store.months import from_iso
from store.sources.votes import VoteSheet
from store.text import fold, printable
from store.votes.ballots import Result, RollCallKind, Vote

FIRST_CONGRESS_YEAR = 1789
CONGRESS_YEARS = 2
FIRST_CONGRESS_WITH_IDS = 108
_KEY_DIGITS = 9
_SESSIONS = ("1st", "2nd")
_VOTES = {
    "yea": Vote.YES,
    "aye": Vote.YES,
    "nay": Vote.NO,
    "no": Vote.NO,
    "present": Vote.ABSTAINED,
    "not voting": Vote.NOT_VOTING,
}
_TOTALS = {Vote.YES: "yea", Vote.NO: "nay", Vote.ABSTAINED: "present", Vote.NOT_VOTING: "not-voting"}
_RESULTS = {"passed": Result.PASSED, "agreed to": Result.PASSED, "failed": Result.FAILED}


@dataclass(frozen=True)
class RollCall:
    code: str
    year: int
    legislature: int
    day: str
    time: str
    held_at: str
    kind: str
    question: str
    result: str
    bill: str
    title: str
    published_yes: int | None
    published_no: int | None
    published_other: int | None


class Ballot(NamedTuple):
    code: str
    day: str
    month: int
    account: str
    alias: str
    name_key: str
    name: str
    party: str
    state: str
    vote: int


@dataclass(frozen=True)
class Roll:
    call: RollCall
    ballots: list[Ballot]


def code_of(year: int, number: int) -> str:
    return f"{year}-{number}"


def sheet_of(year: int, rolls: Sequence[Roll]) -> VoteSheet:
    return VoteSheet(
        year,
        f"{len(rolls):,} roll calls",
        pd.DataFrame([asdict(roll.call) for roll in rolls], dtype=object),
        ballots=pd.DataFrame([ballot for roll in rolls for ballot in roll.ballots], columns=Ballot._fields),
    )


def read(text: Content) -> Roll | None:
    """None for the Clerk's way of saying, with status 200, that there is no such roll."""
    root: Element = parse_xml(text)
    if root.tag == "xml":
        return None
    if root.tag != "rollcall-vote":
        raise BadFile(f"the XML is no roll call: its root is {root.tag!r}")
    try:
        held_on = date.fromisoformat(day_of(_field(root, "action-date"), day_first=True))
        number = int(_field(root, "rollcall-num"))
        congress = int(_field(root, "congress"))
    except ValueError as error:
        raise BadFile("the roll call lacks its date, number or congress") from error
    year = _year(congress, _field(root, "session"), held_on)
    day = held_on.isoformat()
    time = _time(root)
    code = code_of(year, number)
    cast = [_ballot(entry, code, day, congress) for entry in root.iterfind("vote-data/recorded-vote")]
    totals = _totals(root)
    bill = _field(root, "legis-num")
    call = RollCall(
        code=code,
        year=year,
        legislature=congress,
        day=day,
        time=time,
        held_at=f"{day} {time}".strip(),
        kind=_kind(root, cast, totals),
        question=_field(root, "vote-question"),
        result=_RESULTS.get(fold(_field(root, "vote-result")), ""),
        bill=bill if bill[-1:].isdigit() and not bill.startswith("QUORUM") else "",
        title=_field(root, "vote-desc"),
        published_yes=totals.get(Vote.YES),
        published_no=totals.get(Vote.NO),
        published_other=totals.get(Vote.ABSTAINED),
    )
    return Roll(call, cast)


def _field(root: Element, name: str) -> str:
    return printable(root.findtext(f"vote-metadata/{name}") or "")


def _year(congress: int, session: str, held_on: date) -> int:
    """The session's year: the outgoing Congress can still vote on the first days of January."""
    if session not in _SESSIONS:
        return held_on.year
    return FIRST_CONGRESS_YEAR + (congress - 1) * CONGRESS_YEARS + _SESSIONS.index(session)


def _time(root: Element) -> str:
    element = root.find("vote-metadata/action-time")
    return "" if element is None else time_of(element.get("time-etz") or element.text or "")


def _totals(root: Element) -> dict[Vote, int]:
    texts = {vote: _field(root, f"vote-totals/totals-by-vote/{name}-total") for vote, name in _TOTALS.items()}
    return {vote: int(text) for vote, text in texts.items() if text.isdecimal()}


def _kind(root: Element, cast: list[Ballot], totals: dict[Vote, int]) -> RollCallKind:
    counts = Counter(ballot.vote for ballot in cast)
    if not cast:
        return RollCallKind.VACATED
    if counts[Vote.CANDIDATE]:
        return RollCallKind.SPEAKER
    if any(counts[vote] != total for vote, total in totals.items()):
        return RollCallKind.INCONSISTENT
    return RollCallKind.QUORUM if _field(root, "vote-type").upper() == "QUORUM" else RollCallKind.NOMINAL


def _ballot(entry: Element, code: str, day: str, congress: int) -> Ballot:
    member = entry.find("legislator")
    if member is None:
        raise BadFile("a recorded vote names no legislator")
    name = (member.text or "").strip()
    state = member.get("state", "")
    member_id = member.get("name-id", "").strip()
    if not member_id.strip("0"):  # Blank, or all zeros.
        member_id = ""
    name_key = _name_key(name, state, congress)
    vote = _VOTES.get(fold(entry.findtext("vote") or ""), Vote.CANDIDATE)
    party = member.get("party", "")
    return Ballot(
        code=code,
        day=day,
        month=from_iso(day),
        account=member_id or name_key,
        alias=member_id,
        name_key=name_key,
        name=name,
        party=party,
        state=state,
        vote=int(vote),
    )


@cache
def _name_key(name: str, state: str, congress: int) -> str:
    """The Clerk makes a name unique within one Congress; in a later one it may be a relative's."""
    words = f"{name} {state}" if congress < FIRST_CONGRESS_WITH_IDS else f"{fold(name)} {state} {congress}"
    return "n" + hashlib.sha256(words.encode()).hexdigest()[:_KEY_DIGITS]
