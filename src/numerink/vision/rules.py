"""Taking the lines of ruled and squared paper out from behind the writing."""

import cv2
import numpy as np

from numerink.vision.ink import FAINTEST_INK, Array, Ink

RUN = 3  # A rule may climb one pixel in this many.
THICKEST_SHARE = 0.05  # Of the picture. Anything thicker is a stroke in a tight crop.
EDGE_SHARE = 0.12


def without_rules(ink: Ink) -> Ink:
    """Remove the thin lines that cross the whole picture, and keep the strokes that cross them."""
    across, down = _rules_across(ink), _rules_across(ink.T).T
    # The darkest part of a rule is well above its faintest, which is what was measured.
    cleaned = np.where(ink > 2 * np.maximum(across, down), ink, 0)
    gap = round(THICKEST_SHARE * min(ink.shape)) + 3
    for rules, window in ((across, (gap, 1)), (down, (1, gap))):
        bridged = cv2.morphologyEx(cleaned, cv2.MORPH_CLOSE, np.ones(window, np.uint8))
        cleaned = np.where(rules > 0, np.minimum(ink, bridged), cleaned)
    return cleaned


def _rules_across(ink: Ink) -> Ink:
    """Return, by pixel, the faintest point of the darkest path from left to right through it."""
    height, width = ink.shape
    steps = cv2.resize(ink, (max(1, width // RUN), height), interpolation=cv2.INTER_AREA)
    steps = cv2.dilate(steps, np.ones((1, 3), np.uint8))  # Dotted rules are rules too.
    paths = np.minimum(_reached(steps.T), _reached(steps.T[::-1])[::-1]).T
    thick = np.ones((max(3, round(THICKEST_SHARE * max(ink.shape))), 1), np.uint8)
    paths = cv2.morphologyEx(np.ascontiguousarray(paths), cv2.MORPH_TOPHAT, thick)
    edge = round(EDGE_SHARE * height)
    if paths[edge : height - edge].max(initial=0) < FAINTEST_INK / 2:
        return np.zeros_like(ink)  # A line along the edge alone may be the bar of a 7.
    paths = cv2.resize(paths, (width, height), interpolation=cv2.INTER_NEAREST)
    return np.asarray(cv2.dilate(paths, np.ones((3, 1), np.uint8)))


def _reached(columns: Array) -> Array:
    levels = np.pad(columns, ((0, 0), (1, 1)))
    for before, level in zip(levels[:-1], levels[1:, 1:-1], strict=True):
        best_neighbour = np.maximum(np.maximum(before[:-2], before[2:]), before[1:-1])
        np.minimum(level, best_neighbour, out=level)
    return levels[:, 1:-1]
