"""A classifier as weighted layers with ReLU between them, which is all that C and text hold."""

from collections import deque
from dataclasses import dataclass, replace

import numpy as np

from numerink import nn
from numerink.digits import Classifier
from numerink.errors import InputError
from numerink.nn.folding import folded

NO_POOL = (1, 1)


@dataclass(frozen=True)
class Stage:
    """A dense layer, or a convolution and its max pooling. The outputs are the last axis of `w`."""

    w: nn.Array
    b: nn.Array
    padding: tuple[int, int] = (0, 0)
    pool: tuple[int, int] = NO_POOL

    @property
    def is_dense(self) -> bool:
        return self.w.ndim == 2

    def sums(self, x: nn.Array) -> nn.Array:
        """The outputs for a batch, before ReLU."""
        if self.is_dense:
            return np.asarray(x.reshape(len(x), -1) @ self.w + self.b)
        rows, columns, inputs, outputs = self.w.shape
        convolution = nn.ConvLayer(inputs, outputs, (rows, columns), self.padding)
        convolution.w, convolution.b = self.w, self.b
        layers = [convolution, nn.MaxPoolLayer(self.pool)]
        return nn.NeuralNet(layers, nn.L2LossLayer()).predict(x)

    def absorbing(self, scale: nn.Array, shift: nn.Array) -> "Stage":
        """A dense stage that gives for x what this one gives for x · scale + shift."""
        return replace(self, w=scale[:, None] * self.w, b=self.b + shift @ self.w)


def stages_of(classifier: Classifier, target: str) -> list[Stage]:
    """In double precision. ReLU follows every stage but the last, which is dense."""
    layers = [
        layer for layer in folded(classifier.net).layers if not isinstance(layer, nn.FlattenLayer)
    ]
    remaining = deque(layers)

    def refusal(layer: nn.Layer, where: str = "") -> InputError:
        return InputError(
            f"{target} cannot hold the {type(layer).__name__}{where}; train a network with ReLU "
            "between its layers and a dense one last, or export to ONNX"
        )

    for layer in layers:
        if not isinstance(layer, nn.DenseLayer | nn.ConvLayer | nn.MaxPoolLayer | nn.ReLULayer):
            raise refusal(layer)
        if isinstance(layer, nn.ConvLayer) and layer.stride != (1, 1):
            raise refusal(layer, " that has strides")
    stages = []
    while remaining:
        layer = remaining.popleft()
        if not isinstance(layer, nn.DenseLayer | nn.ConvLayer):
            raise refusal(layer, " that follows no layer with weights")
        stage = Stage(layer.w.astype(np.float64), layer.b.astype(np.float64))
        if isinstance(layer, nn.ConvLayer):
            stage = replace(stage, padding=layer.padding)
            if remaining and isinstance(pool := remaining[0], nn.MaxPoolLayer):
                stage = replace(stage, pool=pool.window)
                remaining.popleft()
        if remaining and not isinstance(remaining.popleft(), nn.ReLULayer):
            raise refusal(layer, " that no ReLU follows")
        stages.append(stage)
    if not isinstance(layers[-1], nn.DenseLayer):
        raise refusal(layers[-1], " at the end")
    if len(stages[-1].b) != len(classifier.labels):
        raise InputError(f"{target} needs a score for each label; export this model to ONNX")
    return stages
