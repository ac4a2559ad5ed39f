"""One legislator's card, and their spending beside their colleagues' in a sentence."""

from dataclasses import replace

from markupsafe import Markup

from bot.answers.filters import Filters
from bot.answers.overview import Overview
from bot.answers.spending.rates import Basis
from bot.answers.spending.summary import NonSpender, Summary
from bot.answers.spending.totals import Total
from bot.answers.voting.conduct import OwnShare
from bot.chat.composer import Composer
from bot.chat.reply import Keyboard, Lines, Reply, joined, safe_url
from bot.chat.views import figures, links, summary, votes
from store.facts import HOUSES, STATES
from store.people.legislators import Legislator, Standing

PROFILE_LINK = "profile-"  # Without it, a deep link opens their spending.
NEAR_TYPICAL = 0.05  # A difference smaller than this share is not worth a word like "more".


def link_payload(person: Legislator) -> str:
    return PROFILE_LINK + person.ref.replace(":", "_")


def seat_line(composer: Composer, person: Legislator) -> Markup:
    say, house = composer.say, HOUSES[person.house]
    # Someone who is known only by a name may be on the list of those in office under another.
    if person.standing is Standing.UNKNOWN or (person.standing is Standing.OUT and not person.portal_id):
        standing = say("profile.last_seen", month=person.seen_month) if person.seen_month else None
    else:
        standing = say("profile.in_office" if person.is_sitting else "profile.out_of_office")
    state = STATES.get(person.state) if house.is_brazilian else person.state
    return joined([say(f"profile.{house.level}", house=person.house), person.party, state, standing])


def peers_line(composer: Composer, found: Summary) -> Markup:
    say, rate, rank = composer.say, found.rate, found.rank
    if not rate or not isinstance(found.total, Total):
        total = figures.total_line(composer, found.total, found.filters)
        period = say.period(found.total.limits.period) if isinstance(found.total, Total) else None
        return joined([total, period])
    if not rate.cents and found.total.cents > 0:  # A mean of zero would hide what the open months hold.
        total = figures.total_line(composer, found.total, found.filters)
        return joined([total + ".", say("spending.only_open", period=rate.period)], " ")
    key = "profile.spent" if rate.basis is Basis.IN_OFFICE else "profile.spent_when_claiming"
    spent = say(key, cents=rate.cents, period=rate.period)
    if not rank:
        return spent + "."
    group = composer.subject(Filters(house=rank.peers.house, state=rank.peers.state))
    if rank.median_cents <= 0:
        return spent + say("profile.most_spend_nothing", group=group, count=rank.count)
    difference = rate.cents / rank.median_cents - 1
    side = _side_of_median(difference)
    key = "profile.among_peers_tied" if rank.tied > 1 else "profile.among_peers"
    return spent + say(
        key,
        tied=rank.tied,
        side=say(f"profile.{side}", share=abs(difference)),
        group=group,
        median=rank.median_cents,
        place=rank.place,
        count=rank.count,
    )


def _side_of_median(difference: float) -> str:
    if abs(difference) < NEAR_TYPICAL:
        return "near"
    return "above" if difference > 0 else "below"


def against_peers(composer: Composer, found: Summary | NonSpender) -> Reply:
    if isinstance(found, NonSpender) or not found.rank:
        reply = summary.summary(composer, found)
        has_spent = isinstance(found, Summary) and isinstance(found.total, Total)
        note = composer.say("profile.no_peers") if has_spent else None
        return replace(reply, lines=[*reply.lines[:1], note, *reply.lines[1:]])
    say, limits = composer.say, found.total.limits
    lines = [
        say("profile.peers_title", what=composer.subject(found.filters)),
        peers_line(composer, found),
        say("profile.peers_meaning"),
        *figures.limit_lines(composer, limits),
        "",
        figures.footer(composer, limits),
    ]
    buttons = [composer.button("spending", found.filters), composer.button("top", found.rank.peers)]
    return Reply(lines, [buttons])


