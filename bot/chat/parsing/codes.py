"""The parts of a line that could never be part of a name: ids, tax ids, and pages' numbers and lengths."""

import re
from dataclasses import dataclass, field

from bot.answers.directory import Directory
from bot.answers.filters import MonthsOfYear
from bot.answers.pages import MOST_PLACES
from bot.chat.parsing.dates import moment_in, spell_when, with_plain_months
from bot.chat.parsing.vocabulary import Meaning, Slot
from store.fetch.tax_ids import with_check_digits
from store.text import fold

CNPJ_LENGTH = 14
CNPJ_GROUPS = [2, 3, 3, 4, 2]
FEWEST_CNPJ_DIGITS = 4
_CASE = re.compile(r"c[0-9a-f]{9}")
_PAGE = re.compile(r"p([1-9]\d{0,4})")
_PLACES = re.compile(r"top([1-9]\d?)")
_MONTHS = re.compile(r"m(1[0-2]|[1-9])-(1[0-2]|[1-9])")
_CPF = re.compile(r"(?<!\d)\d{3}\.?\d{3}\.?\d{3}-?\d\d(?!\d)")
_TARGET_PREFIX = re.compile(r"^(party|state|house|cnpj):")


@dataclass
class Codes:
    meanings: list[Meaning] = field(default_factory=list)
    page: int = 1
    places: int = 0  # On a page. 0 leaves it to the list.
    has_cpf: bool = False
    other_words: list[str] = field(default_factory=list)  # Folded.


def take_codes(text: str, people: Directory) -> Codes:
    found = Codes()
    words = [_TARGET_PREFIX.sub("", word) for word in text.lower().split()]
    while words:
        cnpj, size = _leading_cnpj(words)
        word, words = words[0], words[size:]
        if word in people.by_ref:
            found.meanings.append(Meaning(Slot.PERSON, word))
        elif cnpj:
            found.meanings.append(Meaning(Slot.VENDOR, cnpj))
        elif _CASE.fullmatch(word):
            found.meanings.append(Meaning(Slot.CASE, word))
        elif page := _PAGE.fullmatch(word):
            found.page = int(page[1])
        elif places := _PLACES.fullmatch(word):
            found.places = int(places[1]) if int(places[1]) < MOST_PLACES else 0
        elif months := _MONTHS.fullmatch(word):
            found.other_words += fold(spell_when(MonthsOfYear(int(months[1]), int(months[2])))).split()
        elif _CPF.search(word):
            found.has_cpf = True
        else:
            found.other_words += fold(with_plain_months(word)).split()
    return found


def spell_places(places: int) -> str:
    return f"top{places}" if places else ""


def _is_a_date(word: str) -> bool:
    return any(moment_in(part, 0) for part in fold(with_plain_months(word)).split())


def _leading_cnpj(words: list[str]) -> tuple[str, int]:
    """The CNPJ that these words begin with, if any, and how many words to move on by.

    Portals put the punctuation anywhere, so it is ignored. Words with spaces between them could be anything
    else, so they must have a CNPJ's usual groups or its check digits.
    """
    pieces = [re.sub(r"[./\-–,]", "", word).upper() for word in words[: len(CNPJ_GROUPS) * 2]]
    for size in range(1, len(pieces) + 1):
        typed = "".join(pieces[:size])
        if not re.fullmatch(r"[0-9A-Z]{11,12}[0-9]{2}", typed):
            continue
        cnpj = typed.zfill(CNPJ_LENGTH)  # A spreadsheet drops a leading zero.
        if sum(map(str.isdigit, typed)) < FEWEST_CNPJ_DIGITS:
            continue
        is_whole = len(typed) == CNPJ_LENGTH
        is_grouped = [len(piece) for piece in pieces[:size] if piece] == CNPJ_GROUPS
        if size == 1 and (is_whole or typed.isdigit()):
            return cnpj, size
        if is_whole and is_grouped and typed.isdigit():
            return cnpj, size
        # One period in a hundred, such as "11/2021 to 02/2022", has a CNPJ's check digits.
        may_be_a_period = not is_grouped and any(map(_is_a_date, words[:size]))
        if is_whole and not may_be_a_period and with_check_digits([cnpj[:-2]]) == [cnpj]:
            return cnpj, size
    return "", 1
