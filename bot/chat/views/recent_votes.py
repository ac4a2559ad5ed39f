"""The latest votes of a member or a house, in words."""

from dataclasses import replace

from bot.answers.voting.recent import Pick, RecentVotes
from bot.chat.composer import Composer
from bot.chat.query import Query
from bot.chat.reply import Reply
from bot.chat.views import votes as text
from bot.chat.views.conduct import share_line
from bot.chat.views.roll_calls import numbered_buttons


def recent_votes(composer: Composer, found: RecentVotes) -> Reply:
    say, question, house = composer.say, found.question, found.origin.house
    filters = found.origin.naming(question.filters)
    what = [
        composer.subject(text.as_voted(filters, found.ballots)),
        say.plain("votes.surprises") if question.only_surprises else "",
        say.plain(f"votes.only_{question.only}") if question.only else "",
    ]
    own = found.turnout or found.loyalty
    days = (
        say.period(own.period) if own and question.only else "–".join(map(say.day, dict.fromkeys(found.days)))
    )
    entries = [text.entry(composer, held) for held in found.roll_calls]
    entries += [
        text.entry(composer, cast.roll_call, cast, with_name=not filters.person) for cast in found.ballots
    ]
    lines = [
        say("votes.title", what=" · ".join(filter(None, what)), days=days),
        say("votes.last_week", day=found.origin.last_day) if question.only_last_week else None,
        share_line(composer, own) if own else None,
        say(f"votes.listed_{question.only}", count=found.page.count) if question.only else None,
        *(f"\n{place}. " + entry for place, entry in enumerate(entries, found.page.offset + 1)),
        "",
        *text.bill_notes(composer, found.shown),
        text.rewritten_note(composer, found.shown),
        say("votes.symbolic_count", count=found.symbolic_votes) if found.symbolic_votes else None,
        text.source_line(composer, [found.origin]),
    ]
    flags = {"surprises": question.only_surprises, "week": question.only_last_week}
    flags |= {question.only: True} if question.only else {}
    asked = Query(filters, flags=frozenset(flag for flag, is_set in flags.items() if is_set))
    surprises = composer.button(
        "votes",
        replace(asked, flags=asked.flags - set(Pick)),
        "surprises",
        label=say.plain("votes.surprises"),
    )
    others = [
        None if question.only_surprises else surprises,
        composer.button("ideology", replace(filters, when=None)),
        composer.button("topics", house),
    ]
    cards = numbered_buttons(composer, found.shown, found.page)
    return Reply(lines, [cards, composer.turners(found.page, "votes", asked), others])
