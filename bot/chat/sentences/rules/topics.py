"""Questions that have a written answer: what things mean, what is not covered, and how the bot is used."""

from bot.answers.filters import Filters
from bot.chat.sentences.context import Context
from bot.chat.sentences.lexicon import Kind, listed, word_pairs
from bot.chat.sentences.reading import CONDUCT, Reading
from bot.chat.sentences.rules.records import asks_for_ties
from store.facts import STATES
from store.text import fold

# The written answer to "o que é …?", by the cue that follows.
_DEFINITIONS = {
    "quota": "quota",
    "cases": "cases",
    "odd": "cases",
    "doubt": "cases",
    "loyalty": "loyalty",
    "turnout": "turnout",
    "absence": "turnout",
    "median": "median",
    "ranking": "median",
    "follow": "following",
    "digest": "following",
    "messages": "following",
}
# The words of these topics are also what bills are about.
_ALSO_SUBJECTS = {"salary", "amendments", "executive", "courts", "elections", "staff", "personal", "sources"}
# These come up in passing, beside a question about the records.
_ASIDES = {"sources", "mistake", "sharing", "privacy", "roll_calls", "houses", "bot"}
# A legislator may also have been a minister, or presided over the house.
_POSTS = {"executive", "chair"}


def _is_of_the_case_shown(context: Context) -> bool:
    is_of_another_thing = context.has(*_DEFINITIONS, "bill", "voting", "you") or context.sentence.marked(
        Kind.BILL, Kind.TOPIC, Kind.COMPANY
    )
    return bool(context.last and context.last.command in ("case", "alerts")) and not is_of_another_thing


def _asks_who_foots_the_bill(context: Context) -> bool:
    """In "quem paga a passagem dos deputados?", the deputies are not who pays."""
    sentence = context.sentence
    is_theirs = any(sentence.at(mark.span.start - 1) in ("do", "dos") for mark in sentence.cues("members"))
    return is_theirs and bool(context.categories) and sentence.texts[:2] == ("quem", "paga")


def quota(context: Context) -> Reading:
    places = [*context.states, *(person.state for person in context.people)]
    states = [] if context.categories else [state for state in places if state in STATES]
    return context.about(" ".join(["quota", *states[:1]]))


def definition(context: Context) -> Reading | None:
    has, sentence = context.has, context.sentence
    if has("voting", "outcome") and not has("what_is"):
        return None
    is_of_a_ceiling = not listed("ceiling").isdisjoint(sentence.texts)
    if has("allowed") and not is_of_a_ceiling and not (has("how_much", "who", "most", "least")):
        return context.about("rules")
    is_of_the_rules = has("limit", "allowed") and (
        "gastar" in sentence.texts or has("quota", "spending", "members", "they") or bool(context.categories)
    )
    if is_of_the_rules and not (has("who") or sentence.names or sentence.marked(Kind.SIGNAL)):
        return quota(context)
    if has("allowed") and has("how_much") and len(context.people) == 1:  # "Quanto a Fulana pode gastar?"
        return quota(context)
    is_it_covered = has("quota") and any(fold(word.typed) in listed("is_covered") for word in sentence.words)
    if is_it_covered and context.categories and not (context.has_subject or has("how_much", "who")):
        return context.about("rules")  # "Aluguel entra na cota?"
    if _asks_who_foots_the_bill(context):
        return context.about("quota")
    if context.people or context.parties or sentence.periods or has("most", "least", "who", "which_are"):
        return None
    is_of_the_method = (
        not {"como", "how", "why"}.isdisjoint(sentence.texts) and has("you") and not has("follow", "messages")
    )
    if is_of_the_method and has("cases", "odd", "doubt") and not has("how_many", "stop"):
        return context.about("cases")
    is_narrowed = context.groupings or context.categories or context.cnpj or sentence.marked(Kind.SIGNAL)
    is_of_a_house = has("costs") and (
        has("nation") or (bool(context.sentence.marked(Kind.HOUSE)) and not has("members"))
    )
    if has("quota") and not (
        has("spending", "pays", "ranking", "cases", "odd", "receipts", "export", "total")
        or is_narrowed
        or is_of_a_house
    ):
        return quota(context)
    if not has("what_is"):
        return None
    if sentence.marked(Kind.SIGNAL) or _is_of_the_case_shown(context):
        return context.about("cases")
    is_of_a_sum = has("how_much", "total", "monthly") or context.has_subject or context.groupings
    if context.categories and "que" in sentence.texts and not is_of_a_sum:  # "O que é divulgação?"
        return context.about("quota")
    if has("bill") and not (context.unknown or sentence.marked(Kind.BILL)):
        return context.about("roll_calls")
    topic = next((topic for cue, topic in _DEFINITIONS.items() if has(cue)), "")
    return context.about(topic) if topic and not context.states else None


