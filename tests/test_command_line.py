"""Odd portals and odd files, as an operator meets them: through the commands alone."""

import gzip
import io
import json
import os
import subprocess
import sys
import time
from contextlib import suppress
from datetime import UTC, datetime

import pytest

from bot.cli.demo.files import expense_files
from bot.terminal import Terminal
from store.months import DAY
from tests.data import ROOT
from tests.files import alesp_portal, camara, senado
from tests.operating import imported, shell
from tests.test_addresses import changes, failing, next_year, sidra
from tests.test_polling import ALESP_NEW, SENADO_NEW, SENADO_OLD
from tests.world import CAMARA, YEAR


def held(world, source="camara", **settings):
    return json.loads(shell(world, "status", "--json", **settings).out)["sources"][source]


def exported(world):
    return json.loads(shell(world, "export", "expenses", "--json").out)


def bills(count, **fields):
    return [
        {"ideDocumento": str(number), "txtNumero": str(number)} | fields for number in range(1, count + 1)
    ]


def test_a_renumbered_year_is_no_removal_and_no_news(watched, portal, history):
    shell(watched, "ask", "/seguir camara")
    cases = shell(watched, "cases").out
    portal.files |= expense_files(history.assign(ideDocumento=history["ideDocumento"] + 7_000_003))
    assert "0 added, 0 edited, 0 removed" in shell(watched, "poll").out
    assert "0 new alerts" in shell(watched, "score").out
    assert shell(watched, "cases").out == cases
    assert json.loads(shell(watched, "export", "changes", "--json").out) == []


def test_a_hold_admits_only_the_file_that_was_held(world, portal, monkeypatch):
    def poll_after(days, rows):
        world.now += days * DAY
        portal.files[CAMARA] = camara(*bills(rows))
        shell(world, "poll")
        return held(world)["state"], held(world)["rows"]

    monkeypatch.setattr(time, "time", lambda: world.now)
    assert poll_after(0, 90) == ("ok", 90)
    assert poll_after(1, 65) == ("held", 90)
    assert poll_after(3, 3) == ("held", 90)
    assert poll_after(3, 3) == ("ok", 3)


def test_one_poll_under_a_clock_a_year_ahead_leaves_no_trace(world, portal, monkeypatch):
    def poll_after(days):
        world.now += days * DAY
        shell(world, "poll")
        return shell(world, "chat", typed="/seguir Fulana").out

    monkeypatch.setattr(time, "time", lambda: world.now)
    world.now = datetime(YEAR, 4, 1, tzinfo=UTC).timestamp()
    for rows, days in ((1, 0), (2, 365)):
        portal.files[CAMARA] = camara(*bills(rows))
        poll_after(days)
    poll_after(-364)
    assert str(YEAR + 1) not in shell(world, "ask", "/status").out + shell(world, "ask", "/gastos Fulana").out
    assert held(world)["changed_at"].startswith(f"{YEAR}-04-02")
    assert "Resumo da semana" in poll_after(12)
    assert "camara: stale" in shell(world, "status", "--check").error


@pytest.mark.parametrize(
    ("series", "cause"),
    [(sidra(6000, 6030, year=2023), "shares no month"), (sidra(0.25, 0.86, variable="63"), "variable 63")],
)
def test_a_series_that_would_spoil_the_price_index_is_refused(world, series, cause):
    assert imported(world, "ipca", changes(0.25, 0.86)).status == 0
    before = held(world, "ipca")
    done = imported(world, "ipca", series)
    assert (done.status, cause in done.error, held(world, "ipca")) == (1, True, before)


def test_rows_that_stray_into_the_year_before_count_once(world):
    this_year = bills(3, numMes="1")
    last_year = [
        row | {"ideDocumento": f"9{row['ideDocumento']}"} for row in bills(200, numAno=str(YEAR - 1))
    ]
    imported(world, "camara", camara(*last_year, *this_year))
    imported(world, "camara", camara(*this_year))
    assert len(exported(world)) == held(world)["rows"] == 203


