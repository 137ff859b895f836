"""The controls of the Compare screen."""

from collections.abc import Callable
from functools import partial

from game.screens.compare.methods import claim_rows
from game.screens.compare.state import VIEWS, CompareState
from game.screens.tictactoe.menus import Opponents, opponent_rows
from game.ui.box import Box
from game.ui.controls import Control, setter
from game.ui.count_field import Count, count_field
from game.ui.interface import Ui
from game.ui.panel import Panel, side_panel
from game.ui.theme import CONTROL_HEIGHT, TIGHT
from game.ui.transport import Stepping, transport_rows
from game.ui.widgets import radio, segmented
from learning.tictactoe.experiments import QUESTIONS, seed_counts
from learning.tictactoe.generalization import TABLE_FACTOR

IMPERFECT = ("random", "casual", "noisy", "first-free")
SET_UPS = {
    "self-play": (
        "Self-play",
        "Some agents train against themselves and some against a weak player. Then all meet "
        "a weak player and a perfect one.",
    ),
    "symmetry": (
        "Symmetry",
        "Some agents give turned and mirrored positions one value. The opponent first-free "
        "always takes the lowest free cell, so to it they are not alike.",
    ),
    "greedy": (
        "Greedy play",
        "The agents differ only in ε, the share of moves that explore. With ε = 0 an agent "
        "always takes the move that it rates highest.",
    ),
    "exploratory-backups": (
        "Learning from exploration",
        "Usually an exploratory move is not backed up. Here some agents back up every move, and "
        "so learn the values of a player who goes on exploring.",
    ),
    "step-size": (
        "Step size",
        "The agents differ only in α. The exact values are those at which the backups of each "
        "position cancel out.",
    ),
    "generalization": (
        "Generalization",
        "On the 4×4 board some agents keep a table, and some sum the weights of patterns. The "
        f"table plays {TABLE_FACTOR} times as many games. A mistake turns a win into a draw or a "
        "loss, or a draw into a loss.",
    ),
}
SEEDS, GAMES = range(10**15), range(10, 100_000_001)


def draw_panel(ui: Ui, state: CompareState, box: Box) -> None:
    with side_panel(ui, f"compare.panel.{state.view}", box) as panel:
        segmented(ui, "compare.view", panel.row(), VIEWS, state.view, state.show_view)
        other = next(view for view in VIEWS if view != state.view)
        ui.shortcut("v", "Methods or experiments", partial(state.show_view, other))
        step = None if state.checkpoints.is_at_end else partial(state.step, +1)
        back = None if state.checkpoints.is_at_start else partial(state.step, -1)
        stepping = Stepping(step, back, state.rewind)
        transport_rows(panel, state.transport, "point of the curves", stepping)
        panel.divider()
        if state.view == "methods":
            _methods_rows(ui, panel, state)
        else:
            _experiments_rows(ui, panel, state)


def _methods_rows(ui: Ui, panel: Panel, state: CompareState) -> None:
    setup, edit, rerun = state.methods_setup, state.edit_methods, state.rerun_methods
    real = Opponents(IMPERFECT, setup.opponent, setter(edit, "opponent"), rerun)
    tip = "The imperfect player that every method meets."
    opponent_rows(panel, "compare.opponent", "Opponent", real, tip)
    panel.divider()
    panel.heading("The chapter's claims, over both seats")
    if comparison := state.methods.frame:
        claim_rows(ui, panel, state.session, comparison)
    if not panel.fold("compare.more", "More settings", "The wrong model, zoom, games and seed."):
        return
    others = [name for name in (*IMPERFECT, "minimax") if name != setup.opponent]
    mistaken = Opponents(others, setup.mistaken_for, setter(edit, "mistaken_for"), rerun)
    tip = "The opponent that dynamic programming with a wrong model plans for."
    opponent_rows(panel, "compare.mistaken", "Wrong model", mistaken, tip)
    tip = "Shows the gap between minimax and the best possible."
    zoom = partial(setattr, state, "zoomed")
    panel.switch("compare.zoom", "Zoom in on the best scores", state.zoomed, zoom, tip)
    _count_row(panel, "games", setup.games, GAMES, rerun, "For each learner and seat.")
    _count_row(panel, "seed", setup.seed, SEEDS, rerun, "It decides every game.")


def _experiments_rows(ui: Ui, panel: Panel, state: CompareState) -> None:
    panel.heading("Choose a question")
    for number, (name, question) in enumerate(QUESTIONS.items(), start=1):
        key, label = f"compare.experiment.{name}", SET_UPS[name][0]
        run, tip = partial(state.run_experiment, name), f"{question}  ({number})"
        ui.shortcut(str(number), label, run, key)
        row = panel.column.row(CONTROL_HEIGHT, 2)
        control = Control(key, row, tip, run, group="compare.experiment", tip_beside=True)
        radio(ui, control, label, name == state.experiment, str(number))
    panel.column.row(TIGHT)
    panel.note(SET_UPS[state.experiment][1])
    if not panel.fold("compare.more", "More settings", "How many agents, games and which seed."):
        return
    setup, change = state.experiment_setup, state.rerun_experiments
    tip = "How many agents of each kind. More make the result surer."
    span = range(2, seed_counts(state.experiment).most + 1)
    _count_row(panel, "seeds", state.seeds, span, change, tip)
    _count_row(panel, "games", setup.games, GAMES, change, "How long each agent trains.")
    _count_row(panel, "seed", setup.seed, SEEDS, change, "The first; the others follow it.")


def _count_row(
    panel: Panel, name: str, count: int, span: range, change: Callable[..., None], tip: str
) -> None:
    label = {"seeds": "Agents"}.get(name, name.title())
    shown = str(count) if name == "seed" else f"{count:,}"
    number = Count(shown, span, setter(change, name))
    count_field(panel.ui, f"compare.{name}", panel.labelled(label), label, number, tip)
