"""A page's readings with its corrections laid over them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

import numpy as np

from numerink.nn import Array
from numerink.page import Box, Status
from numerink.reader.alphabet import FOREIGN
from numerink.records import Reading
from numerink.web.corrections import Correction

SAME_PLACE = 0.5  # The share of two boxes' area that they must have in common.
NOWHERE = 0, 0, 0, 0


class Check(StrEnum):
    ACCEPTED = "accepted"
    CORRECTED = "corrected"
    ADDED = "added"
    REMOVED = "removed"


@dataclass(frozen=True)
class Cell:
    reading: Reading
    check: Check | None = None
    """What a person has done to it."""
    is_final: bool = False
    """Accepted as it was shown, so that no rule may doubt it again."""

    def as_json(self) -> dict[str, Any]:
        return self.reading.as_json() | ({"check": self.check} if self.check else {})


def corrected(readings: Sequence[Reading], corrections: Sequence[Correction]) -> list[Cell]:
    """Each correction replaces the reading at its place or, if there is none, joins the page."""
    cells = [Cell(reading) for reading in readings]
    if not corrections or readings[0].status is Status.ERROR:
        return cells
    pairs = _pairs(corrections, readings)
    for correction, index in pairs.items():
        cells[index] = _checked(readings[index], correction)
    for correction in corrections:
        if correction not in pairs and correction.text is not None:
            _add(correction, cells)
    return _with_lines_numbered(cells)


def _pairs(corrections: Sequence[Correction], readings: Sequence[Reading]) -> dict[Correction, int]:
    """Another model may box a number a little differently, so the closest boxes pair off."""
    ours, theirs = np.array([c.box for c in corrections])[:, None], _boxes(readings)
    common = _common_area(ours, theirs)
    closeness = common / np.maximum(_area(ours) + _area(theirs) - common, 1)
    close = sorted(np.argwhere(closeness >= SAME_PLACE).tolist(), key=lambda at: -closeness[*at])
    pairs, taken = {}, set()
    for own, other in close:
        if corrections[own] not in pairs and other not in taken:
            pairs[corrections[own]] = other
            taken.add(other)
    return pairs


def _checked(reading: Reading, correction: Correction) -> Cell:
    text = correction.text or ""
    status, reason = Status.OK if text else Status.BLANK, None
    if text in (FOREIGN, "-"):
        text, status, reason = "", Status.OTHER, "dash" if text == "-" else "not a number"
    check = Check.ACCEPTED if text == reading.text else Check.CORRECTED
    return Cell(
        replace(reading, text=text, confidence=1, status=status, reason=reason, box=correction.box),
        Check.REMOVED if correction.text is None else check,
        correction.confirmed or check is Check.ACCEPTED,
    )


def _add(correction: Correction, cells: list[Cell]) -> None:
    box, boxes = np.array(correction.box), _boxes([cell.reading for cell in cells])
    common = _common_area(box, boxes)
    overlapped = np.flatnonzero(common > np.minimum(_area(box), _area(boxes)) / 2).tolist()
    for index in overlapped:
        # It may be the same ink again, which must not be counted twice in silence.
        if cells[index].reading.text and not cells[index].check:
            reason = "overlaps a number that was added"
            cells[index] = Cell(replace(cells[index].reading, status=Status.REVIEW, reason=reason))

    host = max(overlapped, key=common.__getitem__, default=None)
    if host is not None and cells[host].reading.table:
        is_free = cells[host].reading.text in ("", correction.text) and not cells[host].check
        at, model = slice(host + (not is_free), host + 1), cells[host].reading
    else:
        place, model = _place_in_lines(correction.box, [cell.reading for cell in cells])
        at = slice(place, place)
    cells[at] = [Cell(_checked(model, correction).reading, Check.ADDED, correction.confirmed)]


def _place_in_lines(box: Box, readings: list[Reading]) -> tuple[int, Reading]:
    """Where loose writing belongs in the reading order, and a reading of its line."""
    rotation = readings[0].rotation
    ((x, y),), (xs, ys) = (
        _centres(np.array([box]), rotation),
        _centres(_boxes(readings), rotation).T,
    )
    height = min(box[2] - box[0], box[3] - box[1])
    loose = [n for n, r in enumerate(readings) if not r.table and r.status is not Status.BLANK]
    if level := [n for n in loose if abs(ys[n] - y) < height / 2]:
        neighbour = min(level, key=lambda n: abs(xs[n] - x))
        return neighbour + int(xs[neighbour] < x), readings[neighbour]

    places = [(reading.table, reading.table or reading.row) for reading in readings]
    starts = (n for n in range(len(readings)) if n == 0 or places[n] != places[n - 1])
    index = next((n for n in starts if ys[n] > y), len(readings))
    first, new_line = readings[0], 1 + max(reading.row or 0 for reading in readings)
    blank = Reading(first.file, first.page, None, new_line, 1, "", 1, Status.BLANK, box)
    return index, replace(blank, rotation=rotation, dpi=first.dpi)


def _with_lines_numbered(cells: list[Cell]) -> list[Cell]:
    """Outside tables nothing is an empty place, so what follows a change moves up or down."""
    lines: dict[int | None, int] = {}
    lengths: Counter[int] = Counter()
    numbered = []
    for cell in cells:
        reading = cell.reading
        if not reading.table and reading.row and reading.status is not Status.BLANK:
            line = lines.setdefault(reading.row, len(lines) + 1)
            lengths[line] += 1
            reading = replace(reading, row=line, column=lengths[line])
        numbered.append(replace(cell, reading=reading))
    return numbered


def _boxes(readings: Sequence[Reading]) -> Array:
    return np.array([reading.box or NOWHERE for reading in readings])


def _centres(boxes: Array, rotation: int) -> Array:
    """On the page as it was turned to be read."""
    cosine, sine = np.cos(np.radians(rotation)), np.sin(np.radians(rotation))
    return np.asarray((boxes[:, :2] + boxes[:, 2:]) / 2 @ [[cosine, -sine], [sine, cosine]])


def _area(boxes: Array) -> Array:
    return np.asarray((boxes[..., 2:] - boxes[..., :2]).clip(0).prod(axis=-1))


def _common_area(one: Array, other: Array) -> Array:
    starts, ends = np.maximum(one, other)[..., :2], np.minimum(one, other)[..., 2:]
    return _area(np.concatenate([starts, ends], axis=-1))
