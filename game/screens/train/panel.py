"""The controls of the Train screen."""

import math
from functools import partial

from game.screens.tictactoe.menus import OPPONENTS, Opponents, board_row, kind_row, opponent_rows
from game.screens.train.measurements import goal_since
from game.screens.train.state import TrainState
from game.ui.box import Box
from game.ui.controls import setter
from game.ui.count_field import Count, count_field
from game.ui.interface import Ui
from game.ui.menu import menu
from game.ui.panel import Panel, side_panel
from game.ui.slider import Adjustable, Span
from game.ui.theme import TIGHT
from game.ui.transport import Stepping, transport_rows
from game.ui.widgets import button, segmented
from learning.tictactoe.agent import MAX_GAMES
from learning.tictactoe.base_agent import SELF
from learning.tictactoe.connect_four.curves import STRONG
from learning.tictactoe.curves import Curves
from learning.tictactoe.settings import FALLING_ALPHA, FALLING_EPSILON, PRESETS, PatternSettings
from learning.tictactoe.td import Schedule

SEEDS, GAMES = range(10**15), range(1, MAX_GAMES + 1)
RATES = {
    "epsilon": ("Explore ε", "games", "How often it tries another move than its best."),
    "alpha": ("Step size α", "updates", "How far a value moves towards its target."),
}
FALLING = {"epsilon": FALLING_EPSILON, "alpha": FALLING_ALPHA}
SEATS = {
    "both": "It takes X and O by turns.",
    "X": "It always moves first.",
    "O": "It always moves second.",
}
PRESET_TIPS = {
    "default": "A draw is worth ½, symmetric positions share a value, ε = 0.4.",
    "book": "As Sutton and Barto tell it: a draw is worth 0, no symmetry, ε = 0.1.",
}


def draw_panel(ui: Ui, state: TrainState, box: Box) -> None:
    with side_panel(ui, "train.panel", box) as panel:
        _run_rows(ui, panel, state)
        panel.divider()
        board, patterns = state.setup.settings.board, state.setup.has_patterns
        keeps_patterns = patterns and board.is_enumerable
        board_row(panel, "train.board", board, partial(state.choose_game, patterns=keeps_patterns))
        kind_row(panel, "train.kind", board, patterns, partial(state.choose_game, board))
        if panel.fold("train.learning", "How it learns", "Its opponent, ε, α and other rules."):
            if not patterns:
                _opponent_rows(ui, panel, state)
            for name in RATES:
                _rate_rows(ui, panel, state, name)
            _rule_rows(ui, panel, state)
        if panel.fold(
            "train.more", "Start, seed and stop", "Go on from an agent, or repeat a run."
        ):
            _start_and_end_rows(ui, panel, state)


def _run_rows(ui: Ui, panel: Panel, state: TrainState) -> None:
    run = state.playback
    step, back = state.step if run.can_go_on else None, state.back if run.can_go_back else None
    stepping = Stepping(step, back, state.reset, can_play=run.can_go_on)
    transport_rows(panel, run.pace.transport, "move", stepping)
    if not run.can_go_on:
        panel.note("It has reached the game at which to stop. See Start, seed and stop.")
    _badge_row(ui, panel, state)
    pin, play = panel.row().columns([5, 6], TIGHT)
    button(
        ui, "train.pin", pin, "Unpin" if state.pinned else "Pin curves",
        state.pin if state.pinned or state.playback.curves else None,
        "Keeps these curves on the charts, to lay the next run over them.",
        icon="pin", shortcut="k", meaning="Pin this run, or unpin",
    )  # fmt: skip
    press = None if state.task else state.play_it
    tip = "Saves it to the list of agents, and opens it in Play."
    button(ui, "train.play", play, "Play this agent", press, tip, shortcut="g")
    if state.pinned and not state.pinned_curves:
        panel.note("The pinned curves are of another game, and come back with it.")
    elif state.pinned:
        setup, curves = state.pinned
        against = f"; against {curves.opponent}" if isinstance(curves, Curves) else ""
        panel.note(f"Pale lines: {setup.difference(state.setup)}{against}.")


def _badge_row(ui: Ui, panel: Panel, state: TrainState) -> None:
    theme, curves = ui.theme, state.playback.curves
    if curves is None or state.is_waiting:
        look = "Measuring its strength…", theme.muted, "info"
    elif (since := goal_since(curves)) is not None:
        seat = state.playback.trainer.setup.seat
        where = "" if seat == "both" else f" as {seat}"
        look = f"{curves.goal.capitalize()}{where} since game {since:,}", theme.good, "shield"
    else:
        when = "no longer" if isinstance(curves, Curves) and curves.relapses else "not yet"
        look = f"{when.capitalize()} {curves.goal}", theme.warning, "warning"
    tip = "Whether any line of play beats its greedy policy, checked at each point of the curves."
    if not state.playback.board.is_enumerable:
        tip = f"Strong means a sampled score of {STRONG:.0%} or more as X against perfect play."
    ui.explain("train.badge", panel.banner(*look), tip)


