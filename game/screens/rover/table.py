"""A table with a column for each state, or for as many as fit around one of them."""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from game.screens.rover.figures import draw_figure
from game.screens.rover.matrix import matrix_frame
from game.ui.box import Box
from game.ui.interface import Ui
from game.ui.theme import SMALL_NUMBER
from learning.markov.model import Model

COLUMN_WIDTH = 38
ROW_HEIGHT = 18


class TableRow(NamedTuple):
    label: str
    cell: Callable[[int], str]  # of a state
    marked: Collection[int] = ()
    quiet: bool = False


def rows_that_fit(box: Box) -> int:
    return max(2, int(box.h // ROW_HEIGHT) - 1)


def states_around(state: int, count: int, room: int) -> range:
    """As many consecutive states as there is `room` for, with `state` near the middle."""
    first = max(0, min(state - room // 2, count - room))
    return range(first, min(count, first + room))


def draw_table(ui: Ui, box: Box, model: Model, focus: int, rows: Sequence[TableRow]) -> None:
    theme, count = ui.theme, len(model.states)
    states = states_around(focus, count, max(1, int((box.w - 36) // COLUMN_WIDTH)))
    texts = [{at: row.cell(at) for at in states} for row in rows]
    measured = {text for line in texts for text in line.values() if "e" not in text}
    measured.update(model.states[at] for at in states)
    if (widest := max(ui.text_width(text, SMALL_NUMBER) for text in measured)) > COLUMN_WIDTH + 2:
        states = states_around(focus, count, max(1, int((box.w - 50) // min(widest + 8, 72))))
    names, labels = [model.states[at] for at in states], [row.label for row in rows]
    cells = matrix_frame(ui, box, labels, names, (-1, focus - states.start))
    for row, written, line in zip(rows, texts, cells, strict=True):
        for state, cell in zip(states, line, strict=True):
            marked = state in row.marked
            if marked:
                ui.fill(cell, theme.tinted(theme.accent), 3)
            ink = theme.accent if marked else theme.muted if row.quiet else theme.text
            draw_figure(ui, written[state], cell.inset(1, 0), SMALL_NUMBER, ink)
