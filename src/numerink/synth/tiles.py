"""Made-up pages as examples for the detector."""

from dataclasses import dataclass, field, replace
from itertools import product

import cv2
import numpy as np

from numerink.nn import Array
from numerink.numbers import NO_VALUE, has_digits
from numerink.synth.entries import EntryPool
from numerink.synth.pages import SynthPage, synth_page
from numerink.synth.rng import Rng
from numerink.vision import maps
from numerink.vision.boxes import ANGLE, HEIGHT, WIDTH, corners, grown

SIDE = 256
HEIGHTS = {(6, 11): 10, (11, 28): 76, (28, 60): 14}
"""Ranges of the writing's height. The ends need only tell at what scale to look again."""
ENLARGED_SHARE = 0.12  # Pictures of few pixels are enlarged, blur, specks and all.
TURNS = {0: 84, 1: 6, 2: 4, 3: 6}
# Making a page takes as long as learning it, so most come back later, in other colours.
REUSED_SHARE, KEPT_PAGES = 0.6, 6000
RULE_WEIGHT = 0.5
TRAIT_WEIGHTS = np.array([3, 2.5, 1, 1.5, 16, 2, 2], np.float32)  # In the order of the maps.


@dataclass(frozen=True)
class Tiles:
    """A source for `nn.train`."""

    pool: EntryPool
    epoch: int
    kept: list[SynthPage] = field(default_factory=list)

    def __len__(self) -> int:
        return self.epoch

    def take(self, indices: Array, rng: np.random.Generator) -> tuple[Array, Array]:
        tiles = [self._tile(Rng(int(seed))) for seed in rng.integers(2**63, size=len(indices))]
        inputs, targets = zip(*tiles, strict=True)
        return np.stack(inputs), np.stack(targets)

    def _tile(self, rng: Rng) -> tuple[Array, Array]:
        if len(self.kept) > KEPT_PAGES / 10 and rng.happens(REUSED_SHARE):
            page = rng.weighted({_any: 86, _from_afar: 6, _from_close: 8})(self.kept, rng)
            page = replace(page, picture=cv2.transform(page.picture, _recolouring(rng)))
        else:
            page = self._new_page(rng)
            rng.keep(page, self.kept, KEPT_PAGES)
        page = page.turned(rng.weighted(TURNS))
        return maps.contrast(page.picture), target_of(page)

    def _new_page(self, rng: Rng) -> SynthPage:
        if not rng.happens(ENLARGED_SHARE):
            return synth_page(self.pool, SIDE, rng.scale(*rng.weighted(HEIGHTS)), rng)
        side = rng.choice([128, 160, 192])
        return synth_page(self.pool, side, rng.uniform(7, 12), rng, is_crisp=True).part(
            0, 0, side, SIDE
        )


def _any(pages: list[SynthPage], rng: Rng) -> SynthPage:
    return rng.choice(pages)


def _from_afar(pages: list[SynthPage], rng: Rng) -> SynthPage:
    """Shrink several pages, and set them side by side."""
    count = rng.choice([2, 4, 4, 8])
    step, picture, parts = SIDE // count, np.empty((SIDE, SIDE, 3), np.uint8), []
    for top, left in product(range(0, SIDE, step), repeat=2):
        part = rng.choice(pages).part(0, 0, SIDE, step, (left, top))
        picture[top : top + step, left : left + step] = part.picture
        parts.append(part)
    return SynthPage(
        picture,
        np.vstack([part.boxes for part in parts]),
        [label for part in parts for label in part.labels],
        [rule for part in parts for rule in part.rules if count < 8],
    )


def _from_close(pages: list[SynthPage], rng: Rng) -> SynthPage:
    side = round(SIDE / rng.scale(1.5, 8))
    page = rng.choice(pages).part(
        rng.randint(0, SIDE - side), rng.randint(0, SIDE - side), side, SIDE
    )
    return replace(
        page, picture=cv2.addWeighted(page.picture, 2, cv2.blur(page.picture, (7, 7)), -1, 0)
    )


def _recolouring(rng: Rng) -> Array:
    mix = np.eye(3)[rng.sample(range(3), 3)] + rng.scale(0.01, 1)
    return np.asarray(mix / mix.sum(axis=1) * rng.uniform(0.7, 1.05))


