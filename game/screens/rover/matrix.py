"""The transition matrix: cells that light their arrows, or one picture if they are too many."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import pygame

from game.screens.copying import check_cells
from game.screens.rover.derived import remembered_across_gamma
from game.screens.rover.figures import WriteNumber, draw_figure, short
from game.screens.rover.transitions import Transitions, pointed_transition
from game.ui.box import Box
from game.ui.controls import Control
from game.ui.interface import Ui
from game.ui.theme import SMALL, SMALL_NUMBER, Colour, mixed
from learning.markov.dynamics import Indices
from learning.markov.model import Model
from learning.markov.rows import END, Transition
from learning.markup import Table

SMALLEST_CELL = (27, 13.5)
PICTURE_CELLS = 128


def matrix_frame(
    ui: Ui, box: Box, rows: Sequence[str], columns: Sequence[str], lit: tuple[int, int] = (-1, -1)
) -> list[list[Box]]:
    """Draws the names of the rows and columns, and gives the cells, by row."""
    gutter = min(box.w / 6, max(ui.text_width(name, SMALL) for name in rows) + 8)
    height = min(32, box.h / (len(rows) + 1))
    box = box.centred(min(box.w, gutter + 72 * len(columns)), height * (len(rows) + 1))
    heads, sides, cells = ui.sprites.call(_places, box, gutter, len(rows), len(columns))

    def name(text: str, place: Box, is_lit: bool) -> None:
        ink = ui.theme.accent if is_lit else ui.theme.muted
        ui.text(text, place, SMALL, ink, "centre", elide=True)

    for index, place in enumerate(heads):
        name(columns[index], place, index == lit[1])
    for index, place in enumerate(sides):
        name(rows[index], place, index == lit[0])
    return cells


def _places(
    box: Box, gutter: float, rows: int, columns: int
) -> tuple[list[Box], list[Box], list[list[Box]]]:
    """Those of the columns' names, of the rows' names, and of the cells."""
    (_, header), *lines = (line.cut_left(gutter) for line in box.rows(rows + 1))
    cells = [line.inset(0, 0.5).columns(columns, 1) for _, line in lines]
    return header.columns(columns, 1), [side for side, _ in lines], cells


def draw_matrix(
    ui: Ui, key: str, box: Box, transitions: Transitions, number: WriteNumber, lit_row: int
) -> None:
    """Rows are the states moved from. A cell has the key `key.cell.STATE.NEXT`."""
    model, size = transitions.model, len(transitions.model.states)
    ui.copyable["matrix"] = lambda: [_whole_matrix(transitions, number)]
    if box.w < (size + 1) * SMALLEST_CELL[0] or box.h < (size + 1) * SMALLEST_CELL[1]:
        _draw_picture(ui, key, box, transitions)
        return
    rows = [{each.next_state: each for each in transitions.out_of(at)} for at in range(size)]
    targets = [*range(size), *([END] if any(END in row for row in rows) else [])]
    pointed = pointed_transition(ui)
    lit = (pointed[0], pointed[1] % len(targets)) if pointed else (lit_row, -1)
    cells = matrix_frame(ui, box, model.states, [*model.states, "end"][: len(targets)], lit)
    for state, row in enumerate(rows):
        if not row:
            whole = cells[state][0]._replace(w=cells[state][-1].right - cells[state][0].x)
            why = "terminal" if model.terminal[state] else "not offered"
            why = "?" if state == transitions.secret else why
            ui.text(why, whole, SMALL, ui.theme.muted, "centre")
        for to, cell in zip(targets, cells[state], strict=True) if row else ():
            transition = row.get(to, Transition(state, to, 0, 0))
            click = transitions.click and partial(transitions.click, state, to)
            tip = transitions.tip(transition, number) if pointed == (state, to) else "A chance."
            ui.offer(Control(f"{key}.cell.{state}.{to}", cell, tip, click, group=key, radius=2))
            _draw_cell(ui, cell, transition.probability, number, pointed == (state, to))


def _whole_matrix(transitions: Transitions, number: WriteNumber) -> Table:
    """A state that has no row on the screen has an empty one."""
    names, size = transitions.model.states, len(transitions.model.states)
    check_cells(size * size)
    rows = [{t.next_state: t.probability for t in transitions.out_of(at)} for at in range(size)]
    targets = [*range(size), *([END] if any(END in row for row in rows) else [])]
    cells = [
        [name, *(number(row.get(to, 0)) for to in targets if row)]
        for name, row in zip(names, rows, strict=True)
    ]
    return Table(["from", *[*names, "end"][: len(targets)]], cells)


def _draw_cell(ui: Ui, cell: Box, probability: float, number: WriteNumber, lit: bool) -> None:
    theme = ui.theme
    if probability or lit:
        shade = mixed(theme.raised, theme.accent, 0.38 * probability**0.5)
        ui.fill(cell, theme.accent if lit else shade)
    ink = theme.on_accent if lit else theme.text if probability else theme.muted
    draw_figure(ui, short(number, probability), cell, SMALL_NUMBER, ink)


def _draw_picture(ui: Ui, key: str, box: Box, transitions: Transitions) -> None:
    model, size = transitions.model, len(transitions.model.states)
    square, words = box.cut_left(min(box.h, box.w * 0.55), 12)
    square = square.fitted()
    colours = ui.theme.raised, ui.theme.accent
    actions = transitions.action if transitions.taken is None else transitions.taken
    ui.image(_picture(model, actions, ui.pixels(square).size, colours), square.centre)
    text = f"{size:,} × {size:,}, from the row's state to the column's. Stronger is likelier."
    if ui.explain(key, square):
        x, y = ui.controls.pointer
        state, to = (min(size - 1, int(size * d / square.w)) for d in (y - square.y, x - square.x))
        found = (each for each in transitions.out_of(max(0, state)) if each.next_state == to)
        text = transitions.tip(next(found, Transition(state, to, 0, 0)), "{:.3g}".format)
    ui.paragraph(text, words, SMALL, ui.theme.muted)


@remembered_across_gamma
def _picture(
    model: Model, actions: int | Indices, pixels: tuple[int, int], colours: tuple[Colour, Colour]
) -> pygame.Surface:
    """Where several cells share a dot, it shows the likeliest."""
    outcomes, size = model.outcomes(), len(model.states)
    side = min(size, PICTURE_CELLS)
    taken = outcomes.action == np.broadcast_to(actions, size)[outcomes.state]
    ends = outcomes.next_state[taken], outcomes.state[taken]
    dots = tuple(each.astype(int) * side // size for each in ends)
    strength = np.zeros((side, side))
    np.maximum.at(strength, dots, outcomes.probability[taken])
    weak, strong = (np.array(colour[:3]) for colour in colours)
    shades = weak + np.sqrt(strength / (strength.max() or 1))[..., None] * (strong - weak)
    return pygame.transform.scale(pygame.surfarray.make_surface(shades.astype(np.uint8)), pixels)
