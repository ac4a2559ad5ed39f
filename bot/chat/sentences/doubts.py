"""The last check of a reading: every word that tells must have been used, or else the chat is asked first."""

from bot.chat.commands.settings import changes_in_words
from bot.chat.reply import Interruption
from bot.chat.sentences.answered import TEXTS, question_of
from bot.chat.sentences.context import Context, Unsure
from bot.chat.sentences.lexicon import Kind, listed
from bot.chat.sentences.passing import is_plain_without
from bot.chat.sentences.reading import CONDUCT, OF_TARGETS, Reading
from store.facts import towns

# What is said of each kind of unusable words, where there is more to say than that they were not used.
_REFUSALS = {
    "groups": "heard.no_such_group",
    "measures": "heard.no_such_measure",
    "exceptions": "heard.no_exceptions",
}


def ask_if_unsure(context: Context, reading: Reading, unused: list[str]) -> None:
    """An answer without some of the words may be the answer to another question."""
    if not unused or not _is_checked(context, reading) or is_plain_without(context, reading):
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
