"""The games themselves: one a move at a time, or a wall of samples beside a counter."""

from functools import partial

from game.screens.tictactoe.board import (
    board_aspect,
    draw_board,
    draw_mark,
    draw_small_board,
    learned_values,
)
from game.screens.tictactoe.game_row import draw_game_row
from game.screens.train.playback import MOST_SAMPLES
from game.screens.train.state import TrainState
from game.screens.train.trainer import Sample
from game.screens.train.viewer import Viewer
from game.ui.box import Box
from game.ui.interface import Ui
from game.ui.scrolling import Column
from game.ui.theme import GAP, NUMBER, SMALL, STRONG, TIGHT, TITLE
from learning.tictactoe.base_agent import SELF
from learning.tictactoe.records import Backup, Game
from learning.tictactoe.rules.board import Board, to_move

COUNTER_WIDTH = 190
SAMPLE_GAP = 10


def draw_games(ui: Ui, state: TrainState, box: Box, backup: Backup | None) -> None:
    if state.playback.viewer:
        _draw_game(ui, state, state.playback.viewer, box, backup)
    else:
        counter, wall = box.cut_left(COUNTER_WIDTH, GAP)
        _draw_counter(ui, state, counter)
        _draw_wall(ui, state, wall.inset(0, 3))


def _draw_game(ui: Ui, state: TrainState, viewer: Viewer, box: Box, backup: Backup | None) -> None:
    board, game = state.playback.board, viewer.moment
    widest = box.w * (0.25 if board.is_enumerable else 0.36)
    place, rest = box.cut_left(min(box.h * board_aspect(board), widest), GAP + 4)
    setup = state.playback.trainer.setup
    has_two_lanes = setup.opponent == SELF and not setup.has_patterns
    options = state.playback.snapshot.options
    values = learned_values(options) if viewer.agent_is_to_move else {}
    draw_board(ui, "train", place, board, viewer.position, values, state.session.settings.fractions)
    tip = "Each number is the value of moving there, for whoever is to move. Dashed: never tried."
    ui.explain("train.position", place, tip)

    heading, row = rest.cut_top(22)
    title = f"Game {viewer.number:,}"
    words, heading = heading.cut_left(ui.text_width(title, TITLE), GAP)
    ui.text(title, words, TITLE)
    if mark := game.winner or (to_move(viewer.position) if options else ""):
        sign, heading = heading.cut_left(heading.h)
        draw_mark(ui, sign, mark)
    words, heading = heading.cut_left(56)
    ui.text("to move" if options else "wins" if game.winner else "A draw", words)
    hint = "X's values above, O's below" if has_two_lanes else "A curved arrow is a backup"
    longer = f"{hint}. A dashed move explored."
    fits = ui.text_width(longer, SMALL) < heading.w
    ui.text(longer if fits else hint, heading, SMALL, ui.theme.muted, "right")
    choose = partial(setattr, viewer, "chosen_backup")
    draw_game_row(ui, state.session, row, board, game, backup, choose, self_play=has_two_lanes)


def _draw_counter(ui: Ui, state: TrainState, box: Box) -> None:
    muted, column = ui.theme.muted, Column(box.x, box.centre[1] - 78, box.w)
    ui.text("Games played", column.row(20), STRONG)
    ui.text(f"{state.playback.games:,}", column.row(38), NUMBER.sized(27), ui.theme.accent)
    pace = state.playback.pace
    rate = f"{float(f'{pace.rate:.3g}'):,.0f} a second" if pace.rate else ""
    rate = "Measuring…" if state.playback.is_held_up else rate
    ui.text(rate if pace.transport.playing else "Paused", column.row(20), NUMBER, muted)
    exploration = f"exploration ε = {state.playback.trainer.sample.epsilon:.2g}"
    ui.text(exploration, column.row(20, GAP), NUMBER, muted)
    board = state.playback.board
    which = "from this run" if board.is_enumerable else f"of {board}, in which X is pink"
    note = f"Real games {which}. Step to look inside the last one."
    ui.paragraph(note, column.row(51), SMALL, muted)


def _draw_wall(ui: Ui, state: TrainState, box: Box) -> None:
    """Each new sample takes the place of the oldest, so that the rest stand still."""
    board, rows = state.playback.board, 3
    width = (box.h - (rows - 1) * SAMPLE_GAP) / rows * board.columns / board.rows
    columns = min(MOST_SAMPLES // rows, int((box.w + SAMPLE_GAP) // (width + SAMPLE_GAP)))
    cells = box.grid(rows, columns, SAMPLE_GAP)
    places = [cell.fitted(board.columns / board.rows) for cell in cells]
    shown = {serial % len(places): sample for serial, sample in state.playback.samples}
    for index, place in enumerate(places):
        if sample := shown.get(index):
            _draw_sample(ui, state, f"train.sample.{index}", place, sample)
        else:
            ui.outline(place.inset(1), ui.theme.line, 5)


def _draw_sample(ui: Ui, state: TrainState, key: str, box: Box, sample: Sample) -> None:
    game = sample.game
    draw_small_board(ui, box, state.playback.board, game.moves[-1].position, game.winning_cells)
    ui.explain(
        key,
        box,
        f"Game {sample.number:,}: {_in_words(state.playback.board, game)}",
        group="train.sample",
    )
    if sample is state.playback.samples[-1][1] and not ui.motion.reduced:
        ui.outline(box.inset(-3), ui.theme.accent, TIGHT, 1.5)


def _in_words(board: Board, game: Game) -> str:
    explored = sum(move.kind == "exploratory" for move in game.moves)
    ending = f"{game.winner} won" if game.winner else "a draw"
    cells = " ".join(str(move.cell) for move in game.moves)
    return f"{ending}, by {board.move_noun}s {cells}. Exploratory moves: {explored}."
