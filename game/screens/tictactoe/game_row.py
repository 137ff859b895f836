"""A game as a row of small boards, with each backup as an arrow along which a value flows."""

from functools import partial
from typing import NamedTuple

from game.screens.screen import Session
from game.screens.tictactoe.board import brief, draw_small_board
from game.screens.tictactoe.narration import seat_of, working_of
from game.ui.arrows import Curve, arrow
from game.ui.box import Box
from game.ui.controls import Action, Callback, Control
from game.ui.interface import Ui
from game.ui.theme import SMALL, SMALL_NUMBER
from learning.tictactoe.records import Backup, Game, Move
from learning.tictactoe.rules.board import Board, moves_in

ARC_ROOM = 34
SHARED_ARC_ROOM = 22  # where there are arrows on both sides
CHIP_HEIGHT = 19
CHIP_GAP = 6
FLOW_SECONDS = 0.7
BEFORE_THE_GAME = "Each move adds a board here, and values flow back along the row."


class Lane(NamedTuple):
    """Where one learner's values and arrows go."""

    chips: list[Box]  # one for each move of the longest game
    arc_room: float
    below: bool = False

    def chip(self, position: str) -> Box:
        return self.chips[moves_in(position) - 1]


def draw_game_row(
    ui: Ui,
    session: Session,
    box: Box,
    board: Board,
    game: Game,
    chosen: Backup | None,
    choose: Callback[Backup],
    *,
    show_values: bool = True,
    self_play: bool = False,
) -> None:
    """In self-play X's values stand above the boards and O's below.

    Each arrow has the key `backup.N`, where N counts the moves up to the position it updates.
    """
    arc_room, sides = (SHARED_ARC_ROOM, 2) if self_play else (ARC_ROOM, 1)
    beside = arc_room + CHIP_HEIGHT + CHIP_GAP
    slot = box.w / board.cells
    width = min(slot * 0.7, (box.h - sides * beside) * board.columns / board.rows)
    height = width * board.rows / board.columns
    top = box.y + beside + (box.h - sides * beside - height) / 2
    places = [s.centred(width, height) for s in Box(box.x, top, box.w, height).columns(board.cells)]
    for number, place in enumerate(places[len(game.moves) :], start=len(game.moves) + 1):
        ui.outline(place.inset(1), ui.theme.line, 5)  # a move to come
        ui.text(str(number), place, SMALL_NUMBER, ui.theme.muted, "centre")
    if not game.moves:
        ui.text(BEFORE_THE_GAME, Box(box.x, top - 30, box.w, 22), SMALL, ui.theme.muted, "centre")
    for move, place in zip(game.moves, places, strict=False):
        draw_small_board(ui, place, board, move.position, [move.cell])
        _draw_step(ui, place, slot - width, move)

    for seat in "XO" if show_values else "":
        below = self_play and seat == "O"
        shift = (height / 2 + CHIP_GAP + CHIP_HEIGHT / 2) * (1 if below else -1)
        chips = [p.centred(min(44, slot - 2), CHIP_HEIGHT).moved(0, shift) for p in places]
        lane = Lane(chips, arc_room, below)
        backups = [backup for backup in game.backups if seat_of(backup.position) == seat]
        moves = [move for move in game.moves if move.seat == seat and move.kind != "opponent"]
        _draw_values(ui, session, moves, backups, lane)
        for backup in backups:
            _draw_backup(ui, session, backup, lane, backup == chosen, partial(choose, backup))


def _draw_step(ui: Ui, place: Box, gap: float, move: Move) -> None:
    """The link from the position before. An exploratory move is dashed, and so is its frame."""
    x, y = place.at(0, 0.5)
    colour = ui.theme.warning if move.kind == "exploratory" else ui.theme.faint
    if move.kind == "exploratory":
        frame = place.inset(-2)
        corners = [frame.at(*corner) for corner in ((0, 0), (1, 0), (1, 1), (0, 1), (0, 0))]
        ui.stroke(corners, colour, 1.3, dashed=True)
    if moves_in(move.position) > 1 and gap > 12:
        link = Curve.bowed((x - gap + 3, y), (x - 3, y))
        arrow(ui, link, colour, 1.2, dashed=move.kind == "exploratory")


def _draw_values(
    ui: Ui, session: Session, moves: list[Move], backups: list[Backup], lane: Lane
) -> None:
    values = {backup.target_position: backup.target for backup in backups}
    values |= {move.position: move.value for move in moves}
    updated = {backup.position: backup for backup in backups}
    for position, value in values.items():
        chip, text = lane.chip(position), ""
        if backup := updated.get(position):
            arrived = ui.motion.appear(("flow", backup), FLOW_SECONDS)
            value = backup.new_value + (backup.old_value - backup.new_value) * (1 - arrived**4)
            if session.quiz.hides(working_of(backup)):
                value, text = backup.old_value, "?"
        ui.fill(chip, ui.theme.value_colour(value), 5)
        text = text or brief(value, session.settings.fractions)
        ui.text(text, chip, SMALL_NUMBER.sized(12), ui.theme.on_scale, "centre")


def _draw_backup(
    ui: Ui, session: Session, backup: Backup, lane: Lane, chosen: bool, choose: Action
) -> None:
    far = moves_in(backup.target_position) - moves_in(backup.position) > 1
    edge, away = (1, 1) if lane.below else (0, -1)
    start = lane.chip(backup.target_position).moved(0, 3 * away).at(0.3, edge)
    end = lane.chip(backup.position).moved(0, 3 * away).at(0.7, edge)
    curve = Curve.bowed(start, end, away * (lane.arc_room * 0.7 if far else 12))
    working = working_of(backup)
    hidden = session.quiz.hides(working)
    tip = working.in_numbers(fractions=session.settings.fractions, hidden=hidden)
    reach = Box.around(curve.at(0.5), min(start[0] - end[0], 60), 24 if far else 18)
    key = f"backup.{moves_in(backup.position)}"
    pointed = ui.offer(Control(key, reach, tip, choose, group="backup"))
    colour = ui.theme.accent if chosen or pointed else ui.theme.faint
    flow = ui.motion.appear(("flow", backup), FLOW_SECONDS)
    arrow(ui, curve, colour, 2.2 if chosen else 1.6, drawn=max(0.1, flow))
    if flow < 1:
        ui.circle(curve.at(flow), 6, ui.theme.accent)
        ui.circle(curve.at(flow), 4.5, ui.theme.value_colour(backup.target))
