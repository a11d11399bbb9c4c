"""A first form file from a picture's grid, so that nobody counts pixels."""

from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from numerink.errors import InputError
from numerink.files.opening import StrPath
from numerink.files.pictures import save_picture
from numerink.files.results.overlay import draw_overlay
from numerink.forms.form import Form, load_form, save_form
from numerink.nn import Array
from numerink.page import Box, Status
from numerink.reader.alphabet import FOREIGN
from numerink.reader.forms.sheets import first_page
from numerink.reader.model import Reader, load_reader
from numerink.reader.orientation import turn_of_marks
from numerink.reader.page import WORKING_SIDE
from numerink.records import Reading
from numerink.vision.fields import Field, corners_of
from numerink.vision.marks import find_marks
from numerink.vision.tables import Table, find_tables
from numerink.vision.views import View

WORDS_DOUBT = 0.3  # A cell that is this likely to hold words is a label.


def draft_form(picture: StrPath, path: Path, names: Sequence[str] = (), turn: int = 0) -> Form:
    """Write a form with a field for each cell that holds no words, and its picture, straightened.

    `names` go to the fields in reading order. `turn` is the degrees anticlockwise that make the
    picture roughly upright: the reader tells that by digits, of which a form may have none.
    """
    photo, reader = first_page(picture).convert("RGB"), load_reader()
    grey = np.asarray(photo.convert("L"))
    view = View(grey).scaled(min(1, WORKING_SIDE / max(grey.shape)))
    tilt = (turn_of_marks(find_marks(view.grey), reader) - turn + 45) % 90 - 45
    view = view.turned(turn + tilt)
    tables = find_tables(view, grey, insist=True)
    cells = [cell for table in tables for cell in _cells_for_numbers(table, reader)]
    if not cells:
        problem = "no grid with room for numbers is found; draw the boxes in `numerink serve`"
        raise InputError(problem, picture)
    if names and len(names) != len(cells):
        problem = f"there are {len(cells)} boxes for {len(names)} names"
        raise InputError(f"{problem}; draft it without names, and see the preview", picture)

    to_page, size = _straightening(max(tables, key=lambda table: len(table.fields)), view)
    to_page_from_photo = to_page @ np.linalg.inv(view.to_original)
    page = cv2.warpPerspective(
        np.asarray(photo), to_page_from_photo, size, borderMode=cv2.BORDER_REPLICATE
    )
    boxes = [_box_of(cell.corners, to_page, size) for cell in cells]
    names = names or [f"box{n + 1}" for n in range(len(boxes))]
    page_path, _ = companions_of(path)
    save_picture(Image.fromarray(page), page_path)
    save_form(path, page_path.name, dict(zip(names, boxes, strict=True)))
    return load_form(path)


def preview_of(form: Form) -> Image.Image:
    """The form's picture with its named boxes."""
    assert form.page
    boxes = [Reading("", 1, 1, 1, 1, f.name, 1, Status.OK, f.box) for f in form.fields]
    return draw_overlay(first_page(form.page), boxes)


def _cells_for_numbers(table: Table, reader: Reader) -> list[Field]:
    cells = []
    for _, group in groupby(table.fields, lambda field: (field.row, field.column)):
        parts = list(group)
        spelt = reader.spell([part.picture for part in parts if part.picture.size])
        if all(sum(p for text, p in each if FOREIGN in text) < WORDS_DOUBT for each in spelt):
            cells.append(parts[0])
    return cells


def _straightening(table: Table, view: View) -> tuple[Array, tuple[int, int]]:
    """The perspective that makes the table a rectangle, and the size of the result."""
    points = np.concatenate([field.corners for field in table.fields])
    corners = points[np.argmax(points @ [[-1, 1, 1, -1], [-1, -1, 1, 1]], axis=0)]
    top, right, bottom, left = np.hypot(*(np.roll(corners, -1, axis=0) - corners).T)
    upright = corners_of(0, 0, (top + bottom) / 2, (left + right) / 2)
    upright += corners.mean(axis=0) - upright.mean(axis=0)
    # A strip says too little about the perspective of the sheet round it.
    if min(top, left) < min(view.grey.shape) / 6:
        upright = corners
    perspective = cv2.getPerspectiveTransform(corners.astype("f4"), upright.astype("f4"))
    return perspective, (view.grey.shape[1], view.grey.shape[0])


def _box_of(corners: Array, to_page: Array, size: tuple[int, int]) -> Box:
    moved = np.sort(cv2.perspectiveTransform(corners[None].astype(float), to_page)[0], axis=0)
    edges = np.clip([moved[:2].mean(axis=0), moved[2:].mean(axis=0)], 0, size)
    left, top, right, bottom = np.rint(edges).astype(int).ravel().tolist()
    return left, top, right, bottom
