"""Text as it is stored, compared and searched."""

import re
import unicodedata

_PLAIN = bytes(byte if bytes([byte]).isalnum() else ord(" ") for byte in range(256)).lower()
# Colour codes, and marks that take no room.
INVISIBLE = "\x1b\\[[0-9;]*[A-Za-z]|[\\x00\xad\u200b-\u200f\u202a-\u202e\u2066-\u2069\ufeff]"
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """One line, without colour codes or control characters, and with each accent joined to its letter."""
    if not (text.isascii() and text.isprintable()):
        text = _CONTROL.sub(" ", unicodedata.normalize("NFC", re.sub(INVISIBLE, "", text)))
    return " ".join(text.split())


def acronym(text: str) -> str:
    """A state's letters or another short code, in any letter case and with or without a full stop."""
    return unicodedata.normalize("NFKC", printable(text)).upper().rstrip(".")


def fold(text: str) -> str:
    """Lower-case words without accents or punctuation."""
    plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").translate(_PLAIN)
    return " ".join(plain.decode().split())
