"""The engine: layers, losses and training in NumPy. Arrays only: no files, no printing."""

from numerink.nn.augment import Distortion
from numerink.nn.ctc import CTCLossLayer, GatedCTCLossLayer, beam_search, gate_log_chances
from numerink.nn.examples import Examples, Score, Source, Validation, held_out
from numerink.nn.frozen import FrozenNet
from numerink.nn.gradient_check import GradientError, check_gradients
from numerink.nn.layer import PREDICTING, Array, Backward, Layer, Mode
from numerink.nn.layers import (
    ACTIVATIONS,
    BatchNormLayer,
    DenseLayer,
    DropoutLayer,
    FlattenLayer,
    ReLULayer,
    SigmoidLayer,
    TanhLayer,
    dense_stack,
)
from numerink.nn.losses import CrossEntropyLossLayer, L2LossLayer, LossLayer, log_softmax, softmax
from numerink.nn.maps import MapLossLayer
from numerink.nn.network import NeuralNet, SkipLayer
from numerink.nn.optimisers import SGD, AdamW, Muon, constant, one_cycle
from numerink.nn.spatial import ConvLayer, MaxPoolLayer, PixelShuffleLayer
from numerink.nn.training import Epoch, Plan, Progress, fit, train

__all__ = [
    "ACTIVATIONS",
    "PREDICTING",
    "SGD",
    "AdamW",
    "Array",
    "Backward",
    "BatchNormLayer",
    "CTCLossLayer",
    "ConvLayer",
    "CrossEntropyLossLayer",
    "DenseLayer",
    "Distortion",
    "DropoutLayer",
    "Epoch",
    "Examples",
    "FlattenLayer",
    "FrozenNet",
    "GatedCTCLossLayer",
    "GradientError",
    "L2LossLayer",
    "Layer",
    "LossLayer",
    "MapLossLayer",
    "MaxPoolLayer",
    "Mode",
    "Muon",
    "NeuralNet",
    "PixelShuffleLayer",
    "Plan",
    "Progress",
    "ReLULayer",
    "Score",
    "SigmoidLayer",
    "SkipLayer",
    "Source",
    "TanhLayer",
    "Validation",
    "beam_search",
    "check_gradients",
    "constant",
    "dense_stack",
    "fit",
    "gate_log_chances",
    "held_out",
    "log_softmax",
    "one_cycle",
    "softmax",
    "train",
]  # fmt: skip
