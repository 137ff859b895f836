"""What stands beside the board: whose move it is, and what the numbers mean."""

from functools import partial

from game.screens.play.comparison import draw_details, draw_table
from game.screens.play.lines import say
from game.screens.play.review import TURN_HEIGHT, draw_lessons, draw_turn, draw_verdict
from game.screens.play.state import PlayState
from game.screens.play.why import draw_sum
from game.screens.tictactoe.board import draw_mark
from game.screens.tictactoe.discs import draw_disc
from game.screens.tictactoe.narration import opponent_in_words
from game.ui.box import Box
from game.ui.interface import Ui
from game.ui.scrolling import Column
from game.ui.theme import CONTROL_HEIGHT, GAP, HEADLINE, TIGHT
from game.ui.widgets import button, scale_legend
from learning.tictactoe.records import Option
from learning.tictactoe.rules.board import to_move

HEADLINES = {"you": "You win", "agent": "The agent wins", "draw": "A draw"}


def draw_aside(ui: Ui, state: PlayState, box: Box, pointed: Option | None) -> None:
    column = Column(box.x, box.y, box.w)
    _draw_headline(ui, state, column.row(40, TIGHT))
    if state.match.is_finished:
        draw_verdict(ui, state, column, box.bottom)
        if state.shown != "hidden":
            draw_lessons(ui, state, column, box.bottom)
        return
    if state.shown == "hidden":
        say(ui, column, "The values are hidden, for a fair game.")
        return
    place, rest = box.cut_bottom(CONTROL_HEIGHT, TIGHT)
    if pointed and pointed.finished:
        say(ui, column, "That move ends the game, so the rules fix its value. It is not learned.")
    elif pointed and state.agent.has_patterns:
        draw_sum(ui, state, column, rest.bottom, pointed.cell, state.why(pointed.cell))
    elif pointed:
        draw_details(ui, state, column, rest.bottom, pointed)
    elif state.comparing:
        draw_table(ui, state, column, rest.bottom)
    else:
        say(ui, column, _caption(state))
        scale_legend(ui, column.row(18, GAP + TIGHT), "worse here", "better here")
        if rest.bottom - column.y >= TURN_HEIGHT:
            draw_turn(ui, state, column)
    label = "Hide the table" if state.comparing else "Compare with perfect play"
    tip = "Each learned value beside the exact answer."
    toggle = partial(setattr, state, "comparing", not state.comparing)
    button(ui, "play.compare", place, label, toggle, tip)


def _draw_headline(ui: Ui, state: PlayState, box: Box) -> None:
    match = state.match
    if mark := match.winner if match.is_finished else to_move(match.position):
        place, box = box.cut_left(box.h, TIGHT)
        (draw_mark if state.agent.board.is_enumerable else draw_disc)(ui, place, mark)
    turn = "Your move" if match.is_persons_turn else "The agent's move"
    ui.text(HEADLINES.get(state.result, turn), box, HEADLINE.sized(25))


def _caption(state: PlayState) -> str:
    agent, outlook = state.agent, state.analysis.outlook
    whose = "your" if state.match.is_persons_turn else "its"
    meaning = f"{whose} {agent.settings.value_meaning} after each move"
    if state.shown == "exact":
        against = opponent_in_words(agent.opponent)
        return f"Where its estimates of {meaning} would settle, against {against}."
    caption = f"The agent's estimate of {meaning}, from 0 to 1. Its favourite has a ring."
    if not agent.has_patterns:
        return caption
    if agent.board.is_enumerable:
        how = "Patterns value even positions that it has never visited."
    elif state.looks_ahead:
        how = f"It looks {outlook.plies} moves ahead." if outlook else "It is looking ahead…"
    else:
        how = "It does not look ahead."
    return f"{caption} {how} Point at a value to see why: it adds up learned patterns of cells."
