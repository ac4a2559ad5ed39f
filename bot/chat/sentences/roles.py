"""Known words that, where they stand, do not mean what they usually do."""

from bot.chat.sentences.lexicon import Kind, Tag, lexicon, listed
from bot.chat.sentences.names import NameIndex
from bot.chat.sentences.sentence import Mark, Sentence
from bot.chat.sentences.spelling import looks_like_a_verb
from store.facts.states import REGIONS
from store.months import MONTHS_IN_YEAR, Period

LONGEST_APPOSITION = 3  # Words between a name and what is said of it.
LONGEST_GAP = 3  # Words between a verb and its object, as in "chartered the most planes".
_HIRED = {"flights": "aircraft", "aircraft": "aircraft", "vehicles": "vehicles", "boats": "boats"}


def mark_relations(sentence: Sentence, index: NameIndex) -> None:
    """ "O irmão do Fulano" and "o partido do Fulano" are not Fulano."""
    for place, word in enumerate(sentence.texts):
        if word == "dona" and _begins_a_name(sentence, place + 1, index):  # A title, and no owner.
            sentence.mark_instead(range(place, place + 1), Tag(Kind.FILLER))
        is_theirs = sentence.at(place + 1) in ("do", "da") and _begins_a_name(sentence, place + 2, index)
        is_theirs |= sentence.at(place + 1) in ("dele", "dela")
        is_theirs |= sentence.at(place - 1) == "s" and _begins_a_name(sentence, place - 2, index)
        is_in_a_phrase = any(len(mark.span) > 1 for mark in sentence.marks if place in mark.span)
        if not is_theirs or is_in_a_phrase:
            continue
        span = range(place, place + 1)
        if word in ("partido", "party", "bancada", "legenda"):
            sentence.mark_instead(span, Tag(Kind.CUE, "its_party"))
        elif word in ("estado", "state") and sentence.has("a_lot"):  # Their peers are their state's members.
            sentence.mark_instead(span, Tag(Kind.FILLER))
        elif word in listed("relative") and not _is_already_named(sentence, place):
            sentence.mark_instead(span, Tag(Kind.UNUSABLE, "relations"))


def _is_already_named(sentence: Sentence, place: int) -> bool:
    """As in "o Fulano de Tal, filho do Beltrano"."""
    return any(name.is_whole and 0 <= place - name.span.stop <= LONGEST_APPOSITION for name in sentence.names)


def _begins_a_name(sentence: Sentence, place: int, index: NameIndex) -> bool:
    is_free = place not in sentence.taken and sentence.at(place) not in listed("common")
    return bool(sentence.marked_at(place, Kind.NAME)) or (is_free and sentence.at(place) in index.having)


def mark_what_is_not_recorded(sentence: Sentence) -> None:
    """The records do not count trips or meals, and no question goes by where they were."""
    for mark in sentence.marked(Kind.CATEGORY):
        start, stop = mark.span.start, mark.span.stop
        is_a_trade = bool(sentence.marked_at(start, Kind.GROUPING))
        for counting in sentence.cues("how_many"):
            if counting.span.stop == start and not is_a_trade:
                sentence.mark(range(counting.span.start, stop), Tag(Kind.UNUSABLE, "measures"))
        is_a_flight = mark.tag.value in ("flights", "aircraft")
        for asking in sentence.cues("asks") if is_a_flight and not sentence.has("spending", "costs") else []:
            if sentence.phrase(asking.span)[0] in ("onde", "aonde", "where"):
                sentence.mark(asking.span, Tag(Kind.UNUSABLE, "measures"))
        places = sentence.marked_at(stop + 1, Kind.TOWN)
        is_a_trip = is_a_flight and sentence.at(stop) in listed("towards")
        if is_a_trip:
            places += sentence.marked_at(stop + 1, Kind.STATE)
        elif sentence.at(stop) not in ("em", "de", "in"):
            continue
        is_an_unknown_place = is_a_trip and stop + 1 < len(sentence.words) and stop + 1 not in sentence.taken
        if places or is_an_unknown_place:
            end = places[0].span.stop if places else stop + 2
            sentence.mark_instead(range(stop, end), Tag(Kind.UNUSABLE, "measures"))


