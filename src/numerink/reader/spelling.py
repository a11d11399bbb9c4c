"""From strips to the texts that they may spell."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from numerink import nn
from numerink.reader.alphabet import decode, essence
from numerink.vision.ink import Ink
from numerink.vision.strips import HEIGHT

WIDTH_STEP = 8
MARGIN = 2


class Candidate(NamedTuple):
    text: str
    probability: float


def frame_scores(net: nn.NeuralNet, strips: Sequence[Ink]) -> list[nn.Array]:
    """Each strip's (frames, classes) scores. Its padding depends on its own width alone."""
    by_width = defaultdict(list)
    for place, strip in enumerate(strips):
        by_width[-(-(strip.shape[1] + 2 * MARGIN) // WIDTH_STEP) * WIDTH_STEP].append(place)
    scores: dict[int, nn.Array] = {}
    for width, places in by_width.items():
        batch = np.zeros((len(places), HEIGHT, width, 1), np.float32)
        for row, place in zip(batch[..., 0], places, strict=True):
            start = (width - strips[place].shape[1]) // 2
            row[:, start : start + strips[place].shape[1]] = strips[place]
        scores.update(zip(places, net.predict(batch)[:, 0], strict=True))
    return [scores[place] for place in range(len(strips))]


def candidates(scores: nn.Array) -> list[Candidate]:
    """What the scores may spell, likeliest first."""
    spellings = nn.likeliest_spellings(nn.softmax(scores))
    return _merged(Candidate(decode(classes), probability) for classes, probability in spellings)


def averaged(looks: Sequence[list[Candidate]]) -> list[Candidate]:
    """The candidates of several looks at one strip, each with its mean probability."""
    return _merged(Candidate(text, p / len(looks)) for look in looks for text, p in look)


def _merged(spellings: Iterable[Candidate]) -> list[Candidate]:
    """Spellings of the same essence count as one, under the first of them."""
    merged: dict[str, Candidate] = {}
    for text, probability in spellings:
        likeliest, so_far = merged.get(essence(text), (text, 0.0))
        merged[essence(text)] = Candidate(likeliest, so_far + probability)
    return sorted(merged.values(), key=lambda candidate: -candidate.probability)