def _only_doubts_a_claim(context: Context) -> bool:
    """ "É verdade?" is about what was said, where "é confiável?" is about our data."""
    sentence = context.sentence
    marks = [mark for mark in sentence.marked(Kind.TOPIC) if mark.tag.value == "sources"]
    is_of_a_claim = bool(context.has_subject or context.unknown or sentence.marked(Kind.NUMBER))
    return is_of_a_claim and not any(
        listed("doubts_a_claim").isdisjoint(sentence.phrase(mark.span)) for mark in marks
    )


def _is_in_the_last_clause(context: Context, topic: str) -> bool:
    sentence = context.sentence
    starts = [mark.span.start for mark in sentence.marked(Kind.TOPIC) if mark.tag.value == topic]
    return any(sentence.are_in_one_clause(start, len(sentence.words) - 1) for start in starts)


def _passed_over(context: Context) -> set[str]:
    """The topics whose words mean something else in this sentence."""
    has, topics = context.has, set()
    if has("voting", "outcome", "in_favour", "against") or context.sentence.marked(Kind.BILL):
        voters = [
            mark
            for mark in context.sentence.marked(Kind.TOPIC)
            if context.sentence.has_at(mark.span.stop, "voting")
        ]
        topics |= _ALSO_SUBJECTS - {
            mark.tag.value
            for mark in voters
            if not context.has_subject and context.sentence.at(mark.span.start) != "governo"
        }
    if has(*CONDUCT) and context.people:  # "A presença dela é boa?" is answered by the typical figure.
        topics |= {"opinion"}
    if context.people and has("spending") and has("how_much") and has("wish"):  # What went before is chat.
        asked = max(mark.span.start for mark in context.sentence.cues("wish"))
        topics |= {mark.tag.value for mark in context.sentence.marked(Kind.TOPIC) if mark.span.stop <= asked}
    if has("guidance"):
        topics |= {"executive"}
    if has("receipts", "spending") or (context.people and "votou" in context.sentence.texts):
        topics |= {"work"}
    if _only_doubts_a_claim(context):
        topics |= {"sources"}
    if has("what_is", "help") and not _is_in_the_last_clause(context, "sharing"):
        topics |= {"sharing"}  # "Vi no grupo, como funciona?"
    if asks_for_ties(context):
        topics |= {"staff", "elections"}
    is_of_records = has("spending", "voting", "cases", *CONDUCT) and (context.has_subject or has("most"))
    is_of_records |= bool(context.sentence.marked(Kind.BILL))
    is_of_records |= bool(context.people and (context.categories or has("quota")))
    if is_of_records and not has("what_is"):
        topics |= _ASIDES
    if context.cnpj or any(context.sentence.words[run.start].is_capitalised for run in context.unknown):
        topics |= {"bot"}
    is_sure = [name.is_whole or len(context.candidates[name.span]) == 1 for name in context.sentence.names]
    if any(is_sure) and not any(map(context.may_be_an_outsider, context.sentence.names)):
        topics |= _POSTS
    if context.people and context.is_of_spending:
        topics |= {"chair"}
    return topics if has("my_data", "you", "messages") else topics | {"privacy"}


def _asks_what_they_earn(context: Context) -> bool:
    has = context.has
    verbs = context.sentence.cues("receives")
    is_theirs = any(  # But not in "recebeu de quantos deputados".
        verb.span.start >= mark.span.stop or context.sentence.at(mark.span.start - 1) in ("um", "o", "os")
        for verb in verbs
        for mark in context.sentence.cues("members")
    )
    is_of_pay = has("earns") or (is_theirs and not context.unknown)
    is_of_pay |= any(
        context.sentence.at(name.span.stop) == "recebe" for name in context.sentence.names
    ) and has("how_much")
    is_of_a_vendor = context.sentence.marked(Kind.GROUPING, Kind.BRAND, Kind.COMPANY, Kind.CATEGORY)
    return is_of_pay and context.has_subject and not (is_of_a_vendor or has("quota", "spending"))


def _is_of_the_bot_itself(context: Context) -> bool:
    """As "isso aqui é do governo?" is."""
    is_of_more = context.has("spending", "how_much", "coverage", "costs") or context.has_subject
    is_a_description = not {"e", "sao", "are", "is"}.isdisjoint(context.sentence.texts)
    return context.has("you", "that") and is_a_description and not is_of_more


def _opens_by_asking_for_sources(context: Context) -> bool:
    """In a clause of its own, so that a later topic is only the reason for asking."""
    sentence = context.sentence
    if sentence.first(Kind.TOPIC) != "sources" or context.people:
        return False
    first, *others = (mark.span.start for mark in sentence.marked(Kind.TOPIC))
    return "?" in sentence.text.rstrip("?! ") and not any(
        sentence.are_in_one_clause(first, other) for other in others
    )


