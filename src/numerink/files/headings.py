"""Telling the title and header at the top of a table from its first row of numbers."""

from collections.abc import Sequence

LABEL_NAMES = ("label", "labels", "class", "target", "digit", "y")
CLASS_NAMES = ("label", "labels", "class", "digit")
INDEX_NAMES = ("", "id", "index", "unnamed: 0")


def as_number(cell: str) -> float | None:
    """The value of a cell, with a decimal point or comma, or None if it is not a number."""
    try:
        return None if "_" in cell else float(cell.replace(",", "."))  # To Python, 1_2 is 12.
    except ValueError:
        return None


def is_label_name(cell: str) -> bool:
    """Whether a cell can only be the heading of a label column. A lone y could be a class."""
    return len(cell) > 1 and cell.lower() in LABEL_NAMES


def is_heading(cells: list[str], width: int) -> bool:
    """Whether a line near the top is a title or header. A row with slips in it is neither."""
    if any(map(is_label_name, cells)):
        return True
    # pandas heads unnamed columns 0, 1, 2...; a short row like that could well be data.
    counted = [str(number) for number in range(len(cells))]
    if (cells == counted and len(cells) >= 16) or cells == ["", *counted[:-1]]:
        return True
    numbers = sum(as_number(cell) is not None for cell in cells)
    words = sum(map(bool, cells)) - numbers
    return numbers == 0 or (words >= numbers and len(cells) != width)


def header_among(headings: Sequence[list[str]], width: int) -> int:
    """Choose the heading that names the columns: the last, unless units or a comment follow it."""
    known = {*LABEL_NAMES, *INDEX_NAMES} - {""}
    named = [
        place
        for place, cells in enumerate(headings)
        if len(cells) == width and known & {cell.lower() for cell in cells}
    ]
    return named[-1] if named else len(headings) - 1
