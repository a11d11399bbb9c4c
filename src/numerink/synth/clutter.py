"""Everything in a picture that is neither writing nor a ruling line."""

import cv2
import numpy as np

from numerink.nn import Array
from numerink.synth import strokes
from numerink.synth.entries import Kind
from numerink.synth.materials import Materials
from numerink.synth.rng import Rng
from numerink.synth.sheet import BLACK, PRINTS, Area, Colour, Pen, RuleStyle, Sheet

PAPERS = {
    (240, 240, 238): 60, (235, 225, 195): 12, (165, 215, 175): 3, (228, 220, 110): 3,
    (235, 190, 200): 2, (180, 205, 235): 3, (200, 170, 125): 2, (200, 60, 55): 1, (35, 50, 42): 2,
    (20, 20, 24): 1,
}  # fmt: skip
DESKS = (
    (150, 105, 65),
    (85, 50, 25),
    (200, 180, 150),
    (25, 25, 28),
    (130, 130, 135),
    (215, 215, 210),
)
SURFACES = {
    "wood": 3, "stone": 2, "cloth": 2.5, "plain": 1, "things": 2, "photo": 3, "bilevel": 2.5,
}  # fmt: skip
STAMPS = (90, 60, 170), (40, 70, 170), (190, 50, 60), (60, 60, 70)
SQUARES = {(0.25, 0.8): 1, (0.8, 2): 2}  # Their sides, in heights of the writing.
SKINS = (225, 175, 150), (175, 120, 90), (105, 70, 50)


def desk(shape: tuple[int, int], materials: Materials, rng: Rng) -> Array:
    """Draw wood, stone, cloth, a plain surface, a jumble of things, or part of a photograph."""
    kind = rng.weighted(SURFACES)
    if kind == "bilevel":
        return cv2.cvtColor(_screen_or_speckle(shape, rng), cv2.COLOR_GRAY2RGB)
    if kind == "photo" and materials.photographs:
        photograph = rng.choice(materials.photographs)
        side = round(min(photograph.shape[:2]) * rng.scale(0.2, 1))
        top, left = (rng.randint(0, length - side) for length in photograph.shape[:2])
        part = photograph[top : top + side, left : left + side, rng.sample(range(3), 3)]
        return cv2.resize(np.ascontiguousarray(part), shape[::-1])
    if kind == "wood":
        streaks = cv2.resize(rng.clouds((shape[0], 12), rng.scale(1, 4)), shape[::-1])
        rings = np.sin(
            rng.clouds(shape, 200) * rng.uniform(5, 60)
            + np.arange(shape[0])[:, None] / rng.scale(1, 8)
        )
        texture: Array = streaks + rng.uniform(0, 0.4) * rings
        texture = cv2.resize(texture.T, shape[::-1]) if rng.happens(0.5) else texture
    elif kind == "stone":
        grains = rng.clouds(shape, rng.scale(1.5, 7)) + rng.clouds(shape, rng.scale(4, 25))
        texture = np.clip((grains - 1) * rng.scale(1, 8), -0.7, 0.7) + 0.5
    elif kind == "cloth" and rng.happens(0.5):  # Linen: short threads both ways.
        threads = [
            cv2.resize(rng.clouds((side, 24), rng.scale(1, 2.5)), (other, side))
            for side, other in (shape, shape[::-1])
        ]
        texture = 1.5 * np.maximum(threads[0], threads[1].T) ** 4
    elif kind == "cloth":
        texture = pattern(shape, rng.scale(15, 120), rng)
    else:
        texture = 0.4 + 0.2 * rng.clouds(shape, 60)
    shades = np.asarray(1 + rng.scale(0.15, 1.3) * (texture - 0.5), np.float32)
    colour = rng.choice(DESKS) if rng.happens(0.75) else _any_colour(rng)
    picture = cv2.merge([cv2.convertScaleAbs(shades, alpha=level) for level in colour])
    for _ in range(rng.randint(3, 25) if kind == "things" else rng.choice([0, 0, 2])):
        points = rng.arrays.normal(0, rng.scale(8, 120), (rng.randint(3, 7), 2))
        outline = strokes.curve(points) if rng.happens(0.6) else points
        path = [(outline + rng.arrays.uniform(0, shape[::-1])).astype(np.int32)]
        if rng.happens(0.6):
            cv2.fillPoly(picture, path, _any_colour(rng), cv2.LINE_AA)
        else:
            cv2.polylines(picture, path, False, _any_colour(rng), rng.randint(2, 9), cv2.LINE_AA)
    return picture


