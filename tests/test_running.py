import json
import os
import subprocess
import sys
import time
import zipfile

import pytest

from bot.app.backups import daily
from bot.app.health.logbook import Logbook, Run
from bot.cli.demo.files import expense_files
from bot.notify import fanout
from bot.service import supervisor
from store.months import DAY
from tests import faults
from tests.botapi import TOKEN
from tests.data import DATA, ROOT
from tests.files import camara
from tests.operating import shell, workers_of
from tests.world import CAMARA, NOWHERE, needs_real_data, until


def last_run(world):
    return Logbook.read(world.home.path).last_run


def real_2022():
    """The file, the file with an inflated hotel bill, and the names of its deputy and of another."""
    with zipfile.ZipFile(DATA / "mirror" / CAMARA[1:]) as archive:
        content = archive.read(archive.namelist()[0])
    rows = [line.split('";"') for line in content.decode().splitlines()[1:]]
    stays = [row for row in rows if row[8] == "14" and row[2] and row[20] == "6"]
    vendors = [row[13] for row in stays]
    bill = list(stays[vendors.index(max(sorted(set(vendors)), key=vendors.count))])
    bill[14], bill[17], bill[19], bill[29], bill[30] = (
        "987654",
        "4380",
        "4380",
        "9999999",
        'https://example.org/9999999.pdf"',
    )
    other = next(row for row in stays if row[2] != bill[2])
    return content, content + '";"'.join(bill).encode() + b"\n", bill[0][1:], other[0][1:]


def test_the_service_pushes_a_new_bill_once_though_it_is_killed_and_restarted(
    followed, portal, api, inflated
):
    portal.files |= expense_files(inflated)
    with followed.running(api, poll_seconds=DAY) as process:
        api.wait(lambda: api.texts(1, "🔎"), 90)
        assert "already running" in shell(followed, "run").error
        until(lambda: last_run(followed))
        process.kill()
    with followed.running(api, poll_seconds=DAY) as process:
        api.ask(1, "/status")
    assert (process.returncode, len(api.texts(1, "🔎")), api.rejected) == (0, 1, [])
    assert TOKEN not in followed.log.read_text()
    assert daily.copies(followed.home.path)


@pytest.mark.slow
@needs_real_data
def test_the_service_runs_from_nothing_on_a_real_file_and_a_restart_repeats_nothing(world, portal, api):
    before, after, name, other = real_2022()
    portal.files[CAMARA] = before
    with world.running(api) as process:
        until(lambda: world.rows("id"))
        assert "seguindo" in api.ask(1, f"/seguir {name}").text
        assert "seguindo" in api.ask(2, f"/seguir {other}").text
        until(lambda: last_run(world))
        portal.files[CAMARA] = after
        api.wait(lambda: api.texts(1, "🔎"), 90)
        assert "already running" in shell(world, "run").error
        assert "Total:" in shell(world, "ask", f"/gastos {name}").out
    assert process.returncode == 0
    with world.running(api):
        earlier = last_run(world)
        until(lambda: last_run(world) != earlier)
        api.ask(1, "/status")
    [alert] = api.texts(1, "🔎")
    assert "R$ 4.380,00" in alert.text
    assert "× o valor típico desse fornecedor" in alert.text
    assert alert.buttons["Nota fiscal"].startswith("https://example.org/")
    assert (len(api.texts(1)), len(api.texts(2)), api.rejected) == (3, 1, [])
    assert TOKEN not in world.log.read_text()


@pytest.mark.slow
def test_every_fault_with_a_kill_after_it_loses_nothing_and_doubles_nothing(world, api):
    counts = faults.Year(world, api, seed=1, weeks=len(faults.FAULTS)).run(faults.FAULTS)
    assert counts["pushed"] + counts["in a digest"] == faults.CHATS_PER_DEPUTY * len(faults.FAULTS)
    assert not any(counts[name] for name in faults.FAILURES), counts


def test_an_alert_counts_as_lost_unless_its_push_or_its_own_line_in_a_digest_came(
    watched, inflate, api, deputy
):
    pushed, listed, unlisted = followers = range(1, 4)
    for chat in followers:
        watched.ask(f"/seguir {deputy['name']}", chat)
    for chat in (listed, unlisted):
        watched.ask("/ajustes pushes 0", chat)
    inflate()
    [case] = [case for case in watched.cases() if case["amount_cents"] == 438_000]
    watched.ask(f"/caso {case['id']} descartar", unlisted)
    with watched.on_telegram(api):
        fanout.fan_out(watched.home, time.time())
        api.wait(lambda: api.texts(pushed))
        fanout.queue_digests(watched.home, time.time() + 7 * DAY)
        api.wait(lambda: all(api.texts(chat, faults.DIGEST) for chat in followers))
    bill = faults.Bill(deputy["id"], deputy["name"], 438_000, followers)
    assert api.texts(unlisted, "R$ 4.380,00")  # Among the new expenses.
    assert [faults.fate(api.texts(chat), bill, case) for chat in followers] == [
        "pushed",
        "in a digest",
        "lost",
    ]


