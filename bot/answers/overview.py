"""All that is known of one legislator."""

from dataclasses import dataclass

from bot.answers.filters import Filters, Unanswerable
from bot.answers.links import StatedLink, links_of
from bot.answers.records import Records
from bot.answers.spending.summary import Summary, summary
from bot.answers.voting.ballots import Cast
from bot.answers.voting.conduct import OwnShare, record_of
from bot.answers.voting.recent import deciding_ballots
from bot.answers.voting.scope import Origin, origin_of
from store.facts import HOUSES
from store.people.legislators import Legislator
from store.votes import roll_calls
from store.votes.counts import Measure
from store.votes.roll_calls import Extent

LATEST_BALLOTS = 3


@dataclass(frozen=True)
class OverviewQuestion:
    filters: Filters
    wants_contact: bool = False


@dataclass(frozen=True)
class Overview:
    person: Legislator
    other_seats: list[Legislator]
    namesakes: list[Legislator]  # In other houses. The files do not tell whether they are the same person.
    spending: Summary | None  # None where their house's expenses are not loaded.
    turnout: OwnShare | None
    loyalty: OwnShare | None
    ballots: list[Cast]
    votes_origin: Origin | None
    votes_loaded: Extent
    links: list[StatedLink]
    official_page: str
    wants_contact: bool


def overview(records: Records, question: OverviewQuestion) -> Overview:
    person = question.filters.person
    assert person
    spending = summary(records, Filters(person))
    try:
        origin = origin_of(records, Filters(person))
    except Unanswerable:
        origin = None
    return Overview(
        person=person,
        other_seats=records.people.other_accounts(person),
        namesakes=records.people.namesakes(person),
        spending=spending if isinstance(spending, Summary) else None,
        turnout=record_of(records, person, Measure.TURNOUT),
        loyalty=record_of(records, person, Measure.LOYALTY),
        ballots=deciding_ballots(records, person, LATEST_BALLOTS) if origin else [],
        votes_origin=origin,
        votes_loaded=origin.loaded if origin else roll_calls.extent(records.db, person.house),
        links=links_of(records, Filters(person)),
        official_page=HOUSES[person.house].page_of(person.portal_id),
        wants_contact=question.wants_contact,
    )
