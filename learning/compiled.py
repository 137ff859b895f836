"""Plain Python functions that numba compiles, once their work is long enough to repay it.

    @compilable
    def count(limit): ...             # still plain Python: call it, or set a breakpoint in it

    fast(count, work=limit)(limit)    # the same function, compiled if that pays

Both ways give the same results. numba is not even imported until something is compiled, and with
the environment variable NUMBA_DISABLE_JIT=1 nothing ever is.
"""

import hashlib
import math
import os
import pickle
import re
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, partial
from pathlib import Path
from types import FunctionType
from typing import Any, TypeVar, cast

import numpy as np

Function = TypeVar("Function", bound=Callable[..., object])

# Work is counted in turns of an inner loop: about half a microsecond each in plain Python.
WORK_TO_START_NUMBA = 500_000
WORK_TO_COMPILE_ONE = 20_000
WORK_WORTH_WAITING = 2_000_000
"""In a window, less than this runs plain while it is being compiled."""
QUIET_SECONDS = 1.0
"""A window has this long to open before the compiler competes with it."""

_options: dict[Any, dict[str, object]] = {}
_plain_work: Counter[object] = Counter()
_ready: dict[object, Callable[..., object]] = {}
_background: list[ThreadPoolExecutor] = []
_queued: set[object] = set()
_lock = threading.Lock()
_urgent = threading.Lock()  # held by a thread that is waiting for the compiler
_forced = ContextVar("forced", default=False if os.getenv("NUMBA_DISABLE_JIT") == "1" else None)
_work_left = ContextVar("work left", default=math.inf)


class NotCompiledYetError(Exception):
    """Work inside `plain_work_at_most` has gone past its limit."""


def compilable(function: Function) -> Function:
    """Marks a function that makes no arrays. Other compilable functions call it at no cost."""
    # Without arrays of its own it need not count references, which can halve a loop's speed.
    _options[function] = {"error_model": "numpy", "forceinline": True, "_nrt": False}
    return function


def compilable_making_arrays(function: Function) -> Function:
    _options[function] = {"error_model": "numpy", "_nrt": True}
    return function


@compilable
def unsigned(index: Any) -> Any:
    """The same index. In compiled code it is unsigned, which spares a test for negative ones."""
    return index


@compilable
def numbered(items: Any) -> Iterator[tuple[int, Any]]:
    """`enumerate`, for one item or a few. The compiler would unroll that, at a loss."""
    index, last = unsigned(0), unsigned(len(items) - 1)
    while index <= last:
        yield index, items[index]
        index = unsigned(index + 1)


def fast(function: Function, work: int, same_types: bool = False) -> Function:
    """`function`, in the form that is quickest for this much work and for what went before.

    `same_types` promises that its arguments never differ in type or layout. That spares numba's
    look at them, which takes 0.3 ms a call if they hold a random generator.
    """
    if _should_compile(function, work):
        return cast(Function, partial(_run_compiled, function, same_types))
    return cast(Function, partial(_run_plain, function))


@contextmanager
def compiling(always: bool) -> Iterator[None]:
    """Within this block `fast` compiles everything, or nothing."""
    token = _forced.set(always)
    try:
        yield
    finally:
        _forced.reset(token)


@contextmanager
def compiling_in_the_background() -> Iterator[None]:
    """For a window: whatever runs is compiled on another thread, and the main one never waits."""
    _background.append(ThreadPoolExecutor(1, thread_name_prefix="compiler"))
    _background[0].submit(time.sleep, QUIET_SECONDS)
    try:
        yield
    finally:
        _background.pop().shutdown(wait=False, cancel_futures=True)
        _queued.clear()


@contextmanager
def plain_work_at_most(work: int) -> Iterator[None]:
    """Lets a window try something within a frame, and move it to a thread if it proves slow."""
    token = _work_left.set(work if _background else math.inf)
    try:
        yield
    finally:
        _work_left.reset(token)


def _should_compile(function: object, work: int) -> bool:
    if (forced := _forced.get()) is not None:
        return forced
    if function in _ready:
        return True
    _plain_work[function] += work
    _work_left.set(_work_left.get() - work)
    if _work_left.get() < 0:
        raise NotCompiledYetError
    if _background:
        return work > WORK_WORTH_WAITING and threading.current_thread() != threading.main_thread()
    return _plain_work[function] > WORK_TO_COMPILE_ONE and _plain_work.total() > WORK_TO_START_NUMBA


def _run_plain(function: Any, *arguments: object) -> object:
    if _background and function not in _queued and _forced.get() is None:
        _queued.add(function)
        _background[0].submit(_compile_when_idle, function, arguments)
    with np.errstate(all="ignore"):  # as in compiled code, where whole numbers wrap round
        return function(*arguments)


def _run_compiled(function: Any, same_types: bool, *arguments: object) -> object:
    if function not in _ready:
        with _urgent:
            _compile(function, arguments)
    return (_ready[function] if same_types else _dispatcher(function))(*arguments)


def _compile_when_idle(function: Any, arguments: tuple[object, ...]) -> None:
    while _urgent.locked():
        time.sleep(0.05)
    _compile(function, arguments)


def _compile(function: Any, arguments: tuple[object, ...]) -> None:
    with _lock:
        for helper in list(_options):
            _register(helper)
        dispatcher = _dispatcher(function)
    from numba.core.errors import NumbaError

    types = tuple(map(dispatcher.typeof_pyval, arguments))
    try:
        dispatcher.compile(types)
    except (EOFError, pickle.UnpicklingError):  # a cache file was cut short
        dispatcher.recompile()
        dispatcher.compile(types)
    except NumbaError as error:
        place = re.search(r'File ".+", line \d+', str(error))
        raise RuntimeError(
            f"{function.__name__} cannot be compiled: see {place and place[0]}. A helper needs "
            "@compilable, and may not make arrays or call breakpoint(). To run it all as plain "
            "Python, set NUMBA_DISABLE_JIT=1"
        ) from None
    _ready[function] = dispatcher.overloads[types].entry_point


@cache
def _dispatcher(function: Any) -> Any:
    from numba import njit

    # numba notices changes to a function's own file only, so its cache is named for all of them.
    twin = FunctionType(function.__code__, dict(function.__globals__))
    twin.__qualname__ = f"{function.__name__}_{_digest_of_sources()}"
    dispatcher = njit(cache=True, nogil=True, **_options[function] | {"forceinline": False})(twin)
    twin.__globals__[function.__name__] = dispatcher  # for a function that calls itself
    return dispatcher


@cache
def _register(helper: Any) -> None:
    """Lets compiled code call a plain function."""
    from numba.extending import overload, register_jitable

    if helper is unsigned:
        overload(unsigned)(lambda index: lambda index: np.uint32(index))
    else:
        register_jitable(**_options[helper])(helper)


@cache
def _digest_of_sources() -> str:
    sources = sorted(Path(__file__).parent.rglob("*.py"))
    return hashlib.sha256(b"".join(map(Path.read_bytes, sources))).hexdigest()[:12]
