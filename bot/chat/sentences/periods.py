"""The periods in a sentence."""

import re
from dataclasses import dataclass, replace

from bot.answers.filters import MonthsOfYear, Since, When, period_of
from bot.chat.parsing.dates import Moment, moment_in, when_of, with_plain_months
from bot.chat.parsing.vocabulary import grammar_words, month_numbers
from bot.chat.sentences.lexicon import Kind, Tag, listed, replacements
from bot.chat.sentences.sentence import Sentence
from store.months import MONTHS_IN_YEAR, Period, month_of, year_of
from store.text import fold

LONGEST_STRETCH = 6  # Words.
FIRST_YEAR = 2008  # Of any house's files.
FIRST_SHORT_YEAR = 16  # That counts as a year with nothing before it. A smaller number is seldom one.
CENTURY = 2000
_YEAR = re.compile(r"(?:19|20)\d\d")
_SHORT_YEAR = re.compile(r"0[89]|[12]\d")
_LATEST = re.compile(r"(?:ultim[oa]s?|last|past) (?:(\w+) )?(mes|month|ano|year|trimestre|semestre)(?:e?s)?")
_END_OF_A_YEAR = re.compile(
    r"(?:(\w+) )?(primeiros|first|ultimos|last) (?:(\w+) )?(?:meses|months) (?:de|of)"
)
_AGO = re.compile(r"(?:ha )?(\w+) (?:anos? atras|years? ago)|ha (\w+) anos?")
_STEP = re.compile(r"(\w+) (?:anos|years) (antes|depois|earlier|before|later)")
_MONTHS_IN = {"mes": 1, "month": 1, "trimestre": 3, "semestre": 6, "ano": 12, "year": 12}
_FEW_MONTHS = 3
_UNIT = re.compile(r"(?:mes|month|ano|year|trimestre|semestre|legislatur[ae])(?:e?s)?")
_NUMBERED_LEGISLATURE = re.compile(r"([56]\d)(?:a|th)? legislatur[ae]|legislatur[ae] ([56]\d)")
_ITS_NUMBER = 57  # Of the legislature that starts below.
_A_LEGISLATURES_START = month_of(2023, 2)
_MONTHS_IN_LEGISLATURE = 48


@dataclass(frozen=True)
class Stretch:
    """Words that name the months from `start` to `end`."""

    span: range
    start: Moment
    end: Moment


def mark_periods(sentence: Sentence, this_month: int) -> None:
    found: list[Stretch] = []
    units = {place for place, word in enumerate(sentence.texts) if _UNIT.fullmatch(word)}
    for span in sentence.free_spans(LONGEST_STRETCH):
        is_named = sentence.phrase(span) in replacements("period_name")
        if len(span) > 1 and not is_named and units.isdisjoint(span):
            continue
        if (step := _STEP.fullmatch(" ".join(sentence.phrase(span)))) and (
            years := _count(step[1], is_plural=True)
        ):
            is_after = sentence.at(span.stop) in ("de", "do", "da")  # "Dois anos antes da eleição".
            months = MONTHS_IN_YEAR * (years if step[2] in ("depois", "later") else -years)
            sentence.mark(span, Tag(Kind.UNUSABLE, "times") if is_after else Tag(Kind.STEP, str(months)))
        elif ends := _ends_of(sentence, span, this_month):
            found.append(Stretch(span, *ends))
            sentence.mark(span, Tag(Kind.PERIOD))
    stretches = _as_ranges(sentence, _with_years(sentence, sorted(found, key=lambda one: one.span.start)))
    for stretch in stretches:
        is_a_backdrop = sentence.at(stretch.span.start) in ("pandemia", "pandemic") and len(stretches) > 1
        # "Na pandemia, em abril de 2020".
        if is_a_backdrop and listed("contrast").isdisjoint(sentence.texts):
            sentence.mark_instead(stretch.span, Tag(Kind.FILLER))
        elif not stretch.start.year and sentence.at(stretch.span.stop) == "passado":
            month = period_of(MonthsOfYear(stretch.start.month, stretch.end.month), this_month - 1)
            sentence.add_period(range(stretch.span.start, stretch.span.stop + 1), month)
        elif when := _when(sentence, stretch):
            sentence.add_period(stretch.span, when)
        else:
            sentence.mark(stretch.span, Tag(Kind.UNUSABLE))


