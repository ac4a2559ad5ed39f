"""What people tell of themselves before they ask: "sou advogado", "paguei caro no almoço", "li no jornal".

Its words would otherwise be taken for filters of the question.
"""

from itertools import pairwise

from bot.chat.sentences.lexicon import Kind, Tag, listed
from bot.chat.sentences.reading import CONDUCT
from bot.chat.sentences.sentence import Sentence
from store.text import fold

LONGEST_OPENING = 3  # Words, as in "na condição de".
_ASKING = ("asks", "who", "wish", "how_much")
_OF_RECORDS = ("spending", "costs", "pays", "receives", "receipts", "cases", "odd", "voting", *CONDUCT)
_OF_A_STORY = (
    *_OF_RECORDS,
    "a_lot",
    "this_week",
    "new",
    "recent",
    "most",
    "least",
    "contact",
    "links",
    "minimum",
    "ever",
    "followed",
)
_DETAILS = (Kind.CATEGORY, Kind.BRAND, Kind.PERIOD, Kind.NUMBER, Kind.GROUPING, Kind.UNUSABLE, Kind.PARTY)
_HOMES = (Kind.STATE, Kind.TOWN)
_SUBJECTS = (Kind.NAME, Kind.BILL, Kind.CNPJ, Kind.CASE, Kind.COMPANY)


def pass_over_the_scene(sentence: Sentence) -> None:
    """In "li no jornal sobre a Fulana, quanto ela gastou?", the newspaper is nothing that she paid for."""
    question_start = max((cue.span.start for cue in sentence.cues(*_ASKING)), default=0)
    for mark in sentence.marked(Kind.CATEGORY, Kind.BRAND):
        verb = mark.span.start - 1
        while sentence.at(verb) in listed("before_a_scene"):
            verb -= 1
        is_someones = sentence.at(mark.span.stop) in ("do", "da", "dele", "dela")
        is_chat = mark.span.stop <= question_start or mark.tag.value == "subscriptions"
        if is_chat and sentence.at(verb) in listed("sets_a_scene") and not is_someones:
            sentence.mark_instead(mark.span, Tag(Kind.FILLER))
            if verb not in sentence.taken:
                sentence.mark(range(verb, verb + 1), Tag(Kind.FILLER))


def pass_over_their_own_name(sentence: Sentence) -> None:
    """A writer may share a legislator's name, or have a trade that is one of our topics."""
    ends = {mark.span.stop for mark in sentence.cues("introduces")}
    for mark in sentence.marked(Kind.TOPIC):  # "Sou assessor".
        if sentence.at(mark.span.start - 1) == "sou":
            sentence.mark_instead(mark.span, Tag(Kind.FILLER))
    ends |= {place + 1 for place, word in enumerate(sentence.texts) if word in listed("before_ones_own_name")}
    for name in [name for name in sentence.names if name.span.start in ends]:
        sentence.mark_instead(name.span, Tag(Kind.FILLER))


def pass_over_their_trade(sentence: Sentence) -> None:
    """ "Como professora, …" and "sou auditor municipal e …" say who asks, in words that no list can hold."""
    for start in range(len(sentence.words)):
        if sentence.are_in_one_clause(start - 1, start) or sentence.has_at(start, "lives"):
            continue
        openings = (range(start, start + size) for size in range(LONGEST_OPENING, 0, -1))
        opening = next((span for span in openings if _opens_a_trade(sentence, span)), None)
        if not opening or opening.stop in sentence.taken:
            continue
        stop = opening.stop
        while sentence.are_in_one_clause(start, stop) and _may_tell_a_trade(sentence, stop):
            stop += 1
        is_set_off = not sentence.are_in_one_clause(start, stop) or sentence.at(stop) in ("e", "and")
        if is_set_off and stop < len(sentence.words):
            sentence.mark_instead(range(start, stop), Tag(Kind.FILLER))


def _opens_a_trade(sentence: Sentence, span: range) -> bool:
    return " ".join(sentence.phrase(span)) in listed("before_ones_trade")


def _may_tell_a_trade(sentence: Sentence, place: int) -> bool:
    return place not in sentence.taken or sentence.at(place) in listed("of") | {"from"}


