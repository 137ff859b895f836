"""The subject of the Play screen: the board, and the game so far."""

from functools import partial

from game.screens.play.aside import draw_aside
from game.screens.play.shown_values import shown_values
from game.screens.play.state import PlayState
from game.screens.play.why import draw_patterns
from game.screens.tictactoe.board import board_aspect, cell_boxes, draw_board
from game.screens.tictactoe.discs import draw_disc
from game.screens.tictactoe.game_row import draw_game_row
from game.ui.box import Box
from game.ui.controls import Control
from game.ui.interface import Ui
from game.ui.theme import GAP, SMALL, SMALL_NUMBER, STRONG, faded
from game.ui.widgets import card
from learning.tictactoe.records import Backup, Option
from learning.tictactoe.rules.board import to_move

BESIDE = 32  # between the board and the words
FOOT = 40  # under Connect Four's columns, for their numbers and results


def draw_subject(ui: Ui, state: PlayState, box: Box, backup: Backup | None) -> None:
    history, position = box.cut_bottom(min(160, max(136, 0.22 * box.h)), GAP)
    _draw_position(ui, state, card(ui, position).inset(GAP, 2))
    inside = card(ui, history)
    heading, row = inside.cut_top(STRONG.line_height)
    ui.text("This game", heading, STRONG)
    hint = "An arrow is a backup: click it for its arithmetic. A dashed move explored."
    ui.text(hint if state.match.game.backups else "", heading, SMALL, ui.theme.muted, "right")
    choose = partial(setattr, state, "chosen_backup")
    draw_game_row(
        ui, state.session, row, state.agent.board, state.match.game, backup, choose,
        show_values=state.shown != "hidden",
    )  # fmt: skip


def _draw_position(ui: Ui, state: PlayState, box: Box) -> None:
    board, aside_width = state.agent.board, min(300, 0.38 * box.w)
    foot, aspect = 0 if board.is_enumerable else FOOT, board_aspect(board)
    width = min((box.h - foot) * aspect, box.w - aside_width - BESIDE)
    height = max(width / aspect + foot, min(box.h, 380))
    aside, place = box.centred(width + BESIDE + aside_width, height).cut_right(aside_width, BESIDE)
    under, place = place.centred(width, width / aspect + foot).cut_bottom(foot)
    values, fractions = shown_values(state), state.session.settings.fractions
    moves = draw_board(ui, "play", place, board, state.match.position, values, fractions)
    pointed = _offer_moves(ui, state, moves)
    _draw_marked_cells(ui, state, cell_boxes(place, board), pointed)
    if not board.is_enumerable:
        _draw_results(ui, state, under)
    draw_aside(ui, state, aside, pointed)


def _offer_moves(ui: Ui, state: PlayState, moves: dict[int, Box]) -> Option | None:
    """Gives the move that the user is pointing at."""
    board, theme, pointed = state.agent.board, ui.theme, None
    for move, place in moves.items():
        key, free, radius = f"cell.{move}", move in state.options, place.w * 0.09
        # A full column answers a click, to say why nothing falls.
        answers = free or not (board.is_enumerable or state.match.is_finished)
        play = partial(state.play, move) if answers else None
        if len(moves) <= 9:
            meaning = f"Play {board.move_noun} 1 (2 to {len(moves)} likewise)"
            ui.shortcut(str(move), meaning if move == 1 else "", play, key)
        tip = f"{board.move_noun.title()} {move}. Its number is the value of moving there."
        control = Control(key, place, tip if answers else "", play, group="cell", radius=radius)
        control.quiet = True
        if ui.offer(control) and free:
            pointed = state.options[move]
            ui.fill(place.inset(2, 0), faded(theme.text, 0.07), radius)
        if free and board.is_enumerable:
            ui.text(str(move), Box(place.x + 9, place.y + 8, 20, 14), SMALL_NUMBER, theme.muted)
        if state.advice and move == state.advice[0]:
            ui.outline(place.inset(4), theme.accent, radius, 4)
    return pointed


def _draw_marked_cells(
    ui: Ui, state: PlayState, cells: dict[int, Box], pointed: Option | None
) -> None:
    """The move that settled the game, or else the agent's last; and what is pointed at."""
    match, board, side = state.match, state.agent.board, cells[1].w
    if mistake := state.analysis.mistake:
        ui.circle(cells[match.cell_of(mistake.number)].centre, side * 0.47, ui.theme.warning, 4)
    elif match.moves and match.is_persons_turn:
        last = cells[match.cell_of(len(match.moves))]
        ui.circle(
            last.centre, side * 0.45, ui.theme.faint if board.is_enumerable else ui.theme.text, 2
        )
    if pointed and not board.is_enumerable:
        landing = cells[board.cell_of(match.position, pointed.cell)]
        draw_disc(ui, landing.inset(side * 0.17), to_move(match.position))
    if pointed and state.agent.has_patterns and state.shown != "hidden":
        draw_patterns(ui, cells, state.why(pointed.cell))


def _draw_results(ui: Ui, state: PlayState, box: Box) -> None:
    """Under each column its number, and what perfect play gets there once that is known."""
    theme, (row, caption) = ui.theme, box.cut_top(24)
    results = {} if state.shown == "hidden" else state.analysis.results
    colours = {"win": theme.good, "draw": theme.text, "loss": theme.warning}
    for move, place in enumerate(row.columns(state.agent.board.columns), start=1):
        if result := results.get(move):
            width = ui.text_width(result, STRONG)
            number, words = place.centred(min(place.w - 2, width + 11), place.h).cut_left(11)
            ui.text(str(move), number, SMALL_NUMBER, theme.muted)
            ui.text(result, words, STRONG, colours[result])
        else:
            ui.text(str(move), place, SMALL_NUMBER, theme.muted, "centre")
    if state.shown != "hidden" and state.options:
        is_known = len(results) == len(state.options)
        text = "with perfect play from there on" if is_known else "working out perfect play…"
        ui.text(text, caption, SMALL, theme.muted, "centre")
