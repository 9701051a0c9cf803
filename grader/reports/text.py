"""Text and numbers as every report writes them."""

import re
from decimal import Decimal

# What moves a cursor, breaks a line, reverses the reading order or cannot be encoded.
# The joiners U+200C and U+200D stay, because Persian and Indic names are spelled with them.
_CONTROLS = re.compile(
    r"[\x00-\x1f\x7f-\x9f\u061c\u200b\u200e\u200f\u2028-\u202e\u2066-\u2069\ufeff\ud800-\udfff]"
)


def printable(text: str) -> str:
    """One line, with each control character spelled out, as in `\\x1b` or `\\n`."""
    return _CONTROLS.sub(lambda found: ascii(found[0])[1:-1], text)


def printable_lines(text: str) -> list[str]:
    """As `printable`, for text whose line breaks and tabs are meant."""
    return [printable(line.expandtabs(4)) for line in re.split(r"\r?\n", text)]


def points(value: float | None) -> str:
    """Every digit of a score and no more, as in `10` or `7.25`; a dash where there is none."""
    return "-" if value is None else f"{Decimal(str(value)).normalize():f}"
