"""One picture to its readings."""

from dataclasses import dataclass, field, replace

import numpy as np
from PIL import Image

from numerink.reader.crops import as_one_number
from numerink.reader.model import Reader, load_reader
from numerink.reader.orientation import turn_of_cells, turn_of_marks
from numerink.reader.tables import with_tables
from numerink.reader.verdicts import BLANK, THRESHOLD, Judged, Rule, Verdict, judge, with_at_least
from numerink.records import Layout, Reading, Status
from numerink.vision.fields import Field, corners_of
from numerink.vision.ink import Grey, with_dark_ink
from numerink.vision.lines import UNEVEN, find_rows
from numerink.vision.marks import Marks, find_marks
from numerink.vision.tables import Table, covered, find_tables
from numerink.vision.views import View
from numerink.vision.words import fields_of

WORKING_SIDE = 1600  # Loose writing is looked for in a copy no larger than this.
LOWEST_PAGE = 44  # Pixels. A lower picture has no room for more than one line.
WIDEST_CELL = 3  # In heights. One that is also this narrow has no room for two numbers.
SMALL_HEIGHT = 110
WILD_GUESS, HOPELESS = 0.3, 0.02
CROP_SHARE = 0.2  # Writing that fills this much of a picture's height may be all there is.


@dataclass(frozen=True)
class PageReader:
    reader: Reader = field(default_factory=load_reader)
    layout: Layout = Layout.AUTO
    threshold: float = THRESHOLD
    rule: Rule | None = None

    def read(self, picture: Image.Image, file: str = "", page: int = 1) -> list[Reading]:
        """Every number and cell, in reading order. A picture with no ink gives one blank."""
        return readings_of(*self.judged(picture), file, page)

    def judged(self, picture: Image.Image) -> tuple[View, Judged]:
        """The fields with their verdicts, and the view in which their corners lie."""
        original = View(with_dark_ink(np.asarray(picture.convert("L"))))
        whole = Field(original.grey, corners_of(0, 0, *original.grey.shape[::-1]))
        height, width = original.grey.shape
        is_cell = height <= LOWEST_PAGE and width <= WIDEST_CELL * height
        if self.layout is Layout.FIELD or (self.layout is Layout.AUTO and is_cell):
            return original, self._judge([whole])

        view = original.scaled(min(1, WORKING_SIDE / max(original.grey.shape)))
        is_low = len(view.grey) <= LOWEST_PAGE
        is_small = len(view.grey) <= SMALL_HEIGHT
        view, tables, marks = self._upright(view, original.grey, is_small)
        parts = self._judge(fields_of(marks, find_rows(marks)))
        parts = [(f, _without_wild_guess(f, v)) for f, v in parts if v.status is not Status.BLANK]
        if self.layout is not Layout.PAGE:
            parts = with_tables(parts, tables, self._judge, self.layout is Layout.TABLE)

        is_filled = marks.size > CROP_SHARE * len(view.grey) and not tables
        is_upright = not view.rotation or all(v.status is not Status.OK for _, v in parts)
        if self.layout is Layout.AUTO and (is_low or is_filled or not parts) and is_upright:
            ((_, as_one),) = self._judge([whole])
            if verdict := as_one_number(as_one, parts, is_small):
                return original, [(whole, verdict)]
        return (view, parts) if parts else (original, [(whole, BLANK)])

    def _upright(self, view: View, sharp: Grey, is_small: bool) -> tuple[View, list[Table], Marks]:
        """The view the right way up, with its tables and the marks outside them."""

        def tables_in(view: View) -> list[Table]:
            insist = self.layout is Layout.TABLE
            is_wanted = insist or (self.layout is Layout.AUTO and not is_small)
            return find_tables(view, sharp, insist) if is_wanted else []

        # Where there are cells, they tell which way is up sooner and better than loose marks.
        tables, marks = tables_in(view), None
        if (turn := turn_of_cells(tables, self.reader)) is None:
            strips = [table for table in tables if table.is_strip]  # Their walls look like 1s.
            marks = find_marks(view.grey, covered(strips, view.grey.shape))
            turn = 0 if is_small else turn_of_marks(marks, self.reader)
        if turn:
            view = view.turned(turn)
            tables = tables_in(view)
        if marks is None or turn or tables:
            marks = find_marks(view.grey, covered(tables, view.grey.shape) | view.beyond_original())
        return view, tables, marks

    def _judge(self, fields: list[Field]) -> Judged:
        judged = []
        for found, candidates in zip(
            fields, self.reader.spell([f.picture for f in fields]), strict=True
        ):
            candidates = with_at_least(found.fewest_characters, candidates)
            verdict = judge(candidates, self.reader.calibration, self.threshold, self.rule)
            verdict = replace(verdict, candidates=candidates)
            judged.append(
                (found, verdict.doubted(found.doubt) if found.doubt and verdict.text else verdict)
            )
        return judged


def readings_of(view: View, judged: Judged, file: str, page: int) -> list[Reading]:
    return [
        Reading(
            file, page, found.table, found.row, found.column,
            verdict.text, verdict.confidence, verdict.status, view.box_around(found.corners),
            verdict.reason, rotation=round(view.rotation) % 360,
            row_span=found.row_span, column_span=found.column_span,
        )
        for found, verdict in judged
    ]  # fmt: skip


def _without_wild_guess(found: Field, verdict: Verdict) -> Verdict:
    """A loose mark may be anything, so an unlikely reading of it is better left unsaid."""
    is_odd = found.doubt not in (None, UNEVEN)
    is_wild = verdict.confidence < (THRESHOLD if is_odd else WILD_GUESS)
    # A long number with a few unclear digits is still worth having.
    is_hopeless = len(verdict.text) <= 2 or verdict.confidence < HOPELESS
    if is_wild and verdict.status is Status.REVIEW and (is_odd or is_hopeless):
        return replace(verdict, text="")
    return verdict
