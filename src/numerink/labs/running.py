"""From a lab's name to its folder of results, figures and report."""

import logging
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from numerink.basics.truth_table import XOR, read_data
from numerink.errors import InputError
from numerink.files.atomic import replacing
from numerink.files.models import Model, save_model
from numerink.files.opening import StrPath
from numerink.labs import distances, momentum, perceptron, primes, regression, write_ups, xor
from numerink.labs.course import Course, find_course
from numerink.labs.digit_data import load_digits
from numerink.labs.report import Illustration, WriteUp, write_report
from numerink.labs.saving import save_results, save_weights

JOINT_REPORTS = {
    "digits-and-xor.pdf": ("Distances, the perceptron and XOR", ("distances", "perceptron", "xor")),
    "regression-and-primes.pdf": ("From a parabola to prime digits", ("regression", "primes")),
}

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Options:
    seed: int = 0
    hidden: int | None = None
    """The hidden neurons of the momentum lab."""
    follow: primes.Follow = primes.silently


@dataclass(frozen=True)
class Lab:
    run: Callable[[Any, Options], Any]
    """From the lab's data to its results."""
    write_up: Callable[[Any], WriteUp]
    find: Callable[[Course], StrPath | None] | None = None
    """Picks its files from a course. None for a lab that makes its own data."""
    load: Callable[[StrPath | None, int], Any] = lambda source, seed: None
    weights: dict[str, Callable[[Any, Path], None]] = field(default_factory=dict)
    """What saves the results' network, by the start of its file's name."""


def _digits(source: StrPath | None, seed: int, mnist_frame: bool = False) -> Any:
    return load_digits(source or "sample", seed, mnist_frame)


def _truth_table(folder: StrPath | None, seed: int) -> Any:
    if folder is None:
        return XOR
    if not Path(folder).is_dir():
        raise InputError("this is no truth table; give a folder with in.csv and out.csv", folder)
    return read_data(Path(folder, "in.csv"), Path(folder, "out.csv"))


LABS = {
    "distances": Lab(
        run=lambda data, options: distances.run(data, options.seed),
        write_up=write_ups.distances.write_up,
        find=lambda course: course.digits,
        load=_digits,
    ),
    "perceptron": Lab(
        run=lambda data, options: perceptron.run(data, options.seed),
        write_up=write_ups.perceptron.write_up,
        find=lambda course: course.digits,
        load=_digits,
    ),
    "xor": Lab(run=lambda _, options: xor.run(options.seed), write_up=write_ups.xor.write_up),
    "momentum": Lab(
        run=lambda table, options: momentum.run(table, options.hidden, options.seed),
        write_up=write_ups.momentum.write_up,
        find=lambda course: course.truth_table,
        load=_truth_table,
    ),
    "regression": Lab(
        run=lambda _, options: regression.run(options.seed),
        write_up=write_ups.regression.write_up,
        weights={"simple_net_weights": lambda got, path: save_model(Model(got.fit.net), path)},
    ),
    "primes": Lab(
        run=lambda data, options: primes.run(data, options.seed, options.follow),
        write_up=write_ups.primes.write_up,
        find=lambda course: course.mnist,
        load=partial(_digits, mnist_frame=True),
        weights={"prime_net_weights": lambda got, path: got.classifier.save(path)},
    ),
}


def run_lab(
    name: str, out: StrPath, data: StrPath | None = None, options: Options | None = None
) -> WriteUp:
    """Run one lab on `data`, which may be a whole course's folder, and write its files to `out`."""
    lab, options = LABS[name], options or Options()
    if data and lab.find:
        course = find_course(data)
        data = lab.find(course) or course.digits or data
    elif data:
        log.info("The %s lab makes its own data, so %s is not read.", name, data)
    return _carry_out(name, lab.load(data, options.seed), Path(out), options)


def run_all(
    out: StrPath, data: StrPath | None = None, options: Options | None = None
) -> Iterator[tuple[str, WriteUp]]:
    """Run each lab into a folder of its name, yielding as it ends, then write the joint reports.

    A lab that finds none of its files in `data` runs on the built-in ones.
    """
    options = options or Options()
    course = find_course(data) if data else Course()
    loaded = {}  # All at once, so that a bad file stops the run before any work is done.
    for name, lab in LABS.items():
        source = lab.find(course) if lab.find else None
        if data and lab.find:
            log.info("The %s lab takes %s.", name, source or "the built-in data, finding no other")
        loaded[name] = lab.load(source, options.seed)

    done = {}
    for name in LABS:
        done[name] = _carry_out(name, loaded.pop(name), Path(out, name), options)
        yield name, done[name]
    for file, (title, names) in JOINT_REPORTS.items():
        byline = _byline("all", options)
        write_report(title, byline, [done[name] for name in names], Path(out, file))
        log.info("Wrote %s.", Path(out, file))


def _carry_out(name: str, data: Any, folder: Path, options: Options) -> WriteUp:
    lab = LABS[name]
    folder.mkdir(parents=True, exist_ok=True)
    log.info("Running the %s lab.", name)
    results = lab.run(data, options)
    save_results(results, options.seed, folder / "results.json")
    for stem, save in lab.weights.items():
        log.info("Saved %s.", save_weights(partial(save, results), folder, stem))

    write_up = lab.write_up(results)
    for block in write_up.blocks:
        if isinstance(block, Illustration):
            with replacing(folder / block.png.name) as temporary:
                temporary.write_bytes(block.png.data)
    write_report(write_up.title, _byline(name, options), [write_up], folder / "report.pdf")
    log.info("Wrote %s, with its figures and results.json.", folder / "report.pdf")
    return write_up


def _byline(name: str, options: Options) -> str:
    return f"Computed by numerink lab {name}, with seed {options.seed}."
