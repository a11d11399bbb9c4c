"""A grid: rules across and down, and where they cross."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from numerink.vision.ink import Array
from numerink.vision.tables.courses import Rule
from numerink.vision.tables.tracing import STEP

NARROWEST = 10  # Pixels. Nothing legible fits between closer rules.


@dataclass(frozen=True)
class Grid:
    across: list[Rule]
    down: list[Rule]
    """With x and y exchanged."""

    @cached_property
    def transposed(self) -> "Grid":
        return Grid(self.down, self.across)

    @cached_property
    def corners(self) -> Array:
        """(across, down, 2): x and y of every crossing."""
        return crossings(courses_of(self.across), courses_of(self.down))

    @property
    def outline(self) -> Array:
        at = self.corners
        return np.concatenate([at[0], at[:, -1], at[-1, ::-1], at[::-1, 0]])

    @cached_property
    def heights(self) -> Array:
        return np.asarray(np.linalg.norm(np.diff(self.corners, axis=0), axis=2).mean(axis=1))

    @cached_property
    def widths(self) -> Array:
        return np.asarray(np.linalg.norm(np.diff(self.corners, axis=1), axis=2).mean(axis=0))

    @cached_property
    def pitch(self) -> float:
        """The shorter side of the usual cell."""
        return min(usual(self.heights), usual(self.widths))

    @property
    def is_bordered(self) -> bool:
        """Whether the rules end at the outermost on three sides, where the paper's run on."""
        ends = [
            rules[side].seen.any() and np.median(runs) <= 2 * STEP
            for rules, grid in ((self.across, self), (self.down, self.transposed))
            for side, runs in zip((0, -1), overshoots(grid), strict=True)
        ]
        return bool(sum(ends) >= 3)

    @cached_property
    def stops(self) -> Array:
        """(across, down): the step at which each rule across passes each rule down."""
        return (self.corners[..., 0] // STEP).astype(int).clip(0, len(self.across[0].seen) - 1)

    @cached_property
    def walls(self) -> Array:
        """(across, down - 1): the share of each rule across that is drawn between two down."""
        seen = np.cumsum([rule.seen for rule in self.across], axis=1)
        stops = self.stops
        return np.asarray(np.diff(np.take_along_axis(seen, stops, 1)) / np.diff(stops).clip(1))


def courses_of(rules: list[Rule]) -> Array:
    return np.stack([rule.course for rule in rules])


def crossings(across: Array, down: Array) -> Array:
    """Where courses cross. Going along one and then the other soon closes in on the place."""

    def followed(courses: Array, places: Array) -> Array:
        steps = ((places - (STEP - 1) / 2) / STEP).clip(0, courses.shape[1] - 1.001)
        whole = steps.astype(int)
        before, after = (np.take_along_axis(courses, whole + n, 1) for n in (0, 1))
        return np.asarray(before + (steps - whole) * (after - before))

    x = np.tile(np.median(down, axis=1), (len(across), 1))
    for _ in range(3):
        y = followed(across, x)
        x = followed(down, y.T).T
    return np.dstack([x, y])


def overshoots(grid: Grid) -> Array:
    """(2, down): how far each rule down runs on above the first rule across, and below the last."""
    ends = zip(grid.down, grid.transposed.stops, strict=True)
    runs = [(_run(rule.seen[at[0] :: -1]), _run(rule.seen[at[-1] :])) for rule, at in ends]
    return np.asarray(STEP * np.transpose(runs))


def _run(seen: Array) -> int:
    """How many steps a rule goes on, over short breaks."""
    places = np.append(0, np.flatnonzero(seen))
    return int(places[np.argmax(np.diff(places, append=np.inf) > 5)])


def usual(values: Array, weights: Array | None = None) -> float:
    """The median by weight. Sizes weigh as their roots: neither slivers nor one giant decide."""
    weights = np.sqrt(values) + 1e-9 if weights is None else weights
    return float(np.quantile(values, 0.5, weights=weights, method="inverted_cdf"))
