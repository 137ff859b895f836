"""What the learners are called, and what a step of theirs says in the strip."""

from collections.abc import Callable

from game.screens.rover.words import action_in_words, state_in_words
from learning.markov.learners import Lesson
from learning.markov.model import Model
from learning.markov.steps import UNKNOWN

METHODS = {
    "first-visit": (
        "First-visit MC",
        "Monte Carlo: the mean return after each episode's first visit.",
    ),
    "every-visit": ("Every-visit MC", "Monte Carlo: the mean return after every visit."),
    "td": ("TD(0)", "After each step, move the value towards the reward plus γ × the next value."),
    "q-learning": ("Q-learning", "Learn each action's best value, whatever policy is followed."),
    "model-based": ("Model-based", "Count transitions to estimate the model, and plan on that."),
}
_CONSEQUENCES = {
    "td": "V(s) moves towards r + γV(s′).",
    "q-learning": "Q moves towards r + γ max Q(s′, a′).",
    "model-based": "It counts that, and plans again.",
}


def lesson_in_words(
    model: Model, method: str, lesson: Lesson | None, number: Callable[[float], str]
) -> str:
    if lesson is None:
        return (
            "The learner is not told the model: it sees only its own steps. Press Run, or step "
            "with →, and watch its values close on the exact ones."
        )
    state, action, reward, next_state, ended = lesson.step
    name = state_in_words(model, state)
    if model.has_actions and action >= 0:
        name += f" with {action_in_words(model, action)}"
    to = "the end" if ended else _next_in_words(model, next_state)
    seen = f"From {name} it got {number(reward)} and came to {to}."
    if method in _CONSEQUENCES:
        consequence = _CONSEQUENCES[method] if lesson.changes else "That is too little to go on."
        return f"{seen} {consequence}"
    if not lesson.changes:
        return f"{seen} Monte Carlo waits for the end of the episode."
    count = len(lesson.changes)
    visits = "1 visit moves" if count == 1 else f"{count:,} visits move"
    ending = "cut off" if lesson.cut_short else "over"
    return f"The episode is {ending}: {visits} a value towards the return G."


def _next_in_words(model: Model, state: int) -> str:
    return "a state not given" if state == UNKNOWN else state_in_words(model, state)