def _spending(composer: Composer, found: Overview) -> Lines:
    say, spending = composer.say, found.spending
    if not spending:
        return [say("spending.no_house", house=found.person.house)]
    if spending.total.limits.unmatched:
        return [figures.total_line(composer, spending.total, spending.filters)]
    if not isinstance(spending.total, Total):
        return [say("profile.no_expenses", period=spending.total.limits.period)]
    lacking = list(dict.fromkeys(gap.category for gap in spending.total.limits.gaps))
    return [
        "💰 " + peers_line(composer, spending),
        figures.shortfall_line(composer, spending.total),
        say("profile.lacking", categories=lacking) if lacking else None,
    ]


def _cases(composer: Composer, found: Overview) -> Markup | None:
    spending = found.spending
    if not spending or not isinstance(spending.total, Total):
        return None
    if spending.open_cases is None:
        return composer.say("spending.not_scored")
    limits = spending.total.limits
    if spending.open_cases:
        return composer.say("profile.cases", count=spending.open_cases, period=limits.period)
    none = composer.say("profile.no_cases", period=limits.period)
    return joined([none, *figures.little_to_examine_lines(composer, limits)], " ")


def _share(composer: Composer, own: OwnShare | None) -> Markup | None:
    if not own or not own.out_of:
        return None
    say = composer.say
    about = say("profile.about") + " " if own.is_estimated else ""
    share = own.count / own.out_of
    line = say(
        f"profile.{own.measure}", about=Markup(about), share=share, count=own.out_of, period=own.period
    )
    return joined([line, say("profile.typical", share=own.median) if own.median is not None else None], " ")


def _votes(composer: Composer, found: Overview) -> Lines:
    say = composer.say
    if not (found.turnout or found.ballots):
        none = say("profile.no_votes") if found.votes_loaded.count else None
        return [joined(["🗳", none, composer.votes_loaded(found.votes_loaded)], " ")]
    return [
        _share(composer, found.turnout),
        say("turnout.caveat") if found.turnout else None,
        _share(composer, found.loyalty),
        "",
        say("profile.latest") if found.ballots else None,
        *(votes.brief(composer, cast) for cast in found.ballots),
    ]


def overview(composer: Composer, found: Overview) -> Reply:
    say = composer.say
    person = found.person
    page = safe_url(found.official_page)
    has_votes = bool(found.turnout or found.ballots)
    has_expenses = bool(found.spending and isinstance(found.spending.total, Total))
    link = Markup('<a href="{}">{}</a>').format(page, say("profile.page")) if page else None
    sources = [
        composer.credits(found.spending.total.limits.sources) if found.spending else None,
        votes.source_line(composer, [found.votes_origin]) if found.votes_origin and has_votes else None,
    ]
    namesakes_in = dict.fromkeys(other.house for other in found.namesakes)
    lines: Lines = [
        say("profile.title", name=person.name),
        seat_line(composer, person),
        *(say("profile.namesake", house=house) for house in namesakes_in),
        joined([say("profile.contact"), link], " ") if found.wants_contact else None,
        "",
        *_spending(composer, found),
        _cases(composer, found),
        links.summary_line(say, found.links),
        "",
        *_votes(composer, found),
        "",
        joined([link, composer.share_link(link_payload(person))]),
        joined(sources, " "),
    ]
    shown = {"spending": has_expenses, "votes": has_votes, "alerts": has_expenses, "links": bool(found.links)}
    buttons: Keyboard = [
        [composer.follow_button(person.ref)],
        [composer.button(command, person.ref) for command, is_shown in shown.items() if is_shown],
        [composer.button("profile", other.ref, label=say.house(other.house)) for other in found.other_seats],
        [composer.button("profile", other.ref, label=composer.who(other)) for other in found.namesakes],
    ]
    return Reply(lines, buttons)
