"""The pictures that the API answers with."""

import io

import numpy as np
from fastapi import Response
from PIL import Image

from numerink.errors import InputError
from numerink.files.results.crops import crop_of
from numerink.page import Box, Status
from numerink.records import Reading
from numerink.vision.boxes import corners
from numerink.web.corrections.places import frame_round
from numerink.web.review_page import ReviewPage

PICTURE_SIDE = 2400
CROP_SIDE = 1000


def jpeg(picture: Image.Image, side: int = PICTURE_SIDE) -> Response:
    scale, content = min(1, side / max(picture.size)), io.BytesIO()
    size = [max(1, round(scale * length)) for length in picture.size]
    picture.resize(size, reducing_gap=2).save(content, "JPEG", quality=88)
    return Response(content.getvalue(), media_type="image/jpeg")


def crop_in(page: ReviewPage, box: Box) -> Image.Image:
    """Return, upright, the cell with that box, or else the box itself."""
    outline = None
    if cell := page.cells.get(box):
        outline = tuple(map(tuple, np.rint(corners(frame_round(cell))).astype(int).tolist()))
    place = Reading("", 1, 1, 1, 1, "", 1, Status.OK, box, rotation=page.rotation, outline=outline)
    if not (crop := crop_of(page.source.picture(), place)):
        raise InputError("that box is off the picture; drag one inside it", page.name)
    return crop
