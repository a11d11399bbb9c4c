"""Composed fields: a picture such as a camera takes of one number or cell, with its text."""

from itertools import pairwise

import cv2
import numpy as np

from numerink.nn import Array
from numerink.reader.alphabet import FOREIGN, ONE_WAY_UP, STRUCK, digits_of
from numerink.reader.compose import paper, strokes, texts, writing
from numerink.reader.compose.chance import Chance
from numerink.reader.compose.hands import SIZE, Hand, any_hand
from numerink.reader.compose.materials import Materials
from numerink.reader.compose.writing import TOP, Line, set_line
from numerink.vision.ink import Grey

KINDS = {
    "number": 79, "boxed": 2.5, "word": 7, "mixed": 3.5, "struck": 1.5, "scribble": 1,
    "sign": 0.8, "dash": 1, "blank": 2.7, "turned": 1.5,
}  # fmt: skip


def compose_field(materials: Materials, chance: Chance, length: int) -> tuple[Grey, str]:
    """A field of any kind with about `length` characters, and what the reader should spell."""
    (kind,) = chance.choices(list(KINDS), list(KINDS.values()))
    hand = any_hand(materials, chance, printed_share=0.5 if kind == "word" else 0.11)
    line, text = _line_of(kind, hand, chance, length)
    ink = (
        line.ink
        if kind == "boxed"
        else writing.bent(line.ink, chance, 0.15 if hand.is_printed else 1)
    )
    ink = writing.with_another_pen(ink, hand, chance)
    if kind == "boxed":
        ink = np.maximum(ink, _boxes(line, chance))
    scene = _framed(ink, chance) * (kind != "blank")
    if chance.happens(0.15):
        _add_neighbour(scene, hand, chance)
    # Beside a fine pen, print of the same darkness would leave nothing to read.
    boldness = float(cv2.blur(ink, (5, 5)).max())
    printing = paper.printing(scene.shape, SIZE, chance) * boldness * chance.scale(0.55, 1.2)
    scene = scene + printing * (1 - np.minimum(scene, 1))
    return paper.photograph(scene, min(1, chance.scale(0.48, 1.6)), chance), text


def _line_of(kind: str, hand: Hand, chance: Chance, length: int) -> tuple[Line, str]:
    # A printed slash is as upright as a handwritten 1, so it takes many to tell them apart.
    is_joined = hand.is_printed and chance.happens(0.4)
    number = (texts.joined if is_joined else texts.number)(chance, length)
    match kind:
        case "boxed":
            digits = digits_of(number)
            return set_line(digits, hand, chance, gap=chance.uniform(0.45, 0.9)), digits
        case "word":
            length += chance.randint(0, 2)
            if hand.is_printed:
                gap = chance.scale(0.04, 0.2)
                return set_line(texts.heading(chance, length), hand, chance, gap), FOREIGN
            gap = chance.gauss(0.03, 0.08)
            return set_line(texts.word(chance, length), hand, chance, gap), FOREIGN
        case "mixed":
            number = texts.number(chance, max(1, length - 1)).rstrip(".,-=")
            if chance.happens(0.35):
                return set_line(
                    chance.choice(texts.PREFIXES) + number, hand, chance
                ), FOREIGN + number
            unit = chance.choice([unit for unit in texts.UNITS if unit != "g" or hand.is_printed])
            return set_line(number + unit, hand, chance), number + FOREIGN
        case "struck":
            line = set_line(number, hand, chance)
            writing.cross_out(line, hand, chance)
            return line, STRUCK
        case "scribble":
            return writing.scribble(hand, chance, length), FOREIGN
        case "sign":
            return set_line(
                [chance.choice(["tick", "cross", "star", "arrow", "corner"])], hand, chance
            ), FOREIGN
        case "dash":
            line = set_line("-", hand, chance)
            longer = chance.scale(1, 4)
            return Line(cv2.resize(line.ink, None, fx=longer, fy=1), line.spans), "-"
        case "turned":
            return _turned(hand, chance, length), FOREIGN
    return set_line(number, hand, chance), "" if kind == "blank" else number


def _turned(hand: Hand, chance: Chance, length: int) -> Line:
    """Digits upside down or on their side, by which the reader tells how a page lies."""
    if chance.happens(0.6):
        line = set_line(
            chance.choices(ONE_WAY_UP[1:3] + ONE_WAY_UP[4:], k=min(length, 3)), hand, chance
        )
        return Line(line.ink[::-1, ::-1].copy(), line.spans)
    line = set_line(chance.choice(ONE_WAY_UP + "689"), hand, chance)
    square = cv2.copyMakeBorder(line.ink, 0, 0, 30, 30, cv2.BORDER_CONSTANT)
    start = (square.shape[1] - len(square)) // 2
    return Line(
        np.rot90(square[:, start : start + len(square)], chance.choice([1, 3])).copy(), line.spans
    )


def _boxes(line: Line, chance: Chance) -> Array:
    """A box round each digit, or the teeth of a comb between them."""
    starts, ends = np.array(line.spans).T
    walls = [starts[0] - 7, *((starts[1:] + ends[:-1]) / 2), ends[-1] + 7]
    top, bottom = TOP - chance.uniform(3, 10), TOP + SIZE + chance.uniform(3, 10)
    apart, is_comb = chance.choice([0, 0, 2.5]), chance.happens(0.2)
    top = bottom - 0.4 * SIZE if is_comb else top
    paths = []
    for wall, next_wall in pairwise(walls):
        left, right = wall + apart, next_wall - apart
        corners = [[left, top], [left, bottom], [right, bottom], [right, top]]
        paths.append(np.array(corners if is_comb else [*corners, corners[0]]))
    boxes = np.zeros_like(line.ink)
    strokes.draw(boxes, paths, chance.choice([1, 1, 2]))
    return boxes * np.float32(chance.scale(0.25, 1) / 255)


def _framed(ink: Array, chance: Chance) -> Array:
    """Cropped close, as a page finder does, or with the uneven room of a cell."""
    x, y, width, height = cv2.boundingRect((ink > 0.15).astype(np.uint8))
    top, bottom = min(y, TOP + 4), max(y + height, TOP + SIZE - 4)
    room = chance.choice([0.15, 0.3, 0.3, 0.85, 0.85])
    above, below = (round(SIZE * chance.uniform(-0.08, room)) for _ in range(2))
    before, after = (round(SIZE * chance.uniform(0, 0.2 + 1.3 * room)) for _ in range(2))
    padded = np.pad(ink, 2 * SIZE)
    top, bottom, x = top + 2 * SIZE, bottom + 2 * SIZE, x + 2 * SIZE
    return padded[top - above : bottom + below, x - before : x + width + after]


def _add_neighbour(scene: Array, hand: Hand, chance: Chance) -> None:
    """The tips of the line above or below, or writing that shows through from the back."""
    other = set_line(texts.number(chance, 4), hand, chance).ink[TOP : TOP + SIZE] * np.float32(
        1 / 255
    )
    other = np.roll(other, chance.randrange(60), axis=1)[:, : scene.shape[1]]
    tips, side = chance.randint(2, 6), chance.random()
    if side < 0.35:
        other, top = other[-tips:], 0
    elif side < 0.7:
        other, top = other[:tips], len(scene) - tips
    else:
        other = cv2.blur(other[: len(scene), ::-1], (4, 4)) * chance.uniform(0.08, 0.28)
        top = chance.randint(0, len(scene) - len(other))
    spot = scene[top : top + len(other), : other.shape[1]]
    np.maximum(spot, other, out=spot)
