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
    if len(context.memory.alongside) > 1 and last.command == "spending" and context.is_bare:
        return last  # Of three or more, each one's figure is shown again.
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
    """After a party's spending, "quem mais gastou?" is about the same. "Gasta" asks in general."""
    last, sentence = context.last, context.sentence
    if not last or last.command not in ("start", "spending") or context.has("everything", "nation"):
        return filters
    before = last.filters
    if _asks_for_its_members(context, last):
        return replace(before, house=filters.house or before.house)
    is_a_new_list = any(  # As "ranking" is, and "o campeão" is not.
        not sentence.has_at(mark.span.start, "most") for mark in sentence.cues("ranking")
    )
    if filters.names_people or is_a_new_list or context.has("members"):
        return filters
    if last.command == "spending" and not context.is_a_fragment:
        return filters
    if last.command == "spending" and "gasta" not in sentence.texts:
        filters = replace(filters, when=filters.when or before.when)
        if not (filters.category or filters.cnpj or context.has("total", "any_kind")):
            filters = replace(filters, category=before.category)
    if before.person:
        return filters
    return replace(filters, house=before.house, party=before.party, state=before.state)


def _asks_for_its_members(context: Context, last: Reading) -> bool:
    """After a group's sum, "quais deputados gastaram mais?" or "me dá o ranking"."""
    before, own = last.filters, replace(context.own_filters, house="", cnpj=context.cnpj)
    is_within_it = context.adds_no_filter or (own == Filters() and bool(before.party or before.state))
    if last.command != "spending" or before.person or not is_within_it:
        return False
    is_past = not listed("past_of_money").isdisjoint(context.sentence.texts)
    is_asked = is_past if context.has("members") else context.has("ranking") and context.is_a_fragment
    return is_asked and not context.has("total", "any_kind", "ever")


def split_of_the_last(context: Context, filters: Filters, grouping: str) -> Filters:
    """After a group's spending, "qual estado mais gastou?" splits the same sum. "Gasta" asks in general."""
    last = context.last
    if not last or last.command not in ("spending", "top") or last.filters.person or last.is_of_conduct:
        return filters
    is_past = not listed("past_of_money").isdisjoint(context.sentence.texts)
    is_of_the_same = is_past and context.adds_no_filter and not context.has("everything")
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
