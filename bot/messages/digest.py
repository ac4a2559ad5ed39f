"""The weekly digest: what arrived between two ticks, for what one chat follows."""

from collections import Counter
from dataclasses import dataclass

from bot import health
from bot.directory import calendar
from bot.messages import cases as case_text
from bot.messages import votes as vote_text
from bot.messages.changes import change_line, mass_removal
from bot.messages.pictures import monthly_chart, months_in
from bot.messages.reply import Button, Keyboard, Lines, Reply, in_rows, joined
from bot.messages.voice import Voice
from store.chats import chats, outbox
from store.chats.outbox import Item
from store.facts import houses_with
from store.records import cases, events, spending, vendors, votes
from store.records.cases import StoredCase
from store.records.scope import Scope

MOST_CASES = 8
MOST_NAMES = 4
MOST_ITEMS = 3


@dataclass(frozen=True)
class Digest:
    reply: Reply
    through: int
    cases: list[StoredCase]  # Those it names.
    items: list[Item]  # The pushes that it stands in for.


def announced(voice: Voice, after: int, through: int) -> list[events.Event]:
    """The events that made a case news between two ticks, the best first."""
    found = voice.home.cached(f"events {after} {through}", lambda: events.between(voice.db, after, through))
    return sorted(
        (event for event in found if event.kind in ("alert", "lead")), key=lambda event: -event.score
    )


class Interests:
    """What a chat follows, as legislators and vendors."""

    def __init__(self, voice: Voice) -> None:
        self.voice = voice
        targets = chats.targets(voice.home.chats, voice.chat.id)
        self.people = voice.people.followed(targets)
        self.ids = tuple(person.id for person in self.people)
        cnpjs = [target[5:] for target in targets if target.startswith("cnpj:")]
        self.vendors = [vendor for cnpj in cnpjs if (vendor := vendors.by_cnpj(voice.db, cnpj))]
        self.houses = [house for house, _ in Counter(person.house for person in self.people).most_common()]

    def new_cases(self, after: int, through: int, unheard: list[Item]) -> list[StoredCase]:
        """Those that the chat may have missed come first."""
        voice, ids, vendor_ids = self.voice, set(self.ids), {vendor.id for vendor in self.vendors}
        news = [
            event
            for event in announced(voice, after, through)
            if event.legislator in ids or event.vendor in vendor_ids
        ]
        names = [item.subject for item in unheard if item.kind == "alert"] + [event.subject for event in news]
        marks = chats.marks(voice.home.chats, voice.chat.id) if names else {}
        found = (cases.get(voice.db, name) for name in dict.fromkeys(names) if marks.get(name) != "dismissed")
        return [
            case
            for case in found
            if case and case.status != "withdrawn" and case.cents >= voice.chat.min_cents
        ]


def digest(voice: Voice, after: int, through: int) -> Digest:
    say, interests = voice.say, Interests(voice)
    unheard = outbox.unheard(voice.home.chats, voice.chat.id)
    new = interests.new_cases(after, through, unheard)
    named = new[:MOST_CASES]
    case_lines, case_buttons = case_text.listing(voice, named)
    others = [item for item in unheard if item.kind != "alert"][:MOST_ITEMS]
    sources = [house for house in houses_with("expenses") if house in interests.houses or interests.vendors]
    sources += [vote_text.SOURCE_OF[house] for house in interests.houses if house in vote_text.SOURCE_OF]
    states = voice.home.cached(f"health {voice.now // 600}", lambda: health.sources(voice.home, voice.now))
    unwell = [say(f"status.{name}") for name in sources if states.get(name, {}).get("state") in health.UNWELL]
    began = after or voice.week_ago()
    lines = [
        say(
            "digest.title", first=voice.day_of(began), last=voice.day_of(voice.now * events.TICKS_PER_SECOND)
        ),
        "",
        say("digest.cases", count=len(new)) if new else say("digest.no_cases"),
        *case_lines,
        say("common.more", count=len(new) - len(named)) if len(new) > len(named) else None,
        "",
        *_spending(interests, after, through),
        "",
        *_unheard(voice, others),
        *_changes(interests, after, through),
        "",
        *_votes(interests, after, through),
        "",
        say("digest.unwell", names=joined(unwell, ", ")) if unwell else None,
        joined([voice.sources(*sources), say("common.caveat") if new else None], " "),
    ]
    more: Button | None = None
    if len(new) > len(named):
        more = voice.button("digest", f"{after:x}-{through:x}", label=say.plain("digest.all_cases"))
    spenders = [person for person in interests.people if person.house == next(iter(sources), "")]
    chart = monthly_chart(voice, spenders, calendar(voice.home, sources[0]).latest(12)) if spenders else None
    buttons: Keyboard = [
        *in_rows(case_buttons, 4),
        [more],
        [voice.button("following"), voice.button("settings")],
    ]
    is_gone = {item.subject for item in unheard} - {case.id for case in new}
    settled = [
        item
        for item in unheard
        if item.kind == "alert" and item.subject in is_gone | {case.id for case in named}
    ]
    return Digest(Reply(lines, buttons, chart), through, named, settled + others)


