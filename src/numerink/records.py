"""A page flattened to records, one for each number, cell or failure."""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from enum import StrEnum
from typing import Any

from numerink.doubts import reason_of
from numerink.page import (
    Box,
    Cell,
    Content,
    FailedPage,
    Outline,
    Page,
    Role,
    Status,
    Table,
    Value,
    outline_of,
)

OTHER_INK = {Content.DASH: "dash", Content.WORDS: "not a number"}


class Layout(StrEnum):
    AUTO = "auto"
    FIELD = "field"
    PAGE = "page"
    TABLE = "table"


@dataclass(frozen=True)
class Reading:
    """The record of one cell, one loose number or one failure.

    Counting starts at 1. Outside a table, `row` is the line and `column` the place in it.
    """

    file: str
    page: int | None
    table: int | None
    row: int | None
    column: int | None
    text: str
    confidence: float
    status: Status
    box: Box | None
    # The rest is left out of JSON where it has its default.
    reason: str | None = None
    """Why it is doubtful, or what kind of other ink it is."""
    message: str | None = None
    """What went wrong, for an error."""
    rotation: int = 0
    """Degrees anticlockwise by which the picture was turned to be read."""
    row_span: int = 1
    column_span: int = 1
    dpi: int | None = None
    """The resolution at which a PDF's page was drawn, which gives `box` its pixels."""
    field: str | None = None
    """The name that a form gives it."""
    words: str | None = None
    suggested: bool = False
    """Whether `words` is only a guess, as at handwriting."""
    label: str | None = None
    """The printed words that name a number: those in its cell or, outside a table, by it."""
    role: Role | None = None
    outline: Outline | None = None
    """Its corners, where they are not those of `box`."""

    @property
    def marked_text(self) -> str:
        """The text, with `?` after it if it is doubtful."""
        return self.text + "?" * (self.status is Status.REVIEW)

    def as_json(self) -> dict[str, Any]:
        values = ((field, getattr(self, field.name)) for field in fields(self))
        return {field.name: value for field, value in values if value != field.default}


def readings_of(page: Page | FailedPage) -> list[Reading]:
    """Return a page's records, in reading order."""
    if isinstance(page, FailedPage):
        place = page.file, page.number, None, None, None
        return [Reading(*place, "", 0, Status.ERROR, None, message=page.message)]
    return list(_flattened(page))


def reading_of(
    page: Page, table: int | None, row: int, cell: Cell,
    field: str | None = None, role: Role | None = None,
) -> Reading:  # fmt: skip
    """Return the record of one cell."""
    value, box = cell.value, cell.box
    return Reading(
        page.file, page.number, table, row, cell.column,
        value.text, value.confidence, value.status, box, _reason_of(value),
        rotation=page.rotation, row_span=cell.row_span, column_span=cell.column_span,
        dpi=page.dpi, field=field, words=value.words or None, suggested=value.is_suggestion,
        label=value.label or None, role=role,
        outline=None if cell.outline == outline_of(box, page.rotation) else cell.outline,
    )  # fmt: skip


def _flattened(page: Page) -> Iterator[Reading]:
    for number, block in page.numbered_blocks:
        if not isinstance(block, Table):
            yield from (reading_of(page, None, number, cell) for cell in block.cells)
            continue
        roles = dict(block.roles)
        for cell in block.cells:
            field = block.fields[cell.column - 1] if block.fields else None
            yield reading_of(page, number, cell.row, cell, field, roles.get(cell.row))


def _reason_of(value: Value) -> str | None:
    return reason_of(value.flags) or OTHER_INK.get(value.content)
