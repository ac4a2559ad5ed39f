"""Whether a sentence asks for a list by money, and for which amounts."""

from bot.answers.filters import ANY_SPENDING, Amounts
from bot.chat.parsing.amounts import spell_amounts
from bot.chat.sentences.amounts import amounts_in
from bot.chat.sentences.context import Context
from bot.chat.sentences.lexicon import Kind
from store.text import fold


def amounts_of_a_list(context: Context) -> str:
    """Those within which people or companies are listed. To count them, any spending will do."""
    sentence = context.sentence
    is_of_money = context.is_of_spending or context.has("receives", "who") or bool(context.categories)
    if sentence.bounds:
        is_of_many = context.has("who", "members", "how_many", "ranking") or context.groupings
        return spell_amounts(amounts_in(sentence)) if is_of_many else ""
    is_counted = any(
        sentence.has_at(mark.span.stop, "members") or sentence.marked_at(mark.span.stop, Kind.GROUPING)
        for mark in sentence.cues("how_many")
    )
    if not (is_counted and (is_of_money or "vendors" in context.groupings)):
        return ""
    return spell_amounts(Amounts(most_cents=0) if context.has("negation") else ANY_SPENDING)


def asks_who_changed(context: Context) -> bool:
    """As "quem gastou mais em 2022 do que em 2020?" does."""
    has = context.has
    is_of_two_periods = len(context.sentence.periods) == 2 and not context.people
    return is_of_two_periods and has("who") and has("compare") and has("most", "least")


def asks_who_sold(context: Context) -> bool:
    """As "quem faz a divulgação da Fulana?" and "de quem ela alugou carro?" do."""
    sentence = context.sentence
    is_a_companion = any(sentence.at(name.span.start - 2) == "com" for name in sentence.names)
    is_of_a_sum = context.has("spending", "most", "least", "compare", "a_lot")
    return bool(context.categories) and not (is_of_a_sum or is_a_companion)


def is_asked(context: Context) -> bool:
    has, groupings = context.has, context.groupings
    if has("a_lot") and not has("who"):
        return False
    is_counted = amounts_of_a_list(context) or has("most_records", "most_offices")
    if (is_counted and not (context.people or context.cnpj)) or _asks_for_the_parts_of_the_last(context):
        return True
    if _is_ordered(context) and groupings and has("monthly"):
        return True
    if "vendors" in groupings or "categories" in groupings:
        return _asks_where_the_money_went(context)
    if not {"months", "years"}.isdisjoint(groupings) and (context.has_subject or _details_the_last(context)):
        return True
    if context.people and not groupings:
        return _asks_of_ones_money(context)
    if _asks_who_was_paid(context):
        return True
    if _is_ordered(context):
        return _orders_money(context)
    if has("growth", "fall"):
        return context.is_of_spending or (context.is_bare and _follows_a_sum(context))
    if has("negation") and has("members"):
        return context.is_of_spending
    is_of_money = context.is_of_spending or bool(context.categories or context.cnpj)
    return is_of_money and (bool(groupings) or (has("who") and not context.cnpj))


def _is_ordered(context: Context) -> bool:
    return context.has("most", "least", "ranking")


def _follows_a_sum(context: Context) -> bool:
    last = context.last
    return bool(last and last.command in ("spending", "top") and not last.is_of_conduct)


def _details_the_last(context: Context) -> bool:
    """As "detalha por mês" does."""
    return bool(context.last) and context.has("receipts")


def _asks_for_the_parts_of_the_last(context: Context) -> bool:
    """After a group's or a company's total, "qual deles mais?"."""
    last = context.last
    if not last or last.command not in ("spending", "vendor") or last.filters.person or context.unknown:
        return False
    return context.has("who") and context.is_bare and (_is_ordered(context) or context.has("that"))


def _asks_where_the_money_went(context: Context) -> bool:
    has = context.has
    is_of_money = context.is_of_spending or has("receives", "costs", "favourite")
    is_of_the_last = context.goes_on or has("he", "she") or (bool(context.last) and has("receipts", "pays"))
    return _is_ordered(context) or is_of_money or context.has_subject or is_of_the_last


def _asks_of_ones_money(context: Context) -> bool:
    """Whom they paid, what they spent most on, or how it changed. Their place among peers is no list."""
    has, sentence = context.has, context.sentence
    is_from_them = has("receives") and any(
        sentence.at(name.span.start - 1) in ("do", "da", "from") for name in sentence.names
    )
    if has("who") and (has("pays") or is_from_them or asks_who_sold(context)):
        return True
    is_an_epithet = any(sentence.has_at(mark.span.start, "spending") for mark in sentence.cues("most"))
    is_of_their_place = (
        context.categories or context.cnpj or is_an_epithet or has("who", "what_is", "ranking")
    )
    return has("spending") and (has("growth", "fall") or (has("most") and not is_of_their_place))


def _asks_who_was_paid(context: Context) -> bool:
    has = context.has
    if not (has("who") and has("receives")) or context.cnpj:
        return False
    is_of_the_last = bool(context.last) and context.is_bare
    return has("costs", "quota", "that") or is_of_the_last or (context.names_a_group and has("most"))


def _orders_money(context: Context) -> bool:
    """ "Mais" and "top" alone may be about anything."""
    has, sentence = context.has, context.sentence
    if len(sentence.words) == 1 and not has("ranking"):
        return False
    is_of_an_item = bool(context.categories or context.cnpj)
    is_of_someone = bool(context.groupings) or context.has_subject or has("who", "receives")
    is_narrowed = is_of_someone or is_of_an_item or bool(sentence.marked(Kind.NUMBER, Kind.PERIOD))
    if has("ranking") and (is_narrowed or "ranking" in fold(sentence.text)):
        return True
    is_a_top_few = bool(sentence.marked_at(0, Kind.NUMBER)) and context.has_subject  # "3 maiores do PL".
    return is_a_top_few or context.is_of_spending or (is_of_an_item and is_of_someone)
