"""Words that turn a filter round: "sem gasolina", "que não são do PT", "em 2020, não em 2022".

A category can be left out of any question. Any other exception is marked as unusable until a rule takes it
up, so that it is never taken for the very filter that it rules out.
"""

from bot.chat.sentences.lexicon import Kind, Tag, listed
from bot.chat.sentences.name_index import one_each
from bot.chat.sentences.sentence import Mark, Sentence

LONGEST_BRIDGE = 3  # Small words between a "não" and what it denies.
_PLACES = (Kind.PARTY, Kind.STATE, Kind.TOWN)
_FILTERS = (Kind.CATEGORY, *_PLACES, Kind.HOUSE, Kind.NAME, Kind.PERIOD, Kind.BRAND, Kind.WEEKDAY)


def mark_exceptions(sentence: Sentence, *, is_of_a_list: bool = False) -> None:
    for opening in _openings(sentence):
        ruled_out = _filters_after(sentence, opening)
        if not ruled_out:
            continue
        kind, whole = ruled_out[0].tag.kind, range(opening.start, ruled_out[-1].span.stop)
        is_between_two = sentence.marked_at(opening.start - 1, kind) and sentence.are_in_one_clause(
            opening.start - 1, opening.start
        )
        if is_between_two and sentence.has_at(opening.start, "negation"):
            continue  # "Em 2020 não 2022" may deny either, so both are shown.
        is_all_there_is = len(whole) == len(sentence.words) and sentence.at(0) == "nao"
        if is_all_there_is and kind in (Kind.NAME, Kind.PERIOD) and not is_of_a_list:
            continue  # "Não o Fulano" may lack its comma.
        alike = (Kind.HOUSE, Kind.USUAL_HOUSE) if kind is Kind.HOUSE else (kind,)
        has_another = any(mark.span.start not in whole for mark in sentence.marked(*alike))
        is_a_refusal = sentence.has_at(opening.start, "dismisses")
        is_a_correction = has_another and (is_a_refusal or sentence.has_at(opening.start, "negation"))
        if is_a_refusal and kind is Kind.CATEGORY:  # Also where it was named before.
            for mark in sentence.marked(kind):
                if mark.tag in {refused.tag for refused in ruled_out}:
                    sentence.mark_instead(mark.span, Tag(Kind.FILLER))
        if is_a_correction or (is_a_refusal and kind is Kind.CATEGORY):
            # "Não o PT, o PSB".
            is_an_opening = is_a_correction and whole.start == 0 and not sentence.question_cues
            sentence.mark_instead(whole, Tag(Kind.CUE, "goes_on") if is_an_opening else Tag(Kind.FILLER))
        elif kind is Kind.CATEGORY:
            sentence.mark_instead(whole, *(Tag(Kind.WITHOUT, mark.tag.value) for mark in ruled_out))
        elif (is_of_a_list and sentence.has_at(opening.start, "without")) or not _may_mean_something_else(
            sentence, opening
        ):
            sentence.mark_instead(
                whole, Tag(Kind.UNUSABLE, "exceptions"), *_one_left_out(sentence, ruled_out)
            )


def _one_left_out(sentence: Sentence, ruled_out: list[Mark]) -> list[Tag]:
    first, *others = ruled_out
    people = [
        person for name in sentence.names if name.span == first.span for person in one_each(name.people)
    ]
    if len(people) == 1 and not others:
        return [Tag(Kind.BUT, people[0].ref)]
    return (
        [Tag(Kind.BUT, first.tag.value)] if first.tag.kind in (Kind.PARTY, Kind.STATE) and not others else []
    )


def _openings(sentence: Sentence) -> list[range]:
    spans = {mark.span for mark in sentence.cues("without", "dismisses")}
    spans |= {
        mark.span
        for mark in sentence.cues("negation")
        if sentence.at(mark.span.start - 1) not in ("ou", "or")
    }
    spans |= {range(place, place + 1) for place in range(len(sentence.words)) if _subtracts(sentence, place)}
    return sorted(spans, key=lambda span: span.start)


def _subtracts(sentence: Sentence, place: int) -> bool:
    """As "menos" does in "todos menos o PT", and not in "quem gastou menos gasolina"."""
    word = sentence.at(place)
    if word == "fora":
        return place not in sentence.taken
    if word == "but":
        return sentence.has_at(place - 1, "everything", "members")
    return word == "menos" and bool(
        sentence.has_at(place - 1, "everything", "members")
        or sentence.marked_at(place - 1, Kind.GROUPING, Kind.NAME, Kind.PERIOD, Kind.HOUSE, *_PLACES)
        or (place and not sentence.are_in_one_clause(place - 1, place))
    )


def _filters_after(sentence: Sentence, opening: range) -> list[Mark]:
    """The filter that follows, and those of its kind that are listed with it."""
    first = _next_filter(sentence, opening.stop, _FILTERS)
    if not first or not sentence.are_in_one_clause(opening.start, first.span.start):
        return []
    is_a_verb = len(first.span) == 1 and first.span.start == opening.stop and first.tag.kind is Kind.CATEGORY
    if is_a_verb and sentence.has_at(opening.start, "negation") and sentence.has("who"):
        return []  # "Quem não viajou?"
    found = [first]
    while following := _listed_after(sentence, found[-1]):
        found.append(following)
    return found


def _listed_after(sentence: Sentence, mark: Mark) -> Mark | None:
    """In "sem hotel e com gasolina", the list ends at the hotel."""
    stop, kind = mark.span.stop, mark.tag.kind
    is_linked = sentence.at(stop) in ("e", "nem", "ou", "and", "or") and sentence.words[stop].typed != "é"
    if is_linked and sentence.at(stop + 1) != "com":
        return _next_filter(sentence, stop + 1, (kind,))
    return next(iter(sentence.marked_at(stop, kind)), None) if kind is Kind.CATEGORY else None


def _next_filter(sentence: Sentence, start: int, kinds: tuple[Kind, ...]) -> Mark | None:
    for place in range(start, start + LONGEST_BRIDGE + 1):
        if marks := [mark for mark in sentence.marked_at(place, *kinds) if mark.span.start >= start]:
            return max(marks, key=lambda mark: len(mark.span))
        if sentence.at(place) not in listed("before_what_is_left_out"):
            break
    return None


def _may_mean_something_else(sentence: Sentence, opening: range) -> bool:
    """ "Tira o Fulano" unfollows him, and "ela não é do PT?" asks whether she is."""
    is_of_money = sentence.has("spending", "most", "least", "ranking")
    if sentence.has_at(opening.start, "stop", "dismisses"):
        return not is_of_money
    is_said_of_someone = sentence.marked_at(opening.start - 1, Kind.NAME) or sentence.has_at(
        opening.start - 1, "he", "she"
    )
    return sentence.has_at(opening.start, "negation") and bool(is_said_of_someone) and not is_of_money
