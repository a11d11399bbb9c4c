"""Finding the fields that are sums of others on most sheets of a stack.

These become rules for every later sheet, so a sum must name the parts that no sheet has used yet,
and those may lie anywhere on the form. `checks.relations`, which judges one table by itself, leaves
out empty columns and looks only near a total.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np

from numerink.vision.ink import Array

FEWEST_SHEETS = 3
MOST_PAIRED = 60  # With more fields, some pair would add up to a third by chance.


def sums_in(values: Array, is_sure: Array, orders: Sequence[Sequence[int]]) -> dict[int, list[int]]:
    """Return the parts of each total, from (sheets, fields) values in which a blank is 0.

    Parts are any two fields, or a run that is next to their total in one of the `orders`, which
    are such as rows and columns.
    """
    sums: dict[int, list[int]] = {}
    best: dict[int, tuple[int, int]] = {}
    for total, parts in _possible_sums(values.shape[1], orders):
        holds = np.isclose(values[:, parts].sum(axis=1), values[:, total])
        # Only a sheet with two parts to add tells a sum from a copy.
        shown = int((holds & (np.count_nonzero(values[:, parts], axis=1) > 1)).sum())
        if shown < FEWEST_SHEETS:
            continue
        is_checked = is_sure[:, [total, *parts]].all(axis=1) & (values[:, total] != 0)
        # Of two that hold as often, the longer has the parts that nobody has used yet.
        merit = shown, len(parts)
        if shown > max((is_checked & ~holds).sum(), len(values) / 5) and merit > best.get(
            total, (0, 0)
        ):
            sums[total], best[total] = parts, merit
    # Where a total and a part are always equal, each may pass for the sum of the other.
    return {
        t: parts
        for t, parts in sums.items()
        if not any(t in sums.get(p, ()) for p in parts if p > t)
    }


def _possible_sums(count: int, orders: Sequence[Sequence[int]]) -> Iterator[tuple[int, list[int]]]:
    for order in orders:
        for start, end in combinations(range(len(order)), 2):
            if 1 < end - start <= MOST_PAIRED:
                yield order[end], list(order[start:end])
                yield order[start], list(order[start + 1 : end + 1])
    for total in range(count if count <= MOST_PAIRED else 0):
        others = [field for field in range(count) if field != total]
        yield from ((total, list(pair)) for pair in combinations(others, 2))
