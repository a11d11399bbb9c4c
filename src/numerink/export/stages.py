"""A model as weighted layers with an activation between them, which is all that C and text hold."""

from collections import deque
from dataclasses import dataclass, replace

import numpy as np

from numerink import nn
from numerink.digits import Classifier, Predictor
from numerink.errors import InputError
from numerink.nn.folding import folded

NO_POOL = (1, 1)
ACTIVATION_NAMES = {kind: name for name, kind in nn.ACTIVATIONS.items()}


@dataclass(frozen=True)
class Stage:
    """A dense layer, or a convolution and its max pooling. The outputs are the last axis of `w`."""

    w: nn.Array
    b: nn.Array
    padding: tuple[int, int] = (0, 0)
    pool: tuple[int, int] = NO_POOL
    activation: str = "relu"
    """What follows it, unless it is the last."""

    @property
    def is_dense(self) -> bool:
        return self.w.ndim == 2

    def sums(self, x: nn.Array) -> nn.Array:
        """Return the outputs for a batch, before the activation."""
        if self.is_dense:
            return np.asarray(x.reshape(len(x), -1) @ self.w + self.b)
        rows, columns, inputs, outputs = self.w.shape
        convolution = nn.ConvLayer(inputs, outputs, (rows, columns), self.padding)
        convolution.w, convolution.b = self.w, self.b
        layers = [convolution, nn.MaxPoolLayer(self.pool)]
        return nn.NeuralNet(layers, nn.L2LossLayer()).predict(x)

    def activated(self, sums: nn.Array) -> nn.Array:
        return nn.ACTIVATIONS[self.activation]().forward(sums, nn.PREDICTING)[0]

    def absorbing(self, scale: nn.Array | float, shift: nn.Array | float) -> "Stage":
        """Make a stage that gives for x what this gives for x · scale + shift, padding aside."""
        shifted = self.w * np.reshape(shift, (-1, 1))
        b = self.b + shifted.reshape(-1, len(self.b)).sum(axis=0)
        return replace(self, w=self.w * np.reshape(scale, (-1, 1)), b=b)

    def with_two_scores(self) -> "Stage":
        """Turn one logit into a score for each of two labels: σ(z) is the softmax of (0, z)."""
        return replace(self, w=np.pad(self.w, [(0, 0), (1, 0)]), b=np.pad(self.b, (1, 0)))


def stages_of(predictor: Predictor, target: str) -> list[Stage]:
    """Group the layers into float64 stages, of which the last is dense and scores every output."""
    layers = [
        layer for layer in folded(predictor.net).layers if not isinstance(layer, nn.FlattenLayer)
    ]
    is_binary = isinstance(predictor, Classifier) and _ends_in_a_probability(layers)
    stages = _staged(layers[:-1] if is_binary else layers, target)
    if is_binary:
        stages[-1] = stages[-1].with_two_scores()
    if isinstance(predictor, Classifier) and len(stages[-1].b) != len(predictor.labels):
        raise InputError(f"{target} needs a score for each label; export this model to ONNX")
    return stages


def _ends_in_a_probability(layers: list[nn.Layer]) -> bool:
    match layers:
        case [*_, nn.DenseLayer(outputs=1), nn.SigmoidLayer()]:
            return True
    return False


def _staged(layers: list[nn.Layer], target: str) -> list[Stage]:
    def refusal(layer: nn.Layer, where: str = "") -> InputError:
        return InputError(
            f"{target} cannot hold the {type(layer).__name__}{where}; train a network with an "
            "activation between its layers and a dense one last, or export to ONNX"
        )

    for layer in layers:
        if type(layer) not in (nn.DenseLayer, nn.ConvLayer, nn.MaxPoolLayer, *ACTIVATION_NAMES):
            raise refusal(layer)
        if isinstance(layer, nn.ConvLayer) and layer.stride != (1, 1):
            raise refusal(layer, " that has strides")
    stages, remaining = [], deque(layers)
    while remaining:
        layer = remaining.popleft()
        if not isinstance(layer, nn.DenseLayer | nn.ConvLayer):
            raise refusal(layer, " that follows no layer with weights")
        stage = Stage(layer.w.astype(np.float64), layer.b.astype(np.float64))
        following = []
        while remaining and not isinstance(remaining[0], nn.DenseLayer | nn.ConvLayer):
            following.append(remaining.popleft())
        # Every activation keeps its inputs in order, so pooling may come before it or after.
        pools = [other for other in following if isinstance(other, nn.MaxPoolLayer)]
        activations = [other for other in following if type(other) in ACTIVATION_NAMES]
        if extra := pools[1:] + activations[1:]:
            raise refusal(extra[0], " that follows no layer with weights")
        if remaining and not activations:
            raise refusal(layer, " that no activation follows")
        if isinstance(layer, nn.ConvLayer):
            stage = replace(
                stage, padding=layer.padding, pool=pools[0].window if pools else NO_POOL
            )
        if activations:
            stage = replace(stage, activation=ACTIVATION_NAMES[type(activations[0])])
        stages.append(stage)
    if not isinstance(layers[-1], nn.DenseLayer):
        raise refusal(layers[-1], " at the end")
    return stages
