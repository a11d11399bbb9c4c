"""Finding ruled grids: rules that meet each other and run from one meeting to the next."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from numerink.vision.ink import Grey
from numerink.vision.tables.courses import SHORTEST, Rule, find_rules
from numerink.vision.tables.tracing import STEP, Array, Trace, trace

NARROWEST = 10  # Pixels. Nothing legible fits between closer rules.
DOUBLED = 0.33  # Rules closer than this share of the usual cell are one.
OPEN_CELL = 0.55  # Rules that overshoot the last crossing by this share of a cell enclose more.
SOLID = 0.95  # The share of a wall that must be seen, to prove a short rule.
PAPER_RULING = 0.45  # Lines fainter than this share of the darkest may be the paper's own.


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
            rules[side].seen.any() and np.median(overshoots) <= 2 * STEP
            for rules, grid in ((self.across, self), (self.down, self.transposed))
            for side, overshoots in zip((0, -1), _overshoots(grid), strict=True)
        ]
        return sum(ends) >= 3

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


def find_grids(grey: Grey) -> Iterator[Grid]:
    """The grids of a picture, those with the most lines first."""
    if min(grey.shape) < STEP * SHORTEST:
        return
    height, width = grey.shape
    for (across, leading_across), (down, leading_down) in _networks(grey):
        grid = Grid(
            find_rules(across, leading_across, width // STEP),
            find_rules(down, leading_down, height // STEP),
        )
        if proven := _proven(grid):
            yield _with_open_rows(_with_open_rows(proven).transposed).transposed


def _networks(grey: Grey) -> Iterator[list[tuple[Trace, Array]]]:
    """For each set of long lines that touch: the points in its area, and which are its own."""
    traces = trace(grey), trace(cv2.transpose(grey))
    spots = [(points.y.astype(int) // STEP, points.steps) for points in traces]
    spots[1] = spots[1][::-1]
    are_long = [points.lengths >= SHORTEST for points in traces]
    drawn = np.zeros([side // STEP + 1 for side in grey.shape], np.uint8)
    for (y, x), is_long in zip(spots, are_long, strict=True):
        drawn[y[is_long], x[is_long]] = 1
    count, labels = cv2.connectedComponents(cv2.dilate(drawn, np.ones((2, 2), np.uint8)))
    owners = [labels[spot] * is_long for spot, is_long in zip(spots, are_long, strict=True)]
    sizes = np.min([np.bincount(owner, minlength=count) for owner in owners], axis=0)
    sizes[0] = 0
    for label in np.argsort(-sizes)[: np.count_nonzero(sizes >= 4 * SHORTEST)]:
        area = np.zeros_like(drawn)
        hull = cv2.convexHull(cv2.findNonZero((labels == label).view(np.uint8)))
        cv2.fillConvexPoly(area, hull, 1)
        inside = [area[spot] > 0 for spot in spots]
        yield [(t[i], o[i] == label) for t, o, i in zip(traces, owners, inside, strict=True)]


def _proven(grid: Grid) -> Grid | None:
    """Strokes of writing prop each other up as rules, so they fall away over a few rounds."""
    for sift in (_without_strokes, _without_paper_ruling, _without_doubles, _without_strokes):
        count = None
        while count != (count := len(grid.across) + len(grid.down)):
            if min(len(grid.across), len(grid.down)) < 2:
                return None
            grid = Grid(sift(grid), sift(grid.transposed))
    return grid


def _without_strokes(grid: Grid) -> list[Rule]:
    """A rule runs most of the way, or is as dark as the others and walls two cells in a row."""
    stops, meets = grid.stops, _reaches(grid, 2) & _reaches(grid.transposed, 2).T
    crosses = _reaches(grid, 0)
    lengths = np.array([rule.seen.sum() for rule in grid.across])
    darkness = usual(np.array([rule.darkness for rule in grid.across]), lengths**2)
    spans = [np.ptp(at[met]) if met.any() else 0 for at, met in zip(stops, meets, strict=True)]
    span, pitch = usual(np.array(spans), lengths**2), grid.pitch / STEP

    def is_rule(rule: Rule, at: Array, crossed: Array) -> bool:
        if len(at) < 2:
            return False
        seen = np.cumsum(rule.seen)
        if seen[at[-1]] - seen[at[0]] > 0.6 * span and crossed[1:-1].sum() >= (len(at) - 2) / 2:
            return True
        at = at[np.diff(at, prepend=-np.inf) > max(pitch / 2, NARROWEST / STEP)]
        solid = np.diff(seen[at]) >= SOLID * np.diff(at)
        return rule.darkness > darkness / 2 and bool((solid[1:] & solid[:-1]).any())

    return [
        rule
        for rule, at, met, crossed in zip(grid.across, stops, meets, crosses, strict=True)
        if is_rule(rule, at[met], crossed[met])
    ]


def _reaches(grid: Grid, slack: int) -> Array:
    """(across, down): whether each rule across is seen within `slack` steps of each crossing."""
    seen = np.array([rule.seen for rule in grid.across], np.uint8)
    near = cv2.dilate(seen, np.ones((1, 2 * slack + 1), np.uint8))
    return np.take_along_axis(near, grid.stops, 1) > 0


def _without_paper_ruling(grid: Grid) -> list[Rule]:
    """Where a table is drawn on ruled or squared paper, the faint lines run on beyond it."""
    darkest = np.sort([rule.darkness for rule in grid.across + grid.down])[-4]
    is_dark, is_dark_down = (
        np.array([rule.darkness > PAPER_RULING * darkest for rule in rules])
        for rules in (grid.across, grid.down)
    )
    if min(is_dark.sum(), is_dark_down.sum()) < 3:
        return grid.across
    margin = round(OPEN_CELL * grid.pitch / STEP)
    beyond = [
        rule.seen[: max(0, at[0] - 2)].sum() + rule.seen[at[-1] + 3 :].sum() > margin
        for rule, at in zip(grid.across, grid.stops[:, is_dark_down], strict=True)
    ]
    if np.sum(~is_dark & beyond) <= np.sum(~is_dark) / 2 or np.mean(beyond, where=is_dark) > 0.5:
        return grid.across
    return [rule for rule, dark in zip(grid.across, is_dark, strict=True) if dark]


def _without_doubles(grid: Grid) -> list[Rule]:
    """Close rules are one. A short line close to a rule underlines or brackets something."""
    longest, *others = sorted(grid.across, key=lambda rule: -rule.seen.sum())
    kept = [longest]
    for rule in others:
        apart = abs((courses_of(kept) - rule.course)[:, rule.seen].mean(axis=1))
        twin = int(apart.argmin())
        is_short = rule.seen.sum() < kept[twin].seen.sum() / 2
        if apart[twin] > max(NARROWEST, DOUBLED * grid.pitch * (2 if is_short else 1)):
            kept.append(rule)
        elif not is_short:
            kept[twin] = kept[twin].doubled_by(rule)
    return sorted(kept, key=lambda rule: rule.level)


def _with_open_rows(grid: Grid) -> Grid:
    """Add the first and last row where their border is cut off, or was never drawn."""
    above, below = np.median(_overshoots(grid), axis=1)
    least = max(NARROWEST, OPEN_CELL * grid.pitch)
    first = [grid.across[0].unseen_at(-above)] if above > least else []
    last = [grid.across[-1].unseen_at(below)] if below > least else []
    return Grid(first + grid.across + last, grid.down)


def _overshoots(grid: Grid) -> Array:
    """(2, down): how far each rule down runs on above the first rule across, and below the last."""
    ends = zip(grid.down, grid.transposed.stops, strict=True)
    runs = [(_run(rule.seen[at[0] :: -1]), _run(rule.seen[at[-1] :])) for rule, at in ends]
    return STEP * np.transpose(runs)


def _run(seen: Array) -> int:
    """How many steps a rule goes on, over short breaks."""
    places = np.append(0, np.flatnonzero(seen))
    return int(places[np.argmax(np.diff(places, append=np.inf) > 5)])


def usual(values: Array, weights: Array | None = None) -> float:
    """The median by weight. Sizes weigh as their roots: neither slivers nor one giant decide."""
    weights = np.sqrt(values) + 1e-9 if weights is None else weights
    return float(np.quantile(values, 0.5, weights=weights, method="inverted_cdf"))
