"""The looks of a workbook's cells."""

from collections.abc import Mapping
from typing import Any

DOUBTFUL = {"bg_color": "#FFEB84"}
SUGGESTED = {"bg_color": "#FFF8DC", "italic": True}
FAILED = {"bg_color": "#FFC7CE"}
FAINT = {"font_color": "#707070"}
HEADING = {"bold": True, "bg_color": "#E7ECF2", "bottom": 1, "text_wrap": True}
TOTAL = {"bold": True, "top": 1}
TEXT = {"num_format": "@"}  # So that a correction keeps its leading zeros too.
RIGHT = {"align": "right"}
LEFT_OF_FILTER_BUTTON = {"align": "right", "indent": 2}
INDENTED = {"align": "left", "indent": 1}


class Styles:
    """A workbook's cell formats, each made once."""

    def __init__(self, book: Any) -> None:
        self._book = book
        self._formats: dict[frozenset[tuple[str, object]], Any] = {}

    def __call__(self, *parts: Mapping[str, object]) -> Any:
        style = {name: value for part in parts for name, value in part.items()}
        key = frozenset(style.items())
        if key not in self._formats:
            self._formats[key] = self._book.add_format(style)
        return self._formats[key]
