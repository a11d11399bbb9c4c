"""A network that names one character, with its labels and the way its input is prepared."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from numerink import nn
from numerink.digits.doubts import SURE, Doubt, doubts_about
from numerink.digits.inputs import example_in
from numerink.digits.preparation import (
    Preparation,
    RowInput,
    describe,
)
from numerink.files.models import Model, save_model
from numerink.files.opening import StrPath
from numerink.files.pictures import PictureSource

SHIPPED = Path(__file__).parent.parent / "data" / "digits.safetensors"


class Prediction(Struct, frozen=True, gc=False):
    """A classifier's answer for one example."""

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
    """A network with a score for each label or, for two labels, the second one's probability."""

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
        inputs = example.seen[None]
        (prediction,) = self._predictions(inputs, self.net.predict(inputs))
        if example.glyph is None or isinstance(preparation := self.preparation, RowInput):
            return prediction

        def classify(glyphs: Sequence[nn.Array]) -> nn.Array:
            return self.probabilities(self.net.predict(list(map(preparation.from_glyph, glyphs))))

        (probabilities,) = self.probabilities(prediction.scores[None])
        doubts = doubts_about(example.glyph, probabilities, self.labels, classify)
        return replace(prediction, doubts=doubts)

    def predict_rows(self, rows: nn.Array) -> list[Prediction]:
        """Classify each row of values, given in the training data's own units."""
        inputs = self.preparation.from_rows(rows)
        found = self._predictions(inputs, nn.FrozenNet(self.net).predict(inputs))
        for n in np.flatnonzero(self.preparation.are_unfamiliar(rows)):
            found[n] = replace(found[n], doubts=found[n].doubts | {Doubt.OUT_OF_RANGE})
        return found

    def as_model(self) -> Model:
        details = {"labels": self.labels, "input": describe(self.preparation)}
        return Model(self.net, "classifier", details | {"target": self.target})

    def save(self, path: StrPath, half_precision: bool = False) -> None:
        save_model(self.as_model(), path, half_precision)

    def _predictions(self, inputs: nn.Array, scores: nn.Array) -> list[Prediction]:
        probabilities, labels = self.probabilities(scores), self.labels
        sure, unsure = frozenset[Doubt](), frozenset([Doubt.UNSURE])
        doubts = (unsure if best < SURE else sure for best in probabilities.max(axis=1).tolist())
        names = (labels[best] for best in probabilities.argmax(axis=1).tolist())
        by_label = (dict(zip(labels, row, strict=True)) for row in probabilities.tolist())
        return list(map(Prediction, names, by_label, scores, inputs, doubts))
