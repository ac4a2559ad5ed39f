"""The demo: a plain question, an alert with a link, its correction, a roll call and a digest."""

import sys
import time

from bot.chat.reply import Reply
from bot.cli.demo.stage import stage
from bot.terminal import Terminal


class _Excerpts(Terminal):
    """Shows only how each message opens, so that the tour is quickly read."""

    lines = 1

    def show(self, reply: Reply) -> None:
        whole = [line for line in reply.plain.splitlines() if line]
        shown = whole if len(whole) <= self.lines else [*whole[: self.lines], "…"]
        print(*shown, *self._saved_files(reply), sep="\n", file=self.out, flush=True)


def tour(seed: int) -> None:
    with stage(seed) as show:
        terminal = _Excerpts(show.home)

        def step(title: str, lines: int) -> None:
            print(f"\n━━ {title}\n", flush=True)
            terminal.lines = lines

        def type_in(line: str) -> None:
            print(f"> {line}")
            terminal.ask(line)

        print("Reading a made-up parliament. Messages are cut short here.", flush=True)
        show.publish_history()
        step("1. A citizen asks a question.", lines=2)
        type_in(f"how much did {show.name} spend on fuel in {show.year}?")
        step("2. The deputy they follow pays an aide's firm.", lines=1)
        type_in(f"follow {show.name}")
        show.publish_news()
        terminal.lines = 4
        terminal.deliver(time.time())
        step("3. The bill is repaid, and the alert is corrected.", lines=4)
        show.publish_repayment()
        terminal.deliver(time.time())
        step("4. A roll call.", lines=5)
        type_in(f"what was the vote on {show.latest_bill}?")
        step("5. The weekly digest.", lines=5)
        type_in("/digest")
        if sys.stdin.isatty():
            print(f'\n━━ 6. Your turn: try "{show.name}", "who spent the most?" or "quem mais faltou?".\n')
            Terminal(show.home, numbered=True).converse()
