"""A race's chart: of the chosen methods, of one of the book's experiments, or with you in it."""

from functools import partial

import numpy as np

from game.screens.rover.cards import draw_note
from game.screens.rover.learn.race import BackgroundRace
from game.ui.axes import Axis
from game.ui.box import Box
from game.ui.chart import Level, Series, legend, line_chart
from game.ui.controls import Action
from game.ui.interface import Ui
from game.ui.theme import BODY, CONTROL_HEIGHT, LEAD, SMALL, STRONG, TIGHT, TITLE, Colour, Theme
from game.ui.widgets import button
from learning.markov.dynamics import Floats
from learning.markov.races.experiments import Experiment
from learning.markov.races.results import Chart, Results, in_blocks
from learning.notation import counted

KEY = "rover.race"
FEWEST_DRILLS_SHOWN = 20
POINT_SPACING = 8
ROOMY_FINDINGS = 260
MOST_BANDS = 2  # more would hide each other


def line_colour(theme: Theme, index: int) -> Colour:
    colours = (*theme.series, theme.nought)
    return colours[index % len(colours)]


def draw_race(
    ui: Ui, box: Box, race: BackgroundRace, index: int = 0, yours: Floats | None = None
) -> None:
    """`index` chooses among its charts. `yours` is your regret after each try of a bandit."""
    if not (race.results and race.results.charts):
        draw_note(ui, box, race.refusal or "Averaging many runs…")
        return
    results, chart = race.results, race.results.charts[index]
    heading, box = box.cut_top(16, 2)
    runs = f"mean of {counted(results.runs_done, 'run')}"
    ui.text(f"{chart.measure.title}, {runs}", heading, SMALL)
    if yours is None:
        _draw_chart(ui, box, results, chart)
    else:
        _draw_with_yours(ui, box, chart, yours)


def _draw_chart(ui: Ui, box: Box, results: Results, chart: Chart) -> None:
    theme, measure, (low, high) = ui.theme, chart.measure, chart.limits
    is_noisy = measure.taken == "each episode" and measure.settles and not measure.log_scale
    thinned = partial(in_blocks, most=int(box.w // POINT_SPACING) if is_noisy else len(chart.x))
    series, limits = [], []
    for index, line in enumerate(chart.lines):
        colour = line_colour(theme, index)
        band = (thinned(line.low), thinned(line.high)) if len(chart.lines) <= MOST_BANDS else None
        series.append(Series(line.label, thinned(chart.x), thinned(line.mean), colour, band))
        if line.exact is not None:
            limits.append(Level(f"{line.label}, exact limit", line.exact, colour))
    inks = (theme.text, theme.good, theme.cross)
    others = [
        Level(label.removeprefix("the "), y, inks[index % len(inks)])
        for index, (label, y) in enumerate(reversed(list(chart.references.items())))
    ]
    named_once = [limit._replace(label="their limits") for limit in limits[:1]]
    box = legend(ui, box, [*series, *named_once, *others])
    is_log = measure.log_scale and measure.taken == "at marks"  # its marks are spaced so
    across = Axis(int(is_log), float(chart.every_x[-1]), f"{results.unit}s", is_log, whole=True)
    up = Axis(low, high, log=measure.log_scale and 0 < 10 * low < high, percent=measure.is_share)
    levels = [*limits, *others]
    line_chart(ui, KEY, box, across, up, series, levels=levels, show_legend=False, at_rest=True)


def _draw_with_yours(ui: Ui, box: Box, chart: Chart, yours: Floats) -> None:
    count = FEWEST_DRILLS_SHOWN * (1 + len(yours) // FEWEST_DRILLS_SHOWN)
    series = [
        Series(line.label, chart.every_x[:count], line.every[:count], line_colour(ui.theme, index))
        for index, line in enumerate(chart.lines)
    ]
    series.append(Series("You", np.arange(len(yours) + 1), np.append(0, yours), ui.theme.text))
    up = Axis.spanning(np.concatenate([np.asarray(each.y) for each in series]))
    line_chart(ui, KEY, box, Axis(0, count, "drills", whole=True), up, series, at_rest=True)


def draw_findings(ui: Ui, box: Box, experiment: Experiment, close: Action) -> Box:
    """The question and the book's answer, down the right. Gives the room left for the chart."""
    words, rest = box.cut_right(max(200, 0.28 * box.w), 20)
    place, words = words.cut_bottom(CONTROL_HEIGHT, TIGHT)
    tip = "Go back to the code, and to the race of the methods that you choose."
    button(ui, "rover.experiment_close", place, "Close the experiment", close, tip)
    asking, answering = (TITLE, LEAD) if words.w >= ROOMY_FINDINGS else (STRONG, BODY)
    paragraphs = (
        (experiment.question, asking, ui.theme.text),
        (f"What the book finds (Sutton and Barto, {experiment.source}):", SMALL, ui.theme.muted),
        (experiment.lesson, answering, ui.theme.text),
    )
    for text, style, ink in paragraphs:
        place, words = words.cut_top(min(words.h, ui.paragraph_height(text, words.w, style)), TIGHT)
        ui.paragraph(text, place, style, ink)
    return rest
