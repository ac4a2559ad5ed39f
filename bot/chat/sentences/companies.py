"""Words that a sentence announces as a company's name."""

from functools import partial
from itertools import pairwise, takewhile

from bot.answers.records import Records
from bot.chat.parsing.vocabulary import month_numbers
from bot.chat.sentences.lexicon import Kind, Tag, lexicon, listed, replacements
from bot.chat.sentences.name_index import NameIndex
from bot.chat.sentences.sentence import Sentence
from bot.chat.sentences.spelling import looks_like_a_verb, mended
from store.expenses import payees

LONGEST_PAYEE = 6  # Words.
WORDS_OF_AN_OPENING = (2, 3)  # As in "sou da" and "aqui é da".


def company_names(records: Records) -> str:
    return records.home.cached("company names", lambda: payees.folded_names(records.db), is_pinned=True)


def mark_companies(sentence: Sentence, index: NameIndex) -> None:
    """After "empresa" or "posto", a surname is a company's."""
    for run in sentence.unknown():
        for trade in (place for place in run if sentence.at(place) in listed("trade")):
            has_particle = sentence.at(trade + 1) in ("da", "do", "de")
            start = trade + 2 if has_particle else trade + 1
            clause = [place for place in range(start, run.stop) if sentence.are_in_one_clause(trade, place)]
            name = list(takewhile(partial(_may_be_of_a_company, sentence), clause))
            if _is_the_writers_own(sentence, trade):
                sentence.mark(range(trade, max([trade, *name]) + 1), Tag(Kind.FILLER))
                continue
            # "A gráfica do Fulano" is the one that he pays, and "o posto da Torre" is a name.
            is_an_owner = has_particle and any(
                sentence.at(place) in index.having or index.speller.near(sentence.at(place))
                for place in name
                if sentence.at(place) not in listed("common")
            )
            is_an_owner |= bool(name) and _is_a_group(sentence, name, has_particle=has_particle)
            if name and not is_an_owner and name[0] not in sentence.taken:
                sentence.mark(range(_start_of_name(sentence, trade), name[-1] + 1), Tag(Kind.COMPANY))


def _is_the_writers_own(sentence: Sentence, trade: int) -> bool:
    """As in "aqui é da Rádio Aurora"."""
    openings = (" ".join(sentence.texts[max(0, trade - size) : trade]) for size in WORDS_OF_AN_OPENING)
    return not listed("before_ones_employer").isdisjoint(openings)


def _start_of_name(sentence: Sentence, trade: int) -> int:
    """In "a Aurora Agência de Viagens", the name begins before its trade."""
    start = trade
    while (
        start > 0
        and start - 1 not in sentence.taken
        and all(sentence.words[place].is_capitalised for place in (start - 1, trade))
    ):
        start -= 1
    return start if start < trade else trade + 1


def _is_a_group(sentence: Sentence, name: list[int], *, has_particle: bool) -> bool:
    """ "Hotel do Senado" and "gráfica da Bahia" name who pays, while "Posto Bahia" is a company."""
    kinds = {Kind.HOUSE, Kind.PARTY, Kind.STATE} if has_particle else {Kind.HOUSE}
    phrases = (sentence.texts[name[0] : name[0] + size] for size in range(len(name), LONGEST_PAYEE))
    return any(tag.kind in kinds for phrase in phrases for tag in lexicon().tags.get(phrase, []))


def mark_payee(sentence: Sentence) -> None:
    """In "quanto a Ceará Táxi recebeu", the words with capitals are one name, whatever each means alone."""
    after_an_article = {word for before, word in pairwise(sentence.texts) if before == "a"}
    for span in sentence.free_spans(LONGEST_PAYEE, 2, after_an_article):
        is_paid = Tag(Kind.CUE, "receives") in lexicon().tags.get((sentence.at(span.stop),), [])
        if not is_paid or sentence.at(span.start - 1) != "a" or sentence.phrase(span) in lexicon().tags:
            continue
        if all(
            sentence.words[place].is_capitalised or sentence.at(place) in listed("particle") for place in span
        ):
            sentence.mark(span, Tag(Kind.COMPANY))


def _is_a_usual_name(sentence: Sentence, place: int) -> bool:
    """As in "gráfica brasil", where the word cannot mean what it usually does."""
    return sentence.at(place) in listed("in_company_names") and sentence.at(place - 1) in listed("seller")


def _may_be_of_a_company(sentence: Sentence, place: int) -> bool:
    word = sentence.words[place]
    if (word.is_capitalised and not word.typed.isupper()) or _is_a_usual_name(sentence, place):
        return True
    if (word.text,) in replacements("count"):  # "Posto cinco estrelas", but not "hotel dois meses".
        return place + 1 < len(sentence.words) and sentence.at(place + 1) not in lexicon().words
    known = mended(word.text)
    is_ours = word.text in lexicon().words or (known != word.text and not lexicon().is_filler(known))
    return word.text.isalpha() and not (
        is_ours or looks_like_a_verb(word.text) or word.text in month_numbers()
    )
