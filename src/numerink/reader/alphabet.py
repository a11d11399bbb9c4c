"""What the reader can write."""

import re
from collections.abc import Iterable, Sequence

import numpy as np

from numerink.nn import Array

DIGITS = "0123456789"
ONE_WAY_UP = "23457"  # Turned, these are no digit at all; 0, 1, 6, 8 and 9 may be.
WRITABLE = DIGITS + ".,-+/:="
CLOSING = ".,-="
FOREIGN = "?"
"""Stands for any run of what it cannot write: a word, a unit, a tick, a scribble."""
STRUCK = "#"
"""Stands for a number that is crossed out."""
SYMBOLS = WRITABLE + FOREIGN + STRUCK
CLASSES = 1 + len(SYMBOLS)  # Class 0 is CTC's gap.


def encode(texts: Sequence[str]) -> Array:
    """Texts as the rows of a CTC target."""
    target = np.zeros((len(texts), max(1, *map(len, texts))), np.int64)
    for row, text in zip(target, texts, strict=True):
        row[: len(text)] = [1 + SYMBOLS.index(symbol) for symbol in text]
    return target


def decode(classes: Iterable[int]) -> str:
    return "".join(SYMBOLS[number - 1] for number in classes if number)


def has_digits(text: str) -> bool:
    return any(symbol in DIGITS for symbol in text)


def digits_of(text: str) -> str:
    return "".join(filter(str.isdigit, text))


def essence(text: str) -> str:
    """What two readings must share to be the same one.

    A handwritten point and comma often cannot be told apart, and closing strokes, as in `150.-`,
    do not change a number. Without a digit, only the kind of ink is left.
    """
    if STRUCK in text:
        return STRUCK
    if not has_digits(text):
        return text if text in ("", "-") else FOREIGN
    return re.sub(r"\?+", FOREIGN, text.replace(",", ".").rstrip(CLOSING))
