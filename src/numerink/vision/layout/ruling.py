"""The ruling lines of a flat page, and the grids that they make.

A line is a row of three numbers: its level, its start and its end. Those that run down have their
level in x, so `rules[X]` holds them and `rules[Y]` those that run across.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import TypeAlias

import numpy as np

from numerink.vision.boxes import X, Y, components, groups, hull, overlapping
from numerink.vision.ink import Array

Rules: TypeAlias = tuple[Array, Array]
Edges: TypeAlias = tuple[Array, Array]
"""Where a grid's columns part, and where its rows do, the outer edges included."""

LEVEL, START, END = range(3)
# In heights of the writing:
SAME_LEVEL = 0.38
LONGEST_BREAK = 1.5
TOUCHING = 0.6
NARROWEST_BAND = 0.8
LONG = 7
IN_LINE = 0.2
FEWEST_OWN_ROWS = 2


def straight_rules(paths: list[Array], axis: int, size: float) -> Array:
    """Turn flattened paths into lines, and mend those that are broken."""
    paths = [part for path in paths for part in _parted_at_steps(path, axis, size)]
    pieces = np.array(
        [[np.median(p[:, axis]), p[0, 1 - axis], p[-1, 1 - axis]] for p in paths]
    ).reshape(-1, 3)
    reach = _rectangles(pieces, Y, SAME_LEVEL * size / 2.3, LONGEST_BREAK * size / 2)
    first, second = overlapping(reach)
    (level, start, end), (other_level, other_start, other_end) = pieces[first].T, pieces[second].T
    # Side by side they are a double line, but end to end they must be in line.
    is_one = np.minimum(end, other_end) - np.maximum(start, other_start) > size
    is_one |= np.abs(level - other_level) < IN_LINE * size
    lines = [pieces[group] for group in components(len(pieces), first[is_one], second[is_one])]
    return np.array(
        [[_mean_level(line), line[:, START].min(), line[:, END].max()] for line in lines]
    ).reshape(-1, 3)


def _parted_at_steps(path: Array, axis: int, size: float) -> list[Array]:
    """Cut a path where it steps aside, from the end of one line to the start of another."""
    steps = np.flatnonzero(np.abs(path[2:, axis] - path[:-2, axis]) > IN_LINE * size) + 1
    ends = [0, *steps[np.diff(steps, prepend=-2) > 1].tolist(), len(path) - 1]
    return [path[first : last + 1] for first, last in pairwise(ends)]


def _without_scraps(rules: Rules, size: float) -> Rules:
    """Drop short lines that do not run from one line to another, such as bits of squared paper."""
    first, _ = _crossing_pairs(rules, size)
    lines = np.vstack(rules)
    is_kept = (np.bincount(first, minlength=len(lines)) > 1) | (
        lines[:, END] - lines[:, START] > LONG * size
    )
    down, across = np.split(is_kept, [len(rules[X])])
    return rules[X][down], rules[Y][across]


def _crossing_pairs(rules: Rules, size: float) -> tuple[Array, Array]:
    """Return the pairs of lines that meet, both ways round. Those that run down count first."""
    reach = np.vstack([_rectangles(rules[axis], axis, 0, TOUCHING * size) for axis in (X, Y)])
    first, second = overlapping(reach + np.array([-1, -1, 1, 1]))
    cross = (first < len(rules[X])) != (second < len(rules[X]))
    return first[cross], second[cross]


def ruled_grids(rules: Rules, size: float) -> Iterator[Edges]:
    """Yield the grid of each network of crossing lines, or of each part with columns of its own."""
    rules = _without_scraps(rules, size)
    count = len(rules[X])
    for group in components(count + len(rules[Y]), *_crossing_pairs(rules, size)):
        network = rules[X][group[group < count]], rules[Y][group[group >= count] - count]
        if len(group) > 1:
            area = hull(np.vstack([_rectangles(network[axis], axis, 0, 0) for axis in (X, Y)]))
            for part in _parts(area, network, size):
                yield _edges(part, network, X, size), _edges(part, network, Y, size)


def coverage(lines: Array, levels: Array, bands: Array, size: float) -> Array:
    """Return, for each level and each band between the edges `bands`, the share that is ruled."""
    ruled = np.zeros((len(levels), len(bands) - 1))
    if len(lines):
        nearest = np.abs(lines[:, LEVEL, None] - levels).argmin(axis=1)
        is_on = np.abs(lines[:, LEVEL] - levels[nearest]) < _tolerance(levels, size)
        covered = np.minimum(lines[:, END, None], bands[1:]) - np.maximum(
            lines[:, START, None], bands[:-1]
        )
        np.add.at(ruled, nearest[is_on], np.maximum(covered[is_on], 0))
    return np.asarray(np.minimum(ruled / np.maximum(np.diff(bands), 1), 1))


def levels_through(lines: Array, span: tuple[float, float], within: tuple[float, float]) -> Array:
    """Return the levels, between those `within`, of the lines that run along most of a span."""
    (level, start, end), (low, high) = lines.T, span
    is_through = np.minimum(end, high) - np.maximum(start, low) > 0.7 * (high - low)
    return np.asarray(level[is_through & (within[0] < level) & (level < within[1])])


