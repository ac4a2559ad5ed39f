"""A surprising vote, for the chats that asked for them."""

from collections.abc import Iterator
from dataclasses import replace

from bot.answers.voting.scope import origin_of_house
from bot.chat.composer import Composer
from bot.chat.reply import Lines, Reply, joined
from bot.chat.views import votes as vote_text
from bot.notify.audience import Audience, is_still_followed, person_of
from bot.notify.notice import PUSHES, Notice, NoticeKind, NotYet
from store.cases.events import Event
from store.chats.outbox import Item
from store.months import DAY
from store.votes import roll_calls

RECAP_SECONDS = 14 * DAY


def _audience(audience: Audience, event: Event) -> Iterator[Item]:
    person = audience.people.by_id[event.legislator]
    for follower in audience.following(audience.people.targets_of(person), event):
        if follower.chat.pushes and follower.chat.vote_alerts:
            yield audience.item(event, follower, event.score)


def _wording(composer: Composer, item: Item) -> Notice | None:
    if not is_still_followed(composer, item):
        return None
    say = composer.say
    person = person_of(composer, item)
    ballot = roll_calls.ballot(composer.db, person.house, item.subject, person.id) if person else None
    if not person or not ballot:
        raise NotYet
    if not ballot.is_surprising:
        return None
    footer = joined(
        [vote_text.source_line(composer, [origin_of_house(composer, person.house)]), say("notice_vote.note")],
        " ",
    )
    lines = [
        say("notice_vote.title", who=composer.who(replace(person, party=ballot.party or person.party))),
        "",
        vote_text.roll_call(composer, ballot),
        "",
        footer,
    ]
    about = [composer.button("votes", person.ref), composer.button("ideology", person.ref)]
    return Notice(Reply(lines, [about, [composer.button("unfollow", item.data["target"])]]))


def _recap(composer: Composer, item: Item) -> Lines:
    person = person_of(composer, item)
    if not person or item.created_at < composer.now - RECAP_SECONDS:
        return []
    ballot = roll_calls.ballot(composer.db, person.house, item.subject, person.id)
    return [vote_text.roll_call(composer, ballot, with_name=True)] if ballot else []


KINDS = [NoticeKind("vote", _audience, _wording, _recap, PUSHES)]