def _screen_or_speckle(shape: tuple[int, int], rng: Rng) -> Array:
    """Draw what a black-and-white copier makes of grey: a screen of dots, or blots at random."""
    if rng.happens(0.5):
        y, x = np.indices(shape, np.float32) * (2 * np.pi / rng.scale(2.5, 40))
        angle = rng.choice([0, np.pi / 4, rng.uniform(0, np.pi)])
        cos, sin = float(np.cos(angle)), float(np.sin(angle))
        level: Array = (np.sin(cos * x + sin * y) + np.sin(cos * y - sin * x)) / 3.4
    else:
        level = rng.arrays.standard_normal(shape, np.float32)
        level = cv2.GaussianBlur(level, (0, 0), rng.scale(0.5, 4))
        level = level / (3.5 * level.std())
    level += rng.uniform(0, 0.4) + rng.scale(0.01, 0.5) * (rng.clouds(shape, 90) - 0.5)
    return np.asarray(cv2.convertScaleAbs(np.clip(0.5 + rng.scale(2, 20) * level, 0, 1), alpha=250))


def _any_colour(rng: Rng) -> Colour:
    level = rng.uniform(20, 230)
    red, green, blue = np.clip(rng.arrays.normal(level, 45, 3), 0, 255).tolist()
    return red, green, blue


def pattern(shape: tuple[int, ...], size: float, rng: Rng) -> Array:
    """Draw hatching, waves, a mesh or a halftone screen, from 0 to 1."""
    y, x = (np.arange(side, dtype=np.float32) for side in shape)
    period, angle = max(2.5, size * rng.scale(0.1, 0.5)), rng.uniform(0, np.pi)
    waviness = rng.choice([0, 0, 0.3, 1, 2]) * size
    layers = []
    for turn in (0, rng.choice([np.pi / 2, rng.uniform(0.6, 1.6)]))[: rng.randint(1, 2)]:
        bend = cv2.blur(rng.clouds(shape, 2 * size), (21, 21)) * waviness if waviness else 0
        distance = x * float(np.cos(angle + turn)) + y[:, None] * float(np.sin(angle + turn)) + bend
        layers.append(np.maximum(np.sin(distance * (2 * np.pi / period)), 0) ** 2)
    merge = np.minimum if rng.happens(0.4) else np.maximum
    return np.asarray(merge(layers[0], layers[-1]), np.float32)


