"""Layout alone, on boxes and lines that no network found."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from numerink.vision.boxes import HANDWRITTEN, X, Y, moved
from numerink.vision.detection import Detection
from numerink.vision.layout import laid_out
from numerink.vision.views import View

SIZE, WIDTH, HEIGHT, START = 18, 90, 36, 100


def entry(row, column, width=40, numeric=1, shift=(0, 0), confidence=1):
    """Writing in the middle of a cell. Rows and columns count from 0."""
    x, y = START + WIDTH * (column + 0.5) + shift[0], START + HEIGHT * (row + 0.5) + shift[1]
    return [x, y, width, SIZE, 0, confidence, 1, numeric, 0, 0, 0]


def across(rows, columns):
    xs = START + WIDTH * np.linspace(columns[0], columns[-1], 30)
    return [np.c_[xs, np.full(30, START + HEIGHT * row)] for row in rows]


def down(columns, rows):
    ys = START + HEIGHT * np.linspace(rows[0], rows[-1], 30)
    return [np.c_[np.full(30, START + WIDTH * column), ys] for column in columns]


def blocks_of(entries, across=(), down=(), bend=lambda points: points, **options):
    boxes = moved(np.array(entries, float), bend)
    lines = [list(map(bend, paths)) for paths in (across, down)]
    return laid_out(Detection(View((900, 900)), boxes, *lines, SIZE, 1), **options).blocks


def filled_places(block):
    return {(slot.row, slot.column) for slot in block.slots if len(slot.boxes)}


def curled(points):
    x, y = points[..., X], points[..., Y]
    return np.stack([x + 0.06 * y, y * (1 + x / 4000) + 9 * np.sin(x / 110)], axis=-1)


PLACES = list(product(range(6), range(4)))
RULINGS = {
    "fully ruled": (range(7), range(5)),
    "rows only": (range(7), []),
    "columns only": ([0, 6], range(5)),
    "a row's line lost": ([0, 1, 2, 4, 5, 6], range(5)),
    "a column's line lost": (range(7), [0, 1, 3, 4]),
    "no frame": (range(1, 6), range(1, 4)),
    "one cross": ([1], [2]),
    "unruled": ([], []),
}


@pytest.mark.parametrize("ruling", RULINGS)
@given(st.sets(st.sampled_from(PLACES[4:]), max_size=1), st.booleans())
def test_entries_keep_their_places_and_empty_cells_theirs(ruling, empty, is_curled):
    rows, columns = RULINGS[ruling]
    places = set(PLACES) - empty
    (table,) = blocks_of(
        [entry(*place) for place in sorted(places)],
        across(rows, [0, 4]),
        down(columns, [0, 6]),
        curled if is_curled else lambda points: points,
    )
    assert filled_places(table) == places
    assert len(table.slots) == len(PLACES)


def test_tables_and_lines_come_in_reading_order():
    lines = across(range(4), [0, 2]) + across(range(4), [4, 7]) + across(range(9, 12), [0, 3])
    walls = down(range(3), [0, 3]) + down(range(4, 8), [0, 3]) + down(range(4), [9, 11])
    entries = [entry(9, 2), entry(0, 5), entry(1, 0), entry(-2, 1), entry(6, 1)]
    blocks = blocks_of(entries, lines, walls)
    assert [(bool(block.edges), *filled_places(block)) for block in blocks] == [
        (False, (0, 0)), (True, (1, 0)), (True, (0, 1)), (False, (0, 0)), (True, (0, 2)),
    ]  # fmt: skip


def test_day_labels_and_totals_outside_the_frame_stay_with_their_table():
    places = set(product(range(6), range(-1, 3)))
    (table,) = blocks_of(
        [entry(*place) for place in sorted(places)],
        across(range(6), [0, 3]),
        down(range(4), [0, 5]),
    )
    assert filled_places(table) == {(row, column + 1) for row, column in places}


def test_a_heading_over_several_columns_is_one_merged_cell():
    entries = [entry(0, 1.5, 120, numeric=0)] + [entry(*p) for p in product((1, 2, 3), range(3))]
    walls = down([0, 1, 3], [0, 4]) + down([2], [1, 4])
    (table,) = blocks_of(entries, across(range(5), [0, 3]), walls)
    assert [slot.column_span for slot in table.slots] == [1, 2] + [1] * 9


def one_row(*entries):
    others = [entry(*place) for place in product(range(1, 5), range(3))]
    (table,) = blocks_of([*entries, *others], across(range(6), [0, 3]), down(range(4), [0, 5]))
    return table.slots[:3]


def test_digits_that_stand_apart_in_one_cell_are_one_number():
    digits = [entry(0, 1, width=14, shift=(shift, 0)) for shift in (-30, 0, 30)]
    _, slot, _ = one_row(*digits)
    assert (len(slot.boxes), slot.may_be_several) == (1, False)


def test_numbers_that_may_be_one_or_two_are_doubted():
    _, slot, _ = one_row(*(entry(0, 1, width=28, shift=(shift, 0)) for shift in (-24, 24)))
    assert slot.may_be_several


def test_what_was_found_as_one_across_a_wall_is_parted():
    slots = one_row(entry(0, 0.5, width=160))
    assert [len(slot.boxes) for slot in slots] == [1, 1, 0]


def test_a_wall_at_the_foot_of_a_table_cuts_no_number_above_it():
    entries = [entry(row, 0) for row in range(12)] + [entry(0, 1.5, width=60)]
    entries += [entry(row, 2) for row in range(1, 6)]
    walls = [*down([0, 1, 3], [0, 12]), *down([2], [10, 12])]
    (table,) = blocks_of(entries, across(range(13), [0, 3]), walls)
    assert sum(len(slot.boxes) for slot in table.slots) == len(entries)


def test_an_entry_on_the_line_between_two_rows_is_doubted():
    (table,) = blocks_of(
        [entry(0, 0), entry(1.5, 1), entry(3, 0)], across(range(5), [0, 2]), down(range(3), [0, 4])
    )
    assert [slot.is_between_rows for slot in table.slots if len(slot.boxes)] == [False, True, False]


@pytest.mark.parametrize(
    "entries",
    [
        [entry(*place, numeric=0) for place in product(range(4), range(3))],
        [entry(*place) for place in product(range(2), range(2))],
    ],
    ids=["words", "two lines"],
)
def test_what_only_happens_to_align_is_a_table_only_on_demand(entries):
    assert not any(block.edges for block in blocks_of(entries))
    assert all(block.edges for block in blocks_of(entries, insist=True))


@given(st.integers(0, 2**32 - 1), st.integers(1, 40), st.integers(0, 8), st.booleans())
def test_no_sure_writing_is_dropped_whatever_the_lines(seed, count, lines, insist):
    rng = np.random.default_rng(seed)
    entries = [
        entry(*rng.uniform(0, 8, 2), rng.uniform(10, 150), rng.random()) for _ in range(count)
    ]
    rules = [
        [
            path
            for _ in range(lines)
            for path in draw([rng.uniform(0, 8)], np.sort(rng.uniform(0, 8, 2)))
        ]
        for draw in (across, down)
    ]
    slots = [slot for block in blocks_of(entries, *rules, insist=insist) for slot in block.slots]
    assert sum(slot.boxes[:, 2].sum() for slot in slots) > 0.6 * sum(one[2] for one in entries)
    assert count // 2 <= sum(len(slot.boxes) for slot in slots)


@pytest.mark.parametrize("is_framed", [True, False])
def test_boxes_of_one_width_carry_a_table_on_to_its_next_part(is_framed):
    lines = across([0, 1, 2, 9, 10, 11], [0, 2]) + across([2.5, 5, 5.5, 8.5] * is_framed, [0, 2])
    walls = [line for rows in ([0, 2], [9, 11]) for line in down(range(3), rows)]
    walls += (down([0, 2], [2.5, 5]) + down([0, 2], [5.5, 8.5])) * is_framed
    rows = [0, 1, 3.2, 6.5, 9, 10]
    entries = [entry(row, column, numeric=column) for row in rows for column in (0, 1)]
    tables = [block for block in blocks_of(entries, lines, walls) if block.edges]
    assert [len(filled_places(table)) for table in tables] == ([12] if is_framed else [4, 4])


@pytest.mark.parametrize(("pitch", "tables"), [(1, 1), (0.5, 1), (1.2, 2), (6 / 7, 2)])
def test_tables_that_share_a_frame_are_one_only_if_they_share_their_rows(pitch, tables):
    own_rows = np.arange(0, 5.9, pitch)
    lines = across(range(7), [0, 2]) + across([*own_rows, 6], [2, 4])
    entries = [entry(row, column) for row in range(6) for column in (0, 1)]
    entries += [entry(row + (pitch - 1) / 2, column) for row in own_rows for column in (2, 3)]
    assert len(blocks_of(entries, lines, down(range(5), [0, 6]))) == tables


def digit(row, column, handwritten=1):
    box = entry(row, column, width=SIZE)
    box[HANDWRITTEN] = handwritten
    return box


def test_a_digit_that_may_be_print_does_not_make_columns_of_digit_boxes():
    numbers = [entry(row, 1.5, width=120) for row in range(3)]
    labels = [entry(row, 0, numeric=0) for row in range(4)]
    entries = [*numbers, *labels, digit(3, 1, handwritten=0.35), digit(3, 2)]
    (table,) = blocks_of(entries, across(range(5), [0, 3]), down(range(4), [0, 4]))
    assert filled_places(table) == set(product(range(4), range(2)))


def test_even_columns_are_all_columns_where_most_plainly_are():
    found_as_one = [entry(row, 0.5, width=120) for row in range(3)]
    others = [entry(3, column) for column in range(1, 7)]
    (table,) = blocks_of(found_as_one + others, across(range(5), [0, 7]), down(range(8), [0, 4]))
    assert filled_places(table) == {*product(range(3), range(2)), *product([3], range(1, 7))}


def test_lines_that_fade_on_either_side_of_a_wall_do_not_part_a_table():
    lines = across([0, 1, 10], [0, 4]) + across([2, 3, 4], [0, 2]) + across([7, 8, 9], [2, 4])
    entries = [entry(row, column) for row in range(10) for column in range(4)]
    (table,) = blocks_of(entries, lines, down(range(5), [0, 10]))
    assert filled_places(table) == set(product(range(10), range(4)))


@pytest.mark.parametrize("last_wall", [[], [4]])
def test_a_table_with_only_its_heading_ruled_takes_the_columns_whose_lines_were_lost(last_wall):
    lines = across([0], [0, 3]) + across([0], [3.6, 5]) * len(last_wall)
    walls = down([1, 2], [0, 6]) + down(last_wall, [0, 5.3])
    places = set(product(range(6), range(5)))
    (table,) = blocks_of([entry(*place) for place in places], lines, walls)
    assert filled_places(table) == places


@pytest.mark.parametrize(("wall_top", "rows"), [(0, 7), (1, 6)])
def test_words_beside_a_wall_that_rises_above_the_table_are_its_heading(wall_top, rows):
    words = [entry(0, -1, 110, 0, (10, 0)), entry(0, 0, 40, 0, (10, 0)), entry(0, 1, 60, 0)]
    numbers = [entry(row, column) for row in range(1, 7) for column in range(2)]
    blocks = blocks_of(words + numbers, across([1], [0, 2]), down([1], [wall_top, 7]))
    (table,) = (block for block in blocks if block.edges)
    assert len({row for row, _ in filled_places(table)}) == rows


def test_a_caption_over_walls_that_overshoot_is_no_heading():
    caption = [entry(0, column, 60, 0) for column in (0, 4)]
    numbers = [entry(row, column) for row in range(1, 7) for column in range(5)]
    blocks = blocks_of(caption + numbers, across(range(1, 8), [0, 5]), down(range(6), [0.7, 7]))
    assert [len(block.slots) for block in blocks] == [2, 30]
