"""Whose names a question about a roll call asks for. No side is listed on a guess."""

from bot.answers.filters import Filters
from bot.answers.voting import subjects
from bot.chat.sentences.context import Context
from bot.chat.sentences.lexicon import Kind, listed
from store.text import fold

_INFINITIVE_ENDINGS = ("ar", "er", "ir", "por")
_WORDS_BEFORE_A_NAME = 2  # That may belong to it, as "fim da" does before "saidinha".


def split_asked(context: Context, filters: Filters) -> set[str]:
    """The flags that ask for names, or for a count by party or state."""
    has = context.has
    if has("export"):
        return {"csv"}
    if splits := [grouping for grouping in context.groupings if grouping in ("parties", "states")]:
        return {splits[0]}
    if has("dissent") and filters.party:
        return {"names"}  # They are grouped by their votes.
    if has("dissent", "loyalty", "guidance"):
        return {"parties"}  # Its minorities are the nearest thing to a list of dissenters.
    is_of_both_sides = has("in_favour") and has("against")
    if has("abstention") and not has("in_favour", "against", "absence"):
        return {"abstention"}
    if has("abstention") or (is_of_both_sides and has("who")):
        return {"names"}
    if (has("how_many") and not has("who", "absence")) or is_of_both_sides:
        return set()
    is_of_a_side = has("in_favour", "against") or states_an_aim(context)
    if not is_of_a_side:
        if has("absence") or (has("negation") and has("who")):
            return {"absence"}
        return {"names"} if has("who") and not has("outcome") else set()
    is_of_the_other_side = context.goes_on and context.last and context.last.flags & {"ayes", "noes"}
    if filters.party and not (has("who", "members") or is_of_the_other_side):
        return set()  # "O PT foi contra?" is answered by its count.
    return _side_asked(context)


def _side_asked(context: Context) -> set[str]:
    sentence = context.sentence
    if any(
        sentence.has_at(mark.span.stop, "voting", "in_favour", "against")
        for mark in sentence.cues("negation")
    ):
        return {"sides"}  # Whoever did not vote for it may have abstained.
    side = "ayes" if context.has("in_favour") else "noes"
    if any(sentence.at(mark.span[-1]) in listed("ballot") for mark in sentence.cues("in_favour", "against")):
        return {"names", side}
    if states_an_aim(context) or _is_of_something_else(context) or _names_what_a_bill_undoes(context):
        return {"sides"}
    return {side}


def _is_of_something_else(context: Context) -> bool:
    """In "pela rejeição da reforma" and "contra o povo na reforma", the side is not taken on the bill."""
    sentence = context.sentence
    for mark in sentence.cues("in_favour", "against"):
        for bill in sentence.marked(Kind.BILL):
            between = sentence.phrase(range(mark.span.stop, bill.span.start))
            has_its_own_object = not {"na", "no", "on", "in"}.isdisjoint(between[1:])
            if has_its_own_object or not listed("refusal").isdisjoint(between):
                return True
    return False


def states_an_aim(context: Context) -> bool:
    """As "votou pra soltar" and "voted to free" do. The records do not say which ballot served it."""
    return any(is_an_aim(context, place) for place in range(len(context.sentence.words)))


def is_an_aim(context: Context, place: int) -> bool:
    sentence = context.sentence
    joint = sentence.at(place - 1)
    takes_a_side = any(sentence.has_at(own, "in_favour", "against") for own in (place - 1, place))
    if not sentence.has_at(place - 2, "voting") or takes_a_side:
        return False
    typed = fold(sentence.words[place].typed)  # "Acabar" may have been taken for a slip.
    is_a_verb = typed.endswith(_INFINITIVE_ENDINGS) or sentence.has_at(place, "negation")
    return joint == "to" or (joint in ("pra", "para") and is_a_verb)


def _names_what_a_bill_undoes(context: Context) -> bool:
    """Whoever was "a favor da saidinha" voted No on "Fim das saidinhas"."""
    sentence = context.sentence
    for mark in sentence.marked(Kind.BILL):
        start = max(0, mark.span.start - _WORDS_BEFORE_A_NAME)
        said = set(sentence.phrase(range(start, mark.span.stop)))
        bills = subjects.named(context.composer).by_name.get(mark.tag.value, [])
        undoing = {word for bill in bills for word in fold(bill.name).split()} & listed("undoing")
        if undoing and said.isdisjoint(undoing | listed("bill_kind")):
            return True
    return False
