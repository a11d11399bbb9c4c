import numpy as np
import pytest

from numerink.errors import InputError
from numerink.files.datasets import load_data


@pytest.fixture
def load(tmp_path):
    def load(**files):
        for stem, text in files.items():
            (tmp_path / f"{stem}.csv").write_bytes(text.encode())
        return load_data(tmp_path)

    return load


@pytest.mark.parametrize(
    "text",
    [
        "a,Label,b\n0.5,7,0\n1.5,2,0\n",
        "Week 1\n\na;b;class\n0,5;0;7,0\n1,5;0;2,0\n",
        ",0,1,label\n0,0.5,0,7\n1,1.5,0,2\n",
        '"id","a","b","y"\n"p1",0.5,0,"7"\n"p2",1.5,0,"2"\n',
        "a,b,species\n0.5,0,7\n1.5,0,2\n",
        "a,label,b\ncm,-,kg\n0.5,7,0\n1.5,2,0\n",
        "a,label,b\n0.5,７,0\n1.5,2,0\n",
        "7,0.5,0\n2,1.5,0\n",
        "5e-01 0e+00 7.0e+00\n1.5e+00 0e+00 2.0e+00\n",
    ],
)
def test_the_label_column_is_found(load, text):
    data = load(data=text).train
    assert data.inputs.tolist() == [[0.5, 0], [1.5, 0]]
    assert data.labels.tolist() == ["7", "2"]
    assert not data.is_pictures


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("a;Price;label\n1;2,5;3\n4;-7;6\n", {"target": "price"}),
        ("1,2.5,3\n4,-7,6\n", {"target": "2"}),
        ("1,3,2.5\n4,6,-7\n", {"numeric": True}),
        ("target,a,b\n2.50,1,3\n-7e0,4,6\n", {"numeric": True}),
    ],
)
def test_a_numeric_target_is_found(text, options, tmp_path):
    (tmp_path / "data.csv").write_text(text)
    data = load_data(tmp_path, **options).train
    assert (data.inputs.tolist(), data.quantities.tolist()) == ([[1, 3], [4, 6]], [[2.5], [-7]])


def test_several_targets_are_no_classes(load):
    data = load(train_in="0,0\n0,1\n", train_out="0.5,1\n2,-3\n").train
    assert data.quantities.tolist() == [[0.5, 1], [2, -3]]
    with pytest.raises(InputError, match="2 outputs are not one-hot"):
        _ = data.classes


def test_words_are_labels(load):
    data = load(data='1,2,cat\n3,4,"bird, big"\n5,6,y\n').train
    assert data.labels.tolist() == ["cat", "bird, big", "y"]


def test_labels_that_python_would_take_for_one_number_stay_apart(load):
    assert load(data="a,label\n1,1_2\n2,12\n").train.labels.tolist() == ["1_2", "12"]


@pytest.mark.parametrize(
    "files",
    [
        {"train": "a,b,c,label\n1,2,3,x\n", "test": "label,C,a,b\nx,6,4,5\n"},
        {"train_in": "a,b,c\n1,2,3", "train_out": "0", "test_in": "c,a,b\n6,4,5", "test_out": "1"},
        {"train": "a,b,c,label\n1,2,3,x\n", "test": "f,e,d,label\n4,5,6,x\n"},
    ],
)
def test_the_test_columns_follow_the_training_columns_names(load, files):
    assert load(**files).test.inputs.tolist() == [[4, 5, 6]]


@pytest.mark.parametrize("label_first", [True, False])
@pytest.mark.parametrize("paper", [0, 255])
def test_square_rows_become_pictures_of_bytes(tmp_path, rng, label_first, paper):
    images = np.pad(
        rng.integers(0, 256, (20, 6, 6)), [(0, 0), (1, 1), (1, 1)], constant_values=paper
    )
    labels = rng.integers(0, 10, 20)
    columns = [labels, images.reshape(20, 64)][:: 1 if label_first else -1]
    np.savetxt(tmp_path / "data.csv", np.column_stack(columns), delimiter=",")
    data = load_data(tmp_path / "data.csv").train
    assert data.is_pictures
    assert data.inputs.dtype == np.uint8
    assert np.array_equal(data.inputs, images)
    assert np.array_equal(data.labels, labels.astype(str))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1,0.5,0\n0,0.5,1\n", "either the first or the last column could hold the labels"),
        ("0.5,1.5\n0.1,0.2\n", "neither the first nor the last"),
        ("0," * 63 + "0\n" + "1," + "0," * 62 + "0\n", "neither the first nor the last"),
        ("rooms,area,price\n2,50.5,9.5\n", "either 'rooms' or the last column.*--target"),
        ('a,target\n1,3\n2,"1,200"\n', "line 3: column 2 holds '1,200', which could be thousands"),
        ("label,a\n1,3\n,4\n", "line 3: the label '' is no value"),
        ("a,label\n1,3\n2,#REF!\n", "line 3: the label '#REF!' is no value"),
        ("a,b,label\n0.5,1,\n1.5,2,\n", "line 2: the label '' is no value"),
        ("a,b,label\n1,2,3\n1,2\n", "line 3: the row's length is 2"),
        ("a,label\n1,b\n2," + "c" * 201, "line 3: the label has over 200"),
        ("1\n2\n", "only one column"),
    ],
)
def test_a_doubtful_table_is_refused(load, text, message):
    with pytest.raises(InputError, match=f"data.csv.*{message}"):
        load(data=text)


