"""The assemblies and the council, as a follower and an operator meet them."""

import json
import re
from dataclasses import replace
from datetime import UTC, datetime

import pytest

from bot.chat.command import commands
from bot.cli.demo.portal import Portal
from store.facts import HOUSES
from store.months import DAY
from tests.houses import NEW_HOUSES, HousePortal, made_up_rows, replies_of, total
from tests.operating import shell
from tests.world import World

CHATS = {house: chat for chat, house in enumerate(NEW_HOUSES, 1)}
WRONG_CHECK_DIGITS = {house: f"8{chat}4567890001{chat}{chat}" for house, chat in CHATS.items()}


def july_of(house):
    """A bill under a CNPJ that cannot exist. Two assemblies also pay one and the same invoice."""
    first = made_up_rows(house, members=1, months=[7])[0]
    odd = replace(first, tax_id=WRONG_CHECK_DIGITS[house], vendor="Firma Nova", cents=2_000_000, number="1")
    shared = replace(first, cents=812_345, number="55501")
    return [odd, shared] if house in ("almg", "alego") else [odd]


@pytest.fixture(scope="module")
def houses(tmp_path_factory):
    """A home that has polled half a year, and then July. One chat follows a member of each house."""
    with Portal() as portal, pytest.MonkeyPatch.context() as patch:
        patch.setattr("store.sources.members.house.FEWEST_DAILY_REQUESTS", 99)
        world = World(tmp_path_factory.mktemp("houses") / "home", portal, sources=NEW_HOUSES, years=(2026,))
        world.now = datetime(2026, 8, 3, 15, tzinfo=UTC).timestamp()
        world.served = {
            house: HousePortal(portal, house, made_up_rows(house, seed=chat)) for house, chat in CHATS.items()
        }
        world.poll()
        world.score()
        for house, served in world.served.items():
            world.ask(f"/seguir {served.rows[0].name}", CHATS[house])
            served.publish(served.rows + july_of(house))
        world.now += DAY
        world.poll()
        world.score()
        world.sent = world.deliver()
        world.now += 7 * DAY
        world.sent += world.deliver()
        yield world


def sent(world, house, kind):
    parcels = (one for one in world.sent if one.item.chat == CHATS[house] and one.item.kind == kind)
    return "\n".join(parcel.reply.plain for parcel in parcels)


@pytest.mark.parametrize("house", NEW_HOUSES)
def test_a_follower_gets_the_alert_and_the_digest(houses, house):
    name = houses.served[house].rows[0].name
    for kind in ("alert", "digest"):
        assert name in sent(houses, house, kind)
        assert HOUSES[house].title["pt"] in sent(houses, house, kind)
    assert "R$ 20.000,00" in sent(houses, house, "alert")


def test_one_invoice_paid_by_two_houses_is_a_case(houses):
    assert {case["house"] for case in houses.cases("paid_twice")} == {"almg", "alego"}


@pytest.mark.parametrize("house", NEW_HOUSES)
def test_every_command_answers_about_a_house_and_its_member(houses, house):
    for subject in (house, houses.served[house].rows[0].name):
        for name in commands():
            assert not re.search(r"[{}]|\bNone\b|\bnan\b", houses.says(f"/{name} {subject}", chat=9))
    answer = json.loads(shell(houses, "ask", f"/gastos {house} 2026", "--json").out)
    assert str(total(houses.served[house].rows)) in json.dumps(answer)


def test_a_ranking_keeps_to_one_house_and_a_vendors_page_spans_them_all(houses):
    surnames = ["Mineiro", "Goiano", "Recifense", "Paulistano"]
    for line, surname in {"/ranking total": "Mineiro", "/ranking total SP": "Paulistano"}.items():
        assert [name for name in surnames if name in houses.says(line, chat=10)] == [surname]
    assert "de 12 gabinetes" in houses.says("/fornecedor Locadora Exemplo", chat=10)


@pytest.mark.parametrize("line", ["/gastos alepe combustível", "/ranking almg passagens"])
def test_a_category_that_a_house_does_not_publish_apart_is_never_a_zero(houses, line):
    answer = houses.says(line, chat=10)
    assert "como categoria à parte" in answer
    assert "R$" not in answer


def test_the_status_and_the_doctor_cover_each_house(houses):
    sources = json.loads(shell(houses, "status", "--json").out)["sources"]
    findings = shell(houses, "doctor").out
    for house, served in houses.served.items():
        assert sources[house]["total_cents"] == total(served.rows)
        assert re.search(rf"ok +{house}\b.* rows read for 2026-0[67]", findings)


@pytest.mark.parametrize("line", ["/mapa alepe", "/parecidos {member}"])
def test_a_house_without_named_categories_has_no_spending_profiles(houses, line):
    answer = houses.says(line.format(member=houses.served["alepe"].rows[0].name), chat=10)
    assert "Não desenho perfis de gasto" in answer


@pytest.mark.parametrize("line", ["/gastos 2026", "/ranking categorias alepe", "/comparar almg x alepe"])
def test_unnamed_categories_are_not_passed_off_as_other_spending(houses, line):
    assert "ALEPE publica só o número de cada categoria" in houses.says(line, chat=10)


@pytest.mark.parametrize("command", ["/gastos", "/perfil", "/alertas"])
def test_having_no_cases_says_when_a_house_gives_little_to_examine(houses, command):
    flagged, *rows = houses.served["alepe"].rows
    member = next(row.name for row in rows if row.name != flagged.name)
    assert "examino pouco" in houses.says(f"{command} {member}", chat=10)


def test_a_states_total_names_the_only_house_that_sits_for_it(houses):
    assert "ALMG · Minas Gerais" in houses.says("/gastos MG", chat=10)


def test_a_ranking_offers_no_grouping_that_its_house_cannot_split(houses):
    labels = {key.label for row in houses.ask("/ranking alepe", chat=10).keyboard for key in row}
    assert "Partidos" in labels
    assert not labels & {"Estados", "Categorias"}


def test_a_chart_does_not_call_monthly_sums_bills(houses):
    chart = houses.ask("/fornecedor Locadora Exemplo cmsp", chat=10).chart
    assert "soma mensal típica" in chart.data["title"]


def test_a_signal_that_a_house_cannot_support_is_not_reported_as_no_cases(houses):
    assert "não é calculado" in houses.says("/alertas duplicadas cmsp", chat=40)
    assert "não é calculado" not in houses.says("/alertas duplicadas almg", chat=40)


def test_a_party_answers_to_its_usual_name_however_a_house_spells_it(world):
    rows = made_up_rows("alego", members=2)
    rows = [replace(row, party="UB" if row.account == rows[0].account else "UNIAO") for row in rows]
    world.load("alego", *replies_of("alego", rows[: len(rows) // 2]).values())
    assert "Total: R$" in world.says("quanto o União Brasil gastou em 2026")
    world.load("alego", *replies_of("alego", rows).values())
    assert re.search(r"(UB|UNIAO): 2", world.says("/start bancadas"))
