"""Importing saved replies, above all of the houses whose portals answer by member and month."""

import json
import random
from dataclasses import replace
from unicodedata import normalize

import pytest

from store.errors import Refusal
from store.sources import SOURCES
from tests import registers
from tests.data import DATA
from tests.files import camara
from tests.houses import HousePortal, made_up_rows, replies_of, total
from tests.world import needs_real_data

ROSTERS = ("deputados/em_exercicio", "que_exerceram", "deputados.php", "VereadoresCMSP")


def held(world, house):
    holdings = SOURCES[house].holdings(world.home)
    return holdings.rows, holdings.total_cents


def members(world):
    return world.db.execute("SELECT name, party FROM legislators ORDER BY name").fetchall()


def saved(house, rows):
    """The rosters, and the other replies."""
    replies = replies_of(house, rows)
    rosters = [replies.pop(address) for address in list(replies) if any(part in address for part in ROSTERS)]
    return rosters, list(replies.values())


@needs_real_data
@pytest.mark.parametrize(
    ("house", "files", "expected"),
    [
        ("almg", "*.json", (10, 2_354_872)),
        ("alego", "*.json", (55, 2_641_708)),
        ("alepe", "*.json", (3, 5_988_000)),
        ("cmsp", "*.csv", (3_587, 927_551_587)),
    ],
)
def test_each_recorded_reply_loads_to_the_cent(world, house, files, expected):
    world.load(house, *(DATA / "houses" / house).glob(files))
    assert held(world, house) == expected


@pytest.mark.parametrize(
    ("house", "is_roster_first"),
    [("almg", False), pytest.param("alego", True, marks=pytest.mark.slow), ("alepe", True), ("cmsp", False)],
)
def test_replies_load_in_any_order_and_twice_over_without_doubling(world, house, is_roster_first):
    rows = made_up_rows(house, members=2, months=[2, 3])
    rosters, replies = saved(house, rows)
    random.Random(house).shuffle(replies)
    for files in (
        [rosters, replies + replies[::-1]] if is_roster_first else [replies + replies[::-1], rosters]
    ):
        if files:
            world.load(house, *files)
    assert held(world, house) == (len(rows), total(rows))
    assert members(world) == sorted({(row.name, row.party) for row in rows})


@pytest.mark.slow
def test_a_deputy_met_by_name_alone_is_the_one_that_a_poll_knows_by_id(world, portal):
    rows = made_up_rows("alepe", members=1, months=[1], year=2025)
    world.load("alepe", *saved("alepe", rows)[1])
    HousePortal(portal, "alepe", rows)
    world.configure(sources=("alepe",), years=(2025,))
    assert world.poll()[-1].detail == "unchanged"
    assert world.db.execute("SELECT code, party FROM legislators").fetchall() == [("4001", "PT")]


def test_notes_are_never_guessed_onto_one_of_two_claims_with_the_same_total(world, tmp_path):
    rows = [replace(row, cents=100_000) for row in made_up_rows("alepe", members=2, months=[1])]
    replies = replies_of("alepe", rows)
    claims = [reply for address, reply in replies.items() if "&mes=" in address]
    notes = {
        address.partition("docid=")[2]: reply for address, reply in replies.items() if "docid=" in address
    }
    with pytest.raises(Refusal, match=r"name them notas-40012601\.json"):
        world.load("alepe", *claims, notes["40022601"])
    with pytest.raises(Refusal, match="together with their claim"):
        world.load("alepe", *notes.values())
    for docid, reply in notes.items():
        (tmp_path / f"notas-{docid}.json").write_bytes(reply)
    world.load("alepe", *tmp_path.glob("notas*"), *claims)
    assert held(world, "alepe") == (6, 600_000)


def test_a_bad_file_is_named_and_nothing_of_its_import_is_kept(world):
    rows = made_up_rows("almg", members=1, months=[1, 2])
    *_, january, february = saved("almg", rows)[1]
    edited = saved("almg", [replace(rows[0], cents=1)])[1][-1]
    unpaid = json.loads(february)
    unpaid["list"][0]["listaDetalheVerba"][0]["valorReembolsado"] = "n/d"
    problems = {
        edited: "differ on 4001 in 2026-01",
        json.dumps(unpaid).encode(): "is not an amount",
        february.replace(b"2026-02-01", b"02/01/2026"): "not written as YYYY-MM-DD",
        february[:-9]: "cut short",
        saved("alego", rows)[1][-1]: "unknown layout",
    }
    for bad, problem in problems.items():
        with pytest.raises(Refusal, match=f"upload1: .*{problem}"):
            world.load("almg", january, bad)
    assert (held(world, "almg"), members(world)) == ((0, 0), [])


def test_a_name_saved_with_its_accents_apart_keeps_ordinary_capitals(world):
    world.load("camara", camara({"txNomeParlamentar": normalize("NFD", "DÉCIO EXEMPLO")}))
    assert [name for name, _ in members(world)] == ["Décio Exemplo"]


def test_a_reply_keeps_no_control_character(world):
    world.load("registry", registers.reply(cnae_fiscal_descricao="Hotéis\0"))
    assert "Hotéis" in (stored := world.db.value("SELECT content FROM entries"))
    assert "u0000" not in stored


def test_tickets_that_passed_through_a_data_frame_load_and_a_missing_field_is_named(world, tmp_path):
    ticket = {"ano": 2026.0, "mes": 2.0, "tipoDespesa": "PASSAGEM AÉREA - SIGEPA", "codDocumento": "1"}
    ticket |= {"dataDocumento": "2026-02-10", "nomeFornecedor": "VOEBEM"}
    ticket |= {"valorDocumento": 90.5, "valorLiquido": 90.5}
    file = tmp_path / "900001.json"
    file.write_text(json.dumps([ticket]))
    world.load("camara-tickets", file)
    assert world.rows("cents") == [{"cents": 9050}]
    del ticket["tipoDespesa"]
    file.write_text(json.dumps([ticket]))
    with pytest.raises(Refusal, match="it lacks the field 'tipoDespesa'"):
        world.load("camara-tickets", file)
