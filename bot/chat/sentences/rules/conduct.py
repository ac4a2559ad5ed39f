"""How people vote in general: turnout, loyalty and allies."""

from dataclasses import replace
from itertools import pairwise

from bot.answers.filters import Filters
from bot.chat.parsing.amounts import spell_amounts
from bot.chat.parsing.vocabulary import mentions
from bot.chat.sentences.amounts import amounts_in
from bot.chat.sentences.context import Context
from bot.chat.sentences.lexicon import Kind, listed
from bot.chat.sentences.reading import CONDUCT, Reading
from bot.chat.sentences.rules.inheriting import within_the_last
from bot.chat.sentences.rules.leftovers import refuse_doubtful
from store.text import fold

_OF_DEPARTURES = ("absence", "dissent")  # Measures whose roll calls can be listed.


def follows_a_party(context: Context) -> bool:
    """Whether it asks about loyalty by the party's name, as "Fulana segue o PT?" does."""
    sentence = context.sentence
    verbs = [
        mark
        for mark in sentence.cues("follow", "voting", "against")
        if sentence.at(mark.span.start) in listed("goes_with")
    ]
    subjects = [*sentence.marked(Kind.NAME), *sentence.cues("he", "she")]
    if not (subjects and verbs and context.people) or sentence.marked(Kind.BILL):
        return False
    is_hers = any(
        context.fits(context.people[0], mark)
        for mark in sentence.marked(Kind.PARTY)
        if mark.span.start > verbs[0].span.start
    )
    return is_hers and subjects[0].span.stop <= verbs[0].span.start


def _asks_with_whom(context: Context) -> bool:
    return bool(context.voters().person) and ("com", "quem") in pairwise(context.sentence.texts)


def _measure(context: Context) -> str:
    has = context.has
    if measure := next(filter(has, CONDUCT), ""):
        return measure
    last = context.last
    if last and last.is_of_conduct and context.sentence.marked(Kind.LEAST_PERCENT, Kind.MOST_PERCENT):
        return min(last.flags.intersection(CONDUCT))
    parties = [mark.tag for mark in set(context.sentence.marked(Kind.PARTY))]
    if has("against") and has("most", "least") and len(parties) == 2 and parties[0] == parties[1]:
        return "dissent"  # "Quem do PT mais vota contra o PT?"
    if follows_a_party(context):
        return "dissent" if has("against") else "loyalty"
    if (
        has("loses")
        and (has("voting") or not {"sessao", "sessoes"}.isdisjoint(context.sentence.texts))
        and not has("outcome", "bill")
    ):
        return "absence"
    is_of_ballots_cast = (
        has("voting")
        and has("who")
        and has("most", "least")
        and not (context.unknown or _asks_with_whom(context))
    )
    is_of_their_sense = has("similar", "ideology", "in_favour", "against", "outcome", "bill")
    return "turnout" if is_of_ballots_cast and not is_of_their_sense else ""


def _is_of_one_roll_call(context: Context) -> bool:
    has = context.has
    points_back = has("that") or (context.last_argument("rollcall") and not context.sentence.periods)
    is_of_the_last = (
        (has("who") or context.sentence.at(0) in ("algum", "did"))
        and points_back
        and not has("most", "least")
    )
    return bool(context.sentence.marked(Kind.BILL, Kind.DAY) or is_of_the_last)


def _asks_for_the_latest(context: Context) -> bool:
    """As "quais as últimas votações de que ela participou?" does."""
    sentence = context.sentence
    return any(
        sentence.has_at(mark.span.stop, "voting")
        and sentence.at(mark.span.start - 1) not in listed("preposition")
        for mark in sentence.cues("recent")
    )


def _asks_which_votes(context: Context) -> bool:
    """As "em quais votações?" and "quando faltou?" do. A share of the roll calls does not tell."""
    is_opened_so = context.sentence.at(0) in ("quais", "quando", "when")
    return is_opened_so or context.has("which_votes", "day") or _asks_for_the_latest(context)


