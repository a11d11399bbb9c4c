"""From a data set's own values to what a network takes. A model file carries its preparation."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from numerink.errors import InputError
from numerink.files.datasets import Dataset
from numerink.nn import Array
from numerink.vision.framing import Framing, measure_framing
from numerink.vision.glyph import cut_out

MEASURED_PICTURES = 300


class Inputs(NamedTuple):
    """Examples as they are kept in memory, and what turns a few of them into network input."""

    stored: Array
    prepare: Callable[[Array], Array]


@dataclass(frozen=True)
class PictureInput:
    """The input of a network that takes (height, width, 1), with 0 for paper and 1 for ink."""

    framing: Framing = field(default_factory=Framing)
    binary: bool = False
    """Whether it knows only 0 and 1."""

    @property
    def shape(self) -> tuple[int, ...]:
        return self.framing.height, self.framing.width, 1

    def from_glyph(self, glyph: Array) -> Array:
        """Make one input from a tightly cropped character of any size."""
        return self.from_ink(self.framing.frame(glyph))

    def from_dataset(self, data: Dataset) -> Inputs:
        """Prepare a data set's pictures, and reframe them unless they are framed as expected."""
        if not data.is_pictures:
            raise _misfit(data, f"{self.framing.height}×{self.framing.width} pictures")
        pictures: Any = data.inputs
        if isinstance(pictures, np.ndarray):
            to_ink = ink_scale(pictures)
            if self.framing.suits(framing_of(pictures)):
                return Inputs(pictures, lambda stored: self.from_ink(to_ink(stored)))
            pictures = (
                np.rint(255 - 255 * to_ink(picture)).astype(np.uint8) for picture in pictures
            )
        framed = np.zeros((len(data), *self.shape), np.uint8)
        for out, picture in zip(framed, pictures, strict=True):
            if (glyph := cut_out(picture)) is not None:
                out[:] = np.rint(255 * self.from_glyph(glyph))
        return Inputs(framed, lambda stored: np.multiply(stored, 1 / 255, dtype=np.float32))

    def from_rows(self, rows: Array) -> Array:
        """Make inputs from pictures of the frame's size, each laid out as a row."""
        pictures = rows.reshape(-1, *self.shape[:2])
        stored, prepare = self.from_dataset(Dataset(pictures, np.full(len(rows), ""), "rows"))
        return prepare(stored)

    def are_unfamiliar(self, rows: Array) -> Array:
        """Tell that no row is out of range, as pictures are scaled to their own."""
        return np.zeros(len(rows), bool)

    def from_ink(self, ink: Array) -> Array:
        return np.asarray(ink >= 0.5 if self.binary else ink, np.float32)[..., None]


@dataclass(frozen=True)
class RowInput:
    """The input of a network that takes (value − offset) · scale, for each value of a row."""

    offset: tuple[float, ...]
    scale: tuple[float, ...]
    columns: tuple[str, ...] = ()
    """Their names, if the training data had a header."""
    lows: tuple[float, ...] = ()
    highs: tuple[float, ...] = ()
    """Each column's range in the training data, if that is known."""

    @classmethod
    def standardising(cls, rows: Array, columns: tuple[str, ...] = ()) -> "RowInput":
        """Give each column a mean of 0 and a standard deviation of 1."""
        spread = rows.std(axis=0, dtype=np.float64)
        scale = 1 / np.where(spread > 0, spread, 1)
        figures = rows.mean(axis=0, dtype=np.float64), scale, rows.min(axis=0), rows.max(axis=0)
        offsets, scales, lows, highs = (tuple(map(float, own)) for own in figures)
        return cls(offsets, scales, columns, lows, highs)

    @classmethod
    def unscaled(cls, size: int, columns: tuple[str, ...] = ()) -> "RowInput":
        """Take rows of `size` values as they are."""
        return cls((0.0,) * size, (1.0,) * size, columns)

    @property
    def shape(self) -> tuple[int, ...]:
        return (len(self.offset),)

    def from_dataset(self, data: Dataset) -> Inputs:
        rows = data.with_columns(self.columns).inputs
        if not isinstance(rows, np.ndarray) or rows[0].size != len(self.offset):
            raise _misfit(data, f"rows of {len(self.offset)} values")
        return Inputs(rows.reshape(len(rows), -1), self.from_rows)

    def from_rows(self, rows: Array) -> Array:
        return np.asarray((rows - np.array(self.offset)) * np.array(self.scale), np.float32)

    def are_unfamiliar(self, rows: Array) -> Array:
        """Tell the rows with a value beyond its column's range by more than that whole range."""
        if not self.lows:
            return np.zeros(len(rows), bool)
        lows, highs = np.array(self.lows), np.array(self.highs)
        # Training may have rounded the ends to single precision.
        reach = highs - lows + 1e-6 * np.abs(highs)
        return np.asarray(~((rows >= lows - reach) & (rows <= highs + reach)).all(axis=1))


Preparation: TypeAlias = PictureInput | RowInput


def describe(preparation: Preparation) -> dict[str, Any]:
    """Turn a preparation into its entry in a model's header."""
    kind = "picture" if isinstance(preparation, PictureInput) else "row"
    return {"kind": kind, **asdict(preparation)}


def from_description(entry: Mapping[str, Any]) -> Preparation:
    """Make the preparation that a model's header describes."""
    if entry["kind"] == "picture":
        return PictureInput(Framing(**entry["framing"]), bool(entry["binary"]))
    offset, scale = tuple(map(float, entry["offset"])), tuple(map(float, entry["scale"]))
    lows, highs = (tuple(map(float, entry.get(end, ()))) for end in ("lows", "highs"))
    if len(lows) != len(highs) or len(lows) not in (0, len(offset)):
        raise ValueError("its columns and their ranges differ in number")
    return RowInput(offset, scale, tuple(map(str, entry.get("columns", ()))), lows, highs)


def framing_of(pictures: Array) -> Framing:
    """Measure how a data set's pictures are framed."""
    return measure_framing(ink_scale(pictures)(_some(pictures)))


def ink_scale(pictures: Array) -> Callable[[Array], Array]:
    """Return the map from these pictures' values to ink.

    Paper is the extreme nearer the corners.
    """
    paper, ink = float(pictures.min()), float(pictures.max())
    if _some(pictures)[:, [0, 0, -1, -1], [0, -1, 0, -1]].mean() > (paper + ink) / 2:
        paper, ink = ink, paper

    def to_ink(values: Array) -> Array:
        values = np.subtract(values, paper, dtype=np.float32) if paper else values
        return np.multiply(values, 1 / (ink - paper or 1), dtype=np.float32)

    return to_ink


def _some(pictures: Array) -> Array:
    return pictures[:: max(1, len(pictures) // MEASURED_PICTURES)]


def _misfit(data: Dataset, wanted: str) -> InputError:
    found = "pictures" if data.is_pictures else f"rows of {data.inputs[0].size} values"
    problem = f"the model takes {wanted}, but these are {found}; train one on such data"
    return InputError(problem, data.name)
