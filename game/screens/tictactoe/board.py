"""Boards, large and small, with their marks and the values of their free cells."""

import math
from collections.abc import Hashable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from game.ui.box import Box, between
from game.ui.interface import Ui
from game.ui.sprites import fill_of, stroke_of
from game.ui.theme import NUMBER, SMALL, Colour, Theme, faded, mixed
from learning.notation import short_fraction, write_number
from learning.tictactoe.records import Option
from learning.tictactoe.rules.board import Board

# The edge of a cell with rounded corners, in shares of its size.
_TILE_EDGE = [
    (x + 0.08 * math.cos(angle), y + 0.08 * math.sin(angle))
    for quarter, (x, y) in enumerate([(0.91, 0.91), (0.09, 0.91), (0.09, 0.09), (0.91, 0.09)])
    for angle in (math.pi / 2 * (quarter + step / 4) for step in range(5))
]
_TILE_EDGE.append(_TILE_EDGE[0])


class CellValue(NamedTuple):
    value: float
    tried: bool = True  # an initial 0.50 must not look like a learned one
    remark: str = ""


CellValues = dict[int, CellValue]


def learned_values(options: Mapping[int, Option]) -> CellValues:
    return {cell: CellValue(o.value, o.finished or o.visits != 0) for cell, o in options.items()}


def seat_colour(theme: Theme, seat: str) -> Colour:
    return theme.cross if seat == "X" else theme.nought


def cell_boxes(box: Box, board: Board) -> dict[int, Box]:
    """The cells of the largest board that fits in `box`."""
    side = min(box.w / board.columns, box.h / board.rows)
    cells = box.centred(side * board.columns, side * board.rows).grid(board.rows, board.columns)
    return {cell: place.inset(max(0.5, side * 0.03)) for cell, place in enumerate(cells, start=1)}


def draw_board(
    ui: Ui, key: str, box: Box, board: Board, position: str, values: CellValues, fractions: bool
) -> dict[int, Box]:
    """A board whose marks draw themselves in. Gives the cells."""
    theme, cells = ui.theme, cell_boxes(box, board)
    winning = board.winning_cells(position)
    for cell, place in cells.items():
        mark, radius = position[cell - 1], place.w * 0.09
        if mark == "." and cell in values:
            _draw_value(ui, (key, cell), place, values[cell], fractions)
            continue
        glow = ui.motion.ease((key, cell, "won"), 0.22 if cell in winning else 0)
        ui.fill(place, mixed(theme.raised, seat_colour(theme, mark), glow), radius)
        if mark != ".":
            draw_mark(ui, place, mark, ui.motion.appear((key, cell, mark), 0.35))
    if winning:
        start, end = cells[winning[0]].centre, cells[winning[-1]].centre
        line = [start, between(start, end, ui.motion.appear((key, "line"), 0.5))]
        colour = faded(seat_colour(theme, position[winning[0] - 1]), 0.55)
        ui.stroke(line, colour, cells[1].w * 0.035)
    return cells


def draw_small_board(
    ui: Ui, box: Box, board: Board, position: str, lit: Sequence[int] = ()
) -> None:
    """A still picture of a position, with some cells lit. It is one sprite, however many cells."""
    picture = _small_board(board, position, tuple(lit), ui.theme)
    view = f"0 0 {100 * board.columns} {100 * board.rows}"
    ui.svg(picture, box.fitted(board.columns / board.rows), view)


def draw_mark(ui: Ui, cell: Box, mark: str, drawn: float = 1) -> None:
    """X or O, as far as the share `drawn` of its pen stroke."""
    if drawn < 0.03:  # the SVG renderer makes noise of a stroke with no length
        return
    shape = _mark(mark, seat_colour(ui.theme, mark), cell.w < 40, drawn)
    ui.svg(f'<g transform="translate(50 50)">{shape}</g>', cell, "0 0 100 100")


@lru_cache(maxsize=128)
def _small_board(board: Board, position: str, lit: tuple[int, ...], theme: Theme) -> str:
    cells = []
    for index, mark in enumerate(position):
        (row, column), colour = divmod(index, board.columns), seat_colour(theme, mark)
        ground = fill_of(mixed(theme.raised, colour, 0.28 if index + 1 in lit else 0))
        cells.append(
            f'<g transform="translate({100 * column + 50} {100 * row + 50})">'
            f'<rect x="-46" y="-46" width="92" height="92" rx="14" {ground}/>'
            f"{'' if mark == '.' else _mark(mark, colour, bold=True)}</g>"
        )
    return "".join(cells)


def _mark(mark: str, colour: Colour, bold: bool, drawn: float = 1) -> str:
    """SVG for a cell 100 wide that is centred on the origin."""
    reach, paint = 24 if bold else 20, stroke_of(colour, 12 if bold else 7.5)
    if mark == "O":
        radius = reach + 2
        if drawn > 0.98:
            return f'<circle r="{radius}" {paint}/>'
        x, y = radius * math.sin(math.tau * drawn), -radius * math.cos(math.tau * drawn)
        arc = f"M0 {-radius}A{radius} {radius} 0 {int(drawn > 0.5)} 1 {x:.2f} {y:.2f}"
        return f'<path d="{arc}" {paint}/>'
    first, second = (2 * reach * min(1, max(0, 2 * drawn - stroke)) for stroke in (0, 1))
    path = f"M{-reach} {-reach}l{first:.1f} {first:.1f}"
    path += f"M{reach} {-reach}l{-second:.1f} {second:.1f}" if second > 2 else ""
    return f'<path d="{path}" {paint}/>'


def _draw_value(ui: Ui, key: Hashable, cell: Box, shown: CellValue, fractions: bool) -> None:
    theme, radius = ui.theme, cell.w * 0.09
    value = ui.motion.ease((key, "value"), shown.value)
    if shown.tried:
        ui.fill(cell, theme.value_colour(value), radius)
    else:
        ui.stroke([cell.at(*share) for share in _TILE_EDGE], theme.faint, 1.3, dashed=True)
    ink = theme.on_scale if shown.tried else theme.muted
    style = NUMBER.sized(max(11, cell.w * 0.2))
    text = brief(value, fractions, longest=7 if cell.w >= 70 else 4)
    ui.text(text, cell, style, ink, "centre")
    if cell.w >= 84:
        remark = shown.remark or ("" if shown.tried else "never tried")
        ui.text(remark, foot_of(cell), SMALL, ink, "centre")


def brief(value: float, fractions: bool, longest: int = 4) -> str:
    """Two decimals; or with `fractions` an exact one, if it has at most `longest` characters."""
    fraction = short_fraction(value) if fractions else None
    if fraction is not None and len(str(fraction)) <= longest:
        return str(fraction)
    return write_number(round(value, 2), 2)


def foot_of(cell: Box) -> Box:
    return cell.cut_bottom(max(17, cell.h * 0.22))[0]
