"""The controls of the Play screen."""

from functools import partial

from game.screens.play.state import PlayState, Shown
from game.screens.play.strength import strength_rows
from game.screens.tictactoe.menus import board_row, kind_row
from game.screens.tictactoe.narration import opponent_in_words
from game.ui.box import Box
from game.ui.interface import Ui
from game.ui.menu import menu
from game.ui.panel import Panel, side_panel
from game.ui.slider import Adjustable, Span
from game.ui.theme import NUMBER, SMALL, TIGHT
from game.ui.widgets import Emphasis, button, segmented
from learning.tictactoe.players.levels import GAMES, Level

TRAINING = {"+100": 100, "+10k": 10_000, "+1M": 1_000_000}
USUAL_CONSTANT_ALPHA = 0.2
SHOWN: dict[Shown, str] = {
    "learned": "The agent's own estimates, from its games so far.",
    "exact": "What those estimates converge to against its training opponent.",
    "hidden": "No values, for a fair game.  (H)",
}
SCHEDULES = {
    "falling": "Each position's α goes on falling as in training, so its value settles.",
    "constant": "A fixed α never settles: a few games can undo much training.",
}


def draw_panel(ui: Ui, state: PlayState, box: Box) -> None:
    if ui.spotlight == "play.epsilon":  # the tour asks for it
        ui.memory.unfolded.add("play.more")
    with side_panel(ui, "play.panel", box) as panel:
        _agent_rows(ui, panel, state)
        panel.divider()
        _game_rows(ui, panel, state)
        if panel.fold("play.options", "Seat and values", "Play second, or hide the values."):
            _option_rows(ui, panel, state)
        if panel.fold("play.more", "Learning", "How it learns from you, and more training."):
            _learning_rows(ui, panel, state)
            _training_rows(ui, panel, state)
    other = "learned" if state.shown == "hidden" else "hidden"
    ui.shortcut("h", "Hide or show the values", partial(setattr, state, "shown", other))


def _agent_rows(ui: Ui, panel: Panel, state: PlayState) -> None:
    current, board, patterns = state.current, state.agent.board, state.agent.has_patterns
    chose_patterns = patterns and board.is_enumerable
    board_row(panel, "play.board", board, lambda other: current.open_game(other, chose_patterns))
    tip = "Each level is trained by self-play, for more games than the last, and goes on learning."
    ranks = {Level(rank, board, patterns).name: rank for rank in GAMES}
    names = {name: ranks.get(name, name) for name in current.names}
    menu(ui, "play.agent", panel.labelled("Agent"), names, current.name, current.open, tip)
    kind_row(panel, "play.kind", board, patterns, partial(current.open_game, board))
    if not board.is_enumerable:
        tip = "It searches the moves to come, and uses its learned values where the search ends."
        panel.switch("play.ahead", "Let it look ahead", state.looks_ahead, state.look_ahead, tip)
    strength_rows(panel, state)


def _game_rows(ui: Ui, panel: Panel, state: PlayState) -> None:
    new, undo = panel.row(34).columns([3, 2], TIGHT)
    kind: Emphasis = "primary" if state.match.is_finished else "plain"
    tip = "Start another episode."
    button(ui, "play.new", new, "New game", state.new_game, tip, kind=kind, shortcut="n")
    press = state.undo if state.can_undo else None
    tip = "Takes back your move, and what the agent learned from it."
    button(ui, "play.undo", undo, "Undo", press, tip, icon="undo", shortcut="ctrl+z|page up")
    ui.shortcut("page down", "Play the best-rated move, or go on", state.step, "cell")
    results = {"you": "You", "draw": "Draws", "agent": "Agent"}
    for (result, label), box in zip(results.items(), panel.row(42).columns(3), strict=True):
        figure, name = box.cut_top(26)
        ui.text(f"{state.tally[result]:,}", figure, NUMBER.sized(19), align="centre")
        ui.text(label, name, SMALL, ui.theme.muted, "centre")


def _option_rows(ui: Ui, panel: Panel, state: PlayState) -> None:
    seats = {"X": "X, first", "O": "O, second"}
    tips = dict.fromkeys(seats, "Your seat. Changing it starts a new game.")
    row = panel.labelled("You play")
    segmented(ui, "play.seat", row, tips, state.person, state.take_seat, seats)
    has_exact = not state.agent.has_patterns
    shown = {name: tip for name, tip in SHOWN.items() if has_exact or name != "exact"}
    segmented(ui, "play.values", panel.row(), shown, state.shown, partial(setattr, state, "shown"))


def _learning_rows(ui: Ui, panel: Panel, state: PlayState) -> None:
    tip = "Off, the agent is frozen: it plays, but no value changes."
    learn = partial(setattr, state, "learning")
    panel.switch("play.learning", "Learn from my games", state.learning, learn, tip)
    tip = "How often it tries a move other than its best, to find out what that is worth."
    epsilon = Adjustable(state.epsilon, Span(0, 1), partial(setattr, state, "epsilon"))
    panel.slider("play.epsilon", "Explore ε", epsilon, tip)
    if not state.agent.has_patterns:  # each weight has a step size of its own
        _step_size_rows(ui, panel, state)


def _step_size_rows(ui: Ui, panel: Panel, state: PlayState) -> None:
    alpha, set_alpha = state.constant_alpha, partial(setattr, state, "constant_alpha")

    def choose(schedule: str) -> None:
        set_alpha(USUAL_CONSTANT_ALPHA if schedule == "constant" else None)

    chosen = "falling" if alpha is None else "constant"
    segmented(ui, "play.schedule", panel.labelled("Step size α"), SCHEDULES, chosen, choose)
    if alpha is not None:
        tip = "The share of the way that a value moves towards its target."
        panel.slider("play.alpha", "α", Adjustable(alpha, Span(0, 1), set_alpha), tip)


def _training_rows(ui: Ui, panel: Panel, state: PlayState) -> None:
    current, opponent = state.current, opponent_in_words(state.agent.opponent)
    boxes = panel.labelled("Train").columns(len(TRAINING), TIGHT)
    for (label, games), box in zip(TRAINING.items(), boxes, strict=True):
        tip = f"Let it learn from {games:,} more games against {opponent}."
        train = None if current.training or current.opening else partial(current.train, games)
        button(ui, f"play.train.{games}", box, label, train, tip, group="play.train")
    tip = "Trains this level again from nothing. The present agent stays in the list."
    afresh = current.start_afresh if current.has_outgrown_its_level else None
    button(ui, "play.afresh", panel.row(), "Start this level afresh", afresh, tip, icon="reset")
