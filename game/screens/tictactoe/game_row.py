"""A game as a row of small boards, with each backup as an arrow along which a value flows."""

from collections.abc import Callable
from functools import partial

from game.screens.screen import Session
from game.screens.tictactoe.board import draw_small_board, two_places
from game.screens.tictactoe.narration import working_of
from game.ui.arrows import Curve, arrow
from game.ui.box import Box
from game.ui.controls import Control
from game.ui.interface import Ui
from game.ui.theme import SMALL_NUMBER
from learning.tictactoe.board import Board
from learning.tictactoe.records import Backup, Game, Move

ARC_ROOM = 34
CHIP_HEIGHT = 19
FLOW_SECONDS = 0.7


def draw_game_row(
    ui: Ui,
    session: Session,
    box: Box,
    board: Board,
    game: Game,
    chosen: Backup | None,
    choose: Callable[[Backup], object],
    *,
    show_values: bool = True,
) -> None:
    """Each arrow has the key `backup.N`, where N counts the moves up to the position it updates."""
    slots = box.cut_top(ARC_ROOM)[1].columns(board.cells)
    side = min(slots[0].w * 0.7, (slots[0].h - CHIP_HEIGHT - 6) * board.columns / board.rows)
    chips: dict[str, Box] = {}
    for index, slot in enumerate(slots):
        chip, rest = slot.cut_top(CHIP_HEIGHT, 6)
        place = rest.cut_top(side * board.rows / board.columns)[0]
        place = place.centred(side, place.h)
        if index >= len(game.moves):
            ui.outline(place.inset(1), ui.theme.line, 5)
            continue
        move = game.moves[index]
        chips[move.position] = chip.centred(min(44, chip.w - 3), chip.h)
        draw_small_board(ui, place, board, move.position, [move.cell])
        _draw_step(ui, place, slot.w - side, move)
    if show_values:
        _draw_values(ui, session, game, chips)
        for backup in game.backups:
            _draw_backup(ui, session, backup, chips, backup == chosen, partial(choose, backup))


def _draw_step(ui: Ui, place: Box, gap: float, move: Move) -> None:
    """The link from the position before. An exploratory move is dashed, and so is its frame."""
    x, y = place.at(0, 0.5)
    colour = ui.theme.warning if move.kind == "exploratory" else ui.theme.faint
    if move.kind == "exploratory":
        frame = place.inset(-2)
        corners = [frame.at(*corner) for corner in ((0, 0), (1, 0), (1, 1), (0, 1), (0, 0))]
        ui.stroke(corners, colour, 1.3, dashed=True)
    if move.position.count(".") < len(move.position) - 1:
        link = Curve.bowed((x - gap + 3, y), (x - 3, y))
        arrow(ui, link, colour, 1.2, dashed=move.kind == "exploratory")


def _draw_values(ui: Ui, session: Session, game: Game, chips: dict[str, Box]) -> None:
    values = {backup.target_position: backup.target for backup in game.backups}
    values |= {move.position: move.value for move in game.moves if move.kind != "opponent"}
    backups = {backup.position: backup for backup in game.backups}
    for position, value in values.items():
        chip, text = chips[position], ""
        if backup := backups.get(position):
            arrived = ui.motion.appear(("flow", backup), FLOW_SECONDS)
            value = backup.old_value + (backup.new_value - backup.old_value) * arrived**4
            if session.quiz.hides(working_of(backup)):
                value, text = backup.old_value, "?"
        ui.fill(chip, ui.theme.value_colour(value), 5)
        ui.text(
            text or two_places(value), chip, SMALL_NUMBER.sized(12), ui.theme.on_scale, "centre"
        )


def _draw_backup(
    ui: Ui,
    session: Session,
    backup: Backup,
    chips: dict[str, Box],
    chosen: bool,
    choose: Callable[[], object],
) -> None:
    source, target = chips[backup.target_position], chips[backup.position]
    far = source.x - target.x > 1.5 * (list(chips.values())[1].x - next(iter(chips.values())).x)
    start, end = source.moved(0, -3).at(0.3, 0), target.moved(0, -3).at(0.7, 0)
    curve = Curve.bowed(start, end, -(ARC_ROOM - 10) if far else -12)
    working = working_of(backup)
    tip = working.in_numbers(hidden=session.quiz.hides(working))
    reach = Box.around(curve.at(0.5), min(start[0] - end[0], 60), 24 if far else 18)
    key = f"backup.{list(chips).index(backup.position) + 1}"
    pointed = ui.offer(Control(key, reach, tip, choose, group="backup"))
    colour = ui.theme.accent if chosen or pointed else ui.theme.faint
    flow = ui.motion.appear(("flow", backup), FLOW_SECONDS)
    arrow(ui, curve, colour, 2.2 if chosen else 1.6, drawn=max(0.1, flow))
    if flow < 1:
        ui.circle(curve.at(flow), 6, ui.theme.accent)
        ui.circle(curve.at(flow), 4.5, ui.theme.value_colour(backup.target))
