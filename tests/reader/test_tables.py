import numpy as np
import pytest
from ruling import fill, paper, rule, write

import numerink
from numerink import Status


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
