"""The side panel: the view switcher, the model, and the numbers that every view shares."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from game.screens.rover.model_menu import draw_model_menu
from game.screens.rover.sliders import draw_sliders
from game.screens.rover.state import LONGEST_HORIZON, RoverState
from game.screens.rover.view import View
from game.ui.box import Box
from game.ui.controls import Action, Callback
from game.ui.field import text_field
from game.ui.interface import Ui
from game.ui.menu import menu
from game.ui.panel import NUMBER_WIDTH, Panel, side_panel
from game.ui.slider import Adjustable, Span, track
from game.ui.theme import CARD_RADIUS, TIGHT
from game.ui.widgets import button, segmented
from learning.errors import checked_count
from learning.markov.editing.numbers import set_gamma
from learning.markov.policies import make_policy
from learning.markov.policy_forms import Policy

HORIZON_TRACK = Span(1, 31, 1)  # its last stop stands for an infinite horizon
MOST_LISTED_ACTIONS = 8


def draw_panel(
    ui: Ui, box: Box, view: View, tips: Mapping[str, str], switch: Callback[str], fit: Action
) -> None:
    state = view.state
    ground, box = box.cut_top(38, TIGHT)
    ui.fill(ground, ui.theme.card, CARD_RADIUS - 2)
    keyed = {name: f"{tip}  ({number})" for number, (name, tip) in enumerate(tips.items(), 1)}
    segmented(ui, "rover.view", ground.inset(3), keyed, state.view, switch)
    for key, name in enumerate(tips, 1):
        ui.shortcut(str(key), f"{name.title()} view", partial(switch, name), f"rover.view.{name}")
    region = f"rover.panel.{state.view}"
    with side_panel(ui, region, box) as panel:
        draw_model_menu(ui, panel.row(), state)
        view.draw_rows(ui, panel)
        panel.divider()
        view.draw_along_gamma(ui, panel, _gamma_row(panel, state))
        if not view.folds_policy:
            _policy_row(ui, panel, view)
        if view.has_sliders:
            _no_values_row(ui, panel, view)
        _folds(ui, panel, view, fit)
        if state.is_edited or state.history.can_undo or state.history.can_redo:
            _history_row(ui, panel, state)
    # A fold that has just opened scrolls up into view, but no further than its heading.
    fold = ui.controls.all.get(ui.controls.focused)
    if fold and fold.key in ui.memory.unfolded - state.unfolded_before:
        hidden = panel.column.y + TIGHT - box.bottom
        above = fold.box.y - TIGHT - box.y
        ui.memory.scrolled[region] += max(0, min(hidden, above))
        ui.motion.moving = True
    state.unfolded_before = set(ui.memory.unfolded)


def _folds(ui: Ui, panel: Panel, view: View, fit: Action) -> None:
    state = view.state
    if panel.fold("rover.more", "More settings", "The settings that are less often needed."):
        view.draw_settings(ui, panel)
        if view.folds_policy:
            _policy_row(ui, panel, view)
        if view.has_horizon or state.horizon:
            _horizon_row(ui, panel, state)
    if state.wants_sliders:
        ui.memory.unfolded.add("rover.change")
        state.wants_sliders = False
    tip = "Drag a reward or a probability, and watch the values follow."
    if view.has_sliders and panel.fold("rover.change", "Change the model", tip):
        draw_sliders(ui, panel, state)
        view.draw_change_rows(ui, panel)
    view.draw_last_rows(ui, panel)
    if state.view == "edit":
        tip = "Type or paste episodes, and see the model, batch TD and Monte Carlo that they give."
        button(ui, "rover.fit", panel.row(), "Estimate a model from episodes…", fit, tip)


def _gamma_row(panel: Panel, state: RoverState) -> Box:
    def drag(gamma: float) -> None:
        state.drag(set_gamma, gamma)

    gamma = Adjustable(state.model.gamma, Span(0, 1), drag, state.release)
    tip = "What a reward is worth for coming one step later."
    return panel.slider("rover.gamma", "Discount γ", gamma, tip)


def _horizon_row(ui: Ui, panel: Panel, state: RoverState) -> None:
    def drag(steps: float) -> None:
        state.drag_horizon(int(steps) if steps < HORIZON_TRACK.high else None)

    def enter(text: str) -> None:
        if text.strip().casefold() in ("", "∞", "inf", "infinite", "infinity", "none"):
            state.horizon = None
        else:
            state.horizon = checked_count("The horizon", ui.read_number(text), 1, LONGEST_HORIZON)

    tip = "How many steps count. The right end, or an empty field, is an infinite horizon."
    number, rest = panel.labelled("Horizon H").cut_right(NUMBER_WIDTH, TIGHT)
    place = min(state.horizon, HORIZON_TRACK.high - 1) if state.horizon else HORIZON_TRACK.high
    track(ui, "rover.horizon", rest, Adjustable(place, HORIZON_TRACK, drag, state.release), tip)
    shown = str(state.horizon or "∞")
    text_field(ui, "rover.horizon.number", number.inset(0, 2), shown, enter, tip, align="right")


def _policy_row(ui: Ui, panel: Panel, view: View) -> None:
    state, model, policy = view.state, view.state.model, view.state.policy
    if not (view.follows_policy and model.has_actions):
        return
    always = model.actions if len(model.actions) <= MOST_LISTED_ACTIONS else ()
    actions = {f"always {name}": index for index, name in enumerate(always)}
    chosen = policy.name if isinstance(policy, Policy) else policy
    names = dict.fromkeys(["uniform", "optimal", *actions, chosen])

    def choose(name: str) -> None:
        if name in actions:
            everywhere = make_policy(model, {"*": actions[name]})
            state.policy = replace(everywhere, name=name)
        elif name != chosen:
            state.policy = name

    tip = "How actions are chosen. Set a policy of your own in Plan."
    tips = {
        "uniform": "Every action that a state offers is equally likely.",
        "optimal": "A best action in each state. With a horizon: that of the first step, kept.",
    }
    labels = {name: name[0].upper() + name[1:] for name in names}
    menu(ui, "rover.policy", panel.labelled("Policy π"), labels, chosen, choose, tip, tips)
    if (solved := state.solved) and solved.policy.name != chosen:
        panel.note("No policy is best at this γ, so the uniform one is followed.")


def _no_values_row(ui: Ui, panel: Panel, view: View) -> None:
    if solved := view.state.solved:
        exact = solved.followed if view.follows_policy else solved.best
        if exact.why_not:
            panel.note(exact.why_not, ui.theme.warning)


def _history_row(ui: Ui, panel: Panel, state: RoverState) -> None:
    history, entry = state.history, state.listed.get(state.history.name)
    undo, redo, restore = panel.row().columns([1, 1, 3], TIGHT)
    button(
        ui, "rover.undo", undo, "", history.undo if history.can_undo else None,
        "Take back the last change to the model or to γ.",
        icon="undo", shortcut="ctrl+z", meaning="Undo a change",
    )  # fmt: skip
    button(
        ui, "rover.redo", redo, "", history.redo if history.can_redo else None,
        "Make that change again.",
        icon="redo", shortcut="ctrl+y|ctrl+shift+z", meaning="Redo a change",
    )  # fmt: skip
    has_original = entry and (entry.built_in or entry.saved)
    press = state.restore if has_original and state.is_edited else None
    tip = "Have the model back as it was built in or saved. This can be undone."
    button(ui, "rover.restore", restore, "Restore original", press, tip)
