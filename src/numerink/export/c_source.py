"""An integer network as C. The templates hold the code; this fills in names, numbers and calls."""

import math
import re
import textwrap
from collections.abc import Iterable
from pathlib import Path
from string import Template

import numpy as np

from numerink.errors import InputError
from numerink.export.coding import MARGIN, PixelCoding, RowCoding
from numerink.export.integer import IntegerLayer, IntegerNet
from numerink.nn import Array

TEMPLATES = Path(__file__).with_name("templates")
SIGNATURE = "Written by numerink export"
# A file of one of these names would replace main.c, or hide a header that the code includes.
TAKEN_NAMES = {
    "main",
    "features",
    "inttypes",
    "math",
    "stddef",
    "stdint",
    "stdio",
    "stdlib",
    "string",
}
INDENT = "    "
MOST_AVR_BYTES = 60_000  # Of the 64 KB that its pointers reach, other tables need some.


def check_name(name: str) -> None:
    """Refuse a name that cannot serve for C's files and identifiers."""
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]{0,39}", name):
        raise InputError(
            f"the name {name!r} is not a C identifier that we can use; give a letter and then "
            "up to 39 letters, digits or underscores, as in digits_v2"
        )
    if name.lower() in TAKEN_NAMES:
        raise InputError(f"C has its own use for the name {name!r}; choose another, such as digits")


def c_sources(net: IntegerNet, name: str) -> dict[str, str]:
    """Return the text of each file, by its name."""

    def filled(template: str, **parts: object) -> str:
        text = Template((TEMPLATES / template).read_text(encoding="utf-8"))
        return text.substitute(parts, name=name, NAME=name.upper(), signature=SIGNATURE)

    def joined(templates: Iterable[str]) -> str:
        return "\n".join(map(filled, templates))

    coding = net.coding
    if isinstance(coding, RowCoding):
        lows, gains = _macro_lines(coding.lows), _macro_lines(coding.gains)
        about_input = filled("row.h", lows=lows, gains=gains, margin=MARGIN)
        encode = filled("row.c")
    else:
        about_input, encode = filled("pixel.h", **_framing(coding)), filled("pixel.c")
    kind, facts = "targets" if net.scale else "classes", _about_outputs(net)
    steps = textwrap.indent("\n".join(_steps(net, name.upper())), INDENT)
    header = filled(
        "model.h",
        inputs=math.prod(net.shapes[0]),
        kind="regressor" if net.scale else "classifier",
        weight_bytes=f"{net.weight_bytes:,}",
        work_bytes=net.work_bytes,
        about_output=filled(f"{kind}.h", **facts),
        about_input=about_input,
    )
    source = filled(
        "model.c",
        functions=joined(_functions(net)),
        tables="\n".join(_tables(net, number) for number in range(1, len(net.layers) + 1)),
        table_bytes=net.weight_bytes,
        most_avr_bytes=MOST_AVR_BYTES,
        predict=filled(f"{kind}.c", steps=steps, **facts).rstrip(),
    )
    main = filled("main.c", encode=encode, answer=filled(f"{kind}_answer.c", **facts))
    return {f"{name}.h": header, f"{name}.c": source, "main.c": main}


def _about_outputs(net: IntegerNet) -> dict[str, object]:
    if net.scale is None:
        labels = "\n".join(f"{INDENT}{_string(label)}," for label in net.labels)
        return {"outputs": len(net.labels), "labels": labels, "score_unit": f"{net.score_unit:.6g}"}
    return {
        "outputs": len(net.scale.mean),
        "units": _macro_lines(net.score_unit * np.array(net.scale.spread)),
        "offsets": _macro_lines(np.array(net.scale.mean)),
        "decimals": ", ".join(map(str, net.scale.decimals)),
    }


def _framing(coding: PixelCoding) -> dict[str, object]:
    framing = coding.preparation.framing
    centre = "its centre of mass" if framing.centre == "mass" else "its box"
    return {**vars(framing), "centre": centre}


