"""A page as it was read: tables and lines, their cells, and what each cell may say.

Nothing here changes. Checking a page gives another, whose cells have their values. So there are no
cycles, and the garbage collector is spared the cells, of which a server holds very many.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from enum import StrEnum
from itertools import count
from typing import NamedTuple, Self, TypeAlias

from msgspec import Struct, msgpack
from msgspec.structs import replace

from numerink.doubts import Flag

Box: TypeAlias = tuple[int, int, int, int]
"""Left, top, right and bottom, in pixels of the picture as a viewer shows it."""
Outline: TypeAlias = tuple[tuple[int, int], ...]
"""Four corners in those pixels, clockwise from the upper left of the writing."""


def outline_of(box: Box, rotation: int = 0) -> Outline:
    """Return the corners of a box in a picture that was turned by `rotation` to be read."""
    left, top, right, bottom = box
    corners = (left, top), (right, top), (right, bottom), (left, bottom)
    quarters = round(rotation / 90) % 4
    return corners[quarters:] + corners[:quarters]


def box_of(outline: Outline) -> Box:
    xs, ys = zip(*outline, strict=True)
    return min(xs), min(ys), max(xs), max(ys)


class Status(StrEnum):
    OK = "ok"
    REVIEW = "review"
    """Doubtful: a person should look."""
    BLANK = "blank"
    OTHER = "other"
    """Ink, but no number."""
    ERROR = "error"


class Content(StrEnum):
    NUMBER = "number"
    NOTHING = "nothing"
    DASH = "dash"
    """A stroke that means no value."""
    WORDS = "words"
    """Any other ink."""


class Role(StrEnum):
    """What a table's row is, if it is not data."""

    HEADING = "heading"
    TOTAL = "total"


class Candidate(NamedTuple):
    text: str
    probability: float


class Words(NamedTuple):
    """What the recogniser of words made of some writing."""

    text: str
    confidence: float
    """The mean over its symbols."""
    weakest: float = 1.0
    """That of its least sure letter or digit."""
    lost_accent: float = 0.0
    """The highest chance, anywhere along it, of an accented letter that was not read there."""


class Writing(Struct, frozen=True, array_like=True, gc=False):
    """One number, or one run of words."""

    frame: tuple[float, float, float, float, float]
    """It and its margins, as a tilted box in the picture; see `vision.boxes`."""
    candidates: tuple[Candidate, ...]
    """Likeliest first. What their probabilities leave is the chance of some other text."""
    is_printed: bool = False
    is_light: bool = False
    """Whether it is lighter than its ground."""


class Value(Struct, frozen=True, array_like=True, gc=False):
    """What a cell is taken to say."""

    text: str = ""
    content: Content = Content.NOTHING
    confidence: float = 1.0
    flags: tuple[Flag, ...] = ()
    words: str = ""
    """What its words say, if they were read."""
    is_suggestion: bool = False
    """Whether those are a guess, as at handwriting. They ask for no review."""
    label: str = ""
    """The printed words that name a number: those in its cell or, outside a table, by it."""

    @property
    def status(self) -> Status:
        if self.flags:
            return Status.REVIEW
        return {Content.NUMBER: Status.OK, Content.NOTHING: Status.BLANK}.get(
            self.content, Status.OTHER
        )

    def flagged(self, *flags: Flag) -> "Value":
        return replace(self, flags=tuple(dict.fromkeys(self.flags + flags))) if flags else self


class Cell(Struct, frozen=True, omit_defaults=True, gc=False):
    """A place in a table, or a piece of a line. Rows and columns count from 1."""

    outline: Outline
    row: int = 1
    column: int = 1
    row_span: int = 1
    column_span: int = 1
    writings: tuple[Writing, ...] = ()
    flags: tuple[Flag, ...] = ()
    """Doubts about its place, which hold whatever it says."""
    typed: str | None = None
    """What a person says that it holds, in place of its writings."""
    is_confirmed: bool = False
    """Whether they have seen it break a rule, and kept it."""
    value: Value = Value()
    words: Words | None = None
    """Its words as they were recognised, line after line."""
    lacks_lines: tuple[bool, bool] = False, False
    """Whether a ruling line that is drawn elsewhere is missing at its left, and above it."""

    @property
    def box(self) -> Box:
        return box_of(self.outline)

    @property
    def is_printed(self) -> bool:
        return bool(self.writings) and all(writing.is_printed for writing in self.writings)

    @property
    def has_print(self) -> bool:
        return any(writing.is_printed for writing in self.writings)


class Line(Struct, frozen=True, tag=True):
    """Writing outside any table, from left to right."""

    cells: tuple[Cell, ...]

    @classmethod
    def of(cls, cells: Iterable[Cell]) -> Self:
        """Number some cells in their order, as a line has no empty places."""
        return cls(tuple(replace(cell, column=column) for column, cell in enumerate(cells, 1)))


class Table(Struct, frozen=True, tag=True, omit_defaults=True):
    cells: tuple[Cell, ...]
    """Row by row, empty ones too. A merged cell is here once, at its first place."""
    fields: tuple[str, ...] = ()
    """The names that a form gives the columns."""
    roles: tuple[tuple[int, Role], ...] = ()
    """The rows that checking found to be no data."""

    @property
    def width(self) -> int:
        return max(cell.column + cell.column_span - 1 for cell in self.cells)

    @property
    def rows(self) -> list[list[Cell]]:
        return self._grouped(lambda cell: cell.row)

    @property
    def columns(self) -> list[list[Cell]]:
        return self._grouped(lambda cell: cell.column)

    def _grouped(self, place_of: Callable[[Cell], int]) -> list[list[Cell]]:
        groups = defaultdict(list)
        for cell in self.cells:
            groups[place_of(cell)].append(cell)
        return [groups[place] for place in sorted(groups)]


class Page(Struct, frozen=True, omit_defaults=True):
    file: str
    number: int
    blocks: tuple[Table | Line, ...]
    """In reading order. A picture with no writing has one line of one empty cell."""
    rotation: int = 0
    """Degrees anticlockwise by which the picture was turned to be read."""
    dpi: int | None = None
    """The resolution at which a PDF's page was drawn."""

    @property
    def tables(self) -> list[Table]:
        return [block for block in self.blocks if isinstance(block, Table)]

    @property
    def numbered_blocks(self) -> list[tuple[int, Table | Line]]:
        """Its blocks with their numbers. Tables and lines each count from 1."""
        counts = {Table: count(1), Line: count(1)}
        return [(next(counts[type(block)]), block) for block in self.blocks]

    @property
    def cells(self) -> Iterator[Cell]:
        return (cell for block in self.blocks for cell in block.cells)

    def with_cells(self, change: Callable[[Cell], Cell]) -> Self:
        blocks = (replace(block, cells=tuple(map(change, block.cells))) for block in self.blocks)
        return replace(self, blocks=tuple(blocks))

    def as_bytes(self) -> bytes:
        """Encode all but its file's name, which may change, and need not be Unicode."""
        return msgpack.encode(replace(self, file=""))

    @classmethod
    def from_bytes(cls, content: bytes, file: str) -> Self:
        return replace(msgpack.decode(content, type=cls), file=file)


class FailedPage(Struct, frozen=True):
    """A page that could not be read or, without a number, a whole file."""

    file: str
    number: int | None
    message: str
