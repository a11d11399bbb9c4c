"""Finding each lab's files in a folder that may hold those of a whole course."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from numerink.errors import InputError
from numerink.files.datasets.idx import idx_role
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
    if path.name == "in.csv":
        return Course(truth_table=path.parent)
    if path.is_file():
        return Course(source, source)

    def holding(test: Callable[[Path], bool]) -> Path | None:
        folders = [path, *filter(Path.is_dir, entries_of(path))]
        found = [folder for folder in folders if any(map(test, entries_of(folder)))]
        # Several may be the halves of one set, such as train/ and test/: `load_data` decides.
        return found[0] if len(found) == 1 else path if found else None

    tables = holding(lambda file: file.name == "train_in.csv")
    mnist = holding(lambda file: idx_role(file) == "images")
    truth_table = holding(lambda file: file.name == "in.csv")
    if tables or mnist or truth_table:
        return Course(tables or mnist, mnist, truth_table)
    return Course(source, source)
