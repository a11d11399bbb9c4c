"""From float weights to integers.

A value is its integer times a unit. A sum's unit is that of its inputs times that of its weights,
and we choose the weights' unit so that a whole number of sum units make one unit of the output.
Going from one layer to the next is then one division, and nothing needs more than 32 bits.
"""

from dataclasses import replace

import numpy as np

from numerink.digits import Classifier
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


def quantise(classifier: Classifier, calibration: Dataset) -> IntegerNet:
    """The calibration examples show how large each layer's outputs get. Labels play no part."""
    stages = stages_of(classifier, "integer C")
    stored, prepare = classifier.preparation.from_dataset(calibration)
    coding = coding_for(classifier.preparation, stored)
    stages[0] = coding.taking_bytes(stages[0])
    some = stored[np.random.default_rng(0).permutation(len(stored))[:CALIBRATION_EXAMPLES]]
    *hidden, last = stages
    peaks = _peaks(hidden, coding.bytes(coding.values(some, prepare(some))))

    layers, unit = [], 1.0
    for stage, peak in zip(hidden, peaks, strict=True):
        stage = replace(stage, w=stage.w * unit)
        finest = _finest_units(stage)
        unit = max(peak / LARGEST_BYTE, finest.max())
        divisors = np.minimum(unit // finest, LARGEST_DIVISOR).astype(np.int64)
        layers.append(IntegerLayer(_in_units(stage, unit / divisors), divisors))
    last = replace(last, w=last.w * unit)
    score_unit = float(_finest_units(last).max())  # One for all, so that the scores compare.
    layers.append(IntegerLayer(_in_units(last, score_unit)))

    for number, layer in enumerate(layers, 1):
        if layer.largest_sum > LARGEST_SUM:
            raise InputError(
                f"a sum in layer {number} could reach {layer.largest_sum:,.0f}, which overflows "
                "32 bits; give that layer fewer inputs, or export to ONNX"
            )
    return IntegerNet(tuple(layers), classifier.labels, coding, score_unit)


def _peaks(stages: list[Stage], inputs: Array) -> Array:
    """Each stage's largest output."""
    peaks = np.zeros(len(stages))
    for x in np.array_split(inputs, -(-len(inputs) // EXAMPLES_AT_ONCE)):
        for place, stage in enumerate(stages):
            x = np.maximum(stage.sums(x), 0)
            peaks[place] = max(peaks[place], x.max())
    return peaks


def _finest_units(stage: Stage) -> Array:
    """For each output, the smallest unit of its sum at which its weights and bias still fit."""
    weights = np.abs(stage.w).reshape(-1, len(stage.b)).max(axis=0)
    units = np.maximum(weights / LARGEST_WEIGHT, np.abs(stage.b) / LARGEST_BIAS)
    return np.asarray(np.maximum(units, np.finfo(np.float32).tiny))  # An output may be all zeros.


def _in_units(stage: Stage, units: Array | float) -> Stage:
    return replace(stage, w=rounded(stage.w / units), b=rounded(stage.b / units))
