"""What the two network estimators share: their settings, and training from any point on."""

from copy import deepcopy
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from numerink import nn
from numerink.errors import InputError
from numerink.estimators.base import check_counts
from numerink.estimators.weighting import WeightedExamples
from numerink.nn.training import Checkpoint

EPOCHS, FEWEST_STEPS = 30, 500  # By default; a small data set gets more epochs.
STREAMING_RATE = 0.2  # The share of the peak rate for `partial_fit`, which has no end to slow for.


@dataclass
class _KeptEpoch:
    """A checkpoint store in memory, which keeps the best validated epoch or else the last."""

    checkpoint: Checkpoint | None = None

    def load(self) -> Checkpoint | None:
        return self.checkpoint

    def save(self, checkpoint: Checkpoint) -> None:
        new = checkpoint.history[-1].validation
        best = self.checkpoint.history[-1].validation if self.checkpoint else None
        if not (new and best and new.loss >= best.loss):
            arrays, state = deepcopy((checkpoint.arrays, checkpoint.optimiser_state))
            self.checkpoint = Checkpoint(arrays, state, checkpoint.history)


class NetworkEstimator(BaseEstimator):  # type: ignore[misc]  # It has no types.
    """Dense layers of the `hidden` widths, trained by AdamW.

    It takes its inputs as they are, so scale them first. `net_` is the trained network and
    `history_` its epochs.
    """

    def __init__(
        self,
        hidden: tuple[int, ...] = (64,),
        epochs: int | None = None,
        learning_rate: float = 0.01,
        batch_size: int = 32,
        random_state: int | None = None,
        *,
        activation: str = "relu",
        early_stopping: bool = False,
        validation_fraction: float = 0.1,
        patience: int = 10,
    ) -> None:
        self.hidden = hidden
        self.epochs = epochs
        self.learning_rate = learning_rate
        self.batch_size = batch_size
        self.random_state = random_state
        self.activation = activation
        self.early_stopping = early_stopping
        self.validation_fraction = validation_fraction
        self.patience = patience

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "history_")

    def _start(self, outputs: int, loss: nn.LossLayer) -> None:
        """Check the settings, and make an untrained network."""
        hidden = np.atleast_1d(self.hidden).tolist()
        check_counts(batch_size=self.batch_size, patience=self.patience)
        if self.epochs is not None:
            check_counts(epochs=self.epochs)
        for width in hidden:
            check_counts(hidden=width)
        if not self.learning_rate > 0:
            raise InputError(f"learning_rate is {self.learning_rate!r}; make it positive")
        if self.activation not in nn.ACTIVATIONS:
            choices = ", ".join(map(repr, nn.ACTIVATIONS))
            raise InputError(f"activation is {self.activation!r}; make it one of {choices}")

        self._seed = int(check_random_state(self.random_state).randint(2**31 - 1))
        widths, rng = [self.n_features_in_, *hidden, outputs], np.random.default_rng(self._seed)
        self.net_ = nn.NeuralNet(nn.dense_stack(widths, rng, self.activation), loss)
        self._kept = _KeptEpoch()

    def _train(self, examples: WeightedExamples) -> None:
        """Train for all the epochs, or until the held-out loss has stopped falling."""
        validation = None
        if self.early_stopping:
            examples, held = examples.split(self.validation_fraction)
            drawn = held.take(np.arange(len(held)), np.random.default_rng(self._seed))
            validation = nn.held_out(nn.Examples(*drawn))
        steps_per_epoch = -(-len(examples) // self.batch_size)
        plan = self._plan(self.epochs or max(EPOCHS, FEWEST_STEPS // steps_per_epoch))
        for progress in nn.train(self.net_, examples, plan, validation, self._kept):
            best = self._kept.checkpoint
            if best and len(progress.history) - len(best.history) >= self.patience:
                break
        assert best is not None
        self.net_.load_arrays(best.arrays)
        self.history_, self.best_epoch_ = progress.history, len(best.history)

    def _train_one_epoch(self, examples: WeightedExamples) -> None:
        """Go on from the kept epoch, with the optimiser's state at it."""
        if self.early_stopping:
            raise InputError("partial_fit holds no examples out; turn early_stopping off")
        if kept := self._kept.checkpoint:  # The weights may have been changed by hand since.
            self._kept.checkpoint = replace(kept, arrays=self.net_.arrays())
        plan = replace(
            self._plan(len(kept.history) + 1 if kept else 1),
            schedule=lambda progress: STREAMING_RATE * nn.constant(progress),
        )
        *_, progress = nn.train(self.net_, examples, plan, checkpoints=self._kept)
        self.history_, self.best_epoch_ = progress.history, len(progress.history)

    def _plan(self, epochs: int) -> nn.Plan:
        return nn.Plan(epochs, self.learning_rate, self.batch_size, seed=self._seed)

    def _outputs(self, X: ArrayLike) -> nn.Array:
        check_is_fitted(self)
        return self.net_.predict(validate_data(self, X, reset=False))
