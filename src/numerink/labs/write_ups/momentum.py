"""The momentum lab in figures and words."""

from matplotlib.figure import Figure

from numerink.basics import momentum
from numerink.basics.truth_table import TruthTable, format_table
from numerink.labs import style
from numerink.labs.momentum import Results
from numerink.labs.report import Illustration, Paragraph, Table, WriteUp
from numerink.labs.style import figure
from numerink.labs.write_ups.wording import counted, listed

MOST_ROWS, MOST_VALUES = 16, 8  # Of a table that the report shows; results.json has it all.


@figure(height=2.3)
def learning(canvas: Figure, results: Results) -> None:
    """Draw the error of each start, and of one start at each momentum."""
    panels = canvas.subplots(1, 1 + bool(results.race), sharey=True, squeeze=False)[0]
    *stuck, last = results.errors
    for number, errors in enumerate(stuck):
        panels[0].plot(errors, color=style.GREY, label=None if number else "stuck")
    panels[0].plot(last, color=style.BLUE, label="learnt")
    panels[0].set(title="Each start of this run", ylabel="summed error")
    others = iter((style.ORANGE, style.GREEN, style.GREY))
    for racer in results.race:
        colour = style.BLUE if racer.alpha == results.alpha else next(others)
        panels[1].plot(racer.errors, color=colour, label=f"alpha {racer.alpha:g}")
        panels[1].set_title("One start at each momentum")
    for axes in panels:
        style.log_y(axes)
        axes.axhline(momentum.LEARNT, color="black", linewidth=0.6, linestyle=":")
        axes.set_xlabel("epoch")
        axes.legend()


def write_up(results: Results) -> WriteUp:
    """Put the results into words and figures."""
    table = format_table(TruthTable(results.inputs, results.targets), results.outputs)
    outcome = (
        f"learnt in {counted(results.epochs, 'epoch')}, after "
        f"{counted(results.restarts, 'restart')}"
    )
    worst = max(
        abs(target - output)
        for targets, outputs in zip(results.targets, results.outputs, strict=True)
        for target, output in zip(targets, outputs, strict=True)
    )
    cut = f" The first {MOST_ROWS} patterns follow." if len(results.inputs) > MOST_ROWS else ""
    return WriteUp(
        "Learning a truth table with momentum",
        f"{outcome}\n{table}",
        [
            Paragraph("Method", _on_method(results)),
            Paragraph(
                "Result",
                f"The table is {outcome}. The worst output is {worst:.4f} from its target.{cut}",
            ),
            _table(results),
            Illustration(
                learning(results), "The error of each epoch. The dotted line counts as learnt."
            ),
            Paragraph("Stuck starts", _on_stuck_starts(results)),
            Paragraph("Momentum", _on_momentum(results)),
        ],
    )


def _table(results: Results) -> Table:
    def cell(values: list[float], form: str) -> str:
        shown = "   ".join(format(value, form) for value in values[:MOST_VALUES])
        return f"{shown} …" if len(values) > MOST_VALUES else shown

    patterns = zip(results.inputs[:MOST_ROWS], results.targets, results.outputs, strict=False)
    rows = [[cell(x, "g"), cell(t, "g"), cell(z, ".4f")] for x, t, z in patterns]
    return Table([["Inputs", "Targets", "Outputs"], *rows])


def _on_method(results: Results) -> str:
    widths = f"{len(results.inputs[0])}-{results.hidden}-{len(results.targets[0])}"
    return (
        f"A {widths} network of sigmoid neurons starts from weights in ±{momentum.INITIAL_RANGE}. "
        f"Each epoch visits the table's {counted(len(results.inputs), 'pattern')} in a fresh "
        "random order, and sums their errors, ½(target − output)². After each pattern, every "
        f"weight moves down its gradient at the rate eta = {results.eta}, and repeats the share "
        f"alpha = {results.alpha} of its last change. Learning ends when an epoch's error is "
        f"below {momentum.LEARNT}."
    )


def _on_stuck_starts(results: Results) -> str:
    stuck = f"{momentum.PATIENCE:,} epochs lower the error by less than {1 - momentum.PROGRESS:.0%}"
    if results.epoch_limit:
        stuck = f"the table is not learnt in {counted(results.epoch_limit, 'epoch')}"
    return (
        f"Descent can settle where some patterns stay wrong. When {stuck}, the network "
        f"starts again from new weights. Of {counted(results.surveyed_starts, 'further start')}, "
        f"{results.stuck_starts or 'none'} got stuck."
    )


def _on_momentum(results: Results) -> str:
    if not results.race:
        return "None of those starts learnt the table, so there is none to compare momenta on."
    times = listed(
        f"{counted(racer.epochs, 'epoch')} (alpha {racer.alpha:g})"
        if racer.epochs
        else f"more than {len(racer.errors):,} epochs (alpha {racer.alpha:g})"
        for racer in results.race
    )
    return (
        "We repeat the median successful start at other momenta, from the same weights and "
        f"with the patterns in the same order. Learning takes {times}. "
        "Where the gradient keeps its direction, the repeated changes add up to a step "
        f"1 / (1 − alpha) times as long: {1 / (1 - results.alpha):.3g} times at {results.alpha}."
    )
