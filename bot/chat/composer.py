"""The pieces that most messages share: names, sources, rows and buttons, in one chat's language."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime
from typing import TypeAlias
from zoneinfo import ZoneInfo

from markupsafe import Markup

from bot.answers.filters import Filters, Unanswerable
from bot.answers.pages import Page
from bot.answers.provenance import Provenance, provenance
from bot.answers.records import Records
from bot.answers.voting.conduct import NoRanking
from bot.answers.voting.scope import NoSuchVotes
from bot.answers.voting.subjects import target_label
from bot.app.home import Home
from bot.chat.command import commands
from bot.chat.parsing.short_codes import shorten
from bot.chat.query import Query, spell
from bot.chat.reply import Button, Chart, Reply, joined, safe_url
from bot.wording import DEFAULT_LANGUAGE, Words, clip, words
from store.chats import chats
from store.chats.chats import Chat
from store.database import Row
from store.expenses.vendors import Vendor
from store.facts import HOUSES, STATES, Ability
from store.fetch.tax_ids import format_cnpj
from store.months import Period, iso, month_of
from store.people.legislators import Legislator
from store.sources import SOURCES
from store.votes.roll_calls import Extent

LONGEST_LABEL = 60
LONGEST_NAME = 45
LONGEST_TAGS = 32
LONGEST_VENDOR_IN_ROW = 40
LONGEST_ROUTE = 24
Argument: TypeAlias = Query | Filters | str | None  # Of a command line.


class Composer(Records):
    def __init__(self, home: Home, chat: Chat, now: float, bot_name: str = "") -> None:
        super().__init__(home, now)
        self.chat, self.bot_name = chat, bot_name

    @property
    def say(self) -> Words:
        return words(self.chat.language or DEFAULT_LANGUAGE)

    @property
    def this_month(self) -> int:
        today = datetime.fromtimestamp(self.now, ZoneInfo(self.chat.zone))
        return month_of(today.year, today.month)

    def line(self, command: str, *arguments: Argument) -> str:
        spelled = [spell(part) if isinstance(part, Query | Filters) else part for part in arguments]
        return " ".join([f"/{commands()[command].name_in(self.say.language)}", *filter(None, spelled)])

    def button(self, command: str, *arguments: Argument, label: str = "") -> Button:
        label = clip(label, LONGEST_LABEL) or self.say.plain(f"button.{command}")
        button = Button(label, self.line(command, *arguments))
        if button.fits:
            return button
        shortened = Button(label, shorten(button.command))
        return shortened if shortened.fits else button

    def browse_button(self) -> Button:
        return self.button("start", "where", label=self.say.plain("button.by_state"))

    def follow_button(self, target: str) -> Button:
        is_followed = target in chats.targets(self.home.chats, self.chat.id)
        return self.button("unfollow" if is_followed else "follow", target)

    def dismissed_cases(self) -> frozenset[str]:
        marks = chats.marks(self.home.chats, self.chat.id)
        return frozenset(case for case, mark in marks.items() if mark == "dismissed")

    def turners(self, page: Page, command: str, *arguments: Argument) -> list[Button | None]:
        """A page's number is always spelled out, since that is what makes a reply replace its message."""

        def turner(number: int, key: str) -> Button:
            return self.button(command, *arguments, f"p{number}", label=self.say.plain(key))

        return [
            turner(page.number - 1, "common.previous") if page.number > 1 else None,
            turner(page.number + 1, "common.next") if page.number < page.pages else None,
        ]

    def page_line(self, page: Page) -> Markup | None:
        return self.say("common.page", page=page.number, pages=page.pages) if page.pages > 1 else None

    def share_link(self, payload: str) -> Markup | None:
        url = f"https://t.me/{self.bot_name}?start={payload.replace(':', '_')}"
        return self.say("case.share", url=url) if self.bot_name else None

    def subject(self, filters: Filters) -> str:
        """The filters in words, but for their period."""
        say = self.say
        parts = [
            self.who(filters.person) if filters.person else "",
            say.house(filters.house) if filters.house else "",
            filters.party,
            STATES.get(filters.state, filters.state),
            self.target(f"cnpj:{filters.cnpj}") if filters.cnpj else "",
            say.category(filters.category) if filters.category else "",
            *(say.plain("common.without", category=category) for category in sorted(filters.without)),
        ]
        return " · ".join(filter(None, parts)) or say.plain("common.everyone")

    def dated_subject(self, filters: Filters) -> str:
        """The filters in words with their period, and a member with their party of that time."""
        period = filters.when
        if not isinstance(period, Period):
            return self.subject(filters)
        person = self.as_in(filters.person, period) if filters.person else None
        return f"{self.subject(replace(filters, person=person))} · {self.say.period(period)}"

    def unanswerable(self, refusal: Unanswerable) -> Reply:
        about = refusal.about
        text = self.say(f"unanswerable.{refusal.reason}", what=self.dated_subject(about))
        lines = [text]
        if isinstance(refusal, NoSuchVotes):
            loaded = self.votes_loaded(refusal.loaded)
            # Of a house with nothing loaded, both would say the same.
            lines = [text, loaded] if refusal.loaded.count or about.person else [loaded]
        if not about.person:
            return Reply(lines)
        has_some = refusal.reason is NoRanking.TOO_FEW_OWN
        return Reply(
            lines, [[self.button("votes", about) if has_some else None, self.follow_button(about.person.ref)]]
        )

    def votes_loaded(self, extent: Extent) -> Markup:
        if Ability.VOTES not in HOUSES[extent.house].abilities:
            return self.say("votes.not_read", house=extent.house)
        if not extent.count:
            return self.say("votes.none_loaded", house=extent.house)
        days = "–".join(map(self.say.day, dict.fromkeys([extent.first_day, extent.last_day])))
        return self.say("votes.loaded", house=extent.house, count=extent.count, days=days)

    def who(self, legislator: Legislator | int) -> str:
        """The first house goes without saying."""
        person = legislator if isinstance(legislator, Legislator) else self.people.by_id[legislator]
        seat = "-".join(filter(None, [person.party, person.state]))
        house = "" if person.house == next(iter(HOUSES)) else self.say.house(person.house)
        name = clip(person.name, LONGEST_NAME)
        tags = ", ".join(filter(None, [seat, house]))
        return f"{name} ({clip(tags, LONGEST_TAGS)})" if tags else name

    def vendor(self, vendor: Vendor | None, *, with_id: bool = False) -> Markup:
        if vendor is None:
            return self.say("common.no_vendor")
        if vendor.is_person:
            return self.say("common.person", name=vendor.name)
        cnpj = vendor.spelling or format_cnpj(vendor.named_after or vendor.code)
        tax_id = f"({cnpj})" if with_id or not vendor.name else ""
        branches = self.say("vendor.and_branches") if vendor.named_after else None
        return joined([clip(vendor.name, LONGEST_LABEL), tax_id, branches], " ")

    def target(self, target: str) -> str:
        """The name of something that can be followed."""
        kind, _, name = target.partition(":")
        if kind == "party":
            return self.say.plain("follow.party", name=name)
        if kind == "state":
            return STATES.get(name, name)
        if kind == "house" and name in HOUSES:
            return self.say.house(name)
        if kind == "cnpj":
            company = self.company(name)
            return clip(company.name) if company and company.name else format_cnpj(name)
        person = self.people.by_ref.get(target.lower())
        return self.who(person) if person else target_label(self, target) or target

    def sources(self, *names: str) -> Markup:
        return self.credits(provenance(self, *names))

    def credits(self, sources: Iterable[Provenance]) -> Markup:
        lines = [
            self.say(
                "common.data_until" if source.needs_last_month else "common.data_of",
                source=SOURCES[source.source].credit[self.say.language],
                day=source.as_of,
                month=source.last_month,
            )
            for source in dict.fromkeys(sources)
        ]
        return joined(lines, " ")

    def chart(self, kind: str, title: str, note: str, sources: Iterable[Provenance], **data: object) -> Chart:
        """`title` states the finding and `note` says what is drawn, both as plain text."""
        source = self.say.plain("common.chart_source", credits=self.credits(sources))
        return Chart(
            kind, {"language": self.say.language, "title": title, "note": note, "source": source} | data
        )

    def day_at(self, moment: float) -> str:
        """The ISO date in the chat's time zone."""
        return datetime.fromtimestamp(moment, ZoneInfo(self.chat.zone)).date().isoformat()

    def expense(self, row: Row, *, with_name: bool = False, with_vendor: bool = True) -> Markup:
        """One row on one line, with what a reader needs to find it at the source."""
        say = self.say
        url = safe_url(row["url"])
        abilities = HOUSES[row["house"]].abilities
        is_sum = Ability.GROWING in abilities
        when: str = say.day(row["day"]) if row["day"] else say.month(row["month"])
        as_then = replace(self.people.by_id[row["legislator"]], party=row["party"])
        is_part_paid = row["face_cents"] > row["cents"] > 0 and not row["adjustment"]
        is_of_another_month = row["day"] and not row["day"].startswith(iso(row["month"]))
        details = [
            say("case.charged_to", month=row["month"]) if is_of_another_month else None,
            say("receipts.repayment") if row["repaid_cents"] else None,
            self.who(as_then) if with_name else None,
            clip(row["vendor_name"], LONGEST_VENDOR_IN_ROW) if with_vendor else None,
            say.category(row["category"]) if with_vendor or is_sum else None,
            say(f"purpose.{row['purpose']}") if row["purpose"] else None,
            clip(row["route"], LONGEST_ROUTE),
            say("receipts.face_value", cents=row["face_cents"]) if is_part_paid else None,
            say("receipts.number", number=row["number"]) if row["number"] else None,
            say("receipts.document", document=row["document"]) if row["document"] else None,
            Markup('<a href="{}">{}</a>').format(url, say("receipts.link")) if url else None,
            say("receipts.no_link") if not url and Ability.RECEIPTS in abilities else None,
            say(f"adjustment.{row['adjustment']}", cents=row["published_cents"])
            if row["adjustment"]
            else None,
            say("receipts.gone") if row["removed_in"] else None,
        ]
        when = say("receipts.monthly_sum", month=row["month"]) if is_sum else when
        return say("receipts.row", cents=row["cents"] - row["repaid_cents"], details=joined([when, *details]))
