"""The votes on a bill, a subject or a day, and the latest votes."""

from dataclasses import replace

from bot.answers.filters import Filters
from bot.chat.sentences.context import Context
from bot.chat.sentences.lexicon import Kind, listed
from bot.chat.sentences.reading import Reading
from bot.chat.sentences.rules.leftovers import not_understood, refuse_doubtful
from bot.chat.sentences.rules.sides import is_an_aim, split_asked, states_an_aim
from bot.chat.sentences.sentence import Mark
from bot.chat.sentences.spelling import looks_like_a_verb
from store.text import fold
from store.votes import search

_BEFORE_A_SUBJECT = ("voting", "outcome", "in_favour", "against", "bill")
_BALLOTS = {"in_favour": "ayes", "against": "noes", "abstention": "abstention"}  # Cues, and their flags.
# Our own words, which may also say what a bill is about.
_CUES_IN_SUBJECTS = ("growth", "fall", "quota", "spending", "costs", "limit", "minimum")
_KINDS_IN_SUBJECTS = (Kind.CATEGORY, Kind.TOPIC, Kind.COMPANY, Kind.BRAND, Kind.UNUSABLE)


def _step(context: Context) -> str:
    return "" if {"urgencia", "urgency"}.isdisjoint(context.sentence.texts) else "urgencia"


def subject_of(context: Context) -> str:
    """The bill, day or words that the sentence asks about, which are then no longer unknown."""
    sentence = context.sentence
    day = sentence.first(Kind.DAY)
    if bills := sentence.values(Kind.BILL):
        numbered = [bill for bill in bills if "/" in bill]
        return " ".join(filter(None, [(numbered or bills)[0], _step(context), day]))
    return " ".join([*sentence.values(Kind.THEME), *_free_words(context), day]).strip()


def _free_words(context: Context) -> list[str]:
    sentence, db = context.sentence, context.composer.db
    start = min((mark.span.stop for mark in sentence.cues(*_BEFORE_A_SUBJECT)), default=0)
    runs = [run for run in context.unknown if run.start >= start]
    if not runs and (context.people or context.names_a_group or not context.has("voting")):
        runs = [run for run in context.unknown if search.by_words(db, sentence.phrase(run))]
    marks = [*sentence.marked(*_KINDS_IN_SUBJECTS), *sentence.cues(*_CUES_IN_SUBJECTS)]
    spans = [*runs, *(mark.span for mark in marks if mark.span.start >= start)]
    words = [
        fold(sentence.words[place].typed) for place in sorted({place for span in spans for place in span})
    ]
    # A verb is seldom the one that a bill's summary uses.
    kept = [
        word
        for word in words
        if word not in listed("particle") and (not looks_like_a_verb(word) or search.by_words(db, [word]))
    ]
    if kept:
        context.unknown = [run for run in context.unknown if run not in runs]
    return kept


def _takes_sides(context: Context) -> bool:
    has = context.has
    is_of_money = has("cases", "odd", "doubt", "something", "spending", "costs")
    return has("in_favour", "against") and (context.has_subject or has("who")) and not is_of_money


def _continues(context: Context) -> bool:
    sentence = context.sentence
    is_of_the_whole = (
        context.is_bare
        and not (sentence.question_cues or context.unknown)
        and (sentence.at(0) in ("quando", "when") or (context.goes_on and context.has("everything")))
    ) or (context.is_a_fragment and context.has("how_many") and not context.unknown)
    is_of_a_part = (
        context.has("in_favour", "against", "absence", "abstention", "dissent", "outcome")
        or sentence.marked(Kind.ROUND)
        or _step(context)
    )
    return bool(context.last_argument("rollcall") and (is_of_a_part or is_of_the_whole))


def _describes_a_bill(context: Context) -> bool:
    sentence = context.sentence
    about = [*context.unknown, *(mark.span for mark in sentence.marked(Kind.THEME, Kind.TOPIC))]
    return any(mark.span.stop <= span.start for mark in sentence.cues("bill") for span in about)


def _is_asked(context: Context) -> bool:
    has = context.has
    if bills := context.sentence.marked(Kind.BILL):
        is_in_passing = len(bills[0].span) == 1 and context.unknown
        return not is_in_passing or has(*_BEFORE_A_SUBJECT, "asks") or context.has_subject
    if has("spending") and (has("how_much", "most", "least") or not has("voting")):
        return False
    if not has("voting") and (context.sentence.bounds or len(context.sentence.periods) > 1):
        return False
    is_of_a_result = has("outcome") and (has("bill") or context.has_subject)
    return (
        has("voting")
        or bool(has("absence", "turnout") and context.sentence.marked(Kind.DAY))
        or is_of_a_result
        or _takes_sides(context)
        or _continues(context)
        or _describes_a_bill(context)
    )


def _unmark_sides_in_subject(context: Context) -> None:
    """In "violência contra a mulher", nobody's side is asked for."""
    sentence = context.sentence
    ends = {run.stop for run in context.unknown if search.by_words(context.composer.db, sentence.phrase(run))}
    for mark in sentence.cues("against"):
        if mark.span.start in ends and len(mark.span) == 1:
            sentence.unmark(mark)


