"""The value of each first move: on the board, or in Connect Four beside the exact answer."""

from game.screens.tictactoe.board import brief
from game.screens.tictactoe.narration import opponent_in_words
from game.screens.train.state import TrainState
from game.ui.box import Box
from game.ui.interface import Ui
from game.ui.scrolling import Column
from game.ui.theme import GAP, NUMBER, SMALL, STRONG, TIGHT
from game.ui.widgets import scale_legend
from learning.tictactoe.records import Option


def draw_openings(ui: Ui, state: TrainState, box: Box) -> Box:
    """Along the top of the box. Gives the room that is left."""
    board, snapshot = state.playback.board, state.playback.snapshot
    if not board.is_enumerable:
        return _draw_columns(ui, state, box)
    side = max(29, 102 / board.rows, min(0.33 * box.h / board.rows, 0.36 * box.w / board.columns))
    top, rest = box.cut_top(side * board.rows, TIGHT + 2)
    place, words = top.cut_left(side * board.columns, GAP)
    tiles = place.grid(board.rows, board.columns, 2)
    for option, tile in zip(snapshot.openings.values(), tiles, strict=True):
        _draw_value(ui, state, tile, option)
    ui.explain("train.openings", place, "The value of each first move. Hollow: never tried.")
    _draw_caption(ui, state, words)
    return rest


def _draw_columns(ui: Ui, state: TrainState, box: Box) -> Box:
    theme, exact = ui.theme, state.playback.trainer.measurements.exact_openings
    heading, box = box.cut_top(STRONG.line_height, 4)
    title = "Value of each first column"
    words, heading = heading.cut_left(ui.text_width(title, STRONG), GAP)
    ui.text(title, words, STRONG)
    scale_legend(ui, heading.cut_right(min(heading.w, 150))[0], "0 loss", "1 win")
    top, rest = box.cut_top(max(44, 0.16 * box.h), TIGHT + 2)
    tip = "X's expected score against itself, and the result if both play perfectly."
    ui.explain("train.openings", top, tip)
    labels, top = top.cut_left(ui.text_width("Learned", SMALL), TIGHT)
    for label, place in zip(("Learned", "Exact"), labels.rows([3, 2], 2), strict=True):
        ui.text(label, place, SMALL, theme.muted)
    openings = state.playback.snapshot.openings
    for (column, option), place in zip(openings.items(), top.columns(7, 3), strict=True):
        chip, result = place.rows([3, 2], 2)
        _draw_value(ui, state, chip, option)
        is_win = exact.get(column) == "win"
        look = (STRONG.sized(12), theme.good) if is_win else (SMALL, theme.muted)
        ui.text(exact.get(column, "…"), result, *look, "centre")
    return rest


def _draw_value(ui: Ui, state: TrainState, tile: Box, option: Option) -> None:
    theme, value = ui.theme, ui.motion.ease(("train.openings", option.cell), option.value)
    is_known = option.visits != 0 or state.playback.trainer.setup.has_patterns
    if is_known:
        ui.fill(tile, theme.value_colour(value), 5)
    else:
        ui.outline(tile, theme.faint, 5)
    style = NUMBER.sized(max(11, min(0.3 * tile.w, 0.55 * tile.h)))
    text = brief(value, state.session.settings.fractions)
    ui.text(text, tile, style, theme.on_scale if is_known else theme.muted, "centre")


def _draw_caption(ui: Ui, state: TrainState, box: Box) -> None:
    setup = state.playback.trainer.setup
    against = "itself" if setup.has_patterns else opponent_in_words(setup.opponent[-30:])
    caption = f"X's {setup.settings.value_meaning} against {against}."
    if setup.seat == "O":
        caption = "It trains only as O, so it never opens."
    height = min(ui.paragraph_height(caption, box.w, SMALL), box.h - 43)
    column = Column(box.x, box.centre[1] - (height + 43) / 2, box.w)
    ui.text("Opening values", column.row(STRONG.line_height, 2), STRONG)
    ui.paragraph(caption, column.row(height, 4), SMALL, ui.theme.muted)
    scale_legend(ui, column.row(18), "0 loss", "1 win")
