"""A grid's part of the photo, pressed flat: its rules are straight, level and at known places."""

from dataclasses import dataclass

import cv2
import numpy as np

from numerink.vision.ink import Array, Grey, darkness, resized
from numerink.vision.tables.courses import Rule
from numerink.vision.tables.grid import Grid, courses_of, crossings

PITCH = 64  # Smaller cells are cut from a sharper copy, up to this many pixels.
MOST_PIXELS = 3e6
MARGIN = 0.3  # Of a cell, kept round the grid for the strokes that leave it.
MESH = 8  # Pixels between the points that are placed exactly.


@dataclass(frozen=True)
class Flat:
    ink: Grey
    """Darkness as bytes."""
    ys: Array
    xs: Array
    """Where the rules are."""
    scale: float
    """From the picture that the grid was found in."""
    pitch: float


def flattened(grid: Grid, original: Grey, to_original: Array) -> Flat:
    sharpness = float(np.sqrt(abs(np.linalg.det(to_original[:2, :2]))))
    affordable = np.sqrt(MOST_PIXELS / (grid.heights.sum() * grid.widths.sum()))
    scale = max(1, min(PITCH / grid.pitch, sharpness, affordable))
    pitch = scale * grid.pitch
    ys, across = _spread(grid.across, grid.heights, scale, MARGIN * pitch)
    xs, down = _spread(grid.down, grid.widths, scale, MARGIN * pitch)
    # OpenCV counts from a pixel's middle, and views from its corner.
    mesh = cv2.perspectiveTransform(crossings(across, down) + 0.5, to_original)

    left, top = mesh.min(axis=(0, 1)).astype(int).clip(0, np.array(original.shape[::-1]) - 1)
    right, bottom = mesh.max(axis=(0, 1)).astype(int) + 1
    part = original[top:bottom, left:right]
    # Sampling alone would step over hairlines; halving averages, and is quick.
    while sharpness / scale > 1.5:
        part, sharpness = resized(part, 0.5), sharpness / 2
    shrink = np.divide(part.shape, original[top:bottom, left:right].shape)[::-1]
    mesh = ((mesh - (left, top)) * shrink - 0.5).astype(np.float32)
    places = cv2.resize(mesh, None, fx=MESH, fy=MESH)
    grey = cv2.remap(
        part, places[..., 0], places[..., 1], cv2.INTER_CUBIC, None, cv2.BORDER_REPLICATE
    )
    ink: Array = cv2.convertScaleAbs(darkness(grey, round(np.clip(0.3 * pitch, 9, 41))), alpha=255)
    ink &= cv2.inRange(places, (-0.5, -0.5), part.shape[::-1])
    inner = np.s_[MESH // 2 : -MESH // 2]  # Beyond its outermost points, the mesh stands still.
    return Flat(ink[inner, inner], ys - MESH // 2, xs - MESH // 2, scale, pitch)


def _spread(rules: list[Rule], sizes: Array, scale: float, margin: float) -> tuple[Array, Array]:
    """The rules' places in the flat picture, and a course for each line of its mesh."""
    margin += MESH
    places = np.rint(margin + scale * np.append(0, np.cumsum(sizes))).astype(int)
    lines = np.arange((MESH - 1) / 2, places[-1] + margin + MESH / 2, MESH)
    within = lines.clip(places[0], places[-1])
    between = np.interp(within, places, np.arange(len(places)))
    first = between.astype(int).clip(max=len(places) - 2)
    share, courses = (between - first)[:, None], courses_of(rules)
    blend = (1 - share) * courses[first] + share * courses[first + 1]
    return places, blend + (lines - within)[:, None] / scale
