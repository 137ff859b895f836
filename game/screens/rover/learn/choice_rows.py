"""The panel's rows for the methods, and for those settings that the chosen ones use."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from game.screens.rover.learn.choices import Choices
from game.screens.rover.state import RoverState
from game.ui.field import text_field
from game.ui.menu import menu
from game.ui.panel import Panel
from game.ui.slider import Adjustable, Span, track
from game.ui.theme import TIGHT
from learning.errors import checked_count
from learning.markov.learners.method import Method
from learning.markov.learners.methods import METHODS
from learning.markov.learners.setup import Setup
from learning.notation import write_number

FIELD_WIDTH = 70
MOST_PLANNING_STEPS = 100
NOBODY = "nothing"


class Row(NamedTuple):
    label: str
    span: Span
    default: Callable[[Setup], float | str]
    tip: str


def _default_alpha(setup: Setup) -> str:
    return "auto" if setup.method.name == "reinforce" else "falling"


FIRST_ROWS = {
    "epsilon": Row(
        "Explore ε", Span(0, 1), lambda setup: setup.epsilon,
        "The chance of taking any action at all, in place of the one that looks best.",
    ),
    "alpha": Row(
        "Step size α", Span(0.01, 1), _default_alpha,
        "The share of the way that an estimate moves to its target. By default it falls, so that "
        "the values settle; a constant α keeps up with a world that changes.",
    ),
}  # fmt: skip
FOLDED_ROWS = {
    "planning_steps": Row(
        "Planning steps", Span(0, MOST_PLANNING_STEPS, 1), lambda setup: setup.planning_steps,
        "How many remembered steps it learns from after each real one.",
    ),
    "lambda_": Row(
        "Trace λ", Span(0, 1), lambda setup: setup.lambda_,
        "How far back a surprise is passed: 0 is TD(0), and 1 is close to Monte Carlo.",
    ),
    "policy_alpha": Row(
        "Actor's α", Span(0.01, 1), lambda setup: "auto", "The step size of the policy."
    ),
    "epsilon_half_life": Row(
        "ε half-life", Span(10, 1000, 10), lambda setup: "never",
        "Lets ε fall: it is halved after so many episodes, or steps where no episode ends.",
    ),
    "ucb": Row(
        "UCB bonus c", Span(0, 5, 0.1), lambda setup: "off",
        "Explores in place of ε, by a bonus of c √(ln t ÷ tries) for each action.",
    ),
    "initial_value": Row(
        "Initial value", Span(-10, 10, 0.5), lambda setup: 0,
        "What every estimate starts at. One that is too high makes a greedy learner explore.",
    ),
}  # fmt: skip


def _kind(method: Method) -> str:
    if not method.is_control:
        return "Prediction"
    if method.is_policy_based:
        return "Policy-based"
    has_model = method.knowledge.plans or "planning_steps" in method.settings
    return "With a learned model" if has_model else "Value-based control"


_TITLES = {name: method.title for name, method in METHODS.items()}
_SENTENCES = {name: method.sentence for name, method in METHODS.items()}
_FIRST_OF_KIND = {_kind(method): name for name, method in reversed(METHODS.items())}
_HEADINGS = {name: kind for kind, name in _FIRST_OF_KIND.items()}


def draw_methods(
    panel: Panel, state: RoverState, choices: Choices, choose: Callable[[int, str], object]
) -> None:
    ui, (first, second, *_) = panel.ui, [*(each.name for each in choices.methods), NOBODY]
    box, tip = panel.labelled("Method"), "How it learns from its steps."
    menu(ui, "rover.method", box, _TITLES, first, partial(choose, 0), tip, _SENTENCES, _HEADINGS)
    if state.code:
        return
    box, tip = panel.labelled("Compare to"), "A second method, in a copy of the same world."
    titles = {NOBODY: "Nothing"} | _TITLES
    menu(ui, "rover.beside", box, titles, second, partial(choose, 1), tip, _SENTENCES, _HEADINGS)
    if second != NOBODY:
        labels, look_at = choices.labels(state.model), partial(setattr, choices, "focus")
        box, tip = panel.labelled("Details of"), "Whose code, updates and settings are shown."
        menu(ui, "rover.focus", box, dict(enumerate(labels)), choices.focus, look_at, tip)


def draw_numbers(
    panel: Panel, state: RoverState, choices: Choices, setups: Sequence[Setup], rows: dict[str, Row]
) -> None:
    """`setups` give the defaults. There are none while the model is being solved."""
    for name, row in rows.items():
        if sides := [side for side in choices.edited_sides if name in choices.used(side)]:
            defaults = {row.default(setups[side]) for side in sides if setups}
            default = defaults.pop() if len(defaults) == 1 else "auto"
            _draw_number(panel, state, choices, name, row, default)


def _draw_number(
    panel: Panel, state: RoverState, choices: Choices, name: str, row: Row, default: float | str
) -> None:
    ui, given, key = panel.ui, choices.edited.get(name), f"rover.{name.strip('_')}"

    def give(value: float | None) -> None:
        if value is not None and name == "planning_steps":
            value = checked_count("the number of planning steps", value, 0, MOST_PLANNING_STEPS)
        choices.give(name, value)

    def drag(value: float) -> None:
        give(value)
        state.note_drag()

    def enter(text: str) -> None:
        give(ui.read_number(text) if text.strip() else None)

    tip = f"{row.tip} Empty the field for the default."
    field, rail = panel.labelled(row.label).cut_right(FIELD_WIDTH, TIGHT)
    resting = row.span.low - row.span.step if isinstance(default, str) else default
    number = Adjustable(resting if given is None else given, row.span, drag, state.release)
    track(ui, key, rail, number, tip)
    text = "" if given is None else write_number(given, figures=3)
    hint = default if isinstance(default, str) else f"auto {default:g}"
    text_field(ui, f"{key}.number", field.inset(0, 2), text, enter, tip, hint=hint, align="right")


def draw_ways_of_acting(panel: Panel, state: RoverState, choices: Choices) -> None:
    model, methods = state.model, [choices.methods[side] for side in choices.edited_sides]
    able = [each for each in methods if each.is_control and "policy" in each.settings]
    if able and model.has_actions:
        starts = all(method.is_policy_based for method in able)
        panel.switch(
            "rover.follow", "Start from the policy π" if starts else "Follow the policy π",
            "policy" in choices.edited, lambda on: choices.give("policy", on or None),
            "An off-policy method acts by π and still learns the best values. A policy-based one "
            "begins with π. Choose π below.",
        )  # fmt: skip
    if not model.alike:
        panel.switch(
            "rover.anywhere", "Start episodes anywhere", not choices.is_episodic(model),
            lambda on: setattr(choices, "episodic", not on),
            "Short episodes from every state teach every value. Off, they begin at the model's "
            "start and run to their end, as in the book.",
        )  # fmt: skip
    if len(choices.methods) == 2:
        tip = "Each method gets its own. The panel shows those of the one under Details of."
        label = "Separate settings"
        panel.switch("rover.separate", label, choices.separate, choices.set_separate, tip)
