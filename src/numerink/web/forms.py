"""Saving the fields that a person has drawn on a page as a form."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from PIL import Image

from numerink.errors import InputError
from numerink.files.pictures import save_picture
from numerink.files.text import quoted
from numerink.forms.form import MAX_FIELDS, SMALLEST_BOX, save_form
from numerink.page import Box
from numerink.web.folder import Folder


@dataclass
class DrawnField:
    name: str
    box: Box


def save_drawn_form(
    folder: Folder, picture: Image.Image, rotation: int, fields: Sequence[DrawnField]
) -> Path:
    """Always a new file, since rules may have been added to an earlier one."""
    boxes = {field.name.strip(): field.box for field in fields}
    if len(boxes) < len(fields) or not all(name and name.isprintable() for name in boxes):
        raise InputError("a field's name is empty or repeated; give each its own")
    if not 0 < len(boxes) <= MAX_FIELDS:
        raise InputError(f"a form has 1 to {MAX_FIELDS:,} fields; drag a box round each")
    for name, (left, top, right, bottom) in boxes.items():
        is_inside = min(left, top, picture.width - right, picture.height - bottom) >= 0
        if not is_inside or min(right - left, bottom - top) < SMALLEST_BOX:
            raise InputError(f"{quoted(name)} is too small or off the page; drag its box again")

    for _ in range(round(rotation / 90) % 4):  # A form's picture is upright.
        boxes = {name: _turned(box, picture.width) for name, box in boxes.items()}
        picture = picture.transpose(Image.Transpose.ROTATE_90)
    paths = (folder.path / ("form.toml" if n == 1 else f"form-{n}.toml") for n in count(1))
    path = next(path for path in paths if not path.exists())
    # Out of sight, or it would be read as one more page.
    copy = folder.own / "forms" / f"{path.stem}.png"
    save_picture(picture, copy)
    save_form(path, copy.relative_to(folder.path).as_posix(), boxes)
    return path


def _turned(box: Box, width: int) -> Box:
    """A quarter anticlockwise, with a picture of that width."""
    left, top, right, bottom = box
    return top, width - right, bottom, width - left