def take_steps(sentence: Sentence, last: When | None, this_month: int) -> None:
    """Make "o ano seguinte" a period, counted from the sentence's own or else from the last question's."""
    for mark in sentence.marked(Kind.PERIOD) if isinstance(last, Period) else []:
        is_of_that_time = sentence.phrase(mark.span) in (("nesse", "ano"), ("nesse", "mes"), ("desse", "mes"))
        if is_of_that_time and last and len(sentence.periods) == 1:
            sentence.period_at[mark.span.start] = last  # "In that year", where one was just spoken of.
    _take_the_same_months(sentence, last)
    for mark in sentence.marked(Kind.STEP):
        months = int(mark.tag.value)
        origin = next(iter(sentence.periods), last)
        if isinstance(last, Period) and origin == Period(last.first + months, last.last + months):
            sentence.mark_instead(mark.span, Tag(Kind.FILLER))  # "Seis anos antes, em 2016" says it twice.
            continue
        if origin is None and months < 0:
            is_by_year = months == -MONTHS_IN_YEAR
            origin = Period.of_year(year_of(this_month)) if is_by_year else Period(this_month, this_month)
        if isinstance(origin, Period) and origin.last - origin.first < abs(months):
            for own in sentence.marked_at(mark.span.stop + 1, Kind.PERIOD):  # "O ano anterior a 2017".
                sentence.mark_instead(own.span, Tag(Kind.FILLER))
            sentence.mark_instead(mark.span)
            sentence.add_period(mark.span, Period(origin.first + months, origin.last + months))
        else:
            sentence.mark_instead(mark.span, Tag(Kind.UNUSABLE, "times"))


def _take_the_same_months(sentence: Sentence, last: When | None) -> None:
    """ "O mesmo período de 2020" is the months of the period before it, in that year."""
    for start, year in sorted(sentence.period_at.items()):
        is_the_same = " ".join(sentence.texts[max(0, start - 3) : start]) in listed("the_same_time_of")
        before = [when for place, when in sorted(sentence.period_at.items()) if place < start]
        model = before[-1] if before else last
        if is_the_same and isinstance(year, Period) and isinstance(model, Period):
            months = MONTHS_IN_YEAR * (year_of(year.first) - year_of(model.first))
            sentence.period_at[start] = Period(model.first + months, model.last + months)


def all_time() -> Since:
    return Since(month_of(FIRST_YEAR, 1))


def _legislature(name: str, this_month: int) -> tuple[Moment, Moment]:
    first = this_month - (this_month - _A_LEGISLATURES_START) % _MONTHS_IN_LEGISLATURE
    if name == "this legislature":
        return Moment.of_month(first), Moment.of_month(this_month)
    return Moment.of_month(first - _MONTHS_IN_LEGISLATURE), Moment.of_month(first - 1)


