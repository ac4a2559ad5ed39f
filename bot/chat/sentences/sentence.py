"""A message as words, with what each stretch of them was found to mean."""

from collections import Counter
from collections.abc import Container, Iterator
from dataclasses import dataclass, field, replace

from bot.answers.filters import When
from bot.chat.sentences.lexicon import Kind, Phrase, Tag, lexicon, listed
from store.people.legislators import Legislator

FEWEST_WORDS_OF_A_LANGUAGE = 2
_TELL_A_LANGUAGE = ("greeting", "goodbye", "follow", "unfollow", "spending")  # Cues, even of one word.
_JOINTS = {
    *("asks", "wish", "wants", "how_much", "goes_on", "he", "she", "they", "that", "its_party", "or"),
    *("between", "negation", "without", "only", "yes", "no", "agrees", "thanks", "members", "everything"),
    *("who", "most", "least", "reverse", "total", "monthly", "real_terms", "own_place", "best", "nation"),
    *("worst", "which_are", "something", "dismisses", "also", "ever", "why"),
    *(
        "among_them",
        "next_page",
        "any_kind",
        "mean",
        "that_company",
        "names",
        "whole_year",
        "the_three",
        "corrects",
        "any_party",
        "any_state",
    ),
}


@dataclass(frozen=True)
class Word:
    text: str  # Folded, and mended if it was a slip.
    typed: str
    # By the writer's choice: not at the start, nor in a message all in capitals.
    is_capitalised: bool = False
    clause: int = 0  # How many commas, full stops and the like come before it.
    offset: int = 0  # In the text, once that is `cleaned`.


@dataclass(frozen=True)
class Mark:
    tag: Tag
    span: range


@dataclass(frozen=True)
class Name:
    span: range
    people: list[Legislator]  # Everyone that it may mean.
    is_whole: bool  # A whole name, or two parts of one.


