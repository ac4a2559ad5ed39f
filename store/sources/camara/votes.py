"""The Câmara's roll calls, from its yearly files: votes, ballots, bills, party guidance and themes."""

from datetime import date

import pandas as pd

from store.database import Db
from store.errors import NoRows
from store.fetch import dates, values
from store.fetch.files import Content
from store.fetch.tables import Columns, read_table
from store.months import from_iso, year_of
from store.people.terms import ONE_DAY, legislature_of
from store.sources.votes import Dataset, VoteSheet, YearlyVotes, guidance_rows, plain_texts
from store.text import fold
from store.votes.ballots import GOVERNMENT, Result, RollCallKind, Vote
from store.votes.matters import BY_ID

HOUSE = "camara"
MOST_VOTES = 999
UNKNOWN_VOTES_SHARE = 0.01
FEWEST_NOMINAL_BALLOTS = 15  # A symbolic vote may hold a few ballots.
_FLOOR = "plen"
_VOTES = {
    "sim": Vote.YES,
    "nao": Vote.NO,
    "abstencao": Vote.ABSTAINED,
    "obstrucao": Vote.OBSTRUCTED,
    "artigo 17": Vote.PRESIDED,
    "branco": Vote.ABSTAINED,
    "": Vote.SECRET,
}
_RESULTS = {"1": Result.PASSED.value, "0": Result.FAILED.value}
_BENCHES = {"gov": GOVERNMENT, "solidaried": "SOLIDARIEDADE"}

_ROLL_CALLS = Columns(
    {
        "code": "id",
        "date": "data",
        "time": "dataHoraRegistro",
        "body": "siglaOrgao",
        "passed": "aprovacao",
        "yes": "votosSim",
        "no": "votosNao",
        "others": "votosOutros",
        "question": "descricao",
        "opening": "ultimaAberturaVotacao_descricao",
    },
    optional=("opening",),
)
_BALLOTS = Columns(
    {
        "code": "idVotacao",
        "date": "dataHoraVoto",
        "vote": "voto",
        "account": "deputado_id",
        "name": "deputado_nome",
        "party": "deputado_siglaPartido",
        "state": "deputado_siglaUf",
    }
)
_BILLS = Columns(
    {
        "code": "idVotacao",
        "bill_id": "proposicao_id",
        "label": "proposicao_titulo",
        "title": "proposicao_ementa",
    },
    optional=("label",),
)
_GUIDANCE = Columns({"code": "idVotacao", "bench": "siglaBancada", "advice": "orientacao"})
_THEMES = Columns(
    {"uri": "uriProposicao", "type": "siglaTipo", "number": "numero", "year": "ano", "theme": "tema"}
)


def _read_roll_calls(text: Content) -> list[VoteSheet]:
    table = read_table(text, _ROLL_CALLS)
    yes, no, others = (values.whole_numbers(table[name], 0, MOST_VOTES) for name in ("yes", "no", "others"))
    body = values.acronyms(table["body"])
    dated = _dated(table)
    roll_calls = dated.drop(columns="month").assign(
        time=values.per_value(table["time"], dates.time_of),
        held_at=list(map(_held_at, dated["day"], table["time"])),
        committee=body.mask(values.per_value(body, fold) == _FLOOR, ""),
        question=plain_texts(table["question"]),
        opening=plain_texts(table["opening"]),
        result=table["passed"].str.slice(0, 1).map(_RESULTS).fillna(""),
        tally=yes + no + others,
        published_yes=yes,
        published_no=no,
        published_other=others,
    )
    return [VoteSheet(_year(dated), f"{len(table):,} votes", roll_calls)]


def _held_at(day: str, registered: str) -> str:
    """A sitting keeps its date past midnight. A vote that was registered days later has no known time."""
    readings = dates.readings_of(registered)
    for held_on in (day, (date.fromisoformat(day) + ONE_DAY).isoformat()):
        if held_on in readings and (time := dates.exact_time_of(registered)):
            return f"{held_on} {time}"
    return day


def _read_ballots(text: Content) -> list[VoteSheet]:
    table = read_table(text, _BALLOTS)
    vote = values.per_value(table["vote"], lambda word: int(_VOTES.get(fold(word), Vote.NOT_VOTING)))
    if (unknown := vote == Vote.NOT_VOTING).mean() > UNKNOWN_VOTES_SHARE:
        values.refuse(table["vote"], unknown, "is not a known vote")
    account = values.numeric_ids(table["account"])
    if (nobody := account == "").any():
        values.refuse(table["name"], nobody, "has no id")
    dated = _dated(table)
    cast = dated.assign(
        vote=vote,
        account=account,
        name=table["name"],
        party=table["party"],
        state=values.acronyms(table["state"]),
    )
    outline = dated.drop_duplicates("code").drop(columns="month")
    outline = outline.assign(held_at=outline["day"])
    return [VoteSheet(_year(dated), roll_calls=outline, is_outline=True, ballots=cast, is_whole_year=True)]


