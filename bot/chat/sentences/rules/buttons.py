"""A button of the last reply, named in words: "o segundo", "sim", "o do PT", "desfaz"."""

from bot.answers.filters import Filters
from bot.chat.parsing.codes import take_codes
from bot.chat.parsing.vocabulary import Slot
from bot.chat.sentences.context import Context
from bot.chat.sentences.lexicon import Kind, listed
from bot.chat.sentences.reading import Reading
from bot.chat.sentences.whom import PLACES
from store.people.legislators import Legislator
from store.text import fold

_SAID_WITH_AN_UNDOING = {"undo", "stop", "halt", "enough", "greeting"}
_SAID_WITH_A_YES = {"erase", "my_data", "stop", "halt", "enough", "unfollow", "pause"}


def pressed_button(context: Context) -> Reading | None:
    line = "" if context.unknown else _line_meant(context)
    companies = [
        code for code in take_codes(line, context.composer.people).meanings if code.slot is Slot.VENDOR
    ]
    if companies and context.has("who"):  # "Quem paga a primeira?" is about all its clients.
        return Reading("vendor", Filters(cnpj=companies[0].value))
    if context.has("profile") and context.chosen_line and (people := context.people_in(line)):
        return Reading("profile", Filters(people[0]))
    return Reading.of_line(line) if line else None


def _takes_it_off(context: Context) -> bool:
    """Just after a following, "tira" or "ah não, cancela". In "não tira", it stays."""
    sentence, last = context.sentence, len(context.sentence.words) - 1
    is_denied = sentence.has_at(last - 1, "negation") and sentence.are_in_one_clause(last - 1, last)
    has_second_thoughts = context.has("undo") and context.has("enough")  # "Pensando bem, não quero mais".
    is_taken_off = sentence.at(last) in listed("takes_off") and not is_denied
    return bool(context.memory.on_undo) and (is_taken_off or has_second_thoughts)


def undoing(context: Context) -> Reading | None:
    sentence = context.sentence
    if (
        not (_takes_it_off(context) or (context.has("undo") and not context.has("negation")))
        or context.has_subject
    ):
        return None
    unknown = {word for run in context.unknown for word in sentence.phrase(run)}
    if unknown - listed("takes_back") or sentence.question_cues - _SAID_WITH_AN_UNDOING:
        return None
    context.unknown = []
    if context.memory.on_undo:
        return Reading.of_line(context.memory.on_undo)
    buttons = map(context.composer.button, ("following", "settings"))
    raise context.stop("heard.nothing_to_undo", *buttons, width=2)


def _line_meant(context: Context) -> str:
    has, sentence, memory = context.has, context.sentence, context.memory
    if not context.has_subject:
        is_a_yes = (has("yes") or fold(sentence.text) == "isso") and not has("negation", "no", "asks")
        if memory.on_yes and is_a_yes and sentence.question_cues <= _SAID_WITH_A_YES:
            return memory.on_yes
        is_onward = has("next_page") and not context.groupings
        if memory.next_page and (is_onward or sentence.texts in (("mais",), ("more",))):
            return memory.next_page
    is_of_a_company = context.chosen_line.partition(" ")[0] in ("/vendor", "/fornecedor")
    shown = {"cases", "profile", "what_is", *(("pays", "receives") if is_of_a_company else ())}
    if sentence.question_cues - shown or context.categories or sentence.periods:
        return ""
    if len(sentence.words) == 1 and (number := int(sentence.first(Kind.NUMBER) or 0)):
        return memory.options[number - 1] if number <= len(memory.options) else ""
    return context.chosen_line or (_option_described(context) if memory.is_a_choice else "")


def _option_described(context: Context) -> str:
    """After "Qual deles?", a fuller name or "o do PT"."""
    names, marks = context.sentence.names, context.sentence.marked(*PLACES)

    def fits(person: Legislator) -> bool:
        return all(context.fits(person, mark) for mark in marks) and all(
            person in name.people for name in names
        )

    fitting = [line for line in context.memory.options if any(map(fits, context.people_in(line)))]
    if len(fitting) != 1 or not (marks or names):
        return ""
    context.candidates = {}
    context.places_of_names.update(marks)
    return fitting[0]
