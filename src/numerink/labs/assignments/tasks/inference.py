"""From one neuron to a named digit."""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from random import Random
from typing import Any

import numpy as np

from numerink.basics import inference as ours
from numerink.files.text_weights import format_text_weights
from numerink.labs.assignments.task import Task
from numerink.labs.assignments.tasks.largest import argmax_task
from numerink.labs.assignments.values import Case, File, drawn, shapes

SIDE = 28
W = [[[2.1, -3.1], [-0.7, 4.1]], [[3.8, 1.5], [-1.2, 1.1]]]
B = [[-1.1, 4.2], [-1.7, 2.5]]
NO_BIAS = "The bias is left out."


def _neurons(rng: Random) -> Iterator[Case]:
    yield {"x": [1.0, 3.5], "w": W[1][0], "b": B[1][0]}
    for (inputs,) in [*shapes(rng, 1), [SIDE * SIDE]]:
        yield {"x": drawn(rng, inputs), "w": drawn(rng, inputs), "b": drawn(rng)}


def _layers(rng: Random) -> Iterator[Case]:
    yield {"x": [1, 0], "w": W[0], "b": B[0]}
    yield {"x": [1.0, 3.5], "w": W[1], "b": B[1]}
    for inputs, count in [*shapes(rng, 2), [40, 16]]:
        yield {"x": drawn(rng, inputs), "w": drawn(rng, count, inputs), "b": drawn(rng, count)}


def _network(rng: Random, widths: list[int], **numbers: int) -> tuple[Any, Any]:
    w = [drawn(rng, outputs, inputs, **numbers) for inputs, outputs in pairwise(widths)]
    return w, [drawn(rng, outputs, **numbers) for outputs in widths[1:]]


def _networks(rng: Random) -> Iterator[Case]:
    yield {"x": [1, 0], "w": W, "b": B}
    for widths in shapes(rng, 5):
        w, b = _network(rng, widths[: rng.randint(3, 5)])
        yield {"x": drawn(rng, widths[0]), "w": w, "b": b}


def _weights_files(rng: Random) -> Iterator[Case]:
    for count, case in enumerate(_networks(rng)):
        text = format_text_weights(case["w"], case["b"])
        # Whole numbers may lack their point, and the last line its end.
        yield {"filename": File(text.replace(".0", "").rstrip() if count % 2 else text)}


def _image(rng: Random, inked: int, end: str = "") -> File:
    ink = set(rng.sample(range(SIDE * SIDE), inked))
    rows = [range(start, start + SIDE) for start in range(0, SIDE * SIDE, SIDE)]
    return File("\n".join("".join(str(int(i in ink)) for i in row) for row in rows) + end)


def _images(rng: Random) -> Iterator[Case]:
    for inked in (1, 0, 100, SIDE * SIDE):
        yield from ({"filename": _image(rng, inked, end)} for end in ("", "\n"))


def _predictions(rng: Random) -> Iterator[Case]:
    for hidden in [4], [4], [3, 5], [6, 6]:
        w, b = _network(rng, [SIDE * SIDE, *hidden, 10], reach=1, decimals=2)
        weights = File(format_text_weights(w, b))
        for _ in range(2):
            yield {"image_file_name": _image(rng, 100), "weights_biases_file_name": weights}


def _through(x: Any, w: Any, b: Any, inner: Any, last: Any) -> Any:
    for weights, biases in zip(w[:-1], b[:-1], strict=True):
        x = inner(x, weights, biases)
    return last(x, w[-1], b[-1])


def _scores(image: str, weights: str) -> list[float]:
    return ours.inference(ours.read_image(image), *ours.read_weights_biases(weights))


def _without_last_character(filename: str) -> list[int]:
    lines = Path(filename).read_text().splitlines(keepends=True)
    return [int(pixel) for line in lines for pixel in line[:-1]]


def _layer_slips(layer: Any) -> dict[str, Any]:
    return {
        NO_BIAS: lambda x, w, b: layer(x, w, [0] * len(b)),
        "Each neuron has its own bias; this gives them all the first.": (
            lambda x, w, b: layer(x, w, [b[0]] * len(b))
        ),
        "The table is transposed: each row of w belongs to one neuron, not each column.": (
            lambda x, w, b: np.maximum(
                np.dot(x, w) + b, 0 if layer is ours.inner_layer else -np.inf
            )
        ),
        "There is an output for each row of w, however many inputs there are.": (
            lambda x, w, b: [layer(x, w, b)[row] for row in range(len(x))]
        ),
    }


