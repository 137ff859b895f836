"""What a step of a learner says in the strip."""

from collections.abc import Callable

from game.screens.rover.words import action_in_words, state_in_words
from learning.markov.drilling import Drilling
from learning.markov.dynamics import Floats
from learning.markov.learners import Lesson
from learning.markov.learners.method import Method
from learning.markov.learners.setup import is_bandit
from learning.markov.model import Model
from learning.markov.steps import UNKNOWN
from learning.notation import counted

MOST_CHANCES = 4


def step_in_words(
    model: Model, who: str, state: int, action: int, reward: str, next_state: int | None
) -> str:
    """`next_state` is None if the step ended the episode."""
    chose = f" chose {action_in_words(model, action)}," if model.has_actions and action >= 0 else ""
    to = "the end" if next_state is None else _next_in_words(model, next_state)
    return f"At {state_in_words(model, state)} {who}{chose} got {reward} and came to {to}."


def lesson_in_words(
    model: Model, method: Method, lesson: Lesson | None, number: Callable[[float], str]
) -> str:
    if lesson is None:
        return (
            "The learner is not told the model: it sees only its own steps. Press Run, or step "
            "with →, and watch it learn."
        )
    state, action, reward, next_state, ended = lesson.step
    seen = step_in_words(model, "it", state, action, number(reward), None if ended else next_state)
    if is_bandit(model):
        seen = f"It tried {action_in_words(model, action)} and got {number(reward)}."
    if lesson.exploratory:
        seen += " That was exploring."
    if not method.waits_for_returns:
        return f"{seen} {method.sentence if lesson.changes else 'That is too little to go on.'}"
    if not lesson.changes:
        return f"{seen} It waits for the end of the episode."
    count = len(lesson.changes)
    visits = "1 visit moves" if count == 1 else f"{count:,} visits move"
    ending = "cut off" if lesson.cut_short else "over"
    if method.is_policy_based:
        return f"The episode is {ending}: each step moves the policy, by the return G after it."
    return f"The episode is {ending}: {visits} a value towards the return G."


def chances_in_words(model: Model, probabilities: Floats, state: int) -> str:
    """What a learned policy does in a state, as far as its likeliest actions."""
    chances = probabilities[state]
    likeliest = sorted((-chances).argsort()[:MOST_CHANCES].tolist())
    listed = [f"{action_in_words(model, a)} {chances[a]:.0%}" for a in likeliest if chances[a]]
    return f"π in {state_in_words(model, state)}: {', '.join(listed)}." if listed else ""


def drilling_in_words(drilling: Drilling, number: Callable[..., str]) -> str:
    if not drilling.actions:
        return "Click a site to drill there. Each pays its own mean, plus noise: find the best."
    site, count = action_in_words(drilling.model, drilling.actions[-1]), len(drilling.actions)
    reward, regret = number(drilling.rewards[-1], 2), number(float(drilling.regrets[-1]), 2)
    return (
        f"You drilled {site} and got {reward}. After {counted(count, 'drill')} your regret is "
        f"{regret}: the best site every time would have paid that much more, on average."
    )


def _next_in_words(model: Model, state: int) -> str:
    return "a state not given" if state == UNKNOWN else state_in_words(model, state)
