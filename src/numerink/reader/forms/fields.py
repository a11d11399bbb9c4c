"""From the handwriting on an aligned page to a cell for each field, with its doubts."""

from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from numerink.checks.candidates import best_of, likeliest_of
from numerink.doubts import Doubt, Flag
from numerink.forms.areas import OUTWARDS, padded, share_within
from numerink.forms.combs import Comb, comb_of
from numerink.forms.entries import entries_of
from numerink.forms.matching import Match
from numerink.forms.novelty import Novelty
from numerink.forms.template import Template
from numerink.nn import Array
from numerink.numbers import has_digits, is_a_number
from numerink.page import Cell, Writing
from numerink.reader.cells import cells_in
from numerink.reader.forms.digit_boxes import writings_in
from numerink.reader.model import Reader
from numerink.vision.boxes import HANDWRITTEN, bounds, hull
from numerink.vision.layout import Slot

# Ink that the form lacks is nearly always handwriting, so the detector must be this sure it is not.
PLAINLY_PRINT = 0.02


@dataclass(frozen=True)
class FieldReader:
    template: Template
    match: Match
    novelty: Novelty
    reader: Reader

    def cells_on(self, picture: Array) -> list[Cell]:
        areas, printed = self.template.areas, self.novelty.preprint.boxes
        boxes = np.vstack([self.novelty.found, self.novelty.overlooked])
        slots, strays, is_crossed = entries_of(areas, boxes, self.template.writing_height)
        beside = [Slot(area, own) for area, own in zip(areas, strays, strict=True)]
        # The print is there so that the crop of a number stops short of it.
        near = Slot(hull(areas), printed[share_within(padded(printed, 0.5), areas).any(axis=1)])
        cells = cells_in([*slots, *beside, near], self.match.warp, picture, self.reader)
        row, others = self._as_handwriting(cells[: len(slots)], slots, picture), cells[len(slots) :]
        are_as_pictured = self._are_as_pictured(picture)

        def finished(n: int) -> Cell:
            cell, own = row[n], slots[n].boxes
            text = likeliest_of(cell).text
            is_found = share_within(bounds(self.novelty.found), bounds(own)).any()
            has_stray = is_crossed[n] or any(map(_is_number, others[n].writings))
            doubts = {
                Doubt.UNDETECTED: not is_found if has_digits(text) else cell.writings and not text,
                Doubt.MAYBE_PRINT: has_digits(text) and (own[:, HANDWRITTEN] < PLAINLY_PRINT).all(),
                Doubt.AS_PICTURED: are_as_pictured[n],
                Doubt.HIDDEN: self.match.is_hidden[n],
                Doubt.RELABELLED: self.match.is_relabelled[n],
                Doubt.RETITLED: self.match.is_retitled and n == 0,  # One look settles it.
                Doubt.STRAY: has_stray and not cell.writings,
            }
            return replace(cell, flags=cell.flags + tuple(Flag(d) for d in doubts if doubts[d]))

        return list(map(finished, range(len(row))))

    def _as_handwriting(self, row: list[Cell], slots: list[Slot], picture: Array) -> list[Cell]:
        """Take nothing in the cells for print, and read those with digit boxes again."""
        row = [
            replace(cell, writings=tuple(replace(w, is_printed=False) for w in cell.writings))
            for cell in row
        ]
        combs = {n: comb for n, slot in enumerate(slots) if (comb := self._comb_round(slot))}
        # What is found in a comb without ink is a wall that the form's picture lacks.
        inked = [comb for comb in combs.values() if comb.are_inked.any()]
        each = iter(writings_in(inked, picture, self.match.warp, self.reader))
        for n, comb in combs.items():
            own = (next(each),) if comb.are_inked.any() else ()
            row[n] = replace(row[n], writings=own, flags=())
        return row

    def _comb_round(self, slot: Slot) -> Comb | None:
        """Return a field's digit boxes, if they hold its writing."""
        size, inks = self.template.writing_height, [self.novelty.preprint.ink, self.match.ink]
        if (
            not len(slot.boxes)
            or ((hull(bounds(slot.boxes)) - slot.bounds) * OUTWARDS > size).any()
        ):
            return None
        return comb_of(slot.bounds, inks, self.novelty.ink, size)

    def _are_as_pictured(self, picture: Array) -> Array:
        """Tell the fields with a number that may be part of the form, or written on both."""
        areas, boxes = self.template.areas, self.novelty.doubtful
        (cell,) = cells_in([Slot(hull(areas), boxes)], self.match.warp, picture, self.reader)
        numbers = boxes[np.array([_is_number(writing) for writing in cell.writings], bool)]
        return np.asarray((share_within(bounds(numbers), areas) > 0.3).any(axis=0))


def _is_number(writing: Writing) -> bool:
    return is_a_number(best_of(writing.candidates).text)
