"""A dense network as text: for each layer, a row of weights per neuron and a row of biases."""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from numerink.errors import InputError
from numerink.files.atomic import replacing
from numerink.files.number_rows import Table
from numerink.files.opening import StrPath
from numerink.files.text import Line, read_lines

Weights = list[list[list[float]]]
Biases = list[list[float]]

# A spreadsheet may quote a marker and pad it with empty cells.
_MARKER = re.compile(r'[\s",;|]*#\s*+([wb]?)[\s",;|]*', re.IGNORECASE)
_HEADER = "# numerink "  # To any other reader of the format, this is a comment.


@dataclass
class _Section:
    """The lines under one marker, whose `kind` is "w", "b" or, for a bare #, empty."""

    kind: str
    path: Path
    start: int
    delimiter: str | None
    lines: list[Line] = field(default_factory=list)

    def rows(self) -> list[list[float]]:
        if not self.lines:
            raise self.error("no numbers follow this marker; add them or remove it")
        table = Table(self.lines, self.path, delimiter=self.delimiter)
        rows: list[list[float]] = table.numbers().astype(float).tolist()
        return rows

    def error(self, problem: str) -> InputError:
        return InputError(problem, self.path, self.start)


def read_text_weights(path: StrPath) -> tuple[Weights, Biases]:
    """Read a #w/#b file, either file of a weights.txt and biases.txt pair, or their folder."""
    path = _file_in(Path(path)) if Path(path).is_dir() else Path(path)
    sections = _sections(path)
    is_marked = any(section.kind for section in sections)
    layers = _marked_layers(sections) if is_marked else _paired_layers(path)

    weights: Weights = []
    biases: Biases = []
    for weights_section, biases_section in layers:
        w = weights_section.rows()
        b = [bias for row in biases_section.rows() for bias in row]
        layer = f"layer {len(weights) + 1}"
        if weights and len(w[0]) != len(weights[-1]):
            raise weights_section.error(
                f"{layer} takes {len(w[0])} inputs but the layer before gives {len(weights[-1])}; "
                "write one row per neuron and one column per input"
            )
        if len(b) != len(w):
            raise biases_section.error(
                f"{layer} has {len(w)} rows of weights but {len(b)} biases; "
                "write one row and one bias per neuron"
            )
        weights.append(w)
        biases.append(b)
    return weights, biases


def read_text_header(path: StrPath) -> Any:
    """Return what `write_text_weights` was given as its `header`, or None."""
    first = read_lines(path)[0].text if Path(path).is_file() else ""
    return json.loads(first.removeprefix(_HEADER)) if first.startswith(_HEADER + "{") else None


def format_text_weights(
    weights: Sequence[Iterable[Iterable[float]]], biases: Sequence[Iterable[float]]
) -> str:
    """Give #w/#b text that reads back exactly."""
    lines = []
    for w, b in zip(weights, biases, strict=True):
        lines += ["#w", *map(_joined, w), "#b", _joined(b)]
    return "\n".join(lines) + "\n"


def write_text_weights(
    path: StrPath,
    weights: Sequence[Iterable[Iterable[float]]],
    biases: Sequence[Iterable[float]],
    header: object = None,
) -> None:
    """Write #w/#b text, under a comment that holds any `header` as JSON."""
    comment = f"{_HEADER}{json.dumps(header)}\n" if header else ""
    text = comment + format_text_weights(weights, biases)
    with replacing(Path(path)) as temporary:
        temporary.write_text(text, encoding="utf-8", newline="\n")


def _joined(row: Iterable[float]) -> str:
    return ",".join(map(str, row))


def _file_in(folder: Path) -> Path:
    for name in ("weights.txt", "weights_biases.txt"):
        if (folder / name).is_file():
            return folder / name
    raise InputError("there is no weights.txt here; name the model's own file", folder)


def _sections(path: Path) -> list[_Section]:
    lines = read_lines(path)
    # Alone, the 0,5 of a one-neuron layer could be two numbers; the rest of the file settles it.
    rows = (line.text for line in lines if not line.is_comment)
    delimiter = ";" if any(re.search(r"\d;\s*-?\d", row) for row in rows) else None
    sections = [_Section("", path, lines[0].number, delimiter)]
    for line in lines:
        if marker := _MARKER.fullmatch(line.text):
            sections.append(_Section(marker[1].lower(), path, line.number, delimiter))
        elif not line.is_comment:
            sections[-1].lines.append(line)
    # What comes before the first marker is a title, unless it starts like a number.
    if not any(re.match(r'"?[-+]?\.?\d', line.text) for line in sections[0].lines):
        del sections[0]
    return [section for section in sections if section.kind or section.lines]


def _marked_layers(sections: list[_Section]) -> Iterable[tuple[_Section, _Section]]:
    for index, section in enumerate(sections):
        if section.kind != (expected := "wb"[index % 2]):
            raise section.error(f"#{expected} should come here; give each layer #w and then #b")
    if len(sections) % 2:
        raise sections[-1].error("these weights have no biases; add #b and a row of them")
    return zip(sections[::2], sections[1::2], strict=True)


def _paired_layers(path: Path) -> Iterable[tuple[_Section, _Section]]:
    weights_path = path.with_name(path.name.replace("biases", "weights"))
    biases_path = path.with_name(path.name.replace("weights", "biases"))
    if weights_path == biases_path or not (weights_path.is_file() and biases_path.is_file()):
        raise InputError(
            "there are no #w and #b lines; add them, or keep weights.txt and biases.txt together",
            path,
        )
    weights, biases = _sections(weights_path), _sections(biases_path)
    if not weights:
        raise InputError("there are no weights; write a row of numbers per neuron", weights_path)
    if len(weights) != len(biases):
        raise InputError(
            f"the number of layers is {len(biases)}, but in {weights_path.name} it is "
            f"{len(weights)}; start each layer with a line holding #",
            biases_path,
        )
    return zip(weights, biases, strict=True)
