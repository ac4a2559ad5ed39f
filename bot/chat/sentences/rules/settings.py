"""A chat's settings, and erasing it."""

from bot.chat.parsing.amounts import CENTS_IN_A_REAL
from bot.chat.sentences.context import Context
from bot.chat.sentences.lexicon import Kind, listed, replacements
from bot.chat.sentences.reading import Reading

NOON = 12
HOURS_IN_DAY = 24
_OF_OTHER_THINGS = ("follow", "followed", "receipts", "spending", "pays", "cases", "negation", "they")
_OF_MESSAGES = ("digest", "messages", "cases", "follow")


def erasing(context: Context) -> Reading | None:
    """The command asks first, so a wish to be forgotten is enough."""
    has = context.has
    is_denied = any(
        context.sentence.are_in_one_clause(no.span.start, mark.span.start) and no.span.start < mark.span.start
        for no in context.sentence.cues("negation")
        for mark in context.sentence.cues("erase")
    )
    is_asked = has("erase") or (has("my_data") and has("stop") and not has("asks", "messages"))
    if not is_asked or is_denied or context.has_subject:
        return None
    is_alone = not context.unknown and not has(*_OF_OTHER_THINGS)
    if not (has("my_data") or is_alone):
        return None
    context.unknown = []
    return Reading("forget")


def settings(context: Context) -> Reading | None:
    has = context.has
    if context.sentence.names:
        return None
    change = _language(context) or _promptness(context) or _amount(context) or _time(context)
    is_of_the_menu = has("alters") and has("digest", "messages", "cases") and not has("stop")
    if not (change or has("settings") or (is_of_the_menu and not context.has_subject)):
        return None
    return Reading("settings", argument=change)


# Each of these gives a change as the command takes it. A setting without a value shows its options.


def _language(context: Context) -> str:
    named = context.sentence.values(Kind.LANGUAGE)
    is_asked = context.has("alters", "language", "you", "wants") or not context.unknown or len(named) == 2
    if not named or context.has_subject or not is_asked:
        return "language" if context.has("language") and is_asked else ""
    # In "de inglês para português" the last is wanted, and in "não falo inglês" the other.
    if context.has("negation") and len(named) == 1:
        return "language pt" if named == ["en"] else "language en"
    marks = context.sentence.marked(Kind.LANGUAGE)  # "My Portuguese is poor" asks for the other.
    wanted = [mark.tag.value for mark in marks if not context.sentence.has_at(mark.span.start - 1, "mine")]
    return f"language {(wanted or named)[-1]}"


def _amount(context: Context) -> str:
    has, bounds = context.has, context.sentence.bounds
    number = (
        str(int(bounds[0].tag.value) // CENTS_IN_A_REAL) if bounds else context.sentence.first(Kind.NUMBER)
    )
    is_a_wish = (
        (has("minimum") and bool(number) and not has("asks"))
        or has("follow", "messages", "alters", "stop")
        or (has("cases") and has("only", "wants", "stop"))
    )
    is_a_floor = bool(context.sentence.marked(Kind.FLOOR)) != has("stop", "negation")  # "Nada abaixo de mil".
    is_asked = has("minimum") or (len(bounds) == 1 and is_a_floor) or (has("above") and number)
    if context.memory.topic == "alerts" and not has("follow", "messages", "minimum"):
        return ""  # It is meant to narrow the list just shown.
    return f"minimum {number}".strip() if is_a_wish and is_asked and not context.has_subject else ""


def _promptness(context: Context) -> str:
    has = context.has
    is_refused = has("stop", "negation")
    is_of_votes = has("surprise") or (
        has("voting")
        and is_refused
        and not context.has_subject
        and has("messages", "cases")
        and not context.sentence.marked(Kind.BILL)
    )
    if is_of_votes and has("messages", "follow", "alters", "stop"):
        return "votes 0" if is_refused else "votes 1"
    if context.has_subject or context.sentence.marked(Kind.WEEKDAY, Kind.HOUR):
        return ""
    if has("resume") and not context.unknown:
        return "pushes 1"
    if has("at_once") and has(*_OF_MESSAGES):
        wants_the_digest = has("only") if has("digest") else is_refused
        return "pushes 0" if wants_the_digest else "pushes 1"
    is_a_switch = has("alters") and any(
        not {"pra", "para", "pro", "to"}.isdisjoint(
            context.sentence.texts[max(0, mark.span.start - 2) : mark.span.start]
        )
        for mark in context.sentence.cues("digest")
    )
    wants_fewer = has("too_many") and not has("halt")  # To stop is more, and is asked about first.
    return "pushes 0" if wants_fewer or is_a_switch or (has("only") and has("digest")) else ""


def _time(context: Context) -> str:
    has = context.has
    if has("zone"):
        return "zone"
    # In "de segunda para sexta", the last is wanted.
    named = {"day": next(reversed(context.sentence.values(Kind.WEEKDAY)), ""), "hour": _hour(context)}
    is_of_messages = has("digest", "messages", "alters") or (has(*_OF_MESSAGES) and not context.unknown)
    is_a_change = is_of_messages or (
        context.memory.topic in ("settings", "digest", "following")
        and not (context.has_subject or context.unknown or has("spending", "voting"))
    )
    if is_a_change and any(named.values()):
        return " ".join(f"{name} {value}" for name, value in named.items() if value)
    words = set(context.sentence.texts)
    is_of_the_digest = has("digest") and not (has("follow") or context.has_subject)
    if is_of_the_digest and (has("hour") or not words.isdisjoint(listed("part_of_a_day"))):
        return "hour"
    if is_of_the_digest and (has("day") or not words.isdisjoint({"quando", "when"})):
        return "day"
    return next((name for name in ("hour", "day") if has(name) and has("alters")), "")


def _hour(context: Context) -> str:
    sentence = context.sentence
    spoken = [
        mark.tag.value
        for mark in sentence.marked(Kind.NUMBER)
        if sentence.at(mark.span.start - 1) in ("as", "at", "pras")
        or sentence.has_at(mark.span.stop, "hour")
        or sentence.at(mark.span.stop + 1) in listed("part_of_a_day")
    ]
    if not spoken and sentence.marked(Kind.WEEKDAY):  # Beside a weekday, any number is an hour.
        spoken = sentence.values(Kind.NUMBER)
    hour = next(reversed([*spoken, *sentence.values(Kind.HOUR)]), "")
    if not hour and sentence.marked(Kind.WEEKDAY):  # The reply says which hour was taken.
        parts = [part for word in sentence.texts if (part := replacements("part_of_a_day").get((word,)))]
        return "" if context.has("greeting") else next(iter(parts), "")
    if not hour or int(hour) >= HOURS_IN_DAY:
        return ""
    is_late = any(word.text in listed("late") for word in sentence.words)
    return str(int(hour) + NOON) if is_late and int(hour) < NOON else hour
