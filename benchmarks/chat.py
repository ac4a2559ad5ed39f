"""Each command through `caramelo run` and the strict Bot API server, from the update to the reply."""

import random
import subprocess
import sys
import threading
import time
from collections import defaultdict
from contextlib import contextmanager
from itertools import count

import numpy as np

from benchmarks.bench import report
from bot.answers.directory import directory
from bot.app.health.logbook import Logbook
from bot.chat.command import commands
from bot.service import supervisor
from bot.telegram.pacing import OVERALL_GAP
from store.cases import cases
from tests.botapi import BotApi
from tests.world import until

ROUNDS = 20
CHANGING = {"follow", "unfollow", "forget"}
WITHOUT_ARGUMENTS = ["help", "following", "settings", "digest", "status", "forget", "about"]


def rounds(world, seed):
    """Every command once a round, with typed names, each time about someone else so that little is cached."""
    rng = random.Random(seed)
    people = [person for person in directory(world.home).members if person.seen_month]
    listed = cases.ranked(world.db, cases.Choice(), 500)
    companies = world.db.execute(
        """SELECT code, name FROM vendors JOIN (SELECT vendor, count(*) AS n FROM spending GROUP BY vendor)
        ON vendor = id WHERE NOT is_person ORDER BY n DESC LIMIT 300"""
    ).fetchall()
    bills = world.db.column("SELECT DISTINCT bill FROM roll_calls WHERE bill != ''") or ["PL 1/2022"]
    while True:
        one, other, case = *rng.sample(people, 2), rng.choice(listed).id
        wide = rng.choice([one.name, one.state, one.party, "camara"])
        arguments = dict.fromkeys(commands(), one.name)
        arguments |= dict.fromkeys(["spending", "receipts", "alerts", "changes", "votes"], wide)
        arguments |= dict.fromkeys(WITHOUT_ARGUMENTS, "")
        arguments |= {
            "start": one.state,
            "case": case,
            "request": case,
            "compare": f"{one.name} x {other.name}",
            "top": rng.choice([one.state, one.party, "fuel", "parties", "vendors", "growth", "loyalty"]),
            "vendor": rng.choice(rng.choice(companies)),
            "topics": rng.choice("2468"),
            "rollcall": rng.choice(bills),
        }
        yield one, arguments


def has_polled(world):
    last_run = Logbook.read(world.home.path).last_run
    return last_run and last_run.plan == supervisor.plan(world.home, time.time())


@contextmanager
def online(world, module="bot"):
    with BotApi() as api, world.running(api, module, poll_seconds=10**6) as process:
        assert api.is_polled.wait(60)
        until(lambda: has_polled(world), 600)
        yield api, process
    assert all("Too Many" in cause for _, cause in api.rejected), api.rejected


def latencies(world, api, lines, chats):
    texts, charts = defaultdict(list), defaultdict(list)
    for _, (person, arguments) in zip(range(ROUNDS), lines, strict=False):
        for command, argument in arguments.items():
            chat = next(chats)
            if command == "digest":
                world.ask(f"/follow {person.ref}", chat)
            time.sleep(OVERALL_GAP)  # Or it is the flood limit that is timed.
            started, seen = time.monotonic(), len(api.sent)
            texts[command].append(api.ask(chat, f"/{command} {argument}").at - started)
            reply = world.ask(f"/{command} {argument}", chat) if command not in CHANGING else None
            if reply and reply.file:
                api.attachment(chat, "sendDocument")
            if reply and reply.chart:
                api.attachment(chat, "sendPhoto")
                charts[command].append(api.sent[seen + 1].at - started)
    return texts, charts


@contextmanager
def rescoring(world):
    is_done = threading.Event()

    def rescore():
        while not is_done.is_set():
            command = ["nice", "-10", sys.executable, "-m", "bot", "score"]  # The worker's own niceness.
            subprocess.run(command, env=world.environment(), stdout=subprocess.DEVNULL, check=True)

    (thread := threading.Thread(target=rescore)).start()
    yield
    is_done.set()
    thread.join()


def summary(by_command):
    p95 = {name: 1000 * np.percentile(times, 95) for name, times in by_command.items()}
    slowest = ", ".join(f"/{name} {p95[name]:.0f}" for name in sorted(p95, key=p95.get)[:-5:-1])
    overall = 1000 * np.percentile(np.concatenate(list(by_command.values())), 95)
    return f"p95 {overall:4.0f} ms; slowest: {slowest}"


def run(bench):
    for size in bench.sizes_to_try_commands_on():
        with bench.loaded(size) as world, online(world) as (api, _):
            lines, chats = rounds(world, bench.seed), count(time.time_ns() // 1000)
            api.ask(1, "/top")  # The first chart loads matplotlib.
            api.attachment(1, "sendPhoto")
            measured = {"idle": latencies(world, api, lines, chats)}
            with rescoring(world):
                measured["rescoring"] = latencies(world, api, lines, chats)
        assert not api.rejected, api.rejected  # A retried reply would spoil the timings.
        for state, (texts, charts) in measured.items():
            report(f"{size}, {state}: text", summary(texts))
            report(f"{size}, {state}: chart", summary(charts))
