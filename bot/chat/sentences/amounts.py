"""Numbers in a sentence, and the floors and ceilings that they set: "acima de 10 mil", "entre 5 e 10 mil"."""

import re
from dataclasses import dataclass

from bot.answers.filters import Amounts
from bot.chat.parsing.amounts import CENTS_IN_A_REAL, MULTIPLES, cents_in
from bot.chat.sentences.lexicon import Kind, Tag, lexicon, listed, replacements
from bot.chat.sentences.sentence import Sentence

NOON = 12
LONGEST_OPENING = 3  # Words, as in "maiores do que".
LEAST_BARE_AMOUNT = 100  # Reais. A smaller number with no sign of money is more often a count.
_HOUR = re.compile(r"([01]?\d|2[0-3])(?:h|hs|hrs?|[h:]00h?|(am|pm))")
_ORDINAL = re.compile(r"([1-9][0-9]{1,2})(?:o|a|th|st|nd|rd)")
_YEAR = re.compile(r"20[0-3]\d")


@dataclass(frozen=True)
class _Figure:
    span: range
    cents: int
    multiple: int  # That of a word such as "mil". It is in the cents already.
    is_money: bool
    is_a_percentage: bool


def _cents_of(word: str) -> int | None:
    return cents_in(replacements("count").get((word,), word))


def _may_be_a_year(sentence: Sentence, place: int) -> bool:
    """In "acima de 2000" it is none."""
    openings = {
        " ".join(sentence.texts[max(0, place - size) : place]) for size in range(1, LONGEST_OPENING + 1)
    }
    of_amounts = (listed("before_a_floor") | listed("before_a_ceiling")) - listed("before_a_year")
    is_bounded = not openings.isdisjoint(of_amounts) and sentence.at(place - 1) != "que"
    return bool(_YEAR.fullmatch(sentence.at(place))) and not is_bounded


def _figure_at(sentence: Sentence, start: int) -> _Figure | None:
    has_sign = sentence.at(start) == "r"  # Of "R$".
    place = start + 1 if has_sign else start
    word = sentence.at(place)
    if word in ("um", "a", "one") and sentence.at(place + 1) in MULTIPLES:
        word = "1"
    cents = _cents_of(word)
    if cents is None:
        return None
    stop, multiple = place + 1, MULTIPLES.get(sentence.at(place + 1), 1)
    stop += 1 if multiple > 1 else 0
    for sign in (("porcento",), ("percent",), ("por", "cento"), ("per", "cent")):
        if sentence.texts[stop : stop + len(sign)] == sign:
            span = range(start, stop + len(sign))
            return (
                _Figure(span, cents, 1, is_money=False, is_a_percentage=True)
                if sentence.taken.isdisjoint(span)
                else None
            )
    has_unit = sentence.at(stop) in listed("currency")
    span = range(start, stop + 1 if has_unit else stop)
    is_large = cents * multiple >= LEAST_BARE_AMOUNT * CENTS_IN_A_REAL and not _may_be_a_year(sentence, place)
    counts_things = lexicon().knows(sentence.at(stop)) and sentence.at(stop).endswith("s")
    is_money = (
        has_sign or has_unit or (is_large and (not counts_things or sentence.at(stop) in ("nos", "nas")))
    )
    return (
        _Figure(span, cents * multiple, multiple, is_money, is_a_percentage=False)
        if sentence.taken.isdisjoint(span)
        else None
    )


def mark_amounts(sentence: Sentence) -> None:
    for place in range(len(sentence.words)):
        figure = _figure_at(sentence, place)
        if figure and not _mark_range(sentence, figure) and (figure.is_money or figure.is_a_percentage):
            _mark_bound(sentence, figure)


def _mark_range(sentence: Sentence, low: _Figure) -> bool:
    """Returns whether the figure began one. In "de 5 a 10 mil", both are thousands."""
    words = sentence.at(low.span.start - 1), sentence.at(low.span.stop)
    high = _figure_at(sentence, low.span.stop + 1)
    if " ".join(words) not in listed("range_of_amounts") or not (high and high.is_money):
        return False
    lacks_its_multiple = low.multiple == 1 and low.cents * high.multiple <= high.cents
    least = low.cents * high.multiple if lacks_its_multiple else low.cents
    span = range(low.span.start - 1, high.span.stop)
    sentence.mark(span, Tag(Kind.FLOOR, str(least)), Tag(Kind.CEILING, str(high.cents)))
    return True


def _mark_bound(sentence: Sentence, figure: _Figure) -> None:
    start, stop = figure.span.start, figure.span.stop
    kinds = (Kind.LEAST_PERCENT, Kind.MOST_PERCENT) if figure.is_a_percentage else (Kind.FLOOR, Kind.CEILING)
    floor, ceiling = (Tag(kind, str(figure.cents)) for kind in kinds)
    for tag, before, after in (
        (floor, listed("before_a_floor"), listed("after_a_floor")),
        (ceiling, listed("before_a_ceiling"), listed("after_a_ceiling")),
    ):
        spans = [
            range(first, stop)
            for first in range(max(0, start - LONGEST_OPENING), start)
            if " ".join(sentence.texts[first:start]) in before
        ]
        if " ".join(sentence.texts[stop : stop + 2]) in after:
            spans.append(range(start, stop + 2))
        if spans and sentence.taken.isdisjoint(spans[0]):
            sentence.mark(spans[0], tag)
            return
    if figure.is_a_percentage:
        sentence.mark(figure.span, floor, ceiling)
    elif sentence.at(start - 1) in listed("before_a_sum"):  # "Quem gastou 1 milhão?" means that or more.
        sentence.mark(figure.span, floor)
    elif f"{sentence.at(start - 2)} {sentence.at(start - 1)}" in listed("before_an_exact_amount"):
        sentence.mark(figure.span, floor, ceiling)


def amounts_in(sentence: Sentence, kinds: tuple[Kind, Kind] = (Kind.FLOOR, Kind.CEILING)) -> Amounts:
    least, most = map(sentence.first, kinds)
    return Amounts(int(least) if least else None, int(most) if most else None)


def mark_numbers(sentence: Sentence) -> None:
    """Those that are left when dates and bounds have been marked."""
    for place in range(len(sentence.words)):
        for size in (1, 2):
            if hour_name := replacements("hour_name").get(sentence.texts[place : place + size]):
                sentence.mark_instead(
                    range(place, min(place + size, len(sentence.words))), Tag(Kind.HOUR, hour_name)
                )
        if sentence.at(place) in ("am", "pm") and sentence.at(place - 1).isdigit():
            sentence.mark_instead(range(place, place + 1), Tag(Kind.CUE, "hour"))
    for span in sentence.free_spans(1):
        if hour := _HOUR.fullmatch(sentence.at(span.start)):
            value = int(hour[1]) % NOON + NOON if hour[2] == "pm" else int(hour[1])
            sentence.mark(span, Tag(Kind.HOUR, str(value)))
        elif place_in_a_list := _ORDINAL.fullmatch(sentence.at(span.start)):
            sentence.mark(span, Tag(Kind.ORDINAL, place_in_a_list[1]))
        elif (cents := _cents_of(sentence.at(span.start))) is not None:
            multiple = MULTIPLES.get(sentence.at(span.stop), 1)
            whole = range(span.start, span.stop + 1) if multiple > 1 else span
            sentence.mark(whole, Tag(Kind.NUMBER, str(cents * multiple // CENTS_IN_A_REAL)))