@pytest.mark.parametrize("reply", [b"\xef\xbb\xbf<!DOCTYPE html><p>Erro", b"<?xml version='1.0'?><Error/>"])
def test_a_year_that_answers_with_a_page_is_reported_and_the_next_loads(world, portal, reply):
    portal.files |= {CAMARA: reply, next_year(CAMARA): camara({"numAno": str(YEAR + 1)})}
    done = shell(world, "poll", years=f"{YEAR}-{YEAR + 1}")
    assert (done.status, f"camara {YEAR}" in done.error, "ValueError" in done.error) == (1, True, False)
    assert list(held(world)["years"]) == [str(YEAR + 1)]


@pytest.mark.parametrize("reply", [b"<!DOCTYPE html><p>Erro", b'{"erro": "fora do ar"}'])
def test_an_unreadable_service_gives_way_to_the_file(world, portal, reply):
    portal.files |= {SENADO_NEW: reply, SENADO_OLD: senado({})}
    assert shell(world, "poll", sources="senado").status == 0
    assert held(world, "senado")["rows"] == 1


def test_the_poll_and_the_doctor_agree_that_a_year_is_not_published(world, portal, monkeypatch):
    year = datetime.now(UTC).year
    world.configure(sources=("alesp",), years=(year,))
    portal.files[ALESP_NEW] = alesp_portal({})
    monkeypatch.setattr("store.sources.alesp.expenses.read_table", None)
    polled, examined = shell(world, "poll"), shell(world, "doctor")
    assert (polled.status, "not published" in polled.out) == (0, True)
    assert (examined.status, "published" in examined.out) == (0, True), examined.out


def test_a_portal_that_answers_with_an_error_is_not_blamed_on_the_network(world, portal):
    portal.files |= dict.fromkeys([CAMARA, next_year(CAMARA)], failing(503))
    done = shell(world, "poll")
    assert ("503" in done.error, "network" in done.error) == (True, False)


def test_headers_that_never_end_meet_the_deadline(world, portal):
    def dawdle(request):
        with suppress(OSError):
            request.wfile.write(b"HTTP/1.1 200 OK\r\nX-Slow: ")
            for _ in range(200):
                request.wfile.write(b"a")
                time.sleep(0.05)

    portal.files[CAMARA] = dawdle
    assert "too slow" in shell(world, "poll", download_seconds=0.3).error


def test_a_gzip_file_with_odd_characters_loads_as_plain_text(world):
    odd = {"txtFornecedor": "Hotel\xa0\x1b[31mSão\x1b[0m\x00 João", "vlrLiquido": "１２.５", "numMes": "３"}
    assert imported(world, "camara", gzip.compress(camara(odd)), "Ano.csv.gz").status == 0
    assert "Hotel São João" in exported(world)[0].values()
    assert held(world)["total_cents"] == 1250


def test_a_fields_limit_is_in_characters(world):
    assert imported(world, "camara", camara({"txtTrecho": "ã" * 20_000})).status == 0
    assert "20,000 characters" in imported(world, "camara", camara({"txtTrecho": "ã" * 20_001})).error


def test_make_names_a_python_that_the_pinned_libraries_have_no_wheels_for(tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import sys; sys.version_info = (3, 15, 0)")
    command = ["make", "-f", ROOT / "Makefile", ".venv/bin/pip", f"PYTHON={sys.executable}"]
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert (done.returncode, "needs Python 3.11 to 3.14" in done.stderr) == (2, True)


def test_an_import_that_stops_says_that_the_rest_were_not_read(world, tmp_path):
    (tmp_path / "cut.zip").write_bytes(b"PK\x03\x04")
    (tmp_path / "good.csv").write_bytes(camara({}))
    done = shell(world, "import", "camara", tmp_path / "cut.zip", tmp_path / "good.csv")
    assert ("cut.zip" in done.error, "the files after it (1) were not imported" in done.error) == (True, True)


def test_the_terminals_greeting_is_in_its_chats_language(world, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("/quit\n"))
    monkeypatch.setattr("sys.stdin.isatty", lambda: True, raising=False)
    monkeypatch.setattr("bot.terminal.warm_up", lambda *_: None)
    terminal = Terminal(world.home, shown := io.StringIO())
    terminal.ask("/settings language en")
    terminal.converse()
    assert shown.getvalue().endswith("a button's number, or /quit.\n")
