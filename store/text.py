"""Text as it is compared and searched."""

import unicodedata

_PLAIN = bytes(byte if bytes([byte]).isalnum() else ord(" ") for byte in range(256)).lower()


def fold(text: str) -> str:
    """Lower-case words without accents or punctuation."""
    plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").translate(_PLAIN)
    return " ".join(plain.decode().split())
