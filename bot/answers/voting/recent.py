"""The latest votes of a member or a house, and the surprising ones."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from enum import StrEnum

from analysis.voting.profiles import MIN_COLLEAGUES
from bot.answers.filters import Filters
from bot.answers.pages import Page
from bot.answers.records import Records
from bot.answers.voting import subjects
from bot.answers.voting.ballots import Cast, beside_parties
from bot.answers.voting.conduct import OwnShare, record_of
from bot.answers.voting.scope import SOURCE_OF, NoVotes, Origin, origin_of
from store.people.legislators import Legislator
from store.votes import picks, roll_calls
from store.votes.ballots import RollCallKind, Vote
from store.votes.counts import Measure
from store.votes.procedure import Step
from store.votes.roll_calls import RollCall, Window

PER_PAGE = 5
REST_OF_WEEK = timedelta(days=6)
MOST_LOOKED_BACK = 80  # Roll calls. About one in five is on a main text.
MOST_IN_DIGEST = 5
MOST_FOLLOWED_ONE_BY_ONE = 5  # Of more, a digest has only the surprising ballots.


class Pick(StrEnum):
    """Which of a member's roll calls are listed. Each value is also the flag that asks for it."""

    MISSED = "absence"
    AGAINST_PARTY = "dissent"
    YES = "ayes"
    NO = "noes"
    ABSTAINED = "abstention"


_VOTE_OF = {Pick.YES: Vote.YES, Pick.NO: Vote.NO, Pick.ABSTAINED: Vote.ABSTAINED}


@dataclass(frozen=True)
class RecentQuestion:
    filters: Filters
    only_surprises: bool = False
    only_last_week: bool = False
    page: int = 1
    only: Pick | None = None  # Of one member.


@dataclass(frozen=True)
class RecentVotes:
    """It holds `ballots` where the question is about people, and otherwise `roll_calls`."""

    question: RecentQuestion = field(repr=False)
    origin: Origin
    page: Page
    ballots: list[Cast] = field(default_factory=list)
    roll_calls: list[RollCall] = field(default_factory=list)
    symbolic_votes: int = 0  # Held on the days of this page, with no ballots to show.
    turnout: OwnShare | None = None
    loyalty: OwnShare | None = None

    @property
    def shown(self) -> list[RollCall]:
        return self.roll_calls or [cast.roll_call for cast in self.ballots]

    @property
    def days(self) -> tuple[str, str]:
        """The first and the last of this page."""
        return self.shown[-1].day, self.shown[0].day


@dataclass(frozen=True)
class VoteNews:
    """A digest's part on votes."""

    counts: dict[str, int]  # Of the floor's new roll calls, for each house that has any.
    ballots: list[Cast]
    on_bills: list[RollCall]  # Of each followed bill, or bill of a followed theme, the one that decided most.
    more_bills: int
    sources: list[str]


def recent_votes(records: Records, question: RecentQuestion) -> RecentVotes:
    db, filters = records.db, question.filters
    origin = origin_of(records, filters)
    person = filters.person
    window = origin.window(filters.when)
    if question.only_last_week and not filters.when:
        window = Window((date.fromisoformat(origin.last_day) - REST_OF_WEEK).isoformat())
    if person and question.only:
        return _picked(records, question, origin, person, window)
    if question.only_surprises:
        members = [person] if person else records.people.where(origin.house, state=filters.state)
        keys = roll_calls.surprises(db, (member.id for member in members), window, filters.party)
    elif person:
        keys = [(key, person.id) for key in roll_calls.voted_in(db, origin.house, person.id, window)]
    else:
        ids = roll_calls.of_house(db, origin.house, window)
        page = _page(question, origin, len(ids))
        return RecentVotes(question, origin, page, roll_calls=roll_calls.in_order(db, page.of(ids)))
    page = _page(question, origin, len(keys))
    found = RecentVotes(
        question, origin, page, beside_parties(records, roll_calls.ballots(db, page.of(keys)))
    )
    if not person:
        return found
    symbolic = roll_calls.count(db, origin.house, RollCallKind.SYMBOLIC, Window(*found.days))
    is_overview = page.number == 1 and not (question.only_surprises or question.only_last_week)
    turnout = record_of(records, person, Measure.TURNOUT, filters.when) if is_overview else None
    return replace(found, symbolic_votes=symbolic, turnout=turnout)


