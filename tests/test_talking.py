"""Conversations in plain words: the profile, the short memory, places, groups and inline mode."""

import csv
import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from bot.answers.directory import directory
from bot.app.home import MOST_CACHED
from bot.chat.conversation import figures, is_slow, refresh_names
from store.chats import memories
from tests.files import camara
from tests.operating import shell

GROUP, MEMBER = -1001, 12
BOT = "caramelo_test_bot"


def stored(world):
    world.home.chats.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()
    return (world.home.path / "chats.db").read_bytes()


def test_a_bare_name_opens_a_profile_whose_figures_are_the_commands(watched, deputy):
    card = watched.ask(deputy["name"].lower())
    spending = figures(watched.home, f"/gastos {deputy['name']}", watched.now)["answer"]
    monthly = f"{round(spending['rate']['cents'] / 100):,}".replace(",", ".")
    for part in (deputy["party"], f"R$ {monthly} por mês", "Votou em", "maioria do seu partido", "caso"):
        assert part in card.plain
    assert f"camara.leg.br/deputados/{deputy['id']}" in card.plain
    assert "seguindo" in watched.says(card.keyboard[0][0].command)


def test_two_legislators_votes_are_compared_without_their_spending(watched, parliament):
    one, other = parliament.members["txNomeParlamentar"][:2]
    alike = watched.says(f"{one} e {other} votam igual?")
    share = next(line for line in alike.splitlines() if line.startswith("Votos: iguais em"))
    assert share in watched.says(f"/comparar {one} x {other}")
    assert "R$" not in alike


def test_a_states_quota_is_given_with_the_month_that_it_dates_from(watched):
    assert "Câmara, AC: R$ 57.359,87 por mês a partir de mar/2026" in watched.says(
        "qual o limite da cota no Acre?"
    )


def test_the_names_outlive_a_full_cache_and_the_opening_of_the_registry(world):
    world.home.close()
    people = directory(world.home)
    assert world.home.registry
    for key in range(MOST_CACHED + 1):
        world.home.cached(str(key), list)
    assert directory(world.home) is people


def test_names_read_ahead_by_one_thread_serve_another_until_the_records_change(world):
    def in_a_thread():
        with ThreadPoolExecutor(1) as pool:
            return pool.submit(directory, world.home).result()

    refresh_names(world.home, world.now)
    people = directory(world.home)
    assert in_a_thread() is people
    world.load("camara", camara({}))
    assert (people.members, len(in_a_thread().members)) == ([], 1)


