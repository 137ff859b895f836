"""The Experiments view: a question, its charts over many seeds, and the answer that they give."""

import math
import re

from game.ui.axes import Axis
from game.ui.box import Box
from game.ui.chart import Series, legend, line_chart
from game.ui.interface import Ui
from game.ui.scrolling import Column
from game.ui.theme import BODY, GAP, SMALL, STRONG, TIGHT, TITLE
from game.ui.widgets import card, waiting
from learning.tictactoe.analysis.trials import BAND, Findings, Panel
from learning.tictactoe.experiments import QUESTIONS

FIRST_GAMES = 10
BULLET = 14
_SMALLEST_ERROR = 1e-6  # a log axis needs a floor


def draw_experiment(ui: Ui, name: str, findings: Findings | None, box: Box, at_rest: bool) -> None:
    box = _draw_answer(ui, QUESTIONS[name], findings.caption if findings else "", box)
    if findings is None or not findings.panels[0].series:
        waiting(ui, card(ui, box), "Making the agents…")
        return
    first, others = box.columns(2, GAP)
    if len(findings.panels) == 4:
        places = [place for row in box.rows(2, GAP) for place in row.columns(2, GAP)]
    else:
        places = [first, *others.rows(len(findings.panels) - 1, GAP)]
    for index, (panel, place) in enumerate(zip(findings.panels, places, strict=True)):
        _draw_panel(ui, index, panel, findings, place, at_rest)


def experiment_in_words(findings: Findings | None) -> str:
    if findings is None:
        return "Each experiment trains many agents of each kind, on every core."
    return (
        f"Game {findings.games_done:,} of {findings.games:,}. There are {findings.seeds} agents of "
        "each kind, each from its own seed, and all are measured exactly. A line is their "
        f"{findings.average}, and its band holds the middle {BAND[1] - BAND[0]}% of them."
    )


def _draw_answer(ui: Ui, question: str, caption: str, box: Box) -> Box:
    """One finding to a line. Gives the room that is left for the charts."""
    caption = caption or "The answer comes from the games, as they are played."
    sentences, width = re.split(r"(?<=\.) ", caption), box.w - 2 * (GAP + 2) - BULLET
    heights = [ui.paragraph_height(sentence, width) for sentence in sentences]
    top, rest = box.cut_top(max(124, 44 + sum(heights) + TIGHT * len(heights)), GAP)
    inside = card(ui, top)
    column = Column(inside.x, inside.y, inside.w)
    ui.text(question, column.row(TITLE.line_height, TIGHT), TITLE)
    for sentence, height in zip(sentences, heights, strict=True):
        bullet, words = column.row(height, TIGHT).cut_left(BULLET)
        ui.circle((bullet.x + 3, bullet.y + BODY.line_height / 2), 2.5, ui.theme.accent)
        ui.paragraph(sentence, words)
    return rest


def _draw_panel(
    ui: Ui, index: int, panel: Panel, findings: Findings, box: Box, at_rest: bool
) -> None:
    """The lines are named in the first chart, and keep their colours in the others."""
    key = f"compare.chart.{index}"
    heading, box = card(ui, box).cut_top(STRONG.line_height)
    unit, box = box.cut_top(SMALL.line_height, 2)
    ui.text(panel.title, heading, STRONG)
    ui.text(panel.unit.capitalize(), unit, SMALL, ui.theme.muted)
    series = [
        Series(line.label, line.games, findings.line(line), colour, (line.low, line.high))
        for line, colour in zip(panel.series, ui.theme.series, strict=False)
    ]
    if index == 0:
        box = legend(ui, box, series)
    x = Axis(min(FIRST_GAMES, findings.games / 10), findings.games, "games", log=True)
    y = _vertical_axis(ui, key, panel)
    line_chart(ui, key, box, x, y, series, show_legend=False, at_rest=at_rest)


def _vertical_axis(ui: Ui, key: str, panel: Panel) -> Axis:
    """It eases outwards as the curves grow."""
    numbers = [y for line in panel.series for y in (*line.low, *line.mean, *line.high)] or [0.1, 1]
    is_share = panel.unit.startswith("share")
    if panel.log_scale:
        power = math.floor(math.log10(max(min(numbers), _SMALLEST_ERROR)))
        low = 10 ** ui.motion.ease((key, "power"), min(power, -1))
        return Axis(low, 1, log=True, percent=is_share)
    if is_share:
        return Axis(0, 1, percent=True)
    span = Axis.spanning(numbers)
    low = ui.motion.ease((key, panel.title, "low"), span.low)
    return Axis(low, ui.motion.ease((key, panel.title, "high"), span.high))
