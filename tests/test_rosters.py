"""Polling the rosters, and the changes of office that they show."""

import json
from dataclasses import replace
from datetime import date

import pytest

from bot.cli.demo.rosters import CAMARA_LIST, as_json, camara_files
from store.errors import Refusal
from store.people import legislators
from store.people.present import Standing
from store.people.sightings import Evidence
from store.people.terms import Span
from tests.careers import changes, member, politician, poll_on, seat, see, serve
from tests.files import alesp, senado_service
from tests.senate_rosters import SENADO_LIST

ALESP_ROSTER = "/www.al.sp.gov.br/repositorioDados/deputados/deputados.xml"
SENADO_EXPENSES = "/adm.senado.gov.br/adm-dadosabertos/api/v1/senadores/despesas_ceaps/2026"
STAYERS = [politician(number, (57, 58)) for number in range(1, 7)]
LEAVER = politician(10, name="Beltrano Modelo")


@pytest.fixture
def home(world):
    world.configure(sources=("rosters",), years=(2026, 2027))
    return world


def histories_asked(world, portal, day):
    """Poll, and give the numbers of the members whose history was asked for."""
    asked, files = [], dict(portal.files)

    def counted(handler):
        asked.append(int(handler.path.split("/")[-2]))
        answer = files[handler.path]
        return answer(handler) if callable(answer) else handler.answer(200, answer)

    portal.files |= {path: counted for path in files if path.endswith(("historico", "mandatos"))}
    outcomes = poll_on(world, day)
    portal.files = files
    assert not [outcome for outcome in outcomes if outcome.is_fault]
    return asked


def test_a_history_is_asked_for_again_only_when_it_can_have_changed(home, portal):
    switcher = politician(11, switches=[(date(2026, 10, 3), "PIMA")])
    deputies, senators = [STAYERS[0], switcher, politician(12, (55,))], [politician(20, (57, 58))]
    serve(portal, "2026-10-01", deputies, senators)
    assert sorted(histories_asked(home, portal, "2026-10-01")) == [1, 11, 20]
    assert histories_asked(home, portal, "2026-10-02") == []
    portal.files[CAMARA_LIST] = camara_files(deputies, date(2026, 10, 3))[CAMARA_LIST]
    assert histories_asked(home, portal, "2026-10-03") == [11]
    serve(portal, "2026-10-05", deputies, senators)
    assert histories_asked(home, portal, "2026-10-05") == [11]  # It had been behind the list.
    assert histories_asked(home, portal, "2026-10-07") == []
    assert sorted(histories_asked(home, portal, "2026-11-02")) == [1, 20]
    assert seat(home.db, 11, "2026-10") == ("PIMA", 31)
    assert changes(home.db) == [("changed_party", switcher.name)]


def test_histories_resume_after_the_portal_asks_for_a_rest(home, portal):
    serve(portal, "2026-10-01", STAYERS)
    portal.files[f"{CAMARA_LIST}/3/historico"] = lambda to: to.answer(429, b"<html>", {"Retry-After": "7200"})
    assert histories_asked(home, portal, "2026-10-01") == [1, 2, 3]
    assert histories_asked(home, portal, "2026-10-01") == []
    serve(portal, "2026-10-02", STAYERS)
    assert histories_asked(home, portal, "2026-10-02") == [3, 4, 5, 6]


def test_histories_that_never_come_do_not_block_the_others(home, portal):
    serve(portal, "2026-10-01", STAYERS)
    portal.files |= {f"{CAMARA_LIST}/{number}/historico": b'{"dados": [' for number in (1, 2)}
    portal.files[f"{CAMARA_LIST}/3/historico"] = portal.files[f"{CAMARA_LIST}/4/historico"]
    assert histories_asked(home, portal, "2026-10-01") == [1, 2, 3]
    assert histories_asked(home, portal, "2026-10-02") == [4, 5, 6, 1, 2, 3]


def test_leaving_and_returning_are_each_logged_once_and_a_first_substitute_is_not(home, portal):
    leave = Span(date(2026, 10, 5), date(2026, 10, 20))
    minister = replace(LEAVER, absences=[leave])
    stand_in = politician(11, absences=[Span(date(2023, 2, 1), date(2026, 10, 4)), Span(date(2026, 10, 21))])
    for day in ("2026-10-01", "2026-10-05", "2026-10-06", "2026-10-21", "2026-10-22"):
        serve(portal, day, [*STAYERS, minister, stand_in])
        poll_on(home, day)
    assert changes(home.db) == [("left", LEAVER.name), ("left", stand_in.name), ("returned", LEAVER.name)]
    assert [seat(home.db, number, "2026-10")[1] for number in (10, 11)] == [15, 16]


