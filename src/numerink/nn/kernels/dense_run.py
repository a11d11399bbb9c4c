"""A whole run of batches in one call, for a stack of dense layers.

A step of such a network can take twenty microseconds, less than Python needs to call its layers.
"""

import math
from typing import NamedTuple

import numpy as np

from numerink.nn.kernels import sparse
from numerink.nn.kernels.jit import inline, kernel
from numerink.nn.kernels.product import product
from numerink.nn.kernels.update import update
from numerink.nn.layer import Array
from numerink.nn.layers import ReLULayer, SigmoidLayer, TanhLayer

LINEAR, SIGMOID, TANH, RELU = range(4)
_sigmoid, _sigmoid_slope = inline(SigmoidLayer.curve), inline(SigmoidLayer.slope)
_tanh, _tanh_slope = inline(TanhLayer.curve), inline(TanhLayer.slope)
_relu, _relu_slope = inline(ReLULayer.curve), inline(ReLULayer.slope)


class Stack(NamedTuple):
    """A network as numbers, with its working space. Layer n turns values n into values n + 1."""

    widths: Array
    activations: Array
    cross_entropy: bool
    values: Array
    """A flat batch for each layer's output; row 0 is spare."""
    errors: Array
    """The loss's gradient at each of those."""
    starts: Array
    """starts[n, i] is where example i begins in values n."""
    counting: Array
    transposed: Array
    filled: Array
    """Working space for `sparse`."""
    gradient: Array


@kernel
def run_batches(
    stack: Stack, x: Array, y: Array, batch_size: int, rates: Array,
    weights: Array, memory: Array, settings: Array, steps_taken: int,
) -> float:  # fmt: skip
    """Learn from flat inputs and flat targets; return the sum of the examples' losses."""
    widths, depth = stack.widths, len(stack.activations)
    examples = len(x) // widths[0]
    targets_each = len(y) // examples
    skip_zeros = sparse.pays(x[: 8 * widths[0]], widths[1])
    loss, no_bias = 0.0, weights[:0]
    for batch in range(len(rates)):
        start = batch * batch_size
        count = min(batch_size, examples - start)
        inputs = x[start * widths[0] :]

        at = 0
        for n in range(depth):
            source = stack.values[n] if n else inputs
            rows, terms = stack.starts[n, :count], stack.counting[: widths[n]]
            bias_at = at + widths[n] * widths[n + 1]
            bias, out = weights[bias_at : bias_at + widths[n + 1]], stack.values[n + 1]
            if n == 0 and skip_zeros:
                sparse.forward(inputs, count, stack.filled, weights, bias, out)
            else:
                product(source, rows, terms, weights[at:], len(bias), bias, out)
            _activate(out[: count * widths[n + 1]], stack.activations[n])
            at = bias_at + widths[n + 1]

        outputs, errors = stack.values[depth, : count * widths[depth]], stack.errors[depth]
        if stack.cross_entropy:
            loss += _cross_entropy(outputs, y[start:], widths[depth], errors)
        else:
            loss += _squared_error(outputs, y[start * targets_each :], errors) / widths[depth]

        for n in range(depth - 1, -1, -1):
            width, error = widths[n + 1], stack.errors[n + 1]
            _through_activation(stack.values[n + 1, : count * width], stack.activations[n], error)
            at -= width
            _sum_rows(error, count, stack.gradient[at : at + width])
            at -= widths[n] * width
            source = stack.values[n] if n else inputs
            rows, terms = stack.counting[: widths[n]], stack.starts[n, :count]
            dw = stack.gradient[at:]
            if n == 0 and skip_zeros:
                sparse.weight_gradient(inputs, stack.filled, error, width, dw)
            else:
                product(source, rows, terms, error, width, no_bias, dw)
            if n:
                _transpose(weights[at:], widths[n], width, stack.transposed)
                rows, terms = stack.starts[n + 1, :count], stack.counting[:width]
                product(error, rows, terms, stack.transposed, widths[n], no_bias, stack.errors[n])

        update(
            weights, stack.gradient, count, memory, settings, rates[batch], steps_taken + batch + 1
        )
    return loss


@inline
def _activate(values: Array, activation: int) -> None:
    if activation == RELU:
        for i in range(len(values)):
            values[i] = _relu(values[i])
    elif activation == SIGMOID:
        for i in range(len(values)):
            values[i] = _sigmoid(values[i])
    elif activation == TANH:
        for i in range(len(values)):
            values[i] = _tanh(values[i])


@inline
def _through_activation(values: Array, activation: int, error: Array) -> None:
    if activation == RELU:
        for i in range(len(values)):
            error[i] *= _relu_slope(values[i])
    elif activation == SIGMOID:
        for i in range(len(values)):
            error[i] *= _sigmoid_slope(values[i])
    elif activation == TANH:
        for i in range(len(values)):
            error[i] *= _tanh_slope(values[i])


@inline
def _cross_entropy(scores: Array, classes: Array, width: int, errors: Array) -> float:
    loss = 0.0
    for example in range(len(scores) // width):
        row, error = scores[example * width :], errors[example * width :]
        top, total = row[0], np.float32(0)
        for i in range(width):
            top = max(top, row[i])
        for i in range(width):
            error[i] = math.exp(row[i] - top)
            total += error[i]
        for i in range(width):
            error[i] /= total
        right = int(classes[example])
        error[right] -= 1
        loss += math.log(total) + top - row[right]
    return loss


@inline
def _squared_error(outputs: Array, targets: Array, errors: Array) -> float:
    loss = 0.0
    for i in range(len(outputs)):
        errors[i] = outputs[i] - targets[i]
        loss += errors[i] * errors[i]
    return loss


@inline
def _sum_rows(matrix: Array, count: int, totals: Array) -> None:
    totals[:] = 0
    for example in range(count):
        row = matrix[example * len(totals) :]
        for i in range(len(totals)):
            totals[i] += row[i]


@inline
def _transpose(matrix: Array, height: int, width: int, out: Array) -> None:
    for row in range(height):
        for column in range(width):
            out[column * height + row] = matrix[row * width + column]
