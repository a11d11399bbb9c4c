"""The API of the Train view. The page holds the network's state, so the server keeps nothing."""

import base64
import binascii
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
from fastapi import APIRouter, Body

from numerink import nn
from numerink.errors import InputError
from numerink.web.playground import Score, Settings, TaskName, Training, task_named

MOST_STEPS = 1000  # In one request.

router = APIRouter(prefix="/api/train/{name}")


@dataclass(frozen=True)
class Frame:
    step: int
    state: str
    """`Training.state` in base 64."""
    widths: tuple[int, int, int]
    train: Score
    held_out: Score | None
    outputs: list[list[float]]
    """A row for each of the task's probes."""


@router.get("")
def describe(name: TaskName) -> dict[str, Any]:
    task = task_named(name)
    return {
        "defaults": task.defaults,
        "inputs": _rounded(task.shown.x),
        "targets": _rounded(task.shown.y.ravel()),
        "probes": _rounded(task.probes),
    }


@router.post("")
def advance(
    name: TaskName,
    settings: Settings,
    steps: Annotated[int, Body(ge=0, le=MOST_STEPS)] = 0,
    step: Annotated[int, Body(ge=0)] = 0,
    state: Annotated[str | None, Body()] = None,
) -> Frame:
    """Take `steps` from the first weights, or from the `step` and `state` of an earlier frame."""
    task = task_named(name)
    training = Training(task, settings)
    if state is not None:
        training.resume(_decoded(state), step)
    with np.errstate(all="ignore"):  # Scoring reports an overflow.
        training.advance(steps)
        return Frame(
            training.learner.steps_taken,
            base64.b64encode(training.state()).decode(),
            training.widths,
            training.score(task.train),
            training.score(task.held_out) if task.held_out else None,
            _rounded(training.net.predict(task.probes)),
        )


def _decoded(state: str) -> bytes:
    try:
        return binascii.a2b_base64(state, strict_mode=True)
    except ValueError:
        raise InputError("the state is not base 64; send it as a frame gave it") from None


def _rounded(values: nn.Array) -> Any:
    return values.astype(float).round(4).tolist()
