"""The Experiments view: a question, its charts over many seeds, and the answer that they give."""

import math

from game.ui.axes import Axis
from game.ui.box import Box
from game.ui.chart import Series, legend, line_chart
from game.ui.interface import Ui
from game.ui.theme import BODY, GAP, LEAD, SMALL, STRONG, TITLE
from game.ui.widgets import card, waiting
from learning.tictactoe.experiments import EXPERIMENTS
from learning.tictactoe.trials import BAND, Findings, Panel

FIRST_GAMES = 10
_SMALLEST_ERROR = 1e-6  # a log axis needs a floor


def draw_experiment(ui: Ui, name: str, findings: Findings | None, box: Box) -> None:
    top, box = box.cut_top(124, GAP)
    question, answer = card(ui, top).cut_top(TITLE.line_height, 4)
    ui.text(EXPERIMENTS[name].question, question, TITLE)
    caption = (
        findings and findings.caption
    ) or "The answer comes from the games, as they are played."
    is_short = ui.paragraph_height(caption, answer.w, LEAD) <= answer.h
    ui.paragraph(caption, answer, LEAD if is_short else BODY)
    if findings is None:
        waiting(ui, card(ui, box), "Making the agents…")
        return
    first, others = box.columns(2, GAP)
    places = [first, *others.rows(len(findings.panels) - 1, GAP)]
    for index, (panel, place) in enumerate(zip(findings.panels, places, strict=True)):
        _draw_panel(ui, f"compare.chart.{index}", panel, findings.games, place, index == 0)


def experiment_in_words(findings: Findings | None) -> str:
    if findings is None:
        return "Each experiment trains many agents of each kind, on every core."
    return (
        f"{findings.seeds} agents of each kind have played {findings.games_done:,} of "
        f"{findings.games:,} games, each from its own seed, and are measured exactly. A line is "
        f"their mean, and its band holds the middle {BAND[1] - BAND[0]}% of them."
    )


def _draw_panel(ui: Ui, key: str, panel: Panel, games: int, box: Box, named: bool) -> None:
    """The lines are `named` in the first chart, and keep their colours in the others."""
    heading, box = card(ui, box).cut_top(STRONG.line_height)
    unit, box = box.cut_top(SMALL.line_height, 2)
    ui.text(panel.title, heading, STRONG)
    ui.text(panel.unit.capitalize(), unit, SMALL, ui.theme.muted)
    series = [
        Series(line.label, line.games, line.mean, colour, (line.low, line.high))
        for line, colour in zip(panel.series, ui.theme.series, strict=False)
    ]
    if named:
        box = legend(ui, box, series)
    x = Axis(min(FIRST_GAMES, games / 10), games, "games", log=True)
    line_chart(ui, key, box, x, _vertical_axis(ui, key, panel), series, show_legend=False)


def _vertical_axis(ui: Ui, key: str, panel: Panel) -> Axis:
    """It eases outwards as the curves grow."""
    numbers = [y for line in panel.series for y in (*line.low, *line.mean, *line.high)] or [0.1, 1]
    if panel.log_scale:
        power = math.floor(math.log10(max(min(numbers), _SMALLEST_ERROR)))
        return Axis(10 ** ui.motion.ease((key, "power"), min(power, -1)), 1, log=True)
    if panel.unit.startswith("share"):
        return Axis(0, 1, percent=True)
    span = Axis.spanning(numbers)
    low = ui.motion.ease((key, panel.title, "low"), span.low)
    return Axis(low, ui.motion.ease((key, panel.title, "high"), span.high))
