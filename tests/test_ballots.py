"""Reading and storing roll calls, in each house's own format."""

import json
from datetime import date, timedelta

import pandas as pd
import pytest

from bot.cli.demo.files import as_csv, vote_files
from bot.cli.demo.rosters import as_json
from store.errors import Refusal
from store.people import legislators
from store.sources.votes import guidance_rows
from store.votes.ballots import TOOK_PART, Vote
from tests.careers import poll_on
from tests.files import roll
from tests.senate_rosters import made_up_senators
from tests.senate_votes import SENADO_VOTES, senado_vote_files
from tests.sittings import Held, files_of, themes_file
from tests.world import YEAR

SENATORS = made_up_senators(12, ["SE", "SP"], (57, 58))
DAYS = [date(2025, 12, 1) + timedelta(7 * week) for week in range(12)]
THEMES = "/dadosabertos.camara.leg.br/arquivos/proposicoesTemas/csv/proposicoesTemas-{}.csv"


@pytest.fixture
def senate(world, portal):
    world.configure(sources=("senado-votes",), years=(2025, 2026))
    portal.files |= senado_vote_files(SENATORS, DAYS[:-1])
    poll_on(world, "2026-02-10")
    return world


def test_the_senados_first_load_is_history_and_its_next_roll_call_is_news(senate, portal):
    assert senate.db.pairs("SELECT year, count(*) FROM roll_calls GROUP BY 1") == {2025: 5, 2026: 6}
    portal.files |= senado_vote_files(SENATORS, DAYS)
    poll_on(senate, "2026-02-17")
    assert senate.db.column("SELECT day FROM roll_calls WHERE news_in") == [DAYS[-1].isoformat()]


def test_a_secret_vote_has_its_published_tally_and_nobodys_side(senate):
    secret = list(senate.db.query("SELECT * FROM roll_calls WHERE kind = 'secret'"))
    assert len(secret) == 2
    for call in secret:
        sql = "SELECT count(*) FROM ballots WHERE roll_call = ? AND vote = ?"
        assert (call["yes"], call["no"], call["government"]) == (0, 0, "")
        assert call["published_yes"] + call["published_no"] == senate.db.value(sql, [call["id"], Vote.SECRET])


def test_a_reply_that_loses_most_roll_calls_is_held(senate, portal):
    portal.files |= senado_vote_files(SENATORS, DAYS[:6])
    assert [outcome.state for outcome in poll_on(senate, "2026-02-11") if outcome.is_fault] == ["held"]
    assert senate.db.value("SELECT count(*) FROM ballots") == 11 * len(SENATORS)


def test_the_senados_codes_tell_who_took_part_and_who_was_excused(world):
    words = ["Sim", "Não", "Abstenção", "P-OD", "Presidente (art. 51 RISF)", "Votou"]
    words += ["P-NRV", "NCom", "AP", "LP ", "MIS", "XYZ"]
    (vote,) = json.loads(senado_vote_files(SENATORS, DAYS[:1])[SENADO_VOTES])
    for ballot, word in zip(vote["votos"], words, strict=True):
        ballot["siglaVotoParlamentar"] = word
    world.load("senado-votes", as_json([vote]))
    votes = world.db.column("SELECT vote FROM ballots JOIN legislators ON id = legislator ORDER BY portal_id")
    assert [one in TOOK_PART for one in votes] == [True] * 6 + [False] * 6
    assert votes[6:] == [Vote.PRESENT, Vote.NOT_VOTING, *[Vote.EXCUSED] * 3, Vote.NOT_VOTING]
    for ballot in vote["votos"]:
        ballot["siglaVotoParlamentar"] = "Favorável"
    with pytest.raises(Refusal, match="not a known vote"):
        world.load("senado-votes", as_json([vote]))


@pytest.mark.parametrize("step", [1, -1])
def test_guidance_meets_its_roll_call_in_either_order_and_the_last_word_stands(world, step):
    advice = [
        {"partido": "Governo", "voto": "LIVRE", "dataHora": "2025-12-01T17:30:00"},
        {"partido": "Governo", "voto": "NÃO", "dataHora": "2025-12-01T17:00:00"},
        {"partido": "Republica", "voto": "SIM", "dataHora": "2025-12-01T17:00:00"},
    ]
    guidance = [{"sequencialVotacao": number, "orientacoesLideranca": advice} for number in (1, None)]
    files = [senado_vote_files(SENATORS, DAYS[:1])[SENADO_VOTES], as_json({"votacoes": guidance})]
    world.load("senado-votes", *files[::step])
    assert world.db.column("SELECT government FROM roll_calls") == ["free"]
    assert world.db.pairs("SELECT bench, advice FROM guidance") == {"GOVERNO": "free", "REPUBLICANOS": "yes"}


