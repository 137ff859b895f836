"""The subject of the Play screen: the board, what stands beside it, and the game so far."""

from functools import partial

from game.screens.play.state import PlayState
from game.screens.tictactoe.board import CellValue, draw_board, draw_mark, two_places
from game.screens.tictactoe.game_row import draw_game_row
from game.screens.tictactoe.narration import moves_in, opponent_in_words, working_of
from game.ui.box import Box
from game.ui.controls import Control
from game.ui.interface import Ui
from game.ui.scrolling import Column
from game.ui.theme import BODY, GAP, HEADLINE, NUMBER, SMALL, SMALL_NUMBER, STRONG, TIGHT
from game.ui.widgets import card, scale_legend
from learning.tictactoe.board import other_seat, to_move
from learning.tictactoe.records import Backup, Option

HEADLINES = {"you": "You win", "agent": "The agent wins", "draw": "A draw"}


def draw_table(ui: Ui, state: PlayState, box: Box, backup: Backup | None) -> None:
    history, stage = box.cut_bottom(min(176, max(142, 0.26 * box.h)), GAP)
    _draw_stage(ui, state, card(ui, stage).inset(GAP, TIGHT))
    inside = card(ui, history)
    heading, row = inside.cut_top(STRONG.line_height)
    ui.text("This game", heading, STRONG)
    hint = "An arrow is a backup: click it for its arithmetic. A dashed move explored."
    ui.text(hint, heading, SMALL, ui.theme.muted, "right")
    choose = partial(setattr, state, "chosen_backup")
    draw_game_row(
        ui, state.session, row, state.agent.board, state.match.game, backup, choose,
        show_values=state.shown != "hidden",
    )  # fmt: skip


def _draw_stage(ui: Ui, state: PlayState, box: Box) -> None:
    board, aside_width = state.agent.board, min(310, 0.4 * box.w)
    side = min(box.h / board.rows, (box.w - aside_width - 28) / board.columns)
    together = box.centred(
        side * board.columns + 28 + aside_width, max(side * board.rows, min(box.h, 340))
    )
    aside, place = together.cut_right(aside_width, 28)
    pointed = _draw_cells(ui, state, place)
    column = Column(aside.x, aside.y + 2, aside.w)
    _draw_headline(ui, state, column.row(32, TIGHT))
    if state.shown == "hidden":
        _say(ui, column, "The values are hidden, for a fair game.")
    elif pointed:
        _draw_details(ui, state, column, aside.bottom, pointed)
    else:
        _draw_caption(ui, state, column)


def _draw_headline(ui: Ui, state: PlayState, box: Box) -> None:
    match = state.match
    if mark := match.winner if match.is_finished else to_move(match.position):
        place, box = box.cut_left(box.h, 4)
        draw_mark(ui, place, mark)
    turn = "Your move" if match.is_persons_turn else "The agent's move"
    ui.text(HEADLINES.get(state.result, turn), box, HEADLINE)


def _draw_cells(ui: Ui, state: PlayState, box: Box) -> Option | None:
    """Gives the free cell that the user is pointing at."""
    match, theme, pointed = state.match, ui.theme, None
    own_moves = [move for move in match.moves if move.kind != "opponent"]
    remarks: dict[int, str] = {move.cell: move.kind for move in own_moves[-1:] if not match.winner}
    values = _cell_values(state, match.position, state.options)
    cells = draw_board(ui, "play", box, state.agent.board, match.position, values, remarks)
    for cell, place in cells.items():
        key, free, radius = f"cell.{cell}", cell in state.options, place.w * 0.09
        play = partial(state.play, cell) if free else None
        if len(cells) == 9:
            ui.shortcut(str(cell), "Play cell 1 (2 to 9 likewise)" if cell == 1 else "", play, key)
        tip = f"Cell {cell}. Each number is the value of the position that the move leads to."
        control = Control(key, place, tip if free else "", play, group="cell", radius=radius)
        control.quiet = True
        if ui.offer(control) and free:
            pointed = state.options[cell]
            ui.outline(place, theme.text, radius, 2)
        if free:
            ink = theme.on_scale if cell in values and values[cell].tried else theme.muted
            ui.text(str(cell), Box(place.x + 8, place.y + 6, 20, 14), SMALL_NUMBER, ink)
        if state.advice and cell == state.advice[0]:
            ui.outline(place.inset(-2), theme.accent, radius + 2, 4)
    return pointed


