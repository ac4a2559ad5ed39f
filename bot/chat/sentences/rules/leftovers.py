"""Words that were not understood. Some are only reported; others are a reason not to answer."""

from bot.answers.filters import Filters
from bot.chat.reply import Interruption
from bot.chat.sentences.context import Context
from bot.chat.sentences.lexicon import Kind, listed
from bot.chat.sentences.memory import NameInDoubt
from bot.chat.sentences.name_index import name_index
from bot.chat.sentences.reading import Reading
from bot.chat.sentences.spelling import looks_like_a_verb
from store.text import fold

MOST_UNKNOWN_WORDS = 4  # Beside a question that names nobody.
FEWEST_SIGNS = 2  # That a sentence with unknown words is one of our questions.
_PREDICATES = ("spending", "costs", "pays", "receipts", "cases", "voting", "absence", "turnout", "compare")
_ITEMS = (Kind.CATEGORY, Kind.GROUPING, Kind.PERIOD, Kind.BRAND, Kind.SIGNAL, Kind.BILL)


def not_understood(context: Context) -> Interruption:
    composer = context.composer
    return context.stop("heard.not_understood", composer.browse_button(), composer.button("help"), width=2)


def unknown_name(context: Context, run: range) -> Interruption:
    composer, text = context.composer, context.sentence.typed(run)
    if fold(text) in listed("common") and fold(text) in name_index(composer).having:
        return not_understood(context)  # Someone does bear it, but it was taken for the everyday word.
    buttons = composer.browse_button(), composer.button("help")
    return NameInDoubt(context.stop("heard.unknown_name", *buttons, width=2, text=text).reply)


def money_filters(context: Context, *, is_of_everyone: bool = False) -> Filters:
    """The filters of a question about money, unless an unknown word puts them in doubt."""
    sentence = context.sentence
    is_of_a_price = any(
        sentence.at(mark.span.stop) in ("um", "uma") and sentence.at(mark.span.start) == "custa"
        for mark in sentence.cues("costs")
    )
    if is_of_a_price and not context.has_subject:  # "Quanto custa um táxi até o aeroporto?"
        raise not_understood(context)
    filters = context.filters(is_of_everyone=is_of_everyone)
    refuse_unknown_item(context, filters)
    refuse_doubtful(context)
    return filters


def _nouns(context: Context) -> list[range]:
    """The unknown runs but for what seem to be verbs, and adjectives after "mais"."""
    sentence = context.sentence
    return [
        run
        for run in context.unknown
        if not (len(run) == 1 and sentence.at(run.start - 1) == "mais")
        and not all(map(looks_like_a_verb, sentence.phrase(run)))
    ]


def refuse_unknown_item(context: Context, filters: Filters) -> None:
    """The total is no answer to "quanto gastou com cerveja?"."""
    sentence = context.sentence
    verbs = sentence.cues("spending", "pays", "costs", "how_much")
    for run in [] if filters.cnpj or context.categories else _nouns(context):
        place = run.start - 2 if sentence.at(run.start - 1) in listed("indefinite") else run.start - 1
        if sentence.at(place) in listed("spent_on") and any(verb.span.stop <= place for verb in verbs):
            by_category = Reading("top", filters, frozenset({"total", "categories"}))
            label = context.composer.say.plain("heard.categories_button")
            raise context.stop(
                "heard.unknown_item", context.button(by_category, label), text=sentence.typed(run)
            )


def refuse_doubtful(context: Context) -> None:
    """Stop where an unknown word may be whom the question is about, or the question may not be ours."""
    nouns = _nouns(context)
    lacks_a_side = context.has("compare", "or") and len(context.people) == 1
    for run in nouns if lacks_a_side or not context.people else []:
        if _stands_as_a_name(context, run):
            raise unknown_name(context, run)
    if context.people or context.parties or context.states or not context.unknown:
        return
    if sum(map(len, nouns)) > MOST_UNKNOWN_WORDS or _count_signs(context) < FEWEST_SIGNS:
        raise not_understood(context)


def _stands_as_a_name(context: Context, run: range) -> bool:
    sentence = context.sentence
    before = sentence.at(run.start - 1)
    if before in listed("title") and not context.has("who"):
        return True
    if context.parties or context.states or context.cnpj:
        return False
    is_an_owner = before in listed("of_whom") and sentence.has_at(run.start - 2, *_PREDICATES, "how_much")
    is_a_subject = sentence.has_at(run.stop, *_PREDICATES) and not context.has("who")
    is_a_side = sentence.has_at(run.start - 1, "compare", "or") or (before == "e" and context.has("compare"))
    return sentence.words[run.start].is_capitalised or is_an_owner or is_a_subject or is_a_side


def _count_signs(context: Context) -> int:
    """Words of ours that do not overlap. "Falta amor" has one, and "quem mais falta" two."""
    sentence = context.sentence
    marks = [*sentence.cues(*sentence.question_cues, "members", "most", "least"), *sentence.marked(*_ITEMS)]
    is_of_a_bill = any(len(mark.span) > 1 for mark in sentence.marked(Kind.BILL))  # It is sign enough.
    return FEWEST_SIGNS if is_of_a_bill else len({mark.span.start for mark in marks}) + len(context.houses)
