"""What a cell's words are taken to say."""

import re

from msgspec.structs import replace

from numerink.doubts import OF_READING, Doubt, Flag
from numerink.numbers import UNKNOWN, has_digits, meanings
from numerink.page import Cell, Content, Status, Value

LEGIBLE, SURE = 0.8, 0.9
LIKELY_NUMBER = 0.6

_LETTER = re.compile(r"[^\W\d_½²³]")


def has_letters(text: str) -> bool:
    return bool(_LETTER.search(text))


def worded(cell: Cell, value: Value) -> Value:
    """Give a value the words that were read in its cell. Only clear print is more than a guess."""
    if not cell.words or cell.words.probability < LEGIBLE or cell.typed not in (None, UNKNOWN):
        return value
    text, confidence = cell.words
    is_sure = cell.is_printed and confidence >= SURE
    if is_sure and has_letters(text):  # Print such as `1st` is no number.
        flags = tuple(flag for flag in value.flags if flag.doubt not in OF_READING)
        is_number = value.status is Status.OK and len(_LETTER.findall(text)) < 2
        return value if is_number else Value("", Content.WORDS, value.confidence, flags, text)
    if _is_all_label(cell, value, text):
        return Value("", Content.WORDS, value.confidence, words=text, is_suggestion=True)
    is_unread = cell.typed is None and not (cell.is_printed or value.text)
    if is_unread and confidence >= SURE and meanings(text):
        return value.flagged(Flag(Doubt.UNCLEAR))  # A number must not be lost among the words.
    # A lone sign is what a tick or a scribble is read as, and handwritten digits are not its job.
    is_word = has_letters(text) and (len(text) > 1 or text.isascii())
    if value.content is not Content.WORDS or not (is_sure or is_word):
        return value
    return replace(value, words=text, is_suggestion=not is_sure or has_digits(text))


def _is_all_label(cell: Cell, value: Value, words: str) -> bool:
    """Tell whether what was hardly legible as a number beside print is part of that print."""
    is_unlikely = not value.text or value.confidence < LIKELY_NUMBER
    is_beside_print = any(writing.is_printed for writing in cell.writings)
    is_about_reading = {flag.doubt for flag in value.flags} <= OF_READING - {Doubt.STRUCK}
    is_words = has_letters(words) and not has_digits(words)
    return bool(value.flags) and is_about_reading and is_unlikely and is_beside_print and is_words
