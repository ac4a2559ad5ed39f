"""The last check of a reading: every word that tells must have been used, or else the chat is asked first."""

from bot.answers.directory import party_word
from bot.chat.commands.settings import changes_in_words
from bot.chat.reply import Interruption
from bot.chat.sentences.answered import EXPLANATIONS, OF_RECORDS, TEXTS, question_of, unanswered
from bot.chat.sentences.context import Context, Unsure
from bot.chat.sentences.lexicon import Kind, listed
from bot.chat.sentences.reading import CONDUCT, OF_TARGETS, Reading
from bot.chat.sentences.sentence import Mark
from bot.chat.sentences.spelling import looks_like_a_verb
from store.facts import HOUSES, towns
from store.text import fold

LONGEST_LIST = 50  # "Os 20 que mais gastam" is answered by a ranking's pages.
# What is said of each kind of unusable words, where there is more to say than that they were not used.
_REFUSALS = {
    "groups": "heard.no_such_group",
    "measures": "heard.no_such_measure",
    "exceptions": "heard.no_exceptions",
}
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


def unused_words(context: Context, reading: Reading) -> list[str]:
    """Those that were not understood, and those that were but ask for something else."""
    sentence = context.sentence
    spans = list(context.unknown)
    question = question_of(reading)
    if question:
        spans += [mark.span for mark in unanswered(context, reading)]
    if question in OF_RECORDS:
        spans += [mark.span for mark in _unheeded(context, reading)]
    if question in OF_TARGETS and not context.chosen_line:
        spans += [mark.span for mark in sentence.marked(Kind.ORDINAL)]
    if question not in ("", "following", *TEXTS):  # The list of those followed answers about anyone.
        spans += [mark.span for mark in _dropped_filters(context, reading)]
    if question in EXPLANATIONS and not reading.argument.startswith("quota "):
        spans += [name.span for name in sentence.names]
    words = [*context.unused, *map(sentence.typed, spans)]
    return [text for text in dict.fromkeys(words) if f" {fold(text)} " not in f" {reading.argument} "]


def _dropped_filters(context: Context, reading: Reading) -> list[Mark]:
    """The people, places, categories and periods that are named, and are nowhere in the reading."""
    sentence = context.sentence
    sides = reading.sides
    people = [side.person for side in sides if side.person]

    def is_kept(mark: Mark) -> bool:
        value = mark.tag.value
        match mark.tag.kind:
            case Kind.NAME:
                is_a_subject = sentence.at(mark.span[-1]) in reading.argument
                meant = context.candidates.get(mark.span, [])[:1]
                return is_a_subject or context.has("its_party") or set(meant) <= set(people)
            case Kind.PARTY | Kind.STATE | Kind.HOUSE | Kind.TOWN if reading.command == "profile":
                return True  # It says what their party, state and house are.
            case Kind.STATE if reading.argument.startswith("town:"):
                return value == context.states[0]
            case Kind.PARTY | Kind.STATE if people and not reading.against:
                is_theirs = (reading.is_of_votes or "peers" in reading.flags) and context.has_been_of(
                    people[0], mark
                )
                is_their_house = mark.tag.value == HOUSES[people[0].house].state
                return is_theirs or is_their_house or mark in context.places_of_names
            case Kind.PARTY:
                is_named = any(party_word(side.party) == value for side in sides)
                return is_named or "parties" in reading.flags or mark in context.places_of_names
            case Kind.STATE:
                is_named = any(
                    value in (side.state, side.house and HOUSES[side.house].state) for side in sides
                )
                return (
                    is_named or bool(reading.flags & {"states", "regions"}) or mark in context.places_of_names
                )
            case Kind.TOWN if people and sentence.at(mark.span.start - 1) in ("em", "no", "na", "in"):
                return mark in context.places_of_names or mark.span.start < sentence.question_start
            case Kind.HOUSE | Kind.TOWN:
                return not people or any(context.fits(person, mark) for person in people)
            case Kind.CATEGORY:
                is_implied = reading.command in ("links", "vendor")
                return is_implied or any(side.category == value for side in sides)
            case _:
                return any(side.when for side in sides) or "affiliations" in reading.flags

    marks = [
        *sentence.marked(Kind.NAME, Kind.HOUSE, Kind.TOWN, Kind.PARTY, Kind.STATE, Kind.PERIOD),
        *context.category_marks,
    ]
    return [mark for mark in marks if not is_kept(mark)]


