"""The chat process's memory over 10,000 commands, charts and files included."""

from itertools import count, islice
from pathlib import Path

from benchmarks.bench import report
from benchmarks.chat import online, rounds

COMMANDS = 10_000


def memory(process, field):
    lines = Path(f"/proc/{process.pid}/status").read_text().splitlines()
    return next(int(line.split()[1]) // 1024 for line in lines if line.startswith(field))


def run(bench):
    with bench.loaded(bench.sizes[0]) as world, online(world) as (api, process):
        lines = (
            f"/{name} {text}"
            for _, arguments in rounds(world, bench.seed)
            for name, text in arguments.items()
        )
        chats, sizes = count(10**6), []
        for done in range(0, COMMANDS, 20):
            waiting = dict(zip(chats, islice(lines, 20), strict=False))
            for chat, line in waiting.items():
                api.write(chat, line)
            api.wait(lambda waiting=waiting: all(map(api.texts, waiting)))
            api.sent.clear()
            sizes += [memory(process, "VmRSS")] * (done % 1000 == 980)
        report("MB after each thousand commands", *sizes, f"; peak {memory(process, 'VmHWM')}")
        report("429s", len(api.rejected))