def _read_bills(text: Content) -> list[VoteSheet]:
    table = read_table(text, _BILLS)
    values.check_intact(table["code"])
    # A vote may affect several proposals; a request (REQ) is only a step in another's passage.
    table["is_request"] = table["label"].str.startswith("REQ")
    first = table.sort_values("is_request", kind="stable").drop_duplicates("code")
    bill_id = values.identifiers(first["bill_id"])
    bills = first[["code"]].assign(
        bill=first["label"].where(first["label"] != "", BY_ID + bill_id),
        bill_id=bill_id,
        title=plain_texts(first["title"]),
    )
    return [VoteSheet(None, f"{len(bills):,} bills", bills)]


def _read_guidance(text: Content) -> list[VoteSheet]:
    table = read_table(text, _GUIDANCE)
    values.check_intact(table["code"])
    guidance = guidance_rows(zip(table["code"], table["bench"], table["advice"], strict=True), _BENCHES)
    of_government = (guidance["bench"] == GOVERNMENT).sum()
    return [VoteSheet(None, f"{of_government:,} government guidances", guidance=guidance)]


def _read_themes(text: Content) -> list[VoteSheet]:
    table = read_table(text, _THEMES)
    table = table[(table["uri"] != "") & (table["theme"] != "")]
    if table.empty:
        raise NoRows("the file gives no bill a theme")
    number = values.numeric_ids(table["number"])
    year = values.numeric_ids(table["year"])
    themes = table[[]].assign(
        theme=plain_texts(table["theme"]),
        bill_id=values.numeric_ids(table["uri"].str.replace(r"^.*/", "", regex=True)),
        bill=values.acronyms(table["type"]) + " " + number + "/" + year,
    )
    return [VoteSheet(None, f"themes of {themes['bill_id'].nunique():,} bills", themes=themes)]


def _dated(table: pd.DataFrame) -> pd.DataFrame:
    values.check_intact(table["code"])
    day = dates.days(table["date"])
    if (undated := day == "").any():
        values.refuse(table["date"], undated, "is not a date")
    month = values.per_value(day, from_iso)
    return table[["code"]].assign(
        day=day, month=month, year=year_of(month), legislature=values.per_value(month, legislature_of)
    )


def _year(dated: pd.DataFrame) -> int:
    """A sitting of 31 December may put a few rows in the next."""
    return int(dated["year"].mode()[0])


def _years_of_bills(db: Db) -> list[int]:
    """Themes are filed under the year in which a bill was brought in, which may be long before its vote."""
    sql = """SELECT DISTINCT cast(substr(bill, -4) AS INTEGER) FROM roll_calls
        WHERE house = ? AND committee = '' AND ballots AND bill GLOB '*/[12][0-9][0-9][0-9]' ORDER BY 1"""
    return db.column(sql, [HOUSE])


def infer_kinds(db: Db) -> None:
    """The Câmara has no flag for the kind of a vote."""
    db.execute(
        """UPDATE roll_calls SET kind = CASE
            WHEN ballots > 0 AND yes + no = 0 AND EXISTS (
                SELECT 1 FROM ballots WHERE roll_call = roll_calls.id AND vote = :secret_ballot) THEN :secret
            WHEN yes + no >= :fewest OR yes + no > 0 AND tally > 0 THEN :nominal
            WHEN tally > 0 THEN :pending
            ELSE :symbolic END
        WHERE house = :house""",
        {"house": HOUSE, "secret_ballot": Vote.SECRET, "fewest": FEWEST_NOMINAL_BALLOTS}
        | {kind.value: kind for kind in RollCallKind},
    )


def _url(name: str) -> str:
    return f"https://dadosabertos.camara.leg.br/arquivos/{name}/csv/{name}-{{year}}.csv"


SOURCE = YearlyVotes(
    name="camara-votes",
    house=HOUSE,
    title={"pt": "Votações da Câmara", "en": "Câmara roll calls"},
    credit={"pt": "de votações da Câmara", "en": "the Câmara's roll calls"},
    reader_version=2,
    reconcile=infer_kinds,
    datasets=[
        Dataset("votacoes", _url("votacoes"), ["votosoutros"], _read_roll_calls),
        Dataset("votacoesVotos", _url("votacoesVotos"), ["datahoravoto"], _read_ballots),
        Dataset(
            "votacoesProposicoes",
            _url("votacoesProposicoes"),
            ["proposicaoementa"],
            _read_bills,
            is_optional=True,
        ),
        Dataset(
            "votacoesOrientacoes",
            _url("votacoesOrientacoes"),
            ["siglabancada"],
            _read_guidance,
            is_optional=True,
        ),
        Dataset(
            "proposicoesTemas",
            _url("proposicoesTemas"),
            ["codtema"],
            _read_themes,
            is_optional=True,
            earlier_years=_years_of_bills,
        ),
    ],
)
