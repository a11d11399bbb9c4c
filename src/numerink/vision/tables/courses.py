"""From pieces of line to whole rules.

Tilt, perspective and curled paper bend neighbouring rules alike. With that common drift taken out,
the pieces of one rule lie at one level, however far apart they are.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.polynomial.polynomial import polyval, polyvander2d

from numerink.vision.ink import Array
from numerink.vision.tables.tracing import STEP, Trace, middles

SHORTEST = 7  # Steps. A shorter piece may belong to a rule, but is no sign of one.
DEGREES = 4, 2  # Of the drift, along the rules and across them.
ASTRAY = 1.6  # Pixels off a rule's course at which a point is no longer on it.
WANDER = 0.02  # How far a hand-drawn rule may stray, for each pixel that it is not seen.


@dataclass(frozen=True)
class Rule:
    course: Array
    """Its y at every step of the picture, also where it is not drawn."""
    seen: Array
    """At every step, whether it is drawn."""
    level: float
    darkness: float = 0
    reach: tuple[float, float] = (0, 0)
    """From its course to its upper and its lower edge."""

    def doubled_by(self, other: "Rule") -> "Rule":
        apart = float(np.median((other.course - self.course)[other.seen]))
        above, below = apart + other.reach[0], apart + other.reach[1]
        reach = min(self.reach[0], above), max(self.reach[1], below)
        return replace(self, seen=self.seen | other.seen, reach=reach)

    def unseen_at(self, offset: float) -> "Rule":
        """A rule that is not drawn, beside this one."""
        return Rule(self.course + offset, np.zeros_like(self.seen), self.level + offset)


def find_rules(points: Trace, leading: Array, step_count: int) -> list[Rule]:
    """The rules that the `leading` points are on, from top to bottom."""
    drift = _Drift(points[leading])
    levels = points.y - drift(points.x, points.y)
    rules, every_step = [], np.arange(step_count)
    for own in _Pieces(points, levels).joined(leading):
        level = _smoothed(np.interp(every_step, points.steps[own], levels[own]))
        own = own[abs(levels[own] - level[points.steps[own]]) < ASTRAY]
        if len(own) >= SHORTEST:
            seen = np.bincount(points.steps[own], minlength=step_count) > 0
            darkness, thickness = np.median([points.darkness[own], points.thickness[own]], axis=1)
            reach = -thickness / 2, thickness / 2
            rules.append(Rule(level, seen, levels[own].mean(), darkness, reach))
    rules.sort(key=lambda rule: rule.level)
    courses = drift.restored(np.reshape([rule.course for rule in rules], (-1, step_count)))
    return [replace(rule, course=course) for rule, course in zip(rules, courses, strict=True)]


class _Pieces:
    """Pieces of line, cut where they leave the common direction to follow a pen stroke."""

    def __init__(self, points: Trace, levels: Array) -> None:
        self.steps, self.levels = points.steps, levels
        is_cut = (np.diff(points.pieces, prepend=-1) != 0) | (abs(np.diff(levels, prepend=0)) > 0.8)
        self.starts = np.flatnonzero(is_cut)
        self.lengths = np.diff(self.starts, append=len(points))
        self.tips = np.stack([self.starts, self.starts + self.lengths - 1])

    def joined(self, leading: Array) -> Iterator[Array]:
        """The points of each rule from left to right. The longest pieces gather the others."""
        free, first_levels = self.lengths >= 2, self.levels[self.starts]
        # Beside long rules, the many strokes that are only just long enough are not worth a try.
        least = np.clip(self.lengths.max(initial=0) / 20, SHORTEST, 2 * SHORTEST)
        seeds = np.flatnonzero(leading[self.starts] & (self.lengths >= least))
        for seed in seeds[np.argsort(-self.lengths[seeds])]:
            if not free[seed]:
                continue
            near = np.flatnonzero(abs(first_levels - first_levels[seed]) < 30)
            own, fitting = np.empty(0, int), np.array([seed])
            while len(fitting):
                free[fitting] = False
                added = (np.arange(start, end + 1) for start, end in self.tips.T[fitting])
                own = np.concatenate([own, *added])
                own = own[np.unique(self.steps[own], return_index=True)[1]]
                near = near[free[near]]
                fitting = near[self._fit(near, own)]
            yield own

    def _fit(self, pieces: Array, rule: Array) -> Array:
        """Whether each lies on the rule. Only a long piece may lead it on to another level."""
        steps, lengths, tips = self.steps[rule], self.lengths[pieces], self.tips[:, pieces]
        expected = np.interp(self.steps[tips], steps, _smoothed(self.levels[rule]))
        nearer, further = np.sort(abs(self.levels[tips] - expected), axis=0)
        gaps = np.maximum(steps[0] - self.steps[tips[1]], self.steps[tips[0]] - steps[-1])
        leads_on = (nearer < ASTRAY + np.clip(WANDER * STEP * gaps, 0, 4)) & (
            further < 2 * (ASTRAY + WANDER * STEP * lengths)
        )
        return np.asarray(np.where(lengths >= SHORTEST, leads_on, further < ASTRAY))


def _smoothed(levels: Array) -> Array:
    steady = cv2.medianBlur(levels.astype(np.float32)[None], 5)
    return np.asarray(cv2.blur(steady, (7, 1), borderType=cv2.BORDER_REPLICATE)[0], float)


class _Drift:
    """How far the rule through a point has sunk since the middle of the table."""

    def __init__(self, points: Trace) -> None:
        places = np.stack([points.x, points.y])
        self.middle = (places.max(axis=1) + places.min(axis=1)) / 2
        self.half = np.ptp(places, axis=1) / 2 + 10 * STEP

        span = SHORTEST - 1
        firsts = np.flatnonzero(points.pieces[span:] == points.pieces[:-span])
        firsts = firsts[:: 1 + len(firsts) // 1500]
        start, end = (self._terms(*places[:, firsts + shift]) for shift in (0, span))
        terms, rises = end - start, points.y[firsts + span] - points.y[firsts]
        trust = weights = np.minimum(points.lengths[firsts] / 50, 1) ** 2
        # A few short rules show a tilt, and nothing of a curve.
        stiffness = np.diag(np.where(np.arange(terms.shape[1]) == 0, 1e-9, 1e-3))
        for _ in range(5):
            weighted = terms.T * weights
            fitted = np.linalg.solve(weighted @ terms + stiffness, weighted @ rises)
            weights = trust / (1 + ((terms @ fitted - rises) / 0.4) ** 2)
        self.coefficients = np.vstack([np.zeros(DEGREES[1] + 1), fitted.reshape(DEGREES[0], -1)])

    def __call__(self, x: Array, y: Array) -> Array:
        across, down = self._scaled(x, y)
        return np.asarray(polyval(down, polyval(across, self.coefficients), tensor=False))

    def restored(self, levels: Array) -> Array:
        """From (rules, steps) of levels to the same of y."""
        x, y = middles(np.arange(levels.shape[1])), levels
        for _ in range(4):
            y = levels + self(x, y)
        return y

    def _terms(self, x: Array, y: Array) -> Array:
        return polyvander2d(*self._scaled(x, y), DEGREES)[:, DEGREES[1] + 1 :]

    def _scaled(self, x: Array, y: Array) -> tuple[Array, Array]:
        across, down = (x - self.middle[0]) / self.half[0], (y - self.middle[1]) / self.half[1]
        return across.clip(-1.2, 1.2), down.clip(-1.2, 1.2)