def _picked(
    records: Records, question: RecentQuestion, origin: Origin, person: Legislator, window: Window
) -> RecentVotes:
    """The page is empty where there are none."""
    db, house, when = records.db, origin.house, question.filters.when
    is_of_loyalty = question.only is Pick.AGAINST_PARTY
    own = record_of(records, person, Measure.LOYALTY if is_of_loyalty else Measure.TURNOUT, when)
    if not own:
        raise origin.refusal(NoVotes.IN_PERIOD if when else NoVotes.LOADED, question.filters)
    if not (when or question.only_last_week):
        window = origin.window(own.period)
    if question.only in _VOTE_OF:
        ids = picks.cast(db, house, person.id, window, _VOTE_OF[question.only])
    elif is_of_loyalty:
        ids = picks.against_party(db, house, person.id, window, MIN_COLLEAGUES)
    else:
        ids = picks.missed(db, house, person.id, window)
    page = Page.nearest(question.page, PER_PAGE, len(ids))
    found = (
        RecentVotes(question, origin, page, loyalty=own)
        if is_of_loyalty
        else RecentVotes(question, origin, page, turnout=own)
    )
    if question.only is Pick.MISSED:
        return replace(found, roll_calls=roll_calls.in_order(db, page.of(ids)))
    ballots = roll_calls.ballots(db, [(key, person.id) for key in page.of(ids)])
    return replace(found, ballots=beside_parties(records, ballots))


def deciding_ballots(records: Records, person: Legislator, count: int) -> list[Cast]:
    """A member's latest ballot on each bill's main text, where Yes plainly meant to pass it."""
    ids = roll_calls.voted_in(records.db, person.house, person.id, Window())[:MOST_LOOKED_BACK]
    newest_of_bill: dict[object, int] = {}
    for held in roll_calls.in_order(records.db, ids):
        reading = held.reading
        is_plain = reading.has_plain_sides and reading.is_consistent
        if held.is_nominal and not held.committee and reading.step is Step.MAIN_TEXT and is_plain:
            newest_of_bill.setdefault(held.matter or held.id, held.id)
    keys = [(key, person.id) for key in list(newest_of_bill.values())[:count]]
    return beside_parties(records, roll_calls.ballots(records.db, keys))


def _page(question: RecentQuestion, origin: Origin, count: int) -> Page:
    if not count:
        reason = NoVotes.SURPRISING if question.only_surprises else NoVotes.IN_PERIOD
        raise origin.refusal(reason, question.filters)
    return Page.nearest(question.page, PER_PAGE, count)


def vote_news(
    records: Records, people: Sequence[Legislator], targets: Sequence[str], after: int, through: int
) -> VoteNews:
    """What became known between two ticks of these people's votes, and of the bills among `targets`."""
    db = records.db
    window = Window(after=after, through=through)
    houses = [house for house in SOURCE_OF if any(person.house == house for person in people)]
    counts = {house: count for house in houses if (count := _count_recorded(records, house, window))}
    keys = roll_calls.surprises(db, (person.id for person in people), window)
    if len(people) <= MOST_FOLLOWED_ONE_BY_ONE:
        for person in people:
            newest = roll_calls.voted_in(db, person.house, person.id, window)[: MOST_IN_DIGEST // len(people)]
            keys += [(key, person.id) for key in newest]
    ballots = roll_calls.ballots(db, list(dict.fromkeys(keys))[:MOST_IN_DIGEST])
    on_bills = _on_followed_bills(records, targets, window)
    sources = dict.fromkeys(SOURCE_OF[house] for house in [*counts, *(held.house for held in on_bills)])
    shown = on_bills[:MOST_IN_DIGEST]
    more = len(on_bills[MOST_IN_DIGEST:])
    return VoteNews(counts, beside_parties(records, ballots), shown, more, list(sources))


def _count_recorded(records: Records, house: str, window: Window) -> int:
    nominal = roll_calls.count(records.db, house, RollCallKind.NOMINAL, window)
    return nominal + roll_calls.count(records.db, house, RollCallKind.SECRET, window)


def _on_followed_bills(records: Records, targets: Sequence[str], window: Window) -> list[RollCall]:
    wanted = {target for target in targets if subjects.is_bill_or_theme(target)}
    if not wanted:
        return []
    ids = [key for house in SOURCE_OF for key in roll_calls.of_house(records.db, house, window)]
    chiefs = (same[0] for same in roll_calls.by_bill(roll_calls.in_order(records.db, ids)))
    return [held for held in chiefs if not wanted.isdisjoint(subjects.followed_as(records, held))]
