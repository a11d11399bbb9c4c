"""Entries: one number, word or phrase each, as ink that is ready to be put on a sheet."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

import cv2
import numpy as np
from PIL import Image, ImageDraw

from numerink.nn import Array
from numerink.numbers import DITTO, NO_VALUE, STRUCK, UNKNOWN, UNUSED, transcribed
from numerink.synth import strokes, texts, writing
from numerink.synth.hands import SIZE, Hand, Point, any_hand
from numerink.synth.legibility import points_in
from numerink.synth.materials import Materials, sized_font
from numerink.synth.rng import Rng
from numerink.synth.writing import HEIGHT, SIDE, TOP, set_line
from numerink.vision.ink import resized

REAL_SHARES = {"number": 0.25, "word": 0.5}
WIDE_GAP = 0.55  # In heights. The detector finds what stands further apart as pieces.
POOL_SIZE = 1500  # For each kind and length.


class Kind(Enum):
    NUMBER = auto()
    SPACED_NUMBER = auto()
    QUANTITY = auto()
    WORD = auto()
    GRADE = auto()
    STRUCK = auto()
    SCRIBBLE = auto()
    SIGN = auto()
    DITTO = auto()
    DASH = auto()
    DIGIT = auto()
    UNUSED = auto()
    PRINTED_DIGIT = auto()
    PRINTED_NUMBER = auto()
    PRINTED_WORDS = auto()


@dataclass(frozen=True)
class Entry:
    ink: Array
    """Bytes, with any ring or tick."""
    text: str
    """What the recogniser should give."""
    body: tuple[float, float, float, float]
    """The left, top, right and bottom of the writing itself, without tips and tails."""
    widest_gap: float
    """In heights of the body. Neighbours must stand further off than this."""
    is_handwritten: bool = True
    pieces: tuple[tuple[float, float], ...] = ((0, 1),)
    points: Sequence[Point] = ()
    """Where its separators are, in shares of the body's width and height."""

    @classmethod
    def of(cls, ink: Array, text: str, is_handwritten: bool = True) -> "Entry":
        """Measure the body of ink whose digits are about SIZE high."""
        strong = ink > ink.max() // 4
        columns, down = np.flatnonzero(strong.any(axis=0)), np.cumsum(strong.sum(axis=1))
        if not len(columns):
            return cls(ink, "", (0, 0, SIZE, SIZE), 0, is_handwritten)
        top, bottom = np.searchsorted(down, [0.015 * down[-1], 0.985 * down[-1]]).tolist()
        middle, half = (top + bottom + 1) / 2, max(bottom + 1 - top, 0.8 * SIZE) / 2
        body = float(columns[0]), middle - half, columns[-1] + 1.0, middle + half
        gap = np.diff(columns, prepend=columns[0]).max() / (2 * half)
        pieces = _pieces(strong, 2 * half) if text.isdigit() else ((0, 1),)
        points = points_in(strong, 2 * half) if set(text) & set(".,:") else np.empty((0, 2))
        points = (points - body[:2]) / (body[2] - body[0], 2 * half)
        return cls(ink, text, body, float(gap), is_handwritten, pieces, points.tolist())

    @property
    def aspect(self) -> float:
        left, top, right, bottom = self.body
        return (right - left) / (bottom - top)

    def trimmed(self) -> "Entry":
        x, y, width, height = cv2.boundingRect(self.ink)
        left, top, right, bottom = self.body
        ink = self.ink[y : y + max(1, height), x : x + max(1, width)].copy()
        return replace(self, ink=ink, body=(left - x, top - y, right - x, bottom - y))


def _pieces(strong: Array, height: float) -> tuple[tuple[float, float], ...]:
    """Part digits at their wide gaps. A closing point is no piece."""
    columns = np.flatnonzero(strong.any(axis=0))
    runs = np.split(columns, np.flatnonzero(np.diff(columns) > WIDE_GAP * height) + 1)
    runs = [run for run in runs if strong[:, run].any(axis=1).sum() > 0.4 * height] or [columns]
    ends = (np.array([(run[0], run[-1] + 1) for run in runs]) - columns[0]) / (np.ptp(columns) + 1)
    return tuple((start, end) for start, end in ends.tolist())


