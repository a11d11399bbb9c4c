import numpy as np
import pytest
from marking import LABELS, photo_of, sheet_of, write
from PIL import Image, ImageDraw, ImageFont

from numerink import InputError
from numerink.reader.forms.drafting import drafted
from numerink.reader.pages import PageReader
from numerink.reader.words import can_read_words
from numerink.synth.samples import Sheet

MARKS = (
    ("2375", "38", "24", "62"),
    ("", "23", "35", "58"),
    ("", "40", "32", "72"),
    ("", "3", "5", "8"),
)


@pytest.fixture(scope="module")
def draft():
    sheets = [sheet_of(*texts, hand=n) for n, texts in enumerate(MARKS)]
    stray = sheet_of(*MARKS[0], labels=("Patient", "Weight", "Height", "Dose"), title="Clinic card")
    photos = (photo_of(sheet, 9 * n, n) for n, sheet in enumerate([stray, *sheets]))
    return drafted(map(np.asarray, photos), PageReader())


def test_a_stack_gives_a_clean_blank_with_its_column_and_its_sum(draft):
    _, *parts, total = draft.boxes
    assert (draft.page_count, draft.sums) == (4, {total: tuple(parts)})
    for left, top, right, bottom in draft.boxes.values():
        assert (right - left) / (bottom - top) == pytest.approx(3.4, rel=0.15)
        # Strokes that three pages of the four have in one place may stay.
        assert (draft.picture[top + 6 : bottom - 6, left + 6 : right - 6] < 170).mean() < 0.015


@pytest.mark.skipif(not can_read_words(), reason="needs the extra 'words'")
def test_fields_are_named_by_their_labels(draft):
    assert tuple(draft.boxes) == LABELS


def test_an_underline_is_a_field_to_its_end():
    blank = Image.new("RGB", (700, 420), "white")
    draw, font = ImageDraw.Draw(blank), ImageFont.load_default(22)
    draw.text((60, 40), "Count at the close of the polls", "black", font)
    for row, label in enumerate(["Ballots received:", "Ballots spoiled:", "Ballots unused:"]):
        draw.text((60, 160 + 70 * row), label, "black", font, "ls")
        draw.line((260, 164 + 70 * row, 540, 164 + 70 * row), "black", 2)
    pages = [np.array(blank) for _ in range(2)]
    for hand, (page, text) in enumerate(zip(pages, ["230", "54"], strict=True)):
        write(page, text, 280 + 90 * hand, 145, hand)
    photos = [np.asarray(photo_of(Sheet(page, {}), 5, n)) for n, page in enumerate(pages)]
    boxes = np.array(list(drafted(photos, PageReader()).boxes.values()))
    assert (boxes[:, 2] - boxes[:, 0]) / np.diff(boxes[:, 3]).mean() == pytest.approx(
        [4] * 3, rel=0.1
    )


def test_handwriting_without_print_is_no_form():
    page = np.full((200, 700, 3), 255, np.uint8)
    write(page, "23754238623", 60, 100)
    with pytest.raises(InputError, match="too little print"):
        drafted([page], PageReader())
