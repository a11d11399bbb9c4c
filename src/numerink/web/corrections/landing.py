"""Putting corrections on a page's cells, however the page has been laid out since they were made.

A correction stands for the writing in its outline. It takes the place of whatever is now read
there, once, and where that leaves any question the cells concerned are doubted.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from numerink.doubts import Doubt, Flag
from numerink.numbers import has_digits
from numerink.page import Box, Cell, Line, Outline, Page, Table, Writing, outline_of
from numerink.web.corrections.edits import Check, Correction, text_of
from numerink.web.corrections.places import Piece, Places, run_alike, upright_centre

MOST_PIECES = 4  # An outline round more, and more than its characters, is not one number's.
COVERED = 0.6  # Of a loose piece's length. With less, the rest of it may be another number.
OVERLAPS, READ_ANEW = Flag(Doubt.OVERLAPS_TYPED), Flag(Doubt.READ_ANEW)


class Answer(NamedTuple):
    """The corrections that a cell has its text from."""

    check: Check
    corrections: tuple[Correction, ...]


def corrected(
    page: Page, corrections: Sequence[Correction], is_sheet: bool = False
) -> tuple[Page, dict[Box, Answer]]:
    """Return the page, to be checked again, and the answers by their cells' boxes.

    A form's sheet has no cells but its fields, so corrections elsewhere on it are passed over.
    """
    landing = _Landing(page, corrections)
    cells = {n: landing.cell(n, is_sheet) for n in range(len(landing.places.cells))}
    numbers, blocks = count(), list[Table | Line]()
    for block in page.blocks:
        own = [cells[next(numbers)] for _ in block.cells]
        blocks.append(replace(block, cells=tuple(cell for kept in own for cell in kept)))
    blocks = [block for block in blocks if block.cells]
    for correction in () if is_sheet else landing.additions:
        _add(landing.loose_cell(correction), blocks, page.rotation)
    numbered = (Line.of(block.cells) if isinstance(block, Line) else block for block in blocks)
    return replace(page, blocks=tuple(numbered)), landing.answers


def without_removed(page: Page, answers: dict[Box, Answer]) -> Page:
    """Leave out the loose cells that were removed, and the tables whose writing all was."""
    removed = {box for box, answer in answers.items() if answer.check is Check.REMOVED}
    if not removed:
        return page
    blocks: list[Table | Line] = []
    for block in page.blocks:
        kept = tuple(cell for cell in block.cells if cell.box not in removed)
        if isinstance(block, Line):
            blocks += [Line.of(kept)] if kept else []
        elif block.fields or kept == block.cells or any(c.writings or c.typed for c in kept):
            blocks.append(block)
    return replace(page, blocks=tuple(blocks) or (Line((Cell(next(page.cells).outline),)),))


class _Landing:
    """Works out which cell each correction goes to. Cells are known by their place in the page."""

    def __init__(self, page: Page, corrections: Sequence[Correction]) -> None:
        self.places, self._rotation = Places(page), page.rotation
        self.answers: dict[Box, Answer] = {}
        self.additions: list[Correction] = []
        self._hosted: dict[int, list[Correction]] = defaultdict(list)
        self._stand_ins: dict[int, list[Correction]] = defaultdict(list)
        self._claimed: dict[int, list[Writing]] = defaultdict(list)
        self._replaced: set[int] = set()
        self._doubted: set[int] = set()

        by_box = {cell.box: n for n, cell in enumerate(self.places.cells)}
        self._exact = {by_box[c.box]: c for c in corrections if c.box in by_box}
        moved = [correction for correction in corrections if correction.box not in by_box]
        under = {c: self.places.pieces_under(self._outline(c)) for c in moved}
        self._covered: dict[Piece, float] = defaultdict(float)
        for pieces in under.values():
            for piece, overlap in pieces.items():
                self._covered[piece] += overlap.of_length
        for correction, pieces in under.items():
            self._land(correction, [piece for piece in pieces if pieces[piece].is_same_writing])

    def cell(self, n: int, is_sheet: bool) -> list[Cell]:
        """Return what becomes of a cell. Loose writing gives way to the corrections over it."""
        cell = self.places.cells[n]
        stand_ins = [self.loose_cell(correction, cell) for correction in self._stand_ins[n]]
        if n in self._exact:
            others = (correction for correction in self._hosted[n] if not correction.is_void)
            cell = self._typed(cell, [self._exact[n], *others])
            if self._exact[n].text is None and stand_ins:
                return stand_ins
        elif n in self._replaced:
            return stand_ins
        elif self._hosted[n]:
            cell = self._moved_into(cell, n, is_sheet)
        if n in self._doubted and n not in self._exact:
            cell = _flagged(cell, OVERLAPS if cell.typed is None else READ_ANEW)
        if not stand_ins:
            return [cell]
        return sorted([cell, *stand_ins], key=lambda one: self._across(one.outline))

    def loose_cell(self, correction: Correction, read: Cell | None = None) -> Cell:
        """Return a cell of its own for a correction, in place of one that was `read` or of none."""
        cell = Cell(outline_of(correction.box, self._rotation))
        cell = replace(cell, value=read.value, words=read.words) if read else cell
        cell = self._typed(cell, [correction])
        if not read and correction.text is not None:
            self.answers[cell.box] = Answer(Check.ADDED, (correction,))
        return replace(cell, outline=cell.outline if cell.flags else self._outline(correction))

    def _land(self, correction: Correction, pieces: list[Piece]) -> None:
        pieces = [piece for piece in pieces if not piece.is_printed] or pieces
        cells = {piece.cell for piece in pieces}
        if are_too_many := len(cells) > max(MOST_PIECES, len(correction.typed)):
            if correction.is_void:
                return
            self._doubted |= cells
        host = self.places.table_cell_for(self._outline(correction), pieces)
        loose = [piece for piece in pieces if piece.is_loose]
        for piece in pieces:
            is_whole = self._covered[piece] > COVERED or len(self.places.cells) == 1
            if piece.cell == host:
                self._claimed[piece.cell] += piece.writings
            elif not piece.is_loose:
                self._doubted |= {piece.cell, piece.cell if host is None else host}
            elif is_whole and not are_too_many:
                self._replaced.add(piece.cell)
            elif not correction.is_void:
                self._doubted.add(piece.cell)
        if host is not None:
            self._hosted[host].append(correction)
        elif loose and (correction.typed or loose[0].cell in self._replaced - set(self._exact)):
            self._stand_ins[loose[0].cell].append(correction)
        elif correction.typed:
            self.additions.append(correction)

    def _moved_into(self, cell: Cell, n: int, is_sheet: bool) -> Cell:
        """Correct a table's cell by corrections that were made for other cells."""
        rest = tuple(writing for writing in cell.writings if writing not in self._claimed[n])
        has_more = any(not w.is_printed and has_digits(w.candidates[0].text) for w in rest)
        if values := [correction for correction in self._hosted[n] if not correction.is_void]:
            typed = self._typed(cell, values)
            return _flagged(typed, READ_ANEW) if has_more else typed
        if has_more or (rest and not self._claimed[n]):
            return replace(cell, writings=rest)
        if is_sheet and cell.value.text:  # What was not wanted on a page is wanted in a field.
            return _flagged(cell, READ_ANEW)
        return self._typed(cell, self._hosted[n])

    def _typed(self, cell: Cell, corrections: list[Correction]) -> Cell:
        said = [correction for correction in corrections if not correction.is_void]
        said.sort(key=lambda correction: self._across(self._outline(correction)))
        first, *others = said or corrections[:1]
        text = " ".join(correction.text or "" for correction in (first, *others))
        is_turned = bool(first.outline and not run_alike(first.outline, cell.outline))
        check = Check.ACCEPTED if text == text_of(cell.value) else Check.CORRECTED
        self.answers[cell.box] = Answer(
            Check.REMOVED if first.text is None else check, tuple(corrections)
        )
        # Upside down, 806 is accepted as 908.
        is_unsure = is_turned or (first.is_carried and not first.is_void)
        if others or (is_unsure and check is not Check.ACCEPTED):
            return replace(cell, typed=text, flags=(READ_ANEW,))
        is_confirmed = first.confirmed or check is Check.ACCEPTED
        return replace(cell, typed=text, flags=(), is_confirmed=is_confirmed)

    def _outline(self, correction: Correction) -> Outline:
        return correction.outline or outline_of(correction.box, self._rotation)

    def _across(self, outline: Outline) -> float:
        return float(upright_centre(outline, self._rotation)[0])


def _flagged(cell: Cell, flag: Flag) -> Cell:
    return replace(cell, flags=(*cell.flags, flag), is_confirmed=False)


def _add(cell: Cell, blocks: list[Table | Line], rotation: int) -> None:
    """Put a loose cell in the line that it is level with, or else in one of its own."""
    x, y = upright_centre(cell.outline, rotation)
    height = np.hypot(*np.subtract(cell.outline[3], cell.outline[0]))
    for place, block in enumerate(blocks):
        if isinstance(block, Line):
            xs, ys = np.transpose([upright_centre(one.outline, rotation) for one in block.cells])
            is_blank_page = len(blocks) == 1 and block.cells == (Cell(block.cells[0].outline),)
            if is_blank_page or abs(ys[np.abs(xs - x).argmin()] - y) < height / 2:
                others, at = () if is_blank_page else block.cells, np.count_nonzero(xs < x)
                blocks[place] = replace(block, cells=(*others[:at], cell, *others[at:]))
                return
    tops = (upright_centre(block.cells[0].outline, rotation)[1] for block in blocks)
    below = (place for place, top in enumerate(tops) if top > y)
    blocks.insert(next(below, len(blocks)), Line((cell,)))
