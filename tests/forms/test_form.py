from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from numerink.errors import InputError
from numerink.files.results.columns import parse_columns
from numerink.forms.form import Form, FormField, load_form, save_form


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("form")
    (folder / "a.png").write_text("only its name is checked")
    return folder


def test_a_file_from_notepad_gives_its_fields_in_order(folder):
    text = "[fields.z]\nrange = [0, inf]\nstep = 0.1\n[fields.a]\none_of = ['007', 12]\nsum = ['z']"
    (folder / "f.toml").write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert load_form(folder / "f.toml").fields == (
        FormField("z", range=(0, Decimal("inf")), step=Decimal("0.1")),
        FormField("a", one_of=("007", "12"), sum=("z",)),
    )


@given(st.text(min_size=1).filter(str.strip))
def test_any_name_comes_back_as_it_was_saved(folder, name):
    save_form(folder / "f.toml", "a.png", {name: (1, 2, 30, 40)})
    form = load_form(folder / "f.toml")
    assert (form.page, form.fields) == (folder / "a.png", (FormField(name, box=(1, 2, 30, 40)),))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[fields.a]\nrnage = [0, 1]", "fields.a.rnage is unknown; use box, pattern, range"),
        ("[fields.a]\nrange = [5, 1]", "fields.a.range does not give the least first"),
        ("[fields.a]\nrange = [0, nan]", "fields.a.range holds 'nan'"),
        ("[fields.a]\nstep = 0", "write it like step = 0.5"),
        ("[fields.a]\nunique = 'yes'", "fields.a.unique is not true or false"),
        ("[fields.a]\npattern = '('", "fields.a.pattern is no regular expression"),
        ('[fields.a]\npattern = "\\d"', "single quotes"),
        ("[fields.a]\none_of = ['A12']", "only numbers are read"),
        ("[fields.a]\nsum = ['b']", "fields.a.sum names 'b', which is no field"),
        ("[fields.a]\nsum = ['b']\n[fields.b]\nsum = ['a']", "includes its own total"),
        ("[fields.a]\nbox = [0, 0, 50, 50]", "start the file with page"),
        ("[fields.a]\npage = 'a.png'", "move it to the top"),
        ("page = 'a.png'\n[fields.a]", "fields.a has no box"),
        ("page = 'a.png'\n[fields.a]\nbox = [90, 90, 50, 50]", "left, top, right and bottom"),
        ("page = 'b.png'\n[fields.a]", "page is 'b.png', which is no file"),
        ("range = [0, 1]\n[fields.a]", "range is above the first field; move it"),
        ("[fields.q1.a]", 'in quotes, as in [fields."q1.a"]'),
        ("[fields.a]\r\n[fields.a]\r\n", "line 2: '[fields.a]' is given twice"),
        ("[fields.a]\nstep = 0,5\n", "line 2: 'step = 0,5' is not TOML"),
        ("[fields.a]\nsum = [\u201cb\u201d]", "has a word processor's '\u201c'"),
        ("[fields.a]\nstep =\xa01", r"has a word processor's '\xa0'"),
        ("[fields.a]\nrange = [0, 1", "ends too soon"),
        (
            "page = 'a.png'\n[fields.a]\nbox = [0, 0, 9, 9]\n[fields.b]\nbox = [0, 0, 9, 9]",
            "fields.b.box is that of fields.a",
        ),
        ("[fields.a]\nrange = " + "[" * 5000 + "]" * 5000, "nests too deeply"),
        ("[fields.a]\nrange = [0, " + "9" * 5000 + "]", "thousands of digits"),
        ("[fields.a]\nrange = [0, 0x" + "f" * 5000 + "]", "fields.a.range"),
        ("[fields.a]\nbox = [0, 0, 9, " + "9" * 400 + "]", "fields.a.box is not a list of 4"),
        ("[fields.a]\nrange = [0, true]", "fields.a.range is not a list of 2 numbers"),
        ("[fields.a]\nstep = inf", "fields.a.step is not a finite number"),
        ("[fields.a]\none_of = []", "fields.a.one_of is not a list of numbers"),
        ("[fields.a]\npattern = '1{99999999}'", "fields.a.pattern is too long, or repeats"),
        (f"page = '{'a' * 5000}'\n[fields.a]", "which is no file"),
        ("page = 1\n[fields.a]", "page is not a text"),
        ("[field.a]", "the key 'field' is unknown"),
        ("page = 'a.png'", "start each with [fields.NAME]"),
    ],
    ids=lambda text: text[:40],
)
def test_a_mistake_is_named_with_its_key(folder, text, message):
    (folder / "f.toml").write_bytes(text.encode())
    with pytest.raises(InputError, match=r"f\.toml[:,] ") as error:
        load_form(folder / "f.toml")
    assert message in str(error.value)


def test_renamed_fields_keep_their_types_and_must_all_be_named():
    form = Form((FormField("a"), FormField("b", step=Decimal(1)), FormField("c", step=Decimal(1))))
    assert form.columns(parse_columns("x,y,z:text")) == parse_columns("x,y:number,z:text")
    with pytest.raises(InputError, match="has 3 fields"):
        form.columns(parse_columns("x,y"))
