"""Adapting the reader to somebody's own handwriting, without losing what it knew.

Half of each batch is their pictures, learnt from their labels. The other half is made up, and
there the reader is held to its own former output (distillation). Batch norm is folded away first,
because its averages would drift to the new paper and take every other kind of paper with them.
"""

import math
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import final

import numpy as np

from numerink import nn
from numerink.checks.candidates import merged
from numerink.errors import InputError
from numerink.files.labelled import LABELS, read_labels
from numerink.files.opening import StrPath
from numerink.files.pictures import colours_of, open_picture
from numerink.nn.folding import folded
from numerink.nn.kernels import compiled_twin
from numerink.nn.losses import Gradient
from numerink.numbers import (
    DITTO,
    STRUCK,
    UNKNOWN,
    WRITABLE,
    digits_of,
    has_digits,
    normalised,
    without_closing,
)
from numerink.page import Candidate
from numerink.reader.calibration import Calibration
from numerink.reader.evaluation import comparison
from numerink.reader.model import SECOND_STRETCH, Reader
from numerink.synth import EntryPool, built_in
from numerink.synth.strips import Strips
from numerink.vision.crops import crop_of_whole
from numerink.vision.ink import Grey
from numerink.vision.strips import UNSTRETCHED

FEWEST_EXAMPLES = 20
HELD_OUT_SHARE = 0.2
LONGEST_LABEL = 40
IN_LABELS = WRITABLE + UNKNOWN + STRUCK + DITTO + " "
REUSED_ENTRIES, SHOWINGS = 0.9, 4
MOST_STEPS = 400
PLAN = nn.Plan(1, learning_rate=3e-4, batch_size=32, optimiser=nn.AdamW(0), batches_per_run=1)


@dataclass(frozen=True)
class Taught:
    reader: Reader
    held_out: int
    accuracy_before: float
    accuracy_after: float
    is_better: bool
    """If not, `reader` has the weights that teaching began with."""
    margin: float
    """The true gain lies within this of the measured one, 19 times in 20."""

    @property
    def summary(self) -> str:
        gain = self.accuracy_after - self.accuracy_before
        verdict = "" if abs(gain) > self.margin else ", so these are too few to tell"
        return (
            f"{self.accuracy_before:.1%} right before and {self.accuracy_after:.1%} after, "
            f"on {self.held_out} examples set aside. "
            f"The change is {100 * gain:+.0f} ± {100 * self.margin:.0f} points{verdict}."
        )


def load_examples(folder: StrPath) -> list[tuple[Grey, str]]:
    """Load the crops and texts of a folder with `labels.tsv`."""
    source, labelled = Path(folder, LABELS), read_labels(folder)
    for _, text, line in labelled:
        if unknown := [symbol for symbol in text if symbol not in IN_LABELS]:
            remedy = f"use digits and {WRITABLE[10:]}, and ? for anything else"
            raise InputError(f"the reader cannot write {unknown[0]!r}; {remedy}", source, line)
        if len(text) > LONGEST_LABEL:
            raise InputError("this label is too long for one number; crop each apart", source, line)
    if len(labelled) < FEWEST_EXAMPLES:
        problem = f"there are {len(labelled)} examples; label at least {FEWEST_EXAMPLES}"
        raise InputError(problem, source)
    pictures = (colours_of(open_picture(path)) for path, _, _ in labelled)
    return [
        (crop_of_whole(picture), text.replace(" ", ""))
        for picture, (_, text, _) in zip(pictures, labelled, strict=True)
    ]


