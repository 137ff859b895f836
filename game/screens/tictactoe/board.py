"""Boards, large and small, with their marks and the values of their free cells."""

import math
from collections.abc import Hashable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from game.screens.tictactoe.discs import draw_discs, frame_colour, seat_colour
from game.ui.box import Box, between
from game.ui.interface import Ui
from game.ui.sprites import fill_of, stroke_of
from game.ui.theme import BOLD_NUMBER, NUMBER, SMALL, Colour, Theme, faded, mixed
from learning.notation import short_fraction, write_number
from learning.tictactoe.records import Option
from learning.tictactoe.rules.board import Board

VALUE_ROW = 0.9  # the room for the values above Connect Four's columns, in cells
ROOM_FOR_REMARKS = 76  # the width that a cell needs for words under its value


class CellValue(NamedTuple):
    value: float
    tried: bool = True  # an initial 0.50 must not look like a learned one
    remark: str = ""
    shade: float | None = None  # its place on the colour scale, if that is not its value
    is_favourite: bool = False


CellValues = dict[int, CellValue]


def learned_values(options: Mapping[int, Option]) -> CellValues:
    return {cell: CellValue(o.value, o.finished or o.visits != 0) for cell, o in options.items()}


def board_aspect(board: Board) -> float:
    """The width of what `draw_board` draws, over its height."""
    return board.columns / (board.rows + (0 if board.is_enumerable else VALUE_ROW))


def cell_boxes(box: Box, board: Board) -> dict[int, Box]:
    """The cells of the largest board that fits in `box`."""
    whole = box.fitted(board_aspect(board))
    frame = whole.cut_bottom(whole.w / board.columns * board.rows)[0]
    return dict(enumerate(frame.grid(board.rows, board.columns), start=1))


def move_boxes(box: Box, board: Board) -> dict[int, Box]:
    """Where each move is made: its cell, or its column with the value above it."""
    if board.is_enumerable:
        return cell_boxes(box, board)
    return dict(enumerate(box.fitted(board_aspect(board)).columns(board.columns), start=1))


def draw_board(
    ui: Ui, key: str, box: Box, board: Board, position: str, values: CellValues, fractions: bool
) -> dict[int, Box]:
    """A board whose marks draw themselves in, or whose discs fall. Gives `move_boxes`."""
    cells, moves = cell_boxes(box, board), move_boxes(box, board)
    side, marks = cells[1].w, board.marks(position)
    (_draw_marks if board.is_enumerable else draw_discs)(ui, key, cells, board, position)
    for move, shown in values.items():
        if not board.is_enumerable:
            chip = moves[move].cut_top(side * VALUE_ROW)[0].centred(side * 0.9, side * 0.56)
            _draw_value(ui, (key, move), chip, shown, fractions)
        elif marks[move - 1] == ".":
            _draw_cell_value(ui, (key, move), cells[move], shown, fractions)
    if winning := board.winning_cells(position):
        start, end = cells[winning[0]].centre, cells[winning[-1]].centre
        line = [start, between(start, end, ui.motion.appear((key, "line"), 0.6))]
        ui.stroke(line, faded(ui.theme.text, 0.85), max(2, min(7, side * 0.09)))
    return moves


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


def _draw_marks(ui: Ui, key: str, cells: dict[int, Box], board: Board, position: str) -> None:
    first, last, winning = cells[1], cells[board.cells], board.winning_cells(position)
    width = max(1.5, first.w * 0.024)
    for column in range(1, board.columns):
        bar = Box(first.x + column * first.w - width / 2, first.y, width, last.bottom - first.y)
        ui.fill(bar, ui.theme.faint, width / 2)
    for row in range(1, board.rows):
        bar = Box(first.x, first.y + row * first.h - width / 2, last.right - first.x, width)
        ui.fill(bar, ui.theme.faint, width / 2)
    for (cell, place), mark in zip(cells.items(), position, strict=True):
        if cell in winning:
            glow = mixed(ui.theme.card, seat_colour(ui.theme, mark), 0.2)
            ui.fill(place.inset(place.w * 0.06), glow, place.w * 0.09)
        if mark != ".":
            draw_mark(ui, place, mark, ui.motion.appear((key, cell, mark), 0.35))


@lru_cache(maxsize=128)
def _small_board(board: Board, position: str, lit: tuple[int, ...], theme: Theme) -> str:
    size = f'width="{100 * board.columns}" height="{100 * board.rows}"'
    cells = (
        [] if board.is_enumerable else [f'<rect {size} rx="50" {fill_of(frame_colour(theme))}/>']
    )
    for index, mark in enumerate(board.marks(position)):
        (row, column), colour = divmod(index, board.columns), seat_colour(theme, mark)
        if board.is_enumerable:
            ground = fill_of(mixed(theme.raised, colour, 0.28 if index + 1 in lit else 0))
            shape = f'<rect x="-46" y="-46" width="92" height="92" rx="14" {ground}/>'
            shape += "" if mark == "." else _mark(mark, colour, bold=True)
        else:
            shape = f'<circle r="42" {fill_of(theme.card if mark == "." else colour)}/>'
            shape += f'<circle r="44" {stroke_of(theme.text, 16)}/>' if index + 1 in lit else ""
        cells.append(f'<g transform="translate({100 * column + 50} {100 * row + 50})">{shape}</g>')
    return "".join(cells)


def _mark(mark: str, colour: Colour, bold: bool, drawn: float = 1) -> str:
    """SVG for a cell 100 wide that is centred on the origin."""
    reach, paint = 24 if bold else 23, stroke_of(colour, 12 if bold else 8.5)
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


def _draw_cell_value(ui: Ui, key: Hashable, cell: Box, shown: CellValue, fractions: bool) -> None:
    chip = cell.centred(max(cell.w * 0.54, min(46, cell.w * 0.9)), max(cell.h * 0.28, 18))
    _draw_value(ui, key, chip, shown, fractions)
    if cell.w >= ROOM_FOR_REMARKS:
        remark = shown.remark or ("" if shown.tried or shown.shade is not None else "never tried")
        words = Box(cell.x + 3, chip.bottom + 6, cell.w - 6, 18)
        ui.text(remark, words, SMALL.sized(max(12, cell.w * 0.085)), ui.theme.muted, "centre")


def _draw_value(ui: Ui, key: Hashable, chip: Box, shown: CellValue, fractions: bool) -> None:
    theme, radius = ui.theme, chip.h * 0.28
    value = ui.motion.ease((key, "value"), shown.value)
    is_filled = shown.tried or shown.shade is not None
    if is_filled:
        ui.fill(chip, theme.value_colour(value if shown.shade is None else shown.shade), radius)
    else:
        corners = [chip.at(*corner) for corner in ((0, 0), (1, 0), (1, 1), (0, 1), (0, 0))]
        ui.stroke(corners, theme.faint, 1.3, dashed=True)
    if shown.is_favourite:
        ui.outline(chip.inset(-3), theme.text, radius + 3, 2.5)
    style = (BOLD_NUMBER if shown.is_favourite else NUMBER).sized(max(11, chip.h * 0.54))
    text = brief(value, fractions, longest=7 if chip.w >= 60 else 4)
    ui.text(text, chip, style, theme.on_scale if is_filled else theme.muted, "centre")


def brief(value: float, fractions: bool, longest: int = 4) -> str:
    """Two decimals; or with `fractions` an exact one, if it has at most `longest` characters."""
    fraction = short_fraction(value) if fractions else None
    if fraction is not None and len(str(fraction)) <= longest:
        return str(fraction)
    return write_number(round(value, 2), 2)
