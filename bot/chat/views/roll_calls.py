"""The roll calls on a subject, and one roll call's card, in words."""

from dataclasses import asdict, replace
from datetime import date
from itertools import groupby

from markupsafe import Markup

from bot.answers.filters import Filters
from bot.answers.pages import Page
from bot.answers.voting import subjects
from bot.answers.voting.roll_calls import (
    Entry,
    RollCallCard,
    RollCallList,
    RollCallQuestion,
    Side,
    Split,
    Themes,
)
from bot.answers.voting.subjects import Subject
from bot.chat.composer import Composer
from bot.chat.parsing.subjects import spell_subject
from bot.chat.reply import Attachment, Button, Keyboard, Lines, Reply, in_rows, joined, safe_url
from bot.chat.views import votes as text
from bot.chat.views.vote_bars import roll_call_chart
from bot.chat.views.vote_files import csv_file
from bot.wording import clip
from store.months import Period
from store.people.terms import month_of_day
from store.votes import search
from store.votes.procedure import DECIDING
from store.votes.roll_calls import RollCall
from store.votes.rules import rules_of
from store.votes.splits import Voter

MOST_GROUP_BUTTONS = 28
GROUP_BUTTONS_PER_ROW = 4
THEME_BUTTONS_PER_ROW = 2
LONGEST_NAME = 34
LONGEST_TAGS = 20


def found(composer: Composer, answer: RollCallList | RollCallCard | Themes) -> Reply:
    if isinstance(answer, RollCallList):
        return _list(composer, answer)
    return _card(composer, answer) if isinstance(answer, RollCallCard) else _themes(composer, answer)


def card_button(
    composer: Composer, held: RollCall, label: str, filters: Filters | None = None, split: str = ""
) -> Button:
    return composer.button("rollcall", *_address(held, filters or Filters()), split, label=label)


def _flags(question: RollCallQuestion) -> str:
    return " ".join(flag for flag in (question.split, question.side) if flag)


def _address(held: RollCall, filters: Filters) -> tuple[str, Filters]:
    house = "" if filters.person else held.house
    return spell_subject(Subject(held.code)), replace(filters, house=house, when=None)


def numbered_buttons(
    composer: Composer, shown: list[RollCall], page: Page, filters: Filters | None = None, split: str = ""
) -> list[Button | None]:
    return [
        card_button(composer, held, f"🔎 {place}", filters, split)
        for place, held in enumerate(shown, page.offset + 1)
    ]


def bill_button(composer: Composer, held: RollCall) -> Button | None:
    target = subjects.bill_target(held)
    return (
        composer.button("rollcall", target, label=composer.say.plain("rollcall.whole_bill"))
        if target
        else None
    )


def _asked_about(composer: Composer, entry: Entry, filters: Filters) -> Markup | None:
    """The party's or state's count, or that a member is not among the ballots."""
    if entry.bench:
        bench = composer.subject(Filters(party=filters.party, state=filters.state))
        return composer.say("rollcall.bench", bench=bench, votes=text.counted(composer, entry.bench))
    if filters.person and not entry.ballot and entry.roll_call.has_ballots:
        return composer.say("rollcall.not_listed", who=filters.person.name)
    return None


def _as_then(composer: Composer, answer: RollCallList) -> Filters:
    """The filters, their member with the party of the ballots shown, or else of the time asked about."""
    filters = answer.question.filters
    ballots = [entry.ballot for entry in answer.entries if entry.ballot]
    if ballots or not filters.person:
        return text.as_voted(filters, ballots)
    days = [entry.roll_call.day for entry in answer.entries] or [answer.question.subject.day]
    months = [month_of_day(date.fromisoformat(day)) for day in days if day]
    period = Period(min(months), max(months)) if months else answer.period
    return replace(filters, person=composer.as_in(filters.person, period)) if period else filters


def _heading(composer: Composer, answer: RollCallList) -> str:
    say = composer.say
    subject = answer.question.subject
    filters = _as_then(composer, answer)
    parts = [
        answer.label,
        say.plain("step.round_alone", round=subject.round) if subject.round else "",
        say.day(subject.day) if subject.day else "",
        composer.subject(filters) if filters.names_people else "",
        say.period(answer.period) if answer.period else "",
    ]
    return " · ".join(filter(None, parts)) or say.plain("rollcall.latest")


