"""Timing a piece of work in a process of its own, which gives its peak memory and a time limit."""

import ctypes
import math
import multiprocessing
import resource
import signal
import time
from typing import NamedTuple

REPEAT_SECONDS = 0.1
MEGABYTE = 2**10  # in the units of ru_maxrss


class Timing(NamedTuple):
    seconds: float = math.inf  # the best of several runs; infinite if it ran out of time
    megabytes: float = 0  # the peak, its own form of the input included
    answer: object = None


def timed(prepare, limit=0):
    """`prepare()` is not timed. It gives the work, or a function for each run to get its work."""
    ctypes.CDLL(None).malloc_trim(0)  # or the child would reuse freed memory without counting it
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    child = context.Process(target=lambda: sender.send(_measure(prepare, limit)))
    child.start()
    sender.close()
    try:
        return receiver.recv()
    except EOFError:
        child.join()
        assert child.exitcode == -signal.SIGALRM, "the work failed"
        return Timing()
    finally:
        child.join()


class Afresh(NamedTuple):
    """Work that must be set up again before each run."""

    set_up: object


def _measure(prepare, limit):
    before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    work, times = prepare(), []
    began = time.perf_counter()
    while (
        not times
        or (len(times) < 3 and sum(times) < 1)
        or time.perf_counter() - began < REPEAT_SECONDS
    ):
        run, answer = work.set_up() if isinstance(work, Afresh) else work, None
        signal.setitimer(signal.ITIMER_REAL, limit)
        start = time.perf_counter()
        answer = run()
        times.append(time.perf_counter() - start)
        signal.setitimer(signal.ITIMER_REAL, 0)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before
    return Timing(min(times), peak / MEGABYTE, answer)


def duration(seconds):
    if seconds == math.inf:
        return "slower"
    return f"{seconds:.2f} s" if seconds >= 0.9995 else f"{1000 * seconds:.3g} ms"


def cost(timing):
    return duration(timing.seconds) + (f", {timing.megabytes:.0f} MB" if timing.megabytes else "")


def print_header(*titles):
    print_row(*titles)
    print_row(*["---"] * len(titles))


def print_row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)
