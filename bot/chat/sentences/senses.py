"""Words with two senses, of which their neighbours choose one."""

from bot.chat.sentences.lexicon import Kind, Tag, listed
from bot.chat.sentences.sentence import Sentence
from bot.chat.sentences.spelling import looks_like_a_verb

_OF_NEWS = ("spending", "voting", "cases", "odd", "receipts", "absence", "turnout", "pays")  # Cues.


def _mark_councils(sentence: Sentence) -> None:
    """ "A câmara de Campinas" is that town's council."""
    for mark in sentence.marked(Kind.HOUSE):
        place = mark.span.stop + 1
        if " ".join(sentence.texts[mark.span.start : place]) not in listed("council_of"):
            continue
        is_a_town = sentence.marked_at(place, Kind.TOWN) and sentence.at(place) != "brasilia"
        if sentence.marked_at(place, Kind.HOUSE):
            sentence.mark_instead(mark.span, Tag(Kind.FILLER))
        elif is_a_town or sentence.at(place) in listed("town_by_nickname"):
            sentence.mark_instead(mark.span, Tag(Kind.LEVEL, "city"))


def _mark_aims(sentence: Sentence) -> None:
    """Whoever voted "pra taxar as blusinhas" was in favour of the bill."""
    for start in (bill.span.start for bill in sentence.marked(Kind.BILL)):
        is_an_aim = sentence.has_at(start - 2, "voting") and sentence.at(start - 1) in ("pra", "para")
        if is_an_aim and sentence.at(start) in listed("what_a_bill_does"):
            sentence.mark_instead(range(start - 1, start), Tag(Kind.CUE, "in_favour"))


def _mark_whos(sentence: Sentence) -> None:
    """As in "qual gastou mais?" and "quem é o campeão?"."""
    if sentence.at(0) == "qual" and sentence.at(1) in listed("verb_of_one"):
        sentence.mark(range(1), Tag(Kind.CUE, "who"), Tag(Kind.CUE, "among_them"))
    for mark in sentence.cues("profile"):
        after = sentence.after_small_words(mark.span.stop)
        is_of_a_winner = sentence.has_at(after, "most", "least", "best", "worst")
        is_of_a_doer = sentence.at(mark.span.stop) == "que"  # "Quem é que aluga jatinho?"
        if sentence.at(mark.span.start) in ("quem", "who") and (is_of_a_winner or is_of_a_doer):
            sentence.mark_instead(mark.span, Tag(Kind.CUE, "who"), Tag(Kind.CUE, "asks"))


def _mark_titles(sentence: Sentence) -> None:
    """ "A deputada que mais gasta" asks for a group, while "os ex-deputados Fulano e Beltrano" names none."""
    for mark in sentence.marked(Kind.UNUSABLE):
        if mark.tag.value == "groups" and sentence.marked_at(mark.span.stop, Kind.NAME):
            sentence.mark_instead(mark.span, Tag(Kind.FILLER))
    for mark in sentence.cues("who"):  # "What Senator Fulano claimed" asks for nobody else.
        is_a_title = sentence.at(mark.span[-1]) in listed("title")
        if is_a_title and sentence.marked_at(mark.span.stop, Kind.NAME):
            sentence.unmark(mark)
    if sentence.names or sentence.marked(Kind.UNUSABLE) or not sentence.has("most", "least"):
        return
    for place, word in enumerate(sentence.texts):
        if word in ("deputada", "senadora") and sentence.at(place + 1) in ("que", "mais", "menos"):
            sentence.mark(range(place, place + 1), Tag(Kind.UNUSABLE, "groups"))


def _mark_payments(sentence: Sentence) -> None:
    """Money that was "sent" to companies is no budget amendment."""
    for mark in sentence.marked(Kind.TOPIC) if "vendors" in sentence.values(Kind.GROUPING) else []:
        if mark.span in [payment.span for payment in sentence.cues("pays")]:
            sentence.unmark(mark)


def _mark_followings(sentence: Sentence) -> None:
    """A member may "seguir a bancada" in votes. A writer who wants to is asking for its news."""
    for mark in sentence.cues("loyalty"):
        verb = mark.span.start
        is_a_wish = verb == 0 or sentence.has_at(verb - 1, "wish", "wants")
        if is_a_wish and sentence.at(verb) in ("seguir", "acompanhar") and not sentence.has("voting"):
            sentence.mark_instead(mark.span, Tag(Kind.CUE, "follow"))


def _mark_thresholds_of_bills(sentence: Sentence) -> None:
    """In "a isenção do imposto até cinco mil", the amount is part of what the bill is called."""
    for bound in sentence.bounds:
        if sentence.marked_at(bound.span.start - 1, Kind.BILL):
            sentence.mark_instead(bound.span, Tag(Kind.FILLER))