def _ends_of(sentence: Sentence, span: range, this_month: int) -> tuple[Moment, Moment] | None:
    phrase = sentence.phrase(span)
    text = replacements("period_name").get(phrase, " ".join(phrase))
    if text == "all time":
        return Moment(FIRST_YEAR), Moment(year_of(this_month))
    if numbered := _NUMBERED_LEGISLATURE.fullmatch(text):
        first = (
            _A_LEGISLATURES_START + (int(numbered[1] or numbered[2]) - _ITS_NUMBER) * _MONTHS_IN_LEGISLATURE
        )
        return Moment.of_month(first), Moment.of_month(first + _MONTHS_IN_LEGISLATURE - 1)
    if text in ("this legislature", "last legislature"):
        return _legislature(text, this_month)
    if phrase[-1] in ("de", "of") and not _YEAR.fullmatch(sentence.at(span.stop)):
        return None  # "No fim de contas" is no part of a year.
    if (end := _END_OF_A_YEAR.fullmatch(text)) and bool(end[1]) != bool(end[3]):
        count = _count(end[1] or end[3], is_plural=True)
        first = 1 if end[2] in ("primeiros", "first") else MONTHS_IN_YEAR + 1 - count
        return (Moment(month=first), Moment(month=first + count - 1)) if 0 < count <= MONTHS_IN_YEAR else None
    if len(span) == 1 and not _stands_for_a_date(sentence, span.start):
        return None
    if len(span) == 1 and _SHORT_YEAR.fullmatch(text):
        text = str(CENTURY + int(text))
    moments = [moment_in(part, this_month) for part in [text, *fold(with_plain_months(text)).split()]]
    if moments[0]:
        return moments[0], moments[0]
    is_a_compound = len(span) == 1 or phrase in replacements("period_name")
    if is_a_compound and len(moments) <= 3 and (known := [one for one in moments[1:] if one]):
        return (known[0], known[-1]) if len(known) == len(moments) - 1 else None
    if (latest := _LATEST.fullmatch(text)) and (count := _count(latest[1], is_plural=text.endswith("s"))):
        months = count * _MONTHS_IN[latest[2]]
        return Moment.of_month(this_month - months), Moment.of_month(this_month - 1)
    if (ago := _AGO.fullmatch(text)) and (count := _count(ago[1] or ago[2], is_plural=False)):
        year = Moment(this_month // MONTHS_IN_YEAR - count)
        return year, year
    return None


def _count(word: str | None, *, is_plural: bool) -> int:
    if word is None:
        return _FEW_MONTHS if is_plural else 1
    digits = replacements("count").get((word,), word)
    return int(digits) if re.fullmatch(r"[0-9]{1,2}", digits) else 0


def _stands_for_a_date(sentence: Sentence, place: int) -> bool:
    """Some short forms of months and years are everyday words or numbers too."""
    word, before, after = (sentence.at(place + step) for step in (0, -1, 1))
    if _SHORT_YEAR.fullmatch(word):
        is_introduced = before in ("em", "in", "desde") or before in month_numbers()
        is_introduced = is_introduced or (
            before == "de" and sentence.at(place - 2) in {"ano", *month_numbers()}
        )
        is_introduced |= before in listed("until") and bool(_YEAR.fullmatch(sentence.at(place - 2)))
        is_a_count = not listed("before_a_count").isdisjoint(sentence.texts[:place])
        is_introduced |= not after and place > 0 and int(word) >= FIRST_SHORT_YEAR and not is_a_count
        return is_introduced and after not in listed("unit")
    if word in listed("two_faced_month") and sentence.words[place].typed.lower() != "março":
        around = [before, after, sentence.at(place + 2), sentence.at(place - 2)]
        is_beside_a_date = any(_YEAR.fullmatch(other) or other in month_numbers() for other in around[1:])
        is_beside_a_date |= bool(_SHORT_YEAR.fullmatch(after)) and f"/{after}" in sentence.text
        return is_beside_a_date or before in ("em", "in", "desde", "since")
    return True


def _between(sentence: Sentence, one: Stretch, other: Stretch) -> set[str]:
    return set(sentence.phrase(range(one.span.stop, other.span.start)))


def _in_year(stretch: Stretch, year: int) -> Stretch:
    return replace(stretch, start=replace(stretch.start, year=year), end=replace(stretch.end, year=year))


def _with_years(sentence: Sentence, stretches: list[Stretch]) -> list[Stretch]:
    """A year completes the months before it: "março de 2022", "janeiro e março de 2022"."""
    kept: list[Stretch] = []
    for stretch in stretches:
        is_a_year = stretch.start == stretch.end and not stretch.start.month
        lacks_year = bool(kept) and not kept[-1].start.year
        if is_a_year and lacks_year and _between(sentence, kept[-1], stretch) <= {"de", "do", "of", "em"}:
            last = _in_year(kept.pop(), stretch.start.year)
            kept.append(replace(last, span=range(last.span.start, stretch.span.stop)))
        else:
            kept.append(stretch)
    return kept


def _as_ranges(sentence: Sentence, stretches: list[Stretch]) -> list[Stretch]:
    kept: list[Stretch] = []
    words = set(sentence.phrase(range(len(sentence.words))))
    is_contrast = not words.isdisjoint(listed("contrast"))
    for stretch in stretches:
        if kept:
            last, link = kept[-1], _between(sentence, kept[-1], stretch)
            is_between = sentence.at(last.span.start - 1) in ("entre", "between") and link <= {"e", "and"}
            is_linked = is_between or bool(link and link <= listed("until"))
            is_dashed = not link and bool(last.start.month) and not last.start.year
            is_dashed &= sentence.are_in_one_clause(last.span.start, stretch.span.start)
            if (is_linked and not is_contrast) or is_dashed:
                kept[-1] = Stretch(range(last.span.start, stretch.span.stop), last.start, stretch.end)
                continue
            kept = [one if one.start.year else _in_year(one, stretch.start.year) for one in kept]
        kept.append(stretch)
    return kept


def _when(sentence: Sentence, stretch: Stretch) -> When | None:
    start, end = stretch.start, stretch.end
    before, two_before = sentence.at(stretch.span.start - 1), sentence.at(stretch.span.start - 2)
    if replacements("period_name").get(sentence.phrase(stretch.span)) == "all time":
        return all_time()
    following = " ".join(sentence.at(stretch.span.stop + step) for step in (0, 1))
    if start != end and len(stretch.span) == 1 and {before, two_before} & listed("before_or_after"):
        return None  # "Antes da pandemia" is not the pandemic.
    if start == end:
        if before in grammar_words("since") or two_before == "partir" or following in listed("onwards"):
            return when_of(start, None, is_since=True)
        if (two_before, before) == ("depois", "de") or before == "after":
            return when_of(_shifted(start, 1), None, is_since=True)
        if (two_before, before) == ("antes", "de") or before == "before":
            before, end = "ate", _shifted(end, -1)
        if before in ("ate", "until"):
            start = Moment(end.year, 1) if end.month else Moment(FIRST_YEAR)
    return when_of(start, end, is_since=False)


def _shifted(moment: Moment, steps: int) -> Moment:
    if not moment.month:
        return Moment(moment.year + steps)
    shifted = Moment.of_month(moment.year * MONTHS_IN_YEAR + moment.month - 1 + steps)
    return shifted if moment.year else Moment(month=shifted.month)
