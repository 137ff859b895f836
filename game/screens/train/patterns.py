"""What generalization looks like: a few learned patterns, each of which serves many positions."""

from functools import lru_cache

from game.screens.tictactoe.discs import seat_colour
from game.screens.train.state import TrainState
from game.ui.box import Box
from game.ui.interface import Ui
from game.ui.sprites import fill_of, stroke_of
from game.ui.theme import NUMBER, SMALL, STRONG, TIGHT, Theme
from learning.tictactoe.analysis.pattern_view import (
    LINES_SHOWN,
    NOT_YET_PLAYABLE,
    PLAYABLE,
    Filling,
    PatternSnapshot,
    WeightedLine,
)
from learning.tictactoe.rules.board import Board

_WEIGHT_HEIGHT = 16
_IN_WORDS = {PLAYABLE: "free", NOT_YET_PLAYABLE: "free but not yet playable"}


def draw_patterns(ui: Ui, state: TrainState, box: Box, snapshot: PatternSnapshot) -> None:
    heading, box = box.cut_top(STRONG.line_height, 4)
    ui.text("Weights of open lines, after X has moved", heading, STRONG)
    count = f"{snapshot.weights_in_use:,} weights in use, for {snapshot.positions:,} positions"
    foot, box = box.cut_bottom(17, 4)
    ui.text(count, foot, SMALL, ui.theme.muted)
    tip = "A table needs a number for each position. A weight serves all that hold its pattern."
    ui.explain("train.weights", foot, tip)
    rows = {"Best for X": snapshot.liked, "Worst for X": snapshot.disliked}
    for (title, lines), row in zip(rows.items(), box.rows(2, TIGHT), strict=True):
        words, row = row.cut_left(ui.text_width("Learned", SMALL), TIGHT)
        words = words.centred(words.w, 2 * SMALL.line_height)
        for text, place in zip(title.split(" ", 1), words.rows(2), strict=True):
            ui.text(text, place, SMALL, ui.theme.muted)
        for index, place in enumerate(row.columns(LINES_SHOWN, TIGHT)):
            line = lines[index] if index < len(lines) else None
            _draw_line(ui, f"train.line.{title}.{index}", place, state.playback.board, line)


def _draw_line(ui: Ui, key: str, box: Box, board: Board, line: WeightedLine | None) -> None:
    """The weight stands under the board, or beside it if the box is low."""
    aspect = board.columns / board.rows
    if box.w - 44 > aspect * (box.h - _WEIGHT_HEIGHT):
        number, place = box.centred(min(box.w, aspect * box.h + 44), box.h).cut_right(42, 2)
    else:
        height = min(box.h, box.w / aspect + _WEIGHT_HEIGHT)
        number, place = box.centred(box.w, height).cut_bottom(_WEIGHT_HEIGHT)
    picture = _picture(board, line.filling if line else (), ui.theme)
    ui.svg(picture, place.fitted(aspect), f"0 0 {10 * board.columns} {10 * board.rows}")
    if line:
        text = f"{line.weight:+.2f}".replace("-", "−")
        ui.text(text, number, NUMBER.sized(12), align="centre")
        cells = ", ".join(_IN_WORDS.get(mark, mark) for _, mark in line.filling)
        tip = f"{cells}. Its weight counts in every position that holds it, even one never met."
        ui.explain(key, box, tip[0].upper() + tip[1:], group="train.line")


@lru_cache(maxsize=64)
def _picture(board: Board, filling: Filling, theme: Theme) -> str:
    """The cells outside the line are dots: they may hold anything."""
    size, marks = f'width="{10 * board.columns}" height="{10 * board.rows}"', dict(filling)
    shapes = [f'<rect {size} rx="3" {fill_of(theme.raised)}/>']
    for index in range(board.cells):
        (row, column), mark = divmod(index, board.columns), marks.get(index + 1)
        if mark is None:
            shape = f'<circle r="0.8" {fill_of(theme.faint)}/>'
        elif mark in _IN_WORDS:
            edge = stroke_of(theme.text if mark == PLAYABLE else theme.faint, 1)
            shape = f'<rect x="-3.6" y="-3.6" width="7.2" height="7.2" rx="1.5" {edge}/>'
        elif not board.is_enumerable:
            shape = f'<circle r="4.4" {fill_of(seat_colour(theme, mark))}/>'
        else:
            outline = 'path d="M-3-3L3 3M3-3L-3 3"' if mark == "X" else 'circle r="3.2"'
            shape = f"<{outline} {stroke_of(seat_colour(theme, mark), 1.4)}/>"
        shapes.append(f'<g transform="translate({10 * column + 5} {10 * row + 5})">{shape}</g>')
    return "".join(shapes)
