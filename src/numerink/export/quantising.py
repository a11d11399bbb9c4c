"""From float weights to integers.

A value is its integer times a unit. A sum's unit is that of its inputs times that of its weights,
and we choose the weights' unit so that a whole number of sum units make one unit of the output.
Going from one layer to the next is then one division, and nothing needs more than 32 bits.

The division gives a level from 0 to 255. For ReLU that is the output. For a sigmoid or tanh the
levels are spread evenly about a sum of zero, and a table gives the output at each.
"""

from dataclasses import replace

import numpy as np

from numerink.digits import Predictor, Regressor
from numerink.errors import InputError
from numerink.export.coding import LARGEST_BYTE, coding_for, rounded
from numerink.export.integer import IntegerLayer, IntegerNet
from numerink.export.stages import Stage, stages_of
from numerink.files.datasets import Dataset
from numerink.nn import Array

LARGEST_WEIGHT = 127
LARGEST_DIVISOR = 2**16 - 1
LARGEST_BIAS = 2**30
LARGEST_SUM = 2**31 - 1
CALIBRATION_EXAMPLES = 1000
EXAMPLES_AT_ONCE = 50
MIDDLE_LEVEL = 128
SATURATION = {"sigmoid": 6.25, "tanh": 3.125}  # Beyond this sum, a byte shows no more change.


def quantise(predictor: Predictor, calibration: Dataset) -> IntegerNet:
    """Turn a float network into an integer one.

    The calibration examples show how large each layer's outputs get. Labels play no part.
    """
    stages = stages_of(predictor, "integer C")
    stored, prepare = predictor.preparation.from_dataset(calibration)
    coding = coding_for(predictor.preparation, stored)
    stages[0] = coding.taking_bytes(stages[0])
    some = stored[np.random.default_rng(0).permutation(len(stored))[:CALIBRATION_EXAMPLES]]
    *hidden, last = stages
    peaks = _peaks(hidden, coding.bytes(coding.values(some, prepare(some))))

    layers, unit, zero = [], 1.0, 0.0
    for stage, peak in zip(hidden, peaks, strict=True):
        if zero and any(stage.padding):
            raise InputError(
                "integer C cannot pad a picture after tanh, whose 0 is not the byte 0; "
                "use no padding or another activation, or export to ONNX"
            )
        layer, unit, zero = _hidden_layer(stage.absorbing(unit, zero), peak)
        layers.append(layer)
    last = last.absorbing(unit, zero)
    score_unit = float(_finest_units(last).max())  # One for all, so that the scores compare.
    layers.append(IntegerLayer(_in_units(last, score_unit)))

    for number, layer in enumerate(layers, 1):
        if layer.largest_sum > LARGEST_SUM:
            raise InputError(
                f"a sum in layer {number} could reach {layer.largest_sum:,.0f}, which overflows "
                "32 bits; give that layer fewer inputs, or export to ONNX"
            )
    if isinstance(predictor, Regressor):
        return IntegerNet(tuple(layers), (), coding, score_unit, predictor.scale)
    return IntegerNet(tuple(layers), predictor.labels, coding, score_unit)


def _hidden_layer(stage: Stage, peak: float) -> tuple[IntegerLayer, float, float]:
    """Return the layer, and the unit and the zero of the bytes that it gives."""
    finest, is_relu = _finest_units(stage), stage.activation == "relu"
    step = (
        peak / LARGEST_BYTE
        if is_relu
        else min(peak, SATURATION[stage.activation]) / (MIDDLE_LEVEL - 1)
    )
    step = max(step, finest.max())
    divisors = np.minimum(step // finest, LARGEST_DIVISOR).astype(np.int64)
    whole = _in_units(stage, step / divisors)
    if is_relu:
        return IntegerLayer(whole, divisors), step, 0

    values = stage.activated(step * (np.arange(LARGEST_BYTE + 1) - MIDDLE_LEVEL))
    zero = min(0.0, values[0])
    unit = (values[-1] - zero) / LARGEST_BYTE
    centred = replace(whole, b=whole.b + MIDDLE_LEVEL * divisors)
    return IntegerLayer(centred, divisors, rounded((values - zero) / unit)), unit, zero


def _peaks(stages: list[Stage], inputs: Array) -> Array:
    """Find each stage's largest sum, or the furthest from zero where those below it matter too."""
    peaks = np.zeros(len(stages))
    for x in np.array_split(inputs, -(-len(inputs) // EXAMPLES_AT_ONCE)):
        for place, stage in enumerate(stages):
            sums = stage.sums(x)
            x = stage.activated(sums)
            sizes = x if stage.activation == "relu" else np.abs(sums)
            peaks[place] = max(peaks[place], sizes.max())
    return peaks


def _finest_units(stage: Stage) -> Array:
    """Find each output's smallest unit of sum at which its weights and bias still fit."""
    weights = np.abs(stage.w).reshape(-1, len(stage.b)).max(axis=0)
    units = np.maximum(weights / LARGEST_WEIGHT, np.abs(stage.b) / LARGEST_BIAS)
    return np.asarray(np.maximum(units, np.finfo(np.float32).tiny))  # An output may be all zeros.


def _in_units(stage: Stage, units: Array | float) -> Stage:
    return replace(stage, w=rounded(stage.w / units), b=rounded(stage.b / units))
