"""A dense network of our engine, behind scikit-learn's interface."""

from typing import final

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import check_random_state

from numerink import nn
from numerink.errors import InputError
from numerink.estimators.base import Estimator, check_counts


@final
class NetworkClassifier(Estimator):
    """ReLU layers of the `hidden` widths, trained by AdamW on the cross-entropy.

    It takes its inputs as they are, so scale them first. `net_` is the trained network and
    `history_` its epochs.
    """

    def __init__(
        self,
        hidden: tuple[int, ...] = (64,),
        epochs: int = 30,
        learning_rate: float = 0.01,
        batch_size: int = 32,
        random_state: int | None = None,
    ) -> None:
        self.hidden = hidden
        self.epochs = epochs
        self.learning_rate = learning_rate
        self.batch_size = batch_size
        self.random_state = random_state

    def predict_proba(self, X: ArrayLike) -> nn.Array:
        return nn.softmax(self._scores(self._checked(X)))

    def _learn(self, X: nn.Array, classes: nn.Array) -> None:
        hidden = np.atleast_1d(self.hidden).tolist()
        check_counts(epochs=self.epochs, batch_size=self.batch_size)
        for width in hidden:
            check_counts(hidden=width)
        if not self.learning_rate > 0:
            raise InputError(f"learning_rate is {self.learning_rate!r}; make it positive")

        seed = int(check_random_state(self.random_state).randint(2**31 - 1))
        rng = np.random.default_rng(seed)
        layers = nn.dense_stack([X.shape[1], *hidden, len(self.classes_)], rng)
        self.net_ = nn.NeuralNet(layers, nn.CrossEntropyLossLayer())
        plan = nn.Plan(self.epochs, self.learning_rate, self.batch_size, seed=seed)
        self.history_ = nn.fit(self.net_, nn.Examples(X, classes), plan)

    def _scores(self, X: nn.Array) -> nn.Array:
        return self.net_.predict(X)
