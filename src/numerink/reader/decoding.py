"""From strips to the texts that they may hold."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from numerink import nn
from numerink.checks.candidates import merged
from numerink.numbers import UNKNOWN, UPSIDE_DOWN, without_fillers
from numerink.page import Candidate
from numerink.vision.ink import Ink
from numerink.vision.strips import HEIGHT

WIDTH_STEP = 8
MARGIN = 2


def frame_logits(net: nn.FrozenNet, strips: Sequence[Ink]) -> list[nn.Array]:
    """Return each strip's (frames, classes) logits. Its padding depends on its own width alone."""
    by_width = defaultdict(list)
    for place, strip in enumerate(strips):
        by_width[-(-(strip.shape[1] + 2 * MARGIN) // WIDTH_STEP) * WIDTH_STEP].append(place)
    logits: dict[int, nn.Array] = {}
    for width, places in by_width.items():
        batch = np.zeros((len(places), HEIGHT, width, 1), np.float32)
        for row, place in zip(batch[..., 0], places, strict=True):
            start = (width - strips[place].shape[1]) // 2
            row[:, start : start + strips[place].shape[1]] = strips[place]
        logits.update(zip(places, net.predict(batch)[:, 0], strict=True))
    return [logits[place] for place in range(len(strips))]


def decoded(logits: nn.Array, symbols: str) -> list[Candidate]:
    """Return the texts that some logits may stand for, likeliest first."""
    symbols = symbols.replace(UPSIDE_DOWN, UNKNOWN)
    found = nn.beam_search(nn.softmax(logits))
    texts = (("".join([symbols[n - 1] for n in classes]), p) for classes, p in found)
    return merged((Candidate(without_fillers(text), p) for text, p in texts), str)


def averaged(looks: Sequence[Sequence[Candidate]]) -> list[Candidate]:
    """Give each candidate of several looks at one piece of writing its mean probability."""
    return merged((Candidate(text, p / len(looks)) for look in looks for text, p in look), str)
