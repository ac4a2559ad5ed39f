"""Loyalty and turnout, against plain counts; and what the chat says of senators' votes."""

import csv
import io
import json
import random
from collections import Counter
from datetime import date, timedelta

import pytest

from bot.chat.charts import draw
from bot.cli.demo.portal import Portal
from bot.cli.demo.rosters import Politician, as_json, camara_files
from bot.pipeline.roll_calls import count_votes
from store.people.terms import Span
from store.votes.rules import rules_of
from tests.careers import member, noon, poll_on
from tests.senate_rosters import made_up_senators
from tests.senate_votes import SENADO_VOTES, senado_vote_files
from tests.sittings import ABSENT, DEPUTIES, Held, files_of
from tests.world import World

DAYS = [date(2023, 3, 1) + timedelta(2 * step) for step in range(60)]
ON_LEAVE, SWITCHER, CHAIR = DEPUTIES[0], DEPUTIES[1], DEPUTIES[-1]
LEAVE = Span(date(2023, 4, 10), date(2023, 5, 20))
SWITCH = date(2023, 5, 2)
SENATORS = made_up_senators(30, ["SE", "SP"], (57, 58))
SITTINGS = [date(2025, 2, 4) + timedelta(3 * step) for step in range(90)]
REBEL = SENATORS[4]


def random_roll_calls(seed):
    rng, roll_calls = random.Random(seed), []
    for number, day in enumerate(DAYS):
        letters = [*rng.choices("SNAO-", [9, 5, 1, 1, 3], k=len(DEPUTIES) - 1), "P"]
        if day in LEAVE:
            letters[0] = ABSENT
        parties = {SWITCHER.number: "PL"} if day >= SWITCH else {}
        body = "CCJC" if number % 10 == 9 else "PLEN"
        roll_calls.append(
            Held(
                f"{number + 1}-1",
                f"{day}T18:00:00",
                "Aprovado.",
                "".join(letters),
                body=body,
                parties=parties,
            )
        )
    return roll_calls


def counted_home(path, roll_calls, with_histories):
    world = World(path)
    world.now = noon("2023-08-01")
    world.load("camara-votes", *files_of(roll_calls).values())
    if with_histories:
        deputies = [
            Politician(
                one.number,
                one.name,
                one.state,
                one.party,
                (57,),
                absences=[LEAVE] if one is ON_LEAVE else [],
                switches=[(SWITCH, "PL")] if one is SWITCHER else [],
            )
            for one in DEPUTIES
        ]
        files = camara_files(deputies, date(2023, 8, 1))
        world.load("rosters", *(file for path, file in files.items() if path.endswith("historico")))
    count_votes(world.db, "camara", 57, "")
    return world


@pytest.fixture(scope="module", params=[1, 2])
def counted(request, tmp_path_factory):
    """A home, and the floor's roll calls."""
    roll_calls = random_roll_calls(request.param)
    world = counted_home(tmp_path_factory.mktemp("counted"), roll_calls, with_histories=True)
    return world, [held for held in roll_calls if held.body == "PLEN"]


def ranked(world, typed, key="legislator_id"):
    """A ranking's file, as each one's count and what it is out of, in order."""
    reply = world.ask(f"/top {typed} csv", chat=2)
    assert reply.file, reply.plain
    rows = csv.reader(io.StringIO(reply.file.content.decode()))
    column = next(rows).index(key)
    return {row[column]: (int(row[7]), int(row[8])) for row in rows}


def loyalty(roll_calls, group_of):
    loyal, compared = Counter(), Counter()
    for held in roll_calls:
        sides = [
            (one, held.parties.get(one.number, one.party), vote) for one, vote in held.cast if vote in "SN"
        ]
        for deputy, party, vote in sides:
            others = Counter(side for one, theirs, side in sides if theirs == party and one is not deputy)
            if others.total() >= 2 and others["S"] != others["N"]:
                compared[group_of(deputy, party)] += 1
                if vote == others.most_common(1)[0][0]:
                    loyal[group_of(deputy, party)] += 1
    return {group: (loyal[group], count) for group, count in compared.items() if count >= 20}


def test_loyalty_compares_each_ballot_with_that_days_party_colleagues(counted):
    world, floor = counted
    found = ranked(world, "loyalty least")
    assert found == loyalty(floor, lambda deputy, _: str(deputy.number))
    shares = [count / out_of for count, out_of in found.values()]
    assert shares == sorted(shares)
    assert ranked(world, "loyalty parties", "party") == loyalty(floor, lambda _, party: party)
    in_may = [held for held in floor if held.at.startswith("2023-05")]
    assert ranked(world, "loyalty states may 2023", "state") == loyalty(in_may, lambda one, _: one.state)


def test_past_votes_are_headed_with_the_party_of_their_day(counted):
    world, _ = counted
    for month, party in (("mar", SWITCHER.party), ("jun", "PL")):
        for command in ("votes", "rollcall aprovado"):
            heading = world.says(f"/{command} {SWITCHER.name} {month} 2023").splitlines()[0]
            assert f"{SWITCHER.name} ({party}-" in heading


