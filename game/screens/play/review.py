"""Looking back: at the agent's last turn, and at a game that is over."""

from functools import partial

from game.screens.play.lines import draw_fact, say
from game.screens.play.state import PlayState
from game.screens.screen import Session
from game.screens.tictactoe.board import brief, draw_small_board
from game.screens.tictactoe.narration import working_of
from game.ui.box import Box
from game.ui.interface import Ui
from game.ui.scrolling import Column
from game.ui.theme import GAP, STRONG
from learning.tictactoe.perfect_play import Mistake
from learning.tictactoe.records import Backup, PatternBackup
from learning.tictactoe.rules.board import moves_in

TURN_HEIGHT = 24 + 3 * 21


def draw_turn(ui: Ui, state: PlayState, column: Column) -> None:
    """Its options, its choice and its backup. While it thinks, only the first is known."""
    match, session = state.match, state.session
    if match.is_agents_turn:
        title, options, choice, learned = "The agent's turn", state.move_values, "…", "…"
    elif match.moves:
        move, noun = match.moves[-1], state.agent.board.move_noun
        title, options = "The agent's last turn", state.last_options or dict(move.options)
        choice = f"{noun} {move.cell}, {move.kind}"
        learned = _change(session, move.backups[0]) if move.backups else _no_backup(state)
    else:
        return
    write = partial(brief, fractions=session.settings.fractions)
    ui.text(title, column.row(22, 2), STRONG)
    spread = f"{write(min(options.values()))} to {write(max(options.values()))}"
    for name, fact in {"1  Options": spread, "2  Choice": choice, "3  Backup": learned}.items():
        draw_fact(ui, column, name, fact)


def draw_verdict(ui: Ui, state: PlayState, column: Column, bottom: float) -> None:
    """The move that settled the game, and the position in which it was made."""
    mistake, board, match = state.analysis.mistake, state.agent.board, state.match
    if state.analysis.is_finding("mistake"):
        say(ui, column, "Looking for the move that settled it…")
    elif mistake is None:
        say(ui, column, "No move changed the result that perfect play gets.")
    else:
        who = "You" if mistake.move.kind == "opponent" else "The agent"
        verb = "lost it" if mistake.left == "loss" else "missed a win"
        title = f"{who} {verb} on move {mistake.number}"
        ui.text(title, column.row(22, 2), STRONG, ui.theme.warning)
        say(ui, column, _mistake_in_words(state, mistake))
        if (height := min(96, bottom - column.y - 100)) >= 40:
            row = column.row(height, GAP)
            place = Box(row.x, row.y, height * board.columns / board.rows, height)
            cell = match.game.cell_filled(board, mistake.number)
            draw_small_board(ui, place, board, mistake.move.position, [cell])


def draw_lessons(ui: Ui, state: PlayState, column: Column, bottom: float) -> None:
    """Every backup of the game, or if there is no room for all, the largest."""
    backups, room = state.match.game.backups, int((bottom - column.y - 24) // 21)
    if not backups:
        say(ui, column, "No value changed in this game.")
    elif room > 0:
        largest = sorted(backups, key=lambda each: -abs(each.new_value - each.old_value))[:room]
        title = "What this game taught it" + " most" * (len(largest) < len(backups))
        ui.text(title, column.row(22, 2), STRONG)
        for backup in sorted(largest, key=lambda each: moves_in(each.position)):
            name = f"After move {moves_in(backup.position)}"
            draw_fact(ui, column, name, _change(state.session, backup))


def _mistake_in_words(state: PlayState, mistake: Mistake) -> str:
    noun, who = state.agent.board.move_noun, "You" if mistake.move.kind == "opponent" else "It"
    *others, last = map(str, mistake.better)
    better = f"{', '.join(others)} or {last}" if others else last
    took = f"{who} took {noun} {mistake.move.cell}, in the frame."
    return f"{took} {noun.title()} {better} would have kept the {mistake.had}."


def _no_backup(state: PlayState) -> str:
    if not state.learning:
        return "none, it is frozen"
    if state.agent.has_patterns:
        return "when the game ends"
    return "none, it explored" if state.match.moves[-1].kind == "exploratory" else "none yet"


def _change(session: Session, backup: Backup) -> str:
    working = working_of(backup)
    number = partial(session.number, decimals=working.decimals)
    is_hidden = session.quiz.hides(working) and not isinstance(backup, PatternBackup)
    return f"{number(backup.old_value)} → {'?' if is_hidden else number(backup.new_value)}"
