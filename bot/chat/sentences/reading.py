"""How a sentence was read: a command, and the words that would have been typed after it."""

from dataclasses import dataclass, field

from bot.answers.filters import Filters
from bot.chat.parsing.codes import spell_places
from bot.chat.query import spell

CONDUCT = ("dissent", "loyalty", "absence", "turnout")  # Each is a cue, and the flag that asks for it.
OF_TARGETS = ("follow", "unfollow")  # Commands.
LISTS = ("top", "receipts")  # Commands whose pages may be shortened.


@dataclass(frozen=True)
class Reading:
    command: str
    filters: Filters = field(default_factory=Filters)
    flags: frozenset[str] = frozenset()
    argument: str = ""  # A bill, a case, a setting: whatever is neither a filter nor a flag.
    against: Filters | None = None
    amounts: str = ""  # A floor or a ceiling, as a command takes it.
    others: tuple["Reading", ...] = ()  # The same question about others, answered in the same reply.
    places: int = 0  # On a page, if fewer than usual.

    @property
    def text(self) -> str:
        places = spell_places(self.places) if self.command in LISTS else ""
        parts = [self.amounts, self.argument, *sorted(self.flags), places, spell(self.filters)]
        if self.against:
            parts += ["x", spell(self.against)]
        return " ".join(filter(None, parts))

    @property
    def sides(self) -> list[Filters]:
        """The filters of all that it asks."""
        return [side for one in (self, *self.others) for side in (one.filters, one.against) if side]

    @property
    def is_of_conduct(self) -> bool:
        return self.command == "top" and not self.flags.isdisjoint(CONDUCT)

    @property
    def is_of_votes(self) -> bool:
        return self.command in ("votes", "rollcall", "ideology") or self.is_of_conduct

    @property
    def is_a_list(self) -> bool:
        """Whether its answer lies beyond its first paragraph."""
        return self.command == "alerts" or (
            self.command == "top" and not (self.filters.person and self.is_of_conduct)
        )

    @classmethod
    def of_line(cls, line: str) -> "Reading":
        """What a button would send."""
        command, _, argument = line.removeprefix("/").partition(" ")
        return cls(command, argument=argument)