def _deciding_ballots(composer: Composer, answer: RollCallList, *, with_names: bool) -> Lines:
    """How the member asked about voted on the bill itself. A vote on procedure would pass for that."""
    say, question = composer.say, answer.question
    if not (question.filters.person and question.subject.names_bills):
        return []
    lines: Lines = []
    for entry in answer.entries:
        held, ballot = entry.roll_call, entry.ballot
        is_deciding = held.reading.step in DECIDING and not held.committee
        if not (is_deciding and held.is_nominal and held.has_ballots and held.reading.is_consistent):
            continue
        facts = [
            say("votes.voted", vote=text.vote_name(composer, ballot.vote))
            if ballot
            else say("rollcall.no_ballot"),
            subjects.number_shown(composer, held),
            entry.popular_name if with_names else None,
            text.step_name(composer, held),
            say.day(held.day),
        ]
        lines.append(say("rollcall.deciding_ballot", facts=joined(facts)))
    return lines


def _list(composer: Composer, answer: RollCallList) -> Reply:
    say, question, page = composer.say, answer.question, answer.page
    follow = composer.follow_button(answer.target) if answer.target else None
    themes = composer.button(
        "rollcall", say.plain("rollcall.themes_typed"), label=say.plain("rollcall.by_theme")
    )
    source = text.source_line(composer, answer.origins)
    if not answer.entries:
        loaded = [composer.votes_loaded(origin.loaded) for origin in answer.origins]
        none = say("rollcall.none", what=_heading(composer, answer))
        lines = [none, *loaded, say("rollcall.hint"), "", source]
        return Reply(lines, [[follow, themes]])
    shown = [entry.roll_call for entry in answer.entries]
    bills = {entry.popular_name or entry.roll_call.title for entry in answer.entries}
    is_one_bill = len(bills) == 1 and bool(shown[0].title)
    notes = text.bill_notes(composer, shown)
    title = "rollcall.title" if answer.leads_with_deciding and not notes else "rollcall.plain_title"
    body: Lines = [
        say(title, what=_heading(composer, answer), count=page.count),
        *_deciding_ballots(composer, answer, with_names=not is_one_bill),
        say("rollcall.pick_for_names") if question.side or question.split is Split.NAMES else None,
        *notes,
        say("rollcall.summary", title=shown[0].title) if is_one_bill else None,
        text.rewritten_note(composer, shown),
    ]
    for place, entry in enumerate(answer.entries, page.offset + 1):
        house = say.house(entry.roll_call.house) + " · " if len(answer.origins) > 1 else ""
        line = f"{place}. {house}" + text.entry(
            composer, entry.roll_call, entry.ballot, with_title=not is_one_bill
        )
        # The first entry belongs to the opening paragraph, which is all that is shown beside another answer.
        body += ["\n" + line] if place == page.offset + 1 else ["", line]
        body.append(_asked_about(composer, entry, question.filters))
    footer = [
        "",
        composer.page_line(page),
        say("rollcall.cut", count=search.MOST_FOUND) if answer.is_cut else None,
        None if question.subject.has_topic or question.subject.day else say("rollcall.hint"),
        source,
    ]
    split = _flags(question)
    cards = numbered_buttons(composer, shown, page, question.filters, split)
    turners = composer.turners(page, "rollcall", spell_subject(question.subject), question.filters, split)
    return Reply([*body, *footer], [cards, turners, [follow, None if question.subject.has_topic else themes]])


def _card_heading(composer: Composer, card: RollCallCard) -> Lines:
    say, held = composer.say, card.entry.roll_call
    names = [subjects.number_shown(composer, held), card.entry.popular_name]
    name = " · ".join(filter(None, names)) or say.plain("button.rollcall")
    where = joined([say.house(held.house), held.committee, say.day(held.day), text.step_name(composer, held)])
    return [say("rollcall.card", name=name, where=where), *text.bill_notes(composer, [held])]


