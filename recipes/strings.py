"""The public sets of whole numbers and words: as crops, as bare ink, and cut into digits."""

import zlib
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from numerink.files.labelled import read_labels
from numerink.synth.hands import SIZE
from numerink.vision.crops import grey_of
from numerink.vision.ink import cropped, darkness, resized


class Crop(NamedTuple):
    grey: np.ndarray
    text: str
    writer: str
    is_held_out: bool


def load_crops(data: Path, name: str) -> list[Crop]:
    """Load a set by writer. A tenth of the writers, or else of the crops, is held out."""
    header, *rows = (data / name / "labels.tsv").read_text().splitlines()
    columns = header.split("\t")
    writers = [dict(zip(columns, row.split("\t"), strict=True)).get("writer", "") for row in rows]
    held_out, crops = sorted(set(writers))[5::10], []
    for (path, text, _), writer in zip(read_labels(data / name), writers, strict=True):
        is_held_out = writer in held_out if writer else zlib.crc32(path.name.encode()) % 10 == 0
        crops.append(Crop(grey_of(cv2.imread(str(path))), text, writer, is_held_out))
    return sorted(crops, key=lambda crop: crop.writer)


def is_year(crop: Crop) -> bool:
    return len(crop.text) == 4 and crop.text.startswith("19")


def bare_ink(crop: Crop, is_cell: bool) -> np.ndarray | None:
    """Lift the writing off its paper, SIZE high. None where it cannot be told from the borders."""
    ink = darkness(resized(crop.grey, 64 / len(crop.grey)), 21)
    ink = np.maximum(ink - np.quantile(ink, 0.6), 0)
    inner = ink[8:-8, 6:-6]
    if not inner.size or (strength := np.quantile(inner, 0.985)) < 0.04:
        return None
    ink = np.clip((ink / strength - 0.13) / 0.87, 0, 1)
    count, components, stats, _ = cv2.connectedComponentsWithStats((ink > 0.22).view(np.uint8))
    left, top, width, height, area = stats.T
    at_side = (left < 2) | (left + width > ink.shape[1] - 2)
    at_end = (top < 2) | (top + height > 62)
    is_border = (at_side & (width < 8)) | (at_end & (height < 14)) | ((width > 35) & (height < 9))
    if (
        is_cell
    ):  # All that comes near its edge is its border, which must not reach into the writing.
        is_border = (
            (np.minimum(left, top) < 5) | (left + width > len(ink.T) - 5) | (top + height > 59)
        )
        if (is_border[components] & (components > 0))[12:-12, 12:-12].any():
            return None
    is_kept = ~is_border & (area > 5) & (np.arange(count) > 0)
    is_tangled = (height > 60) | ((width > 0.95 * ink.shape[1]) & crop.text.isdigit())
    if not is_kept.any() or (is_kept & is_tangled).any():
        return None
    ink = cropped(ink * cv2.dilate(is_kept[components].view(np.uint8), np.ones((3, 3), np.uint8)))
    down = np.cumsum(ink.sum(axis=1))
    first, last = np.searchsorted(down, [0.02 * down[-1], 0.98 * down[-1]])
    aspect = ink.shape[1] / (last + 1 - first) / len(crop.text)
    if last - first < 12 or not 0.25 < aspect < 1.3:
        return None
    return np.rint(255 * resized(ink, SIZE / (last + 1 - first))).astype(np.uint8)


def cut_digits(ink: np.ndarray, text: str) -> list[tuple[np.ndarray, str]]:
    """Cut a number into its digits, where each is one connected component and nothing else is."""
    _, components, stats, centres = cv2.connectedComponentsWithStats((ink > 50).view(np.uint8))
    parts = sorted(range(1, len(stats)), key=lambda part: centres[part, 0])
    if len(parts) == len(text) + 1 and stats[parts[-1], 2:4].max() < 0.25 * SIZE:
        parts.pop()  # A closing point.
    if len(parts) != len(text) or not text.isdigit():
        return []
    widths, heights = stats[parts, 2], stats[parts, 3]
    if heights.min() < 0.55 * SIZE or (widths > 1.2 * heights).any():
        return []
    own = (cv2.dilate((components == part).view(np.uint8), np.ones((3, 3))) for part in parts)
    return [(cropped(ink * mask, 30), digit) for mask, digit in zip(own, text, strict=True)]
