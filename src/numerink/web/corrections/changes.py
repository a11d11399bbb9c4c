"""From what a person types for a box to a page's corrections."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from PIL import Image

from numerink.errors import InputError, NumerinkError
from numerink.numbers import digits_of
from numerink.page import Box, Cell, Outline, Page, outline_of
from numerink.vision.boxes import corners, cut, from_corners
from numerink.vision.strips import WORKING_HEIGHT
from numerink.web.corrections.edits import Correction, text_of
from numerink.web.corrections.places import Places
from numerink.web.review_page import ReviewPage

LONGEST_TEXT = 200


class StaleError(NumerinkError):
    """A cell has been corrected since it was shown."""


@dataclass
class Change:
    page: str
    box: Box
    """That of a cell, or one that was dragged round some writing."""
    text: str | None
    """None leaves it out of the results."""
    seen: str | None = None
    """The text that was shown. A correction that has been made since is not written over."""
    takes_back: bool = False
    """Whether to go back to the reading instead."""


class Correcting:
    """Works out a page's corrections after some changes, and the examples that they give."""

    def __init__(self, page: ReviewPage, changes: Iterable[Change]) -> None:
        if not isinstance(page.checked, Page):
            raise InputError("this page was not read, so it has no cells", page.name)
        self._page, self._places = page, Places(page.checked)
        self._cells = {cell.box: cell for cell in self._places.cells}
        self._corrections = {correction.box: correction for correction in page.edits.corrections}
        self._shown: dict[Box, Outline] = {}
        for change in changes:
            self._make(change)

    @property
    def corrections(self) -> tuple[Correction, ...]:
        return tuple(self._corrections.values())

    def examples(self, picture: Image.Image) -> Iterator[tuple[Box, Image.Image]]:
        """Yield the upright crop of each new correction that the reader can learn from."""
        if teachable := [box for box in self._shown if self._corrections[box].is_teachable]:
            pixels = np.asarray(picture.convert("RGB"))
        for box in teachable:
            frame = from_corners(np.array(self._shown[box], float))
            yield box, Image.fromarray(cut(pixels, frame, 2 * WORKING_HEIGHT))

    def cell_for(self, box: Box) -> Cell | None:
        """Return the cell with that box or, for a dragged one, the table's cell that it means."""
        if cell := self._cells.get(box):
            return cell
        outline = outline_of(box, self._page.rotation)
        host = self._places.table_cell_for(outline, self._places.writing_in(outline))
        if host is None and self._page.is_sheet and (host := self._places.nearest(outline)) is None:
            raise InputError("that is far from every field; choose the field, and type its number")
        return None if host is None else self._places.cells[host]

    def _make(self, change: Change) -> None:
        text, cell = _tidied(change.text), self.cell_for(change.box)
        if cell and change.seen is not None and cell.typed not in (None, change.seen, text):
            problem = f"it has been made “{cell.typed}” meanwhile; type it again if that is wrong"
            raise StaleError(problem)
        self._forget(cell.box if cell else change.box)
        if change.takes_back:
            return
        dragged = outline_of(change.box, self._page.rotation)
        correction, shown = Correction(change.box, text, outline=dragged), dragged
        if cell:
            correction = Correction(
                cell.box, text, (text or "") == text_of(cell.value), cell.outline
            )
        if cell and cell.box == change.box:
            shown = _example_in(cell, text or "")
        else:
            self._clear(dragged, cell)
        self._corrections[correction.box], self._shown[correction.box] = correction, shown

    def _clear(self, dragged: Outline, host: Cell | None) -> None:
        """A dragged box speaks for all the writing in it, in whichever cells that was read."""
        for piece in self._places.writing_in(dragged):
            cell = self._places.cells[piece.cell]
            if host and cell is not host and not piece.is_printed:
                self._forget(cell.box)
                self._corrections[cell.box] = Correction(cell.box, None, outline=cell.outline)
            elif not host and cell.typed:
                self._forget(cell.box)

    def _forget(self, box: Box) -> None:
        answer = self._page.answers.get(box)
        for former in [box, *(one.box for one in (answer.corrections if answer else ()))]:
            self._corrections.pop(former, None)
            self._shown.pop(former, None)


def _tidied(text: str | None) -> str | None:
    text = text and " ".join(text.split())
    if text and (len(text) > LONGEST_TEXT or not text.isprintable()):
        raise InputError(f"a cell holds up to {LONGEST_TEXT} visible characters; type it again")
    return text


def _example_in(cell: Cell, text: str) -> Outline:
    """Return what the recogniser was shown of a cell, unless that may lack some of its digits."""
    if len(cell.writings) != 1:
        return cell.outline
    (writing,) = cell.writings
    if len(digits_of(writing.candidates[0].text)) < len(digits_of(text)):
        return cell.outline
    return tuple((x, y) for x, y in corners(np.array(writing.frame, float)).tolist())