def _loose_figures(context: Context, reading: Reading) -> list[Mark]:
    """Numbers, ordinals and weekdays that are part of no period, bill or amount."""
    sentence = context.sentence
    numbers = [
        mark for mark in sentence.marked(Kind.NUMBER) if not _is_an_idle_number(context, reading, mark)
    ]
    is_a_ranking = reading.command == "top" and not reading.filters.person
    ordinals = [
        mark
        for mark in ([] if is_a_ranking or context.chosen_line else sentence.marked(Kind.ORDINAL))
        if mark.span.start > sentence.question_start
        or sentence.has_at(mark.span.stop, "receipts", "voting", "spending")
        or sentence.at(mark.span.start - 1) in listed("article")
    ]
    # "Segunda" is both.
    weekdays = [
        mark
        for mark in sentence.marked(Kind.WEEKDAY)
        if not sentence.marked_at(mark.span.start, Kind.ORDINAL)
    ]
    return [*numbers, *ordinals, *weekdays]


def _is_an_idle_number(context: Context, reading: Reading, mark: Mark) -> bool:
    """As a list's length is, and the count in "os três senadores" or "qual dos dois"."""
    sentence, number = context.sentence, int(mark.tag.value)
    if sentence.has_at(mark.span.start - 1, "above", "cases") or sentence.at(mark.span.stop) in listed(
        "of_time"
    ):
        return False
    if reading.command in ("top", "receipts", "alerts", "votes") or "peers" in reading.flags:
        return number <= LONGEST_LIST
    return sentence.has_at(mark.span.stop, "members") or (number == 2 and bool(reading.against))


def _unheeded(context: Context, reading: Reading) -> list[Mark]:
    """Known words that change nothing in the reading, though they change the question."""
    sentence = context.sentence
    is_of_many = not reading.filters.person and "least" not in reading.flags
    denials = [
        mark
        for mark in sentence.cues("negation")
        if is_of_many and sentence.has_at(mark.span.stop, "spending", "pays", "receives", "changes")
    ]
    # "Deputados sem nenhum caso" are not those who have one.
    lacks = [
        mark
        for mark in sentence.cues("negation", "without")
        if reading.command in ("alerts", "links", "changes", "vendor")
        and context.has("who", "members")
        and mark.span.start > min(cue.span.start for cue in sentence.cues("who", "members"))
        and not reading.filters.person
        and sentence.at(mark.span.start - 1) != "ou"
        and mark.span.stop < len(sentence.words)
    ]
    is_of_both_ends = "least" in reading.flags and not {"e", "and"}.isdisjoint(sentence.texts[1:])
    other_end = [
        mark
        for mark in sentence.cues("most")
        if is_of_both_ends and sentence.at(mark.span[-1]) in ("mais", "most")
    ]
    # "Quem do governo votou?"
    outsiders = [
        mark
        for mark in sentence.marked(Kind.TOPIC)
        if reading.is_of_votes
        and sentence.has_at(mark.span.start - 2, "who", "members")
        and sentence.has_at(mark.span.stop, "voting")
    ]
    # "O menor gasto da Fulana" is one receipt, and not her place among her peers.
    smallest = [
        mark
        for mark in sentence.cues("least")
        if "peers" in reading.flags and sentence.has_at(mark.span.stop, "spending") and not context.has("who")
    ]
    # Those who "só gastam com" something are not those who spend most on it.
    exclusives = [
        mark
        for mark in sentence.cues("only")
        if is_of_many
        and sentence.has_at(mark.span.stop, "spending", "pays", "receives", "voting")
        and mark.span.start > sentence.question_start
    ]
    # A share of roll calls does not say when they were missed.
    times = [
        mark
        for mark in sentence.cues("asks")
        if reading.is_of_conduct and mark.span.start == 0 and sentence.at(0) in ("quando", "when")
    ]
    # "O partido da Fulana em 2019" and "os deputados de SP em 2015" have a period, and no word of money.
    is_of_money = (
        context.is_of_spending
        or context.has("how_much", "total", "monthly", "a_lot", "receives")
        or context.categories
        or context.cnpj
    )
    is_a_guess = reading.command == "spending" and not (is_of_money or context.goes_on)
    about_people = [
        *(
            mark
            for mark in sentence.cues("profile")
            if not {"partido", "party", "estado"}.isdisjoint(sentence.phrase(mark.span))
        ),
        *([] if context.people or context.last else sentence.cues("members")),
    ]
    return [
        *(about_people if is_a_guess else []),
        *denials,
        *exclusives,
        *lacks,
        *times,
        *smallest,
        *_loose_figures(context, reading),
        *other_end,
        *outsiders,
    ]