def test_a_reply_that_finds_no_votes_names_the_party_of_that_time_or_none(counted):
    world, _ = counted
    expected = {
        "/votes {} surprises mar 2023": f"{SWITCHER.party}-",
        "/votes {} surprises march": f"{SWITCHER.party}-",
        "/votes {} saneamento mar 2023": f"{SWITCHER.party}-",
        "/top turnout {} mar 2023": f"{SWITCHER.party}-",
        "/votes {} surprises jun 2023": "PL-",
        "/votes {} 2021": "",
        "/top loyalty {} 2021": "",
    }
    for line, party in expected.items():
        assert f"{SWITCHER.name} ({party}{SWITCHER.state})" in world.says(line.format(SWITCHER.name)), line


def test_a_ranking_with_no_counts_says_which_step_is_missing(world):
    assert "hold no votes yet" in world.says("/top turnout 2022")
    world.load("camara-votes", *files_of(random_roll_calls(1)[:2]).values())
    assert "have been read, but not analysed yet" in world.says("/top loyalty")
    assert "no votes for that period: Câmara · Jan/2022" in world.says("/top turnout 2022")


def test_turnout_counts_the_floors_roll_calls_in_office_and_the_chair_takes_part(counted):
    world, floor = counted
    expected = {}
    for deputy in DEPUTIES:
        owed = [
            held for held in floor if deputy is not ON_LEAVE or date.fromisoformat(held.at[:10]) not in LEAVE
        ]
        expected[str(deputy.number)] = (sum(deputy in dict(held.cast) for held in owed), len(owed))
    assert ranked(world, "turnout") == expected
    assert expected[str(CHAIR.number)] == (len(floor), len(floor))


def test_turnout_stands_beside_the_median_and_is_not_called_attendance(counted):
    world, floor = counted
    for line in (f"/votos {CHAIR.name}", f"/ranking presença {CHAIR.name}"):
        shown = world.says(line)
        assert f"{len(floor)} de {len(floor)}" in shown
        assert "O típico na casa" in shown
        assert "não é presença nas sessões, e ausências podem ser justificadas" in shown
        assert "stimativa" not in shown


def test_without_dates_in_office_turnout_is_an_estimate_that_spares_a_long_leave(tmp_path):
    roll_calls = random_roll_calls(1)
    world = counted_home(tmp_path, roll_calls, with_histories=False)
    at_work = [
        held for held in roll_calls if held.body == "PLEN" and date.fromisoformat(held.at[:10]) not in LEAVE
    ]
    assert ranked(world, "turnout")[str(ON_LEAVE.number)][1] <= len(at_work)
    assert "É uma estimativa" in world.says(f"/votos {ON_LEAVE.name}")
    chart = world.ask("/ranking presença").chart
    assert "≈" in chart.data["title"]
    assert "mais de 30 dias sem votar ficam fora" in chart.data["note"]
    assert "É uma estimativa" in world.says(f"/ranking presença {ON_LEAVE.name}")
    assert draw(chart).startswith(b"\x89PNG")


def turnout_of_one_who_stops(world, first_day, stops_in_month):
    """The first deputy's, over forty roll calls that are two days apart."""
    days = [first_day + timedelta(2 * place) for place in range(40)]
    own = ["S" if day.month < stops_in_month else "-" for day in days]
    roll_calls = [
        Held(f"{number}-1", f"{day}T18:00:00", "Aprovado.", own[number] + "S" * 17)
        for number, day in enumerate(days)
    ]
    world.load("camara-votes", *files_of(roll_calls).values())
    count_votes(world.db, "camara", 57, "")
    return world.ask(f"/ranking presença {DEPUTIES[0].name}")


def test_a_share_of_fewer_months_than_its_list_names_them(world):
    reply = turnout_of_one_who_stops(world, date(2023, 3, 1), stops_in_month=5)
    assert "(100%) em mar/2023–abr/2023." in reply.plain
    assert "(31 de 31) · só mar/2023–abr/2023" in reply.plain
    assert reply.chart.data["title"].endswith("em mar/2023–abr/2023")


def test_a_member_with_too_few_votes_to_be_ranked_gets_their_months_and_a_way_to_them(world):
    reply = turnout_of_one_who_stops(world, date(2023, 3, 20), stops_in_month=4)
    assert "só conto votações de Olga Arruda (PFIC-SP) · mar/2023:" in reply.plain
    assert "Votou em 6 de 6" in world.says(reply.keyboard[0][0].command)


def test_the_houses_president_is_not_absent_where_the_ballots_do_not_say_who_presided(world):
    president = next(one for one in rules_of("camara").presidents if one.first <= DAYS[0] <= one.last)
    roll_calls = [
        Held(f"{number}-1", f"{day}T18:00:00", "Aprovado.", "S" * 17 + ("-" if number % 5 else "S"))
        for number, day in enumerate(DAYS)
    ]
    ids = [f'"{number}"'.encode() for number in (CHAIR.number, president.legislator_id)]
    world.load("camara-votes", *(file.replace(*ids) for file in files_of(roll_calls).values()))
    count_votes(world.db, "camara", 57, "")
    assert set(ranked(world, "turnout")) == {str(deputy.number) for deputy in DEPUTIES[:-1]}
    assert "o presidente da casa fica fora da conta" in world.says("/ranking presença")