def mark_paper(sheet: Sheet, paper: Area) -> None:
    """Give the bare paper its lines, squares, watermarks or show-through."""
    rng = sheet.rng
    left, top = max(0, round(paper.left)), max(0, round(paper.top))
    shape = sheet.picture[top : round(paper.bottom), left : round(paper.right)].shape[:2]
    if min(shape) < 8:
        return
    ink: Array = np.zeros(shape, np.uint8)
    colour = sheet.varied(
        rng.choice([(70, 120, 200), (90, 90, 110), (110, 100, 170), (70, 150, 130)])
    )
    match rng.weighted(
        {"plain": 51, "lines": 10, "squares": 17, "dots": 1, "pattern": 8, "watermark": 13}
    ):
        case "lines" | "squares" as kind:
            pitch = sheet.size * (
                rng.uniform(1.3, 2.6) if kind == "lines" else rng.scale(*rng.weighted(SQUARES))
            )
            pitch, fifths = max(3.0, pitch), pitch < 0.5 * sheet.size
            for view in (ink, ink.T)[: 1 + (kind == "squares")]:
                places = np.arange(rng.uniform(0, pitch), len(view), pitch).astype(int)
                view[places] = 150 if fifths else 255
                view[places[::5]] = 255
            ink = cv2.blur(ink, (2, 2)) if sheet.size > 22 or rng.happens(0.4) else ink
            sheet.blend(ink, left, top, Pen(colour, rng.scale(0.12, 0.85)))
        case "dots":
            step = max(4, round(sheet.size * rng.uniform(0.8, 1.5)))
            ink[::step, ::step] = 255
            sheet.blend(cv2.dilate(ink, np.ones((2, 2), np.uint8)), left, top, Pen(colour, 0.6))
        case "pattern":
            ink = cv2.convertScaleAbs(pattern(shape, sheet.size, rng), alpha=255)
            sheet.blend(ink, left, top, Pen(rng.choice([colour, BLACK]), rng.scale(0.07, 0.4)))
        case "watermark":
            _watermark(sheet, ink)
            colour = sheet.varied(rng.choice([colour, BLACK, (200, 60, 70), (235, 130, 40)]))
            sheet.blend(ink, left, top, Pen(colour, rng.scale(0.08, 0.35)))
    if rng.happens(0.12):
        _show_through(sheet, paper)


def _watermark(sheet: Sheet, ink: Array) -> None:
    """Draw large printed words or figures, often slanting, or a seal."""
    rng = sheet.rng
    for _ in range(rng.randint(1, 4)):
        centre = rng.uniform(0, ink.shape[1]), rng.uniform(0, ink.shape[0])
        if rng.happens(0.25):
            for _ in range(3):
                radius, thickness = sheet.size * rng.uniform(2, 9), sheet.size * rng.scale(0.1, 0.8)
                cv2.circle(
                    ink, [round(x) for x in centre], round(radius), 255, max(1, round(thickness))
                )
        words = sheet.draw_entry(rng.choice([Kind.PRINTED_WORDS, Kind.PRINTED_NUMBER]), 8).ink
        scale = sheet.size * rng.scale(1.8, 8) / len(words)
        if rng.happens(0.4):
            words = _seal(sheet)
            scale = sheet.size * rng.scale(5, 16) / len(words)
        middle = words.shape[1] / 2, words.shape[0] / 2
        move = cv2.getRotationMatrix2D(middle, rng.choice([0, rng.uniform(-60, 60)]), scale)
        move[:, 2] += np.subtract(centre, middle)
        np.maximum(ink, cv2.warpAffine(words, move, ink.shape[::-1]), out=ink)


def _seal(sheet: Sheet) -> Array:
    """Draw an emblem within rings of lettering and of dashes."""
    rng, polar = sheet.rng, np.zeros((400, 100), np.uint8)
    lettering = np.hstack(
        [cv2.resize(sheet.draw_entry(Kind.PRINTED_WORDS, 8).ink, (100, 16)) for _ in range(4)]
    )
    polar[:, 74:90] = lettering[::-1].T
    polar[:, 95:98] = 255
    polar[np.arange(400) % rng.randint(6, 20) < 4, rng.randint(55, 65) : 69] = 255
    polar[:, :50] = 255 * (rng.clouds((400, 50), 25) > rng.uniform(0.5, 0.7))
    flags = cv2.WARP_INVERSE_MAP | cv2.WARP_FILL_OUTLIERS | cv2.INTER_LINEAR
    return cv2.warpPolar(polar, (200, 200), (100, 100), 100, flags)


def _show_through(sheet: Sheet, paper: Area) -> None:
    rng = sheet.rng
    pen = Pen(sheet.pen.colour, sheet.pen.opacity * rng.scale(0.05, 0.22))
    kind = rng.choice([Kind.NUMBER, Kind.WORD, Kind.PRINTED_WORDS])
    for _ in range(rng.randint(3, 20)):
        ink = sheet.draw_entry(kind, rng.choice([3, 4, 6, 8])).ink[:, ::-1]
        ink = cv2.resize(
            cv2.blur(np.pad(ink, 3), (4, 4)), None, fx=sheet.size / 28, fy=sheet.size / 28
        )
        x, y = (
            rng.uniform(max(0, paper.left), sheet.extent.right),
            rng.uniform(max(0, paper.top), sheet.extent.bottom),
        )
        sheet.blend(
            ink[: max(1, round(paper.bottom - y)), : max(1, round(paper.right - x))],
            round(x),
            round(y),
            pen,
        )


