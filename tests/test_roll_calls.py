"""Finding roll calls, reading their cards, and following a bill or a theme."""

import csv
import io
import json
import logging
import sqlite3
from contextlib import closing

import pytest

from bot.answers.directory import directory
from bot.chat.charts import draw
from bot.chat.conversation import figures
from store.votes import popular_names
from store.votes.numbers import BillNumber
from store.votes.procedure import Majority, Outcome, Record, Step, read
from tests.careers import noon, poll_on
from tests.operating import shell
from tests.sittings import Held, files_of, themes_file
from tests.world import World

TAX = {"summary": "Altera o sistema de tributos fictícios."}
LIGHTS = {"bill": "PL 1152/2023", "summary": "Protege os faróis costeiros <b>históricos</b>."}
AMENDMENT = "a Proposta de Emenda à Constituição nº 45, de 2019"
HELD = [
    Held("700-1", "2023-07-06T20:00:00", "Rejeitado o Requerimento.", "NNNNNN SSSSSS NNNNNN", "0", **TAX),
    Held(
        "700-2",
        "2023-07-06T21:00:00",
        f"Aprovada, em primeiro turno, {AMENDMENT}.",
        "SSASSS NNSNN- SS-SSP",
        **TAX,
    ),
    Held("700-3", "2023-07-06T22:00:00", "Mantido o texto.", "SSSSSS NNNNNN SSSSSS", **TAX),
    Held(
        "700-4",
        "2023-07-06T23:00:00",
        f"Aprovada, em segundo turno, {AMENDMENT}.",
        "SSSSSS NNNNNN SNSSSS",
        **TAX,
    ),
    Held(
        "800-1",
        "2023-08-02T18:00:00",
        "Aprovado o Projeto de Lei.",
        "NSSSSS SSSSSS SSSSSS",
        parties={100: "PVEL"},
        **LIGHTS,
    ),
    Held("800-2", "2023-08-02T19:00:00", "Aprovada a Redação Final.", **LIGHTS),
    Held("900-1", "2023-09-05T18:00:00", "Aprovado o Projeto de Lei nº 77, de 2023."),
    Held("950-1", "2023-09-12T18:00:00", "Aprovada a indicação.", "?????? ?????? ??????"),
]
THEMES = [(800, 1152, "Viação, Transporte e Mobilidade"), (900, 77, "Saúde"), (990, 99, "Saúde")]
TAX_VOTES = ["700-2", "700-4", "700-3", "700-1"]
FOLDER = "/dadosabertos.camara.leg.br/arquivos"


@pytest.fixture(scope="module")
def house(tmp_path_factory):
    world = World(tmp_path_factory.mktemp("roll_calls"))
    world.now = noon("2023-09-06")
    world.load("camara-votes", *files_of(HELD).values(), themes_file(THEMES))
    return world


def found(world, line):
    """The ids of the roll calls that a question shows, and the words that it could not use."""
    result = figures(world.home, line, world.now)
    entries = result["answer"].get("entries", [result["answer"].get("entry")])
    return [entry["roll_call"]["code"] for entry in entries], result["unused_words"]


def press(world, reply, label):
    return world.ask(next(key.command for row in reply.keyboard for key in row if label in key.label))


@pytest.mark.parametrize(
    ("typed", "codes"),
    [
        *(
            (spelling, TAX_VOTES)
            for spelling in ("PEC 45/2019", "pec45/19", "P.E.C. nº 45, de 2019", "45/2019", "PEC 45")
        ),
        *((name, TAX_VOTES) for name in ("reforma tributária", "PL da reforma tributaria")),
        *((day, TAX_VOTES) for day in ("06/07/2023", "2023-07-06", "6 de julho de 2023")),
        *(
            (typed, ["800-1", "800-2"])
            for typed in ("PL 1.152/2023", "projeto de lei 1152 de 2023", "FAROIS", "transporte")
        ),
        *((words, ["700-4", "700-2", "700-3", "700-1"]) for words in ("tributo fictício", "tributária")),
        ("PEC 45/2019 primeiro turno", ["700-2"]),
        ("700-3", ["700-3"]),
        ("saúde", ["900-1"]),
        ("ontem", ["900-1"]),
        ("faróis 2022", []),
        ("PL 45/2019", []),
        ('faróis" OR "tributos', []),
        ("NEAR(faróis *", []),
    ],
)
def test_roll_calls_are_found_however_they_are_named_with_the_deciding_ones_first(house, typed, codes):
    assert found(house, f"/votacao {typed}") == (codes, [])


