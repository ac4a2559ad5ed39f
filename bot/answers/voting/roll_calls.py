"""The roll calls on a subject, and one roll call split by party, state or name."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from datetime import date
from enum import StrEnum

from bot.answers.filters import Filters, Unanswerable
from bot.answers.pages import Page
from bot.answers.records import Records
from bot.answers.voting import subjects
from bot.answers.voting.ballots import Cast, beside_parties
from bot.answers.voting.scope import Origin, origins
from bot.answers.voting.subjects import Subject
from store.facts import HOUSES, STATES
from store.facts.parties import answers_to
from store.facts.states import is_within
from store.months import Period
from store.text import fold
from store.votes import roll_calls, search, splits
from store.votes.ballots import TOOK_PART, Vote
from store.votes.procedure import DECIDING, Step, half_the_seats, round_of, step_of
from store.votes.roll_calls import RollCall, Window
from store.votes.rules import rules_of
from store.votes.search import Found
from store.votes.splits import Voter

PER_PAGE = 5
NAMES_PER_PAGE = 75
VOTE_ORDER = [Vote.YES, Vote.NO, *(vote for vote in Vote if vote > Vote.YES), Vote.NOT_VOTING]


class Split(StrEnum):
    """Each value is also the flag that asks for it."""

    PARTIES = "parties"
    STATES = "states"
    NAMES = "names"
    SIDES = "sides"  # What Yes and No meant, and the choice of whose names to list.
    FILE = "csv"


class Side(StrEnum):
    """Each value is also the flag that asks for it."""

    YES = "ayes"
    NO = "noes"
    ABSENT = "absence"
    ABSTAINED = "abstention"


_OF_UNKNOWN_SENSE = (Step.OPINION, Step.OTHER)  # The record does not say what Yes stood for.
_VOTES_OF = {
    Side.YES: {Vote.YES},
    Side.NO: {Vote.NO},
    Side.ABSENT: set(Vote) - TOOK_PART,
    Side.ABSTAINED: {Vote.ABSTAINED},
}


class NoRollCall(StrEnum):
    THEMES = "no_themes"


@dataclass(frozen=True)
class RollCallQuestion:
    subject: Subject
    filters: Filters = field(default_factory=Filters)
    split: Split | None = None
    side: Side | None = None  # Whose names are wanted.
    page: int = 1


@dataclass(frozen=True)
class ThemesQuestion:
    """Which themes are there?"""


@dataclass(frozen=True)
class Count:
    """How a group voted. The group's name is empty for those with no party, and for the whole."""

    group: str
    votes: dict[str, int]  # By the name of each vote that was cast.
    guidance: str = ""

    def of(self, vote: Vote) -> int:
        return self.votes.get(vote.name.lower(), 0)


@dataclass(frozen=True)
class Quorum:
    voted: int
    needed: int
    seats: int


@dataclass(frozen=True)
class Entry:
    roll_call: RollCall
    popular_name: str
    bench: Count | None  # Of the party or state asked about.
    ballot: Cast | None  # Of the member asked about, if the roll call lists them.


@dataclass(frozen=True)
class RollCallList:
    question: RollCallQuestion = field(repr=False)
    label: str
    period: Period | None
    origins: list[Origin]
    page: Page
    entries: list[Entry]
    is_cut: bool  # More fit than were put in order.
    leads_with_deciding: bool
    target: str  # What a chat would follow, where that is one bill or theme.


@dataclass(frozen=True)
class RollCallCard:
    question: RollCallQuestion = field(repr=False)
    origin: Origin
    entry: Entry
    themes: list[str]
    other_roll_calls: int  # Where this one was chosen as the last to decide on a bill.
    whole: Count
    quorum: Quorum | None
    split: Split
    is_by_state: bool  # Otherwise the groups are parties.
    groups: list[Count]
    reachable_groups: list[str] = field(repr=False)  # Those that a question can name.
    page: Page
    voters: list[Voter]  # Those that the filters and the side leave, by vote and name.


@dataclass(frozen=True)
class Themes:
    themes: list[str]


