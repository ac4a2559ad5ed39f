"""Reading roll calls and single ballots."""

import re
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from functools import cache, partial

from store.database import Db, Row, listed
from store.facts.parties import names_of
from store.votes import matters, procedure
from store.votes.ballots import RollCallKind, Vote
from store.votes.matters import Matter
from store.votes.numbers import BillNumber, number_in_description
from store.votes.procedure import Reading
from store.votes.titles import TITLE

NEWEST_FIRST = "day DESC, held_at DESC, roll_calls.id DESC"
IN_WINDOW = "day BETWEEN :first_day AND :last_day AND news_in > :after AND news_in <= :through"
_LAST_TICK = 2**62
_AS_STORED = (
    "id",
    "house",
    "code",
    "day",
    "held_at",
    "committee",
    "kind",
    "government",
    "news_in",
)
_TALLY = re.compile(
    r"[.:,]?\s*(?:Resultado[^.]*?)?Sim:\s*(?P<yes>\d+)(?:\W*n[ãa]o:?\s*(?P<no>\d+))?.*",
    re.DOTALL | re.IGNORECASE,
)
_NEW_SUMMARY = "NOVA EMENTA:"  # It follows the bill's first summary, and replaces it.


@dataclass(frozen=True)
class Window:
    """The roll calls held between two ISO days, whose ballots became news between two ticks."""

    first_day: str = "0001-01-01"
    last_day: str = "9999-12-31"
    after: int = -1
    through: int = _LAST_TICK


@dataclass(frozen=True)
class Score:
    yes: int
    no: int


@dataclass(frozen=True)
class RollCall:
    id: int = field(repr=False)
    house: str
    code: str  # The portal's id.
    day: str  # Of the sitting, which may run past midnight.
    held_at: str
    committee: str  # Empty on the floor.
    kind: str
    question: str  # The house's description, without its tally.
    opening: str  # What was announced as the vote began.
    matter: Matter | None = field(repr=False)
    bill_id: str
    number: BillNumber | None
    title: str
    government: str  # Its guidance.
    score: Score | None  # Counted from the ballots where they are open, and otherwise as published.
    stated_score: Score | None  # Only where the description gives another.
    reading: Reading
    has_ballots: bool
    news_in: int = field(repr=False)  # The tick at which its ballots were news, or 0.

    @property
    def is_nominal(self) -> bool:
        return self.kind == RollCallKind.NOMINAL


@dataclass(frozen=True)
class Ballot:
    roll_call: RollCall
    legislator: int
    vote: Vote
    party: str  # On that day.
    is_surprising: bool


def by_ids(db: Db, ids: Iterable[int]) -> dict[int, RollCall]:
    sql = f"SELECT *, {TITLE} AS shown_title FROM roll_calls WHERE id IN (SELECT value FROM json_each(?))"
    number_of = cache(partial(matters.number_of, db))
    found = {}
    for row in list(db.query(sql, [listed(ids)])):
        matter = matters.matter_of(row["house"], row["bill"], row["code"])
        number = number_of(matter) if matter else None
        found[row["id"]] = _roll_call(row, matter, number)
    return found


def _roll_call(row: Row, matter: Matter | None, number: BillNumber | None) -> RollCall:
    description = row["question"]
    tally = _TALLY.search(description)
    stated = Score(int(tally["yes"]), int(tally["no"])) if tally and tally["no"] else None
    score = _score(row) or stated
    # A bill may be voted on under the number of another that was joined to it.
    if not number or procedure.step_of(description) in procedure.DECIDING:
        number = number_in_description(description) or number
    yes, no = (score.yes, score.no) if score else (None, None)
    question = description[: tally.start()] if tally else description
    is_on_floor = not row["committee"]
    reading = procedure.read(
        procedure.Record(row["house"], description, number, is_on_floor, row["result"], yes, no)
    )
    return RollCall(
        **{name: row[name] for name in _AS_STORED},
        question=question,
        # The files give the last vote that was opened, which for other steps is often an earlier one.
        opening=row["opening"] if reading.step in procedure.ON_A_PART else "",
        matter=matter,
        bill_id=row["bill_id"] or (matter.bill_id if matter else ""),
        number=number,
        title=row["shown_title"].rpartition(_NEW_SUMMARY)[2].strip(),
        score=score,
        stated_score=stated if stated != score else None,
        reading=reading,
        has_ballots=row["ballots"] > 0 and row["kind"] != RollCallKind.SYMBOLIC,
    )


def _score(row: Row) -> Score | None:
    if row["kind"] == RollCallKind.NOMINAL:
        return Score(row["yes"], row["no"])
    if row["published_yes"] or row["published_no"]:
        return Score(row["published_yes"] or 0, row["published_no"] or 0)
    return None


