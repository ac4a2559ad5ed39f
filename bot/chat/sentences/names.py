"""Finding legislators among other words. A part of a name counts only where nothing else explains it."""

from bot.chat.sentences.everyday import languages_with
from bot.chat.sentences.everyday_names import is_meant_as_a_name
from bot.chat.sentences.lexicon import Kind, Tag, lexicon, listed, replacements
from bot.chat.sentences.name_index import NameIndex, likeliest_first, one_each, parts_of
from bot.chat.sentences.sentence import Mark, Name, Sentence
from bot.chat.sentences.spelling import is_roughly, looks_like_a_verb
from store.people.legislators import Legislator

LONGEST_NAME = 6  # Words.
MOST_WITH_A_RARE_NAME = 2
SHORTEST_BEGINNING = 4  # Letters of a name that was not typed to its end.
SHORTEST_BARE_BEGINNING = 6
SHORTEST_BARE_SLIP = 7  # Letters. A shorter unknown word, alone, is more often no name at all.
# Cues of questions that are about someone.
_ABOUT_SOMEONE = (
    "odd",
    *("spending", "costs", "pays", "receipts", "export", "cases", "similar", "links", "compare", "a_lot"),
    *("voting", "absence", "turnout", "loyalty", "dissent", "ideology", "follow", "unfollow", "profile"),
    "contact",
    "how_much",
)


def _is_everyday(word: str) -> bool:
    return lexicon().knows(word) or word in listed("common")


