"""The words that came with a command, and the steps that most commands take to understand them."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from bot.answers.filters import Filters, Lacking, Unanswerable
from bot.chat.composer import Argument, Composer
from bot.chat.parsing.codes import take_codes
from bot.chat.parsing.vocabulary import Grammar, Slot, grammar_words
from bot.chat.query import MOST_CHARACTERS, Query, parse, spell
from bot.chat.reply import Button, Interruption, Reply, in_rows
from bot.chat.sentences.lexicon import replacements
from bot.wording import clip
from store.expenses import payees
from store.expenses.vendors import Vendor
from store.fetch.tax_ids import format_cnpj
from store.months import Period
from store.people import legislators
from store.people.legislators import Legislator
from store.text import fold

MOST_CHOICES = 10
MOST_VENDOR_CHOICES = 8
SHORTEST_VENDOR_NAME = 3
VENDOR_LABEL_LENGTH = 36


class Redirect(Exception):
    """Another command answers these words."""

    def __init__(self, command: str, text: str) -> None:
        super().__init__(command)
        self.command, self.text = command, text


@dataclass
class Request:
    composer: Composer
    command: str
    text: str
    unused: list[str] = field(default_factory=list)  # The reply says that these words were not used.

    def stop(self, key: str, *buttons: Button | None, width: int = 2, **values: object) -> Interruption:
        return Interruption(Reply([self.composer.say(key, **values)], in_rows(buttons, width)))

    def ask(self, key: str, *known: Argument, **values: object) -> Interruption:
        """The chat's next words will follow those that are `known`."""
        awaits = self.composer.line(self.command, *known)
        return Interruption(Reply([self.composer.say(key, **values)], awaits=awaits))

    def choose(self, key: str, options: list[Button | None], **values: object) -> Interruption:
        return Interruption(Reply([self.composer.say(key, **values)], in_rows(options, 1)))

    def read(self, grammar: Grammar, text: str | None = None) -> Query:
        """The words as they stand, where a name may mean several people or nobody."""
        typed = self.text if text is None else text
        query = parse(typed, self.composer.people, grammar, self.composer.this_month)
        if query.has_cpf:
            raise self.stop("common.no_cpf")
        return query

    def has_code(self, slot: Slot) -> bool:
        """Whether the words hold a case's id or a CNPJ, which decides how the rest are read."""
        return any(
            meaning.slot is slot
            for meaning in take_codes(self.text[:MOST_CHARACTERS], self.composer.people).meanings
        )

    def query(self, grammar: Grammar, text: str | None = None, around: Callable[[str], str] = str) -> Query:
        """The words, with any name resolved to one legislator or company; or else the chat is asked.

        Where `text` is only a part of the line, `around` puts the rest of the line around a choice.
        """
        query = self.read(grammar, text)
        self.unused += query.unused
        self._ask_if_a_brand(query, grammar, around)
        if not query.name or (query.filters.person and not _may_be_an_outsider(query)):
            return query
        if not self.composer.people.members:
            raise Unanswerable(Lacking.DATA)
        if account := self._account_of_the_time(query):
            return replace(query, filters=replace(query.filters, person=account))
        if not query.people and all(word.isdigit() for word in query.name):
            raise self.stop("common.bad_period")
        if not query.people and Slot.VENDOR in grammar.slots and not query.filters.cnpj:
            companies = self.companies(" ".join(query.name))
            if companies:
                return self.with_company(query, companies, around)
        raise self._which_person(query, around)

    def _ask_if_a_brand(self, query: Query, grammar: Grammar, around: Callable[[str], str]) -> None:
        """Where a member goes by a name such as "Fulano do Uber", that word alone may mean either."""
        person = query.filters.person
        if not (person and len(query.name) == 1 and Slot.VENDOR in grammar.slots) or query.filters.cnpj:
            return
        cnpj = replacements("brand").get(query.name)
        if not (cnpj and (company := self.composer.company(cnpj))):
            return
        of_company = replace(query, filters=replace(query.filters, person=None, cnpj=cnpj))
        options = {company_label(company): of_company, self.composer.who(person): query}
        buttons: list[Button | None] = [
            self.composer.button(self.command, around(spell(option)), label=label)
            for label, option in options.items()
        ]
        raise self.choose("common.which", buttons)

    def about_someone(self, grammar: Grammar) -> tuple[Query, Legislator]:
        query = self.query(grammar)
        if not self.composer.people.members:
            raise Unanswerable(Lacking.DATA)
        if not query.filters.person:
            raise self.ask("common.ask_name", query)
        return query, query.filters.person

    def nothing(self) -> None:
        """The parser of a command that takes no words."""
        self.unused += self.text.split()

    def leave_out(self, *flags: str) -> None:
        """Note flags that were understood, but do not go with the rest."""
        self.unused += [self.composer.say.plain(f"flag.{flag}").partition(",")[0] for flag in flags]

    def companies(self, name: str) -> list[Vendor]:
        if len(fold(name)) < SHORTEST_VENDOR_NAME:
            return []
        return payees.search(self.composer.db, name, MOST_VENDOR_CHOICES)

    def with_company(self, query: Query, options: list[Vendor], around: Callable[[str], str] = str) -> Query:
        """The query about the only one of these companies; of several, the chat is asked which."""
        queries = [replace(query, filters=replace(query.filters, cnpj=option.code)) for option in options]
        if len(options) == 1:
            return queries[0]
        labels = map(company_label, options)
        buttons: list[Button | None] = [
            self.composer.button(self.command, around(spell(chosen)), label=label)
            for chosen, label in zip(queries, labels, strict=True)
        ]
        raise self.choose("common.which", buttons)

    def _account_of_the_time(self, query: Query) -> Legislator | None:
        """Of one person's accounts in several houses, the only one that they held in the period asked."""
        period = query.filters.when
        if not isinstance(period, Period) or not _is_one_person(query):
            return None
        held = [one for one in query.people if legislators.is_seated_in(self.composer.db, one.id, period)]
        return held[0] if len(held) == 1 else None

    def _which_person(self, query: Query, around: Callable[[str], str]) -> Interruption:
        composer = self.composer
        options = query.people or composer.people.suggestions(list(query.name))
        is_of_houses = _is_one_person(query)
        buttons: list[Button | None] = []
        for person in options[:MOST_CHOICES]:
            filters: Filters = replace(query.filters, person=person, house="", party="", state="")
            chosen = around(spell(replace(query, filters=filters)))
            label = composer.say.house(person.house) if is_of_houses else composer.who(person)
            buttons.append(composer.button(self.command, chosen, label=label))
        if not query.people:
            key = "common.suggestions" if options else "common.unknown_name"
            buttons.append(composer.browse_button())
        elif _may_be_an_outsider(query):
            key = "common.only_legislators"
        elif is_of_houses:
            return self.choose("common.which_house", buttons, name=options[0].name)
        else:
            key = "common.which_of_many" if len(options) > MOST_CHOICES else "common.which"
        return self.choose(key, buttons, count=len(options), text=" ".join(query.name))


def company_label(company: Vendor) -> str:
    return f"{clip(company.name, VENDOR_LABEL_LENGTH)} · {format_cnpj(company.code)}"


def _is_one_person(query: Query) -> bool:
    """Whether the name fits several accounts, and all are of someone who moved between houses."""
    persons = {account.person for account in query.people}
    return len(query.people) > 1 and len(persons) == 1 and all(persons) and not _may_be_an_outsider(query)


def _may_be_an_outsider(query: Query) -> bool:
    """A president's name, typed alone, seldom means the legislator who shares it."""
    return " ".join(query.name) in grammar_words("outsiders")