def _helpers(*names: str) -> dict[str, Any]:
    return {name: getattr(ours, name) for name in names}


LAYERS = "linear", "linear_layer", "inner_layer"
TASKS = [
    Task(
        "linear",
        1,
        ours.linear,
        _neurons,
        {
            NO_BIAS: lambda x, w, b: ours.linear(x, w, 0),
            "The bias is added for every input. Add it once, after the loop.": (
                lambda x, w, b: ours.linear(x, w, b * len(x))
            ),
            "The last input is left out.": lambda x, w, b: ours.linear(x[:-1], w[:-1], b),
            "An output neuron may be negative: there is no ReLU here.": (
                lambda x, w, b: max(0.0, ours.linear(x, w, b))
            ),
        },
    ),
    Task(
        "linear_layer",
        1,
        ours.linear_layer,
        _layers,
        _layer_slips(ours.linear_layer) | {"This layer has no ReLU.": ours.inner_layer},
        helpers=_helpers("linear"),
    ),
    Task(
        "inner_layer",
        1,
        ours.inner_layer,
        _layers,
        _layer_slips(ours.inner_layer)
        | {
            "ReLU is left out: a negative output becomes 0.": ours.linear_layer,
            "A negative output becomes 0, not its absolute value.": (
                lambda x, w, b: np.abs(ours.linear_layer(x, w, b))
            ),
            "ReLU comes after the bias is added, not before.": (
                lambda x, w, b: np.add(ours.inner_layer(x, w, [0] * len(b)), b)
            ),
        },
        helpers=_helpers("linear", "linear_layer"),
    ),
    Task(
        "inference",
        2,
        ours.inference,
        _networks,
        {
            "ReLU is applied to the last layer too. Its scores may be negative.": (
                lambda x, w, b: _through(x, w, b, ours.inner_layer, ours.inner_layer)
            ),
            "The inner layers lack their ReLU.": (
                lambda x, w, b: _through(x, w, b, ours.linear_layer, ours.linear_layer)
            ),
            "This takes just two layers, but a network may have more.": (
                lambda x, w, b: ours.inference(x, w[:2], b[:2])
            ),
        },
        advice="Each layer takes the outputs of the layer before it.",
        helpers=_helpers(*LAYERS),
    ),
    Task(
        "read_weights_biases",
        2,
        ours.read_weights_biases,
        _weights_files,
        {
            "Return the weights first, and then the biases.": (
                lambda filename: ours.read_weights_biases(filename)[::-1]
            ),
            "The last layer's weights are never added to the result.": (
                lambda filename: [(both := ours.read_weights_biases(filename))[0][:-1], both[1]]
            ),
            "A layer's biases are one list, not a table with one row.": (
                lambda filename: [
                    (both := ours.read_weights_biases(filename))[0],
                    [[row] for row in both[1]],
                ]
            ),
        },
        advice="Each #w starts a new table, and the last line may lack its line break.",
    ),
    Task(
        "read_image",
        1,
        ours.read_image,
        _images,
        {
            "Join the rows into one flat list.": (
                lambda filename: np.reshape(ours.read_image(filename), (SIDE, SIDE))
            ),
            "The last line may lack its line break, so use strip() and not [:-1].": (
                _without_last_character
            ),
            "The pixels go row after row, not column after column.": (
                lambda filename: np.reshape(ours.read_image(filename), (SIDE, SIDE)).T.ravel()
            ),
        },
    ),
    argmax_task([[1.3, -1.52, 3.9, 0.1, 3.9]], decimals=1),
    Task(
        "predict_number",
        1,
        ours.predict_number,
        _predictions,
        {
            "These are the scores. Return the index of the largest.": _scores,
            "This is the largest score. Return its index.": lambda *files: max(_scores(*files)),
        },
        advice="Read the two files that are named, run the network, and choose the largest score.",
        helpers=_helpers(*LAYERS, "inference", "read_weights_biases", "read_image", "argmax"),
    ),
]
