"""Whether a sentence continues the last question, and what its words then stand for: "lá", "24?"."""

from bot.answers.filters import Filters, When
from bot.answers.spending.ranking import PER_PAGE_OF_TIME
from bot.chat.composer import Composer
from bot.chat.sentences.exceptions import mark_exceptions
from bot.chat.sentences.lexicon import Kind, Tag, listed
from bot.chat.sentences.memory import Memory, filters_in
from bot.chat.sentences.periods import take_steps
from bot.chat.sentences.reading import OF_TARGETS
from bot.chat.sentences.sentence import Sentence
from bot.chat.sentences.whom import Whom
from store.facts import HOUSES, Level
from store.months import Period, year_of

_CENTURY = 2000


class Referents(Whom):
    def __init__(self, composer: Composer, sentence: Sentence, memory: Memory) -> None:
        if memory.command == "top":  # After a list, "tira o PL" leaves it out, and unfollows nobody.
            mark_exceptions(sentence, is_of_a_list=not sentence.has("followed", "follow", "messages"))
        super().__init__(composer, sentence, memory)
        take_steps(sentence, self._period_spoken_of, composer.this_month)
        self._take_a_number_for_a_year()
        self.unused = [sentence.typed(mark.span) for mark in sentence.marked(Kind.UNUSABLE)]
        self.unknown = sentence.unknown()  # A rule takes out those that it can use.
        self.cnpj = sentence.first(Kind.CNPJ, Kind.BRAND)
        self._take_the_company_listed()
        self._take_the_last_company()
        self._take_office_budget_for_quota()
        self.names_printing = "printing" in sentence.values(Kind.CATEGORY)
        self._take_printing_for_publicity()

    @property
    def _period_spoken_of(self) -> When | None:
        """After "em que mês gastou mais?", "nesse mês" is the one that heads the list."""
        last, options = self.last, self.memory.options
        if last and options and "months" in last.flags and last.flags & {"most", "least"}:
            return filters_in(self.composer, options[0].partition(" ")[2]).when
        return last.filters.when if last else None

    def _take_a_number_for_a_year(self) -> None:
        """After a question about 2023, "24?" or "e 24?". A smaller number may be a place in a list."""
        sentence, this_year = self.sentence, year_of(self.composer.this_month)
        marks = sentence.marked(Kind.NUMBER)
        if not (marks and self._period_spoken_of and sentence.texts[:-1] in ((), ("e",), ("and",))):
            return
        number = int(marks[0].tag.value)
        if max(PER_PAGE_OF_TIME, len(self.memory.options)) < number <= this_year - _CENTURY:
            sentence.unmark(marks[0])
            sentence.add_period(marks[0].span, Period.of_year(_CENTURY + number))

    def _take_office_budget_for_quota(self) -> None:
        """In Congress, "verba de gabinete" pays the staff. Assemblies and councils call their quota so."""
        houses = [person.house for person in self.people] or self.houses
        for mark in self.sentence.cues("office_budget"):
            is_the_quota = houses and all(HOUSES[house].level is not Level.FEDERAL for house in houses)
            self.sentence.mark_instead(
                mark.span, Tag(Kind.CUE, "quota") if is_the_quota else Tag(Kind.TOPIC, "staff")
            )

    def _take_printing_for_publicity(self) -> None:
        """Congress files a printer's bills under publicity. Only some assemblies have them apart."""
        last = self.last.filters if self.last and self.goes_on else Filters()
        before = last.person.house if last.person else last.house
        houses = [person.house for person in self.people] or self.houses or [before or next(iter(HOUSES))]
        for mark in self.sentence.marked(Kind.CATEGORY):
            if mark.tag.value == "printing" and not HOUSES[houses[0]].publishes_apart("printing"):
                self.sentence.unmark(mark)
                self.sentence.mark(mark.span, Tag(Kind.CATEGORY, "publicity"))

    def _take_the_company_listed(self) -> None:
        """After a list of companies, "essa empresa" is the first, and "a segunda" the second."""
        marks = self.sentence.cues("that_company")
        line = self.chosen_line or (next(iter(self.memory.options), "") if marks else "")
        is_a_list = self.last and self.last.command == "top" and "vendors" in self.last.flags
        if is_a_list and line and not self.cnpj:
            self.cnpj = filters_in(self.composer, line.partition(" ")[2]).cnpj
        elif marks and self.last and not self.cnpj:
            self.cnpj = self.last.filters.cnpj

    def _take_the_last_company(self) -> None:
        """After a company, "lá" and "nela" mean it. "Lá no Senado" and "is there" point at nothing."""
        sentence, last = self.sentence, self.last
        if not (
            last and last.filters.cnpj and self.has("spending", "pays", "receipts", "cases", "odd", "links")
        ):
            return
        if self.cnpj or self.unknown or sentence.marked(Kind.COMPANY):
            return
        for place, word in enumerate(sentence.texts):
            is_of_a_person = last.filters.person and sentence.has_at(place, "he", "she")
            is_its_pronoun = last.command == "vendor" and not self.remembered and word in ("ela", "dela")
            if not (is_its_pronoun or word in listed("at_a_company")) or is_of_a_person:
                continue
            is_last = not sentence.are_in_one_clause(place, place + 1)
            is_dated = any(sentence.marked_at(place + step, Kind.PERIOD) for step in (1, 2))
            is_alone = all(len(mark.span) == 1 for mark in sentence.marks if place in mark.span)
            if (is_last or is_dated) and is_alone:
                sentence.mark_instead(range(place, place + 1), Tag(Kind.FILLER))
                self.cnpj = last.filters.cnpj

    @property
    def goes_on(self) -> bool:
        """Whether it continues the last question, as "e em 2022?" does."""
        opening = next((word.text for word in self.sentence.words if word.text not in listed("opener")), "")
        is_greeting = self.sentence.has_at(0, "greeting")
        is_opened = self.has("goes_on") or (opening in ("e", "and") and not is_greeting)
        is_opened |= opening in ("agora", "now") and not self.sentence.question_cues
        is_a_no = opening in ("nao", "no") and not self.sentence.are_in_one_clause(0, 1)  # "Não, o Fulano".
        is_a_no |= opening == "nao" and self._names_only_another
        is_opened |= (
            (is_a_no or self.sentence.has_at(0, "corrects"))
            and not self.sentence.question_cues
            and (self.has_subject or bool(self.sentence.periods))
        )
        return bool(self.last) and (is_opened or self._only_adds_someone)

    @property
    def _names_only_another(self) -> bool:
        """Even without a comma, "não o Fulano" corrects an answer about someone else."""
        sentence, last = self.sentence, self.last.filters if self.last else Filters()
        marks = sentence.marked(Kind.NAME, Kind.PERIOD)
        if self.memory.topic in OF_TARGETS:  # It would add one, and leave the other.
            return False
        if len(marks) != 1 or last.person in self.people or last.when in sentence.periods:
            return False
        others = [*sentence.texts[1 : marks[0].span.start], *sentence.texts[marks[0].span.stop :]]
        return listed("article").issuperset(others)

    @property
    def _only_adds_someone(self) -> bool:
        """As "a Fulana também" and "algum de Goiás?" do. A bare name or place asks for itself."""
        sentence = self.sentence
        if sentence.question_cues or self.unknown or self.has("asks", "wish", "greeting"):
            return False
        places = sentence.marked(Kind.STATE, Kind.PARTY, Kind.HOUSE)
        is_a_complement = bool(places) and sentence.at(places[0].span.start - 1) in listed("preposition")
        is_an_action = bool(self.last and self.last.command in OF_TARGETS)  # Too little to follow a state by.
        return self.has("also") or (is_a_complement and not (sentence.names or is_an_action))
