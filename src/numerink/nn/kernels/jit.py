"""How kernels are compiled and cached.

`_nrt`, the cache's class and its file names are private to Numba, so pyproject.toml admits only
the releases on which this has been tested.
"""

import hashlib
import logging
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.core.caching import FunctionCache
from numba.extending import intrinsic

from numerink.nn import layers

Function = TypeVar("Function", bound=Callable[..., Any])

log = logging.getLogger(__name__)

_SOURCES = *sorted(Path(__file__).parent.glob("*.py")), Path(layers.__file__)
_VERSION = hashlib.sha256(b"".join(map(Path.read_bytes, _SOURCES))).hexdigest()[:8]
_OPTIONS: dict[str, Any] = {
    "error_model": "numpy",
    "fastmath": {"contract", "reassoc", "nsz", "arcp"},  # NaN survives, to be reported.
    "_nrt": False,  # Kernels allocate nothing, so they need not count references.
}


def kernel(function: Function) -> Function:
    """Compile on first use, keep the result on disk, and run without Python's lock."""
    # Numba notices a change only in the function's own file, but files its cache under this name.
    function.__qualname__ += f"_{_VERSION}"
    compiled = numba.njit(function, nogil=True, **_OPTIONS)
    # A container may have no writable install or home. Each run then compiles afresh.
    with suppress(RuntimeError):
        compiled._cache = _DispensableCache(function)
    return cast(Function, compiled)


class _DispensableCache(FunctionCache):
    """A cache whose damage or full disk costs only the time to compile."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._own_files = f"*.{function.__qualname__}-*"

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context)
        except Exception:  # Unpickling damaged bytes can raise anything.
            self._discard()
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        try:
            super().save_overload(signature, compiled)
        except Exception as error:
            self._discard()  # Its index may name a file that was not written.
            _warn_unsaved(self.cache_path, getattr(error, "strerror", None) or repr(error))

    def _discard(self) -> None:
        with suppress(OSError):
            for path in self.files():
                path.unlink()

    def files(self) -> Iterator[Path]:
        return Path(self.cache_path).glob(self._own_files)


def is_compiled(function: Any) -> bool:
    """Tell whether a kernel is ready in this process or on disk."""
    cache = function._cache
    return bool(function.signatures) or (
        isinstance(cache, _DispensableCache) and any(cache.files())
    )


@cache
def _warn_unsaved(folder: str, cause: str) -> None:
    log.warning("The kernels cannot be kept in %s (%s), so each run compiles them.", folder, cause)


def inline(function: Function) -> Function:
    """Compile a part of a kernel, with no cost for calling it."""
    options = {"forceinline": True, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return cast(Function, numba.njit(function, **options, **_OPTIONS))


def instruction(define: Callable[..., Any]) -> Callable[..., Any]:
    """Define what Python cannot say. `define` maps types to a signature and an LLVM builder."""
    return cast(Callable[..., Any], intrinsic(define))


class _Announcer(event.Listener):
    def on_start(self, event: event.Event) -> None:
        if event.data["dispatcher"].py_func.__module__.startswith(__package__):
            _announce()

    def on_end(self, event: event.Event) -> None:
        pass


@cache
def _announce() -> None:
    log.info("Compiling the kernels for this processor; later runs reuse them.")


event.register("numba:compile", _Announcer())
