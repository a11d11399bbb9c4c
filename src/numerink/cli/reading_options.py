"""The options that `read` and `serve` share."""

from pathlib import Path
from typing import Annotated, TypeAlias

import typer

from numerink.records import Layout

LayoutOption: TypeAlias = Annotated[
    Layout, typer.Option(help="What a picture holds: one field, a page or a table.")
]
ThresholdOption: TypeAlias = Annotated[
    float | None, typer.Option(min=0, max=1, help="A lower confidence is marked for review.")
]
PatternOption: TypeAlias = Annotated[
    str | None, typer.Option(help=r"A regular expression that numbers fit, such as '\d{5}'.")
]
TurnOption: TypeAlias = Annotated[
    int | None, typer.Option(help="0, 90, 180 or 270: degrees anticlockwise to make pages upright.")
]
FormOption: TypeAlias = Annotated[
    Path | None, typer.Option(help="A form file: one row for each sheet, checked by its rules.")
]
NoWordsOption: TypeAlias = Annotated[
    bool, typer.Option("--no-words", help="Leave words unread, even with the extra 'words'.")
]