def senate_files(days):
    """On the last of all sittings, everyone votes with their side but the rebel."""
    files = senado_vote_files(SENATORS, days)
    votes = json.loads(files[SENADO_VOTES])
    for ballot in votes[-1]["votos"] if days == SITTINGS else []:
        is_left = ballot["siglaPartidoParlamentar"] in ("PFIC", "PINV")
        is_rebel = ballot["codigoParlamentar"] == REBEL.number
        ballot["siglaVotoParlamentar"] = "Sim" if is_left and not is_rebel else "Não"
    return files | {SENADO_VOTES: as_json(votes)}


@pytest.fixture(scope="module")
def senate(tmp_path_factory):
    """A home whose chat has followed the rebel since the eve of the last sitting."""
    with Portal() as portal:
        world = World(tmp_path_factory.mktemp("senate"), portal, sources=("senado-votes",), years=(2025,))
        for days in (SITTINGS[:-1], SITTINGS):
            portal.files |= senate_files(days)
            poll_on(world, days[-1].isoformat())
            world.score()
            if days != SITTINGS:
                world.ask(f"/seguir {member(world.db, REBEL.number, 'senado').ref}")
                world.ask("/ajustes votes 1")
    return world


def test_a_senators_surprising_vote_is_pushed_once_and_is_in_the_digest(senate):
    parcels = senate.deliver()
    [push] = [parcel.reply.plain for parcel in parcels if parcel.item.kind == "vote"]
    [digest] = [parcel.reply.plain for parcel in parcels if parcel.item.kind == "digest"]
    assert f"{REBEL.name} ({REBEL.party}-{REBEL.state}, Senado) votou de forma inesperada" in push
    assert senate.pushes() == []
    assert f"Voto: Não · maioria do {REBEL.party}: Sim" in digest


@pytest.mark.parametrize("whose", ["inesperados", REBEL.party, f"{REBEL.name} inesperados"])
def test_the_surprising_votes_of_a_house_a_party_or_a_member_are_listed_the_newest_first(senate, whose):
    newest = senate.says(f"/votos {whose}").split("\n\n")[1]
    assert newest.startswith(f"1. {SITTINGS[-1]:%d/%m/%Y}")
    assert f"Voto: Não · maioria do {REBEL.party}: Sim" in newest
    assert "Voto inesperado" in newest


def test_a_senator_has_votes_with_guidance_a_place_on_the_map_and_topics(senate):
    votes = senate.says(f"/votos {REBEL.name}")
    assert f"orientação do {REBEL.party}" in votes
    assert "votação secreta" in votes
    assert "líder do governo recomenda em" in senate.says(f"/ideologia {REBEL.name}")
    assert "Polarização" in senate.says("/temas senado")


def test_a_senators_turnout_counts_secret_votes_and_no_excused_absence_as_a_vote(senate):
    ballots = [one for vote in json.loads(senate_files(SITTINGS)[SENADO_VOTES]) for one in vote["votos"]]
    words = ("Sim", "Não", "Votou", "Presidente")
    voted = Counter(
        one["nomeParlamentar"] for one in ballots if one["siglaVotoParlamentar"].startswith(words)
    )
    assert ranked(senate, "turnout senado", "legislator") == {
        name: (count, len(SITTINGS)) for name, count in voted.items()
    }
    excused = Counter(
        one["nomeParlamentar"] for one in ballots if one["siglaVotoParlamentar"] in ("AP", "LS", "MIS")
    )
    for line in (f"/votos {REBEL.name}", f"/ranking presença {REBEL.name}"):
        assert f" {excused[REBEL.name]} ausências justificadas" in senate.says(line)


def test_the_roll_calls_that_a_member_missed_or_broke_ranks_in_are_listed(counted):
    world, floor = counted
    deputy = DEPUTIES[3]
    missed = [held for held in floor if deputy not in dict(held.cast)]
    loyal, compared = loyalty(floor, lambda one, _: one)[deputy]
    assert f"Listed: {len(missed)} roll call" in world.says(f"/votes {deputy.name} absences")
    noes = [held for held in floor if dict(held.cast).get(deputy) == "N"]
    assert f"Listed: {len(noes)} roll calls" in world.says(f"/votes {deputy.name} against")
    assert f"Listed: {compared - loyal} roll calls" in world.says(f"/votes {deputy.name} dissent")


def test_a_leave_is_not_listed_among_the_roll_calls_missed(counted):
    world, _ = counted
    assert "Listed: 0 roll calls" in world.says(f"/votes {ON_LEAVE.name} absences apr to may 2023")


def test_a_percentage_keeps_the_members_within_it_and_absence_turns_it_round(counted):
    world, _ = counted
    everyone = ranked(world, "turnout")
    within = {member: counts for member, counts in everyone.items() if counts[0] / counts[1] <= 0.85}
    assert 0 < len(within) < len(everyone)
    assert ranked(world, "turnout under 85%") == ranked(world, "absences over 15%") == within