@pytest.mark.parametrize(
    ("typed", "unused"), [("PEC 3/2021", "PEC 3/2021"), ("SP SE", "se"), ("combustível", "combustivel")]
)
def test_a_word_that_cannot_be_used_is_named(house, typed, unused):
    assert found(house, f"/votacao PEC 45/2019 {typed}") == (TAX_VOTES, [unused])


@pytest.mark.parametrize(
    ("typed", "bench"),
    [
        ("PEC 45/2019 SP", "São Paulo: 5 Sim, 2 Não, 1 abstenção"),
        ("PEC 45/2019 PL", "PL: 1 Sim, 4 Não"),
        ("reforma tributária PL sergipe", "PL · Sergipe: 2 Não"),
    ],
)
def test_a_list_gives_the_tally_of_a_state_or_a_party(house, typed, bench):
    assert house.says(f"/votacao {typed}").partition("➡️ ")[2].startswith(bench + "\n")


def test_a_card_leads_by_buttons_to_names_and_to_a_file_that_agree_with_it(house):
    card = press(house, house.ask("/votacao PEC 45/2019"), "1")
    assert "Sim era aprovar o texto" in card.plain
    assert "Total: 10 Sim, 4 Não, 1 abstenção, 1 na presidência" in card.plain
    states = press(house, card, "Estados")
    assert "SE: 5 Sim, 2 Não, 1 na presidência" in states.plain
    names = press(house, states, "SP")
    assert "Não: Nestor Arruda (PL), Nestor Bezerra (PL)\n" in names.plain
    rows = csv.DictReader(
        io.StringIO(press(house, names, "CSV").file.content.decode("utf-8-sig")), delimiter=";"
    )
    assert sorted(row["voto"] for row in rows) == ["Não"] * 2 + ["Sim"] * 5 + ["abstenção"]


def test_a_side_asks_for_the_names_in_the_last_deciding_vote(house):
    shown = house.says("/votacao reforma tributária contra PIMA")
    assert "2º turno" in shown
    assert "Não: Iara Bezerra (SP)\n" in shown
    assert "Iara Arruda" not in shown


def test_where_the_record_does_not_say_what_yes_meant_a_side_is_asked_for_before_any_name(world):
    opinion = Held("600-1", "2023-07-06T20:00:00", "Aprovado o parecer.", "SSSSSS NNNNNN SSSSSS")
    world.load("camara-votes", *files_of([opinion]).values())
    asked = world.ask("/votacao 600-1 contra")
    assert asked.plain.splitlines()[2].startswith("Sim era aprovar o que o registro descreve")
    assert "Arruda" not in asked.plain
    names = press(world, asked, "Quem votou Não").plain
    assert ("Não: Nestor" in names, "Sim: " in names) == (True, False)


def test_a_split_by_party_uses_the_party_of_the_day(house):
    assert "PVEL: 1 Não" in house.says("/votacao 800-1")
    assert "PVEL" not in house.says("/votacao 700-4")


def test_secret_and_symbolic_votes_show_nobodys_side(house):
    assert "18 votos secretos" in house.says("/votacao 950-1")
    assert "sem voto individual" in house.says("/votacao 900-1")
    assert not house.ask("/votacao 950-1").chart


def test_a_portals_markup_stays_text(house):
    assert "&lt;b&gt;históricos" in house.ask("/votacao 800-1").text


@pytest.mark.parametrize(
    "line",
    [
        "/votos Nestor Cordeiro PEC 45/2019",
        "/votos Nestor Cordeiro reforma tributária",
        "/votos Nestor Cordeiro 06/07/2023",
        "/votacao tributos Nestor Cordeiro",
    ],
)
def test_one_members_ballots_on_a_subject_stand_beside_their_partys(house, line):
    assert "Voto: Sim · maioria do PL: Não · resultado: aprovado · 10 a 4" in house.says(line)


def test_a_member_without_a_ballot_is_not_said_to_have_been_absent(house):
    assert "Não consta voto de Nestor Furtado: pode ter faltado" in house.says(
        "/votos Nestor Furtado PEC 45/2019"
    )


def test_namesakes_are_offered_with_the_bill_kept(house):
    assert "Voto: Sim" in press(house, house.ask("/votos Cordeiro PEC 45/2019"), "Nestor").plain


