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
from game.ui.widgets import button
from learning.tictactoe.records import Backup, Game, Move, PatternBackup
from learning.tictactoe.rules.board import Board, moves_in

ARC_ROOM = 34
SHARED_ARC_ROOM = 22  # where there are arrows on both sides
CHIP_HEIGHT = 19
CHIP_GAP = 6
FLOW_SECONDS = 0.7
LONG_GAME_SLOT = 76  # the least width for each move of Connect Four that is in sight
BEFORE_THE_GAME = "Each move adds a board here, and values flow back along the row."


class Lane(NamedTuple):
    """Where one learner's values and arrows go."""

    chips: dict[int, Box]  # for each move in sight, by its number
    arc_room: float
    below: bool = False

    def chip(self, position: str) -> Box:
        return self.chips[moves_in(position)]

    def shows(self, position: str) -> bool:
        return moves_in(position) in self.chips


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

    Of a long game it shows the last moves, or those around the chosen backup.
    Each arrow has the key `backup.N`, where N counts the moves up to the position it updates.
    """
    # With patterns each value is backed up from the other player's, so they share one lane.
    has_patterns = any(isinstance(backup, PatternBackup) for backup in game.backups)
    self_play = self_play and board.is_enumerable and not has_patterns
    numbers = range(1, board.cells + 1)
    if not board.is_enumerable:
        box = _draw_paging(ui, box, game, chosen, choose)
        numbers = _in_sight(int(box.w // LONG_GAME_SLOT), game, chosen)
    arc_room, sides = (SHARED_ARC_ROOM, 2) if self_play else (ARC_ROOM, 1)
    beside = arc_room + CHIP_HEIGHT + CHIP_GAP
    slot = box.w / len(numbers)
    width = min(slot * 0.7, (box.h - sides * beside) * board.columns / board.rows)
    height = width * board.rows / board.columns
    top = box.y + beside + (box.h - sides * beside - height) / 2
    slots = Box(box.x, top, box.w, height).columns(len(numbers))
    places = {n: each.centred(width, height) for n, each in zip(numbers, slots, strict=True)}
    if not game.moves:
        ui.text(BEFORE_THE_GAME, Box(box.x, top - 30, box.w, 22), SMALL, ui.theme.muted, "centre")
    for number, place in places.items():
        if number > len(game.moves):
            ui.outline(place.inset(1), ui.theme.line, 5)
            ui.text(str(number), place, SMALL_NUMBER, ui.theme.muted, "centre")
            continue
        move = game.moves[number - 1]
        draw_small_board(ui, place, board, move.position, [game.cell_filled(board, number)])
        _draw_step(ui, place, slot - width, move)
        if not board.is_enumerable:  # the row scrolls, so a board's place does not tell its number
            corner = Box(place.x - 22, place.bottom - 13, 18, 13)
            ui.text(str(number), corner, SMALL_NUMBER, ui.theme.muted, "right")

    for seat in "XO" if show_values else "":
        below = self_play and seat == "O"
        shift = (height / 2 + CHIP_GAP + CHIP_HEIGHT / 2) * (1 if below else -1)
        size = min(44, slot - 2), CHIP_HEIGHT
        chips = {number: place.centred(*size).moved(0, shift) for number, place in places.items()}
        lane = Lane(chips, arc_room, below)
        backups = [backup for backup in game.backups if seat_of(backup.position) == seat]
        moves = [m for m in game.moves if m.seat == seat and (has_patterns or m.kind != "opponent")]
        _draw_values(ui, session, moves, backups, lane)
        for backup in backups:
            if lane.shows(backup.position) and lane.shows(backup.target_position):
                _draw_backup(ui, session, backup, lane, backup == chosen, partial(choose, backup))


def _in_sight(room: int, game: Game, chosen: Backup | None) -> range:
    played = len(game.moves)
    last = max(room, min(played, moves_in(chosen.position) + room // 2) if chosen else played)
    return range(last - room + 1, last + 1)


def _draw_paging(
    ui: Ui, box: Box, game: Game, chosen: Backup | None, choose: Callback[Backup]
) -> Box:
    """Buttons that go from backup to backup. Gives the room between them."""
    backups = {moves_in(backup.position): backup for backup in game.backups}
    at = moves_in(chosen.position) if chosen else len(game.moves)
    ends = (("left", Box.cut_left, -1, "earlier"), ("right", Box.cut_right, 1, "later"))
    for icon, cut, step, word in ends:
        end, box = cut(box, 26, 2)
        if backups:
            press = partial(choose, backups[at + step]) if at + step in backups else None
            place, tip = end.cut_bottom(end.h / 2)[0].centred(26, 30), f"One move {word}."
            button(ui, f"backup.{word}", place, "", press, tip, icon=icon)
    return box


def _flow(ui: Ui, backup: Backup, lane: Lane) -> float:
    """How far the value has flowed. With patterns it reaches the earlier moves later."""
    earliness = max(lane.chips) - moves_in(backup.position) if _is_return(backup) else 0
    return ui.motion.appear(("flow", backup), FLOW_SECONDS * (1 + earliness / 3))


def _is_return(backup: Backup) -> bool:
    """Whether its target is a λ-return, which is not the value of any one position."""
    return isinstance(backup, PatternBackup)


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
    values = {backup.target_position: backup.target for backup in backups if not _is_return(backup)}
    values |= {move.position: move.value for move in moves}
    updated = {backup.position: backup for backup in backups}
    for position, value in values.items():
        if not lane.shows(position):
            continue
        chip, text = lane.chip(position), ""
        if backup := updated.get(position):
            arrived = _flow(ui, backup, lane)
            value = backup.new_value + (backup.old_value - backup.new_value) * (1 - arrived**4)
            if session.quiz.hides(working_of(backup)) and not _is_return(backup):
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
    flow = _flow(ui, backup, lane)
    arrow(ui, curve, colour, 2.2 if chosen else 1.6, drawn=max(0.1, flow))
    if flow < 1:
        ui.circle(curve.at(flow), 6, ui.theme.accent)
        ui.circle(curve.at(flow), 4.5, ui.theme.value_colour(backup.target))
