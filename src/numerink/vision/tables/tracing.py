"""Tracing the thin lines that run across a picture. For those that run down, transpose it."""

from dataclasses import dataclass

import cv2
import numpy as np

from numerink.vision.ink import Array, Grey

STEP = 4  # Pixels along a line that are averaged, which lifts a faint one out of the grain.
THICKEST = 17
FAINTEST = 0.012
STEEPEST = 0.4  # Rise over run.


@dataclass(frozen=True)
class Trace:
    """Points on lines, one a step, ordered by piece and then from left to right."""

    steps: Array
    y: Array
    darkness: Array
    thickness: Array
    pieces: Array
    """The number of the unbroken piece of line that each is on."""

    def __len__(self) -> int:
        return len(self.steps)

    def __getitem__(self, which: Array) -> "Trace":
        return Trace(*(values[which] for values in vars(self).values()))

    @property
    def x(self) -> Array:
        return middles(self.steps)

    @property
    def lengths(self) -> Array:
        """Of each point's piece, in steps."""
        return np.bincount(self.pieces)[self.pieces]


def middles(steps: Array) -> Array:
    return np.asarray(steps * STEP + (STEP - 1) / 2)


def trace(grey: Grey) -> Trace:
    ink = _ridges(grey)
    # The median is the paper's grain, which differs between light and shade.
    coarse = cv2.medianBlur(cv2.convertScaleAbs(ink[::3, ::5], alpha=1000), 15)
    floor = cv2.resize(coarse, ink.shape[::-1]) * np.float32(1.9 / 1000) + FAINTEST
    on_line = (ink > floor) & (ink > 0.6 * cv2.dilate(ink, np.ones((1, 7), np.uint8)))
    on_line[:, -1] = False  # Or a line would go on at the top of the next step.

    places = np.flatnonzero(on_line)
    starts = np.flatnonzero(np.diff(places, prepend=-2) > 1)
    weights = ink.ravel()[places].astype(float)
    mass, darkness = np.add.reduceat(weights, starts), np.maximum.reduceat(weights, starts)
    centres = np.add.reduceat(weights * places, starts) / mass
    steps, y = np.divmod(centres, ink.shape[1])
    pieces = _linked(centres, ink.shape[1])
    points = Trace(steps.astype(int), y, darkness, np.diff(starts, append=len(places)), pieces)
    points = points[points.lengths >= 3]
    return points[np.argsort(points.pieces, kind="stable")]


def _ridges(grey: Grey) -> Array:
    """(steps, height): how much darker each place is than the paper above and below it."""
    height, count = len(grey), grey.shape[1] // STEP
    steps = cv2.resize(grey[:, : count * STEP], (count, height), interpolation=cv2.INTER_AREA)
    light = cv2.GaussianBlur(cv2.transpose(steps).astype(np.float32), (3, 1), 0)
    paper = cv2.morphologyEx(light, cv2.MORPH_CLOSE, np.ones((1, THICKEST), np.uint8))
    return np.asarray((paper - light) / np.maximum(paper, 60))


def _linked(places: Array, height: int) -> Array:
    """For each point, the first of its piece. Neighbours link if each is the other's nearest."""
    own = np.arange(len(places))
    before, after = (
        np.rint(np.interp(places + shift, places, own)).astype(int) if len(own) else own
        for shift in (-height, height)
    )
    is_linked = (after[before] == own) & (abs(places - height - places[before]) < STEEPEST * STEP)
    first = np.where(is_linked, before, own)
    while (first != first[first]).any():
        first = first[first]
    return first
