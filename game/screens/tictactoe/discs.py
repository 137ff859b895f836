"""Connect Four's upright board, and the discs that fall in it."""

from functools import lru_cache

from game.ui.box import Box, between
from game.ui.interface import Ui
from game.ui.sprites import fill_of, stroke_of
from game.ui.theme import Colour, Theme, mixed
from learning.tictactoe.rules.board import Board

RADIUS = 0.4  # in cells
FALL_SECONDS = 0.42


def seat_colour(theme: Theme, seat: str) -> Colour:
    return theme.cross if seat == "X" else theme.nought


def frame_colour(theme: Theme) -> Colour:
    return mixed(theme.raised, theme.accent, 0.16)


def draw_discs(ui: Ui, key: str, cells: dict[int, Box], board: Board, position: str) -> None:
    """The newest disc falls from above its column. All the rest is one sprite."""
    side = cells[1].w
    frame = Box(cells[1].x, cells[1].y, side * board.columns, side * board.rows)
    view = f"0 0 {100 * board.columns} {100 * board.rows}"
    ui.svg(_frame(board, ui.theme), frame, view)
    newest = board.cell_of(position[:-1], int(position[-1])) if position else 0
    for cell, mark in enumerate(board.marks(position), start=1):
        if mark != "." and cell != newest:
            draw_disc(ui, cells[cell], mark)
    if newest:
        place = cells[newest]
        elapsed = ui.motion.appear((key, position), FALL_SECONDS, steadily=True)
        centre = between((place.centre[0], frame.y + side / 2), place.centre, elapsed**2)
        draw_disc(ui, Box.around(centre, side, side), board.marks(position)[newest - 1])


def draw_disc(ui: Ui, cell: Box, mark: str) -> None:
    side = round(cell.w * ui.scale) / ui.scale  # so that every disc is the same sprite
    ui.svg(_disc(mark, ui.theme), cell.centred(side, side), "0 0 100 100")


@lru_cache(maxsize=4)
def _frame(board: Board, theme: Theme) -> str:
    size = f'width="{100 * board.columns}" height="{100 * board.rows}"'
    holes = (
        f'<circle cx="{100 * column + 50}" cy="{100 * row + 50}" r="{100 * RADIUS}" '
        f"{fill_of(theme.card)}/>"
        for row in range(board.rows)
        for column in range(board.columns)
    )
    return f'<rect {size} rx="22" {fill_of(frame_colour(theme))}/>{"".join(holes)}'


@lru_cache(maxsize=4)
def _disc(mark: str, theme: Theme) -> str:
    """It bears its seat's letter, so that colour is not all that tells two discs apart."""
    colour = seat_colour(theme, mark)
    pen = stroke_of(mixed(colour, theme.card, 0.45), 6)
    letter = (
        'path d="M38 38l24 24M62 38l-24 24"' if mark == "X" else 'circle cx="50" cy="50" r="15"'
    )
    return f'<circle cx="50" cy="50" r="{100 * RADIUS + 1}" {fill_of(colour)}/><{letter} {pen}/>'
