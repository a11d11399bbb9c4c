import os
from contextlib import closing
from functools import partial
from pathlib import Path

import pytest
from made_up import RAISES, ShadeSettings, save_shades

from numerink.batch import stack
from numerink.batch.code import code_digest
from numerink.batch.journal import journal_for
from numerink.batch.stack import read_stack
from numerink.errors import InputError
from numerink.files.digests import digest_of
from numerink.files.documents import PageOpener
from numerink.records import readings_of


@pytest.fixture
def run(tmp_path):
    """Reads one file towards `out.txt`; gives its text, and whether that was recalled."""

    def run(file, overwrite=False, **options):
        settings = ShadeSettings(**options)
        with journal_for(tmp_path / "out.txt", settings, overwrite) as journal:
            (page,) = read_stack([str(file)], settings, journal=journal, abort=print)
            (reading,) = readings_of(page.page)
            assert reading.file == str(file)
            with journal.replacing_result() as path:
                path.write_text(f"read {reading.text}")
        return reading.text, page.is_recalled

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
    assert [run(file, words=words)[1] for words in (True, False, False)] == [False, False, True]


@pytest.mark.parametrize("name", ["vision/ink.py", "data/detector.safetensors"])
def test_other_code_or_weights_of_the_same_version_read_afresh(tmp_path, run, monkeypatch, name):
    file, recalled = save_shades(tmp_path / "a.png", 1), []
    for number, source in enumerate([b"a = 1\n", b"a = 1\r\n", b"a = 2\n"]):
        package = tmp_path / str(number)
        (package / name).parent.mkdir(parents=True)
        (package / name).write_bytes(source)
        monkeypatch.setattr("numerink.batch.code.code_digest", partial(code_digest, package))
        recalled.append(run(file)[1])
    assert recalled == [False, name.endswith(".py"), False]  # Weights have no line endings.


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


def test_a_damaged_journal_is_set_aside(tmp_path, run):
    (tmp_path / ".out.txt.journal").write_text("no database " * 20)
    file = save_shades(tmp_path / "a.png", 1)
    assert [run(file), run(file)] == [("1", False), ("1", True)]
    assert (tmp_path / ".out.txt.journal.damaged").exists()


def test_names_that_are_swapped_during_a_run_do_not_mislead_the_next(tmp_path, run, monkeypatch):
    a, b = (Path(save_shades(tmp_path / f"{shade}.png", shade)) for shade in (1, 2))

    def digest_and_swap(file):
        digest = digest_of(file)
        spare = a.rename(tmp_path / "spare")
        b.rename(a)
        spare.rename(b)
        return digest

    with monkeypatch.context() as patch:
        patch.setattr(stack, "digest_of", digest_and_swap)
        assert run(a) == ("", False)
    assert [run(b), run(a)] == [("1", False), ("2", False)]


def test_an_open_document_may_be_renamed_but_not_written_over(tmp_path):
    path = Path(save_shades(tmp_path / "a.tif", 1, 2, 3))
    file, digest = str(path), digest_of(path)
    other = Path(save_shades(tmp_path / "b.tif", 4, 5, 6)).read_bytes()
    with closing(PageOpener()) as opener:
        opener.page(file, 1, digest)
        path = path.rename(tmp_path / "c.tif")
        assert opener.page(file, 2, digest).picture.getpixel((0, 0)) == 2
        path.write_bytes(other + bytes(9000))
        with pytest.raises(InputError, match="has changed"):
            opener.page(file, 3, digest)


def test_a_model_that_is_replaced_during_a_run_is_not_taken_for_the_first(tmp_path):
    file, settings = save_shades(tmp_path / "a.png", 1), ShadeSettings(model=tmp_path / "model")
    settings.model.write_text("first")
    with journal_for(tmp_path / "out.txt", settings) as journal:
        settings.model.write_text("second")
        with pytest.raises(InputError, match="changed during the run"):
            next(read_stack([file], settings, journal=journal))
