"""What a cell's text says: which number, and how precisely."""

import math
import re
from decimal import Decimal

from learning.errors import InputError
from learning.notation import read_number

_NOT_FINITE = {"nan", "inf", "-inf", "+inf", "infinity", "-infinity"}
_DECIMAL = re.compile(r"((?:\d*[.,])?\d+(?:e[-+]?\d{1,3})?) ?(%?)", re.IGNORECASE | re.ASCII)
_GROUPED = re.compile(r"[-+−]?[1-9]\d{0,2}[.,]\d{3}")
_COMMA_IS_DECIMAL = re.compile(r"[-+−]?\d+,\d+(?:[eE][-+]?\d+)? ?%?")


def is_number(text: str) -> bool:
    """Whether `text` is meant as a number, even one that will be refused."""
    try:
        read_number(text)
    except InputError:
        return text.lower() in _NOT_FINITE or bool(_GROUPED.fullmatch(text))
    return True


def is_whole(text: str) -> bool:
    return text.removeprefix("-").isdecimal()


def shows_decimal_comma(text: str) -> bool:
    return bool(_COMMA_IS_DECIMAL.fullmatch(text)) and not _GROUPED.fullmatch(text)


def cell_value(text: str, decimal_comma: bool) -> float:
    """An empty cell is 0. With a `decimal_comma` elsewhere, 1,250 is clear and 1.250 is not."""
    if decimal_comma:
        if "." in text and _GROUPED.fullmatch(text):
            raise InputError(
                f"other cells have decimal commas, so {text} could be {text.replace('.', '')} or "
                f"{text.replace('.', ',')}: write the one that you mean"
            )
        text = text.replace(",", ".")
    # Most cells are plain decimals, which `float` reads fifty times faster.
    try:
        if math.isfinite(value := float(text)) and "_" not in text:
            return value
    except ValueError:
        pass
    return read_number(text) if text else 0.0


def rounding_of(text: str) -> float:
    """How far a probability printed as `text` may lie from the one that was meant.

    Fractions are exact, and so are 1 and 0.5: nobody rounds probabilities to one decimal.
    """
    if not (match := _DECIMAL.fullmatch(text)):
        return 0.0
    decimals = -int(Decimal(match[1].replace(",", ".")).as_tuple().exponent) + 2 * len(match[2])
    return 0.5 * 10.0**-decimals if decimals >= 2 else 0.0
