"""A network that names one character, with its labels and the way its input is prepared."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from numerink import nn
from numerink.digits.doubts import SURE, Doubt, doubts_about
from numerink.digits.inputs import Example, example_in
from numerink.digits.preparation import (
    Preparation,
    RowInput,
    describe,
)
from numerink.files.models import Model, save_model
from numerink.files.opening import StrPath
from numerink.files.pictures import PictureSource
from numerink.vision.glyph import Glyph

SHIPPED = Path(__file__).parent.parent / "data" / "digits.safetensors"


@dataclass(frozen=True)
class Prediction:
    label: str
    probabilities: dict[str, float]
    scores: nn.Array
    """The last layer's own outputs."""
    seen: nn.Array
    """What the network was given."""
    doubts: frozenset[Doubt]

    @property
    def is_doubtful(self) -> bool:
        return bool(self.doubts)

    def __str__(self) -> str:
        return self.label + "?" * self.is_doubtful


@dataclass(frozen=True)
class Classifier:
    """The network has a score for each label or, for two labels, the second one's probability."""

    net: nn.NeuralNet
    labels: tuple[str, ...]
    preparation: Preparation
    target: str = ""
    """The column that it learnt to predict, if that had a name."""

    def probabilities(self, scores: nn.Array) -> nn.Array:
        return np.hstack([1 - scores, scores]) if scores.shape[1] == 1 else nn.softmax(scores)

    def predict(self, picture: PictureSource) -> Prediction | None:
        """Name the character in a picture or a text image. None means that there is no ink."""
        example = example_in(picture, self.preparation)
        if example is None:
            return None
        return self._prediction(example, self.net.predict(example.seen[None])[0])

    def predict_rows(self, rows: nn.Array) -> list[Prediction]:
        """Classify each row of values, given in the training data's own units."""
        inputs = self.preparation.from_rows(rows)
        pairs = zip(inputs, self.net.predict(inputs), strict=True)
        return [self._prediction(Example(seen), scores) for seen, scores in pairs]

    def as_model(self) -> Model:
        details = {"labels": self.labels, "input": describe(self.preparation)}
        return Model(self.net, "classifier", details | {"target": self.target})

    def save(self, path: StrPath, half_precision: bool = False) -> None:
        save_model(self.as_model(), path, half_precision)

    def _prediction(self, example: Example, scores: nn.Array) -> Prediction:
        (probabilities,) = self.probabilities(scores[None])
        by_label = dict(zip(self.labels, probabilities.tolist(), strict=True))
        label, doubts = (
            self.labels[probabilities.argmax()],
            self._doubts(probabilities, example.glyph),
        )
        return Prediction(label, by_label, scores, example.seen, doubts)

    def _doubts(self, probabilities: nn.Array, glyph: Glyph | None) -> frozenset[Doubt]:
        preparation = self.preparation
        if glyph is None or isinstance(preparation, RowInput):
            return frozenset([Doubt.UNSURE] if probabilities.max() < SURE else [])

        def classify(glyphs: Sequence[nn.Array]) -> nn.Array:
            return self.probabilities(self.net.predict(list(map(preparation.from_glyph, glyphs))))

        return doubts_about(glyph, probabilities, self.labels, classify)
