"""Amounts of money as people type them, and the floor or ceiling that they set."""

import re
from decimal import Decimal

from bot.answers.filters import Amounts
from bot.chat.parsing.vocabulary import grammar_words
from store.votes.numbers import unaccented

CENTS_IN_A_REAL = 100
MULTIPLES = {"mil": 10**3, "k": 10**3, "thousand": 10**3} | dict.fromkeys(
    ("milhao", "milhoes", "mi", "million"), 10**6
)
# Either mark may group thousands, which have three digits, or begin a fraction, which has fewer.
_AMOUNT = (
    rf"([0-9]{{1,3}}(?:[.,][0-9]{{3}}){{1,3}}|[0-9]{{1,10}})(?:[.,]([0-9]{{1,2}}))? ?({'|'.join(MULTIPLES)})?"
)


def cents_in(text: str) -> int | None:
    """Of "1.500,50", "1,5 mil" or "20k". None for any other text."""
    found = re.fullmatch(_AMOUNT, text)
    if not found:
        return None
    whole, fraction, multiple = found.groups("")
    reais = Decimal(f"{re.sub(r'[.,]', '', whole)}.{fraction}") * MULTIPLES.get(multiple, 1)
    return int(reais * CENTS_IN_A_REAL)


def take_amounts(text: str) -> tuple[Amounts, str]:
    """Those of "acima de R$ 10 mil" and "under 50", and the rest of the text."""
    least, text = _take_bound("at_least", text)
    most, text = _take_bound("at_most", text)
    return Amounts(least, most), text


def _take_bound(role: str, text: str) -> tuple[int | None, str]:
    bound = rf"\b(?:{'|'.join(grammar_words(role))}) (?:r\$ ?)?(?P<amount>{_AMOUNT})(?: reais)?(?!\S)"
    plain = unaccented(text)
    for found in re.finditer(bound, plain):
        is_a_year = re.fullmatch(r"a partir de 20[0-9]{2}", found[0])
        if not is_a_year:
            return cents_in(found["amount"]), f"{plain[: found.start()]} {plain[found.end() :]}"
    return None, text


def spell_amounts(amounts: Amounts) -> str:
    """For buttons."""
    ends = {"over": amounts.least_cents, "under": amounts.most_cents}
    return " ".join(
        f"{word} {Decimal(cents) / CENTS_IN_A_REAL:f}" for word, cents in ends.items() if cents is not None
    )