def test_an_imported_roster_is_never_news(home, portal):
    serve(portal, "2026-10-01", [*STAYERS, LEAVER])
    poll_on(home, "2026-10-01")
    serve(portal, "2026-10-02", STAYERS)
    home.load("rosters", portal.files[CAMARA_LIST])
    poll_on(home, "2026-10-02")
    assert not member(home.db, 10).is_sitting
    assert changes(home.db) == []


@pytest.mark.parametrize("late", ["stale", "empty", "missing", "partial"])
def test_mandates_end_without_the_new_roster_and_nobody_is_said_to_have_left_until_it_comes(
    home, portal, late
):
    deputies = [*STAYERS, LEAVER]
    serve(portal, "2027-01-30", deputies)
    poll_on(home, "2027-01-30")
    old_list = portal.files[CAMARA_LIST]
    portal.files[CAMARA_LIST] = {
        "stale": old_list + b"\n",
        "empty": as_json({"dados": []}),
        "missing": None,
        "partial": camara_files(STAYERS[:2], date(2027, 2, 2))[CAMARA_LIST],
    }[late]
    poll_on(home, "2027-02-02")
    assert (member(home.db, 10).standing, member(home.db, 10).is_sitting) == (Standing.TERM_ENDED, False)
    assert seat(home.db, 10, "2027-02") is None
    see(home.db, "2027-02", "PFIC", Evidence.BALLOTS, account="6")
    assert member(home.db, 6).is_sitting
    assert changes(home.db) == []

    serve(portal, "2027-02-10", deputies)
    poll_on(home, "2027-02-10")
    portal.files[CAMARA_LIST] = old_list
    poll_on(home, "2027-02-11")
    assert changes(home.db) == [("left", LEAVER.name)]
    assert sum(one.is_sitting for one in legislators.everyone(home.db)) == len(STAYERS)


def test_a_senate_list_with_only_the_continuing_third_drops_nobody(home, portal):
    continuing, reelected = politician(20, (57, 58)), politician(21, (56, 57, 58, 59))
    for day, senators in [
        ("2027-01-30", [continuing, reelected]),
        ("2027-02-01", [continuing]),
        ("2027-02-03", [continuing, reelected]),
    ]:
        serve(portal, day, senators=senators)
        poll_on(home, day)
    assert member(home.db, 21, "senado").is_sitting
    assert changes(home.db) == []


@pytest.mark.parametrize("camara_day", ["2027-02-01", "2027-02-09"])
def test_a_move_to_the_senate_is_one_change_however_late_the_old_house_is(home, portal, camara_day):
    senators = [politician(20, (57, 58)), politician(21, (58, 59), name=LEAVER.name)]
    for day in ("2027-01-30", "2027-02-01", "2027-02-09"):
        serve(portal, day if day >= camara_day else "2027-01-30", [*STAYERS, LEAVER])
        serve(portal, day, senators=senators)
        poll_on(home, day)
    assert changes(home.db) == [("changed_house", LEAVER.name)]
    data = json.loads(home.db.value("SELECT data FROM events"))
    assert (data["before"], data["after"]) == ("camara", "senado")
    assert data["ref"] == member(home.db, 21, "senado").ref


def test_senators_who_have_left_have_a_state_and_party_with_the_senado_source_alone(world, portal):
    world.configure(sources=("senado",), years=(2026,))
    gilda = politician(9901, (57, 58), name="Gilda Exemplo", state="RJ", party="PIMA")
    joel = replace(gilda, number=9902, name="Joel Suposto", absences=[Span(date(2026, 4, 1))])
    serve(portal, "2026-10-01", senators=[gilda, joel])
    claim = {"ano": 2026, "data": "2026-03-15"}
    portal.files[SENADO_EXPENSES] = senado_service(
        claim | {"id": 1, "codSenador": 9901, "nomeSenador": "GILDA EXEMPLO", "valorReembolsado": 1000},
        claim | {"id": 2, "codSenador": 9902, "nomeSenador": "JOEL SUPOSTO", "valorReembolsado": 3000},
    )
    poll_on(world, "2026-10-01")
    sql = """SELECT name, seats.party, seats.state, cents, is_sitting
        FROM expenses JOIN seats USING (legislator, month) JOIN legislators ON legislators.id = legislator"""
    assert sorted(world.db.execute(sql)) == [
        ("Gilda Exemplo", "PIMA", "RJ", 100_000, True),
        ("Joel Suposto", "PIMA", "RJ", 300_000, False),
    ]


