"""Unknown words that cannot change a question, by where they stand. The answer comes under a warning."""

from bot.chat.sentences.context import Context
from bot.chat.sentences.lexicon import Kind, listed
from bot.chat.sentences.reading import CONDUCT, OF_TARGETS, Reading
from bot.chat.sentences.spelling import looks_like_a_verb
from bot.chat.sentences.unheeded import unused_words

# The cues that leave no doubt of a command, beside someone who is named.
_ASKED_BY = {
    "spending": ("spending", "costs"),
    "similar": ("similar",),
    "ideology": ("ideology",),
    "changes": ("changes",),
    "vendor": ("receives", "spending"),
    "receipts": ("receipts",),
    "export": ("export",),
    "alerts": ("cases", "odd", "doubt"),
}


def _is_in_passing(context: Context, run: range) -> bool:
    """Not where it narrows the question, as in "alerta de chuva", "por hectare" or "no ano bissexto"."""
    sentence = context.sentence
    # It may be a period.
    if any(word[:1].isdigit() or word in listed("of_time") for word in sentence.phrase(run)):
        return False
    is_of_a_name = any(context.composer.people.with_words([word]) for word in sentence.phrase(run)) and (
        sentence.are_in_one_clause(run.start, sentence.question_start)
        or listed("common").isdisjoint(sentence.phrase(run))
    )
    # The group's figure is no answer about one of its members.
    if (is_of_a_name or _is_who_spent(context, run)) and not context.people:
        return False
    if _governs_a_filter(context, run) or not listed("two_faced").isdisjoint(sentence.phrase(run)):
        return False
    if _describes_a_name(context, run) or _tells_a_purpose(context, run):
        return True
    if _only_frames_a_measure(context, run):
        return True
    before = run.start - 1
    while sentence.at(before) in listed("indefinite") and sentence.at(before - 1) in listed("preposition"):
        before -= 1
    is_joined = sentence.are_in_one_clause(before, run.start)
    is_a_complement = sentence.at(before) in listed("preposition") - {"pra", "para", "to"}
    head = before - 1 if is_a_complement else before
    is_ours = sentence.has_at(head, "cases", "receipts") or sentence.marked_at(head, Kind.CATEGORY)
    is_a_noun = sentence.at(head) in listed("many") | listed("narrowed") or sentence.marked_at(
        head, Kind.GROUPING
    )
    narrows_it = is_ours or (is_a_noun and not looks_like_a_verb(sentence.at(run.start)))
    is_an_owner = is_a_complement and sentence.at(run.stop) in listed("particle") - {"e"}
    if is_joined and (narrows_it or is_an_owner):
        return False
    is_in_the_question = sentence.are_in_one_clause(sentence.question_start, run.start)
    if run.start < sentence.question_start or not is_in_the_question or _is_in_an_aside(context, run):
        return True
    is_of_time = not listed("of_time").isdisjoint({sentence.at(before), sentence.at(run.stop)})
    is_the_verb = sentence.has_at(before, "who", "negation", "most", "least") or sentence.at(before) == "me"
    is_said_of_it = context.has("cases") and "que" in sentence.phrase(
        range(sentence.question_start, run.start)
    )
    return not (is_a_complement or is_of_time or is_the_verb or is_said_of_it)


def _governs_a_filter(context: Context, run: range) -> bool:
    """In a clause apart, as in "em 2022, abatidas as passagens", it may turn the filter round."""
    sentence = context.sentence
    following = sentence.after_small_words(run.stop)
    is_apart = not any(
        sentence.are_in_one_clause(mark.span.start, run.start)
        for mark in sentence.cues("asks", "spending", "wish")
    )
    is_a_filter = sentence.marked_at(following, Kind.CATEGORY, Kind.PARTY, Kind.STATE, Kind.BRAND)
    return bool(is_a_filter) and sentence.are_in_one_clause(run.start, following) and is_apart


def _describes_a_name(context: Context, run: range) -> bool:
    """Between a whole name and the question about them: "o Fulano de Tal, o da novela, quanto gastou?"."""
    sentence = context.sentence
    is_named = any(
        (name.is_whole or len(name.people) == 1) and name.span.stop <= run.start for name in sentence.names
    )
    return is_named and any(cue.span.start >= run.stop for cue in sentence.cues("how_much"))


def _only_frames_a_measure(context: Context, run: range) -> bool:
    """The noun in "o grau de fidelidade", or the verb in "quem roda mais de táxi"."""
    sentence = context.sentence
    if len(run) > 1:
        return False
    is_a_head = sentence.at(run.start - 1) in listed("indefinite") and sentence.at(run.stop) in listed("of")
    is_of_a_measure = sentence.has_at(
        sentence.after_small_words(run.stop), "spending", "costs", "ideology", *CONDUCT
    )
    is_a_verb = sentence.has_at(run.start - 1, "who") and sentence.has_at(run.stop, "most", "least")
    return (is_a_head and is_of_a_measure) or (is_a_verb and bool(context.categories))


