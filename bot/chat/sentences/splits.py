"""Questions that ask for a split without naming it: "onde abastece?", "quando gastou mais?", "what … on?"."""

from bot.chat.sentences.lexicon import Kind, Tag, listed
from bot.chat.sentences.sentence import Mark, Sentence


def mark_splits(sentence: Sentence) -> None:
    for mark in [mark for mark in sentence.marked(Kind.GROUPING) if _only_joins(sentence, mark)]:
        sentence.mark_instead(mark.span, Tag(Kind.FILLER))
    _mark_counts(sentence)
    _mark_the_first_of_each(sentence)
    if sentence.marked(Kind.GROUPING):
        return
    for mark in sentence.marked(Kind.CATEGORY):
        if _names_a_trade(sentence, mark):
            sentence.mark(mark.span, Tag(Kind.GROUPING, "vendors"))
    for place in range(len(sentence.words)):
        if grouping := _asked_by(sentence, place):
            sentence.mark(range(place, place + 1), Tag(Kind.GROUPING, grouping))


def _mark_counts(sentence: Sentence) -> None:
    """As in "quem tem mais notas" and "a empresa que atende mais deputados"."""
    is_of_vendors = "vendors" in sentence.values(Kind.GROUPING)
    for mark in sentence.cues("most", "least"):
        counted = (
            mark.span.stop + 2 if sentence.at(mark.span.stop) in listed("a_number_of") else mark.span.stop
        )
        if counted == mark.span.stop and sentence.at(mark.span[-1]) not in listed("more_or_fewer"):
            continue
        span = range(mark.span.start, counted + 1)
        if (
            sentence.at(counted) in listed("records")
            and not sentence.has("odd", "doubt")
            and mark.span.start > 0
        ):
            sentence.mark(span, Tag(Kind.CUE, "most_records"))
        elif sentence.at(counted) in listed("offices") and is_of_vendors:
            sentence.mark(span, Tag(Kind.CUE, "most_offices"))


def _mark_the_first_of_each(sentence: Sentence) -> None:
    """ "O deputado mais caro de cada estado" is no list of states."""
    if not sentence.has("most", "least"):
        return
    for place, word in enumerate(sentence.texts):
        is_of_each = word in ("cada", "each") and sentence.at(place - 1) in ("de", "em", "of", "in", "from")
        if is_of_each and sentence.marked_at(place + 1, Kind.GROUPING):
            sentence.mark_instead(range(place - 1, place + 2), Tag(Kind.UNUSABLE, "measures"))


def _asked_by(sentence: Sentence, place: int) -> str:
    word, has = sentence.at(place), sentence.has
    if word == "on":
        is_stranded = not sentence.are_in_one_clause(place, place + 1) or sentence.at(place + 1) == "in"
        return "categories" if is_stranded and "what" in sentence.texts and has("spending", "costs") else ""
    if sentence.texts[place - 2 :] == ("e", "com", "quem") and has("how_much") and has("spending"):
        return "vendors"
    is_of_the_bot = not listed("looks_up").isdisjoint(sentence.texts)  # "Onde eu vejo as notas?"
    if is_of_the_bot or not sentence.has_at(place, "asks"):
        return ""
    if word in ("onde", "aonde", "where") and set(sentence.values(Kind.CATEGORY)) - {"flights", "aircraft"}:
        return "vendors"
    is_of_a_peak = (
        has("most", "least")
        and (has("spending") or bool(sentence.marked(Kind.CATEGORY)))
        and not has("follow")
    )
    return "months" if word in ("quando", "when") and is_of_a_peak else ""


def _only_joins(sentence: Sentence, mark: Mark) -> bool:
    """As "em que" does in "o mês de 2022 em que gastou"."""
    before = mark.span.start - 1
    if sentence.phrase(mark.span) != ("em", "que") or not sentence.are_in_one_clause(before, mark.span.stop):
        return False
    return bool(sentence.marked_at(before, Kind.PERIOD)) or sentence.at(before) in listed("of_time")


def _names_a_trade(sentence: Sentence, mark: Mark) -> bool:
    """As in "o posto que mais faturou", "os restaurantes mais usados" and "o hotel preferido"."""
    start, after = mark.span.start, mark.span.stop
    if sentence.at(start) not in listed("seller") or sentence.at(start - 1) in listed("preposition"):
        return False
    while sentence.at(after) in ("que", "mais", "menos"):
        after += 1
    is_described = after > mark.span.stop and sentence.has_at(after, "receives", "pays")
    return is_described or sentence.has_at(after, "favourite")
