"""Whom a sentence is about: the legislators, parties, states and houses that it names or points at."""

from functools import cached_property

from bot.answers.directory import party_word
from bot.answers.filters import period_of
from bot.chat.composer import Composer
from bot.chat.parsing.vocabulary import grammar_words
from bot.chat.sentences.lexicon import Kind, listed, replacements
from bot.chat.sentences.memory import Memory
from bot.chat.sentences.name_index import one_each, sounds_feminine
from bot.chat.sentences.reading import CONDUCT
from bot.chat.sentences.sentence import Mark, Name, Sentence
from store.expenses import spending
from store.facts import HOUSES, Level, towns
from store.facts.states import is_within
from store.people import legislators
from store.people.legislators import Legislator
from store.text import fold

MOST_LOOKED_UP = 6  # Namesakes. Each costs a query.
PLACES = (Kind.HOUSE, Kind.USUAL_HOUSE, Kind.LEVEL, Kind.PARTY, Kind.STATE, Kind.TOWN)


class Whom:
    def __init__(self, composer: Composer, sentence: Sentence, memory: Memory) -> None:
        self.composer, self.sentence, self.memory = composer, sentence, memory
        self.has = sentence.has
        self.last = memory.question(composer)
        self.places_of_names: set[Mark] = set()  # As in "Fulana do PT": they only tell namesakes apart.
        self.guessed: dict[range, Legislator] = {}  # The likeliest of namesakes, which the answer says.
        self._small_words = {place for mark in sentence.marked(Kind.FILLER, *PLACES) for place in mark.span}
        self.candidates = {name.span: self._narrowed(name) for name in sentence.names}

    def _narrowed(self, name: Name) -> list[Legislator]:
        """Of namesakes, those who fit the party, state and house that are named, or were just spoken of."""
        people = self._of_the_article(name, name.people)
        for mark in self.sentence.marked(*PLACES):
            is_beside = self._is_beside(name, mark)
            fitting = [person for person in people if self.fits(person, mark)]
            if fitting and (is_beside or len(people) > 1):
                people = fitting
                if is_beside and not self.sentence.has_at(mark.span.start - 1, "compare"):
                    self.places_of_names.add(mark)
        people = [person for person in people if not self._had_left(person)] or people
        is_of_votes = self.has("voting", "follow", *CONDUCT) or bool(self.sentence.marked(Kind.BILL))
        is_of_votes |= bool(self.last and self.last.is_of_votes and not self.sentence.question_cues)
        is_their_whole_name = [
            person for person in people if fold(person.name) == " ".join(self.sentence.phrase(name.span))
        ]
        sitting = [person for person in people if person.is_sitting]
        if sitting and (is_of_votes or sitting == is_their_whole_name):
            people = sitting
        recent = [person for person in people if person.ref in self.memory.people]
        if self.may_be_an_outsider(name):
            return one_each(people)
        if self.sentence.at(name.span.start - 1) in ("outro", "outra", "other"):
            return one_each([person for person in people if person not in recent] or people)
        if len(recent) == 1:
            return recent
        namesakes = one_each(people)
        likeliest = self._likeliest(name, one_each(people if is_of_votes else self._with_claims(people)))
        if len(likeliest) == 1 < len(namesakes):
            self.guessed[name.span] = likeliest[0]
        return likeliest

    def _with_claims(self, people: list[Legislator]) -> list[Legislator]:
        """Those who claimed expenses in the periods named; all of them if none did, or none is named."""
        periods = [period_of(when, self.composer.this_month) for when in self.sentence.periods]
        is_of_money = self.has("spending", "costs", "receipts") or self.sentence.marked(Kind.CATEGORY)
        if not ((periods or is_of_money) and 1 < len(people) <= MOST_LOOKED_UP):
            return people
        months = {person: spending.months_with_claims(self.composer.db, person.id) for person in people}
        if not periods:  # Of someone's two seats, one without any claim is not the one meant.
            return sorted(people, key=lambda person: not months[person])
        return [
            person
            for person in people
            if any(period.first <= month <= period.last for month in months[person] for period in periods)
        ] or people

    def _likeliest(self, name: Name, people: list[Legislator]) -> list[Legislator]:
        """The one with the surname just spoken of, or whom the news calls so, or whose whole name it is."""
        typed = self.sentence.phrase(name.span)
        before = [*(name.people[0] for name in self.sentence.retracted), *self.remembered[:1]]
        surnames = {person.name.split()[-1] for person in before} - {word.title() for word in typed}
        kin = [person for person in people if person.name.split()[-1] in surnames]
        best_known = [one for one in people if fold(one.name) == replacements("best_known").get(typed)]
        whole = [one for one in people if fold(one.name) == " ".join(typed) and (one.is_sitting or typed[1:])]
        likeliest = kin or best_known or whole
        return likeliest if len(likeliest) == 1 else people

    def _had_left(self, person: Legislator) -> bool:
        """Before any of the periods that are named began."""
        starts = [period_of(when, self.composer.this_month).first for when in self.sentence.periods]
        return bool(starts) and not person.is_sitting and 0 < person.seen_month < min(starts)

    def _is_beside(self, name: Name, mark: Mark) -> bool:
        """As in "Fulana (PT-SP)" and "a deputada do PT Fulana", with only small words and places between."""
        between = range(min(name.span.stop, mark.span.stop), max(name.span.start, mark.span.start))
        is_of_a_house = any(  # "Na assembleia de São Paulo" is no place of purchase.
            self.sentence.marked_at(place, Kind.HOUSE, Kind.LEVEL)
            for place in (mark.span.start - 2, mark.span.stop)
        )
        if self.sentence.at(mark.span.start - 1) in listed("towards") and mark.span.start > name.span.start:
            return False
        return self._small_words.issuperset(between) or (mark.tag.kind is Kind.STATE and is_of_a_house)

    def _of_the_article(self, name: Name, people: list[Legislator]) -> list[Legislator]:
        """Those whom the article before a surname fits: "o Fulano" is no woman."""
        article = self.sentence.at(name.span.start - 1)
        is_a_surname = not any(
            fold(person.name).startswith(self.sentence.at(name.span.start)) for person in people
        )
        if article not in listed("his_article") | listed("her_article") or not is_a_surname:
            return people
        return [one for one in people if sounds_feminine(one) == (article in listed("her_article"))] or people

    def fits(self, person: Legislator, mark: Mark) -> bool:
        own = {Kind.PARTY: party_word(person.party), Kind.LEVEL: HOUSES[person.house].level.value}
        if mark.tag.kind is Kind.STATE:
            return is_within(person.state, mark.tag.value)
        if mark.tag.kind is Kind.TOWN:
            return person.state == _state_of_town(mark.tag.value)
        return mark.tag.value == own.get(mark.tag.kind, person.house)

    def has_been_of(self, person: Legislator, mark: Mark) -> bool:
        """Like `fits`, but a former party counts too."""
        if mark.tag.kind is not Kind.PARTY or self.fits(person, mark):
            return self.fits(person, mark)
        return mark.tag.value in map(
            party_word, legislators.parties_by_month(self.composer.db, person.id).values()
        )

    def may_be_an_outsider(self, name: Name) -> bool:
        is_titled = self.sentence.at(name.span.start - 1) in listed("title")
        return " ".join(self.sentence.phrase(name.span)) in grammar_words("outsiders") and not is_titled

    @cached_property
    def remembered(self) -> list[Legislator]:
        by_ref = self.composer.people.by_ref
        return [by_ref[ref.lower()] for ref in self.memory.people if ref.lower() in by_ref]

    @property
    def people(self) -> list[Legislator]:
        """Those named, or pointed at. Of namesakes the first stands in, until the chat is asked."""
        named = list(dict.fromkeys(people[0] for people in self.candidates.values()))
        if named and not (self.has("compare") and len(named) == 1):
            return named
        return list(dict.fromkeys([*self._pointed_at(), *named]))

    def _pointed_at(self) -> list[Legislator]:
        if listed_there := self.people_in(self.chosen_line):
            return listed_there[:1]
        if self._is_about_many or (self.has("the_three") and self.names_a_group):
            return []
        if (
            (self.has("they", "the_three") or self._chooses_between_two)
            and self.last
            and self.last.filters.person
        ):
            return self.remembered[: 3 if self.has("the_three") else 2]
        if not self.has("he", "she", "its_party"):
            return []
        is_a_woman = self.has("she") or "dela" in (word.text for word in self.sentence.words)
        spoken_of = [*self._first_listed(), *self.remembered]
        fitting = [person for person in spoken_of if sounds_feminine(person) == is_a_woman]
        return (fitting or spoken_of)[:1]

    @property
    def _chooses_between_two(self) -> bool:
        """After two people were compared, "quem falta mais?" or "algum tem caso?" is about them."""
        return bool(self.last and self.last.against and self.last.against.person) and self._is_of_both_sides

    @property
    def _is_of_both_sides(self) -> bool:
        """Whether it asks something else of the two that were compared, and names nobody."""
        sentence = self.sentence
        is_of_others = sentence.marked(Kind.NAME, Kind.GROUPING, *PLACES) or self.has(
            "members", "ranking", "everything", "he", "she", "recent", "this_week"
        )
        is_of_their_vote = sentence.marked(Kind.BILL) and not self.has(
            "who", "outcome", "how_many", "what_is"
        )
        is_of_their_cases = self.has("cases", "odd") and not self.has("what_is")
        return not is_of_others and bool(self.has(*CONDUCT) or is_of_their_vote or is_of_their_cases)

    def _first_listed(self) -> list[Legislator]:
        """After "quem mais gastou?", "ele" is whoever heads the list."""
        is_a_list = self.last and self.last.command == "top" and not self.last.filters.person
        if self.last and any(person.party == self.last.filters.party for person in self.remembered[:1]):
            return []  # The list came of "e o partido dele?".
        return self.people_in(self.memory.options[0])[:1] if is_a_list and self.memory.options else []

    @property
    def _is_about_many(self) -> bool:
        """In "which deputies paid their staff", the pronoun is the sentence's own."""
        is_plural = any(word.text in listed("many") for word in self.sentence.words)
        return (self.has("members") and (is_plural or self.has("who"))) or (
            self.has("who") and self.has("its_party", "they") and not (self.last and self.last.against)
        )

    def people_in(self, line: str) -> list[Legislator]:
        return list(filter(None, map(self.composer.people.by_ref.get, line.lower().split())))

    @cached_property
    def chosen_line(self) -> str:
        """The line of the last reply's button that "o segundo" means."""
        place, options = self.sentence.first(Kind.ORDINAL), self.memory.options
        return options[int(place) - 1] if place and int(place) <= len(options) else ""

    def places(self, *kinds: Kind) -> list[str]:
        marks = [mark for mark in self.sentence.marked(*kinds) if mark not in self.places_of_names]
        return list(dict.fromkeys(mark.tag.value for mark in marks))

    @property
    def states(self) -> list[str]:
        named = self.places(Kind.STATE) or list(dict.fromkeys(map(_state_of_town, self.places(Kind.TOWN))))
        is_own = self.has("own_place") or (self.has("mine") and self.has("members"))
        is_own |= self.has("members") and not listed("ours").isdisjoint(self.sentence.texts)
        return named or ([self.memory.home_state] if is_own and self.memory.home_state else [])

    @cached_property
    def parties(self) -> list[str]:
        known, last = self.composer.people.parties, self.last
        if last and last.against and last.filters.party and last.against.party and self._is_of_both_sides:
            return list(dict.fromkeys([last.filters.party, last.against.party]))
        return [known.get(letters, letters.upper()) for letters in self.places(Kind.PARTY)]

    @cached_property
    def houses(self) -> list[str]:
        named, level = self.places(Kind.HOUSE), next(iter(self.places(Kind.LEVEL)), "")
        if self.names_both_houses:
            return []
        if level and not named:
            return self.houses_at(level)[:1]
        if not named and (assembly := self._assembly_spoken_of):
            return [assembly]
        is_theirs = any(  # "Os deputados da Alesp".
            self.sentence.marked_at(mark.span.stop + 1, Kind.HOUSE)
            and self.sentence.at(mark.span.stop) in ("da", "do", "na", "of")
            for mark in self.sentence.marked(Kind.USUAL_HOUSE)
        )
        is_contrast = self.has("compare", "or", "most", "least") and bool(named) and not is_theirs
        return (
            list(dict.fromkeys(self.places(Kind.HOUSE, Kind.USUAL_HOUSE)))
            if is_contrast or not named
            else named
        )

    @property
    def _assembly_spoken_of(self) -> str:
        """After a question about one, "qual deputado?" means its own deputies."""
        house = self.last.filters.house if self.last else ""
        is_of_deputies = bool(self.places(Kind.USUAL_HOUSE)) and not self.has("nation", "mine")
        is_elsewhere = self.sentence.marked(Kind.NAME, Kind.STATE, Kind.TOWN, Kind.BILL) or self.has(
            "voting", *CONDUCT
        )
        is_an_assembly = house and HOUSES[house].level is Level.STATE
        return house if is_an_assembly and is_of_deputies and not is_elsewhere else ""

    @property
    def names_both_houses(self) -> bool:
        """As "deputados e senadores" does, which narrows nothing."""
        sentence = self.sentence
        marks = sentence.marked(Kind.HOUSE, Kind.USUAL_HOUSE)
        if (
            len({mark.tag.value for mark in marks}) < 2
            or not sentence.marked(Kind.USUAL_HOUSE)
            or self.has("compare", "between")
        ):
            return False
        between = set(sentence.phrase(range(marks[0].span.stop, marks[-1].span.start)))
        return between - {"os", "dos", "the", "meus"} in ({"e"}, {"and"})

    def houses_at(self, level: str) -> list[str]:
        """The loaded assemblies or councils that the places named can mean."""
        named_towns = [town.name for code in self.places(Kind.TOWN) if (town := towns.by_code(code))]
        if not self.states and (home := towns.by_code(self.memory.home_town)):
            named_towns = [home.name]
        state = next(iter(self.states), self.last.filters.state if self.last else "")
        return [
            name
            for name, house in HOUSES.items()
            if house.level == level
            and state in ("", house.state)
            and (not house.town or named_towns[:1] in ([], [house.town]))
            and self.composer.people.of_house(name)
        ]

    @property
    def names_a_group(self) -> bool:
        return bool(self.parties or self.states or self.houses)

    @property
    def has_subject(self) -> bool:
        return bool(self.people) or self.names_a_group or self.has("members")


def _state_of_town(code: str) -> str:
    town = towns.by_code(code)
    return town.state if town else ""
