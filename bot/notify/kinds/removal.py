"""A file that dropped many rows at once. One summary stands in for the corrections that it alone causes."""

from collections.abc import Iterator

from bot.answers.cases import person_then
from bot.chat.composer import Composer
from bot.chat.reply import Lines, Reply
from bot.chat.views import cases as case_text
from bot.notify import owed
from bot.notify.audience import Audience
from bot.notify.notice import Notice, NoticeKind, NotYet
from bot.notify.owed import Correction
from store.cases import events
from store.cases.cases import Status
from store.cases.events import Event
from store.chats import outbox, told
from store.chats.outbox import Item
from store.database import Db
from store.records import scorings
from store.sources import SOURCES

REMOVAL = "removal"
PRIORITY = owed.CORRECTION_PRIORITY + 1  # Ahead of the corrections that it stands in for.
MOST_CASES = 10
MOST_CASES_IN_DIGEST = 3


def summary_for(db: Db, chat: int, house: str) -> list[Item]:
    event = events.latest(db, REMOVAL, house)
    return [_item(chat, event)] if event else []


def _item(chat: int, event: Event) -> Item:
    data = event.data | {"house": event.house, "tick": event.id}
    return Item(chat, event.key, REMOVAL, cents=event.cents, priority=PRIORITY, data=data)


def _audience(audience: Audience, event: Event) -> Iterator[Item]:
    people = audience.people
    targets = {target for person in people.of_house(event.house) for target in people.targets_of(person)}
    for follower in audience.following(targets, event):
        yield _item(follower.chat.id, event)


def _wording(composer: Composer, item: Item) -> Notice:
    home, house = composer.home, item.data["house"]
    if scorings.last(composer.db, house).tick < item.data.get("tick", 0):
        raise NotYet
    waiting = dict.fromkeys(
        queued.subject for queued in outbox.waiting(home.chats, item.chat, owed.CORRECTION)
    )
    swept = [
        correction
        for case in waiting
        if (correction := owed.to_chat(home, item.chat, case))
        and correction.transition.is_swept
        and correction.case.house == house
    ]
    reply = Reply(_lines(composer, item, swept, MOST_CASES))
    return Notice(reply, [correction.case for correction in swept], is_correction=True)


def _recap(composer: Composer, item: Item) -> Lines:
    home = composer.home
    swept = [
        correction
        for case in told.cases_in(home.chats, item.chat, item.id)
        if (correction := owed.to_chat(home, item.chat, case, before_item=item.id))
    ]
    return _lines(composer, item, swept, MOST_CASES_IN_DIGEST)


def _lines(composer: Composer, item: Item, swept: list[Correction], most: int) -> Lines:
    say, data = composer.say, item.data
    source = SOURCES[data["house"]].credit[say.language]
    lines: Lines = [
        say("notice_removal.summary", rows=data["rows"], year=data["year"], cents=item.cents, source=source),
        say("notice_removal.cases") if swept else None,
    ]
    for correction in swept[:most]:
        case = correction.case
        lines.append(
            say(
                "notice_removal.withdrawn" if case.status is Status.WITHDRAWN else "notice_removal.stands",
                who=composer.who(person_then(composer, case)),
                was=correction.heard.cents,
                subject=case_text.subject(composer, case),
                cents=case.cents,
            )
        )
    if len(swept) > most:
        lines.append(say("notice_removal.more", count=len(swept) - most))
    return lines


KINDS = [NoticeKind(REMOVAL, _audience, _wording, _recap)]
