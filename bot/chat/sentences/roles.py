"""Known words that, where they stand, do not mean what they usually do."""

from itertools import pairwise

from bot.chat.sentences.lexicon import Kind, Tag, lexicon, listed, replacements
from bot.chat.sentences.names import NameIndex
from bot.chat.sentences.sentence import Sentence
from bot.chat.sentences.spelling import looks_like_a_verb
from store.facts.states import REGIONS
from store.months import MONTHS_IN_YEAR, Period

LONGEST_APPOSITION = 3  # Words between a name and what is said of it.
LONGEST_GAP = 3  # Words between a verb and its object, as in "chartered the most planes".
LONGEST_OBJECT = 5
_SIDES = (Kind.NAME, Kind.PARTY, Kind.STATE, Kind.HOUSE, Kind.PERIOD, Kind.CATEGORY, Kind.BRAND)
_OF_NEWS = ("spending", "voting", "cases", "odd", "receipts", "absence", "turnout", "pays")  # Cues.
_HIRED = {"flights": "aircraft", "aircraft": "aircraft", "vehicles": "vehicles", "boats": "boats"}


def mark_relations(sentence: Sentence, index: NameIndex) -> None:
    """ "O irmão do Fulano" and "o partido do Fulano" are not Fulano."""
    for mark in sentence.cues("loyalty") if sentence.has("compare") and not sentence.has("voting") else []:
        if sentence.at(mark.span.start) == "com":  # "Compara a Fulana com o partido dela".
            sentence.mark_instead(mark.span, Tag(Kind.CUE, "its_party"))
    for place, word in enumerate(sentence.texts):
        if word == "dona" and _begins_a_name(sentence, place + 1, index):  # A title, and no owner.
            sentence.mark_instead(range(place, place + 1), Tag(Kind.FILLER))
        is_theirs = sentence.at(place + 1) in ("do", "da") and _begins_a_name(sentence, place + 2, index)
        is_theirs |= sentence.at(place + 1) in ("dele", "dela") or (
            sentence.at(place + 1) in ("deles", "delas") and word in listed("relative")
        )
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


def _mark_order(sentence: Sentence) -> None:
    """In "do mais caro pro mais barato", the list begins at the first end."""
    for first, last in pairwise(sentence.cues("most", "least")):
        between = range(first.span.stop, last.span.start)
        is_a_span = len(between) <= LONGEST_GAP and not listed("towards").isdisjoint(sentence.phrase(between))
        if first.tag != last.tag and is_a_span:
            sentence.mark_instead(range(first.span.stop, last.span.stop), Tag(Kind.CUE, "ranking"))


def _mark_rivalry(sentence: Sentence) -> None:
    """In "PT contra PL", nobody voted."""
    for mark in [] if sentence.has("voting") or sentence.marked(Kind.BILL) else sentence.cues("against"):
        following = sentence.after_small_words(mark.span.stop)
        for before in sentence.marked_at(mark.span.start - 1, *_SIDES):
            if sentence.marked_at(following, before.tag.kind):
                sentence.mark_instead(mark.span, Tag(Kind.CUE, "compare"))


def _mark_comparative(sentence: Sentence) -> None:
    """As in "o Norte gasta mais com passagens que o Sul", where words come between "mais" and "que"."""
    degrees = [mark.span.start for mark in sentence.cues("most", "least")]
    for place, word in enumerate(sentence.texts):
        if word not in ("que", "than") or not any(start < place for start in degrees):
            continue
        following = sentence.after_small_words(place + 1)
        if sentence.has_at(following, "members") and not sentence.marked_at(following, Kind.HOUSE):
            following = sentence.after_small_words(following + 1)
        kinds = {mark.tag.kind for mark in sentence.marked_at(following, *_SIDES)}
        if any(mark.span.start < place for mark in sentence.marked(*kinds)):
            sentence.mark(range(place, place + 1), Tag(Kind.CUE, "compare"))