def _groups_in_a_bills_name(context: Context) -> list[Mark]:
    """In "igualdade salarial entre homens e mulheres", nobody asks how the women voted."""
    sentence = context.sentence
    ends = [
        bill.span.stop
        for bill in sentence.marked(Kind.BILL)
        if sentence.at(bill.span.stop) in ("entre", "para", "between", "for")
    ]
    return [mark for mark in sentence.marked(Kind.UNUSABLE) if ends and mark.span.start > ends[0]]


def roll_calls(context: Context) -> Reading | None:
    has, sentence = context.has, context.sentence
    if not _is_asked(context):
        return None
    is_the_voter = any(sentence.has_at(name.span.stop, "voting") for name in sentence.names)
    is_of_a_side = has("in_favour", "against") or states_an_aim(context)
    if (
        has("who")
        and len(sentence.names) == 1
        and is_of_a_side
        and not (sentence.marked(Kind.BILL) or is_the_voter)
    ):
        # "Quem votou para cassar Fulano?" is about a vote on them.
        context.unknown = []
        return Reading(
            "rollcall", flags=frozenset({"sides"}), argument=sentence.at(sentence.names[0].span[-1])
        )
    _unmark_sides_in_subject(context)
    if states_an_aim(context) and sentence.marked(Kind.BILL) and not context.people:
        context.unknown = [run for run in context.unknown if not is_an_aim(context, run.start)]
    is_named, subject = bool(sentence.marked(Kind.BILL)), subject_of(context)
    if subject == _step(context) != "" and context.last_argument("rollcall"):
        subject = f"{context.last_argument('rollcall')} {subject}"
    is_of_who = has("who") and not (context.people or context.names_a_group)
    is_of_one_vote = any(word.text in listed("voted") for word in sentence.words) and not sentence.periods
    points_back = has("that") or context.goes_on or is_of_who or is_of_one_vote or _continues(context)
    is_of_the_whole_vote = not listed("of_a_whole_vote").isdisjoint(sentence.texts) or has("outcome")
    points_back |= is_of_the_whole_vote and context.is_bare and context.is_a_fragment
    if not subject and points_back and not has("recent", "this_week"):
        subject = context.last_argument("rollcall")
    is_still_theirs = (
        context.goes_on or context.is_a_fragment or "votou" in sentence.texts
    ) and not is_of_the_whole_vote
    filters = context.voters(
        is_of_everyone=has("who", "this_week") or (bool(subject) and not is_still_theirs)
    )
    is_of_the_same_vote = subject and subject == context.last_argument("rollcall") and not is_named
    if (
        is_of_the_same_vote
        and context.last
        and not (filters.names_people or is_of_the_whole_vote or has("everything"))
    ):
        filters = replace(context.last.filters, person=None)  # After "como votou o PT?", "quem foi contra?".
    in_its_name = [sentence.typed(mark.span) for mark in _groups_in_a_bills_name(context)]
    context.unused = [
        words for words in context.unused if fold(words) not in subject and words not in in_its_name
    ]
    if not filters.person and not (is_named and has("who")):
        refuse_doubtful(context)
    if not subject and has("outcome"):
        context.notes.append("heard.every_outcome")
    if not subject and has("how_many") and filters.when and not filters.person:
        reading = Reading("rollcall", filters)  # Its heading counts them.
    elif not subject:
        asked = {"surprises": has("surprise"), "week": has("this_week")}
        if filters.person:
            asked |= {
                flag: has(cue) for cue, flag in _BALLOTS.items() if not (has("in_favour") and has("against"))
            }
        reading = Reading("votes", filters, frozenset(flag for flag, is_asked in asked.items() if is_asked))
    elif is_named or has("voting", "bill") or context.has_subject or _continues(context):
        reading = _on_subject(context, subject, filters)
    else:
        raise not_understood(context)
    if has("he", "she") and not filters.person and not is_named:
        raise context.ask_who(reading)
    return reading


def _on_subject(context: Context, subject: str, filters: Filters) -> Reading:
    if asked_round := context.sentence.first(Kind.ROUND):
        subject += f" round{asked_round}"
    if filters.person:
        return Reading("rollcall", filters, argument=subject)
    if {"parties", "states"} & set(context.groupings):  # The one left out is plain to see among the rest.
        context.take_exception()
    # "Só o PL votou contra?" is about the others too.
    is_of_the_others = (
        context.has("only")
        and context.has("in_favour", "against")
        and not (context.last or context.has("who"))
    )
    for split, named in (("parties", context.parties), ("states", context.states)):
        if len(named) > 1 or (named and is_of_the_others):
            context.unused = []
            return Reading("rollcall", replace(filters, party="", state=""), frozenset({split}), subject)
    return Reading("rollcall", filters, frozenset(split_asked(context, filters)), subject)
