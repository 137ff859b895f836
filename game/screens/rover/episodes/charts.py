"""The cards of the Episodes view: the mean of the returns, and where the time is spent."""

import numpy as np

from game.screens.rover.cards import footnoted
from game.screens.rover.episodes.sample import Sample, shares_of_visits
from game.screens.rover.figures import WriteNumber, draw_figure
from game.screens.rover.words import clipped
from game.screens.rover.world.chart import outline_of
from game.ui.axes import Axis
from game.ui.box import Box
from game.ui.chart import Level, Series, legend, line_chart
from game.ui.interface import Ui
from game.ui.theme import SMALL, SMALL_NUMBER
from learning.markov.dynamics import Floats
from learning.markov.long_run import LongRun
from learning.markov.model import Model
from learning.notation import subscript

POINTS = 120
NARROWEST_BAR = 42


def draw_returns(ui: Ui, box: Box, sample: Sample, done: int, number: WriteNumber) -> None:
    """The mean of the first `done` returns, with a standard error either side."""
    theme, steps = ui.theme, sample.simulation.steps
    name = clipped(sample.solved.model.states[sample.start], 12)
    label = f"Exact V{subscript(steps)}({name}) = {number(sample.value)}"
    levels = [Level(label, sample.value, theme.text)]
    if sample.solved.horizon is None and (values := sample.solved.followed.values) is not None:
        value = float(values[sample.start])
        if number(value) != number(sample.value):
            levels.append(Level(f"Infinite horizon {number(value)}", value, theme.warning))
    counts = np.unique(np.geomspace(1, max(1, done), POINTS).round().astype(int))[: POINTS * done]
    means, errors = sample.means[counts - 1], sample.standard_errors[counts - 1]
    summary = "The mean appears once a sampled episode is over."
    if done:
        spread = f" ± {number(errors[-1])}" if done > 1 else ""
        summary = f"Mean of {done:,} return{'s' * (done > 1)}: {number(means[-1])}{spread}"
    across = Axis(1, max(100, done), "episodes", log=True)
    up = Axis.spanning([0, *means, *(level.y for level in levels)], margin=0.15)
    curve = Series("", counts, means, theme.accent, (means - errors, means + errors))
    line_chart(ui, "rover.returns", footnoted(ui, box, summary), across, up, [curve], levels=levels)


def draw_long_run(ui: Ui, box: Box, sample: Sample, done: int, limit: LongRun) -> None:
    model, ends = sample.solved.model, not limit.shares.any()
    box = footnoted(ui, box, _long_run_in_words(limit, sample.simulation.steps))
    visits = shares_of_visits(sample, done) if done and not ends else None
    exact, name = (limit.endings, "Chance of ending there") if ends else (limit.shares, "Long run")
    series = [Series(name, *outline_of(exact), ui.theme.text)]
    if visits is not None:
        series.insert(0, Series("Share of all visits", *outline_of(visits), ui.theme.accent))
    if len(exact) * NARROWEST_BAR <= box.w:
        _draw_bars(ui, legend(ui, box, series), model, visits, exact)
    else:
        across = Axis(0, len(exact) - 1, "state", whole=True)
        up = Axis(0, 1.05 * max(np.max(each.y) for each in series) or 1, percent=True)
        line_chart(ui, "rover.long-run", box, across, up, series)


def _long_run_in_words(limit: LongRun, steps: int) -> str:
    if not limit.shares.any():
        return f"Every episode ends, after {limit.expected_length:.3g} states on average."
    if limit.period > 1:
        return f"The chain has period {limit.period}: it cycles round these shares for ever."
    if limit.closed_classes > 1:
        return f"Each episode is caught in one of {limit.closed_classes} sets of states."
    return f"Longer episodes come closer; these have {steps} steps."


def _draw_bars(ui: Ui, box: Box, model: Model, visits: Floats | None, exact: Floats) -> None:
    """The exact share is a level line, and its number stands in brackets."""
    theme = ui.theme
    top = max(exact.max(), 0 if visits is None else visits.max()) or 1
    for state, column in enumerate(box.columns(len(exact))):
        name, column = column.cut_bottom(14)
        figure, area = column.cut_bottom(13)
        ui.text(model.states[state], name, SMALL, theme.muted, "centre", elide=True)
        draw_figure(ui, f"({exact[state]:.3f})", figure, SMALL_NUMBER, theme.text)
        figure, area = area.cut_bottom(13, 2)
        area = area.centred(min(26, area.w - 10), area.h - 4)
        if visits is not None:
            share = min(1, ui.motion.ease(("visits", state), visits[state] / top))
            ui.fill(area.cut_bottom(area.h * share)[0], theme.accent, 2)
            draw_figure(ui, f"{visits[state]:.3f}", figure, SMALL_NUMBER, theme.accent)
        y = area.bottom - area.h * exact[state] / top
        ui.rule((area.x - 3, y), (area.right + 3, y), theme.text, 2)
