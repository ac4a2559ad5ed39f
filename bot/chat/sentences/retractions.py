"""What writers take back: "em 2020, quer dizer, 2022", "gasolina não, hotel", "não quero seguir, só ver"."""

from itertools import groupby, pairwise

from bot.chat.sentences.lexicon import Kind, Tag, listed
from bot.chat.sentences.sentence import Mark, Sentence

LONGEST_BRIDGE = 3  # Words between a correction and what it puts in the other's place.
_HOUSES = (Kind.HOUSE, Kind.USUAL_HOUSE, Kind.LEVEL)
_ALIKE = (
    _HOUSES,
    (Kind.STATE, Kind.TOWN),
    (Kind.CATEGORY, Kind.BRAND),
    (Kind.NAME,),
    (Kind.PARTY,),
    (Kind.PERIOD,),
    (Kind.BILL,),
    (Kind.WEEKDAY,),
)
_FILTERS = tuple(kind for kinds in _ALIKE for kind in kinds)
_REFUSED = (Kind.CUE, Kind.TOPIC, Kind.CATEGORY, Kind.GROUPING, *_HOUSES)
_FILLER = Tag(Kind.FILLER)


def drop_what_is_taken_back(sentence: Sentence) -> None:
    for mark in sentence.cues("corrects"):
        _correct(sentence, mark.span)
    for place, word in enumerate(sentence.texts):
        if word in ("nao", "no") and not sentence.are_in_one_clause(place, place + 1):
            _deny(sentence, place)
        elif word in ("por", "for") and not listed("swaps").isdisjoint(sentence.texts[:place]):
            _swap(sentence, place)
    _drop_refused_clause(sentence)


def _alike(mark: Mark) -> tuple[Kind, ...]:
    return next(kinds for kinds in _ALIKE if mark.tag.kind in kinds)


def _filter_from(sentence: Sentence, start: int) -> Mark | None:
    near = [mark for mark in sentence.marked(*_FILTERS) if start <= mark.span.start <= start + LONGEST_BRIDGE]
    return next(iter(near), None)


def _drop(sentence: Sentence, gone: Mark) -> None:
    """A name is kept in mind, as "o Fulano Silva, ops, o Beltrano" may mean a Beltrano Silva."""
    sentence.retracted += [name for name in sentence.names if name.span == gone.span]
    sentence.mark_instead(gone.span, _FILLER)


def _correct(sentence: Sentence, words: range) -> None:
    """The filter that follows these words replaces the last of its kind before them."""
    new = _filter_from(sentence, words.stop)
    earlier = [mark for mark in sentence.marked(*_alike(new)) if mark.span.stop <= words.start] if new else []
    if earlier:
        if sentence.has_at(earlier[-1].span.start, "members"):
            sentence.mark(words, Tag(Kind.CUE, "members"))
        _drop(sentence, earlier[-1])
        sentence.marks = [
            mark for mark in sentence.marks if mark.span != words or mark.tag.value == "members"
        ]
        sentence.mark(words, _FILLER)


def _deny(sentence: Sentence, place: int) -> None:
    """A "não" that ends a clause takes back the filter before it, if another of its kind is named."""
    if place and not sentence.are_in_one_clause(place - 1, place) and place + 1 < len(sentence.words):
        sentence.mark_instead(range(place, place + 1), _FILLER)  # Between commas, it denies no verb.
    for mark in sentence.marked_at(place - 1, *_FILTERS):
        following = _filter_from(sentence, place + 1)
        is_replaced = bool(following and following.tag.kind in _alike(mark))
        others = [other for other in sentence.marked(*_alike(mark)) if other.span.stop < mark.span.start]
        stands_apart = any(not sentence.are_in_one_clause(other.span.start, place) for other in others)
        if is_replaced or (stands_apart and sentence.are_in_one_clause(place - 1, place)):
            _drop(sentence, mark)
            sentence.mark_instead(range(place, place + 1), _FILLER)
            return


def _swap(sentence: Sentence, place: int) -> None:
    """As in "troca hotel por gasolina"."""
    following = _filter_from(sentence, place + 1)
    for mark in sentence.marked_at(place - 1, *_FILTERS):
        if following and following.tag.kind in _alike(mark) and mark.tag.kind is not Kind.NAME:
            start = 0 if mark.span.start <= LONGEST_BRIDGE else mark.span.start
            sentence.mark_instead(range(start, place + 1), Tag(Kind.CUE, "goes_on"))
            return


def _drop_refused_clause(sentence: Sentence) -> None:
    """Of "não quero X, só Y", only what Y lacks is kept of X: its people, say, or its period."""
    places = range(len(sentence.words))
    clauses = [list(own) for _, own in groupby(places, lambda place: sentence.words[place].clause)]
    for first, second in pairwise(range(own[0], own[-1] + 1) for own in clauses):
        if not (_is_a_refusal(sentence, first) and _says_what_is_wanted(sentence, second)):
            continue
        wanted = {mark.tag.kind for mark in sentence.marks if mark.span.start >= first.stop} - {Kind.FILLER}
        for mark in [mark for mark in sentence.marks if mark.span.start in first]:
            is_a_pronoun = mark.tag.value in ("he", "she") and Kind.NAME not in wanted
            if mark.tag.kind in (*_REFUSED, *wanted) and not is_a_pronoun:
                sentence.mark_instead(mark.span, _FILLER)
        for place in set(first) - sentence.taken:
            sentence.mark(range(place, place + 1), _FILLER)


def _is_a_refusal(sentence: Sentence, clause: range) -> bool:
    """ "Não quero mais" is none: it asks for something to stop."""
    text = " ".join(sentence.phrase(clause)).removeprefix("eu ").removeprefix("i ")
    is_opened = any(text.startswith(f"{opening} ") for opening in listed("opens_a_refusal"))
    return is_opened and not {"mais", "anymore"} & set(sentence.phrase(clause)[:LONGEST_BRIDGE])


def _says_what_is_wanted(sentence: Sentence, clause: range) -> bool:
    is_an_and = sentence.words[clause.start].typed.lower() == "e"  # And no "é".
    return len(clause) > 1 and sentence.at(clause.start) in listed("opens_what_is_wanted") and not is_an_and
