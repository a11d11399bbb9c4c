"""The public sets of single characters that shipped models learn from, cut out and split."""

import zlib
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from numerink.files.datasets import load_data
from numerink.vision.glyph import cut_out
from numerink.vision.ink import cropped, resized

DIGIT_SETS = ("mnist", "swiss", "european", "buffalo", "pendigits", "bhmsds")
SIDE = 48  # Cut-outs are kept no larger than this.


@dataclass(frozen=True)
class CharacterSet:
    glyphs: list[np.ndarray]
    """Ink as bytes, cropped tight."""
    labels: np.ndarray
    writers: np.ndarray
    """0 throughout where the set does not say."""
    held_out: np.ndarray


def load_set(name: str, data: Path, cache: Path) -> CharacterSet:
    path = cache / f"{name}-glyphs.npz"
    if not path.exists():
        cache.mkdir(parents=True, exist_ok=True)
        np.savez(path, **_cut_out_set(name, data))
    stored = dict(np.load(path))
    glyphs = [
        frame[:h, :w].copy()
        for frame, (h, w) in zip(stored["frames"], stored["sizes"], strict=True)
    ]
    writers = stored["writers"]
    # A twentieth of the writers. Sets that name none have near-duplicates, so give none.
    held_out = np.array([zlib.crc32(str(writer).encode()) % 20 == 0 for writer in writers])
    return CharacterSet(glyphs, stored["labels"], writers, held_out & (writers != 0).any())


def _cut_out_set(name: str, data: Path) -> dict[str, np.ndarray]:
    if name == "mnist":
        train = load_data(data / "mnist").train
        glyphs = [cropped(picture / np.float32(255)) for picture in train.inputs]
        labels, writers = train.labels, np.load(data / "mnist" / "writers.npz")["train_writer"]
    else:
        stored = np.load(data / "digits" / f"{name}.npz")
        labels = stored["labels"].astype(str)
        writers = stored.get("writer", np.zeros(len(labels), int))
        with ProcessPoolExecutor() as workers:
            glyphs = list(workers.map(cut_out, stored["images"], chunksize=256))
    found = [i for i, glyph in enumerate(glyphs) if glyph is not None]
    frames, sizes = np.zeros((len(found), SIDE, SIDE), np.uint8), []
    for frame, i in zip(frames, found, strict=True):
        glyph = resized(glyphs[i], min(1, SIDE / max(glyphs[i].shape)))
        frame[: len(glyph), : len(glyph.T)] = np.rint(255 * glyph)
        sizes.append(glyph.shape)
    return {"frames": frames, "sizes": sizes, "labels": labels[found], "writers": writers[found]}
