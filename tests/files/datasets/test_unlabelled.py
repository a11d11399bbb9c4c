import pytest

from numerink import InputError
from numerink.files.datasets.unlabelled import read_examples


@pytest.fixture
def read(tmp_path):
    def read(text, names=("a", "b")):
        (tmp_path / "rows.csv").write_bytes(text.encode())
        return read_examples(tmp_path / "rows.csv", 2, names, "price")

    return read


@pytest.mark.parametrize(
    "text",
    [
        "1,2\n3,4\n",
        "\ufeffNew stock\r\n\r\nB;note;A\r\n2;old;1,0\r\n\r\n4;new;3\r\n",
        "b,a,price\n2,1,\n4,3,\n",
        "price,b,a\n,2,1\n,4,3\n",
        "b,a,price\n2,1,\n4,3,9\n",
        "b,a,note\n2,1,old\n4,3,\n",
        "note;b;a;seen;;\n;2;1;;;\n;4;3;;;\n",
        "name,town,job,b,a,note\nAnn,Ulm,vet,2,1,\nBo,Pau,cook,4,3,new\n",
        "b,a\ncm,kg\n2,1\n4,3\n",
        "b,a,kind\n2,1,target\n4,3,decoy\n",
        "id,x,y\n8,1,2\n9,3,4\n",
        "price,u,v\n8,1,2\n9,3,4\n",
        "u,label,v\n1,cat,2\n3,dog,4\n",
        "tags,a,b\nold|red,1,2\nnew|red,3,4\n",
        "a,b,note\n1,2,old; worn\n3,4,new; boxed\n",
        'a,b,note\n1,2,"old; worn, a bit"\n3,4,"new; boxed"\n',
        "sizes,a,b\n7;8;9,1,2\n7;8;9,3,4\n",
        "note\ta\tb\nx;y\t1\t2\nx;y\t3\t4\n",
        "Stock, May\nname;a;b\nLi, A;1;2\nOz, B;3;4\n",
        "name,a,b\nAnn,1,2\nBo,3,4\nTotal,4,6\n",
        "name,a,b,price\nAnn,1,2,\nBo,3,4,\n\nGrand total:,4,6,\nAverage,2,3,\n",
        "name;a;b\nAnn;1;2\nBo;3;4\nSumme;4,0;\n",
        "name,a,b\nAll (total),4,6\nAnn,1,2\nBo,3,4\n",
        "name,a,b\nAnn,1,2\nNorth Total,1,2\nBo,3,4\nSouth Total,3,4\nTotal,4,6\n",
        "name,a,b\nAnn,1,2\nBo,3,4\n,4,6\n",
        "a,b,name\n1,2,Ann\n3,4,Bo\n4,6,Total\n",
        "name,a,b,note\nAnn,1,2,total wreck\nBo,3,4,average\nTotal,4,6,\n",
        "name,a,b\nShell,1,2\nTotal,3,4\n",
        "kind,a,b\naverage,1,2\naverage,3,4\n",
    ],
)
def test_the_models_columns_are_found(read, text):
    assert read(text).tolist() == [[1, 2], [3, 4]]


def test_a_class_that_is_named_like_a_summary_keeps_its_rows(read):
    rows = read("kind,a,b\npoor,1,2\ngood,3,4\naverage,2,3\naverage,9,9\n")
    assert rows.tolist() == [[1, 2], [3, 4], [2, 3], [9, 9]]


def test_a_lone_input_beside_its_empty_target(tmp_path):
    (tmp_path / "rows.csv").write_text("a,price\n1,\n3,\n")
    assert read_examples(tmp_path / "rows.csv", 1, ["a"], "price").tolist() == [[1], [3]]


@pytest.mark.parametrize("text", ["1\n2\n", "1,2\n", "[1,\n2]"])
def test_a_single_example_is_left_to_the_text_image_reader(read, text):
    assert read(text) is None


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("b,note,a\n2,old,\n4,new,\n", "line 2: column 3 is empty"),
        ("a,b,note\n1,2,old\n3,4\n", "line 3: the row's length is 2"),
        ("b,c\n1,2\n", "no column is headed 'a'"),
        ("a,price\n1,2\n", "no column is headed 'b'"),
        ("u,price\n1,2\n", "have 1 values but the model takes 2"),
        ("1,2,0\n3,4,1\n", "have 3 values but the model takes 2"),
    ],
)
def test_other_columns_are_refused(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)