def _opponent_rows(ui: Ui, panel: Panel, state: TrainState) -> None:
    setup, names = state.setup, [*OPPONENTS, *state.agent_names]
    opponents = Opponents(names, setup.opponent, setter(state.change, "opponent"), state.apply)
    tip = "Whom it learns from. Changing any setting starts a new run, and keeps the last."
    opponent_rows(panel, "train.opponent", "Opponent", opponents, tip)
    if setup.opponent != SELF:
        row = panel.labelled("Agent's seat")
        segmented(ui, "train.seat", row, SEATS, setup.seat, setter(state.apply, "seat"))


def _rate_rows(ui: Ui, panel: Panel, state: TrainState, name: str) -> None:
    label, unit, tip = RATES[name]
    schedule: Schedule = getattr(state.setup.settings, name)
    key, chosen = f"train.{name}", "falling" if math.isfinite(schedule.half_life) else "constant"

    def set_start(start: float) -> None:
        state.change(**{name: schedule._replace(start=start)})

    def set_half_life(half_life: float) -> None:
        state.apply(**{name: schedule._replace(half_life=half_life)})

    def choose(kind: str) -> None:
        if kind != chosen:
            set_half_life(FALLING[name].half_life if kind == "falling" else math.inf)

    panel.slider(key, label, Adjustable(schedule.start, Span(0, 1), set_start, state.apply), tip)
    if name == "alpha" and state.setup.has_patterns:  # each weight's own falls by itself
        return
    falling = f"It starts there, and shrinks as {unit} add up."
    tips = {"constant": "It stays as it is.", "falling": falling}
    segmented(ui, f"{key}.schedule", panel.labelled(f"{label[-1]} over time"), tips, chosen, choose)
    if chosen == "falling":
        words, field = panel.row().cut_right(52, TIGHT)
        lead, field = field.cut_left(ui.text_width("α is halved after"), TIGHT)
        ui.text(f"{label[-1]} is halved after", lead)
        ui.text(unit, words, colour=ui.theme.muted)
        half_life = Count(f"{schedule.half_life:,.15g}", GAMES, set_half_life)
        tip = f"After so many {unit} it is half its start, and after twice as many a third."
        count_field(ui, f"{key}.half-life", field, "The half-life", half_life, tip)


def _rule_rows(ui: Ui, panel: Panel, state: TrainState) -> None:
    settings = state.setup.settings
    if isinstance(settings, PatternSettings):
        lam = Adjustable(settings.lam, Span(0, 1), setter(state.change, "lam"), state.apply)
        tip = "At 0 a backup's target is the next value, and at 1 it is the game's result."
        panel.slider("train.lam", "Trace λ", lam, tip)
    else:
        change = setter(state.change, "draw_value")
        draw = Adjustable(settings.draw_value, Span(0, 0.99), change, state.apply)
        tip = "At 0, V is the chance to win, and a draw is no better than a loss."
        panel.slider("train.draw", "Draw value", draw, tip)
    on, change = settings.symmetry, setter(state.apply, "symmetry")
    tip = "Turned and mirrored positions have one value."
    panel.switch("train.symmetry", "Share symmetric positions", on, change, tip)
    on, change = settings.back_up_exploratory, setter(state.apply, "back_up_exploratory")
    tip = "It then learns the values of its exploring self, not those of its best play."
    panel.switch("train.exploratory", "Back up exploratory moves", on, change, tip)
    if state.setup.has_patterns:
        return
    presets = {name: vars(preset) | {"board": settings.board} for name, preset in PRESETS.items()}
    chosen = next((name for name, preset in presets.items() if preset == vars(settings)), "")
    row = panel.labelled("Preset")
    segmented(ui, "train.preset", row, PRESET_TIPS, chosen, lambda n: state.apply(**presets[n]))


def _start_and_end_rows(ui: Ui, panel: Panel, state: TrainState) -> None:
    setup, run = state.setup, state.playback
    starts = {"": "A blank agent"} | {name: name for name in state.agent_names}
    row, tip = panel.labelled("Start from"), "Go on training a saved agent, or start from nothing."
    menu(ui, "train.start", row, starts, setup.start_name, state.open, tip)
    seed = Count(str(setup.seed), SEEDS, setter(state.apply, "seed"))
    tip = "The same seed gives the same agent, at any speed and from the command line."
    count_field(ui, "train.seed", panel.labelled("Seed"), "The seed", seed, tip)
    shown = f"{run.limit:,}" if run.limit else ""
    limit = Count(shown, GAMES, run.stop_at, clear=partial(run.stop_at, None))
    row, tip = panel.labelled("Stop at game"), "It pauses after exactly so many games."
    count_field(ui, "train.limit", row, "The game to stop at", limit, tip)