def _usual_month(voice: Voice, legislator: int) -> float:
    house = voice.people.by_id[legislator].house

    def read() -> dict[int, tuple[float, int]]:
        months = calendar(voice.home, house)
        sound = set(months.complete) - spending.doubtful_months(voice.db, house)
        recent = [month for month in months_in(voice, house, months.latest(12)) if month in sound]
        return spending.per_month(voice.db, house, dict.fromkeys(recent, 1.0))

    return voice.home.cached(f"usual {house}", read).get(legislator, (0, 0))[0]


def _spending(interests: Interests, after: int, through: int) -> Lines:
    voice, say = interests.voice, interests.voice.say
    arrived = spending.arrivals(voice.db, Scope(interests.ids), after, through)
    lines: Lines = []
    if arrived:
        cents, rows = (sum(row[name] for row in arrived) for name in ("cents", "rows"))
        lines.append(say("digest.spending", cents=cents, rows=rows))
    for row in arrived[:MOST_NAMES]:
        usual = _usual_month(voice, row["legislator"])
        against = (
            say("digest.usual", share=row["cents"] / usual, usual=usual)
            if min(usual, row["cents"]) > 0
            else ""
        )
        lines.append(say("digest.arrived", who=voice.who(row["legislator"]), cents=row["cents"]) + against)
    if len(arrived) > MOST_NAMES:
        lines.append(say("common.more", count=len(arrived) - MOST_NAMES))
    paid = [
        (
            sum(row["cents"] for row in spending.arrivals(voice.db, Scope(vendor=vendor.id), after, through)),
            vendor,
        )
        for vendor in interests.vendors
    ]
    for cents, vendor in sorted(paid, key=lambda pair: -pair[0])[:MOST_NAMES]:
        if cents:
            lines.append(say("digest.arrived", who=voice.vendor(vendor), cents=cents))
    if lines:
        return lines
    usuals = [(person, _usual_month(voice, person.id)) for person in interests.people[: MOST_NAMES + 1]]
    standing = [
        say("digest.standing", who=voice.who(person), usual=usual) for person, usual in usuals if usual > 0
    ]
    return [say("digest.no_spending"), *(standing if len(usuals) <= MOST_NAMES else [])]


def _unheard(voice: Voice, items: list[Item]) -> Lines:
    lines: Lines = []
    for item in items:
        if item.kind == "removal":
            lines += [*mass_removal(voice, item.cents, item.data).lines, ""]
        elif item.kind == "correction" and (case := cases.get(voice.db, item.subject)):
            lines += [*case_text.correction_lines(voice, case, item.data), ""]
        elif item.kind == "vote" and (person := voice.people.by_ref.get(item.data["legislator"].lower())):
            ballot = votes.ballot(voice.db, person.house, item.subject, person.id)
            lines += [vote_text.roll_call(voice, ballot, with_name=True), ""] if ballot else []
    return lines


def _changes(interests: Interests, after: int, through: int) -> Lines:
    voice = interests.voice
    scopes = [Scope(interests.ids), *(Scope(vendor=vendor.id) for vendor in interests.vendors)]
    found = {
        (change["snapshot"], change["id"]): change
        for scope in scopes
        for change in spending.changes(voice.db, scope, max(after, 1), through, 200)[0]
    }
    # Money first: a respelled name is a change too, but hardly news.
    changes = sorted(
        found.values(), key=lambda change: change["kind"] == "edited" and "cents" not in change["fields"]
    )
    if not changes:
        return []
    more = voice.say("digest.more_changes") if len(changes) > MOST_ITEMS else None
    return [
        voice.say("digest.changes"),
        *(change_line(voice, change) for change in changes[:MOST_ITEMS]),
        more,
    ]


def _votes(interests: Interests, after: int, through: int) -> Lines:
    voice, when = interests.voice, votes.window(after=after, through=through)
    counts = {house: votes.count(voice.db, house, "nominal", when) for house in interests.houses}
    lines: Lines = [
        voice.say("digest.votes", house=house, count=count) for house, count in counts.items() if count
    ]
    if not lines:
        return []
    ballots = votes.surprising(voice.db, interests.ids, when, MOST_ITEMS)
    if len(interests.people) <= MOST_NAMES:
        for person in interests.people:
            ballots += votes.of_member(
                voice.db, person.house, person.id, when, max(1, MOST_ITEMS // len(interests.people))
            )
    distinct = list({(ballot["id"], ballot["legislator"]): ballot for ballot in ballots}.values())[
        :MOST_NAMES
    ]
    return lines + [vote_text.roll_call(voice, ballot, with_name=True) + "\n" for ballot in distinct]