def mark_telling_fillers(sentence: Sentence) -> None:
    """Words that change nothing, except where they stand here."""
    for place, word in enumerate(sentence.texts):
        span = range(place, place + 1)
        is_alone = all(mark.span == span for mark in sentence.marks if place in mark.span)
        if not is_alone:
            continue
        if word == "ja" and _is_before_a_payment(sentence, place):  # "Quanto já gastou?"
            sentence.mark_instead(span, Tag(Kind.CUE, "ever"))
        elif word in listed("may_be_bought") and _is_spent_on(sentence, place):  # "Gastou com a equipe?"
            sentence.mark_instead(
                span, Tag(Kind.TOPIC, "staff") if word in listed("staff") else Tag(Kind.UNUSABLE, "items")
            )
        elif word == "office" and sentence.at(place - 1) in ("s", "his", "her", "their"):
            sentence.mark_instead(span, Tag(Kind.FILLER))
        elif sentence.at(place - 1) in ("meu", "minha", "my") and word in listed("relative") - listed(
            "of_a_home"
        ):
            sentence.mark_instead(range(place - 1, place + 1), Tag(Kind.FILLER))
        elif word == "come" and sentence.marked_at(place - 1, Kind.NAME) and sentence.language != "en":
            sentence.mark_instead(span, Tag(Kind.CATEGORY, "meals"))
        elif word == "voto" and sentence.at(place + 1) == "em" and sentence.marked_at(place + 2, Kind.TOWN):
            sentence.mark_instead(span, Tag(Kind.CUE, "lives"))


def mark_hirings(sentence: Sentence) -> None:
    """ "Aluguel" alone is an office's rent, and "avião" a ticket. Together they are an aircraft's hire."""
    for mark in [mark for mark in sentence.marked(Kind.CATEGORY) if mark.tag.value in _HIRED]:
        for place in range(max(0, mark.span.start - 1 - LONGEST_GAP), mark.span.start):
            between = sentence.phrase(range(place + 1, mark.span.start))
            is_its_object = listed("conjunction").isdisjoint(between) and "ou" not in between
            is_its_object &= sentence.are_in_one_clause(place, mark.span.start)
            if sentence.at(place) in listed("hires") and is_its_object:
                sentence.mark_instead(range(place, place + 1), Tag(Kind.CUE, "pays"))
                sentence.mark_instead(mark.span, Tag(Kind.CATEGORY, _HIRED[mark.tag.value]))


def mark_permissions(sentence: Sentence) -> None:
    """ "Deputado pode alugar carro?" asks about the rules, while "pode mostrar?" asks the bot."""
    for place, word in enumerate(sentence.texts):
        subject = sentence.after_small_words(place + 1) if word == "can" else place - 1
        is_theirs = sentence.has_at(subject, "members", "quota", "he", "she", "they") or sentence.marked_at(
            subject, Kind.NAME
        )
        is_a_request = lexicon().is_filler(sentence.at(place + 1)) or sentence.has_at(
            place + 1, "wish", "you"
        )
        is_a_modal = word == "can" or (word in ("pode", "podem", "poderia") and not is_a_request)
        is_of_the_quota = word in listed("covers") and sentence.has_at(place - 1, "quota")
        is_said = is_a_modal and is_theirs and sentence.are_in_one_clause(subject, place)
        if (is_said and place + 1 < len(sentence.words) and not sentence.has("follow")) or is_of_the_quota:
            sentence.mark(range(place, place + 1), Tag(Kind.CUE, "allowed"))


def mark_wider_settings(sentence: Sentence) -> None:
    """Beside a month, "no recesso" only describes it. In "o sul de Minas", the place is the state."""
    is_dated = any(
        isinstance(when, Period) and when.last - when.first < MONTHS_IN_YEAR - 1 for when in sentence.periods
    )
    for mark in sentence.marked(Kind.UNUSABLE, Kind.TOPIC):
        words = set(sentence.phrase(mark.span))
        is_a_year = bool(sentence.periods) and not words.isdisjoint({"ano", "year"})
        is_a_time = mark.tag.kind is Kind.UNUSABLE or sentence.at(mark.span.start - 2) in listed("of_a_stage")
        if (is_dated or is_a_year) and is_a_time and not words.isdisjoint(listed("season")):
            sentence.mark_instead(mark.span, Tag(Kind.FILLER))
    for mark in sentence.marked(Kind.STATE):
        is_a_part = sentence.at(mark.span.stop) in ("de", "do", "da", "of") and (
            sentence.marked_at(mark.span.stop + 1, Kind.STATE, Kind.TOWN)
            or sentence.at(mark.span.stop + 1) == "estado"
        )
        if mark.tag.value in REGIONS and is_a_part:
            sentence.mark_instead(mark.span, Tag(Kind.FILLER))