def find(
    records: Records, question: RollCallQuestion | ThemesQuestion
) -> RollCallList | RollCallCard | Themes:
    if isinstance(question, ThemesQuestion):
        if not subjects.themes(records):
            raise Unanswerable(NoRollCall.THEMES)
        return Themes(subjects.themes(records))
    sources = origins(records, question.filters)
    newest = max(sources, key=lambda origin: origin.last_day)
    when = question.filters.when
    considered = _fitting(records, question.subject, sources, newest.window(when))
    found = _relevant(records, question, considered)
    if chosen := _chosen(records, question, found):
        [held] = roll_calls.in_order(records.db, [chosen.id])
        origin = next(origin for origin in sources if origin.house == held.house)
        return _card(records, question, origin, held, len(found) - 1)
    ordered = _deciding_first(found, question.subject)
    page = Page.nearest(question.page, PER_PAGE, len(ordered))
    shown = roll_calls.in_order(records.db, page.of(ordered))
    cited = [origin for origin in sources if any(held.house == origin.house for held in shown)]
    return RollCallList(
        question=question,
        label=subjects.label(records, question.subject),
        period=newest.period(when) if when else None,
        origins=cited or sources,
        page=page,
        entries=_entries(records, question.filters, shown),
        is_cut=len(considered) >= search.MOST_FOUND,
        leads_with_deciding=any(map(_is_deciding, found)),
        target=_target(records, question.subject, shown),
    )


def _fitting(records: Records, subject: Subject, sources: list[Origin], window: Window) -> list[Found]:
    if subject.day:
        window = Window(max(subject.day, window.first_day), min(subject.day, window.last_day))
    ids = subjects.roll_calls_on(records, subject) if subject.has_topic else None
    return search.within(records.db, ids, [origin.house for origin in sources], window)


def _relevant(records: Records, question: RollCallQuestion, found: list[Found]) -> list[Found]:
    """The roll calls of the round and member asked about, less the notes that a portal lists as votes."""
    subject, person = question.subject, question.filters.person
    if subject.round:
        found = [held for held in found if round_of(held.description) == subject.round]
    if person and len(found) > 1:
        # A deciding vote is shown even without their ballot, since that too answers the question.
        theirs = set(roll_calls.voted_in(records.db, person.house, person.id, Window()))
        found = [held for held in found if held.id in theirs or _is_deciding(held)]
    return [held for held in found if subject.code or step_of(held.description) is not Step.NOTE]


def _chosen(records: Records, question: RollCallQuestion, newest_first: list[Found]) -> Found | None:
    """The only roll call; or, where a split of one bill is asked for, the last that decided on it."""
    if len(newest_first) == 1:
        return newest_first[0]
    subject = question.subject
    if subject.round or not (question.split or question.side) or not subject.names_bills:
        return None
    deciding = [held for held in newest_first if _is_deciding(held) and held.has_ballots]
    is_one_bill = subjects.are_on_one_bill(
        records, roll_calls.in_order(records.db, [held.id for held in deciding])
    )
    return deciding[0] if is_one_bill else None


def _is_deciding(held: Found) -> bool:
    return held.is_on_floor and step_of(held.description) in DECIDING


def _deciding_first(newest_first: list[Found], subject: Subject) -> list[int]:
    """Within each step, one bill's or one day's votes are in the order held, and others the newest first."""
    is_one_story = subject.names_bills or bool(subject.day)

    def weight(held: Found) -> tuple[bool, int, bool]:
        step = step_of(held.description)
        step_weight = 0 if step in DECIDING else step.weight
        goes_last_in_its_step = not is_one_story and not held.has_ballots
        return not held.is_on_floor, step_weight, goes_last_in_its_step

    return [held.id for held in sorted(newest_first[::-1] if is_one_story else newest_first, key=weight)]


def _target(records: Records, subject: Subject, shown: list[RollCall]) -> str:
    """What a chat would follow, or "" unless that is one bill or theme."""
    if len(targets := subjects.targets_of(records, subject)) == 1:
        return targets[0]
    if targets or not subject.names_bills:
        return ""
    of_shown = {subjects.bill_target(held) for held in shown}
    return of_shown.pop() if len(of_shown) == 1 else ""


def _entries(records: Records, filters: Filters, shown: list[RollCall]) -> list[Entry]:
    db = records.db
    keys = [(held.id, filters.person.id) for held in shown if filters.person]
    ballots = {cast.roll_call.id: cast for cast in beside_parties(records, roll_calls.ballots(db, keys))}
    entries = []
    for held in shown:
        has_bench = (filters.party or filters.state) and held.has_ballots
        bench = _count("", splits.voters(db, held.id, filters.party, filters.state)) if has_bench else None
        entries.append(Entry(held, subjects.popular_name(records, held), bench, ballots.get(held.id)))
    return entries


def _count(group: str, voters: Iterable[Voter]) -> Count:
    votes = Counter(voter.vote for voter in voters)
    return Count(group, {vote.name.lower(): votes[vote] for vote in VOTE_ORDER if votes[vote]})


