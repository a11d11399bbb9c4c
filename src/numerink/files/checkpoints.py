"""A training run's latest checkpoint, as a file."""

from dataclasses import asdict, dataclass
from pathlib import Path

from numerink.errors import InputError
from numerink.files.models import read_tensors, understanding, write_tensors
from numerink.nn import Epoch, Score
from numerink.nn.training import Checkpoint

_STATE = "optimiser"


@dataclass(frozen=True)
class CheckpointFile:
    """A checkpoint store that keeps one run's latest epoch in a safetensors file."""

    path: Path
    run: str
    """Whatever tells this run from another. Another run's checkpoint is not resumed."""

    def load(self) -> Checkpoint | None:
        if not self.path.exists():
            return None
        try:
            arrays, header = read_tensors(self.path)
        except InputError as error:
            problem = "the checkpoint cannot be read; delete it to start afresh"
            raise InputError(problem, self.path) from error
        if header.get("run") != self.run:
            return None
        with understanding(self.path):
            history = tuple(
                Epoch(
                    entry["number"],
                    entry["loss"],
                    entry["validation"] and Score(**entry["validation"]),
                )
                for entry in header["history"]
            )
            return Checkpoint(arrays, arrays.pop(_STATE), history)

    def save(self, checkpoint: Checkpoint) -> None:
        header = {"run": self.run, "history": [asdict(epoch) for epoch in checkpoint.history]}
        write_tensors({**checkpoint.arrays, _STATE: checkpoint.optimiser_state}, header, self.path)
