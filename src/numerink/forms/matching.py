"""Whether a page is a copy of a form, and which of its fields can be trusted to be in view."""

from dataclasses import dataclass, replace

import numpy as np

from numerink.errors import InputError
from numerink.forms.aligning import Aligned, alignments
from numerink.forms.areas import OUTWARDS, corners_round, distances_between, part_of, share_within
from numerink.forms.landmarks import FAINTEST_RIDGE, PIECE, ridges_of
from numerink.forms.template import Template
from numerink.forms.warp import Warp
from numerink.vision.boxes import X
from numerink.vision.ink import Array, Grey

SAME, SURELY_SAME = 0.72, 0.85  # Correlations of a word with the page.
SLIGHTLY_WORSE, CLEARLY_WORSE = 0.06, 0.17
# Another letter is so far from a perfect correlation, and so many times further than most are.
OTHER_LETTER, UNUSUAL = 0.1, 6
ADDED_LETTER = 0.55  # So much contrast after a word, as a share of its own, is a letter.
FADED = 0.25  # Print with less than this share of its usual contrast is out of sight.
EXPOSED, BURNT_OUT = 225, 250  # Levels of grey.
FARTHEST_MOVE = 12  # In heights of the writing.
LEAST_SHARED = 0.4  # Of the words in sight. Others may be filled in, or printed for each copy.
LEAST_FRAME = 0.75  # Of the ruling lines round a field.
TROUBLED = 0.15  # A page that lacks the frames of so many fields may be badly fitted.
GOOD_ENOUGH = 0.7  # With this share of its fields in order, no better fit is looked for.
REMEDY = "take the page out, or photograph it again"


@dataclass(frozen=True)
class Match:
    warp: Warp
    ink: Grey
    """The page's, in the form's pixels."""
    contrast: float
    """How much darker its print is than the form's."""
    is_same: Array
    """For each of the form's words, whether the page has it."""
    is_hidden: Array
    """For each field, whether some of it is out of sight."""
    is_relabelled: Array
    """For each field, whether its label says something else or stands elsewhere."""
    is_retitled: bool

    def against(self, own: Template, other: Template) -> "Match":
        """Return the match with another picture of the form, in the same pixels."""
        words = own.words[self.is_same]
        contrasts = words.contrasts(self.ink) / words.contrasts(other.ink)
        return replace(self, contrast=float(np.median(contrasts)))

    @property
    def in_order(self) -> float:
        is_doubtful = self.is_hidden | self.is_relabelled
        return 1 - int(is_doubtful.sum()) / max(1, len(is_doubtful))


def matched(template: Template, photo: Grey) -> Match:
    """Return the best alignment of a photo to a form, or raise an InputError if it is another."""
    best, problem = None, "the form is not found here"
    for aligned in alignments(template, photo):
        match = _judged(template, aligned, photo.shape[::-1])
        if match and (match.is_relabelled.sum() > len(template.areas) / 2 or not match.in_order):
            problem = "the labels or boxes are not where the form has them"
        elif match and (not best or match.in_order > best.in_order):
            best = match
        if best and best.in_order >= GOOD_ENOUGH:
            break
    if not best:
        raise InputError(f"{problem}; {REMEDY}")
    return best


def _judged(template: Template, aligned: Aligned, photo_size: tuple[int, ...]) -> Match | None:
    """Judge each field under one alignment. Return None if the page has other words."""
    (warp, grey, ink), areas, size = aligned, template.areas, template.writing_height

    def are_on_photo(rectangles: Array) -> Array:
        seen = warp(corners_round(rectangles))
        return np.asarray(((seen >= 0) & (seen <= photo_size)).all(axis=(1, 2)))

    words = template.words
    is_there = are_on_photo(words.rectangles)
    likeness = is_there * words.search(ink, 3).strengths
    if (is_same := likeness > SAME).sum() < max(2, 0.1 * len(is_same)):
        return None
    contrasts = words.contrasts(ink) / words.contrasts(template.ink)
    contrast = float(np.median(contrasts[is_same]))
    is_in_sight = is_there & (contrasts > FADED * contrast)
    is_other = is_in_sight & ~is_same
    if is_same.sum() < LEAST_SHARED * (is_same | is_other).sum():
        return None

    frame, (labels, _) = _share_of_frame(template, ink), template.labels
    is_lost = np.where(np.isnan(frame), (labels >= 0) & ~is_same[labels], frame < LEAST_FRAME)
    is_whole = are_on_photo(areas - 0.15 * size * OUTWARDS)
    has_glare = np.array([_has_glare(part_of(grey, area), size) for area in areas], bool)
    is_troubled = (is_lost & is_whole).sum() > TROUBLED * is_whole.sum()
    is_relabelled = _are_relabelled(template, ink, likeness, is_other, is_troubled)
    is_reworded = _are_reworded(template, ink, is_in_sight)
    is_relabelled = (is_relabelled | template.whole_labels @ is_reworded) & is_whole
    is_untitled = (template.title & is_there).any() and not (template.title & is_in_sight).any()
    is_retitled = bool(is_untitled or (template.title & (is_reworded | is_other)).any())
    is_hidden = is_lost | has_glare | ~is_whole
    return Match(warp, ink, contrast, is_same, is_hidden, is_relabelled, is_retitled)


