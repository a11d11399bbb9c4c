"""A trained network with nothing in it that only training needs."""

from collections.abc import Sequence
from copy import deepcopy

import numpy as np

from numerink.nn.layer import Layer
from numerink.nn.layers import BatchNormLayer, DenseLayer, DropoutLayer, ReLULayer
from numerink.nn.network import NeuralNet, SkipLayer
from numerink.nn.spatial import ConvLayer, MaxPoolLayer


def folded(net: NeuralNet) -> NeuralNet:
    """Copy a network so that it predicts the same with less work.

    Dropout goes, each batch norm is multiplied into the weights before it, and pooling comes
    before ReLU, which then has fewer values to look at.
    """
    return NeuralNet(_folded(deepcopy(net.layers)), net.loss)


def _folded(originals: Sequence[Layer]) -> list[Layer]:
    layers: list[Layer] = []
    for layer in originals:
        before = layers[-1] if layers else None
        if isinstance(layer, BatchNormLayer) and isinstance(before, DenseLayer | ConvLayer):
            scale = layer.gain / np.sqrt(layer.variance + layer.EPSILON)
            before.w, before.b = before.w * scale, (before.b - layer.mean) * scale + layer.shift
        elif isinstance(layer, MaxPoolLayer) and isinstance(before, ReLULayer):
            layers.insert(-1, layer)
        elif isinstance(layer, SkipLayer):
            layers.append(SkipLayer(_folded(layer.layers)))
        elif not isinstance(layer, DropoutLayer):
            layers.append(layer)
    return layers
