"""Making, measuring, comparing and showing the inputs and answers of tasks, as nested lists."""

import math
from collections.abc import Callable, Iterator
from random import Random
from typing import Any, NamedTuple, TypeAlias

import numpy as np

Case: TypeAlias = dict[str, Any]
"""A task's input: each argument under its name."""
Place: TypeAlias = tuple[int | str, ...]
"""The indices and keys that lead to a part of a value."""

SHOWN_CHARACTERS = 120
NUDGE = 1e-5


class File(str):
    """The text of a file. A function that is given one gets the file's name."""


class Leaf(NamedTuple):
    """A single value within nested lists and dicts."""

    place: Place
    value: Any


def drawn(rng: Random, *shape: int, reach: int = 3, decimals: int = 1) -> Any:
    """Draw nested lists of short numbers within ±`reach`. Those without decimals are ints."""
    if shape:
        return [drawn(rng, *shape[1:], reach=reach, decimals=decimals) for _ in range(shape[0])]
    return round(rng.uniform(-reach, reach), decimals or None)


def shapes(rng: Random, axes: int) -> Iterator[list[int]]:
    """Give many lengths for so many axes, from all ones upwards, so that small inputs abound."""
    for longest in (1,) * 6 + (2,) * 20 + (3,) * 8 + (6,) * 6:
        yield [rng.randint(1, longest) for _ in range(axes)]


def finite_differences(function: Callable[[Any], float], at: Any) -> Any:
    """Find the derivative of `function` by each element of `at`, without the chain rule."""
    at = np.array(at, float)
    nudges = NUDGE * np.eye(at.size).reshape(-1, *at.shape)
    slopes = [(function(at + nudge) - function(at - nudge)) / (2 * NUDGE) for nudge in nudges]
    return np.reshape(slopes, at.shape).round(8)


def plain(value: Any) -> Any:
    """Turn arrays and tuples into lists, since any of them may hold an answer."""
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, list | tuple):
        return [plain(part) for part in value]
    if isinstance(value, dict):
        return {key: plain(part) for key, part in value.items()}
    return value


def leaves(value: Any, place: Place = ()) -> Iterator[Leaf]:
    """Yield every single value within nested lists and dicts."""
    if isinstance(value, list | dict):
        for key, part in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(part, (*place, key))
    else:
        yield Leaf(place, value)


def size(case: Case) -> tuple[int, float]:
    """Rank a case by how much it holds, and then by how large its numbers are."""
    values = [leaf.value for leaf in leaves(case)]
    count = sum(len(value) if isinstance(value, str) else 1 for value in values)
    return count, sum(abs(value) for value in values if isinstance(value, int | float))


def with_part(value: Any, place: Place, part: Any) -> Any:
    """Copy `value`, with `part` at the end of `place`."""
    if not place:
        return part
    copy = value.copy()
    copy[place[0]] = with_part(value[place[0]], place[1:], part)
    return copy


class Difference(NamedTuple):
    """The place at which an answer is not as expected."""

    place: Place
    expected: Any
    got: Any


def difference(expected: Any, got: Any, tolerance: float, place: Place = ()) -> Difference | None:
    """Find the first part of `got` that is not as expected. Whole numbers must be exact."""
    if isinstance(expected, list | dict):
        if type(got) is not type(expected) or len(got) != len(expected):
            return Difference(place, expected, got)
        keys: Any = expected if isinstance(expected, dict) else range(len(expected))
        found = (difference(expected[key], got[key], tolerance, (*place, key)) for key in keys)
        return next(filter(None, found), None)
    if isinstance(expected, float) and isinstance(got, int | float):
        is_same = math.isclose(expected, got, rel_tol=tolerance, abs_tol=tolerance)
    else:
        is_same = isinstance(got, int | float | str | None) and got == expected
    return None if is_same else Difference(place, expected, got)


def shown(value: Any) -> str:
    """Write a value on one line, cut short if it is long."""
    text = _written(value)
    if len(text) <= SHOWN_CHARACTERS:
        return text
    unit = "characters" if isinstance(value, str) else "items"
    length = f" ({len(value):,} {unit})" if isinstance(value, list | str) else ""
    return f"{text[:SHOWN_CHARACTERS]}…{length}"


def _written(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_written, value[:SHOWN_CHARACTERS]))}]"
    if isinstance(value, File):
        return f"a file that holds {value!r}"
    return repr(float(f"{value:.8g}") + 0 if isinstance(value, float) else value)