def _is_in_passing(context: Context, run: range) -> bool:
    """Not where it narrows the question, as in "alerta de chuva", "por hectare" or "no ano bissexto"."""
    sentence = context.sentence
    if any(
        word[:1].isdigit() or word in listed("of_time") for word in sentence.phrase(run)
    ):  # It may be a period.
        return False
    is_of_a_name = any(context.composer.people.with_words([word]) for word in sentence.phrase(run)) and (
        sentence.are_in_one_clause(run.start, sentence.question_start)
        or listed("common").isdisjoint(sentence.phrase(run))
    )
    # The group's figure is no answer about one of its members.
    if (is_of_a_name or _is_who_spent(context, run)) and not context.people:
        return False
    if _governs_a_filter(context, run):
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
    is_named = any(name.is_whole and name.span.stop <= run.start for name in sentence.names)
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


def _is_plain_without(context: Context, reading: Reading) -> bool:
    """Whether the sentence says so fully what it asks that a word in passing cannot change it."""
    has, sentence = context.has, context.sentence
    if context.unused or len(context.unknown) < len(unused_words(context, reading)):
        return False
    if not all(_is_in_passing(context, run) for run in context.unknown):
        return False
    is_named = bool(sentence.names or context.names_a_group or context.cnpj)
    if is_named and all(_is_before_the_question(context, run) for run in context.unknown):
        return True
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


def ask_if_unsure(context: Context, reading: Reading, unused: list[str]) -> None:
    """An answer without some of the words may be the answer to another question."""
    if not unused or not _is_checked(context, reading) or _is_plain_without(context, reading):
        return
    kinds = [kind for kind in context.sentence.values(Kind.UNUSABLE) if kind in _REFUSALS]
    if reading.is_of_votes and "measures" in kinds:  # Its text is about money.
        kinds.remove("measures")
    if reading.filters.person and "groups" in kinds:
        kinds.remove("groups")
    raise offer(context, reading, _REFUSALS[kinds[0]] if kinds else "heard.unsure", unused)


def _is_checked(context: Context, reading: Reading) -> bool:
    """A text names nobody and changes nothing, so it is shown under the warning."""
    if reading.command == "follow" and _only_says_when_to_tell(context):
        return False
    return question_of(reading) not in ("", *TEXTS)


def _only_says_when_to_tell(context: Context) -> bool:
    """ "Me avisa quando ela gastar com hotel" follows her, under a warning that the hotel was not used."""
    return not context.unused and not listed("of_a_condition").isdisjoint(context.sentence.texts)


def offer(context: Context, reading: Reading, key: str, unused: list[str]) -> Interruption:
    composer, say = context.composer, context.composer.say
    measures = {"absence": "turnout", "dissent": "loyalty"}
    what = [
        say.plain("heard.members_button" if reading.command == "start" else f"button.{reading.command}"),
        *(say.plain(f"{measures.get(flag, flag)}.name") for flag in CONDUCT if flag in reading.flags),
        *(say.plain(f"grouping.{grouping}") for grouping in context.groupings if grouping in reading.flags),
        _argument_in_words(context, reading),
        composer.subject(reading.filters)
        if reading.filters.names_people or reading.filters.category or reading.filters.cnpj
        else "",
    ]
    button = context.button(reading, " · ".join(filter(None, what)))
    return Unsure(context.stop(key, button, composer.button("help"), text=", ".join(unused)).reply)


def _argument_in_words(context: Context, reading: Reading) -> str:
    if reading.command == "settings":
        return changes_in_words(context.composer.say, reading.argument)
    if reading.command == "start":
        return str(towns.by_code(reading.argument.removeprefix("town:")) or "")
    return reading.argument if reading.command in ("rollcall", *OF_TARGETS) else ""
