"""Finding what a sentence names. What is surest is marked first, and keeps its words from other readings."""

from bot.chat.composer import Composer
from bot.chat.parsing.codes import take_codes
from bot.chat.parsing.vocabulary import Slot
from bot.chat.reply import Interruption, Reply
from bot.chat.sentences.amounts import mark_amounts, mark_numbers
from bot.chat.sentences.bills import mark_bills
from bot.chat.sentences.companies import mark_companies, mark_payee
from bot.chat.sentences.contrasts import mark_contrasts
from bot.chat.sentences.exceptions import mark_exceptions
from bot.chat.sentences.homes import mark_homes
from bot.chat.sentences.lexicon import LONGEST_PHRASE, Kind, Tag, lexicon, listed
from bot.chat.sentences.name_index import name_index
from bot.chat.sentences.names import NameFinder
from bot.chat.sentences.periods import mark_periods
from bot.chat.sentences.reading import CONDUCT
from bot.chat.sentences.retractions import drop_what_is_taken_back
from bot.chat.sentences.roles import (
    mark_hirings,
    mark_permissions,
    mark_relations,
    mark_split_verbs,
    mark_wider_settings,
)
from bot.chat.sentences.senses import mark_senses
from bot.chat.sentences.sentence import Name, Sentence
from bot.chat.sentences.slips import mend_slips, rejoined, write_out_by_context
from bot.chat.sentences.spelling import cleaned, is_too_long, known_form, looks_like_a_verb, words_in
from bot.chat.sentences.splits import mark_splits
from bot.chat.sentences.stories import (
    pass_over_the_scene,
    pass_over_the_story,
    pass_over_their_own_name,
    pass_over_their_trade,
)
from bot.chat.sentences.towns import mark_towns
from bot.chat.sentences.unrecorded import mark_what_is_not_recorded
from store.facts import STATES, postcodes

_SPLIT_BY_A_PRONOUN = ("help", "what_is", "coverage", "sources", "complain")  # Cues and topics.


def hear(composer: Composer, text: str) -> Sentence:
    if is_too_long(text):  # To read only a part could be to answer another question.
        raise Interruption(Reply([composer.say("heard.too_long")]))
    index = name_index(composer)
    sentence = Sentence(text, rejoined(words_in(text), index))
    write_out_by_context(sentence)
    names = NameFinder(sentence, index)
    _mark_codes(composer, sentence)
    mark_bills(composer, sentence)
    mark_amounts(sentence)
    names.mark_long_names(only_whole=True)
    mark_towns(sentence, index)
    names.mark_long_names(only_whole=False)
    mark_companies(sentence, index)
    mark_payee(sentence)
    mend_slips(composer, sentence, index)
    _mark_phrases(composer, sentence, shortest=3)  # "Rio de Janeiro" holds no month.
    mark_periods(sentence, composer.this_month)
    _mark_phrases(composer, sentence, shortest=1)
    mark_numbers(sentence)
    mark_homes(sentence)
    pass_over_the_scene(sentence)
    mark_relations(sentence, index)
    names.mark_short_names()
    pass_over_their_own_name(sentence)
    pass_over_their_trade(sentence)
    pass_over_the_story(sentence)
    drop_what_is_taken_back(sentence)
    mark_contrasts(sentence)
    mark_senses(sentence)
    mark_split_verbs(sentence)
    mark_hirings(sentence)
    mark_permissions(sentence)
    mark_wider_settings(sentence)
    mark_splits(sentence)
    mark_what_is_not_recorded(sentence)
    mark_exceptions(sentence)
    return sentence


def _mark_codes(composer: Composer, sentence: Sentence) -> None:
    for place, word in enumerate(sentence.words):
        if word.text.isalpha():
            continue
        span = range(place, place + 1)
        codes = take_codes(word.text, composer.people)
        if codes.has_cpf:
            sentence.mark(span, Tag(Kind.CPF))
        elif state := postcodes.state_of(word.text):
            sentence.mark(span, Tag(Kind.STATE, state), Tag(Kind.CUE, "lives"))
        for meaning in codes.meanings:
            if meaning.slot is Slot.PERSON:
                sentence.add_name(Name(span, [composer.people.by_ref[meaning.value]], is_whole=True))
            else:
                sentence.mark(span, Tag(Kind.CASE if meaning.slot is Slot.CASE else Kind.CNPJ, meaning.value))


def _mark_phrases(composer: Composer, sentence: Sentence, shortest: int) -> None:
    for span in sentence.free_spans(LONGEST_PHRASE, shortest):
        phrase = sentence.phrase(span)
        tags = lexicon().tags.get(phrase, [])
        if len(span) == 1 or phrase[0] == "partido":
            tags = _with_party_of_the_records(composer, "".join(phrase), tags)
        if len(span) == 1:
            tags = _meant_where_it_stands(sentence, span.start, tags)
            # A verb that is part of some phrase was left as it is, in case the phrase was there.
            if not tags and phrase[0] in lexicon().words:
                tags = lexicon().tags.get((known_form(phrase[0]),), [])
        if tags:
            sentence.mark(span, *tags)
        elif len(span) > 2:
            _mark_split_phrase(sentence, span)


