"""What arrived between two ticks, about some legislators and companies."""

from collections import Counter
from dataclasses import dataclass, field

from bot.answers.cases import announced, are_all_scored
from bot.answers.filters import Filters
from bot.answers.provenance import Provenance, provenance
from bot.answers.records import Records
from bot.answers.spending import reach
from bot.answers.spending.rates import Rates
from bot.answers.spending.selection import Selection
from bot.answers.spending.series import Series, peers_in, series_of
from bot.answers.spending.totals import Gap, limits_of
from bot.answers.voting.recent import VoteNews, vote_news
from bot.answers.voting.subjects import is_bill_or_theme
from bot.app import health
from store.cases import cases
from store.cases.cases import Status, StoredCase
from store.expenses import payees, spending
from store.expenses.scope import Scope
from store.expenses.spending import Change, Ticks
from store.expenses.vendors import Vendor
from store.people.legislators import Legislator
from store.records import ticks
from store.sources import SOURCES

MOST_NAMES = 4
MOST_CHANGES = 3
HEALTH_SECONDS = 600  # How long one reading of the sources' health serves a run of digests.


@dataclass(frozen=True)
class DigestQuestion:
    targets: tuple[str, ...]
    news: Ticks
    first_cases: tuple[str, ...] = ()  # Named ahead of the new ones.
    hidden_cases: frozenset[str] = frozenset()
    min_cents: int = 0  # Of a case.


@dataclass(frozen=True)
class Spender:
    person: Legislator
    cents: int
    usual_cents: int | None  # In a month.


@dataclass(frozen=True)
class Payee:
    company: Vendor
    cents: int


@dataclass(frozen=True)
class News:
    span: Ticks
    began_at: float
    cases: list[StoredCase]
    withdrawn_count: int  # Of the cases that were news in the span.
    is_scored: bool
    cents: int
    rows: int
    spenders: list[Spender]  # The largest; or, where nothing came and few are followed, all of them.
    spender_count: int
    payees: list[Payee]
    changes: list[Change]
    has_more_changes: bool
    votes: VoteNews
    is_only_of_bills: bool  # The chat follows nothing that spends or is paid.
    gaps: list[Gap]
    unwell_sources: list[str]
    sources: list[Provenance]
    series: Series | None = field(repr=False)


class _Interests:
    def __init__(self, records: Records, targets: tuple[str, ...]) -> None:
        self.people = records.people.followed(targets)
        self.ids = tuple(person.id for person in self.people)
        cnpjs = [target.removeprefix("cnpj:") for target in targets if target.startswith("cnpj:")]
        companies = filter(None, (payees.by_cnpj(records.db, cnpj) for cnpj in cnpjs))
        self.branches = {
            company: tuple(branch.id for branch in payees.branches(records.db, company.id))
            for company in companies
        }
        self.vendor_ids = tuple(branch for branches in self.branches.values() for branch in branches)


def new_cases(records: Records, question: DigestQuestion) -> list[StoredCase]:
    return list(
        filter(_still_holds, _announced_cases(records, question, _Interests(records, question.targets)))
    )


def _announced_cases(records: Records, question: DigestQuestion, interests: _Interests) -> list[StoredCase]:
    ids = set(interests.ids)
    vendor_ids = set(interests.vendor_ids)
    events = announced(records, question.news)
    subjects = [event.subject for event in events if event.legislator in ids or event.vendor in vendor_ids]
    wanted = dict.fromkeys([*question.first_cases, *subjects])
    found = (cases.get(records.db, case) for case in wanted if case not in question.hidden_cases)
    return [case for case in found if case and case.cents >= question.min_cents]


def _still_holds(case: StoredCase) -> bool:
    """The findings of a corrected case that is no longer scored describe bills that have since changed."""
    return case.status is Status.OPEN or (case.status is Status.CORRECTED and case.is_scored)


