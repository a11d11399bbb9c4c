"""What quantising costs: the integer network's answers beside the float network's."""

from dataclasses import dataclass

import numpy as np

from numerink.digits import Classifier, Predictor, Regressor
from numerink.digits.evaluation import EXAMPLES_AT_ONCE, targets_for
from numerink.export.integer import IntegerNet
from numerink.files.datasets import Dataset, Splits
from numerink.nn import Array, FrozenNet

POOR_ACCURACY = 0.5
TEST_VECTORS = 10


@dataclass(frozen=True)
class Report:
    """What quantising did to a classifier's answers."""

    net: IntegerNet
    examples: int
    agreement: float
    """The share of examples that the float and the integer network put in the same class."""
    suits_model: bool
    """Whether the float network mostly gets these examples right, as it would its own kind."""
    float_accuracy: float | None = None
    """None unless the examples are a test part, with labels that the model knows."""
    integer_accuracy: float | None = None


@dataclass(frozen=True)
class RegressionReport:
    """What quantising did to a regressor: a root mean square for each target, in its own units."""

    net: IntegerNet
    examples: int
    difference: list[float]
    """Between the float and the integer network."""
    float_rmse: list[float] | None = None
    """None unless the examples are a test part."""
    integer_rmse: list[float] | None = None


def measure(
    predictor: Predictor, net: IntegerNet, splits: Splits
) -> tuple[Report | RegressionReport, Array]:
    """Return the report, and a few examples as `main.c` reads them, spread over the answers."""
    data = splits.test or splits.train
    # The sample's test digits are among MNIST's training digits, which many models have learnt.
    is_unseen = splits.test is not None and data.name != "sample"
    stored, prepare = predictor.preparation.from_dataset(data)
    frozen, floats, integers = FrozenNet(predictor.net), [], []
    for part in np.array_split(stored, -(-len(stored) // EXAMPLES_AT_ONCE)):
        prepared = prepare(part)
        floats.append(frozen.predict(prepared))
        integers.append(net.scores(net.coding.values(part, prepared)))
    before, after = np.concatenate(floats), np.concatenate(integers)

    report: Report | RegressionReport
    if isinstance(predictor, Regressor):
        report = _of_regressor(predictor, net, data, before, after, is_unseen)
        answers = after[:, 0]
    else:
        report = _of_classifier(predictor, net, data, before, after, is_unseen)
        answers = after.argmax(axis=1)
    spread = np.linspace(0, len(data) - 1, min(len(data), TEST_VECTORS)).astype(int)
    chosen = stored[np.argsort(answers, kind="stable")[spread]]
    return report, net.coding.values(chosen, prepare(chosen))


def _of_classifier(
    model: Classifier, net: IntegerNet, data: Dataset, floats: Array, scores: Array, is_unseen: bool
) -> Report:
    labels = np.array(model.labels)
    before, after = (labels[one.argmax(axis=1)] for one in (model.probabilities(floats), scores))
    agreement = float(np.mean(before == after))
    if not set(data.classes) <= set(model.labels):
        return Report(net, len(data), agreement, suits_model=False)
    accuracies = [float(np.mean(answers == data.labels)) for answers in (before, after)]
    suits_model = accuracies[0] >= POOR_ACCURACY
    return Report(net, len(data), agreement, suits_model, *(accuracies if is_unseen else ()))


def _of_regressor(
    model: Regressor, net: IntegerNet, data: Dataset, floats: Array, scores: Array, is_unseen: bool
) -> RegressionReport:
    def rms(errors: Array) -> list[float]:
        return [float(value) for value in np.sqrt(np.mean(errors**2, axis=0))]

    before, after = model.scale.restored(floats), model.scale.restored(scores * net.score_unit)
    if not is_unseen:
        return RegressionReport(net, len(data), rms(after - before))
    targets = targets_for(model, data)
    errors = rms(before - targets), rms(after - targets)
    return RegressionReport(net, len(data), rms(after - before), *errors)
