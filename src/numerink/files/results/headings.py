"""The names that a table's heading rows give its columns, and whether two headings agree."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from numerink.files.results.rows import Row, needs_picture, written
from numerink.page import Cell, Content, Role

TITLE_SHARE = 0.75  # Of a table's width.
ALIKE, ALIKE_IF_GUESSED = 0.8, 0.5  # Shares of their letters.

_HYPHEN_AT_A_BREAK = re.compile(r"(?<=[^\W\d_]{2})- (?=[^\W\d_]{2})")


class Name(NamedTuple):
    text: str = ""
    """Empty where there is no heading, or it was not read."""
    is_sure: bool = False


def preamble_of(rows: Sequence[Row]) -> list[Row]:
    """Return the rows above those that name the columns: a title, or a form's own boxes."""
    naming = (n for n, row in enumerate(rows) if row.role is Role.HEADING and not _is_title(row))
    return list(rows[: next(naming, 0)])


def _is_title(row: Row) -> bool:
    # A title is alone and wide. What leaves out only the first columns names the others.
    if len(cells := written(row.cells)) != 1:
        return False
    before, span = cells[0].column - 1, cells[0].column_span
    return span >= max(2, TITLE_SHARE * len(row.cells)) and before <= len(row.cells) - before - span


def headings_of(rows: Sequence[Row]) -> list[list[tuple[Row, Cell]]]:
    """Return the heading cells over each column, from the top. A merged one is over several."""
    over: list[list[tuple[Row, Cell]]] = [[] for _ in rows[0].cells]
    for row in rows[len(preamble_of(rows)) :]:
        if row.role is Role.HEADING:
            for cell in row.cells:
                if cell.value.content in (Content.NUMBER, Content.WORDS):
                    for column in over[cell.column - 1 :][: cell.column_span]:
                        column.append((row, cell))
    return over


def names_of(rows: Sequence[Row]) -> list[Name]:
    names = []
    for over in headings_of(rows):
        values = [cell.value for _, cell in over]
        # A doubtful number here is more likely a symbol and its unit, such as `R2 [Ω]`.
        parts = (value.text or value.words for value in values if not value.flags)
        text = " ".join(filter(None, parts))
        text = _HYPHEN_AT_A_BREAK.sub("", text)
        names.append(Name(text, bool(text) and not any(map(needs_picture, values))))
    return names


def differences(ours: Sequence[Name], theirs: Sequence[Name]) -> list[tuple[Name, Name]]:
    """Return the pairs of names that are both read, and differ by more than a misreading."""
    pairs = zip(ours, theirs, strict=True)
    return [(a, b) for a, b in pairs if a.text and b.text and not _are_alike(a, b)]


def agree(ours: Sequence[Name], theirs: Sequence[Name]) -> bool:
    """Tell whether two headings are one: no sure word differs, nor do most guesses."""
    read = sum(bool(a.text and b.text) for a, b in zip(ours, theirs, strict=True))
    differing = differences(ours, theirs)
    return 2 * len(differing) <= read and not any(a.is_sure and b.is_sure for a, b in differing)


def _are_alike(first: Name, second: Name) -> bool:
    """Allow for a misread letter or a missed mark, but tell `Test 1` from `Test 2`."""
    letters = (re.sub(r"[\W_]", "", name.text).casefold() for name in (first, second))
    short, long = sorted(letters, key=len)
    digits = {"".join(re.findall(r"\d", text)) for text in (short, long)} - {""}
    if len(digits) > 1:
        return False
    same = sum(block.size for block in SequenceMatcher(None, short, long).get_matching_blocks())
    share = ALIKE if first.is_sure and second.is_sure else ALIKE_IF_GUESSED
    return same >= share * len(long) or (len(long) > 2 and same >= len(long) - 1)
