"""The terminal front end: one local chat."""

import sys
import threading
import time
from typing import TYPE_CHECKING, TextIO

from bot.app.home import Home
from bot.chat.conversation import Message, answer, warm_up
from bot.chat.reply import Button, Reply
from bot.wording import DEFAULT_LANGUAGE, words
from store.chats import chats

if TYPE_CHECKING:
    from bot.notify.courier import Claim
    from bot.notify.delivery import Parcel, Result

_QUITS = ("/sair", "/quit", "/exit")


class Terminal:
    is_terminal = True

    def __init__(self, home: Home, out: TextIO | None = None, *, numbered: bool = False) -> None:
        """If `numbered`, a button is pressed by typing its number; otherwise its command is shown."""
        self.home = home
        self.out = out or sys.stdout
        self.numbered = numbered
        self._buttons: list[Button] = []
        self._printing = threading.Lock()

    def ask(self, line: str) -> None:
        line = line.strip()
        if line.isdecimal() and 0 < int(line) <= len(self._buttons):
            line = self._buttons[int(line) - 1].command
        if reply := answer(self.home, Message(line), time.time()):
            self.show(reply)

    def show(self, reply: Reply) -> None:
        lines = [reply.plain]
        pressable: list[Button] = []
        for row in reply.keyboard:
            shown = []
            for button in row:
                if self.numbered and button.command:
                    pressable.append(button)
                    shown.append(f"[{len(pressable)} {button.label}]")
                else:
                    shown.append(f"[{button.label}: {button.command or button.url}]")
            lines.append(" ".join(shown))
        lines += self._saved_files(reply)
        with self._printing:
            self._buttons = pressable
            print("\n".join(lines), end="\n\n", file=self.out, flush=True)

    def _saved_files(self, reply: Reply) -> list[str]:
        paths = []
        if reply.chart:
            from bot.chat.charts import draw

            paths.append(self.home.save(f"{reply.chart.kind}-{reply.chart.key[:8]}.png", draw(reply.chart)))
        if reply.file:
            paths.append(self.home.save(reply.file.name, reply.file.content))
        return [str(path) for path in paths]

    def deliver(self, now: float) -> None:
        """Show what is waiting for the local chat."""
        from bot.notify.courier import deliver_all  # A single question needs none of this.

        deliver_all(self.home, self, now)

    async def send(self, parcel: "Parcel", claim: "Claim") -> "Result | None":
        from bot.notify.delivery import Fate, Result

        if not await claim():
            return None
        self.show(parcel.reply)
        return Result(Fate.SENT)

    async def follow_up(self, parcel: "Parcel") -> None:
        """The chart was shown with the text."""

    def converse(self) -> None:
        """Until the input ends."""
        if sys.stdin.isatty():
            chat = chats.find(self.home.chats, chats.TERMINAL)
            say = words(chat.language if chat and chat.language else DEFAULT_LANGUAGE)
            print(say.plain("common.terminal"), file=self.out)
            warm_up(self.home, time.time())
        while True:
            self.deliver(time.time())
            try:
                line = input("> " if sys.stdin.isatty() else "")
            except EOFError:
                return
            if line.strip().lower() in _QUITS:
                return
            self.ask(line)
