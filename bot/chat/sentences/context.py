"""A sentence beside what the chat said before: what it is about, and the replies that stop it."""

from dataclasses import replace
from itertools import pairwise
from typing import Any

from bot.answers.filters import Filters, When, period_of
from bot.chat.composer import Composer
from bot.chat.reply import Button, Interruption, Reply, in_rows
from bot.chat.sentences.exceptions import mark_exceptions
from bot.chat.sentences.lexicon import Kind, Tag, listed
from bot.chat.sentences.memory import Memory, filters_in
from bot.chat.sentences.periods import all_time, take_steps
from bot.chat.sentences.reading import OF_TARGETS, Reading
from bot.chat.sentences.sentence import Mark, Sentence
from bot.chat.sentences.spelling import looks_like_a_verb
from bot.chat.sentences.whom import Whom
from store.expenses.vendors import Vendor
from store.facts import HOUSES, STATES, Level
from store.months import Period, year_of

_OF_MONEY = ("spending", "top", "compare", "receipts", "export", "vendor", "alerts", "changes")


class Unsure(Interruption):
    """No one reading uses all of the message."""


def _within(own: Filters, group: Filters) -> Filters:
    return replace(
        own, house=own.house or group.house, party=own.party or group.party, state=own.state or group.state
    )


class Context(Whom):
    def __init__(self, composer: Composer, sentence: Sentence, memory: Memory) -> None:
        if memory.command == "top":  # After a list, "tira o PL" leaves it out, and unfollows nobody.
            mark_exceptions(sentence, is_of_a_list=not sentence.has("followed", "follow", "messages"))
        super().__init__(composer, sentence, memory)
        take_steps(sentence, self._period_spoken_of, composer.this_month)
        self.unused = [sentence.typed(mark.span) for mark in sentence.marked(Kind.UNUSABLE)]
        self.unknown = sentence.unknown()  # A rule takes out those that it can use.
        self.passed_over: list[str] = []  # Named above the answer, which serves without them.
        self.cnpj = sentence.first(Kind.CNPJ, Kind.BRAND)
        self.companies: list[Vendor] = []  # Of several, the first stands in until the chat is asked.
        self.notes: list[str] = []  # Wording keys of what the answer cannot tell, said above it.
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
        houses = [person.house for person in self.people] or self.houses or [next(iter(HOUSES))]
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
            if word not in listed("at_a_company") or is_of_a_person:
                continue
            is_last = not sentence.are_in_one_clause(place, place + 1)
            is_dated = any(sentence.marked_at(place + step, Kind.PERIOD) for step in (1, 2))
            is_alone = all(len(mark.span) == 1 for mark in sentence.marks if place in mark.span)
            if (is_last or is_dated) and is_alone:
                sentence.mark_instead(range(place, place + 1), Tag(Kind.FILLER))
                self.cnpj = last.filters.cnpj

    def about(self, topic: str) -> Reading:
        """A written answer. Its topic has more words than the lists do, so unknown ones are not reported."""
        self.unused, self.unknown = [], []
        return Reading("about", argument=topic)

    def stop(self, key: str, *buttons: Button | None, width: int = 1, **values: object) -> Interruption:
        return Interruption(Reply([self.composer.say(key, **values)], in_rows(buttons, width)))

    def ask_who(self, reading: Reading) -> Interruption:
        awaits = self.composer.line(reading.command, reading.text)
        return Interruption(Reply([self.composer.say("common.ask_name")], awaits=awaits))

    def take_for_company(self, span: range, companies: list[Vendor]) -> None:
        """Make these words a company's name, whatever else they were taken for."""
        self.sentence.mark_instead(span, Tag(Kind.COMPANY))
        self.candidates = {
            place: people for place, people in self.candidates.items() if place.start not in span
        }
        self.unknown = [run for run in self.unknown if run.start not in span]
        self.cnpj, self.companies = companies[0].code, companies

    def use(self, kind: Kind) -> None:
        """A rule has used the words of this kind, which were set down as unused."""
        used = {self.sentence.typed(mark.span) for mark in self.sentence.marked(kind)}
        self.unused = [words for words in self.unused if words not in used]

    def take_exception(self) -> str:
        """The one member, party or state that is left out, as a ranking takes it. Or empty."""
        marks = self.sentence.marked(Kind.BUT)
        if len(marks) != 1:
            return ""
        self.use(Kind.BUT)
        return f"except {marks[0].tag.value}"

    def last_argument(self, command: str) -> str:
        return self.last.argument if self.last and self.last.command == command else ""

    def button(self, reading: Reading, label: str = "") -> Button:
        return self.composer.button(reading.command, reading.text, label=label)

    @property
    def goes_on(self) -> bool:
        """Whether it continues the last question, as "e em 2022?" does."""
        opening = next((word.text for word in self.sentence.words if word.text not in listed("opener")), "")
        is_greeting = self.sentence.has_at(0, "greeting")
        is_opened = self.has("goes_on") or (opening in ("e", "and") and not is_greeting)
        is_opened |= opening in ("agora", "now") and not self.sentence.question_cues
        is_a_no = opening in ("nao", "no") and not self.sentence.are_in_one_clause(0, 1)  # "Não, o Fulano".
        is_opened |= (
            (is_a_no or self.sentence.has_at(0, "corrects"))
            and not self.sentence.question_cues
            and self.has_subject
        )
        return bool(self.last) and (is_opened or self._only_adds_someone)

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

    @property
    def is_of_spending(self) -> bool:
        """Words such as "dinheiro" and "pagou" tell of it only beside someone who spends."""
        has = self.has
        is_about_someone = self.has_subject or has("he", "she", "they", "most", "least", "nation")
        is_of_the_quota = has("quota") and (has("costs", "pays", "how_much", "total") or bool(self.groupings))
        is_of_money = has("costs", "pays", "quota") or bool(self.sentence.bounds)
        is_of_money |= has("total") and has("nation")
        return has("spending") or is_of_the_quota or (is_of_money and is_about_someone)

    @property
    def groupings(self) -> list[str]:
        """What the answer is to be split by. "O partido Novo" and "a empresa Fulana" ask for no split."""
        named = {
            "parties": len(self.parties) == 1 or self.people,
            "states": (len(self.states) == 1 and self.states[0] in STATES)
            or self.people
            or self.has("own_place"),
            "regions": self.states or self.has("own_place"),
            "vendors": self.cnpj or self.sentence.marked(Kind.COMPANY),
            "categories": self.categories,
            "years": self._is_of_any_one,
        }
        # "Evolução ano a ano".
        named["months"] = "years" in self.sentence.values(Kind.GROUPING) and not {"mes", "month"} & set(
            self.sentence.texts
        )
        return [grouping for grouping in self.sentence.values(Kind.GROUPING) if not named.get(grouping)]

    @property
    def _is_of_any_one(self) -> bool:
        """ "Quanto custa um senador por ano?" asks for no list of the Senate's totals."""
        starts = [mark.span.start for mark in self.sentence.cues("members")]
        return not self.people and any(self.sentence.at(start - 1) in ("um", "a", "cada") for start in starts)

    @property
    def categories(self) -> list[str]:
        return list(dict.fromkeys(mark.tag.value for mark in self.category_marks))

    @property
    def category_marks(self) -> list[Mark]:
        """Beside another category, a trade ("gráficas") or a verb ("viajou") names none."""
        sentence = self.sentence
        trades = {mark.span for mark in sentence.marked(Kind.GROUPING)}
        marks = sentence.marked(Kind.CATEGORY)
        if self.cnpj:  # Nor does "abasteceu" beside a company, whose bills a house may file under another.
            verbs = {mark.span for mark in sentence.cues("spending", "pays")}
            marks = [mark for mark in marks if mark.span not in verbs]
        plain = [
            mark
            for mark in marks
            if mark.span not in trades
            and not (len(mark.span) == 1 and looks_like_a_verb(sentence.at(mark.span.start)))
        ]
        return plain or marks

    @property
    def named(self) -> dict[str, list[Any]]:
        """All that it names, by the field of `Filters`. A place beside a person is no other side."""
        people = self.people
        return {
            "person": people,
            "party": [] if people else self.parties,
            "state": [] if people else self.states,
            "house": [] if people else self.houses,
            "when": self.sentence.periods,
            "category": self.categories,
            "cnpj": self.sentence.values(Kind.CNPJ, Kind.BRAND),
        }

    @property
    def own_filters(self) -> Filters:
        """What this sentence alone says, taking the first of each kind."""
        person = next(iter(self.people), None)
        filters = Filters(
            category=next(iter(self.categories), ""),
            without=frozenset(self.sentence.values(Kind.WITHOUT)),
            when=next(iter(self.sentence.periods), None),
        )
        if person and self.has("its_party") and not self.has("compare", "loyalty", "dissent"):
            return replace(filters, party=person.party, house=person.house)
        if person:
            return replace(filters, person=person)
        house, party, state = (next(iter(values), "") for values in (self.houses, self.parties, self.states))
        is_implied = bool(house) and HOUSES[house].state == state
        return replace(filters, house=house, party=party, state="" if is_implied else state)

    def voters(self, *, is_of_everyone: bool = False) -> Filters:
        """Whom and when, with whom the last question supplies.

        A question `is_of_everyone` if it ranks people, so that nobody is taken for granted.
        """
        own, last = self.own_filters, self.last.filters if self.last else Filters()
        own = Filters(own.person, own.house, own.party, own.state, when=self._whole_period())
        if self.has("among_them") and not (own.person or last.person):
            return _within(own, last)
        if own.names_people or self.has("everything", "members"):
            return own
        is_unsaid = self._omits_its_subject and not self.cnpj
        if last.person:
            is_theirs = self._points_back or is_unsaid
            return replace(own, person=last.person) if is_theirs and not is_of_everyone else own
        is_of_the_group = is_unsaid and self.last and self.last.command in ("start", "spending")
        return _within(own, last) if self._points_back or is_of_the_group else own

    def filters(self, *, is_of_everyone: bool = False) -> Filters:
        """The same for a question about money, which may also take the last one's period and category."""
        own = self.voters(is_of_everyone=is_of_everyone)
        own = replace(
            own, category=self.own_filters.category, without=self.own_filters.without, cnpj=self.cnpj
        )
        if self.has("ever") and not own.when:
            own = replace(own, when=all_time())
        if not self.last or self.last.command not in _OF_MONEY or self.last.is_of_conduct:
            return own
        last = self.last.filters
        is_still_theirs = bool(own.person) and not self.sentence.names
        is_still_theirs |= own.names_people and not (own.person or self.has_subject)
        is_one_year = isinstance(last.when, Period) and year_of(last.when.first) == year_of(last.when.last)
        is_of_years = "years" in self.groupings or (
            self.has("growth", "fall") and not self.has("who", "compare")
        )
        if (self._points_back or is_still_theirs) and not (is_one_year and is_of_years):
            own = replace(own, when=own.when or last.when)
        is_narrowed = own.category or own.cnpj or own.without or self.has("total", "everything", "any_kind")
        is_of_the_company = self.last.command == "vendor" and self.has("pays") and not self.has_subject
        if is_of_the_company and not is_narrowed and "vendors" not in self.groupings:
            return replace(own, cnpj=last.cnpj, when=own.when or last.when or all_time())
        is_a_split = is_still_theirs and (self._asks_for_a_part or self.has("compare"))
        if (self._points_back or is_a_split) and not is_narrowed and "categories" not in self.groupings:
            own = replace(own, category=last.category, cnpj=last.cnpj, without=last.without)
        return own

    @property
    def _points_back(self) -> bool:
        is_a_detail = self.has("a_lot") or (self.has("receipts", "export") and self.is_a_fragment)
        is_plural = self.has("they") and not self.has("members")
        is_pointed = (
            self.has("that", "among_them")
            or self.sentence.has_at(0, "only")
            or is_plural
            or bool(self.chosen_line)
        )
        is_of_a_company = bool(self.last and self.last.command == "vendor") and self.has(
            "links", "cases", "odd"
        )
        is_a_detail |= is_of_a_company and self.is_a_fragment
        return self.goes_on or is_pointed or (is_a_detail and not self.sentence.names)

    @property
    def is_a_fragment(self) -> bool:
        """Too little to be a question by itself: "algum alerta?", "com o quê?", "mostra as notas"."""
        marks = [mark for mark in self.sentence.marks if mark.tag.kind is not Kind.FILLER]
        joints = {
            mark.span
            for mark in self.sentence.cues(
                "asks", "wish", "wants", "who", "most", "least", "something", "also"
            )
        }
        is_of_ballots = any(word.text == "votos" for word in self.sentence.words)
        if is_of_ballots:
            joints |= {mark.span for mark in self.sentence.cues("recent")}
        is_news = self.has("recent", "this_week", "new") and not is_of_ballots
        return len({mark.span for mark in marks} - joints) <= 1 and not is_news

    @property
    def _omits_its_subject(self) -> bool:
        """As "quanto gastou com hotel?" does. "Quanto foi gasto com hotel?" is whole, and about everyone."""
        is_of_a_group = bool(self.last and not self.last.filters.person)
        verbs = listed("verb_of_many" if is_of_a_group else "verb_of_one")
        is_of_anyone = self.has("who") and ("com", "quem") not in pairwise(self.sentence.texts)
        if not is_of_anyone and (self.is_a_fragment or not verbs.isdisjoint(self.sentence.texts)):
            return True
        if self.has("receipts", "export") and not (
            self.sentence.periods or self.has("most", "who") or self.sentence.bounds
        ):
            return True
        is_a_detail = self._asks_for_a_part or self.has("cases", "odd", "doubt")
        return self.is_bare and is_a_detail and not self.has("ranking", "recent", "new", "this_week")

    @property
    def is_bare(self) -> bool:
        """Whether it has no filter of its own."""
        return not (self.has_subject or self.categories or self.sentence.periods or self.cnpj)

    @property
    def _asks_for_a_part(self) -> bool:
        """Of some spending: its receipts, its vendors, its kinds or its months."""
        is_split = not {"vendors", "categories", "months", "years"}.isdisjoint(self.groupings)
        return is_split or self.has("receipts", "export", "receives")

    def _whole_period(self) -> When | None:
        """One period for all those named, if they follow one another; or else the first."""
        whens = self.sentence.periods
        if len(whens) < 2:
            return next(iter(whens), None)
        if not self.has_one_stretch:  # The years between were not asked for.
            self.unused += [self.sentence.typed(mark.span) for mark in self.sentence.marked(Kind.PERIOD)][-1:]
            return whens[0]
        return Period(self._periods[0].first, max(period.last for period in self._periods))

    @property
    def _periods(self) -> list[Period]:
        periods = (period_of(when, self.composer.this_month) for when in self.sentence.periods)
        return sorted(periods, key=lambda period: period.first)

    @property
    def has_one_stretch(self) -> bool:
        """Whether the periods that it names leave no month out between them."""
        return all(later.first <= earlier.last + 1 for earlier, later in pairwise(self._periods))
