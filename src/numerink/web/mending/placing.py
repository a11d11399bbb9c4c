"""Reading a form's fields where a person has placed them, on a sheet that does not match it."""

import cv2
import numpy as np

from numerink.forms.form import Form
from numerink.nn import Array
from numerink.page import Table
from numerink.reader.cells import cells_in
from numerink.reader.model import Reader
from numerink.vision.boxes import corners_of, hull, moved
from numerink.vision.detection import Detection
from numerink.vision.layout import Slot
from numerink.vision.layout.cells import filled


def fields_in(
    corners: Array, form: Form, detection: Detection, picture: Array, reader: Reader
) -> Table:
    """Read a form's row. `corners` are those of the box round all its fields, on the picture."""
    areas = np.array([field.box for field in form.fields], float)
    matrix = cv2.getPerspectiveTransform(
        corners_of(*hull(areas)).astype("f4"), corners.astype("f4")
    )
    boxes = moved(detection.boxes, detection.view.to_picture)
    boxes = moved(boxes, lambda points: _projected(points, np.linalg.inv(matrix)))
    centres = boxes[:, :2]
    inside = [boxes[np.all((centres >= a[:2]) & (centres < a[2:]), axis=1)] for a in areas]
    slots = [filled(Slot(area, boxes, column=n), inside[n]) for n, area in enumerate(areas)]
    cells = cells_in(slots, lambda points: _projected(points, matrix), picture, reader)
    return Table(tuple(cells), tuple(field.name for field in form.fields))


def _projected(points: Array, matrix: Array) -> Array:
    raised = points @ matrix[:, :2].T + matrix[:, 2]
    return np.asarray(raised[..., :2] / raised[..., 2:])
