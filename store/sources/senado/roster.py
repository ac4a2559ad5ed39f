"""The Senado's members: its lists, and each senator's mandates and parties."""

from collections.abc import Sequence
from datetime import date

from store.errors import BadFile
from store.fetch.files import Content, first_character
from store.people.accounts import Identity
from store.people.careers import Mandate, PartySpell
from store.people.names import key_of_name
from store.people.persons import FullName
from store.people.rosters import Kind, Member, Roster
from store.people.terms import Span
from store.sources.replies import Node
from store.sources.rosters.base import SITTING_PART, Address, HouseRoster
from store.text import acronym, fold

_SERVICE = "https://legis.senado.leg.br/dadosabertos/senador"
_SITTING_LIST = "ListaParlamentarEmExercicio"
_OTHER_LISTS = ("ListaParlamentarLegislatura", "AfastamentoAtual")
_HISTORIES = ("MandatoParlamentar", "FiliacaoParlamentar")
# A leave that frees the seat shows in the mandates, and the legislatures follow from the Constitution.
_NOT_NEEDED = ("LicencaParlamentar", "ListaLegislatura")


def read(text: Content) -> Roster | None:
    """None if the text is none of the Senado's rosters."""
    if first_character(text) != b"{":  # An expense file is not worth parsing.
        return None
    reply = Node.of(text)
    if _SITTING_LIST in reply:
        return _list(reply[_SITTING_LIST], Kind.SITTING)
    for name in _OTHER_LISTS:
        if name in reply:
            return _list(reply[name], Kind.PARTICULARS)
    for name in _HISTORIES:
        if name in reply:
            senators = [_history(senator) for senator in reply[name]["Parlamentar"]]
            return Roster(Kind.PARTICULARS, senators, day=_made_on(reply[name]))
    return Roster(Kind.PARTICULARS) if any(name in reply for name in _NOT_NEEDED) else None


def _list(reply: Node, kind: Kind) -> Roster:
    members, full_names = [], []
    for entry in reply["Parlamentares"]["Parlamentar"]:
        senator = entry["IdentificacaoParlamentar"]
        name = senator["NomeParlamentar"].text
        full_name = senator["NomeCompletoParlamentar"].text
        if not name:
            raise BadFile("the roster has an unknown layout: a senator has no name")
        portal_id = str(senator["CodigoParlamentar"].number or "")
        identity = Identity(key_of_name(name), portal_id, key_of_name(full_name))
        mandates = [*entry["Mandato"], *entry["Mandatos"]["Mandato"]]
        party = senator["SiglaPartidoParlamentar"].text
        state = senator["UfParlamentar"].text
        members.append(_member(identity, name, mandates, party=party, state=state))
        if portal_id and full_name:
            full_names.append(FullName(portal_id, full_name))
    return Roster(kind, members, full_names=full_names, day=_made_on(reply))


def _made_on(reply: Node) -> date | None:
    version = reply["Metadados"]["Versao"]
    return version.day if version else None


def _history(senator: Node) -> Member:
    name = senator["Nome"].text
    identity = Identity(key_of_name(name) or senator["Codigo"].identifier, senator["Codigo"].identifier)
    return _member(identity, name, list(senator["Mandatos"]["Mandato"]), senator["Filiacoes"]["Filiacao"])


def _member(
    identity: Identity,
    name: str,
    mandates: list[Node],
    affiliations: Sequence[Node] | Node = (),
    party: str = "",
    state: str = "",
) -> Member:
    dated = sorted(filter(_first_legislature, mandates), key=lambda mandate: _term(mandate).first)
    served = [mandate for mandate in dated if mandate["Exercicios"]["Exercicio"]]
    states = [state, *(mandate["UfParlamentar"].text for mandate in reversed(dated or mandates))]
    affiliations = [*affiliations, *(one for mandate in dated for one in mandate["Partidos"]["Partido"])]
    return Member(
        identity,
        name,
        party,
        acronym(next(filter(None, states), "")),
        term=_term((served or dated)[-1]) if dated else None,
        mandates=[
            Mandate(_term(mandate), mandate["UfParlamentar"].acronym, _is_substitute(mandate))
            for mandate in served
        ],
        spells=[
            _span(spell["DataInicio"], spell["DataFim"])
            for mandate in served
            for spell in mandate["Exercicios"]["Exercicio"]
        ],
        parties=[
            PartySpell(
                _span(one["DataFiliacao"], one["DataDesfiliacao"]),
                one["Sigla"].text or one["Partido"]["SiglaPartido"].text,
            )
            for one in affiliations
            if one["DataFiliacao"]
        ],
    )


def _first_legislature(mandate: Node) -> Node:
    return mandate["PrimeiraLegislaturaDoMandato"]


def _term(mandate: Node) -> Span:
    first = _first_legislature(mandate)
    last = mandate["SegundaLegislaturaDoMandato"] or first
    return Span(first["DataInicio"].day, last["DataFim"].day)


def _span(first: Node, last: Node) -> Span:
    return Span(first.day, last.day if last else date.max)


def _is_substitute(mandate: Node) -> bool:
    return "suplente" in fold(mandate["DescricaoParticipacao"].text)


def _addresses(legislatures: Sequence[int]) -> list[Address]:
    """Senators who have left are only on their legislature's list, of which we ask for those who served."""
    past = [
        Address(f"roster {number}", [f"{_SERVICE}/lista/legislatura/{number}?exercicio=S"], number)
        for number in legislatures
    ]
    return [Address(SITTING_PART, [f"{_SERVICE}/lista/atual"]), *past]


# Over ten requests a second may be refused.
ROSTER = HouseRoster("senado", read, _addresses, history_url=_SERVICE + "/{}/mandatos", gap_seconds=0.2)
