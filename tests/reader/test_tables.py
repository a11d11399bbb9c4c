import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numerink.reader.tables import with_tables
from numerink.reader.verdicts import Verdict
from numerink.vision.fields import Field, corners_of
from numerink.vision.tables import EMPTY, Table
from ruling import fill, paper, rule, write

import numerink
from numerink.page import Status

INKED = np.zeros((1, 1), np.uint8)
WORD = Verdict("", 0.99, Status.OTHER, "not a number")


def sure(text):
    return Verdict(text, 0.99, Status.OK)


def loose(lines, pitch=150, slope=0.0):
    """Lines of right-aligned words, with None for a gap."""
    words = []
    for row, line in enumerate(lines, start=1):
        for place, text in enumerate(line):
            right, top = 100 + pitch * place - slope * 50 * row, 50 * row + slope * pitch * place
            if text:
                corners = corners_of(right - 18 * len(text), top, right, top + 25)
                words.append((Field(INKED, corners, row), sure(text) if text.isdigit() else WORD))
    return words


def grid(left, top, pictures=(INKED,)):
    corners = corners_of(left, top, left + 200, top + 100)
    fields = [Field(picture, corners, table=1) for picture in pictures]
    return Table(corners, [*fields, Field(EMPTY, corners, 1, 2, 1)])


def arranged(words=(), tables=(), verdicts=(), insist=False):
    def judge(fields):
        return list(zip(fields, verdicts, strict=True))

    return with_tables(list(words), list(tables), judge, insist)


def places(judged):
    return [(field.table, field.row, field.column, verdict.text) for field, verdict in judged]


@pytest.mark.parametrize(
    ("parts", "text", "status"),
    [
        ([sure("6,3"), sure("5,0")], "6,3 5,0", Status.OK),
        ([sure("6,3"), sure("5").doubted("is not clear")], "6,3 5", Status.REVIEW),
        ([Verdict("", 1, Status.BLANK), sure("5")], "5", Status.OK),
        ([sure("25"), WORD], "25", Status.REVIEW),
        ([WORD, WORD], "", Status.OTHER),
    ],
)
def test_a_cell_of_two_parts_is_one_record(parts, text, status):
    (_, both), (_, empty) = arranged(tables=[grid(0, 0, [INKED, INKED])], verdicts=parts)
    assert (both.text, both.status, empty.status) == (text, status, Status.BLANK)


def test_tables_and_lines_come_in_reading_order():
    words = loose([["1"], *[[]] * 7, ["5"]])
    tables = [grid(0, 250), grid(300, 95), grid(0, 100)]
    judged = arranged(words, tables, [sure("4"), sure("3"), sure("2")])
    assert [place for place in places(judged) if place[3]] == [
        (None, 1, 1, "1"), (1, 1, 1, "2"), (2, 1, 1, "3"), (3, 1, 1, "4"), (None, 2, 1, "5"),
    ]  # fmt: skip


def test_a_strip_takes_its_place_in_a_line():
    corners = corners_of(120, 45, 200, 85)
    strip = Table(corners, [Field(INKED, corners, table=1, column_span=3)])
    judged = arranged(loose([["1", "3"]]), [strip], [sure("222")])
    assert places(judged) == [(None, 1, 1, "1"), (None, 1, 2, "222"), (None, 1, 3, "3")]


@given(st.integers(0, 4), st.integers(0, 2), st.floats(-0.1, 0.1))
def test_a_gap_in_aligned_columns_is_a_blank_cell(row, column, slope):
    lines = [[str(10 ** (1 + (r + c) % 3) + r) for c in range(3)] for r in range(5)]
    lines[row][column] = None
    assert places(arranged(loose(lines, slope=slope))) == [
        (1, r + 1, c + 1, text or "") for r, line in enumerate(lines) for c, text in enumerate(line)
    ]


@pytest.mark.parametrize(
    "words",
    [
        loose([["1", "2", "3"]] * 4),
        loose([["some", "plain", "words"]] * 4),
        loose([["12", "34"]] * 2),
        loose([["12", "34", "56"]] * 4, pitch=50),
    ],
    ids=["single digits", "words", "two lines", "running text"],
)
def test_what_only_happens_to_align_is_a_table_only_on_demand(words):
    assert {field.table for field, _ in arranged(words)} == {None}
    assert {field.table for field, _ in arranged(words, insist=True)} == {1}


@pytest.mark.parametrize("quarters", [1, 2, 3])
def test_a_table_that_lies_another_way_up_is_turned(quarters):
    texts = {(r, c): f"{2 + r}{2 + c}" for r in range(1, 4) for c in range(1, 6)}
    cells = numerink.read(np.rot90(fill(rule(paper(), 3, 5), texts), quarters).copy())
    assert [(cell.row, cell.column) for cell in cells] == list(texts)
    assert {cell.rotation for cell in cells} == {360 - 90 * quarters}


def test_a_page_is_read_from_its_heading_to_its_last_cell():
    texts = {(1, 1): "25", (1, 3): "340", (2, 2): "78", (3, 3): "96"}
    page = write(fill(rule(paper(), 3, 3), texts), "2024", 200, 40)
    heading, *cells = numerink.read(page)
    assert (heading.table, heading.text) == (None, "2024")
    assert [cell.table for cell in cells] == [1] * 9
    assert {(c.row, c.column): c.text for c in cells if c.status is not Status.BLANK} == texts
    assert np.allclose(cells[4].box, (200, 140, 320, 200), atol=2)
    assert {reading.table for reading in numerink.read(page, layout="page")} == {None}
