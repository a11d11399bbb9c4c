"""From the detector's maps to boxes round writing and the paths of ruling lines."""

import cv2
import numpy as np

from numerink.vision import maps as channels
from numerink.vision.boxes import (
    COLUMNS,
    GAPPED,
    HANDWRITTEN,
    NUMERIC,
    TOUCHING,
    bounds,
    chained,
    groups,
    is_one_digit,
    next_on_line,
    overlapping,
)
from numerink.vision.ink import Array

CORE_LOGIT, RULE_LOGIT = -0.3, -0.2
FAINT_LOGIT, FEWEST_PIXELS = -1, 4
FAINT, SURE = 0.75, 0.85
LEAST_FILL = 0.25  # Of the area that the core of one digit has.
ELONGATED = 1.7  # In heights. A longer core tells its tilt better than the direction maps do.
STEEPEST = np.radians(60)
FARTHEST_PIECES, WORD_GAP = 2.8, 0.5  # In heights.
RULE_STEP = 8  # Fine pixels between the points of a ruling line.


def boxes_in(maps: Array) -> Array:
    """Return a box, with its probabilities, for each connected component of the cores."""
    logits = channels.fine(maps, channels.CORE)
    count, owners = cv2.connectedComponents(_cores(logits).view(np.uint8), connectivity=4)
    rows, columns = np.nonzero(owners)
    if not len(rows):
        return np.empty((0, COLUMNS))
    order = np.argsort(owners[rows, columns], kind="stable")
    rows, columns = rows[order], columns[order]
    owner: Array = owners[rows, columns] - 1
    starts, areas = np.searchsorted(owner, np.arange(count - 1)), np.bincount(owner)

    def mean(values: Array) -> Array:
        return np.asarray((np.add.reduceat(values, starts).T / areas).T)

    traits = maps[rows // 2, columns // 2]
    kinds = mean(_sigmoid(traits[:, [channels.HANDWRITTEN, channels.NUMERIC, channels.LIGHT]]))
    is_continued = mean(_sigmoid(traits[:, channels.CONTINUED])) > 0.5
    log_height, cos, sin = mean(traits[:, [channels.LOG_HEIGHT, channels.COS, channels.SIN]]).T
    points = np.c_[columns, rows] * 2.0 + 1
    centres = mean(points)
    x, y = (points - centres[owner]).T
    heights, angles = channels.USUAL_HEIGHT * np.exp(log_height), np.arctan2(sin, cos) / 2

    axis = np.arctan2(2 * mean(x * y), mean(x * x - y * y)) / 2
    is_long = np.sqrt(12 * mean(x * x + y * y)) > ELONGATED * heights
    angles += is_long * ((axis - angles + np.pi / 2) % np.pi - np.pi / 2)
    # Headings that stand on end read upwards. Anything short is level: a dash is no turned 1.
    angles -= np.pi * (angles > STEEPEST)
    angles *= is_long | (np.abs(angles) < np.pi / 4)
    along = x * np.cos(angles)[owner] + y * np.sin(angles)[owner]
    first, last = np.minimum.reduceat(along, starts), np.maximum.reduceat(along, starts)
    centres += np.c_[np.cos(angles), np.sin(angles)] * (first + last)[:, None] / 2
    widths = last - first + 1 + 2 * channels.CORE_INSET * heights

    confidence = np.maximum.reduceat(_sigmoid(logits[rows, columns]), starts)
    boxes = np.c_[centres, widths, heights, angles, confidence, kinds, np.zeros((count - 1, 2))]
    is_kept = 4 * areas > LEAST_FILL * (channels.CORE_HEIGHT * heights) ** 2
    # A faint find that overlaps a sure one is its fringe.
    own, other = overlapping(bounds(boxes))
    is_kept[own[(confidence[own] < FAINT) & (confidence[other] > SURE)]] = False
    return _whole_numbers(boxes[is_kept], is_continued[is_kept])


def _cores(logits: Array) -> Array:
    """Take the likely pixels, and faint patches that stand alone, as a thin 1 may be."""
    is_likely = logits > CORE_LOGIT
    count, patches = cv2.connectedComponents((logits > FAINT_LOGIT).view(np.uint8), connectivity=4)
    is_faint = np.bincount(patches[is_likely], minlength=count) < FEWEST_PIXELS
    is_faint[0] = False
    return np.asarray(is_likely | np.take(is_faint, patches.astype(np.intp)))


def _whole_numbers(pieces: Array, is_continued: Array) -> Array:
    """Join the pieces that the detector takes for one number, such as those in digit boxes."""
    first, second, gaps = next_on_line(pieces, FARTHEST_PIECES)
    is_label = (pieces[second, NUMERIC] < 0.5) & ~is_one_digit(pieces[second])
    is_alike = np.abs(pieces[first, HANDWRITTEN] - pieces[second, HANDWRITTEN]) < 0.6
    is_joined = is_continued[first] & is_alike & ~is_label
    is_joined &= is_one_digit(pieces[first]) | is_one_digit(pieces[second]) | (gaps < WORD_GAP)
    first, second, gaps = first[is_joined], second[is_joined], gaps[is_joined]
    are_digits = is_one_digit(pieces[first]) & is_one_digit(pieces[second])
    pieces[first, GAPPED] = ~are_digits & (gaps > TOUCHING)
    return chained(pieces, first, second)


def levelness(maps: Array) -> float:
    """Return from 1, where the writing runs across, to −1, where it runs up or down."""
    written = maps[maps[..., channels.CORE].max(axis=2) > 0]
    return float(written[:, channels.COS].mean()) if len(written) else 1


def rules_in(maps: Array, shortest: float) -> tuple[list[Array], list[Array]]:
    """Return the points along each ruling line that runs across, and each that runs down."""
    across = _paths(channels.fine(maps, channels.ACROSS), shortest)
    down = _paths(channels.fine(maps, channels.DOWN).T, shortest)
    return across, [path[:, ::-1] for path in down]


def _paths(logits: Array, shortest: float) -> list[Array]:
    mask = np.ascontiguousarray(logits > RULE_LOGIT).view(np.uint8)
    _, owners, stats, _ = cv2.connectedComponentsWithStats(mask)
    is_long = 2 * stats[:, cv2.CC_STAT_WIDTH] > shortest
    is_long[0] = False
    rows, columns = np.nonzero(np.take(is_long, owners.astype(np.intp)))
    steps = mask.shape[1] // RULE_STEP + 1
    keys, step = np.unique(
        owners[rows, columns] * steps + columns // RULE_STEP, return_inverse=True
    )
    points = np.c_[np.bincount(step, columns), np.bincount(step, rows)] / np.bincount(step)[:, None]
    paths = []
    for places in groups(keys // steps):
        left, _, width, *_ = stats[keys[places[0]] // steps]
        path = points[places if len(places) > 1 else places[[0, 0]]]
        path[[0, -1], 0] = left, left + width - 1
        paths.append(2 * path + 1)
    return paths


def _sigmoid(logits: Array) -> Array:
    return np.asarray(0.5 + 0.5 * np.tanh(logits / 2))