def _only_joins(sentence: Sentence, mark: Mark) -> bool:
    """As "em que" does in "o mês de 2022 em que gastou"."""
    before = mark.span.start - 1
    follows_a_time = sentence.marked_at(before, Kind.PERIOD) or sentence.at(before) in listed("of_time")
    is_last = not sentence.are_in_one_clause(mark.span.start, mark.span.stop)
    is_in_one_clause = sentence.are_in_one_clause(before, mark.span.start)
    return (
        sentence.phrase(mark.span) == ("em", "que")
        and bool(follows_a_time)
        and is_in_one_clause
        and not is_last
    )


def _names_a_trade(sentence: Sentence, mark: Mark) -> bool:
    """As in "o posto que mais faturou" and "os restaurantes mais usados"."""
    verb = next(
        (cue for cue in sentence.cues("receives", "pays", "favourite") if cue.span.start >= mark.span.stop),
        None,
    )
    between = set(sentence.phrase(range(mark.span.stop, verb.span.start))) if verb else {""}
    is_described = between <= {"que", "mais", "menos"} and (
        between or (verb and verb.tag.value == "favourite")
    )
    is_its_own = sentence.at(mark.span.start - 1) not in listed("preposition")
    return sentence.at(mark.span.start) in listed("seller") and bool(is_described) and is_its_own


def mark_splits(sentence: Sentence) -> None:
    """ "Onde abastece?" asks for vendors, "quando gastou mais?" for months, "what … on?" for categories."""
    for mark in [mark for mark in sentence.marked(Kind.GROUPING) if _only_joins(sentence, mark)]:
        sentence.mark_instead(mark.span, Tag(Kind.FILLER))
    if sentence.marked(Kind.GROUPING):
        return
    for mark in sentence.marked(Kind.CATEGORY):
        if _names_a_trade(sentence, mark):
            sentence.mark(mark.span, Tag(Kind.GROUPING, "vendors"))
    for place, word in enumerate(sentence.texts):
        is_stranded = not sentence.are_in_one_clause(place, place + 1) or sentence.at(place + 1) == "in"
        if word == "on" and is_stranded and "what" in sentence.texts and sentence.has("spending", "costs"):
            sentence.mark_instead(range(place, place + 1), Tag(Kind.GROUPING, "categories"))
    is_of_a_purchase = bool(set(sentence.values(Kind.CATEGORY)) - {"flights", "aircraft"})
    is_of_the_bot = not listed("looks_up").isdisjoint(sentence.texts)  # "Onde eu vejo as notas?"
    for mark in [] if is_of_the_bot else sentence.cues("asks"):
        word = sentence.at(mark.span.start)
        if word in ("onde", "aonde", "where") and is_of_a_purchase:
            sentence.mark(mark.span, Tag(Kind.GROUPING, "vendors"))
        elif (
            word in ("quando", "when")
            and sentence.has("most", "least")
            and sentence.has("spending")
            and not sentence.has("follow")
        ):
            sentence.mark(mark.span, Tag(Kind.GROUPING, "months"))


def _is_before_a_payment(sentence: Sentence, place: int) -> bool:
    verb = place + 2 if sentence.at(place + 1) in ("foi", "foram") else place + 1
    is_a_purchase = sentence.marked_at(verb, Kind.CATEGORY) and looks_like_a_verb(sentence.at(verb))
    return sentence.has_at(verb, "spending", "costs", "pays", "receives") or bool(is_a_purchase)


def _is_spent_on(sentence: Sentence, place: int) -> bool:
    before = place - 2 if sentence.at(place - 1) in listed("indefinite") else place - 1
    verbs = sentence.cues("spending", "pays", "costs")
    is_after_a_verb = any(
        verb.span.stop <= before and sentence.are_in_one_clause(verb.span.start, place) for verb in verbs
    )
    return (
        is_after_a_verb and sentence.at(before) in ("com", "em", "on") and not sentence.marked(Kind.CATEGORY)
    )
