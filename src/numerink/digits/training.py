"""Training a classifier or a regressor on a data set."""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from numerink import nn
from numerink.digits.architectures import PRESETS, architecture, build_network, dense_widths
from numerink.digits.classifier import Classifier
from numerink.digits.loading import Predictor
from numerink.digits.preparation import PictureInput, Preparation, RowInput, framing_of
from numerink.digits.regressor import Regressor, TargetScale
from numerink.digits.tasks import Task, task_of
from numerink.errors import InputError
from numerink.files.checkpoints import CheckpointFile
from numerink.files.datasets import Dataset

LARGEST_FRAME = 32  # Larger pictures are taken for scans, in which the ink has yet to be found.
FEWEST_TO_HOLD_OUT = 200
HELD_OUT_SHARE = 0.1
MOST_HELD_OUT = 1000


@dataclass(frozen=True)
class Training:
    """A model that learns as `run` is iterated."""

    predictor: Predictor
    examples: nn.Source
    plan: nn.Plan
    validation: nn.Validation | None
    identity: str
    held_out: nn.Array
    """The places of the examples that validate, and that are not learnt from."""

    def run(self, checkpoint: Path | None = None) -> Iterator[nn.Progress]:
        """Train, going on from `checkpoint` if this same run left it, and keeping it current."""
        store = CheckpointFile(checkpoint, self.identity) if checkpoint else None
        return nn.train(self.predictor.net, self.examples, self.plan, self.validation, store)

    def finish(self) -> Predictor:
        for _ in self.run():
            pass
        return self.predictor


def prepare_training(
    data: Dataset,
    net: str | None = None,
    *,
    task: Task | None = None,
    epochs: int | None = None,
    learning_rate: float | None = None,
    augment: bool = False,
    seed: int = 0,
) -> Training:
    """Choose the preparation, hold out a validation set, and fill in the network's usual plan.

    Without a `task`, the labels must show which it is.
    """
    preparation = _preparation(data, net)
    is_pictures = isinstance(preparation, PictureInput)
    task = Task(task or task_of(data, is_pictures))
    rng = np.random.default_rng(seed)
    predictor: Predictor
    if task is Task.regression:
        scale = TargetScale.of(quantities := data.quantities)
        targets, outputs, decide = scale.standardised(quantities), len(scale.mean), None
        net = net or ("cnn" if is_pictures else f"{preparation.shape[0]}-64-{outputs}")
        network = build_network(net, preparation.shape, outputs, rng, task)
        predictor = Regressor(network, scale, preparation, data.target)
    else:
        (labels, targets), decide = _classes(data), _highest
        net = net or ("cnn" if is_pictures else f"{preparation.shape[0]}-32-{len(labels)}")
        network = build_network(net, preparation.shape, len(labels), rng, task)
        predictor = Classifier(network, labels, preparation, data.target)
    stored, prepare = preparation.from_dataset(data)

    design = architecture(net)
    if augment and not is_pictures:
        raise InputError("only pictures can be distorted; train without augmentation", data.name)
    distortion = nn.Distortion() if augment or design.augmented else None
    held, kept = np.split(rng.permutation(len(data)), [_held_out_count(len(data))])
    examples = _Subset(nn.Examples(stored, targets, prepare, distortion), kept)
    held_out = nn.Examples(stored[held], targets[held], prepare)
    validation = nn.held_out(held_out, decide) if len(held) else None

    plan = design.plan(len(kept), seed)
    plan = replace(
        plan, epochs=epochs or plan.epochs, learning_rate=learning_rate or plan.learning_rate
    )
    checksum = zlib.crc32(np.ascontiguousarray(stored).data, zlib.crc32(targets.data))
    identity = f"{net} {checksum} {plan.epochs} {plan.learning_rate} {distortion} {seed}"
    return Training(predictor, examples, plan, validation, identity, held)


@dataclass(frozen=True)
class _Subset:
    """Some of a source's examples, without a copy of them."""

    source: nn.Source
    members: nn.Array

    def __len__(self) -> int:
        return len(self.members)

    def take(self, indices: nn.Array, rng: np.random.Generator) -> tuple[nn.Array, nn.Array]:
        return self.source.take(self.members[indices], rng)


def _classes(data: Dataset) -> tuple[tuple[str, ...], nn.Array]:
    """Return the labels, and each example's place among them."""
    labels = data.classes
    if len(labels) < 2:
        raise InputError(f"every example is a {labels[0]}; give at least two classes", data.name)
    order = np.argsort(labels)
    return tuple(labels), order[np.searchsorted(labels, data.labels, sorter=order)]


def _highest(scores: nn.Array) -> nn.Array:
    return np.asarray(scores.argmax(axis=1))


def _preparation(data: Dataset, net: str | None) -> Preparation:
    inputs = data.inputs
    if not isinstance(inputs, np.ndarray):
        return PictureInput()
    # A table may happen to have a square number of columns. Pixels all share one scale.
    ranges = np.ptp(inputs[:: max(1, len(inputs) // 1000)].astype(float), axis=0)
    if not data.is_pictures or np.mean(ranges > ranges.max() / 4) < 0.1:
        return RowInput.standardising(inputs.reshape(len(inputs), -1), data.columns)
    asked_for = net is not None and net not in PRESETS and dense_widths(net)[0] == inputs[0].size
    as_framed = asked_for or max(inputs.shape[1:]) <= LARGEST_FRAME
    return PictureInput(framing_of(inputs)) if as_framed else PictureInput()


def _held_out_count(examples: int) -> int:
    if examples < FEWEST_TO_HOLD_OUT:
        return 0
    return min(round(HELD_OUT_SHARE * examples), MOST_HELD_OUT)
