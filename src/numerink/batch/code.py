"""Which numerink this is. Its version does not say, as many commits share one."""

import hashlib
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).parents[1]


@cache
def code_digest(package: Path = PACKAGE) -> str:
    """The same on any system: neither the order of paths nor line endings count."""
    sources = sorted(path.read_bytes().replace(b"\r\n", b"\n") for path in package.rglob("*.py"))
    return hashlib.sha256(b"\0".join(sources)).hexdigest()
