"""A race's figures as charts: a mean and a spread for each entrant, beside the exact lines."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from learning.figures.curves import Curve, Plot
from learning.figures.panels import Panel
from learning.figures.results import Result
from learning.figures.tables import Table
from learning.markov.dynamics import Floats
from learning.markov.names import Names
from learning.markov.races.measures import Measure
from learning.notation import counted

BAND = (25, 75)
MOST_POINTS = 100
SHOWN_CHARTS = 2
LAST_SHARE = 5
"""An entrant's result is its mean over the last fifth of the episodes."""


@dataclass(frozen=True, eq=False)
class Line:
    label: str
    every: Floats
    """The mean over the runs, at each of its chart's `every_x`."""
    mean: Floats
    """The same for drawing: at each of `x`, averaged over a block of neighbours."""
    low: Floats
    """With `high`, the middle half of the runs. For a share, two standard errors either way."""
    high: Floats
    result: float
    standard_error: float | None
    exact: float | None
    """What it should come to."""


@dataclass(frozen=True, eq=False)
class Chart:
    measure: Measure
    every_x: Floats
    x: Floats
    lines: tuple[Line, ...]
    references: Mapping[str, float]
    """Other exact figures, such as the best possible."""

    @property
    def limits(self) -> tuple[float, float]:
        """A range that shows where the lines settle, though the first episodes may fall outside."""
        if self.measure.is_share:
            return 0.0, 1.0
        skipped = len(self.x) // 20 * (self.measure.name == "returns")
        exact = [line.exact for line in self.lines if line.exact is not None]
        means = [line.mean[skipped:] for line in self.lines]
        shown = np.concatenate([*means, exact, list(self.references.values())])
        low, high = float(shown.min()), float(shown.max())
        if self.measure.log_scale and low > 0:
            return low / 1.2, high * 1.2
        room = (high - low or abs(high) or 1) / 12
        return low - room * bool(low), high + room


@dataclass(frozen=True, eq=False)
class Results(Result):
    runs: int
    runs_done: int
    seed: int
    unit: str
    charts: tuple[Chart, ...]

    def __getitem__(self, label: str) -> dict[str, Line]:
        """An entrant's line for each measure."""
        at = Names("method", [line.label for line in self.charts[0].lines]).index_of(label)
        return {chart.measure.name: chart.lines[at] for chart in self.charts}

    def panels(self) -> list[Panel]:
        return [_plot(chart, self) for chart in self.charts[:SHOWN_CHARTS]]

    def _heading(self) -> str:
        return f"A race of {counted(self.runs, 'run')} from seed {self.seed}"

    def _table(self) -> Table:
        lines = [(chart.measure.name, line) for chart in self.charts for line in chart.lines]
        columns = {"measure": [measure for measure, _ in lines]}
        for name in ("result", "standard_error", "exact"):
            columns[name] = [getattr(line, name) for _, line in lines]
        return Table("method", [line.label for _, line in lines], columns)


def _plot(chart: Chart, results: Results) -> Plot:
    ends = chart.x[[0, -1]]
    curves = [
        Curve(line.label, chart.x, line.mean, (line.low, line.high), level=line.exact)
        for line in chart.lines
    ]
    curves += [Curve(label, ends, [y, y], dashed=True) for label, y in chart.references.items()]
    title, is_log = chart.measure.title, chart.measure.log_scale and chart.limits[0] > 0
    has_exact = any(line.exact is not None for line in chart.lines)
    heading = f"{title}, {counted(results.runs, 'run')}" + "; dotted: exact limits" * has_exact
    log_x = chart.measure.name == "largest_error"
    return Plot(heading, f"{results.unit}s", title.lower(), curves, log_x, is_log, chart.limits)


def in_blocks(figures: NDArray[Any], most: int = MOST_POINTS) -> Floats:
    """Averaged along the last axis in equal blocks, as single episodes are too noisy to draw."""
    length = figures.shape[-1]
    firsts = np.arange(0, length, math.ceil(length / most))
    return np.asarray(np.add.reduceat(figures, firsts, axis=-1) / np.diff(firsts, append=length))


def line_of(label: str, measure: Measure, figures: Floats, exact: float | None) -> Line:
    """`figures` has a row for each run."""
    blocks, runs = in_blocks(figures), len(figures)
    mean = blocks.mean(axis=0)
    if measure.is_share:
        margin = 2 * blocks.std(axis=0) / runs**0.5
        low, high = (mean - margin).clip(0), (mean + margin).clip(max=1)
    else:
        low, high = np.percentile(blocks, BAND, axis=0)
    averaged = max(1, figures.shape[1] // LAST_SHARE) if measure.settles else 1
    last = figures[:, -averaged:].mean(axis=1)
    error = float(last.std(ddof=1) / runs**0.5) if runs > 1 else None
    return Line(label, figures.mean(axis=0), mean, low, high, float(last.mean()), error, exact)
