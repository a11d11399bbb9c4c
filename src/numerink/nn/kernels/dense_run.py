"""A whole run of batches in one call, for a stack of dense layers.

A step of such a network can take twenty microseconds, less than Python needs to call its layers.
"""

import math
from typing import NamedTuple

import numpy as np

from numerink.nn.kernels import sparse
from numerink.nn.kernels.gemm import gemm
from numerink.nn.kernels.jit import inline, kernel
from numerink.nn.kernels.update import Descent, Step, update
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
    stack: Stack, descent: Descent, x: Array, y: Array, rates: Array, steps_taken: int
) -> float:
    """Learn from flat inputs and flat targets; return the sum of the examples' losses."""
    widths, depth, batch_size = stack.widths, len(stack.activations), stack.starts.shape[1]
    examples, loss = len(x) // widths[0], 0.0
    is_sparse = sparse.pays(x, widths[1])
    for batch in range(len(rates)):
        start = batch * batch_size
        count, inputs = min(batch_size, examples - start), x[start * widths[0] :]
        _forward(stack, descent.weights, inputs, count, is_sparse)
        outputs, errors = stack.values[depth, : count * widths[depth]], stack.errors[depth]
        if stack.cross_entropy:
            loss += _cross_entropy(outputs, y[start:], widths[depth], errors)
        else:
            loss += _squared_error(outputs, y[start * widths[depth] :], errors) / widths[depth]
        _backward(stack, descent.weights, inputs, count, is_sparse)
        update(descent, stack.gradient, Step(steps_taken + batch + 1, rates[batch], count))
    return loss


@inline
def _forward(stack: Stack, weights: Array, x: Array, count: int, is_sparse: bool) -> None:
    for n in range(len(stack.activations)):
        inputs, outputs, y = stack.widths[n], stack.widths[n + 1], stack.values[n + 1]
        w, b = weights[: inputs * outputs], weights[inputs * outputs : (inputs + 1) * outputs]
        if n == 0 and is_sparse:
            sparse.forward(x, count, stack.filled, w, b, y)
        else:
            gemm(x, stack.starts[n, :count], stack.counting[:inputs], w, outputs, b, y)
        _activate(y[: count * outputs], stack.activations[n])
        x, weights = y, weights[len(w) + len(b) :]


@inline
def _backward(stack: Stack, weights: Array, first_x: Array, count: int, is_sparse: bool) -> None:
    at, no_bias = len(weights), weights[:0]
    for n in range(len(stack.activations) - 1, -1, -1):
        inputs, outputs, dy = stack.widths[n], stack.widths[n + 1], stack.errors[n + 1]
        at -= (inputs + 1) * outputs
        x, gradient = stack.values[n] if n else first_x, stack.gradient[at:]
        _through_activation(stack.values[n + 1, : count * outputs], stack.activations[n], dy)
        if n:
            _transpose(weights[at:], inputs, outputs, stack.transposed)
            rows, terms = stack.starts[n + 1, :count], stack.counting[:outputs]
            gemm(dy, rows, terms, stack.transposed, inputs, no_bias, stack.errors[n])
        if n == 0 and is_sparse:
            sparse.weight_gradient(x, stack.filled, dy, outputs, gradient)
        else:
            gemm(
                x, stack.counting[:inputs], stack.starts[n, :count], dy, outputs, no_bias, gradient
            )
        _sum_rows(dy, count, gradient[inputs * outputs : (inputs + 1) * outputs])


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
