"""Text as it is stored, compared and searched."""

import re
import unicodedata

_PLAIN = bytes(byte if bytes([byte]).isalnum() else ord(" ") for byte in range(256)).lower()
_UNPRINTABLE = re.compile(r"\x1b\[[\d;]*m|[\x00-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """One line, without colour codes or control characters, and with each accent joined to its letter."""
    return " ".join(_UNPRINTABLE.sub(" ", unicodedata.normalize("NFC", text)).split())


def fold(text: str) -> str:
    """Lower-case words without accents or punctuation."""
    plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").translate(_PLAIN)
    return " ".join(plain.decode().split())