@dataclass
class Sentence:
    text: str
    words: list[Word]
    marks: list[Mark] = field(default_factory=list)
    names: list[Name] = field(default_factory=list)
    retracted: list[Name] = field(default_factory=list)  # Named, and then taken back.
    period_at: dict[int, When] = field(default_factory=dict)  # By the place of its first word.
    taken: set[int] = field(default_factory=set)

    def __post_init__(self) -> None:
        self.texts: Phrase = tuple(word.text for word in self.words)

    def respell(self, place: int, text: str) -> None:
        self.words[place] = replace(self.words[place], text=text)
        self.texts = tuple(word.text for word in self.words)

    def mark(self, span: range, *tags: Tag) -> None:
        self.marks += [Mark(tag, span) for tag in tags]
        self.marks.sort(key=lambda mark: mark.span.start)
        self.taken.update(span)

    def unmark(self, gone: Mark) -> None:
        self.marks.remove(gone)
        self.taken = {place for mark in self.marks for place in mark.span}

    def mark_instead(self, span: range, *tags: Tag) -> None:
        """Whatever these words were taken for, they now mean this."""
        self.marks = [mark for mark in self.marks if mark.span.start not in span]
        self.names = [name for name in self.names if name.span.start not in span]
        self.period_at = {start: when for start, when in self.period_at.items() if start not in span}
        self.mark(span, *tags)

    def add_period(self, span: range, when: When) -> None:
        self.period_at[span.start] = when
        self.mark(span, Tag(Kind.PERIOD))

    @property
    def periods(self) -> list[When]:
        return list(dict.fromkeys(when for _, when in sorted(self.period_at.items())))

    def add_name(self, name: Name) -> None:
        self.names = sorted([*self.names, name], key=lambda name: name.span.start)
        self.mark(name.span, Tag(Kind.NAME))

    def at(self, place: int) -> str:
        """Empty beyond either end."""
        return self.words[place].text if 0 <= place < len(self.words) else ""

    def phrase(self, span: range) -> Phrase:
        return self.texts[span.start : span.stop]

    def are_in_one_clause(self, place: int, other: int) -> bool:
        is_inside = min(place, other) >= 0 and max(place, other) < len(self.words)
        return is_inside and self.words[place].clause == self.words[other].clause

    def typed(self, span: range) -> str:
        return " ".join(filter(None, (self.words[place].typed for place in span)))

    def free_spans(
        self, longest: int, shortest: int = 1, first_words: Container[str] | None = None
    ) -> Iterator[range]:
        """The longest first. One that is marked meanwhile keeps those that overlap it from coming."""
        starts = [
            place for place, word in enumerate(self.texts) if first_words is None or word in first_words
        ]
        for size in range(min(longest, len(self.words)), shortest - 1, -1):
            for start in starts:
                span = range(start, start + size)
                if span.stop <= len(self.words) and self.taken.isdisjoint(span):
                    yield span

    def unknown(self) -> list[range]:
        """The runs of words that were not understood."""
        runs: list[range] = []
        for place in range(len(self.words)):
            if place not in self.taken:
                start = runs.pop().start if runs and runs[-1].stop == place else place
                runs.append(range(start, place + 1))
        return runs

    def marked(self, *kinds: Kind) -> list[Mark]:
        return [mark for mark in self.marks if mark.tag.kind in kinds]

    def marked_at(self, place: int, *kinds: Kind) -> list[Mark]:
        return [mark for mark in self.marks if place in mark.span and mark.tag.kind in kinds]

    def values(self, *kinds: Kind) -> list[str]:
        return list(dict.fromkeys(mark.tag.value for mark in self.marked(*kinds)))

    def first(self, *kinds: Kind) -> str:
        return next(iter(self.values(*kinds)), "")

    def cues(self, *names: str) -> list[Mark]:
        return [mark for mark in self.marks if mark.tag.value in names and mark.tag.kind is Kind.CUE]

    @property
    def bounds(self) -> list[Mark]:
        return self.marked(Kind.FLOOR, Kind.CEILING)

    def after_small_words(self, place: int) -> int:
        """The first place from this one on that holds no article or preposition."""
        while self.at(place) in listed("indefinite") or self.at(place) in listed("preposition"):
            place += 1
        return place

    def has(self, *cues: str) -> bool:
        """Any one of them."""
        return bool(self.cues(*cues))

    def has_at(self, place: int, *cues: str) -> bool:
        return any(place in mark.span for mark in self.cues(*cues))

    @property
    def question_start(self) -> int:
        """Where the chat before a question ends: at the first word that asks, or names its subject."""
        marks = [
            *self.cues("asks", "who", "wish", "how_much", *self.question_cues - {"greeting", "introduces"}),
            *self.marked(Kind.NAME, Kind.BILL, Kind.PARTY),
        ]
        return min((mark.span.start for mark in marks), default=0)

    @property
    def question_cues(self) -> set[str]:
        """Those that tell of a question of its own, as against manners, pronouns and a sentence's joints."""
        return set(self.values(Kind.CUE)) - _JOINTS

    @property
    def language(self) -> str:
        """Empty where too few words tell."""
        names = self.marked(Kind.NAME, Kind.BILL, Kind.TOWN, Kind.PARTY, Kind.STATE, Kind.BRAND)
        named = {place for mark in names for place in mark.span}
        own = [
            word for place, word in enumerate(self.texts) if place not in named and word in lexicon().words
        ]
        counts = Counter(filter(None, map(lexicon().language_of.get, own)))
        for language, count in counts.most_common(1):
            is_all = len(own) == 1 and (bool(named) or self.has(*_TELL_A_LANGUAGE))
            # In "delete my data", only one word is English alone, but all three are English.
            fits_every_word = len(own) > 1 and all(
                language in lexicon().languages_with.get(word, ()) for word in own
            )
            is_enough = count >= FEWEST_WORDS_OF_A_LANGUAGE or is_all or fits_every_word
            if is_enough and count > counts.total() - count:
                return language
        return ""
