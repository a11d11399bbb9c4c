import gzip
import os
import pickle

import pytest

from numerink import InputError
from numerink.digits import load_classifier
from numerink.files.datasets import load_data
from numerink.files.models import check_model_output, load_model
from numerink.files.pickles import is_pickle
from numerink.reader.model import load_reader


class Telltale:
    """Makes a folder if it is ever unpickled."""

    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return os.mkdir, (str(self.path),)


@pytest.mark.parametrize("load", [load_classifier, load_model, load_reader, load_data])
@pytest.mark.parametrize(
    ("name", "protocol"),
    [("a.pkl", 0), ("a.pkl.gz", 2), ("a.npz", 3), ("a.safetensors", 4), ("a.csv", 5)],
)
def test_a_pickle_is_named_and_never_opened(tmp_path, load, name, protocol):
    content = pickle.dumps(Telltale(tmp_path / "opened"), protocol)
    (tmp_path / name).write_bytes(gzip.compress(content) if name.endswith("gz") else content)
    with pytest.raises(InputError, match="a pickle, which numerink never opens"):
        load(tmp_path / name)
    assert not (tmp_path / "opened").exists()


def test_a_folder_with_only_a_pickle_says_so_and_no_model_replaces_it(tmp_path):
    (tmp_path / "mnist.pkl").write_bytes(pickle.dumps([1, 2, 3], 4))
    with pytest.raises(InputError, match=r"mnist\.pkl: this is a pickle"):
        load_data(tmp_path)
    with pytest.raises(InputError, match="would be lost"):
        check_model_output(tmp_path / "mnist.pkl")


def test_a_model_whose_header_length_starts_like_a_pickle_is_none(tmp_path):
    (tmp_path / "a.pkl").write_bytes((0x0480).to_bytes(8, "little") + b"{}")
    assert not is_pickle(tmp_path / "a.pkl")
