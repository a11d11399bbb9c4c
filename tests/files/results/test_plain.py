import io

import msgspec
from made_up import error, grid, headed, reading

from numerink.files.results.formats import Format
from numerink.files.results.spool import spooled
from numerink.files.results.writer import Writer
from numerink.records import Reading


def written(format, readings):
    file = io.StringIO()
    Writer(format).write(iter(readings), file)
    return file.getvalue()


def test_one_number_is_printed_alone():
    assert written(Format.text, [reading("012,5?", table=None)]) == "012,5?\n"
    assert written(Format.text, [error("a.jpg")]) == ""


def test_a_table_keeps_its_shape_among_loose_lines():
    page = [reading("2021", table=None), *grid("w|w", "|12.5?", "6|?"), reading("7", 3, 1)]
    page += [reading("1", 2, 1, table=None), reading("2", 2, 2, table=None)]
    assert written(Format.text, page).splitlines() == [
        "2021",
        "",
        "| [text] | [text] |",
        "|        |  12.5? |",
        "|    6 7 |      ? |",
        "",
        "1 2",
    ]


def test_words_are_shown_and_wide_letters_keep_the_columns_straight():
    assert written(Format.text, headed("姓名|Max?", "1|2")).splitlines() == [
        "| 姓名 | Max? |",
        "|    1 |    2 |",
    ]


def test_each_of_several_pages_is_named():
    readings = [reading("5", table=None), reading("", table=None, file="b.png"), error("c.png")]
    assert written(Format.text, readings + grid("1", "2", file="d.pdf")).splitlines() == [
        "a.jpg\t5",
        "b.png\t[blank]",
        "c.png\t[error] c.png: bad",
        "d.pdf, page 1:",
        "| 1 |",
        "| 2 |",
        "",
    ]


def test_json_lines_hold_everything():
    readings = [*grid("1?|w|", dpi=300, rotation=90, file="é\n.pdf"), error("b.png")]
    readings += [*headed("Day|Max?", "-|2", table=3), reading("7", 4, table=None, label="Age")]
    lines = written(Format.jsonl, readings).splitlines()
    assert [msgspec.json.decode(line, type=Reading) for line in lines] == readings


def test_a_spool_can_be_gone_through_twice():
    readings = [reading(str(number)) for number in range(3)]
    with spooled(iter(readings)) as spool:
        assert list(spool) == list(spool) == readings
