"""From a page's picture and its mends to its cells."""

from collections.abc import Callable, Sequence
from dataclasses import replace as changed
from functools import cache, cached_property, lru_cache

import numpy as np
from msgspec.structs import replace

from numerink.errors import InputError
from numerink.nn import Array
from numerink.page import Box, Cell, FailedPage, Outline, Page, Words
from numerink.reader.detector import load_detector
from numerink.reader.forms.columns import with_columns_named
from numerink.reader.model import Reader, load_reader
from numerink.reader.pipeline import ReadsPictures, failure, finished
from numerink.reader.settings import Settings
from numerink.reader.words import read_words
from numerink.vision.detection import Detection
from numerink.web.mending.mends import WHOLE, Mends
from numerink.web.mending.meshes import Mesh, Points, turn_of
from numerink.web.mending.placing import fields_in
from numerink.web.mending.regridding import proposed_mesh, table_in, with_table
from numerink.web.sources import Source

PARTS_KEPT = 4
FRAME_STEPS = np.array([1, 1, 1, 1, 0.005])  # In pixels, and then in radians.


class Part:
    """What a crop keeps of a page, one way up, and all that has been found on it so far.

    Moving a line changes none of this, so only the numbers of the tables are read again.
    """

    def __init__(
        self, source: Source, turn: int | None, crop: Box | None, read: Callable[[Array], Page]
    ) -> None:
        left, top, right, bottom = crop or WHOLE
        self.pixels = np.ascontiguousarray(source.pixels()[top:bottom, left:right])
        if not self.pixels.size:
            raise InputError("the part that is kept is off the picture; crop it again")
        self.origin, self.turn, self._read = np.array([left, top]), turn, read
        self._words: dict[tuple[float, ...], Words] = {}

    @cached_property
    def page(self) -> Page:
        return self._read(self.pixels)

    @cached_property
    def detection(self) -> Detection:
        return load_detector().detect(self.pixels, self.turn)

    def read_words(self, picture: Array, frames: Sequence[Sequence[float]] | Array) -> list[Words]:
        """Read each frame once. They are rounded first, as other lines shift them a little."""
        keys = [tuple(np.rint(frame / FRAME_STEPS) * FRAME_STEPS) for frame in np.asarray(frames)]
        unread = list(set(keys) - set(self._words))
        self._words.update(zip(unread, read_words(picture, unread), strict=True))
        return [self._words[key] for key in keys]


class Mender:
    """Reads mended pages by one run's settings."""

    def __init__(self, settings: Settings) -> None:
        self.settings, form = settings, settings.form
        self.sheet = form if form and form.page else None
        """The form, if it has a picture."""
        self._columns = None if self.sheet else form
        self._part = lru_cache(PARTS_KEPT)(self._new_part)
        self._reader = cache(self._new_reader)

    def read(self, source: Source, mends: Mends) -> Page | FailedPage:
        part = self.part(source, mends)
        try:
            page = self.laid_out(source, mends)
            page = with_columns_named(page, self._columns) if self._columns else page
        except InputError as problem:
            return failure(source.file, source.number, str(problem))
        page = replace(page, file=source.file, number=source.number, dpi=source.scan().dpi)
        read = part.read_words if self.settings.words else None
        return finished(page, source.pixels(), self.settings.checks, read)

    def laid_out(self, source: Source, mends: Mends) -> Page:
        """Return the page before its columns are named, and before it is checked."""
        part = self.part(source, mends)
        if self.sheet and mends.fields_at:
            corners = Mesh(mends.fields_at - part.origin).corners
            row = fields_in(corners, self.sheet, part.detection, part.pixels, self._recogniser)
            page = Page("", 1, (row,), turn_of(corners))
        else:
            page = part.page
        for points in () if self.sheet else mends.grids:
            mesh = Mesh(np.subtract(points, part.origin, dtype=float)).upright(part.turn)
            if kept := mesh.within(*part.pixels.shape[1::-1]):
                table = table_in(kept, part.detection, part.pixels, self._recogniser)
                page = with_table(page, table, kept)
        return page.with_cells(lambda cell: _cell_shifted(cell, part.origin))

    def proposed_grid(self, source: Source, mends: Mends, outline: Outline) -> Points:
        """Return a first grid for a table that a person has dragged a box round."""
        part = self.part(source, mends)
        points = proposed_mesh(_shifted(outline, -part.origin), part.detection).points
        return Mesh(points + part.origin).rounded()

    def part(self, source: Source, mends: Mends) -> Part:
        turn = self.settings.turn if mends.turn is None else mends.turn
        if self.sheet and mends.fields_at:
            turn = turn_of(Mesh(np.array(mends.fields_at)).corners)
        return self._part(source, turn, mends.crop)

    def _new_part(self, source: Source, turn: int | None, crop: Box | None) -> Part:
        return Part(source, turn, crop, lambda pixels: self._reader(turn).read(pixels))

    def _new_reader(self, turn: int | None) -> ReadsPictures:
        # It names no columns, since the table that lacks one is the one to mend.
        return changed(self.settings, turn=turn, form=self.sheet).pipeline().reader

    @cached_property
    def _recogniser(self) -> Reader:
        return load_reader(self.settings.model)


def _shifted(outline: Outline, by: Array) -> Outline:
    return tuple((x, y) for x, y in np.add(outline, by).tolist())


def _cell_shifted(cell: Cell, by: Array) -> Cell:
    writings = (
        replace(one, frame=(*np.add(one.frame[:2], by).tolist(), *one.frame[2:]))
        for one in cell.writings
    )
    return replace(cell, outline=_shifted(cell.outline, by), writings=tuple(writings))
