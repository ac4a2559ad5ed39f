"""What people type after a command: a name, with periods and filters in any order."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import combinations

from bot.answers.directory import Directory, party_word
from bot.answers.filters import Filters, When
from bot.chat.parsing.codes import Codes, spell_places, take_codes
from bot.chat.parsing.dates import spell_when, with_spans_spelled
from bot.chat.parsing.terms import TermReader, Terms
from bot.chat.parsing.vocabulary import PEOPLE, PLACES, Grammar, Slot
from store.facts.states import is_within
from store.people.legislators import Legislator

MOST_WORDS = 20
MOST_CHARACTERS = 500
ANYONE = Grammar(PEOPLE)


@dataclass(frozen=True)
class Query:
    filters: Filters = field(default_factory=Filters)
    kind: str = ""  # Of signal.
    case: str = ""
    flags: frozenset[str] = frozenset()
    page: int = 1
    places: int = 0  # On a page. 0 leaves it to the list.
    people: tuple[Legislator, ...] = ()  # Everyone that the name may mean.
    name: tuple[str, ...] = ()  # The words that are no filter.
    unused: tuple[str, ...] = ()  # Filters that the command cannot use.
    has_cpf: bool = False
    other_when: When | None = None  # The second of two periods that are apart. It is also among the unused.


@dataclass(frozen=True)
class _Split:
    """One way to read the words: a run of them as a name, and all the others as filters."""

    name: list[str]
    terms: Terms


def parse(text: str, people: Directory, grammar: Grammar = ANYONE, this_month: int = 0) -> Query:
    """A name may hold a month or a state, so the longest run of words that is a name is taken as one.

    But a word that the command can use as a filter wins over a surname.
    """
    parser = _Parser(text, people, grammar, this_month)
    return (
        parser.as_usable_filters()
        or parser.with_a_name()
        or parser.as_any_filters()
        or parser.with_a_misspelled_name()
        or parser.with_a_name_from_another_place()
        or parser.with_an_unknown_name()
    )


class _Parser:
    """Each public method is one way to read the words, and gives None where it does not fit."""

    def __init__(self, text: str, people: Directory, grammar: Grammar, this_month: int) -> None:
        self.people, self.grammar, self.this_month = people, grammar, this_month
        self.codes = take_codes(text[:MOST_CHARACTERS], people)
        self.words = with_spans_spelled(self.codes.other_words[:MOST_WORDS], this_month)
        self.all_as_filters = self._filters_in(self.words)
        self.has_ref = any(meaning.slot is Slot.PERSON for meaning in self.codes.meanings)
        self.takes_a_name = Slot.PERSON in grammar.slots and not self.has_ref
        self.is_a_whole_name = len(self.words) > 1 and bool(people.exactly(self.words))

    def as_usable_filters(self) -> Query | None:
        terms = self.all_as_filters
        may_hold_a_name = not self.has_ref and (self.is_a_whole_name or (terms and terms.unused))
        return None if may_hold_a_name else self.as_any_filters()

    def with_a_name(self) -> Query | None:
        splits = self._splits_at_names
        return self._naming(splits, self.people.exactly) or self._naming(splits, self.people.with_words)

    def as_any_filters(self) -> Query | None:
        return _query(self.all_as_filters, self.codes, self.people) if self.all_as_filters else None

    def with_a_misspelled_name(self) -> Query | None:
        return self._naming(self._splits_shortest_first, self.people.search) if self.takes_a_name else None

    def with_a_name_from_another_place(self) -> Query | None:
        for split in self._splits_at_names:
            named = self.people.exactly(split.name) or self.people.with_words(split.name)
            if len(named) == 1:
                _set_aside_other_places(split.terms, named[0])
                return _query(split.terms, self.codes, self.people, split.name, named)
        return None

    def with_an_unknown_name(self) -> Query:
        split = self._splits_shortest_first[0]
        return _query(split.terms, self.codes, self.people, split.name)

    @property
    def _runs(self) -> list[slice]:
        """Every run of words, the longest first."""
        runs = [slice(start, stop) for start, stop in combinations(range(len(self.words) + 1), 2)]
        return sorted(runs, key=lambda run: run.start - run.stop)

    @cached_property
    def _splits_at_names(self) -> list[_Split]:
        if not self.takes_a_name:
            return []
        return self._splits([run for run in self._runs if self.people.with_words(self.words[run])])

    @cached_property
    def _splits_shortest_first(self) -> list[_Split]:
        """A loose match must not swallow a filter."""
        return self._splits(self._runs[::-1])

    def _splits(self, runs: list[slice]) -> list[_Split]:
        words, whole = self.words, self.all_as_filters
        found = [
            _Split(words[run], terms)
            for run in runs
            if (terms := self._filters_in(words[: run.start] + words[run.stop :]))
        ]
        if (
            whole and not self.is_a_whole_name
        ):  # A filter is taken for a name only if more words are then used.
            return [split for split in found if len(split.terms.unused) < len(whole.unused)]
        return found

    def _filters_in(self, words: list[str]) -> Terms | None:
        grammar = self.grammar
        # A place tells namesakes apart, even for a command that takes no places.
        if len(words) < len(self.words) and Slot.PERSON in grammar.slots:
            grammar = replace(grammar, slots=grammar.slots | PLACES)
        return TermReader(words, self.people, grammar, self.this_month).read()

    def _naming(self, splits: list[_Split], find: Callable[[list[str]], list[Legislator]]) -> Query | None:
        """The query of the first split whose name finds anyone of the house, party and state beside it."""
        for split in splits:
            terms = split.terms
            if named := [person for person in find(split.name) if _fits(person, terms)]:
                terms.meanings = [meaning for meaning in terms.meanings if meaning.slot not in PLACES]
                return _query(terms, self.codes, self.people, split.name, named)
        return None


def _fits(person: Legislator, terms: Terms) -> bool:
    own = {Slot.HOUSE: person.house, Slot.PARTY: person.party}
    is_of_the_place = is_within(person.state, terms.one(Slot.STATE))
    return is_of_the_place and all(terms.one(slot) in ("", value) for slot, value in own.items())


def _set_aside_other_places(terms: Terms, person: Legislator) -> None:
    """A party stays a filter, since it may be a former one."""
    for slot, own in ((Slot.HOUSE, person.house), (Slot.STATE, person.state)):
        if terms.one(slot) not in ("", own):
            terms.unused.append(terms.one(slot))
        terms.meanings = [meaning for meaning in terms.meanings if meaning.slot is not slot]


def _query(
    terms: Terms,
    codes: Codes,
    people: Directory,
    name: list[str] | None = None,
    named: list[Legislator] | None = None,
) -> Query:
    for meaning in codes.meanings:
        terms.add(meaning, meaning.value)
    if ref := terms.one(Slot.PERSON):
        named = [people.by_ref[ref]]
    filters = Filters(
        person=named[0] if named and len(named) == 1 else None,
        house=terms.one(Slot.HOUSE),
        party=terms.one(Slot.PARTY),
        state=terms.one(Slot.STATE),
        category=terms.one(Slot.CATEGORY),
        without=terms.all(Slot.WITHOUT),
        cnpj=terms.one(Slot.VENDOR),
        when=terms.when,
    )
    other_period = [spell_when(terms.other_when)] if terms.other_when else []
    return Query(
        filters,
        kind=terms.one(Slot.KIND),
        case=terms.one(Slot.CASE),
        flags=terms.all(Slot.FLAG),
        page=codes.page,
        places=codes.places,
        people=tuple(named or ()),
        name=tuple(name or ()),
        unused=(*terms.unused, *other_period, *codes.other_words[MOST_WORDS:]),
        has_cpf=codes.has_cpf,
        other_when=terms.other_when,
    )


def spell(query: Query | Filters) -> str:
    """The query as words for a button. Parsing them gives the same filters, kind, case and flags."""
    if isinstance(query, Query):
        parts = [
            spell(query.filters),
            query.case,
            query.kind,
            *sorted(query.flags),
            spell_places(query.places),
        ]
    else:
        parts = [
            query.person.ref if query.person else "",
            query.house,
            party_word(query.party),
            query.state,
            query.cnpj,
            query.category,
            *(f"without {category}" for category in sorted(query.without)),
            spell_when(query.when) if query.when else "",
        ]
    return " ".join(filter(None, parts))
