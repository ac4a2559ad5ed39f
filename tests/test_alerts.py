import shutil
from datetime import UTC, datetime

import pandas as pd
import pytest

from bot.cli.demo.files import expense_csv, expense_files, vote_files
from bot.cli.demo.parliament import Parliament, with_bill
from bot.notify import fanout
from store.chats.chats import Chat
from store.months import DAY
from tests.files import alesp
from tests.test_polling import ALESP_OLD
from tests.world import FUEL, LODGING, MEALS, PUBLICITY, YEAR, World


def edited(rows, **fields):
    return pd.concat([rows.iloc[:-1], rows.iloc[-1:].assign(**fields)])


def test_a_new_inflated_bill_is_pushed_once_to_its_followers_alone(followed, inflate, inflated, parliament):
    followed.ask(f"/seguir {parliament.members['txNomeParlamentar'][1]}", chat=2)
    inflate()
    [parcel] = followed.deliver()
    assert parcel.chat.address == 1
    assert "R$ 4.380,00" in parcel.reply.text
    assert "× o valor típico desse fornecedor" in parcel.reply.text
    assert parcel.reply.keyboard[0][0].url.endswith(f"{inflated['ideDocumento'].iloc[-1]}.pdf")
    followed.publish(with_bill(inflated, parliament.members["ideCadastro"][5], MEALS, 50))
    assert followed.deliver() == []


def test_overlapping_subscriptions_give_one_message(followed, inflate, inflated, deputy):
    for target in (deputy["party"], deputy["state"], "camara", inflated["txtCNPJCPF"].iloc[-1]):
        assert "seguindo" in followed.says(f"/seguir {target}")
        assert "seguindo" in followed.says(f"/seguir {target}", chat=10 + len(target))
    inflate()
    chats = [parcel.chat.address for parcel in followed.deliver()]
    assert len(chats) == len(set(chats)) == 5


def test_history_never_pushes(world, inflated, history, deputy):
    world.load("camara", expense_csv(history.head(400)))
    world.ask("/seguir camara")
    world.load("camara", expense_csv(inflated))
    world.score()
    assert world.cases("vendor_price")
    world.publish(history)
    world.publish(inflated)  # Restored.
    world.publish(with_bill(inflated, deputy["id"], MEALS, 3000, numMes=1))  # Seven months behind.
    assert len(world.cases("vendor_price")) == 2
    assert world.pushes() == []


def test_a_backfill_of_settled_months_is_no_news(world, history, deputy):
    world.publish(history[history["numSubCota"] != FUEL])
    world.ask("/seguir camara")
    world.publish(with_bill(history, deputy["id"], FUEL, 3500))
    assert world.cases("vendor_price")
    assert world.pushes() == []


def test_the_first_file_of_a_new_year_is_news_for_a_source_already_polled(followed, parliament, deputy):
    followed.now = datetime(2099, 1, 20, tzinfo=UTC).timestamp()
    followed.configure(years=(YEAR, 2099))
    followed.publish(with_bill(parliament.expenses(2099, 1, 20), deputy["id"], LODGING, 4380))
    assert [text for text in followed.pushes() if "R$ 4.380,00" in text]


def test_a_subscription_gets_no_alert_from_before_it(watched, inflate, deputy):
    inflate()
    watched.ask(f"/seguir {deputy['name']}")
    assert watched.deliver() == []


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        (lambda rows: rows.iloc[:-1], ["não consta mais no arquivo", "O caso foi retirado"]),
        (lambda rows: edited(rows, vlrLiquido=3900), ["de R$ 4.380,00 para R$ 3.900,00", "continua de pé"]),
        (lambda rows: edited(rows, txtCNPJCPF="11222333000181"), ["outro fornecedor"]),
        (
            lambda rows: pd.concat([rows, rows.tail(1).assign(vlrLiquido=0, vlrRestituicao=4380)]),
            ["devolvidos R$ 4.380,00", "retirado"],
        ),
        (lambda rows: edited(rows, txtFornecedor="HOTEL EXEMPLO"), []),
    ],
    ids=["removed", "amount", "vendor", "repaid", "respelled"],
)
def test_whoever_got_an_alert_gets_its_correction(followed, inflate, inflated, deputy, change, expected):
    inflate()
    followed.deliver()
    followed.ask("/parar tudo sim")
    followed.ask(f"/seguir {deputy['name']}", chat=2)
    followed.publish(change(inflated))
    parcels = followed.deliver()
    assert [(parcel.chat.address, parcel.item.kind) for parcel in parcels] == [(1, "correction")] * bool(
        expected
    )
    assert all(words in parcels[0].reply.plain for words in expected)


