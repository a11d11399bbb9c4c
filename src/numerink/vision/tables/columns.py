"""Tables without rules: lines whose numbers stand under each other."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from numerink.vision.ink import Array

GUTTER = 0.3  # The least room between columns, in heights of the writing.
FURTHEST_LINE = 4


def aligned_blocks(lines: Sequence[Array]) -> Iterator[tuple[int, list[Array]]]:
    """For each run of aligned lines, the first, and the column of every box in each.

    A line is (count, 4) boxes from left to right. Counting starts at 0.
    """
    lines = _levelled(lines)
    first = 0
    while first < len(lines):
        block = _block(lines[first:])
        if len(block) > 1:
            yield first, block
        first += len(block)


def _levelled(lines: Sequence[Array]) -> list[Array]:
    """Turned by the usual slope from one box to the next, so that columns are upright."""
    steps = [
        after[:2] + after[2:] - before[:2] - before[2:]
        for line in lines
        for before, after in pairwise(line)
    ]
    slope = np.median([y / max(x, 1) for x, y in steps] or [0])
    turn = np.array([[0, -slope], [slope, 0]]) / 2
    return [line + np.tile((line[:, :2] + line[:, 2:]) @ turn, 2) for line in lines]


def _block(lines: Sequence[Array]) -> list[Array]:
    """Take lines while no box reaches two columns, and no two boxes share one."""
    latest, block = lines[0].copy(), [np.arange(len(lines[0]))]
    for before, line in pairwise(lines):
        size = np.median(line[:, 3] - line[:, 1])
        apart = np.maximum(line[:, None, 0] - latest[:, 2], latest[:, 0] - line[:, None, 2])
        under = apart < GUTTER * size
        is_far = line[:, 1].min() - before[:, 3].max() > FURTHEST_LINE * size
        if is_far or not under.any() or max(under.sum(axis=0).max(), under.sum(axis=1).max()) > 1:
            break
        is_new = ~under.any(axis=1)
        columns = np.where(is_new, len(latest) + np.cumsum(is_new) - 1, under.argmax(axis=1))
        latest = np.vstack([latest, line[is_new]])
        latest[columns] = line
        block.append(columns)
    ranks = np.argsort(np.argsort(latest[:, 0]))
    return [ranks[columns] for columns in block]