@pytest.mark.parametrize(
    ("outputs", "labels"),
    [
        ("1\r\n0\r\n2\r\n", "1 0 2"),
        ("Answers\ndigit\n1.0\n0.0\n2.0\n", "1 0 2"),
        ("0,1,0\n1,0,0\n0,0,1\n", "1 0 2"),
        ("ImageId,Label\n1,1\n2,0\n3,2\n", "1 0 2"),
        ("plus\n1\nminus\n", "plus 1 minus"),
        ("animal\ncat\ndog\ncat\n", "cat dog cat"),
    ],
)
def test_pairs(load, outputs, labels):
    splits = load(train_in="0 ,0\n0 ,1\n1 ,0\n", train_out=outputs, test_in="1,1", test_out="5")
    assert splits.train.inputs.tolist() == [[0, 0], [0, 1], [1, 0]]
    assert splits.train.labels.tolist() == labels.split()
    assert splits.test.labels.tolist() == ["5"]


@pytest.mark.parametrize(
    ("outputs", "message"),
    [
        ("1\n", "do not match the 2 rows of train_in.csv"),
        ("1e0\n0\n1\n", "do not match"),
        ("label\n1\n", "do not match"),
        ("cat\ndog\ncat\n", "do not match"),
        ("0,1\n1,1\n", "line 2: the 2 outputs are not one-hot"),
        ("0\nnan\n", "line 2: the label 'nan'"),
    ],
)
def test_outputs_that_do_not_fit_are_refused(load, outputs, message):
    with pytest.raises(InputError, match=f"train_out.csv.*{message}"):
        load(train_in="0,0\n0,1\n", train_out=outputs)


def test_missing_outputs_are_named(load):
    with pytest.raises(InputError, match=r"put train_out\.csv in the same folder"):
        load(train_in="0,0\n")


@pytest.mark.parametrize(
    ("inputs", "outputs"),
    [
        ("train_in - Copy", "train_out - Copy"),
        ("Train_In - Kopie (2)", "train_out"),
        ("train_in (1)", "train_out (3)"),
        ("train_in copy 2", "train_out copy 2"),
        ("Copy of in", "Copy of out"),
    ],
)
def test_copies_of_a_pair_are_a_pair(load, inputs, outputs):
    assert load(**{inputs: "0,0\n0,1\n", outputs: "4\n5\n"}).train.labels.tolist() == ["4", "5"]


def test_among_copies_of_the_labels_only_the_one_marked_alike_is_taken(load):
    files = {"in (2)": "0,0", "out": "1", "out (1)": "2"}
    with pytest.raises(InputError, match=r"several files could hold the labels; put out \(2\)"):
        load(**files)
    assert load(**files, **{"out (2)": "3"}).train.labels.tolist() == ["3"]


def test_the_xor_example(examples):
    for source in (examples / "xor", examples / "xor" / "in.csv"):
        data = load_data(source).train
        assert data.labels.tolist() == [str(a ^ b) for a, b in data.inputs]
        assert len(np.unique(data.inputs, axis=0)) == len(data) == 4


def test_real_pairs_equal_numpy(real_data):
    folder = real_data / "course" / "digits16"
    test = load_data(folder).test
    expected = np.loadtxt(folder / "test_in.csv", delimiter=",")
    assert np.array_equal(test.inputs, expected.reshape(1000, 16, 16))


@pytest.mark.parametrize("header", ["", "u,v,kind\n"])
def test_a_class_with_the_name_of_a_label_column_costs_no_row(tmp_path, header):
    (tmp_path / "a.csv").write_text(header + "1,2,target\n3,4,target\n5,6,decoy\n")
    assert load_data(tmp_path / "a.csv").train.labels.tolist() == ["target", "target", "decoy"]


def test_the_target_is_found_above_a_row_of_units(tmp_path):
    (tmp_path / "a.csv").write_text("price,area,note\nEUR,m2,\n7,1,\n8,2,\n")
    data = load_data(tmp_path / "a.csv", "price").train
    assert (data.labels.tolist(), data.inputs.tolist()) == (["7", "8"], [[1], [2]])


def test_a_test_file_whose_headings_have_moved_and_changed_is_refused(tmp_path):
    (tmp_path / "train.csv").write_text("a,b,c,label\n1,2,3,x\n")
    (tmp_path / "test.csv").write_text("b,a,d,label\n2,1,3,x\n")
    with pytest.raises(InputError, match="not those of the training data; give a, b, c"):
        load_data(tmp_path)


def test_a_row_of_totals_is_not_learnt_from(tmp_path, caplog):
    (tmp_path / "flats.csv").write_text("id,area,price\n1,50,200\n2,70,310\nTotal,120,510\n")
    caplog.set_level("INFO")
    assert load_data(tmp_path / "flats.csv", "price").train.labels.tolist() == ["200", "310"]
    assert "passed over line 4" in caplog.text
