"""What reading gives: one record for each number, cell or failure."""

from dataclasses import dataclass, fields
from enum import StrEnum
from typing import Any, TypeAlias

Box: TypeAlias = tuple[int, int, int, int]
"""Left, top, right and bottom, in pixels of the picture as a viewer shows it."""


class Status(StrEnum):
    OK = "ok"
    REVIEW = "review"
    """Doubtful: a person should look."""
    BLANK = "blank"
    OTHER = "other"
    """Ink, but no number."""
    ERROR = "error"


class Layout(StrEnum):
    AUTO = "auto"
    FIELD = "field"
    PAGE = "page"
    TABLE = "table"


@dataclass(frozen=True)
class Reading:
    """Counting starts at 1. Outside a table, `row` is the line and `column` the place in it."""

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

    @classmethod
    def error(cls, file: str, page: int | None, problem: Exception) -> "Reading":
        return cls(file, page, None, None, None, "", 0, Status.ERROR, None, message=str(problem))

    @property
    def marked_text(self) -> str:
        """The text, with `?` after it if it is doubtful."""
        return self.text + "?" * (self.status is Status.REVIEW)

    def as_json(self) -> dict[str, Any]:
        values = ((field, getattr(self, field.name)) for field in fields(self))
        return {field.name: value for field, value in values if value != field.default}

    @classmethod
    def from_json(cls, values: dict[str, Any]) -> "Reading":
        box = values["box"] and tuple(values["box"])
        values = values | {"status": Status(values["status"]), "box": box}
        return cls(**values)
