"""Finding each lab's files in a folder that may hold those of a whole course."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from numerink.errors import InputError
from numerink.files.datasets.idx import idx_role
from numerink.files.datasets.tables import is_inputs_file, original_stem, outputs_file
from numerink.files.listing import entries_of
from numerink.files.opening import StrPath


@dataclass(frozen=True)
class Course:
    """The data of each kind, or None where there is none."""

    digits: StrPath | None = None
    mnist: StrPath | None = None
    truth_table: StrPath | None = None


def find_course(source: StrPath) -> Course:
    """Look in a folder and its subfolders. Where nothing is known, it is one set of digits."""
    path = Path(source)
    if source in ("sample", "mnist"):
        return Course(source, source)
    if not path.exists():
        raise InputError("there is no such file or folder; give one, 'sample' or 'mnist'", source)
    if _is_named("in", path):
        return Course(truth_table=path)
    if path.is_file():
        return Course(source, source)

    def holding(test: Callable[[Path], bool]) -> Path | None:
        folders = [path, *filter(Path.is_dir, entries_of(path))]
        found = [folder for folder in folders if any(map(test, entries_of(folder)))]
        # Several may be the halves of one set, such as train/ and test/: `load_data` decides.
        return found[0] if len(found) == 1 else path if found else None

    tables = holding(partial(_is_named, "train_in")) or _archive_in(path)
    mnist = holding(lambda file: idx_role(file) == "images")
    truth_table = holding(partial(_is_named, "in"))
    if tables or mnist or truth_table:
        return Course(tables or mnist, mnist, truth_table)
    return Course(source, source)


def truth_table_in(source: StrPath) -> tuple[Path, Path]:
    """Find the files of inputs and of targets, from the first of them or from their folder."""
    path = Path(source)
    files = [
        file for file in (entries_of(path) if path.is_dir() else [path]) if _is_named("in", file)
    ]
    if not files:
        raise InputError("this is no truth table; give a folder with in.csv and out.csv", source)
    inputs = min(files, key=lambda file: len(file.name))  # The original, before any copy.
    return inputs, outputs_file(inputs)


def _is_named(stem: str, file: Path) -> bool:
    return is_inputs_file(file) and original_stem(file) == stem


def _archive_in(folder: Path) -> Path | None:
    """Find a data.zip that has not been unpacked, in the folder or one level down."""
    folders = [folder, *filter(Path.is_dir, entries_of(folder))]
    zips = (file for one in folders for file in entries_of(one) if file.suffix.lower() == ".zip")
    return next((file for file in zips if original_stem(file) == "data"), None)