def _with_party_of_the_records(composer: Composer, letters: str, tags: list[Tag]) -> list[Tag]:
    """A party's letters name it, unless the word lists make them the nickname of another that has records."""
    parties = composer.people.parties
    if letters not in parties or any(tag.kind is Kind.PARTY and tag.value in parties for tag in tags):
        return tags
    return [*(tag for tag in tags if tag.kind is not Kind.PARTY), Tag(Kind.PARTY, letters)]


def _meant_where_it_stands(sentence: Sentence, place: int, tags: list[Tag]) -> list[Tag]:
    """No tags for a word that stands as a name, as "moro" does in "o Moro"."""
    word = sentence.at(place)
    if word in listed("also_a_name") and _follows_an_article(sentence, place):
        return []
    return _place_or_everyday_word(sentence, place, tags) if word in listed("two_faced") else tags


def _mark_split_phrase(sentence: Sentence, span: range) -> None:
    """Mark a known phrase that has one word put inside it, as "vota mais com o partido" has."""
    for place in span[1:-1]:
        word = sentence.texts[place]
        if word not in listed("intensifier") and word not in listed("pronoun"):
            continue
        others = sentence.texts[span.start : place] + sentence.texts[place + 1 : span.stop]
        tags = lexicon().tags.get(others, [])
        may_be_split = CONDUCT if word in listed("intensifier") else _SPLIT_BY_A_PRONOUN
        if any(tag.value in may_be_split for tag in tags):
            sentence.mark(span, *tags, *lexicon().tags[(word,)])
            return


def _follows_an_article(sentence: Sentence, place: int) -> bool:
    if not sentence.are_in_one_clause(place - 1, place):
        return sentence.words[place].is_capitalised and sentence.at(place + 1) not in ("em", "no", "na")
    is_a_verb = sentence.at(place + 1) in ("em", "no", "na") and sentence.at(place - 2) in ("meu", "minha")
    is_introduced = sentence.at(place - 1) in listed("article") | listed("title") and not is_a_verb
    return is_introduced or sentence.words[place].is_capitalised


def _place_or_everyday_word(sentence: Sentence, place: int, tags: list[Tag]) -> list[Tag]:
    """The tags of "se", "to" or "novo": those of a state or a party, or else those of the everyday word."""
    # The federation. The party is "o União".
    if sentence.at(place) == "uniao" and sentence.at(place - 1) == "a":
        return [Tag(Kind.FILLER)]
    if sentence.at(place) == "para":
        tags = [*tags, Tag(Kind.STATE, "PA")]
    states = [tag for tag in tags if tag.kind is Kind.STATE]
    parties = [tag for tag in tags if tag.kind is Kind.PARTY]
    everyday = [tag for tag in tags if tag not in states and tag not in parties]
    is_a_name = _is_spelled_as_a_name(sentence, place) or _is_in_a_terse_question(sentence, place)
    if states and (is_a_name or _stands_as_a_state(sentence, place)):
        return states
    if parties and (is_a_name or _stands_as_a_party(sentence, place)):
        return parties
    return everyday  # With none, it is reported like any unknown word.


def _is_spelled_as_a_name(sentence: Sentence, place: int) -> bool:
    word = sentence.words[place]
    if word.text == "para":
        return word.typed.lower() == STATES["PA"].lower()
    opens_a_sentence = cleaned(sentence.text)[: word.offset].rstrip().endswith((".", "?", "!"))
    is_marked_out = word.is_capitalised and (word.typed.isupper() or not opens_a_sentence)
    return is_marked_out or sentence.text.strip() == word.text.upper()


def _is_in_a_terse_question(sentence: Sentence, place: int) -> bool:
    """As in "gastos novo 2022" and "ranking pe"."""
    is_last = all(map(str.isdigit, sentence.texts[place + 1 :]))
    is_after_a_subject = sentence.has_at(place - 1, "spending", "ranking", "members", *CONDUCT)
    is_no_filler = not lexicon().is_filler(sentence.at(place))
    return is_after_a_subject and ((place == 1 and is_last) or is_no_filler)


def _stands_as_a_state(sentence: Sentence, place: int) -> bool:
    if len(sentence.words) == 1:
        return not lexicon().is_filler(sentence.at(place))
    before, is_last = sentence.at(place - 1), place == len(sentence.words) - 1
    is_a_filler = lexicon().is_filler(sentence.at(place))
    if not is_a_filler and before in ("o", "to", "from", "in", "just", "only", "so"):
        return True
    is_its_name = sentence.at(place) in listed("two_faced_place")
    # "Rio gasta mais?"
    if is_its_name and not listed("of_our_subject").isdisjoint(set(sentence.texts) - {"e"}):
        return True
    return before in ("do", "no", "pelo") or (
        before in listed("place_preposition") and (is_last or not is_a_filler)
    )


def _stands_as_a_party(sentence: Sentence, place: int) -> bool:
    before, after = sentence.at(place - 1), sentence.at(place + 1)
    is_a_side = before in listed("versus") or after in listed("versus")
    is_an_auxiliary = sentence.at(place) in ("pode", "podemos") and looks_like_a_verb(after)
    is_an_adjective = Tag(Kind.CUE, "members") in lexicon().tags.get((after,), [])  # "O novo deputado".
    return is_a_side or (before in listed("before_a_party") and not (is_an_auxiliary or is_an_adjective))
