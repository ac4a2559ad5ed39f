"""Cases, and the commands that each have a word of their own: receipts, changes, ties, maps."""

from dataclasses import replace

from bot.chat.parsing.amounts import spell_amounts
from bot.chat.sentences.amounts import amounts_in
from bot.chat.sentences.context import Context
from bot.chat.sentences.lexicon import Kind, Tag, listed
from bot.chat.sentences.periods import all_time
from bot.chat.sentences.reading import Reading
from bot.chat.sentences.rules.leftovers import money_filters
from bot.chat.sentences.sentence import Mark

_ABOUT_A_CASE = ("request", "export", "receipts")  # Each is a cue, and the command that it asks for.


def one_case(context: Context) -> Reading | None:
    case = context.sentence.first(Kind.CASE)
    if not case and context.has(*_ABOUT_A_CASE) and not context.has_subject:
        case = context.last_argument("case")
    if not case:
        return None
    context.unknown = []
    return Reading(next(filter(context.has, _ABOUT_A_CASE), "case"), argument=case)


def order_of_cases(context: Context) -> set[str]:
    if context.has("recent", "new"):
        return {"latest"}
    is_by_amount = context.has("most") and not listed("of_size").isdisjoint(context.sentence.texts)
    return {"most"} if is_by_amount else set()


def cases(context: Context) -> Reading | None:
    has, sentence = context.has, context.sentence
    kind = sentence.first(Kind.SIGNAL)
    is_of_records = (
        has("spending", "receipts", "something", "pays", "recent", "new")
        or context.has_subject
        or context.categories
        or (sentence.periods and not context.unknown)
        or "vendors" in context.groupings
        or (bool(kind) and has("quota", "who"))
    )
    is_of_findings = has("something") and has("you") and context.has_subject  # "O bot achou algo no PT?"
    is_of_findings &= not (has("negation") and has("spending"))  # "Você confirma que ela não gasta nada?"
    if not (has("cases") or is_of_findings or ((kind or has("odd", "doubt")) and is_of_records)):
        return None
    for mark in sentence.cues("accusation"):  # Cases give no verdict, and the answer says so first.
        context.passed_over.append(sentence.typed(mark.span))
        sentence.mark_instead(mark.span, Tag(Kind.FILLER))
    this_week = has("this_week")
    filters = money_filters(context, is_of_everyone=this_week or has("who", "most", "recent"))
    if has("he", "she") and not (context.categories or context.cnpj):  # "E os casos dela?" means them all.
        filters = replace(filters, category="", cnpj="")
    reading = Reading("alerts", filters, frozenset({"week"} if this_week else order_of_cases(context)), kind)
    if has("he", "she") and not filters.person:
        raise context.ask_who(reading)
    return reading


def asks_for_ties(context: Context) -> bool:
    """Also "algum fornecedor dela é assessor?", which has no word for a tie."""
    is_of_a_vendor = context.has("pays") or "vendors" in context.sentence.values(Kind.GROUPING)
    is_of_insiders = bool(context.sentence.marked(Kind.TIE)) or "elections" in context.sentence.values(
        Kind.TOPIC
    )
    is_of_insiders &= not context.has("how_much")
    is_placed = (
        context.has_subject
        or context.cnpj
        or context.last
        or is_of_a_vendor
        or context.sentence.marked(Kind.TIE)
    )
    return (
        bool(is_placed) if context.has("links") else is_of_a_vendor and is_of_insiders and context.has_subject
    )


def _asks_for_the_dearest(context: Context) -> bool:
    """ "A refeição mais cara" and "a maior nota" are one receipt, and not whoever spent most."""
    sentence = context.sentence

    def is_of_one_receipt(most: Mark) -> bool:
        start, stop = most.span.start, most.span.stop
        is_beside_a_category = sentence.marked_at(start - 1, Kind.CATEGORY) or sentence.marked_at(
            stop, Kind.CATEGORY
        )
        is_after_a_receipt = sentence.has_at(start - 1, "receipts")  # "A nota mais cara".
        is_a_price = sentence.has_at(start, "costs") or sentence.at(stop - 1) in ("alto", "alta")
        is_a_count = sentence.at(start) in ("mais", "most")  # "Mais notas".
        is_of_a_receipt = sentence.has_at(start, "receipts") or (
            sentence.has_at(stop, "receipts") and not is_a_count
        )
        return is_of_a_receipt or (is_a_price and bool(is_beside_a_category or is_after_a_receipt))

    is_of_people = any(  # "Os senadores do RJ com maior despesa".
        members.span.start < most.span.start and sentence.at(most.span.start - 1) in ("com", "with")
        for most in sentence.cues("most")
        for members in sentence.cues("members")
    )
    return not (context.groupings or is_of_people) and any(map(is_of_one_receipt, sentence.cues("most")))


