"""Loyalty to the party and turnout, of one member or ranked by member, party or state."""

from dataclasses import dataclass, field, replace
from enum import StrEnum
from statistics import median

from analysis.voting.profiles import MIN_VOTES
from bot.answers.filters import Filters, Unanswerable, When
from bot.answers.pages import MOST_PLACES, Page
from bot.answers.records import Records
from bot.answers.voting.scope import NoVotes, Origin, origin_of
from store.months import Period
from store.people.legislators import Legislator
from store.votes import counts, roll_calls
from store.votes.ballots import RollCallKind
from store.votes.counts import Counted, Grouping, Measure
from store.votes.rules import rules_of

PER_PAGE = MOST_PLACES


class NoRanking(StrEnum):
    COUNTED = "votes_not_counted"
    BALLOTS = "no_ballots"
    TOO_FEW = "too_few_votes"
    TOO_FEW_OWN = "too_few_own_votes"


@dataclass(frozen=True)
class ConductQuestion:
    measure: Measure
    filters: Filters = field(default_factory=Filters)
    grouping: Grouping = Grouping.MEMBER
    is_least_first: bool = False
    page: int = 1
    wants_file: bool = False
    least_share: float | None = None  # Only those within these are listed. Both are included.
    most_share: float | None = None
    places: int = 0  # On a page, if fewer than usual.

    @property
    def is_bounded(self) -> bool:
        return self.least_share is not None or self.most_share is not None


@dataclass(frozen=True)
class Standing:
    place: int  # Equal shares have one place.
    legislator: Legislator | None
    parties: list[str]  # Of the period, in order.
    state: str
    share: float
    count: int  # Of ballots with the party, or of roll calls voted in.
    out_of: int
    is_estimated: bool  # The time in office is inferred from ballots.
    period: Period  # The months that the share rests on, which may be fewer than the ranking's.
    excused: int = 0  # Of a member's absences, where the house says.


@dataclass(frozen=True)
class ConductRanking:
    question: ConductQuestion = field(repr=False)
    origin: Origin
    period: Period
    median: float | None  # Of the house's members, if any has votes enough.
    fewest_votes: int  # That it takes to be ranked.
    lacks_presiding: bool  # No ballot says who presided, so a stand-in counts as not having voted.
    page: Page
    standings: list[Standing]  # Of this page; all of them for a file.
    group_share: float | None = None  # Of all the members of the party or state that is asked about.

    def is_of_fewer_months(self, standing: Standing) -> bool:
        return standing.period != self.period


@dataclass(frozen=True)
class OwnShare:
    measure: Measure
    period: Period
    count: int
    out_of: int
    is_estimated: bool
    median: float | None
    lacks_presiding: bool
    excused: int


def _period(records: Records, origin: Origin, filters: Filters) -> Period:
    """The counted months of the period asked, or else of the house's or the member's newest legislature."""
    asked = origin.period(filters.when) if filters.when else None
    period = counts.months_counted(
        records.db, origin.house, asked, filters.person.id if filters.person else None
    )
    if period is None:
        raise origin.refusal(_why_uncounted(records, origin, filters), filters)
    return period


def _why_uncounted(records: Records, origin: Origin, filters: Filters) -> StrEnum:
    db, house, window = records.db, origin.house, origin.window(filters.when)
    if not any(
        roll_calls.count(db, house, kind, window) for kind in (RollCallKind.NOMINAL, RollCallKind.SECRET)
    ):
        return NoRanking.BALLOTS if roll_calls.of_house(db, house, window) else NoVotes.IN_PERIOD
    if filters.person and not roll_calls.voted_in(db, house, filters.person.id, window):
        return NoVotes.IN_PERIOD if filters.when else NoVotes.LOADED
    return NoRanking.COUNTED


def _members(records: Records, house: str, measure: Measure, period: Period) -> list[Counted]:
    return records.home.cached(
        f"{measure} {house} {period}", lambda: counts.totals(records.db, house, measure, period)
    )


def _median(members: list[Counted]) -> float | None:
    shares = [member.share for member in members if member.out_of >= MIN_VOTES]
    return median(shares) if shares else None


def _lacks_presiding(records: Records, house: str, measure: Measure, period: Period) -> bool:
    return measure is Measure.TURNOUT and records.home.cached(
        f"presiding {house} {period}", lambda: not counts.says_who_presided(records.db, house, period)
    )


