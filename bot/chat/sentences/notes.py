"""What is said above an answer: what was assumed of the question, and what the records cannot tell."""

from bot.chat.sentences.answered import OF_RECORDS, question_of
from bot.chat.sentences.context import Context
from bot.chat.sentences.lexicon import Kind, listed, replacements
from bot.chat.sentences.reading import Reading
from store.facts import HOUSES


def notes_on(context: Context, reading: Reading) -> list[str]:
    composer, sentence, say = context.composer, context.sentence, context.composer.say
    people = {side.person for side in reading.sides}
    notes: list[str] = [
        say("heard.likeliest", text=sentence.typed(span), who=composer.who(person))
        for span, person in context.guessed.items()
        if person in people
    ]
    town = HOUSES[reading.filters.house].town if reading.filters.house else ""
    if town and sentence.marked(Kind.LEVEL) and not sentence.marked(Kind.HOUSE, Kind.TOWN):
        notes.append(say("heard.only_town", town=town))
    if reading.filters.category == "publicity" and context.names_printing:
        notes.append(say("heard.printing"))
    elif part := _part_named(context, reading):
        notes.append(say("heard.whole_category", text=part, category=reading.filters.category))
    if reading.filters.category == "flights" and _names_any_plane(context):
        notes.append(say("heard.no_charters"))
    if "vendors" in reading.flags and _asks_for_airlines(context):
        notes.append(say("heard.agencies"))
    if reading.command != "about" and not listed("foreign_money").isdisjoint(sentence.texts):
        notes.append(say("heard.only_reais"))
    if reading.command == "spending" and _asks_for_a_years_mean(context):
        notes.append(say("heard.by_month"))
    if reading.filters.category == "housing":
        notes.append(say("heard.housing"))
    if context.has("why") and question_of(reading) in OF_RECORDS and reading.command != "alerts":
        notes.append(say("heard.no_reasons"))
    return [*notes, *map(say, context.notes)]


def _part_named(context: Context, reading: Reading) -> str:
    """The words, as "condomínio", that ask for less than the category which the answer counts."""
    sentence, category = context.sentence, reading.filters.category
    marks = [mark for mark in sentence.marked(Kind.CATEGORY) if mark.tag.value == category]
    parts = [
        sentence.typed(mark.span)
        for mark in marks
        if any(replacements("part").get((word,)) == category for word in sentence.phrase(mark.span))
    ]
    return ", ".join(dict.fromkeys(parts)) if len(parts) == len(marks) and not reading.filters.cnpj else ""


def _asks_for_a_years_mean(context: Context) -> bool:
    return "years" in context.sentence.values(Kind.GROUPING) and "years" not in context.groupings


def _names_any_plane(context: Context) -> bool:
    """As "avião" does, and "passagem de avião" does not."""
    sentence = context.sentence
    marks = sentence.marked(Kind.CATEGORY)
    return any(" ".join(sentence.phrase(mark.span)) in listed("any_plane") for mark in marks)


def _asks_for_airlines(context: Context) -> bool:
    sentence = context.sentence
    return any(
        mark.tag.value == "flights" and sentence.marked_at(mark.span.start, Kind.GROUPING)
        for mark in sentence.marked(Kind.CATEGORY)
    )
