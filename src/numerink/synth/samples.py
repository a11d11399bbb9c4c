"""Whole sheets with given contents, for examples and tests: a ruled table, and a photo of it.

The networks never learn from these, so they are a fair test of what the networks have learnt.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import TypeAlias

import cv2
import numpy as np
from PIL import Image, ImageDraw

from numerink.nn import Array
from numerink.synth import strokes
from numerink.synth.materials import built_in, sized_font
from numerink.synth.rng import Rng
from numerink.vision.boxes import corners_of
from numerink.vision.ink import Grey, darkness, resized

Place: TypeAlias = tuple[int, int]
"""Row and column, from 1."""
Content: TypeAlias = Grey | str | None
"""A picture of dark writing, a text to print, or nothing."""

# The share of red, green and blue light that each lets through.
PENS = (0.1, 0.13, 0.5), (0.12, 0.2, 0.45), (0.1, 0.1, 0.14)
PRINT = 0.08, 0.08, 0.1


@dataclass(frozen=True)
class Ruling:
    darkness: float = 0.7
    thickness: float = 0.03
    """In heights of a row."""
    wobble: float = 0
    """How far a hand strays from the straight line, in heights of a row."""
    broken: float = 0
    """The share of each rule that is missing."""
    is_doubled: bool = False


@dataclass(frozen=True)
class Sheet:
    picture: Array
    """Red, green and blue bytes."""
    cells: Mapping[Place, Array]
    """The corners of each, clockwise from its upper left."""


def compose_sheet(
    rows: Sequence[Sequence[Content]],
    rng: Rng,
    ruling: Ruling = Ruling(),
    *,
    title: str = "",
    height: int = 56,
    widths: Sequence[float] | None = None,
    spans: Mapping[Place, tuple[int, int]] | None = None,
) -> Sheet:
    """Draw a table on white paper, as a scanner would give it.

    `height` is a row's, in pixels, and `widths` are the columns', in such heights. `spans` gives
    the rows and columns that merged cells cover.
    """
    xs = np.rint(height * np.cumsum([1.3, *(widths or [1.9] * len(rows[0]))])).astype(int)
    ys = np.rint(height * (np.arange(len(rows) + 1) + (2.4 if title else 1.3))).astype(int)
    shape = ys[-1] + xs[0], xs[-1] + xs[0]
    written, typed = np.zeros(shape, np.float32), Image.new("L", shape[::-1])
    _typeset(typed, title, (xs[0], 0.8 * height, xs[-1], ys[0] - 0.3 * height), 0.42 * height)

    boxes = _boxes(xs, ys, spans or {})
    for (row, column), box in boxes.items():
        content = rows[row - 1][column - 1]
        if isinstance(content, str):
            _typeset(typed, content, box, 0.3 * height)
        elif content is not None:
            _write(written, content, box, rng)

    rules = _rules(shape, xs, ys, ruling, rng)
    for left, top, right, bottom in (boxes[place] for place in spans or {}):
        inset = round(height * (ruling.thickness + 2 * ruling.wobble)) + 1
        rules[top + inset : bottom - inset, left + inset : right - inset] = 0
    printed = np.maximum(rules, np.asarray(typed) * np.float32(0.9 / 255))
    light = 1 - written[..., None] * (1 - np.array(rng.choice(PENS), np.float32))
    light *= 1 - printed[..., None] * (1 - np.array(PRINT, np.float32))
    cells = {place: corners_of(*box) for place, box in boxes.items()}
    return Sheet(np.rint(255 * light).astype(np.uint8), cells)


def _boxes(xs: Array, ys: Array, spans: Mapping[Place, tuple[int, int]]) -> dict[Place, Array]:
    boxes, taken = {}, np.zeros((len(ys), len(xs)), bool)
    for row, column in product(range(len(ys) - 1), range(len(xs) - 1)):
        if not taken[row, column]:
            down, across = spans.get((row + 1, column + 1), (1, 1))
            taken[row : row + down, column : column + across] = True
            box = xs[column], ys[row], xs[column + across], ys[row + down]
            boxes[row + 1, column + 1] = np.array(box)
    return boxes


def _typeset(page: Image.Image, text: str, box: Sequence[float] | Array, size: float) -> None:
    left, top, right, bottom = box
    face = next(path for path in built_in().fonts if path.stem == "DejaVuSans")
    room = 0.86 * (right - left) / max(1, sized_font(face, round(size)).getlength(text))
    font = sized_font(face, round(size * min(1, room)))
    ImageDraw.Draw(page).text(((left + right) / 2, (top + bottom) / 2), text, 255, font, "mm")


def _write(page: Array, picture: Grey, box: Array, rng: Rng) -> None:
    """Add a picture's ink without its paper, as large as fits and a little off the middle."""
    room = box[2:] - box[:2]
    ink = darkness(picture, len(picture) // 2)
    ink = resized(np.maximum(ink - np.median(ink), 0), min(room / picture.shape[::-1]))
    slack = (room - ink.shape[::-1]) / 2 + 0.04 * room[1]
    left, top = (
        box[:2] + (room - ink.shape[::-1]) / 2 + slack * rng.arrays.uniform(-1, 1, 2)
    ).astype(int)
    spot = page[top : top + len(ink), left : left + ink.shape[1]]
    np.maximum(spot, np.minimum(1.15 * ink, 1), out=spot)


def _rules(shape: tuple[int, int], xs: Array, ys: Array, ruling: Ruling, rng: Rng) -> Array:
    height, fine = ys[1] - ys[0], 2  # Drawn larger, so that a rule can be thinner than a pixel.
    drawn = np.zeros([fine * side for side in shape], np.uint8)
    for levels, (start, *_, end), order in (ys, xs, 1), (xs, ys, -1):
        for level, offset in product(levels, (-0.05, 0.05) if ruling.is_doubled else (0,)):
            along = np.linspace(start, end, 2 + (end - start) // (3 * height))
            path = np.column_stack([along, np.full(len(along), level + offset * height)])
            path += rng.arrays.normal(0, ruling.wobble * height, path.shape)
            pen = fine * ruling.thickness * height
            strokes.draw(drawn, [fine * strokes.curve(path[:, ::order])], pen, rng.uniform(0.85, 1))
    wear = rng.clouds(shape, 0.4 * height)
    is_whole = wear >= np.quantile(wear[::4, ::4], ruling.broken) if ruling.broken else 1
    pressure = ruling.darkness * (0.8 + 0.2 * rng.clouds(shape, 3 * height))
    return np.asarray(resized(drawn, 1 / fine) * pressure * is_whole / 255, np.float32)


def photograph_sheet(sheet: Sheet, rng: Rng, turn: float = 0, zoom: float = 1) -> Sheet:
    """Show a sheet curled on a desk, askew, in uneven light, `turn` degrees anticlockwise."""
    height, width = sheet.picture.shape[:2]
    middle, side = np.array([width, height]) / 2, min(width, height)
    flat = corners_of(0, 0, width, height)
    seen = (flat - middle + rng.arrays.uniform(-0.05, 0.05, (4, 2)) * side) * zoom
    seen = seen @ cv2.getRotationMatrix2D((0, 0), turn + rng.uniform(-3, 3), 1)[:, :2].T
    seen += 0.06 * side * zoom - seen.min(axis=0)
    size = (seen.max(axis=0) + 0.06 * side * zoom).astype(int).tolist()
    camera = cv2.getPerspectiveTransform(flat.astype(np.float32), seen.astype(np.float32))
    depths, phases = rng.arrays.uniform(0.003, 0.012, 2) * side, rng.arrays.uniform(0, 6, 2)

    def curl(points: Array) -> Array:
        return np.asarray(depths * np.sin(2 * points[..., ::-1] / middle[::-1] + phases))

    # Where each point of a coarse mesh over the photo lies on the flat sheet.
    mesh = np.dstack(np.meshgrid(*((np.arange(200) + 0.5) * length / 200 for length in size)))
    curled = mesh = cv2.perspectiveTransform(mesh, np.linalg.inv(camera))
    for _ in range(3):
        mesh = curled - curl(mesh)
    places = cv2.resize(mesh.astype(np.float32) - 0.5, size)
    paper = np.dstack([sheet.picture, np.full((height, width), 255, np.uint8)])
    warped = cv2.remap(paper, places[..., 0], places[..., 1], cv2.INTER_CUBIC) * np.float32(1 / 255)

    cells = {
        place: cv2.perspectiveTransform((corners + curl(corners))[None], camera)[0]
        for place, corners in sheet.cells.items()
    }
    scene = warped[..., :3] + _desk(warped[..., 3], rng) * (1 - warped[..., 3:])
    return replace(sheet, picture=_exposed(scene, zoom, rng), cells=cells)


def _desk(paper: Array, rng: Rng) -> Array:
    """Draw wood, with the shadow that the sheet casts."""
    height, width = paper.shape
    grain = cv2.resize(rng.clouds((height, width // 40 + 1), 5), (width, height))
    shadow = np.roll(cv2.blur(paper, (height // 40 + 1,) * 2), height // 200, axis=(0, 1))
    colour = np.array([1, 0.76, 0.55], np.float32) * rng.uniform(0.25, 0.65)
    return np.asarray(((0.85 + 0.2 * grain) * (1 - 0.6 * shadow))[..., None] * colour)


def _exposed(scene: Array, zoom: float, rng: Rng) -> Array:
    shape = scene.shape[:2]
    light = 1 - rng.uniform(0.15, 0.35) * cv2.resize(
        rng.clouds((4, 4), 2), shape[::-1], interpolation=cv2.INTER_CUBIC
    )
    # The shadow of the phone, or of the hand that holds it.
    outline = np.zeros((200, 200), np.float32)
    corner = rng.choice([0, 200]), rng.randint(100, 220)
    cv2.ellipse(outline, corner, (rng.randint(60, 120), 55), rng.uniform(0, 180), 0, 360, 1, -1)
    shadow = cv2.resize(cv2.GaussianBlur(outline, (0, 0), rng.uniform(2, 8)), shape[::-1])
    light *= 1 - rng.uniform(0.1, 0.4) * shadow
    cast = np.array([1, rng.uniform(0.95, 0.99), rng.uniform(0.85, 1)], np.float32)
    picture = cv2.GaussianBlur(scene, (0, 0), zoom * rng.uniform(0.5, 0.9))
    picture = picture * light[..., None] * (250 * cast)
    picture += rng.uniform(1, 2.5) * rng.arrays.standard_normal((*shape, 1), np.float32)
    quality = [cv2.IMWRITE_JPEG_QUALITY, rng.randint(80, 95)]
    _, jpeg = cv2.imencode(".jpg", picture.clip(0, 255).astype(np.uint8)[..., ::-1], quality)
    return np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR))[..., ::-1].copy()