def news(records: Records, question: DigestQuestion) -> News:
    db = records.db
    span = question.news
    interests = _Interests(records, question.targets)
    own_houses = Counter(person.house for person in interests.people)
    loaded = reach.loaded_houses(records)
    houses = [house for house in loaded if house in own_houses or interests.branches]
    arrived = spending.arrivals(db, Scope(interests.ids), span)
    paid = [
        Payee(company, sum(arrival.cents for arrival in spending.arrivals(db, Scope(vendors=branches), span)))
        for company, branches in interests.branches.items()
    ]
    amounts = {arrival.legislator: arrival.cents for arrival in arrived[:MOST_NAMES]}
    if not arrived and len(interests.people) <= MOST_NAMES:
        amounts = dict.fromkeys(interests.ids, 0)
    people = records.people.by_id
    changes = _changes(records, interests, span)
    votes = vote_news(records, interests.people, question.targets, span.after, span.through)
    lacking = [_recent(records, house) for house in houses]
    main_house = max(houses, key=own_houses.__getitem__, default="")
    raised = _announced_cases(records, question, interests)
    return News(
        span=span,
        began_at=ticks.time_of(db, span.after, records.now),
        cases=list(filter(_still_holds, raised)),
        withdrawn_count=len([case for case in raised if case.status is Status.WITHDRAWN]),
        is_scored=are_all_scored(records, houses),
        cents=sum(arrival.cents for arrival in arrived),
        rows=sum(arrival.rows for arrival in arrived),
        spenders=[
            Spender(people[key], cents, _usual(records, people[key])) for key, cents in amounts.items()
        ],
        spender_count=len(arrived),
        payees=sorted((payee for payee in paid if payee.cents), key=lambda payee: -payee.cents)[:MOST_NAMES],
        changes=changes[:MOST_CHANGES],
        has_more_changes=len(changes) > MOST_CHANGES,
        votes=votes,
        is_only_of_bills=bool(question.targets) and all(map(is_bill_or_theme, question.targets)),
        gaps=[gap for recent in lacking for gap in recent.gaps],
        unwell_sources=_unwell(records, {*houses, *own_houses}),
        sources=provenance(records, *(name for recent in lacking for name in recent.sources), *votes.sources),
        series=_series(records, [person for person in interests.people if person.house == main_house]),
    )


def _changes(records: Records, interests: _Interests, span: Ticks) -> list[Change]:
    """Enough of them to tell whether there are more than are shown. Each comes once."""
    scopes = [Scope(interests.ids)]
    if interests.vendor_ids:
        scopes.append(Scope(vendors=interests.vendor_ids))
    found = {
        (change.snapshot, change.row["id"]): change
        for scope in scopes
        for change in spending.changes(records.db, scope, MOST_CHANGES + 1, news=span)
    }
    return list(found.values())


@dataclass(frozen=True)
class _Recent:
    """A house's last twelve months."""

    usual_cents: dict[int, float]  # By legislator.
    gaps: list[Gap]
    sources: list[str]


def _recent(records: Records, house: str) -> _Recent:
    def read() -> _Recent:
        selection = Selection(records, Filters(house=house))
        rates = Rates(selection).of_members()["cents"]
        limits = limits_of(selection)
        usual = dict(zip(rates.index.tolist(), rates.tolist(), strict=True))
        return _Recent(usual, limits.gaps, [source.source for source in limits.sources])

    return records.home.cached(f"recent {house}", read)


def _usual(records: Records, person: Legislator) -> int | None:
    if person.house not in reach.loaded_houses(records):
        return None
    cents = _recent(records, person.house).usual_cents.get(person.id, 0)
    return round(cents) if cents > 0 else None


def _unwell(records: Records, houses: set[str]) -> list[str]:
    key = f"health {records.now // HEALTH_SECONDS}"
    sources = records.home.cached(key, lambda: health.of_sources(records.home, records.now))
    return [name for name, source in sources.items() if source.is_unwell and SOURCES[name].house in houses]


def _series(records: Records, people: list[Legislator]) -> Series | None:
    """One legislator's months, or the median of several, against their peers."""
    if not people:
        return None

    def read() -> Series | None:
        latest = records.calendar(people[0].house).recent(reach.DEFAULT_MONTHS)
        if len(people) == 1:
            own = Selection(records, Filters(people[0], when=latest))
            return series_of(own, peers_in(own))
        house = Filters(house=people[0].house, when=latest)
        is_whole_house = len(people) == len(records.people.of_house(house.house))
        peers = None if is_whole_house else Selection(records, house)
        return series_of(Selection(records, house, [person.id for person in people]), peers)

    return records.home.cached(f"series {[person.id for person in people]}", read)