def test_a_hung_worker_is_stopped_and_reported_and_none_outlives_the_bot(watched):
    with watched.home.writer_lock(), watched.running(worker_seconds=1) as process:
        assert "without finishing" in until(lambda: last_run(watched)).failure
        [worker] = until(lambda: workers_of(process))
    assert "worker: failed" in shell(watched, "status", "--check").error
    with pytest.raises(ProcessLookupError):
        os.kill(worker, 0)


def test_a_poll_is_due_soon_if_the_last_reached_nothing_and_at_once_if_the_clock_went_back(watched):
    def is_due(seconds, is_first=False):
        run = Run(watched.now, supervisor.plan(watched.home, watched.now))
        return supervisor.is_due(watched.home, run, watched.now + seconds, is_first=is_first)

    for mirror, expected in ((watched.portal.url, [False, False, False]), (NOWHERE, [False, True, True])):
        watched.configure(mirror=mirror)
        watched.poll()
        assert [is_due(60), is_due(16 * 60), is_due(60, is_first=True)] == expected
        assert is_due(-DAY)


def test_rebuilding_keeps_the_cases_and_sends_nothing(watched, inflate):
    watched.ask("/seguir camara")
    inflate()
    assert watched.pushes()
    before = watched.cases(), watched.says("/ranking")
    watched.db.execute("DELETE FROM cells")
    assert shell(watched, "rebuild").status == 0
    assert (watched.cases(), watched.says("/ranking"), watched.pushes()) == (*before, [])


def test_a_full_disk_loses_nothing_and_is_recovered_from(watched, portal, parliament):
    before = watched.rows()
    portal.files |= expense_files(parliament.expenses(2022, 12, 20))
    watched.db.execute(f"PRAGMA max_page_count = {watched.db.value('PRAGMA page_count')}")
    assert "disk is full" in watched.poll()[0].detail
    assert watched.rows() == before
    watched.db.execute("PRAGMA max_page_count = 1000000")
    assert watched.poll()[0].state == "ok"


def test_a_rejected_token_is_one_clear_line_without_the_token(world, api):
    wrong = "987654321:another-made-up-token-0123456789abc"
    done = shell(world, "run", telegram_token=wrong, telegram_url=api.url)
    assert (done.status, done.error.count("\n")) == (1, 1)
    assert "rejected the bot token" in done.error
    assert wrong not in done.out + done.error


def test_without_a_token_run_refuses_a_home_with_telegram_subscribers(watched):
    watched.ask("/seguir camara", chat=5)
    assert "has Telegram subscribers" in shell(watched, "run").error


@pytest.mark.slow
def test_with_no_portal_run_says_so_and_points_to_the_demo(world):
    with world.running(mirror=NOWHERE):
        until(lambda: "make demo" in world.log.read_text())
    assert "Traceback" not in world.log.read_text()


def test_the_terminal_chat_presses_buttons_and_gets_its_own_alerts(watched, inflate, deputy):
    watched.ask("/seguir camara", chat=5)
    assert "seguindo" in shell(watched, "chat", typed=f"/seguir {deputy['name']}\n1\n").out
    inflate()
    assert shell(watched, "chat").out.count("🔎") == 1
    assert len(watched.pushes()) == 1


def test_scripts_get_the_documented_json(watched, history):
    status = json.loads(shell(watched, "status", "--json").out)["sources"]
    assert (status["camara"]["rows"], status["camara"]["total_cents"]) == (
        len(history),
        round(history["vlrLiquido"].sum() * 100),
    )
    assert status["camara-votes"]["rows"] == watched.db["ballots"].count
    [case] = json.loads(shell(watched, "cases", "--json", "--limit", 1).out)
    assert {
        "id",
        "house",
        "legislator_id",
        "legislator",
        "vendor_id",
        "signals",
        "amount_cents",
        "rows",
        "documents",
    } <= case.keys()
    positions = json.loads(shell(watched, "export", "positions", "--json").out)
    assert {"legislator_id", "legislator", "party", "x", "y", "z"} <= positions[0].keys()
    lines = shell(
        watched, "export", "expenses", "--lang", "en", "--house", "camara", "--year", 2022
    ).out.splitlines()
    assert (len(lines), "net_value" in lines[0], '"Lodging"' in "".join(lines)) == (
        len(history) + 1,
        True,
        True,
    )


def test_cases_say_when_an_import_is_not_scored_yet(world):
    world.load("camara", camara({}))
    assert "run `caramelo score`" in shell(world, "cases").error
    world.score()
    assert shell(world, "cases").error == ""


def test_quick_commands_load_no_heavy_library(watched):
    watched.environment = lambda usual=watched.environment: usual() | {"PYTHONPROFILEIMPORTTIME": "1"}
    loaded = {line.split()[-1] for line in watched.cli("ask", "/alertas").stderr.splitlines()}
    assert "pandas" in loaded
    assert not loaded & {"torch", "sklearn", "matplotlib", "telegram", "scipy"}


def test_the_drawing_process_loads_no_pandas():
    code = "import sys; from bot.chat.charts import kinds; kinds(); print('pandas' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True) == "False\n"
