"""What a ranking takes from the answer before it."""

from dataclasses import replace

from bot.answers.filters import Filters
from bot.chat.sentences.context import Context
from bot.chat.sentences.lexicon import listed
from bot.chat.sentences.reading import Reading
from store.facts.states import REGIONS
from store.months import Period, year_of


def of_the_last_two(context: Context) -> Reading | None:
    """After a comparison, or one's spending and then another's, "quem gastou mais?" is about the two."""
    has, sentence, last = context.has, context.sentence, context.last
    if not last or context.groupings or has("members", "everything"):
        return None
    own = replace(context.own_filters, house="") if has("monthly") else context.own_filters  # "Por deputado".
    if last.command == "compare" and last.against and own == Filters() and not has("ranking"):
        return last
    rival = context.memory.rival(context.composer)
    if not rival or sentence.names or context.names_a_group or context.categories or sentence.periods:
        return None
    is_of_a_change = has("growth", "fall") and rival.when != last.filters.when
    is_per_member = has("monthly") and has("asks") and not has("who")
    is_comparative = sentence.texts[-1] in ("mais", "menos", "more", "less")
    if has("they", "among_them") or is_of_a_change or is_per_member or is_comparative:
        return Reading("compare", rival, against=last.filters)
    return None


def within_the_last(context: Context, filters: Filters) -> Filters:
    """After a party's spending, "quem mais gastou?" is about the same."""
    last = context.last
    if (
        not last
        or not context.is_a_fragment
        or filters.names_people
        or context.has("everything", "ranking", "members")
    ):
        return filters
    if last.command == "spending" and "gastou" in context.sentence.texts:
        filters = replace(filters, when=filters.when or last.filters.when)
    if last.command in ("spending", "start") and not last.filters.person:
        return replace(filters, house=last.filters.house, party=last.filters.party, state=last.filters.state)
    return filters


def split_of_the_last(context: Context, filters: Filters, grouping: str) -> Filters:
    """After a group's spending, "qual estado mais gastou?" splits the same sum. "Gasta" asks in general."""
    last = context.last
    if not last or last.command not in ("spending", "top") or last.filters.person or last.is_of_conduct:
        return filters
    is_past = not listed("past_of_money").isdisjoint(context.sentence.texts)
    is_of_the_same = is_past and filters == Filters() and not context.has("everything")
    return without_filter_of(grouping, last.filters) if is_of_the_same else filters


def without_filter_of(grouping: str, filters: Filters) -> Filters:
    """A list of parties within one party would have one line."""
    when = filters.when
    match grouping:
        case "parties":
            return replace(filters, person=None, party="")
        case "states" if filters.state in REGIONS:
            return filters
        case "states" | "regions":
            return replace(filters, person=None, state="")
        case "houses":
            return replace(filters, person=None, house="")
        case "categories":
            return replace(filters, category="")
        case "years" if isinstance(when, Period) and year_of(when.first) == year_of(when.last):
            return replace(filters, when=None)
    return filters
