"""What lies behind and around the writing, and what a camera makes of it all."""

import cv2
import numpy as np

from numerink.nn import Array
from numerink.reader.compose import strokes
from numerink.reader.compose.chance import Chance
from numerink.reader.compose.writing import clouds
from numerink.vision.ink import Grey, resized


def printing(shape: tuple[int, ...], size: float, chance: Chance) -> Array:
    """Rules, cell borders, security patterns and specks, as ink beside writing `size` high."""
    height, width = shape
    lines = np.zeros(shape, np.uint8)
    tilt = chance.gauss(0, 0.015)

    def rule(
        place: float, upright: bool, pen: float, pressure: float, part: tuple[float, float] = (0, 1)
    ) -> None:
        along = np.array(part) * (height if upright else width)
        across = place + tilt * (along - along.mean()) * (-1 if upright else 1)
        strokes.draw(
            lines, [np.column_stack([across, along] if upright else [along, across])], pen, pressure
        )

    kind, pen = chance.random(), size * chance.scale(0.025, 0.1)
    if kind < 0.16:  # Ruled or squared paper.
        pitch, pressure = size * chance.uniform(0.6, 2), chance.scale(0.1, 0.6)
        for y in np.arange(chance.uniform(0, pitch), height, pitch):
            rule(y, False, 1, pressure)
        for x in np.arange(chance.uniform(0, pitch), width * chance.happens(0.5), pitch):
            rule(x, True, 1, pressure * 0.6)
    elif kind < 0.24:  # A line to write on.
        rule(height / 2 + size * chance.uniform(0.35, 0.7), False, pen, chance.scale(0.3, 1))
        if chance.happens(0.4):
            lines[:, np.arange(width) % chance.randint(5, 10) < 3] = 0
    if chance.happens(0.35):  # A cell's borders, or what a crop leaves of them.
        pressure = chance.scale(0.2, 1)
        for upright, length in (True, width), (False, height):
            inset = abs(chance.gauss(0, 0.08 * size)), abs(chance.gauss(0, 0.08 * size))
            for place in inset[0], length - 1 - inset[1]:
                part = (
                    (0, 1)
                    if chance.happens(0.8) or upright
                    else (chance.random(), chance.randint(0, 1))
                )
                if chance.happens(0.6):
                    rule(place, upright, pen, pressure, part)
    marks = lines * np.float32(1 / 255)
    if chance.happens(0.25):
        marks = np.maximum(marks, _pattern(shape, size, chance) * chance.scale(0.08, 0.4))
    for _ in range(chance.choice([0, 0, 0, 0, 1, 2, 5])):
        spot = chance.randrange(width), chance.randrange(height)
        cv2.circle(marks, spot, chance.choice([0, 0, 1]), chance.uniform(0.1, 0.45), -1)
    return np.asarray(marks)


def _pattern(shape: tuple[int, ...], size: float, chance: Chance) -> Array:
    """Hatching, waves, a mesh or a screen of dots, as on cheques and shaded forms."""
    y, x = (np.arange(side, dtype=np.float32) for side in shape)
    period, angle = size * chance.scale(0.09, 0.4), chance.uniform(0, np.pi)
    waviness = chance.choice([0, 0.3, 1, 2]) * size
    layers = []
    for turn in (0, chance.uniform(0.6, 1.6))[: chance.randint(1, 2)]:
        bend = cv2.blur(clouds(shape, 1.5 * size, chance), (21, 21)) * waviness if waviness else 0
        distance = x * float(np.cos(angle + turn)) + y[:, None] * float(np.sin(angle + turn)) + bend
        layers.append(np.maximum(np.sin(distance * (2 * np.pi / period)), 0) ** 2)
    merge = np.minimum if chance.happens(0.3) else np.maximum
    return np.asarray(merge(layers[0], layers[-1]), np.float32)


def photograph(ink: Array, scale: float, chance: Chance) -> Grey:
    """Ink from 0 to 1 as a camera or a scanner would give it, at `scale` times the size."""
    if chance.happens(0.5):
        ink = cv2.GaussianBlur(ink, (0, 0), chance.scale(0.4, 1.25), sigmaY=chance.scale(0.4, 1.25))
    ink = resized(ink, scale)
    ink = ink / max(float(ink.max()), 0.45)
    if chance.happens(0.07):  # A drawing program, or a scanner set to black and white.
        return np.where(ink > chance.uniform(0.27, 0.4), 0, 255).astype(np.uint8)
    contrast, paper = chance.scale(0.13, 1), chance.uniform(90, 255)
    light = np.minimum(1, 1.1 - chance.scale(0.02, 0.4) * clouds(ink.shape, len(ink), chance))
    if chance.happens(0.06):  # The edge of a shadow.
        light *= 1 - chance.uniform(0.1, 0.4) * np.clip(
            20 * (clouds(ink.shape, 2 * len(ink), chance) - 0.5), 0, 1
        )
    picture = paper * light * (1 - contrast * np.minimum(ink, 1))
    grain = chance.arrays.standard_normal(ink.shape, np.float32) * (
        paper * contrast * chance.scale(0.004, 0.06)
    )
    picture += cv2.blur(grain, (2, 2)) * 1.5 if chance.happens(0.5) else grain
    if chance.happens(0.15):  # Phones sharpen.
        picture += picture - cv2.blur(picture, (3, 3))
    grey = np.clip(picture, 0, 255).astype(np.uint8)
    if chance.happens(0.4) and paper * contrast > 35:  # Fainter ink would be lost in the blocks.
        _, jpeg = cv2.imencode(".jpg", grey, [cv2.IMWRITE_JPEG_QUALITY, chance.randint(68, 95)])
        return np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_GRAYSCALE))
    return grey
