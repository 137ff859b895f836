"""The reward and the probability that can be dragged in any view: those last clicked."""

import math

from game.screens.rover.derived import remembered, remembered_across_gamma
from game.screens.rover.figures import short
from game.screens.rover.state import RoverState, Selection
from game.screens.rover.transitions import Transitions
from game.screens.rover.words import action_in_words
from game.ui.controls import Callback
from game.ui.interface import Ui
from game.ui.menu import menu
from game.ui.panel import Panel
from game.ui.slider import Adjustable, Span
from learning.markov.editing.draft import Draft
from learning.markov.editing.numbers import (
    drag_probability,
    set_state_reward,
    set_transition_reward,
)
from learning.markov.model import Model
from learning.markov.rows import END

MOST_LISTED = 40
LONGEST_NAME = 4


def draw_sliders(ui: Ui, panel: Panel, state: RoverState) -> None:
    history, at = state.history, state.selection.state
    if history.draft.wrong_rows:
        panel.note("A row does not sum to 1, so this is the last valid model. Mend it in Edit.")
        return
    name = state.model.states[at]
    reward = float(history.draft.state_reward[at])
    label = f"Reward in {name}" if len(name) <= LONGEST_NAME else "State reward"
    tip = f"R({name}), paid for being in {name}. Click another state to change that one."
    number = _adjustable_reward(state, reward, lambda new: state.drag(set_state_reward, at, new))
    panel.slider("rover.reward", label, number, tip)
    if not state.model.terminal[at]:
        _transition_rows(ui, panel, state)


def _transition_rows(ui: Ui, panel: Panel, state: RoverState) -> None:
    history, model = state.history, state.model
    transitions = _transitions_from(model, state.selection)
    chosen = state.selection if state.selection in transitions else next(iter(transitions))
    keyed = {f"{each.action}.{each.next_state}": each for each in transitions}
    labels = {key: transitions[each] for key, each in keyed.items()}
    row, shown = panel.labelled("Transition"), f"{chosen.action}.{chosen.next_state}"
    tip = "The transition that the slider below changes. You can also click an arrow."
    menu(ui, "rover.transition", row, labels, shown, lambda key: state.select(*keyed[key]), tip)
    probability, reward = _numbers_of(history.draft, chosen)

    def drag(value: float) -> None:
        state.select(*chosen)  # so that it stays chosen at probability 0
        state.drag(drag_probability, *chosen, value)

    def pay(value: float) -> None:
        state.drag(set_transition_reward, *chosen, value)

    tip = "Its probability. The others out of this state make up the sum of 1."
    shown = short(state.session.number, probability)
    chance = Adjustable(probability, Span(0, 1), drag, state.release, shown)
    if len(model.states) > 1:
        panel.slider("rover.probability", "Probability", chance, tip)
    if _pays_on_the_way(model):
        tip = "The mean reward of this transition, on top of the state's. Noise is kept around it."
        panel.slider("rover.pays", "Its reward", _adjustable_reward(state, reward, pay), tip)


def _adjustable_reward(state: RoverState, reward: float, change: Callback[float]) -> Adjustable:
    # Twice the power of ten that suited the model when it was opened, so a drag can't move it.
    size = 10.0 ** round(math.log10(max(1e-3, state.usual_reward or 1)))
    span = Span(-2 * size, 2 * size, size / 20, open_ended=True)
    # A reward with more digits than its field holds is rounded there, rather than cut.
    shown = short(state.session.number, reward) if len(f"{reward:g}") > 6 else ""
    return Adjustable(reward, span, change, state.release, shown)


@remembered_across_gamma
def _transitions_from(model: Model, selection: Selection) -> dict[Selection, str]:
    state = selection.state
    found = [
        Selection(state, action, state if each.next_state == END else each.next_state)
        for action in model.action_of_pair[model.pairs_of(state)[:MOST_LISTED]].tolist()
        for each in Transitions(model, action).out_of(state)[:MOST_LISTED]
    ][:MOST_LISTED]
    if selection.next_state >= 0 and model.pair(state, selection.action) is not None:
        found.append(selection)
    return {
        each: f"{model.states[state]} → {_destination(model, each)}"
        + (f", {action_in_words(model, each.action)}" if model.has_actions else "")
        for each in found
    }


def _destination(model: Model, transition: Selection) -> str:
    state, action, next_state = transition
    row = Transitions(model, action).out_of(state)
    ends = next_state == state and any(each.next_state == END for each in row)
    return "end" if ends else model.states[next_state]


@remembered
def _numbers_of(draft: Draft, transition: Selection) -> tuple[float, float]:
    state, action, next_state = transition
    return float(draft.row(state, action)[next_state]), draft.reward(*transition)


@remembered_across_gamma
def _pays_on_the_way(model: Model) -> bool:
    return model.pays_for_transitions
