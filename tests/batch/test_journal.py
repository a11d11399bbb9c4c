import os
from functools import partial
from pathlib import Path

import pytest
from made_up import RAISES, ShadeSettings, save_shades

from numerink.batch.code import code_digest
from numerink.batch.journal import journal_for
from numerink.batch.stack import read_stack
from numerink.errors import InputError


@pytest.fixture
def run(tmp_path):
    """Reads one file towards `out.txt`; gives its text, and whether that was recalled."""

    def run(file, overwrite=False, **options):
        settings = ShadeSettings(**options)
        with journal_for(tmp_path / "out.txt", settings, overwrite) as journal:
            (page,) = read_stack([str(file)], settings, journal=journal)
            assert page.readings[0].file == str(file)
            with journal.replacing_result() as path:
                path.write_text(f"read {page.readings[0].text}")
        return page.readings[0].text, page.is_recalled

    return run


def test_a_page_is_known_by_its_content_and_not_by_its_name_size_or_time(tmp_path, run):
    file = Path(save_shades(tmp_path / "a.bmp", 1))
    assert run(file) == ("1", False)
    file = file.rename(tmp_path / "b.bmp")
    assert run(file) == ("1", True)
    before = file.stat()
    save_shades(file, 2)
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert run(file) == ("2", False)


def test_other_options_or_a_retrained_model_read_afresh(tmp_path, run):
    file, model = save_shades(tmp_path / "a.png", 1), tmp_path / "model"
    model.write_text("first")
    assert [run(file, model=model)[1] for _ in range(2)] == [False, True]
    model.write_text("second")
    assert [run(file, model=model)[1] for _ in range(2)] == [False, True]
    assert not run(file, model=model, threshold=0.5)[1]


def test_other_code_of_the_same_version_reads_afresh(tmp_path, run, monkeypatch):
    file, recalled = save_shades(tmp_path / "a.png", 1), []
    for number, source in enumerate([b"a = 1\n", b"a = 1\r\n", b"a = 2\n"]):
        package = tmp_path / str(number)
        (package / "vision").mkdir(parents=True)
        (package / "vision" / "ink.py").write_bytes(source)
        monkeypatch.setattr("numerink.batch.journal.code_digest", partial(code_digest, package))
        recalled.append(run(file)[1])
    assert recalled == [False, True, False]


def test_a_failure_is_tried_again(tmp_path, run):
    file = save_shades(tmp_path / "a.png", RAISES)
    assert run(file) == run(file) == ("", False)


@pytest.mark.parametrize("was_ours", [True, False])
def test_someone_s_work_is_overwritten_only_when_asked(tmp_path, run, was_ours):
    file, result = save_shades(tmp_path / "a.png", 1), tmp_path / "out.txt"
    if was_ours:
        run(file)
    result.write_text("my corrections")
    with pytest.raises(InputError, match="--overwrite"):
        run(file)
    assert result.read_text() == "my corrections"
    run(file, overwrite=True)
    assert result.read_text() == "read 1"


def test_an_edit_during_the_run_is_kept_too(tmp_path):
    result = tmp_path / "out.txt"
    with journal_for(result, ShadeSettings()) as journal:
        result.write_text("my corrections")
        with pytest.raises(InputError, match="--overwrite"), journal.replacing_result() as path:
            path.write_text("new")
    assert result.read_text() == "my corrections"


def test_two_runs_cannot_share_a_result(tmp_path, run):
    file = save_shades(tmp_path / "a.png", 1)
    run(file)
    with journal_for(tmp_path / "out.txt", ShadeSettings()):  # noqa: SIM117
        with pytest.raises(InputError, match="another run"):
            run(file)


def test_a_damaged_journal_is_named(tmp_path, run):
    (tmp_path / ".out.txt.journal").write_text("no database " * 20)
    with pytest.raises(InputError, match=r"\.out\.txt\.journal: the journal is damaged"):
        run(save_shades(tmp_path / "a.png", 1))
