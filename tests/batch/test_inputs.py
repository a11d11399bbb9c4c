import logging
from pathlib import Path

import pytest

from numerink.batch.inputs import files_in
from numerink.errors import InputError


@pytest.fixture
def scans(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ["10.jpg", "2.PDF", "3/1.tif", ".hidden.png", "notes.gif", "seen/1.jpg", "out.csv"]:
        Path("scans", name).parent.mkdir(parents=True, exist_ok=True)
        Path("scans", name).touch()
    return Path("scans")


def test_files_come_once_in_natural_order_without_the_run_s_own(scans, caplog):
    with caplog.at_level(logging.INFO, "numerink"):
        files = files_in([scans, scans / "10.jpg", "lost.png"], [scans / "seen", scans / "out.csv"])
    expected = [scans / "2.PDF", scans / "3/1.tif", scans / "10.jpg", "lost.png"]
    assert files == list(map(str, expected))
    assert caplog.messages == [f"Passed over, as no picture or PDF: {scans / 'notes.gif'}."]


def test_a_named_file_is_taken_whatever_its_ending(scans):
    assert files_in([scans / "notes.gif"]) == [str(scans / "notes.gif")]


def test_a_link_cannot_lead_round_in_a_circle(scans):
    (scans / "3" / "again").symlink_to(scans.resolve(), target_is_directory=True)
    assert len(files_in([scans])) == 4


@pytest.mark.parametrize(
    ("path", "problem"), [("scnas", "no such file or folder"), ("scans/seen", "no picture or PDF")]
)
def test_nothing_to_read_is_refused(scans, path, problem):
    with pytest.raises(InputError, match=problem):
        files_in([path], [scans / "seen/1.jpg"])