def _subject_matter(composer: Composer, card: RollCallCard) -> Lines:
    say, held = composer.say, card.entry.roll_call
    return [
        say("rollcall.last_deciding", count=card.other_roll_calls) if card.other_roll_calls else None,
        say("rollcall.summary", title=held.title) if held.title else None,
        text.rewritten_note(composer, [held]),
        say("rollcall.themes_of", themes="; ".join(card.themes)) if card.themes else None,
        "",
        say("rollcall.opening", text=held.opening) if held.opening else None,
        say("rollcall.record", text=held.question) if held.question else None,
    ]


def _facts(composer: Composer, card: RollCallCard) -> Lines:
    say, held = composer.say, card.entry.roll_call
    stated, own = held.stated_score, _own_ballot(composer, card)
    sides = text.sides(composer, held) if held.score else None
    lines: Lines = [
        *_card_heading(composer, card),
        own or _asked_about(composer, card.entry, card.question.filters),
        sides if own else None,  # After "votou contra?", a bare "Sim" would read as the answer.
        *_subject_matter(composer, card),
        "",
        joined([text.kind(composer, held), text.result(composer, held), text.government(composer, held)]),
        None if held.reading.outcome else say("outcome.unknown"),
    ]
    if held.score:
        lines += [None if own else sides, text.majority(composer, held)]
    if card.quorum:
        lines.append(say("rollcall.quorum", **vars(card.quorum)))
    if stated and held.score:
        lines.append(say("rollcall.stated", yes=stated.yes, no=stated.no))
    if card.whole.votes:
        lines += ["", say("rollcall.whole", votes=text.counted(composer, card.whole))]
    return lines


def _own_ballot(composer: Composer, card: RollCallCard) -> Markup | None:
    ballot = card.entry.ballot
    if not ballot:
        return None
    voter = composer.who(replace(ballot.voter, party=ballot.party))
    return joined([voter, text.ballot_facts(composer, ballot)])


def _groups(composer: Composer, card: RollCallCard) -> Lines:
    say = composer.say
    lines: Lines = [say("rollcall.by_state" if card.is_by_state else "rollcall.by_party")]
    for count in card.groups:
        group = count.group or say.plain("rollcall.no_state" if card.is_by_state else "rollcall.no_party")
        advised = say("rollcall.advised", vote=say(f"votes.{count.guidance}")) if count.guidance else ""
        lines.append(say("rollcall.group", group=group, votes=text.counted(composer, count), advised=advised))
    return lines


def _names(composer: Composer, card: RollCallCard) -> Lines:
    filters = card.question.filters
    lines: Lines = []
    for vote, voters in groupby(card.page.of(card.voters), lambda voter: voter.vote):
        names = joined((_tagged_name(voter, filters) for voter in voters), ", ")
        lines.append(composer.say("rollcall.names", vote=text.vote_name(composer, vote), names=names))
    is_unlisted = card.question.side is Side.ABSENT and not rules_of(card.origin.house).lists_absentees
    nobody = composer.say("rollcall.none_known_absent" if is_unlisted else "rollcall.no_names")
    return [*(lines or [nobody]), composer.page_line(card.page)]


def _tagged_name(voter: Voter, filters: Filters) -> str:
    """A voter's name with their party and state, less whichever the question has already named."""
    party = "" if filters.party else voter.party
    state = "" if filters.state == voter.state else voter.state
    tags = "-".join(filter(None, [party, state]))
    name = clip(voter.name, LONGEST_NAME)
    return f"{name} ({clip(tags, LONGEST_TAGS)})" if tags else name


def _which_side(composer: Composer, card: RollCallCard) -> Lines:
    """It names nobody, since either list could be taken for the side that was asked about."""
    held = card.entry.roll_call
    return [
        *_card_heading(composer, card),
        text.sides(composer, held),
        composer.say("rollcall.which_side"),
        composer.say("rollcall.whole", votes=text.counted(composer, card.whole)),
        _asked_about(composer, card.entry, card.question.filters),
        "",
        *_subject_matter(composer, card),
    ]


def _side_buttons(composer: Composer, card: RollCallCard) -> list[Button | None]:
    held, filters = card.entry.roll_call, replace(card.question.filters, person=None)
    return [
        card_button(
            composer, held, composer.say.plain(f"rollcall.show_{side}"), filters, f"{Split.NAMES} {side}"
        )
        for side in (Side.YES, Side.NO)
    ]


