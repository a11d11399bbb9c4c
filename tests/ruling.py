"""Tables drawn with OpenCV alone, on which each test can do its own harm."""

import cv2
import numpy as np

WIDTH, HEIGHT = 120, 60
MARGIN = 80


def paper(width=900, height=600):
    return np.full((height, width), 235, np.uint8)


def rule(page, rows, columns, at=(MARGIN, MARGIN), cell=(WIDTH, HEIGHT), level=40):
    xs, ys = at[0] + cell[0] * np.arange(columns + 1), at[1] + cell[1] * np.arange(rows + 1)
    for y in ys:
        cv2.line(page, (xs[0], y), (xs[-1], y), level, 2)
    for x in xs:
        cv2.line(page, (x, ys[0]), (x, ys[-1]), level, 2)
    return page


def write(page, text, x, y, height=28, level=40):
    """Characters that stand apart, centred on a point."""
    glyphs = []
    for symbol in text:
        canvas = cv2.putText(np.zeros((160, 160), np.uint8), symbol, (30, 120), 0, 3, 255, 1)
        left, top, width, tall = cv2.boundingRect(canvas)
        glyph = np.pad(canvas[top : top + tall, left : left + width], ((0, 0), (7, 7)))
        size = round(glyph.shape[1] * height / tall), height
        glyphs.append(cv2.resize(glyph, size, interpolation=cv2.INTER_AREA))
    ink = np.hstack(glyphs) / 255
    spot = page[round(y - height / 2) :, round(x - ink.shape[1] / 2) :][:height, : ink.shape[1]]
    spot[:] = spot * (1 - ink) + level * ink
    return page


def fill(page, texts, at=(MARGIN, MARGIN), cell=(WIDTH, HEIGHT), **style):
    for (row, column), text in texts.items():
        write(page, text, at[0] + (column - 0.5) * cell[0], at[1] + (row - 0.5) * cell[1], **style)
    return page