def target_of(page: SynthPage) -> Array:
    """Return the maps that are wanted and their weights, as `nn.MapLossLayer` takes them."""
    shape = page.picture.shape[:2]
    boxes, facts = _pieces_of(page)
    is_handwritten, angles = facts[:, 0], 2 * boxes[:, ANGLE]
    # Row 0 of these two is for bare paper.
    traits = np.zeros((1 + len(boxes), maps.MAPS - maps.HANDWRITTEN), np.float32)
    traits[1:] = np.c_[
        facts, np.log(boxes[:, HEIGHT] / maps.USUAL_HEIGHT), np.cos(angles), np.sin(angles)
    ]
    # A lone digit has few pixels, and matters as much as a long number.
    smallness = np.clip((1500 / (boxes[:, WIDTH] * boxes[:, HEIGHT])) ** 0.4, 0.6, 4)
    importance = np.r_[1, smallness * (0.7 + 0.6 * is_handwritten)].astype(np.float32)
    owners = np.zeros(shape, np.uint16)
    for owner, outline in enumerate(
        _fixed_point(corners(maps.cores_of(boxes) - [0, 0, 1, 1, 0])), 1
    ):
        cv2.fillConvexPoly(owners, outline, owner, shift=4)

    rules = np.zeros((2, *shape), np.uint8)
    for rule in page.rules:
        across, down = np.abs(rule[-1] - rule[0])
        cv2.polylines(
            rules[int(down > across)], [_fixed_point(rule)], False, 255, 2, cv2.LINE_AA, 4
        )

    target = np.empty((2, *(side // maps.STRIDE for side in shape), maps.MAPS), np.float32)
    wanted, weights = target
    wanted[..., maps.CORE] = _quarters((owners > 0) * np.uint8(255))
    wanted[..., maps.ACROSS], wanted[..., maps.DOWN] = map(_quarters, rules)
    coarse: Array = cv2.dilate(owners, np.ones((3, 3), np.uint8))[
        2 :: maps.STRIDE, 2 :: maps.STRIDE
    ]
    wanted[..., maps.HANDWRITTEN :] = traits[coarse]
    # The gaps between cores count as much as the cores.
    weights[..., maps.CORE] = cv2.dilate(importance[coarse], np.ones((3, 5), np.uint8))[..., None]
    weights[..., maps.ACROSS.start : maps.DOWN.stop] = RULE_WEIGHT
    weights[..., maps.HANDWRITTEN :] = (importance[coarse] * (coarse > 0))[
        ..., None
    ] * TRAIT_WEIGHTS
    return target


def _pieces_of(page: SynthPage) -> tuple[Array, Array]:
    """Return a box for each piece of writing, and what the maps with logits should say of it."""
    lowest, tallest = maps.HEIGHTS
    rows = [
        (
            place,
            start,
            1 - end,
            is_handwritten,
            _is_numeric(text, len(pieces), n),
            is_light,
            n + 1 < len(pieces),
        )
        for place, (text, is_handwritten, is_light, pieces, _) in enumerate(page.labels)
        if text and lowest < page.boxes[place, HEIGHT] < tallest
        for n, (start, end) in enumerate(pieces)
    ]
    table = np.reshape(rows, (-1, 7)).astype(float)
    whole, margins = page.boxes[table[:, 0].astype(int)], np.zeros((len(table), 4))
    margins[:, ::2] = -table[:, 1:3] * (whole[:, WIDTH] / whole[:, HEIGHT])[:, None]
    return grown(whole, margins), table[:, 3:]


def _is_numeric(text: str, pieces: int, place: int) -> bool:
    return has_digits(text[place] if len(text) == pieces else text) or text == NO_VALUE


def _fixed_point(points: Array) -> Array:
    return np.rint((points - 0.5) * 16).astype(np.int32)


def _quarters(mask: Array) -> Array:
    half = cv2.resize(mask, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    rows, columns = (side // 2 for side in half.shape)
    return half.reshape(rows, 2, columns, 2).swapaxes(1, 2).reshape(rows, columns, 4) / np.float32(
        255
    )
