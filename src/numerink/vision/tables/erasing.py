"""Taking a flat grid's rules and diagonals out from under the writing."""

from collections.abc import Sequence

import cv2
import numpy as np

from numerink.vision.ink import FAINTEST_INK, Array, Grey
from numerink.vision.tables.flat import Flat
from numerink.vision.tables.grid import Grid

DARKER = 1.35  # Ink this many times as dark as a rule is a stroke that lies on it.
FAINTEST = 255 * FAINTEST_INK
CORNER = 0.08  # A diagonal comes this close to the corners, which a slanted 1 does not.


def without_rules(flat: Flat, grid: Grid) -> Grey:
    printed = np.zeros_like(flat.ink)
    _copy_rules(flat.ink, printed, grid, flat.ys, flat.xs, flat.scale)
    _copy_rules(flat.ink.T, printed.T, grid.transposed, flat.xs, flat.ys, flat.scale)
    return _erased(flat.ink, printed)


def _copy_rules(ink: Grey, printed: Grey, grid: Grid, ys: Array, xs: Array, scale: float) -> None:
    """A rule is what stays the same along a cell's side. Strokes that cross it do not."""
    for rule, y, walls in zip(grid.across, ys, grid.walls, strict=True):
        if not rule.seen.any():
            continue
        above, below = np.rint(scale * (np.add(rule.reach, (-2, 2)))).astype(int)
        rows = np.s_[max(0, y + above) : y + below + 1]
        band, ends = ink[rows], [0, *xs[1:-1], None]
        drawn = np.repeat(walls > 0.5, np.diff(xs))
        usual = _middle(band[:, xs[0] : xs[-1]][:, drawn]) if drawn.any() else 0
        for n in np.flatnonzero(walls > 0.1):
            profile = np.maximum(_middle(band[:, xs[n] : xs[n + 1]]), usual)
            side = printed[rows, ends[n] : ends[n + 1]]
            np.maximum(side, profile[:, None], out=side)


def _middle(band: Grey) -> Array:
    return np.sort(band, kind="stable")[:, band.shape[1] * 6 // 10]


def _erased(ink: Grey, printed: Grey) -> Grey:
    """The ink less what is printed, with the strokes mended that went through it."""
    wider = cv2.dilate(printed, np.ones((3, 3), np.uint8))
    is_lost: Array = cv2.compare(ink, cv2.convertScaleAbs(wider, alpha=DARKER, beta=3), cv2.CMP_LE)
    is_lost &= cv2.threshold(wider, FAINTEST / 2, 255, cv2.THRESH_BINARY)[1]
    strokes = cv2.subtract(ink, printed) & ~is_lost

    core = cv2.compare(printed, wider // 2, cv2.CMP_GT) & is_lost
    outline = cv2.countNonZero(cv2.subtract(core, cv2.erode(core, np.ones((2, 2), np.uint8))))
    gap = round(cv2.countNonZero(core) / max(outline, 1)) + 5 | 1
    bridged = cv2.morphologyEx(strokes, cv2.MORPH_CLOSE, np.ones((gap, gap), np.uint8))
    return np.asarray(cv2.max(strokes, cv2.min(ink, bridged) & is_lost))


def without_diagonals(ink: Grey, boxes: Array, pitch: float) -> tuple[Grey, dict[int, Array]]:
    """Also, for each box that a line parts from corner to corner, the two ends of that line."""
    slack = max(2, round(0.07 * pitch))
    near = cv2.dilate(ink, np.ones((2 * slack + 1,) * 2, np.uint8))
    shares = np.linspace(CORNER, 1 - CORNER, 16)[:, None, None]
    printed, diagonals = np.zeros_like(ink), {}
    for corners in ([0, 3, 2, 1], [0, 1, 2, 3]):
        starts, ends = boxes[:, corners[:2]], boxes[:, corners[2:]]
        x, y = (starts + shares * (ends - starts)).astype(int).T
        for n in np.flatnonzero(near[y, x].min(axis=1) > FAINTEST).tolist():
            if (line := _copy_line(ink, printed, [starts[n], ends[n]], slack)) is not None:
                diagonals[n] = line
    return (_erased(ink, printed) if diagonals else ink), diagonals


def _copy_line(ink: Grey, printed: Grey, guess: Sequence[Array], slack: int) -> Array | None:
    """Draw the straight line that runs close to a guess, if there is one, and give its ends."""
    ends = np.array(guess, float)
    length = float(np.linalg.norm(ends[1] - ends[0]))
    normal = (ends[1] - ends[0])[::-1] * (-1, 1) / length
    inner = np.s_[round(CORNER * length) : round((1 - CORNER) * length)]

    def band() -> Grey:
        back = np.column_stack([(ends[1] - ends[0]) / length, normal, ends[0] - 2 * slack * normal])
        size = round(length), 4 * slack + 1
        return cv2.warpAffine(ink, back, size, flags=cv2.WARP_INVERSE_MAP | cv2.INTER_LINEAR)

    halves = np.array_split(band(), 2, axis=1)
    weights = np.array([_middle(half) for half in halves], float) ** 3 + 1e-9
    first, second = weights @ np.arange(-2 * slack, 2 * slack + 1) / weights.sum(axis=1)
    ends += np.outer([1.5 * first - 0.5 * second, 1.5 * second - 0.5 * first], normal)

    along = band()[:, inner]
    profile, spine = _middle(along), along[2 * slack - 1 : 2 * slack + 2].max(axis=0)
    if np.mean(spine > max(FAINTEST, 0.4 * profile.max())) < 0.93:
        return None
    for offset, darkness in sorted(enumerate(profile.tolist(), -2 * slack), key=lambda at: at[1]):
        if darkness > FAINTEST / 2:
            start, end = np.rint(16 * (ends + offset * normal)).astype(int).tolist()
            cv2.line(printed, start, end, darkness, 1, cv2.LINE_4, 4)
    return ends
