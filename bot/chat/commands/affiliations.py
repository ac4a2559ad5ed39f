"""A legislator's parties over time, and the size of each party's or state's bench."""

from bot.answers.affiliations import PartyHistory, Seats, SeatsQuestion, party_history, seats
from bot.chat.command import Command, Section
from bot.chat.commands.start import roster_notes
from bot.chat.composer import Composer
from bot.chat.parsing.vocabulary import PLACES, Grammar, Slot
from bot.chat.reply import Lines, Reply
from bot.chat.request import Request
from bot.chat.views.overview import seat_line
from store.facts import STATES
from store.people.legislators import Legislator

HISTORY, SEATS = "affiliations", "seats"  # The flags.


def parse_history(request: Request) -> Legislator:
    _, person = request.about_someone(Grammar(frozenset({Slot.PERSON}), frozenset({HISTORY})))
    return person


def view_history(composer: Composer, found: PartyHistory) -> Reply:
    say, person = composer.say, found.person
    has_changed_since = found.affiliations and person.party not in ("", found.affiliations[-1].party)
    lines: Lines = [
        say("affiliations.title", name=person.name),
        seat_line(composer, person),
        "",
        *(
            say(
                "affiliations.spell", party=one.party or say.plain("affiliations.no_party"), period=one.period
            )
            for one in found.affiliations
        ),
        say("affiliations.latest", party=person.party) if has_changed_since else None,
        "",
        say("affiliations.limits" if found.affiliations else "affiliations.unknown"),
    ]
    return Reply(lines, [[composer.button("profile", person.ref)]])


def parse_seats(request: Request) -> SeatsQuestion:
    query = request.query(Grammar(PLACES, frozenset({SEATS, "parties", "states"})))
    return SeatsQuestion(query.filters, is_by_state="states" in query.flags)


def view_seats(composer: Composer, found: Seats) -> Reply:
    say, filters = composer.say, found.bench.filters
    what = composer.subject(filters)
    if not found.counts:
        return Reply([say("start.nobody", state=what)], [[composer.browse_button()]])
    names = STATES if found.is_by_state else {}
    lines: Lines = [
        say("seats.title", what=what, count=sum(found.counts.values())),
        "",
        *(
            say("seats.row", name=names.get(group, group) or say.plain("seats.unplaced"), count=count)
            for group, count in found.counts.items()
        ),
        "",
        *roster_notes(composer, found.bench),
    ]
    return Reply(lines, [[composer.button("start", filters, label=say.plain("heard.members_button"))]])


COMMANDS = [
    Command(
        name="profile",
        pt="perfil",
        parse=parse_history,
        answer=party_history,
        view=view_history,
        section=Section.FOLLOWING,
        takes_over=frozenset({HISTORY}),
    ),
    Command(
        name="start",
        pt="start",
        parse=parse_seats,
        answer=seats,
        view=view_seats,
        section=Section.WELCOME,
        takes_over=frozenset({SEATS}),
    ),
]