def _tells_a_purpose(context: Context, run: range) -> bool:
    """The writer's own, as in "pra uma apresentação". Money that goes "pra uma igreja" is narrowed by it."""
    before = " ".join(context.sentence.texts[max(0, run.start - 2) : run.start])
    return before in listed("for_a_purpose") and not context.has("pays", "receives", "how_much")


def _is_who_spent(context: Context, run: range) -> bool:
    """Before "gastou", with only small words between, which may be the rest of a nickname."""
    sentence, place = context.sentence, run.stop
    while sentence.marked_at(place, Kind.FILLER) and not sentence.marked_at(place, Kind.CUE):
        place += 1
    is_its_verb = sentence.has_at(place, "spending") and sentence.at(place) in listed("verb_of_one")
    return is_its_verb and sentence.are_in_one_clause(run.start, place) and not context.has("who")


def _is_before_the_question(context: Context, run: range) -> bool:
    """And set off from it by a pause, or by the word that opens it."""
    sentence = context.sentence
    start = sentence.question_start
    is_set_off = not sentence.are_in_one_clause(run.start, start) or sentence.has_at(start, "asks", "wish")
    return run.stop <= start and is_set_off


def _is_in_an_aside(context: Context, run: range) -> bool:
    """After "porque" or "que eu", with nothing of ours between."""
    sentence = context.sentence
    for place in range(run.start - 1, sentence.question_start, -1):
        if sentence.at(place) in listed("opens_an_aside"):
            return True
        if place in sentence.taken and not sentence.marked_at(place, Kind.FILLER):
            break
    return False


def _is_said_of_them(context: Context, run: range) -> bool:
    """In the clause that names the people, as "suplente" is in "quem é o suplente do Fulano?"."""
    sentence = context.sentence
    people = [*sentence.marked(Kind.NAME), *sentence.cues("members", "he", "she")]
    is_beside = any(sentence.are_in_one_clause(mark.span.start, run.start) for mark in people)
    return is_beside and not (_tells_a_purpose(context, run) or _is_in_an_aside(context, run))


def _is_beside_a_setting(context: Context, run: range) -> bool:
    """After "resumo" or "só", it may be the day that is wanted."""
    sentence = context.sentence
    return sentence.has_at(run.start - 1, "digest", "only") and sentence.are_in_one_clause(
        run.start - 1, run.start
    )


def is_plain_without(context: Context, reading: Reading) -> bool:
    """Whether the sentence says so fully what it asks that a word in passing cannot change it."""
    has, sentence = context.has, context.sentence
    if context.unused or len(context.unknown) < len(unused_words(context, reading)):
        return False
    if not all(_is_in_passing(context, run) for run in context.unknown):
        return False
    is_named = bool(sentence.names or context.names_a_group or context.cnpj)
    if is_named and all(_is_before_the_question(context, run) for run in context.unknown):
        return True
    if reading.command == "settings" and any(_is_beside_a_setting(context, run) for run in context.unknown):
        return False
    if reading.command in (*OF_TARGETS, "following", "settings"):
        # "Compensa seguir a Fulana?" may be no request.
        start = sentence.question_start
        opens_a_question = "?" in sentence.text and any(
            run.stop <= start and sentence.are_in_one_clause(run.start, start) for run in context.unknown
        )
        return reading.command == "following" or not opens_a_question
    if reading.command in ("start", "profile"):
        return "contact" in reading.flags or not any(
            _is_said_of_them(context, run) for run in context.unknown
        )
    if reading.command == "rollcall":
        has_only_verbs = all(
            looks_like_a_verb(sentence.at(place)) for run in context.unknown for place in run
        )
        is_of_a_vote = has("voting", "in_favour", "against") or (is_named and has_only_verbs)
        return bool(sentence.marked(Kind.BILL)) and is_of_a_vote
    if reading.is_of_conduct:
        return (bool(sentence.names) and len(sentence.periods) < 2) or (has("who") and has("most", "least"))
    if reading.command == "compare":
        return bool(reading.against) and has("spending", "compare")
    if reading.command == "top":
        is_narrowed = is_named or bool(context.categories or context.groupings or sentence.periods)
        is_of_money = has("spending", "costs", "pays", "receives", "ranking") or bool(context.categories)
        is_a_split = is_named and bool(context.groupings)
        return is_of_money and is_narrowed and (has("most", "least", "ranking") or is_a_split)
    is_of_a_sum = has("how_much") and bool(context.categories or has("quota", "costs"))
    return is_named and (
        has(*_ASKED_BY.get(reading.command, ())) or (reading.command == "spending" and is_of_a_sum)
    )
