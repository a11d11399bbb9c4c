"""The compiled steppers, and the choice between them."""

from itertools import pairwise

import numpy as np

from numerink.nn.kernels import dense_run, sparse
from numerink.nn.kernels.twins import compiled_twin
from numerink.nn.kernels.update import Step, descent_of, update
from numerink.nn.layer import Array, Layer, Mode
from numerink.nn.layers import DenseLayer, FlattenLayer, ReLULayer, SigmoidLayer, TanhLayer
from numerink.nn.losses import CrossEntropyLossLayer, L2LossLayer
from numerink.nn.network import NeuralNet
from numerink.nn.optimisers import Muon
from numerink.nn.steppers import Learner, NumpyStepper, Stepper, aligned_zeros

ACTIVATIONS: dict[type[Layer], int] = {
    SigmoidLayer: dense_run.SIGMOID,
    TanhLayer: dense_run.TANH,
    ReLULayer: dense_run.RELU,
}
# With more multiplications than this in a forward pass, more cores gain more than Python costs.
SMALL_BATCH_WORK = 20_000_000


def compiled_stepper(learner: Learner, batch_size: int) -> Stepper:
    """Return the fastest stepper that can train this learner."""
    if isinstance(learner.optimiser, Muon):  # Its work is matrix products, which BLAS does well.
        return NumpyStepper(learner, compiled_twin(learner.net))
    layers = _only_dense_layers(learner.net)
    if layers and len(learner.weights) * batch_size < SMALL_BATCH_WORK:
        return DenseStepper(learner, layers, batch_size)
    return TwinStepper(learner)


class TwinStepper(NumpyStepper):
    """The usual steps, through compiled layers and a compiled optimiser."""

    def __init__(self, learner: Learner) -> None:
        super().__init__(learner, compiled_twin(learner.net))
        self.descent = descent_of(learner)

    def update(self, summed_gradient: Array, count: int, rate: float) -> None:
        update(self.descent, summed_gradient, Step(self.learner.steps_taken, rate, count))


class DenseStepper:
    """Each run of batches in one compiled call."""

    def __init__(
        self, learner: Learner, layers: list[tuple[DenseLayer, int]], batch_size: int
    ) -> None:
        self.learner, self.net, self.descent = learner, learner.net, descent_of(learner)
        widths = np.array([len(layers[0][0].w), *(len(dense.b) for dense, _ in layers)], np.int64)
        for (dense, _), shape in zip(layers, pairwise(widths), strict=True):
            if dense.w.shape != shape or dense.b.ndim != 1:
                raise ValueError(f"weights of shape {dense.w.shape} do not fit their neighbours")
        row = -(-batch_size * int(widths[1:].max()) // 16) * 16
        self.stack = dense_run.Stack(
            widths=widths,
            activations=np.array([activation for _, activation in layers], np.int64),
            cross_entropy=isinstance(learner.net.loss, CrossEntropyLossLayer),
            values=aligned_zeros(len(widths) * row).reshape(-1, row),
            errors=aligned_zeros(len(widths) * row).reshape(-1, row),
            starts=np.outer(widths, np.arange(batch_size)),
            counting=np.arange(widths.max(), dtype=np.int64),
            transposed=aligned_zeros(len(learner.weights)),
            filled=np.zeros((-(-batch_size // sparse.GROUP), widths[0]), np.uint64),
            gradient=aligned_zeros(len(learner.weights)),
        )

    def run(self, x: Array, y: Array, batch_size: int, rates: Array, mode: Mode) -> float:
        learner = self.learner
        self._check(x, y)
        flat_x, flat_y = (np.ascontiguousarray(array, np.float32).ravel() for array in (x, y))
        total_loss = dense_run.run_batches(
            self.stack, self.descent, flat_x, flat_y, rates, learner.steps_taken
        )
        learner.steps_taken += len(rates)
        return total_loss / len(x)

    def _check(self, x: Array, y: Array) -> None:
        """Stop examples that do not fit, since the kernel checks no bounds."""
        inputs, *_, outputs = self.stack.widths
        if self.stack.cross_entropy:
            targets_fit = y.size == len(x) and y.min() >= 0 and y.max() < outputs
        else:
            targets_fit = y.size == len(x) * outputs
        if x.size != len(x) * inputs or not targets_fit:
            raise ValueError(f"the examples do not fit {inputs} inputs and {outputs} outputs")


def _only_dense_layers(net: NeuralNet) -> list[tuple[DenseLayer, int]] | None:
    """List each dense layer with its activation, if the network is nothing else."""
    stack: list[tuple[DenseLayer, int]] = []
    for layer in net.layers:
        if isinstance(layer, DenseLayer):
            stack.append((layer, dense_run.LINEAR))
        elif type(layer) in ACTIVATIONS and stack and stack[-1][1] == dense_run.LINEAR:
            stack[-1] = stack[-1][0], ACTIVATIONS[type(layer)]
        elif not isinstance(layer, FlattenLayer):
            return None
    is_plain = isinstance(net.loss, CrossEntropyLossLayer) and not net.loss.smoothing
    return stack if is_plain or isinstance(net.loss, L2LossLayer) else None