def test_a_roll_calls_chart_can_travel_alone(house):
    chart = house.ask("/rollcall 700-2 SP").chart
    assert (
        chart.data["title"]
        == "São Paulo on Reforma tributária (main text, round 1): 5 Yes, 2 No, 1 abstention"
    )
    assert "Yes was to pass the text" in chart.data["note"]
    assert "Câmara's roll calls" in chart.data["source"]
    assert draw(chart).startswith(b"\x89PNG")


def test_the_exports_hold_every_ballot_with_its_party_of_the_day(house, tmp_path):
    cast = sorted(
        (held.code, str(deputy.number), held.parties.get(deputy.number, deputy.party))
        for held in HELD
        for deputy, _ in held.cast
    )
    rows = json.loads(shell(house, "export", "ballots", "--json").out)
    assert sorted((row["roll_call_id"], row["legislator_id"], row["party"]) for row in rows) == cast
    assert json.loads(shell(house, "export", "ballots", "--json", "--year", 2022).out) == []
    assert shell(house, "export", "sqlite", tmp_path / "open.db").status == 0
    with closing(sqlite3.connect(tmp_path / "open.db")) as db:
        assert sorted(db.execute("SELECT roll_call_id, legislator_id, party FROM ballots")) == cast


def test_ballots_that_end_before_the_votes_do_are_said_to(world):
    later = files_of([*HELD, Held("960-1", "2023-10-03T18:00:00", "Aprovado.", "S" * 18)])
    world.load("camara-votes", later["votacoes"], files_of(HELD)["votacoesVotos"])
    assert "até 03/10/2023; votos individuais, só até 02/08/2023" in world.says("/votos Olga Arruda")


@pytest.mark.parametrize(
    ("description", "kind", "result", "yes", "no", "expected"),
    [
        (
            "Rejeitada a Proposta de Emenda",
            "PEC",
            "failed",
            307,
            166,
            (Outcome.FELL_SHORT, Majority.THREE_FIFTHS, 308),
        ),
        ("Suprimido o texto", "PEC", "failed", 296, 174, (Outcome.STRUCK, Majority.THREE_FIFTHS, 308)),
        (
            "Aprovado o Projeto de Lei Complementar",
            "PLP",
            "passed",
            260,
            9,
            (Outcome.PASSED, Majority.ABSOLUTE, 257),
        ),
        (
            "Rejeitado o Requerimento de Urgência (Art. 155 do RICD)",
            "PL",
            "failed",
            248,
            144,
            (Outcome.FELL_SHORT, Majority.ABSOLUTE, 257),
        ),
        ("Aprovado o Projeto de Lei", "PL", "passed", 200, 100, (Outcome.PASSED, Majority.SIMPLE, None)),
        ("Votação invalidada por falta de quórum", "PL", "failed", 150, 20, (Outcome.NO_QUORUM, None, None)),
        ("Rejeitado o Requerimento", "PL", "failed", 150, 20, (Outcome.NOT_PASSED, None, None)),
    ],
)
def test_a_result_says_what_majority_it_took(description, kind, result, yes, no, expected):
    reading = read(Record("camara", description, BillNumber(kind, 1, 2023), True, result, yes, no))
    assert (reading.outcome, reading.majority, reading.votes_needed) == expected


@pytest.mark.parametrize(
    ("house_name", "description"),
    [
        ("camara", "Rejeitado o Destaque"),
        ("camara", "Aprovada a Emenda Supressiva nº 2"),
        ("senado", "Votação nominal da Emenda nº 3 ao Projeto de Lei nº 7, de 2023"),
        ("senado", "Votação nominal do Projeto de Lei nº 7, de 2023, art. 2º, destacado"),
    ],
)
def test_what_yes_meant_is_not_guessed(house_name, description):
    reading = read(Record(house_name, description, None, True, "passed", 40, 10))
    assert not reading.has_plain_sides
    assert reading.step is not Step.MAIN_TEXT


def test_there_are_sixty_popular_names_each_with_its_evidence_and_its_own_bill(tmp_path):
    bills = popular_names.known_bills(tmp_path)
    citations = [cited for bill in bills for cited in bill.citations]
    assert len(bills) >= 60
    assert len(set(citations)) == len(citations)
    assert all(bill.evidence.startswith(("Data: ", "Source: ")) for bill in bills)
    # Before 2019 each house numbered its own bills, so the same number is another bill in the other.
    assert all(cited.house for cited in citations if cited.number and cited.number.year < 2019)


