"""Digests of the code and the settings. The version would not do, as many commits share one."""

import hashlib
from dataclasses import astuple
from functools import cache
from pathlib import Path

from numerink.files.digests import digest_of
from numerink.reader.settings import Settings

PACKAGE = Path(__file__).parents[1]


@cache
def code_digest(package: Path = PACKAGE) -> str:
    """Digest the source and the shipped networks, whatever the order of paths and line endings."""
    sources = [path.read_bytes().replace(b"\r\n", b"\n") for path in package.rglob("*.py")]
    weights = [path.read_bytes() for path in package.rglob("*.safetensors")]
    return hashlib.sha256(b"\0".join(sorted(sources + weights))).hexdigest()


def settings_digest(settings: Settings) -> str:
    """Digest all that decides a page's result, other than the page itself."""
    values = _by_content((code_digest(), *astuple(settings)))
    return hashlib.sha256(repr(values).encode()).hexdigest()


def _by_content(value: object) -> object:
    """Replace each file in a value, such as a model or a form's picture, by its digest."""
    if isinstance(value, tuple):
        return [_by_content(part) for part in value]
    return digest_of(value) if isinstance(value, Path) else value
