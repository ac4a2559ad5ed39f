"""What is said above an answer: what was assumed of the question, and what the records cannot tell."""

from bot.chat.sentences.answered import OF_RECORDS, question_of
from bot.chat.sentences.context import Context
from bot.chat.sentences.lexicon import Kind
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
    if reading.filters.category == "housing":
        notes.append(say("heard.housing"))
    if context.has("why") and question_of(reading) in OF_RECORDS and reading.command != "alerts":
        notes.append(say("heard.no_reasons"))
    return [*notes, *map(say, context.notes)]
