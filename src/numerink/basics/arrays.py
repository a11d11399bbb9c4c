"""Letting functions that are written for lists take NumPy arrays too."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])


def also_on_arrays(function: Function) -> Function:
    """Pass arrays on as lists. If there was one, a list that comes back becomes an array."""

    def listed(value: Any) -> Any:
        return value.tolist() if _is_array(value) else value

    @wraps(function)
    def wrapper(*values: Any, **named: Any) -> Any:
        if not any(map(_is_array, (*values, *named.values()))):
            return function(*values, **named)
        import numpy as np  # Here, so that work on lists does not wait for it.

        result = function(*map(listed, values), **{key: listed(named[key]) for key in named})
        return np.array(result) if isinstance(result, list) else result

    return cast(Function, wrapper)


def _is_array(value: Any) -> bool:
    return getattr(value, "ndim", 0) > 0