def mark_senses(sentence: Sentence) -> None:
    _mark_order(sentence)
    _mark_rivalry(sentence)
    _mark_comparative(sentence)
    for mark in sentence.cues("profile"):
        after = sentence.after_small_words(mark.span.stop)
        is_of_a_winner = sentence.has_at(after, "most", "least", "best", "worst")
        if sentence.at(mark.span.start) in ("quem", "who") and is_of_a_winner:  # "Quem é o campeão?"
            sentence.mark_instead(mark.span, Tag(Kind.CUE, "who"), Tag(Kind.CUE, "asks"))
    for place, word in enumerate(sentence.texts):
        span = range(place, place + 1)
        if any(mark.span != span for mark in sentence.marks if place in mark.span):
            continue
        is_of_the_writer = sentence.at(place - 1) in ("meu", "minha", "my") and word in listed("relative")
        if is_of_the_writer and word not in listed("of_a_home"):
            sentence.mark_instead(range(place - 1, place + 1), Tag(Kind.FILLER))
        elif sense := _sense_of(sentence, place):
            sentence.mark_instead(span, sense)


def _sense_of(sentence: Sentence, place: int) -> Tag | None:
    """Of a single word. None where it means what it usually does."""
    word, before = sentence.at(place), sentence.at(place - 1)
    match word:
        case "ja" if _is_before_a_payment(sentence, place):  # "Quanto já gastou?"
            return Tag(Kind.CUE, "ever")
        case "participacao" | "peso" if _is_of_a_sum(sentence):
            return Tag(Kind.CUE, "portion")
        case "hoje" | "today" if sentence.marked(Kind.NAME) and not sentence.has(*_OF_NEWS):
            return Tag(Kind.FILLER)  # "Em que partido está hoje?"
        case "first" if sentence.has_at(place - 1, "most", "least"):
            return Tag(Kind.FILLER)
        case "office" if before in ("s", "his", "her", "their"):  # It is who pays, and no rent.
            return Tag(Kind.FILLER)
        case "radar" if not listed("puts").isdisjoint(sentence.texts[:place]):
            return Tag(Kind.CUE, "follow")
        case "sair" if before in ("quando", "se", "que"):  # It is news, and no wish to leave.
            return Tag(Kind.FILLER)
        case "lider" if sentence.marked_at(place + 2, Kind.PARTY):
            return Tag(Kind.UNUSABLE, "relations")
        case "come" if sentence.marked_at(place - 1, Kind.NAME) and sentence.language != "en":
            return Tag(Kind.CATEGORY, "meals")
        case "voto" if sentence.at(place + 1) == "em" and sentence.marked_at(place + 2, Kind.TOWN):
            return Tag(Kind.CUE, "lives")
    if word in listed("may_be_bought") and _is_spent_on(sentence, place):  # "Gastou com a equipe?"
        return Tag(Kind.TOPIC, "staff") if word in listed("staff") else Tag(Kind.UNUSABLE, "items")
    return None


def _is_of_a_sum(sentence: Sentence) -> bool:
    is_of_money = sentence.has("spending", "total", "quota") or bool(sentence.marked(Kind.CATEGORY))
    return is_of_money and not sentence.has("voting", "most", "least") and "e" not in sentence.texts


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


def mark_split_verbs(sentence: Sentence) -> None:
    """As in "take Fulana off my list" and "paid the money back", where the object comes between."""
    for (verb, *ending), cue in replacements("split_verb").items():
        for start in (place for place, word in enumerate(sentence.texts) if word == verb):
            for place in range(start + 2, start + 2 + LONGEST_OBJECT):
                if sentence.texts[place : place + len(ending)] == tuple(ending):
                    sentence.mark_instead(range(start, start + 1), Tag(Kind.CUE, cue))
                    sentence.mark_instead(range(place, place + len(ending)), Tag(Kind.FILLER))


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
    """ "Deputado pode alugar carro?" and "a cota paga bebida?" ask about the rules."""
    for place, word in enumerate(sentence.texts):
        is_of_the_quota = word in listed("covers") and sentence.has_at(place - 1, "quota")
        if is_of_the_quota or (_asks_if_they_may(sentence, place) and not sentence.has("follow")):
            sentence.mark(range(place, place + 1), Tag(Kind.CUE, "allowed"))


def _asks_if_they_may(sentence: Sentence, place: int) -> bool:
    word, following = sentence.at(place), sentence.at(place + 1)
    is_a_request = lexicon().is_filler(following) or sentence.has_at(place + 1, "wish", "you")  # "Pode ver?"
    if word == "can":
        subject = sentence.after_small_words(place + 1)
    elif word in ("pode", "podem", "poderia") and following and not is_a_request:
        subject = place - 1
    else:
        return False
    is_named = bool(sentence.marked_at(subject, Kind.NAME))
    is_theirs = is_named or sentence.has_at(subject, "members", "quota", "he", "she", "they")
    return is_theirs and sentence.are_in_one_clause(subject, place)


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
