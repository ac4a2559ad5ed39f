"""A sentence beside what the chat said before: what it is about, and the replies that stop it."""

from dataclasses import replace
from itertools import pairwise
from typing import Any

from bot.answers.filters import Filters, When, period_of
from bot.answers.spending.question import Grouping
from bot.chat.composer import Composer
from bot.chat.reply import Button, Interruption, Reply, in_rows
from bot.chat.sentences.lexicon import Kind, Tag, listed
from bot.chat.sentences.memory import Memory
from bot.chat.sentences.periods import all_time
from bot.chat.sentences.reading import Reading
from bot.chat.sentences.referents import Referents
from bot.chat.sentences.sentence import Mark, Sentence
from bot.chat.sentences.spelling import looks_like_a_verb
from store.expenses.vendors import Vendor
from store.facts import HOUSES, STATES
from store.months import Period, year_of

_OF_MONEY = ("spending", "top", "compare", "receipts", "export", "vendor", "alerts", "changes")


class Unsure(Interruption):
    """No one reading uses all of the message."""


def _within(own: Filters, group: Filters) -> Filters:
    return replace(
        own, house=own.house or group.house, party=own.party or group.party, state=own.state or group.state
    )


class Context(Referents):
    def __init__(self, composer: Composer, sentence: Sentence, memory: Memory) -> None:
        super().__init__(composer, sentence, memory)
        self.passed_over: list[str] = []  # Named above the answer, which serves without them.
        self.companies: list[Vendor] = []  # Of several, the first stands in until the chat is asked.
        self.notes: list[str] = []  # Wording keys of what the answer cannot tell, said above it.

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
    def is_of_spending(self) -> bool:
        """Words such as "dinheiro" and "pagou" tell of it only beside someone who spends."""
        has = self.has
        is_about_someone = self.has_subject or has("he", "she", "they", "most", "least", "nation")
        is_of_the_quota = has("quota") and (has("costs", "pays", "how_much", "total") or bool(self.groupings))
        is_of_money = has("costs", "pays", "quota") or bool(self.sentence.bounds)
        is_of_money |= has("total") and has("nation")
        return has("spending") or is_of_the_quota or (is_of_money and is_about_someone)

    @property
    def asks_whose_they_are(self) -> bool:
        """ "Qual o partido deles?" is answered by the last list of members, which gives each one's."""
        last = self.last
        is_after_members = last is not None and last.command == "top" and last.flags.isdisjoint(Grouping)
        is_of_them = self.has("they") and not self.has("most", "least", "spending")
        asked = self.sentence.values(Kind.GROUPING)
        return is_after_members and is_of_them and ("parties" in asked or "states" in asked)

    @property
    def groupings(self) -> list[str]:
        """What the answer is to be split by. "O partido Novo" and "a empresa Fulana" ask for no split."""
        named = {
            "parties": len(self.parties) == 1 or self.people or self.asks_whose_they_are,
            "states": (len(self.states) == 1 and self.states[0] in STATES)
            or self.people
            or self.has("own_place")
            or self.asks_whose_they_are,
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
    def adds_no_filter(self) -> bool:
        """Whether all that it names was in the last question, as in "qual senador gastou mais?"."""
        own, last = vars(replace(self.own_filters, cnpj=self.cnpj)), self.last
        return bool(last and all(value == vars(last.filters)[name] for name, value in own.items() if value))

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