def _asks_for_the_latest(context: Context) -> bool:
    """ "Os últimos gastos" are single receipts, while "gastou ultimamente" asks for a sum."""
    sentence = context.sentence
    if context.has("receipts"):
        return context.has("recent")
    is_of_a_sum = context.groupings or context.has("how_much", "total", "who")
    if is_of_a_sum or not (context.is_of_spending or context.categories):
        return False
    for mark in sentence.cues("recent"):
        after = mark.span.stop
        is_before_an_expense = sentence.has_at(after, "spending", "pays", "something") or sentence.marked_at(
            after, Kind.CATEGORY
        )
        is_an_order = len(mark.span) > 1  # "Mais recente", "por data".
        if is_an_order or (is_before_an_expense and sentence.at(mark.span.start) in listed("last")):
            return True
    return False


def _picks_single_rows(context: Context) -> bool:
    """By their day, or by their amount: "gastos acima de 10 mil", but not "quem gastou acima de 10 mil"."""
    sentence = context.sentence
    if sentence.marked(Kind.DAY):
        return context.is_of_spending or context.has_subject or bool(context.categories or context.cnpj)
    if not sentence.bounds or context.has("who") or context.groupings:
        return False
    is_counted = any(sentence.has_at(mark.span.stop, "members") for mark in sentence.cues("how_many"))
    has_a_verb = any(
        sentence.at(mark.span[-1]) in listed("verb_of_one") | listed("verb_of_many")
        for mark in sentence.cues("spending", "pays")
    )
    is_of_things = context.has("spending", "pays", "something") or bool(context.categories)
    return is_of_things and not (has_a_verb or is_counted or context.has("total", "monthly"))


def _command_asked(context: Context) -> str:
    has = context.has
    if has("changes"):
        return "changes"
    if asks_for_ties(context):
        return "links"
    if (
        has("similar")
        and not has("a_lot")
        and (len(context.people) == 1 or (has("spending", "who") and not context.people))
    ):
        return "similar"
    if has("map") and not context.unknown:
        return "map"
    if has("export"):
        return "export"
    if has("most_records") and not context.sentence.bounds:
        return ""
    if _asks_for_the_dearest(context) or _asks_for_the_latest(context) or _picks_single_rows(context):
        return "receipts"
    is_a_ranking = (
        has("most", "least", "ranking")
        and (has("who", "members") or context.groupings)
        and not context.people
    )
    is_by_kind = "categories" in context.groupings or (
        context.groupings and not {"por", "by"}.isdisjoint(context.sentence.texts)
    )
    return "receipts" if has("receipts") and not (is_a_ranking or is_by_kind) else ""


def records(context: Context) -> Reading | None:
    if context.has("request"):
        return Reading("request")
    command, last = _command_asked(context), context.last
    if not command:
        return None
    if command == "export" and context.is_bare and not last and not context.sentence.marked(Kind.DAY):
        return context.about("exporting")
    if command == "export" and last and last.is_of_votes and not context.has_subject:
        return replace(last, flags=last.flags | {"csv"})
    is_picked = context.sentence.bounds or context.sentence.marked(Kind.DAY)
    is_after_rows = last and last.command in ("receipts", "export")
    if command == "export" and last and is_after_rows and context.is_bare and not is_picked:
        return replace(last, command="export")
    is_latest = command == "receipts" and _asks_for_the_latest(context)
    filters = money_filters(context, is_of_everyone=command == "changes" and context.has("who"))
    if command == "links":
        kinds = [] if filters.person or filters.cnpj else context.sentence.values(Kind.TIE)
        return Reading(command, replace(filters, category=""), argument=kinds[0] if len(kinds) == 1 else "")
    if command in ("similar", "map"):
        filters = replace(filters, when=None, category="")
    is_a_record = not (filters.when or filters.person or filters.category) and _asks_for_the_dearest(context)
    # A company's own card is of all years too.
    if is_a_record or (filters.cnpj and not (filters.when or filters.names_people)):
        filters = replace(filters, when=all_time())
    if command not in ("receipts", "export"):
        return Reading(command, filters)
    day, amounts = context.sentence.first(Kind.DAY), spell_amounts(amounts_in(context.sentence))
    filters = replace(filters, when=None) if day else filters
    if last and last.command == "receipts" and filters == last.filters and not (day or amounts):
        day, amounts = last.argument, last.amounts
    flags = {"latest"} if is_latest else set()
    is_the_last_list = last and last.command == "receipts" and filters == last.filters and context.is_bare
    if not filters.person and (
        context.has("members", "who") or (last and is_the_last_list and "legislators" in last.flags)
    ):
        flags.add("legislators")  # A party leader's office is no legislator, and has the largest bills.
    return Reading(command, filters, frozenset(flags), day, amounts=amounts)
