"""A first form file from a stack of its pages, so that nobody draws boxes or counts pixels."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain, islice

import numpy as np

from numerink.checks import THRESHOLD
from numerink.checks.candidates import candidates_of
from numerink.checks.values import value_of
from numerink.errors import InputError
from numerink.forms.additions import sums_in
from numerink.forms.areas import OUTWARDS, corners_round
from numerink.forms.blank import blank_of
from numerink.forms.form import MAX_FIELDS
from numerink.forms.labels import names_of
from numerink.forms.matching import Match, matched
from numerink.forms.novelty import novelty_of
from numerink.forms.places import places_for_numbers
from numerink.forms.template import SURE, Template, flat_copy
from numerink.forms.warp import Warp
from numerink.nn import Array
from numerink.numbers import meanings
from numerink.page import Box, Content, Status
from numerink.reader.cells import cells_in
from numerink.reader.detector import Detector
from numerink.reader.forms.sheets import Sheet, cells_of
from numerink.reader.forms.templates import TOO_LITTLE_PRINT, template_in
from numerink.reader.pages import PageReader
from numerink.reader.words import can_read_words, read_words
from numerink.vision.boxes import (
    CONFIDENCE,
    HANDWRITTEN,
    NUMERIC,
    X,
    Y,
    bounds,
    from_corners,
    groups,
    grown,
    hull,
    is_one_digit,
)
from numerink.vision.crops import LEAST_MARGINS
from numerink.vision.ink import luminance
from numerink.vision.layout import Slot
from numerink.vision.layout.alignment import lines_of
from numerink.vision.layout.ruling import straight_rules
from numerink.vision.maps import DOWN
from numerink.vision.vectorising import boxes_in, rules_in

MOST_PAGES = 25
CANDIDATES = 4  # The first pages, of which one gives the form its shape.
LABEL_MARGINS = np.maximum(LEAST_MARGINS, 0.3)
LEGIBLE = 0.7


@dataclass(frozen=True)
class Draft:
    picture: Array
    """The blank form, upright and straightened."""
    boxes: dict[str, Box]
    """In reading order. There may be none."""
    sums: dict[str, tuple[str, ...]]
    """The parts of each field that is their total on most pages."""
    page_count: int
    """How many pages it is drafted from."""

    def renamed(self, names: Sequence[str]) -> "Draft":
        new = dict(zip(self.boxes, names, strict=True))
        boxes = {new[name]: box for name, box in self.boxes.items()}
        sums = {new[total]: tuple(new[p] for p in parts) for total, parts in self.sums.items()}
        return replace(self, boxes=boxes, sums=sums)


def drafted(pictures: Iterable[Array], pages: PageReader) -> Draft:
    """Draft a form from colour pictures of it, filled in or not. Other forms' pages are left out.

    No more than `MOST_PAGES` are taken.
    """
    pictures = islice(pictures, MOST_PAGES)
    first = list(islice(pictures, CANDIDATES))
    shape = _best_template(first, pages)
    blank, copies = _blank_and_copies(shape, chain(first, pictures), pages.detector)
    numbers, words = zip(
        *(_numbers_and_words(copy, blank, pages, len(copies) > 1) for copy in copies), strict=True
    )
    fields = places_for_numbers(blank, numbers, words).clip(0, np.tile(blank.size, 2))[:MAX_FIELDS]
    rows = lines_of(from_corners(corners_round(fields)))
    fields = fields[np.concatenate([[], *rows]).astype(int)]
    form = replace(blank, areas=fields)
    if not form.has_enough_print:
        raise InputError(f"the pages have {TOO_LITTLE_PRINT}")

    names = names_of(fields, blank, lambda phrases: _said_in(blank.picture, phrases))
    sums = _sums(form, copies, pages) if len(fields) else {}
    named_sums = {names[total]: tuple(names[n] for n in parts) for total, parts in sums.items()}

    left, top, right, bottom = _extent(blank, fields)
    placed = np.rint(fields - [left, top, left, top]).astype(int).tolist()
    boxes = dict(zip(names, map(tuple, placed), strict=True))
    return Draft(blank.picture[top:bottom, left:right], boxes, named_sums, len(copies))


def _best_template(pictures: list[Array], pages: PageReader) -> Template:
    """Choose the page whose print the others have the most of, as it is whole and no stray."""
    each = (template_in(picture, np.empty((0, 4)), pages, pages.turn) for picture in pictures)
    if not (templates := list(filter(None, each))):
        raise InputError(f"the first pages have {TOO_LITTLE_PRINT}")

    def merit(template: Template) -> float:
        shared = [match.is_same.sum() for _, match in _matches(template, pictures)]
        return float(len(shared) + sum(shared) / (1 + sum(shared)))

    return max(templates, key=merit)


def _matches(template: Template, pictures: Iterable[Array]) -> Iterator[tuple[Array, Match]]:
    for picture in pictures:
        with suppress(InputError):
            yield picture, matched(template, luminance(picture))


def _blank_and_copies(
    shape: Template, pictures: Iterable[Array], detector: Detector
) -> tuple[Template, list[Sheet]]:
    # What is too faint on the blank, the detector may yet see on most of the pages.
    copies, votes = [], []
    for picture, match in _matches(shape, pictures):
        flat = flat_copy(picture, match.warp, shape.size)
        maps = detector.maps_of(flat)
        copies.append(
            Sheet(flat, replace(match, warp=Warp(np.eye(3), shape.size)), flat, boxes_in(maps))
        )
        votes.append(maps.astype(np.float16))
    if not copies:
        raise InputError(f"the first pages have {TOO_LITTLE_PRINT}")
    picture, size = blank_of([copy.picture for copy in copies]), shape.writing_height
    own, usual = detector.maps_of(picture), np.mean(votes, axis=0, dtype=np.float32)
    maps = np.dstack(
        [np.maximum(own, usual)[..., : DOWN.stop], (own + usual)[..., DOWN.stop :] / 2]
    )
    across, down = rules_in(maps, 1.2 * size)
    rules = straight_rules(down, X, size), straight_rules(across, Y, size)
    blank = replace(shape, picture=picture, boxes=boxes_in(maps), rules=rules)
    return blank, [copy._replace(match=copy.match.against(shape, blank)) for copy in copies]


def _numbers_and_words(
    copy: Sheet, blank: Template, pages: PageReader, is_clean: bool
) -> tuple[Array, Array]:
    """Return the rectangles of a page's handwriting. The blank of a lone page has that too."""
    boxes = copy.found[copy.found[:, HANDWRITTEN] > 0.5]
    if is_clean:
        boxes = novelty_of(blank, copy.match, copy.found).found
    boxes = boxes[boxes[:, CONFIDENCE] > SURE]
    maybe, words = boxes[boxes[:, NUMERIC] > 0.3], boxes[boxes[:, NUMERIC] <= 0.3]
    (cell,) = cells_in(
        [Slot(np.array([0, 0, *blank.size]), maybe)], copy.match.warp, copy.picture, pages.reader
    )
    values = [value_of(writing.candidates, LEGIBLE) for writing in cell.writings]
    are_numbers = np.array([value.status is Status.OK for value in values], bool)
    are_words = np.array([value.content is Content.WORDS for value in values], bool)
    words = np.vstack([words, maybe[are_words]])
    # A lone cross or tick may stand in for a number.
    return bounds(maybe[are_numbers]), bounds(words[~is_one_digit(words)])


