"""The one training loop: epochs, schedule, validation and checkpoints, for any network and loss."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from functools import cache
from typing import Protocol, cast

import numpy as np
from threadpoolctl import ThreadpoolController

from numerink.errors import DivergedError
from numerink.nn.examples import Score, Source, Validation
from numerink.nn.layer import Array, Mode
from numerink.nn.network import NeuralNet
from numerink.nn.optimisers import AdamW, Optimiser, one_cycle
from numerink.nn.steppers import Learner, NumpyStepper, Stepper

# A loss this many times the one that training began with does not come back.
RUNAWAY_FACTOR = 100
RUN_VALUES, RUN_EXAMPLES = 420_000, 8192


@dataclass(frozen=True)
class Plan:
    """How to train. The learning rate applies to the mean gradient of a batch."""

    epochs: int
    learning_rate: float
    batch_size: int = 32
    optimiser: Optimiser = field(default_factory=AdamW)
    schedule: Callable[[Array], Array] = one_cycle
    seed: int = 0
    compiled: bool = True
    batches_per_run: int | None = None
    """How many batches are taken from the source at once, between two reports of progress. By
    default, as many as stay in the cache."""


@dataclass(frozen=True)
class Epoch:
    """A finished epoch's mean training loss, and its validation."""

    number: int
    loss: float
    validation: Score | None


@dataclass(frozen=True)
class Progress:
    """How far a training has come, with the latest loss."""

    steps_taken: int
    steps_planned: int
    loss: float
    history: tuple[Epoch, ...]
    """Every finished epoch, those before a checkpoint included."""


@dataclass(frozen=True)
class Checkpoint:
    """All that is needed to go on from the end of an epoch."""

    arrays: dict[str, Array]
    optimiser_state: Array
    history: tuple[Epoch, ...]


class CheckpointStore(Protocol):
    """Anywhere that keeps a run's latest checkpoint."""

    def load(self) -> Checkpoint | None: ...

    def save(self, checkpoint: Checkpoint) -> None: ...


def train(
    net: NeuralNet,
    source: Source,
    plan: Plan,
    validation: Validation | None = None,
    checkpoints: CheckpointStore | None = None,
) -> Iterator[Progress]:
    """Train `net` in place, yielding after each run of batches and after each epoch.

    All randomness derives from the seed and the place in the plan, so a resumed run equals an
    unbroken one.
    """
    learner = Learner(net, plan.optimiser)
    steps_per_epoch = -(-len(source) // plan.batch_size)
    planned = plan.epochs * steps_per_epoch
    x, y = _sample(source, plan)
    with _blas_threads_for(plan):
        loss_limit = RUNAWAY_FACTOR * max(1.0, net.loss.forward(net.predict(x), y)[0])
    per_run = plan.batches_per_run or max(
        1, min(RUN_VALUES // x[0].size, RUN_EXAMPLES) // plan.batch_size
    )
    history: tuple[Epoch, ...] = ()
    if checkpoints and (saved := checkpoints.load()):
        net.load_arrays(saved.arrays)
        learner.state[:] = saved.optimiser_state
        history = saved.history
        learner.steps_taken = len(history) * steps_per_epoch
        yield Progress(learner.steps_taken, planned, history[-1].loss, history)
    stepper = _stepper(learner, plan)

    with _blas_threads_for(plan):
        for epoch in range(len(history) + 1, plan.epochs + 1):
            total_loss = 0.0
            steps = learner.steps_taken + np.arange(steps_per_epoch)
            every_rate = plan.learning_rate * plan.schedule(steps / planned)
            by_run = np.split(every_rate, range(0, steps_per_epoch, per_run)[1:])
            for (x, y, rng), rates in zip(_runs(source, plan, per_run, epoch), by_run, strict=True):
                with np.errstate(over="ignore", invalid="ignore"):  # Reported just below.
                    loss = stepper.run(x, y, plan.batch_size, rates, Mode(True, rng))
                if not (loss < loss_limit and np.isfinite(learner.weights.sum())):
                    raise _diverged(loss, epoch, x, y, plan)
                total_loss += loss * len(x)
                yield Progress(learner.steps_taken, planned, loss, history)

            score = validation(stepper.net) if validation else None
            history += (Epoch(epoch, total_loss / len(source), score),)
            if checkpoints:
                checkpoints.save(Checkpoint(net.arrays(), learner.state, history))
            yield Progress(learner.steps_taken, planned, history[-1].loss, history)


def fit(
    net: NeuralNet, source: Source, plan: Plan, validation: Validation | None = None
) -> tuple[Epoch, ...]:
    """Train to the end, and return the history."""
    history: tuple[Epoch, ...] = ()
    for progress in train(net, source, plan, validation):
        history = progress.history
    return history


def _blas_threads_for(plan: Plan) -> AbstractContextManager[object]:
    """Keep BLAS to one thread: others spin for long, on the cores of the kernels and the source."""
    limit = 1 if plan.compiled else None
    return cast(
        AbstractContextManager[object], _thread_pools().limit(limits=limit, user_api="blas")
    )


@cache
def _thread_pools() -> ThreadpoolController:
    """Find the loaded libraries' thread pools, once, as that outlasts a short training."""
    return ThreadpoolController()


def _stepper(learner: Learner, plan: Plan) -> Stepper:
    if not plan.compiled:
        return NumpyStepper(learner, learner.net)
    from numerink.nn.kernels import compiled_stepper  # Here, so that prediction never loads Numba.

    return compiled_stepper(learner, plan.batch_size)


def _runs(
    source: Source, plan: Plan, per_run: int, epoch: int
) -> Iterator[tuple[Array, Array, np.random.Generator]]:
    """Yield an epoch's examples in a fresh order.

    Each run is made while the one before is learnt.
    """
    order = np.random.default_rng([plan.seed, epoch]).permutation(len(source))
    run_size = per_run * plan.batch_size

    def make(start: int) -> tuple[Array, Array, np.random.Generator]:
        rng = np.random.default_rng([plan.seed, epoch, start + 1])
        return *source.take(order[start : start + run_size], rng), rng

    with ThreadPoolExecutor(1) as maker:
        run = make(0)
        for start in range(run_size, len(order), run_size):
            upcoming = maker.submit(make, start)
            yield run
            run = upcoming.result()
        yield run


def _sample(source: Source, plan: Plan) -> tuple[Array, Array]:
    rng, count = np.random.default_rng(plan.seed), min(len(source), max(plan.batch_size, 64))
    return source.take(rng.choice(len(source), count, replace=False), rng)


def _diverged(loss: float, epoch: int, x: Array, y: Array, plan: Plan) -> DivergedError:
    if not all(np.isfinite(array).all() for array in (x, y) if array.dtype.kind == "f"):
        return DivergedError("training stopped: the examples hold NaN or infinity; remove them")
    return DivergedError(
        f"training diverged in epoch {epoch}, where the loss reached {loss:.3g}; "
        f"try a learning rate well below {plan.learning_rate:g}"
    )
