"""The panel of losses that both labs on the engine draw."""

from collections.abc import Sequence

from matplotlib.axes import Axes

from numerink.labs import style
from numerink.nn import Epoch


def loss_curves(axes: Axes, history: Sequence[Epoch]) -> None:
    """Draw the training and the validation loss of each epoch."""
    epochs = [epoch.number for epoch in history]
    validation = [epoch.validation.loss for epoch in history if epoch.validation]
    axes.plot(epochs, [epoch.loss for epoch in history], color=style.BLUE, label="training")
    axes.plot(epochs, validation, color=style.ORANGE, label="validation")
    axes.set(xlabel="epoch", ylabel="mean squared error", ylim=(0, None))
    axes.locator_params(axis="x", integer=True)
    axes.legend()