class EntryPool:
    """Hands out entries. Writing one takes longer than placing it, so a share are `reused`."""

    def __init__(self, materials: Materials, reused: float = 0) -> None:
        self.materials, self.reused = materials, reused
        self.kept: dict[tuple[Kind, int], list[Entry]] = defaultdict(list)

    def draw(self, kind: Kind, length: int, rng: Rng) -> Entry:
        """Return an entry of about `length` characters."""
        kept = self.kept[kind, length]
        # Only the digits are worth making afresh as often as was asked.
        reused = self.reused ** (0.2 if kind is Kind.PRINTED_WORDS else 1)
        if rng.happens(reused * min(1, len(kept) / 60)):
            return rng.choice(kept)
        entry = new_entry(kind, length, self.materials, rng).trimmed()
        rng.keep(entry, kept, POOL_SIZE)
        return entry


def new_entry(kind: Kind, length: int, materials: Materials, rng: Rng) -> Entry:
    if kind in (Kind.PRINTED_DIGIT, Kind.PRINTED_NUMBER, Kind.PRINTED_WORDS):
        return _printed(kind, length, materials, rng)
    hand = any_hand(materials, rng)
    ink, text = _real(kind, length, hand, rng) or _handwritten(kind, length, hand, rng)
    entry = Entry.of(
        writing.with_another_pen(writing.bent(ink, rng, rng.choice([0.3, 0.7, 1])), rng), text
    )
    if kind is Kind.NUMBER and rng.happens(0.08 if length > 2 else 0.17):
        _annotate(entry, hand, rng)
    elif kind is Kind.NUMBER and hand.is_hurried and rng.happens(0.02 if length > 2 else 0.2):
        _check_off(entry, hand, rng)
    return entry


def _handwritten(kind: Kind, length: int, hand: Hand, rng: Rng) -> tuple[Array, str]:
    gap = None
    match kind:
        case Kind.NUMBER:
            written = texts.number(rng, length)
        case Kind.SPACED_NUMBER:
            written, gap = texts.digits(rng, length), rng.scale(0.5, 1.8)
        case Kind.DIGIT:
            written = "1" if rng.happens(0.15) else texts.digits(rng, 1)
        case Kind.QUANTITY:
            written = texts.quantity(rng, length)
        case Kind.GRADE:
            written = rng.choice(texts.GRADES)
        case Kind.WORD:
            written = texts.word(rng, max(2, length), hand.materials.dictionary)
            gap = rng.gauss(0.03, 0.08)
        case Kind.STRUCK:
            line = set_line(texts.number(rng, length), hand, rng)
            writing.cross_out(line, hand, rng)
            return line.ink, STRUCK
        case Kind.SCRIBBLE:
            return writing.scribble(hand, rng, length).ink, UNKNOWN
        case Kind.SIGN:
            sign = rng.weighted({"tick": 6, "star": 1, "arrow": 1, "corner": 1})
            return set_line([sign], hand, rng).ink, UNKNOWN
        case Kind.UNUSED:
            return set_line([rng.weighted({"cross": 6, "star": 1})], hand, rng).ink, UNUSED
        case Kind.DITTO:
            return set_line(["ditto"], hand, rng).ink, DITTO
        case _:
            stroke = rng.weighted({"-": 5, "stroke": 1})
            longer = rng.scale(1, 4 if stroke == "-" else 2)
            return cv2.resize(set_line([stroke], hand, rng).ink, None, fx=longer, fy=1), NO_VALUE
    return set_line(written, hand, rng, gap).ink, transcribed(written)


def _real(kind: Kind, length: int, hand: Hand, rng: Rng) -> tuple[Array, str] | None:
    """Draw a string as somebody wrote it. A point may lead it, or join two of them."""
    name = kind.name.lower()
    if name not in hand.materials.strings or not rng.happens(REAL_SHARES[name]):
        return None
    source = rng.choice(hand.materials.strings[name])
    ink, text = min(rng.choices(source, k=6), key=lambda string: abs(len(string[1]) - length))
    if text.isdigit() and len(text) < 4 and rng.happens(0.15):
        point = set_line(".", hand, rng).ink[:, : rng.randint(0, 9) - SIDE]
        return np.pad(np.hstack([point, _on_line(ink)]), [(0, 0), (0, SIDE)]), "." + text
    if text.isdigit() and len(text) < length:
        # Neighbours in a set are mostly by one writer.
        place = rng.randrange(len(source) - 1)
        (first, whole), (second, decimals) = source[place : place + 2]
        if (whole + decimals).isdigit() and len(whole + decimals) <= length + 1:
            separator = rng.choice("..,")
            between = set_line(separator, hand, rng).ink
            room = rng.randint(0, 5)
            parts = [_on_line(first), between[:, SIDE - room : room - SIDE], _on_line(second)]
            return np.pad(np.hstack(parts), [(0, 0), (SIDE, SIDE)]), whole + separator + decimals
    return np.pad(_on_line(ink), [(0, 0), (SIDE, SIDE)]), transcribed(text)


