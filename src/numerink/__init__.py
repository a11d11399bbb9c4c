"""Handwritten numbers in, data out."""

from typing import TYPE_CHECKING, Any

from numerink.errors import InputError, NumerinkError
from numerink.page import Status
from numerink.records import Reading

if TYPE_CHECKING:
    from numerink.reader.api import read

__all__ = ["InputError", "NumerinkError", "Reading", "Status", "read"]


def __getattr__(name: str) -> Any:
    """Import the reader when it is asked for, so that the plain-list networks need no NumPy."""
    if name != "read":
        raise AttributeError(f"module 'numerink' has no attribute {name!r}")
    from numerink.reader.api import read

    return read