def test_a_days_receipts_and_those_within_amounts_are_the_files(watched, deputy):
    name = deputy["name"]
    year = watched.home.records.value("SELECT max(year) FROM payees")
    everything = watched.ask(f"/exportar {name} {year}").file.content.decode("utf-8-sig")
    rows = list(csv.DictReader(everything.splitlines(), delimiter=";"))
    amounts = sorted(float(row["valor_liquido"].replace(",", ".")) for row in rows)
    floor, day = int(amounts[len(amounts) // 2]), rows[0]["data"]
    for question, count in (
        (f"notas de {name} acima de {floor} reais em {year}", sum(amount >= floor for amount in amounts)),
        (
            f"notas de {name} abaixo de {floor} reais em {year}",
            sum(0 < amount <= floor for amount in amounts),
        ),
        (f"o que {name} gastou em {day}?", sum(row["data"] == day for row in rows)),
    ):
        reply = watched.ask(question)
        assert f"\n{count} registro" in reply.plain
        assert f"\n{count} registro" in watched.says(reply.keyboard[-1][0].command)
    assert "Não encontrei registros assim" in watched.says(f"notas de {name} acima de 9 milhões")


def test_a_region_is_the_sum_of_its_states_and_can_be_followed(watched, deputy):
    def total(place):
        return figures(watched.home, f"/gastos {place}", watched.now)["answer"]["total"].get("cents", 0)

    assert total("nordeste") == total("SE") != total("sudeste") == total("SP")
    assert "Sergipe" in watched.says("qual estado do nordeste falta mais?")
    assert "seguindo Nordeste" in watched.says("quero seguir o nordeste")
    assert {person.state for person in directory(watched.home).followed(["state:Nordeste"])} == {"SE"}


def test_a_ranking_counts_those_within_its_amounts(watched):
    entries = figures(watched.home, "/ranking total", watched.now)["answer"]["entries"]
    floor = entries[2]["cents"] // 100
    assert "ou mais: 3." in watched.says(f"quantos deputados gastaram mais de {floor} reais?")


def test_benches_are_counted_and_a_members_parties_listed(watched, deputy):
    mates = [one for one in directory(watched.home).where("camara", deputy["party"]) if one.is_sitting]
    assert f"• {deputy['party']}: {len(mates)}\n" in watched.says("qual partido tem mais deputados?") + "\n"
    assert f"• {deputy['party']}: " in watched.says(f"{deputy['name']} mudou de partido?")


def test_a_question_that_asks_why_is_told_that_the_records_do_not_say(watched, deputy):
    assert "não dizem o motivo" in watched.says(f"por que {deputy['name']} faltou?")


def test_a_town_lists_its_states_legislators_and_a_tap_opens_a_profile_without_following(watched, deputy):
    assert deputy["state"] == "SE"
    listed = watched.ask("sou de Aracaju")
    button = next(key for row in listed.keyboard for key in row if deputy["name"] in key.label)
    assert "Aracaju · Sergipe" in listed.plain
    assert watched.says(button.command).startswith(f"👤 {deputy['name']}")
    assert "não segue ninguém" in watched.says("quem eu sigo?")


def test_a_follow_up_works_after_a_sentence_or_a_command_and_only_in_that_chat(watched, deputy):
    for chat, first in (
        (1, f"quanto {deputy['name']} gastou com hotel"),
        (2, f"/gastos {deputy['name']} hotel"),
    ):
        watched.ask(first, chat)
        heading = watched.says("e em março de 2022?", chat).splitlines()[0]
        assert (deputy["name"] in heading, "Hospedagem · mar/2022" in heading) == (True, True)
    assert deputy["name"] not in watched.says("e em março de 2022?", 3)


def test_the_memory_expires_and_is_then_deleted(watched, deputy):
    watched.ask(deputy["name"])
    watched.now += memories.LIFETIME_SECONDS + 1
    watched.ask(deputy["name"], 2)
    assert watched.home.chats.column("SELECT address FROM memories") == [2]
    assert "De qual parlamentar?" in watched.says("quanto ela gastou?")


def test_no_word_of_a_message_is_stored_and_erasing_asks_first_and_takes_the_memory(watched, deputy):
    for text in (f"{deputy['name']} gastou quanto zabumbando", "votação sobre zabumbas", "/votacao zabumba"):
        watched.ask(text)
    assert (b"zabumb" in stored(watched), f"camara:{deputy['id']}".encode() in stored(watched)) == (
        False,
        True,
    )
    assert "Confirma?" in watched.says("apaga meus dados")
    assert "Apaguei tudo" in watched.says("sim")
    assert f"camara:{deputy['id']}".encode() not in stored(watched)


@pytest.mark.parametrize("wish", ["parar de receber mensagens", "/parar tudo"])
def test_unfollowing_everything_waits_for_a_yes_that_comes_next(followed, deputy, wish):
    assert "Quer parar" in followed.says(wish)
    followed.ask("o que é a cota?")
    followed.ask("sim")
    assert deputy["name"] in followed.says("quem eu sigo")
    followed.ask("cancelar tudo")
    assert "não segue mais ninguém" in followed.says("sim")


def test_a_comparison_too_long_for_a_button_still_has_buttons_until_the_chat_is_erased(watched, deputy):
    ref, left_out = f"camara:{deputy['id']}", "sem hotel sem correios sem taxi sem telefone sem consultoria"
    year = watched.home.records.value("SELECT max(year) FROM payees")
    reply = watched.ask(
        f"/comparar {ref} {left_out} {year} x {deputy['party']} sem passagens sem cursos {year}"
    )
    [long_one, *_] = [key.command for row in reply.keyboard for key in row if " =" in key.command]
    assert "sem Consultoria" in watched.says(long_one)
    watched.ask("/apagar sim")
    assert "botão é antigo" in watched.says(long_one)


def test_a_follow_up_does_not_go_back_past_a_name_that_was_not_found(watched, deputy):
    watched.ask(f"gastos de {deputy['name']}")
    watched.ask("quanto o Neymar gastou?")
    assert "De qual parlamentar" in watched.says("e ele gasta muito?")


def test_two_things_are_followed_with_one_sentence(watched):
    assert watched.says("seguir a Bahia e o Ceará").count("Você está seguindo") == 2
    assert all(state in watched.says("quem eu sigo") for state in ("Bahia", "Ceará"))


def test_a_new_question_is_not_taken_for_the_answer_that_a_command_awaits(watched, deputy):
    watched.ask("/seguir")
    assert "Total:" in watched.says(f"quanto {deputy['name']} gastou?")
    watched.ask("/seguir")
    assert "está seguindo" in watched.says(f"a deputada {deputy['name']}")


def test_english_is_answered_in_english_until_the_chat_has_a_language(watched, deputy):
    assert "Largest vendors" in watched.says(f"how much did {deputy['name']} spend?")
    watched.ask("fala português")
    assert "Maiores fornecedores" in watched.says(f"how much did {deputy['name']} spend?")


def test_someone_with_no_expenses_is_not_said_to_have_no_cases(watched, deputy):
    assert "não há o que examinar" in watched.says(f"tem algum caso de {deputy['name']} em 2015?")


def test_a_company_is_found_inside_a_sentence(watched):
    assert "Quem pagou" in watched.says("quanto o Hotel Exemplo Nenhures recebeu?")


def test_the_shell_reads_sentences_and_follows_them_up(watched, deputy):
    shell(watched, "ask", f"quanto {deputy['name']} gastou com gasolina", "--json")
    asked = json.loads(shell(watched, "ask", "e com hotel?", "--json").out)
    assert (asked["command"], asked["question"]["category"]) == ("spending", "lodging")
    assert (is_slow("me manda a planilha"), is_slow("quem gasta mais")) == (True, False)


@pytest.fixture
def online(unpaced, watched, api):
    with watched.on_telegram(api):
        yield watched
    assert api.rejected == []


def test_in_a_group_plain_words_are_read_only_when_the_bot_is_mentioned_or_replied_to(online, api, deputy):
    for unheard in (deputy["name"], f"@{BOT}_2 {deputy['name']}", f"fulano@{BOT} {deputy['name']}"):
        api.write(GROUP, unheard, user=MEMBER)
    answered = api.ask(GROUP, f"@{BOT.upper()}, quanto {deputy['name']} gastou?", user=MEMBER)
    assert "Total:" in answered.text
    own = {
        "message_id": answered.id,
        "date": 0,
        "chat": {"id": GROUP, "type": "supergroup"},
        "from": api.getMe({}),
    }
    assert (
        "Hospedagem" in api.ask(GROUP, "e com hotel?", user=MEMBER, reply_to_message=own).text.splitlines()[0]
    )
    assert "só administradores" in api.ask(GROUP, f"seguir @{BOT}", user=MEMBER).text
    assert len(api.texts(GROUP)) == 3


def test_inline_mode_offers_cards_whose_links_open_them_and_obeys_the_allow_list(online, api, deputy):
    case = online.cases()[0]["id"]
    offered = [api.type_inline(1, text) for text in (deputy["name"][:-2], case, "ciclovias")]
    profile, shared_case, roll_call = (answer["results"][0] for answer in offered)
    assert [answer["is_personal"] for answer in offered] == ["true"] * 3
    assert "não indica irregularidade" in shared_case["text"]
    for card, opening in ((profile, f"👤 {deputy['name']}"), (shared_case, "🔎"), (roll_call, "🗳")):
        link = card["reply_markup"]["inline_keyboard"][0][0]["url"]
        opened = online.says("/start " + link.removeprefix(f"https://t.me/{BOT}?start="))
        assert ("Dados d" in card["text"], opened.startswith(opening)) == (True, True)
    assert api.type_inline(1, f"{deputy['name']} ladrão")["results"] == []
    online.configure(allowed_chats=(2,))
    assert [bool(api.type_inline(user, deputy["name"])["results"]) for user in (1, 2)] == [False, True]