class NameFinder:
    def __init__(self, sentence: Sentence, index: NameIndex) -> None:
        self.sentence, self.index = sentence, index

    def mark_long_names(self, *, only_whole: bool) -> None:
        """Mark the names of two words or more, which may hold a month, a party or a house."""
        sentence, index = self.sentence, self.index
        having = {word.text: index.with_any(index.spellings(word.text)) for word in sentence.words}
        having["jr"] = having["junior"] = index.with_any(["junior"])
        of_names = {word for word, people in having.items() if people} | listed("particle")
        for span in sentence.free_spans(LONGEST_NAME, 2, of_names):
            phrase = sentence.phrase(span)
            if not of_names.issuperset(phrase):
                continue
            parts = parts_of(list(phrase))
            if len(set(parts)) < 2 or {phrase[0], phrase[-1]} & listed("particle"):
                continue
            people = set.intersection(*(having[part] for part in parts))
            if "e" in phrase:
                people = {person for person in people if " e " in person.name}
            whole = {person for person in people if len(index.parts[person]) == len(parts)}
            exact = {person for person in whole if index.parts[person] == parts}
            slips = [part for part in parts if part not in index.having]
            is_everyday = all(map(_is_everyday, parts))
            if self._is_an_everyday_phrase(span, slips):
                continue
            is_partial = not (only_whole or is_everyday or any(map(lexicon().knows, parts)))
            if exact or (whole and not is_everyday and not only_whole):
                sentence.add_name(Name(span, likeliest_first(exact or whole), is_whole=True))
            elif people and is_partial and len(slips) < len(parts):
                sentence.add_name(Name(span, likeliest_first(people), is_whole=True))

    def _is_an_everyday_phrase(self, span: range, slips: list[str]) -> bool:
        """As "leite branco" is, though it is a slip away from a name. "Tâmara Quintinha" is none."""
        words = self.sentence.words[span.start : span.stop]
        are_everyday = all(_is_everyday(word.text) or word.text in slips for word in words)
        has_a_capital = any(word.is_capitalised for word in words)
        return are_everyday and any(map(languages_with, slips)) and not has_a_capital

    def mark_short_names(self) -> None:
        """Mark the names among the words that are left when all else has been understood."""
        self._pass_over_descriptions()
        for run in self.sentence.unknown():
            if not (
                self._ends_a_longer_name(run) or self._mark_civil_name(run) or self._mark_misspelled(run)
            ):
                for place in run:
                    self._mark_word(place, run)
        self._drop_everyday_rivals()
        for name in self.sentence.names:
            before = name.span.start - 1
            if before not in self.sentence.taken and self.sentence.at(before) in listed("rank"):
                self.sentence.mark(range(before, name.span.start), Tag(Kind.FILLER))

    def _pass_over_descriptions(self) -> None:
        """As "ator" and "pastor" are beside a name, whoever else bears them as one."""
        sentence = self.sentence
        describing = listed("describes_someone") | (listed("rank") - listed("of_a_descendant"))
        for place, word in enumerate(sentence.texts):
            if word not in describing or place in sentence.taken:
                continue
            is_after_a_name = self._is_of_a_name(place - 1)
            if is_after_a_name or (
                word in listed("describes_someone")
                and any(map(self._is_of_a_name, range(len(sentence.words))))
            ):
                sentence.mark_instead(range(place, place + 1), Tag(Kind.FILLER))

    def _drop_everyday_rivals(self) -> None:
        """In "aquele da defesa do consumidor, o Fulano", only one person is named."""
        sentence = self.sentence
        everyday = [
            name for name in sentence.names if " ".join(sentence.phrase(name.span)) in listed("common")
        ]
        if (
            len(everyday) == len(sentence.names)
            or sentence.has("compare", "or")
            or not {"e", "and"}.isdisjoint(sentence.texts)
        ):
            return
        for name in everyday:
            if (
                sentence.at(name.span.start - 1) in listed("particle")
                and name.span.start - 2 not in sentence.taken
            ):
                sentence.names.remove(name)
                sentence.unmark(Mark(Tag(Kind.NAME), name.span))

    def _is_of_a_name(self, place: int) -> bool:
        sentence, word = self.sentence, self.sentence.at(place)
        is_free = place not in sentence.taken and word not in listed("describes_someone") | listed("rank")
        return bool(sentence.marked_at(place, Kind.NAME)) or (is_free and word in self.index.having)

    def _mark_misspelled(self, run: range) -> bool:
        """Mark two words of which one is a name, and the other is roughly the rest of it. Returns whether."""
        words = self.sentence.phrase(run)
        if len(run) != 2 or (words[0] in self.index.having) == (words[1] in self.index.having):
            return False
        sure, rough = words if words[0] in self.index.having else reversed(words)
        if self._is_an_everyday_phrase(run, [rough]):
            return False
        people = {
            person
            for person in self.index.having[sure]
            if any(is_roughly(rough, part) for part in self.index.parts[person] if part != sure)
        }
        if people:
            self.sentence.add_name(Name(run, likeliest_first(people), is_whole=True))
        return bool(people)

    def _ends_a_longer_name(self, run: range) -> bool:
        """Pass over further surnames after a whole name. Returns whether the run was such."""
        sentence = self.sentence
        before = run.start - 1 if sentence.at(run.start - 1) in listed("particle") - {"e"} else run.start
        follows_a_name = any(name.is_whole and name.span.stop == before for name in sentence.names)
        if follows_a_name and all(len(self.index.having.get(word, ())) > 1 for word in sentence.phrase(run)):
            sentence.mark(run, Tag(Kind.FILLER))
            return True
        return False

    def _mark_civil_name(self, run: range) -> bool:
        """Mark a whole name that has middle names between its parts. Returns whether the run was one."""
        first, last = self.sentence.at(run[0]), self.sentence.at(run[-1])
        people = {
            person
            for person in self.index.having.get(first, ())
            if self.index.parts[person] == [first, last] and len(run) <= LONGEST_NAME
        }
        if people:
            self.sentence.add_name(Name(run, likeliest_first(people), is_whole=True))
        return bool(people)

    def _mark_word(self, place: int, run: range) -> None:
        sentence = self.sentence
        word = sentence.at(place)
        if word in listed("country") and self._is_after_a_word_of_place(place):
            return
        people = self._people_called(place)
        is_whole = bool(people) and all(len(self.index.parts[person]) == 1 for person in people)
        neighbours = [other for other in (place - 1, place + 1) if other in run]
        # Beside a word that is not this person's, it is part of someone else's name.
        if not is_whole and not all(self._stands_apart(place, other) for other in neighbours):
            return
        is_all_they_go_by = len(sentence.words) == 1 and any(
            len(self.index.parts[person]) == 1 for person in people
        )
        is_meant = is_all_they_go_by or (self._has_room(place) and self._is_called_for(place))
        if is_meant and people and word in listed("common") and not is_all_they_go_by:
            is_meant = self._is_all_that_is_said(place) or is_meant_as_a_name(sentence, place, self.index)
        if people and self._has_another_surname(place):
            for particle in sentence.marked_at(place + 1, Kind.FILLER):
                sentence.unmark(particle)  # So that the whole name is reported as unknown.
        elif people and (word not in listed("common") or is_meant):
            span = range(place, place + 1)
            sentence.add_name(Name(span, likeliest_first(people), is_whole and word not in listed("common")))

    def _is_after_a_word_of_place(self, place: int) -> bool:
        """As in "writing from Portugal" and "sou de Portugal", but not in "gastos de Portugal"."""
        sentence = self.sentence
        return sentence.at(place - 1) in listed("before_a_country") or sentence.has_at(place - 1, "lives")

    def _people_called(self, place: int) -> set[Legislator]:
        word, index = self.sentence.at(place), self.index
        if word in index.having:
            return index.having[word] if len(word) > 1 and word not in listed("rank") else set()
        is_before_a_trade = any(mark.span.start == place + 1 for mark in self.sentence.marked(Kind.CATEGORY))
        if (
            word in listed("no_slip")
            or word in listed("common")
            or not word.isalpha()
            or set(word).isdisjoint("aeiouy")
            or (is_before_a_trade and self.sentence.has("receives", "pays"))
        ):
            return set()
        is_expected = self._has_room(place) and self._is_called_for(place)
        near = index.speller.sounding_like(word)
        if languages_with(word) and not self.sentence.words[place].is_capitalised:
            # The lists of everyday words hold some first names, which have more than one spelling.
            return index.with_any([part for part in near if is_expected and part not in listed("common")])
        if is_expected:
            near = index.speller.near(word)
        elif len(word) >= SHORTEST_BARE_SLIP and not near:
            # One letter for another makes too many everyday words: "romaria" is not Romário.
            near = [
                part
                for part in index.speller.near(word)
                if len(part) != len(word) or sorted(part) == sorted(word)
            ]
        if not near and is_expected and len(word) >= SHORTEST_BARE_BEGINNING:
            near = index.speller.lacking_a_syllable(word)
        if not near and len(word) >= (SHORTEST_BEGINNING if is_expected else SHORTEST_BARE_BEGINNING):
            near = index.speller.beginning_with(word)
        people = index.with_any([part for part in near if part not in listed("common")])
        return people if is_expected or len(one_each(likeliest_first(people))) == 1 else set()

    def _is_all_that_is_said(self, place: int) -> bool:
        """As in "e o Leite?", which asks the last question again."""
        return self.sentence.phrase(range(place)) in (("e", "o"), ("e", "a")) and self.sentence.unknown() == [
            range(place, place + 1)
        ]

    def _has_room(self, place: int) -> bool:
        """Beside a name, a second is expected only where two are set side by side."""
        sentence = self.sentence
        is_joined = not {"e", "and"}.isdisjoint(sentence.texts[max(0, place - 2) : place])
        is_first = all(name.span.start > place for name in sentence.names)
        return is_first or is_joined or sentence.has("compare", "or")

    def _has_another_surname(self, place: int) -> bool:
        """ "Fulano do Vale" is not every Fulano."""
        sentence, surname = self.sentence, place + 2
        if sentence.at(place + 1) not in listed("particle") - {"e"} or surname >= len(sentence.words):
            return False
        is_a_first_name = len(self.index.having.get(sentence.at(place), ())) > MOST_WITH_A_RARE_NAME
        is_no_name = is_a_first_name and sentence.at(surname) not in listed("common")
        return surname not in sentence.taken and (sentence.words[surname].is_capitalised or is_no_name)

    def _stands_apart(self, place: int, neighbour: int) -> bool:
        other = self.sentence.at(neighbour)
        if other in self.index.having and other not in listed("rank"):
            are_rare = [
                len(self.index.having.get(self.sentence.at(one), ())) <= MOST_WITH_A_RARE_NAME
                for one in (place, neighbour)
            ]
            return all(are_rare) and (self.sentence.has("compare") or "," in self.sentence.text)
        words = self.sentence.words
        is_marked_off = words[place].typed[:1].isupper() and words[neighbour].typed.islower()
        is_rare = len(self.index.having.get(words[place].text, ())) == 1
        return neighbour < place or looks_like_a_verb(other) or (is_marked_off and is_rare)

    def _follows_a_title(self, place: int) -> bool:
        return self.sentence.at(place - 1) in listed("title")

    def _goes_before_a_title(self, place: int) -> bool:
        """As in "aquele astronauta senador"."""
        is_rare = len(self.index.having.get(self.sentence.at(place), ())) == 1
        return is_rare and self.sentence.at(place + 1) in listed("title")

    def _is_called_for(self, place: int) -> bool:
        """Whether an everyday word stands where only a name would."""
        sentence = self.sentence
        is_best_known = (sentence.at(place),) in replacements("best_known") and sentence.has("members")
        if (
            is_best_known
            or self._follows_a_title(place)
            or sentence.phrase(range(place)) in (("e", "o"), ("e", "a"))
        ):
            return True
        is_the_payer = sentence.has_at(place - 2, "receives") and sentence.at(place - 1) in ("do", "da")
        if is_the_payer and sentence.has("who"):
            return True
        if sentence.at(place - 1) in listed("towards") and sentence.marked_at(place - 2, Kind.CATEGORY):
            return False  # "Viajou pra Portugal".
        is_placed = (
            sentence.words[place].is_capitalised
            or sentence.at(place - 1) in listed("article")
            or self._goes_before_a_title(place)
            or sentence.has_at(place - 1, "follow", "unfollow", "profile", "compare")
            or sentence.has_at(place + 1, "spending", "voting", "absence", "compare")
            or sentence.has_at(place - 1, "spending", "how_much", "receipts", "voting", "or")
            or (sentence.has("compare") and sentence.at(place - 1) in ("e", "com", "and"))
        )
        return is_placed and (
            sentence.has(*_ABOUT_SOMEONE) or bool(sentence.marked(Kind.CATEGORY, Kind.BILL))
        )
