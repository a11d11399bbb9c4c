"""The regression lab in figures and words."""

import numpy as np
from matplotlib.figure import Figure

from numerink.labs import regression as lab
from numerink.labs import style
from numerink.labs.regression import Results
from numerink.labs.report import Illustration, Paragraph, WriteUp
from numerink.labs.style import figure
from numerink.labs.write_ups.losses import loss_curves
from numerink.labs.write_ups.wording import descent, neurons


@figure(height=2.7)
def data_function(canvas: Figure, results: Results) -> None:
    """Draw the points, the learnt function and the true one."""
    axes = canvas.subplots()
    train, validation = lab.get_data(results.fit.seed)
    axes.scatter(train.x, train.y, s=7, color=style.GREY, linewidths=0, label="training points")
    axes.scatter(
        validation.x, validation.y, s=7, color=style.ORANGE, linewidths=0, label="validation points"
    )
    x = np.linspace(-1, 1, 200)[:, None]
    axes.plot(x, results.fit.net.predict(x), color=style.BLUE, linewidth=2, label="SimpleNet")
    axes.plot(x, x**2, color="black", linewidth=0.9, linestyle="--", label="y = x²")
    axes.set(xlabel="x", ylabel="y")
    axes.legend(loc="upper center", ncols=2)


@figure(height=2.0)
def losses(canvas: Figure, results: Results) -> None:
    """Draw the loss by epoch, and each seed's last."""
    curves, seeds = canvas.subplots(1, 2)
    loss_curves(curves, results.fit.history)
    curves.set_title(f"Seed {results.fit.seed}")
    fits, places = results.fits, range(len(results.fits))
    seeds.plot([fit.validation_loss for fit in fits], "o", color=style.ORANGE, label="SimpleNet")
    seeds.plot([fit.noise_loss for fit in fits], "_", color="black", markersize=10, label="y = x²")
    seeds.axhline(lab.PASS_MARK, color="black", linewidth=0.6, linestyle=":", label="pass mark")
    seeds.set_xticks(places, [str(fit.seed) for fit in fits])
    seeds.set(title="Final validation loss", xlabel="seed", ylim=(0, None))
    seeds.legend(loc="lower center", ncols=3)


def write_up(results: Results) -> WriteUp:
    """Put the results into words and figures."""
    fit = results.fit
    every = [other.validation_loss for other in results.fits]
    excess = np.mean([other.validation_loss - other.noise_loss for other in results.fits])
    passes = f"below {lab.PASS_MARK} for {results.passed} of {len(every)} seeds"
    return WriteUp(
        "Regression with SimpleNet",
        f"validation loss {fit.validation_loss:.4f}; {passes}",
        [
            Paragraph(
                "Method",
                f"The data is y = x² plus normal noise of σ = {lab.NOISE}, at {lab.POINTS} "
                f"training and as many validation points in [−1, 1]. SimpleNet has one input, "
                f"{neurons(results.settings)} and a linear output. Each dense layer computes "
                "x·w + b, and passes gradients back by the chain rule; they differ from finite "
                f"differences by at most {results.gradient_error:.0e} of their size. "
                f"{descent(results.settings)}",
            ),
            Paragraph(
                "Result",
                f"The mean squared error is {fit.train_loss:.4f} on the training points and "
                f"{fit.validation_loss:.4f} on the validation points, which is "
                f"{'below' if fit.validation_loss < lab.PASS_MARK else 'not below'} the pass mark "
                f"of {lab.PASS_MARK}. No model can predict the noise: x² itself scores "
                f"{fit.noise_loss:.4f} on those points.",
            ),
            Illustration(data_function(results), "The data, the learnt function and the true one."),
            Paragraph(
                "Reliability",
                f"With new points and new weights each time, the validation loss is {passes}. It "
                f"ranges from {min(every):.4f} to {max(every):.4f}, and is on average "
                f"{abs(excess):.4f} {'above' if excess > 0 else 'below'} that of x² itself.",
            ),
            Illustration(
                losses(results), "The loss during training, and at the end for each seed."
            ),
        ],
    )
