"""A case that is new, or has grown."""

from collections.abc import Iterator

from bot.answers.directory import vendor_targets
from bot.chat.composer import Composer
from bot.chat.reply import Button, Reply, safe_url
from bot.chat.views import cases as case_text
from bot.notify.audience import Audience, is_still_followed
from bot.notify.notice import PUSHES, Notice, NoticeKind, NotYet
from store.cases import cases
from store.cases.cases import Status, StoredCase
from store.cases.events import Event
from store.chats import chats, outbox, told
from store.chats.outbox import Item
from store.expenses import spending, vendors
from store.facts import HOUSES
from store.facts.house import Ability

MOST_FRESH_ROWS = 3


def _audience(audience: Audience, event: Event) -> Iterator[Item]:
    home, person = audience.home, audience.people.by_id[event.legislator]
    vendor = vendors.by_id(home.records, event.vendor)
    targets = [
        *person.refs,
        *(vendor_targets(home.records, vendor) if vendor else []),
        *audience.people.targets_of(person),
    ]
    dismissers = chats.dismissers(home.chats, event.subject)
    for follower in audience.following(targets, event):
        chat = follower.chat
        if chat.pushes and event.cents >= chat.min_cents and chat.id not in dismissers:
            outbox.supersede(home.chats, chat.id, event.kind, event.subject)
            yield audience.item(event, follower, event.score)


def _wording(composer: Composer, item: Item) -> Notice | None:
    if not is_still_followed(composer, item):
        return None
    case = cases.get(composer.db, item.subject)
    # The records are being loaded again; or the case's findings describe bills that have since changed.
    if case is None or (case.status is Status.CORRECTED and not case.is_scored):
        raise NotYet
    if case.status is Status.WITHDRAWN:
        return None
    return Notice(_alert(composer, case, item), [case])


def _alert(composer: Composer, case: StoredCase, item: Item) -> Reply:
    """The findings on the new rows come first."""
    say = composer.say
    fresh = [row for row in item.data["fresh"] if row in case.rows]
    findings = case_text.best_of_each_kind(
        sorted(case.signals, key=lambda signal: set(fresh).isdisjoint(signal["rows"]))
    )
    rows = sorted(spending.rows_by_id(composer.db, fresh or case.rows), key=lambda row: -row["cents"])
    url = safe_url(rows[0]["url"]) if rows else ""
    has_grown = bool(told.revisions(composer.home.chats, item.chat, case.id))
    lines = [
        *case_text.heading(composer, case),
        say("notice_alert.grown") if has_grown else None,
        "",
        *case_text.brief(composer, case, findings),
    ]
    if 0 < len(fresh) < len(case.rows):
        lines += ["", say("notice_alert.fresh"), *map(composer.expense, rows[:MOST_FRESH_ROWS])]
    lines += [
        "",
        case_text.innocent(composer, findings[0]),
        say("notice_alert.no_link") if not url and Ability.RECEIPTS in HOUSES[case.house].abilities else None,
        case_text.footer(composer, case),
    ]
    receipt = Button(say.plain("notice_alert.receipt"), url=url) if url else None
    why = composer.button("case", case.id, label=say.plain("notice_alert.why"))
    unfollow = composer.button("unfollow", item.data["target"])
    return Reply(lines, [[receipt, why], [case_text.vendor_button(composer, case), unfollow]])


KINDS = [NoticeKind("alert", _audience, _wording, limit=PUSHES)]
