"""Two legislators, groups or periods side by side."""

import re
from dataclasses import replace

from bot.answers.filters import Filters, Lacking, Unanswerable
from bot.answers.spending.comparison import comparison
from bot.answers.spending.question import Measure, Order, Question
from bot.chat.command import Command, Section
from bot.chat.query import Query, spell
from bot.chat.questions import ALL_HOUSES, GRAMMAR, VERSUS, question_from, read_sides, split_sides
from bot.chat.request import Request
from bot.chat.views import comparison as view

# Each of these may also be part of a name or a period, so they are tried in turn.
_SEPARATORS = (VERSUS, r"\s*[,;|]\s*", r"\s+(?:com|with|and)\s+", r"\s+e\s+")
_BETWEEN_YEARS = r"(?<=(?<![\d/-])\d{4})\s+(?=\d{4}(?![\d/-]))"
_NOT_FOR_COMPARISONS = frozenset(
    {Measure.GROWTH, Measure.CONCENTRATION, Measure.COUNT, Order.MOST, Order.LEAST, ALL_HOUSES}
)


def parse(request: Request) -> Question:
    if not request.composer.people.members:
        raise Unanswerable(Lacking.DATA)
    first, second = _sides(request)
    if not second.strip():
        only = request.query(GRAMMAR, first)
        if only.filters == Filters():
            raise request.ask("compare.ask", only)
        raise request.ask("compare.ask_second", only, "x", who=request.composer.subject(only.filters))
    one, other = read_sides(request, first, second)
    flags = one.flags | other.flags
    request.leave_out(*sorted(flags & _NOT_FOR_COMPARISONS))
    question = question_from(
        request,
        Query(one.filters, flags=flags - _NOT_FOR_COMPARISONS, page=max(one.page, other.page)),
        view.DEFAULT,
    )
    return replace(question, against=other.filters)


def _sides(request: Request) -> tuple[str, str]:
    first, second = split_sides(request.text, *_SEPARATORS)
    ref, _, rest = first.strip().partition(" ")
    if second:
        second, further = split_sides(second, VERSUS)
        return first, _with_shared(request, first, second, further) if further else second
    # Buttons may put two legislators side by side.
    if ref.lower() in request.composer.people.by_ref and request.read(GRAMMAR, rest).people:
        return ref, rest
    # With nothing between them, the second side begins at a second year, party, state or category.
    repeated = [rf"\s+(?={re.escape(word)}\b)" for word in request.read(GRAMMAR, first).unused]
    return split_sides(first, _BETWEEN_YEARS, *repeated)


def _with_shared(request: Request, first: str, second: str, further: str) -> str:
    """The second side, with what the last one says of them all, as the year in "PT x PL x MDB 2022".

    Only two sides are compared, so the rest of the further ones is reported as unused.
    """
    *between, typed_last = re.split(VERSUS, further, flags=re.IGNORECASE)
    one, other, last = (request.read(GRAMMAR, side) for side in (first, second, typed_last))
    shareable = {"category", "without", "cnpj", "when"}
    if one.filters.party and last.filters.party:
        shareable |= {"house", "state"}
    elif one.filters.state and last.filters.state:
        shareable |= {"house", "party"}
    said = {name for side in (one, other) for name, value in vars(side.filters).items() if value}
    shared = Filters(**{name: getattr(last.filters, name) for name in shareable - said})
    rest = Filters(**{name: value for name, value in vars(last.filters).items() if not vars(shared)[name]})
    kept = spell(Query(shared, flags=last.flags))
    if not kept:
        request.unused.append(further)
        return second
    unnamed = replace(rest, person=None) if last.name else rest
    left_out = [*between, " ".join(last.name), spell(unnamed), *last.unused]
    request.unused += filter(None, left_out)
    return f"{second} {kept}"


COMMANDS = [
    Command(
        name="compare",
        pt="comparar",
        parse=parse,
        answer=comparison,
        view=view.comparison,
        section=Section.SPENDING,
    )
]
