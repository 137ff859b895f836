"""The error that a user's mistake raises, and the range checks that raise it."""

import math
from numbers import Integral, Real


class InputError(ValueError):
    """A mistake that the user can put right. The message names the cause."""


def checked_number(name: str, value: object, low: float, high: float = math.inf) -> float:
    """`value` as a float, if it is finite and lies in [low, high]."""
    if not isinstance(value, Real) or not low <= float(value) <= high or math.isinf(value):
        allowed = f"from {low:g} to {high:g}" if high < math.inf else f"of at least {low:g}"
        raise InputError(f"{name} must be a number {allowed}, not {value}")
    return float(value)


def checked_count(name: str, value: object, low: int = 0, high: int | None = None) -> int:
    """`value` as an int, if it is a whole number in [low, high]. A float such as 1e6 will do."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if not isinstance(value, Integral) or int(value) < low:
        raise InputError(f"{name} must be a whole number of at least {low:,}, not {value}")
    if high is not None and int(value) > high:
        raise InputError(f"{name} is {int(value):,}, and the limit is {high:,}")
    return int(value)
