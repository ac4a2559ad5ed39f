"""The welcome, the legislators of a place, and the help."""

import re
from dataclasses import replace

from markupsafe import Markup

from bot.answers.bench import Bench, BenchQuestion, bench
from bot.answers.records import Records
from bot.chat.command import Command, Section, commands
from bot.chat.composer import Composer
from bot.chat.parsing.vocabulary import PEOPLE, Grammar, Slot
from bot.chat.reply import Button, Keyboard, Lines, Reply, in_rows
from bot.chat.request import Redirect, Request
from bot.chat.views.overview import PROFILE_LINK
from store.facts import HOUSES, STATES, towns

STATES_IN_ROW = 7
NAMES_IN_ROW = 2
WHERE = "where"  # Asks where the reader lives, without the welcome.
FROM_INLINE_MODE = "inline"
_TOWN = re.compile(r"town:(\d{7})")
_ROLL_CALL_LINK = re.compile(r"vote_([a-z_]+)-([\w-]+)")


def parse(request: Request) -> BenchQuestion | None:
    """A deep link arrives as its argument: a case's id, a roll call's, or a legislator's with "_" for ":"."""
    if request.text.strip() == WHERE:
        raise request.stop("start.where", *_states(request.composer), width=STATES_IN_ROW)
    if link := _ROLL_CALL_LINK.fullmatch(request.text.strip()):
        raise Redirect("rollcall", f"vote:{link[2]} {link[1]}")
    town = towns.by_code(code[1]) if (code := _TOWN.search(request.text)) else None
    text = ":".join(_TOWN.sub(town.state if town else "", request.text).rsplit("_", 1))
    if text.startswith(PROFILE_LINK):
        raise Redirect("profile", text.removeprefix(PROFILE_LINK))
    query = request.read(Grammar(PEOPLE | {Slot.CASE}), text)
    if query.case:
        raise Redirect("case", text)
    if query.people:
        raise Redirect("spending", text)
    if not query.filters.names_people:
        request.unused += [word for word in request.text.split() if word != FROM_INLINE_MODE]
        return None
    request.unused += [*query.name, *query.unused]
    return BenchQuestion(query.filters, query.page, town)


def answer(records: Records, question: BenchQuestion | None) -> Bench | None:
    return bench(records, question) if question else None


def _states(composer: Composer) -> list[Button]:
    return [composer.button("start", state, label=state) for state in STATES]


def view(composer: Composer, found: Bench | None) -> Reply:
    say = composer.say
    if not found:
        others = [composer.button(command) for command in ("top", "about", "help")]
        return Reply([say("start.welcome")], [*in_rows(_states(composer), STATES_IN_ROW), others])
    filters, town = found.filters, found.town
    members = HOUSES[filters.house].members[say.language] if filters.house else ""
    what = composer.subject(filters)
    lines: Lines = [
        say("start.pick", members=members, what=what, count=found.page.count)
        if found.members
        else say("start.nobody", state=what),
        say("start.town", town=town.name, state=STATES[town.state]) if town else None,
        composer.page_line(found.page),
        *roster_notes(composer, found),
    ]
    return Reply(lines, _buttons(composer, found))


def roster_notes(composer: Composer, found: Bench) -> Lines:
    say = composer.say
    return [
        say("start.listed", day=found.listed_on) if found.listed_on else None,
        say("start.by_claims", month=found.inferred_until) if found.inferred_until else None,
        say("start.awaits_roster") if found.is_of_last_term else None,
        *(say("start.unplaced", house=house) for house in found.state_unknown_in),
    ]


def _buttons(composer: Composer, found: Bench) -> Keyboard:
    say, filters = composer.say, found.filters
    town = f"town:{found.town.ibge_code}" if found.town else None
    names = []
    for person in found.members:
        unnamed = [
            part for part in (person.party, person.state) if part not in (filters.party, filters.state)
        ]
        tag = "-".join(filter(None, unnamed))
        names.append(
            composer.button("profile", person.ref, label=f"{person.name} ({tag})" if tag else person.name)
        )
    houses = [
        composer.button("start", town, replace(filters, house=house), label=_label(composer, house))
        for house in found.other_houses
    ]
    target = f"party:{filters.party}" if filters.party else f"state:{filters.state}"
    everyone = say.plain("start.follow_all", state=filters.party or filters.state)
    onward = [
        composer.button("top", filters, label=say.plain("heard.most_button")),
        composer.button("follow", target, label=everyone) if filters.party or filters.state else None,
    ]
    return [
        *in_rows(names, NAMES_IN_ROW),
        composer.turners(found.page, "start", town, filters),
        *in_rows(houses, NAMES_IN_ROW),
        onward if found.members else [composer.browse_button()],
    ]


def _label(composer: Composer, name: str) -> str:
    house = HOUSES[name]
    members = house.members[composer.say.language]
    return f"{members} · {house.town or house.state}" if house.state else members


def list_commands(_records: Records, _question: None) -> list[str]:
    return list(commands())


def view_help(composer: Composer, names: list[str]) -> Reply:
    say = composer.say
    lines = [Markup("{} – {}").format(composer.line(name), say(f"help.{name}")) for name in names]
    buttons = [[composer.browse_button(), composer.button("about")]]
    return Reply([say("help.title"), "", say("help.commands"), *lines, "", say("help.footer")], buttons)


COMMANDS = [
    Command(name="start", pt="start", parse=parse, answer=answer, view=view, section=Section.WELCOME),
    Command(
        name="help",
        pt="ajuda",
        parse=Request.nothing,
        answer=list_commands,
        view=view_help,
        section=Section.WELCOME,
    ),
]