def _functions(net: IntegerNet) -> list[str]:
    """List the templates that the network calls. Compilers would warn of the rest."""
    hidden = [layer.stage for layer in net.layers[:-1]]
    is_called = {
        "threshold.c": net.thresholds,
        "activate.c": bool(hidden),
        "convolve.c": any(not stage.is_dense for stage in hidden),
        "dense.c": any(stage.is_dense for stage in hidden),
        "look_up.c": any(layer.curve is not None for layer in net.layers),
    }
    return [template for template, called in is_called.items() if called]


def _tables(net: IntegerNet, number: int) -> str:
    layer, before, after = net.layers[number - 1], net.shapes[number - 1], net.shapes[number]
    stage, shapes = layer.stage, " to ".join(" x ".join(map(str, s)) for s in (before, after))
    tables = [
        f"/* Layer {number}: {shapes}. No sum is beyond {layer.largest_sum:,.0f}. */\n",
        _array("int8_t", f"weights_{number}", np.moveaxis(stage.w, -1, 0)),
        _array("int32_t", f"biases_{number}", stage.b),
    ]
    if layer.divisors is not None:
        tables.append(_array("uint16_t", f"divisors_{number}", layer.divisors))
    if layer.curve is not None:
        tables.append(_array("uint8_t", f"curve_{number}", layer.curve))
    if not stage.is_dense:
        tables.append(_geometry(layer, number, before, after))
    return "".join(tables)


def _geometry(
    layer: IntegerLayer, number: int, before: tuple[int, ...], after: tuple[int, ...]
) -> str:
    stage = layer.stage
    members = {
        "in": before, "out": after,
        "window": stage.w.shape[:2], "padding": stage.padding, "pool": stage.pool,
    }  # fmt: skip
    lines = [f"{INDENT}.{key} = {{{', '.join(map(str, n))}}},\n" for key, n in members.items()]
    return f"static const struct geometry geometry_{number} = {{\n{''.join(lines)}}};\n"


def _steps(net: IntegerNet, prefix: str) -> list[str]:
    """Write the calls, with their results at each end of `work` in turn, away from their inputs."""
    steps: list[str] = []
    source = "input"

    def place_for(size: int) -> str:
        return f"work + {net.work_bytes - size}" if source == "work" else "work"

    if net.work_bytes:
        steps += [f"uint8_t work[{prefix}_WORK_BYTES];", ""]
    if net.thresholds:
        steps.append("threshold(input, work);")
        source = "work"
    for number, layer in enumerate(net.layers, 1):
        inputs, outputs = (math.prod(shape) for shape in net.shapes[number - 1 : number + 1])
        tables, target = f"weights_{number}, biases_{number}", place_for(outputs)
        if layer.divisors is None:
            steps.append(f"score({source}, {inputs}, {tables}, scores, {outputs});")
        elif layer.stage.is_dense:
            steps.append(
                f"dense({source}, {inputs}, {tables}, divisors_{number}, {target}, {outputs});"
            )
        else:
            steps.append(
                f"convolve({source}, &geometry_{number}, {tables}, divisors_{number}, {target});"
            )
        if layer.curve is not None:
            steps.append(f"look_up(curve_{number}, {target}, {outputs});")
        source = target
    return steps


def _array(kind: str, name: str, values: Array) -> str:
    numbers = _wrapped(values.astype(np.int64).ravel())
    return f"static const {kind} {name}[{values.size}] IN_FLASH = {{\n{numbers}\n}};\n"


def _macro_lines(numbers: Array) -> str:
    return _wrapped(numbers).replace("\n", " \\\n")


def _wrapped(numbers: Array) -> str:
    texts = [f"{number}," for number in numbers.tolist()]
    width = max(map(len, texts))
    per_line = 92 // (width + 1)
    lines = (texts[start : start + per_line] for start in range(0, len(texts), per_line))
    return "\n".join(INDENT + " ".join(text.rjust(width) for text in line) for line in lines)


def _string(text: str) -> str:
    """Write a literal of UTF-8 bytes. Even ? is escaped, since two of them can start a trigraph."""
    data = text.encode(errors="replace")
    escaped = re.sub(rb'[^ -~]|["\\?]', lambda match: b"\\%03o" % match[0][0], data)
    return f'"{escaped.decode()}"'
