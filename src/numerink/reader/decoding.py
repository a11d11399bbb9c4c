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
# Below this chance of being upright, a strip's texts lose probability, down to that share.
UPRIGHT, LEAST_TRUST = 0.7, 0.5
UNLIKELY = 1e-3  # A strip that is less likely than this to hold a text is not searched.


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


def decoded(logits: nn.Array, symbols: str, gates: int) -> list[Candidate]:
    """Return the texts that some logits may stand for, likeliest first.

    The last `gates` symbols each stand for the whole strip. It is taken to be the right way up,
    but its texts are less likely if it looks upside down.
    """
    first = logits.shape[1] - gates
    chances = np.exp(nn.gate_log_chances(logits[:, first:])).tolist()
    wholes = dict(zip(symbols[first - 1 :], chances[1:], strict=True))
    upright = 1 - wholes.pop(UPSIDE_DOWN, 0) + 1e-9
    found = nn.beam_search(nn.softmax(logits[:, :first])) if chances[0] > UNLIKELY * upright else []
    texts = [
        (without_fillers("".join([symbols[n - 1] for n in own])), chances[0] * p)
        for own, p in found
    ]
    trust = min(1, max(LEAST_TRUST, upright / UPRIGHT))
    shares = (Candidate(text, trust * p / upright) for text, p in [*texts, *wholes.items()])
    return merged((one for one in shares if one.probability > UNLIKELY**2), str) or [
        Candidate(UNKNOWN, 1)
    ]


def averaged(looks: Sequence[Sequence[Candidate]]) -> list[Candidate]:
    """Give each candidate of several looks at one piece of writing its mean probability."""
    return merged((Candidate(text, p / len(looks)) for look in looks for text, p in look), str)
