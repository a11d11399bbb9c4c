"""The generator of training pages: its labels must be true, or the networks learn lies."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from numerink.numbers import SYMBOLS, digits_of, is_well_formed
from numerink.reader.model import load_reader
from numerink.synth import EntryPool, Rng, built_in, synth_page
from numerink.synth.crops import crops_of, lone_crop
from numerink.synth.hands import Piece
from numerink.synth.strips import WIDTHS, Strips
from numerink.synth.tiles import Tiles, target_of
from numerink.synth.writing import HEIGHT as LINE_HEIGHT
from numerink.synth.writing import Manner
from numerink.vision import maps
from numerink.vision.boxes import HEIGHT, WIDTH, bounds, corners
from numerink.vision.vectorising import boxes_in


def pages(count, seed=0):
    pool, rng = EntryPool(built_in(), 0.5), Rng(seed)
    return [synth_page(pool, 256, 20, rng, desks=0, is_crisp=True) for _ in range(count)]


def test_a_seed_gives_one_page():
    np.testing.assert_equal(pages(2)[1].picture, pages(2)[1].picture)


@pytest.mark.parametrize(("is_alone", "haste"), [(False, 0), (True, 0), (True, 1)])
def test_crops_say_what_their_labels_do(is_alone, haste):
    if is_alone:
        materials = replace(built_in(), haste=haste)
        examples = [lone_crop(materials, Rng(seed)) for seed in range(150)]
    else:
        examples = [example for page in pages(12) for example in crops_of(page, Rng(0))]
    assert {symbol for _, text in examples for symbol in text} <= set(SYMBOLS)
    crops, texts = zip(*(one for one in examples if one[1] and is_well_formed(one[1])), strict=True)
    found = load_reader().recognise(crops)
    right = [
        digits_of(best.text) == digits_of(t) for (best, *_), t in zip(found, texts, strict=True)
    ]
    assert np.mean(right) > 0.75


def test_no_character_outgrows_its_line():
    manner, tall = Manner(0, ones=1.4, retraces=True), Piece(np.full((70, 9), 255, np.uint8), 0)
    assert len(manner.shaped(tall, "1", 0, Rng(0)).ink) == LINE_HEIGHT


def test_perfect_maps_give_back_the_boxes():
    errors = []
    for page in pages(6):
        wanted = target_of(page)[0]
        wanted[..., : maps.BINARY_MAPS] = 10 * wanted[..., : maps.BINARY_MAPS] - 5
        found, points = boxes_in(wanted), corners(page.boxes)
        is_whole = (points.min(axis=(1, 2)) > 0) & (points.max(axis=(1, 2)) < len(page.picture))
        is_written = np.array([bool(label.text) for label in page.labels], bool)
        for box in page.boxes[
            is_whole & is_written & (page.boxes[:, WIDTH] > page.boxes[:, HEIGHT])
        ]:
            errors.append(np.abs(bounds(found) - bounds(box)).max(axis=1).min())
    assert len(errors) > 30
    assert np.quantile(errors, 0.8) < 3


def test_a_turned_page_is_the_turned_picture():
    (page,) = pages(1)
    turned = cv2.rotate(page.picture, cv2.ROTATE_90_COUNTERCLOCKWISE)
    np.testing.assert_equal(page.turned(1).picture, turned)
    np.testing.assert_allclose(corners(page.turned(4).boxes), corners(page.boxes), atol=1e-6)


def test_both_sources_give_batches_that_their_losses_take(rng):
    pool = EntryPool(built_in(), 0.9)
    tiles, target = Tiles(pool, 2).take(np.arange(2), rng)
    assert (tiles.shape, target.shape) == ((2, 256, 256, 3), (2, 2, 64, 64, maps.MAPS))
    real = [(np.full((30, 60), 200, np.uint8), "")]
    strips, target, is_real = Strips(pool, real, 0.5, 8).batch(8, rng)
    assert strips.shape[2] in WIDTHS
    assert not target[is_real].any()
