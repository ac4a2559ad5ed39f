"""Loyalty and turnout in words."""

from dataclasses import replace

from markupsafe import Markup

from bot.answers.filters import Amounts
from bot.answers.voting.conduct import ConductQuestion, ConductRanking, OwnShare, Standing
from bot.chat.composer import Composer
from bot.chat.parsing.amounts import spell_amounts
from bot.chat.query import Query, spell
from bot.chat.reply import Attachment, Button, Keyboard, Lines, Reply, joined
from bot.chat.views import votes as text
from bot.chat.views.vote_bars import conduct_chart
from bot.chat.views.vote_files import csv_file
from store.facts import STATES
from store.votes.counts import Grouping, Measure

GROUPINGS = {Grouping.PARTY: "parties", Grouping.STATE: "states"}  # With the flag that asks for each.
SHARE_DIGITS = 4
MOST_PROFILES = 3
WHOLE = 10_000  # A percentage is typed as an amount is, and so is read in hundredths.


def share_line(composer: Composer, own: OwnShare) -> Markup:
    say = composer.say
    share = own.count / own.out_of
    return joined(
        [
            say(f"{own.measure}.own", count=own.count, out_of=own.out_of, share=share, period=own.period),
            say("turnout.own_excused", count=own.excused) if own.excused else None,
            say("turnout.median", share=own.median) if own.median is not None else None,
            say("turnout.caveat") if own.measure is Measure.TURNOUT else None,
            say("turnout.own_estimated") if own.is_estimated else None,
            say("turnout.no_presiding") if own.lacks_presiding else None,
        ],
        " ",
    )


def _name(composer: Composer, standing: Standing) -> str:
    """The name of a member, party or state. A member has the parties of the period, not today's."""
    parties = "/".join(standing.parties)
    if standing.legislator:
        return composer.who(replace(standing.legislator, party=parties))
    return parties or STATES.get(standing.state, standing.state)


def _query(question: ConductQuestion) -> str:
    flags = [
        question.measure.value,
        GROUPINGS.get(question.grouping),
        "least" if question.is_least_first else None,
    ]
    ends = (
        None if end is None else round(end * WHOLE) for end in (question.least_share, question.most_share)
    )
    query = Query(question.filters, flags=frozenset(flag for flag in flags if flag), places=question.places)
    return f"{spell_amounts(Amounts(*ends))} {spell(query)}".strip()


def _count_line(composer: Composer, found: ConductRanking) -> Markup | None:
    question = found.question
    if not question.is_bounded:
        return None
    most = 1 if question.most_share is None else question.most_share
    name = composer.say(f"{question.measure}.name")
    return composer.say(
        "conduct.within", name=name, least=question.least_share or 0, most=most, count=found.page.count
    )


def _notes(composer: Composer, found: ConductRanking) -> Lines:
    say, measure = composer.say, found.question.measure
    return [
        say("turnout.median", share=found.median) if found.median is not None else None,
        joined([say(f"{measure}.meaning", count=found.fewest_votes), say(f"{measure}.caveat")], " "),
        say("turnout.estimated") if any(standing.is_estimated for standing in found.standings) else None,
        say("turnout.no_presiding") if found.lacks_presiding else None,
        text.source_line(composer, [found.origin]),
    ]


def _file(composer: Composer, found: ConductRanking) -> Attachment:
    say, measure = composer.say, found.question.measure
    rows = [
        {
            "place": standing.place,
            "house": found.origin.house,
            "period": say.period(standing.period if found.is_of_fewer_months(standing) else found.period),
            "legislator_id": standing.legislator.code if standing.legislator else "",
            "name": standing.legislator.name if standing.legislator else "",
            "party": "/".join(standing.parties),
            "state": standing.state,
            f"{measure}_count": standing.count,
            f"{measure}_out_of": standing.out_of,
            "share": round(standing.share, SHARE_DIGITS),
            **({"is_estimated": standing.is_estimated} if measure is Measure.TURNOUT else {}),
        }
        for standing in found.standings
    ]
    return csv_file(composer, f"{say.plain(f'{measure}.name')} {found.origin.house}", rows)


def _own_lines(composer: Composer, found: ConductRanking) -> Lines:
    """Asked about one member, the answer about them comes before their place among the others."""
    say = composer.say
    measure = found.question.measure
    person = found.question.filters.person
    for own in found.standings:
        if person and own.legislator == person:
            share = say(f"{measure}.own", **vars(own))
            estimated = say("turnout.own_estimated") if own.is_estimated else None
            return [
                say("conduct.own_title", who=_name(composer, own), name=say(f"{measure}.name")),
                joined([share, estimated, say("turnout.median", share=found.median)], " "),
                "",
            ]
    return []


def _standing_line(composer: Composer, found: ConductRanking, standing: Standing, name: str) -> Markup:
    say, person = composer.say, found.question.filters.person
    pointer = "👉 " if person and standing.legislator == person else ""
    about = "≈" if standing.is_estimated and say.percent(standing.share)[0].isdigit() else ""
    line = say(f"{found.question.measure}.line", name=name, pointer=pointer, about=about, **vars(standing))
    months = say("conduct.own_months", period=standing.period) if found.is_of_fewer_months(standing) else None
    excused = say("counted.excused", count=standing.excused) if standing.excused else None
    return joined([line, months, excused])


def ranking(composer: Composer, found: ConductRanking) -> Reply:
    say = composer.say
    measure = found.question.measure
    person = found.question.filters.person
    filters = replace(found.question.filters, person=None, house=found.origin.house)
    if person:
        filters = replace(filters, when=found.period)
    question = replace(found.question, filters=filters, wants_file=False)
    order = "least" if question.is_least_first else "most"
    title = say(
        "conduct.title", name=say(f"{measure}.{order}"), what=composer.subject(filters), period=found.period
    )

    def variant(label: str, asked: ConductQuestion, extra: str = "") -> Button:
        return composer.button("top", _query(asked), extra, label=say.plain(label))

    if found.question.wants_file:
        back = variant("button.top", question)
        return Reply([title, "", *_notes(composer, found)], [[back]], file=_file(composer, found))
    names = [_name(composer, standing) for standing in found.standings]
    together = None
    if found.group_share is not None:
        together = say("conduct.together", name=say(f"{measure}.name"), share=found.group_share)
    lines: Lines = [*_own_lines(composer, found), title, together, _count_line(composer, found), ""]
    for name, standing in zip(names, found.standings, strict=True):
        lines.append(_standing_line(composer, found, standing, name))
    turned = replace(question, is_least_first=not question.is_least_first)
    groupings = [
        variant(f"conduct.by_{grouping}", replace(question, grouping=grouping))
        for grouping in Grouping
        if grouping is not question.grouping
    ]
    profiles = [
        composer.button(
            "profile", standing.legislator.ref, label=f"{standing.place}. {standing.legislator.name}"
        )
        for standing in ([] if person else found.standings[:MOST_PROFILES])
        if standing.legislator
    ]
    buttons: Keyboard = [
        profiles,
        composer.turners(found.page, "top", _query(question)),
        groupings,
        [variant("conduct.turn", turned), variant("rollcall.show_csv", question, "csv")],
    ]
    chart = None if question.is_bounded else conduct_chart(composer, found, names, composer.subject(filters))
    return Reply([*lines, composer.page_line(found.page), "", *_notes(composer, found)], buttons, chart)
