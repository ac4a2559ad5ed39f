"""Who may hear from the bot, and who follows what."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from bot.answers.directory import Directory, directory
from bot.app.home import Home
from bot.chat.composer import Composer
from store.cases.events import Event
from store.chats import chats
from store.chats.chats import Follower
from store.chats.outbox import Item
from store.people.legislators import Legislator


def is_admitted(home: Home, address: int) -> bool:
    """A group that the settings admit stays admitted when Telegram gives it a new address."""
    if address == chats.TERMINAL or home.settings.admits(address):
        return True
    return any(map(home.settings.admits, chats.former_addresses(home.chats, address)))


def follow_migration(home: Home, old: int, new: int) -> None:
    with home.chats.writing():
        chats.migrate(home.chats, old, new)
        if old in home.settings.allowed_chats or old == home.settings.operator_chat:
            chats.note_move(home.chats, old, new)


def person_of(composer: Composer, item: Item) -> Legislator | None:
    return composer.people.by_ref.get(item.data.get("legislator", "").lower())


def is_still_followed(composer: Composer, item: Item) -> bool:
    person = person_of(composer, item)
    wanted = {item.data.get("target"), *(composer.people.targets_of(person) if person else ())}
    return not wanted.isdisjoint(chats.targets(composer.home.chats, composer.chat.id))


class Audience:
    """The subscriptions as they stand during one fan-out."""

    def __init__(self, home: Home) -> None:
        self.home = home

    @property
    def people(self) -> Directory:
        return directory(self.home)

    @cached_property
    def _followers(self) -> dict[str, list[Follower]]:
        return chats.followers(self.home.chats)

    def following(self, targets: Iterable[str], event: Event) -> Iterator[Follower]:
        """Each chat once, under the first of the targets that it followed before the event."""
        seen = set()
        for target in targets:
            for follower in self._followers.get(target, ()):
                if follower.since < event.id and follower.chat.id not in seen:
                    seen.add(follower.chat.id)
                    yield follower

    def item(self, event: Event, follower: Follower, priority: float) -> Item:
        """Our ids do not outlive `records.db`, so the item names the legislator by ref."""
        person = self.people.by_id.get(event.legislator)
        about = {"house": event.house, "legislator": person.ref if person else "", "target": follower.target}
        return Item(
            follower.chat.id, event.key, event.kind, event.subject, event.cents, priority, event.data | about
        )
