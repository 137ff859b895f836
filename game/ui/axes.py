"""The axes of a chart: where a number falls, and which round numbers to label."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

_SUPERSCRIPT = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


class Axis(NamedTuple):
    low: float
    high: float
    title: str = ""
    log: bool = False
    percent: bool = False
    whole: bool = False  # only whole numbers are labelled

    @staticmethod
    def spanning(numbers: ArrayLike, title: str = "", margin: float = 0.06) -> "Axis":
        """A linear axis with a little room around the finite ones of these numbers."""
        finite = np.asarray(numbers, float).ravel()
        finite = finite[np.isfinite(finite)]
        low, high = (float(finite.min()), float(finite.max())) if finite.size else (0.0, 1.0)
        room = (high - low) * margin if high - low > 1e-9 * abs(high) else abs(high) / 2 or 1
        return Axis(low if low == 0 else low - room, high + room, title)

    def shares(self, numbers: ArrayLike) -> NDArray[np.float64]:
        """0 at the low end and 1 at the high end."""
        values, low, high = np.asarray(numbers, float), self.low, self.high
        if self.log:
            values, low, high = np.log(np.maximum(values, 1e-300)), math.log(low), math.log(high)
        return np.asarray((values - low) / (high - low or 1))

    def share(self, number: float) -> float:
        """As `shares`, without numpy, which is slow for a single number."""
        if self.log:
            return float(self.shares(number))
        return (float(number) - self.low) / (self.high - self.low or 1)

    def ticks(self, most: int) -> list[tuple[float, str]]:
        """At most about `most` round numbers, with their labels."""
        most = max(2, most)
        if self.log:
            first = math.ceil(math.log10(self.low) - 1e-9)
            last = math.floor(math.log10(self.high) + 1e-9)
            powers = range(first, last + 1, max(1, math.ceil((last - first) / most)))
            rounds = [10.0**power for power in powers]
            if len(rounds) < 2:  # one label would not give the scale
                near = (size * 10.0**power for power in (last - 1, last) for size in (1, 2, 5))
                rounds = [each for each in near if self.low <= each <= self.high]
            return [(each, self.label(each)) for each in rounds]
        rough = max((self.high - self.low) / most, 1 if self.whole else 1e-300)
        decade = 10.0 ** math.floor(math.log10(rough))
        step = next(decade * size for size in (1, 2, 5, 10) if decade * size >= rough * 0.999)
        counts = range(math.ceil(self.low / step - 1e-9), math.floor(self.high / step + 1e-9) + 1)
        return [(count * step, self.label(count * step, 6)) for count in counts]

    def label(self, number: float, digits: int = 4) -> str:
        size = abs(number)
        if self.percent:
            text = f"{100 * number:.{digits}g}%"
        elif size >= 1e12 or 0 < size < 1e-3:
            factor, power = f"{number:.{digits - 1}e}".split("e")
            factor = factor.rstrip("0").rstrip(".")
            text = ("" if factor == "1" else f"{factor}×") + "10"
            text += str(int(power)).translate(_SUPERSCRIPT)
        else:
            units = ((1e9, "G"), (1e6, "M"), (1e3, "k"), (1, ""))
            unit, letter = next((pair for pair in units if size >= pair[0]), units[-1])
            text = f"{number / unit:.{digits}g}{letter}"
        return text.replace("-", "−")