def _are_relabelled(
    template: Template, ink: Grey, likeness: Array, is_other: Array, is_troubled: bool
) -> Array:
    """Tell the fields whose label says something else, or whose label or heading has moved."""
    words, (labels, headings) = template.words, template.labels
    # Two short words can be much alike, so a label must match as well as the page's print does.
    usual = np.median(likeness[likeness > SAME])
    is_wanted = np.isin(np.arange(len(likeness)), template.labels) & words.are_telling
    is_wanted &= likeness < usual - SLIGHTLY_WORSE
    is_other = is_other | (likeness > SAME) & (likeness < usual - CLEARLY_WORSE)
    has_moved = np.zeros_like(is_wanted)
    has_moved[is_wanted] = _have_moved(template, ink, is_wanted, likeness[is_wanted])
    is_changed = has_moved | (is_other & words.are_telling & template.are_bold)
    is_relabelled = (labels >= 0) & is_changed[labels] | (headings >= 0) & has_moved[headings]
    if is_troubled or has_moved.any():
        # The page may be another edition, or fitted a row out, so each field needs a witness.
        nearest = distances_between(template.areas, words.rectangles).argmin(axis=1)
        is_relabelled |= likeness[np.where(labels >= 0, labels, nearest)] < SURELY_SAME
    return np.asarray(is_relabelled)


def _are_reworded(template: Template, ink: Grey, is_in_sight: Array) -> Array:
    """Tell the words of labels and title that differ, if only as `Test 1` does from `Test 5`."""
    is_changed = template.whole_labels.any(axis=0) | template.title
    is_changed &= is_in_sight & template.are_bold
    if is_changed.any():
        words = template.words[is_changed]
        placed = words.shifted(words.search(ink, 3).offsets)
        letters = placed.letters(ink)
        limit = max(OTHER_LETTER, UNUSUAL * (1 - np.median(np.concatenate(letters))))
        is_last = words.continuations(template.ink) < ADDED_LETTER / 3
        is_longer = is_last & (placed.continuations(ink) > ADDED_LETTER)
        is_longer &= ~share_within(words.next_places, template.areas).any(axis=1)
        is_changed[is_changed.copy()] = is_longer | [1 - own.min() > limit for own in letters]
    return np.asarray(is_changed)


def _have_moved(template: Template, ink: Grey, which: Array, in_place: Array) -> Array:
    """Tell which of some words the page has in a place where the form does not."""
    words = template.words[which]
    likeness, offsets = words.search(ink, round(FARTHEST_MOVE * template.writing_height))
    own = words.shifted(offsets).search(template.ink, 3).strengths
    return np.asarray(
        likeness > np.maximum(SURELY_SAME, np.maximum(own, in_place) + SLIGHTLY_WORSE)
    )


def _has_glare(field: Grey, size: float) -> bool:
    """Tell whether a spot that could hide a digit is burnt out, on paper that is not."""
    return bool(np.median(field) < EXPOSED and np.count_nonzero(field > BURNT_OUT) > size**2 / 2)


def _share_of_frame(template: Template, ink: Grey) -> Array:
    """Return how much of the ruling round each field the page shows, or NaN where there is none."""
    counts = np.zeros((2, 2, len(template.areas)))
    for axis, pieces in enumerate(template.pieces):
        if not len(pieces.points):
            continue
        strengths = pieces.search(ridges_of(ink, axis), 3).strengths
        shares = strengths / pieces.strengths
        is_seen = (strengths > FAINTEST_RIDGE) & (shares > FADED * np.quantile(shares, 0.6))
        level, along = pieces.points[:, axis], pieces.points[:, 1 - axis]
        edges, ends = template.areas[:, axis::2, None], template.areas[:, 1 - axis :: 2, None]
        is_on = np.abs(level - edges).min(axis=1) < 0.35 * template.writing_height
        is_on &= (along > ends[:, 0] - PIECE / 4) & (along < ends[:, 1] + PIECE / 4)
        counts[axis] = (is_on & is_seen).sum(axis=1), is_on.sum(axis=1)
    seen, whole = counts.sum(axis=0)
    # A box that has moved along its row still has a line above and below it.
    has_no_walls = (counts[X, 0] == 0) & (counts[X, 1] > 1)
    return np.where(whole > 1, seen * ~has_no_walls / np.maximum(whole, 1), np.nan)
