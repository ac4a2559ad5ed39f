"""What the vote models say: the voting map, allies, issues and polarisation."""

from dataclasses import dataclass, field, replace
from enum import StrEnum

from analysis.voting.summaries import Agreement, TooEarlyForVotes, Topics, VoteProfile, VoteSummary
from bot.answers.filters import Filters, Unanswerable
from bot.answers.records import Records
from bot.answers.voting.scope import Origin, origin_of
from store.facts.parties import answers_to
from store.facts.states import is_within
from store.people.legislators import Legislator
from store.records import models
from store.votes import results, roll_calls
from store.votes.ballots import Vote
from store.votes.results import Position
from store.votes.roll_calls import RollCall

MOST_CROSSERS = 5
MOST_ISSUES = 6
MOST_LEADING_PARTIES = 3
LEADING_USE = 0.5  # Of the use that the pattern's foremost party makes of it.
PATTERN_COUNTS = range(2, 9)


class NoMap(StrEnum):
    DRAWN = "no_voting_map"
    TOO_EARLY = "too_early_for_votes"
    NOT_PLACED = "not_on_voting_map"


@dataclass(frozen=True)
class Basis:
    """The roll calls that a legislature's models were fitted on."""

    origin: Origin
    legislature: int
    first_day: str
    last_day: str
    roll_calls: int
    too_early: TooEarlyForVotes | None  # Of a newer legislature, which has no models yet.


@dataclass(frozen=True)
class MapQuestion:
    filters: Filters
    is_solid: bool = False


@dataclass(frozen=True)
class Colleague:
    legislator: Legislator
    agreement: Agreement


@dataclass(frozen=True)
class NearOtherParty:
    legislator: Legislator
    own_party: str
    other_party: str


@dataclass(frozen=True)
class VotingMap:
    question: MapQuestion = field(repr=False)
    basis: Basis
    positions: list[Position]
    marked: list[int]  # The legislators asked about.
    profile: VoteProfile | None  # Where that is one person.
    allies: list[Colleague]
    crossers: list[NearOtherParty]


@dataclass(frozen=True)
class TopicsQuestion:
    filters: Filters
    patterns: int = PATTERN_COUNTS[0]


@dataclass(frozen=True)
class DividingIssue:
    words: list[str]
    roll_call: RollCall


@dataclass(frozen=True)
class Pattern:
    number: int
    parties: list[str]
    typical_vote: Vote
    roll_call: RollCall


@dataclass(frozen=True)
class VotingTopics:
    question: TopicsQuestion = field(repr=False)
    basis: Basis
    issues: list[DividingIssue]
    patterns: list[Pattern]
    model: Topics


def _fitted(records: Records, filters: Filters) -> tuple[Basis, VoteSummary]:
    db = records.db
    origin = origin_of(records, filters)
    person = filters.person
    too_early = models.load(db, origin.house, TooEarlyForVotes)
    legislature = results.latest_legislature(db, origin.house, person.id if person else None)
    summary = models.load(db, origin.house, VoteSummary, legislature)
    if summary:
        basis = Basis(origin, legislature, summary.first_day, summary.last_day, summary.roll_calls, too_early)
        return basis, summary
    if too_early:
        raise Unanswerable(NoMap.TOO_EARLY, filters)
    has_map = results.latest_legislature(db, origin.house) > 0
    raise Unanswerable(NoMap.NOT_PLACED if person and has_map else NoMap.DRAWN, filters)


def voting_map(records: Records, question: MapQuestion) -> VotingMap:
    filters, people = question.filters, records.people.by_id
    basis, summary = _fitted(records, filters)
    house = basis.origin.house
    positions = results.positions(records.db, house, basis.legislature)
    if filters.person:
        profile = results.profile(records.db, house, basis.legislature, filters.person.id, VoteProfile)
        then = {one.legislator: replace(people[one.legislator], party=one.party) for one in positions}
        allies = [
            Colleague(then[ally.legislator], Agreement(ally.share, ally.votes)) for ally in profile.allies
        ]
        question = replace(question, filters=replace(filters, person=then[filters.person.id]))
        return VotingMap(question, basis, positions, [filters.person.id], profile, allies, [])
    parties = {
        position.legislator: position.party
        for position in positions
        if answers_to(position.party, filters.party)
        and is_within(people[position.legislator].state, filters.state)
    }
    if not parties:
        raise Unanswerable(NoMap.NOT_PLACED, filters)
    crossers = [
        NearOtherParty(people[crosser.legislator], parties[crosser.legislator], crosser.party)
        for crosser in summary.crossers
        if crosser.legislator in parties
    ]
    marked = list(parties) if filters.party or filters.state else []
    return VotingMap(
        question=question,
        basis=basis,
        positions=positions,
        marked=marked,
        profile=None,
        allies=[],
        crossers=crossers[:MOST_CROSSERS],
    )


def voting_topics(records: Records, question: TopicsQuestion) -> VotingTopics:
    basis, summary = _fitted(records, question.filters)
    model = summary.topics[question.patterns]
    typical = {topic: stances[0] for topic, stances in enumerate(model.likeliest) if stances}
    ids = [issue.roll_calls[0] for issue in summary.issues]
    ids += [stance.roll_call for stance in typical.values()]
    held = roll_calls.by_ids(records.db, ids)
    issues: dict[str, DividingIssue] = {}
    for issue in summary.issues:
        # Neighbouring dimensions often share their top bill.
        roll_call = held[issue.roll_calls[0]]
        issues.setdefault(roll_call.title or roll_call.question, DividingIssue(issue.words, roll_call))
    patterns = [
        Pattern(topic + 1, parties, Vote(stance.vote), held[stance.roll_call])
        for topic, stance in typical.items()
        if (parties := _leading_parties(model, topic))
    ]
    return VotingTopics(question, basis, list(issues.values())[:MOST_ISSUES], patterns, model)


def _leading_parties(model: Topics, topic: int) -> list[str]:
    use = {party: mixture[topic] for party, mixture in model.parties.items()}
    foremost = sorted(use, key=use.__getitem__, reverse=True)[:MOST_LEADING_PARTIES]
    return [party for party in foremost if use[party] >= LEADING_USE * use[foremost[0]]]