def in_order(db: Db, ids: list[int]) -> list[RollCall]:
    found = by_ids(db, ids)
    return [found[key] for key in ids]


def by_bill(newest_first: Iterable[RollCall]) -> list[list[RollCall]]:
    """Each bill's roll calls, led by the one that decided most. Those on no known bill are left out."""
    of_bill: dict[Matter, list[RollCall]] = {}
    for held in newest_first:
        if held.matter:
            of_bill.setdefault(held.matter, []).append(held)
    return [sorted(same, key=lambda held: held.reading.step.weight) for same in of_bill.values()]


def newest_day(db: Db, house: str) -> str:
    """Empty for a house without votes."""
    return str(db.value("SELECT max(day) FROM roll_calls WHERE house = ?", [house]) or "")


@dataclass(frozen=True)
class Extent:
    """How many of a house's floor votes are loaded, of every kind, and of which days."""

    house: str
    count: int
    first_day: str
    last_day: str


def extent(db: Db, house: str) -> Extent:
    sql = """SELECT count(*), coalesce(min(day), ''), coalesce(max(day), '') FROM roll_calls
        WHERE committee = '' AND house = ?"""
    return Extent(house, *db.execute(sql, [house]).fetchone())


def end_of_ballots(db: Db, house: str) -> str:
    """The last day with ballots, where later roll calls on the floor lack theirs. Otherwise empty."""
    sql = """SELECT day FROM roll_calls WHERE house = ? AND committee = '' AND kind = ?
        ORDER BY day DESC LIMIT 1"""
    recorded = db.value(sql, [house, RollCallKind.NOMINAL]) or ""
    pending = db.value(sql, [house, RollCallKind.PENDING]) or ""
    return recorded if pending > recorded else ""


def of_house(db: Db, house: str, window: Window) -> list[int]:
    """The floor's votes of every kind, the newest first."""
    sql = f"""SELECT id FROM roll_calls WHERE house = :house AND committee = '' AND {IN_WINDOW}
        ORDER BY {NEWEST_FIRST}"""
    return db.column(sql, asdict(window) | {"house": house})


def count(db: Db, house: str, kind: str, window: Window) -> int:
    sql = f"""SELECT count(*) FROM roll_calls
        WHERE house = :house AND committee = '' AND kind = :kind AND {IN_WINDOW}"""
    return int(db.value(sql, asdict(window) | {"house": house, "kind": kind}))


def voted_in(db: Db, house: str, legislator: int, window: Window) -> list[int]:
    """The roll calls that list this member, the newest first."""
    # CROSS JOIN makes SQLite start from the roll calls, as ballots have no index by legislator.
    sql = f"""SELECT id FROM roll_calls CROSS JOIN ballots ON roll_call = id AND legislator = :legislator
        WHERE house = :house AND roll_calls.ballots > 0 AND {IN_WINDOW} ORDER BY {NEWEST_FIRST}"""
    return db.column(sql, asdict(window) | {"house": house, "legislator": legislator})


def surprises(db: Db, legislators: Iterable[int], window: Window, party: str = "") -> list[tuple[int, int]]:
    """The surprising ballots, each as a roll call and a legislator, the newest first.

    `party` is the voter's on the day.
    """
    sql = f"""SELECT roll_call, legislator FROM surprises CROSS JOIN ballots USING (roll_call, legislator)
        CROSS JOIN roll_calls ON roll_call = id
        WHERE +legislator IN (SELECT value FROM json_each(:legislators))
            AND (:party = '' OR party IN (SELECT value FROM json_each(:party_names)))
            AND {IN_WINDOW} ORDER BY {NEWEST_FIRST}, chance"""
    whose = {"legislators": listed(legislators), "party": party, "party_names": listed(names_of(party))}
    return db.execute(sql, asdict(window) | whose).fetchall()


def ballots(db: Db, keys: list[tuple[int, int]]) -> list[Ballot]:
    """The ballots that exist for these pairs of a roll call and a legislator, in the order given."""
    held = by_ids(db, (roll_call for roll_call, _ in keys))
    sql = """SELECT vote, party, chance FROM ballots LEFT JOIN surprises USING (roll_call, legislator)
        WHERE roll_call = ? AND legislator = ?"""
    return [
        Ballot(held[roll_call], legislator, Vote(vote), party, is_surprising=chance is not None)
        for roll_call, legislator in keys
        for vote, party, chance in db.execute(sql, [roll_call, legislator])
    ]


def by_code(db: Db, house: str, code: str) -> RollCall | None:
    ids = db.column("SELECT id FROM roll_calls WHERE house = ? AND code = ?", [house, code])
    return next(iter(in_order(db, ids)), None)


def ballot(db: Db, house: str, code: str, legislator: int) -> Ballot | None:
    held = by_code(db, house, code)
    return next(iter(ballots(db, [(held.id, legislator)])), None) if held else None
