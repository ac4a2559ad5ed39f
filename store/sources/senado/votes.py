"""The Senado's roll calls, with their ballots, and its leaders' guidance, from its two services."""

from collections import defaultdict

import pandas as pd

from store.database import Db
from store.errors import BadFile, NoRows
from store.fetch.files import Content
from store.people.names import key_of_name
from store.people.terms import legislature_on, month_of_day
from store.sources.replies import Node
from store.sources.votes import Dataset, VoteSheet, YearlyVotes, guidance_rows, plain_texts
from store.text import fold
from store.votes.ballots import Result, RollCallKind, Vote

HOUSE = "senado"
UNKNOWN_VOTES_SHARE = 0.1  # The Senado has many rare codes for an absence.
_SERVICE = "https://legis.senado.leg.br/dadosabertos"
_OWN_SITTING = ("SF", "")  # Not a joint one of both houses.
_VOTES = {
    "sim": Vote.YES,
    "nao": Vote.NO,
    "abstencao": Vote.ABSTAINED,
    "p od": Vote.OBSTRUCTED,
    "obstrucao": Vote.OBSTRUCTED,
    "votou": Vote.SECRET,
    "p nrv": Vote.PRESENT,
    "ncom": Vote.NOT_VOTING,
    "na": Vote.NOT_VOTING,
    # The Senado's business, a mission, the Mercosur parliament, and leave of several kinds.
    **dict.fromkeys(["ap", "mis", "merc", "ls", "lp", "lap"], Vote.EXCUSED),
}
_PRESIDING = "presidente"  # Followed by the rule under which they do not vote.
_RESULTS = {"A": Result.PASSED.value, "R": Result.FAILED.value}
_BENCHES = {"republica": "REPUBLICANOS", "progres": "PP", "solidaried": "SOLIDARIEDADE"}
_BALLOT_COLUMNS = ["code", "day", "month", "account", "alias", "name", "party", "state", "vote"]


def _read_votes(text: Content) -> list[VoteSheet]:
    """A reply may be for any span of days. Its `ano` is the bill's year, not the vote's."""
    reply = Node.of(text)
    if not isinstance(reply.value, list) and "codigoSessaoVotacao" not in reply:
        raise BadFile("this is not the Senado's list of roll calls")
    by_year = defaultdict(list)
    for vote in reply:
        if vote["casaSessao"].text in _OWN_SITTING:
            by_year[vote["dataSessao"].day.year].append(vote)
    if not by_year:
        raise NoRows("the reply has no roll calls")
    return [_sheet(year, votes) for year, votes in sorted(by_year.items())]


def _sheet(year: int, votes: list[Node]) -> VoteSheet:
    # The reply has no times, so roll calls are stored in the order of their numbers.
    votes = sorted(votes, key=lambda vote: (vote["dataSessao"].day, vote["sequencialVotacao"].number or 0))
    roll_calls = pd.DataFrame(map(_roll_call, votes), dtype=object)
    for column in ("question", "title"):
        roll_calls[column] = plain_texts(roll_calls[column].astype(str))
    cast = pd.DataFrame([ballot for vote in votes for ballot in _ballots(vote)], columns=_BALLOT_COLUMNS)
    known = {word: _vote(word) for word in cast["vote"].unique()}
    unknown = cast.loc[cast["vote"].map(known).isna(), "vote"]
    if len(unknown) > UNKNOWN_VOTES_SHARE * len(cast):
        raise BadFile(f"the vote {unknown.iloc[0][:40]!r} is not a known vote")
    cast["vote"] = cast["vote"].map(known).fillna(Vote.NOT_VOTING).astype(int)
    return VoteSheet(year, f"{len(roll_calls):,} roll calls", roll_calls, ballots=cast)


