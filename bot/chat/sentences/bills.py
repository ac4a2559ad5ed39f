"""Bills in a sentence, by number or popular name, and days."""

import re
from functools import lru_cache

from bot.answers.voting import subjects
from bot.chat.composer import Composer
from bot.chat.parsing.subjects import take_day
from bot.chat.sentences.lexicon import Kind, Phrase, Tag, lexicon, listed, replacements
from bot.chat.sentences.periods import FIRST_YEAR
from bot.chat.sentences.sentence import Sentence
from bot.chat.sentences.spelling import Speller
from store.months import MONTHS_IN_YEAR, year_of
from store.votes.numbers import take_number
from store.votes.popular_names import KnownBill, known_bills

LONGEST_BILL = 8  # Words, of its number or its name.
MOST_WORDS_IN_A_NUMBER = 4  # That are ours, as in "projeto de lei 9 de 2023".
LONGEST_DAY = 5
MOST_NUMBERS = 12  # In a message, that are tried as the end of a bill or a day.


def _has_digits(phrase: Phrase) -> bool:
    return any(map(str.isdigit, "".join(phrase)))


def _telling(phrase: Phrase) -> Phrase:
    return tuple(word for word in phrase if word not in listed("untelling"))


@lru_cache(maxsize=1)
def _bill_names(bills: tuple[KnownBill, ...]) -> tuple[dict[Phrase, str], Speller]:
    """By their telling words, also where people call a bill a law, or the other way round."""
    names = subjects.Named(list(bills)).by_name
    known = {_telling(tuple(name.split())): name for name in names}
    known |= {_telling(phrase): name for phrase, name in replacements("bill_name").items() if name in names}
    for (first, *rest), name in list(known.items()):
        if first in listed("bill_kind"):
            for kind in listed("bill_kind"):
                known.setdefault((*_telling(tuple(kind.split())), *rest), name)
    return known, Speller({word for phrase in known for word in phrase})


def mark_bills(composer: Composer, sentence: Sentence) -> None:
    if _has_digits(sentence.phrase(range(len(sentence.words)))):
        _mark_numbered_bills(composer, sentence)
    known, speller = _bill_names(tuple(known_bills(composer.home.path)))
    spelled = [
        word.text if word.text in lexicon().words else next(iter(speller.near(word.text)), word.text)
        for word in sentence.words
    ]
    words = set(sentence.texts)
    firsts = {phrase[0] for phrase in known if phrase}
    first_words = {
        word for word, meant in zip(sentence.texts, spelled, strict=True) if {word, meant} & firsts
    }
    for span in sentence.free_spans(LONGEST_BILL, first_words=first_words):
        phrase = sentence.phrase(span)
        if not (_telling(phrase[:1]) and _telling(phrase[-1:])):
            continue
        name = known.get(_telling(phrase)) or known.get(_telling(tuple(spelled[span.start : span.stop])))
        # "Ficha limpa" and "mais deputados" name a bill only where votes are spoken of.
        is_everyday = phrase in lexicon().tags or " ".join(phrase) in listed("two_faced_bill")
        if name and not (is_everyday and words.isdisjoint(listed("of_votes"))):
            sentence.mark(span, Tag(Kind.BILL, name))


def _latest_such_day(composer: Composer, phrase: Phrase) -> str:
    """The ISO date of a day that is typed without its year, as "16/09" is. Empty for any other words."""
    if len(phrase) > 1 or not re.fullmatch(r"\d\d?/\d\d?", phrase[0]):
        return ""
    today, year = composer.day_at(composer.now), year_of(composer.this_month)
    days = (take_day(f"{phrase[0]}/{year - back}")[0] for back in (0, 1))
    return next((day for day in days if "" < day <= today), "")


def _mark_numbered_bills(composer: Composer, sentence: Sentence) -> None:
    numbers = [place for place, word in enumerate(sentence.texts) if _has_digits((word,))][:MOST_NUMBERS]
    for span in sentence.free_spans(LONGEST_BILL):
        phrase = sentence.phrase(span)
        if span[-1] not in numbers or sum(map(lexicon().knows, phrase)) > MOST_WORDS_IN_A_NUMBER:
            continue
        may_be_a_day = sentence.at(span.start - 1) in listed("before_a_day")
        if may_be_a_day and (day := _latest_such_day(composer, phrase)):
            sentence.mark(span, Tag(Kind.DAY, day))
            continue
        number, rest = take_number(" ".join(phrase))
        if number and not rest.strip():
            is_a_year = FIRST_YEAR <= number.number <= composer.this_month // MONTHS_IN_YEAR
            is_a_party_and_year = is_a_year and not number.year
            is_a_month = not number.kind and number.number <= MONTHS_IN_YEAR
            is_two_years = is_a_year and not number.kind and number.number < (number.year or 0)
            if not (is_a_party_and_year or is_two_years or is_a_month or number.kind == "S"):
                sentence.mark(span, Tag(Kind.BILL, str(number)))
        elif len(span) <= LONGEST_DAY and (len(span) > 2 or not phrase[0].isalnum()):
            day, rest = take_day(" ".join(phrase))
            if day and not rest.strip():
                sentence.mark(span, Tag(Kind.DAY, day))
