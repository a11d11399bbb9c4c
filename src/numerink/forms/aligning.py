"""Laying a photo over a form: by its features, then its words, and then its ruling lines."""

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from numerink.forms.features import Guess
from numerink.forms.inks import ink_of
from numerink.forms.landmarks import FAINTEST_RIDGE, LIKE, RulePieces, ridges_of
from numerink.forms.template import Template
from numerink.forms.warp import Sightings, Warp, flattened, magnification, shrunk_for
from numerink.vision.boxes import X, Y
from numerink.vision.ink import Array, Grey

WORD_REACHES = 24, 16, 16, 12, 12, 12  # Pixels, for as many rounds as find more words.
RULE_REACH = 6  # Well under half a row, so that a piece cannot find the next line.
GROWTH = 5  # Rounds in which the lines are followed away from the words.


class Aligned(NamedTuple):
    warp: Warp
    grey: Grey
    """The photo, in the form's pixels."""
    ink: Grey


def alignments(template: Template, photo: Grey) -> Iterator[Aligned]:
    """Yield the best fits of a form to a photo, which may yet be of another form."""
    for guess in template.finder.guesses(photo):
        yield _refined(template, photo, guess)


def _refined(template: Template, photo: Grey, guess: Guess) -> Aligned:
    warp, size, words = Warp(guess.perspective, template.size), template.size, template.words
    small, scale = shrunk_for(photo, warp, size)
    ink = ink_of(small, magnification(warp, size) * scale.mean())
    uncurled = cv2.perspectiveTransform(guess.seen[None], np.linalg.inv(guess.perspective))[0]
    sighted = [Sightings(guess.points, (uncurled - guess.points)[:, axis]) for axis in (X, Y)]
    warp = warp.fitted(*sighted)
    found = 0
    for reach in WORD_REACHES:
        likeness, offsets = words.search(flattened(ink, warp, size, scale), reach)
        points, offsets = words.centres[likeness > LIKE], offsets[likeness > LIKE]
        sighted = [_sightings(warp, points, offsets, axis) for axis in (X, Y)]
        warp, before, found = warp.fitted(*sighted), found, len(points)
        if before and found <= 1.02 * before:
            break
    warp = _following_rules(warp, flattened(ink, warp, size, scale), template.pieces, sighted)
    return Aligned(warp, *(flattened(own, warp, size, scale) for own in (small, ink)))


def _following_rules(
    start: Warp, flat: Grey, rules: list[RulePieces], words: list[Sightings]
) -> Warp:
    """Look for lines only where the warp is sure of them. Each round makes it sure of more."""
    warp, ridges = start, [ridges_of(flat, axis) for axis in (X, Y)]
    for _ in range(GROWTH):
        sighted = []
        for axis, pieces in enumerate(rules):
            expected = warp.curl(pieces.points) - start.curl(pieces.points)
            strengths, offsets = pieces.search(ridges[axis], RULE_REACH, expected)
            is_sure = warp.uncertainty(pieces.points, axis) < 0.6 * RULE_REACH
            found = is_sure & (strengths > FAINTEST_RIDGE)
            sighted.append(
                words[axis] | _sightings(start, pieces.points[found], offsets[found], axis)
            )
        warp = warp.fitted(*sighted)
    return warp


def _sightings(warp: Warp, points: Array, offsets: Array, axis: int) -> Sightings:
    """Turn offsets on a page that `warp` has flattened into the whole curl."""
    return Sightings(points, (offsets + warp.curl(points + offsets))[:, axis])
