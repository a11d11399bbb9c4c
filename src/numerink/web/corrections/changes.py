"""From what a person types for a box to a page's corrections."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from PIL import Image

from numerink.errors import InputError, NumerinkError
from numerink.nn import Array
from numerink.numbers import digits_of
from numerink.page import Box, Cell, outline_of
from numerink.vision.boxes import cut, from_corners
from numerink.vision.strips import WORKING_HEIGHT
from numerink.web.corrections.edits import Correction, text_of
from numerink.web.corrections.places import frame_round
from numerink.web.review_page import ReviewPage

LONGEST_TEXT = 200


class StaleError(NumerinkError):
    """A cell has been corrected, or laid out anew, since it was shown."""


@dataclass
class Change:
    page: str
    box: Box
    """That of a cell, or one that was dragged round some writing."""
    text: str | None
    """None leaves it out of the results."""
    seen: str | None = None
    """The text that was shown in the cell. It is refused if the cell has changed since."""
    takes_back: bool = False
    """Whether to go back to the reading instead or, from a removal, to what was there."""


class Correcting:
    """Works out a page's corrections after some changes, and the examples that they give."""

    def __init__(self, page: ReviewPage, changes: Iterable[Change]) -> None:
        self._page = page
        self._corrections = {correction.box: correction for correction in page.edits.corrections}
        self._frames: dict[Box, Array] = {}
        for change in changes:
            self._make(change)

    @property
    def corrections(self) -> tuple[Correction, ...]:
        return tuple(self._corrections.values())

    def examples(self) -> Iterator[tuple[Box, Image.Image]]:
        """Yield the upright crop of each new correction that the reader can learn from."""
        if teachable := [box for box in self._frames if self._corrections[box].is_teachable]:
            pixels = self._page.source.pixels()
        for box in teachable:
            yield box, Image.fromarray(cut(pixels, self._frames[box], 2 * WORKING_HEIGHT))

    def _make(self, change: Change) -> None:
        page, text = self._page, _tidied(change.text)
        exact = page.cells.get(change.box)
        _check_is_current(exact, change.seen, text)
        cell, covered = (exact, []) if exact else page.cells_under(change.box)
        if change.takes_back:
            self._take_back(cell, change.box)
            return
        # A dragged box speaks for all the writing in it, in whichever cells that was read.
        for other in covered:
            if cell and other is not cell:
                self._remove(other)
            elif not cell and other.typed:
                self._forget(other)
        dragged = outline_of(change.box, page.rotation)
        if not cell:
            self._corrections[change.box] = Correction(change.box, text, outline=dragged)
        elif text is None:
            self._remove(cell)
        else:
            self._type(cell, text)
        if text:
            frame = _example_in(exact, text) if exact else from_corners(np.array(dragged, float))
            self._frames[cell.box if cell else change.box] = frame

    def _type(self, cell: Cell, text: str) -> None:
        self._forget(cell)
        is_accepted = text == text_of(cell.value)
        self._corrections[cell.box] = Correction(cell.box, text, is_accepted, cell.outline)

    def _remove(self, cell: Cell) -> None:
        """Leave a cell out, and keep what was typed in it for when it is brought back."""
        was = cell.typed if cell.typed and not cell.flags else self._removed_text(cell)
        self._forget(cell)
        self._corrections[cell.box] = Correction(cell.box, None, outline=cell.outline, was=was)

    def _take_back(self, cell: Cell | None, box: Box) -> None:
        self._corrections.pop(box, None)
        self._frames.pop(box, None)
        if not cell:
            return
        self._forget(cell)
        if was := self._removed_text(cell):
            self._corrections[cell.box] = Correction(cell.box, was, outline=cell.outline)

    def _removed_text(self, cell: Cell) -> str | None:
        return " ".join(one.was for one in self._behind(cell) if one.was) or None

    def _forget(self, cell: Cell) -> None:
        for box in [cell.box, *(correction.box for correction in self._behind(cell))]:
            self._corrections.pop(box, None)
            self._frames.pop(box, None)

    def _behind(self, cell: Cell) -> tuple[Correction, ...]:
        answer = self._page.answers.get(cell.box)
        return answer.corrections if answer else ()


def _check_is_current(cell: Cell | None, seen: str | None, text: str | None) -> None:
    if seen is None:
        return
    if not cell:
        raise StaleError("the page has been laid out anew meanwhile; choose its cell again")
    if cell.typed not in (None, seen, text or ""):
        done = f"made “{cell.typed}”" if cell.typed else "emptied"
        raise StaleError(f"it has been {done} meanwhile; type it again if that is wrong")


def _tidied(text: str | None) -> str | None:
    text = text and " ".join(text.split())
    if text and (len(text) > LONGEST_TEXT or not text.isprintable()):
        raise InputError(f"a cell holds up to {LONGEST_TEXT} visible characters; type it again")
    return text


def _example_in(cell: Cell, text: str) -> Array:
    """Return what the recogniser was shown of a cell, unless that may lack some of its digits."""
    match cell.writings:
        case [only] if len(digits_of(only.candidates[0].text)) >= len(digits_of(text)):
            return np.array(only.frame)
    return frame_round(cell)
