"""Connectionist temporal classification: learning and reading a row of symbols without cutting it.

The network scores every class at each of many frames along a strip. A path picks one class a
frame, and spells what is left after merging repeats and dropping the blank, class 0. A text's
probability is the sum over all paths that spell it.
"""

from collections import defaultdict
from typing import final

import numpy as np

from numerink.nn.layer import Array
from numerink.nn.losses import Gradient, LossLayer, log_softmax

BLANK = 0
UNLIKELY = 2e-4  # The search drops a class or a prefix that is this much less probable.


@final
class CTCLossLayer(LossLayer):
    """−log of the target's probability.

    The prediction is (batch, 1, frames, classes). Each row of the target holds class numbers and
    then blanks. A target that its frames cannot spell adds neither loss nor gradient.
    """

    def forward(self, prediction: Array, target: Array) -> tuple[float, Gradient]:
        log_probability = log_softmax(prediction[:, 0].astype(np.float64))
        # A path goes through these states in order: blank, first symbol, blank, second symbol, ...
        states = np.full((len(target), 2 * target.shape[1] + 1), BLANK)
        states[:, 1::2] = target
        last = 2 * np.count_nonzero(target, axis=1)
        emitted = np.take_along_axis(log_probability, states[:, None], axis=2)

        reaching = _log_paths(emitted, states, first=np.zeros_like(last))
        first_backwards = states.shape[1] - 1 - last
        leaving = _log_paths(emitted[:, ::-1, ::-1], states[:, ::-1], first_backwards)[
            :, ::-1, ::-1
        ]
        through = reaching + emitted + leaving
        log_total = np.logaddexp.reduce(through[:, 0], axis=1)
        possible = np.isfinite(log_total)
        log_total[~possible] = 0

        def gradient() -> Array:
            # As for cross-entropy, with the share of paths through a class in place of the 1.
            share = np.exp(through - log_total[:, None, None])
            wanted = share @ np.eye(prediction.shape[-1])[states]
            error = (np.exp(log_probability) - wanted) * possible[:, None, None]
            return np.asarray(error[:, None], prediction.dtype)

        return -float(log_total.mean()), gradient


def _log_paths(emitted: Array, states: Array, first: Array) -> Array:
    """For each frame and state, the log probability of all ways to get there before that frame."""
    count, frames, length = emitted.shape
    # A path may jump over a blank, unless the same symbol lies on both sides.
    jump = np.where((states[:, 2:] != BLANK) & (states[:, 2:] != states[:, :-2]), 0, -np.inf)
    paths = np.empty((count, frames, length))
    steps_in = np.arange(length) - first[:, None]
    paths[:, 0] = np.where((steps_in == 0) | (steps_in == 1), 0, -np.inf)
    for frame in range(1, frames):
        before, now = paths[:, frame - 1] + emitted[:, frame - 1], paths[:, frame]
        now[:, 0] = before[:, 0]
        now[:, 1:] = np.logaddexp(before[:, 1:], before[:, :-1])
        now[:, 2:] = np.logaddexp(now[:, 2:], before[:, :-2] + jump)
    return paths


def beam_search(probabilities: Array, beam: int = 12) -> list[tuple[tuple[int, ...], float]]:
    """The best prefixes of (frames, classes) probabilities, each with its own, best first."""
    # For each prefix so far: the probability of paths that end in a blank, and in its last symbol.
    prefixes: dict[tuple[int, ...], list[float]] = {(): [1.0, 0.0]}
    for blank, symbols in _telling_frames(probabilities):
        longer: dict[tuple[int, ...], list[float]] = defaultdict(lambda: [0.0, 0.0])
        for prefix, (after_blank, in_symbol) in prefixes.items():
            longer[prefix][0] += (after_blank + in_symbol) * blank
            for symbol, p in symbols:
                if prefix and prefix[-1] == symbol:
                    longer[prefix][1] += in_symbol * p
                    longer[(*prefix, symbol)][1] += after_blank * p
                else:
                    longer[(*prefix, symbol)][1] += (after_blank + in_symbol) * p
        ranked = sorted(longer.items(), key=lambda item: -sum(item[1]))[:beam]
        least = UNLIKELY * sum(ranked[0][1])
        prefixes = {prefix: ends for prefix, ends in ranked if sum(ends) > least}
    return [(prefix, sum(ends)) for prefix, ends in prefixes.items()]


def _telling_frames(probabilities: Array) -> list[tuple[float, list[tuple[int, float]]]]:
    """Each frame's chance of a blank, and its likely symbols. A run that has none is one frame."""
    likely: dict[int, list[tuple[int, float]]] = defaultdict(list)
    for frame, symbol in np.argwhere(probabilities > UNLIKELY).tolist():
        if symbol != BLANK:
            likely[frame].append((symbol, probabilities.item(frame, symbol)))
    frames: list[tuple[float, list[tuple[int, float]]]] = []
    for frame, blank in enumerate(probabilities[:, BLANK].tolist()):
        if frames and not frames[-1][1] and frame not in likely:
            blank *= frames.pop()[0]
        frames.append((blank, likely.get(frame, [])))
    return frames