def _mark_ends_of_a_following(sentence: Sentence) -> None:
    """A following lasts until it is stopped, so "até a eleição" asks for nothing about elections."""
    for mark in sentence.marked(Kind.TOPIC) if sentence.has("follow") else []:
        before = sentence.texts[max(0, mark.span.start - 2) : mark.span.start]
        if mark.tag.value == "elections" and not listed("until").isdisjoint(before):
            stop = mark.span.stop + 1 if sentence.at(mark.span.stop) == "day" else mark.span.stop
            sentence.mark_instead(range(mark.span.start, stop), Tag(Kind.FILLER))


def _mark_which_vendors(sentence: Sentence) -> None:
    """ "Em quais?" asks for roll calls, and "em quais postos?" does not."""
    for mark in sentence.cues("which_votes"):
        if sentence.has("voting", "absence"):
            continue
        if sentence.marked_at(mark.span.stop, Kind.GROUPING):
            sentence.mark_instead(mark.span, Tag(Kind.CUE, "asks"))
        elif sentence.marked_at(mark.span.stop, Kind.CATEGORY):
            sentence.mark_instead(mark.span, Tag(Kind.CUE, "asks"), Tag(Kind.GROUPING, "vendors"))


def mark_senses(sentence: Sentence) -> None:
    _mark_ends_of_a_following(sentence)
    _mark_which_vendors(sentence)
    _mark_thresholds_of_bills(sentence)
    _mark_councils(sentence)
    _mark_aims(sentence)
    _mark_whos(sentence)
    _mark_titles(sentence)
    _mark_payments(sentence)
    _mark_followings(sentence)
    for place, word in enumerate(sentence.texts):
        span = range(place, place + 1)
        if any(mark.span != span for mark in sentence.marks if place in mark.span):
            continue
        is_of_the_writer = sentence.at(place - 1) in listed("my") and word in listed("relative")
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
        case "hoje" | "today" if sentence.has("members") and _asks_who_sits(sentence):
            return Tag(Kind.FILLER)  # "Quantos deputados o PL tem hoje?"
        case "hoje" | "today" if sentence.has("real_terms"):
            return Tag(Kind.FILLER)  # "Corrigido, dá quanto hoje?"
        case "falou" | "fui" if sentence.unknown():
            return Tag(Kind.FILLER)  # They take leave only by themselves.
        case "detalhar" | "detalha" | "detalhe" if sentence.marked(Kind.GROUPING) and sentence.has("asks"):
            return Tag(Kind.FILLER)
        case "aparece" if sentence.has("cases") and sentence.has("what_is"):
            return Tag(Kind.FILLER)
        case "quanto" if sentence.has_at(place + 1, "members") and sentence.at(place + 1) in listed("many"):
            return Tag(Kind.CUE, "how_many")  # "Qts deputados".
        case "aparece" | "aparecem" if sentence.marked(Kind.GROUPING) and not sentence.has("voting"):
            return Tag(Kind.UNUSABLE)  # A party may appear in the last list, or at the sittings.
        case "first" if sentence.has_at(place - 1, "most", "least"):
            return Tag(Kind.FILLER)
        case "votou" | "votaram" | "votar" if _is_at_an_election(sentence, place):
            return Tag(Kind.FILLER)
        case "add" if sentence.has("spending", "costs") and not sentence.has("followed"):
            return Tag(Kind.CUE, "total")
        case "avisa" | "avise" if before != "me" and sentence.at(place + 1) in ("o", "a", "pro", "pra"):
            return Tag(Kind.UNUSABLE, "relations") if sentence.marked_at(place + 2, Kind.NAME) else None
        case "pauta" if before in ("sem", "uma") and not sentence.has("voting"):  # A reporter's.
            return Tag(Kind.FILLER)
        case "receber" if sentence.has("export"):
            return Tag(Kind.FILLER)
        case "parar" if before in ("vai", "foi", "vao", "foram"):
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


def _is_at_an_election(sentence: Sentence, place: int) -> bool:
    """As in "minha mãe votou na Fulana"."""
    is_for_someone = sentence.at(place + 1) in ("na", "no", "em") and bool(
        sentence.marked_at(place + 2, Kind.NAME)
    )
    return is_for_someone and all(name.span.start > place for name in sentence.names)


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


def _asks_who_sits(sentence: Sentence) -> bool:
    return sentence.question_cues <= {"new", "this_week", "how_many", "seats"} and not sentence.marked(
        Kind.CATEGORY, Kind.BILL, Kind.SIGNAL
    )