def test_an_operator_adds_a_popular_name_and_a_broken_file_is_named(world, caplog):
    world.load("camara-votes", *files_of(HELD).values())
    own = world.home.path / popular_names.FILE_NAME
    own.write_text('["Lei do Farol"]\nbills = ["PL 1152/2023"]\n', "utf-8-sig")
    assert found(world, "/votacao lei do farol")[0] == ["800-1", "800-2"]
    assert own.name in [path.name for path in world.home.back_up(world.home.path.with_name("copy"))]
    own.write_text('["Lei do Farol"]\nbills = ["o farol"]\n')
    with caplog.at_level(logging.WARNING):
        assert found(world, "/votacao reforma tributária")[0] == TAX_VOTES
    assert "popular_names.toml is left out: 'o farol'" in caplog.text
    assert "left out: 'o farol'" in shell(world, "doctor", sources="ipca").out


def test_a_bills_note_comes_first_and_no_vote_is_then_called_deciding(world):
    world.load("camara-votes", *files_of(HELD).values())
    assert "as decisivas primeiro" in world.says("/votacao PL 1152/2023")
    entry = '["Taxa do Farol"]\nbills = ["PL 1152/2023"]\nnote.pt = "A taxa era só um trecho."\n'
    (world.home.path / popular_names.FILE_NAME).write_text(entry, "utf-8")
    title, note, *_ = world.says("/votacao taxa do farol").splitlines()
    assert "decisivas" not in title
    assert note == "⚠️ A taxa era só um trecho."
    assert note in world.says("/votacao 800-1")


def test_followers_of_a_bill_or_a_theme_hear_once_of_new_votes_and_never_of_old(world, portal):
    def publish(roll_calls):
        portal.files |= {
            f"{FOLDER}/{name}/csv/{name}-2023.csv": file for name, file in files_of(roll_calls).items()
        }
        poll_on(world, roll_calls[-1].at[:10])
        world.score()
        return {
            parcel.chat.address: parcel.reply.plain
            for parcel in world.deliver()
            if parcel.item.kind != "digest"
        }

    world.configure(sources=("camara-votes",), years=(2023,))
    portal.files[f"{FOLDER}/proposicoesTemas/csv/proposicoesTemas-2023.csv"] = themes_file(THEMES)
    world.now = noon("2023-07-01")
    world.ask("/seguir PEC 45/2019", 1)
    assert publish(HELD[:1]) == {}
    for chat, typed in enumerate(["reforma tributária", "transporte", "PL 1152/2023", "PL 1152/2023"], 2):
        assert "seguindo" in world.says(f"/seguir {typed}", chat)
    assert "parou de seguir" in world.says("/parar PL 1152/2023", 5)
    told = publish(HELD[:4])
    assert set(told) == {1, 2}
    assert "2º turno" in told[1]
    assert "mais 2 votações" in told[1]
    assert set(publish(HELD[:5])) == {3, 4}
    assert publish(HELD[:6]) == {}
    digest = world.says("/resumo", 3)
    assert "PL 1152/2023 · texto principal" in digest
    assert "despesa" not in digest
    assert "Nenhuma votação nova" in world.says("/resumo", 1)


def test_following_a_number_without_its_year_asks_which_bill(house):
    offered = [key.label for row in house.ask("/seguir PEC 45").keyboard for key in row]
    assert offered == ["PEC 45/2019 · Reforma tributária", "PEC 45/2023 · PEC das Drogas"]
    assert "o número e o ano" in house.says("/seguir PL 31")


def test_a_partys_bench_is_found_under_any_of_its_names(world):
    parties = {100: "PODE", 101: "PODE", 110: "PODEMOS"}
    held = Held("1-1", "2023-07-06T20:00:00", "Aprovado o Projeto.", "SSNNNN SNNNNN NNNNNN", parties=parties)
    world.load("camara-votes", *files_of([held]).values())
    card = figures(world.home, "/rollcall vote:1-1 podemos", world.now)["answer"]
    assert card["entry"]["bench"]["votes"] == {"yes": 3}
    assert len(card["voters"]) == 3
    assert "(3)" in world.says("/start podemos")
    assert len(directory(world.home).followed(["party:PODEMOS"])) == 3