def _excused(
    records: Records, house: str, measure: Measure, period: Period, people: list[Legislator]
) -> dict[int, int]:
    if measure is not Measure.TURNOUT or not rules_of(house).marks_excused:
        return {}
    return counts.excused(records.db, house, period, (person.id for person in people))


def ranking(records: Records, question: ConductQuestion) -> ConductRanking:
    filters, measure = question.filters, question.measure
    origin = origin_of(records, filters)
    period = _period(records, origin, filters)
    counted = members = _members(records, origin.house, measure, period)
    if filters.party or filters.state or question.grouping is not Grouping.MEMBER:
        counted = counts.totals(
            records.db, origin.house, measure, period, question.grouping, filters.party, filters.state
        )
    standings = _placed(records, [row for row in counted if row.out_of >= MIN_VOTES], question)
    page_number, size = question.page, question.places or PER_PAGE
    if filters.person:
        own = [place for place, standing in enumerate(standings) if standing.legislator == filters.person]
        if not own:
            months = counts.months_of_member(records.db, origin.house, measure, period, filters.person.id)
            reason = NoRanking.TOO_FEW_OWN if months and months != period else NoRanking.TOO_FEW
            raise origin.refusal(reason, replace(filters, when=months or period))
        page_number = own[0] // size + 1
    if not standings:
        raise origin.refusal(NoRanking.TOO_FEW, filters)
    if question.is_bounded:
        least, most = question.least_share or 0, 1 if question.most_share is None else question.most_share
        standings = [standing for standing in standings if least <= standing.share <= most]
    page = Page.nearest(page_number, size, len(standings))
    lacks_presiding = _lacks_presiding(records, origin.house, measure, period)
    shown = standings if question.wants_file else page.of(standings)
    if not filters.party:  # A party's figure covers only a member's time in it.
        people = [standing.legislator for standing in shown if standing.legislator]
        excused = _excused(records, origin.house, measure, period, people)
        shown = [
            replace(one, excused=excused.get(one.legislator.id, 0)) if one.legislator else one
            for one in shown
        ]
    return ConductRanking(
        question=question,
        origin=origin,
        period=period,
        median=_median(members),
        fewest_votes=MIN_VOTES,
        lacks_presiding=lacks_presiding,
        page=page,
        standings=shown,
        group_share=_share_of_all(counted) if filters.party or filters.state else None,
    )


def _share_of_all(counted: list[Counted]) -> float:
    return sum(row.count for row in counted) / sum(row.out_of for row in counted)


def _placed(records: Records, counted: list[Counted], question: ConductQuestion) -> list[Standing]:
    def order(row: Counted) -> tuple[float, int, str]:
        name = records.people.by_id[row.legislator].name if row.legislator else f"{row.parties}{row.state}"
        return row.share if question.is_least_first else -row.share, -row.out_of, name

    standings: list[Standing] = []
    for place, row in enumerate(sorted(counted, key=order), 1):
        is_tied = bool(standings) and standings[-1].share == row.share
        person = records.people.by_id[row.legislator] if row.legislator else None
        standings.append(
            Standing(
                standings[-1].place if is_tied else place,
                person,
                row.parties,
                row.state,
                row.share,
                row.count,
                row.out_of,
                row.is_estimated,
                row.period,
            )
        )
    return standings


def record_of(
    records: Records, person: Legislator, measure: Measure, when: When | None = None
) -> OwnShare | None:
    """A member's share and the house's median, both over the member's own months of the period.

    None where nothing is counted.
    """
    filters = Filters(person, when=when)
    try:
        asked = _period(records, origin_of(records, filters), filters)
    except Unanswerable:
        return None
    period = counts.months_of_member(records.db, person.house, measure, asked, person.id)
    if not period:
        return None
    members = _members(records, person.house, measure, period)
    own = next(row for row in members if row.legislator == person.id)
    lacks_presiding = _lacks_presiding(records, person.house, measure, period)
    excused = _excused(records, person.house, measure, period, [person]).get(person.id, 0)
    return OwnShare(
        measure, period, own.count, own.out_of, own.is_estimated, _median(members), lacks_presiding, excused
    )
