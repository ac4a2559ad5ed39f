"""What someone spent, and whether that is a lot."""

from dataclasses import replace

from bot.answers.filters import Filters
from bot.chat.questions import ALL_HOUSES
from bot.chat.sentences.context import Context
from bot.chat.sentences.lexicon import listed
from bot.chat.sentences.periods import all_time
from bot.chat.sentences.reading import Reading
from bot.chat.sentences.rules.leftovers import money_filters


def _is_asked(context: Context) -> bool:
    has = context.has
    if (has("contact") and not has("spending", "how_much")) or (
        has("thanks") and context.is_bare and not has("asks", "spending")
    ):
        return False
    is_of_their_place = has("a_lot", "ranking") and bool(context.people)
    if has("median") and context.has_subject and not context.unknown:
        return True
    if context.is_of_spending or is_of_their_place or (has("a_lot") and not context.unknown):
        return True
    is_narrowed = bool(
        context.categories or context.sentence.periods or context.cnpj or context.own_filters.without
    )
    if context.categories and has("how_much") and not listed("money").isdisjoint(context.sentence.texts):
        return True
    if context.people or context.names_a_group:
        return is_narrowed or has("how_much", "total")
    return (
        has("how_much")
        and is_narrowed
        and (
            bool(context.last)
            or has("receives", "pays", "total")
            or (not context.unknown and bool(context.sentence.periods))
        )
    )


def _ask_if_of_contact(context: Context, filters: Filters) -> None:
    """Ask which is meant where "telefone do Fulano" may be his number or his bill."""
    is_bare = not (context.sentence.question_cues or context.has("how_much", "total") or filters.when)
    is_the_word = context.sentence.at(0) in listed("phone") and all(
        len(people) == 1 for people in context.candidates.values()
    )
    if filters.person and filters.category == "telephone" and is_bare and is_the_word:
        say = context.composer.say
        contact = Reading("profile", Filters(filters.person), frozenset({"contact"}))
        raise context.stop(
            "heard.which_question",
            context.button(contact, say.plain("heard.contact_button")),
            context.button(Reading("spending", filters), say.plain("heard.phone_bill_button")),
            what=context.composer.who(filters.person),
        )


def spending(context: Context) -> Reading | None:
    has, last = context.has, context.last
    is_amazed = context.sentence.texts[-2:] == ("tudo", "isso") and not has("asks") and context.is_bare
    if is_amazed and last and last.command == "spending" and last.filters.person:
        return replace(last, flags=frozenset({"peers"}))
    if not _is_asked(context):
        return None
    if has("a_lot") and not has("spending") and last and last.is_of_conduct:
        return last  # Its answer has the house's median.
    if has("a_lot") and last and not context.people and context.names_a_group:
        if last.filters.person and not listed("peers").isdisjoint(context.sentence.texts):
            return Reading("spending", replace(last.filters, cnpj=""), frozenset({"peers"}))
        if last.command == "top" and not has("spending"):  # "No Senado, como fica?"
            return replace(
                last,
                filters=replace(context.voters(), when=last.filters.when, category=last.filters.category),
            )
    filters = money_filters(context)
    _ask_if_of_contact(context, filters)
    is_in_all = any(len(mark.span) > 1 for mark in context.sentence.cues("total"))  # "Ao todo", "no total".
    if is_in_all and context.sentence.names and not filters.when:
        filters = replace(filters, when=all_time())
    if has("he", "she") and not (filters.person or context.own_filters.names_people):
        raise context.ask_who(Reading("spending", replace(filters, house="", party="", state="")))
    if has("a_lot") and not filters.names_people:
        raise context.ask_who(Reading("spending", filters))
    if has("a_lot", "ranking", "most", "least") and filters.person:
        return Reading("spending", replace(filters, cnpj=""), frozenset({"peers"}))
    if has("a_lot") and (filters.party or filters.state):
        grouping = "parties" if filters.party else "states"
        return Reading("top", replace(filters, party="", state=""), frozenset({grouping}))
    is_of_a_part = filters.category or filters.cnpj or filters.party or filters.state
    if has("portion") and (is_of_a_part or (filters.person and not has("quota", "limit"))):
        return Reading("spending", filters, frozenset({"share"}))
    if has("median", "monthly") and filters == Filters():
        return Reading("spending", filters, frozenset({ALL_HOUSES}))
    if has("real_terms"):
        return Reading("top", filters, frozenset({"total", "years", "ipca"}))
    if filters == Filters() and has("members", "everything", "total"):
        return Reading("top", filters, frozenset({"total", "houses"}))
    return Reading("spending", filters)
