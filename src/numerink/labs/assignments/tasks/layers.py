"""A dense layer and a network of layers, forwards and backwards.

A case's `w` is (inputs, outputs) and its `b` is (1, outputs). Those of a network are lists of
these, and a sigmoid stands between each two of its dense layers.
"""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from itertools import pairwise
from random import Random
from typing import Any

import numpy as np

from numerink import nn
from numerink.labs.assignments.program import Code
from numerink.labs.assignments.task import Task
from numerink.labs.assignments.values import Case, drawn, finite_differences, shapes, with_part

INCOMING, OUTGOING = "_output_error_gradient", "_input_error_gradient"
OURS = {
    name: getattr(nn, name) for name in ("DenseLayer", "SigmoidLayer", "L2LossLayer", "NeuralNet")
}

Classes = Code | Mapping[str, Any]


def _dense(classes: Classes, w: Any, b: Any) -> Any:
    layer = classes["DenseLayer"](*np.shape(w))
    layer.w, layer.b = np.array(w, float), np.array(b, float)
    return layer


def _net(classes: Classes, w: Any, b: Any) -> tuple[Any, list[Any]]:
    """Build a network, and also return its dense layers."""
    network_class = classes["NeuralNet"]
    dense = [_dense(classes, *pair) for pair in zip(w, b, strict=True)]
    layers = [layer for one in dense for layer in (one, classes["SigmoidLayer"]())]
    return network_class(layers[:-1], classes["L2LossLayer"]()), dense


def _layer_cases(*names: str) -> Callable[[Random], Iterator[Case]]:
    def cases(rng: Random) -> Iterator[Case]:
        for batch, inputs, outputs in shapes(rng, 3):
            w, b = (inputs, outputs), (1, outputs)
            sizes = {"x": (batch, inputs), INCOMING: (batch, outputs), "learning_rate": ()}
            sizes |= {"w": w, "dw": w, "b": b, "db": b}
            yield {name: drawn(rng, *sizes[name]) if sizes[name] else 0.5 for name in names}

    return cases


def _net_cases(rng: Random, **more: Any) -> Iterator[Case]:
    for batch, *widths in list(shapes(rng, 5))[:32]:
        widths = widths[: rng.randint(2, 4)]
        yield {
            "w": [drawn(rng, *shape) for shape in pairwise(widths)],
            "b": [drawn(rng, 1, width) for width in widths[1:]],
            "x": drawn(rng, batch, widths[0]),
            "target": drawn(rng, batch, widths[-1]),
            **more,
        }


def _parabola(rng: Random) -> Iterator[Case]:
    x = np.linspace(-1, 1, 11)[:, None]
    for steps in 1, 2, 500:
        w, b = [drawn(rng, 1, 5), drawn(rng, 5, 1, reach=1)], [drawn(rng, 1, 5), [[0.0]]]
        points = {"x": x.tolist(), "target": (x**2).tolist()}
        yield {"w": w, "b": b, **points, "learning_rate": 0.02, "steps": steps}


def _layer_output(classes: Classes, w: Any, b: Any, x: Any) -> Any:
    return _dense(classes, w, b).compute_activations(np.array(x))


def _layer_gradients(code: Code, w: Any, b: Any, x: Any, incoming: Any) -> dict[str, Any]:
    layer = _dense(code, w, b)
    layer.compute_activations(np.array(x))
    layer._output_error_gradient = np.array(incoming)
    layer.compute_gradients()
    return {name: getattr(layer, name, None) for name in ("dw", "db", OUTGOING)}


def _layer_slopes(w: Any, b: Any, x: Any, incoming: Any) -> dict[str, Any]:
    def loss(w: Any = w, b: Any = b, x: Any = x) -> float:
        return float(np.vdot(np.dot(x, w) + b, incoming))

    return {
        "dw": finite_differences(lambda w: loss(w=w), w),
        "db": finite_differences(lambda b: loss(b=b), b),
        OUTGOING: finite_differences(lambda x: loss(x=x), x),
    }


def _slopes_with(**changes: Callable[..., Any]) -> Callable[..., dict[str, Any]]:
    """Make a slip, in which each of these gradients is a function of the right one and the case."""

    def wrong(*case: Any) -> dict[str, Any]:
        right, arrays = _layer_slopes(*case), [np.array(value) for value in case]
        return right | {name: change(right[name], *arrays) for name, change in changes.items()}

    return wrong


def _layer_update(classes: Classes, w: Any, b: Any, dw: Any, db: Any, rate: float) -> Any:
    layer = _dense(classes, w, b)
    layer.dw, layer.db = np.array(dw), np.array(db)
    layer.update_weights(rate)
    return {"w": layer.w, "b": layer.b}


def _net_output(classes: Classes, w: Any, b: Any, x: Any, target: Any) -> Any:
    return _net(classes, w, b)[0].compute_activations(np.array(x), np.array(target))


def _net_gradients(classes: Classes, w: Any, b: Any, x: Any, target: Any) -> dict[str, Any]:
    net, dense = _net(classes, w, b)
    # The layers are run from here, so that this task does not depend on the one before.
    output = np.array(x)
    for layer in net.layers:
        output = layer.compute_activations(output)
    net.loss.compute_activations(output, np.array(target))
    net.compute_gradients()
    return {f"dw of dense layer {n}": getattr(one, "dw", None) for n, one in enumerate(dense, 1)}


def _net_slopes(w: Any, b: Any, x: Any, target: Any) -> dict[str, Any]:
    def loss(place: int, weights: Any) -> float:
        output, _ = _net_output(OURS, with_part(w, (place,), weights), b, x, target)
        return float(np.sum((output - target) ** 2) / 2)

    return {
        f"dw of dense layer {place + 1}": finite_differences(partial(loss, place), weights)
        for place, weights in enumerate(w)
    }


