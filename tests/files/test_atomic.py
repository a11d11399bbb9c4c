import errno
import os
import subprocess
import sys

import pytest

from numerink.errors import InputError
from numerink.files.atomic import _remove_abandoned, check_output, replacing, scratch_folder

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs modes, links or pipes")


def write(path, text):
    with replacing(path) as temporary:
        temporary.write_text(text)


def test_a_failure_keeps_the_old_file_and_is_told_under_its_name(tmp_path):
    path = tmp_path / "out.csv"
    path.write_text("old")
    with pytest.raises(OSError) as caught, replacing(path) as outer, replacing(outer) as inner:
        inner.write_text("half")
        raise OSError(errno.ENOSPC, "No space left on device")
    assert (caught.value.errno, caught.value.filename) == (errno.ENOSPC, str(path))
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("out.csv", "old")]


def test_another_files_error_keeps_its_name(tmp_path):
    with pytest.raises(FileNotFoundError, match="gone"), replacing(tmp_path / "out"):
        (tmp_path / "gone").read_text()


def test_checking_leaves_nothing_behind(tmp_path):
    check_output(tmp_path / "new" / "out")
    assert not list(tmp_path.iterdir())


@posix_only
def test_a_private_file_behind_a_link_stays_so(tmp_path):
    path, link = tmp_path / ("a" * 250), tmp_path / "link"
    path.touch(0o600)
    link.symlink_to(path)
    write(link, "new")
    assert (link.is_symlink(), path.read_text(), path.stat().st_mode & 0o777) == (
        True,
        "new",
        0o600,
    )


@posix_only
@pytest.mark.parametrize("attempt", [check_output, lambda path: write(path, "new")])
@pytest.mark.parametrize(
    ("name", "message"), [("pipe", "a device"), (".", "a folder"), ("file/a/b", "is a file")]
)
def test_what_cannot_be_a_file_is_refused(tmp_path, attempt, name, message):
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match=message):
        attempt(tmp_path / name)


@posix_only
def test_the_file_is_on_disk_before_it_takes_the_name_and_its_folder_after(tmp_path, monkeypatch):
    path, synced = tmp_path / "out", []
    monkeypatch.setattr(os, "fsync", lambda fd: synced.append((os.fstat(fd).st_ino, path.exists())))
    write(path, "new")
    assert synced == [(path.stat().st_ino, False), (tmp_path.stat().st_ino, True)]


def test_what_a_killed_writer_left_is_removed_but_not_a_live_one_s_work(tmp_path):
    killed = """
import os, pathlib, sys
from numerink.files.atomic import replacing
with replacing(pathlib.Path(sys.argv[1])) as temporary:
    temporary.write_text("half")
    os._exit(0)
"""
    with replacing(tmp_path / "live") as live:
        live.write_text("whole")
        subprocess.run([sys.executable, "-c", killed, tmp_path / "dead"], check=True)
        assert len(list(tmp_path.iterdir())) == 2
        _remove_abandoned.cache_clear()  # As in a later run.
        write(tmp_path / "next", "new")
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {
        "live": "whole",
        "next": "new",
    }


@posix_only
def test_a_scratch_folder_is_private_and_a_killed_run_s_is_removed(tmp_path, monkeypatch):
    killed = """
import os
from numerink.files.atomic import scratch_folder
with scratch_folder() as folder:
    (folder / "unpacked").touch()
    os._exit(0)
"""
    subprocess.run([sys.executable, "-c", killed], env=os.environ | {"TMPDIR": str(tmp_path)})
    assert len(list(tmp_path.rglob("unpacked"))) == 1
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    with scratch_folder() as folder:
        assert folder.stat().st_mode & 0o777 == 0o700 and not list(folder.iterdir())
    assert not list(tmp_path.iterdir())