def _roll_call(vote: Node) -> dict[str, object]:
    day = vote["dataSessao"].day
    is_secret = vote["votacaoSecreta"].text.upper().startswith("S")
    # The totals are given only where the vote is secret.
    yes, no, others = (vote[f"totalVotos{side}"].number for side in ("Sim", "Nao", "Abstencao"))
    return {
        "code": vote["codigoSessaoVotacao"].identifier,
        "sequence": str(vote["sequencialVotacao"].number or ""),
        "year": day.year,
        "legislature": legislature_on(day),
        "day": day.isoformat(),
        "held_at": day.isoformat(),
        "kind": RollCallKind.SECRET if is_secret else RollCallKind.NOMINAL,
        "question": vote["descricaoVotacao"].text,
        "result": _RESULTS.get(vote["resultadoVotacao"].text[:1].upper(), ""),
        "bill": vote["identificacao"].text,
        "bill_id": str(vote["codigoMateria"].number or ""),
        "title": vote["ementa"].text,
        "tally": sum(count or 0 for count in (yes, no, others)),
        "published_yes": yes,
        "published_no": no,
        "published_other": others,
    }


def _ballots(vote: Node) -> list[dict[str, object]]:
    code, day = vote["codigoSessaoVotacao"].identifier, vote["dataSessao"].day
    return [
        {
            "code": code,
            "day": day.isoformat(),
            "month": month_of_day(day),
            "account": key_of_name(ballot["nomeParlamentar"].text) or ballot["codigoParlamentar"].identifier,
            "alias": str(ballot["codigoParlamentar"].number or ""),
            "name": ballot["nomeParlamentar"].text,
            "party": ballot["siglaPartidoParlamentar"].text,
            "state": ballot["siglaUFParlamentar"].acronym,
            "vote": ballot["siglaVotoParlamentar"].text,
        }
        for ballot in vote["votos"]
    ]


def _vote(word: str) -> Vote | None:
    return Vote.PRESIDED if fold(word).startswith(_PRESIDING) else _VOTES.get(fold(word))


def _read_guidance(text: Content) -> list[VoteSheet]:
    reply = Node.of(text)
    if "votacoes" not in reply:
        raise BadFile("this is not the Senado's list of guidance")
    rows = [
        (vote["sequencialVotacao"].identifier, advice["partido"].text, advice["voto"].text)
        for vote in reply["votacoes"]
        if vote["sequencialVotacao"].number and not _is_joint(vote)
        for advice in sorted(vote["orientacoesLideranca"], key=lambda advice: advice["dataHora"].text)
    ]
    if not rows:
        raise NoRows("the reply has no guidance")
    guidance = guidance_rows(rows, _BENCHES)
    return [VoteSheet(None, f"guidance on {guidance['reference'].nunique():,} roll calls", guidance=guidance)]


def _is_joint(vote: Node) -> bool:
    return "conjunta" in fold(f"{vote['tipoSessao'].text} {vote['descricaoSessao'].text}")


def _mark_pending(db: Db) -> None:
    sql = "UPDATE roll_calls SET kind = ? WHERE house = ? AND kind = ? AND ballots = 0"
    db.execute(sql, [RollCallKind.PENDING, HOUSE, RollCallKind.NOMINAL])


SOURCE = YearlyVotes(
    name="senado-votes",
    house=HOUSE,
    title={"pt": "Votações do Senado", "en": "Senado roll calls"},
    credit={"pt": "de votações do Senado", "en": "the Senado's roll calls"},
    stale_days=90,  # It holds few roll calls, and none in the recess.
    reconcile=_mark_pending,
    datasets=[
        Dataset(
            "votacao",
            _SERVICE + "/votacao?dataInicio={year}-01-01&dataFim={year}-12-31",
            ["codigosessaovotacao", "votacaosecreta", "siglavotoparlamentar"],
            _read_votes,
        ),
        Dataset(
            "orientacaoBancada",
            _SERVICE + "/plenario/votacao/orientacaoBancada/{year}0101/{year}1231",
            ["codigovotacaosve", "orientacoeslideranca", "votosparlamentar"],
            _read_guidance,
            is_optional=True,
        ),
    ],
)
