"""What a report is made of, and its layout as a PDF."""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

import matplotlib as mpl
from matplotlib.ft2font import FT2Font

from numerink.errors import InputError, MissingExtraError
from numerink.labs.style import BLUE, GREY, Png

try:
    from fpdf import FPDF, FontFace
    from fpdf.image_parsing import preload_image
except ImportError as error:
    raise MissingExtraError("lab") from error

MAX_PAGES = 3
MARGIN, LINE, GAP = 16, 4.1, 2  # Millimetres.
LONGEST_AUTHOR = 300
FONT_FOLDER = Path(mpl.get_data_path(), "fonts", "ttf")  # Matplotlib brings these to every system.
FONTS = {"": "DejaVuSans.ttf", "B": "DejaVuSans-Bold.ttf", "I": "DejaVuSans-Oblique.ttf"}


@dataclass(frozen=True)
class Paragraph:
    """Running text after a bold lead."""

    lead: str
    """A word or two, set in bold."""
    text: str


@dataclass(frozen=True)
class Table:
    """Rows of text under a header."""

    rows: Sequence[Sequence[str]]
    """The header, then the rest."""


@dataclass(frozen=True)
class Illustration:
    """A figure with its caption."""

    png: Png
    caption: str


Block: TypeAlias = Paragraph | Table | Illustration


@dataclass(frozen=True)
class WriteUp:
    """A lab's findings, as the blocks of a report."""

    title: str
    summary: str
    """The result in brief, for a terminal."""
    blocks: Sequence[Block]


def check_author(author: str) -> None:
    """Refuse a line that the report would show with letters missing."""
    if len(author) > LONGEST_AUTHOR:
        raise InputError(f"the author line has over {LONGEST_AUTHOR} characters; shorten it")
    font = FT2Font(str(FONT_FOLDER / FONTS[""]))
    if missing := [char for char in "".join(author.split()) if not font.get_char_index(ord(char))]:
        raise InputError(
            f"the report's font lacks {missing[0]!r}; spell the author in Latin letters"
        )


def report_pdf(title: str, author: str, byline: str, write_ups: Sequence[WriteUp]) -> bytes:
    """Lay out a report. If the text runs long, the figures shrink to keep within the pages."""
    for scale in (1, 0.92, 0.84, 0.77, 0.7, 0.6, 0.5):
        layout = _Layout(title, " ".join(author.split()), byline, scale)
        for write_up in write_ups:
            layout.add(write_up, is_alone=len(write_ups) == 1)
        if layout.pages_count <= MAX_PAGES:
            break
    return bytes(layout.output())


class _Layout(FPDF):
    def __init__(self, title: str, author: str, byline: str, figure_scale: float) -> None:
        super().__init__(format="A4")
        self.figure_scale = figure_scale
        self.figure_count = 0
        for style, file in FONTS.items():
            self.add_font("sans", style, FONT_FOLDER / file)
        self.set_title(title)
        self.set_margin(MARGIN)
        self.c_margin = 0
        self.add_page()
        self._line(title, size=16, style="B", colour=BLUE)
        if author:
            self.set_author(author)
            self._line(author, size=10)
        self._line(byline, size=8, colour="#555555")

    def footer(self) -> None:
        self.set_y(-11)
        self._pen(7.5, colour="#555555")
        self.cell(0, LINE, str(self.page_no()), align="C")

    def add(self, write_up: WriteUp, is_alone: bool) -> None:
        if not is_alone:
            self._make_room(7 * LINE)
            self.ln(GAP / 2)
            self._line(write_up.title, size=11.5, style="B", colour=BLUE)
        for block in write_up.blocks:
            match block:
                case Paragraph():
                    self._paragraph(block)
                case Table():
                    self._table(block)
                case Illustration():
                    self._illustration(block)

    def _paragraph(self, paragraph: Paragraph) -> None:
        self._make_room(3 * LINE)
        self._pen(8.5, "B")
        self.write(LINE, f"{paragraph.lead}. ")
        self._pen(8.5)
        self.write(LINE, paragraph.text)
        self.ln(LINE + GAP)

    def _table(self, table: Table) -> None:
        self._pen(7.5)
        self.set_draw_color(GREY)
        widths = [
            1.15 * max(map(self.get_string_width, column)) + 6
            for column in zip(*table.rows, strict=True)
        ]
        self._make_room(len(table.rows) * LINE)
        with self.table(
            table.rows,
            width=min(sum(widths), self.epw),
            col_widths=widths,
            line_height=LINE,
            text_align=["LEFT"] + ["RIGHT"] * (len(widths) - 1),
            borders_layout="SINGLE_TOP_LINE",
            headings_style=FontFace(emphasis="B"),
        ):
            pass
        self.ln(1.5 * GAP)

    def _illustration(self, illustration: Illustration) -> None:
        picture = io.BytesIO(illustration.png.data)
        *_, info = preload_image(self.image_cache, picture)
        width = self.epw * self.figure_scale
        self._make_room(width * info.height / info.width + 2 * LINE + GAP)
        self.image(picture, x=(self.w - width) / 2, w=width)
        self.figure_count += 1
        caption = f"Figure {self.figure_count}. {illustration.caption}"
        self._line(caption, size=7.5, style="I", colour="#444444")

    def _line(self, text: str, size: float, style: str = "", colour: str = "#000000") -> None:
        self._pen(size, style, colour)
        self.multi_cell(0, 0.47 * size, text, align="L")
        self.ln(GAP)

    def _pen(self, size: float, style: str = "", colour: str = "#000000") -> None:
        self.set_font("sans", style, size)
        self.set_text_color(colour)

    def _make_room(self, height: float) -> None:
        if self.will_page_break(height):
            self.add_page()