def pass_over_the_story(sentence: Sentence) -> None:
    """Only before a question that is whole without it."""
    parts = _parts(sentence)
    asking = next((part for part in parts if _has(sentence, part, *_ASKING, "help")), None)
    if not asking or asking.start == 0:
        return
    story, question = range(asking.start), range(asking.start, len(sentence.words))
    for remark in sentence.cues("a_lot") if _has(sentence, question, "how_much") else []:
        if remark.span.start in story:
            sentence.unmark(remark)
    is_whole = _has(sentence, question, *_OF_RECORDS, "members", "export", "help") or _names(
        sentence, question, *_SUBJECTS
    )
    if not (is_whole and _is_in_the_first_person(sentence, story)):
        return
    has_its_subject = _names(sentence, question, *_SUBJECTS, *_HOMES, Kind.PARTY)
    if _names(sentence, story, *_SUBJECTS) and not has_its_subject and _tells_of_records(sentence, story):
        return  # "Vi que a Fulana gastou muito com hotel, quanto ela gastou?"
    kinds = {Kind.TOPIC, *_HOMES} if has_its_subject else {Kind.TOPIC}
    is_of_a_company = _has(sentence, question, "receives") and not sentence.taken.issuperset(question)
    if is_of_a_company or _has(sentence, question, "help") or not _has(sentence, question, "that", "they"):
        kinds |= set(_DETAILS)
    if _has(sentence, question, "mine"):  # "Sou do PT, quanto meu partido gastou?"
        kinds.discard(Kind.PARTY)
    end = _end_of_the_telling(sentence, story)
    for mark in [mark for mark in sentence.marks if mark.span.stop <= end]:
        is_a_cue = mark.tag.kind is Kind.CUE and mark.tag.value in _OF_A_STORY
        if mark.tag.kind in kinds or (is_a_cue and _has(sentence, question, *_OF_RECORDS, "members")):
            sentence.mark_instead(mark.span, Tag(Kind.FILLER))
    # An unknown word may be the name that "ele" or "eles" stands for.
    points_back = _has(sentence, question, "he", "she", "they")
    if sentence.names or not points_back:
        for place in set(story) - sentence.taken:
            sentence.mark(range(place, place + 1), Tag(Kind.FILLER))


def _end_of_the_telling(sentence: Sentence, story: range) -> int:
    """What follows "estou olhando", or stands apart as "em 2022," does, belongs to the question."""
    for place in story:
        is_a_new_clause = place > 0 and not sentence.are_in_one_clause(place - 1, place)
        is_a_filter = sentence.marked_at(place + 1, *_DETAILS) and sentence.at(place) in listed("preposition")
        if sentence.at(place) in listed("shows_an_interest") or (is_a_new_clause and is_a_filter):
            return place
    return story.stop


def _parts(sentence: Sentence) -> list[range]:
    """They end at a pause, and before the "quanto" or "queria saber" that follows a story without one."""
    places = range(1, len(sentence.words))
    starts = {place for place in places if not sentence.are_in_one_clause(place - 1, place)}
    starts |= {mark.span.start for mark in sentence.cues("wish")}
    starts |= {
        mark.span.start
        for mark in sentence.cues(*_ASKING)
        if sentence.at(mark.span.start - 1) in listed("conjunction") | {"mas", "but", "ai", "entao"}
    }
    return [range(start, stop) for start, stop in pairwise(sorted({0, *starts, len(sentence.words)}))]


def _has(sentence: Sentence, part: range, *cues: str) -> bool:
    return any(mark.span.start in part for mark in sentence.cues(*cues))


def _names(sentence: Sentence, part: range, *kinds: Kind) -> bool:
    return any(mark.span.start in part for mark in sentence.marked(*kinds))


def _is_in_the_first_person(sentence: Sentence, story: range) -> bool:
    """And not a wish, as "estou pesquisando os gastos com hotel" is."""
    words = [fold(sentence.words[place].typed) for place in story]  # A verb may since have changed its form.
    is_told = not listed("tells_a_story").isdisjoint(words) or any(word.endswith("uei") for word in words)
    return is_told and not (
        _has(sentence, story, "spending", "follow", "stop") and _names(sentence, story, *_DETAILS)
    )


def _tells_of_records(sentence: Sentence, story: range) -> bool:
    is_theirs = any(
        sentence.at(mark.span.stop) in ("do", "da")
        for mark in sentence.marked(Kind.CATEGORY)
        if mark.span.start in story
    )
    return is_theirs or _has(sentence, story, *_OF_RECORDS)
