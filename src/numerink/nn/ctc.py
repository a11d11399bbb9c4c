"""Connectionist temporal classification: learning and reading a row of symbols without cutting it.

The network scores every class at each of many frames along a strip. A path picks one class a
frame, and spells what is left after merging repeats and dropping the blank, class 0. A text's
probability is the sum over all paths that spell it.
"""

from collections import defaultdict
from dataclasses import dataclass
from operator import itemgetter
from typing import TypeAlias, final

import numpy as np

from numerink.nn.layer import Array
from numerink.nn.losses import Gradient, LossLayer, log_softmax

BLANK = 0
UNLIKELY = 1e-3  # The search drops a class or a prefix that is this much less probable.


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


@final
@dataclass(eq=False)
class GatedCTCLossLayer(LossLayer):
    """CTC for the strips that hold a text, and cross-entropy for whether they do.

    The last `gates` classes each stand for a whole strip, such as a word, and are a target by
    themselves. Among the others they would teach every frame to fall silent when in doubt of the
    whole, and since frames choose independently, unfamiliar writing would lose symbols.
    """

    gates: int

    def forward(self, prediction: Array, target: Array) -> tuple[float, Gradient]:
        first = prediction.shape[-1] - self.gates
        kinds = np.maximum(target[:, 0] - first + 1, 0)
        log_chances = gate_log_chances(prediction[:, 0, :, first:])
        loss = -log_chances[np.arange(len(kinds)), kinds].sum()
        has_text, text_gradient = kinds == 0, None
        if has_text.any():
            texts = prediction[has_text, ..., :first], target[has_text]
            text_loss, text_gradient = CTCLossLayer().forward(*texts)
            loss += text_loss * has_text.sum()

        def gradient() -> Array:
            whole = np.zeros_like(prediction)
            if text_gradient:
                whole[has_text, ..., :first] = text_gradient()
            # A gate's error is shared among the frames by their part in its sum.
            error = np.exp(log_chances) - np.eye(1 + self.gates)[kinds]
            parts = np.exp(log_softmax(prediction[:, 0, :, first:].swapaxes(1, 2))).swapaxes(1, 2)
            whole[:, 0, :, first:] = parts * error[:, None, 1:]
            return whole

        return float(loss) / len(kinds), gradient


def gate_log_chances(logits: Array) -> Array:
    """Return, from (..., frames, gates) logits, the log probability of a text and of each gate."""
    pooled = np.logaddexp.reduce(logits, axis=-2)
    return log_softmax(np.concatenate([np.zeros((*pooled.shape[:-1], 1)), pooled], axis=-1))


def _log_paths(emitted: Array, states: Array, first: Array) -> Array:
    """Return, by frame and state, the log probability of all ways to get there before it."""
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


Prefix: TypeAlias = tuple[int, ...]
_Beam: TypeAlias = list[tuple[float, Prefix, float]]
"""Each prefix's probability, the prefix, and how much of that is of paths that end in a blank."""


def beam_search(probabilities: Array, beam: int = 8) -> list[tuple[Prefix, float]]:
    """Return the likeliest prefixes of (frames, classes) probabilities, each with its own."""
    best: _Beam = [(1.0, (), 1.0)]
    for blank, symbols in _telling_frames(probabilities):
        if symbols:
            ranked = sorted(_continued(best, blank, symbols), reverse=True)[:beam]
            least = UNLIKELY * ranked[0][0]
            best = [entry for entry in ranked if entry[0] >= least]
        else:
            best = [(total * blank, prefix, total * blank) for total, prefix, _ in best]
    return [(prefix, total) for total, prefix, _ in best]


def _continued(best: _Beam, blank: float, symbols: dict[int, float]) -> _Beam:
    """Take the prefixes one frame on, through a blank or one of the symbols."""
    known = {entry[1]: entry for entry in best}
    # The likeliest prefix leads to one that has at least half of this frame's likeliest class.
    least = UNLIKELY * best[0][0] * max(blank, *symbols.values()) / 2
    ranked = sorted(symbols.items(), key=itemgetter(1), reverse=True)
    found: _Beam = []
    for total, prefix, in_blank in best:
        last, staying = prefix[-1] if prefix else BLANK, total * blank
        if last in symbols:
            before, parent, parent_in_blank = known.get(prefix[:-1], (0.0, (), 0.0))
            # A symbol is repeated only across a blank.
            arriving = parent_in_blank if parent and parent[-1] == last else before
            staying += (total - in_blank + arriving) * symbols[last]
        found.append((staying, prefix, total * blank))
        for symbol, p in ranked:
            if total * p < least:
                break
            if (longer := (*prefix, symbol)) not in known:
                found.append(((in_blank if symbol == last else total) * p, longer, 0.0))
    return found


def _telling_frames(probabilities: Array) -> list[tuple[float, dict[int, float]]]:
    """List each frame's chance of a blank and its likely symbols. A run with none is one frame."""
    likely: dict[int, dict[int, float]] = defaultdict(dict)
    places = np.nonzero(probabilities > UNLIKELY)
    for frame, symbol, p in zip(
        *(a.tolist() for a in (*places, probabilities[places])), strict=True
    ):
        if symbol != BLANK:
            likely[frame][symbol] = p
    frames: list[tuple[float, dict[int, float]]] = []
    for frame, blank in enumerate(probabilities[:, BLANK].tolist()):
        if frames and not frames[-1][1] and frame not in likely:
            blank *= frames.pop()[0]
        frames.append((blank, likely.get(frame, {})))
    return frames