def test_a_past_legislatures_list_is_read_once(home, portal):
    home.configure(years=(2022, 2026))
    serve(portal, "2026-10-01", senators=[politician(20, (56, 57))])
    assert "senado roster 56" in [outcome.part for outcome in poll_on(home, "2026-10-01")]
    parts = [outcome.part for outcome in poll_on(home, "2026-10-02")]
    assert "senado roster 56" not in parts
    assert "senado roster 57" in parts


def test_alesps_undated_list_keeps_each_months_party(home, portal):
    def roster(party):
        entry = "<Deputado><Matricula>{}</Matricula><Situacao>{}</Situacao><Partido>{}</Partido></Deputado>"
        entries = entry.format(300001, "EXE", party) + entry.format(300002, "REN", "13")
        return f"<Deputados>{entries}</Deputados>".encode()

    home.load("alesp", alesp(*({"Ano": "2026", "Mes": month} for month in ("3", "9", "11"))))
    for day, party in (("2026-08-01", "PFIC"), ("2026-11-01", "PIMA")):
        portal.files[ALESP_ROSTER] = roster(party)
        poll_on(home, day)
    parties = [seat(home.db, 300001, month, "alesp")[0] for month in ("2026-03", "2026-09", "2026-11")]
    assert parties == ["PFIC", "PFIC", "PIMA"]
    former = member(home.db, 300002, "alesp")
    assert (former.party, former.is_sitting) == ("PT", False)


@pytest.mark.parametrize(
    "content",
    [
        b"a;b\n1;2\n",
        b'{"dados": [{"ano": 2026, "mes": 1}]}',
        b'{"dados": [{"id": "x", "siglaUf": "SE", "idLegislatura": 57}]}',
        b'{"ListaParlamentarEmExercicio": {"Parlamentares": {"Parlamentar": [{"Nome": "A"}]}}}',
        b'{"MandatoParlamentar": {"Parlamentar": {"Codigo": {"a": 1}}}}',
    ],
)
def test_what_is_no_roster_is_refused_and_changes_nothing(home, content):
    with pytest.raises(Refusal):
        home.load("rosters", content)
    assert legislators.everyone(home.db) == []


def test_what_changed_since_an_old_imported_list_is_history(home, portal):
    senators = [politician(20, (57, 58)), politician(21, (57, 58), absences=[Span(date(2026, 5, 1))])]
    serve(portal, "2026-03-01", senators=senators)
    home.load("rosters", portal.files[SENADO_LIST])
    serve(portal, "2026-10-01", senators=senators)
    poll_on(home, "2026-10-01")
    assert not member(home.db, 21, "senado").is_sitting
    assert changes(home.db) == []


def test_a_clock_that_ran_ahead_for_one_poll_does_not_freeze_the_rosters(home, portal):
    senators = [politician(20, (57, 58)), politician(21, (57, 58), absences=[Span(date(2026, 10, 3))])]
    for served, clock in [("2026-10-01", "2026-10-01"), ("2026-10-02", "2027-10-02"), ("2026-10-03",) * 2]:
        serve(portal, served, senators=senators)
        poll_on(home, clock)
    assert changes(home.db) == [("left", senators[1].name)]
    assert [seat(home.db, 21, month, "senado") for month in ("2026-10", "2026-11")] == [("PFIC", 2), None]


def test_a_newcomer_whom_the_house_named_early_has_not_returned(home, portal):
    serve(portal, "2027-01-30", STAYERS)
    poll_on(home, "2027-01-30")
    deputies = [*STAYERS, politician(11, (58,))]
    home.load("rosters", camara_files(deputies, date(2027, 2, 1))[f"{CAMARA_LIST}/11/historico"])
    assert not member(home.db, 11).is_sitting
    serve(portal, "2027-02-01", deputies)
    poll_on(home, "2027-02-01")
    assert changes(home.db) == []


def test_while_the_new_roster_is_late_a_claim_of_the_new_term_shows_who_stayed(home, portal):
    serve(portal, "2027-01-30", [*STAYERS, LEAVER])
    for day in ("2027-01-30", "2027-02-08"):
        poll_on(home, day)
    see(home.db, "2027-02", "PFIC", account="1", name=STAYERS[0].name)
    see(home.db, "2027-01", "PFIC", account="10", name=LEAVER.name)
    assert [member(home.db, number).is_sitting for number in (1, 10)] == [True, False]


def test_a_partys_new_name_is_no_change_of_party(home, portal):
    deputy = politician(1, party="PMDB", switches=[(date(2026, 10, 2), "MDB"), (date(2026, 10, 3), "PFIC")])
    for day in ("2026-10-01", "2026-10-02", "2026-10-03"):
        serve(portal, day, [deputy])
        poll_on(home, day)
    assert home.db.column("SELECT data ->> 'after' FROM events WHERE kind = 'changed_party'") == ["PFIC"]