def _extent(blank: Template, fields: Array) -> list[int]:
    """Return the part of the picture that is the form, without the desk round it."""
    level, start, end = blank.rules[Y].T
    parts = np.vstack([blank.phrases, fields, np.c_[start, level, end, level]])
    extent = (
        hull(parts) + 2 * blank.writing_height * OUTWARDS if len(parts) else [0, 0, *blank.size]
    )
    return list(np.clip(extent, 0, np.tile(blank.size, 2)).astype(int))


def _said_in(picture: Array, phrases: Array) -> list[str]:
    if not can_read_words():
        return [""] * len(phrases)
    frames = grown(from_corners(corners_round(phrases)), LABEL_MARGINS)
    return [one.text if one.confidence > LEGIBLE else "" for one in read_words(picture, frames)]


def _sums(form: Template, copies: list[Sheet], pages: PageReader) -> dict[int, list[int]]:
    count = len(form.areas)
    never = np.zeros(count, bool)
    rows = (
        cells_of(
            copy._replace(match=replace(copy.match, is_hidden=never, is_relabelled=never)),
            form,
            pages.reader,
        )
        for copy in copies
    )
    read = [[value_of(candidates_of(cell), THRESHOLD) for cell in row] for row in rows]
    values = [[max(meanings(value.text).values(), default=0) for value in row] for row in read]
    is_sure = [[not value.flags for value in row] for row in read]
    columns = groups(_column_keys(form))
    return sums_in(
        np.array(values), np.array(is_sure), [range(count), *(c.tolist() for c in columns)]
    )


def _column_keys(form: Template) -> Array:
    """Number the columns, in each of which the fields start about as far from the left."""
    lefts = form.areas[:, 0]
    starts = np.unique(lefts)
    starts = starts[np.diff(starts, prepend=-np.inf) > form.writing_height]
    return np.searchsorted(starts, lefts, "right")