def _are_apart(context: Context) -> bool:
    """ "Fulana e Beltrano divergem?" is about each other, and not about their parties."""
    is_of_parties = not {"partido", "party", "bancada"}.isdisjoint(context.sentence.texts)
    return (
        len(context.people) == 2
        and context.has("dissent")
        and not (is_of_parties or context.has("most", "least"))
    )


def _not_asked(context: Context, measure: str) -> set[str]:
    """In "quem trai mais o partido", the party is each one's own."""
    words = context.sentence.phrase(range(len(context.sentence.words)))
    starts = [cue.span.stop for cue in context.sentence.cues(measure) if measure in ("loyalty", "dissent")]
    is_their_own = any(
        word in ("partido", "party") and before not in ("por", "by")
        for start in starts
        for before, word in pairwise(words[start - 1 :])
    )
    return {"parties"} if is_their_own else set()


def conduct(context: Context) -> Reading | None:
    has, measure = context.has, _measure(context)
    if (
        not measure
        or _is_of_one_roll_call(context)
        or _are_apart(context)
        or (_asks_for_the_latest(context) and measure not in _OF_DEPARTURES)
        or (has("spending") and has("how_much"))
    ):
        return None
    is_ranking = has("who", "most", "least", "ranking", "best", "worst", "how_many") and not context.people
    is_ranking &= not has("how_many") or has("members")
    filters = context.voters(is_of_everyone=is_ranking)
    if is_ranking and context.last and context.last.command == "start":
        filters = within_the_last(context, filters)
    if context.last and context.last.is_of_conduct and not has(*CONDUCT, "voting"):
        filters, is_ranking = context.last.filters if context.is_bare else filters, True
    if context.last and context.last.is_of_conduct and (context.goes_on or has("he", "she")):
        filters = replace(filters, when=filters.when or context.last.filters.when)
    # Alone, only the words that the command takes ask for a list of names: "presença", but not "presente".
    is_terse = mentions(context.sentence.text, frozenset(CONDUCT)) and not context.unknown
    if not (
        is_ranking
        or is_terse
        or filters.names_people
        or context.groupings
        or context.goes_on
        or has("he", "she", "members")
    ):
        return None
    refuse_doubtful(context)
    flags = {measure}
    context.unused = [] if follows_a_party(context) else context.unused
    if not filters.person:
        flags |= {"parties", "states"} & set(context.groupings) - _not_asked(context, measure)
        is_worst = has("worst") if measure in ("turnout", "loyalty") else has("best")
        if (has("least") or is_worst) != has("negation"):
            flags.add("least")
    for grouping, named in (("parties", context.parties), ("states", context.states)):
        if len(named) > 1 and not filters.person:
            flags, filters, context.unused = {measure, grouping}, replace(filters, party="", state=""), []
    percentages = amounts_in(context.sentence, (Kind.LEAST_PERCENT, Kind.MOST_PERCENT))
    if percentages.least_cents is None and percentages.most_cents is not None:
        flags.add("least")
    reading = Reading(
        "top", filters, frozenset(flags), amounts="" if filters.person else spell_amounts(percentages)
    )
    if filters.person and measure in _OF_DEPARTURES and _asks_which_votes(context):
        reading = Reading("votes", filters, frozenset({measure}))
    if has("he", "she") and not filters.person:
        raise context.ask_who(reading)
    return reading


def ideology(context: Context) -> Reading | None:
    has, people = context.has, context.people
    if context.sentence.marked(Kind.BILL):
        return None
    if has("issues") and not context.unknown and not people:
        return Reading("topics", Filters(house=context.own_filters.house))
    if _are_apart(context) or (
        len(people) > 1 and has("voting", "ideology") and has("similar", "compare", "ideology")
    ):
        flags = frozenset(() if has("spending") else {"agreement"})
        return Reading("compare", Filters(people[0]), flags, against=Filters(people[1]))
    if not (has("ideology") or (has("voting") and (has("similar", "map") or _asks_with_whom(context)))):
        return None
    if has("spending"):
        return None
    refuse_doubtful(context)
    context.unused = [
        words for words in context.unused if not listed("wing").intersection(fold(words).split())
    ]
    return Reading("ideology", replace(context.voters(), when=None))
