"""Telling the title and header at the top of a table from its first row of numbers."""

from collections.abc import Container, Iterable, Sequence
from itertools import compress

LABEL_NAMES = ("label", "labels", "class", "target", "digit", "y")
CLASS_NAMES = ("label", "labels", "class", "digit")
INDEX_NAMES = ("", "id", "index", "unnamed: 0")


def as_number(cell: str) -> float | None:
    """Parse a cell with a decimal point or comma. None means that it is not a number."""
    try:
        return None if "_" in cell else float(cell.replace(",", "."))  # To Python, 1_2 is 12.
    except ValueError:
        return None


def is_label_name(cell: str) -> bool:
    """Tell whether a cell can only head a label column. A lone y could be a class."""
    return len(cell) > 1 and cell.lower() in LABEL_NAMES


def count_headings(rows: Sequence[list[str]], comments: Container[int], has_cells: bool) -> int:
    """Count the lines above the first row of data, given a table's first lines as cells.

    `comments` holds the places of those that are comments. Without `has_cells` they were split at
    spaces, so that any title may look like a header.
    """
    width = len(rows[-1])
    places = range(len(rows))
    is_data = (n not in comments and not _is_heading(rows[n], rows) for n in places)
    count = next(compress(places, is_data), len(rows))
    # Under a header, a line with a number is data, whatever words or empty cells it has.
    above = [n for n in range(count) if n not in comments]
    headers = [n for n in above if has_cells and len(rows[n]) >= width and not _numbers_in(rows[n])]
    return next((n for n in above if headers and n > headers[-1] and _numbers_in(rows[n])), count)


def header_among(headings: Sequence[list[str]], width: int, expected: Iterable[str] = ()) -> int:
    """Choose the heading that names the columns: the last, unless units or a comment follow it."""
    known = {*LABEL_NAMES, *INDEX_NAMES, *expected} - {""}
    matches = [
        len(known & {cell.lower() for cell in cells}) if len(cells) >= width else 0
        for cells in headings
    ]
    return max(reversed(range(len(headings))), key=matches.__getitem__)


def _is_heading(cells: list[str], rows: Sequence[list[str]]) -> bool:
    """Tell whether one of the rows is a title or header. A row with slips in it is neither."""
    numbers = _numbers_in(cells)
    if names := set(filter(is_label_name, cells)):
        # A class may be called "target" or "digit" too, but then other rows have it.
        return not (numbers and any(names & set(row) for row in rows if row != cells))
    # pandas heads unnamed columns 0, 1, 2...; a short row like that could well be data.
    counted = [str(number) for number in range(len(cells))]
    if (cells == counted and len(cells) >= 16) or cells == ["", *counted[:-1]]:
        return True
    words = sum(map(bool, cells)) - numbers
    return numbers == 0 or (words >= numbers and len(cells) != len(rows[-1]))


def _numbers_in(cells: list[str]) -> int:
    return sum(as_number(cell) is not None for cell in cells)
