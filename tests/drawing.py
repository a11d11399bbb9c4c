"""Pictures of printed digits, with the faults that photos have."""

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont


def written(text, size=(400, 300), at=(150, 80), height=120, ink=30, paper=235):
    picture = Image.new("L", size, paper)
    font = ImageFont.load_default(height)
    ImageDraw.Draw(picture).multiline_text(at, text, ink, font, spacing=height // 2)
    return np.array(picture)


def shadowed(grey):
    """Half the light on the left, with a sharp edge."""
    light = np.where(np.arange(grey.shape[1]) < grey.shape[1] * 0.45, 0.5, 1)
    return (grey * cv2.blur(light[None], (5, 1))).astype(np.uint8)


def ruled(grey, squared=False, level=150):
    lines = np.full_like(grey, 255)
    height, width = grey.shape
    for y in range(10, height, 45):
        cv2.line(lines, (0, y), (width, y + width // 40), level, 2)
    for x in range(10, width * squared, 45):
        cv2.line(lines, (x, 0), (x - height // 40, height), level, 2)
    return np.minimum(grey, lines)


def grainy(grey, spread=6):
    noise = np.random.default_rng(0).normal(0, spread, grey.shape)
    return np.clip(grey + noise, 0, 255).astype(np.uint8)


def on_a_desk(grey):
    return np.pad(grey, ((40, 90), (120, 30)), constant_values=60)


FAULTS = {
    "clean": lambda grey: grey,
    "shadow": shadowed,
    "ruled": ruled,
    "squared": lambda grey: ruled(grey, squared=True),
    "grain": grainy,
    "desk": on_a_desk,
    "light on dark": lambda grey: 255 - grey,
    "faint": lambda grey: (200 + grey // 8).astype(np.uint8),
    "blur": lambda grey: cv2.GaussianBlur(grey, (0, 0), 2),
}
