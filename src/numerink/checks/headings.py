"""Which rows of a table are its heading: words, or a count, over the columns that hold numbers.

No word is looked up, so it works in any language, and where words are not read.
"""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise, takewhile
from statistics import median

from msgspec.structs import replace

from numerink.checks.candidates import candidates_of
from numerink.checks.values import value_of
from numerink.checks.words import LIKELY_NUMBER, has_letters, worded
from numerink.doubts import Doubt
from numerink.page import Cell, Content, Status, Table, Value

LOWEST_ROW = 12  # A form may have boxes of its own above the heading.
MOST_ROWS = 4
WORDS_PER_NUMBER = 3
LONGEST_NAME = 40  # Letters. More, over other names, is an instruction.
SHORTEST_COUNT = {True: 3, False: 5}  # In print, and by hand.


class _Row:
    """A row's cells, with the values that they have before their columns have a say."""

    def __init__(self, cells: list[Cell], threshold: float) -> None:
        self.cells = cells
        self.values = [_first_value(cell, threshold) for cell in cells]
        self.words: list[Cell] = []
        self.numbers: list[tuple[Cell, Value]] = []
        for cell, value in zip(cells, self.values, strict=True):
            if _is_words(cell, value):
                self.words.append(cell)
            elif value.text:
                self.numbers.append((cell, value))

    @cached_property
    def is_printed(self) -> bool:
        written = [*self.words, *(cell for cell, _ in self.numbers)]
        return 0 < len(written) <= 2 * sum(cell.has_print for cell in written)

    @cached_property
    def counted(self) -> set[int]:
        """The columns whose numbers go up by one, if most do, as over days or questions."""
        whole = [(c.column, int(v.text)) for c, v in self.numbers if v.text.isdecimal()]
        steps = [(a, b) for (a, m), (b, n) in pairwise(whole) if n - m == b - a]
        columns = {column for step in steps for column in step}
        fewest = max(SHORTEST_COUNT[self.is_printed], 0.6 * len(self.numbers))
        return columns if len(columns) >= fewest else set()

    @cached_property
    def has_data(self) -> bool:
        """Whether it has a sure number, other than the odd one among many printed words."""
        sure = [cell.column for cell, value in self.numbers if not value.flags]
        if not sure or self.counted:
            return False
        is_odd = self.is_printed and len(self.words) >= WORDS_PER_NUMBER * len(sure)
        return not is_odd or sure[0] < self.words[0].column

    @cached_property
    def runs_on(self) -> bool:
        """Whether it is print, much of it in the same boxes as the row above."""
        unparted = sum(cell.lacks_lines[1] for cell in self.words)
        is_filled_in = any(not (cell.is_printed or value.flags) for cell, value in self.numbers)
        return self.is_printed and not is_filled_in and unparted >= max(2, len(self.words) / 3)

    def heads(self, columns: set[int]) -> bool:
        """Tell whether it names at least half of some columns of numbers, and is no row of them."""
        spans = (range(cell.column, cell.column + cell.column_span) for cell in self.words)
        named = columns & {column for span in spans for column in span}
        if counted := self.counted:
            return 2 * len(named | counted) >= len(columns)
        is_words = len(named) > len(self.numbers) and not self.has_data
        return is_words and 2 * len(named) >= len(columns)


def heading_of(table: Table, threshold: float) -> dict[int, Value]:
    """Return the value of each cell in the heading rows, by its place in the table."""
    if table.cells[-1].row == 1:
        return {}
    rows = [_Row(cells, threshold) for cells in table.rows]
    if not (heading := _heading_rows(rows)):
        return {}
    start = sum(len(row.cells) for row in rows[: rows.index(heading[0])])
    values = (
        _as_heading(cell, value, row)
        for row in heading
        for cell, value in zip(row.cells, row.values, strict=True)
    )
    return dict(enumerate(values, start))


