"""A reply: text, buttons, a picture, a file. It always fits in one Telegram message."""

import hashlib
import json
import logging
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from html import unescape
from typing import Any

from markupsafe import Markup

MAX_TEXT = 4096
MAX_TAGS = 100
MAX_LINK_CHARACTERS = 8000
MAX_BUTTON_DATA = 64
FOOTER_LINES = 2  # The data's date and the caveat, which a cut must spare.
CUT_MARK = "[…]"
Lines = list[str | None]
_TAG = re.compile(r"<[^>]+>")
_LINK = re.compile(r'<a href="([^"]*)">(.*?)</a>')
_WEB_ADDRESS = re.compile(r"https?://[\w-]+(?:\.[\w-]+)+(?::\d+)?(?:/[\w./?=&%#~+,:;-]{0,250})?", re.ASCII)

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Button:
    """It runs a command line, exactly as if the chat had typed it, or opens a web address."""

    label: str
    command: str = ""
    url: str = ""

    @property
    def fits(self) -> bool:
        return len(self.command.encode()) <= MAX_BUTTON_DATA


Keyboard = Sequence[Sequence[Button | None]]  # None is skipped.


@dataclass(frozen=True)
class Chart:
    """What to draw, as plain data: see `bot.chat.charts`."""

    kind: str
    data: dict[str, Any]

    @property
    def key(self) -> str:
        return hashlib.sha256(json.dumps([self.kind, self.data]).encode()).hexdigest()[:24]


@dataclass(frozen=True)
class Attachment:
    name: str
    content: bytes


@dataclass
class Reply:
    lines: Sequence[str | None]  # Each is whole HTML if it is `Markup`, and otherwise text. None is skipped.
    buttons: Keyboard = ()
    chart: Chart | None = None
    file: Attachment | None = None
    in_place: bool = False  # Pressed from a button, it replaces that button's message.
    awaits: str = ""  # The command line that the chat's next words complete.
    needs_admin: bool = False
    text: str = field(init=False)
    keyboard: list[list[Button]] = field(init=False)
    overflowed: bool = field(init=False)  # Lines were cut, or a button had to become a line to type.

    def __post_init__(self) -> None:
        keys = [[button for button in row if button] for row in self.buttons]
        self.keyboard = [kept for row in keys if (kept := [button for button in row if button.fits])]
        to_type = [
            Markup("{}: <code>{}</code>").format(button.label, button.command)
            for row in keys
            for button in row
            if not button.fits
        ]
        lines = [line for line in self.lines if line is not None]
        self.text = _text([*lines, *to_type])
        self.overflowed = bool(to_type) or not _fits(self.text)
        if self.overflowed:
            logger.warning("a reply did not fit in one message with its buttons")
        body, footer = lines[:-FOOTER_LINES], lines[-FOOTER_LINES:]
        while not _fits(self.text):
            cut_next = body or footer or to_type
            cut_next.pop()
            self.text = _text([*body, CUT_MARK, *footer, *to_type])

    @property
    def plain(self) -> str:
        return unescape(_TAG.sub("", _LINK.sub(r"\2 (\1)", self.text)))


class Interruption(Exception):
    """The command cannot go on, and this is what the chat is told instead."""

    def __init__(self, reply: Reply) -> None:
        super().__init__()
        self.reply = reply


def _text(lines: list[str]) -> str:
    return re.sub(r"\n{3,}", "\n\n", Markup("\n").join(lines)).strip()


def _fits(text: str) -> bool:
    return (
        len(unescape(_TAG.sub("", text))) <= MAX_TEXT
        and text.count("</") <= MAX_TAGS
        and sum(len(url) for url, _ in _LINK.findall(text)) <= MAX_LINK_CHARACTERS
    )


def fit_together(replies: Iterable[Reply]) -> bool:
    return _fits("\n\n".join(reply.text for reply in replies))


def safe_url(url: str) -> str:
    """Empty unless it is plainly a web address: Telegram refuses a whole message for one bad link."""
    return url if _WEB_ADDRESS.fullmatch(url) else ""


def joined(parts: Iterable[str | None], separator: str = " · ") -> Markup:
    return Markup(separator).join(part for part in parts if part)


def in_rows(buttons: Iterable[Button | None], width: int) -> list[list[Button]]:
    kept = [button for button in buttons if button]
    return [kept[start : start + width] for start in range(0, len(kept), width)]
