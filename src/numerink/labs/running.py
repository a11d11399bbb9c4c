"""From a lab's name to its folder of results, figures and report."""

import logging
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from numerink.basics.truth_table import XOR, read_data
from numerink.errors import InputError, MissingExtraError
from numerink.files.models import Model, save_model
from numerink.files.opening import StrPath
from numerink.labs import momentum, primes, regression, sgd
from numerink.labs.course import Course, find_course, truth_table_in
from numerink.labs.digit_data import load_digits
from numerink.labs.report import Illustration, WriteUp, check_author, report_pdf
from numerink.labs.saving import Folder, results_json, save_pickle, save_weights

try:
    from numerink.labs import distances, perceptron, write_ups, xor
except ModuleNotFoundError as error:
    raise MissingExtraError("lab") from error

RESULTS, REPORT = "results.json", "report.pdf"
JOINT_REPORTS = {
    "digits-and-xor.pdf": ("Distances, the perceptron and XOR", ("distances", "perceptron", "xor")),
    "regression-and-primes.pdf": ("From a parabola to prime digits", ("regression", "primes")),
}

LAYERED = ("rate", "activation", "hidden", "epochs", "batch_size")

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Options:
    """What a user may set. Where one of these is None, each lab has a default of its own."""

    seed: int = 0
    hidden: int | None = None
    follow: sgd.Follow = sgd.silently
    author: str = ""
    rate: float | None = None
    momentum: float | None = None
    activation: str | None = None
    epochs: int | None = None
    batch_size: int | None = None

    def varied(self) -> dict[str, Any]:
        """Give the options of training that are set."""
        values = {name: getattr(self, name) for name in (*LAYERED, "momentum")}
        return {name: value for name, value in values.items() if value is not None}


@dataclass(frozen=True)
class Lab:
    """How to find a lab's data, run it and write it up."""

    run: Callable[[Any, Options], Any]
    """From the lab's data to its results."""
    write_up: Callable[[Any], WriteUp]
    find: Callable[[Course], StrPath | None] | None = None
    """Picks its files from a course. None for a lab that makes its own data."""
    load: Callable[[StrPath | None, int], Any] = lambda source, seed: None
    varies: tuple[str, ...] = ()
    """The options of training that it takes."""
    weights: dict[str, Callable[[Any], Model]] = field(default_factory=dict)
    """What gives the results' network, by the start of its files' names."""


def _digits(source: StrPath | None, seed: int, mnist_frame: bool = False) -> Any:
    return load_digits(source or "sample", seed, mnist_frame)


def _truth_table(folder: StrPath | None, seed: int) -> Any:
    if folder is None:
        return XOR
    return read_data(*truth_table_in(folder))


def _momentum(table: Any, options: Options) -> momentum.Results:
    terms = {"rate": "eta", "momentum": "alpha"}
    varied = {terms.get(name, name): value for name, value in options.varied().items()}
    return momentum.run(table, seed=options.seed, **varied)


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
    "xor": Lab(
        run=lambda _, options: xor.run(options.seed, **options.varied()),
        write_up=write_ups.xor.write_up,
        varies=("rate", "activation", "epochs"),
    ),
    "momentum": Lab(
        run=_momentum,
        write_up=write_ups.momentum.write_up,
        find=lambda course: course.truth_table,
        load=_truth_table,
        varies=("rate", "momentum", "hidden", "epochs"),
    ),
    "regression": Lab(
        run=lambda _, options: regression.run(
            options.seed, regression.settings_for(**options.varied())
        ),
        write_up=write_ups.regression.write_up,
        varies=LAYERED,
        weights={"simple_net_weights": lambda results: results.fit.as_regressor().as_model()},
    ),
    "primes": Lab(
        run=lambda data, options: primes.run(
            data, options.seed, options.follow, **options.varied()
        ),
        write_up=write_ups.primes.write_up,
        find=lambda course: course.mnist,
        load=partial(_digits, mnist_frame=True),
        varies=LAYERED,
        weights={"prime_net_weights": lambda results: results.classifier.as_model()},
    ),
}


def varied_by(name: str) -> tuple[str, ...]:
    """Name the options of training that a lab takes. No one rate or length would suit them all."""
    return ("hidden",) if name == "all" else LABS[name].varies


def run_lab(
    name: str, out: StrPath, data: StrPath | None = None, options: Options | None = None
) -> WriteUp:
    """Run one lab on `data`, which may be a whole course's folder, and write its files to `out`."""
    lab, options = LABS[name], options or Options()
    folder = Folder(Path(out), name)
    _check(name, options, [folder])
    if data and lab.find:
        course = find_course(data)
        data = lab.find(course) or course.digits or data
    elif data:
        log.info("The %s lab makes its own data, so %s is not read.", name, data)
    return _carry_out(name, lab.load(data, options.seed), folder, options)


def run_all(
    out: StrPath, data: StrPath | None = None, options: Options | None = None
) -> Iterator[tuple[str, WriteUp]]:
    """Run each lab into a folder of its name, yielding as it ends, then write the joint reports.

    A lab that finds none of its files in `data` runs on the built-in ones. `hidden` is for the
    momentum lab alone.
    """
    options = options or Options()
    joint, folders = (
        Folder(Path(out), "all"),
        {name: Folder(Path(out, name), name) for name in LABS},
    )
    joint.check(JOINT_REPORTS)
    _check("all", options, folders.values())
    course = find_course(data) if data else Course()
    loaded = {}  # All at once, so that a bad file stops the run before any work is done.
    for name, lab in LABS.items():
        source = lab.find(course) if lab.find else None
        if data and lab.find:
            log.info("The %s lab takes %s.", name, source or "the built-in data, finding no other")
        loaded[name] = lab.load(source, options.seed)

    done = {}
    for name in LABS:
        own = options if name == "momentum" else replace(options, hidden=None)
        done[name] = _carry_out(name, loaded.pop(name), folders[name], own)
        yield name, done[name]
    for file, (title, names) in JOINT_REPORTS.items():
        joint.write({file: _report("all", title, [done[name] for name in names], options)})
        log.info("Wrote %s.", Path(out, file))


def _check(name: str, options: Options, folders: Iterable[Folder]) -> None:
    """Refuse now what would otherwise stop a lab after its work."""
    if unknown := sorted(options.varied().keys() - varied_by(name)):
        raise InputError(f"lab {name} takes no {unknown[0]}; leave it out")
    check_author(options.author)
    for folder in folders:
        folder.check([RESULTS, REPORT])


def _carry_out(name: str, data: Any, folder: Folder, options: Options) -> WriteUp:
    lab = LABS[name]
    log.info("Running the %s lab.", name)
    results = lab.run(data, options)
    write_up = lab.write_up(results)
    figures = [block.png for block in write_up.blocks if isinstance(block, Illustration)]
    folder.write(
        {
            RESULTS: results_json(results, options.seed),
            REPORT: _report(name, write_up.title, [write_up], options),
            **{png.name: png.data for png in figures},
        }
    )
    log.info("Wrote %s, with its figures and %s.", folder.path / REPORT, RESULTS)
    for stem, model_of in lab.weights.items():
        model = model_of(results)
        saves = {
            ".safetensors": partial(save_model, model),
            ".pkl": partial(save_pickle, model.net),
        }
        for suffix, save in saves.items():
            log.info("Saved %s.", save_weights(save, folder.path, stem, suffix))
    return write_up


def _report(name: str, title: str, write_ups: list[WriteUp], options: Options) -> bytes:
    byline = f"Computed by numerink lab {name}, with seed {options.seed}."
    return report_pdf(title, options.author, byline, write_ups)