def _first_value(cell: Cell, threshold: float) -> Value:
    value = value_of(candidates_of(cell), threshold)
    if len(cell.writings) < 2 or not cell.has_print or cell.typed is not None:
        return worded(cell, value)
    letters = sum(map(has_letters, cell.words.text)) if cell.words else 0
    if value.status is not Status.OK and letters < 2:  # A year or a day may be ticked off.
        alone = replace(cell, writings=tuple(w for w in cell.writings if w.is_printed))
        if (printed := value_of(candidates_of(alone), threshold)).status is Status.OK:
            return printed
    return worded(cell, Value("", Content.WORDS) if letters else value)  # Such as `Game 2`.


def _is_words(cell: Cell, value: Value) -> bool:
    if cell.typed and has_letters(cell.typed):
        return True
    doubts = {flag.doubt for flag in value.flags}
    if value.text:  # Such as `T2`; but `2kg` is a number.
        return Doubt.LETTERS in doubts and not candidates_of(cell)[0].text[0].isdecimal()
    return value.content is Content.WORDS and doubts <= {Doubt.UNCLEAR}


def _heading_rows(rows: Sequence[_Row]) -> list[_Row]:
    """Take the last row above the data that names its columns, and the rows that belong to it."""
    numbers = Counter(cell.column for row in rows for cell, _ in row.numbers)
    words = Counter(cell.column for row in rows for cell in row.words)
    columns = {column for column, count in numbers.items() if words[column] <= count + 2}
    if not columns:
        return []
    usual = median(len(row.numbers) for row in rows if row.numbers)

    def is_above_data(row: _Row) -> bool:
        return 2 * len(row.numbers) <= usual or row.heads(columns)

    top = list(takewhile(is_above_data, rows[: min(LOWEST_ROW, len(rows) - 1)]))
    naming = [n for n, row in enumerate(top) if row.heads(columns)]
    if not naming:
        return []
    # Under print, handwritten words are data, as those for a pupil who was absent are.
    naming = [n for n in naming if top[n].is_printed] or naming[:1]
    first = last = naming[-1]
    while last + 1 < len(top) and _is_under(top[last + 1], top[last], columns):
        last += 1
    while first and last - first + 1 < MOST_ROWS and _is_over(top[first - 1], top[first], columns):
        first -= 1
    return top[first : last + 1]


def _is_under(row: _Row, above: _Row, columns: set[int]) -> bool:
    """Tell whether a row goes on with the names above it, parts them, or gives their units."""
    if row.runs_on:
        return True
    if row.has_data:
        return False
    number = row.cells[0].row
    if any(cell.row + cell.row_span > number for cell in above.words):
        return len(row.words) >= len(row.numbers) or bool(row.counted)
    # Data starts at the left, with a name or a number.
    is_inside = all(cell.column in columns for cell in row.words)
    is_words = len(row.words) > WORDS_PER_NUMBER * len(row.numbers)
    return is_inside and is_words and (row.is_printed or not above.is_printed)


def _is_over(row: _Row, below: _Row, columns: set[int]) -> bool:
    """Tell whether a row is a title, or groups the columns that the row below it names."""
    if row.has_data or not row.words or row.is_printed < below.is_printed:
        return False
    if any(cell.row + cell.row_span > below.cells[0].row for cell in row.words):
        return True
    texts = [cell.words.text for cell in row.words if cell.words]
    if len(row.words) > 1 and any(len(text) > LONGEST_NAME for text in texts):
        return False
    is_merged = any(cell.row_span * cell.column_span > 1 for cell in row.words)
    taken = {cell.column for cell in below.cells if cell.writings}
    fills_a_gap = row.is_printed and len(row.words) > 1 and row.words[0].column not in taken
    return is_merged or fills_a_gap or row.heads(columns)


def _as_heading(cell: Cell, value: Value, row: _Row) -> Value:
    # What may be a number in a heading is words, unless it is handwritten and looks like one.
    if not value.flags or cell.typed is not None:
        return value
    if cell.column in row.counted:
        return Value(value.text, Content.NUMBER, value.confidence)
    is_print = cell.is_printed or (row.is_printed and value.confidence < LIKELY_NUMBER)
    return Value("", Content.WORDS) if is_print or cell in row.words else value