def add_objects(sheet: Sheet) -> None:
    """Put down logos, bar codes, punched holes and fingers, and keep writing off them."""
    rng = sheet.rng
    if rng.happens(0.04):
        _binding(sheet)
    while rng.happens(0.17):
        kind = rng.weighted({"logo": 3, "code": 2, "hole": 2, "finger": 1.5, "picture": 1.6})
        side = max(
            6, round(sheet.size * (rng.scale(0.7, 2) if kind == "hole" else rng.scale(1.5, 6)))
        )
        ink: Array = np.zeros((side, side), np.uint8)
        pen = Pen(sheet.varied(rng.weighted(PRINTS)))
        if kind == "code":
            cells = rng.arrays.integers(0, 2, (rng.choice([1, 21]), rng.randint(21, 45)), np.uint8)
            ink = cv2.resize(
                255 * np.kron(cells, np.ones((4, 4), np.uint8)),
                ink.shape,
                interpolation=cv2.INTER_AREA,
            )
        elif kind == "picture" and rng.happens(0.4):  # What has been pixelated.
            tiles = rng.arrays.integers(0, 200, (rng.randint(2, 5),) * 2, np.uint8)
            ink = cv2.resize(
                np.tile(tiles, (1, 2)), (2 * side, side), interpolation=cv2.INTER_NEAREST
            )
        elif kind == "picture":
            ink = cv2.convertScaleAbs(
                np.clip(rng.clouds(ink.shape, side / 6) * 6 - 2.5, 0, 1), alpha=255
            )
        elif kind == "logo":
            for _ in range(rng.randint(2, 6)):
                outline = strokes.curve(rng.arrays.uniform(0, side, (rng.randint(3, 7), 2)))
                cv2.fillPoly(
                    ink, [outline.astype(np.int32)], rng.choice([255, 255, 120, 0]), cv2.LINE_AA
                )
            cv2.circle(ink, (side // 2,) * 2, side // 2 - 2, 255 * rng.happens(0.5), 2, cv2.LINE_AA)
        else:
            cv2.circle(ink, (side // 2,) * 2, side // 2 - 1, 255, -1, cv2.LINE_AA)
        if kind == "finger":
            ink = cv2.blur(
                cv2.resize(ink, None, fx=rng.uniform(1, 2), fy=rng.uniform(1, 3)), (3, 3)
            )
            pen = Pen(sheet.varied(rng.choice(SKINS)))
        x, y = (round(rng.uniform(-side / 2, end)) for end in sheet.extent[2:])
        sheet.blend(ink, x, y, pen)
        sheet.taken.append(Area(x, y, x + ink.shape[1], y + ink.shape[0]))


def _binding(sheet: Sheet) -> None:
    """Draw a notebook's spiral, or a row of perforations, along the sheet."""
    rng = sheet.rng
    pitch = max(4, sheet.size * rng.scale(0.3, 2))
    half, slant = pitch * rng.scale(0.15, 1.2), rng.gauss(0, 0.15) * pitch
    is_across, middle = rng.happens(0.4), rng.uniform(0, min(sheet.extent[2:]))
    steps = np.arange(0, max(sheet.extent[2:]), pitch)
    wires = [np.array([(middle - half, at), (middle + half, at + slant)]) for at in steps]
    order, pen = -1 if is_across else 1, Pen(sheet.varied(rng.choice(DESKS[1::2])))
    sheet.stroke([wire[:, ::order] for wire in wires], pen, pitch * rng.uniform(0.15, 0.5))
    (left, top), (right, bottom) = np.array([(middle - half, 0), (middle + half, 1e4)])[:, ::order]
    sheet.taken.append(Area(left, top, right, bottom))


def wear(sheet: Sheet) -> None:
    """Add what befalls a finished page: stamps, stains, folds, stray strokes and specks."""
    rng, shape = sheet.rng, sheet.picture.shape[:2]
    if rng.happens(0.1):
        _stamp(sheet)
    if rng.happens(0.08):
        blots = rng.clouds(shape, sheet.size * rng.scale(1, 6)) + 0.2 * rng.clouds(shape, 4)
        ink = cv2.convertScaleAbs(np.clip((blots - 0.8) * rng.scale(2, 20), 0, 1), alpha=255)
        sheet.blend(ink, 0, 0, Pen(sheet.varied((140, 105, 45)), rng.uniform(0.1, 0.4)))
    if rng.happens(0.08):
        x, y = rng.uniform(0, shape[1]), rng.uniform(0, shape[0])
        start, end = ((0, y), (shape[1], y)) if rng.happens(0.5) else ((x, 0), (x, shape[0]))
        crease = RuleStyle(Pen(BLACK, rng.uniform(0.04, 0.15)), rng.uniform(1, 5), wobble=0.7)
        sheet.rule(start, end, crease, is_labelled=False)
    if rng.happens(0.14):  # A stray curve, or the slash or Z that cancels some rows.
        points = rng.arrays.normal(0, sheet.size * rng.scale(2, 8), (rng.randint(2, 5), 2))
        points += rng.arrays.uniform(0, shape[::-1])
        path = strokes.curve(points) if rng.happens(0.5) else points
        sheet.stroke([path], sheet.pen if rng.happens(0.6) else sheet.any_pen(), sheet.size * 0.07)
    if rng.happens(0.2):
        count = round(shape[0] * shape[1] * rng.scale(0.00005, 0.01))
        ink = np.zeros(shape, np.uint8)
        ink.flat[rng.arrays.integers(0, ink.size, count)] = rng.arrays.integers(80, 255, count)
        if count < 60 or (not sheet.labels and rng.happens(0.5)):
            ink = cv2.dilate(ink, np.ones((2, 2), np.uint8))
        sheet.blend(ink, 0, 0, Pen(BLACK, sheet.pen.opacity))
    if rng.happens(0.08):  # A photocopy's grime, which gathers in patches.
        patches = rng.clouds(shape, sheet.size * rng.scale(2, 10)) ** 4
        is_black = rng.clouds(shape, rng.scale(1, 3)) < patches * rng.scale(0.15, 0.6)
        sheet.blend(is_black * np.uint8(255), 0, 0, Pen(BLACK, sheet.pen.opacity))


def _stamp(sheet: Sheet) -> None:
    rng = sheet.rng
    ink: Array = np.zeros((160, 160), np.uint8)
    if rng.happens(0.7):
        for radius in (76, rng.randint(45, 70)):
            cv2.circle(ink, (80, 80), radius, 255, rng.randint(1, 4), cv2.LINE_AA)
    else:
        cv2.rectangle(ink, (14, 40), (146, 120), 255, rng.randint(2, 4))
    for top in rng.sample([50, 72, 94], rng.randint(1, 3)):
        ink[top : top + 16, 32:128] = cv2.resize(
            sheet.draw_entry(Kind.PRINTED_WORDS, 8).ink, (96, 16), interpolation=cv2.INTER_AREA
        )
    ink = cv2.warpAffine(ink, cv2.getRotationMatrix2D((80, 80), rng.gauss(0, 30), 1), ink.shape)
    inking = rng.scale(1.5, 5) * rng.clouds(ink.shape, rng.scale(3, 30))
    ink = (ink * np.minimum(1, inking)).astype(np.uint8)
    side = round(sheet.size * rng.uniform(3, 9))
    x, y = (round(rng.uniform(0, end) - side / 2) for end in sheet.extent[2:])
    sheet.blend(
        cv2.resize(ink, (side, side)),
        x,
        y,
        Pen(sheet.varied(rng.choice(STAMPS)), rng.uniform(0.35, 0.9)),
    )