def written_answer(context: Context) -> Reading | None:
    passed_over = _passed_over(context)
    topics = [topic for topic in context.sentence.values(Kind.TOPIC) if topic not in passed_over]
    if context.has("mine") and not context.has_subject:  # "Meu salário" is no question for this bot.
        topics = [topic for topic in topics if topic not in ("salary", "personal")]
    if _asks_what_they_earn(context):
        topics.append("salary")
    if context.sentence.names and not listed("of_trust").isdisjoint(context.sentence.texts):
        topics = ["opinion" if topic == "sources" else topic for topic in topics]
    is_a_verdict = context.has("best", "worst") and not (context.sentence.question_cues or context.categories)
    if is_a_verdict and len(context.people) > 1:  # "Quem é melhor, Fulana ou Beltrano?"
        topics.append("opinion")
    if context.has("my_data"):
        topics.append("privacy")
    is_of_its_funding = {"bot", "quota"} <= set(topics)  # "Vocês têm lado? Quem banca isso?"
    if is_of_its_funding or ("executive" in topics and _is_of_the_bot_itself(context)):
        return context.about("bot")
    if topics == ["chair"] and context.is_of_spending:  # The records do not say who presides.
        raise context.ask_who(
            Reading("spending", Filters(when=context.own_filters.when, category=context.own_filters.category))
        )
    # What is asked about someone comes before who they are.
    last = _POSTS if _opens_by_asking_for_sources(context) else _POSTS | {"sources"}
    topics.sort(key=lambda topic: topic in last)
    return context.about("work" if topics[0] == "chair" else topics[0]) if topics else None


def by_its_words(context: Context) -> Reading | None:
    """A question about the bot or its data, known by two of its words wherever they stand."""
    sentence = context.sentence
    is_of_records = context.people or context.parties or context.states or context.categories or context.cnpj
    if (
        is_of_records
        or sentence.periods
        or sentence.marked(Kind.BILL)
        or context.has("most", "least", "ranking")
    ):
        return None
    words = {*sentence.texts, *(fold(word.typed) for word in sentence.words)}
    for topic, pairs in word_pairs().items():
        if any(not (one.isdisjoint(words) or other.isdisjoint(words)) for one, other in pairs):
            is_of_the_last = topic == "inflation" and context.goes_on
            return None if is_of_the_last else context.about(topic)
    return None


def unranked(context: Context) -> Reading | None:
    """Rankings that there are none of. Another list would be taken for the one asked."""
    has, sentence = context.has, context.sentence
    if context.people or sentence.marked(Kind.BILL):
        return None
    is_of_allies = has("ideology", "loyalty") and "governo" in sentence.texts
    if (has("government") or is_of_allies) and not has("spending"):
        return context.about("government")
    is_by_count = any(sentence.at(mark.span.start - 1) in ("mais", "most") for mark in sentence.cues("cases"))
    is_by_odd_ones = has("who", "members") and any(  # "Quem tem mais gastos estranhos?"
        sentence.at(mark.span.start - 1) == "mais" and sentence.has_at(mark.span.stop, "odd")
        for mark in sentence.cues("spending", "receipts")
    )
    is_by_count |= has("who") and has("above") and has("cases")
    return context.about("case_counts") if is_by_count or is_by_odd_ones else None


def uncovered_level(context: Context) -> Reading | None:
    is_uncovered = context.places(Kind.LEVEL) and not (context.people or context.houses)
    return context.about("coverage") if is_uncovered else None


def about_the_bot(context: Context) -> Reading | None:
    has = context.has
    if (
        context.people
        or context.parties
        or context.states
        or context.cnpj
        or context.sentence.marked(Kind.COMPANY)
    ):
        return None
    asks_for_a_figure = has("spending", "voting", *CONDUCT) and has("how_much", "most", "least")
    if has("status") and (not context.unknown or has("you", "profile")) and not asks_for_a_figure:
        context.unknown = []
        return Reading("status")
    is_of_missing_data = bool(context.sentence.periods) and not context.sentence.question_cues - {
        "profile",
        "stop",
        "you",
    }
    is_asked = has("asks", "you") or "?" in context.sentence.text
    is_of_data = has("profile", "negation") or not listed("data").isdisjoint(context.sentence.texts)
    is_of_missing_data &= is_asked and is_of_data and not context.has_subject  # "Cadê os dados de 2025?"
    if (has("coverage") or is_of_missing_data) and not has("most", "least"):
        return context.about("coverage")
    if has("spending", "voting", "absence", "cases", "receipts") or context.sentence.marked(Kind.BILL):
        return None
    if has("digest") and not context.unknown:
        return Reading("digest")
    if context.has_subject or context.categories or has("most"):
        return None
    is_puzzled = (
        has("what_is")
        and (not context.unknown or has("you"))
        and not (has("total") or context.sentence.periods)
    )
    if is_puzzled and has("that") and context.last and context.last_argument("rollcall"):
        return Reading("rollcall", argument=context.last.argument)  # It has the bill's summary.
    is_after_a_sum = context.last and context.last.command in ("spending", "compare")
    if is_puzzled and is_after_a_sum and not has("you"):
        return context.about("figures")
    if has("help") or is_puzzled:
        context.unknown = []
        return Reading("help")
    return None
