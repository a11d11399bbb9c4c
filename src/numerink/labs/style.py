"""How every figure looks, and the few kinds of panel that several labs draw."""

import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import wraps
from typing import Any, TypeVar

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, NullFormatter

from numerink.nn import Array

WIDTH = 7.0  # In inches, as on the report's page, so that lettering keeps its size there.
BLUE, ORANGE, GREEN, GREY = "#1f5f9e", "#d9731a", "#2a9168", "#a9b0b8"

_STYLE: Any = {
    "axes.edgecolor": "#666666",
    "axes.linewidth": 0.6,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": 8,
    "figure.constrained_layout.use": True,
    "font.size": 7,
    "legend.frameon": False,
    "lines.linewidth": 1.3,
    "savefig.dpi": 220,
    "text.parse_math": False,  # A user's label may hold dollar signs.
}

Results = TypeVar("Results")


@dataclass(frozen=True)
class Png:
    """A finished figure, which a notebook shows by itself."""

    name: str
    data: bytes

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        return self.data, {"width": 800}


def figure(
    height: float,
) -> Callable[[Callable[[Figure, Results], None]], Callable[[Results], Png]]:
    """Turn a function that draws results on a figure into one that gives a PNG of its name."""

    def decorate(draw: Callable[[Figure, Results], None]) -> Callable[[Results], Png]:
        @wraps(draw)
        def drawn(results: Results) -> Png:
            with mpl.rc_context(_STYLE), io.BytesIO() as file:
                canvas = Figure((WIDTH, height))
                draw(canvas, results)
                canvas.savefig(file, format="png")
                return Png(f"{draw.__name__}.png", file.getvalue())

        return drawn

    return decorate


def short(label: str) -> str:
    """Cut the middle from a long label: names such as Sample007 differ only at the end."""
    return label if len(label) <= 8 else f"{label[:4]}…{label[-3:]}"


def class_colours(count: int) -> Array:
    """Return a distinct colour for each of so many classes."""
    if count <= 10:
        return np.asarray(mpl.colormaps["tab10"](range(count)))
    return np.asarray(mpl.colormaps["turbo"](np.linspace(0, 1, count)))


def log_y(axes: Axes) -> None:
    """Make the y axis logarithmic, with plain numbers on it."""
    axes.set_yscale("log")
    axes.yaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
    axes.yaxis.set_minor_formatter(NullFormatter())


def gallery(
    panels: Sequence[Axes], pictures: Array, titles: Sequence[str], **colouring: Any
) -> None:
    """Draw one picture on each panel, and leave spare panels empty."""
    for axes in panels:
        axes.set_axis_off()
    for axes, picture, title in zip(panels, pictures, titles, strict=False):
        axes.imshow(picture, **colouring)
        axes.set_title(title, pad=2, fontsize=7 if len(panels) <= 12 else 5)


def heat_table(
    axes: Axes, shades: Array, texts: Array, rows: Sequence[str], columns: Sequence[str]
) -> None:
    """Draw cells shaded from 0 to 1, each with its text if there is room."""
    axes.imshow(shades, cmap="Blues", vmin=0, vmax=1.1, aspect="auto")
    is_crowded = len(columns) > 12
    is_wordy = max(map(len, columns)) > (1 if is_crowded else 4)
    axes.set_xticks(range(len(columns)), columns, rotation=90 * is_wordy)
    axes.set_yticks(range(len(rows)), rows)
    axes.tick_params(length=0, labelsize=4.5 if is_crowded else 7)
    axes.spines[:].set_visible(False)
    size = 5.8 if max(map(len, texts.flat)) < 4 or len(columns) < 8 else 5.2
    for (row, column), text in np.ndenumerate(texts if not is_crowded else []):
        colour = "white" if shades[row, column] > 0.6 else "black"
        axes.text(column, row, text, ha="center", va="center", color=colour, fontsize=size)


def confusion_table(axes: Axes, confusion: Array, labels: Sequence[str], title: str) -> None:
    """Draw the counts, shaded so that rare mistakes still show beside the diagonal."""
    shares = confusion / np.maximum(1, confusion.sum(axis=1, keepdims=True))
    names = [short(label) for label in labels]
    heat_table(axes, np.sqrt(shares), np.where(confusion, confusion.astype(str), ""), names, names)
    axes.set(title=title, xlabel="predicted", ylabel="true")