def test_importing_a_later_window_keeps_the_earlier_one(world):
    votes = json.loads(senado_vote_files(SENATORS, DAYS[:4])[SENADO_VOTES])
    world.load("senado-votes", as_json(votes[:2]), as_json(votes[2:]))
    assert world.db.column("SELECT ballots FROM roll_calls") == [len(SENATORS)] * 4


def test_votes_after_midnight_sort_in_the_order_held(world, parliament):
    times = ["03-09T00:52:47", "03-08T23:10:00", "03-09T00:52:32", "03-20T09:00:00"]
    table = parliament.roll_calls(YEAR, 4)["votacoes"]
    table = table.assign(data=f"{YEAR}-03-08", dataHoraRegistro=[f"{YEAR}-{time}" for time in times])
    world.load("camara-votes", as_csv(table))
    held = list(world.db.query("SELECT * FROM roll_calls ORDER BY held_at"))
    assert [call["code"] for call in held] == table["id"][[3, 1, 2, 0]].tolist()
    assert held[0]["held_at"] == f"{YEAR}-03-08"  # It was registered too late to tell the time.
    assert [held[-1]["published_yes"], held[-1]["published_no"]] == table.loc[
        0, ["votosSim", "votosNao"]
    ].tolist()


def test_themes_come_from_the_year_of_the_bill(world, portal, parliament):
    world.configure(sources=("camara-votes",))
    tables = parliament.roll_calls(YEAR, 1)
    tables["votacoesProposicoes"]["proposicao_titulo"] = "PL 45/2019"
    theme = {"uriProposicao": "https://example.org/proposicoes/1", "siglaTipo": "PL", "numero": 45}
    portal.files |= vote_files(tables, YEAR)
    portal.files[THEMES.format(2019)] = as_csv(
        pd.DataFrame([theme | {"ano": 2019, "codTema": 1, "tema": "Saúde"}])
    )
    world.poll()
    assert world.db.column("SELECT theme FROM roll_calls JOIN bill_themes USING (house, bill_id)") == [
        "Saúde"
    ]
    assert "2019 proposicoesTemas" not in [outcome.part for outcome in world.poll()]


@pytest.mark.parametrize("blank", [b"", b"0000000"])
@pytest.mark.parametrize("step", [1, -1])
def test_a_member_whose_id_the_clerk_left_blank_is_the_same_member(world, blank, step):
    rolls = [roll(1, ["Yea", "Nay"]), roll(2, ["Yea", "Nay"]).replace(b"X000001", blank)]
    for content in rolls[::step]:
        world.load("us-house", content)
    assert [one.ref for one in legislators.everyone(world.db)] == ["us-house:X000001", "us-house:X000002"]
    assert world.db.column("SELECT count(*) FROM ballots GROUP BY legislator") == [2, 2]


def test_odd_spaces_and_colour_codes_in_a_description_or_a_theme_are_not_kept(world):
    held = Held("700-1", "2023-07-06T20:00:00", "\x1b[32mMantido\xa0o texto.\x00")
    themes = themes_file([(700, 7, "Defesa\xa0Civil"), (700, 7, "")])
    world.load("camara-votes", *files_of([held]).values(), themes)
    assert world.db.column("SELECT trim(question) FROM roll_calls") == ["Mantido o texto."]
    assert world.db.column("SELECT theme FROM bill_themes") == ["Defesa Civil"]


def test_a_party_whose_accent_is_written_apart_is_the_same_party(world):
    parties = {100: "UNI\u00c3O", 101: "UNIA\u0303O"}
    held = Held("700-1", "2023-07-06T20:00:00", "Mantido o texto.", "SN", parties=parties)
    world.load("camara-votes", *files_of([held]).values())
    assert world.db.column("SELECT DISTINCT party FROM seats") == ["UNI\u00c3O"]
    guidance = guidance_rows([("700-1", bench, "Sim") for bench in parties.values()], {})
    assert set(guidance["bench"]) == {"UNI\u00c3O"}