class Teaching:
    """The adapting of a reader to some examples. Iterate `run`, then take `result`."""

    def __init__(self, reader: Reader, examples: Sequence[tuple[Grey, str]], seed: int = 0) -> None:
        self.original, self.seed = reader, seed
        second = reader.second and folded(reader.second)
        self.student = replace(reader, net=folded(reader.net), second=second)
        # The pictures decide the order, so that a grown folder sets aside what it did before.
        shuffled = sorted(examples, key=lambda example: zlib.crc32(example[0].tobytes(), seed))
        crops, labels = zip(*shuffled, strict=True)
        found = list(map(merged, reader.recognise(crops)))
        self.compared = comparison(labels, [best for best, *_ in found])
        cut = round(HELD_OUT_SHARE * len(examples))
        self.held_out = shuffled[:cut]
        self.to_learn = [
            (crop, _with_signs(label, candidates, self.compared))
            for (crop, label), candidates in zip(shuffled[cut:], found[cut:], strict=True)
        ]

    def run(self) -> Iterator[nn.Progress]:
        count = PLAN.batch_size * min(MOST_STEPS, 40 + 2 * len(self.to_learn))
        pool = EntryPool(built_in(), REUSED_ENTRIES)
        # Left as it was, a second network would outvote what the first has learnt.
        pairs = list(zip(self.student.nets, self.original.nets, strict=True))
        for place, (net, former) in enumerate(pairs):
            stretch, symbols = SECOND_STRETCH if place else UNSTRETCHED, self.original.symbols
            source = Strips(pool, self.to_learn, 0.5, count, symbols, SHOWINGS, stretch=stretch)
            student = nn.NeuralNet(net.layers, _DistillationLoss(self.original))
            plan = replace(PLAN, seed=self.seed + place)
            for progress in nn.train(student, _WithFormerOutput(source, folded(former)), plan):
                steps = progress.steps_planned
                taken = place * steps + progress.steps_taken
                yield replace(progress, steps_taken=taken, steps_planned=len(pairs) * steps)

    def result(self) -> Taught:
        before, after = self._test(self.original), self._test(self.student)
        is_better = after.merit > before.merit
        better, test = (self.student, after) if is_better else (self.original, before)
        # Few examples say little about confidence, so the original line holds it back.
        calibration = self.original.calibration.fitted(test.probabilities, test.right, pull=8)
        accuracies = float(np.mean(before.right)), float(np.mean(after.right))
        # Only the examples that changed tell the two apart (Agresti and Min, 2005).
        changed = np.count_nonzero(np.not_equal(before.right, after.right))
        margin = 1.96 * math.sqrt(changed + 1) / len(self.held_out)
        reader = replace(better, calibration=calibration)
        return Taught(reader, len(self.held_out), *accuracies, is_better, margin)

    def _test(self, reader: Reader) -> "_Test":
        uncalibrated = replace(reader, calibration=Calibration())
        crops, labels = zip(*self.held_out, strict=True)
        right, probabilities, chances = [], [], []
        for label, candidates in zip(
            labels, map(merged, uncalibrated.recognise(crops)), strict=True
        ):
            fits = [self.compared(text) == self.compared(label) for text, _ in candidates]
            right.append(fits[0])
            probabilities.append(candidates[0].probability)
            chances.append(
                sum(c.probability * fit for c, fit in zip(candidates, fits, strict=True))
            )
        return _Test(right, probabilities, (sum(right), sum(chances)))


@dataclass(frozen=True)
class _Test:
    right: list[bool]
    probabilities: list[float]
    merit: tuple[int, float]
    """How many are right and, between equals, the probability given to the labels."""


class _WithFormerOutput:
    """A source whose targets also hold what the original network makes of the made-up strips."""

    def __init__(self, strips: Strips, original: nn.NeuralNet) -> None:
        self.strips, self.original = strips, compiled_twin(original)

    def __len__(self) -> int:
        return len(self.strips)

    def take(self, indices: nn.Array, rng: np.random.Generator) -> tuple[nn.Array, nn.Array]:
        strips, text, is_real = self.strips.batch(len(indices), rng)
        is_real[0] &= not is_real.all()
        former = self.original.predict(strips[~is_real])
        layout = [
            ("is_real", bool),
            ("text", int, text.shape[1:]),
            ("former", "f4", former.shape[1:]),
        ]
        target = np.zeros(len(strips), layout)
        target["is_real"], target["text"], target["former"][~is_real] = is_real, text, former
        return strips, target


@final
@dataclass(eq=False)
class _DistillationLoss(nn.LossLayer):
    """The reader's own loss for real strips. The others are drawn towards its former output."""

    reader: Reader

    def forward(self, prediction: nn.Array, target: nn.Array) -> tuple[float, Gradient]:
        labelled, labelled_gradient = self.reader.net.loss.forward(prediction, target["text"])
        first = prediction.shape[-1] - self.reader.gates

        def chances(logits: nn.Array) -> nn.Array:
            gates = nn.SigmoidLayer.curve(logits[..., first:])
            return np.concatenate([nn.softmax(logits[..., :first]), gates], axis=-1)

        is_real = target["is_real"][:, None, None, None]
        return labelled, lambda: np.where(
            is_real, labelled_gradient(), chances(prediction) - chances(target["former"])
        )


def _with_signs(label: str, candidates: list[Candidate], compared: Callable[[str], str]) -> str:
    """Add to a label the signs and separators that the reader sees and nobody typed."""
    if not has_digits(label) or not set(label) <= set(WRITABLE):
        return label
    numbers = [text for text, _ in candidates if set(text) <= set(WRITABLE)]
    fitting = next((text for text in numbers if compared(text) == compared(label)), "")
    if normalised(fitting) == normalised(label):  # At most the closing strokes differ.
        return without_closing(label) + fitting[len(without_closing(fitting)) :]
    seen = fitting or candidates[0].text
    if compared is digits_of and len(compared(seen)) == len(label):
        digits = iter(label)
        return "".join(next(digits) if s.isdigit() else s for s in seen if s in WRITABLE)
    return label
