"""Our exceptions. Each message is one sentence with the place, the cause and the remedy."""

import os


class NumerinkError(Exception):
    """Something that the user can put right."""


class InputError(NumerinkError, ValueError):
    """A file or value that cannot be used as it is."""

    def __init__(
        self, problem: str, source: str | os.PathLike[str] | None = None, line: int | None = None
    ) -> None:
        place = [os.fspath(source)] if source is not None else []
        if line is not None:
            place.append(f"line {line}")
        super().__init__(f"{', '.join(place)}: {problem}" if place else problem)


class DivergedError(NumerinkError, ArithmeticError):
    """Training ran away instead of learning."""


class MissingExtraError(NumerinkError, ImportError):
    """A feature needs packages that a plain install leaves out."""

    def __init__(self, extra: str) -> None:
        command = f'pip install "numerink[{extra}]"'  # Windows's cmd knows no single quotes.
        super().__init__(f"this needs the '{extra}' extra; run: {command}")
