"""Two questions in one message: "quanto a Fulana gastou, e como votou na reforma?"."""

from dataclasses import dataclass, replace

from bot.chat.query import spell
from bot.chat.sentences.answered import OWN_QUESTIONS
from bot.chat.sentences.lexicon import Kind, listed
from bot.chat.sentences.memory import Memory
from bot.chat.sentences.reading import Reading
from bot.chat.sentences.sentence import Sentence
from bot.chat.sentences.spelling import cleaned

MOST_WORDS = 40  # Each half is read apart, and then perhaps the whole, which takes three times as long.
_OPEN_A_QUESTION = ("asks", "wish", "follow", "who")
_SUBJECTS = (Kind.NAME, Kind.PARTY, Kind.STATE)


@dataclass(frozen=True)
class Halves:
    first: str
    second: str
    are_both_asked: bool  # Each has a word that asks, so neither is a mere remark.


def halves_of(sentence: Sentence) -> Halves | None:
    """None where the second part may be a further condition, as in "quem votou a favor e gastou mais"."""
    if sentence.has("between") or len(sentence.words) > MOST_WORDS:
        return None
    text = cleaned(sentence.text)
    marks = [*sentence.cues(*OWN_QUESTIONS, "most", "least", "profile", "who"), *sentence.marked(Kind.TOPIC)]
    starts = [mark.span.start for mark in marks]
    is_of_one_subject = bool(sentence.marked(*_SUBJECTS)) and not sentence.has("who", "members")
    for place in range(min(starts, default=0) + 1, max(starts, default=0) + 1):
        word = sentence.words[place]
        is_a_joint = word.typed.lower() in ("e", "and") and not sentence.marked_at(
            place, Kind.NAME, Kind.BILL
        )
        follows_a_stop = bool(word.typed) and text[: word.offset].rstrip().endswith(("?", "."))
        following = place
        while sentence.at(following) in listed("conjunction"):
            following += 1
        if is_a_joint and _joins_two_subjects(sentence, place):
            continue
        is_opened = sentence.has_at(following, *_OPEN_A_QUESTION)
        is_a_story = not (
            listed("tells_a_story").isdisjoint(sentence.texts[:place]) or _asks_before(sentence, place)
        )
        if (is_a_joint or follows_a_stop) and (is_opened or is_of_one_subject) and not is_a_story:
            return Halves(
                text[: word.offset], text[word.offset :], is_opened and _asks_before(sentence, place)
            )
    return None


def _joins_two_subjects(sentence: Sentence, place: int) -> bool:
    following = sentence.after_small_words(place + 1)
    return bool(sentence.marked_at(place - 1, *_SUBJECTS) and sentence.marked_at(following, *_SUBJECTS))


def _asks_before(sentence: Sentence, place: int) -> bool:
    is_an_order = sentence.at(0) in listed("shows")
    return is_an_order or any(mark.span.start < place for mark in sentence.cues(*_OPEN_A_QUESTION, "profile"))


def after(first: Reading, memory: Memory) -> Memory:
    """What the second half leans on."""
    person = first.filters.person
    return Memory(
        first.command,
        spell(first.filters),
        flags=sorted(first.flags),
        argument=first.argument,
        people=[person.ref] if person else memory.people,
        home_state=memory.home_state,
    )


def completed(first: Reading, second: Reading) -> Reading:
    """What is said at the end holds for both, as in "os gastos e os votos da Fulana"."""
    own, other = first.filters, second.filters
    if first.command in ("about", "settings", "help", "status", "following", "digest"):
        return first
    is_of_anyone = first.command == "top" and other.person and not first.is_of_conduct
    if not (own.names_people or own.cnpj or is_of_anyone):
        own = replace(own, person=other.person, house=other.house, party=other.party, state=other.state)
    if first.command == second.command and first.is_of_votes == second.is_of_votes:
        own = replace(own, category=own.category or other.category, when=own.when or other.when)
    return replace(first, filters=own)