def _card_buttons(composer: Composer, card: RollCallCard) -> Keyboard:
    held = card.entry.roll_call
    filters = replace(card.question.filters, person=None)
    target = subjects.bill_target(held)
    about_bill = [bill_button(composer, held), composer.follow_button(target) if target else None]
    if not card.whole.votes:
        return [about_bill]
    splits = [
        card_button(composer, held, composer.say.plain(f"rollcall.show_{split}"), filters, split)
        for split in (Split.PARTIES, Split.STATES, Split.NAMES, Split.FILE)
        if split is not card.split or card.question.side
    ]
    if card.split is Split.SIDES:
        return [_side_buttons(composer, card), splits, about_bill]
    if card.split is Split.NAMES:
        turners = composer.turners(card.page, "rollcall", *_address(held, filters), _flags(card.question))
        return [turners, splits, about_bill]
    groups = [
        card_button(
            composer,
            held,
            group,
            replace(filters, state=group) if card.is_by_state else replace(filters, party=group),
        )
        for group in card.reachable_groups[:MOST_GROUP_BUTTONS]
    ]
    return [*in_rows(groups if card.question.split else [], GROUP_BUTTONS_PER_ROW), splits, about_bill]


def _absence_note(composer: Composer, card: RollCallCard) -> Markup | None:
    if not card.whole.votes or rules_of(card.origin.house).lists_absentees:
        return None
    is_asked = card.question.side is Side.ABSENT
    return composer.say("rollcall.absent_inferred" if is_asked else "rollcall.absent_unlisted")


def _file(composer: Composer, card: RollCallCard) -> Attachment:
    held = card.entry.roll_call
    about = {
        "house": held.house,
        "roll_call_id": held.code,
        "day": held.day,
        "bill": subjects.number_shown(composer, held),
    }
    rows = [
        about | asdict(voter) | {"vote": composer.say.plain(f"votes.{voter.vote.name.lower()}")}
        for voter in card.voters
    ]
    return csv_file(composer, f"{held.house} {held.code}", rows)


def _card(composer: Composer, card: RollCallCard) -> Reply:
    say, held = composer.say, card.entry.roll_call
    rules = rules_of(held.house)
    page = safe_url(rules.bill_page.format(held.bill_id)) if held.bill_id else ""
    footer = [
        "",
        _absence_note(composer, card),
        joined(
            [
                say("rollcall.code", code=held.code),
                say("rollcall.page", url=Markup.escape(page)) if page else None,
            ]
        ),
        text.source_line(composer, [card.origin]),
    ]
    lines = _facts(composer, card)
    buttons = _card_buttons(composer, card)
    if not card.groups:
        return Reply([*lines, *footer], buttons)
    if card.split is Split.SIDES:
        return Reply([*_which_side(composer, card), *footer], buttons)
    if card.split is Split.FILE and card.voters:
        return Reply([*lines, *footer], buttons, file=_file(composer, card))
    body = _groups(composer, card) if card.split in (Split.PARTIES, Split.STATES) else _names(composer, card)
    is_paged = card.split is Split.NAMES and card.page.pages > 1
    chart = roll_call_chart(composer, card) if held.is_nominal and not is_paged else None
    return Reply([*lines, "", *body, *footer], buttons, chart)


def followed(composer: Composer, target: str) -> Reply:
    """The answer to following a bill or a theme."""
    key = "rollcall.theme_followed" if target.startswith(subjects.THEME) else "rollcall.followed"
    votes = composer.button("rollcall", target, label=composer.say.plain("rollcall.so_far"))
    return Reply(
        [composer.say(key, what=composer.target(target))], [[votes, composer.button("unfollow", target)]]
    )


def _themes(composer: Composer, answer: Themes) -> Reply:
    buttons = [
        composer.button("rollcall", subjects.theme_target(theme), label=theme) for theme in answer.themes
    ]
    return Reply([composer.say("rollcall.pick_theme")], in_rows(buttons, THEME_BUTTONS_PER_ROW))
