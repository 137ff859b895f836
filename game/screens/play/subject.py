"""The subject of the Play screen: the board, and the game so far."""

from functools import partial

from game.screens.play.aside import draw_aside
from game.screens.play.shown_values import shown_values
from game.screens.play.state import PlayState
from game.screens.play.why import draw_patterns
from game.screens.tictactoe.board import VALUE_ROW, board_aspect, cell_boxes, draw_board, move_boxes
from game.screens.tictactoe.discs import draw_disc
from game.screens.tictactoe.game_row import draw_game_row
from game.ui.box import Box
from game.ui.controls import Control
from game.ui.interface import Ui
from game.ui.theme import GAP, SMALL, SMALL_NUMBER, STRONG
from game.ui.widgets import card
from learning.tictactoe.records import Backup, Option

BESIDE = 32  # between the board and the words
ROOMY_COLUMN = 54  # in a narrower one, "draw" would run into the next column's number
FOOT = 40  # under Connect Four's columns, for their numbers and results


def draw_subject(ui: Ui, state: PlayState, box: Box, backup: Backup | None) -> None:
    history, position = box.cut_bottom(min(160, max(136, 0.22 * box.h)), GAP)
    _draw_position(ui, state, card(ui, position).inset(GAP, 2))
    inside = card(ui, history)
    heading, row = inside.cut_top(STRONG.line_height)
    ui.text("This game", heading, STRONG)
    hint = "A curved arrow is a backup: click it for its arithmetic. A dashed move explored."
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
    moves = move_boxes(place, board)
    pointed = _offer_moves(ui, state, moves)
    explained = pointed if pointed and _asks_why(ui, state, moves[pointed.cell]) else None
    values, fractions = shown_values(state), state.session.settings.fractions
    has_patterns = explained and state.agent.has_patterns and state.shown != "hidden"
    if has_patterns:  # their lines would cross the words
        values = {move: value._replace(remark="") for move, value in values.items()}
    elif board.is_enumerable:
        for move in state.options:
            corner = Box(moves[move].x + 9, moves[move].y + 8, 20, 14)
            ui.text(str(move), corner, SMALL_NUMBER, ui.theme.muted)
    draw_board(ui, "play", place, board, state.match.position, values, fractions)
    cells = cell_boxes(place, board)
    _draw_marked_cells(ui, state, cells, pointed)
    if explained and has_patterns:
        draw_patterns(ui, cells, state.why(explained.cell))
    if not board.is_enumerable:
        _draw_results(ui, state, under)
    draw_aside(ui, state, aside, explained)


def _asks_why(ui: Ui, state: PlayState, place: Box) -> bool:
    """The mouse rests on some column all through a game, so there only its value counts."""
    if state.agent.board.is_enumerable or ui.controls.by_keyboard:
        return True
    return place.cut_top(place.w * VALUE_ROW)[0].contains(ui.controls.pointer)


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
            ui.fill(place.inset(4) if board.is_enumerable else place, theme.raised, radius)
        if state.advice and move == state.advice[0]:
            ui.outline(place.inset(4), theme.accent, radius, 4)
    return pointed


def _draw_marked_cells(
    ui: Ui, state: PlayState, cells: dict[int, Box], pointed: Option | None
) -> None:
    """The move that settled the game, or else the agent's last; and where a disc would land."""
    match, board, side = state.match, state.agent.board, cells[1].w
    margin = side * 0.06 if board.is_enumerable else 0
    if mistake := state.analysis.mistake:
        place = cells[match.game.cell_filled(board, mistake.number)]
        ui.outline(place.inset(margin), ui.theme.warning, side * 0.12, 3.5)
    elif match.moves and match.is_persons_turn:
        last = cells[match.game.cell_filled(board, len(match.moves))]
        ui.outline(last.inset(margin), ui.theme.faint, side * 0.12, 1.5)
    if pointed and match.is_persons_turn and not board.is_enumerable:
        landing = cells[board.cell_of(match.position, pointed.cell)]
        draw_disc(ui, landing.inset(side * 0.2), match.person)


def _draw_results(ui: Ui, state: PlayState, box: Box) -> None:
    """Under each column its number, and what perfect play gets there once that is known."""
    theme, (row, caption) = ui.theme, box.cut_top(24)
    results = {} if state.shown == "hidden" else state.analysis.results
    colours = {"win": theme.good, "draw": theme.text, "loss": theme.warning}
    is_narrow = row.w < state.agent.board.columns * ROOMY_COLUMN
    style = STRONG.sized(11) if is_narrow else STRONG
    for move, place in enumerate(row.columns(state.agent.board.columns), start=1):
        if result := results.get(move):
            width = ui.text_width(result, style)
            number, words = place.centred(min(place.w - 2, width + 11), place.h).cut_left(11)
            ui.text(str(move), number, SMALL_NUMBER, theme.muted)
            ui.text(result, words, style, colours[result])
        else:
            ui.text(str(move), place, SMALL_NUMBER, theme.muted, "centre")
    if state.shown != "hidden" and state.options:
        is_known = len(results) == len(state.options)
        text = "with perfect play from there on" if is_known else "working out perfect play…"
        ui.text(text, caption, SMALL, theme.muted, "centre")
