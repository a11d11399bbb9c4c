import pytest
from ruling import fill, paper, rule

import numerink

RULES = "[fields.roll]\nunique = true\nrequired = true\n[fields.a]\n[fields.b]\n"
ROWS = "235 24 35 59", "486 42 23 68", "235 32 52 84"


@pytest.fixture(scope="module")
def page():
    rows = (enumerate(row.split(), start=1) for row in ROWS)
    texts = {(n, column): text for n, row in enumerate(rows, start=1) for column, text in row}
    return fill(rule(paper(), 4, 4), texts)


def test_a_table_s_columns_are_named_and_checked(tmp_path, page):
    (tmp_path / "f.toml").write_text(RULES + "[fields.total]\nsum = ['a', 'b']")
    readings = numerink.read(page, form=tmp_path / "f.toml", threshold=0.5)
    assert [reading.field for reading in readings] == ["roll", "a", "b", "total"] * 4
    texts = [reading.marked_text for reading in readings]
    assert " ".join(texts[:12]) == "235? 24 35 59 486 42? 23? 68? 235? 32 52 84"
    assert texts[12:] == [""] * 4
    assert readings[0].reason == "is also in page 1, row 3"


def test_a_table_of_another_width_is_reported(tmp_path, page):
    (tmp_path / "f.toml").write_text(RULES)
    (error,) = numerink.read(page, form=tmp_path / "f.toml")
    assert "the form's 3 columns (the widest has 4)" in error.message
