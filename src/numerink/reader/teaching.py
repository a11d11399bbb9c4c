"""Adapting the reader to somebody's own handwriting, without losing what it knew.

Half of each batch is their pictures, learnt from their labels. The other half is composed, and
there the reader is held to its own former scores. Batch norm is folded away first, because its
averages would drift to the new paper and take every other kind of paper with them.
"""

import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import final

import numpy as np

from numerink import nn
from numerink.errors import InputError
from numerink.files.labelled import LABELS, read_labels
from numerink.files.opening import StrPath
from numerink.files.pictures import open_picture
from numerink.nn.folding import folded
from numerink.nn.kernels import compiled_twin
from numerink.nn.losses import Gradient
from numerink.reader.alphabet import (
    CLOSING,
    SYMBOLS,
    WRITABLE,
    digits_of,
    encode,
    essence,
    has_digits,
)
from numerink.reader.compose import built_in
from numerink.reader.evaluation import comparison, number_of
from numerink.reader.lessons import Lessons
from numerink.reader.model import Reader
from numerink.reader.spelling import Candidate
from numerink.vision.ink import Grey, resized, with_dark_ink

FEWEST_EXAMPLES = 20
HELD_OUT_SHARE = 0.2
LONGEST_LABEL = 40
TALLEST_FIELD = 96
CLEAR, OMITTED_SHARE = 0.8, 0.03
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


def load_examples(folder: StrPath) -> list[tuple[Grey, str]]:
    """The fields and texts of a folder with `labels.tsv`."""
    source, labelled = Path(folder, LABELS), read_labels(folder)
    for _, text, line in labelled:
        if unknown := [symbol for symbol in text if symbol not in SYMBOLS + " "]:
            remedy = f"use digits and {WRITABLE[10:]}, and ? for anything else"
            raise InputError(f"the reader cannot write {unknown[0]!r}; {remedy}", source, line)
        if len(text) > LONGEST_LABEL:
            raise InputError("this label is too long for one number; crop each apart", source, line)
    if len(labelled) < FEWEST_EXAMPLES:
        problem = f"there are {len(labelled)} examples; label at least {FEWEST_EXAMPLES}"
        raise InputError(problem, source)
    return [(_field(path), text.replace(" ", "")) for path, text, _ in labelled]


class Teaching:
    """Iterate `run`, then take `result`."""

    def __init__(self, reader: Reader, examples: Sequence[tuple[Grey, str]], seed: int = 0) -> None:
        self.original, self.net, self.plan = reader, folded(reader.net), replace(PLAN, seed=seed)
        # The pictures decide the order, so that a grown folder sets aside what it did before.
        shuffled = sorted(examples, key=lambda example: zlib.crc32(example[0].tobytes(), seed))
        fields, labels = zip(*shuffled, strict=True)
        spelt = reader.spell(fields)
        self.compared = digits_of if _leave_marks_out(labels, spelt) else number_of
        cut = round(HELD_OUT_SHARE * len(examples))
        self.held_out = shuffled[:cut]
        self.to_learn = [
            (field, _with_marks(label, candidates, self.compared))
            for (field, label), candidates in zip(shuffled[cut:], spelt[cut:], strict=True)
        ]

    def run(self) -> Iterator[nn.Progress]:
        strips = self.plan.batch_size * min(MOST_STEPS, 40 + 2 * len(self.to_learn))
        lessons = Lessons(built_in(), self.to_learn, 0.5, strips)
        student = nn.NeuralNet(self.net.layers, _LabelsAndMemory())
        return nn.train(student, _WithMemory(lessons, folded(self.original.net)), self.plan)

    def result(self) -> Taught:
        before, after = (self._test(reader) for reader in (self.original, Reader(self.net)))
        is_better = after.merit > before.merit
        net, test = (self.net, after) if is_better else (self.original.net, before)
        # Few examples say little about confidence, so the original line holds it back.
        calibration = self.original.calibration.fitted(test.probabilities, test.right, pull=8)
        accuracies = float(np.mean(before.right)), float(np.mean(after.right))
        return Taught(Reader(net, calibration), len(self.held_out), *accuracies, is_better)

    def _test(self, reader: Reader) -> "_Test":
        fields, labels = zip(*self.held_out, strict=True)
        right, probabilities, chances = [], [], []
        for label, candidates in zip(labels, reader.spell(fields), strict=True):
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


class _WithMemory:
    """Lessons whose targets also hold what the original reader makes of the composed strips."""

    def __init__(self, lessons: Lessons, original: nn.NeuralNet) -> None:
        self.lessons, self.original = lessons, compiled_twin(original)

    def __len__(self) -> int:
        return len(self.lessons)

    def take(self, indices: nn.Array, rng: np.random.Generator) -> tuple[nn.Array, nn.Array]:
        strips, texts, is_real = self.lessons.batch(len(indices), rng)
        is_real[0] &= not is_real.all()
        former, text = nn.softmax(self.original.predict(strips[~is_real])), encode(texts)
        layout = [
            ("is_real", bool),
            ("text", int, text.shape[1:]),
            ("former", "f4", former.shape[1:]),
        ]
        target = np.zeros(len(strips), layout)
        target["is_real"], target["text"], target["former"][~is_real] = is_real, text, former
        return strips, target


@final
class _LabelsAndMemory(nn.LossLayer):
    """CTC for real strips; for the others, each frame's cross-entropy with its former scores."""

    def forward(self, prediction: nn.Array, target: nn.Array) -> tuple[float, Gradient]:
        labelled, labelled_gradient = nn.CTCLossLayer().forward(prediction, target["text"])
        is_real = target["is_real"][:, None, None, None]
        return labelled, lambda: np.where(
            is_real, labelled_gradient(), nn.softmax(prediction) - target["former"]
        )


def _leave_marks_out(labels: Sequence[str], spelt: list[list[Candidate]]) -> bool:
    """Whether no label has a mark though many pictures do. A few are the reader's mistakes."""
    omissions = sum(
        best.probability > CLEAR and digits_of(best.text) == label != number_of(best.text)
        for label, (best, *_) in zip(labels, spelt, strict=True)
    )
    return comparison(labels) is digits_of and omissions > 1 + OMITTED_SHARE * len(labels)


def _with_marks(label: str, candidates: list[Candidate], compared: Callable[[str], str]) -> str:
    """The label, with the marks that the reader sees and the labeller did not type."""
    if not has_digits(label) or not set(label) <= set(WRITABLE):
        return label
    numbers = [text for text, _ in candidates if set(text) <= set(WRITABLE)]
    fitting = next((text for text in numbers if compared(text) == compared(label)), "")
    if essence(fitting) == essence(label):  # At most the closing strokes differ.
        return label.rstrip(CLOSING) + fitting[len(fitting.rstrip(CLOSING)) :]
    seen = fitting or candidates[0].text
    if compared is digits_of and len(compared(seen)) == len(label):
        digits = iter(label)
        return "".join(next(digits) if s.isdigit() else s for s in seen if s in WRITABLE)
    return label


def _field(path: Path) -> Grey:
    grey = np.asarray(open_picture(path).convert("L"))
    return with_dark_ink(resized(grey, min(1, TALLEST_FIELD / len(grey))))