def _on_line(ink: Array) -> Array:
    ink = resized(ink, min(1, HEIGHT / len(ink)))
    above = (HEIGHT - len(ink)) // 2
    return np.pad(ink, [(above, HEIGHT - len(ink) - above), (0, 0)])


def _printed(kind: Kind, length: int, materials: Materials, rng: Rng) -> Entry:
    path = rng.choice(materials.fonts)
    if kind is Kind.PRINTED_DIGIT:
        written = texts.digits(rng, 1)
    elif kind is Kind.PRINTED_NUMBER:
        form = rng.weighted({texts.digits: 5, texts.number: 3, texts.joined: 1.5 * (length > 2)})
        written = form(rng, length)
    elif materials.other_scripts and rng.happens(0.12):
        path, characters = rng.choice(materials.other_scripts)
        written = "".join(rng.choices(characters, k=max(2, length // 2)))
    else:
        written = texts.phrase(rng, length, materials.dictionary)
        path = path if written.isascii() else rng.choice(materials.fonts[:8])
    font = sized_font(path, SIZE)
    picture = Image.new("L", (round(font.getlength(written)) + SIDE, HEIGHT))
    ImageDraw.Draw(picture).text((SIDE // 2, TOP + SIZE), written, 255, font, anchor="ls")
    return Entry.of(np.array(picture), transcribed(written), is_handwritten=False)


def _annotate(entry: Entry, hand: Hand, rng: Rng) -> None:
    """Add what markers draw round a number, and which does not change it."""
    left, top, right, bottom = entry.body
    centre, half = np.array([[left + right, top + bottom], [right - left, bottom - top]]) / 2
    match rng.weighted({"ring": 3, "tick": 5.5, "underline": 3, "degree": 1.8}):
        case "ring":
            angles = rng.uniform(0, 7) + np.linspace(0, rng.uniform(5.8, 7.2), 10)
            radii = half * 1.15 + rng.uniform(3, 9) + rng.arrays.normal(0, 1, (10, 2))
            paths = [strokes.curve(centre + radii * np.c_[np.cos(angles), np.sin(angles)])]
        case "tick":
            start = np.array([rng.uniform(left - 14, right - 4), bottom + rng.uniform(-12, 10)])
            end = np.array([right + rng.uniform(0, 30), rng.uniform(top - 24, bottom - 8)])
            hook = start - rng.arrays.uniform(0, 9, 2)
            bow = (start + end) / 2 + rng.arrays.normal(0, 2.5, 2)
            paths = [strokes.curve(np.array([hook, start, start, bow, end]))]
        case "underline":
            levels = bottom + rng.uniform(1, 7) + 5 * np.arange(rng.choice([1, 1, 2]))
            ends = np.array([left - rng.uniform(0, 12), right + rng.uniform(0, 12)])
            paths = [np.c_[ends, level + rng.arrays.normal(0, 1.5, 2)] for level in levels]
        case _:
            angles = np.linspace(0, 6.3, 9)
            radius, x, y = rng.uniform(2, 4), right + rng.uniform(6, 11), top + rng.uniform(-3, 3)
            paths = [np.c_[x + radius * np.cos(angles), y + radius * np.sin(angles)]]
    drawn = np.zeros_like(entry.ink)
    strokes.draw(drawn, paths, min(hand.pen, 2.6), min(1, rng.uniform(0.5, 1.3)))
    np.maximum(entry.ink, drawn, out=entry.ink)


def _check_off(entry: Entry, hand: Hand, rng: Rng) -> None:
    """Add the steep flick or two with which a checker goes through the last digits of a mark."""
    _, _, right, bottom = entry.body
    drawn, angle = np.zeros_like(entry.ink), rng.uniform(0.45, 1.05)
    start = np.array([right + rng.uniform(-0.9, 0.15) * SIZE, bottom + rng.uniform(-6, 9)])
    for _ in range(rng.choice([1, 1, 2])):
        reach = rng.uniform(0.9, 2) * SIZE * np.array([np.cos(angle), -np.sin(angle)])
        hook = start - rng.arrays.uniform(0, 7, 2) * rng.happens(0.6)
        bow = start + reach / 2 + rng.arrays.normal(1, 1.5, 2)
        path = strokes.curve(np.array([hook, start, start, bow, start + reach]))
        strokes.draw(drawn, [path], min(hand.pen, 2.2), rng.uniform(0.45, 1))
        start += rng.uniform(4, 10), rng.uniform(-2, 5)
    np.maximum(entry.ink, drawn, out=entry.ink)
