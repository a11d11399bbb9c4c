"""A network of two layers in whole numbers, and the program round it."""

import io
from collections.abc import Iterator
from contextlib import redirect_stdout, suppress
from functools import partial
from random import Random
from unittest.mock import patch

import numpy as np

from numerink.basics import integer as ours
from numerink.labs.assignments.program import Code
from numerink.labs.assignments.task import Task
from numerink.labs.assignments.tasks.largest import argmax_task
from numerink.labs.assignments.values import Case, drawn, shapes

WIDEST, LARGEST = 50, 100  # The assignment's limits on a layer and on a value.
LARGEST_HIDDEN = WIDEST * LARGEST * LARGEST + LARGEST
OVERFLOW = "The sum overflows 32 bits. Python's own integers never do."

whole = partial(drawn, reach=9, decimals=0)


def _pairs(rng: Random) -> Iterator[Case]:
    yield {"a": [1, 2, 3], "b": [4, 5, 6]}
    yield {"a": [LARGEST] * WIDEST, "b": [LARGEST_HIDDEN] * WIDEST}
    for (length,) in shapes(rng, 1):
        yield {"a": whole(rng, length), "b": whole(rng, length)}


def _layers(rng: Random) -> Iterator[Case]:
    yield {"x": [2, 3], "W": [[1, 4], [2, -1]], "b": [5, 2]}
    yield {"x": [LARGEST_HIDDEN] * WIDEST, "W": [[-LARGEST] * WIDEST], "b": [1]}
    for inputs, count in [*shapes(rng, 2), [1, WIDEST], [WIDEST, WIDEST]]:
        yield {"x": whole(rng, inputs), "W": whole(rng, count, inputs), "b": whole(rng, count)}


def _vectors(rng: Random) -> Iterator[Case]:
    yield from ({"x": x} for x in ([-3, 5, 0, -7, 2], [0], [LARGEST_HIDDEN]))
    yield from ({"x": whole(rng, length)} for (length,) in shapes(rng, 1))


def drawn_input(rng: Random, inputs: int, hidden: int, classes: int, count: int, reach: int) -> str:
    """Draw a network of these sizes and `count` vectors, as the text that the program reads."""
    rows = partial(whole, rng, reach=reach)
    lines = [[inputs, hidden, classes], *rows(hidden, inputs), rows(hidden)]
    lines += [*rows(classes, hidden), rows(classes), [count], *rows(count, inputs)]
    return "".join(" ".join(map(str, line)) + "\n" for line in lines)


def _texts(rng: Random) -> Iterator[Case]:
    for inputs, hidden, classes, count in shapes(rng, 4):  # Small values make for ties.
        yield {"standard input": drawn_input(rng, inputs, hidden, classes, count, reach=2)}
    yield {"standard input": drawn_input(rng, WIDEST, WIDEST, WIDEST, 100, LARGEST)}


def _printed_by(code: Code, text: str) -> list[str]:
    stdin = io.TextIOWrapper(io.BytesIO(text.encode()))  # So that it also has a `buffer`.
    with patch("sys.stdin", stdin), redirect_stdout(io.StringIO()) as stdout, suppress(SystemExit):
        code.run_as_main()
    return [line.strip() for line in stdout.getvalue().strip().splitlines()]


def _classes(text: str) -> list[str]:
    return [str(predicted) for predicted in ours.answer(text)]


TASKS = [
    Task(
        "dot",
        1,
        ours.dot,
        _pairs,
        {
            "These are the products. Return their sum.": np.multiply,
            "Only the last product is kept: add each with +=.": lambda a, b: a[-1] * b[-1],
            "Only the first product counts: return after the loop, not in it.": (
                lambda a, b: a[0] * b[0]
            ),
            OVERFLOW: lambda a, b: np.dot(np.int32(a), np.int32(b)),
        },
    ),
    Task(
        "linear",
        1,
        ours.linear,
        _layers,
        {
            "The bias is left out.": lambda x, W, b: np.dot(W, x),
            "The table is transposed: each row of W gives one output, not each column.": (
                lambda x, W, b: np.dot(x, W) + b
            ),
            "There is an output for each row of W, however long x is.": (
                lambda x, W, b: [ours.linear(x, W, b)[row] for row in range(len(x))]
            ),
            "There is no ReLU here.": lambda x, W, b: ours.relu(ours.linear(x, W, b)),
        },
        helpers={"dot": ours.dot},
    ),
    Task(
        "relu",
        1,
        ours.relu,
        _vectors,
        {
            "A negative value becomes 0, not its absolute value.": np.abs,
            "A negative value becomes 0; it does not leave the list.": (
                lambda x: [value for value in x if value >= 0]
            ),
            "Nothing changes. Assigning to a loop's variable leaves the list as it was.": list,
        },
    ),
    argmax_task([[7, 20, -3, 15], [10, 20, 20, 5]], decimals=0),
    Task(
        "the whole program",
        1,
        _classes,
        _texts,
        advice="It needs all four functions, and must print one class on each line and no more.",
        run=_printed_by,
    ),
]
