"""Telling a grid's rules from other lines: rules meet, and run from meeting to meeting."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from numerink.vision.ink import Array
from numerink.vision.tables.courses import Rule
from numerink.vision.tables.grid import NARROWEST, Grid, courses_of, overshoots, usual
from numerink.vision.tables.tracing import STEP

DOUBLED = 0.33  # Rules closer than this share of the usual cell are one.
OPEN_CELL = 0.55  # Rules that overshoot the last crossing by this share of a cell enclose more.
SOLID = 0.95  # The share of a wall that must be seen, to prove a short rule.
PAPER_RULING = 0.45  # Lines fainter than this share of the darkest may be the paper's own.


def proven(lines: Grid) -> Iterator[Grid]:
    """The grids among all the lines that were found together."""
    if not (grid := _sifted(lines, _without_strokes)):
        return
    parts = _parted(lines, grid) or [
        part.transposed for part in _parted(lines.transposed, grid.transposed)
    ]
    for part in parts:
        yield from proven(part)
    if not parts and (
        grid := _sifted(grid, _without_paper_ruling, _without_doubles, _without_strokes)
    ):
        yield _with_open_rows(_with_open_rows(grid).transposed).transposed


def _sifted(grid: Grid, *sieves: Callable[[Grid], list[Rule]]) -> Grid | None:
    """Strokes of writing prop each other up as rules, so they fall away over a few rounds."""
    for sieve in sieves:
        count = None
        while count != (count := len(grid.across) + len(grid.down)):
            if min(len(grid.across), len(grid.down)) < 2:
                return None
            grid = Grid(sieve(grid), sieve(grid.transposed))
    return grid


def _parted(lines: Grid, grid: Grid) -> list[Grid]:
    """The lines above and below a row without any wall, which lies between two tables."""
    is_gap = (grid.transposed.walls.max(axis=0) < 0.7) & (grid.heights > NARROWEST)
    if not is_gap.any():
        return []
    upper, lower = grid.across[is_gap.argmax() :][:2]
    cuts = Grid([upper, lower], lines.down).transposed.stops.mean(axis=1)
    is_below = np.arange(len(lines.down[0].seen)) > cuts[:, None]
    return [
        Grid(
            [rule for rule in lines.across if (rule.level > upper.level) == below],
            [
                replace(rule, seen=rule.seen & own)
                for rule, own in zip(lines.down, is_below == below, strict=True)
            ],
        )
        for below in (False, True)
    ]


def _without_strokes(grid: Grid) -> list[Rule]:
    """A rule runs most of the way, or is as dark as the others and walls two cells in a row."""
    stops, near = grid.stops, _round_crossings(grid)
    meets: Array = near.max(axis=0) & _round_crossings(grid.transposed).max(axis=0).T
    # Tall 1s under each other come near every rule, but go through none.
    crosses = near[2] | (near[1] & near[3])
    lengths = np.array([rule.seen.sum() for rule in grid.across])
    darkness = usual(np.array([rule.darkness for rule in grid.across]), lengths**2)
    spans = [np.ptp(at[met]) if met.any() else 0 for at, met in zip(stops, meets, strict=True)]
    span, pitch = usual(np.array(spans), lengths**2), grid.pitch / STEP

    def is_rule(rule: Rule, at: Array, crossed: Array) -> bool:
        if len(at) < 2:
            return False
        seen = np.cumsum(rule.seen)
        if seen[-1] > 0.5 * span and crossed[1:-1].sum() >= (len(at) - 2) / 2:
            return True
        at = at[np.diff(at, prepend=-np.inf) > max(pitch / 2, NARROWEST / STEP)]
        solid = np.diff(seen[at]) >= SOLID * np.diff(at)
        return rule.darkness > darkness / 2 and bool((solid[1:] & solid[:-1]).any())

    return [
        rule
        for rule, at, met, crossed in zip(grid.across, stops, meets, crosses, strict=True)
        if is_rule(rule, at[met], crossed[met])
    ]


def _round_crossings(grid: Grid) -> Array:
    """(5, across, down): whether each rule across is seen at the steps round each crossing."""
    seen = np.pad([rule.seen for rule in grid.across], ((0, 0), (2, 2)))
    return np.array([np.take_along_axis(seen, grid.stops + step, 1) for step in range(5)])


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
    above, below = np.median(overshoots(grid), axis=1)
    least = max(NARROWEST, OPEN_CELL * grid.pitch)
    first = [grid.across[0].unseen_at(-above)] if above > least else []
    last = [grid.across[-1].unseen_at(below)] if below > least else []
    return Grid(first + grid.across + last, grid.down)