def test_an_alert_withdrawn_before_it_is_sent_is_never_sent(followed, inflate, deflate):
    inflate()
    fanout.fan_out(followed.home, followed.now)
    deflate()
    assert followed.deliver() == []


def test_an_alesp_sum_that_grows_is_no_correction(world, portal):
    world.configure(sources=("alesp",))
    usual = [
        {"Matricula": str(300_002 + n % 10), "Mes": str(1 + n // 10), "Valor": str(200 + n)}
        for n in range(40)
    ]
    sent = []
    for amount in ("210", "5000", "5200"):
        portal.files[ALESP_OLD] = alesp(*usual, {"Valor": amount})
        world.poll()
        world.score()
        world.ask("/seguir alesp")
        sent.append(world.pushes())
    assert [len(texts) for texts in sent] == [0, 1, 0]
    assert "soma do mês" in sent[1][0]


@pytest.mark.slow
def test_a_lasting_tie_is_pushed_again_only_when_it_doubles(followed, history, deputy):
    rows, counts = history, []
    for number in range(1, 13):
        firm = {
            "txtCNPJCPF": "11222333000181",
            "txtNumero": number,
            "numMes": min(2 + number, 8),
            "datEmissao": f"2022-08-{number:02}",
        }
        rows = with_bill(rows, deputy["id"], PUBLICITY, 12_000 + 11 * number, **firm)
        if number in (6, 7, 12):
            followed.publish(rows)
            counts.append(len([text for text in followed.pushes() if "11.222.333" in text]))
    assert counts == [1, 0, 1]


def test_five_pushes_a_day_go_best_first_and_the_rest_wait_for_the_digest(watched, history, parliament):
    watched.ask("/seguir camara")
    repeats = history[(history["numMes"] > 5) & (history["numSubCota"] == PUBLICITY)]
    repeats = repeats.drop_duplicates("ideCadastro").head(4).assign(ideDocumento=range(1, 5))
    rows = pd.concat([history, repeats], ignore_index=True)
    for member, code in zip(parliament.members["ideCadastro"][7:11], [LODGING, MEALS] * 2, strict=True):
        rows = with_bill(rows, member, code, 4000 + member % 100)
    watched.publish(rows)
    pushed = [parcel.item for parcel in watched.deliver()]
    waiting = list(watched.home.chats.query("SELECT priority, subject FROM outbox WHERE state = 'deferred'"))
    assert len(pushed) == 5
    assert min(item.priority for item in pushed) >= max(row["priority"] for row in waiting)
    [digest] = watched.digests()
    doubts = [watched.db["cases"].get(row["subject"])["doubt_cents"] for row in waiting]
    assert all(f"{cents // 100 % 1000},{cents % 100:02}" in digest for cents in doubts)


def test_settings_hold_pushes_back_and_nights_are_silent(followed, inflate, deputy):
    for chat, setting in {2: "pushes 0", 3: "minimum 5000", 4: "zone Asia/Tokyo"}.items():
        followed.ask(f"/seguir {deputy['name']}", chat)
        followed.ask(f"/ajustes {setting}", chat)
    inflate()
    followed.now += (4 * 3600 - followed.now) % DAY  # 04:00 UTC.
    assert {
        parcel.chat.address: parcel.is_silent for parcel in followed.deliver() if parcel.item.kind == "alert"
    } == {1: True, 4: False}


def test_a_push_of_unknown_outcome_is_not_repeated_but_listed(followed, inflate):
    inflate()
    assert len(followed.pushes("unknown")) == 1
    assert followed.pushes() == []
    assert "R$ 4.380,00" in followed.digests()[0]


def test_a_digest_covers_what_arrived_since_the_last_confirmed_one(followed, inflated, parliament):
    followed.publish(with_bill(inflated, parliament.members["ideCadastro"][1], MEALS, 2000))
    [lost], [first], [second] = followed.digests("unknown"), followed.digests(), followed.digests()
    assert "Despesas novas: R$ 4.380,00 em 1 registro" in lost
    assert "Despesas novas: R$ 4.380,00 em 1 registro" in first
    assert parliament.members["txNomeParlamentar"][1] not in first
    assert "Nenhum caso novo" in second
    assert "costuma gastar" in second


def test_after_downtime_one_digest_is_sent_and_stale_pushes_fold_into_it(followed, inflate):
    inflate()
    followed.now += 30 * DAY
    [parcel] = followed.deliver()
    assert parcel.item.kind == "digest"
    assert "R$ 4.380,00" in parcel.reply.plain
    assert followed.deliver() == []


def test_a_digest_keeps_its_local_hour_across_daylight_saving():
    chat = Chat(1, digest_day=6, digest_hour=1, zone="America/New_York")
    first = fanout.next_digest(chat, datetime(2026, 10, 27, tzinfo=UTC).timestamp())
    assert datetime.fromtimestamp(first, UTC) == datetime(2026, 11, 1, 5, tzinfo=UTC)
    assert fanout.next_digest(chat, first + 3600) == first + 7 * DAY + 3600


@pytest.mark.parametrize("is_rebuilt", [pytest.param(False, marks=pytest.mark.slow), True])
def test_restored_or_rebuilt_records_neither_repeat_nor_strand_alerts(
    followed, inflate, inflated, portal, deputy, tmp_path, is_rebuilt
):
    followed.home.back_up(copy := tmp_path / "copy")
    inflate()
    assert len(followed.pushes()) == 1
    followed.home.back_up(tmp_path / "later")
    shutil.copy(tmp_path / "later/chats.db", copy)
    if is_rebuilt:
        (copy / "records.db").unlink()
    restored = World(copy, portal)
    restored.now = followed.now + 60
    restored.publish(inflated)
    assert restored.pushes() == []
    restored.publish(with_bill(inflated, deputy["id"], MEALS, 2000))
    assert ["R$ 2.000,00" in text for text in restored.pushes()] == [True]


def test_a_surprising_vote_is_pushed_to_those_who_asked_and_told_in_the_digest(world, portal):
    world.configure(sources=("camara-votes",))
    parliament = Parliament(7, 80)
    portal.files |= vote_files(parliament.roll_calls(YEAR, 90), YEAR)
    world.poll()
    world.score()
    tables = parliament.roll_calls(YEAR, 93)
    ballots = tables["votacoesVotos"]
    party = (
        ballots[ballots["idVotacao"] == ballots["idVotacao"].iloc[-1]]
        .groupby("deputado_siglaPartido")
        .filter(lambda own: len(own) > 6 and own["voto"].nunique() == 1)
    )
    rebel = party[party["deputado_siglaPartido"] == "PIMA"].iloc[0]
    ballots.loc[rebel.name, "voto"] = "Sim" if rebel["voto"] == "Não" else "Não"
    for chat in (1, 2):
        world.ask(f"/seguir {rebel['deputado_nome']}", chat)
    world.ask("/ajustes votes 1")
    portal.files |= vote_files(tables, YEAR)
    world.poll()
    world.score()
    [parcel] = [parcel for parcel in world.deliver() if parcel.item.kind == "vote"]
    assert parcel.chat.address == 1
    assert f"maioria do {rebel['deputado_siglaPartido']}: {rebel['voto']}" in parcel.reply.plain
    assert ["Voto inesperado" in text and "3 votações" in text for text in world.digests()] == [True, True]


def test_a_quarter_of_days_gives_one_digest_a_week(followed):
    days = []
    for day in range(13 * 7):
        followed.now += DAY
        days += [day for parcel in followed.deliver() if parcel.item.kind == "digest"]
    assert days == list(range(days[0], 13 * 7, 7))
    assert days[0] < 7


@pytest.mark.slow
def test_a_year_across_new_year_and_a_new_legislature_gives_52_digests_and_no_flood(world, portal):
    old, new = Parliament(3, 16), Parliament(4, 16)
    new.members["ideCadastro"] += 8  # Half the seats change hands.
    world.configure(years=(2026, 2027))
    world.now = datetime(2026, 8, 5, 12, tzinfo=UTC).timestamp()
    published, pushes, weekly = None, [], []
    for _ in range(52 * 7):
        today = datetime.fromtimestamp(world.now, UTC)
        if (today.year, today.month) != published:
            published = today.year, today.month
            rows = old.expenses(today.year, today.month, 15)
            if today.year == 2027:
                rows = pd.concat(
                    [rows[rows["numMes"] == 1], new.expenses(2027, today.month, 15).query("numMes > 1")]
                )
            portal.files |= expense_files(rows)
            world.poll()
            world.score()
            for chat, target in enumerate(["camara", "PFIC", "camara:900010"], 1):
                world.ask(f"/seguir {target}", chat)
        world.now += DAY
        for parcel in world.deliver():
            (weekly if parcel.item.kind == "digest" else pushes).append(parcel)
    assert [sum(parcel.chat.address == chat for parcel in weekly) for chat in (1, 2, 3)] == [52] * 3
    assert max(len(parcel.reply.plain) for parcel in weekly) < 2000
    assert len([parcel for parcel in pushes if parcel.chat.address == 1]) <= 12