def agreement(some: Array, others: Array, size: float) -> float:
    """Return the share of the fewer levels that the others have too."""
    if not (len(some) and len(others)):
        return 1
    distances = np.abs(some[:, None] - others).min(axis=int(len(some) <= len(others)))
    return float(np.mean(distances < _tolerance(max(some, others, key=len), size)))


def _tolerance(levels: Array, size: float) -> float:
    """Return how far a line may be from one of some levels, and still be on it."""
    pitch = np.median(np.diff(levels)) if len(levels) > 1 else np.inf
    return float(np.clip(pitch / 4, SAME_LEVEL * size, NARROWEST_BAND * size))


def _parts(area: Array, network: Rules, size: float) -> Iterator[Array]:
    """Cut a frame into sections, those into panels, and so on (a recursive X-Y cut)."""
    for section in _sections(area, network, size):
        panels = _panels(section, network, size)
        if len(panels) == 1:
            yield section
        else:
            yield from (part for panel in panels for part in _parts(panel, network, size))


def _cuts(area: Array, network: Rules, axis: int, size: float) -> Array:
    """Return the levels of the lines right through an area, and its own edges."""
    edges = _edges(area, network, axis, size)
    is_through = coverage(network[axis], edges, area[1 - axis :: 2], size)[:, 0] > 0.85
    is_through[[0, -1]] = True
    return np.asarray(edges[is_through])


def _sections(area: Array, network: Rules, size: float) -> Iterator[Array]:
    """Cut an area at the lines across it above and below which the walls disagree."""
    cuts, walls = _cuts(area, network, Y, size), _edges(area, network, X, size)[1:-1]
    stand = np.zeros((len(cuts) - 1, 0), bool)
    if len(walls):
        stand = coverage(network[X], walls, cuts, size).T > 0.5
    runs: list[list[int]] = [[]]
    so_far = np.zeros(len(walls), bool)
    for band, own in enumerate(stand):
        if (own & so_far).sum() < 0.6 * min(own.sum(), so_far.sum()):
            runs.append([])
            so_far = own
        so_far = so_far | own
        runs[-1].append(band)
    for run in runs:
        # A title or a footnote within the frame is no row.
        walled = [band for band in run if stand[band].any()] or run
        yield np.array([area[0], cuts[walled[0]], area[2], cuts[walled[-1] + 1]])


def _panels(area: Array, network: Rules, size: float) -> list[Array]:
    """Cut an area at the walls on either side of which the rows are spaced differently."""
    _, top, _, bottom = area
    level, start, end = network[Y].T
    is_within = (level > top + TOUCHING * size) & (level < bottom - TOUCHING * size)

    def parts_rows(wall: float) -> bool:
        near, far = size, LONGEST_BREAK * size
        before = level[is_within & (start < wall - far) & (end > wall - near)]
        after = level[is_within & (start < wall + near) & (end > wall + far)]
        steps = np.abs(before[:, None] - after)
        goes_on = steps < IN_LINE * size
        # A line with none near it on the other side may only have faded there.
        clash = steps[~goes_on.any(axis=1)][:, ~goes_on.any(axis=0)] < far
        own = min(clash.any(axis=1).sum(), clash.any(axis=0).sum())
        return bool(own >= max(FEWEST_OWN_ROWS, 0.6 * goes_on.any(axis=0).sum()))

    walls = _cuts(area, network, X, size)
    walls = walls[(walls > area[0] + 2 * size) & (walls < area[2] - 2 * size)]
    xs = [area[0], *filter(parts_rows, walls), area[2]]
    return [np.array([left, top, right, bottom]) for left, right in pairwise(xs)]


def _edges(area: Array, network: Rules, axis: int, size: float) -> Array:
    """Return the levels of the lines in an area, and its own edges where no line is near them."""
    (low, high), (start, end) = area[[axis, 2 + axis]], area[[1 - axis, 3 - axis]]
    lines = network[axis]
    lengths = np.minimum(lines[:, END], end) - np.maximum(lines[:, START], start)
    margin = NARROWEST_BAND * size
    is_inside = (lines[:, LEVEL] > low - margin) & (lines[:, LEVEL] < high + margin)
    lines = lines[is_inside & (lengths > min(1.3 * size, 0.7 * (end - start)))]
    lines = lines[np.argsort(lines[:, LEVEL])]
    clusters = groups(np.cumsum(np.diff(lines[:, LEVEL], prepend=-np.inf) > SAME_LEVEL * size))
    levels = [_mean_level(lines[cluster]) for cluster in clusters]
    if not levels or levels[0] - low > 1.5 * margin:
        levels.insert(0, low)
    if len(levels) < 2 or high - levels[-1] > 1.5 * margin:
        levels.append(high)
    return np.array(levels)


def _mean_level(lines: Array) -> float:
    return float(np.average(lines[:, LEVEL], weights=np.abs(lines[:, END] - lines[:, START]) + 1))


def _rectangles(lines: Array, axis: int, thicker: float, longer: float) -> Array:
    level, start, end = lines.T
    across = np.c_[start - longer, level - thicker, end + longer, level + thicker]
    return np.asarray(across if axis == Y else across[:, [1, 0, 3, 2]])