def _cell_values(
    state: PlayState, position: str, options: dict[int, Option]
) -> dict[int, CellValue]:
    if state.shown == "exact":
        exact = state.assessment.exact_values(position)
        return {
            cell: CellValue(value, remark=f"learned {two_places(options[cell].value)}")
            for cell, value in exact.items()
        }
    return {
        cell: CellValue(option.value, option.finished or option.visits > 0)
        for cell, option in options.items()
        if state.shown == "learned"
    }


def _draw_caption(ui: Ui, state: PlayState, column: Column) -> None:
    match, settings = state.match, state.agent.settings
    if match.is_finished:
        _draw_lessons(ui, state, column)
        return
    whom = f"{to_move(match.position)} ({'you' if match.is_persons_turn else 'itself'})"
    against = f"{settings.value_meaning} against {opponent_in_words(state.agent.opponent)}"
    if state.shown == "exact":
        _say(
            ui,
            column,
            f"Where each value for {whom} would settle after endless training: the {against}.",
        )
    else:
        _say(ui, column, f"What the agent thinks each move is worth for {whom}: the {against}.")
    scale_legend(ui, column.row(18, GAP), "0 loss", "1 win")
    _say(ui, column, "Point at a cell for its exact value and the replies to it.")


def _draw_lessons(ui: Ui, state: PlayState, column: Column) -> None:
    backups = state.match.game.backups
    _say(ui, column, "What this game taught it:" if backups else "No value changed in this game.")
    for backup in backups:
        working = working_of(backup)
        new = (
            "?" if state.session.quiz.hides(working) else f"{backup.new_value:.{working.decimals}f}"
        )
        _draw_fact(
            ui,
            column,
            f"After move {moves_in(backup.position)}",
            f"{backup.old_value:.{working.decimals}f} → {new}",
        )


def _draw_fact(ui: Ui, column: Column, name: str, fact: str) -> None:
    figure, words = column.row(21).cut_right(ui.text_width(fact, NUMBER), TIGHT)
    ui.text(name, words, BODY, ui.theme.muted, elide=True)
    ui.text(fact, figure, NUMBER)


def _draw_details(ui: Ui, state: PlayState, column: Column, bottom: float, option: Option) -> None:
    exact = state.assessment.exact_values(state.match.position).get(option.cell)
    seat = to_move(state.match.position)
    ui.text(f"If {seat} takes cell {option.cell}", column.row(22, 2), STRONG)
    facts = {
        "Learned value": state.session.number(option.value, 3),
        f"Exact, against {opponent_in_words(state.agent.opponent)}": (
            "…" if exact is None else state.session.number(exact, 3)
        ),
        "With perfect play": option.perfect_play,
        "Times it moved there": f"{option.visits:,}",
    }
    for name, fact in facts.items():
        _draw_fact(ui, column, name, fact)
    column.row(GAP)
    if option.finished:
        _say(ui, column, "That ends the game, so its value is fixed, not learned.")
        return
    ui.text(f"Its values for {other_seat(seat)}'s replies", column.row(20, 4), STRONG)
    board, replies = state.agent.board, state.agent.options(option.position)
    side = min(56, column.w / board.columns, (bottom - column.y) / board.rows)
    place = Box(column.x, column.y, side * board.columns, side * board.rows)
    draw_board(
        ui, "replies", place, board, option.position, _cell_values(state, option.position, replies)
    )


def _say(ui: Ui, column: Column, text: str) -> None:
    ui.paragraph(text, column.row(ui.paragraph_height(text, column.w), GAP), BODY, ui.theme.muted)
