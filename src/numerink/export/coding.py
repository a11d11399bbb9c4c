"""The integer network takes bytes. A coding says how an example's own values become them."""

from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np

from numerink.digits.preparation import PictureInput, Preparation, RowInput
from numerink.export.stages import Stage
from numerink.nn import Array

LARGEST_BYTE = 255
MARGIN = 12  # Levels, or a twentieth of its range, by which a value may pass an end without doubt.


def rounded(values: Array) -> Array:
    """Round by the one rule: to the nearest whole number, and halves upwards."""
    return np.asarray(np.floor(values + 0.5))


@dataclass(frozen=True)
class PixelCoding:
    """The coding of pixels, which are bytes already: 0 for paper and 255 for ink."""

    preparation: PictureInput

    def values(self, stored: Array, prepared: Array) -> Array:
        """Return examples as the exported program reads them."""
        return rounded(prepared * LARGEST_BYTE).astype(np.uint8)

    def bytes(self, values: Array) -> Array:
        pixels = values.reshape(-1, *self.preparation.shape)
        if self.preparation.binary:
            return np.where(pixels > LARGEST_BYTE // 2, LARGEST_BYTE, 0)
        return pixels

    def taking_bytes(self, first: Stage) -> Stage:
        return replace(first, w=first.w / LARGEST_BYTE)


@dataclass(frozen=True)
class RowCoding:
    """The coding of rows, which stretches each column over the bytes: (value − low) · gain."""

    preparation: RowInput
    lows: Array
    gains: Array
    """0 for a column that never varied."""

    def values(self, stored: Array, prepared: Array) -> Array:
        """Return examples as the exported program reads them."""
        return stored.astype(np.float64)

    def bytes(self, values: Array) -> Array:
        return np.clip(rounded((values - self.lows) * self.gains), 0, LARGEST_BYTE)

    def is_beyond(self, row: Array) -> bool:
        """Tell whether a value lies so far outside its column's range that its byte misleads."""
        levels = (row - self.lows) * self.gains + 0.5
        is_within = (levels >= -MARGIN) & (levels <= LARGEST_BYTE + 1 + MARGIN)
        is_within &= (self.gains != 0) | np.isclose(row, self.lows, 6e-8, 0)
        return not is_within.all()

    def taking_bytes(self, first: Stage) -> Stage:
        offset, scale = np.array(self.preparation.offset), np.array(self.preparation.scale)
        return first.absorbing(scale * _inverse(self.gains), (self.lows - offset) * scale)


Coding: TypeAlias = PixelCoding | RowCoding


def coding_for(preparation: Preparation, stored: Array) -> Coding:
    """Choose the coding. Rows take each column's range from the `stored` examples."""
    if isinstance(preparation, PictureInput):
        return PixelCoding(preparation)
    lows, highs = stored.min(axis=0).astype(np.float64), stored.max(axis=0).astype(np.float64)
    return RowCoding(preparation, lows, LARGEST_BYTE * _inverse(highs - lows))


def _inverse(values: Array) -> Array:
    """Return 1 / value, but 0 for 0."""
    return np.asarray(np.divide(1, values, out=np.zeros_like(values), where=values != 0))
