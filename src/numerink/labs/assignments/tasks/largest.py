"""The task of finding the largest score, which two assignments share."""

from collections.abc import Callable, Iterator
from random import Random
from typing import Any

from numerink.basics.inference import argmax
from numerink.labs.assignments.task import Task
from numerink.labs.assignments.values import Case, drawn, shapes


def argmax_task(examples: list[list[Any]], decimals: int) -> Task:
    """Make the task from an assignment's worked examples and its kind of number."""

    def cases(rng: Random) -> Iterator[Case]:
        edges = [[0], [1, 1], [-2, -1], [1, -2], [-(10**12), -(10**11)], [0] * 49 + [1]]
        lists = [drawn(rng, length, decimals=decimals) for (length,) in shapes(rng, 1)]
        return ({"x": x} for x in examples + edges + lists)

    slips: dict[str, Callable[..., Any]] = {
        "In a tie the first of the largest wins: compare with >, not >=.": (
            lambda x: len(x) - 1 - argmax(x[::-1])
        ),
        "Every score may be negative, so start from x[0] and not from 0.": (
            lambda x: argmax(x) if max(x) > 0 else 0
        ),
        "This is the largest value. Return its index.": max,
        "Indices count from 0.": lambda x: argmax(x) + 1,
        "This finds the smallest value.": lambda x: x.index(min(x)),
    }
    return Task("argmax", 1, argmax, cases, slips)
