"""From a page's picture and its mends to its cells."""

from collections.abc import Callable
from dataclasses import dataclass
from dataclasses import replace as changed
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from numerink.errors import InputError
from numerink.files.documents import Scan
from numerink.nn import Array
from numerink.page import Box, Cell, FailedPage, Outline, Page
from numerink.reader.detector import load_detector
from numerink.reader.forms.columns import with_columns_named
from numerink.reader.model import Reader, load_reader
from numerink.reader.settings import TURNS, Pipeline, Settings
from numerink.vision.detection import Detection
from numerink.web.mending.meshes import Mesh, Points
from numerink.web.mending.placing import fields_in, turn_of
from numerink.web.mending.regridding import proposed_mesh, table_in, with_table

MOST_CELLS = 50_000
SMALLEST_CROP = 16  # Pixels.
FARTHEST = 10**6
WHOLE = 0, 0, FARTHEST, FARTHEST
PAGES_KEPT = 4


@dataclass(frozen=True)
class Mends:
    """All places are in the pixels of the whole picture."""

    turn: int | None = None
    """Degrees anticlockwise that make it upright."""
    crop: Box | None = None
    grids: tuple[Points, ...] = ()
    """Each takes the place of whatever is found inside it, earlier grids included."""
    fields_at: Points | None = None
    """The corners of the box round all of a form's fields, for a sheet that does not match it."""

    def __post_init__(self) -> None:
        if self.turn not in (None, *TURNS):
            raise InputError(f"the turn is {self.turn}; give 0, 90, 180 or 270")
        left, top, right, bottom = self.crop or WHOLE
        if min(left, top) < 0 or min(right - left, bottom - top) < SMALLEST_CROP:
            raise InputError("that part is too small, or off the picture; drag a larger one")
        for points in (*self.grids, *filter(None, [self.fields_at])):
            _check_grid(points)
        if sum(len(points) * len(points[0]) for points in self.grids) > MOST_CELLS:
            raise InputError(f"there are over {MOST_CELLS:,} cells; remove some lines")


class Source(NamedTuple):
    """A page of a file with a known content."""

    file: str
    number: int
    digest: str


class Mender:
    """Reads mended pages by one run's settings. Moving a line reads only its table again."""

    def __init__(self, settings: Settings, scan_of: Callable[[Source], Scan]) -> None:
        self.settings, self._scan_of = settings, scan_of
        self._page = lru_cache(PAGES_KEPT)(self._page_afresh)
        self._detection = lru_cache(PAGES_KEPT)(self._detection_afresh)
        self._pipeline_for = cache(self._pipeline_afresh)

    def read(self, source: Source, mends: Mends) -> Page | FailedPage:
        reader, checks = _Mended(self, source, mends), self.settings.checks
        pipeline = changed(self._pipeline_for(self.settings.turn), reader=reader, checks=checks)
        return pipeline.read(self._scan_of(source), source.file, source.number)

    def proposed_grid(self, source: Source, mends: Mends, outline: Outline) -> Points:
        """Return a first grid for a table that a person has dragged a box round."""
        origin, detection = _origin(mends.crop), self._detection(source, *self._framing(mends))
        points = proposed_mesh(_shifted(outline, -origin), detection).points
        return Mesh(points + origin).rounded()

    def page_of(self, source: Source, mends: Mends) -> Page:
        """Return the page before it is named and checked."""
        form, origin = self.settings.form, _origin(mends.crop)
        framing, picture = self._framing(mends), self.part(source, mends.crop)
        if form and form.page and mends.fields_at:
            corners = np.subtract(mends.fields_at, origin)[[0, 0, -1, -1], [0, -1, -1, 0]]
            detection = self._detection(source, turn := turn_of(corners), mends.crop)
            row = fields_in(corners, form, detection, picture, self._recogniser)
            page = Page("", 1, (row,), turn)
        else:
            page = self._page(source, *framing)
        for points in () if form and form.page else mends.grids:
            mesh = Mesh(np.subtract(points, origin, dtype=float))
            table = table_in(mesh, self._detection(source, *framing), picture, self._recogniser)
            page = with_table(page, table, mesh)
        page = page.with_cells(lambda cell: _cell_shifted(cell, origin))
        return with_columns_named(page, form) if form and not form.page else page

    def _framing(self, mends: Mends) -> tuple[int | None, Box | None]:
        return self.settings.turn if mends.turn is None else mends.turn, mends.crop

    def part(self, source: Source, crop: Box | None) -> Array:
        """Return the pixels that a crop keeps of a page."""
        picture = np.asarray(self._scan_of(source).picture.convert("RGB"))
        left, top, right, bottom = crop or WHOLE
        if min((part := picture[top:bottom, left:right]).shape[:2]) < 1:
            raise InputError("the part that is kept is off the picture; crop it again")
        return np.ascontiguousarray(part)

    def _page_afresh(self, source: Source, turn: int | None, crop: Box | None) -> Page:
        return self._pipeline_for(turn).reader.read(self.part(source, crop))

    def _detection_afresh(self, source: Source, turn: int | None, crop: Box | None) -> Detection:
        return load_detector().detect(self.part(source, crop), turn)

    def _pipeline_afresh(self, turn: int | None) -> Pipeline:
        """Columns are named last, since the table that lacks one is the one to mend."""
        form = self.settings.form
        sheet = form if form and form.page else None
        return changed(self.settings, turn=turn, form=sheet).pipeline()

    @cached_property
    def _recogniser(self) -> Reader:
        return load_reader(self.settings.model)


class _Mended(NamedTuple):
    mender: Mender
    source: Source
    mends: Mends

    def read(self, picture: Array) -> Page:
        return self.mender.page_of(self.source, self.mends)


def _check_grid(points: Points) -> None:
    lengths = {len(row) for row in points}
    if len(lengths) != 1 or min(len(points), *lengths) < 2 or np.abs(points).max() > FARTHEST:
        raise InputError("a grid is two or more equal rows of two or more points")
    if Mesh(np.array(points, float)).is_folded:
        raise InputError("the lines cross each other; move that one back")


def _origin(crop: Box | None) -> Array:
    return np.array(crop[:2] if crop else (0, 0))


def _shifted(outline: Outline, by: Array) -> Outline:
    return tuple((x, y) for x, y in np.add(outline, by).tolist())


def _cell_shifted(cell: Cell, by: Array) -> Cell:
    writings = (
        replace(one, frame=(*np.add(one.frame[:2], by).tolist(), *one.frame[2:]))
        for one in cell.writings
    )
    return replace(cell, outline=_shifted(cell.outline, by), writings=tuple(writings))
