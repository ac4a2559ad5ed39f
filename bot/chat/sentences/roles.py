"""Known words that, where they stand, do not mean what they usually do."""

from bot.chat.sentences.lexicon import Kind, Tag, lexicon, listed, replacements
from bot.chat.sentences.name_index import NameIndex
from bot.chat.sentences.sentence import Sentence
from store.facts.states import REGIONS
from store.months import MONTHS_IN_YEAR, Period

LONGEST_APPOSITION = 3  # Words between a name and what is said of it.
LONGEST_GAP = 3  # Words between a verb and its object, as in "chartered the most planes".
LONGEST_OBJECT = 5
_HIRED = {"flights": "aircraft", "aircraft": "aircraft", "vehicles": "vehicles", "boats": "boats"}


def mark_relations(sentence: Sentence, index: NameIndex) -> None:
    """ "O irmão do Fulano" and "o partido do Fulano" are not Fulano."""
    for mark in sentence.cues("loyalty") if sentence.has("compare") and not sentence.has("voting") else []:
        if sentence.at(mark.span.start) == "com":  # "Compara a Fulana com o partido dela".
            sentence.mark_instead(mark.span, Tag(Kind.CUE, "its_party"))
    for place, word in enumerate(sentence.texts):
        if word == "dona" and _begins_a_name(sentence, place + 1, index):  # A title, and no owner.
            sentence.mark_instead(range(place, place + 1), Tag(Kind.FILLER))
        is_theirs = sentence.at(place + 1) in ("do", "da") and _begins_a_name(sentence, place + 2, index)
        is_theirs |= sentence.at(place + 1) in ("dele", "dela") or (
            sentence.at(place + 1) in ("deles", "delas") and word in listed("relative")
        )
        is_theirs |= sentence.at(place - 1) == "s" and _begins_a_name(sentence, place - 2, index)
        is_in_a_phrase = any(len(mark.span) > 1 for mark in sentence.marks if place in mark.span)
        if not is_theirs or is_in_a_phrase:
            continue
        span = range(place, place + 1)
        if word in ("partido", "party", "bancada", "legenda"):
            sentence.mark_instead(span, Tag(Kind.CUE, "its_party"))
        elif word in ("estado", "state") and sentence.has("a_lot"):  # Their peers are their state's members.
            sentence.mark_instead(span, Tag(Kind.FILLER))
        elif word in listed("relative") and _is_named_next(sentence, place, index):
            sentence.mark_instead(range(place, place + 2), Tag(Kind.FILLER))
        elif word in listed("relative") and not _is_already_named(sentence, place):
            sentence.mark_instead(span, Tag(Kind.UNUSABLE, "relations"))


def _is_named_next(sentence: Sentence, place: int, index: NameIndex) -> bool:
    """As in "o filho dele, Fulano"."""
    start = place + 3 if sentence.at(place + 2) in ("o", "a") else place + 2
    return sentence.at(place + 1) in ("dele", "dela") and _begins_a_name(sentence, start, index)


def _is_already_named(sentence: Sentence, place: int) -> bool:
    """As in "o Fulano de Tal, filho do Beltrano"."""
    return any(name.is_whole and 0 <= place - name.span.stop <= LONGEST_APPOSITION for name in sentence.names)


def _begins_a_name(sentence: Sentence, place: int, index: NameIndex) -> bool:
    is_free = place not in sentence.taken and sentence.at(place) not in listed("common")
    return bool(sentence.marked_at(place, Kind.NAME)) or (is_free and sentence.at(place) in index.having)


def mark_split_verbs(sentence: Sentence) -> None:
    """As in "take Fulana off my list" and "paid the money back", where the object comes between."""
    for (verb, *ending), cue in replacements("split_verb").items():
        for start in (place for place, word in enumerate(sentence.texts) if word == verb):
            for place in range(start + 2, start + 2 + LONGEST_OBJECT):
                if sentence.texts[place : place + len(ending)] == tuple(ending):
                    sentence.mark_instead(range(start, start + 1), Tag(Kind.CUE, cue))
                    sentence.mark_instead(range(place, place + len(ending)), Tag(Kind.FILLER))


def mark_hirings(sentence: Sentence) -> None:
    """ "Aluguel" alone is an office's rent, and "avião" a ticket. Together they are an aircraft's hire."""
    for mark in [mark for mark in sentence.marked(Kind.CATEGORY) if mark.tag.value in _HIRED]:
        for place in range(max(0, mark.span.start - 1 - LONGEST_GAP), mark.span.start):
            between = sentence.phrase(range(place + 1, mark.span.start))
            is_its_object = listed("conjunction").isdisjoint(between) and "ou" not in between
            is_its_object &= sentence.are_in_one_clause(place, mark.span.start)
            if sentence.at(place) in listed("hires") and is_its_object:
                sentence.mark_instead(range(place, place + 1), Tag(Kind.CUE, "pays"))
                sentence.mark_instead(mark.span, Tag(Kind.CATEGORY, _HIRED[mark.tag.value]))


def mark_permissions(sentence: Sentence) -> None:
    """ "Deputado pode alugar carro?" and "a cota paga bebida?" ask about the rules."""
    for place, word in enumerate(sentence.texts):
        is_of_the_quota = word in listed("covers") and sentence.has_at(place - 1, "quota")
        if is_of_the_quota or (_asks_if_they_may(sentence, place) and not sentence.has("follow")):
            sentence.mark(range(place, place + 1), Tag(Kind.CUE, "allowed"))


def _asks_if_they_may(sentence: Sentence, place: int) -> bool:
    word, following = sentence.at(place), sentence.at(place + 1)
    is_a_request = lexicon().is_filler(following) or sentence.has_at(place + 1, "wish", "you")  # "Pode ver?"
    if word == "can":
        subject = sentence.after_small_words(place + 1)
    elif word in ("pode", "podem", "poderia") and following and not is_a_request:
        subject = place - 1
    else:
        return False
    is_named = bool(sentence.marked_at(subject, Kind.NAME))
    is_theirs = is_named or sentence.has_at(subject, "members", "quota", "he", "she", "they")
    return is_theirs and sentence.are_in_one_clause(subject, place)


def mark_wider_settings(sentence: Sentence) -> None:
    """Beside a month, "no recesso" only describes it. In "o sul de Minas", the place is the state."""
    is_dated = any(
        isinstance(when, Period) and when.last - when.first < MONTHS_IN_YEAR - 1 for when in sentence.periods
    )
    for mark in sentence.marked(Kind.UNUSABLE, Kind.TOPIC):
        words = set(sentence.phrase(mark.span))
        is_a_year = bool(sentence.periods) and not words.isdisjoint({"ano", "year"})
        is_a_time = mark.tag.kind is Kind.UNUSABLE or sentence.at(mark.span.start - 2) in listed("of_a_stage")
        if (is_dated or is_a_year) and is_a_time and not words.isdisjoint(listed("season")):
            sentence.mark_instead(mark.span, Tag(Kind.FILLER))
    for mark in sentence.marked(Kind.STATE):
        is_a_part = sentence.at(mark.span.stop) in ("de", "do", "da", "of") and (
            sentence.marked_at(mark.span.stop + 1, Kind.STATE, Kind.TOWN)
            or sentence.at(mark.span.stop + 1) == "estado"
        )
        if mark.tag.value in REGIONS and is_a_part:
            sentence.mark_instead(mark.span, Tag(Kind.FILLER))
