"""numba's decorators with this project's options, keeping each function's type.

A cached function goes stale when a function that it calls in another file changes, so compiled
functions call only those in their own file.
"""

from collections.abc import Callable
from typing import TypeVar, cast

from numba import njit

Function = TypeVar("Function", bound=Callable[..., object])


def compiled(function: Function) -> Function:
    """An inner loop. It releases the GIL, so the window keeps drawing while it runs."""
    return cast(Function, njit(cache=True, nogil=True, error_model="numpy")(function))


def inlined(function: Function) -> Function:
    """A small helper of an inner loop, which costs no call."""
    return cast(Function, njit(cache=True, forceinline=True, error_model="numpy")(function))