def _net_updates(rng: Random) -> Iterator[Case]:
    for case in _net_cases(rng):
        gradients = {f"d{n}": [drawn(rng, *np.shape(one)) for one in case[n]] for n in "wb"}
        yield {"w": case["w"], "b": case["b"], **gradients, "learning_rate": 0.5}


def _net_update(classes: Classes, w: Any, b: Any, dw: Any, db: Any, rate: float) -> Any:
    net, dense = _net(classes, w, b)
    for layer, *gradients in zip(dense, dw, db, strict=True):
        layer.dw, layer.db = map(np.array, gradients)
    net.update_weights(rate)
    return {"w": [layer.w for layer in dense], "b": [layer.b for layer in dense]}


def _update_only(chosen: slice, w: Any, b: Any, *rest: Any) -> dict[str, Any]:
    after = _net_update(OURS, w, b, *rest)
    w[chosen], b[chosen] = after["w"][chosen], after["b"][chosen]
    return {"w": w, "b": b}


def _trained(classes: Classes, w: Any, b: Any, x: Any, target: Any, rate: float, steps: int) -> Any:
    net, dense = _net(classes, w, b)
    for _ in range(steps):
        net.compute_activations(np.array(x), np.array(target))
        net.compute_gradients()
        net.update_weights(rate)
    return {"w": [layer.w for layer in dense], "b": [layer.b for layer in dense]}


def _task(name: str, marks: int, run: Any, cases: Any, slips: Any, **more: Any) -> Task:
    """Make a task whose right answer is, unless given, that of `run` on the engine's classes."""
    more.setdefault("right", partial(run, OURS))
    if name.startswith("NeuralNet"):
        more["helpers"] = {"DenseLayer": nn.DenseLayer}
    return Task(name, marks, cases=cases, slips=slips, run=run, uses=tuple(OURS), **more)


TASKS = [
    _task(
        "DenseLayer.compute_activations",
        15,
        _layer_output,
        _layer_cases("w", "b", "x"),
        {
            "The bias is left out.": lambda w, b, x: np.dot(x, w),
            "w is (inputs, outputs) already, so x @ w needs no transpose.": (
                lambda w, b, x: np.dot(x, np.transpose(w)) + b
            ),
            "* multiplies element by element. The matrix product is @.": (
                lambda w, b, x: np.multiply(x, w) + b
            ),
        },
    ),
    _task(
        "DenseLayer.compute_gradients",
        20,
        _layer_gradients,
        _layer_cases("w", "b", "x", INCOMING),
        {
            "dw is transposed: it has the shape of w, (inputs, outputs).": (
                _slopes_with(dw=lambda dw, *_: dw.T)
            ),
            "dw and db are sums over the batch, not means.": _slopes_with(
                dw=lambda dw, w, b, x, dy: dw / len(x), db=lambda db, w, b, x, dy: db / len(x)
            ),
            "db is a sum over the batch, not a mean.": (
                _slopes_with(db=lambda db, w, b, x, dy: db / len(x))
            ),
            "db is the sum of the gradient's rows, one for each example.": (
                _slopes_with(db=lambda db, w, b, x, dy: dy)
            ),
            "db has the shape of b, (1, outputs): sum with keepdims=True.": (
                _slopes_with(db=lambda db, *_: db[0])
            ),
            "The gradient goes back through the transpose of w.": (
                _slopes_with(**{OUTGOING: lambda dx, w, b, x, dy: dy @ w})
            ),
        },
        right=_layer_slopes,
        advice="The expected values are finite differences. Start from the shape that each needs.",
    ),
    _task(
        "DenseLayer.update_weights",
        10,
        _layer_update,
        _layer_cases("w", "b", "dw", "db", "learning_rate"),
        {
            "This climbs: subtract the gradient.": (
                lambda w, b, dw, db, rate: _layer_update(OURS, w, b, dw, db, -rate)
            ),
            "The biases learn too.": lambda *case: _layer_update(OURS, *case) | {"b": case[1]},
            "The gradient is not multiplied by the learning rate.": (
                lambda w, b, dw, db, rate: _layer_update(OURS, w, b, dw, db, 1)
            ),
            "Nothing changes: store the new values in self.w and self.b.": (
                lambda w, b, *_: {"w": w, "b": b}
            ),
        },
    ),
    _task(
        "NeuralNet.compute_activations",
        10,
        _net_output,
        _net_cases,
        {
            "Return the output first, and then the loss.": (
                lambda *case: _net_output(OURS, *case)[::-1]
            ),
            "Return the loss too, after the output.": lambda *case: _net_output(OURS, *case)[0],
        },
        advice="Each layer takes the output of the one before it, and the loss that of the last.",
    ),
    _task(
        "NeuralNet.compute_gradients",
        10,
        _net_gradients,
        _net_cases,
        {},
        right=_net_slopes,
        advice=(
            f"Start at the loss and go backwards: each layer's {INCOMING} is the {OUTGOING} of "
            "the one after it."
        ),
    ),
    _task(
        "NeuralNet.update_weights",
        5,
        _net_update,
        _net_updates,
        {
            "No layer is updated.": partial(_update_only, slice(0)),
            "Only the first layer is updated.": partial(_update_only, slice(1)),
            "The last layer is not updated.": partial(_update_only, slice(-1)),
        },
    ),
    _task(
        "training",
        10,
        _trained,
        _parabola,
        {},
        advice="It needs all six methods, and no step may keep a gradient from the step before.",
    ),
]
