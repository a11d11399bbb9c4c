"""What a cell's words are taken to say."""

import re

from msgspec.structs import replace

from numerink.doubts import OF_READING, Doubt, Flag
from numerink.numbers import UNKNOWN, has_digits, meanings
from numerink.page import Cell, Content, Status, Value, Words

LEGIBLE, SURE = 0.8, 0.9
SURE_LETTER = 0.75
# The model lacks some accented letters. Where it drops one, it gives their like a slight chance.
HINT_OF_ACCENT = 0.005
LIKELY_NUMBER = 0.6

_LETTER = re.compile(r"[^\W\d_½²³]")


def has_letters(text: str) -> bool:
    return bool(_LETTER.search(text))


def may_be_part_of_print(cell: Cell, value: Value) -> bool:
    """Tell whether what is hardly legible as a number beside print may be a sign such as `%`."""
    is_unlikely = not value.text or value.confidence < LIKELY_NUMBER
    is_about_reading = {flag.doubt for flag in value.flags} <= OF_READING - {Doubt.STRUCK}
    return cell.has_print and bool(value.flags) and is_about_reading and is_unlikely


def worded(cell: Cell, value: Value) -> Value:
    """Give a value the words that were read in its cell. Only clear print is more than a guess."""
    words = cell.words
    if not words or words.confidence < LEGIBLE or cell.typed not in (None, UNKNOWN):
        return value
    if cell.is_printed and words.confidence >= SURE and has_letters(words.text):
        return _as_print(words, value)
    if cell.has_print and has_letters(words.text):
        return _beside_print(cell, words, value)
    is_unread = cell.typed is None and not (cell.is_printed or value.text)
    if is_unread and words.confidence >= SURE and meanings(words.text):
        return value.flagged(Flag(Doubt.UNCLEAR))  # A number must not be lost among the words.
    # A lone sign is what a tick or a scribble is read as, and handwritten digits are not its job.
    is_word = has_letters(words.text) and (len(words.text) > 1 or words.text.isascii())
    is_sign = cell.is_printed and words.confidence >= SURE
    if value.content is not Content.WORDS or not (is_word or is_sign):
        return value
    return replace(value, words=words.text, is_suggestion=is_word or has_digits(words.text))


def _as_print(words: Words, value: Value) -> Value:
    """Take print such as `1st` for words, but let one stray letter leave a clear number."""
    if value.status is Status.OK and len(_LETTER.findall(words.text)) < 2:
        return value
    flags = tuple(flag for flag in value.flags if flag.doubt not in OF_READING)
    is_guess = words.weakest < SURE_LETTER or words.lost_accent > HINT_OF_ACCENT
    return Value("", Content.WORDS, value.confidence, flags, words.text, is_guess)


def _beside_print(cell: Cell, words: Words, value: Value) -> Value:
    """Give the words of a cell that has handwriting beside its print, or unclear print."""
    if may_be_part_of_print(cell, value) and not has_digits(words.text):
        return Value("", Content.WORDS, value.confidence, words=words.text, is_suggestion=True)
    if value.text:
        return value if cell.is_printed else replace(value, label=words.text)
    # A dash after a label is the line to write on, or says that nothing was.
    return replace(value, content=Content.WORDS, words=words.text, is_suggestion=True)