def _grouped(voters: list[Voter], group_of: Callable[[Voter], str]) -> list[Count]:
    """The largest first, and those who belong to none last."""
    members = defaultdict(list)
    for voter in voters:
        members[group_of(voter)].append(voter)
    order = sorted(members, key=lambda group: (not group, -len(members[group]), group))
    return [_count(group, members[group]) for group in order]


def _quorum(held: RollCall, whole: Count) -> Quorum | None:
    """None unless the ballots alone reach it: members may have been present and cast none."""
    rules = rules_of(held.house)
    needed = half_the_seats(held.house)
    voted = sum(map(whole.of, (Vote.YES, Vote.NO, Vote.ABSTAINED, Vote.SECRET)))
    is_reached = rules.has_brazilian_majorities and not held.committee and voted >= needed
    return Quorum(voted, needed, rules.seats) if is_reached else None


def _filtered(voters: list[Voter], filters: Filters) -> list[Voter]:
    """The voters of the party and the state asked about, by vote and name."""
    kept = [
        voter
        for voter in voters
        if answers_to(voter.party, filters.party) and is_within(voter.state, filters.state)
    ]
    return sorted(kept, key=lambda voter: (VOTE_ORDER.index(voter.vote), fold(voter.name)))


def _unlisted(records: Records, held: RollCall) -> list[Voter]:
    """The absent, in a house that lists none. Its president need not vote, and is never among them."""
    rules = rules_of(held.house)
    day = date.fromisoformat(held.day)
    if rules.lists_absentees or held.committee or not held.has_ballots:
        return []
    presidents = {one.legislator_id for one in rules.presidents if one.first <= day <= one.last}
    absent = splits.unlisted(records.db, held.id, day)
    return [voter for voter in absent if voter.legislator_id not in presidents]


def _is_by_state(split: Split, filters: Filters) -> bool:
    """Unless the question says otherwise, one party's voters go by state, and any others by party."""
    if split in (Split.STATES, Split.PARTIES):
        return split is Split.STATES
    return bool(filters.party) and filters.state not in STATES


def _split_shown(question: RollCallQuestion, held: RollCall) -> Split:
    if question.split:
        return question.split
    is_of_a_side = question.side in (Side.YES, Side.NO) and not question.filters.person
    if is_of_a_side and not _is_yes_in_favour(question.subject, held):
        return Split.SIDES
    is_of_some = question.side or question.filters.party or question.filters.state
    return Split.NAMES if is_of_some else Split.PARTIES


def _is_yes_in_favour(subject: Subject, held: RollCall) -> bool:
    """A bill that was found by its words may allow their subject, or ban it."""
    reading = held.reading
    is_known = reading.is_consistent and reading.has_plain_sides and reading.step not in _OF_UNKNOWN_SENSE
    return is_known and not (subject.words or subject.theme)


def _by_party(records: Records, held: RollCall, voters: list[Voter]) -> list[Count]:
    guidance = splits.guidance(records.db, held.id)
    groups = _grouped(voters, lambda voter: voter.party)
    return [replace(count, guidance=guidance.get(count.group, "")) for count in groups]


def _card(
    records: Records, question: RollCallQuestion, origin: Origin, held: RollCall, others: int
) -> RollCallCard:
    db, filters, side = records.db, question.filters, question.side
    everyone = splits.voters(db, held.id) if held.has_ballots else []
    split = _split_shown(question, held)
    named = voters = _filtered(everyone, filters)
    if split is Split.SIDES:
        named = []
    elif side:
        unlisted = _filtered(_unlisted(records, held), filters) if side is Side.ABSENT else []
        named = [voter for voter in [*voters, *unlisted] if voter.vote in _VOTES_OF[side]]
    is_by_state = _is_by_state(split, filters)
    if is_by_state:
        groups = _grouped(voters, lambda voter: voter.state)
        nameable = set(STATES) if HOUSES[held.house].is_brazilian else set()
    else:
        groups = _by_party(records, held, voters)
        nameable = set(records.people.parties.values())
    whole = _count("", everyone)
    return RollCallCard(
        question=question,
        origin=origin,
        entry=_entries(records, filters, [held])[0],
        themes=search.themes_of(db, held.house, held.bill_id),
        other_roll_calls=others,
        whole=whole,
        quorum=_quorum(held, whole),
        split=split,
        is_by_state=is_by_state,
        groups=groups,
        reachable_groups=[count.group for count in groups if count.group in nameable],
        page=Page.nearest(question.page, NAMES_PER_PAGE, len(named)),
        voters=named,
    )
